// Questions about the view that a model drew last.
#include "base/error.h"
#include "base/parallel.h"
#include "draw/model.h"
#include "export/raster.h"
#include "style/underlay.h"

// As a share of the diagonal. What lies so near to a point does not hide it, since a contour's anchors graze.
static const float NEARNESS = 0.02f;

static const dp_spot NOWHERE = {.x = NAN, .y = NAN};

uint32_t dp_options_lines(const dp_options *options) {
    dp_style *style = options->style ? dp_style_share(options->style) : dp_style_load("ink", NULL);
    if (!style) return 0;
    dp_view any = {.dots_per_diagonal = 1, .bound_count = DP_BOUND_CUT + (d3_length(d3_load(options->section)) > 0)};
    dp_request request = dp_request_from(options, &any, dp_style_lines(style));
    dp_style_destroy(style);
    return request.contours_as_ridges ? request.lines & ~DP_LINE_BIT(DP_LINE_CONTOUR) : request.lines;
}

bool dp_model_underlay(dp_model *model, const dp_options *options, const dp_camera *camera, const dp_image *image,
                       dp_error *error) {
    if (!dp_image_check(image, error) || !dp_options_check(options, error)) return false;
    if (options->underlay == DP_UNDERLAY_NONE)
        return dp_fail(error, DP_ERROR_OPTION, "invalid underlay: expected shading or curvature");
    if (!model->rays) return dp_fail(error, DP_ERROR_INPUT, "%s: no view has been drawn", model->scene->source);
    dp_view view = dp_view_from(&model->world, camera, options);
    dp_request request = dp_request_from(options, &view, 0);
    // Edges alone need no curvature, and then only a drawing with an underlay prepares it.
    if (model->smoothing < 0 || (model->smoothing != request.smoothing && !model->holds_smoothing)) {
        dp_drawing drawing = {0};
        bool drawn = dp_draw(model, options, camera, &drawing, error);
        dp_drawing_free(&drawing);
        if (!drawn) return false;
    }
    dp_options sized = *options;
    sized.width = image->width, sized.height = image->height, request.options = &sized;
    view.dot_pixels *= (float)image->height / (float)options->height;
    view.center.x += ((float)image->width / view.dot_pixels - view.size.x) / 2;
    dp_observer observer = {&model->world, model->rays, &view};
    return dp_paint_underlay(&model->extractor, observer, &request, image->pixels) || dp_fail_memory(error);
}

static dp_spot spot_at(const dp_model *model, const dp_view *view, d3 position) {
    dp_spot spot = NOWHERE;
    d3_store(spot.position, position);
    v3 point = v3_from(dp_scene_to_world(&model->world, position));
    if (!(height_in(view->bounds[DP_BOUND_NEAR], point) > 0)) return spot;
    v2 place = v2_scale(dp_project(view, point), view->dot_pixels);
    spot.x = place.x, spot.y = place.y;
    spot.pixel_size = dp_dot_size(view, point) / view->dot_pixels * model->world.diagonal;
    spot.visible =
        dp_look_at_point(&(dp_observer){&model->world, model->rays, view}, point, NEARNESS) == DP_SIGHT_VISIBLE;
    return spot;
}

static const char *name_at(const dp_world *world, const dp_hit *hit) {
    const dp_placement *placement = world->placements.items + hit->placement;
    const dp_surface *surface = world->surfaces.items + placement->surface;
    uint32_t node = world->scene->objects.items[placement->object].node;
    for (size_t i = 0; surface->source_triangles && i < surface->mesh->part_count; i++) {
        const dp_part *part = surface->mesh->parts + i;
        if (surface->source_triangles[hit->triangle] - part->first < part->count) node = part->node;
    }
    return world->scene->nodes.items[node].name;
}

bool dp_model_pick(const dp_model *model, const dp_options *options, const dp_camera *camera, double x, double y,
                   dp_spot *spot) {
    if (!model->rays || !(fabs(x) <= 1e6 && fabs(y) <= 1e6)) return false;
    dp_view view = dp_view_from(&model->world, camera, options);
    dp_ray ray = dp_ray_through(&view, v2_scale((v2){(float)x, (float)y}, 1 / view.dot_pixels));
    dp_hit hit;
    if (!dp_ray_hits(model->rays, ray, &hit)) return false;
    *spot = spot_at(model, &view, dp_world_to_scene(&model->world, v3_step(ray.origin, ray.direction, hit.distance)));
    spot->object = name_at(&model->world, &hit);
    return true;
}

dp_spot dp_model_locate(const dp_model *model, const dp_options *options, const dp_camera *camera,
                        const double position[3]) {
    if (!model->rays) return NOWHERE;
    dp_view view = dp_view_from(&model->world, camera, options);
    return spot_at(model, &view, d3_load(position));
}

dp_spot dp_model_locate_anchor(const dp_model *model, const dp_options *options, const dp_camera *camera,
                               const dp_anchor_point *anchor) {
    const dp_scene *scene = model->world.posed;
    dp_transform frame;
    if (!model->rays || !dp_anchor_frame(scene, anchor, &frame) ||
        !dp_instance_is_shown(scene, scene->instances.items + anchor->instance))
        return NOWHERE;
    dp_view view = dp_view_from(&model->world, camera, options);
    return spot_at(model, &view, frame.origin);
}
