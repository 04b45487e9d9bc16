// What the formats that show a page must agree on.
#pragma once

#include "base/vector.h"
#include "drypoint/sheet.h"

#define DP_LABEL_FONT "sans-serif"

// A copy of the strokes from the bottom of the page to its top, for the caller to free; NULL if memory runs out.
// Hidden lines lie beneath visible ones and contours on top. Each family's strokes stand together, object by object.
dp_stroke *dp_paint_order(const dp_drawing *drawing);

// The middle of a label's baseline, from the corner of its panel.
v2 dp_label_anchor(const dp_sheet *sheet, const dp_panel *panel);
// A grey that stands out from the sheet's ground.
uint8_t dp_label_gray(const dp_sheet *sheet);
