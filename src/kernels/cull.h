// Which blocks and triangles can hold a visible line.
#pragma once

#include "kernels/folds.h"
#include "kernels/ring.h"

// Room for rounding, as a cosine.
#define DP_CULL_MARGIN 1e-3f

// One face of each ring is enough to aim a cone.
DP_KERNEL vv3 first_face_normal(const dp_fields *s, uint32_t first) {
    vv3 hub = vv3_load(s->position, first);
    uint32_t entry = ring_begin(s, first);
    return vv3_unit(
        vv3_cross(ring_spoke(s, hub, vload_int(s->ring + entry)), ring_spoke(s, hub, ring_following(s, first, entry))));
}

// How far each ring reaches from `center`, and the least cosine between `axis` and the normals of its faces.
DP_KERNEL void measure_ring(const dp_fields *s, uint32_t first, v3 center, v3 axis, vfloat *radius, vfloat *cosine) {
    vv3 hub = vv3_load(s->position, first), offset = vv3_sub(hub, vv3_splat(center));
    vint neighbor = vload_int(s->ring + ring_begin(s, first));
    vv3 a = ring_spoke(s, hub, neighbor), tip = vv3_add(offset, a);
    vfloat farthest = vmax(vv3_dot(offset, offset), vv3_dot(tip, tip)), least = vsplat(1);
    DP_EACH_NEIGHBOR(entry, s, first) {
        vint following = ring_following(s, first, entry);
        vv3 b = ring_spoke(s, hub, following);
        tip = vv3_add(offset, b);
        farthest = vmax(farthest, vv3_dot(tip, tip));
        least = vselect(following != neighbor, vmin(least, vv3_dot(vv3_unit(vv3_cross(a, b)), vv3_splat(axis))), least);
        a = b, neighbor = following;
    }
    *radius = vsqrt(farthest), *cosine = least;
}

DP_KERNEL vint outside_any(const dp_half_space *sides, vv3 center, vfloat radius) {
    vfloat least = vsplat(1e30f);
    DP_UNROLL for (int i = 0; i < DP_PAGE_SIDES; i++) least =
        vmin(least, vv3_dot(center, vv3_splat(sides[i].normal)) + sides[i].offset);
    return least < -radius;
}

// DP_BLOCK_ flags for DP_LANES blocks from `first`.
DP_KERNEL vint cull_blocks(const dp_block_bounds *bounds, const dp_viewpoint *view, uint32_t first) {
    vv3 center = vv3_load(bounds->center, first);
    vfloat radius = vload(bounds->radius + first), cone_cos = vload(bounds->cone_cos + first),
           cone_sin = vload(bounds->cone_sin + first);
    vv3 to_eye = vv3_step(vv3_splat(view->eye.xyz), center, vsplat(-view->eye.w));
    vfloat distance = vv3_length(to_eye) + DP_TINY;

    // Over the block, n . v lies between the cosines of the axis's angle plus and minus the cone's, give or take the
    // angle that the sphere spans.
    vfloat axis_cos = vv3_dot(to_eye, vv3_load(bounds->axis, first)) / distance;
    vfloat reach =
        vsqrt(vpositive(1.0f - axis_cos * axis_cos)) * cone_sin + radius * view->eye.w / distance + DP_CULL_MARGIN;
    vfloat middle = axis_cos * cone_cos;
    vint away = middle < -reach;
    vint unfolded = vabs(middle) > reach + vload(bounds->bend + first);

    vint flags =
        (DP_BLOCK_SEEN | DP_BLOCK_FOLDS | DP_BLOCK_ON_PAGE | DP_BLOCK_INSIDE) & ~vflag(unfolded, DP_BLOCK_FOLDS);
    if (view->opaque && !view->see_through)
        flags &=
            ~vflag(outside_any(view->window, center, radius), ~0) | ~(DP_BLOCK_INSIDE | vflag(away, DP_BLOCK_SEEN));
    return flags & ~vflag(outside_any(view->page, center, radius), ~0);
}

// Which of DP_LANES triangles are near enough to edge-on to hold a contour; see folds.h.
DP_KERNEL vint may_fold(vint facets, dp_glance glance) {
    vv3 normal = {vfrom_int((facets & 255) - 128), vfrom_int((facets >> 8 & 255) - 128),
                  vfrom_int((facets >> 16 & 255) - 128)};
    vint bend = facets >> 24 & DP_ANY_BEND;
    return (vabs(vv3_dot(normal, vv3_splat(glance.toward_eye))) <= vfrom_int(bend) + glance.slack) |
           (bend == DP_ANY_BEND);
}
