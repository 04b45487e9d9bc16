// Scenes in motion. The options `clip` and `time` give the pose for dp_draw, dp_stream_draw and dp_scene_camera.
#pragma once

#include "drypoint/camera.h"

// How long the clip that the options choose lasts; 0 if they choose the pose that the file stores.
bool dp_scene_duration(const dp_scene *scene, const dp_options *options, double *seconds, dp_error *error);

// As dp_scene_describe, in the pose that the options give.
bool dp_scene_describe_posed(const dp_scene *scene, const dp_options *options, dp_scene_info *info, dp_error *error);

// How the camera comes to a key: easing through the keys around, at an even pace, or by a jump.
typedef enum dp_arrival { DP_ARRIVAL_SMOOTH, DP_ARRIVAL_LINEAR, DP_ARRIVAL_CUT } dp_arrival;

// The camera at one moment. The fields are those of dp_options, which also give what a key leaves as NaN.
typedef struct dp_camera_key {
    double time; // seconds
    double view[2], eye[3], target[3], up[3];
    double fov, ortho_height;
    double zoom; // magnifies the page about its middle
    dp_arrival arrival;
} dp_camera_key;

// A key that gives nothing but its time.
dp_camera_key dp_camera_key_at(double time);

// A shot: the frames of an animation, each with its time in the clip and its camera.
//
//     for (size_t frame = 0; frame < dp_shot_frames(shot); frame++) {
//         dp_shot_frame(shot, frame, &options.time, &camera, &error);
//         dp_stream_draw(stream, &options, &camera, &drawing, &error);
//         dp_film_add(film, &drawing, &error);
//     }
typedef struct dp_shot dp_shot;

// The options are copied, but the scene and their `clip` and `camera` must outlive the shot. There may be no keys, and
// with a `camera` they are not used. If nothing would move and no number of frames is given, it is a turntable.
dp_shot *dp_shot_create(const dp_scene *scene, const dp_options *options, const dp_camera_key *keys, size_t key_count,
                        dp_error *error);
void dp_shot_destroy(dp_shot *shot);

size_t dp_shot_frames(const dp_shot *shot);

// `time` gets the value for the option of that name. Frames may be asked for in any order.
bool dp_shot_frame(dp_shot *shot, size_t frame, double *time, dp_camera *camera, dp_error *error);
