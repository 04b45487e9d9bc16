#include "export/raster.h"

#include "base/c_locale.h"
#include "base/error.h"
#include "export/fill.h"
#include "export/formats.h"
#include "export/outline.h"
#include "export/paint.h"
#include "export/scale_bar.h"

#include <string.h>

static void set_color(cairo_t *cairo, const uint8_t *color, double opacity) {
    cairo_set_source_rgba(cairo, color[0] / 255.0, color[1] / 255.0, color[2] / 255.0, opacity);
}

static cairo_surface_t *surface_of(const dp_image *image) {
    return cairo_image_surface_create_for_data((unsigned char *)image->pixels, CAIRO_FORMAT_ARGB32, image->width,
                                               image->height, 4 * image->width);
}

static void fill_outline(cairo_t *cairo, const dp_outline *outline) {
    const v2 *points = outline->points.items;
    for (size_t i = 0; i < outline->rings.count; i++) {
        const dp_ring *ring = &outline->rings.items[i];
        cairo_new_sub_path(cairo);
        for (size_t k = dp_ring_start(outline, i); k < ring->end; k++) cairo_line_to(cairo, points[k].x, points[k].y);
        cairo_close_path(cairo);
        if (!dp_ring_ends_fill(outline, i)) continue;
        set_color(cairo, ring->color, ring->opacity);
        cairo_fill(cairo);
    }
}

static bool fill_paths(cairo_t *cairo, const dp_stroke *strokes, size_t count) {
    dp_outline outline = {0};
    for (size_t i = 0; i < count && dp_outline_stroke(&outline, &strokes[i]); i++) fill_outline(cairo, &outline);
    dp_outline_free(&outline);
    return !outline.failed;
}

static bool fill_pixels(cairo_t *cairo, const dp_stroke *strokes, size_t count, int threads) {
    cairo_surface_t *surface = cairo_get_target(cairo);
    cairo_matrix_t place;
    cairo_get_matrix(cairo, &place);
    cairo_surface_flush(surface);
    dp_image image = {(uint32_t *)cairo_image_surface_get_data(surface), cairo_image_surface_get_width(surface),
                      cairo_image_surface_get_height(surface)};
    bool filled = dp_fill_strokes(strokes, count, &(dp_painting){place.xx, place.x0, place.y0, NULL, threads}, &image);
    cairo_surface_mark_dirty(surface);
    return filled;
}

static void paint_underlay(cairo_t *cairo, const dp_drawing *drawing, const dp_image *underlay) {
    cairo_surface_t *surface = surface_of(underlay);
    cairo_save(cairo);
    cairo_scale(cairo, (double)drawing->width / underlay->width, (double)drawing->height / underlay->height);
    cairo_set_source_surface(cairo, surface, 0, 0);
    cairo_surface_destroy(surface);
    if (underlay->pixels != drawing->underlay) cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_BILINEAR);
    cairo_paint(cairo);
    cairo_restore(cairo);
}

// `painting` is NULL where the result is not pixels.
static bool paint_panel(cairo_t *cairo, const dp_sheet *sheet, const dp_panel *panel, const dp_painting *painting) {
    const dp_drawing *drawing = panel->drawing;
    cairo_save(cairo);
    cairo_translate(cairo, panel->x, panel->y);
    if (dp_panel_has_ground(sheet, panel)) {
        set_color(cairo, drawing->ground, 1);
        cairo_rectangle(cairo, 0, 0, drawing->width, drawing->height);
        cairo_fill(cairo);
    }
    dp_image own = {(uint32_t *)drawing->underlay, drawing->width, drawing->height};
    const dp_image *underlay = painting && painting->underlay ? painting->underlay : &own;
    if (underlay->pixels) paint_underlay(cairo, drawing, underlay);
    dp_stroke *strokes = dp_paint_order(drawing);
    bool painted = strokes && (painting ? fill_pixels(cairo, strokes, drawing->stroke_count, painting->threads)
                                        : fill_paths(cairo, strokes, drawing->stroke_count));
    free(strokes);
    cairo_restore(cairo);
    return painted;
}

static void paint_mark(cairo_t *cairo, const dp_mark *mark) {
    for (size_t i = 0; i < mark->count; i++) cairo_line_to(cairo, mark->xy[2 * i], mark->xy[2 * i + 1]);
    if (dp_mark_is_closed(mark)) cairo_close_path(cairo);
    cairo_set_line_width(cairo, mark->width);
    cairo_stroke(cairo);
}

// Pixels come from outlines, which the desktop's settings for hinting and coloured antialiasing do not change.
static void paint_text(cairo_t *cairo, const dp_caption *caption, int size) {
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(cairo, options);
    cairo_font_options_destroy(options);
    cairo_select_font_face(cairo, DP_LABEL_FONT, CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cairo, size);
    cairo_text_extents_t extents;
    cairo_text_extents(cairo, caption->text, &extents);
    cairo_move_to(cairo, caption->x - extents.x_advance * caption->align / 2, caption->y);
    bool pixels = cairo_surface_get_type(cairo_get_target(cairo)) == CAIRO_SURFACE_TYPE_IMAGE;
    (pixels ? cairo_text_path : cairo_show_text)(cairo, caption->text);
    cairo_fill(cairo);
}

static bool paint_sheet(cairo_t *cairo, const dp_sheet *sheet, const dp_painting *painting) {
    set_color(cairo, sheet->ground, 1);
    if (!sheet->output.transparent) cairo_paint(cairo);
    for (size_t i = 0; i < sheet->panel_count; i++)
        if (!paint_panel(cairo, sheet, &sheet->panels[i], painting)) return false;
    uint8_t gray = dp_label_gray(sheet);
    set_color(cairo, (uint8_t[]){gray, gray, gray}, 1);
    for (size_t i = 0; i < sheet->mark_count; i++) paint_mark(cairo, &sheet->marks[i]);
    dp_caption caption;
    for (size_t i = 0; dp_next_text(sheet, &i, &caption);) paint_text(cairo, &caption, sheet->label_size);
    return cairo_status(cairo) == CAIRO_STATUS_SUCCESS;
}

bool dp_paint_sheet(cairo_t *cairo, const dp_sheet *sheet) {
    return paint_sheet(cairo, sheet, NULL);
}

static bool paint_image(const dp_sheet *sheet, const dp_painting *painting, const dp_image *image) {
    if (sheet->output.transparent) memset(image->pixels, 0, sizeof *image->pixels * image->width * image->height);
    cairo_surface_t *surface = surface_of(image);
    cairo_t *cairo = cairo_create(surface);
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_BEST);
    cairo_translate(cairo, painting->x, painting->y);
    cairo_scale(cairo, painting->zoom, painting->zoom);
    bool painted = paint_sheet(cairo, sheet, painting);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    return painted;
}

bool dp_raster_band(const dp_sheet *sheet, int top, int rows, uint32_t *pixels) {
    return paint_image(sheet, &(dp_painting){.zoom = 1, .y = -top, .threads = 1},
                       &(dp_image){pixels, sheet->width, rows});
}

bool dp_image_check(const dp_image *image, dp_error *error) {
    return (image->pixels && image->width >= 1 && image->width <= INT16_MAX && image->height >= 1 &&
            image->height <= INT16_MAX) ||
           dp_fail(error, DP_ERROR_OPTION, "invalid image: expected pixels, and sides from 1 to %d", INT16_MAX);
}

bool dp_drawing_paint(const dp_drawing *drawing, const dp_painting *painting, const dp_image *image, dp_error *error) {
    dp_painting how = painting ? *painting : (dp_painting){.zoom = 1};
    if (!(how.zoom >= 1e-4 && how.zoom <= 1e4 && fabs(how.x) <= 1e6 && fabs(how.y) <= 1e6))
        return dp_fail(error, DP_ERROR_OPTION,
                       "invalid painting: expected a zoom from 0.0001 to 10000, and a place within a million pixels");
    dp_panel panel = {.drawing = drawing};
    dp_sheet sheet = dp_sheet_of(&panel);
    if (!dp_image_check(image, error) || (how.underlay && !dp_image_check(how.underlay, error)) ||
        !dp_sheet_check(&sheet, error))
        return false;
    dp_pool pool = {0};
    locale_t locale = dp_enter_c_locale();
    bool painted = dp_add_scale_bar(&sheet, &pool) && paint_image(&sheet, &how, image);
    dp_leave_c_locale(locale);
    dp_pool_free(&pool);
    return painted || dp_fail_memory(error);
}
