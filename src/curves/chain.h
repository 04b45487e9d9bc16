// Chaining segments by the mesh edges and vertices that they share.
#pragma once

#include "lines/workspace.h"

// A link is a segment's index times 4, plus these.
enum {
    DP_LINK_REVERSED = 1, // it runs from its second end to its first
    DP_LINK_STARTS = 2,   // it is the first of a chain
    DP_LINK_SHIFT = 2,
};

typedef DP_ARRAY(uint32_t) dp_indices;

// Writes `count` links, chain after chain. Chains break where more than two segments meet. False when memory runs out.
bool dp_chain(const dp_segment *segments, size_t count, uint32_t *links, dp_indices *scratch);
