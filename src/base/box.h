// Axis-aligned bounds.
#pragma once

#include "base/transform.h"

#include <stdbool.h>

typedef struct dp_box {
    v3 low, high;
} dp_box;

static inline dp_box dp_box_empty(void) {
    return (dp_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}
static inline dp_box dp_box_with(dp_box box, v3 point) {
    return (dp_box){v3_min(box.low, point), v3_max(box.high, point)};
}
static inline dp_box dp_box_union(dp_box a, dp_box b) {
    return (dp_box){v3_min(a.low, b.low), v3_max(a.high, b.high)};
}
static inline v3 dp_box_center(dp_box box) {
    return v3_lerp(box.low, box.high, 0.5f);
}
static inline float dp_box_diagonal(dp_box box) {
    return v3_length(v3_sub(box.high, box.low));
}

// How far the box reaches from its centre along a unit direction, with room for rounding.
static inline float dp_box_reach(dp_box box, v3 direction) {
    return 0.501f * v3_dot(v3_abs(direction), v3_sub(box.high, box.low));
}

// `corner` is 0 to 7.
static inline v3 dp_box_corner(dp_box box, int corner) {
    return (v3){corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
                corner & 4 ? box.high.z : box.low.z};
}

static inline bool dp_boxes_overlap(dp_box a, dp_box b) {
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) & (b.low.y <= a.high.y) &
           (a.low.z <= b.high.z) & (b.low.z <= a.high.z);
}
