// A line must be strong for long enough: a short one must be very strong, and a faint one must run far.
#include "curves/refine.h"
#include "lines/families.h"
#define T(n, d) (getenv(n) ? (float)atof(getenv(n)) : (d))

// In dots.
static const float LEAST_LENGTH = 9;
#define LEAST_MERIT T("ME", 10)

// Noise makes tiny contours and holes. A true small part has depth behind it, or is machined.
static bool is_true_edge(const dp_curve *curve, const dp_point *points, size_t count, float length) {
    if (curve->machined || length >= 1.5f * LEAST_LENGTH || curve->type == DP_LINE_SECTION ||
        curve->type == DP_LINE_MATERIAL)
        return true;
    float depth = 0;
    for (size_t i = 0; dp_measures_depth(curve->type) && i < count; i++) depth = dp_max(depth, points[i].strength);
    return depth > (length < LEAST_LENGTH ? 0.03f : 0.008f);
}

bool dp_is_worth_drawing(const dp_request *request, const dp_curve *curve, const dp_point *points, size_t count) {
    float length = curve->length * (float)count / (float)curve->count, threshold = request->thresholds[curve->type];
    if (dp_family_of(curve->type)->structural) return is_true_edge(curve, points, count, length);
    if (length < LEAST_LENGTH || threshold == 0) return length >= LEAST_LENGTH;
    float merit = 0, peak = 0, base = T("BA", 0.75f);
    for (size_t i = 0; i < count; i++) {
        merit += dp_clamp(points[i].strength / threshold - base, 0, 1.2f) * length / (float)count;
        peak = dp_max(peak, points[i].strength);
    }
    return peak >= threshold && merit >= LEAST_MERIT;
}

bool dp_select(dp_refiner *refiner, const dp_curves *from, dp_curves *to) {
    for (const dp_curve *curve = from->curves.items; curve < from->curves.items + from->curves.count; curve++)
        if (dp_is_worth_drawing(refiner->request, curve, dp_points_of(from, curve), curve->count) &&
            !dp_curves_copy(to, from, curve, 0, curve->count - 1, DP_END_FREE))
            return false;
    return true;
}
