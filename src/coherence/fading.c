// A line that is no longer found stays on the surface until it has faded. Each frame tests anew what can be seen of it,
// so occlusion never lags.
#include "coherence/steps.h"

static const float FAINTEST = 0.06f; // dots of width
enum { LEAST_POINTS = 2, POINTS_A_RAY = 2, BEND_POINTS = 8 };

static bool is_left_over(const dp_coherer *c, size_t at) {
    const float *last = c->past.history.items[at].last;
    return !c->samples.items[at].claimed && c->samples.items[at].curve != DP_NO_MATCH &&
           last[DP_GOAL_WIDTH] * last[DP_GOAL_TAPER] > FAINTEST;
}

// An end bends over to the line that carries on from it.
static void bend_end(const dp_view *view, dp_point *tip, ptrdiff_t inward, size_t count, v2 slip) {
    size_t reach = count - 1 < BEND_POINTS ? count - 1 : BEND_POINTS;
    for (size_t step = 0; step < reach; step++, tip += inward)
        dp_shift_point(view, tip, v2_scale(slip, 1 - (float)step / (float)reach));
}

// Adds the past's points from `first` to `last`, and a claimed one at each end to reach the living line.
static bool add_stretch(dp_coherer *c, const dp_curve *curve, size_t first, size_t last) {
    if (last + 1 - first < LEAST_POINTS) return true;
    const dp_sample *samples = c->samples.items + curve->first;
    first -= first > 0 && samples[first - 1].claimed;
    last += last + 1 < curve->count && samples[last + 1].claimed;
    float motion = 0;
    for (size_t i = first; i <= last; i++) motion += samples[i].motion / (float)(last + 1 - first);
    if (motion >= c->weights.motion_limit) return true;

    dp_curves *present = &c->present.curves;
    size_t start = present->points.count;
    if (!dp_curves_copy(present, &c->past.curves, curve, first, last, DP_END_COVERED)) return false;
    size_t count = present->points.count - start;
    if (!count) return true;
    if (!dp_array_resize(&c->matches, start + count) || !dp_array_push(&c->motions, motion)) return false;
    for (size_t i = 0; i < count; i++) {
        bool is_last = i + 1 == count;
        c->matches.items[start + i] = (dp_match){.sample = curve->first + first + i - is_last, .along = is_last};
    }
    bend_end(c->observer.view, present->points.items + start, 1, count, samples[first].slip);
    bend_end(c->observer.view, present->points.items + start + count - 1, -1, count, samples[last].slip);
    return true;
}

// Adds what can be seen between points `first` and `last`.
static bool add_seen(dp_coherer *c, const dp_curve *curve, size_t first, size_t last) {
    const dp_point *points = dp_points_of(&c->past.curves, curve);
    size_t begin = first, end = first; // of the stretch that has been seen so far
    for (size_t at = first;; at = at + POINTS_A_RAY < last ? at + POINTS_A_RAY : last) {
        bool seen = dp_look_at_carried(c, points[at].xyz) == (curve->visible ? DP_SIGHT_VISIBLE : DP_SIGHT_HIDDEN);
        if (seen && end == begin) begin = at;
        if (seen) end = at + 1;
        if ((!seen || at == last) && end > begin) {
            if (!add_stretch(c, curve, begin, end - 1)) return false;
            begin = end;
        }
        if (at == last) return true;
    }
}

bool dp_add_fading(dp_coherer *c) {
    const dp_curves *past = &c->past.curves;
    for (const dp_curve *curve = past->curves.items; curve < past->curves.items + past->curves.count; curve++) {
        if (dp_is_permanent(curve)) continue;
        for (size_t begin = 0, end; begin < curve->count; begin = end + 1) {
            for (end = begin; end < curve->count && is_left_over(c, curve->first + end);) end++;
            if (end - begin >= LEAST_POINTS && !add_seen(c, curve, begin, end - 1)) return false;
        }
    }
    return true;
}
