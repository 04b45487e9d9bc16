// The ends of paths in a k-d tree, from which whole paths can be taken out.
#pragma once

#include "base/pool.h"
#include "export/paths.h"

#include <stdint.h>

enum { DP_NEAREST_ENDS = 8 };

typedef struct dp_ends {
    uint32_t count;
    v2 *places;                // for each end
    struct dp_end_node *nodes; // the middle of each range is the root of that range
    uint32_t *node_of;         // for each end
    bool *taken;               // for each path
} dp_ends;

// The tree lives in the pool. False if memory runs out.
bool dp_ends_build(dp_ends *ends, const dp_paths *paths, dp_pool *pool);
void dp_ends_take(dp_ends *ends, uint32_t path);

// Up to `wanted` (at most DP_NEAREST_ENDS) of the ends that are left within `reach`, nearest first. Returns how many.
int dp_ends_near(const dp_ends *ends, v2 place, float reach, int wanted, uint32_t *found);
