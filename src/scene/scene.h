// What a dp_scene holds: geometry as the files gave it, before any clean-up.
#pragma once

#include "base/array.h"
#include "base/transform.h"
#include "drypoint/camera.h"
#include "drypoint/scene.h"

// In `normal_indices`: the file gives this corner no normal.
#define DP_NO_NORMAL UINT32_MAX

// Every index is in range and every number finite. Vertices may be unused or repeated, and triangles degenerate.
// All arrays come from malloc, and the optional ones may be NULL.
typedef struct dp_mesh {
    d3 origin;     // the centre of the used vertices' bounds, taken out in double precision
    v3 *positions; // relative to the origin
    uint32_t vertex_count;
    uint32_t *triangles; // three vertices each
    uint32_t triangle_count;

    v3 *normals;                // optional, authored; one for each vertex unless there are `normal_indices`
    uint32_t *normal_indices;   // optional, one for each corner
    uint32_t *smoothing_groups; // optional, for each triangle; 0 is flat
    uint32_t *materials;        // optional, for each triangle
    uint8_t *diagonals; // optional, for each triangle: bit k if the edge from corner k to k + 1 is inside a polygon
    v3 *colors;         // optional, for each vertex: red, green, blue in 0..1
    float *scalars;     // optional, for each vertex: see dp_scene_set_scalars
} dp_mesh;

// A named thing that a user can pick or hide. It has one instance or many.
typedef struct dp_object {
    char *name; // valid UTF-8, never empty
    bool hidden;
} dp_object;

// A mesh's vertex lies at transform(origin + position) in the world.
typedef struct dp_instance {
    uint32_t mesh, object;
    dp_transform transform;
} dp_instance;

typedef struct dp_scene_camera_entry {
    char *name;
    dp_camera camera;
} dp_scene_camera_entry;

struct dp_scene {
    DP_ARRAY(dp_mesh) meshes;
    DP_ARRAY(dp_object) objects;
    DP_ARRAY(dp_instance) instances;
    DP_ARRAY(dp_scene_camera_entry) cameras;
    d3 up;        // what the first file states, or its format's custom
    char *source; // the first file's path or mesh's name, for messages; NULL in an empty scene
};
