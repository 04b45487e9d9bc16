// The nearest triangle at the centre of each pixel. Scanning triangles takes a small part of the time of a ray a pixel.
#pragma once

#include "curves/rays.h"
#include "lines/view.h"

// Some rows of the page.
typedef struct dp_band {
    int width, top, rows;
    dp_hit *hits;    // for each pixel; `distance` is the depth, and infinite where there is no surface
    int left, right; // the first column that may have a hit, and the one after the last
} dp_band;

void dp_scan_band(const dp_world *world, const dp_view *view, dp_band *band);
