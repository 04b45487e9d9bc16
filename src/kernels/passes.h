// The name of every DP_PASS.
#pragma once

// clang-format off
#define DP_EACH_PASS(X) \
    X(normals) X(curvature) X(to_tensor) X(from_tensor) X(gradient_weights) X(strength_slope) X(apparent_slope) \
    X(view_curvature) X(radial_curvature) X(curvature_derivative) X(principal_highlight) X(laplacian) \
    X(greatest_curvature) X(parabolic) X(section) X(demarcating) X(relief_slope) X(relief_excess) X(curvature_sum) \
    X(normal_laplacian) X(enhancement) X(mean_curvature) X(diffuse) X(enhanced) X(exaggerated) X(given_shade) \
    X(shade_gradient) X(fade_lighting) X(blend_lighting) X(isophote)
// clang-format on
