// A camera and its page, in world coordinates.
#pragma once

#include "drypoint/camera.h"
#include "surface/world.h"

// Lengths on the page are in dots. A dot is a pixel of a page 1080 high, so that more pixels give the same drawing,
// only sharper.
typedef struct dp_view {
    bool ortho;
    v3 eye, right, down, forward;
    v3 shift;    // the world's origin, along those three axes from the eye
    float focal; // dots for a world length at depth 1, or at any depth under parallel projection
    v2 size;     // dots
    float dot_pixels;
    float dots_per_diagonal; // at the depth of the scene's centre

    // What can be drawn: the page's sides a little beyond its edges, the near plane, and perhaps a cutting plane.
    dp_half_space bounds[DP_PAGE_SIDES + 2];
    int bound_count;
} dp_view;

enum { DP_BOUND_NEAR = DP_PAGE_SIDES, DP_BOUND_CUT };

dp_view dp_view_from(const dp_world *world, const dp_camera *camera, const dp_options *options);

// The view in a placement's own coordinates. With `see_through`, no part counts as hidden by the way it faces.
dp_viewpoint dp_viewpoint_from(const dp_view *view, const dp_surface *surface, const dp_placement *placement,
                               bool see_through);
dp_half_space dp_half_space_on(const dp_placement *placement, dp_half_space world_space);

static inline bool dp_view_is_cut(const dp_view *view) {
    return view->bound_count > DP_BOUND_CUT;
}
static inline float dp_depth(const dp_view *view, v3 point) {
    return v3_dot(point, view->forward) + view->shift.z;
}

// The world length of a dot at a point.
static inline float dp_dot_size(const dp_view *view, v3 point) {
    return (view->ortho ? 1 : dp_depth(view, point)) / view->focal;
}

static inline v2 dp_project(const dp_view *view, v3 point) {
    v2 offset = {v3_dot(point, view->right) + view->shift.x, v3_dot(point, view->down) + view->shift.y};
    return v2_step(v2_scale(view->size, 0.5f), offset, 1 / dp_dot_size(view, point));
}

// The point at the same depth that lies `dots` away on the page.
static inline v3 dp_shift_on_page(const dp_view *view, v3 point, v2 dots) {
    float dot = dp_dot_size(view, point);
    return v3_step(v3_step(point, view->right, dots.x * dot), view->down, dots.y * dot);
}

// By convention, light in a drawing comes from the upper left.
static inline v3 dp_toward_light(const dp_view *view) {
    return v3_scale(v3_add(v3_add(view->right, view->down), view->forward), -0.57735f);
}

// 0 for a surface that faces that light, 0.5 for one that it grazes, and 1 for one well turned away.
static inline float dp_shadow(const dp_view *view, v3 normal) {
    return dp_clamp(0.5f - 0.6f * v3_dot(normal, dp_toward_light(view)), 0, 1);
}

static inline v3 dp_toward_eye(const dp_view *view, v3 point) {
    return view->ortho ? v3_scale(view->forward, -1) : v3_unit(v3_sub(view->eye, point));
}
