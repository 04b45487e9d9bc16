#include "lines/view.h"

#include "base/error.h"
#include "kernels/facing.h"
#include "scene/camera.h"

static const float PAGE_DOTS = 1080;        // along the shorter side
static const float LEAST_DOT_PIXELS = 0.5f; // a smaller page gets less detail, not lines too thin to see
static const float BLEED = 4;               // dots beyond the page, so that a stroke's end does not show at its edge
// A face that lies in the cutting plane is kept whole, where rounding would keep it in scraps.
static const double CUT_SLACK = 1e-5;

// The side of the pyramid through the page's coordinate `dots` from its centre, along `axis`; inside is lesser.
static dp_half_space page_side(const dp_view *view, v3 axis, float shift, float dots, float stretch) {
    float limit = dots / view->focal / stretch;
    shift /= stretch;
    if (view->ortho) return (dp_half_space){v3_scale(axis, -1), limit - shift};
    float scale = 1 / sqrtf(1 + limit * limit);
    return (dp_half_space){v3_scale(v3_sub(v3_scale(view->forward, limit), axis), scale),
                           (limit * view->shift.z - shift) * scale};
}

void dp_bound_rectangle(const dp_view *view, v2 low, v2 high, dp_half_space *sides) {
    v2 center = view->center;
    float stretch = view->stretch;
    sides[0] = page_side(view, view->right, view->shift.x, high.x - center.x, stretch);
    sides[1] = page_side(view, v3_scale(view->right, -1), -view->shift.x, center.x - low.x, stretch);
    sides[2] = page_side(view, view->down, view->shift.y, high.y - center.y, 1);
    sides[3] = page_side(view, v3_scale(view->down, -1), -view->shift.y, center.y - low.y, 1);
}

dp_view dp_view_from(const dp_world *world, const dp_camera *camera, const dp_options *options) {
    d3 forward = d3_unit(d3_sub(d3_load(camera->target), d3_load(camera->eye)));
    d3 right = d3_unit(d3_cross(forward, d3_load(camera->up))), down = d3_cross(forward, right);
    d3 eye = dp_scene_to_world(world, d3_load(camera->eye));
    double stretch = dp_camera_stretch(camera);
    dp_view view = {.ortho = camera->ortho_height > 0,
                    .eye = v3_from(eye),
                    .right = v3_from(right),
                    .down = v3_from(down),
                    .forward = v3_from(forward),
                    .stretch = (float)stretch,
                    .across = v3_from(d3_scale(right, stretch)),
                    .aside = v3_from(d3_scale(right, 1 / stretch)),
                    .shift = v3_from((d3){-d3_dot(eye, right) * stretch, -d3_dot(eye, down), -d3_dot(eye, forward)})};
    float side =
        options->whole_page > 0 ? (float)options->whole_page : dp_min((float)options->width, (float)options->height);
    view.dot_pixels = dp_max(side / PAGE_DOTS, LEAST_DOT_PIXELS);
    view.size = v2_scale((v2){(float)options->width, (float)options->height}, 1 / view.dot_pixels);
    view.center =
        v2_step(v2_scale(view.size, 0.5f), (v2){(float)camera->shift[0], (float)camera->shift[1]}, view.size.y);
    view.focal = (float)(view.size.y /
                         (view.ortho ? camera->ortho_height / world->diagonal : 2 * tan(dp_radians(camera->fov) / 2)));
    // From inside a scene, most of what is seen lies about a quarter of its diagonal away.
    view.dots_per_diagonal = view.ortho ? view.focal : view.focal / dp_max(v3_length(view.eye), 0.25f);

    dp_bound_rectangle(&view, (v2){-BLEED, -BLEED}, v2_add(view.size, (v2){BLEED, BLEED}), view.bounds);
    view.bounds[DP_BOUND_NEAR] = (dp_half_space){view.forward, view.shift.z - (view.ortho ? 0 : DP_NEAR_DEPTH)};
    view.bound_count = DP_BOUND_CUT;
    d3 cut = d3_load(options->section);
    if (d3_length(cut) > 0) {
        double offset = (options->section[3] - d3_dot(cut, world->center)) / d3_length(cut) / world->diagonal;
        view.bounds[view.bound_count++] =
            (dp_half_space){v3_from(d3_scale(d3_unit(cut), -1)), (float)fmax(-2, fmin(offset + CUT_SLACK, 2))};
    }
    return view;
}

// Beyond these, single precision cannot place a point within a dot.
bool dp_view_check(const dp_view *view, const dp_scene *scene, dp_error *error) {
    const char *fault =
        view->dots_per_diagonal < 1e-3f || v3_length(view->eye) > 1e9f ? "the model would be far smaller than a pixel"
        : !(view->dots_per_diagonal < 1e8f) ? "the page would show under a hundred-thousandth of the model"
                                            : NULL;
    return !fault || dp_fail(error, DP_ERROR_INPUT, "%s: impossible camera: %s", scene->source, fault);
}

dp_half_space dp_half_space_on(const dp_placement *placement, dp_half_space world_space) {
    d3 normal = d3_from(world_space.normal);
    return (dp_half_space){
        v3_from(d3_unit(dp_transform_vector(&placement->to_surface, normal))),
        (float)((d3_dot(normal, placement->to_world.origin) + world_space.offset) / placement->scale)};
}

static bool lies_beyond_near_plane(const dp_view *view, dp_box box) {
    for (int corner = 0; corner < 8; corner++)
        if (height_in(view->bounds[DP_BOUND_NEAR], dp_box_corner(box, corner)) <= 0) return false;
    return true;
}

// A cap runs against its border edge, so that it is wound like the surface.
static void find_window(const dp_view *view, const dp_surface *surface, const dp_placement *placement,
                        dp_viewpoint *viewpoint) {
    v2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < surface->holes.count; i++) {
        dp_hole_edge edge = surface->holes.items[i];
        v3 outward = v3_cross(v3_sub(edge.start, edge.end), v3_sub(edge.hub, edge.end));
        if (v3_dot(outward, sight_line(viewpoint, edge.hub)) <= 0) continue;
        v3 corners[3] = {edge.start, edge.end, edge.hub};
        for (int k = 0; k < 3; k++) {
            v2 xy = dp_project(view, dp_map_point(&placement->to_world, corners[k]));
            low = (v2){dp_min(low.x, xy.x - 1), dp_min(low.y, xy.y - 1)},
            high = (v2){dp_max(high.x, xy.x + 1), dp_max(high.y, xy.y + 1)};
        }
    }
    if (low.x > high.x) {
        viewpoint->window[0].offset = -1e9f; // nothing is inside
        return;
    }
    dp_bound_rectangle(view, low, high, viewpoint->window);
    for (int i = 0; i < DP_PAGE_SIDES; i++) viewpoint->window[i] = dp_half_space_on(placement, viewpoint->window[i]);
}

dp_viewpoint dp_viewpoint_from(const dp_view *view, const dp_surface *surface, const dp_placement *placement,
                               bool see_through) {
    dp_viewpoint viewpoint = {.see_through = see_through};
    if (view->ortho)
        viewpoint.eye.xyz =
            v3_from(d3_unit(dp_transform_vector(&placement->to_surface, d3_scale(d3_from(view->forward), -1))));
    else
        viewpoint.eye = (dp_source){dp_map_point(&placement->to_surface, view->eye), 1};
    for (int i = 0; i < DP_PAGE_SIDES; i++) viewpoint.page[i] = dp_half_space_on(placement, view->bounds[i]);
    viewpoint.opaque = surface->solid && !dp_view_is_cut(view) && lies_beyond_near_plane(view, placement->box);
    if (viewpoint.opaque) find_window(view, surface, placement, &viewpoint);
    return viewpoint;
}
