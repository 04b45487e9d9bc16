// Allocations that are checked once and freed together.
#pragma once

#include "base/array.h"

typedef struct dp_pool {
    DP_ARRAY(struct dp_pool_block) blocks;
    bool failed; // some allocation returned NULL
} dp_pool;

// Zeroed memory, aligned for any vector load.
void *dp_pool_allocate(dp_pool *pool, size_t count, size_t item_size);
#define dp_pool_new(pool, type, count) ((type *)dp_pool_allocate(pool, count, sizeof(type)))

// Frees one allocation early, to keep the peak low.
void dp_pool_release(dp_pool *pool, const void *memory);

// Frees everything, and leaves the pool ready for use.
void dp_pool_free(dp_pool *pool);
