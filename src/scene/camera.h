// What the layers above need of cameras.
#pragma once

#include "drypoint/camera.h"

// Refuses, with DP_ERROR_INPUT, a camera from which no page can be made. The message names no file.
bool dp_camera_check(const dp_camera *camera, dp_error *error);

// Reads the camera of a drawing's JSON file.
bool dp_camera_read(const char *path, dp_camera *camera, dp_error *error);
