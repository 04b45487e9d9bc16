// Finding the lines beneath a stroke. It is an active contour that may rest only on lines: of all ways to lay its
// beads on points of curves, dynamic programming finds the one that moves them least and keeps them together.
#pragma once

#include "curves/curves.h"
#include "lines/view.h"

#define DP_UNMATCHED UINT32_MAX

// A point of the stroke.
typedef struct dp_bead {
    v2 xy;
    v3 xyz;
    bool usable;
    uint8_t family;
    float angle; // radians between this view and the one it was traced in
    float girth; // see dp_anchor_point; in world units
    float pressure;
    float distance;        // dots along the stroke
    uint32_t curve, point; // the result: DP_UNMATCHED, or a curve and a place among its points
} dp_bead;

// Memory that later calls reuse. Zero it to start.
typedef struct dp_matcher {
    DP_ARRAY(struct dp_page_box) boxes;
    DP_ARRAY(uint32_t) near;
    DP_ARRAY(struct dp_choices) choices;
} dp_matcher;

// Both return false when memory runs out. The first is needed once for each set of curves.
bool dp_matcher_reset(dp_matcher *matcher, const dp_curves *curves);
// With a positive `page_reach`, in dots, the beads have only a place on the page, and any line that near will do.
bool dp_match_stroke(dp_matcher *matcher, const dp_view *view, const dp_curves *curves, dp_bead *beads, size_t count,
                     float page_reach);
void dp_matcher_free(dp_matcher *matcher);

static inline const dp_point *dp_point_under(const dp_curves *curves, const dp_bead *matched) {
    return dp_points_of(curves, curves->curves.items + matched->curve) + matched->point;
}

// How many points lie from one matched bead to the next on their curve, by the shorter way round a loop.
static inline long dp_points_between(const dp_curve *curve, uint32_t from, uint32_t to) {
    long steps = (long)to - (long)from, loop = (long)curve->count - 1;
    return !curve->closed || 2 * labs(steps) <= loop ? steps : steps > 0 ? steps - loop : steps + loop;
}

// Whether two neighbouring beads lie on one stretch of one curve.
bool dp_run_on(const dp_curves *curves, const dp_bead *a, const dp_bead *b);
