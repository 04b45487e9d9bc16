// A scale bar in a page's bottom margin: 0, blocks, a round length and the scale, all on one line.
#pragma once

#include "base/pool.h"
#include "drypoint/sheet.h"

// The em of labels on a page, in pixels: 3.2 mm on A4.
int dp_label_size_for(int width, int height);

// Adds the bar that the sheet asks for to its marks and captions, which then live in the pool. False if memory runs
// out.
bool dp_add_scale_bar(dp_sheet *sheet, dp_pool *pool);
