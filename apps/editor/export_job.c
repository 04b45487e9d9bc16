#include "export_job.h"

#include "notices.h"

#include <glib/gstdio.h>
#include <math.h>

typedef struct export_job {
    job job;
    char *path, *title;
    bool leftovers;
} export_job;

static bool write_still(job *work, studio *in) {
    const char *path = ((export_job *)work)->path;
    const dp_options *options = &work->document->options;
    dp_error *error = &work->error;
    dp_drawing drawing = {0};
    dp_camera camera;
    bool written = dp_output_check(path, error) && studio_follow(in, work->document, error) &&
                   studio_report(in, "drawing", 0, error) && dp_scene_camera(in->scene, options, &camera, error) &&
                   dp_draw(in->model, options, &camera, &drawing, error) && studio_report(in, "writing", 0, error) &&
                   dp_drawing_save(&drawing, path, error);
    dp_drawing_free(&drawing);
    return written;
}

static bool report_frame(studio *in, size_t done, size_t count, gint64 began, dp_error *error) {
    double pace = (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC / (double)MAX(done, 1);
    long left = lround(pace * (double)(count - done));
    char step[80];
    g_snprintf(step, sizeof step, "frame %zu of %zu, %ld:%02ld left", done + 1, count, left / 60, left % 60);
    return studio_report(in, step, (double)done / (double)count, error);
}

// While ffmpeg keeps the film waiting, the count of frames stays on show.
static bool goes_on(void *in, G_GNUC_UNUSED const char *step, G_GNUC_UNUSED double fraction) {
    return studio_report(in, NULL, 0, &(dp_error){0});
}

static bool write_film(job *work, studio *in) {
    export_job *own = (export_job *)work;
    const dp_document *document = work->document;
    dp_options options = document->options;
    dp_error *error = &work->error;
    if (!studio_follow(in, document, error)) return false;
    dp_shot *shot = dp_shot_create(in->scene, &options, document->keyframes, document->keyframe_count, error);
    dp_stream *stream = shot ? dp_stream_create(in->model, error) : NULL;
    dp_film *film = stream ? dp_film_open(own->path, &options, &(dp_progress){goes_on, in}, error) : NULL;
    dp_drawing drawing = {0};
    dp_camera camera;
    bool written = film != NULL;
    gint64 began = g_get_monotonic_time();
    for (size_t i = 0; written && i < dp_shot_frames(shot); i++)
        written = report_frame(in, i, dp_shot_frames(shot), began, error) &&
                  dp_shot_frame(shot, i, &options.time, &camera, error) &&
                  dp_stream_draw(stream, &options, &camera, &drawing, error) && dp_film_add(film, &drawing, error);
    written = written && studio_report(in, "finishing", 0, error) && dp_film_finish(film, error);
    own->leftovers = written && dp_film_has_leftovers(film);
    dp_drawing_free(&drawing), dp_film_destroy(film), dp_stream_destroy(stream), dp_shot_destroy(shot);
    return written;
}

static void finish(job *work) {
    export_job *own = (export_job *)work;
    g_autofree char *name = g_filename_display_basename(own->path);
    g_autofree char *text = g_strdup_printf(
        "Exported %s%s", name, own->leftovers ? ". Frames with higher numbers are from an earlier export." : "");
    notices_wait_for(NULL);
    if (work->ok)
        notice(text);
    else if (work->stale || work->error.status == DP_ERROR_CANCELLED)
        notice("The export was cancelled.");
    else
        notice_error(work->error.message);
    g_free(own->path), g_free(own->title);
}

static bool is_input(const dp_document *document, const char *path) {
    GStatBuf target, model;
    for (size_t i = 0; i < document->model_count && g_stat(path, &target) == 0; i++)
        if (g_stat(document->models[i].path, &model) == 0 && model.st_dev == target.st_dev &&
            model.st_ino == target.st_ino)
            return true;
    return false;
}

void export_start(dp_document *document, const char *path, bool film) {
    if (is_input(document, path))
        return notice_error("That file is the model itself. Choose another name."), dp_document_destroy(document);
    g_autofree char *name = g_filename_display_basename(path);
    char *title = g_strconcat("Exporting ", name, NULL);
    export_job work = {
        {film ? write_film : write_still, finish, document, .title = title}, g_strdup(path), .title = title};
    notices_wait_for(stage_current());
    stage_submit(stage_current(), g_memdup2(&work, sizeof work));
}
