// What a dp_scene holds: geometry as the files gave it, before any clean-up.
#pragma once

#include "base/array.h"
#include "base/pool.h"
#include "base/transform.h"
#include "drypoint/camera.h"
#include "drypoint/scene.h"
#include "scene/bounds.h"
#include "scene/rig.h"

// In `normal_indices`: the file gives this corner no normal.
#define DP_NO_NORMAL UINT32_MAX
// The parent of a root.
#define DP_NO_NODE UINT32_MAX

// Things of one body keep their places on each other throughout a clip. Body 0 stands still; a loose thing is in none.
#define DP_LOOSE UINT32_MAX

// Consecutive triangles of a mesh that belong to one named group.
typedef struct dp_part {
    uint32_t node, first, count;
} dp_part;

// Every index is in range and every number finite. Vertices may be unused or repeated, and triangles degenerate.
// All arrays come from malloc, and the optional ones may be NULL.
typedef struct dp_mesh {
    d3 origin;     // amid the triangles, taken out in double precision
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

    // Only in a dp_player's scenes.
    bool deforms;
    uint32_t *bodies; // optional, for each vertex of one that deforms; without them all are loose
    v3 *paths;        // optional, for each vertex: a digest of its motion, in which two that part differ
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

// How a clip moves an instance: by a changing similarity, or by a map that also changes its shape.
typedef enum dp_motion { DP_STILL, DP_RIGID, DP_STRETCHING } dp_motion;

// A mesh's vertex lies at transform(origin + position) in the world.
typedef struct dp_instance {
    uint32_t mesh, object;
    dp_transform transform;
    dp_motion motion; // DP_STILL but in a dp_player's scenes
    uint32_t body;
    bool piece;  // a further piece of one that the file gives whole
    bool absent; // scaled to nothing in this pose; `transform` then only moves it to that point
} dp_instance;

typedef struct dp_scene_camera_entry {
    char *name;
    dp_camera camera;
} dp_scene_camera_entry;

typedef struct dp_clip {
    char *name;
    double seconds;
} dp_clip;

// Numbered files, each a frame of the scene's one clip. It is one block from malloc.
typedef struct dp_sequence {
    size_t count;
    bool (*read)(const struct dp_sequence *sequence, size_t frame, dp_scene *scene, dp_error *error);
} dp_sequence;

struct dp_scene {
    DP_ARRAY(dp_mesh) meshes;
    DP_ARRAY(dp_object) objects;
    DP_ARRAY(dp_instance) instances;
    DP_ARRAY(dp_scene_camera_entry) cameras;
    DP_ARRAY(dp_node) nodes; // each file has one root, named after it
    DP_ARRAY(dp_clip) clips;
    DP_ARRAY(char *) material_names; // of materials 1, 2, ... in every mesh; 0 is no material
    dp_rig rig;
    dp_sequence *sequence;  // or NULL; the scene holds its first file and nothing else
    const dp_bounds *swept; // in a dp_player's `rest`: of the instances that move, over the whole clip
    size_t file_vertex_count;
    double meters_per_unit; // what the first file states, or 0
    d3 up;                  // what the first file states, or its format's custom
    char *source;           // the first file's path or mesh's name, for messages; NULL in an empty scene
};

static inline bool dp_instance_is_shown(const dp_scene *scene, const dp_instance *instance) {
    return !instance->absent && !scene->objects.items[instance->object].hidden;
}

// Where a position on the instance's mesh lies in the world.
static inline d3 dp_instance_point(const dp_instance *instance, const dp_mesh *mesh, v3 position) {
    return dp_transform_point(&instance->transform, d3_add(mesh->origin, d3_from(position)));
}

void dp_mesh_free(dp_mesh *mesh);

// Which of a mesh's vertices its shown triangles use. NULL when memory runs out.
const bool *dp_mesh_used_vertices(const dp_mesh *mesh, dp_pool *pool);
