// A quick search for contours, on one word for each triangle: its unit normal in three bytes, then five bits for how
// much that changes across its edges, and three that say which edges can be contours when seen from outside. Only a
// face that is nearer to edge-on than its bend can hold a contour.
#pragma once

#include "kernels/edges.h"

#define DP_FACET_UNIT 127.0f
#define DP_ANY_BEND 31 // stands for any bend that five bits cannot hold
#define DP_OUTER_SHIFT 29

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
DP_KERNEL uint32_t make_facet(const dp_fields *s, DP_GLOBAL const uint32_t *normals, uint32_t triangle) {
    v3 normal = facet_normal(normals[triangle]);
    float most = 0;
    uint32_t outer = 0;
    for (uint32_t k = 0, edge = 3 * triangle; k < 3; k++, edge++) {
        if (!owns_edge(s, edge)) continue;
        v3 change = v3_sub(facet_normal(normals[s->twins[edge] / 3]), normal);
        most = dp_max(most, s->edges[edge] & DP_EDGE_TWISTED ? 1e9f : v3_dot(change, change));
        outer |= (uint32_t)is_outer_edge(s, edge) << k;
    }
    return normals[triangle] | (uint32_t)dp_min(sqrtf(most) + 1, DP_ANY_BEND) << 24 | outer << DP_OUTER_SHIFT;
}

DP_KERNEL float facet_bend(uint32_t facet) {
    int bend = (int)(facet >> 24 & DP_ANY_BEND);
    return (float)(bend == DP_ANY_BEND ? 255 : bend);
}

// Rounding moves a normal by up to 0.87 units.
DP_KERNEL dp_glance glance_from(const dp_viewpoint *view, v3 center, float radius) {
    v3 sight = sight_line(view, center);
    float inverse = 1 / (v3_length(sight) + 1e-20f);
    return (dp_glance){v3_scale(sight, inverse), 0.9f + DP_FACET_UNIT * radius * view->eye.w * inverse};
}

// False if the two faces on an edge clearly look the same way. It does not hold for a twisted edge.
DP_KERNEL bool edge_may_fold(const dp_fields *s, uint32_t edge, dp_glance glance) {
    uint32_t facet = s->facets[edge / 3], other = s->facets[s->twins[edge] / 3];
    float here = v3_dot(facet_normal(facet), glance.toward_eye), there = v3_dot(facet_normal(other), glance.toward_eye);
    return ((here <= glance.slack) | (there <= glance.slack)) & ((here >= -glance.slack) | (there >= -glance.slack));
}
