// Checking a page, choosing its format and writing its file.
#include "base/array.h"
#include "base/c_locale.h"
#include "base/error.h"
#include "export/formats.h"
#include "export/output.h"
#include "export/scale_bar.h"
#include "options/values.h"
#include "scene/camera.h"

#include <jansson.h>
#include <math.h>
#include <string.h>
#include <strings.h>

// Cairo's limits: its images' sides, and well within its fixed-point coordinates.
enum { MAX_SIDE = 32767, MAX_PIXELS_OFF_PAGE = 1000000 };
// Beyond this a float has no fraction left to tell a dash from a gap.
#define MAX_PERIODS 1e7f

typedef struct format {
    const char *extension;
    bool (*write)(const dp_sheet *sheet, FILE *file);
} format;

static const format formats[] = {{".svg", dp_write_svg},    {".png", dp_write_png}, {".json", dp_write_json},
                                 {".pdf", dp_write_pdf},    {".dxf", dp_write_dxf}, {".hpgl", dp_write_hpgl},
                                 {".gcode", dp_write_gcode}};

static const format *find_format(const char *path, dp_error *error) {
    const char *extension = strrchr(path, '.');
    char known[128] = "";
    for (size_t i = 0; i < DP_COUNT_OF(formats); i++) {
        if (extension && strcasecmp(extension, formats[i].extension) == 0) return &formats[i];
        dp_append(known, sizeof known, "%s%s", i ? ", " : "", formats[i].extension);
    }
    dp_set_error(error, DP_ERROR_OPTION, "%s: unknown output format: expected one of %s", path, known);
    return NULL;
}

static bool is_text(const char *text) {
    json_t *string = json_string(text); // refuses what is not UTF-8
    bool valid = string != NULL;
    json_decref(string);
    return valid;
}

static bool is_page(int width, int height, double mm_per_pixel) {
    return width >= 1 && width <= MAX_SIDE && height >= 1 && height <= MAX_SIDE && mm_per_pixel >= 1e-6 &&
           mm_per_pixel <= 1e3;
}

static bool is_place(float x, float y) {
    return fabsf(x) <= MAX_PIXELS_OFF_PAGE && fabsf(y) <= MAX_PIXELS_OFF_PAGE;
}

// Each comparison is false for NaN.
static const char *fault_of_stroke(const dp_stroke *stroke) {
    if (!dp_line_type_name(stroke->type)) return "an unknown type";
    if (!stroke->object || !is_text(stroke->object)) return "no object name in UTF-8";
    if (stroke->count < 2) return "fewer than two points";
    if (!(stroke->dash >= 0 && stroke->dash <= 1)) return "a dash outside 0 to 1";
    if (stroke->texture_count > DP_MOST_TEXTURES || !stroke->textures != !stroke->texture_count ||
        (stroke->textures && !stroke->blend))
        return "too many textures, or no blend between them";
    for (size_t i = 0; i < stroke->count; i++) {
        const double *xyz = &stroke->xyz[3 * i];
        if (!is_place(stroke->xy[2 * i], stroke->xy[2 * i + 1]))
            return "a point that is not finite or is far off the page";
        if (!isfinite(xyz[0]) || !isfinite(xyz[1]) || !isfinite(xyz[2])) return "a position that is not finite";
        if (!(stroke->width[i] >= 0 && stroke->width[i] <= MAX_SIDE)) return "a width that is out of range";
        if (!(stroke->opacity[i] >= 0 && stroke->opacity[i] <= 1.001f)) return "an opacity outside 0 to 1";
        if (!(fabsf(stroke->u[i]) <= MAX_PERIODS)) return "a texture coordinate that is out of range";
    }
    return NULL;
}

static bool check_panel(const dp_panel *panel, dp_error *error) {
    const dp_drawing *drawing = panel->drawing;
    if (!is_page(drawing->width, drawing->height, drawing->mm_per_pixel))
        return dp_fail(error, DP_ERROR_INPUT, "the drawing has no valid page size");
    if (labs(panel->x) > MAX_SIDE || labs(panel->y) > MAX_SIDE)
        return dp_fail(error, DP_ERROR_INPUT, "a panel is far off the sheet");
    if (panel->label && !is_text(panel->label)) return dp_fail(error, DP_ERROR_INPUT, "a label is not UTF-8");
    for (size_t i = 0; i < drawing->stroke_count; i++) {
        const char *fault = fault_of_stroke(&drawing->strokes[i]);
        if (fault) return dp_fail(error, DP_ERROR_INPUT, "stroke %zu has %s", i, fault);
    }
    return dp_camera_check(&drawing->camera, error);
}

static bool is_mark(const dp_mark *mark) {
    for (size_t i = 0; i < mark->count; i++)
        if (!is_place(mark->xy[2 * i], mark->xy[2 * i + 1])) return false;
    return (unsigned)mark->layer < DP_MARK_LAYER_COUNT && mark->count >= 2 && mark->width >= 0 &&
           mark->width <= MAX_SIDE;
}

static bool is_caption(const dp_caption *caption) {
    return (unsigned)caption->layer < DP_MARK_LAYER_COUNT && caption->text && is_text(caption->text) &&
           is_place(caption->x, caption->y) && (unsigned)caption->align <= DP_ALIGN_RIGHT;
}

// Fills in a plotter that was left zeroed.
static bool settle_output(dp_export *output, dp_error *error) {
    dp_options options = dp_options_default();
    if (output->plotter.pen_width == 0) output->plotter = options.output.plotter;
    options.output = *output;
    bool valid = dp_options_check(&options, error);
    dp_options_free(&options);
    return valid;
}

bool dp_sheet_check(const dp_sheet *sheet, dp_error *error) {
    for (size_t i = 0; i < sheet->mark_count; i++)
        if (!is_mark(&sheet->marks[i])) return dp_fail(error, DP_ERROR_INPUT, "mark %zu is not valid", i);
    for (size_t i = 0; i < sheet->caption_count; i++)
        if (!is_caption(&sheet->captions[i]))
            return dp_fail(error, DP_ERROR_INPUT, "a title or caption is not UTF-8, or has no valid place");
    if (sheet->scale.ratio != 0 && !(sheet->scale.ratio >= 1e-100 && sheet->scale.ratio <= 1e100))
        return dp_fail(error, DP_ERROR_INPUT, "the scale is out of range");
    for (size_t i = 0; i < sheet->panel_count; i++)
        if (!check_panel(&sheet->panels[i], error)) return false;
    return (is_page(sheet->width, sheet->height, sheet->mm_per_pixel) && sheet->label_size >= 0 &&
            sheet->label_size <= MAX_SIDE) ||
           dp_fail(error, DP_ERROR_INPUT, "the sheet has no valid page or label size");
}

static bool write_page(const format *chosen, dp_sheet sheet, FILE *file) {
    dp_pool pool = {0};
    bool written = dp_add_scale_bar(&sheet, &pool) && chosen->write(&sheet, file);
    dp_pool_free(&pool);
    return written;
}

static bool save(dp_sheet sheet, const char *path, dp_error *error) {
    const format *chosen = find_format(path, error);
    if (!chosen) return false;
    dp_error cause;
    if (!dp_sheet_check(&sheet, &cause) || !settle_output(&sheet.output, &cause))
        return dp_fail(error, cause.status, "%s: not written: %s", path, cause.message);
    dp_output output;
    if (!dp_output_open(&output, path, error)) return false;
    if (write_page(chosen, sheet, output.file) || ferror(output.file)) return dp_output_commit(&output, error);
    dp_output_discard(&output);
    return dp_fail(error, DP_ERROR_MEMORY, "%s: not written: out of memory", path);
}

bool dp_sheet_save(const dp_sheet *sheet, const char *path, dp_error *error) {
    locale_t locale = dp_enter_c_locale();
    bool saved = save(*sheet, path, error);
    dp_leave_c_locale(locale);
    return saved;
}

dp_sheet dp_sheet_of(const dp_panel *panel) {
    const dp_drawing *drawing = panel->drawing;
    return (dp_sheet){.width = drawing->width,
                      .height = drawing->height,
                      .mm_per_pixel = drawing->mm_per_pixel,
                      .ground = {drawing->ground[0], drawing->ground[1], drawing->ground[2]},
                      .panels = panel,
                      .panel_count = 1,
                      .scale = drawing->scale,
                      .output = drawing->output};
}

bool dp_drawing_save(const dp_drawing *drawing, const char *path, dp_error *error) {
    dp_panel panel = {.drawing = drawing};
    dp_sheet sheet = dp_sheet_of(&panel);
    return dp_sheet_save(&sheet, path, error);
}

bool dp_output_check(const char *path, dp_error *error) {
    return find_format(path, error) && dp_output_probe(path, error);
}
