#include "curves/curves.h"

#include <string.h>

void dp_curves_free(dp_curves *set) {
    dp_array_free(&set->curves);
    dp_array_free(&set->points);
}

bool dp_curves_finish(dp_curves *set, dp_curve model, size_t first) {
    model.first = first, model.count = set->points.count - first, model.length = 0;
    for (size_t i = first + 1; i < set->points.count; i++)
        model.length += v2_distance(set->points.items[i - 1].xy, set->points.items[i].xy);
    if (model.length > 0.01f) return dp_array_push(&set->curves, model);
    set->points.count = first;
    return true;
}

bool dp_curves_copy(dp_curves *to, const dp_curves *from, const dp_curve *curve, size_t first, size_t last,
                    dp_end cut) {
    size_t start = to->points.count, count = last + 1 - first;
    if (!dp_array_resize(&to->points, start + count)) return false;
    memcpy(to->points.items + start, dp_points_of(from, curve) + first, count * sizeof(dp_point));
    dp_curve part = *curve;
    if (first > 0) part.ends[0] = cut;
    if (last + 1 < curve->count) part.ends[1] = cut;
    part.closed = curve->closed && count == curve->count;
    return dp_curves_finish(to, part, start);
}

bool dp_curves_append(dp_curves *to, const dp_curves *from) {
    size_t offset = to->points.count;
    if (!from->curves.count) return true;
    if (!dp_array_resize(&to->points, offset + from->points.count) ||
        !dp_array_reserve(&to->curves, to->curves.count + from->curves.count))
        return false;
    memcpy(to->points.items + offset, from->points.items, from->points.count * sizeof(dp_point));
    for (size_t i = 0; i < from->curves.count; i++) {
        to->curves.items[to->curves.count] = from->curves.items[i];
        to->curves.items[to->curves.count++].first += offset;
    }
    return true;
}

float dp_straightness(const dp_curve *curve, const dp_point *points, size_t at, size_t reach) {
    size_t last = curve->count - 1;
    if (reach >= last || (!curve->closed && (at == 0 || at == last))) return 1;
    size_t before = at >= reach ? at - reach : curve->closed ? at + last - reach : 0;
    size_t after = at + reach <= last ? at + reach : curve->closed ? at + reach - last : last;
    v2 in = v2_sub(points[at].xy, points[before].xy), out = v2_sub(points[after].xy, points[at].xy);
    float product = v2_dot(in, in) * v2_dot(out, out);
    return product > 0 ? v2_dot(in, out) / sqrtf(product) : 1;
}

float dp_mean_facet(const dp_point *points, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++) sum += points[i].facet;
    return sum / (float)count;
}
