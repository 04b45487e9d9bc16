// What can be seen of one point on a line.
#pragma once

#include "curves/rays.h"
#include "lines/view.h"

typedef enum dp_sight {
    DP_SIGHT_NO_LINE, // a border that the surface carries on beyond: a seam
    DP_SIGHT_HIDDEN,
    DP_SIGHT_VISIBLE,
    DP_SIGHT_OUTLINE, // visible, with only paper behind it; dp_depth_behind tells, dp_look_at does not
} dp_sight;

typedef struct dp_observer {
    const dp_world *world;
    const dp_rays *rays;
    const dp_view *view;
} dp_observer;

// All in world coordinates.
typedef struct dp_probe {
    dp_line_type type;
    uint32_t placement, part;
    uint32_t flags; // of its segment
    v3 point, along, side;
} dp_probe;

// Unless it `draws_hidden` lines, a seam counts as hidden.
dp_sight dp_look_at(const dp_observer *observer, const dp_probe *probe, bool draws_hidden);

// The same for a point that lies only near the surface, so that what is within `bias` of it does not hide it.
// DP_SIGHT_NO_LINE if it is out of view.
dp_sight dp_look_at_point(const dp_observer *observer, v3 point, float bias);

// How far behind a contour or border the next surface lies, or DP_OUTLINE_STRENGTH if there is none.
float dp_depth_behind(const dp_observer *observer, const dp_probe *probe);

// The part of a ray that the near plane and the cutting plane leave.
static inline dp_ray dp_ray_in_view(const dp_view *view, dp_ray ray) {
    for (int i = DP_BOUND_NEAR; i < view->bound_count; i++) ray = dp_ray_within(ray, view->bounds[i]);
    return ray;
}
