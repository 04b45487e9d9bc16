// Per-vertex values that some families and shadings need, which do not depend on the view.
#pragma once

#include "lines/request.h"

// In feature scales: the length that makes curvature dimensionless for shading.
#define DP_CURVATURE_UNIT 7.0f
// In feature scales: what is wider than this is the base, not relief on it.
#define DP_RELIEF_BASE 7.0f

typedef struct dp_inputs {
    dp_pool pool;
    float smoothing, feature_scale; // what all of these were made for
    uint32_t surface_version;

    dp_vectors normal_laplacian, base_normals;
    float *cubic[4];
    dp_vectors scales[DP_EXAGGERATED_SCALES];
    float *given; // the shading, or its factor
    dp_shading given_shading;
    double alpha, gamma;
    uint32_t version; // changes with the values
} dp_inputs;

// Makes what the request needs and the surface's inputs lack. False when memory runs out.
bool dp_inputs_update(dp_inputs *inputs, const dp_world *world, size_t index, const dp_request *request,
                      dp_workers workers);

// Fails if the shading needs colours or scalars that the scene lacks.
bool dp_check_shading(const dp_scene *scene, const dp_request *request, dp_error *error);

bool dp_uses_shading(const dp_request *request);
bool dp_shading_is_fixed(dp_shading shading);
dp_pass dp_shading_pass(dp_shading shading);
