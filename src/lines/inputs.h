// Per-vertex values that some families and shadings need, which do not depend on the view.
#pragma once

#include "lines/request.h"

// In feature scales: the length that makes curvature dimensionless for shading.
#define DP_CURVATURE_UNIT 7.0f
// In feature scales: what is wider than this is the base, not relief on it.
#define DP_RELIEF_BASE 7.0f

enum {
    DP_INPUT_LAPLACIAN = 1,
    DP_INPUT_CUBIC = 2,
    DP_INPUT_BASE = 4,   // the normals beneath relief
    DP_INPUT_SCALES = 8, // those of exaggerated shading
    // `given` is one of these two. The second, from colours or scalars, is the same in every pose.
    DP_INPUT_FROM_CURVATURE = 16,
    DP_INPUT_FROM_MESH = 32,
};

typedef struct dp_inputs {
    dp_pool pool;
    float smoothing, feature_scale; // what all of these were made for
    uint32_t surface_version;
    uint32_t allotted, current; // DP_INPUT_ flags: what has its memory, and its values too

    dp_vectors normal_laplacian;
    float *curvature_sums; // on the way to that
    float *cubic[4];
    dp_vectors normals[DP_BLUR_COUNT];    // the surface's own, and what each blur makes of them
    struct dp_blur *blurs[DP_BLUR_COUNT]; // of a surface that deforms
    float *given;                         // the shading, or its factor
    dp_shading given_shading;
    double alpha, gamma;

    uint32_t version;  // changes with the values, even those that a stale surface leaves to a device
    uint32_t revision; // changes with anything that a device cannot make from a pose
} dp_inputs;

// The DP_INPUT_ flags of what a request needs.
uint32_t dp_inputs_wanted(const dp_request *request);

// Whether the next update would make something that must be made at rest, to be the same whichever pose comes first.
bool dp_inputs_need_rest(const dp_inputs *inputs, const dp_world *world, size_t index, const dp_request *request);

// Makes what the request needs and the surface's inputs lack. A new pose allocates nothing. False when memory runs out.
bool dp_inputs_update(dp_inputs *inputs, const dp_world *world, size_t index, const dp_request *request,
                      dp_workers workers);

static inline uint32_t dp_input_of_blur(uint32_t blur) {
    return blur == DP_BLUR_BASE ? DP_INPUT_BASE : DP_INPUT_SCALES;
}
static inline float dp_curvature_unit(const dp_inputs *inputs) {
    return DP_CURVATURE_UNIT * inputs->feature_scale;
}
// The pass that makes DP_INPUT_FROM_CURVATURE.
static inline dp_pass dp_given_pass(dp_shading shading) {
    return shading == DP_SHADING_ENHANCED ? DP_PASS_enhancement : DP_PASS_mean_curvature;
}

// Fails if the shading needs colours or scalars that the scene lacks.
bool dp_check_shading(const dp_scene *scene, const dp_request *request, dp_error *error);

bool dp_uses_shading(const dp_request *request);
bool dp_shading_is_fixed(dp_shading shading);
dp_pass dp_shading_pass(dp_shading shading);
