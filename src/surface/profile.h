// The surface's profile across an edge: its section by a plane at right angles to the edge. Unlike the neighbouring
// edges' angles, it does not depend on how faces were cut into triangles.
#pragma once

#include "surface/bends.h"

// A place where the profile turns, or where it ends.
typedef struct dp_turn {
    float distance; // from the turn before
    float angle;    // positive if it turns as the edge does; 0 at the end
} dp_turn;

// A walk from an edge over its own face and beyond.
typedef struct dp_walk {
    const dp_bends *bends;
    v3 origin, axis, place;
    uint32_t edge; // by which it entered the face that it is on, or DP_NO_TWIN at the end
    int steps_left;
    float sense; // 1 from a convex edge, -1 from a concave one
    float least, wall;
} dp_walk;

// The walk passes over turns of less than `least` degrees, and ends at an edge of more than `wall`.
dp_walk dp_walk_from(const dp_bends *bends, uint32_t edge, float least, float wall);
dp_turn dp_next_turn(dp_walk *walk);

bool dp_is_convex(const dp_bends *bends, uint32_t edge);
