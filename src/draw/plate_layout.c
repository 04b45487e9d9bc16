// Views stand centred in the cells of a grid. Those in a row or a column share an extent, and so are aligned.
#include "draw/plate_layout.h"

#include <string.h>

enum { MAX_CELLS = 5 }; // along a side

// In ems.
static const double PADDING = 0.4, MARK_PADDING = 1.5, LETTER_WIDTH = 0.6, MOST_SPREAD = 3;
static const double GAPS[2] = {1.2, 1}; // between columns, and between rows

typedef struct arrangement {
    dp_layout layout;
    double worth;                // of a scale in it, beside one in the best
    const char *rows[MAX_CELLS]; // a letter of LETTERS for each view
} arrangement;

static const char LETTERS[] = "FBLRTUIS"; // in the order of dp_side

// The best of each layout comes first.
static const arrangement arrangements[] = {
    {DP_LAYOUT_FIND, 1, {".T", "LFRBS", ".U"}},         {DP_LAYOUT_FIND, 0.95, {".T", "LFRB", ".US"}},
    {DP_LAYOUT_FIND, 0.85, {".T", "LFR", ".U", ".BS"}}, {DP_LAYOUT_FIRST_ANGLE, 1, {"FLS", "TI"}},
    {DP_LAYOUT_FIRST_ANGLE, 0.9, {"FLSI", "T"}},        {DP_LAYOUT_FIRST_ANGLE, 0.7, {"FLS", "T"}},
    {DP_LAYOUT_FIRST_ANGLE, 0.68, {"FL", "TS"}},        {DP_LAYOUT_THIRD_ANGLE, 1, {"TI", "FRS"}},
    {DP_LAYOUT_THIRD_ANGLE, 0.9, {"T", "FRSI"}},        {DP_LAYOUT_THIRD_ANGLE, 0.7, {"T", "FRS"}},
    {DP_LAYOUT_THIRD_ANGLE, 0.68, {"TS", "FR"}},
};

// Index 0 is across the page and 1 down it.
typedef struct grid {
    int cell_of[DP_SIDE_COUNT][2]; // -1 for a view that is not shown
    double panels[DP_SIDE_COUNT][2];
    double cells[2][MAX_CELLS]; // 0 where empty; a row's labels are not counted
    int filled[2];
    double spare[2];
} grid;

static void find_cells(const dp_plate_page *page, const arrangement *chosen, grid *g) {
    memset(g->cell_of, -1, sizeof g->cell_of);
    for (int row = 0; row < MAX_CELLS && chosen->rows[row]; row++)
        for (int column = 0; chosen->rows[row][column]; column++) {
            const char *letter = strchr(LETTERS, chosen->rows[row][column]);
            if (letter && page->views[letter - LETTERS].label)
                g->cell_of[letter - LETTERS][0] = column, g->cell_of[letter - LETTERS][1] = row;
        }
}

// A whole row or column makes room for a mark, so that its labels stay level.
static double padding(const dp_plate_page *page, const grid *g, int side, int axis) {
    for (int other = 0; other < DP_SIDE_COUNT; other++)
        if (page->views[other].marked && g->cell_of[other][axis] == g->cell_of[side][axis]) return MARK_PADDING;
    return PADDING;
}

static double label_room(const dp_plate_page *page, int axis) {
    return axis == 1 ? DP_LABEL_HEIGHT * page->em : 0;
}

// Panels have even sizes, so that centring them needs no half pixel.
static grid measure(const dp_plate_page *page, const arrangement *chosen, double scale) {
    grid g = {0};
    find_cells(page, chosen, &g);
    for (int axis = 0; axis < 2; axis++) {
        for (int side = 0; side < DP_SIDE_COUNT; side++) {
            if (g.cell_of[side][axis] < 0) continue;
            const dp_plate_view *view = &page->views[side];
            double size = view->span[axis] * scale + 2 * padding(page, &g, side, axis) * page->em;
            if (axis == 0) size = fmax(size, LETTER_WIDTH * page->em * (double)strlen(view->label));
            g.panels[side][axis] = 2 * ceil(size / 2);
            double *cell = &g.cells[axis][g.cell_of[side][axis]];
            *cell = fmax(*cell, g.panels[side][axis]);
        }
        double gap = GAPS[axis] * page->em;
        g.spare[axis] = (1 - 2 * DP_MARGIN) * page->size[axis] + gap;
        for (int i = 0; i < MAX_CELLS; i++)
            if (g.cells[axis][i] > 0)
                g.filled[axis]++, g.spare[axis] -= g.cells[axis][i] + label_room(page, axis) + gap;
    }
    return g;
}

static bool fits(const dp_plate_page *page, const arrangement *chosen, double scale) {
    grid g = measure(page, chosen, scale);
    return chosen->layout == page->layout && g.spare[0] >= 0 && g.spare[1] >= 0;
}

static double largest_scale(const dp_plate_page *page, const arrangement *chosen) {
    const double *front = page->views[DP_SIDE_FRONT].span, *top = page->views[DP_SIDE_TOP].span;
    double low = 0, high = fmax(page->size[0], page->size[1]) / fmax(fmax(front[0], front[1]), top[1]);
    for (int step = 0; step < 40; step++) {
        double middle = (low + high) / 2;
        *(fits(page, chosen, middle) ? &low : &high) = middle;
    }
    return low;
}

double dp_plate_largest_scale(const dp_plate_page *page, bool handsome) {
    double best = 0, best_merit = 0;
    for (size_t i = 0; i < DP_COUNT_OF(arrangements); i++) {
        double scale = largest_scale(page, &arrangements[i]), merit = scale * (handsome ? arrangements[i].worth : 1);
        if (merit > best_merit) best = scale, best_merit = merit;
    }
    return best;
}

// Spare room widens the gaps, up to a point, and the rest goes round the whole.
static void place_along(dp_plate_page *page, const grid *g, int axis) {
    double spread = fmin(g->spare[axis] / (g->filled[axis] + 1), MOST_SPREAD * page->em);
    double at = DP_MARGIN * page->size[axis] + (g->spare[axis] - spread * (g->filled[axis] - 1)) / 2;
    for (int i = 0; i < MAX_CELLS; i++) {
        double cell = g->cells[axis][i];
        for (int side = 0; side < DP_SIDE_COUNT; side++) {
            if (g->cell_of[side][axis] != i) continue;
            dp_plate_view *view = &page->views[side];
            view->placed = true;
            view->size[axis] = (int)g->panels[side][axis];
            view->corner[axis] = (int)(round(at) + (cell - g->panels[side][axis]) / 2);
        }
        if (cell > 0) at += cell + label_room(page, axis) + GAPS[axis] * page->em + spread;
    }
}

void dp_plate_arrange(dp_plate_page *page, double scale) {
    // A round scale may pass the largest by a rounding error.
    scale = fmin(scale, dp_plate_largest_scale(page, false));
    const arrangement *chosen = arrangements;
    while (chosen + 1 < arrangements + DP_COUNT_OF(arrangements) && !fits(page, chosen, scale)) chosen++;
    grid g = measure(page, chosen, scale);
    for (int axis = 0; axis < 2; axis++) place_along(page, &g, axis);
}
