// A drawing as data. The arrays are streamed, since a tree of every number would cost more than the drawing.
#include "export/decimal.h"
#include "export/formats.h"
#include "export/paint.h"
#include "scene/camera_file.h"

#include <jansson.h>
#include <math.h>

static bool put_string(FILE *file, const char *text) {
    json_t *string = json_string(text);
    bool written = string && json_dumpf(string, file, JSON_ENCODE_ANY) == 0;
    json_decref(string);
    return written;
}

// Seventeen digits give back the same double.
static void put_point(FILE *file, const double *xyz) {
    fprintf(file, "[%.17g,%.17g,%.17g]", xyz[0], xyz[1], xyz[2]);
}

static void put_float(FILE *file, float value) {
    dp_put_decimal(file, llrint(value * 1e4), 4, true);
}

static void put_floats(FILE *file, const char *key, const float *values, size_t count) {
    fprintf(file, ", \"%s\": [", key);
    for (size_t i = 0; i < count; i++) {
        if (i > 0) putc(',', file);
        put_float(file, values[i]);
    }
    putc(']', file);
}

static void put_xy(FILE *file, const float *xy, size_t count) {
    fputs("\"xy\": [", file);
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? ",[" : "[", file);
        put_float(file, xy[2 * i]);
        putc(',', file);
        put_float(file, xy[2 * i + 1]);
        putc(']', file);
    }
    putc(']', file);
}

static void put_color(FILE *file, const char *before, const uint8_t *color) {
    fprintf(file, "%s\"#%02x%02x%02x\"", before, color[0], color[1], color[2]);
}

static void put_paint(FILE *file, const dp_drawing *drawing, const dp_stroke *stroke) {
    put_color(file, ", \"color\": ", stroke->color);
    for (size_t i = 0; stroke->colors && i < stroke->count; i++)
        put_color(file, i > 0 ? "," : ", \"colors\": [", stroke->colors + 3 * i);
    if (stroke->colors) putc(']', file);
    if (stroke->dash < 1) fputs(", \"dash\": ", file), put_float(file, stroke->dash);
    if (stroke->annotation) fprintf(file, ", \"annotation\": %u", stroke->annotation);
    if (!stroke->textures) return;
    for (size_t i = 0; i < stroke->texture_count; i++)
        fprintf(file, "%s%td", i > 0 ? "," : ", \"textures\": [", stroke->textures + i - drawing->textures);
    putc(']', file);
    put_floats(file, "blend", stroke->blend, stroke->count);
}

static void put_texture(FILE *file, const dp_texture *texture) {
    fprintf(file, "{\"type\": \"%s\"", texture->rows ? "image" : texture->dash_count ? "dashes" : "solid");
    if (texture->dash_count) put_floats(file, "ends", texture->dash_ends, texture->dash_count);
    for (size_t row = 0; row < texture->rows; row++) {
        fputs(row > 0 ? ", \"" : ", \"rows\": [\"", file);
        for (size_t i = 0; i < texture->columns; i++) fprintf(file, "%02x", texture->ink[row * texture->columns + i]);
        putc('"', file);
    }
    fputs(texture->rows ? "]}" : "}", file);
}

static bool put_stroke(FILE *file, const dp_drawing *drawing, const dp_stroke *stroke) {
    fprintf(file, "{\"id\": %u, \"type\": \"%s\", ", stroke->id, dp_line_type_name(stroke->type));
    if (stroke->bend != DP_BEND_NONE)
        fprintf(file, "\"bend\": \"%s\", ", stroke->bend == DP_BEND_RIDGE ? "ridge" : "valley");
    fputs("\"object\": ", file);
    if (!put_string(file, stroke->object)) return false;
    fprintf(file, ", \"visible\": %s, ", stroke->visible ? "true" : "false");
    put_xy(file, stroke->xy, stroke->count);
    fputs(", \"xyz\": [", file);
    for (size_t i = 0; i < stroke->count; i++) {
        if (i > 0) putc(',', file);
        put_point(file, &stroke->xyz[3 * i]);
    }
    putc(']', file);
    put_floats(file, "width", stroke->width, stroke->count);
    put_floats(file, "opacity", stroke->opacity, stroke->count);
    put_floats(file, "u", stroke->u, stroke->count);
    put_paint(file, drawing, stroke);
    putc('}', file);
    return true;
}

static bool put_member(FILE *file, const char *before, json_t *value) {
    bool written = value && fputs(before, file) != EOF && json_dumpf(value, file, 0) == 0;
    json_decref(value);
    return written;
}

static void open_page(FILE *file, const char *kind, int width, int height) {
    fprintf(file, "{\"format\": \"drypoint-%s\", \"version\": 1, \"width\": %d, \"height\": %d,\n", kind, width,
            height);
}

static void put_mark(FILE *file, const dp_mark *mark) {
    fprintf(file, "{\"layer\": \"%s\", \"width\": %g, ", dp_mark_layer_name(mark->layer), mark->width);
    put_xy(file, mark->xy, mark->count);
    putc('}', file);
}

static bool put_caption(FILE *file, const dp_caption *caption, int size) {
    static const char *const alignments[] = {"left", "center", "right"};
    fprintf(file, "{\"layer\": \"%s\", \"x\": %g, \"y\": %g, \"size\": %d, \"align\": \"%s\", \"text\": ",
            dp_mark_layer_name(caption->layer), caption->x, caption->y, size, alignments[caption->align]);
    return put_string(file, caption->text) && putc('}', file) != EOF;
}

// What a page holds besides its drawings, if anything.
static bool put_furniture(FILE *file, const dp_sheet *sheet) {
    if (sheet->scale.ratio > 0)
        fprintf(file, " \"scale\": %.12g, \"mm_per_pixel\": %.12g,\n", sheet->scale.ratio, sheet->mm_per_pixel);
    for (size_t i = 0; i < sheet->mark_count; i++) {
        fputs(i > 0 ? "  " : " \"marks\": [\n  ", file);
        put_mark(file, &sheet->marks[i]);
        fputs(i + 1 < sheet->mark_count ? ",\n" : "],\n", file);
    }
    for (size_t i = 0; i < sheet->caption_count; i++) {
        fputs(i > 0 ? "  " : " \"captions\": [\n  ", file);
        if (!put_caption(file, &sheet->captions[i], sheet->label_size)) return false;
        fputs(i + 1 < sheet->caption_count ? ",\n" : "],\n", file);
    }
    return true;
}

// `page` is the sheet that shows just this drawing, or NULL for a panel.
static bool put_drawing(FILE *file, const dp_drawing *drawing, const dp_sheet *page) {
    open_page(file, "drawing", drawing->width, drawing->height);
    if (page && !put_furniture(file, page)) return false;
    const dp_camera *camera = &drawing->camera;
    if (!put_member(file, " \"camera\": ", dp_json_of_camera(camera)) ||
        !put_member(file, ",\n \"pinhole\": ",
                    dp_json_of_pinhole(camera, drawing->width, drawing->height, drawing->output.convention)))
        return false;
    put_color(file, ",\n \"ground\": ", drawing->ground);
    for (size_t i = 0; i < drawing->texture_count; i++) {
        fputs(i > 0 ? ",\n  " : ",\n \"textures\": [\n  ", file);
        put_texture(file, drawing->textures + i);
    }
    if (drawing->texture_count) putc(']', file);
    fputs(",\n \"strokes\": [", file);
    for (size_t i = 0; i < drawing->stroke_count; i++) {
        fputs(i > 0 ? ",\n  " : "\n  ", file);
        if (!put_stroke(file, drawing, &drawing->strokes[i])) return false;
    }
    fputs("]}\n", file);
    return true;
}

bool dp_write_json(const dp_sheet *sheet, FILE *file) {
    if (dp_sheet_is_one_drawing(sheet)) return put_drawing(file, sheet->panels[0].drawing, sheet);
    open_page(file, "sheet", sheet->width, sheet->height);
    if (!put_furniture(file, sheet)) return false;
    fputs(" \"panels\": [", file);
    for (size_t i = 0; i < sheet->panel_count; i++) {
        const dp_panel *panel = &sheet->panels[i];
        fprintf(file, "%s\n{\"x\": %d, \"y\": %d, \"label\": ", i > 0 ? "," : "", panel->x, panel->y);
        if (!put_string(file, panel->label ? panel->label : "")) return false;
        fputs(", \"drawing\":\n", file);
        if (!put_drawing(file, panel->drawing, NULL)) return false;
        putc('}', file);
    }
    fputs("]}\n", file);
    return true;
}
