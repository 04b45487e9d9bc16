// Affine maps in double precision.
#pragma once

#include "base/vector.h"

// Maps p to x p.x + y p.y + z p.z + origin.
typedef struct dp_transform {
    d3 x, y, z, origin;
} dp_transform;

static inline dp_transform dp_transform_identity(void) {
    return (dp_transform){.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}};
}

static inline d3 dp_transform_vector(const dp_transform *t, d3 v) {
    return d3_step(d3_step(d3_scale(t->x, v.x), t->y, v.y), t->z, v.z);
}

static inline d3 dp_transform_point(const dp_transform *t, d3 p) {
    return d3_add(dp_transform_vector(t, p), t->origin);
}

// First `inner`, then `outer`.
static inline dp_transform dp_transform_compose(const dp_transform *outer, const dp_transform *inner) {
    return (dp_transform){dp_transform_vector(outer, inner->x), dp_transform_vector(outer, inner->y),
                          dp_transform_vector(outer, inner->z), dp_transform_point(outer, inner->origin)};
}

static inline double dp_transform_determinant(const dp_transform *t) {
    return d3_dot(t->x, d3_cross(t->y, t->z));
}

// Between their linear parts.
static inline double dp_transform_distance(const dp_transform *a, const dp_transform *b) {
    return d3_length(d3_sub(a->x, b->x)) + d3_length(d3_sub(a->y, b->y)) + d3_length(d3_sub(a->z, b->z));
}

// The determinant must not be zero.
static inline dp_transform dp_transform_inverse(const dp_transform *t) {
    double scale = 1 / dp_transform_determinant(t);
    d3 a = d3_scale(d3_cross(t->y, t->z), scale), b = d3_scale(d3_cross(t->z, t->x), scale),
       c = d3_scale(d3_cross(t->x, t->y), scale);
    dp_transform inverse = {.x = {a.x, b.x, c.x}, .y = {a.y, b.y, c.y}, .z = {a.z, b.z, c.z}};
    inverse.origin = d3_scale(dp_transform_vector(&inverse, t->origin), -1);
    return inverse;
}
