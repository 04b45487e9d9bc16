// Boxes along the axes, in double precision.
#pragma once

#include "base/vector.h"

typedef struct dp_bounds {
    d3 low, high;
} dp_bounds;

static inline dp_bounds dp_bounds_empty(void) {
    return (dp_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline void dp_bounds_include(dp_bounds *bounds, d3 p) {
    d3 low = bounds->low, high = bounds->high;
    bounds->low = (d3){p.x < low.x ? p.x : low.x, p.y < low.y ? p.y : low.y, p.z < low.z ? p.z : low.z};
    bounds->high = (d3){p.x > high.x ? p.x : high.x, p.y > high.y ? p.y : high.y, p.z > high.z ? p.z : high.z};
}
