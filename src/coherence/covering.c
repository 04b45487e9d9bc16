// Occlusion cannot lag, so a line that slides quickly behind something is thinned ahead of time: it tapers towards the
// place where it goes under, over as much of it as the next few frames will cover. A machined edge keeps its width.
#include "coherence/steps.h"

static const float UNNOTICED = 3;      // dots a frame: a line's ink hides so much at its end
static const float LONGEST = 160;      // dots
static const float GREATEST_STEP = 32; // dots of depth: past this the outline has turned onto what covers it
static const float TIP = 0.15f;        // of its width

// From the point `at`, which is the first that is still there, going by `step`.
static void thin_from(dp_coherer *c, const dp_curve *curve, size_t at, ptrdiff_t step, float covered) {
    const dp_point *points = dp_points_of(&c->past.curves, curve);
    dp_sample *samples = c->samples.items + curve->first;
    float reach = dp_min(DP_FRAMES_OF_THINNING * covered, LONGEST), dot = dp_dot_size(c->observer.view, points[at].xyz);
    for (float arc = 0; arc < reach && covered < reach && at < curve->count; at += step, arc += DP_POINT_SPACING) {
        size_t before = at - step;
        float depth = fabsf(v3_dot(v3_sub(points[at].xyz, points[before].xyz), c->observer.view->forward));
        if (!samples[at].claimed || depth > GREATEST_STEP * dot) return;
        samples[at].thinning = dp_max(samples[at].thinning, (1 - TIP) * dp_min((reach - arc) / (reach - covered), 1));
    }
}

void dp_foresee_covering(dp_coherer *c) {
    const dp_curves *past = &c->past.curves;
    for (const dp_curve *curve = past->curves.items; curve < past->curves.items + c->past.living; curve++) {
        const dp_sample *samples = c->samples.items + curve->first;
        for (size_t begin = 0, end; curve->visible && !curve->machined && begin < curve->count; begin = end + 1) {
            for (end = begin; end < curve->count && !samples[end].claimed;) end++;
            float covered = (float)(end - begin + 1) * DP_POINT_SPACING;
            if (covered <= UNNOTICED || end - begin == curve->count) continue;
            v3 middle = dp_points_of(past, curve)[(begin + end) / 2].xyz;
            if (dp_look_at_carried(c, middle) != DP_SIGHT_HIDDEN) continue;
            if (begin > 0) thin_from(c, curve, begin - 1, -1, covered);
            if (end < curve->count) thin_from(c, curve, end, 1, covered);
        }
    }
}
