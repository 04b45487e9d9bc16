// The derivative of curvature.
#pragma once

#include "kernels/shape.h"

// The cubic form uuu u^3 + 3 uuv u^2 v + 3 uvv u v^2 + vvv v^3.
typedef struct vcubic {
    vfloat uuu, uuv, uvv, vvv;
} vcubic;

DP_KERNEL vcubic curvature_derivative(const dp_fields *s, uint32_t first, vframe frame) {
    vfloat k1 = vload(s->k1 + first), k2 = vload(s->k2 + first);
    vv2 of_uu = {vsplat(0), vsplat(0)}, of_uv = of_uu, of_vv = of_uu;
    DP_EACH_NEIGHBOR(entry, s, first) {
        vint neighbor = vload_int(s->ring + entry);
        vframe there = frame_of(vv3_gather(s->normal, neighbor), vv3_gather(s->e1, neighbor));
        vsymmetric form = {vgather(s->k1, neighbor), vsplat(0), vgather(s->k2, neighbor)};
        vv2 u = vv2_unit(to_tangent(there, frame.e1)), v = vv2_unit(to_tangent(there, frame.e2));
        of_uu = add_gradient_term(of_uu, s, entry, apply_form(form, u, u) - k1);
        of_uv = add_gradient_term(of_uv, s, entry, apply_form(form, u, v));
        of_vv = add_gradient_term(of_vv, s, entry, apply_form(form, v, v) - k2);
    }
    return (vcubic){of_uu.u, (of_uu.v + 2.0f * of_uv.u) / 3.0f, (of_vv.u + 2.0f * of_uv.v) / 3.0f, of_vv.v};
}

// C(g, g, .), a third of the cubic's gradient at g.
DP_KERNEL vv2 cubic_slope(vcubic c, vv2 g) {
    return (vv2){apply_form((vsymmetric){c.uuu, c.uuv, c.uvv}, g, g),
                 apply_form((vsymmetric){c.uuv, c.uvv, c.vvv}, g, g)};
}

DP_PASS(curvature_derivative) {
    vcubic c = curvature_derivative(&d->surface, first, load_frame(&d->surface, first));
    vstore(d->cubic[0] + first, c.uuu), vstore(d->cubic[1] + first, c.uuv), vstore(d->cubic[2] + first, c.uvv),
        vstore(d->cubic[3] + first, c.vvv);
}
