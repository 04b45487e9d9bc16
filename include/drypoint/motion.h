// Scenes in motion. The options `clip` and `time` give the pose for dp_draw, dp_stream_draw and dp_scene_camera.
#pragma once

#include "drypoint/camera.h"

// How long the clip that the options choose lasts; 0 if they choose the pose that the file stores.
bool dp_scene_duration(const dp_scene *scene, const dp_options *options, double *seconds, dp_error *error);

// As dp_scene_describe, in the pose that the options give.
bool dp_scene_describe_posed(const dp_scene *scene, const dp_options *options, dp_scene_info *info, dp_error *error);
