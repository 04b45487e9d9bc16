// A drawing as data. The arrays are streamed, since a tree of every number would cost more than the drawing.
#include "export/decimal.h"
#include "export/formats.h"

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

static bool put_stroke(FILE *file, const dp_stroke *stroke) {
    fprintf(file, "{\"id\": %u, \"type\": \"%s\", ", stroke->id, dp_line_type_name(stroke->type));
    if (stroke->bend != DP_BEND_NONE)
        fprintf(file, "\"bend\": \"%s\", ", stroke->bend == DP_BEND_RIDGE ? "ridge" : "valley");
    fputs("\"object\": ", file);
    if (!put_string(file, stroke->object)) return false;
    fprintf(file, ", \"visible\": %s, \"xy\": [", stroke->visible ? "true" : "false");
    for (size_t i = 0; i < stroke->count; i++) {
        fputs(i > 0 ? ",[" : "[", file);
        put_float(file, stroke->xy[2 * i]);
        putc(',', file);
        put_float(file, stroke->xy[2 * i + 1]);
        putc(']', file);
    }
    fputs("], \"xyz\": [", file);
    for (size_t i = 0; i < stroke->count; i++) {
        if (i > 0) putc(',', file);
        put_point(file, &stroke->xyz[3 * i]);
    }
    putc(']', file);
    put_floats(file, "width", stroke->width, stroke->count);
    put_floats(file, "opacity", stroke->opacity, stroke->count);
    put_floats(file, "u", stroke->u, stroke->count);
    putc('}', file);
    return true;
}

static void put_camera(FILE *file, const dp_camera *camera) {
    fputs("{\"eye\": ", file);
    put_point(file, camera->eye);
    fputs(", \"target\": ", file);
    put_point(file, camera->target);
    fputs(", \"up\": ", file);
    put_point(file, camera->up);
    if (camera->ortho_height > 0)
        fprintf(file, ", \"ortho_height\": %.17g}", camera->ortho_height);
    else
        fprintf(file, ", \"fov\": %.17g}", camera->fov);
}

static void open_page(FILE *file, const char *kind, int width, int height) {
    fprintf(file, "{\"format\": \"drypoint-%s\", \"version\": 1, \"width\": %d, \"height\": %d,\n", kind, width,
            height);
}

static bool put_drawing(FILE *file, const dp_drawing *drawing) {
    open_page(file, "drawing", drawing->width, drawing->height);
    fputs(" \"camera\": ", file);
    put_camera(file, &drawing->camera);
    fputs(",\n \"strokes\": [", file);
    for (size_t i = 0; i < drawing->stroke_count; i++) {
        fputs(i > 0 ? ",\n  " : "\n  ", file);
        if (!put_stroke(file, &drawing->strokes[i])) return false;
    }
    fputs("]}\n", file);
    return true;
}

bool dp_write_json(const dp_sheet *sheet, FILE *file) {
    if (dp_sheet_is_one_drawing(sheet)) return put_drawing(file, sheet->panels[0].drawing);
    open_page(file, "sheet", sheet->width, sheet->height);
    fputs(" \"panels\": [", file);
    for (size_t i = 0; i < sheet->panel_count; i++) {
        const dp_panel *panel = &sheet->panels[i];
        fprintf(file, "%s\n{\"x\": %d, \"y\": %d, \"label\": ", i > 0 ? "," : "", panel->x, panel->y);
        if (!put_string(file, panel->label ? panel->label : "")) return false;
        fputs(", \"drawing\":\n", file);
        if (!put_drawing(file, panel->drawing)) return false;
        putc('}', file);
    }
    fputs("]}\n", file);
    return true;
}
