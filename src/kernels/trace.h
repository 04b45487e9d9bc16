// The triangle pass of the families that are the zero set of a field: from values at vertices to segments.
#pragma once

#include "kernels/facing.h"

// A half for a parabola, doubled because a one-ring gradient flattens a narrow peak by about as much.
#define DP_PEAK_GAIN 1.0f

// The tests on codes are macros, since they serve both one triangle and a vector of them.
#define DP_CODE_COMPONENT(code, place)                                                                                 \
    (((code) >> (DP_CODE_SHIFT + (place)*DP_CODE_BITS) & ((1 << DP_CODE_BITS) - 1)) - DP_CODE_UNIT)
#define DP_CODE_PRODUCT(a, b, place) (DP_CODE_COMPONENT(a, place) * DP_CODE_COMPONENT(b, place))
#define DP_CODE_DOT(a, b) (DP_CODE_PRODUCT(a, b, 0) + DP_CODE_PRODUCT(a, b, 1) + DP_CODE_PRODUCT(a, b, 2))

// Whether the value changes sign between two vertices. Without orientation this is Judd's test: turned to point
// uphill, their directions are more than 90 degrees apart.
#define DP_SIGNS_DIFFER(a, b) ((((a) ^ (b)) & DP_CODE_POSITIVE) != 0)
#define DP_CROSSES(a, b, rules)                                                                                        \
    ((rules)&DP_TRACE_UNORIENTED ? DP_SIGNS_DIFFER(a, b) ^ (DP_CODE_DOT(a, b) < 0) : DP_SIGNS_DIFFER(a, b))

// The quick test that most triangles fail. Without orientation, they must then pass DP_IS_CROSSED.
#define DP_MAY_HOLD_LINE(a, b, c, rules)                                                                               \
    ((rules)&DP_TRACE_LEVELS       ? ((a) != (b)) | ((a) != (c))                                                       \
     : (rules)&DP_TRACE_UNORIENTED ? (((a) | (b) | (c)) & DP_CODE_STRONG) != 0                                         \
                                   : (((a) | (b) | (c)) & DP_CODE_FLAGS) == DP_CODE_FLAGS)
#define DP_IS_CROSSED(a, b, c) (DP_CROSSES(a, b, DP_TRACE_UNORIENTED) | DP_CROSSES(a, c, DP_TRACE_UNORIENTED))

DP_KERNEL v3 code_direction(int code) {
    return (v3){(float)DP_CODE_COMPONENT(code, 0), (float)DP_CODE_COMPONENT(code, 1),
                (float)DP_CODE_COMPONENT(code, 2)};
}

// Both triangles on an edge get the same bits, since the edge is always taken from its lesser vertex.
DP_KERNEL void set_crossing(const dp_pass_data *d, uint32_t a, uint32_t b, int rules, int level, dp_segment *segment,
                            int end) {
    uint32_t from = a < b ? a : b, to = a < b ? b : a;
    float before = fabsf(d->value[from] - (float)level), after = fabsf(d->value[to] - (float)level);
    float t = before + after > 0 ? before / (before + after) : 0.5f;
    segment->keys[end] = (uint64_t)level << 56 | (uint64_t)from << 28 | to;
    segment->ends[end] = v3_lerp(d->surface.points[from], d->surface.points[to], t);
    DP_GLOBAL const float *strength = rules & DP_TRACE_AS_SEEN ? d->shade : d->strength;
    float at_line = dp_lerp(strength[from], strength[to], t);
    if (rules & DP_TRACE_AS_SEEN && d->blur > 0) {
        // The strength peaks here, above the chord between the vertices: by as much as a parabola with their slopes.
        // Without this, a coarse mesh would get fainter lines than a fine one.
        v3 edge = v3_sub(d->surface.points[to], d->surface.points[from]);
        float width = fabsf(v3_dot(edge, code_direction(d->code[from]))) * (1.0f / DP_CODE_UNIT);
        at_line += dp_min(t * (1 - t) * (before + after) * width * DP_PEAK_GAIN, 0.4f * at_line);
    }
    segment->strengths[end] = at_line;
}

// The trimming test: from each vertex, uphill leads towards the line (Judd, figure 6). For PELs that is the test
// D_d D_d |grad I| < 0. The first vertex is alone on its side of the line.
DP_KERNEL bool is_maximum(const dp_pass_data *d, const uint32_t *vertices, const dp_segment *segment, int rules) {
    v3 along = v3_sub(segment->ends[1], segment->ends[0]), p = d->surface.points[vertices[0]];
    v3 sides = v3_cross(v3_sub(d->surface.points[vertices[1]], p), v3_sub(d->surface.points[vertices[2]], p));
    v3 across = v3_cross(along, v3_unit(sides)); // away from the lone vertex
    if (v3_dot(along, along) == 0)
        across = v3_sub(v3_lerp(d->surface.points[vertices[1]], d->surface.points[vertices[2]], 0.5f), p);
    float least = 1e30f, sum = 0;
    DP_UNROLL for (int i = 0; i < 3; i++) {
        int code = d->code[vertices[i]];
        float toward_line =
            v3_dot(code_direction(code), across) * ((i == 0) == !!(code & DP_CODE_POSITIVE) ? 1.0f : -1.0f);
        least = dp_min(least, toward_line), sum += toward_line;
    }
    return (rules & DP_TRACE_STRICT ? least : sum) > 0;
}

DP_KERNEL bool directions_agree(const dp_pass_data *d, const uint32_t *vertices) {
    int lone = d->code[vertices[0]], least = DP_CODE_UNIT * DP_CODE_UNIT / 2; // 60 degrees
    return DP_CODE_DOT(lone, d->code[vertices[1]]) > least && DP_CODE_DOT(lone, d->code[vertices[2]]) > least;
}

DP_KERNEL bool straddles_contour(const dp_pass_data *d, DP_GLOBAL const uint32_t *corners) {
    int first = d->code[corners[0]];
    return ((first ^ d->code[corners[1]]) | (first ^ d->code[corners[2]])) & DP_CODE_FACING;
}

// The levels whose lines may cross a triangle, from the first to the last.
typedef struct dp_levels {
    int first, last;
} dp_levels;

DP_KERNEL dp_levels levels_in(const dp_pass_data *d, uint32_t triangle, int rules) {
    if (!(rules & DP_TRACE_LEVELS)) return (dp_levels){0, 0};
    DP_GLOBAL const uint32_t *corners = d->surface.triangles + 3 * triangle;
    float a = d->value[corners[0]], b = d->value[corners[1]], c = d->value[corners[2]];
    return (dp_levels){(int)dp_min(a, dp_min(b, c)) + 1, (int)dp_max(a, dp_max(b, c))};
}

// The segment of the line at `level` in a triangle, if it has one. Only isophotes have levels other than 0.
DP_KERNEL bool trace_triangle(const dp_pass_data *d, uint32_t triangle, int rules, int level, dp_segment *segment) {
    const dp_fields *s = &d->surface;
    DP_GLOBAL const uint32_t *corners = s->triangles + 3 * triangle;
    int crossed = 0; // a bit for each edge
    for (int k = 0; k < 3; k++) {
        int a = d->code[corners[k]], b = d->code[corners[(k + 1) % 3]];
        crossed |= (rules & DP_TRACE_LEVELS ? (a >> DP_CODE_SHIFT >= level) != (b >> DP_CODE_SHIFT >= level)
                                            : DP_CROSSES(a, b, rules))
                   << k;
    }
    if (crossed != 3 && crossed != 5 && crossed != 6) return false; // around a singular point of the direction
    if (rules & DP_TRACE_OFF_CONTOUR && straddles_contour(d, corners)) return false;
    int edges = rules & DP_TRACE_MACHINED ? s->edges[3 * triangle] : 0;
    if (rules & DP_TRACE_SMOOTH_ONLY && edges & DP_EDGE_BARE) return false;

    int lone = crossed == 5 ? 0 : crossed == 3 ? 1 : 2;
    uint32_t vertices[3] = {corners[lone], corners[(lone + 1) % 3], corners[(lone + 2) % 3]};
    if (rules & DP_TRACE_STEADY && !directions_agree(d, vertices)) return false;
    set_crossing(d, vertices[0], vertices[1], rules, level, segment, 0);
    set_crossing(d, vertices[0], vertices[2], rules, level, segment, 1);
    if (dp_max(segment->strengths[0], segment->strengths[1]) < d->floor) return false;
    if (rules & DP_TRACE_MAXIMUM && !is_maximum(d, vertices, segment, rules)) return false;

    float bend = rules & DP_TRACE_BEND ? s->k1[vertices[0]] + s->k1[vertices[1]] + s->k1[vertices[2]] : 0;
    segment->side = (v3){0, 0, 0};
    segment->triangle = triangle;
    segment->flags =
        (bend > 0 ? DP_SEGMENT_RIDGE : DP_SEGMENT_VALLEY) | (edges & DP_EDGE_MACHINED ? DP_SEGMENT_MACHINED : 0);
    return true;
}
