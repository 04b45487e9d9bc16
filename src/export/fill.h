// Strokes to pixels. A general rasteriser spends its time on the empty space within a long, thin shape; this one
// spends it on the ink.
#pragma once

#include "drypoint/picture.h"

// Lays the strokes' outlines over the image, in order. Any number of threads gives the same pixels. False if memory
// runs out.
bool dp_fill_strokes(const dp_stroke *strokes, size_t count, const dp_painting *painting, const dp_image *image);
