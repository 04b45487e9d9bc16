// Sorting items by a key. A pair is a 32-bit key above a 32-bit value.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t dp_pair(uint32_t key, uint32_t value) {
    return (uint64_t)key << 32 | value;
}
static inline uint32_t dp_pair_key(uint64_t pair) {
    return (uint32_t)(pair >> 32);
}
static inline uint32_t dp_pair_value(uint64_t pair) {
    return (uint32_t)pair;
}

// A key that sorts as the number does.
static inline uint32_t dp_float_key(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1u << 31;
}

static inline float dp_key_float(uint32_t key) {
    uint32_t bits = key >> 31 ? key ^ 1u << 31 : ~key;
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

enum { DP_FEW_PAIRS = 64 };

// Stable, by key alone, in linear time. `spare` has room for `count` pairs; up to DP_FEW_PAIRS need none.
void dp_sort_pairs(uint64_t *pairs, uint64_t *spare, size_t count);

// Moves the `least` smallest pairs to the front, in no order.
void dp_select_pairs(uint64_t *pairs, size_t count, size_t least);

// Turns `count` sizes into starts, and stores their total in entry `count`.
void dp_sizes_to_starts(uint32_t *sizes, size_t count);
