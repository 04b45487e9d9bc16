// A texture has a goal for its period but none for its phase. So the work is on its drift, the coordinate less the
// style's own: any constant drift is right, and so is any step of a whole period. The goal is the last drift, evened
// out over a period or two. On a long line that cannot undo a stretch without the whole texture sliding, so where the
// period has gone far wrong one is put in or taken out on the spot.
//
// A hand's wobble follows the coordinate too, but does not repeat. So with a freehand pen, lines that have run together
// each keep their own coordinates, with a seam between them.
#include "coherence/steps.h"

// In periods.
static const float EVENING = 0.8f;
static const float GREATEST_STEP = 0.7f; // where two pasts meet; a step forwards opens up, one back must be spread
static const float WINDOW = 3;           // over which a drift of one period is corrected
static const float BETWEEN_CORRECTIONS = 24;

static const float LEAST_RATE = 0.3f; // of the style's: the coordinate never runs backwards
static const float SEAM_RATE = 3;
enum { LEAST_SEAM_POINTS = 40 };

static float *drift_at(const dp_texture_job *job, size_t at) {
    return &job->history[at].last[DP_GOAL_U];
}

// Until the end, `before` holds the last frame's change.
static float *change_at(const dp_texture_job *job, size_t at) {
    return &job->history[at].before[DP_GOAL_U];
}

// How much to take out of a step in the drift, between points that lie `apart` periods from each other.
static float jump_in(const dp_texture_job *job, float step, float apart) {
    if (job->seams && fabsf(step) > SEAM_RATE * apart) return step;
    return fabsf(step) < 0.25f ? 0 : ceilf(step - dp_max(GREATEST_STEP - 0.2f * apart, 0.5f));
}

static void fill_between(const dp_texture_job *job, size_t begin, size_t end, float from, float to) {
    for (size_t i = begin; i < end; i++) {
        *drift_at(job, i) = dp_lerp(from, to, (float)(i + 1 - begin) / (float)(end + 1 - begin));
        *change_at(job, i) = 0, job->unwrapped[i] = NAN;
    }
}

// Turns the history into a continuous drift. A past that ran the other way is mirrored about its dash, which stays put.
static bool unwrap(const dp_texture_job *job) {
    size_t known = 0, count = job->curve->count;
    float added = 0;
    for (size_t i = 0; i < count; i++) {
        if (!dp_is_matched(job->matches[i])) continue;
        float last = *drift_at(job, i);
        *change_at(job, i) = job->matches[i].opposed ? 0 : last - *change_at(job, i);
        float drift = (job->matches[i].opposed ? job->dash - last : last) - job->u[i];
        float previous = known ? *drift_at(job, known - 1) : drift;
        if (known) added -= jump_in(job, drift + added - previous, job->u[i] - job->u[known - 1]);
        fill_between(job, known, i, previous, drift + added);
        *drift_at(job, i) = drift + added, job->unwrapped[i] = added, known = i + 1;
    }
    if (known) fill_between(job, known, count, *drift_at(job, known - 1), *drift_at(job, known - 1));
    return known;
}

// Adds or removes a period in the middle of the first window that needs it, and then of a later one.
static void correct_periods(const dp_texture_job *job) {
    size_t count = job->curve->count;
    float *steps = memset(job->ramp, 0, count * sizeof(float)), next = job->u[0], added = 0;
    for (size_t begin = 0, end = 0; end < count; end++) {
        while (job->u[end] - job->u[begin] > WINDOW) begin++;
        float excess = *drift_at(job, end) - *drift_at(job, begin);
        if (begin == 0 || job->u[begin] < next || fabsf(excess) <= 1.1f) continue;
        steps[(begin + end) / 2] = -copysignf(1, excess), next = job->u[end] + BETWEEN_CORRECTIONS;
    }
    for (size_t i = 0; i < count; i++) added += steps[i], *drift_at(job, i) += added, job->unwrapped[i] += added;
}

// The mean of the least rising sequence above the drift and the greatest below it.
static void keep_rising(const dp_texture_job *job) {
    size_t count = job->curve->count;
    float *above = job->ramp, below = *drift_at(job, count - 1);
    above[0] = *drift_at(job, 0);
    for (size_t i = 1; i < count; i++)
        above[i] = dp_max(*drift_at(job, i), above[i - 1] - (1 - LEAST_RATE) * (job->u[i] - job->u[i - 1]));
    for (size_t i = count; i-- > 0;) {
        below = dp_min(*drift_at(job, i), below);
        *drift_at(job, i) = (above[i] + below) / 2;
        if (i) below += (1 - LEAST_RATE) * (job->u[i] - job->u[i - 1]);
    }
}

bool dp_aim_texture(const dp_texture_job *job) {
    if (!unwrap(job)) return false;
    correct_periods(job);
    keep_rising(job);
    size_t last = job->curve->count - 1;
    float periods = job->u[last] - job->u[0], start = *drift_at(job, 0), per_arc = 1 / job->arcs[last];
    // A loop without seams holds a whole number of periods, and at least one.
    float more = job->curve->closed ? *drift_at(job, last) - start : 0;
    if (job->curve->closed && !job->seams) more = dp_max(roundf(more), 1 - roundf(periods));
    for (size_t i = 0; i <= last; i++) {
        float taken = start + more * job->arcs[i] * per_arc;
        job->ramp[i] = job->u[i] + taken;
        job->u[i] = *drift_at(job, i) -= taken;
        *change_at(job, i) = job->u[i] - *change_at(job, i);
    }
    if (job->curve->closed) job->u[last] = job->u[0];
    dp_ease(job->curve, job->arcs, EVENING * job->arcs[last] / periods, job->u);
    return true;
}

// The end of the stretch from `begin` whose points, where they have a past, all had the same added.
static size_t stretch_end(const dp_texture_job *job, size_t begin, float *added) {
    *added = NAN;
    for (; begin < job->curve->count; begin++) {
        if (isnan(*added)) *added = job->unwrapped[begin];
        if (job->unwrapped[begin] != *added && !isnan(job->unwrapped[begin])) break;
    }
    return begin;
}

// The longest stretch gets its old coordinates back, and with seams so does every long one.
void dp_finish_texture(const dp_texture_job *job) {
    size_t count = job->curve->count, longest = 0;
    float added, taken = 0, previous = -INFINITY;
    for (size_t begin = 0, end; begin < count && !(job->seams && longest >= LEAST_SEAM_POINTS); begin = end) {
        end = stretch_end(job, begin, &added);
        if (end - begin > longest) longest = end - begin, taken = added;
    }
    for (size_t begin = 0, end; begin < count; begin = end) {
        end = stretch_end(job, begin, &added);
        float seam = job->seams && end - begin >= LEAST_SEAM_POINTS ? taken - added : 0;
        if (seam != 0) taken = added;
        for (size_t i = begin; i < end; i++) {
            previous = dp_max(job->u[i] + job->ramp[i], previous);
            job->u[i] = previous - taken, job->history[i].seam = i == begin ? seam : 0;
            *drift_at(job, i) += job->ramp[i] - taken;
        }
    }
}
