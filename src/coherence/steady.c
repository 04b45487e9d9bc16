// A line on the surface trembles as it is joined and faired anew in each frame, so its place is eased as its style is,
// within a bound. The edges of the shape stay exactly where they are.
#include "coherence/steps.h"
#include "lines/families.h"

static const double STIFFNESS = 100, UNMATCHED_WEIGHT = 0.05, PINNED = 100;

static v2 lag_at(const dp_coherer *c, const dp_curve *curve, const dp_point *points, size_t at, float kept) {
    dp_match match = c->matches.items[curve->first + at];
    v2 along = dp_direction_at(points, curve->count, at, 2), across = {-along.y, along.x};
    float aside = v2_dot(v2_sub(dp_matched_place(c, match), points[at].xy), across);
    return v2_scale(across, dp_clamp(kept * aside, -DP_MOST_LAG, DP_MOST_LAG));
}

bool dp_steady_curve(const dp_coherer *c, size_t index, dp_banded_rows *rows) {
    const dp_curve *curve = c->present.curves.curves.items + index;
    dp_point *points = dp_points_of(&c->present.curves, curve);
    if (dp_family_of(curve->type)->structural) return true;
    if (!dp_array_reserve(rows, curve->count)) return false;
    dp_energy energy = dp_energy_of(c, index);
    float kept = energy.speed > 0 ? (float)(energy.speed / (energy.goal + energy.speed)) : 0;
    for (size_t i = 0; i < curve->count; i++) {
        bool is_end = i == 0 || i + 1 == curve->count;
        bool pinned = dp_family_of(points[i].type)->structural ||
                      (is_end && (curve->closed || curve->ends[i > 0] != DP_END_FREE));
        bool lags = !pinned && dp_is_matched(c->matches.items[curve->first + i]);
        v2 lag = lags ? lag_at(c, curve, points, i, kept) : (v2){0};
        double weight = pinned ? PINNED : lags ? 1 : UNMATCHED_WEIGHT;
        rows->items[i].weight = (d2){weight, weight}, rows->items[i].value = (d2){lag.x, lag.y};
    }
    dp_solve_banded(rows->items, curve->count, STIFFNESS);
    for (size_t i = 0; i < curve->count; i++)
        dp_shift_point(c->observer.view, points + i,
                       (v2){(float)rows->items[i].value[0], (float)rows->items[i].value[1]});
    if (curve->closed) points[curve->count - 1] = points[0];
    return true;
}
