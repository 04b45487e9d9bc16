#include "surface/profile.h"

enum { MOST_STEPS = 64 };

bool dp_is_convex(const dp_bends *bends, uint32_t edge) {
    const dp_topology *topology = bends->topology;
    return v3_dot(bends->crosses[edge / 3], dp_edge_vector(topology, dp_next_corner(topology->twins[edge]))) < 0;
}

// The plane is a little off the edge's middle, which on a regular mesh would take it through vertices.
dp_walk dp_walk_from(const dp_bends *bends, uint32_t edge, float least, float wall) {
    const dp_topology *topology = bends->topology;
    v3 along = dp_edge_vector(topology, edge);
    v3 origin = v3_step(dp_corner_point(topology, edge), along, edge < topology->twins[edge] ? 0.47f : 0.53f);
    float sense = dp_is_convex(bends, edge) ? 1 : -1;
    return (dp_walk){bends, origin, v3_unit(along), origin, edge, MOST_STEPS, sense, least, wall};
}

static float height_of(const dp_walk *walk, uint32_t corner) {
    return v3_dot(v3_sub(dp_corner_point(walk->bends->topology, corner), walk->origin), walk->axis);
}

// The angle between two faces as seen along the axis, positive where convex.
static float turn_between(const dp_walk *walk, uint32_t from, uint32_t to) {
    v3 a = v3_unit(walk->bends->crosses[from]), b = v3_unit(walk->bends->crosses[to]);
    float cosine = v3_dot(a, b) - v3_dot(a, walk->axis) * v3_dot(b, walk->axis);
    return atan2f(v3_dot(v3_cross(b, a), walk->axis), cosine) * (float)(180 / M_PI);
}

// An edge by which the walk enters a face always starts below the plane and ends above it.
dp_turn dp_next_turn(dp_walk *walk) {
    const dp_topology *topology = walk->bends->topology;
    dp_turn turn = {0, 0};
    while (walk->edge != DP_NO_TWIN) {
        uint32_t apex = dp_previous_corner(walk->edge);
        uint32_t exit = height_of(walk, apex) > 0 ? apex : dp_next_corner(walk->edge);
        float above = height_of(walk, exit), span = above - height_of(walk, dp_next_corner(exit));
        v3 place = v3_step(dp_corner_point(topology, exit), dp_edge_vector(topology, exit),
                           span > 0 ? dp_clamp(above / span, 0, 1) : 0);
        turn.distance += v3_length(v3_sub(place, walk->place));
        walk->place = place;
        bool ends = topology->edges[exit] & DP_EDGE_TWISTED || walk->bends->angles[exit] > walk->wall;
        walk->edge = ends || !walk->steps_left-- ? DP_NO_TWIN : topology->twins[exit];
        if (walk->edge == DP_NO_TWIN || walk->bends->angles[exit] < walk->least) continue;
        float angle = walk->sense * turn_between(walk, exit / 3, walk->edge / 3);
        if (fabsf(angle) >= walk->least) return (dp_turn){turn.distance, angle};
    }
    return turn;
}
