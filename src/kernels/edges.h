// The triangle pass of the families that run along mesh edges: contours, borders, creases and materials.
// Contours are the mesh's own folds, not the zeros of an interpolated n . v, so they bound exactly what is hidden.
#pragma once

#include "kernels/facing.h"

// How strong a fillet's border is, where a sharp edge is 1.
#define DP_TANGENT_STRENGTH 0.2f

DP_KERNEL v3 opposite_point(const dp_fields *s, uint32_t edge) {
    return s->points[s->triangles[dp_previous_corner(edge)]];
}

DP_KERNEL void start_edge_segment(const dp_fields *s, uint32_t edge, dp_segment *segment) {
    bool tangent = (s->edges[edge] & (DP_EDGE_CREASE | DP_EDGE_TANGENT)) == DP_EDGE_TANGENT;
    DP_UNROLL for (int end = 0; end < 2; end++) {
        uint32_t vertex = s->triangles[end ? dp_next_corner(edge) : edge];
        segment->keys[end] = s->welded[vertex];
        segment->ends[end] = s->points[vertex];
        segment->strengths[end] = tangent ? DP_TANGENT_STRENGTH : 1;
    }
    segment->side = (v3){0, 0, 0};
    segment->triangle = edge / 3;
    segment->flags = s->edges[edge] & DP_EDGE_MACHINED ? DP_SEGMENT_MACHINED : 0;
}

DP_KERNEL bool is_convex(const dp_fields *s, uint32_t edge) {
    v3 beyond = v3_sub(opposite_point(s, s->twins[edge]), s->points[s->triangles[edge]]);
    return v3_dot(triangle_cross(s->points, s->triangles, edge / 3), beyond) <= 0;
}

// From outside, only a convex edge can be a contour. A face folded flat onto its twin, as on a two-sided sheet, is as
// good as convex.
DP_KERNEL bool is_outer_edge(const dp_fields *s, uint32_t edge) {
    return s->edges[edge] & DP_EDGE_CREASE || is_convex(s, edge);
}

DP_KERNEL bool is_fold(const dp_fields *s, const dp_viewpoint *view, uint32_t edge) {
    bool differ = faces_eye(s, view, edge / 3) != faces_eye(s, view, s->twins[edge] / 3);
    return differ != !!(s->edges[edge] & DP_EDGE_TWISTED);
}

// Hidden lines are chained apart, so that asking for them does not break up the visible ones.
DP_KERNEL bool keep_behind(const dp_viewpoint *view, dp_segment *segment) {
    segment->flags |= DP_SEGMENT_BEHIND;
    DP_UNROLL for (int end = 0; end < 2; end++) segment->keys[end] |= (uint64_t)1 << 33;
    return view->see_through;
}

DP_KERNEL bool trace_contour(const dp_fields *s, const dp_viewpoint *view, uint32_t edge, dp_segment *segment) {
    uint32_t twin = s->twins[edge];
    if (!is_fold(s, view, edge)) return false;
    start_edge_segment(s, edge, segment);
    if (!is_outer_edge(s, edge) && inside_is_hidden(view, segment)) return keep_behind(view, segment);

    // Both faces lie to one side of the plane through the edge and the eye; the other side is free.
    v3 start = segment->ends[0];
    v3 side = v3_unit(v3_cross(v3_unit(v3_sub(segment->ends[1], start)), sight_line(view, start)));
    float faces =
        v3_dot(side, v3_sub(opposite_point(s, edge), start)) + v3_dot(side, v3_sub(opposite_point(s, twin), start));
    segment->side = faces > 0 ? v3_scale(side, -1) : side;
    return true;
}

// Whether an edge has a flag among `wanted`, and is the half that stands for both.
DP_KERNEL bool is_marked(const dp_fields *s, uint32_t edge, int wanted) {
    return ((s->edges[edge] & wanted) != 0) & (s->twins[edge] > edge);
}

// With `folds_drawn`, contours have taken those that are folds.
DP_KERNEL bool trace_marked_edge(const dp_fields *s, const dp_viewpoint *view, uint32_t edge, bool folds_drawn,
                                 dp_segment *segment) {
    uint32_t twin = s->twins[edge];
    start_edge_segment(s, edge, segment);
    if (twin == DP_NO_TWIN) {
        // A border is tested just off its face. At a junction the test is just on it, so that a wall inside a solid
        // does not show through.
        bool junction = s->edges[edge] & DP_EDGE_JUNCTION;
        v3 normal = v3_unit(triangle_cross(s->points, s->triangles, edge / 3));
        segment->side =
            v3_scale(v3_unit(v3_cross(v3_sub(segment->ends[1], segment->ends[0]), normal)), junction ? -1.0f : 1.0f);
        if (junction) segment->flags |= DP_SEGMENT_JUNCTION;
        return true;
    }
    if (is_fold(s, view, edge)) return !folds_drawn && trace_contour(s, view, edge, segment);
    // A fillet's border and the sharp edge that it meets are two lines.
    DP_UNROLL for (int end = 0; end < 2; end++) segment->keys[end] |= (uint64_t)(segment->strengths[end] < 1) << 32;
    return faces_eye(s, view, edge / 3) || !inside_is_hidden(view, segment) || keep_behind(view, segment);
}
