// DXF release 12, which every CAD and laser program reads: a layer of polylines for each pen, and text as text.
#include "export/decimal.h"
#include "export/formats.h"
#include "export/paint.h"
#include "export/plot.h"

#include <string.h>

static void put_point(FILE *file, const dp_sheet *sheet, int code, v2 point) {
    dp_steps at = dp_machine_steps(sheet, point, 1000, false);
    fprintf(file, "%d\n", code);
    dp_put_decimal(file, at.x, 3, true);
    fprintf(file, "\n%d\n", code + 10);
    dp_put_decimal(file, at.y, 3, true);
    putc('\n', file);
}

static void put_header(FILE *file, const dp_sheet *sheet, v2 page) {
    fputs("0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1009\n9\n$INSUNITS\n70\n4\n9\n$MEASUREMENT\n70\n1\n", file);
    static const char *const corners[] = {"LIMMIN", "LIMMAX", "EXTMIN", "EXTMAX"};
    for (int i = 0; i < 4; i++) {
        fprintf(file, "9\n$%s\n", corners[i]);
        put_point(file, sheet, 10, i % 2 ? (v2){page.x, 0} : (v2){0, page.y});
    }
    fputs("0\nENDSEC\n", file);
}

// Laser programs tell layers apart by colour, so each has its own. Colour 7 is black on paper.
static void put_layer(FILE *file, const char *name, size_t index) {
    static const int colors[] = {7, 5, 1, 3, 6, 4, 30, 8};
    fprintf(file, "0\nLAYER\n2\n%s\n70\n0\n62\n%d\n6\nCONTINUOUS\n", name,
            index < DP_COUNT_OF(colors) ? colors[index] : 32 + 6 * (int)(index - DP_COUNT_OF(colors)));
}

static bool needs_text_layer(const dp_sheet *sheet, const dp_plot *plot, dp_mark_layer layer) {
    for (size_t i = 0; i < plot->count; i++)
        if (strcmp(plot->layers[i].name, dp_mark_layer_name(layer)) == 0) return false;
    dp_caption caption;
    for (size_t i = 0; dp_next_text(sheet, &i, &caption);)
        if (caption.layer == layer) return true;
    return false;
}

static void put_tables(FILE *file, const dp_sheet *sheet, const dp_plot *plot) {
    fprintf(file,
            "0\nSECTION\n2\nTABLES\n0\nTABLE\n2\nLTYPE\n70\n1\n"
            "0\nLTYPE\n2\nCONTINUOUS\n70\n0\n3\nSolid line\n72\n65\n73\n0\n40\n0\n0\nENDTAB\n"
            "0\nTABLE\n2\nLAYER\n70\n%zu\n",
            plot->count + DP_MARK_LAYER_COUNT);
    for (size_t i = 0; i < plot->count; i++) put_layer(file, plot->layers[i].name, i);
    for (dp_mark_layer layer = 0; layer < DP_MARK_LAYER_COUNT; layer++)
        if (needs_text_layer(sheet, plot, layer)) put_layer(file, dp_mark_layer_name(layer), 0);
    fputs("0\nENDTAB\n0\nENDSEC\n", file);
}

static void put_polyline(FILE *file, const dp_sheet *sheet, const dp_pen_layer *layer, size_t path) {
    bool closed = dp_path_is_closed(&layer->paths, path);
    fprintf(file, "0\nPOLYLINE\n8\n%s\n66\n1\n10\n0\n20\n0\n30\n0\n70\n%d\n", layer->name, closed);
    for (size_t i = 0; i < layer->paths.paths.items[path].count - closed; i++) {
        fprintf(file, "0\nVERTEX\n8\n%s\n", layer->name);
        put_point(file, sheet, 10, dp_path_points(&layer->paths, path)[i]);
    }
    fprintf(file, "0\nSEQEND\n8\n%s\n", layer->name);
}

// A value is one line of ASCII, in which '%', '^' and '\' start codes. The text is valid UTF-8.
static void put_string(FILE *file, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        int more = (*c >= 0xc0) + (*c >= 0xe0) + (*c >= 0xf0);
        unsigned code = *c++ & (more ? 0x3fu >> more : 0x7f);
        while (more-- > 0) code = code << 6 | (*c++ & 0x3f);
        if (code > 0xffff) code = '?';
        if (code > '~' || code == '\\' || code == '^' || (code == '%' && *c == '%'))
            fprintf(file, "\\U+%04X", code);
        else
            putc(code < ' ' ? ' ' : (int)code, file);
    }
}

static void put_text(FILE *file, const dp_sheet *sheet, const dp_caption *caption) {
    v2 place = v2_scale((v2){caption->x, caption->y}, (float)sheet->mm_per_pixel);
    fprintf(file, "0\nTEXT\n8\n%s\n", dp_mark_layer_name(caption->layer));
    put_point(file, sheet, 10, place);
    fprintf(file, "40\n%.3f\n1\n", DP_CAP_HEIGHT * sheet->label_size * sheet->mm_per_pixel);
    put_string(file, caption->text);
    fprintf(file, "\n72\n%d\n", (int)caption->align);
    put_point(file, sheet, 11, place);
}

bool dp_write_dxf(const dp_sheet *sheet, FILE *file) {
    dp_plot plot;
    bool planned = dp_plot_sheet(&plot, sheet, DP_MAX_PENS, false);
    if (planned) {
        put_header(file, sheet, plot.page);
        put_tables(file, sheet, &plot);
        fputs("0\nSECTION\n2\nENTITIES\n", file);
        for (size_t i = 0; i < plot.count; i++)
            for (size_t k = 0; k < plot.layers[i].paths.paths.count; k++) put_polyline(file, sheet, &plot.layers[i], k);
        dp_caption caption;
        for (size_t i = 0; dp_next_text(sheet, &i, &caption);) put_text(file, sheet, &caption);
        fputs("0\nENDSEC\n0\nEOF\n", file);
    }
    dp_plot_free(&plot);
    return planned;
}
