#include "export/raster.h"

#include "export/outline.h"
#include "export/paint.h"

#include <string.h>

static void set_color(cairo_t *cairo, const uint8_t *color, double opacity) {
    cairo_set_source_rgba(cairo, color[0] / 255.0, color[1] / 255.0, color[2] / 255.0, opacity);
}

static bool reaches_rows(const dp_stroke *stroke, float top, float bottom) {
    bool above = true, below = true;
    for (size_t i = 0; i < stroke->count && (above || below); i++) {
        above &= stroke->xy[2 * i + 1] + stroke->width[i] < top - 1;
        below &= stroke->xy[2 * i + 1] - stroke->width[i] > bottom + 1;
    }
    return !above && !below;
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

// The rows are the drawing's own.
static bool paint_strokes(cairo_t *cairo, const dp_drawing *drawing, int top, int bottom) {
    dp_stroke *strokes = dp_paint_order(drawing);
    if (!strokes) return false;
    dp_outline outline = {0};
    for (size_t i = 0; i < drawing->stroke_count && !outline.failed; i++)
        if (reaches_rows(&strokes[i], (float)top, (float)bottom) && dp_outline_stroke(&outline, &strokes[i]))
            fill_outline(cairo, &outline);
    free(strokes);
    dp_outline_free(&outline);
    return !outline.failed;
}

static bool paint_panel(cairo_t *cairo, const dp_sheet *sheet, const dp_panel *panel, int top, int bottom) {
    const dp_drawing *drawing = panel->drawing;
    cairo_save(cairo);
    cairo_translate(cairo, panel->x, panel->y);
    if (dp_panel_has_ground(sheet, panel)) {
        set_color(cairo, drawing->ground, 1);
        cairo_rectangle(cairo, 0, 0, drawing->width, drawing->height);
        cairo_fill(cairo);
    }
    if (drawing->underlay) {
        cairo_surface_t *image =
            cairo_image_surface_create_for_data((unsigned char *)drawing->underlay, CAIRO_FORMAT_ARGB32, drawing->width,
                                                drawing->height, 4 * drawing->width);
        cairo_set_source_surface(cairo, image, 0, 0);
        cairo_surface_destroy(image);
        cairo_paint(cairo);
    }
    bool painted = paint_strokes(cairo, drawing, top - panel->y, bottom - panel->y);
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

bool dp_paint_sheet(cairo_t *cairo, const dp_sheet *sheet, int top, int bottom) {
    set_color(cairo, sheet->ground, 1);
    if (!sheet->output.transparent) cairo_paint(cairo);
    for (size_t i = 0; i < sheet->panel_count; i++)
        if (!paint_panel(cairo, sheet, &sheet->panels[i], top, bottom)) return false;
    uint8_t gray = dp_label_gray(sheet);
    set_color(cairo, (uint8_t[]){gray, gray, gray}, 1);
    for (size_t i = 0; i < sheet->mark_count; i++) paint_mark(cairo, &sheet->marks[i]);
    dp_caption caption;
    for (size_t i = 0; dp_next_text(sheet, &i, &caption);) paint_text(cairo, &caption, sheet->label_size);
    return cairo_status(cairo) == CAIRO_STATUS_SUCCESS;
}

bool dp_raster_band(const dp_sheet *sheet, int top, int rows, uint32_t *pixels) {
    if (sheet->output.transparent) memset(pixels, 0, sizeof *pixels * sheet->width * rows);
    cairo_surface_t *surface = cairo_image_surface_create_for_data((unsigned char *)pixels, CAIRO_FORMAT_ARGB32,
                                                                   sheet->width, rows, 4 * sheet->width);
    cairo_t *cairo = cairo_create(surface);
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_BEST);
    cairo_translate(cairo, 0, -top);
    bool painted = dp_paint_sheet(cairo, sheet, top, top + rows);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    return painted;
}
