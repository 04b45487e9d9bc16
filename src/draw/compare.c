// A sheet of line families at equal ink (Judd, Durand and Adelson 2007, "Qualitative evaluation").
#include "drypoint/compare.h"

#include "base/c_locale.h"
#include "base/error.h"
#include "base/pool.h"
#include "base/vector.h"

#include <stdio.h>

#define USUAL_LINES                                                                                                    \
    (DP_LINE_BIT(DP_LINE_APPARENT_RIDGE) | DP_LINE_BIT(DP_LINE_PEL) | DP_LINE_BIT(DP_LINE_SUGGESTIVE_CONTOUR) |        \
     DP_LINE_BIT(DP_LINE_RIDGE) | DP_LINE_BIT(DP_LINE_VALLEY) | DP_LINE_BIT(DP_LINE_LAPLACIAN) |                       \
     DP_LINE_BIT(DP_LINE_DEMARCATING))
#define SHADED_LINES (DP_LINE_BIT(DP_LINE_PEL) | DP_LINE_BIT(DP_LINE_ISOPHOTE))
#define OUTLINES (DP_LINE_BIT(DP_LINE_CONTOUR) | DP_LINE_BIT(DP_LINE_BORDER))

#define INK_TOLERANCE 0.02
// At this share of its automatic threshold, a family shows about all that it has.
#define LOWEST_THRESHOLD (1.0 / 64)
// A family with less than this share of the usual ink to give is shown short, rather than starve the others.
#define LEAST_SHARE (1.0 / 3)

enum { MAX_CELLS = 1 + DP_LINE_TYPE_COUNT + 2 * DP_SHADING_COUNT, MAX_SEARCH_STEPS = 16, LABEL_EMS = 21 };

typedef struct cell {
    dp_line_type type;
    dp_shading shading;
    double threshold; // of `drawing`; 0 if the family has none
    double ink;       // the family's visible length in `drawing`, in pixels
    bool adjustable;
    dp_drawing drawing;
    dp_drawing shown; // the same with other strokes
    char label[80];
} cell;

// The first cell is the shaded view.
typedef struct dp_comparison_storage {
    cell cells[MAX_CELLS];
    dp_panel panels[MAX_CELLS];
    int count;
    dp_pool pool;
} storage;

typedef struct easel {
    dp_model *model;
    dp_options options; // with a panel's size
    dp_camera camera;
    dp_error *error;
} easel;

static void choose_cells(storage *sheet, const dp_options *options, uint32_t shadings) {
    uint32_t lines = options->lines ? options->lines : shadings ? DP_LINE_BIT(DP_LINE_PEL) : USUAL_LINES;
    sheet->cells[sheet->count++] = (cell){.type = DP_LINE_CONTOUR, .shading = options->shading};
    for (dp_line_type type = 0; type < DP_LINE_TYPE_COUNT; type++) {
        uint32_t wanted = shadings && SHADED_LINES & DP_LINE_BIT(type) ? shadings : DP_SHADING_BIT(options->shading);
        for (dp_shading shading = 0; shading < DP_SHADING_COUNT; shading++)
            if (lines & DP_LINE_BIT(type) && wanted & DP_SHADING_BIT(shading))
                sheet->cells[sheet->count++] = (cell){.type = type, .shading = shading};
    }
}

typedef struct grid {
    int columns, rows;
    int width, height; // of a drawing
    int label_size;
} grid;

static grid grid_of(const dp_options *page, int count, int columns) {
    grid layout = {.columns = columns, .rows = (count + columns - 1) / columns, .width = page->width / columns};
    int row_height = page->height / layout.rows;
    layout.label_size = (int)fmin(fmin(row_height / 14.0, sqrt((double)page->width * page->height) / 64),
                                  (double)layout.width / LABEL_EMS);
    layout.height = row_height - DP_LABEL_HEIGHT * layout.label_size;
    // A camera that the user placed must show in each panel what it shows on the whole page.
    if (page->camera || !isnan(page->eye[0]) || page->ortho_height > 0)
        layout.height = (int)fmin(layout.height, (double)layout.width * page->height / page->width);
    return layout;
}

static double pixels_per_unit(const dp_camera *camera, int height) {
    if (camera->ortho_height > 0) return height / camera->ortho_height;
    double distance = d3_length(d3_sub(d3_load(camera->eye), d3_load(camera->target)));
    return height / (2 * distance * tan(dp_radians(camera->fov) / 2));
}

// Of the grids without an empty column, takes the one that shows the model largest.
static bool fit_grid(easel *work, const dp_scene *scene, const dp_options *page, int count, grid *best) {
    double largest = 0;
    for (int columns = 1; columns <= count; columns++) {
        grid layout = grid_of(page, count, columns);
        if ((columns - 1) * layout.rows >= count || layout.width < 1 || layout.height < 1) continue;
        dp_options options = *page;
        options.width = layout.width, options.height = layout.height;
        dp_camera camera;
        if (!dp_scene_camera(scene, &options, &camera, work->error)) return false;
        double scale = pixels_per_unit(&camera, layout.height);
        if (scale > largest) largest = scale, *best = layout, work->options = options, work->camera = camera;
    }
    return largest > 0 || dp_fail(work->error, DP_ERROR_OPTION, "invalid size: too small for %d panels", count);
}

static double visible_length(const dp_drawing *drawing, dp_line_type type) {
    double length = 0;
    for (size_t i = 0; i < drawing->stroke_count; i++) {
        const dp_stroke *stroke = &drawing->strokes[i];
        for (size_t k = 1; stroke->type == type && stroke->visible && k < stroke->count; k++)
            length += hypotf(stroke->xy[2 * k] - stroke->xy[2 * k - 2], stroke->xy[2 * k + 1] - stroke->xy[2 * k - 1]);
    }
    return length;
}

static bool draw_cell(const easel *work, cell *drawn, double threshold) {
    dp_options options = work->options;
    options.lines = OUTLINES | DP_LINE_BIT(drawn->type);
    // The surface is split at creases, so no family can draw them by itself.
    if (options.lines != OUTLINES) options.lines |= DP_LINE_BIT(DP_LINE_CREASE);
    if (d3_length(d3_load(options.section)) > 0) options.lines |= DP_LINE_BIT(DP_LINE_SECTION);
    options.shading = drawn->shading;
    options.threshold[drawn->type] = threshold;
    if (!dp_draw(work->model, &options, &work->camera, &drawn->drawing, work->error)) return false;
    drawn->threshold = drawn->drawing.report.threshold[drawn->type];
    drawn->ink = visible_length(&drawn->drawing, drawn->type);
    return true;
}

static int compare_numbers(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

// Among the cells that have a threshold and some ink, adjustable or not; 0 if there are none.
static double median_ink(const storage *sheet, bool adjustable) {
    double inks[MAX_CELLS];
    size_t count = 0;
    for (const cell *each = sheet->cells + 1; each < sheet->cells + sheet->count; each++)
        if (each->threshold > 0 && each->ink > 0 && each->adjustable == adjustable) inks[count++] = each->ink;
    qsort(inks, count, sizeof *inks, compare_numbers);
    return count ? (inks[(count - 1) / 2] + inks[count / 2]) / 2 : 0;
}

// Three digits, so that a label gives the threshold exactly.
static double round_threshold(double threshold) {
    double unit = pow(10, floor(log10(threshold)) - 2);
    return round(threshold / unit) * unit;
}

// A threshold, and the ink that it gives; NaN until that is known.
typedef struct trial {
    double threshold, ink;
} trial;

// Interpolates on a logarithmic scale, but keeps off the ends so that the bracket shrinks. With one end unknown, it
// takes ink to be inversely proportional.
static double next_threshold(trial low, trial high, double goal) {
    double span = log(high.threshold / low.threshold), share = (low.ink - goal) / (low.ink - high.ink);
    if (isnan(low.ink) && isnan(high.ink)) return round_threshold(sqrt(low.threshold * high.threshold));
    if (isnan(high.ink)) share = log(low.ink / goal) / span;
    if (isnan(low.ink)) share = 1 - log(goal / (high.ink + 0.1 * goal)) / span;
    return round_threshold(low.threshold * exp(span * fmin(fmax(share, 0.1), 0.9)));
}

// Ink falls as the threshold rises, though in steps, as whole strokes go: narrow a bracket, and keep the nearest.
static bool match_ink(const easel *work, cell *drawn, double automatic, double goal) {
    trial low = {automatic * LOWEST_THRESHOLD, NAN}, high = {automatic / LOWEST_THRESHOLD, NAN};
    double best = automatic, least_miss = INFINITY;
    for (int step = 0; step < MAX_SEARCH_STEPS; step++) {
        double threshold = next_threshold(low, high, goal);
        if (threshold <= low.threshold || threshold >= high.threshold)
            threshold = round_threshold(sqrt(low.threshold * high.threshold));
        if (threshold == low.threshold || threshold == high.threshold) break;
        if (!draw_cell(work, drawn, threshold)) return false;
        double miss = fabs(drawn->ink - goal);
        if (miss <= INK_TOLERANCE * goal) return true;
        if (miss <= least_miss) least_miss = miss, best = threshold;
        *(drawn->ink > goal ? &low : &high) = (trial){threshold, drawn->ink};
    }
    return draw_cell(work, drawn, best);
}

// Lowers the goal, within limits, to what every family can reach.
static bool find_reachable_ink(const easel *work, storage *sheet, const double *automatic, double *goal) {
    double usual = *goal;
    for (int i = 1; i < sheet->count; i++) {
        cell *each = &sheet->cells[i];
        if (!each->adjustable || each->ink >= *goal) continue;
        if (!draw_cell(work, each, automatic[i] * LOWEST_THRESHOLD)) return false;
        if (each->ink >= LEAST_SHARE * usual) *goal = fmin(*goal, each->ink);
    }
    return true;
}

static bool draw_at_equal_ink(const easel *work, storage *sheet, const dp_progress *progress, double *goal) {
    double automatic[MAX_CELLS] = {0};
    for (int i = 1; i < sheet->count; i++) {
        cell *each = &sheet->cells[i];
        double given = work->options.threshold[each->type];
        if (!dp_report_progress(progress, "drawing", (double)i / sheet->count, work->error) ||
            !draw_cell(work, each, given))
            return false;
        each->adjustable = each->threshold > 0 && given == DP_AUTO;
        automatic[i] = each->threshold;
    }
    *goal = median_ink(sheet, false);
    if (*goal == 0) {
        *goal = median_ink(sheet, true);
        if (!find_reachable_ink(work, sheet, automatic, goal)) return false;
    }
    for (int i = 1; *goal > 0 && i < sheet->count; i++)
        if (!dp_report_progress(progress, "matching ink", (double)i / sheet->count, work->error) ||
            (sheet->cells[i].adjustable && !match_ink(work, &sheet->cells[i], automatic[i], *goal)))
            return false;
    return true;
}

static bool draw_shaded_view(easel work, cell *shaded) {
    if (work.options.underlay == DP_UNDERLAY_NONE) work.options.underlay = DP_UNDERLAY_SHADING;
    if (!draw_cell(&work, shaded, DP_AUTO)) return false;
    shaded->shown = shaded->drawing;
    shaded->shown.stroke_count = 0;
    snprintf(shaded->label, sizeof shaded->label, "%s",
             work.options.underlay == DP_UNDERLAY_SHADING ? "shaded" : "curvature");
    return true;
}

static bool show_at_one_width(cell *drawn, float width, dp_pool *pool) {
    const dp_drawing *drawing = &drawn->drawing;
    size_t longest = 0;
    for (size_t i = 0; i < drawing->stroke_count; i++)
        if (drawing->strokes[i].count > longest) longest = drawing->strokes[i].count;
    dp_stroke *strokes = dp_pool_new(pool, dp_stroke, drawing->stroke_count);
    float *widths = dp_pool_new(pool, float, longest), *opacities = dp_pool_new(pool, float, longest);
    if (pool->failed) return false;
    for (size_t i = 0; i < longest; i++) widths[i] = width, opacities[i] = 1;
    for (size_t i = 0; i < drawing->stroke_count; i++) {
        strokes[i] = drawing->strokes[i];
        strokes[i].width = widths, strokes[i].opacity = opacities;
    }
    drawn->shown = *drawing;
    drawn->shown.strokes = strokes;
    return true;
}

static void write_label(cell *drawn, bool name_shading, double goal) {
    char remark[32] = "";
    locale_t locale = dp_enter_c_locale();
    if (drawn->ink == 0)
        snprintf(remark, sizeof remark, ": none");
    else if (drawn->adjustable && drawn->ink < 0.9 * goal)
        snprintf(remark, sizeof remark, ": %.0f%% of the ink", 100 * drawn->ink / goal);
    else if (drawn->threshold > 0)
        snprintf(remark, sizeof remark, " \u2265 %.3g", drawn->threshold);
    dp_leave_c_locale(locale);
    name_shading &= (SHADED_LINES & DP_LINE_BIT(drawn->type)) != 0;
    snprintf(drawn->label, sizeof drawn->label, "%s%s%s%s", dp_line_type_name(drawn->type), name_shading ? ", " : "",
             name_shading ? dp_shading_name(drawn->shading) : "", remark);
}

// Each row is centred, and so is the whole.
static dp_sheet lay_out(storage *sheet, const dp_options *page, grid layout) {
    int row_height = layout.height + DP_LABEL_HEIGHT * layout.label_size;
    for (int row = 0, i = 0; row < layout.rows; row++) {
        int in_row = row + 1 < layout.rows ? layout.columns : sheet->count - i;
        for (int column = 0; column < in_row; column++, i++)
            sheet->panels[i] = (dp_panel){.drawing = &sheet->cells[i].shown,
                                          .x = (page->width - in_row * layout.width) / 2 + column * layout.width,
                                          .y = (page->height - layout.rows * row_height) / 2 + row * row_height,
                                          .label = sheet->cells[i].label};
    }
    dp_sheet whole = dp_sheet_of(&sheet->panels[0]);
    whole.width = page->width, whole.height = page->height;
    whole.label_size = layout.label_size;
    whole.panel_count = (size_t)sheet->count;
    return whole;
}

static bool fill_sheet(easel *work, const dp_scene *scene, const dp_options *page, uint32_t shadings,
                       const dp_progress *progress, dp_comparison *comparison) {
    storage *sheet = comparison->storage;
    choose_cells(sheet, page, shadings);
    grid layout = {0};
    double goal;
    if (!fit_grid(work, scene, page, sheet->count, &layout) || !draw_shaded_view(*work, &sheet->cells[0]) ||
        !draw_at_equal_ink(work, sheet, progress, &goal))
        return false;
    float width = (float)(page->line_width * fmax(0.8, sqrt((double)layout.width * layout.height) / 600));
    for (int i = 1; i < sheet->count; i++) {
        if (!show_at_one_width(&sheet->cells[i], width, &sheet->pool)) return dp_fail_memory(work->error);
        write_label(&sheet->cells[i], shadings || page->shading != DP_SHADING_DIFFUSE, goal);
    }
    comparison->sheet = lay_out(sheet, page, layout);
    return true;
}

bool dp_compare(dp_model *model, const dp_scene *scene, const dp_options *options, uint32_t shadings,
                const dp_progress *progress, dp_comparison *comparison, dp_error *error) {
    dp_comparison_free(comparison);
    if (!dp_options_check(options, error)) return false;
    if (options->scale > 0) return dp_fail(error, DP_ERROR_OPTION, "scale: a comparison always fits the page");
    if (shadings >> DP_SHADING_COUNT) return dp_fail(error, DP_ERROR_OPTION, "invalid set of shadings");
    if (shadings && options->lines && !(options->lines & SHADED_LINES))
        return dp_fail(error, DP_ERROR_OPTION, "comparing shadings needs pel or isophote among the lines");
    comparison->storage = calloc(1, sizeof *comparison->storage);
    if (!comparison->storage) return dp_fail_memory(error);
    easel work = {.model = model, .error = error};
    if (fill_sheet(&work, scene, options, shadings, progress, comparison)) return true;
    dp_comparison_free(comparison);
    return false;
}

void dp_comparison_free(dp_comparison *comparison) {
    storage *sheet = comparison->storage;
    if (sheet) {
        for (int i = 0; i < sheet->count; i++) dp_drawing_free(&sheet->cells[i].drawing);
        dp_pool_free(&sheet->pool);
        free(sheet);
    }
    *comparison = (dp_comparison){0};
}
