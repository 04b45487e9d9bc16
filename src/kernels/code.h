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

DP_KERNEL vint pack_direction(vv3 unit) {
    return pack_component(unit.x, 0) | pack_component(unit.y, 1) | pack_component(unit.z, 2);
}

// An early pass stores the strength and the direction across the line, so that the last pass can be skipped where
// nothing is strong.
DP_KERNEL void store_strength(const dp_pass_data *d, uint32_t first, vfloat strength, vv2 across) {
    vstore(d->strength + first, strength);
    vstore(d->across_u + first, across.u);
    vstore(d->across_v + first, across.v);
    vstore_int(d->code + first, strength_flag(d, strength));
}

DP_KERNEL vv2 load_across(const dp_pass_data *d, uint32_t first) {
    return (vv2){vload(d->across_u + first), vload(d->across_v + first)};
}

// A family's last pass. `across` is a unit vector, or zero if the family's tests need none.
DP_KERNEL void store_value(const dp_pass_data *d, uint32_t first, vfloat value, vfloat strength, vv3 across) {
    vstore(d->value + first, value);
    vstore_int(d->code + first, strength_flag(d, strength) | sign_flag(value) | pack_direction(across));
}

DP_KERNEL void store_plain_value(const dp_pass_data *d, uint32_t first, vfloat value, vfloat strength) {
    vstore(d->strength + first, strength);
    store_value(d, first, value, strength, vv3_splat((v3){0, 0, 0}));
}

// The derivative of the strength across the line, zero where the strength peaks. This is D_t1 q1 for apparent
// ridges (Judd, equation 3), D_d |grad I| for PELs (Zhang's third pass), and likewise for ridges and relief edges.
DP_KERNEL vfloat slope_across(const dp_pass_data *d, uint32_t first) {
    return vv2_dot(gradient(&d->surface, d->strength, first), load_across(d, first));
}

DP_PASS(strength_slope) {
    store_value(d, first, slope_across(d, first), vload(d->strength + first),
                from_tangent(load_frame(&d->surface, first), load_across(d, first)));
}

// For apparent ridges, whose first pass had the frame at hand and left only the sign out of the code.
DP_PASS(apparent_slope) {
    vfloat slope = slope_across(d, first);
    vstore(d->value + first, slope);
    vstore_int(d->code + first, vload_int(d->code + first) | sign_flag(slope));
}
