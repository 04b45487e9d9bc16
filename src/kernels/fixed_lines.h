// Line families that do not depend on the view.
#pragma once

#include "kernels/code.h"
#include "kernels/cubic.h"

// Ridges and valleys (Ohtake 2004). Which is which depends on the side that is seen, so both are found here.
DP_PASS(greatest_curvature) {
    store_strength(d, first, vabs(vload(d->surface.k1 + first)), (vv2){vsplat(1), vsplat(0)});
}

DP_PASS(parabolic) {
    vfloat k1 = vload(d->surface.k1 + first);
    store_plain_value(d, first, k1 * vload(d->surface.k2 + first), vabs(k1));
}

DP_PASS(section) {
    vfloat height = vv3_dot(vv3_load(d->surface.position, first), vv3_splat(d->kept.normal)) + d->kept.offset;
    store_plain_value(d, first, height, vsplat(1));
}

// Kolomenkin 2008: the normal curvature along g, the direction in which curvature grows fastest. The best of twelve
// directions picks the right lobe of the cubic, and a damped power iteration climbs to its top.
DP_PASS(demarcating) {
    const dp_fields *s = &d->surface;
    vframe frame = load_frame(s, first);
    vcubic c = curvature_derivative(s, first, frame);
    vv2 trial = {vsplat(1), vsplat(0)}, g = trial;
    vfloat growth = vsplat(0);
    for (int i = 0; i < 6; i++) {
        vfloat here = vv2_dot(cubic_slope(c, trial), trial);
        vint better = vabs(here) > growth;
        g = (vv2){vselect(better, trial.u * vsign(here), g.u), vselect(better, trial.v * vsign(here), g.v)};
        growth = vmax(growth, vabs(here));
        trial = (vv2){0.8660254f * trial.u - 0.5f * trial.v, 0.5f * trial.u + 0.8660254f * trial.v};
    }
    for (int i = 0; i < 12; i++) {
        vv2 slope = vv2_scale(cubic_slope(c, g), 1.0f / (growth + DP_TINY));
        g = vv2_unit((vv2){slope.u + 1.5f * g.u, slope.v + 1.5f * g.v});
    }
    vfloat strength = vsqrt(vpositive(vv2_dot(cubic_slope(c, g), g)));
    vstore(d->strength + first, strength);
    store_value(d, first, vload(s->k1 + first) * g.u * g.u + vload(s->k2 + first) * g.v * g.v, strength,
                from_tangent(frame, g));
}

// Kolomenkin 2009: the slope of the height above a smooth base, whose normals are given. Where the slope peaks, the
// height's curvature across the step is zero. The sine stands for the slope, as it stays finite on a cliff.
DP_PASS(relief_slope) {
    vv2 uphill = to_tangent(load_frame(&d->surface, first), vv3_load(d->given_vectors, first));
    store_strength(d, first, vv2_length(uphill), vv2_unit(uphill));
}

// The slope also peaks beside a step or a rim, where the base cuts the corner. There the base itself bends across the
// line, so its turn over part of its own scale is taken off the strength.
DP_PASS(relief_excess) {
    const dp_fields *s = &d->surface;
    vv2 across = load_across(d, first);
    vv3 turn = {vv2_dot(gradient(s, d->given_vectors.x, first), across),
                vv2_dot(gradient(s, d->given_vectors.y, first), across),
                vv2_dot(gradient(s, d->given_vectors.z, first), across)};
    vfloat bend = vv2_dot(to_tangent(load_frame(s, first), turn), across);
    vstore(d->strength + first, vpositive(vload(d->strength + first) - 0.6f * d->base_scale * vabs(bend)));
}

DP_PASS(curvature_sum) {
    vstore(d->shade + first, vload(d->surface.k1 + first) + vload(d->surface.k2 + first));
}

// By the Codazzi equations, the Laplacian of the normal is grad (k1 + k2) - (k1^2 + k2^2) n.
DP_PASS(normal_laplacian) {
    const dp_fields *s = &d->surface;
    vframe frame = load_frame(s, first);
    vfloat k1 = vload(s->k1 + first), k2 = vload(s->k2 + first);
    vv3 along = from_tangent(frame, gradient(s, d->shade, first));
    vv3_store(d->given_vectors, first, vv3_step(along, frame.normal, -(k1 * k1 + k2 * k2)));
}
