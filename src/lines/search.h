// Searching one surface for one family, on the CPU.
#pragma once

#include "lines/families.h"
#include "lines/workspace.h"

typedef struct dp_search {
    const dp_family *family;
    dp_pass shading;   // if the family is shaded
    int rules;         // DP_TRACE_ flags
    bool folds_drawn;  // contours are drawn too
    bool for_any_view; // keep segments whichever way they face
} dp_search;

// Sets the workspace's `culled` for its viewpoint; without `cull`, every block stays.
void dp_cull(dp_workspace *workspace, bool cull);

// Both append to `found`, in the order of the triangles, and return false when memory runs out.
bool dp_search_surface(dp_workspace *workspace, const dp_search *search, dp_segments *found);

// Takes from segments that were found for any view those that this one may show.
bool dp_search_stored(dp_workspace *workspace, const dp_search *search, const dp_segments *stored, dp_segments *found);
