// A video, which ffmpeg makes from our pixels beside its target.
#pragma once

#include "drypoint/drawing.h"

typedef struct dp_video dp_video;

bool dp_is_video(const char *path);

// As the functions of dp_film. The path and `progress` must outlive the video.
dp_video *dp_video_open(const char *path, const dp_options *options, const dp_progress *progress, dp_error *error);
bool dp_video_add(dp_video *video, const dp_drawing *drawing, dp_error *error);
bool dp_video_finish(dp_video *video, dp_error *error);
void dp_video_destroy(dp_video *video);
