// A line traced over a surface often leaves one feature for the next by a sharp turn, or ends in a hook. A hand would
// lift the pen there.
#include "base/parallel.h"
#include "curves/refine.h"
#include "lines/families.h"

static const float KINK = 0.3f; // the cosine of the turn

// A coarse mesh's own zigzag is no kink, so the chords on each side span more than a facet.
static size_t chord_points(const dp_curve *curve, const dp_point *points) {
    return (size_t)(dp_clamp(1.3f * dp_mean_facet(points, curve->count), 6, 30) / DP_POINT_SPACING);
}

static bool break_curve(const dp_curves *from, const dp_curve *curve, dp_curves *to) {
    const dp_point *points = dp_points_of(from, curve);
    size_t begin = 0, reach = chord_points(curve, points), sharpest = 0;
    float least = KINK, limit = least;
    for (size_t i = reach / 2; i + reach / 2 < curve->count && !dp_family_of(curve->type)->structural; i++) {
        float here = dp_straightness(curve, points, i, reach);
        if (here < least) least = here, sharpest = i;
        if (!sharpest || (here < limit && i + reach / 2 + 1 < curve->count)) continue;
        if (!dp_curves_copy(to, from, curve, begin, sharpest, DP_END_FREE)) return false;
        begin = sharpest, sharpest = 0, least = limit;
    }
    return dp_curves_copy(to, from, curve, begin, curve->count - 1, DP_END_FREE);
}

bool dp_break_kinks(DP_UNUSED dp_refiner *refiner, const dp_curves *from, dp_curves *to) {
    for (const dp_curve *curve = from->curves.items; curve < from->curves.items + from->curves.count; curve++)
        if (!break_curve(from, curve, to)) return false;
    return true;
}
