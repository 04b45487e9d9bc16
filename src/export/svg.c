// Strokes as filled outlines, in an Inkscape layer for each family and a group for each object.
#include "export/decimal.h"
#include "export/formats.h"
#include "export/outline.h"
#include "export/paint.h"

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

static void put_fill(FILE *file, const uint8_t *color) {
    fprintf(file, " fill=\"#%02x%02x%02x\"", color[0], color[1], color[2]);
}

static void put_ground(FILE *file, int width, int height, const uint8_t *color) {
    fprintf(file, "<rect inkscape:label=\"ground\" width=\"%d\" height=\"%d\"", width, height);
    put_fill(file, color);
    fputs("/>\n", file);
}

// A minus sign is separator enough.
static void put_hundredths(FILE *file, long value, bool separate) {
    if (separate && value >= 0) putc_unlocked(' ', file);
    dp_put_decimal(file, value, 2, false);
}

// Steps are taken between rounded points, so that rounding does not add up.
static void put_ring(FILE *file, const v2 *points, size_t count) {
    long x = 0, y = 0;
    const char *commands = "Ml";
    for (size_t i = 0; i < count; i++) {
        long dx = lrint(points[i].x * 100.0) - x, dy = lrint(points[i].y * 100.0) - y;
        if (i > 0 && dx == 0 && dy == 0) continue;
        bool continues = !*commands;
        if (!continues) putc_unlocked(*commands++, file);
        put_hundredths(file, dx, continues);
        put_hundredths(file, dy, true);
        x += dx, y += dy;
    }
    putc_unlocked('z', file);
}

static void put_paths(FILE *file, const dp_outline *outline, const uint8_t *color, const uint8_t *inherited) {
    for (size_t i = 0; i < outline->rings.count; i++) {
        const dp_ring *ring = &outline->rings.items[i];
        if (i == 0 || dp_ring_ends_fill(outline, i - 1)) {
            fputs("<path", file);
            if (memcmp(color, inherited, 3) != 0) put_fill(file, color);
            if (ring->opacity < 1) fprintf(file, " fill-opacity=\"%.3f\"", ring->opacity);
            fputs(" d=\"", file);
        }
        size_t start = dp_ring_start(outline, i);
        put_ring(file, outline->points.items + start, ring->end - start);
        if (dp_ring_ends_fill(outline, i)) fputs("\"/>\n", file);
    }
}

// `prefix` keeps the ids of a sheet's panels apart.
static void open_layer(FILE *file, const char *prefix, const char *kind, const char *name) {
    fprintf(file, "<g id=\"%s%s%s\" inkscape:groupmode=\"layer\" inkscape:label=\"%s%s\">\n", prefix, kind, name, kind,
            name);
}

static bool same_layer(const dp_stroke *a, const dp_stroke *b) {
    return a->type == b->type && a->visible == b->visible;
}

static bool put_strokes(FILE *file, const dp_drawing *drawing, const char *prefix) {
    dp_stroke *strokes = dp_paint_order(drawing);
    if (!strokes) return false;
    dp_outline outline = {0};
    const dp_stroke *group = NULL; // the first stroke of the open group
    for (size_t i = 0; i < drawing->stroke_count && dp_outline_stroke(&outline, &strokes[i]); i++) {
        const dp_stroke *stroke = &strokes[i];
        bool new_layer = !group || !same_layer(group, stroke);
        if (new_layer || strcmp(group->object, stroke->object) != 0) {
            if (group) fputs(new_layer ? "</g>\n</g>\n" : "</g>\n", file);
            if (new_layer) open_layer(file, prefix, stroke->visible ? "" : "hidden-", dp_line_type_name(stroke->type));
            group = stroke;
            fputs("<g inkscape:label=\"", file);
            put_text(file, stroke->object);
            putc('"', file);
            put_fill(file, stroke->color);
            fputs(">\n", file);
        }
        put_paths(file, &outline, stroke->color, group->color);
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

static bool put_drawing(FILE *file, const dp_drawing *drawing, const char *prefix) {
    put_ground(file, drawing->width, drawing->height, drawing->ground);
    return (!drawing->underlay || put_underlay(file, drawing, prefix)) && put_strokes(file, drawing, prefix);
}

static bool put_panel(FILE *file, const dp_sheet *sheet, size_t index) {
    const dp_panel *panel = &sheet->panels[index];
    char prefix[32];
    snprintf(prefix, sizeof prefix, "panel%zu-", index + 1);
    fprintf(file, "<g id=\"%sall\" transform=\"translate(%d %d)\" inkscape:groupmode=\"layer\" inkscape:label=\"",
            prefix, panel->x, panel->y);
    put_text(file, panel->label ? panel->label : "panel");
    fputs("\">\n", file);
    if (!put_drawing(file, panel->drawing, prefix)) return false;
    if (panel->label) {
        v2 anchor = dp_label_anchor(sheet, panel);
        uint8_t gray = dp_label_gray(sheet);
        fprintf(file,
                "<text x=\"%g\" y=\"%g\" font-family=\"" DP_LABEL_FONT "\" font-size=\"%d\" text-anchor=\"middle\"",
                anchor.x, anchor.y, sheet->label_size);
        put_fill(file, (uint8_t[]){gray, gray, gray});
        putc('>', file);
        put_text(file, panel->label);
        fputs("</text>\n", file);
    }
    fputs("</g>\n", file);
    return true;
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
    if (dp_sheet_is_one_drawing(sheet)) {
        if (!put_drawing(file, sheet->panels[0].drawing, "")) return false;
    } else {
        put_ground(file, sheet->width, sheet->height, sheet->ground);
        for (size_t i = 0; i < sheet->panel_count; i++)
            if (!put_panel(file, sheet, i)) return false;
    }
    fputs("</svg>\n", file);
    return true;
}
