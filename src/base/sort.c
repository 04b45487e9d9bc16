#include "base/sort.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

static void insertion_sort(uint64_t *pairs, size_t count) {
    for (size_t i = 1; i < count; i++) {
        uint64_t pair = pairs[i];
        size_t at = i;
        for (; at > 0 && dp_pair_key(pairs[at - 1]) > dp_pair_key(pair); at--) pairs[at] = pairs[at - 1];
        pairs[at] = pair;
    }
}

void dp_sort_pairs(uint64_t *pairs, uint64_t *spare, size_t count) {
    if (count <= DP_FEW_PAIRS) {
        insertion_sort(pairs, count);
        return;
    }
    uint64_t *from = pairs, *to = spare;
    for (int shift = 32; shift < 64; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++) starts[from[i] >> shift & (DIGITS - 1)]++;
        if (starts[from[0] >> shift & (DIGITS - 1)] == count) continue;
        dp_sizes_to_starts(starts, DIGITS);
        for (size_t i = 0; i < count; i++) to[starts[from[i] >> shift & (DIGITS - 1)]++] = from[i];
        uint64_t *sorted = to;
        to = from, from = sorted;
    }
    if (from != pairs) memcpy(pairs, from, count * sizeof *pairs);
}

// Pivots are drawn from a scrambled place, so that no ordering of the input makes this slow.
void dp_select_pairs(uint64_t *pairs, size_t count, size_t least) {
    while (count > 1 && least > 0 && least < count) {
        size_t drawn = (pairs[0] * 0x9e3779b97f4a7c15u >> 32) % count, below = 0;
        uint64_t pivot = pairs[drawn];
        pairs[drawn] = pairs[count - 1];
        for (size_t i = 0; i + 1 < count; i++) {
            uint64_t pair = pairs[i];
            pairs[i] = pairs[below], pairs[below] = pair, below += pair < pivot;
        }
        pairs[count - 1] = pairs[below], pairs[below] = pivot;
        if (below >= least)
            count = below;
        else
            pairs += below + 1, count -= below + 1, least -= below + 1;
    }
}

void dp_sizes_to_starts(uint32_t *sizes, size_t count) {
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t size = sizes[i];
        sizes[i] = total;
        total += size;
    }
    sizes[count] = total;
}
