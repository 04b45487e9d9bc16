// Putting a rig together. As in build.h, each call adds to the end of a list. Without clips, none adds anything.
#pragma once

#include "scene/build.h"
#include "scene/pose.h"

// `joint` gets the new one's number, or DP_NO_JOINT.
bool dp_scene_push_joint(dp_scene *scene, const dp_joint *added, uint32_t *joint, dp_error *error);

// The channel's numbers must be in the rig already. Its clip grows to last until its last key.
bool dp_scene_push_channel(dp_scene *scene, const dp_channel *channel, dp_error *error);

// As dp_scene_push_instance, at `offset` from a joint that lies at `joint_world`. An instance that is scaled to
// nothing is kept, since a clip may show it.
bool dp_scene_push_rider(dp_scene *scene, uint32_t mesh, uint32_t node, uint32_t joint, const dp_transform *joint_world,
                         const dp_transform *offset, dp_error *error);

// As dp_scene_push_camera. `rider` lacks only its index.
bool dp_scene_push_riding_camera(dp_scene *scene, dp_span name, const dp_camera *camera, dp_rider rider,
                                 dp_error *error);

// What deforms a mesh, while it is being read. Zero it to start.
typedef struct dp_rigging {
    dp_point_array rest; // for each vertex
    DP_ARRAY(dp_shift) shifts;
    dp_influence_array influences; // their `joint` counts in `bones`
    DP_ARRAY(dp_bone) bones;
} dp_rigging;

// Adds a shift, unless it is zero or not finite. False when memory runs out.
bool dp_rigging_shift(dp_rigging *rigging, uint32_t vertex, uint32_t dial, d3 offset);

// Lets the rigging deform the scene's last mesh. Vertices that no bone pulls follow the joint `unbound`.
bool dp_scene_push_deformer(dp_scene *scene, dp_rigging *rigging, uint32_t unbound, dp_error *error);
void dp_rigging_free(dp_rigging *rigging);

// The first step of appending a part to a scene, which may run out of memory; and the second, which must come before
// the scene's other lists grow.
bool dp_rig_make_room(dp_rig *rig, const dp_rig *part);
void dp_rig_append(dp_scene *scene, dp_rig *part);
