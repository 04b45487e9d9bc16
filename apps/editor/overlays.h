// What the canvas shows above the drawing, and no export has: wet ink, the selection, the brush and the lamps.
#pragma once

#include "frame.h"

bool overlays_wanted(void);

// In the page's pixels; `pixel` is the size of one of the screen's.
void overlays_draw(cairo_t *cairo, const frame *shown, double pixel);
