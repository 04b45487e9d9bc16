// Reading one array at the vertices around a block. With 16 lanes, the block and its neighbours are loaded once, into a
// register for each slot, and each read is a few shuffles. That takes a fraction of a gather's time.
#pragma once

#include "kernels/lanes.h"

#if DP_LANES == DP_BLOCK

typedef struct varound {
    bool held;
    __m512 slots[DP_SLOTS];
} varound;

DP_KERNEL varound load_around(const dp_fields *s, const void *array, uint32_t block) {
    varound around = {.held = dp_has_slots(&s->slots, block)};
    const uint32_t *blocks = s->slots.blocks + (around.held ? (size_t)block * DP_SLOTS : 0);
#pragma GCC unroll 16
    for (int slot = 0; slot < DP_SLOTS; slot++)
        if (around.held) around.slots[slot] = _mm512_loadu_ps((const float *)array + (size_t)blocks[slot] * DP_BLOCK);
    return around;
}

DP_KERNEL __m512 choose(__m512i name, int bit, __m512 clear, __m512 set) {
    return _mm512_mask_blend_ps(_mm512_test_epi32_mask(name, _mm512_set1_epi32(bit)), clear, set);
}

// The low five bits of a name pick within a pair of slots, and each higher bit halves the pairs.
DP_KERNEL vfloat read_named(const varound *around, const uint8_t *names) {
    __m512i name = _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)names));
    __m512 picks[DP_SLOTS / 2];
#pragma GCC unroll 8
    for (int i = 0; i < DP_SLOTS / 2; i++)
        picks[i] = _mm512_permutex2var_ps(around->slots[2 * i], name, around->slots[2 * i + 1]);
    return choose(name, 128,
                  choose(name, 64, choose(name, 32, picks[0], picks[1]), choose(name, 32, picks[2], picks[3])),
                  choose(name, 64, choose(name, 32, picks[4], picks[5]), choose(name, 32, picks[6], picks[7])));
}

#else

typedef struct varound {
    bool held;
} varound;

#define load_around(s, array, block) ((varound){false})
#define read_named(around, names) vsplat(0)

#endif

// These passes wait on memory, and culling breaks the rings into runs too short for the processor to foresee.
#define DP_RING_AHEAD (24 * DP_BLOCK)

// `array` at the neighbours that `entry` of the rings lists.
DP_KERNEL vfloat read_ring(const dp_fields *s, const varound *around, DP_GLOBAL const float *array, uint32_t entry) {
    if (around->held) {
        DP_PREFETCH(s->slots.ring, entry + 2 * DP_RING_AHEAD);
        return read_named(around, s->slots.ring + entry);
    }
    DP_PREFETCH(s->ring, entry + DP_RING_AHEAD);
    return vgather(array, vload_int(s->ring + entry));
}
