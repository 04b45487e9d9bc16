// A scene: meshes, and the named objects that place them in the world.
#pragma once

#include "drypoint/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct dp_scene dp_scene;

dp_scene *dp_scene_create(dp_error *error);
void dp_scene_destroy(dp_scene *scene);

// Adds a model file's objects to the scene. After a failure the scene is as it was. `progress` may be NULL.
bool dp_scene_load(dp_scene *scene, const char *path, const dp_progress *progress, dp_error *error);

// A mesh in the caller's memory, which dp_scene_add_mesh copies.
typedef struct dp_mesh_arrays {
    const char *name;
    const double *positions; // x, y, z for each vertex
    size_t vertex_count;
    const uint32_t *triangles; // three vertex indices for each triangle
    size_t triangle_count;
    const float *colors;       // optional: red, green, blue in 0..1 for each vertex
    const uint32_t *materials; // optional: a number for each triangle
    const double *transforms;  // optional: a row-major 3x4 matrix for each instance
    size_t transform_count;    // 0 places the mesh once, as it stands
} dp_mesh_arrays;

bool dp_scene_add_mesh(dp_scene *scene, const dp_mesh_arrays *arrays, dp_error *error);

// Sets the field that DP_SHADING_SCALAR draws from: one finite value for each vertex, mesh after mesh in the
// order read. `name` stands for the field in error messages.
bool dp_scene_set_scalars(dp_scene *scene, const char *name, const double *values, size_t count, dp_error *error);
