// Four numbers in a register, which every processor has. Wider work belongs in the kernels.
#pragma once

#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef float f4 __attribute__((vector_size(16)));
typedef int i4 __attribute__((vector_size(16)));

static inline f4 f4_load(const float *four) {
    f4 a;
    memcpy(&a, four, sizeof a);
    return a;
}
static inline void f4_store(float *four, f4 a) {
    memcpy(four, &a, sizeof a);
}

static inline f4 f4_splat(float a) {
    return (f4){a, a, a, a};
}

// Written lane by lane, these compile to one instruction.
static inline f4 f4_min(f4 a, f4 b) {
    for (int i = 0; i < 4; i++) a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}
static inline f4 f4_max(f4 a, f4 b) {
    for (int i = 0; i < 4; i++) a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}
static inline f4 f4_select(i4 mask, f4 a, f4 b) {
    return (f4)((mask & (i4)a) | (~mask & (i4)b));
}
static inline f4 f4_abs(f4 a) {
    return f4_max(a, -a);
}
static inline bool i4_any(i4 mask) {
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    return halves[0] | halves[1];
}

static inline f4 f4_from(v3 a) {
    return (f4){a.x, a.y, a.z, 0};
}
static inline v3 f4_xyz(f4 a) {
    return (v3){a[0], a[1], a[2]};
}

// An affine map from points to four numbers.
typedef struct dp_map4 {
    f4 x, y, z, origin;
} dp_map4;

static inline f4 dp_map4_point(const dp_map4 *map, v3 p) {
    return map->origin + map->x * p.x + map->y * p.y + map->z * p.z;
}
