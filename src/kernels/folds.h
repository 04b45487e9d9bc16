// A quick search for contours, on one word for each triangle: its unit normal in three signed bytes, and in the fourth
// how much that changes across its edges. Only a face that is nearer to edge-on than its bend can hold a contour.
#pragma once

#include "kernels/facing.h"

#define DP_FACET_UNIT 127.0f
#define DP_ANY_BEND 255

DP_KERNEL v3 facet_normal(uint32_t facet) {
    return (v3){(float)(int)(facet & 255) - 128, (float)(int)(facet >> 8 & 255) - 128,
                (float)(int)(facet >> 16 & 255) - 128};
}

DP_KERNEL uint32_t facet_from_normal(v3 unit) {
    v3 bytes = v3_step((v3){128.5f, 128.5f, 128.5f}, unit, DP_FACET_UNIT);
    return (uint32_t)bytes.x | (uint32_t)bytes.y << 8 | (uint32_t)bytes.z << 16;
}

// Each edge is taken once, from the lesser of its halves.
DP_KERNEL bool owns_edge(const dp_fields *s, uint32_t edge) {
    return s->twins[edge] + 1 > edge + 1;
}

// `normals` holds every triangle's facet_from_normal.
DP_KERNEL uint32_t facet_bend(const dp_fields *s, DP_GLOBAL const uint32_t *normals, uint32_t triangle) {
    float most = 0;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        if (s->edges[edge] & DP_EDGE_TWISTED) return DP_ANY_BEND;
        v3 change = v3_sub(facet_normal(normals[owns_edge(s, edge) ? s->twins[edge] / 3 : triangle]),
                           facet_normal(normals[triangle]));
        most = dp_max(most, v3_dot(change, change));
    }
    return (uint32_t)dp_min(sqrtf(most) + 1, DP_ANY_BEND - 1);
}

// Rounding moves a normal by up to 0.87 units.
DP_KERNEL dp_glance glance_from(const dp_viewpoint *view, v3 center, float radius) {
    v3 sight = sight_line(view, center);
    float inverse = 1 / (v3_length(sight) + 1e-20f);
    return (dp_glance){v3_scale(sight, inverse), 0.9f + DP_FACET_UNIT * radius * view->eye.w * inverse};
}

DP_KERNEL bool may_fold(uint32_t facet, dp_glance glance) {
    return fabsf(v3_dot(facet_normal(facet), glance.toward_eye)) <= (float)(int)(facet >> 24) + glance.slack;
}

// False if both faces clearly look the same way.
DP_KERNEL bool edge_may_fold(const dp_fields *s, uint32_t edge, dp_glance glance) {
    bool owned = owns_edge(s, edge);
    uint32_t facet = s->facets[edge / 3], other = s->facets[(owned ? s->twins[edge] : edge) / 3];
    float here = v3_dot(facet_normal(facet), glance.toward_eye), there = v3_dot(facet_normal(other), glance.toward_eye);
    return owned & ((facet >> 24 == DP_ANY_BEND) |
                    ((dp_min(here, there) <= glance.slack) & (dp_max(here, there) >= -glance.slack)));
}
