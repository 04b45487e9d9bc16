// What every line family stores for the triangle pass.
#pragma once

#include "kernels/ring.h"

DP_KERNEL vint strength_flag(const dp_pass_data *d, vfloat strength) {
    return vflag(strength >= d->floor, DP_CODE_STRONG);
}
DP_KERNEL vint sign_flag(vfloat value) {
    return vflag(value > 0.0f, DP_CODE_POSITIVE) | vflag(value <= 0.0f, DP_CODE_NEGATIVE);
}

DP_KERNEL vint pack_component(vfloat x, int place) {
    return vtruncate(vclamp(x, -1, 1) * (float)DP_CODE_UNIT + (DP_CODE_UNIT + 0.5f))
           << (DP_CODE_SHIFT + DP_CODE_BITS * place);
}

// An early pass stores the strength and the direction across the line, so that the last pass can be skipped where
// nothing is strong.
DP_KERNEL void store_strength(const dp_pass_data *d, uint32_t first, vfloat strength, vv2 across) {
    vstore(d->strength + first, strength);
    vstore(d->across_u + first, across.u);
    vstore(d->across_v + first, across.v);
    vstore_int(d->code + first, strength_flag(d, strength));
}

// A family's last pass. `across` is a unit vector, or zero if the family's tests need none.
DP_KERNEL void store_value(const dp_pass_data *d, uint32_t first, vfloat value, vfloat strength, vv3 across) {
    vstore(d->value + first, value);
    vint direction = pack_component(across.x, 0) | pack_component(across.y, 1) | pack_component(across.z, 2);
    vstore_int(d->code + first, strength_flag(d, strength) | sign_flag(value) | direction);
}

DP_KERNEL void store_plain_value(const dp_pass_data *d, uint32_t first, vfloat value, vfloat strength) {
    vstore(d->strength + first, strength);
    store_value(d, first, value, strength, vv3_splat((v3){0, 0, 0}));
}

// The derivative of the strength across the line, zero where the strength peaks. This is D_t1 q1 for apparent
// ridges (Judd, equation 3), D_d |grad I| for PELs (Zhang's third pass), and likewise for ridges and relief edges.
DP_PASS(strength_slope) {
    const dp_fields *s = &d->surface;
    vv2 across = {vload(d->across_u + first), vload(d->across_v + first)};
    vfloat slope = vv2_dot(gradient(s, d->strength, first), across);
    store_value(d, first, slope, vload(d->strength + first), from_tangent(load_frame(s, first), across));
}

// The same for apparent ridges, whose strength then allows for the width of a pen. Foreshortening narrows a wrinkle as
// much as it steepens it, so near the contour q1 overrates what can be seen. A wrinkle of width 1, foreshortened to f
// and blurred by b, keeps f / sqrt(f^2 + b^2) of its slope. The result goes to `shade`, since neighbours still read q1.
DP_PASS(apparent_slope) {
    const dp_fields *s = &d->surface;
    vv2 tangent = {vload(d->across_u + first), vload(d->across_v + first)};
    vv3 across = from_tangent(load_frame(s, first), tangent);
    vfloat along_view = vv3_dot(across, view_vector(d, first)),
           ff = vmax(1.0f - along_view * along_view, vsplat(1e-6f));
    vfloat seen = vload(d->strength + first) * vsqrt(ff * (1 + d->blur * d->blur) / (ff + d->blur * d->blur));
    vstore(d->shade + first, seen);
    store_value(d, first, vv2_dot(gradient(s, d->strength, first), tangent), seen, across);
}
