// Strokes as filled outlines or as centre lines, in an Inkscape layer for each family and a group for each object; or
// a plotter's paths, in a layer for each pen.
#include "export/decimal.h"
#include "export/formats.h"
#include "export/outline.h"
#include "export/paint.h"
#include "export/plot.h"

#include <resolv.h>
#include <string.h>

// Escapes UTF-8 for an attribute or an element. What XML cannot hold at all becomes a space.
static void put_text(FILE *file, const char *text) {
    for (const char *c = text; *c; c++) {
        if (strchr("&<>\"'", *c)) {
            fprintf(file, "&#%d;", *c);
        } else if (strncmp(c, "\xef\xbf\xbe", 3) == 0 || strncmp(c, "\xef\xbf\xbf", 3) == 0) {
            putc(' ', file);
            c += 2;
        } else {
            putc((unsigned char)*c < ' ' ? ' ' : *c, file);
        }
    }
}

static void put_color(FILE *file, const char *attribute, const uint8_t *color) {
    fprintf(file, " %s=\"#%02x%02x%02x\"", attribute, color[0], color[1], color[2]);
}

static void put_fill(FILE *file, const uint8_t *color) {
    put_color(file, "fill", color);
}

static void put_pen(FILE *file, const uint8_t *color) {
    put_color(file, "fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\" stroke", color);
}

// With a `bleed` its edge is off the page, where programs that plot every shape crop it away.
static void put_ground(FILE *file, int width, int height, int bleed, const uint8_t *color) {
    fprintf(file, "<rect inkscape:label=\"ground\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"", -bleed, -bleed,
            width + 2 * bleed, height + 2 * bleed);
    put_fill(file, color);
    fputs("/>\n", file);
}

// A minus sign is separator enough.
static void put_hundredths(FILE *file, long value, bool separate) {
    if (separate && value >= 0) putc_unlocked(' ', file);
    dp_put_decimal(file, value, 2, false);
}

// Steps are taken between rounded points, so that rounding does not add up.
static void put_line(FILE *file, const v2 *points, size_t count, double scale, bool closed) {
    long x = 0, y = 0;
    const char *commands = "Ml";
    for (size_t i = 0; i < count; i++) {
        long dx = lrint(points[i].x * scale * 100) - x, dy = lrint(points[i].y * scale * 100) - y;
        if (i > 0 && dx == 0 && dy == 0) continue;
        bool continues = !*commands;
        if (!continues) putc_unlocked(*commands++, file);
        put_hundredths(file, dx, continues);
        put_hundredths(file, dy, true);
        x += dx, y += dy;
    }
    if (closed) putc_unlocked('z', file);
}

static void put_paths(FILE *file, const dp_outline *outline, const uint8_t *inherited) {
    for (size_t i = 0; i < outline->rings.count; i++) {
        const dp_ring *ring = &outline->rings.items[i];
        if (i == 0 || dp_ring_ends_fill(outline, i - 1)) {
            fputs("<path", file);
            if (memcmp(ring->color, inherited, 3) != 0) put_fill(file, ring->color);
            if (ring->opacity < 1) fprintf(file, " fill-opacity=\"%.3f\"", ring->opacity);
            fputs(" d=\"", file);
        }
        size_t start = dp_ring_start(outline, i);
        put_line(file, outline->points.items + start, ring->end - start, 1, true);
        if (dp_ring_ends_fill(outline, i)) fputs("\"/>\n", file);
    }
}

// Of blended textures, that which prevails at the stroke's middle.
static void put_dashes(FILE *file, const dp_stroke *stroke, double length) {
    dp_texture pattern = {.dash_ends = (float[]){stroke->dash, 1}, .dash_count = stroke->dash < 1 ? 2 : 0};
    if (stroke->textures)
        pattern = stroke->textures[lrintf(dp_clamp(stroke->blend[stroke->count / 2], 0, 1) *
                                          (float)(stroke->texture_count - 1))];
    double periods = stroke->u[stroke->count - 1] - stroke->u[0], period = length / fabs(periods);
    size_t count = pattern.dash_count;
    if (count == 0 || periods == 0 || period < 1) return;
    // Where `u` falls, the pattern is read backwards from the end of its first dash.
    double phase = periods > 0 ? stroke->u[0] : pattern.dash_ends[0] - stroke->u[0];
    for (size_t i = 0; i < count; i++) {
        size_t k = periods > 0 ? i : (count - i) % count;
        fprintf(file, "%s%.3f", i > 0 ? " " : " stroke-dasharray=\"",
                period * (pattern.dash_ends[k] - (k > 0 ? pattern.dash_ends[k - 1] : 0)));
    }
    fprintf(file, "\" stroke-dashoffset=\"%.3f\"", period * (phase - floor(phase)));
}

// One path with the stroke's mean width and opacity. Dashes stay a property of it, so that they survive editing.
static void put_centerline(FILE *file, const dp_stroke *stroke, const uint8_t *inherited) {
    const v2 *points = (const v2 *)stroke->xy;
    double length = 0, area = 0, ink = 0;
    for (size_t i = 1; i < stroke->count; i++) {
        double step = v2_distance(points[i - 1], points[i]), width = (stroke->width[i - 1] + stroke->width[i]) / 2;
        length += step, area += step * width, ink += step * width * (stroke->opacity[i - 1] + stroke->opacity[i]) / 2;
    }
    if (ink == 0 || stroke->dash == 0) return;
    fprintf(file, "<path stroke-width=\"%.3g\"", area / length);
    if (memcmp(stroke->color, inherited, 3) != 0) put_color(file, "stroke", stroke->color);
    if (ink < 0.999 * area) fprintf(file, " stroke-opacity=\"%.3f\"", ink / area);
    put_dashes(file, stroke, length);
    fputs(" d=\"", file);
    put_line(file, points, stroke->count - stroke->closed, 1, stroke->closed);
    fputs("\"/>\n", file);
}

// `prefix` keeps the ids of a sheet's panels apart.
static void open_layer(FILE *file, const char *prefix, const char *kind, const char *name) {
    fprintf(file, "<g id=\"%s%s%s\" inkscape:groupmode=\"layer\" inkscape:label=\"%s%s\">\n", prefix, kind, name, kind,
            name);
}

static bool same_layer(const dp_stroke *a, const dp_stroke *b) {
    return a->type == b->type && a->visible == b->visible;
}

static bool put_strokes(FILE *file, const dp_drawing *drawing, const char *prefix, bool centerlines) {
    dp_stroke *strokes = dp_paint_order(drawing);
    if (!strokes) return false;
    dp_outline outline = {0};
    const dp_stroke *group = NULL; // the first stroke of the open group
    for (size_t i = 0; i < drawing->stroke_count && !outline.failed; i++) {
        const dp_stroke *stroke = &strokes[i];
        bool new_layer = !group || !same_layer(group, stroke);
        if (new_layer || strcmp(group->object, stroke->object) != 0) {
            if (group) fputs(new_layer ? "</g>\n</g>\n" : "</g>\n", file);
            if (new_layer) open_layer(file, prefix, dp_layer_prefix(stroke), dp_line_type_name(stroke->type));
            group = stroke;
            fputs("<g inkscape:label=\"", file);
            put_text(file, stroke->object);
            putc('"', file);
            (centerlines ? put_pen : put_fill)(file, stroke->color);
            fputs(">\n", file);
        }
        if (centerlines)
            put_centerline(file, stroke, group->color);
        else if (dp_outline_stroke(&outline, stroke))
            put_paths(file, &outline, group->color);
    }
    if (group) fputs("</g>\n</g>\n", file);
    free(strokes);
    dp_outline_free(&outline);
    return !outline.failed;
}

static void put_base64(FILE *file, const unsigned char *bytes, size_t count) {
    enum { CHUNK = 3 * 1024 }; // a multiple of three needs no padding
    char text[CHUNK / 3 * 4 + 1];
    for (size_t i = 0; i < count; i += CHUNK)
        if (b64_ntop(bytes + i, count - i < CHUNK ? count - i : CHUNK, text, sizeof text) > 0) fputs(text, file);
}

static bool put_underlay(FILE *file, const dp_drawing *drawing, const char *prefix) {
    dp_drawing bare = *drawing;
    bare.stroke_count = 0;
    dp_panel panel = {.drawing = &bare};
    dp_sheet sheet = dp_sheet_of(&panel);
    sheet.output.transparent = true;
    char *png = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&png, &size);
    if (!memory) return false;
    bool encoded = dp_write_png(&sheet, memory);
    encoded &= fclose(memory) == 0 && png;
    if (encoded) {
        open_layer(file, prefix, "", "underlay");
        fprintf(file, "<image width=\"%d\" height=\"%d\" xlink:href=\"data:image/png;base64,", bare.width, bare.height);
        put_base64(file, (const unsigned char *)png, size);
        fputs("\"/>\n</g>\n", file);
    }
    free(png);
    return encoded;
}

static bool put_drawing(FILE *file, const dp_sheet *sheet, const dp_panel *panel, const char *prefix) {
    const dp_drawing *drawing = panel->drawing;
    if (dp_panel_has_ground(sheet, panel)) put_ground(file, drawing->width, drawing->height, 0, drawing->ground);
    return (!drawing->underlay || put_underlay(file, drawing, prefix)) &&
           put_strokes(file, drawing, prefix, sheet->output.svg == DP_SVG_CENTERLINES);
}

static void put_caption(FILE *file, const dp_sheet *sheet, const dp_caption *caption) {
    static const char *const anchors[] = {"start", "middle", "end"};
    uint8_t gray = dp_label_gray(sheet);
    fprintf(file, "<text x=\"%g\" y=\"%g\" font-family=\"" DP_LABEL_FONT "\" font-size=\"%d\" text-anchor=\"%s\"",
            caption->x, caption->y, sheet->label_size, anchors[caption->align]);
    put_fill(file, (uint8_t[]){gray, gray, gray});
    putc('>', file);
    put_text(file, caption->text);
    fputs("</text>\n", file);
}

static bool put_panel(FILE *file, const dp_sheet *sheet, size_t index) {
    const dp_panel *panel = &sheet->panels[index];
    char prefix[32];
    snprintf(prefix, sizeof prefix, "panel%zu-", index + 1);
    fprintf(file, "<g id=\"%sall\" transform=\"translate(%d %d)\" inkscape:groupmode=\"layer\" inkscape:label=\"",
            prefix, panel->x, panel->y);
    put_text(file, panel->label ? panel->label : "panel");
    fputs("\">\n", file);
    if (!put_drawing(file, sheet, panel, prefix)) return false;
    v2 anchor = dp_label_anchor(sheet, panel);
    if (panel->label)
        put_caption(file, sheet, &(dp_caption){DP_MARK_LABELS, panel->label, anchor.x, anchor.y, DP_ALIGN_CENTER});
    fputs("</g>\n", file);
    return true;
}

static void put_marks(FILE *file, const dp_sheet *sheet, dp_mark_layer layer) {
    uint8_t gray = dp_label_gray(sheet);
    size_t written = 0;
    for (size_t i = 0; i < sheet->mark_count; i++) {
        const dp_mark *mark = &sheet->marks[i];
        if (mark->layer != layer) continue;
        if (written++ == 0) open_layer(file, "", "", dp_mark_layer_name(layer));
        fprintf(file, "<path fill=\"none\" stroke-width=\"%.3g\"", mark->width);
        put_color(file, "stroke", (uint8_t[]){gray, gray, gray});
        fputs(" d=\"", file);
        put_line(file, (const v2 *)mark->xy, mark->count, 1, dp_mark_is_closed(mark));
        fputs("\"/>\n", file);
    }
    for (size_t i = 0; i < sheet->caption_count; i++) {
        if (sheet->captions[i].layer != layer) continue;
        if (written++ == 0) open_layer(file, "", "", dp_mark_layer_name(layer));
        put_caption(file, sheet, &sheet->captions[i]);
    }
    if (written > 0) fputs("</g>\n", file);
}

static bool put_page(FILE *file, const dp_sheet *sheet) {
    if (!sheet->output.transparent) put_ground(file, sheet->width, sheet->height, 1, sheet->ground);
    for (size_t i = 0; i < sheet->panel_count; i++)
        if (!(dp_sheet_is_one_drawing(sheet) ? put_drawing(file, sheet, sheet->panels, "") : put_panel(file, sheet, i)))
            return false;
    for (dp_mark_layer layer = 0; layer < DP_MARK_LAYER_COUNT; layer++) put_marks(file, sheet, layer);
    return true;
}

// Plotting programs take a layer's pen from the number that starts its name.
static bool put_plot(FILE *file, const dp_sheet *sheet) {
    dp_plot plot;
    bool planned = dp_plot_sheet(&plot, sheet, DP_MAX_PENS, true);
    for (size_t i = 0; planned && i < plot.count; i++) {
        const dp_pen_layer *layer = &plot.layers[i];
        fprintf(file, "<g id=\"%s\" inkscape:groupmode=\"layer\" inkscape:label=\"%zu %s\" stroke-width=\"%.3g\"",
                layer->name, i + 1, layer->name, sheet->output.plotter.pen_width / sheet->mm_per_pixel);
        put_pen(file, layer->color);
        fputs(">\n", file);
        for (size_t k = 0; k < layer->paths.paths.count; k++) {
            bool closed = dp_path_is_closed(&layer->paths, k);
            fputs("<path d=\"", file);
            put_line(file, dp_path_points(&layer->paths, k), layer->paths.paths.items[k].count - closed,
                     1 / sheet->mm_per_pixel, closed);
            fputs("\"/>\n", file);
        }
        fputs("</g>\n", file);
    }
    dp_plot_free(&plot);
    return planned;
}

bool dp_write_svg(const dp_sheet *sheet, FILE *file) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\""
          " xmlns:inkscape=\"http://www.inkscape.org/namespaces/inkscape\"",
          file);
    if (sheet->mm_per_pixel == DP_SCREEN_MM_PER_PIXEL)
        fprintf(file, " width=\"%d\" height=\"%d\"", sheet->width, sheet->height);
    else
        fprintf(file, " width=\"%gmm\" height=\"%gmm\"", sheet->width * sheet->mm_per_pixel,
                sheet->height * sheet->mm_per_pixel);
    fprintf(file, " viewBox=\"0 0 %d %d\">\n", sheet->width, sheet->height);
    if (!(sheet->output.svg == DP_SVG_PLOT ? put_plot : put_page)(file, sheet)) return false;
    fputs("</svg>\n", file);
    return true;
}
