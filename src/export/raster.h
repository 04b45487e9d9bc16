// A sheet as pixels, a band of rows at a time, so that a poster needs no more memory than a screen.
#pragma once

#include "drypoint/sheet.h"

// Fills `rows` rows of 0x??RRGGBB, as wide as the sheet, from row `top` down. False if memory runs out.
bool dp_raster_band(const dp_sheet *sheet, int top, int rows, uint32_t *pixels);
