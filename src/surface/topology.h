// A mesh as it is cleaned up: welded, ordered for the cache, connected and oriented.
#pragma once

#include "base/box.h"
#include "base/pool.h"
#include "kernels/data.h"
#include "scene/scene.h"

#include <string.h>

// Points this near, on a mesh about 1 across, may be one point rounded twice: text formats keep about six digits.
#define DP_SEAM_GAP 1e-5f

// CAD translators leave wider cracks between faces. One is closed if it is also slight beside the edges along it.
#define DP_WIDEST_CRACK 2e-4f
#define DP_CRACK_SLOPE 0.01f

// What the file says of an edge.
typedef enum dp_authored {
    DP_AUTHORED_NOTHING,
    DP_AUTHORED_SMOOTH,
    DP_AUTHORED_SHARP,
    DP_AUTHORED_DIAGONAL
} dp_authored;

typedef struct dp_topology {
    dp_pool pool; // holds every array
    int threads;
    const dp_mesh *mesh;
    double scale; // points are the mesh's positions, stretched, times this: a power of two that makes them about 1
    dp_box box;

    uint32_t vertex_count; // some may be unused
    v3 *points;
    uint32_t *source_vertices;

    uint32_t triangle_count;
    uint32_t *triangles, *source_triangles;
    uint32_t *twins;   // for each corner
    uint8_t *edges;    // for each corner: DP_EDGE_ flags
    uint8_t *authored; // for each corner: a dp_authored; NULL if the file says nothing
    uint32_t *parts;   // for each triangle: its connected part
    uint32_t part_count;

    // What was odd about the mesh, in triangles.
    uint32_t degenerate_count, duplicate_count, flipped_count;
} dp_topology;

// Only the linear part of `stretch` is used. Functions here return false when memory runs out; free `pool` either way.
bool dp_topology_build(dp_topology *topology, const dp_mesh *mesh, const dp_transform *stretch, int threads);

// The steps of dp_topology_build, in order. dp_topology_join does those up to dp_stitch.
bool dp_topology_join(dp_topology *topology, const dp_transform *stretch);
bool dp_weld_identical(dp_topology *topology, const dp_transform *stretch);
bool dp_connect(dp_topology *topology);
bool dp_weld_seams(dp_topology *topology, bool *changed);
bool dp_stitch(dp_topology *topology, bool *changed);
bool dp_mark_authored(dp_topology *topology);
bool dp_orient(dp_topology *topology);

// Drops degenerate and repeated triangles, and sorts the rest by their least vertex. With `drop_slivers`, those that
// only fill a T-junction go too, for dp_stitch to close it properly.
bool dp_order_triangles(dp_topology *topology, bool drop_slivers);

// Flags creases, fillet borders and machined parts. `angle` is in degrees, or DP_AUTO.
bool dp_mark_creases(dp_topology *topology, double angle);

static inline uint32_t dp_spread_bits(uint32_t x) {
    x = (x | x << 16) & 0x030000ff;
    x = (x | x << 8) & 0x0300f00f;
    x = (x | x << 4) & 0x030c30c3;
    return (x | x << 2) & 0x09249249;
}

// The place of a cell along a space-filling curve. Each coordinate is from 0 to 1023.
static inline uint32_t dp_morton_key(v3 cell) {
    return dp_spread_bits((uint32_t)cell.x) | dp_spread_bits((uint32_t)cell.y) << 1 |
           dp_spread_bits((uint32_t)cell.z) << 2;
}

static inline uint32_t dp_least_vertex(const uint32_t *corners) {
    uint32_t least = corners[0] < corners[1] ? corners[0] : corners[1];
    return least < corners[2] ? least : corners[2];
}

// The first border edge from `edge` on, or DP_NO_TWIN. It serves until dp_mark_authored adds other flags.
static inline uint32_t dp_next_border(const dp_topology *topology, uint32_t edge) {
    const uint8_t *found = memchr(topology->edges + edge, DP_EDGE_BORDER, 3 * (size_t)topology->triangle_count - edge);
    return found ? (uint32_t)(found - topology->edges) : DP_NO_TWIN;
}
#define DP_EACH_BORDER(edge, topology)                                                                                 \
    for (uint32_t edge = dp_next_border(topology, 0); (edge) != DP_NO_TWIN;                                            \
         (edge) = dp_next_border(topology, (edge) + 1))

static inline v3 dp_corner_point(const dp_topology *topology, uint32_t corner) {
    return topology->points[topology->triangles[corner]];
}

static inline v3 dp_edge_vector(const dp_topology *topology, uint32_t edge) {
    return v3_sub(dp_corner_point(topology, dp_next_corner(edge)), dp_corner_point(topology, edge));
}
