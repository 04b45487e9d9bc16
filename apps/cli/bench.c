// drypoint bench
#include "cli.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PASS_VIEWS = 8 };
enum { EXTRACT_MS, VIEW_MS, SEGMENTS, STROKES, FIGURE_COUNT };

typedef struct results {
    uint64_t triangles;
    dp_draw_report last;
    double prepare_ms;
    size_t views; // those that the last one's back end drew
    double medians[FIGURE_COUNT];
    dp_pass_time passes[DP_MOST_PASSES]; // medians
    size_t pass_count;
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

static bool draw_turned(const request *call, const subject *opened, const dp_options *options, double turns,
                        dp_drawing *drawing, dp_error *error) {
    dp_camera camera;
    return orbit(call, opened, 360 * turns, &camera, error) && dp_draw(opened->model, options, &camera, drawing, error);
}

// `samples` has a row of `views` for each figure. The first drawing prepares the model, and is not among them. If
// `auto` changes its back end on the way, the samples start again.
static bool measure(const request *call, const subject *opened, dp_drawing *drawing, double *samples, results *found,
                    dp_error *error) {
    if (!dp_draw(opened->model, &call->options, &opened->camera, drawing, error)) return false;
    found->prepare_ms = opened->create_ms + drawing->report.prepare_ms, found->last = drawing->report;
    const dp_progress *progress = terminal_progress();
    size_t views = (size_t)call->views;
    for (size_t view = 0; view < views; view++) {
        double done = (double)(view + 1) / (double)views;
        if (!draw_turned(call, opened, &call->options, done, drawing, error)) return false;
        if (strcmp(drawing->report.backend, found->last.backend) != 0) found->views = 0;
        found->last = drawing->report;
        double *column = samples + found->views++;
        column[EXTRACT_MS * views] = drawing->report.extract_ms;
        column[VIEW_MS * views] = drawing->report.view_ms;
        column[SEGMENTS * views] = (double)drawing->report.segments;
        column[STROKES * views] = (double)drawing->stroke_count;
        if (progress) progress->report(progress->user, "orbiting", done);
    }
    for (size_t figure = 0; figure < FIGURE_COUNT; figure++)
        found->medians[figure] = median(samples + figure * views, found->views);

    dp_scene_info info;
    if (!dp_scene_describe(opened->scene, &info, error)) return false;
    found->triangles = info.triangles;
    dp_scene_info_free(&info);
    return true;
}

static size_t place_of_pass(results *found, const char *name) {
    size_t at = 0;
    while (at < found->pass_count && strcmp(found->passes[at].name, name) != 0) at++;
    if (at == found->pass_count) found->passes[found->pass_count++].name = name;
    return at;
}

// On an orbit of their own, since timing them slows a device.
static bool time_passes(const request *call, const subject *opened, dp_drawing *drawing, results *found,
                        dp_error *error) {
    dp_options options = call->options;
    options.backend = *found->last.device ? DP_BACKEND_OPENCL : DP_BACKEND_CPU;
    int views = call->views < PASS_VIEWS ? call->views : PASS_VIEWS;
    double samples[DP_MOST_PASSES][PASS_VIEWS] = {0};
    dp_model_time_passes(opened->model, true);
    for (int view = 0; view < views; view++) {
        dp_pass_time times[DP_MOST_PASSES];
        if (!draw_turned(call, opened, &options, (double)view / views, drawing, error)) return false;
        for (size_t i = 0, count = dp_model_pass_times(opened->model, times); i < count; i++)
            samples[place_of_pass(found, times[i].name)][view] = times[i].ms;
    }
    for (size_t i = 0; i < found->pass_count; i++) found->passes[i].ms = median(samples[i], (size_t)views);
    return true;
}

static status print_json(const results *found, double load_ms) {
    json_t *passes = json_object();
    for (size_t i = 0; i < found->pass_count; i++)
        json_object_set_new(passes, found->passes[i].name, json_real(found->passes[i].ms));
    const double *medians = found->medians;
    json_t *root = json_pack("{sI ss ss? sf sf sI sf sf sI sI so}", "triangles", (json_int_t)found->triangles,
                             "backend", found->last.backend, "device", *found->last.device ? found->last.device : NULL,
                             "load_ms", load_ms, "prepare_ms", found->prepare_ms, "views", (json_int_t)found->views,
                             "extract_ms", medians[EXTRACT_MS], "view_ms", medians[VIEW_MS], "segments",
                             llround(medians[SEGMENTS]), "strokes", llround(medians[STROKES]), "passes_ms", passes);
    if (!root) return out_of_memory();
    json_dumpf(root, stdout, JSON_REAL_PRECISION(5));
    putchar('\n');
    json_decref(root);
    return STATUS_OK;
}

static status print_text(const results *found, double load_ms) {
    printf("triangles  %" PRIu64 "\nbackend    %s\n", found->triangles, found->last.backend);
    if (*found->last.device) printf("device     %s\n", found->last.device);
    printf("load       %.1f ms\nprepare    %.1f ms\n\nMedians of %zu views:\nextract    %.2f ms\nview       %.2f ms\n"
           "segments   %.0f\nstrokes    %.0f\n\nMedians of the passes of extraction:\n",
           load_ms, found->prepare_ms, found->views, found->medians[EXTRACT_MS], found->medians[VIEW_MS],
           found->medians[SEGMENTS], found->medians[STROKES]);
    for (size_t i = 0; i < found->pass_count; i++)
        printf("%-22s %.3f ms\n", found->passes[i].name, found->passes[i].ms);
    return STATUS_OK;
}

static status bench_subject(const request *call, const subject *opened) {
    double *samples = calloc((size_t)call->views * FIGURE_COUNT, sizeof *samples);
    if (!samples) return out_of_memory();
    dp_drawing drawing = {0};
    results found = {0};
    dp_error error;
    bool measured =
        measure(call, opened, &drawing, samples, &found, &error) && time_passes(call, opened, &drawing, &found, &error);
    clear_progress();
    dp_drawing_free(&drawing);
    free(samples);
    if (!measured) return report_drawing_error(call, &error);
    return (call->json ? print_json : print_text)(&found, opened->load_ms);
}

status run_bench(const request *call) {
    return with_subject(call, bench_subject);
}
