#include "drypoint/stream.h"

#include "base/error.h"
#include "draw/frame.h"

struct dp_stream {
    dp_model *model;
    dp_coherer coherer;
};

dp_stream *dp_stream_create(dp_model *model, dp_error *error) {
    dp_stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        dp_set_error(error, DP_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    stream->model = model;
    return stream;
}

void dp_stream_destroy(dp_stream *stream) {
    if (stream) dp_coherer_free(&stream->coherer);
    free(stream);
}

void dp_stream_restart(dp_stream *stream) {
    stream->coherer.started = false;
}

bool dp_stream_draw(dp_stream *stream, const dp_options *options, const dp_camera *camera, dp_drawing *drawing,
                    dp_error *error) {
    bool coherent = options->coherence == DP_COHERENCE_ON;
    if (!coherent) dp_stream_restart(stream);
    return dp_draw_frame(stream->model, coherent ? &stream->coherer : NULL, options, camera, drawing, error);
}
