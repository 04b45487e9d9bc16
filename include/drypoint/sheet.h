// A sheet: several labelled drawings on one page.
#pragma once

#include "drypoint/drawing.h"

// A label takes this many times its size in height, beneath its drawing.
#define DP_LABEL_HEIGHT 2

typedef struct dp_panel {
    const dp_drawing *drawing;
    int x, y;          // the drawing's top left corner on the sheet, in pixels
    const char *label; // UTF-8, centred beneath the drawing; or NULL
} dp_panel;

typedef struct dp_sheet {
    int width, height;
    double mm_per_pixel;
    uint8_t ground[3]; // between the panels, sRGB
    int label_size;    // the font's em, in pixels
    const dp_panel *panels;
    size_t panel_count;
} dp_sheet;

// The sheet that shows a panel's drawing and nothing else. It refers to the panel.
dp_sheet dp_sheet_of(const dp_panel *panel);

// As dp_drawing_save.
bool dp_sheet_save(const dp_sheet *sheet, const char *path, dp_error *error);
