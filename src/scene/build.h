// Putting a scene together. A file is read into a scene of its own, which joins the caller's once it is whole.
// Each call adds to the end of the scene's list, and names `scene->source` in its messages.
#pragma once

#include "scene/draft.h"

#include <string.h>

// Characters that need not end in a zero.
typedef struct dp_span {
    const char *start;
    size_t length;
} dp_span;

// NULL gives an empty span.
static inline dp_span dp_span_of(const char *text) {
    return (dp_span){text, text ? strlen(text) : 0};
}

// An empty scene that takes its messages' name from `source`.
dp_scene *dp_scene_begin(const char *source, dp_error *error);

// Fails, naming the things, if there are too many.
bool dp_scene_check_limit(const dp_scene *scene, const char *things, double count, double limit, dp_error *error);

// A camera as files give one, with its target one unit ahead.
dp_camera dp_camera_looking(d3 eye, d3 forward, d3 up, double fov_radians, double ortho_height);

// Takes the arrays of a finished draft.
bool dp_scene_push_mesh(dp_scene *scene, dp_draft *draft, dp_error *error);
// Names are cleaned, and one is made up for what has none. `local` may be NULL for the identity.
bool dp_scene_push_node(dp_scene *scene, dp_span name, uint32_t parent, const dp_transform *local, dp_error *error);
bool dp_scene_push_material(dp_scene *scene, dp_span name, dp_error *error);
bool dp_scene_push_camera(dp_scene *scene, dp_span name, const dp_camera *camera, dp_error *error);
bool dp_scene_push_clip(dp_scene *scene, dp_span name, double seconds, dp_error *error);
bool dp_scene_push_object(dp_scene *scene, uint32_t node, dp_error *error);
// Places a mesh as part of the last object if that is the node's, or else of a new one. A transform that scales the
// mesh to nothing is how files switch a part off, and places nothing.
bool dp_scene_push_instance(dp_scene *scene, uint32_t mesh, uint32_t node, const dp_transform *world, dp_error *error);

// Moves the items of one DP_ARRAY to the end of another, which has room for them.
#define DP_MOVE_ITEMS(to, from)                                                                                        \
    for (size_t i = 0; i < (from).count; i++) (to).items[(to).count++] = (from).items[i];                              \
    (from).count = 0

// Moves everything from `part` to the end of `scene`. After a failure both are as they were.
bool dp_scene_append(dp_scene *scene, dp_scene *part, dp_error *error);
