// A stream: the frames of one animation, whose strokes stay calm from each to the next.
#pragma once

#include "drypoint/model.h"

typedef struct dp_stream dp_stream;

// The model must outlive the stream.
dp_stream *dp_stream_create(dp_model *model, dp_error *error);
void dp_stream_destroy(dp_stream *stream);

// Forgets the last frame, so that the next is drawn as a still: when a drag ends, for instance.
// The stream notices by itself a camera cut, and an edit made while nothing moves.
void dp_stream_restart(dp_stream *stream);

// Draws the next frame. With the option `coherence` off, it is what dp_draw gives.
bool dp_stream_draw(dp_stream *stream, const dp_options *options, const dp_camera *camera, dp_drawing *drawing,
                    dp_error *error);
