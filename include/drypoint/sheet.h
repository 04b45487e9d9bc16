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

typedef enum dp_mark_layer { DP_MARK_HATCHING, DP_MARK_LABELS, DP_MARK_SCALE_BAR, DP_MARK_LAYER_COUNT } dp_mark_layer;

// A line that belongs to the sheet and not to a model. It lies above the panels, and its ends are cut square.
typedef struct dp_mark {
    dp_mark_layer layer;
    float width;     // pixels
    size_t count;    // points, at least 2; a closed line repeats its first
    const float *xy; // pixels from the sheet's top left corner
} dp_mark;

// Text at the size of the labels.
typedef struct dp_caption {
    dp_mark_layer layer;
    const char *text; // UTF-8
    float x, y;       // a point of its baseline, in pixels
    enum { DP_ALIGN_LEFT, DP_ALIGN_CENTER, DP_ALIGN_RIGHT } align;
} dp_caption;

typedef struct dp_sheet {
    int width, height;
    double mm_per_pixel;
    uint8_t ground[3]; // between the panels, sRGB
    int label_size;    // the font's em, in pixels
    const dp_panel *panels;
    size_t panel_count;
    const dp_mark *marks;
    size_t mark_count;
    const dp_caption *captions;
    size_t caption_count;
    dp_true_scale scale; // the panels' own scale and output settings do not count
    dp_export output;
} dp_sheet;

// The sheet that shows a panel's drawing and nothing else. It refers to the panel.
dp_sheet dp_sheet_of(const dp_panel *panel);

// As dp_drawing_save.
bool dp_sheet_save(const dp_sheet *sheet, const char *path, dp_error *error);
