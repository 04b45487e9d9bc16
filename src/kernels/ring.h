// Walking one-rings, and the tangent frame and gradient built on them.
#pragma once

#include "kernels/around.h"

// A pass does DP_LANES vertices from `first`.
#define DP_PASS(name) DP_KERNEL void pass_##name(const dp_pass_data *d, uint32_t first)

// `entry` steps through the places in the ring arrays that belong to these vertices.
#define DP_EACH_NEIGHBOR(entry, s, first)                                                                              \
    for (uint32_t entry = ring_begin(s, first), entry##_end = ring_end(s, first); (entry) < entry##_end;               \
         (entry) += DP_BLOCK)

DP_KERNEL uint32_t ring_begin(const dp_fields *s, uint32_t first) {
    return s->ring_rows[first / DP_BLOCK] * DP_BLOCK + first % DP_BLOCK;
}
DP_KERNEL uint32_t ring_end(const dp_fields *s, uint32_t first) {
    return s->ring_rows[first / DP_BLOCK + 1] * DP_BLOCK;
}

// With the vertex and the neighbour at `entry`, this one makes a face. Padding makes faces of no area.
DP_KERNEL vint ring_following(const dp_fields *s, uint32_t first, uint32_t entry) {
    return vload_int(entry + DP_BLOCK < ring_end(s, first) ? s->ring + entry + DP_BLOCK : s->ring_close + first);
}

DP_KERNEL vv3 ring_spoke(const dp_fields *s, vv3 hub, vint neighbor) {
    return vv3_sub(vv3_gather(s->position, neighbor), hub);
}

// Adds one neighbour's term to a gradient: Zhang's equation 1, on differences, so the vertex needs no weight.
DP_KERNEL vv2 add_gradient_term(vv2 sum, const dp_fields *s, uint32_t entry, vfloat difference) {
    return (vv2){sum.u + vload(s->ring_u + entry) * difference, sum.v + vload(s->ring_v + entry) * difference};
}

DP_KERNEL vv2 gradient(const dp_fields *s, DP_GLOBAL const float *field, uint32_t first) {
    vfloat here = vload(field + first);
    vv2 sum = {vsplat(0), vsplat(0)};
    varound around = load_around(s, field, first / DP_BLOCK);
    DP_EACH_NEIGHBOR(entry, s, first) {
        DP_PREFETCH(s->ring_u, entry + DP_RING_AHEAD), DP_PREFETCH(s->ring_v, entry + DP_RING_AHEAD);
        sum = add_gradient_term(sum, s, entry, read_ring(s, &around, field, entry) - here);
    }
    return sum;
}

typedef struct vframe {
    vv3 normal, e1, e2;
} vframe;

DP_KERNEL vframe frame_of(vv3 normal, vv3 e1) {
    return (vframe){normal, e1, vv3_cross(normal, e1)};
}
DP_KERNEL vframe load_frame(const dp_fields *s, uint32_t first) {
    return frame_of(vv3_load(s->normal, first), vv3_load(s->e1, first));
}
DP_KERNEL vv2 to_tangent(vframe frame, vv3 a) {
    return (vv2){vv3_dot(a, frame.e1), vv3_dot(a, frame.e2)};
}
DP_KERNEL vv3 from_tangent(vframe frame, vv2 a) {
    return vv3_step(vv3_scale(frame.e1, a.u), frame.e2, a.v);
}

DP_KERNEL vv3 toward(dp_source source, vv3 from) {
    return vv3_unit(vv3_step(vv3_splat(source.xyz), from, vsplat(-source.w)));
}

// The unit vector towards the eye.
DP_KERNEL vv3 view_vector(const dp_pass_data *d, uint32_t first) {
    return toward(d->view.eye, vv3_load(d->surface.position, first));
}

// A symmetric map of the tangent plane.
typedef struct vsymmetric {
    vfloat uu, uv, vv;
} vsymmetric;

// The eigenvalues are `mean` plus and minus `spread`; `axis` is the unit eigenvector of the greater.
typedef struct veigen {
    vfloat mean, spread;
    vv2 axis;
} veigen;

DP_KERNEL veigen eigen(vsymmetric m) {
    vfloat half_gap = (m.uu - m.vv) * 0.5f, spread = vsqrt(half_gap * half_gap + m.uv * m.uv);
    // Of the two forms of the eigenvector, take the one that does not cancel. At an umbilic it is (1, 0).
    vfloat major = vabs(half_gap) + spread + 1e-10f;
    vv2 axis = {vselect(half_gap < 0.0f, m.uv, major), vselect(half_gap < 0.0f, major, m.uv)};
    return (veigen){(m.uu + m.vv) * 0.5f, spread, vv2_unit(axis)};
}
