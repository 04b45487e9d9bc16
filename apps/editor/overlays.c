#include "overlays.h"

#include "annotate.h"
#include "gestures.h"
#include "lights.h"

#include <math.h>

static const GdkRGBA SELECTED = {0.21f, 0.52f, 0.89f, 0.9f}, MORE = {0.93f, 0.6f, 0.1f, 0.2f},
                     LESS = {0.2f, 0.6f, 0.65f, 0.2f}, RUBBED = {0.9f, 0.35f, 0.45f, 0.22f},
                     LAMP = {0.98f, 0.72f, 0.1f, 1}, RIM = {0.62f, 0.42f, 0.02f, 0.9f};

bool overlays_wanted(void) {
    return tool_current()->role != TOOL_TURNS || annotate_selected() || annotate_wet_ink()->len;
}

static void add_circle(cairo_t *cairo, double x, double y, double radius) {
    cairo_new_sub_path(cairo);
    cairo_arc(cairo, x, y, radius, 0, 2 * G_PI);
}

static void stroke(cairo_t *cairo, const GdkRGBA *color, double width) {
    gdk_cairo_set_source_rgba(cairo, color);
    cairo_set_line_width(cairo, width);
    cairo_stroke(cairo);
}

// With a halo, which shows on any paper.
static void stroke_guide(cairo_t *cairo, const GdkRGBA *color, double pixel) {
    cairo_set_source_rgba(cairo, 1, 1, 1, 0.7);
    cairo_set_line_width(cairo, 3 * pixel);
    cairo_stroke_preserve(cairo);
    stroke(cairo, color, 1.2 * pixel);
}

static const GdkRGBA *tint_of(dp_annotation_kind kind, double amount) {
    return kind == DP_ANNOTATION_ERASE ? &RUBBED : amount < 0 ? &LESS : &MORE;
}

static void draw_mark(cairo_t *cairo, const mark *drawn, const dp_annotation *annotation, const GdkRGBA *color,
                      double pixel) {
    double width = 11 * pixel;
    const dp_spot *last = NULL;
    for (guint i = 0; i < drawn->spots->len; i++) {
        const dp_spot *spot = &g_array_index(drawn->spots, dp_spot, i);
        if (!spot->visible) continue;
        if (is_region(annotation->kind)) width = 2 * annotation->radius / spot->pixel_size;
        if (!last || last + 1 != spot) cairo_move_to(cairo, spot->x, spot->y);
        cairo_line_to(cairo, spot->x, spot->y);
        last = spot;
    }
    if (color != &SELECTED) return stroke(cairo, color, width);
    // Hollow, so that the line's own colour shows.
    gdk_cairo_set_source_rgba(cairo, color);
    cairo_set_line_width(cairo, width + 3 * pixel);
    cairo_stroke_preserve(cairo);
    cairo_set_operator(cairo, CAIRO_OPERATOR_DEST_OUT);
    stroke(cairo, &(GdkRGBA){0, 0, 0, 0.9f}, width);
    cairo_set_operator(cairo, CAIRO_OPERATOR_OVER);
}

// Erasures and regions have no ink of their own, so their tool shows where they are.
static void draw_marks(cairo_t *cairo, const frame *shown, double pixel) {
    const tool *with = tool_current();
    for (guint i = 0; i < shown->marks->len; i++) {
        const mark *each = &g_array_index(shown->marks, mark, i);
        const dp_annotation *annotation = dp_annotations_find(project_document()->annotations, each->id);
        if (!annotation) continue;
        GdkRGBA tint = each->id == annotate_selected() ? SELECTED : *tint_of(annotation->kind, annotation->amount);
        tint.alpha = each->id == annotate_selected() ? 0.22f : 0.11f;
        if (each->id == annotate_selected())
            draw_mark(cairo, each, annotation, is_region(annotation->kind) ? &tint : &SELECTED, pixel);
        else if (with->role == TOOL_ANNOTATES && with->kind == annotation->kind && is_broad(with->kind))
            draw_mark(cairo, each, annotation, &tint, pixel);
    }
}

static void draw_wet_ink(cairo_t *cairo, const wet_ink *ink, double dot) {
    const dp_page_point *points = (const dp_page_point *)ink->points->data;
    const tool *with = ink->tool;
    bool broad = is_broad(with->kind);
    GdkRGBA color = nib_color(&with->nib);
    double width = nib_width(&with->nib) * dot;
    for (guint i = 0; i < ink->points->len; i++) {
        if (!cairo_has_current_point(cairo)) cairo_move_to(cairo, points[i - (i > 0)].x, points[i - (i > 0)].y);
        cairo_line_to(cairo, points[i].x, points[i].y);
        bool goes_on =
            i + 1 < ink->points->len && lround(16 * points[i].pressure) == lround(16 * points[i + 1].pressure);
        if (!broad && !goes_on) stroke(cairo, &color, width * points[i].pressure);
    }
    if (broad) stroke(cairo, tint_of(with->kind, with->nib.amount), 2 * ink->radius);
}

static void draw_lamp(cairo_t *cairo, const dial *lamp, double pixel) {
    add_circle(cairo, lamp->x, lamp->y, lamp->radius);
    cairo_move_to(cairo, lamp->x, lamp->y);
    cairo_line_to(cairo, lamp->lamp_x, lamp->lamp_y);
    if (!lamp->region) cairo_set_dash(cairo, (double[]){2 * pixel, 6 * pixel}, 2, 0);
    stroke_guide(cairo, &RIM, pixel);
    cairo_set_dash(cairo, NULL, 0, 0);
    for (int ray = 0; ray < 8; ray++) {
        double x = cos(ray * G_PI / 4) * pixel, y = sin(ray * G_PI / 4) * pixel;
        cairo_move_to(cairo, lamp->lamp_x + 11 * x, lamp->lamp_y + 11 * y);
        cairo_line_to(cairo, lamp->lamp_x + 15 * x, lamp->lamp_y + 15 * y);
    }
    stroke_guide(cairo, &RIM, pixel);
    add_circle(cairo, lamp->lamp_x, lamp->lamp_y, 7.5 * pixel);
    gdk_cairo_set_source_rgba(cairo, lamp->behind ? &(GdkRGBA){1, 1, 1, 0.8f} : &LAMP);
    cairo_fill_preserve(cairo);
    stroke(cairo, &RIM, 1.2 * pixel);
}

void overlays_draw(cairo_t *cairo, const frame *shown, double pixel) {
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    // A layer of their own, from which a part can be rubbed out.
    if (annotate_selected()) cairo_push_group(cairo);
    draw_marks(cairo, shown, pixel);
    if (annotate_selected()) cairo_pop_group_to_source(cairo), cairo_paint(cairo);
    double dot = fmax(MIN(shown->page_width, shown->page_height) / 1080.0, 0.5);
    for (guint i = 0; i < annotate_wet_ink()->len; i++) draw_wet_ink(cairo, annotate_wet_ink()->pdata[i], dot);
    dial lamp;
    for (int i = 0; tool_current()->role == TOOL_LIGHTS && i < lights_count(); i++)
        if (lights_dial(i, &lamp)) draw_lamp(cairo, &lamp, pixel);
    double x, y, start_x, start_y;
    if (!gestures_pointer(&x, &y)) return;
    if (gestures_region(&start_x, &start_y)) {
        add_circle(cairo, start_x, start_y, hypot(x - start_x, y - start_y));
        stroke_guide(cairo, &RIM, pixel);
    } else if (tool_current()->radius > 0) {
        add_circle(cairo, x, y, tool_current()->radius * pixel);
        stroke_guide(cairo, &(GdkRGBA){0, 0, 0, 0.45f}, pixel);
    }
}
