// What the formats that show a page must agree on.
#pragma once

#include "base/vector.h"
#include "drypoint/sheet.h"

#define DP_LABEL_FONT "sans-serif"
#define DP_CAP_HEIGHT 0.7f // in ems

// A copy of the strokes from the bottom of the page to its top, for the caller to free; NULL if memory runs out.
// Hidden lines lie beneath visible ones and contours on top. Each family's strokes stand together, object by object.
dp_stroke *dp_paint_order(const dp_drawing *drawing);

// A stroke's layer is named by this and its family.
static inline const char *dp_layer_prefix(const dp_stroke *stroke) {
    return stroke->visible ? "" : "hidden-";
}
const char *dp_mark_layer_name(dp_mark_layer layer);

static inline bool dp_mark_is_closed(const dp_mark *mark) {
    const float *last = mark->xy + 2 * (mark->count - 1);
    return mark->xy[0] == last[0] && mark->xy[1] == last[1];
}

// Whether a panel's ground is to be painted over the sheet's.
bool dp_panel_has_ground(const dp_sheet *sheet, const dp_panel *panel);

// Gives each of the panels' labels and then each caption, on the sheet. Start `cursor` at 0. False after the last.
bool dp_next_text(const dp_sheet *sheet, size_t *cursor, dp_caption *text);

// The middle of a label's baseline, from the corner of its panel.
v2 dp_label_anchor(const dp_sheet *sheet, const dp_panel *panel);
// The baseline of text in the bottom margin. It stands high there, as printers cannot reach the paper's edge.
float dp_footer_baseline(const dp_sheet *sheet);
// A grey that stands out from the sheet's ground.
uint8_t dp_label_gray(const dp_sheet *sheet);
