// Finds the connected parts, and winds each so that its faces look outwards.
#include "surface/topology.h"

typedef struct part_measure {
    d3 border_sum; // of the border's points, by length
    double border_length;
    double volume; // times 6
} part_measure;

// A forest over the triangles, in which each knows whether it is wound against its parent. Sweeping the edges in
// order is kinder to the cache than flooding.
typedef struct forest {
    uint32_t *parents;
    uint8_t *against;
} forest;

static uint32_t find_root(forest f, uint32_t triangle, uint8_t *against) {
    while (f.parents[triangle] != triangle) {
        uint32_t parent = f.parents[triangle];
        f.against[triangle] ^= f.against[parent];
        *against ^= f.against[triangle];
        triangle = f.parents[triangle] = f.parents[parent];
    }
    return triangle;
}

// Leaves `against` set for the triangles that are wound against the first of their part.
static void find_parts(dp_topology *topology, uint8_t *against) {
    forest f = {topology->parts, against};
    for (uint32_t t = 0; t < topology->triangle_count; t++) {
        f.parents[t] = t;
        for (uint32_t edge = 3 * t; edge < 3 * t + 3; edge++) {
            uint32_t twin = topology->twins[edge];
            if (twin > edge) continue; // DP_NO_TWIN too
            uint8_t opposed = topology->triangles[edge] == topology->triangles[twin];
            uint32_t a = find_root(f, t, &opposed), b = find_root(f, twin / 3, &opposed);
            if (a != b) {
                f.parents[a > b ? a : b] = a > b ? b : a;
                f.against[a > b ? a : b] = opposed;
            } else if (opposed) {
                topology->edges[edge] |= DP_EDGE_TWISTED, topology->edges[twin] |= DP_EDGE_TWISTED;
            }
        }
    }
    for (uint32_t t = 0; t < topology->triangle_count; t++) { // parents come first, and already hold their part
        uint32_t parent = f.parents[t];
        against[t] ^= against[parent];
        topology->parts[t] = parent == t ? topology->part_count++ : topology->parts[parent];
    }
}

// An open part's volume is taken from the middle of its border, as if a cone closed it.
static void measure_parts(const dp_topology *topology, const uint8_t *against, part_measure *measures) {
    for (uint32_t edge = 0; edge < 3 * topology->triangle_count; edge++) {
        if (topology->twins[edge] != DP_NO_TWIN) continue;
        part_measure *measure = measures + topology->parts[edge / 3];
        v3 vector = dp_edge_vector(topology, edge);
        measure->border_sum = d3_step(
            measure->border_sum, d3_from(v3_step(dp_corner_point(topology, edge), vector, 0.5f)), v3_length(vector));
        measure->border_length += v3_length(vector);
    }
    for (uint32_t part = 0; part < topology->part_count; part++)
        if (measures[part].border_length > 0)
            measures[part].border_sum = d3_scale(measures[part].border_sum, 1 / measures[part].border_length);
    for (uint32_t t = 0; t < topology->triangle_count; t++) {
        part_measure *measure = measures + topology->parts[t];
        d3 a = d3_from(dp_corner_point(topology, 3 * t)), b = d3_from(dp_corner_point(topology, 3 * t + 1)),
           c = d3_from(dp_corner_point(topology, 3 * t + 2));
        double volume = d3_dot(d3_sub(a, measure->border_sum), d3_cross(d3_sub(b, a), d3_sub(c, a)));
        measure->volume += against[t] ? -volume : volume;
    }
}

#define SWAP(type, array, i, j)                                                                                        \
    do {                                                                                                               \
        type first = (array)[i];                                                                                       \
        (array)[i] = (array)[j], (array)[j] = first;                                                                   \
    } while (0)

// Swapping a triangle's last two corners swaps its first and last edges.
static void flip_triangles(dp_topology *topology, const uint8_t *flipped) {
    for (uint32_t t = 0; t < topology->triangle_count; t++) {
        for (uint32_t *twin = topology->twins + 3 * t; twin < topology->twins + 3 * t + 3; twin++)
            if (*twin != DP_NO_TWIN && flipped[*twin / 3]) *twin += 2 - 2 * (*twin % 3);
        if (!flipped[t]) continue;
        SWAP(uint32_t, topology->triangles, 3 * t + 1, 3 * t + 2);
        SWAP(uint32_t, topology->twins, 3 * t, 3 * t + 2);
        SWAP(uint8_t, topology->edges, 3 * t, 3 * t + 2);
        if (topology->authored) SWAP(uint8_t, topology->authored, 3 * t, 3 * t + 2);
    }
}

bool dp_orient(dp_topology *topology) {
    dp_pool *pool = &topology->pool;
    topology->parts = dp_pool_new(pool, uint32_t, topology->triangle_count);
    uint8_t *flipped = dp_pool_new(pool, uint8_t, topology->triangle_count);
    if (pool->failed) return false;
    find_parts(topology, flipped);

    part_measure *measures = dp_pool_new(pool, part_measure, topology->part_count);
    if (pool->failed) return false;
    measure_parts(topology, flipped, measures);
    for (uint32_t t = 0; t < topology->triangle_count; t++) {
        flipped[t] ^= measures[topology->parts[t]].volume < 0;
        topology->flipped_count += flipped[t];
    }
    if (topology->flipped_count) flip_triangles(topology, flipped);
    dp_pool_release(pool, measures);
    dp_pool_release(pool, flipped);
    return true;
}
