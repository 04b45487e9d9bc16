// A line must be strong for long enough: a short one must be very strong, and a faint one must run far.
#include "curves/refine.h"
#include "lines/families.h"
#define T(n, d) (getenv(n) ? (float)atof(getenv(n)) : (d))

// Merit is length in dots, times how far strength stands above this share of the threshold.
#define BASE T("BA", 0.75f)
#define LEAST_MERIT T("ME", 9)
static const float MOST_MERIT_A_DOT = 1.2f;

static float merit_of(const dp_request *request, const dp_point *point) {
    if (dp_family_of(point->type)->structural)
        return dp_min(0.2f + point->strength / DP_SHALLOW_STEP * 0.7f, MOST_MERIT_A_DOT);
    float threshold = request->thresholds[point->type];
    return threshold > 0 ? dp_clamp(point->strength / threshold - BASE, 0, MOST_MERIT_A_DOT) : INFINITY;
}

bool dp_is_worth_drawing(const dp_request *request, const dp_curve *curve, const dp_point *points, size_t count) {
    bool exact = curve->machined || curve->type == DP_LINE_SECTION || curve->type == DP_LINE_MATERIAL;
    if (dp_family_of(curve->type)->structural && exact) return true;
    float step = curve->length / (float)curve->count, length = step * (float)count, merit = 0, depth = 0;
    bool reaches_threshold = false;
    for (const dp_point *point = points; point < points + count; point++) {
        merit += step * merit_of(request, point);
        reaches_threshold |= point->strength >= request->thresholds[point->type];
        if (dp_measures_depth(point->type)) depth = dp_max(depth, point->strength);
    }
    // A line within one or two triangles says more about the mesh than about the shape.
    float least = dp_family_of(curve->type)->structural
                      ? DP_LEAST_LENGTH
                      : dp_clamp(T("LF", 2.8f) * dp_mean_facet(points, count), DP_LEAST_LENGTH, 60);
    // Noise makes tiny contours and holes. A true small part has depth behind it.
    return depth > 2 * DP_SHALLOW_STEP || (length >= least && reaches_threshold && merit >= LEAST_MERIT);
}

// The points at one end that add no merit. The stroke keeps a few of them to fade out on.
static size_t faint_tail(const dp_request *request, const dp_curve *curve, const dp_point *points, int end) {
    enum { FADE_POINTS = 8 };
    size_t count = 0;
    while (!curve->closed && count < curve->count &&
           merit_of(request, points + (end ? curve->count - 1 - count : count)) < T("TA", 0.1f))
        count++;
    return count > FADE_POINTS && count < curve->count ? count - FADE_POINTS : 0;
}

bool dp_select(dp_refiner *refiner, const dp_curves *from, dp_curves *to) {
    const dp_request *request = refiner->request;
    for (const dp_curve *curve = from->curves.items; curve < from->curves.items + from->curves.count; curve++) {
        const dp_point *points = dp_points_of(from, curve);
        if (!dp_is_worth_drawing(request, curve, points, curve->count)) continue;
        if (!dp_curves_copy(to, from, curve, faint_tail(request, curve, points, 0),
                            curve->count - 1 - faint_tail(request, curve, points, 1), DP_END_FREE))
            return false;
    }
    return true;
}
