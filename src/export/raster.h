// A sheet painted with cairo. Pixels are made a band of rows at a time, so that a poster needs no more memory than a
// screen.
#pragma once

#include "drypoint/picture.h"
#include "drypoint/sheet.h"

#include <cairo.h>

// As paths, in the sheet's pixels. False if memory runs out.
bool dp_paint_sheet(cairo_t *cairo, const dp_sheet *sheet);

// Fills `rows` rows of premultiplied 0xAARRGGBB, as wide as the sheet, from row `top` down. False if memory runs out.
bool dp_raster_band(const dp_sheet *sheet, int top, int rows, uint32_t *pixels);

bool dp_image_check(const dp_image *image, dp_error *error);
