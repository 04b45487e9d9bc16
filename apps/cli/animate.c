// drypoint animate
#include "cli.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct production {
    const request *call;
    dp_options options; // shallow, with the time of the frame in hand
    dp_shot *shot;
    dp_stream *stream;
    dp_film **films; // for each output
    dp_drawing drawing;
    size_t done;
    double started;                              // when the first frame was drawn
    double first_ms, draw_ms, pose_ms, write_ms; // the others' sums leave the first out, which prepares the model
} production;

static bool show_frames(void *user, const char *stage, double fraction) {
    (void)fraction;
    production *work = user;
    size_t frames = dp_shot_frames(work->shot);
    double now = milliseconds(), pace = (now - work->started) / 1000 / fmax((double)work->done, 1);
    long left = lround(pace * (double)(frames - work->done));
    char line[80];
    snprintf(line, sizeof line, "frame %zu of %zu, %ld:%02ld left", work->done, frames, left / 60, left % 60);
    show_long_progress(work->done < frames ? line : stage, (double)work->done / (double)frames);
    return !is_interrupted();
}

static bool draw_frame(production *work, dp_error *error) {
    double start = milliseconds();
    dp_camera camera;
    if (!dp_shot_frame(work->shot, work->done, &work->options.time, &camera, error) ||
        !dp_stream_draw(work->stream, &work->options, &camera, &work->drawing, error))
        return false;
    *(work->done ? &work->draw_ms : &work->first_ms) += milliseconds() - start;
    if (work->done) work->pose_ms += work->drawing.report.prepare_ms;
    return true;
}

static bool write_frame(production *work, dp_error *error) {
    double start = milliseconds();
    for (size_t i = 0; i < work->call->outputs.count; i++)
        if (!dp_film_add(work->films[i], &work->drawing, error)) return false;
    if (work->done++) work->write_ms += milliseconds() - start;
    return true;
}

// The first frame is drawn already.
static status record(production *work) {
    const words *outputs = &work->call->outputs;
    dp_error error;
    work->started = milliseconds();
    for (size_t i = 0; i < outputs->count; i++) {
        work->films[i] = dp_film_open(outputs->items[i], &work->options, &(dp_progress){show_frames, work}, &error);
        if (!work->films[i]) return report_error(&error);
    }
    while (work->done < dp_shot_frames(work->shot)) {
        if (work->done && !draw_frame(work, &error)) return report_drawing_error(work->call, &error);
        if (!write_frame(work, &error)) return is_interrupted() ? STATUS_FAILED : report_error(&error);
        if (!show_frames(work, "encoding", 0)) return STATUS_FAILED;
    }
    for (size_t i = 0; i < outputs->count; i++) {
        if (!dp_film_finish(work->films[i], &error)) return is_interrupted() ? STATUS_FAILED : report_error(&error);
        if (dp_film_has_leftovers(work->films[i]))
            say("%s: wrote frames 0 to %zu; those with higher numbers are older", outputs->items[i], work->done - 1);
    }
    return STATUS_OK;
}

static void print_times(const production *work) {
    double others = fmax((double)work->done - 1, 1);
    clear_progress();
    printf("{\"frames\": %zu, \"first_ms\": %.3f, \"frame_ms\": %.3f, \"pose_ms\": %.3f, \"write_ms\": %.3f}\n",
           work->done, work->first_ms, work->draw_ms / others, work->pose_ms / others, work->write_ms / others);
}

static status produce(production *work, const subject *opened) {
    const request *call = work->call;
    dp_error error;
    const dp_document *document = call->document;
    work->shot = dp_shot_create(opened->scene, &call->options, document ? document->keyframes : NULL,
                                document ? document->keyframe_count : 0, &error);
    if (!work->shot && document && error.status == DP_ERROR_INPUT)
        return complain(STATUS_FAILED, "%s: %s", call->document_path, error.message);
    if (!work->shot) return report_error(&error);
    work->stream = dp_stream_create(opened->model, &error);
    if (!work->stream || !draw_frame(work, &error)) return report_drawing_error(call, &error);
    work->films = calloc(call->outputs.count, sizeof(dp_film *));
    if (!work->films) return complain(STATUS_FAILED, "out of memory");
    hold_interrupts();
    status result = record(work);
    for (size_t i = 0; i < call->outputs.count; i++) dp_film_destroy(work->films[i]);
    release_interrupts();
    if (result == STATUS_OK && call->json) print_times(work);
    return result;
}

static status animate_subject(const request *call, const subject *opened) {
    production work = {.call = call, .options = call->options};
    status result = produce(&work, opened);
    free((void *)work.films);
    dp_drawing_free(&work.drawing);
    dp_stream_destroy(work.stream);
    dp_shot_destroy(work.shot);
    return result;
}

status run_animate(const request *call) {
    request filmed = *call;
    filmed.frames_itself = filmed.films = true;
    return with_subject(&filmed, animate_subject);
}
