// What moves a scene: joints, the keys of its clips, and the instances, cameras and vertices that follow them.
// A file without clips has no rig.
#pragma once

#include "base/array.h"
#include "base/transform.h"

#include <stdint.h>

#define DP_NO_JOINT UINT32_MAX
#define DP_NO_DIAL UINT32_MAX

// Where the numbers of each property start in a joint's `parts`. A dial is a number that belongs to no joint: the
// weight of a morph target, or a camera's zoom.
typedef enum dp_keyed { DP_TRANSLATION = 0, DP_ROTATION = 3, DP_SCALING = 7, DP_DIALS = 10 } dp_keyed;

// Parents come before their children.
typedef struct dp_joint {
    uint32_t parent;
    dp_transform local; // in the pose that the file stores
    double parts[DP_DIALS];
} dp_joint;

typedef enum dp_interpolation { DP_STEP, DP_LINEAR, DP_CUBIC } dp_interpolation;

// Keys for one property of a joint, or for consecutive dials. They are finite, and their times never fall.
typedef struct dp_channel {
    uint32_t clip, target;
    dp_keyed property;
    dp_interpolation interpolation;
    uint32_t width, key_count; // numbers in a value; a cubic key has three values: slope in, value, slope out
    size_t times, values;      // where they start in the rig's `numbers`
} dp_channel;

// An instance or a camera that a joint carries. A camera looks along -Z of `offset`, with +Y up.
typedef struct dp_rider {
    uint32_t index, joint;
    uint32_t dial; // of a camera: its field of view in radians, or half its parallel height; or DP_NO_DIAL
    bool camera;
    dp_transform offset;
} dp_rider;

typedef struct dp_bone {
    uint32_t joint;
    dp_transform binding; // from the mesh to the joint
} dp_bone;

typedef struct dp_pull {
    uint32_t bone;
    float weight; // those of a vertex add up to 1
} dp_pull;

// What a morph target at full weight adds to a vertex.
typedef struct dp_shift {
    uint32_t vertex, dial;
    v3 offset;
} dp_shift;

// Morphs a mesh, then skins it. Arrays come from malloc.
typedef struct dp_deformer {
    uint32_t mesh, vertex_count;
    uint32_t anchor; // a vertex of some triangle
    v3 *rest;        // before both steps: from the anchor if there are bones, or else from the mesh's origin
    dp_shift *shifts;
    dp_bone *bones;
    dp_pull *pulls;
    uint32_t *pull_starts; // for each vertex and one more; NULL without bones
    size_t shift_count, bone_count, pull_count;
} dp_deformer;

typedef struct dp_rig {
    DP_ARRAY(dp_joint) joints;
    DP_ARRAY(double) dials; // in the pose that the file stores
    DP_ARRAY(dp_channel) channels;
    DP_ARRAY(float) numbers;
    DP_ARRAY(dp_rider) riders;
    DP_ARRAY(dp_deformer) deformers;
} dp_rig;

void dp_deformer_free(dp_deformer *deformer);
void dp_rig_free(dp_rig *rig);

static inline size_t dp_values_a_key(const dp_channel *channel) {
    return channel->interpolation == DP_CUBIC ? 3 : 1;
}

// The cubic between two values with these slopes, for `t` from 0 to 1.
static inline double dp_hermite(double from, double leaving, double to, double arriving, double t) {
    return from + t * t * (3 - 2 * t) * (to - from) + t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

// Writes the channel's `width` numbers at a time. Before its first key and after its last, it holds still.
void dp_channel_sample(const dp_rig *rig, const dp_channel *channel, double time, double *value);
