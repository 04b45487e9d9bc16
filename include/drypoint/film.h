// A film: the frames of an animation on their way to a video, or to numbered files.
#pragma once

#include "drypoint/drawing.h"

typedef struct dp_film dp_film;

// The path ends in .mp4, .webm or .gif, for which the program ffmpeg must be on the PATH. Or its name has a counter, as
// in frames/%04d.svg, which starts at 0; the last folder is made if need be. A video takes the options' size and fps.
// `progress` may be NULL; it is copied, and asked whether to go on while ffmpeg keeps the caller waiting.
dp_film *dp_film_open(const char *path, const dp_options *options, const dp_progress *progress, dp_error *error);

// A numbered file is whole when this returns.
bool dp_film_add(dp_film *film, const dp_drawing *drawing, dp_error *error);

// Only now does a video take the place of an earlier file. No frame can be added afterwards.
bool dp_film_finish(dp_film *film, dp_error *error);

// Leaves nothing of a video that was not finished, nor of a film without frames.
void dp_film_destroy(dp_film *film);

// Whether numbered files go on past the last frame that was added: an earlier, longer film left them.
bool dp_film_has_leftovers(const dp_film *film);
