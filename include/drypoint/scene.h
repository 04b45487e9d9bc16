// A scene: meshes, and the named objects that place them in the world.
#pragma once

#include "drypoint/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct dp_scene dp_scene;

dp_scene *dp_scene_create(dp_error *error);
void dp_scene_destroy(dp_scene *scene);

// Adds a model file's objects to the scene. After a failure the scene is as it was. `progress` may be NULL.
// A name with a counter, such as wave_%04d.obj, stands for a numbered sequence, whose files are the frames of a clip.
bool dp_scene_load(dp_scene *scene, const char *path, const dp_progress *progress, dp_error *error);

// A mesh in the caller's memory, which dp_scene_add_mesh copies.
typedef struct dp_mesh_arrays {
    const char *name;
    const double *positions; // x, y, z for each vertex
    size_t vertex_count;
    const uint32_t *triangles; // three vertex indices for each triangle
    size_t triangle_count;
    const float *colors;       // optional: red, green, blue in 0..1 for each vertex
    const uint32_t *materials; // optional: a number for each triangle; a file's materials count from 1
    const double *transforms;  // optional: a row-major 3x4 matrix for each instance
    size_t transform_count;    // 0 places the mesh once, as it stands
} dp_mesh_arrays;

bool dp_scene_add_mesh(dp_scene *scene, const dp_mesh_arrays *arrays, dp_error *error);

// Sets the field that DP_SHADING_SCALAR draws from: one finite value for each vertex, mesh after mesh in the
// order read. `name` stands for the field in error messages.
bool dp_scene_set_scalars(dp_scene *scene, const char *name, const double *values, size_t count, dp_error *error);

// The same from a text file of numbers, separated by spaces, commas or line breaks; # starts a comment.
bool dp_scene_load_scalars(dp_scene *scene, const char *path, dp_error *error);

// How many values such a field has. Unless `xyz` is NULL, it gets each vertex's place in the world, in the first
// instance of its mesh; NaN for one that is in no placed mesh.
size_t dp_scene_vertices(const dp_scene *scene, double *xyz);

// Which objects are drawn. A name is that of a file (without folder and extension), an assembly, a part or a group,
// and takes in everything below it. In a name, * stands for any characters.
typedef struct dp_selection {
    const char *const *only; // if there are any, all else is hidden
    size_t only_count;
    const char *const *hide;
    size_t hide_count;
} dp_selection;

// Replaces the earlier selection; a zeroed one shows everything. Fails, changing nothing, if a name matches no object
// or nothing would be left.
bool dp_scene_select(dp_scene *scene, const dp_selection *selection, dp_error *error);

// Something that a dp_selection can name.
typedef struct dp_object_info {
    const char *name;
    const struct dp_object_info *parent; // comes earlier in the list; NULL for a file
    uint64_t triangles;                  // its own, with every instance counted; 0 for a mere assembly
    size_t instances;
    bool hidden;
} dp_object_info;

typedef struct dp_clip_info {
    const char *name;
    double seconds;
} dp_clip_info;

// The names belong to the scene.
typedef struct dp_scene_info {
    uint64_t triangles;     // shown, as read before any clean-up, with every instance counted
    double bounds[2][3];    // the least and greatest world coordinates of those triangles
    double up[3];           // what the first file states, or its format's custom
    double meters_per_unit; // what the first file states, or 0
    dp_object_info *objects;
    size_t object_count;
    const char **cameras;
    size_t camera_count;
    const char **materials;
    size_t material_count;
    dp_clip_info *clips;
    size_t clip_count;
} dp_scene_info;

bool dp_scene_describe(const dp_scene *scene, dp_scene_info *info, dp_error *error);
void dp_scene_info_free(dp_scene_info *info);

// What is odd about the shown meshes once their vertices are welded by position. Each mesh counts once, however many
// instances it has. Drawing copes with all of it.
typedef struct dp_survey {
    size_t parts;                 // connected pieces
    size_t borders, border_edges; // the rims of holes and sheets
    size_t flipped_triangles;     // facing into a closed part, or against most of an open one
    size_t flipped_parts;         // those that have any
    size_t degenerate_triangles;  // without area
    size_t repeated_triangles;
    size_t junction_sides; // triangle sides that end on an edge of three or more faces
    bool one_sided;        // some part cannot be oriented, like a Moebius strip
} dp_survey;

// Welds and connects every shown mesh, so it takes far longer than dp_scene_describe. `progress` may be NULL.
bool dp_scene_survey(const dp_scene *scene, const dp_progress *progress, dp_survey *survey, dp_error *error);
