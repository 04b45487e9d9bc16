// A picture of the shading or the curvature, to lie beneath the lines.
#pragma once

#include "curves/sight.h"
#include "lines/extract.h"

// Fills the page's `pixels` with premultiplied colours, clear where no surface is. False when memory runs out.
bool dp_paint_underlay(dp_extractor *extractor, dp_observer observer, const dp_request *request, uint32_t *pixels);
