// The little geometry that moving a camera needs.
#pragma once

#include <drypoint/drypoint.h>
#include <math.h>

typedef struct vec {
    double x, y, z;
} vec;

static inline vec vec_of(const double *numbers) {
    return (vec){numbers[0], numbers[1], numbers[2]};
}

static inline void vec_put(double *numbers, vec v) {
    numbers[0] = v.x, numbers[1] = v.y, numbers[2] = v.z;
}

static inline vec vec_mix(double s, vec a, double t, vec b) {
    return (vec){s * a.x + t * b.x, s * a.y + t * b.y, s * a.z + t * b.z};
}

static inline double vec_dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double vec_length(vec v) {
    return sqrt(vec_dot(v, v));
}

static inline vec vec_unit(vec v) {
    return vec_mix(1 / vec_length(v), v, 0, v);
}

static inline vec vec_cross(vec a, vec b) {
    return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// A camera's unit axes, and how far its eye is from its target.
typedef struct axes {
    vec right, up, back;
    double range;
} axes;

static inline axes axes_of(const dp_camera *camera) {
    vec away = vec_mix(1, vec_of(camera->eye), -1, vec_of(camera->target)), back = vec_unit(away);
    vec right = vec_unit(vec_cross(vec_of(camera->up), back));
    return (axes){right, vec_cross(back, right), back, vec_length(away)};
}

static inline vec axes_point(const axes *in, double right, double up, double back) {
    return vec_mix(1, vec_mix(right, in->right, up, in->up), back, in->back);
}
