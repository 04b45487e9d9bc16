// The pipeline: surfaces, prepared once; then for each view segments, curves and strokes.
#include "draw/model.h"

#include "base/error.h"
#include "base/parallel.h"
#include "draw/frame.h"
#include "lines/families.h"
#include "lines/intersections.h"
#include "scene/camera.h"
#include "scene/scale.h"
#include "style/strokes.h"
#include "style/underlay.h"
#include "surface/curviness.h"

#include <string.h>

dp_model *dp_model_create(const dp_scene *scene, const dp_progress *progress, dp_error *error) {
    dp_model *model = calloc(1, sizeof *model);
    if (!model) {
        dp_set_error(error, DP_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    model->scene = scene;
    if (progress) model->progress = *progress;
    return model;
}

static void forget_world(dp_model *model) {
    dp_extractor_free(&model->extractor);
    dp_rays_destroy(model->rays);
    dp_world_free(&model->world);
    model->rays = NULL, model->built = false, model->smoothing = -1, model->annotator.smoothing = 0;
}

void dp_model_destroy(dp_model *model) {
    if (!model) return;
    dp_backends_free(&model->backends);
    forget_world(model);
    dp_player_free(&model->player);
    dp_visibility_free(&model->visibility);
    dp_refiner_free(&model->refiner);
    dp_curves_free(&model->curves);
    dp_annotator_free(&model->annotator);
    dp_goal_free(&model->goal);
    dp_style_destroy(model->ink);
    free(model);
}

static bool build_world(dp_model *model, const dp_options *options, dp_workers workers, dp_error *error) {
    dp_player *player = &model->player;
    if (!dp_player_choose(player, model->scene, options, error) || !dp_player_survey(player, error) ||
        !dp_player_seek(player, options->time, error))
        return false;
    if (model->built && model->crease_angle == options->crease_angle && model->rest == player->generation) return true;
    uint32_t generation = model->world.generation + 1;
    forget_world(model);
    model->crease_angle = options->crease_angle, model->rest = player->generation, model->pose = 0;
    model->built = dp_world_build(&model->world, &player->rest, model->crease_angle, workers, &model->progress, error);
    model->world.generation = generation;
    return model->built;
}

// `version` is the player's, or 0 for its rest. To `defer` is to leave the shape of deforming surfaces to a device.
static bool move_world(dp_model *model, uint64_t version, bool defer, dp_workers workers, dp_error *error) {
    dp_world *world = &model->world;
    dp_surface *surfaces = world->surfaces.items;
    for (size_t i = 0; i < world->surfaces.count; i++) surfaces[i].defers = defer && !surfaces[i].smoothing_levels;
    if (model->pose != version)
        model->built = dp_world_pose(world, version ? &model->player.now : &model->player.rest, workers);
    model->pose = version;
    for (size_t i = 0; i < world->surfaces.count && model->built; i++)
        model->built = surfaces[i].defers || dp_surface_catch_up(surfaces + i, workers);
    return model->built || dp_fail_memory(error);
}

static bool pose_world(dp_model *model, uint64_t version, dp_workers workers, dp_error *error) {
    return move_world(model, version, false, workers, error);
}

bool dp_model_pose(dp_model *model, const dp_options *options, dp_error *error) {
    dp_workers workers = {dp_kernels_for(DP_SIMD_AUTO), dp_thread_count(options->threads)};
    return build_world(model, options, workers, error) && pose_world(model, model->player.version, workers, error);
}

// At rest, so that it does not depend on which pose comes first.
static bool paint_smoothing(dp_model *model, const dp_annotations *set, const dp_view *view, dp_workers workers,
                            dp_error *error) {
    if (dp_smoothing_signature(set) == model->annotator.smoothing) return true;
    dp_extractor_free(&model->extractor), model->smoothing = -1;
    return pose_world(model, 0, workers, error) &&
           (dp_paint_smoothing(&model->annotator, set, &model->world, view) || dp_fail_memory(error));
}

void dp_model_hold_smoothing(dp_model *model, bool hold) {
    model->holds_smoothing = hold;
}

static bool shape_world(dp_model *model, const dp_request *request, dp_workers workers, dp_error *error) {
    if (model->holds_smoothing && model->smoothing >= 0) return true;
    bool automatic = request->options->smooth == DP_AUTO;
    if (model->smoothing == request->smoothing && model->automatic == automatic) return true;
    model->smoothing = -1;
    // Smoothing and thresholds are chosen at rest, so that they are the same in every pose.
    if (!pose_world(model, 0, workers, error)) return false;
    if (!dp_world_shape(&model->world, request->smoothing, automatic, workers, &model->progress, error)) return false;
    model->feature_curvature = dp_feature_curvature(&model->world, request->smoothing);
    model->smoothing = request->smoothing, model->automatic = automatic;
    return true;
}

static bool index_world(dp_model *model, int threads, dp_error *error) {
    if (model->rays) return dp_rays_follow(model->rays, error);
    if (!dp_report_progress(&model->progress, "indexing for visibility", 0, error)) return false;
    model->rays = dp_rays_create(&model->world, threads, error);
    return model->rays && dp_report_progress(&model->progress, "indexing for visibility", 1, error);
}

static bool prepare_at_rest(dp_model *model, const dp_request *request, dp_workers workers, dp_error *error) {
    if (!dp_extractor_needs_rest(&model->extractor, &model->world, request)) return true;
    return pose_world(model, 0, workers, error) &&
           (dp_extractor_prepare(&model->extractor, &model->world, request, workers) || dp_fail_memory(error));
}

// Makes only what the request needs, and completes the request.
static bool prepare(dp_model *model, dp_request *request, const dp_view *view, dp_workers workers, dp_error *error) {
    bool needs_shape = request->options->underlay != DP_UNDERLAY_NONE;
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++)
        needs_shape |= dp_wants(request, type) && dp_family_needs_shape(type);
    const dp_annotations *annotations = request->options->annotations;
    if (needs_shape &&
        !(paint_smoothing(model, annotations, view, workers, error) && shape_world(model, request, workers, error)))
        return false;
    dp_intersections **crossings = dp_wants(request, DP_LINE_INTERSECTION) ? &model->extractor.intersections : NULL;
    if (crossings && !*crossings && pose_world(model, 0, workers, error))
        *crossings = dp_intersections_create(&model->world, workers.threads, error);
    if (crossings && !*crossings) return false;
    dp_request_thresholds(request, view, needs_shape ? model->feature_curvature : 0);
    if (!prepare_at_rest(model, request, workers, error)) return false;

    double start = dp_now_ms();
    // An underlay is painted on the host, from curvature.
    bool defer = model->backends.on_device && request->options->underlay == DP_UNDERLAY_NONE;
    if (!move_world(model, model->player.version, defer, workers, error)) return false;
    if (!dp_place_annotations(&model->annotator, annotations, &model->world, view)) return dp_fail_memory(error);
    dp_deepen_search(&model->annotator, request);
    if (!dp_backends_prepare(&model->backends, &model->extractor, &model->world, request, workers))
        return dp_fail_memory(error);
    model->lines_ms = dp_now_ms() - start;
    return (!crossings || dp_intersections_follow(*crossings, workers.threads, error)) &&
           index_world(model, workers.threads, error);
}

static dp_draw_report report_on(const dp_backends *backends, const dp_request *request, dp_workers workers) {
    dp_draw_report report = {.backend = workers.kernels->name, .lines = request->lines, .smooth = request->smoothing};
    if (backends->on_device)
        report.backend = "opencl", memcpy(report.device, backends->gpu->device.about.name, sizeof report.device);
    if (request->contours_as_ridges) report.lines &= ~DP_LINE_BIT(DP_LINE_CONTOUR);
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++) report.threshold[type] = request->thresholds[type];
    return report;
}

static const dp_style *style_of(const dp_model *model, const dp_options *options) {
    return options->style ? options->style : model->ink;
}

static bool make_strokes(dp_model *model, const dp_styling *styling, int threads, dp_drawing *drawing) {
    dp_coherer *coherer = model->coherer;
    const dp_curves *curves = coherer ? &coherer->present.curves : &model->curves;
    dp_observer observer = {&model->world, model->rays, styling->view};
    const dp_coherence_weights *weights = &styling->request->options->weights;
    return (!coherer || dp_cohere_curves(coherer, observer, weights, threads, &model->curves)) &&
           dp_find_goal(&model->goal, styling, curves, &(dp_goal_editor){dp_restyle, &model->annotator}) &&
           (!coherer || dp_cohere_style(coherer, &model->goal)) &&
           dp_make_strokes(styling, curves, &model->goal, drawing) && (!coherer || dp_cohere_strokes(coherer, drawing));
}

static bool find_curves(dp_model *model, dp_observer observer, const dp_request *request, dp_workers workers,
                        dp_draw_report *report) {
    dp_extractor *extractor = &model->extractor;
    dp_curves_clear(&model->curves);
    for (size_t first = 0; first < model->world.placements.count; first += extractor->count) {
        double start = dp_now_ms();
        if (!dp_backends_extract(&model->backends, extractor, first, request, observer.view, workers)) return false;
        report->extract_ms += dp_now_ms() - start;
        for (size_t i = 0; i < extractor->count; i++)
            for (size_t run = 0; run < extractor->found[i].runs.count; run++)
                report->segments += extractor->found[i].runs.items[run].count;
        if (!dp_find_visible(&model->visibility, extractor, observer, request, workers.threads, &model->curves))
            return false;
    }
    return true;
}

static bool draw_view(dp_model *model, const dp_request *request, const dp_view *view, dp_workers workers,
                      dp_drawing *drawing) {
    double start = dp_now_ms();
    drawing->report = report_on(&model->backends, request, workers);
    dp_observer observer = {&model->world, model->rays, view};
    if (!find_curves(model, observer, request, workers, &drawing->report) ||
        !dp_paint_detail(&model->annotator, request, &model->curves) ||
        !(request->options->raw || dp_refine(&model->refiner, request, observer, workers.threads, &model->curves)))
        return false;
    dp_settle_detail(&model->annotator, request, &model->curves);
    if (!dp_add_lines(&model->annotator, &observer, request, &model->curves)) return false;
    dp_styling styling = {style_of(model, request->options), &model->world, view, request};
    if (!make_strokes(model, &styling, workers.threads, drawing)) return false;
    drawing->report.view_ms = dp_now_ms() - start;

    if (request->options->underlay == DP_UNDERLAY_NONE) return true;
    if (!dp_array_reserve(&drawing->storage->underlay, (size_t)drawing->width * (size_t)drawing->height)) return false;
    drawing->underlay = drawing->storage->underlay.items;
    return dp_paint_underlay(&model->extractor, observer, request, drawing->storage->underlay.items);
}

static bool prepare_and_draw(dp_model *model, const dp_options *options, const dp_camera *camera, dp_workers workers,
                             dp_drawing *drawing, dp_error *error) {
    double start = dp_now_ms();
    if (!build_world(model, options, workers, error)) return false;
    dp_view view = dp_view_from(&model->world, camera, options);
    if (!dp_view_check(&view, model->scene, error)) return false;
    dp_request request = dp_request_from(options, &view, style_of(model, options)->lines);
    if (!dp_check_shading(model->scene, &request, error) || !prepare(model, &request, &view, workers, error))
        return false;
    double prepare_ms = dp_now_ms() - start;

    if (!draw_view(model, &request, &view, workers, drawing)) return dp_fail_memory(error);
    drawing->report.prepare_ms = prepare_ms;
    if (options->backend == DP_BACKEND_AUTO)
        dp_backends_record(&model->backends, model->lines_ms + drawing->report.extract_ms);
    return true;
}

void dp_model_time_passes(dp_model *model, bool on) {
    model->backends.timed = on;
}

size_t dp_model_pass_times(const dp_model *model, dp_pass_time *times) {
    _Static_assert(DP_STAGE_COUNT <= DP_MOST_PASSES, "every stage has room");
    size_t count = 0;
    for (int stage = 0; stage < DP_STAGE_COUNT; stage++)
        if (model->backends.times.ms[stage] > 0)
            times[count++] = (dp_pass_time){dp_stage_name(stage), model->backends.times.ms[stage]};
    return count;
}

typedef struct draw_call {
    dp_model *model;
    const dp_options *options;
    const dp_camera *camera;
    dp_workers workers;
    dp_drawing *drawing;
    dp_error *error;
    bool ok;
} draw_call;

// A device fails before anything is carried from the last frame, so the processor can start the view again.
static void run_call(void *context) {
    draw_call *call = context;
    do call->ok = prepare_and_draw(call->model, call->options, call->camera, call->workers, call->drawing, call->error);
    while (dp_backends_drop_failed(&call->model->backends, call->error) && call->options->backend == DP_BACKEND_AUTO);
}

bool dp_draw(dp_model *model, const dp_options *options, const dp_camera *camera, dp_drawing *drawing,
             dp_error *error) {
    return dp_draw_frame(model, NULL, options, camera, drawing, error);
}

bool dp_draw_frame(dp_model *model, dp_coherer *coherer, const dp_options *options, const dp_camera *camera,
                   dp_drawing *drawing, dp_error *error) {
    model->coherer = coherer;
    *drawing = (dp_drawing){.width = options->width,
                            .height = options->height,
                            .mm_per_pixel = options->mm_per_pixel,
                            .camera = *camera,
                            .storage = drawing->storage};
    if (!dp_options_check(options, error) || !dp_camera_check(camera, error)) return false;
    if (!dp_scale_of_camera(model->scene, options, camera, &drawing->scale, error)) return false;
    dp_workers workers = {dp_kernels_for(options->simd), dp_thread_count(options->threads)};
    if (!workers.kernels)
        return dp_fail(error, DP_ERROR_OPTION, "simd: this processor lacks that instruction set; use auto or baseline");
    if (options->lines & DP_LINE_BIT(DP_LINE_SECTION) && d3_length(d3_load(options->section)) == 0)
        return dp_fail(error, DP_ERROR_OPTION, "lines: 'section' needs a cutting plane, such as --section x=0");
    if (!style_of(model, options)) model->ink = dp_style_load("ink", error);
    if (!style_of(model, options)) return false;
    drawing->output = dp_style_output(options);
    if (!drawing->storage) drawing->storage = calloc(1, sizeof *drawing->storage);
    if (!drawing->storage) return dp_fail_memory(error);

    if (!dp_backends_choose(&model->backends, options->backend, error)) return false;

    draw_call call = {model, options, camera, workers, drawing, error, false};
    dp_with_team(workers.threads, run_call, &call);
    return call.ok;
}

uint32_t dp_annotations_trace(dp_annotations *set, dp_model *model, const dp_options *options, const dp_camera *camera,
                              const dp_trace *trace, dp_error *error) {
    dp_options plain = *options;
    plain.underlay = DP_UNDERLAY_NONE;
    dp_drawing drawing = {0};
    bool drawn = dp_draw(model, &plain, camera, &drawing, error);
    dp_drawing_free(&drawing);
    if (!drawn) return 0;
    dp_view view = dp_view_from(&model->world, camera, options);
    return dp_trace_annotation(set, model->scene, &(dp_observer){&model->world, model->rays, &view}, &model->curves,
                               camera, trace, error);
}

bool dp_annotations_reattach(dp_annotations *set, dp_model *model, const dp_options *options, dp_error *error) {
    if (dp_are_in_place(set, model->scene)) return true;
    dp_workers workers = {dp_kernels_for(DP_SIMD_AUTO), dp_thread_count(options->threads)};
    dp_options stored = *options; // anchors' positions are those of the stored pose
    stored.clip = NULL, stored.time = DP_AUTO;
    return dp_options_check(options, error) && build_world(model, &stored, workers, error) &&
           index_world(model, workers.threads, error) &&
           (dp_reattach(set, &model->world, model->rays) || dp_fail_memory(error));
}
