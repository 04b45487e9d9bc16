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
