// Which blocks a pass must run on.
#pragma once

#include "kernels/data.h"

// For each block, the other blocks that its rings reach.
typedef struct dp_block_graph {
    DP_GLOBAL const uint32_t *starts, *neighbors;
} dp_block_graph;

// The flags of a block and of its neighbours, combined.
DP_KERNEL int flags_nearby(dp_block_graph graph, DP_GLOBAL const uint8_t *flags, size_t block) {
    int all = flags[block];
    for (uint32_t i = graph.starts[block]; i < graph.starts[block + 1]; i++) all |= flags[graph.neighbors[i]];
    return all;
}

// Whether a block and its neighbours have all the `wanted` flags between them.
DP_KERNEL bool is_flag_nearby(dp_block_graph graph, DP_GLOBAL const uint8_t *flags, size_t block, int wanted) {
    return (flags[block] & wanted) == wanted || (flags_nearby(graph, flags, block) & wanted) == wanted;
}

// An auxiliary lamp has lines only in its region.
DP_KERNEL bool lighting_reaches(const dp_pass_data *d, const dp_block_bounds *bounds, size_t block) {
    if (d->lighting < 0) return true;
    DP_GLOBAL const dp_lamp *lamp = d->lamps + d->lighting;
    return v3_length(v3_sub(dp_vector_at(bounds->center, block), lamp->region_center)) <=
           lamp->region_radius + bounds->radius[block];
}
