// Small vectors: v2 on the page, v3 for recentred geometry, d3 where world coordinates need double precision.
#pragma once

#ifdef __OPENCL_C_VERSION__
#define sqrtf sqrt
#define fabsf fabs
#else
#include <math.h>
#endif

typedef struct v2 {
    float x, y;
} v2;
typedef struct v3 {
    float x, y, z;
} v3;

// Unlike fminf and fmaxf, these compile to one instruction.
static inline float dp_min(float a, float b) {
    return a < b ? a : b;
}
static inline float dp_max(float a, float b) {
    return a > b ? a : b;
}
static inline float dp_clamp(float x, float low, float high) {
    return dp_min(dp_max(x, low), high);
}
static inline float dp_lerp(float a, float b, float t) {
    return a + (b - a) * t;
}
static inline float dp_smoothstep(float low, float high, float x) {
    float t = dp_clamp((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}

static inline v2 v2_add(v2 a, v2 b) {
    return (v2){a.x + b.x, a.y + b.y};
}
static inline v2 v2_sub(v2 a, v2 b) {
    return (v2){a.x - b.x, a.y - b.y};
}
static inline v2 v2_scale(v2 a, float s) {
    return (v2){a.x * s, a.y * s};
}
// a + b s
static inline v2 v2_step(v2 a, v2 b, float s) {
    return v2_add(a, v2_scale(b, s));
}
static inline v2 v2_lerp(v2 a, v2 b, float t) {
    return v2_step(a, v2_sub(b, a), t);
}
static inline float v2_dot(v2 a, v2 b) {
    return a.x * b.x + a.y * b.y;
}
static inline float v2_cross(v2 a, v2 b) {
    return a.x * b.y - a.y * b.x;
}
static inline float v2_length(v2 a) {
    return sqrtf(v2_dot(a, a));
}
static inline float v2_distance(v2 a, v2 b) {
    return v2_length(v2_sub(a, b));
}
// Zero stays zero.
static inline v2 v2_unit(v2 a) {
    float length = v2_length(a);
    return length > 0 ? v2_scale(a, 1 / length) : a;
}

static inline v3 v3_load(const float *xyz) {
    return (v3){xyz[0], xyz[1], xyz[2]};
}
static inline void v3_store(float *xyz, v3 a) {
    xyz[0] = a.x, xyz[1] = a.y, xyz[2] = a.z;
}
static inline v3 v3_add(v3 a, v3 b) {
    return (v3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline v3 v3_sub(v3 a, v3 b) {
    return (v3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline v3 v3_scale(v3 a, float s) {
    return (v3){a.x * s, a.y * s, a.z * s};
}
// a + b s
static inline v3 v3_step(v3 a, v3 b, float s) {
    return v3_add(a, v3_scale(b, s));
}
static inline v3 v3_lerp(v3 a, v3 b, float t) {
    return v3_step(a, v3_sub(b, a), t);
}
static inline float v3_dot(v3 a, v3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline v3 v3_cross(v3 a, v3 b) {
    return (v3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline float v3_length(v3 a) {
    return sqrtf(v3_dot(a, a));
}
// Zero stays zero.
static inline v3 v3_unit(v3 a) {
    float length = v3_length(a);
    return length > 0 ? v3_scale(a, 1 / length) : a;
}
static inline v3 v3_abs(v3 a) {
    return (v3){fabsf(a.x), fabsf(a.y), fabsf(a.z)};
}
static inline v3 v3_min(v3 a, v3 b) {
    return (v3){dp_min(a.x, b.x), dp_min(a.y, b.y), dp_min(a.z, b.z)};
}
static inline v3 v3_max(v3 a, v3 b) {
    return (v3){dp_max(a.x, b.x), dp_max(a.y, b.y), dp_max(a.z, b.z)};
}

// Kernels use only what is above: double precision is optional on a GPU.
#ifndef __OPENCL_C_VERSION__
typedef struct d3 {
    double x, y, z;
} d3;

static inline double dp_radians(double degrees) {
    return degrees * (M_PI / 180);
}
static inline d3 d3_load(const double *xyz) {
    return (d3){xyz[0], xyz[1], xyz[2]};
}
static inline void d3_store(double *xyz, d3 a) {
    xyz[0] = a.x, xyz[1] = a.y, xyz[2] = a.z;
}
static inline d3 d3_add(d3 a, d3 b) {
    return (d3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline d3 d3_sub(d3 a, d3 b) {
    return (d3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline d3 d3_scale(d3 a, double s) {
    return (d3){a.x * s, a.y * s, a.z * s};
}
// a + b s
static inline d3 d3_step(d3 a, d3 b, double s) {
    return d3_add(a, d3_scale(b, s));
}
static inline d3 d3_lerp(d3 a, d3 b, double t) {
    return d3_step(a, d3_sub(b, a), t);
}
static inline double d3_dot(d3 a, d3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline d3 d3_cross(d3 a, d3 b) {
    return (d3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline double d3_length(d3 a) {
    return sqrt(d3_dot(a, a));
}
// Zero stays zero.
static inline d3 d3_unit(d3 a) {
    double length = d3_length(a);
    return length > 0 ? d3_scale(a, 1 / length) : a;
}

static inline d3 d3_from(v3 a) {
    return (d3){a.x, a.y, a.z};
}
static inline v3 v3_from(d3 a) {
    return (v3){(float)a.x, (float)a.y, (float)a.z};
}
#endif
