// Gives every point a past, from its match or for want of one, and takes the step towards its goal.
#include "base/parallel.h"
#include "coherence/steps.h"
#include "lines/families.h"

// Lines also come and go on what stands still, as other things pass. So while anything moves, nothing counts as slower
// than the fastest point, up to this share of the motion limit.
static const float STIR = 0.14f;

static const float FADED_WIDTH = -0.25f;                        // dots: a goal below nothing is reached in finite time
static const float UNCOVERED_A_MOTION = 3, LEAST_UNCOVERED = 3; // dots of line that can come into sight in a frame
enum { BRIDGED_POINTS = 4, CURVES_A_TASK = 8 };

typedef struct settling {
    dp_coherer *c;
    const dp_goal *goal;
} settling;

// One curve, with every array from its first point.
typedef struct line {
    const dp_curve *curve;
    const dp_match *matches;
    const float *arcs;
    dp_history *history;
    float *const *values;
} line;

dp_energy dp_energy_of(const dp_coherer *c, size_t index) {
    float least = dp_min(c->most_motion, STIR * (float)c->weights.motion_limit);
    return dp_energy_at(&c->weights, dp_max(c->motions.items[index], least));
}

static dp_history history_at(const dp_frame *past, dp_match match) {
    const dp_history *from = past->history.items + match.sample, *to = from + 1;
    dp_history between = match.along > 0.5f ? *to : *from;
    if (to->seam != 0) return between;
    for (int k = 0; k < DP_PROPERTY_COUNT; k++) between.last[k] = dp_lerp(from->last[k], to->last[k], match.along);
    for (int k = 0; k < DP_PROPERTY_COUNT; k++)
        between.before[k] = dp_lerp(from->before[k], to->before[k], match.along);
    return between;
}

// As if the point had always been at its goal, but with only a share of its width.
static void invent_history(const line *l, size_t at, float share) {
    dp_history *h = l->history + at;
    h->seam = 0;
    for (int k = 0; k < DP_PROPERTY_COUNT; k++)
        h->last[k] = h->before[k] = l->values[k][at] * (k == DP_GOAL_WIDTH ? share : 1);
}

// How much of its width a point had.
static float presence_at(const line *l, size_t at) {
    float goal = l->values[DP_GOAL_WIDTH][at], last = l->history[at].last[DP_GOAL_WIDTH];
    return last < goal ? last / goal : 1;
}

// Points without a match are new, and grow from nothing. But those in a short gap only missed their line, and what
// has just come into sight was there all along.
static void fill_gap(const dp_coherer *c, const line *l, size_t begin, size_t end) {
    const dp_curve *curve = l->curve;
    bool starts = begin == 0, ends = end == curve->count;
    if (!starts && !ends && end - begin <= BRIDGED_POINTS) {
        for (size_t i = begin; i < end; i++) l->history[i] = l->history[i - begin < end - i ? begin - 1 : end];
        return;
    }
    bool uncovered = ((starts && curve->ends[0] == DP_END_COVERED) || (ends && curve->ends[1] == DP_END_COVERED)) &&
                     l->arcs[end - 1] - l->arcs[begin] < LEAST_UNCOVERED + UNCOVERED_A_MOTION * c->most_motion;
    // Amid fast motion, an edge of the shape that has no past was most likely hidden.
    float limit = (float)c->weights.motion_limit;
    float share = dp_family_of(curve->type)->structural ? dp_smoothstep(limit / 2, limit, c->most_motion) : 0;
    if (uncovered) share = starts && ends ? 1 : presence_at(l, starts ? end : begin - 1);
    for (size_t i = begin; i < end; i++) invent_history(l, i, dp_is_permanent(curve) ? 1 : share);
}

static void find_history(const dp_coherer *c, const line *l) {
    size_t count = l->curve->count;
    for (size_t i = 0; i < count; i++)
        if (dp_is_matched(l->matches[i])) l->history[i] = history_at(&c->past, l->matches[i]);
    for (size_t begin = 0, end; begin < count; begin = end + 1) {
        for (end = begin; end < count && !dp_is_matched(l->matches[end]);) end++;
        if (end > begin) fill_gap(c, l, begin, end);
    }
}

static void take_last_values(const line *l) {
    for (size_t i = 0; i < l->curve->count; i++)
        for (int k = 0; k < DP_PROPERTY_COUNT; k++) l->values[k][i] = l->history[i].last[k];
}

static void remember_values(const line *l) {
    for (size_t i = 0; i < l->curve->count; i++) {
        dp_history *h = l->history + i;
        memcpy(h->before, h->last, sizeof h->last);
        for (int k = 0; k < DP_PROPERTY_COUNT; k++) {
            if (k != DP_GOAL_U) l->values[k][i] = dp_max(l->values[k][i], 0);
            h->last[k] = l->values[k][i];
        }
    }
}

// See covering.c.
static void thin(const dp_coherer *c, const line *l) {
    for (size_t i = 0; i < l->curve->count; i++) {
        float thinning = dp_is_matched(l->matches[i]) ? c->samples.items[dp_nearest_sample(l->matches[i])].thinning : 0;
        float most = dp_max(1 - thinning, l->history[i].last[DP_GOAL_TAPER] - 1.0f / DP_FRAMES_OF_THINNING);
        if (thinning > 0) l->values[DP_GOAL_TAPER][i] = dp_min(l->values[DP_GOAL_TAPER][i], most);
    }
}

// A fading line keeps all but its width.
static bool fade(const line *l, dp_energy energy, dp_coherence_worker *worker) {
    take_last_values(l);
    float *widths = l->values[DP_GOAL_WIDTH];
    for (size_t i = 0; i < l->curve->count; i++) widths[i] = FADED_WIDTH;
    dp_style_problem problem = {energy, l->history, {[DP_GOAL_WIDTH] = widths}, l->curve->count, l->curve->closed};
    return dp_solve_style(&problem, &worker->rows);
}

static bool is_freehand(const dp_goal *goal, const dp_curve *curve) {
    const uint32_t *pens = goal->pen_of.items + curve->first;
    for (size_t i = 0; i < curve->count; i++)
        if ((i == 0 || pens[i] != pens[i - 1]) && !dp_pen_is_freehand(goal->pens.list.items + pens[i])) return false;
    return true;
}

static bool approach_goal(const line *l, const dp_goal *goal, dp_energy energy, dp_coherence_worker *worker) {
    size_t count = l->curve->count;
    if (!dp_array_reserve(&worker->numbers, 2 * count)) return false;
    dp_texture_job texture = {.curve = l->curve,
                              .matches = l->matches,
                              .arcs = l->arcs,
                              .history = l->history,
                              .u = l->values[DP_GOAL_U],
                              .dash = dp_pen_dash(goal->pens.list.items + goal->pen_of.items[l->curve->first]),
                              .seams = is_freehand(goal, l->curve),
                              .ramp = worker->numbers.items,
                              .unwrapped = worker->numbers.items + count};
    dp_style_problem problem = {energy, l->history, {0}, count, l->curve->closed};
    memcpy(problem.values, l->values, sizeof problem.values);
    if (!dp_aim_texture(&texture)) problem.values[DP_GOAL_U] = NULL;
    if (!dp_solve_style(&problem, &worker->rows)) return false;
    if (problem.values[DP_GOAL_U]) dp_finish_texture(&texture);
    return true;
}

static bool settle_curve(const dp_coherer *c, const dp_goal *goal, size_t index, dp_coherence_worker *worker) {
    const dp_curve *curve = c->present.curves.curves.items + index;
    float *values[DP_PROPERTY_COUNT], limit = (float)c->weights.motion_limit;
    for (int k = 0; k < DP_PROPERTY_COUNT; k++) values[k] = goal->values[k] + curve->first;
    line l = {curve, NULL, goal->arcs + curve->first, c->present.history.items + curve->first, values};
    if (c->kind == DP_FRAME_AT_REST) {
        memcpy(l.history, c->past.history.items + curve->first, curve->count * sizeof *l.history);
        take_last_values(&l);
    } else if (c->kind != DP_FRAME_MOVED || c->motions.items[index] >= limit) {
        if (index >= c->present.living) memset(values[DP_GOAL_WIDTH], 0, curve->count * sizeof(float));
        for (size_t i = 0; i < curve->count; i++) invent_history(&l, i, 1);
    } else {
        l.matches = c->matches.items + curve->first;
        find_history(c, &l);
        dp_energy energy = dp_energy_of(c, index);
        if (!(index < c->present.living ? approach_goal(&l, goal, energy, worker) : fade(&l, energy, worker)))
            return false;
        thin(c, &l);
        remember_values(&l);
    }
    for (size_t i = 0; i < curve->count; i++) goal->seams[curve->first + i] = l.history[i].seam;
    return true;
}

static void settle_curves(void *context, size_t begin, size_t end, int worker) {
    settling *job = context;
    for (size_t index = begin; index < end; index++)
        if (!settle_curve(job->c, job->goal, index, job->c->workers.items + worker)) job->c->failed = true;
}

bool dp_settle(dp_coherer *c, dp_goal *goal) {
    if (!dp_array_resize(&c->present.history, c->present.curves.points.count)) return false;
    dp_parallel_for(c->threads, c->present.curves.curves.count, CURVES_A_TASK, settle_curves, &(settling){c, goal});
    return !c->failed;
}
