// What the layers above need of cameras.
#pragma once

#include "scene/framing.h"

// Refuses, with DP_ERROR_INPUT, a camera from which no page can be made. The message names no file.
bool dp_camera_check(const dp_camera *camera, dp_error *error);

static inline double dp_camera_stretch(const dp_camera *camera) {
    return camera->stretch == 0 ? 1 : camera->stretch;
}

// 1 where a camera's y points down and its z forward, and -1 where they point up and backward.
static inline double dp_convention_sense(dp_convention convention) {
    return convention == DP_CONVENTION_OPENGL ? -1 : 1;
}

// Gives a camera the options' shift and stretch.
void dp_camera_take_lens(dp_camera *camera, const dp_options *options);

// Finds cameras for a player's pose, and measures it only when that has changed. Zero it and open the player to start.
struct dp_framer {
    const dp_scene *scene; // only dp_framer_find needs it, and opens the player itself
    dp_player player;
    double turn; // a view holds the scene while it orbits by so many degrees
    dp_extent extent;
    bool measured;
    uint64_t version; // of the player at that time, like the next
    uint32_t generation;
    dp_framing framing; // of the options at that time
};

// As dp_scene_camera, for options that have been checked.
bool dp_framer_camera(dp_framer *framer, const dp_options *options, dp_camera *camera, dp_error *error);
void dp_framer_free(dp_framer *framer);

// Unit vectors: the model's up, and the level direction from it towards an azimuth in degrees.
d3 dp_world_up(const dp_scene *scene, const dp_options *options);
d3 dp_level_at(d3 up, double azimuth);

// A vector, or a camera about its target, turned by degrees about a unit axis.
d3 dp_turned(d3 vector, d3 axis, double degrees);
dp_camera dp_camera_turned(const dp_camera *camera, d3 axis, double degrees);
