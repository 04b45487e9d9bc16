// Leaving out what runs along ink that is already on the page. Lines that only cross are left whole.
#pragma once

#include "curves/grid.h"
#include "export/paths.h"

typedef struct dp_inked {
    dp_grid grid; // short pieces of ink, each as its middle and half its length
    float reach, cell;
    DP_ARRAY(struct dp_stretch) covered; // scratch
} dp_inked;

// A line is covered where it runs within `reach` of the middle of other ink. False if memory runs out; free it
// either way.
bool dp_inked_start(dp_inked *inked, v2 page, float reach);
void dp_inked_free(dp_inked *inked);

// Cuts the covered stretches out of the paths, and inks the rest. False if memory runs out.
bool dp_ink_once(dp_inked *inked, dp_paths *paths);
