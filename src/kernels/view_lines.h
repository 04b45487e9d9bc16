// Line families that follow the eye, from curvature alone.
#pragma once

#include "kernels/code.h"
#include "kernels/cubic.h"

// View-dependent curvature is infinite on the contour; this floor on |n . v| keeps it finite.
#define DP_LEAST_FACING 1e-3f

// Judd, equations 1 and 2: q1 is the greater singular value of Q = S P^-1, and t1 its screen direction.
// With c = |n . v| and w the tangential part of v, P^-1 = I + w w^T / (c (1 + c)).
//
// The strength that is drawn allows for the width of a pen. Foreshortening narrows a wrinkle as much as it steepens it,
// so near the contour q1 overrates what can be seen. A wrinkle of width 1, foreshortened to f and blurred by b, keeps
// f / sqrt(f^2 + b^2) of its slope. That goes to `shade`, since the next pass takes the slope of q1 itself.
DP_PASS(view_curvature) {
    const dp_fields *s = &d->surface;
    vframe frame = load_frame(s, first);
    vv3 view = view_vector(d, first);
    vfloat facing = vv3_dot(view, frame.normal);
    vfloat c = vmax(vabs(facing), vsplat(DP_LEAST_FACING)), stretch = 1.0f / (c * (1.0f + c));
    vv2 w = to_tangent(frame, view);
    vv2 row_u = {1.0f + stretch * w.u * w.u, stretch * w.u * w.v}, row_v = {row_u.v, 1.0f + stretch * w.v * w.v};
    vv2 a = vv2_scale(row_u, vload(s->k1 + first)), b = vv2_scale(row_v, vload(s->k2 + first)); // the rows of Q
    veigen e = eigen((vsymmetric){a.u * a.u + b.u * b.u, a.u * a.v + b.u * b.v, a.v * a.v + b.v * b.v});
    vv2 across = vv2_unit((vv2){vv2_dot(row_u, e.axis), vv2_dot(row_v, e.axis)});
    vfloat q1 = vsqrt(e.mean + e.spread), along_view = vv2_dot(across, w);
    store_strength(d, first, q1, across);

    vfloat ff = vmax(1.0f - along_view * along_view, vsplat(1e-6f));
    vfloat seen = q1 * vsqrt(ff * (1 + d->blur * d->blur) / (ff + d->blur * d->blur));
    vstore(d->shade + first, seen);
    vstore_int(d->code + first, strength_flag(d, seen) | pack_direction(from_tangent(frame, across)) |
                                    vflag(facing > 0.0f, DP_CODE_FACING));
}

// Suggestive contours (DeCarlo 2003), and with sign -1 suggestive highlights (DeCarlo 2007). The value is radial
// curvature times |w|^2, which has the same zeros but is smooth where the surface faces the eye. There its derivative
// along w is C(w, w, w) + 2 (n . v) K |w|^2. The strength is the root of that, a curvature like the other families'.
DP_PASS(radial_curvature) {
    const dp_fields *s = &d->surface;
    vframe frame = load_frame(s, first);
    vv3 view = view_vector(d, first);
    vv2 w = to_tangent(frame, view);
    vfloat k1 = vload(s->k1 + first), k2 = vload(s->k2 + first), facing = vv3_dot(view, frame.normal),
           ww = vv2_dot(w, w);
    vcubic c = {vload(d->cubic[0] + first), vload(d->cubic[1] + first), vload(d->cubic[2] + first),
                vload(d->cubic[3] + first)};
    vfloat slope = (vv2_dot(cubic_slope(c, w), w) + 2.0f * facing * k1 * k2 * ww) / vsqrt(ww + DP_TINY);
    // Seen from behind, signs turn. A highlight also fades with the headlight's shading, or it would hug the contour.
    slope *= d->sign > 0 ? vsign(facing) : -facing;
    store_plain_value(d, first, k1 * w.u * w.u + k2 * w.v * w.v, vsqrt(vpositive(slope)));
}

// DeCarlo 2007. The strength is |k1| - |k2|, which also keeps lines away from umbilics, where e1 means nothing.
DP_PASS(principal_highlight) {
    const dp_fields *s = &d->surface;
    vv3 e1 = vv3_load(s->e1, first);
    vfloat strength = vabs(vload(s->k1 + first)) - vabs(vload(s->k2 + first));
    vstore(d->strength + first, strength);
    store_value(d, first, vv3_dot(view_vector(d, first), e1), strength, e1);
}

// Zhang 2009: the Laplacian of headlight shading, given that of the normal. Its gradient is S w.
DP_PASS(laplacian) {
    const dp_fields *s = &d->surface;
    vv3 view = view_vector(d, first);
    vv2 w = to_tangent(load_frame(s, first), view);
    vv2 shading_gradient = {vload(s->k1 + first) * w.u, vload(s->k2 + first) * w.v};
    store_plain_value(d, first, vv3_dot(vv3_load(d->given_vectors, first), view), vv2_length(shading_gradient));
}
