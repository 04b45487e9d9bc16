// The shape of the surface at each vertex: normal, curvature and gradient weights.
#pragma once

#include "kernels/patches.h"
#include "kernels/ring.h"

// Curvature beyond this, on a surface of unit size, comes from a sliver; the limit keeps its powers finite.
#define DP_MOST_CURVATURE 1e5f

// Duff et al. 2017, "Building an orthonormal basis, revisited".
DP_KERNEL vframe any_frame(vv3 n) {
    vfloat sign = vsign(n.z), a = -1.0f / (sign + n.z);
    return frame_of(n, (vv3){1.0f + sign * n.x * n.x * a, sign * n.x * n.y * a, -sign * n.x});
}

DP_KERNEL vv3 unit_normal(vv3 sum) {
    return vv3_select(vv3_dot(sum, sum) > 1e-20f, vv3_unit(sum), vv3_splat((v3){0, 0, 1}));
}

// Max 1999: these weights are exact for vertices on a sphere.
DP_PASS(normals) {
    const dp_fields *s = &d->surface;
    vv3 hub = vv3_load(s->position, first), sum = vv3_splat((v3){0, 0, 0});
    vv3 a = ring_spoke(s, hub, vload_int(s->ring + ring_begin(s, first)));
    DP_EACH_NEIGHBOR(entry, s, first) {
        vv3 b = ring_spoke(s, hub, ring_following(s, first, entry));
        sum = vv3_step(sum, vv3_cross(a, b), 1.0f / (vv3_dot(a, a) * vv3_dot(b, b) + DP_TINY));
        a = b;
    }
    vv3_store(s->normal, first, unit_normal(sum));
}

// The part of the face with sides `a` and `b` that lies nearest their common vertex (Meyer et al. 2003).
DP_KERNEL vfloat voronoi_area(vv3 a, vv3 b, vfloat twice_area) {
    vfloat aa = vv3_dot(a, a), bb = vv3_dot(b, b), ab = vv3_dot(a, b);
    vfloat acute = (aa * (bb - ab) + bb * (aa - ab)) / (8.0f * twice_area + DP_TINY);
    vfloat area = vselect(ab < 0.0f, twice_area * 0.25f, vselect((aa <= ab) | (bb <= ab), twice_area * 0.125f, acute));
    return vclamp(area, 0, 1e30f);
}

// The second fundamental form that best maps a face's three edges to the changes of normal along them
// (Rusinkiewicz 2004, section 3). `face.e1` lies along `a`.
DP_KERNEL vsymmetric fit_face_curvature(vframe face, vv3 a, vv3 b, vv3 turn_a, vv3 turn_b) {
    vfloat shrink = 1.0f / (vv3_length(a) + vv3_length(b) + DP_TINY); // keeps the determinant in range
    vv3 edges[3] = {a, b, vv3_sub(b, a)}, turns[3] = {turn_a, turn_b, vv3_sub(turn_b, turn_a)};
    vfloat p = vsplat(0), q = p, r = p, right_0 = p, right_1 = p, right_2 = p;
    DP_UNROLL for (int i = 0; i < 3; i++) {
        vv2 edge = vv2_scale(to_tangent(face, edges[i]), shrink), turn = vv2_scale(to_tangent(face, turns[i]), shrink);
        p += edge.u * edge.u, q += edge.u * edge.v, r += edge.v * edge.v;
        right_0 += turn.u * edge.u, right_1 += turn.u * edge.v + turn.v * edge.u, right_2 += turn.v * edge.v;
    }
    // The normal equations are [p q 0; q p+r q; 0 q r]. A little damping settles them on a sliver.
    p += 1e-7f, r += 1e-7f;
    vfloat uv =
        (right_1 * p * r - q * (right_0 * r + right_2 * p)) / ((p + r) * vmax(p * r - q * q, p * r * 1e-5f) + DP_TINY);
    return (vsymmetric){(right_0 - q * uv) / p, uv, (right_2 - q * uv) / r};
}

DP_KERNEL vfloat apply_form(vsymmetric m, vv2 a, vv2 b) {
    return m.uu * a.u * b.u + m.uv * (a.u * b.v + a.v * b.u) + m.vv * a.v * b.v;
}

DP_KERNEL void store_principal_curvatures(const dp_fields *s, uint32_t first, vframe frame, vsymmetric form) {
    veigen e = eigen(form);
    vint concave = e.mean < 0.0f;
    vfloat spread = vsign(e.mean) * e.spread;
    vv2 axis = {vselect(concave, -e.axis.v, e.axis.u), vselect(concave, e.axis.u, e.axis.v)};
    vstore(s->k1 + first, e.mean + spread);
    vstore(s->k2 + first, e.mean - spread);
    vv3_store(s->e1, first, from_tangent(frame, axis));
}

// Rusinkiewicz 2004: each face's form is turned into the vertex's tangent plane and weighted by Voronoi area.
DP_PASS(curvature) {
    const dp_fields *s = &d->surface;
    vv3 hub = vv3_load(s->position, first);
    vframe frame = any_frame(vv3_load(s->normal, first));
    vint neighbor = vload_int(s->ring + ring_begin(s, first));
    vv3 a = ring_spoke(s, hub, neighbor), turn_a = vv3_sub(vv3_gather(s->normal, neighbor), frame.normal);
    vfloat area = vsplat(0);
    vsymmetric sum = {area, area, area};
    DP_EACH_NEIGHBOR(entry, s, first) {
        neighbor = ring_following(s, first, entry);
        vv3 b = ring_spoke(s, hub, neighbor), turn_b = vv3_sub(vv3_gather(s->normal, neighbor), frame.normal);
        vv3 cross = vv3_cross(a, b);
        vframe face = frame_of(vv3_unit(cross), vv3_unit(a));
        vsymmetric form = fit_face_curvature(face, a, b, turn_a, turn_b);

        vv3 halfway = vv3_scale(vv3_add(frame.normal, face.normal),
                                -1.0f / vmax(1.0f + vv3_dot(frame.normal, face.normal), vsplat(0.1f)));
        vv2 u = to_tangent(face, vv3_step(frame.e1, halfway, vv3_dot(frame.e1, face.normal)));
        vv2 v = to_tangent(face, vv3_step(frame.e2, halfway, vv3_dot(frame.e2, face.normal)));
        vfloat weight = voronoi_area(a, b, vv3_length(cross));
        sum.uu += weight * apply_form(form, u, u), sum.uv += weight * apply_form(form, u, v);
        sum.vv += weight * apply_form(form, v, v), area += weight;
        a = b, turn_a = turn_b;
    }
    vfloat share = 1.0f / (area + DP_TINY);
    sum.uu = vclamp(sum.uu * share, -DP_MOST_CURVATURE, DP_MOST_CURVATURE);
    sum.uv = vclamp(sum.uv * share, -DP_MOST_CURVATURE, DP_MOST_CURVATURE);
    sum.vv = vclamp(sum.vv * share, -DP_MOST_CURVATURE, DP_MOST_CURVATURE);
    store_principal_curvatures(s, first, frame, sum);
    vstore(s->area + first, area);
}

// One line of a blur's matrix times its rows.
DP_KERNEL void sum_terms(DP_GLOBAL const dp_term *terms, size_t count, DP_GLOBAL const float *rows, float *sum) {
    vfloat total[DP_ROW / DP_LANES] = {0};
    for (DP_GLOBAL const dp_term *term = terms; term < terms + count; term++) {
        DP_GLOBAL const float *row = rows + (size_t)term->row * DP_ROW;
        DP_UNROLL for (int i = 0; i < DP_ROW / DP_LANES; i++) total[i] += term->weight * vload(row + i * DP_LANES);
    }
    DP_UNROLL for (int i = 0; i < DP_ROW / DP_LANES; i++) vstore(sum + i * DP_LANES, total[i]);
}

// Curvature as a tensor in space, in which form it can be averaged between vertices.
DP_PASS(to_tensor) {
    vframe f = load_frame(&d->surface, first);
    vv3 a = vv3_scale(f.e1, vload(d->surface.k1 + first)), b = vv3_scale(f.e2, vload(d->surface.k2 + first));
    vstore(d->tensor[0] + first, a.x * f.e1.x + b.x * f.e2.x);
    vstore(d->tensor[1] + first, a.y * f.e1.y + b.y * f.e2.y);
    vstore(d->tensor[2] + first, a.z * f.e1.z + b.z * f.e2.z);
    vstore(d->tensor[3] + first, a.x * f.e1.y + b.x * f.e2.y);
    vstore(d->tensor[4] + first, a.x * f.e1.z + b.x * f.e2.z);
    vstore(d->tensor[5] + first, a.y * f.e1.z + b.y * f.e2.z);
}

DP_KERNEL vv3 apply_tensor(const dp_pass_data *d, uint32_t first, vv3 a) {
    vfloat xy = vload(d->tensor[3] + first), xz = vload(d->tensor[4] + first), yz = vload(d->tensor[5] + first);
    return (vv3){vload(d->tensor[0] + first) * a.x + xy * a.y + xz * a.z,
                 xy * a.x + vload(d->tensor[1] + first) * a.y + yz * a.z,
                 xz * a.x + yz * a.y + vload(d->tensor[2] + first) * a.z};
}

// Back from smoothed normals and tensors. Near a border or on an uneven mesh, an average belongs to a point a
// little away from the vertex; curvature carries the normal back from there.
DP_PASS(from_tensor) {
    const dp_fields *s = &d->surface;
    vv3 normal = unit_normal(vv3_load(s->normal, first)), drift = vv3_load(d->drift, first);
    drift = vv3_step(drift, normal, -vv3_dot(drift, normal));
    vframe frame = any_frame(unit_normal(vv3_sub(normal, apply_tensor(d, first, drift))));
    vv2 of_u = to_tangent(frame, apply_tensor(d, first, frame.e1));
    vfloat vv = vv3_dot(frame.e2, apply_tensor(d, first, frame.e2));
    vv3_store(s->normal, first, frame.normal);
    store_principal_curvatures(s, first, frame, (vsymmetric){of_u.u, of_u.v, vv});
}

// Zhang 2010, appendix: the area-weighted mean of the face gradients, as one weight for each neighbour. On a face
// with unit normal N and sides a and b, twice the area times the gradient is (fa - f) b x N + (fb - f) N x a.
DP_PASS(gradient_weights) {
    const dp_fields *s = &d->surface;
    vv3 hub = vv3_load(s->position, first);
    vframe frame = load_frame(s, first);
    uint32_t begin = ring_begin(s, first);
    vv3 a = ring_spoke(s, hub, vload_int(s->ring + begin));
    vfloat total = vsplat(DP_TINY);
    vv2 carried = {vsplat(0), vsplat(0)}; // the previous face's weight for this neighbour
    DP_EACH_NEIGHBOR(entry, s, first) {
        vv3 b = ring_spoke(s, hub, ring_following(s, first, entry)), cross = vv3_cross(a, b), normal = vv3_unit(cross);
        vv2 own = to_tangent(frame, vv3_cross(b, normal));
        vstore(s->ring_u + entry, carried.u + own.u);
        vstore(s->ring_v + entry, carried.v + own.v);
        carried = to_tangent(frame, vv3_cross(normal, a));
        total += vv3_length(cross);
        a = b;
    }
    // What is left belongs to the first neighbour of a closed ring; after an open one it is zero.
    vstore(s->ring_u + begin, vload(s->ring_u + begin) + carried.u);
    vstore(s->ring_v + begin, vload(s->ring_v + begin) + carried.v);
    DP_EACH_NEIGHBOR(entry, s, first) {
        vstore(s->ring_u + entry, vload(s->ring_u + entry) / total);
        vstore(s->ring_v + entry, vload(s->ring_v + entry) / total);
    }
}
