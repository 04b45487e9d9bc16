// Gives identical points one index, in the order first seen.
#pragma once

#include "scene/draft.h"

typedef struct dp_point_set {
    dp_point_array points; // the distinct ones
    uint32_t *slots;       // an index + 1, or 0 for none
    int bits;              // there are 2 to the power of this
} dp_point_set;

// Both are false when memory runs out. Reserving is optional.
bool dp_point_set_reserve(dp_point_set *set, size_t count);
bool dp_point_set_add(dp_point_set *set, const d3 *points, size_t count, uint32_t *indices);

// Drops most repeats from a list in which they lie close together, at a fraction of a set's cost, and can run beside
// other threads. Zero it to start, and set both counts to zero to start again.
typedef struct dp_point_sieve {
    dp_point_array points;  // those that passed
    dp_index_array indices; // into `points`, for each that was added
    uint32_t recent[1 << 14];
} dp_point_sieve;

// False when memory runs out.
bool dp_point_sieve_add(dp_point_sieve *sieve, const d3 *points, size_t count);

// Frees the set, except for the points that it returns.
dp_point_array dp_point_set_finish(dp_point_set *set);
