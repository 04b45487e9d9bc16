#include "drypoint/stream.h"

#include "base/error.h"

#include <stdlib.h>

struct dp_stream {
    dp_model *model;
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
    free(stream);
}

bool dp_stream_draw(dp_stream *stream, const dp_options *options, const dp_camera *camera, dp_drawing *drawing,
                    dp_error *error) {
    return dp_draw(stream->model, options, camera, drawing, error);
}
