// Where a plate's views stand on the page, and how large they can be.
#pragma once

#include "drypoint/plate.h"
#include "scene/framing.h"

typedef enum dp_side {
    DP_SIDE_FRONT,
    DP_SIDE_BACK,
    DP_SIDE_LEFT,
    DP_SIDE_RIGHT,
    DP_SIDE_TOP,
    DP_SIDE_BOTTOM,
    DP_SIDE_ISO,
    DP_SIDE_SECTION,
    DP_SIDE_COUNT
} dp_side;

typedef struct dp_plate_view {
    const char *label; // NULL if the plate has no such view
    dp_view_axes axes;
    d3 middle;      // of the model as it is seen
    double span[2]; // its width and height, in its own units
    bool marked;    // it shows where the section cuts, which needs room

    bool placed;
    int corner[2], size[2]; // of its panel, in pixels
} dp_plate_view;

typedef struct dp_plate_page {
    dp_layout layout;
    int size[2], em; // pixels
    dp_plate_view views[DP_SIDE_COUNT];
} dp_plate_page;

// Both scales are pixels for a unit of the model.

// The largest scale that fits within the margins, or 0. With `handsome`, a little of it is given up for a fuller or
// more usual arrangement.
double dp_plate_largest_scale(const dp_plate_page *page, bool handsome);

// Places the views in the best arrangement that fits at this scale, which must not exceed the largest.
void dp_plate_arrange(dp_plate_page *page, double scale);
