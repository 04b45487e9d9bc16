// A plate: choosing its views and its scale, and drawing them.
#include "drypoint/plate.h"

#include "base/error.h"
#include "draw/plate_marks.h"
#include "export/scale_bar.h"
#include "scene/scale.h"

#include <string.h>

#define SECTION_BIT DP_LINE_BIT(DP_LINE_SECTION)

// Every view is drawn with one pen, that of a single drawing on this share of the page. On A4 a find's outline is
// then about 0.3 mm wide, and its relief has room to show.
static const double FIND_PEN = 0.55, PART_PEN = 0.8;

typedef struct dp_plate_storage {
    dp_drawing drawings[DP_SIDE_COUNT];
    dp_panel panels[DP_SIDE_COUNT];
    dp_pool pool;
} storage;

typedef struct easel {
    dp_model *model;
    const dp_scene *scene;
    const dp_options *options;
    dp_player player;
    dp_extent extent;
    dp_plate_page page;
    double plane[4]; // of the section
    double scale;    // pixels for a unit
    dp_error *error;
} easel;

const char *dp_layout_name(dp_layout layout) {
    static const char *const names[DP_LAYOUT_COUNT] = {"find", "first-angle", "third-angle"};
    return (unsigned)layout < DP_LAYOUT_COUNT ? names[layout] : NULL;
}

static bool find_front(const easel *work, dp_view_axes *front) {
    dp_options options = *work->options, usual = dp_options_default();
    if (options.view[0] == usual.view[0] && options.view[1] == usual.view[1]) options.view[0] = options.view[1] = 0;
    dp_options_free(&usual);
    options.scale = DP_AUTO, options.ortho = true;
    dp_camera camera;
    if (!dp_scene_camera(work->scene, &options, &camera, work->error)) return false;
    *front = dp_view_axes_of(d3_sub(d3_load(camera.eye), d3_load(camera.target)), d3_load(camera.up));
    return true;
}

static d3 opposite(d3 direction) {
    return d3_scale(direction, -1);
}

// Upright; or if seen from above or below, as the model lies when it is rolled that way from the front.
static void add_view(easel *work, dp_side side, const char *label, const dp_view_axes *front, d3 back) {
    double height = d3_dot(d3_unit(back), front->up);
    d3 up = fabs(height) < 1 - 1e-9 ? front->up : d3_scale(front->back, -height);
    dp_plate_view *view = &work->page.views[side];
    *view = (dp_plate_view){.label = label, .axes = dp_view_axes_of(back, up)};
    view->middle = dp_frame_middle(&work->extent, &view->axes);
    view->span[0] = 2 * dp_frame_half_span(&work->extent, view->axes.right, view->middle);
    view->span[1] = 2 * dp_frame_half_span(&work->extent, view->axes.up, view->middle);
}

// The section is seen from the side that is cut away. The first view that sees its plane edge-on shows where it lies.
static bool add_section(easel *work, const dp_view_axes *front) {
    dp_plate_view *views = work->page.views;
    memcpy(work->plane, work->options->section, sizeof work->plane);
    if (d3_length(d3_load(work->plane)) == 0) {
        if (work->page.layout != DP_LAYOUT_FIND) return true;
        d3_store(work->plane, front->right);
        work->plane[3] = d3_dot(front->right, views[DP_SIDE_FRONT].middle);
    }
    d3 normal = d3_load(work->plane);
    double low = d3_dot(normal, dp_extent_farthest(&work->extent, opposite(normal)));
    double high = d3_dot(normal, dp_extent_farthest(&work->extent, normal));
    if (d3_length(d3_load(work->options->section)) > 0 && (work->plane[3] < low || work->plane[3] > high))
        return dp_fail(work->error, DP_ERROR_INPUT,
                       "the section's plane misses the model, which runs from %g to %g across it", low, high);
    dp_side beside = work->page.layout == DP_LAYOUT_FIRST_ANGLE ? DP_SIDE_LEFT : DP_SIDE_RIGHT;
    dp_side candidates[] = {DP_SIDE_FRONT, DP_SIDE_TOP, beside};
    bool marked = false;
    for (size_t i = 0; i < DP_COUNT_OF(candidates) && !marked; i++)
        marked = views[candidates[i]].marked = fabs(d3_dot(d3_unit(normal), views[candidates[i]].axes.back)) < 1e-6;
    add_view(work, DP_SIDE_SECTION, marked ? "section A-A" : "section", front, normal);
    return true;
}

static bool choose_views(easel *work) {
    dp_view_axes front;
    if (!find_front(work, &front) || !dp_player_open(&work->player, work->scene, work->options, work->error) ||
        !dp_extent_build(&work->extent, &work->player, work->options, work->error))
        return false;
    add_view(work, DP_SIDE_FRONT, "front", &front, front.back);
    add_view(work, DP_SIDE_BACK, "back", &front, opposite(front.back));
    add_view(work, DP_SIDE_LEFT, "left", &front, opposite(front.right));
    add_view(work, DP_SIDE_RIGHT, "right", &front, front.right);
    add_view(work, DP_SIDE_TOP, "top", &front, front.up);
    add_view(work, DP_SIDE_BOTTOM, "bottom", &front, opposite(front.up));
    double shown_side = work->page.layout == DP_LAYOUT_FIRST_ANGLE ? -1 : 1;
    add_view(work, DP_SIDE_ISO, "isometric", &front, d3_step(d3_add(front.back, front.up), front.right, shown_side));
    return add_section(work, &front);
}

static bool choose_scale(easel *work, dp_true_scale *chosen) {
    const dp_options *options = work->options;
    bool given = options->scale > 0;
    work->scale = dp_plate_largest_scale(&work->page, !given);
    if (work->scale == 0) return dp_fail(work->error, DP_ERROR_OPTION, "invalid size: too small for a plate");
    *chosen = (dp_true_scale){.bar = options->scale_bar};
    double pixels_per_unit = dp_mm_per_unit(work->scene, options, &chosen->unit_assumed) / options->mm_per_pixel;
    if (pixels_per_unit == 0) return !given || dp_refuse_unit(work->error);
    double largest = work->scale / pixels_per_unit;
    chosen->ratio = given ? options->scale : dp_round_scale(largest);
    work->scale = chosen->ratio * pixels_per_unit;
    return dp_check_fit(options, largest, work->error);
}

static bool draw_view(const easel *work, dp_side side, dp_drawing *drawing) {
    const dp_plate_view *view = &work->page.views[side];
    dp_options options = *work->options;
    options.whole_page =
        (int)(fmin(options.width, options.height) * (work->page.layout == DP_LAYOUT_FIND ? FIND_PEN : PART_PEN));
    options.width = view->size[0], options.height = view->size[1];
    options.scale = DP_AUTO;
    options.lines &= ~SECTION_BIT;
    memset(options.section, 0, sizeof options.section);
    if (side == DP_SIDE_ISO) options.hidden = DP_HIDDEN_NONE;
    if (side == DP_SIDE_SECTION) {
        memcpy(options.section, work->plane, sizeof options.section);
        options.lines = SECTION_BIT, options.hidden = DP_HIDDEN_NONE, options.underlay = DP_UNDERLAY_NONE;
    }
    dp_camera camera = {.ortho_height = options.height / work->scale};
    d3_store(camera.target, view->middle);
    d3_store(camera.eye, d3_step(view->middle, view->axes.back, 2 * work->extent.diagonal));
    d3_store(camera.up, view->axes.up);
    return dp_draw(work->model, &options, &camera, drawing, work->error);
}

static bool fill_sheet(easel *work, const char *title, const dp_progress *progress, dp_plate *plate) {
    storage *kept = plate->storage;
    dp_true_scale scale;
    if (!choose_views(work) || !choose_scale(work, &scale)) return false;
    dp_plate_arrange(&work->page, work->scale);
    size_t count = 0;
    for (dp_side side = 0; side < DP_SIDE_COUNT; side++) {
        const dp_plate_view *view = &work->page.views[side];
        if (!view->placed) continue;
        dp_drawing *drawing = &kept->drawings[count];
        if (!dp_report_progress(progress, "drawing", (double)side / DP_SIDE_COUNT, work->error) ||
            !draw_view(work, side, drawing))
            return false;
        memmove(drawing->ground, kept->drawings[0].ground, sizeof drawing->ground); // toned paper suits all or none
        kept->panels[count++] = (dp_panel){drawing, view->corner[0], view->corner[1], view->label};
    }
    dp_sheet *sheet = &plate->sheet;
    *sheet = dp_sheet_of(kept->panels);
    sheet->width = work->options->width, sheet->height = work->options->height;
    sheet->panel_count = count, sheet->label_size = work->page.em, sheet->scale = scale;
    if (!title) title = work->scene->nodes.count > 0 ? work->scene->nodes.items[0].name : "";
    return dp_mark_plate(&work->page, work->scale, &work->player.now, work->plane, title, &kept->pool, sheet) ||
           dp_fail_memory(work->error);
}

bool dp_draw_plate(dp_model *model, const dp_scene *scene, const dp_options *options, const dp_plate_options *form,
                   const dp_progress *progress, dp_plate *plate, dp_error *error) {
    dp_plate_free(plate);
    if (!dp_options_check(options, error)) return false;
    if (!dp_layout_name(form->layout)) return dp_fail(error, DP_ERROR_OPTION, "invalid layout");
    if (options->ortho_height > 0)
        return dp_fail(error, DP_ERROR_OPTION, "ortho-height: a plate's views take their size from the scale");
    plate->storage = calloc(1, sizeof *plate->storage);
    if (!plate->storage) return dp_fail_memory(error);
    easel work = {.model = model, .scene = scene, .options = options, .error = error};
    work.page = (dp_plate_page){.layout = form->layout,
                                .size = {options->width, options->height},
                                .em = dp_label_size_for(options->width, options->height)};
    bool filled = fill_sheet(&work, form->title, progress, plate);
    dp_extent_free(&work.extent);
    dp_player_free(&work.player);
    if (!filled) dp_plate_free(plate);
    return filled;
}

void dp_plate_free(dp_plate *plate) {
    storage *kept = plate->storage;
    if (kept) {
        for (int i = 0; i < DP_SIDE_COUNT; i++) dp_drawing_free(&kept->drawings[i]);
        dp_pool_free(&kept->pool);
        free(kept);
    }
    *plate = (dp_plate){0};
}
