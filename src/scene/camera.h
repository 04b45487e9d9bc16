// What the layers above need of cameras.
#pragma once

#include "scene/framing.h"

// Refuses, with DP_ERROR_INPUT, a camera from which no page can be made. The message names no file.
bool dp_camera_check(const dp_camera *camera, dp_error *error);

// Reads the camera of a drawing's JSON file.
bool dp_camera_read(const char *path, dp_camera *camera, dp_error *error);

// Finds cameras for a player's pose, and measures it only when that has changed. Zero it and open the player to start.
typedef struct dp_framer {
    dp_player player;
    double turn; // a view holds the scene while it orbits by so many degrees
    dp_extent extent;
    bool measured;
    uint64_t version; // of the player, at that time
} dp_framer;

// As dp_scene_camera, for options that have been checked. Their `framing` must be the same in every call.
bool dp_framer_camera(dp_framer *framer, const dp_options *options, dp_camera *camera, dp_error *error);
void dp_framer_free(dp_framer *framer);

// Unit vectors: the model's up, and the level direction from it towards an azimuth in degrees.
d3 dp_world_up(const dp_scene *scene, const dp_options *options);
d3 dp_level_at(d3 up, double azimuth);

// A vector, or a camera about its target, turned by degrees about a unit axis.
d3 dp_turned(d3 vector, d3 axis, double degrees);
dp_camera dp_camera_turned(const dp_camera *camera, d3 axis, double degrees);
