// The portability layer under every kernel. A vfloat holds DP_LANES numbers: a vector register's worth on the CPU,
// and one under OpenCL, where each vertex has a work item. Kernels use only operations that IEEE 754 rounds
// exactly, so every width gives the same bits.
#pragma once

#include "kernels/data.h"

#ifdef __OPENCL_C_VERSION__

#define DP_LANES 1
typedef float vfloat;
typedef int vint;
#define vsplat(x) ((float)(x))
#define vload(from) (*(from))
#define vload_int(from) (*(from))
#define vstore(to, x) (*(to) = (x))
#define vstore_int(to, x) (*(to) = (x))
#define vgather(from, at) ((from)[at])
#define vselect(mask, yes, no) ((mask) ? (yes) : (no))
#define vflag(mask, bits) ((mask) ? (bits) : 0)
#define vtruncate(x) ((int)(x))
#define vfrom_int(x) ((float)(x))
#define vsqrt sqrt
#define vabs fabs

#else

#if DP_LANES > 4
#include <immintrin.h>
#endif

typedef float vfloat __attribute__((vector_size(4 * DP_LANES), aligned(4), may_alias));
typedef int vint __attribute__((vector_size(4 * DP_LANES), aligned(4), may_alias));

DP_KERNEL vfloat vsplat(float x) {
    return x - (vfloat){0};
}
DP_KERNEL vfloat vload(const float *from) {
    return *(const vfloat *)from;
}
DP_KERNEL vint vload_int(const int *from) {
    return *(const vint *)from;
}
DP_KERNEL void vstore(float *to, vfloat x) {
    *(vfloat *)to = x;
}
DP_KERNEL void vstore_int(int *to, vint x) {
    *(vint *)to = x;
}
DP_KERNEL vfloat vselect(vint mask, vfloat yes, vfloat no) {
    return (vfloat)((mask & (vint)yes) | (~mask & (vint)no));
}
DP_KERNEL vint vflag(vint mask, int bits) {
    return mask & bits;
}
DP_KERNEL vint vtruncate(vfloat x) {
    return __builtin_convertvector(x, vint);
}
DP_KERNEL vfloat vfrom_int(vint x) {
    return __builtin_convertvector(x, vfloat);
}

// A bit for each lane of a comparison's result. For the loops around the kernels.
DP_KERNEL uint64_t vbits(vint mask) {
#if DP_LANES == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif DP_LANES == 8
    return _mm256_movemask_ps((__m256)mask);
#else
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
#endif
}

DP_KERNEL vfloat vabs(vfloat x) {
    return (vfloat)((vint)x & 0x7fffffff);
}

DP_KERNEL vfloat vsqrt(vfloat x) {
#if DP_LANES == 16
    return _mm512_sqrt_ps(x);
#elif DP_LANES == 8
    return _mm256_sqrt_ps(x);
#else
    return (vfloat){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
#endif
}

DP_KERNEL vfloat vgather(const float *from, vint at) {
#if DP_LANES == 16
    return _mm512_i32gather_ps((__m512i)at, from, 4);
#elif DP_LANES == 8
    return _mm256_i32gather_ps(from, (__m256i)at, 4);
#else
    return (vfloat){from[at[0]], from[at[1]], from[at[2]], from[at[3]]};
#endif
}

#endif

// Added to a divisor that may be zero. Surfaces are scaled to about unit size, so it is far below any real value.
#define DP_TINY 1e-30f

DP_KERNEL vfloat vmin(vfloat a, vfloat b) {
    return vselect(a < b, a, b);
}
DP_KERNEL vfloat vmax(vfloat a, vfloat b) {
    return vselect(a > b, a, b);
}
DP_KERNEL vfloat vclamp(vfloat x, float low, float high) {
    return vmin(vmax(x, vsplat(low)), vsplat(high));
}
DP_KERNEL vfloat vpositive(vfloat x) {
    return vmax(x, vsplat(0));
}
// 1 or -1, never 0.
DP_KERNEL vfloat vsign(vfloat x) {
    return vselect(x < 0.0f, vsplat(-1), vsplat(1));
}

// A tangent vector, by its components along a vertex's e1 and e2.
typedef struct vv2 {
    vfloat u, v;
} vv2;

DP_KERNEL vfloat vv2_dot(vv2 a, vv2 b) {
    return a.u * b.u + a.v * b.v;
}
DP_KERNEL vfloat vv2_length(vv2 a) {
    return vsqrt(vv2_dot(a, a));
}
DP_KERNEL vv2 vv2_scale(vv2 a, vfloat s) {
    return (vv2){a.u * s, a.v * s};
}
DP_KERNEL vv2 vv2_unit(vv2 a) {
    return vv2_scale(a, 1.0f / vsqrt(vv2_dot(a, a) + DP_TINY));
}

typedef struct vv3 {
    vfloat x, y, z;
} vv3;

DP_KERNEL vv3 vv3_splat(v3 a) {
    return (vv3){vsplat(a.x), vsplat(a.y), vsplat(a.z)};
}
DP_KERNEL vv3 vv3_load(dp_vectors from, uint32_t first) {
    return (vv3){vload(from.x + first), vload(from.y + first), vload(from.z + first)};
}
DP_KERNEL vv3 vv3_gather(dp_vectors from, vint at) {
    return (vv3){vgather(from.x, at), vgather(from.y, at), vgather(from.z, at)};
}
DP_KERNEL void vv3_store(dp_vectors to, uint32_t first, vv3 a) {
    vstore(to.x + first, a.x);
    vstore(to.y + first, a.y);
    vstore(to.z + first, a.z);
}
DP_KERNEL vv3 vv3_select(vint mask, vv3 yes, vv3 no) {
    return (vv3){vselect(mask, yes.x, no.x), vselect(mask, yes.y, no.y), vselect(mask, yes.z, no.z)};
}
DP_KERNEL vv3 vv3_add(vv3 a, vv3 b) {
    return (vv3){a.x + b.x, a.y + b.y, a.z + b.z};
}
DP_KERNEL vv3 vv3_sub(vv3 a, vv3 b) {
    return (vv3){a.x - b.x, a.y - b.y, a.z - b.z};
}
DP_KERNEL vv3 vv3_scale(vv3 a, vfloat s) {
    return (vv3){a.x * s, a.y * s, a.z * s};
}
// a + b s
DP_KERNEL vv3 vv3_step(vv3 a, vv3 b, vfloat s) {
    return vv3_add(a, vv3_scale(b, s));
}
DP_KERNEL vfloat vv3_dot(vv3 a, vv3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
DP_KERNEL vv3 vv3_cross(vv3 a, vv3 b) {
    return (vv3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
DP_KERNEL vfloat vv3_length(vv3 a) {
    return vsqrt(vv3_dot(a, a));
}
DP_KERNEL vv3 vv3_unit(vv3 a) {
    return vv3_scale(a, 1.0f / vsqrt(vv3_dot(a, a) + DP_TINY));
}
