// Disjoint sets of the numbers below a count, each named by its least member.
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline void dp_sets_reset(uint32_t *parents, size_t count) {
    for (size_t i = 0; i < count; i++) parents[i] = (uint32_t)i;
}

static inline uint32_t dp_sets_find(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) member = parents[member] = parents[parents[member]];
    return member;
}

static inline void dp_sets_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = dp_sets_find(parents, a), b = dp_sets_find(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}
