// Shadings, and the lines drawn from them: photic extremum lines (Zhang 2010) and isophotes.
#pragma once

#include "kernels/code.h"
#include "kernels/cull.h"

// Rusinkiewicz 2006 calls this a: how steeply each scale turns from dark to light.
#define DP_EXAGGERATION 16.0f

DP_KERNEL bool lamp_is_on(const dp_pass_data *d, int lamp) {
    return d->lighting < 0 ? d->lamps[lamp].region_radius == 0 : lamp == d->lighting;
}

// Whether the eye may see the surface from behind here. Where it cannot, shading runs on smoothly over the contour, so
// that derivatives find no step there.
DP_KERNEL vint seen_from_behind(const dp_pass_data *d, vv3 position, vfloat facing) {
    if (!d->view.opaque) return facing < 0.0f;
    return (facing < 0.0f) & (outside_any(d->view.window, position, vsplat(0)) == 0);
}

// Lamps light the side that the eye sees, and the back's shading is negative. A lamp at the eye is not clamped, which
// would make a false edge on the contour.
DP_KERNEL vfloat diffuse_light(const dp_pass_data *d, vv3 position, vv3 normal, vfloat facing) {
    vfloat shade = vsplat(0);
    for (int i = 0; i < d->lamp_count; i++) {
        if (!lamp_is_on(d, i)) continue;
        vfloat light = facing;
        if (!d->lamps[i].at_eye) {
            light = vv3_dot(normal, toward(d->lamps[i].source, position));
            light = vselect(seen_from_behind(d, position, facing), vmin(light, vsplat(0)), vpositive(light));
        }
        shade += d->lamps[i].intensity * light;
    }
    return shade;
}

// Zhang's first pass.
DP_PASS(diffuse) {
    vv3 position = vv3_load(d->surface.position, first), normal = vv3_load(d->surface.normal, first);
    vstore(d->shade + first, diffuse_light(d, position, normal, vv3_dot(normal, toward(d->view.eye, position))));
}

// Devices round tan, atan and pow each in their own way, so enhanced shading is made of arithmetic alone.
// This is the logarithm of lambda = tan(atan(x) / 6 + pi / 4), which is 2 atanh t for t = tan(atan(x) / 6).
DP_KERNEL vfloat log_enhancement(vfloat x) {
    x = vclamp(x, -1e9f, 1e9f);
    vfloat h = x / (1.0f + vsqrt(1.0f + x * x)); // the tangent of half the angle
    vfloat t = h / (3.0f + 0.74f * h * h);       // within 0.6% of that of a third of it; Newton's method does the rest
    for (int i = 0; i < 2; i++)
        t -= (t * (3.0f - t * t) - h * (1.0f - 3.0f * t * t)) / (3.0f - 3.0f * t * t + 6.0f * h * t);
    vfloat series = vsplat(0);
    DP_UNROLL for (int odd = 11; odd > 0; odd -= 2) series = series * t * t + 1.0f / (float)odd;
    return 2.0f * t * series;
}

// e^x, held between 1e-6 and 1e6. The series is for a 32nd of x, and each step doubles that.
DP_KERNEL vfloat bounded_exp(vfloat x) {
    vfloat small = vmin(vabs(x), vsplat(13.8155f)) * (1.0f / 32), less_one = vsplat(0);
    DP_UNROLL for (int n = 7; n > 0; n--) less_one = small * (1.0f / (float)n) * (1.0f + less_one);
    for (int i = 0; i < 5; i++) less_one *= less_one + 2.0f;
    return vselect(x < 0.0f, 1.0f / (1.0f + less_one), 1.0f + less_one);
}

// Zhang, section 4: the factor (lambda_u lambda_v)^gamma.
DP_PASS(enhancement) {
    float scale = d->alpha * d->curvature_unit;
    vfloat sum =
        log_enhancement(scale * vload(d->surface.k1 + first)) + log_enhancement(scale * vload(d->surface.k2 + first));
    vstore(d->given + first, bounded_exp(d->gamma * sum));
}

DP_PASS(mean_curvature) {
    vfloat sum = (vload(d->surface.k1 + first) + vload(d->surface.k2 + first)) * d->curvature_unit;
    vstore(d->given + first, 0.5f + 0.5f * sum / vsqrt(1.0f + sum * sum));
}

// That factor is given. From behind, curvatures change sign, which inverts it.
DP_PASS(enhanced) {
    vv3 position = vv3_load(d->surface.position, first), normal = vv3_load(d->surface.normal, first);
    vfloat facing = vv3_dot(normal, toward(d->view.eye, position)), factor = vload(d->given + first);
    factor = vselect(seen_from_behind(d, position, facing), 1.0f / factor, factor);
    vstore(d->shade + first, diffuse_light(d, position, normal, facing) * factor);
}

// Rusinkiewicz 2006: each scale is lit at a grazing angle to the next smoother one.
DP_PASS(exaggerated) {
    vv3 position = vv3_load(d->surface.position, first);
    vfloat shade = vsplat(0.5f);
    for (int i = 0; i < d->lamp_count; i++) {
        if (!lamp_is_on(d, i)) continue;
        vv3 light = toward(d->lamps[i].source, position),
            smoother = vv3_load(d->scales[DP_EXAGGERATED_SCALES - 1], first);
        vfloat sum = d->scale_weights[DP_EXAGGERATED_SCALES - 1] * vv3_dot(smoother, light);
        DP_UNROLL for (int scale = DP_EXAGGERATED_SCALES - 2; scale >= 0; scale--) {
            vv3 normal = vv3_load(d->scales[scale], first),
                grazing = vv3_step(light, smoother, -vv3_dot(light, smoother));
            // Softened, or a star would show wherever the surface faces the light.
            vfloat lit = vv3_dot(normal, grazing) / vsqrt(vv3_dot(grazing, grazing) + 0.01f);
            sum += d->scale_weights[scale] * vclamp(DP_EXAGGERATION * lit, -1, 1);
            smoother = normal;
        }
        shade += d->lamps[i].intensity * 0.5f * sum;
    }
    vstore(d->shade + first, shade);
}

// Mean curvature, the caller's scalars or colours.
DP_PASS(given_shade) {
    vstore(d->shade + first, vload(d->given + first));
}

// Zhang's second pass.
DP_PASS(shade_gradient) {
    vv2 slope = gradient(&d->surface, d->shade, first);
    store_strength(d, first, vv2_length(slope), vv2_unit(slope));
}

// 1 within 60% of the lamp's radius, falling smoothly to 0 at the radius.
DP_KERNEL vfloat region_weight(DP_GLOBAL const dp_lamp *lamp, vv3 position) {
    vfloat distance = vv3_length(vv3_sub(position, vv3_splat(lamp->region_center)));
    vfloat t = vclamp((1.0f - distance / lamp->region_radius) * 2.5f, 0, 1);
    return t * t * (3.0f - 2.0f * t);
}

// How much of the surface here belongs to the current lighting. The shares of all lightings sum to 1.
DP_KERNEL vfloat lighting_share(const dp_pass_data *d, uint32_t first) {
    vv3 position = vv3_load(d->surface.position, first);
    vfloat total = vsplat(0);
    for (int i = 0; i < d->lamp_count; i++)
        if (d->lamps[i].region_radius > 0) total += region_weight(d->lamps + i, position);
    if (d->lighting < 0) return vpositive(1.0f - total);
    return region_weight(d->lamps + d->lighting, position) / vmax(total, vsplat(1));
}

// Blending the shadings of two lightings would put a false edge between them. Instead each lighting's lines are
// found alone, and fade as its share does. Half a share leaves a line whole, so that none breaks on the way over.
DP_PASS(fade_lighting) {
    vstore(d->strength + first, vload(d->strength + first) * vmin(2.0f * lighting_share(d, first), vsplat(1)));
}

// The lightings blended, for the eye: sums into `value`.
DP_PASS(blend_lighting) {
    vfloat before = d->lighting < 0 ? vsplat(0) : vload(d->value + first);
    vstore(d->value + first, before + vload(d->shade + first) * lighting_share(d, first));
}

// Isophotes lie at the middles of equal bands of shading; a hair aside, or rounding would scribble over a plain grey.
DP_PASS(isophote) {
    vfloat value = vclamp(vabs(vload(d->shade + first)), 0, 1) * (float)d->levels + 0.501f;
    vstore(d->value + first, value);
    vstore(d->strength + first, vsplat(1));
    vstore_int(d->code + first, vtruncate(value) << DP_CODE_SHIFT | DP_CODE_STRONG);
}
