// Between corners, points are spaced evenly and then minimise  sum w |x - p|^2 + stiffness sum |second difference|^2.
// Where a point strays too far, its w grows and the system is solved again, so tight turns keep their shape.
#include "curves/refine.h"
#include "lines/families.h"

static const float PINNED = 1e4f;
static const float MOST_EDGE_SHIFT = 1.75f; // dots
enum { ROUNDS = 3, CORNER_REACH = 3 };

typedef struct fairing {
    float length;         // dots: wiggles much shorter than this go
    float tolerance;      // dots: how far a point may move
    float edge_tolerance; // and a point on a contour
} fairing;

// A coarse mesh's facets need more smoothing than a fine one's noise, and a long line is drawn with a freer hand.
static fairing fairing_for(const dp_curve *curve, const dp_point *points) {
    float facet = dp_mean_facet(points, curve->count);
    fairing f = {dp_clamp(facet * (1.1f + 0.003f * curve->length) + 0.008f * curve->length, 6, 36),
                 dp_clamp(facet * (0.3f + 0.0003f * curve->length), 2, 7), 0};
    if (dp_family_of(curve->type)->structural)
        f = curve->machined
                ? (fairing){dp_clamp(0.2f * facet, 1.5f, 6), 0.4f, 0}
                : (fairing){dp_clamp(0.4f * facet, 4, 24), dp_clamp(0.1f * facet, 0.8f, MOST_EDGE_SHIFT), 0};
    f.edge_tolerance = curve->faired ? 0.4f : MOST_EDGE_SHIFT; // it may have moved once already
    if (curve->closed) f.length = dp_min(f.length, curve->length / 16);
    return f;
}

// Within a line on the surface, a stretch of contour still keeps to the edge of what it hides.
static float tolerance_at(fairing f, const dp_point *point) {
    return point->type == DP_LINE_CONTOUR && point->strength > DP_SHALLOW_STEP ? dp_min(f.tolerance, f.edge_tolerance)
                                                                               : f.tolerance;
}

static v2 solution_in(const dp_banded_row *row) {
    return (v2){(float)row->value[0], (float)row->value[1]};
}

static bool smooth(dp_refiner *refiner, dp_point *points, size_t count, fairing f, bool loop, const bool *pinned) {
    if (count < 4) return true;
    count -= loop;
    size_t lead = loop ? (size_t)(8 * f.length / DP_POINT_SPACING) + 2 : 0, n = count + 2 * lead;
    if (!dp_array_reserve(&refiner->rows, n)) return false;
    dp_banded_row *rows = refiner->rows.items;
    for (size_t i = 0; i < n; i++) {
        double weight = tolerance_at(f, points + dp_value_in_row(i, count, lead)) < f.tolerance ? 12 : 1;
        if (!loop && (i == 0 || i == n - 1)) weight = pinned[i > 0] ? PINNED : 1;
        rows[i].weight = (d2){weight, weight};
    }
    double steps = f.length / DP_POINT_SPACING;
    for (int round = 0, strayed = 1; strayed && round < ROUNDS; round++) {
        for (size_t i = 0; i < n; i++) {
            v2 xy = points[dp_value_in_row(i, count, lead)].xy;
            rows[i].value = (d2){xy.x, xy.y};
        }
        dp_solve_banded(rows, n, steps * steps * steps * steps);
        strayed = 0;
        for (size_t i = 0; i < n; i++) {
            const dp_point *point = points + dp_value_in_row(i, count, lead);
            float excess = v2_distance(solution_in(rows + i), point->xy) / tolerance_at(f, point);
            if (excess > 0.8f) rows[i].weight *= pow(excess / 0.8f, 4);
            strayed |= excess > 1;
        }
    }
    for (size_t i = 0; i < count; i++) points[i].xy = solution_in(rows + lead + i);
    if (loop) points[count] = points[0];
    return true;
}

// A corner turns sharply both near by and farther out, which a jog or a zigzag does not.
static bool is_corner(const dp_curve *curve, const dp_point *points, size_t at) {
    if (!dp_family_of(points[at].type)->structural) return false;
    float most = curve->machined ? 0.9f : 0.62f; // 26 and 52 degrees
    float here = dp_straightness(curve, points, at, CORNER_REACH);
    if (here > most || dp_straightness(curve, points, at, curve->machined ? 1 : 2 * CORNER_REACH) > most) return false;
    if (curve->machined) return true;
    if (dp_straightness(curve, points, at, 1) > 0.85f) return false; // a tight round turn
    size_t last = curve->count - 1;
    for (size_t step = 1; step <= CORNER_REACH; step++)
        if (dp_straightness(curve, points, (at + last - step % last) % last, CORNER_REACH) <= here ||
            dp_straightness(curve, points, (at + step) % last, CORNER_REACH) < here)
            return false;
    return true;
}

// Adds `count` steps of a curve from point `first`, evenly spaced, after the point at which they start.
static bool add_evenly(dp_curves *to, const dp_curve *curve, const dp_point *points, size_t first, size_t count) {
    size_t period = curve->closed ? curve->count - 1 : curve->count, at = first, next = (first + 1) % period;
    float length = 0;
    for (size_t i = 0, a = at, b = next; i < count; i++, a = b, b = b + 1 == period ? 0 : b + 1)
        length += v2_distance(points[a].xy, points[b].xy);
    size_t steps = (size_t)(length / DP_POINT_SPACING + 0.5f), left = count - 1;
    if (!dp_array_reserve(&to->points, to->points.count + steps + 1)) return false;
    float passed = 0, here = v2_distance(points[at].xy, points[next].xy);
    for (size_t i = 1; i < steps; i++) {
        float arc = length * (float)i / (float)steps;
        for (; left && passed + here < arc; left--) {
            passed += here, at = next, next = next + 1 == period ? 0 : next + 1;
            here = v2_distance(points[at].xy, points[next].xy);
        }
        to->points.items[to->points.count++] =
            dp_point_between(points[at], points[next], here > 0 ? dp_min((arc - passed) / here, 1) : 0);
    }
    to->points.items[to->points.count++] = points[(first + count) % period];
    return true;
}

static bool fair_curve(dp_refiner *refiner, const dp_curve *curve, const dp_point *points, dp_curves *to) {
    size_t steps = curve->count - 1, start = 0, first = to->points.count;
    while (curve->closed && start < steps && !is_corner(curve, points, start)) start++;
    bool loop = curve->closed && start == steps;
    if (loop) start = 0;
    fairing f = fairing_for(curve, points);
    if (!dp_array_push(&to->points, points[start])) return false;
    for (size_t begin = 0, end; begin < steps; begin = end) {
        for (end = loop ? steps : begin + 1; end < steps && !is_corner(curve, points, (start + end) % steps);) end++;
        size_t section = to->points.count - 1;
        bool pinned[2] = {dp_family_of(to->points.items[section].type)->structural,
                          end < steps || curve->closed || dp_family_of(points[steps].type)->structural};
        if (!add_evenly(to, curve, points, (start + begin) % steps, end - begin) ||
            !smooth(refiner, to->points.items + section, to->points.count - section, f, loop, pinned))
            return false;
    }
    if (curve->closed) to->points.items[to->points.count - 1] = to->points.items[first];
    dp_curve faired = *curve;
    faired.faired = true, faired.rejoined = false;
    return dp_curves_finish(to, faired, first);
}

bool dp_fair(dp_refiner *refiner, const dp_curves *from, dp_curves *to) {
    for (const dp_curve *curve = from->curves.items; curve < from->curves.items + from->curves.count; curve++) {
        bool done = curve->faired && !curve->rejoined;
        if (!(done ? dp_curves_copy(to, from, curve, 0, curve->count - 1, DP_END_FREE)
                   : fair_curve(refiner, curve, dp_points_of(from, curve), to)))
            return false;
    }
    return true;
}
