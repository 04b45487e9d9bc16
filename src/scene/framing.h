// Cameras that show the whole scene, as large as the page's margin allows.
#pragma once

#include "scene/extent.h"

#define DP_MARGIN 0.05 // of the page, on each side

// Unit vectors: the page's right and up, and the way from the scene back to the eye.
typedef struct dp_view_axes {
    d3 right, up, back;
} dp_view_axes;

// `up` need only be off the line of `back`.
dp_view_axes dp_view_axes_of(d3 back, d3 up);

// False if the options shift the principal point into the margin or beyond.
bool dp_can_frame(const dp_options *options);

// Sets eye and target, and under parallel projection the height. The scene is centred on the principal point, unless
// the options give a target.
void dp_frame_perspective(dp_extent *extent, const dp_view_axes *axes, const dp_options *options, dp_camera *camera);
void dp_frame_parallel(dp_extent *extent, const dp_view_axes *axes, const dp_options *options, dp_camera *camera);

// The same for a camera that orbits about `up` through all the views, with one distance and one lens. It is placed for
// the first.
enum { DP_MOST_ORBIT_VIEWS = 121 };
void dp_frame_orbit(dp_extent *extent, const dp_view_axes *views, size_t count, d3 up, bool parallel,
                    const dp_options *options, dp_camera *camera);

// The least ortho_height that shows the scene with `middle` at the middle of the page.
double dp_frame_height(dp_extent *extent, const dp_view_axes *axes, const dp_options *options, d3 middle);

// The point that centres the scene on the page under parallel projection.
d3 dp_frame_middle(dp_extent *extent, const dp_view_axes *axes);
// How far the scene reaches from `middle` along a unit axis, on the side where it reaches farther.
double dp_frame_half_span(dp_extent *extent, d3 axis, d3 middle);
