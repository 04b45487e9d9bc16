#include "export/plot.h"

#include "export/lettering.h"
#include "export/outline.h"
#include "export/overlap.h"
#include "export/paint.h"
#include "export/route.h"

#include <stdio.h>
#include <string.h>

// A pen has one weight, so it leaves out ink too faint to notice.
static const float LEAST_OPACITY = 0.08f;

typedef struct planner {
    const dp_sheet *sheet;
    dp_plot *plot;
    size_t pens;
    dp_outline outline;
    dp_paths letters;
} planner;

static dp_paths *paths_for(planner *p, const char *prefix, const char *name, const uint8_t *color) {
    dp_pen_layer wanted = {.name = "all", .color = {color[0], color[1], color[2]}};
    dp_pens pens = p->sheet->output.plotter.pens;
    if (pens == DP_PENS_LAYER) snprintf(wanted.name, sizeof wanted.name, "%s%s", prefix, name);
    if (pens == DP_PENS_COLOR)
        snprintf(wanted.name, sizeof wanted.name, "color-%02x%02x%02x", color[0], color[1], color[2]);
    dp_plot *plot = p->plot;
    size_t i = 0;
    while (i < plot->count && i + 1 < p->pens && strcmp(plot->layers[i].name, wanted.name) != 0) i++;
    if (i == plot->count) plot->layers[plot->count++] = wanted;
    return &plot->layers[i].paths;
}

// `points` are pixels from `origin`.
static void add_line(const planner *p, dp_paths *paths, v2 origin, const v2 *points, size_t count) {
    float mm = (float)p->sheet->mm_per_pixel;
    for (size_t i = 1; i < count; i++)
        dp_paths_add_within(paths, v2_scale(v2_add(origin, points[i - 1]), mm), v2_scale(v2_add(origin, points[i]), mm),
                            p->plot->page);
}

static bool add_stroke(planner *p, const dp_panel *panel, const dp_stroke *stroke) {
    const dp_outline *outline = &p->outline;
    // An image is the grain of some other medium. The pen draws one line through it, and keeps only dashes.
    dp_texture textures[DP_MOST_TEXTURES];
    dp_stroke plain = *stroke;
    for (size_t i = 0; i < stroke->texture_count; i++)
        textures[i] = stroke->textures[i].rows ? (dp_texture){0} : stroke->textures[i];
    if (stroke->textures) plain.textures = textures;
    if (!dp_outline_stroke(&p->outline, &plain)) return false;
    dp_paths *paths = paths_for(p, dp_layer_prefix(stroke), dp_line_type_name(stroke->type), stroke->color);
    for (size_t i = 0; i < outline->rings.count; i++) {
        size_t start = dp_ring_start(outline, i);
        if (outline->rings.items[i].opacity >= LEAST_OPACITY)
            add_line(p, paths, (v2){(float)panel->x, (float)panel->y}, outline->points.items + start,
                     outline->rings.items[i].end - start);
    }
    return true;
}

// From the top of the page down, so that where lines coincide the one that shows is the one that is kept.
static bool add_strokes(planner *p) {
    for (int layer = 0; layer < 2 * DP_LINE_TYPE_COUNT; layer++)
        for (const dp_panel *panel = p->sheet->panels; panel < p->sheet->panels + p->sheet->panel_count; panel++)
            for (size_t i = 0; i < panel->drawing->stroke_count; i++) {
                const dp_stroke *stroke = &panel->drawing->strokes[i];
                if ((int)stroke->type + (stroke->visible ? 0 : DP_LINE_TYPE_COUNT) == layer &&
                    !add_stroke(p, panel, stroke))
                    return false;
            }
    return true;
}

// The sheet's own lines take the pen of black ink, or of white.
static dp_paths *paths_for_marks(planner *p, dp_mark_layer layer) {
    uint8_t shade = dp_label_gray(p->sheet) < 128 ? 0 : 255;
    return paths_for(p, "", dp_mark_layer_name(layer), (uint8_t[]){shade, shade, shade});
}

static bool add_marks(planner *p, bool lettered) {
    const dp_sheet *sheet = p->sheet;
    for (size_t i = 0; i < sheet->mark_count; i++) {
        const dp_mark *mark = &sheet->marks[i];
        dp_paths *paths = paths_for_marks(p, mark->layer);
        for (const float *xy = mark->xy; xy < mark->xy + 2 * (mark->count - 1); xy += 2)
            add_line(p, paths, (v2){0}, (v2[]){{xy[0], xy[1]}, {xy[2], xy[3]}}, 2);
    }
    dp_caption caption;
    for (size_t i = 0; lettered && dp_next_text(sheet, &i, &caption);) {
        dp_paths *letters = &p->letters, *paths = paths_for_marks(p, caption.layer);
        letters->points.count = letters->paths.count = 0;
        dp_letter(letters, &caption, (float)sheet->label_size);
        if (letters->failed) return false;
        for (size_t k = 0; k < letters->paths.count; k++)
            add_line(p, paths, (v2){0}, dp_path_points(letters, k), letters->paths.items[k].count);
    }
    return true;
}

static bool route_layers(dp_plot *plot, float reach) {
    dp_inked inked;
    bool routed = dp_inked_start(&inked, plot->page, reach);
    v2 pen = {0, plot->page.y}; // the machine's origin
    size_t kept = 0;
    for (size_t i = 0; i < plot->count; i++) {
        dp_paths *paths = &plot->layers[i].paths;
        routed = routed && !paths->failed && dp_ink_once(&inked, paths) && dp_join_paths(paths, reach) &&
                 dp_order_paths(paths, reach, pen);
        if (routed && paths->paths.count > 0) {
            pen = paths->points.items[paths->points.count - 1];
            plot->layers[kept++] = plot->layers[i];
        } else {
            dp_paths_free(paths);
        }
    }
    plot->count = kept;
    dp_inked_free(&inked);
    return routed;
}

bool dp_plot_sheet(dp_plot *plot, const dp_sheet *sheet, size_t pens, bool lettered) {
    *plot = (dp_plot){.page = v2_scale((v2){(float)sheet->width, (float)sheet->height}, (float)sheet->mm_per_pixel)};
    planner p = {.sheet = sheet, .plot = plot, .pens = pens, .outline.centerlines = true};
    bool gathered = add_strokes(&p) && add_marks(&p, lettered);
    dp_outline_free(&p.outline);
    dp_paths_free(&p.letters);
    return gathered && route_layers(plot, (float)sheet->output.plotter.pen_width / 2);
}

void dp_plot_free(dp_plot *plot) {
    for (size_t i = 0; i < plot->count; i++) dp_paths_free(&plot->layers[i].paths);
}

static long steps_within(double mm, double side, double steps) {
    return lrint(fmin(fmax(mm * steps, 0), floor(side * steps + 1e-6)));
}

dp_steps dp_machine_steps(const dp_sheet *sheet, v2 point, double steps, bool turn) {
    double width = sheet->width * sheet->mm_per_pixel, height = sheet->height * sheet->mm_per_pixel;
    long x = steps_within(point.x, width, steps);
    return turn ? (dp_steps){steps_within(point.y, height, steps), x}
                : (dp_steps){x, steps_within(height - point.y, height, steps)};
}
