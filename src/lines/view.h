// A camera and its page, in world coordinates.
#pragma once

#include "drypoint/camera.h"
#include "surface/world.h"

// Lengths on the page are in dots. A dot is a pixel of a page 1080 high, so that more pixels give the same drawing,
// only sharper.
typedef struct dp_view {
    bool ortho;
    v3 eye, right, down, forward;
    float stretch;
    v3 across, aside; // `right` times the stretch, and over it
    v3 shift;         // the world's origin from the eye, along `across`, `down` and `forward`
    float focal;      // dots for a world length at depth 1, or at any depth under parallel projection
    v2 size, center;  // dots; the line of sight meets the page at `center`
    float dot_pixels;
    float dots_per_diagonal; // at the depth of the scene's centre

    // What can be drawn: the page's sides a little beyond its edges, the near plane, and perhaps a cutting plane.
    dp_half_space bounds[DP_PAGE_SIDES + 2];
    int bound_count;
} dp_view;

enum { DP_BOUND_NEAR = DP_PAGE_SIDES, DP_BOUND_CUT };
#define DP_NEAR_DEPTH 1e-4f // under perspective

dp_view dp_view_from(const dp_world *world, const dp_camera *camera, const dp_options *options);
bool dp_view_check(const dp_view *view, const dp_scene *scene, dp_error *error);

// The DP_PAGE_SIDES half-spaces that hold what falls within a rectangle of the page.
void dp_bound_rectangle(const dp_view *view, v2 low, v2 high, dp_half_space *sides);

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
    v2 offset = {v3_dot(point, view->across) + view->shift.x, v3_dot(point, view->down) + view->shift.y};
    return v2_step(view->center, offset, 1 / dp_dot_size(view, point));
}

// The point at the same depth that lies `dots` away on the page.
static inline v3 dp_shift_on_page(const dp_view *view, v3 point, v2 dots) {
    float dot = dp_dot_size(view, point);
    return v3_step(v3_step(point, view->aside, dots.x * dot), view->down, dots.y * dot);
}

// From the line of sight to what falls at `dots` on the page: at depth 1, or at any under parallel projection.
static inline v3 dp_unproject(const dp_view *view, v2 dots) {
    v2 offset = v2_sub(dots, view->center);
    return v3_step(v3_scale(view->aside, offset.x / view->focal), view->down, offset.y / view->focal);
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
