// Cameras in JSON.
#pragma once

#include "base/array.h"
#include "drypoint/camera.h"

#include <jansson.h>

typedef DP_ARRAY(dp_camera) dp_cameras;

// In place of a file's path, its JSON may be given.
bool dp_is_camera_text(const char *text);

// Adds a file's cameras, at least one, as they are for the options' page.
bool dp_cameras_read(const char *path, const dp_options *options, dp_cameras *cameras, dp_error *error);

// Each of these is itself a camera file. NULL if memory runs out.
json_t *dp_json_of_camera(const dp_camera *camera);
json_t *dp_json_of_pinhole(const dp_camera *camera, int width, int height, dp_convention convention);
