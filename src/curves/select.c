// A line must be strong for long enough: a short one must be very strong, and a faint one must run far. Each point
// earns or loses merit by its strength, and the stretches that earn most are kept. So a strong line carries on through
// a faint patch and fades out slowly, while a weak one gets no tail to make it look important.
#include "curves/refine.h"
#include "lines/families.h"

// Merit is length in dots, times how far strength stands above the threshold, in thresholds.
static const float LEAST_MERIT = 3.5f;
static const float MOST_MERIT_A_DOT = 1.2f;
static const float FADE = 0.6f; // dots of tail for each unit of merit
static const float LONGEST_FADE = 70;

static float merit_a_dot(const dp_request *request, const dp_point *point) {
    float step = point->strength / DP_SHALLOW_STEP; // edges that have no depth have strength 1
    if (dp_family_of(point->type)->structural) return dp_min(0.08f + 0.4f * step * step, MOST_MERIT_A_DOT);
    float threshold = request->thresholds[point->type];
    return threshold > 0 ? dp_min(point->strength / threshold - 1, MOST_MERIT_A_DOT) : MOST_MERIT_A_DOT;
}

static float spacing_of(const dp_curve *curve) {
    return curve->length / (float)curve->count;
}

bool dp_is_worth_drawing(const dp_request *request, const dp_curve *curve, const dp_point *points, size_t count) {
    bool structural = dp_family_of(curve->type)->structural;
    if (structural && (curve->machined || curve->type == DP_LINE_SECTION || curve->type == DP_LINE_MATERIAL))
        return true;
    if (curve->type == DP_LINE_INTERSECTION) return spacing_of(curve) * (float)count > DP_LEAST_LENGTH / 3;
    float merit = 0, depth = 0;
    for (const dp_point *point = points; point < points + count; point++) {
        merit += spacing_of(curve) * dp_max(merit_a_dot(request, point), 0);
        if (dp_measures_depth(point->type)) depth = dp_max(depth, point->strength);
    }
    // Noise makes tiny contours and holes. A true small part has depth behind it.
    if (depth > 2 * DP_SHALLOW_STEP) return true;
    // A line within one or two triangles says more about the mesh than about the shape.
    float least = structural ? DP_LEAST_LENGTH : dp_clamp(1.9f * dp_mean_facet(points, count), DP_LEAST_LENGTH, 60);
    return spacing_of(curve) * (float)count >= least && merit >= LEAST_MERIT;
}

typedef struct stretch {
    size_t begin, end;
    float merit;
} stretch;

// The first stretch from `at` that earns merit. It ends at its best, once all of that has been lost again.
static stretch next_stretch(const dp_request *request, const dp_curve *curve, const dp_point *points, size_t at) {
    while (at < curve->count && merit_a_dot(request, points + at) <= 0) at++;
    stretch best = {at, at, 0};
    for (float sum = 0; at < curve->count && sum >= 0; at++) {
        sum += spacing_of(curve) * merit_a_dot(request, points + at);
        if (sum > best.merit) best.merit = sum, best.end = at + 1;
    }
    return best;
}

static bool keep(const dp_curves *from, const dp_curve *curve, stretch s, dp_curves *to) {
    return s.end <= s.begin + 1 || dp_curves_copy(to, from, curve, s.begin, s.end - 1, DP_END_FREE);
}

static bool select_from(const dp_request *request, const dp_curves *from, const dp_curve *curve, dp_curves *to) {
    const dp_point *points = dp_points_of(from, curve);
    stretch kept = {0};
    for (stretch s = next_stretch(request, curve, points, 0); s.end > s.begin;
         s = next_stretch(request, curve, points, s.end)) {
        size_t fade = 1 + (size_t)(dp_min(FADE * s.merit, LONGEST_FADE) / DP_POINT_SPACING);
        stretch faded = {s.begin > fade ? s.begin - fade : 0, s.end + fade < curve->count ? s.end + fade : curve->count,
                         s.merit};
        if (!dp_is_worth_drawing(request, curve, points + faded.begin, faded.end - faded.begin)) continue;
        if (kept.end && faded.begin <= kept.end + 4) {
            kept.end = faded.end > kept.end ? faded.end : kept.end;
        } else {
            if (!keep(from, curve, kept, to)) return false;
            kept = faded;
        }
    }
    return keep(from, curve, kept, to);
}

bool dp_select(dp_refiner *refiner, const dp_curves *from, dp_curves *to) {
    for (const dp_curve *curve = from->curves.items; curve < from->curves.items + from->curves.count; curve++)
        if (!select_from(refiner->request, from, curve, to)) return false;
    return true;
}
