// drypoint bench
#include "cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXTRACT_MS, VIEW_MS, SEGMENTS, STROKES, FIGURE_COUNT };

typedef struct results {
    uint64_t triangles;
    const char *backend;
    double prepare_ms;
    double medians[FIGURE_COUNT];
} results;

static int compare_numbers(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median(double *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    return (numbers[(count - 1) / 2] + numbers[count / 2]) / 2;
}

// A view is framed anew from each side, as draw would frame it. A camera that the user placed goes round its target.
static bool orbit(const request *call, const subject *opened, double degrees, dp_camera *camera, dp_error *error) {
    if (call->options.camera || !isnan(call->options.eye[0])) {
        *camera = dp_camera_orbit(&opened->camera, degrees);
        return true;
    }
    dp_options turned = call->options;
    turned.view[0] += degrees;
    return dp_scene_camera(opened->scene, &turned, camera, error);
}

// `samples` has a row of `views` for each figure. The first drawing prepares the model, and is not among them.
static bool measure(const request *call, const subject *opened, dp_drawing *drawing, double *samples, results *found,
                    dp_error *error) {
    if (!dp_draw(opened->model, &call->options, &opened->camera, drawing, error)) return false;
    found->prepare_ms = opened->create_ms + drawing->report.prepare_ms;
    found->backend = drawing->report.backend;
    const dp_progress *progress = terminal_progress();
    size_t views = (size_t)call->views;
    for (size_t view = 0; view < views; view++) {
        double done = (double)(view + 1) / (double)views;
        dp_camera camera;
        if (!orbit(call, opened, 360 * done, &camera, error) ||
            !dp_draw(opened->model, &call->options, &camera, drawing, error))
            return false;
        samples[EXTRACT_MS * views + view] = drawing->report.extract_ms;
        samples[VIEW_MS * views + view] = drawing->report.view_ms;
        samples[SEGMENTS * views + view] = (double)drawing->report.segments;
        samples[STROKES * views + view] = (double)drawing->stroke_count;
        if (progress) progress->report(progress->user, "orbiting", done);
    }
    for (size_t figure = 0; figure < FIGURE_COUNT; figure++)
        found->medians[figure] = median(samples + figure * views, views);

    dp_scene_info info;
    if (!dp_scene_describe(opened->scene, &info, error)) return false;
    found->triangles = info.triangles;
    dp_scene_info_free(&info);
    return true;
}

#define AS_JSON                                                                                                        \
    "{\"triangles\": %" PRIu64 ", \"backend\": \"%s\", \"load_ms\": %.3f, \"prepare_ms\": %.3f, \"views\": %d, "       \
    "\"extract_ms\": %.4f, \"view_ms\": %.4f, \"segments\": %.0f, \"strokes\": %.0f}\n"
#define AS_TEXT                                                                                                        \
    "triangles  %" PRIu64 "\nbackend    %s\nload       %.1f ms\nprepare    %.1f ms\n\nMedians of %d views:\n"          \
    "extract    %.2f ms\nview       %.2f ms\nsegments   %.0f\nstrokes    %.0f\n"

static status bench_subject(const request *call, const subject *opened) {
    double *samples = calloc((size_t)call->views * FIGURE_COUNT, sizeof *samples);
    if (!samples) return complain(STATUS_FAILED, "out of memory");
    dp_drawing drawing = {0};
    results found;
    dp_error error;
    bool measured = measure(call, opened, &drawing, samples, &found, &error);
    clear_progress();
    if (measured)
        printf(call->json ? AS_JSON : AS_TEXT, found.triangles, found.backend, opened->load_ms, found.prepare_ms,
               call->views, found.medians[EXTRACT_MS], found.medians[VIEW_MS], found.medians[SEGMENTS],
               found.medians[STROKES]);
    dp_drawing_free(&drawing);
    free(samples);
    return measured ? STATUS_OK : report_drawing_error(call, &error);
}

status run_bench(const request *call) {
    return with_subject(call, bench_subject);
}
