// Which way a triangle faces, and whether that alone hides a segment on it.
#pragma once

#include "kernels/data.h"

// From a point towards the eye; not of unit length.
DP_KERNEL v3 sight_line(const dp_viewpoint *view, v3 from) {
    return v3_step(view->eye.xyz, from, -view->eye.w);
}

// The normal, as long as twice the area.
DP_KERNEL v3 triangle_cross(DP_GLOBAL const v3 *points, DP_GLOBAL const uint32_t *triangles, uint32_t triangle) {
    DP_GLOBAL const uint32_t *corners = triangles + 3 * triangle;
    return v3_cross(v3_sub(points[corners[1]], points[corners[0]]), v3_sub(points[corners[2]], points[corners[0]]));
}

DP_KERNEL bool faces_eye(const dp_fields *s, const dp_viewpoint *view, uint32_t triangle) {
    v3 cross = triangle_cross(s->points, s->triangles, triangle),
       sight = sight_line(view, s->points[s->triangles[3 * triangle]]);
    float facing = v3_dot(cross, sight);
    return facing > 0 && facing * facing > v3_dot(cross, cross) * v3_dot(sight, sight) * (DP_EDGE_ON * DP_EDGE_ON);
}

DP_KERNEL float height_in(dp_half_space side, v3 point) {
    return v3_dot(side.normal, point) + side.offset;
}

// Whether the segment lies wholly beyond one of a window's sides.
DP_KERNEL bool misses(const dp_half_space *sides, const dp_segment *segment) {
    DP_UNROLL for (int i = 0; i < DP_PAGE_SIDES;
                   i++) if (dp_max(height_in(sides[i], segment->ends[0]), height_in(sides[i], segment->ends[1])) <
                            0) return true;
    return false;
}

// Whether the segment is out of sight if it lies on the inside of the surface.
DP_KERNEL bool inside_is_hidden(const dp_viewpoint *view, const dp_segment *segment) {
    return view->opaque && misses(view->window, segment);
}

// False for a segment behind its own surface, unless hidden lines are wanted. A ridge that can be seen from behind
// becomes a valley.
DP_KERNEL bool turn_to_eye(const dp_fields *s, const dp_viewpoint *view, dp_segment *segment) {
    if (faces_eye(s, view, segment->triangle)) return true;
    if (inside_is_hidden(view, segment)) return view->see_through;
    segment->flags ^= DP_SEGMENT_RIDGE | DP_SEGMENT_VALLEY;
    return true;
}
