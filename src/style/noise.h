// Seeded randomness that is the same on every machine.
#pragma once

#include "base/vector.h"

#include <stdint.h>

static inline uint32_t dp_mix(uint32_t seed, uint32_t value) {
    uint32_t bits = (seed ^ seed >> 15) * 0x2c1b3c6du + value * 0x9e3779b1u + 0x7f4a7c15u;
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

// From 0 up to 1.
static inline float dp_chance(uint32_t seed, uint32_t value) {
    return (float)(dp_mix(seed, value) >> 8) / (1 << 24);
}

// A smooth curve through a chance at each whole `x`, which repeats after `period` unless that is 0.
static inline float dp_noise(uint32_t seed, float x, uint32_t period) {
    float whole = floorf(x);
    uint32_t cell = (uint32_t)(int64_t)whole, next = cell + 1;
    if (period) cell %= period, next %= period;
    return dp_lerp(dp_chance(seed, cell), dp_chance(seed, next), dp_smoothstep(0, 1, x - whole));
}
