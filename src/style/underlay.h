// A picture of the shading or the curvature, to lie beneath the lines.
#pragma once

#include "curves/sight.h"
#include "lines/extract.h"

// Fills the page's `pixels` with premultiplied colours, clear where no surface is. False when memory runs out.
bool dp_paint_underlay(dp_extractor *extractor, dp_observer observer, const dp_request *request, uint32_t *pixels);

// The line of sight through a place on the page, in dots.
dp_ray dp_ray_through(const dp_view *view, v2 place);
