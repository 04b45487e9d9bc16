// From curves to the strokes of a drawing.
#pragma once

#include "curves/curves.h"
#include "lines/request.h"

struct dp_drawing_storage {
    DP_ARRAY(dp_stroke) strokes;
    DP_ARRAY(float) xy, width, opacity, u;
    DP_ARRAY(double) xyz;
    DP_ARRAY(char) names;
    DP_ARRAY(uint32_t) underlay;

    // Scratch.
    DP_ARRAY(size_t) name_places; // for each object
    DP_ARRAY(float) widths, arcs;
    DP_ARRAY(bool) kept;
};

// Sets the drawing's ground and strokes; it must have its storage. False when memory runs out.
bool dp_make_strokes(const dp_curves *curves, const dp_world *world, const dp_view *view, const dp_request *request,
                     dp_drawing *drawing);
