// A sheet as a plotter draws it: for each pen, joined paths in a short order, none off the page or inked twice.
#pragma once

#include "drypoint/sheet.h"
#include "export/paths.h"

enum { DP_MAX_PENS = 2 * DP_LINE_TYPE_COUNT + DP_MARK_LAYER_COUNT };

typedef struct dp_pen_layer {
    char name[48]; // letters, digits and hyphens
    uint8_t color[3];
    dp_paths paths; // in millimetres from the page's top left corner, y down; never empty
} dp_pen_layer;

typedef struct dp_plot {
    v2 page; // mm
    dp_pen_layer layers[DP_MAX_PENS];
    size_t count;
} dp_plot;

// If layers outnumber the `pens`, the last pen takes the rest. `lettered` draws the text too. False if memory runs out;
// free the plot either way.
bool dp_plot_sheet(dp_plot *plot, const dp_sheet *sheet, size_t pens, bool lettered);
void dp_plot_free(dp_plot *plot);

// A point in whole `steps` a millimetre from the bottom left corner of the page as it lies on the machine, y up.
// Rounding never takes it off the page.
typedef struct dp_steps {
    long x, y;
} dp_steps;
dp_steps dp_machine_steps(const dp_sheet *sheet, v2 point, double steps, bool turn);
