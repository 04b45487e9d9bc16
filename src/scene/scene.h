// What a dp_scene holds: geometry as the files gave it, before any clean-up.
#pragma once

#include "base/array.h"
#include "base/transform.h"
#include "drypoint/camera.h"
#include "drypoint/scene.h"

// In `normal_indices`: the file gives this corner no normal.
#define DP_NO_NORMAL UINT32_MAX
// The parent of a root.
#define DP_NO_NODE UINT32_MAX

// Consecutive triangles of a mesh that belong to one named group.
typedef struct dp_part {
    uint32_t node, first, count;
} dp_part;

// Every index is in range and every number finite. Vertices may be unused or repeated, and triangles degenerate.
// All arrays come from malloc, and the optional ones may be NULL.
typedef struct dp_mesh {
    d3 origin;     // the centre of the used vertices' bounds, taken out in double precision
    v3 *positions; // relative to the origin
    uint32_t vertex_count;
    uint32_t *triangles; // three vertices each
    uint32_t triangle_count;

    v3 *normals;                // optional, authored, unit or zero; one for each vertex, or see `normal_indices`
    uint32_t *normal_indices;   // optional, one for each corner
    uint32_t *smoothing_groups; // optional, for each triangle; 0 is flat
    uint32_t *materials;        // optional, for each triangle
    uint8_t *diagonals; // optional, for each triangle: bit k if the edge from corner k to k + 1 is inside a polygon
    v3 *colors;         // optional, for each vertex: red, green, blue in 0..1
    float *scalars;     // optional, for each vertex: those of dp_scene_set_scalars, scaled to 0..1

    size_t first_file_vertex; // how many vertices the scene's files held before this mesh's
    uint32_t *file_vertices;  // optional, for each vertex: its place after that, where one list fed several meshes

    // Optional: groups that are patches of one surface, in the file's order. The triangles of hidden ones are moved
    // beyond `triangle_count`; the origin stays.
    dp_part *parts;
    size_t part_count;
} dp_mesh;

// A place in the file's hierarchy: a part, an assembly, a group or a joint. Parents come before their children.
typedef struct dp_node {
    char *name; // valid UTF-8, never empty
    uint32_t parent;
    dp_transform local; // into the parent's coordinates, in the pose that the file stores
    bool hidden;        // by its own name or an ancestor's
} dp_node;

// A named thing that a user can pick or hide. It has one instance or many.
typedef struct dp_object {
    char *name; // valid UTF-8, never empty
    bool hidden;
    uint32_t node;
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

typedef struct dp_clip {
    char *name;
    double seconds;
} dp_clip;

struct dp_scene {
    DP_ARRAY(dp_mesh) meshes;
    DP_ARRAY(dp_object) objects;
    DP_ARRAY(dp_instance) instances;
    DP_ARRAY(dp_scene_camera_entry) cameras;
    DP_ARRAY(dp_node) nodes; // each file has one root, named after it
    DP_ARRAY(dp_clip) clips;
    DP_ARRAY(char *) material_names; // of materials 1, 2, ... in every mesh; 0 is no material
    size_t file_vertex_count;
    double meters_per_unit; // what the first file states, or 0
    d3 up;                  // what the first file states, or its format's custom
    char *source;           // the first file's path or mesh's name, for messages; NULL in an empty scene
};
