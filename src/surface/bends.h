// What the steps of dp_mark_creases share. Angles are in degrees, between face normals.
#pragma once

#include "surface/topology.h"

#define DP_COPLANAR 0.06f
#define DP_SLIGHT 8.0f
#define DP_PLAINLY_SHARP 32.0f // on a machined part: above a 12-sided cylinder's 30
#define DP_STEEP 40.0f         // above a 10-sided one's 36

typedef struct dp_part_traits {
    float size; // its diagonal
    bool machined, low_poly;
    bool says_smooth, says_sharp; // the file does, of some edges that bend
} dp_part_traits;

// What an edge is taken for.
typedef enum dp_mark {
    DP_MARK_NONE,
    DP_MARK_FACET,   // between the facets of a round face
    DP_MARK_SHARP,   // plainly
    DP_MARK_SHALLOW, // sharp if it leads somewhere
    DP_MARK_FILLET,  // where a fillet leaves a wide face
    DP_MARK_GUESS,   // carries such a border on
} dp_mark;

typedef struct dp_bends {
    dp_topology *topology;
    dp_pool pool;
    v3 *crosses;    // for each triangle: its normal, as long as twice its area
    float *angles;  // for each corner; 0 without a twin
    uint8_t *marks; // for each corner: a dp_mark
    dp_part_traits *parts;
    uint32_t
        *regions; // for each triangle, if any part is machined: the first of those that no sharp bend parts from it
} dp_bends;

// These return false when memory runs out.

// Finds the parts' traits, and flags the edges of machined surfaces.
bool dp_classify_parts(dp_bends *bends);

// Flags the machined faces whose triangles say too little of curvature for lines to be drawn from it.
bool dp_flag_bare_faces(dp_bends *bends);

// Carries marked lines on, drops scraps, and flags the edges that are left.
bool dp_flag_networks(dp_bends *bends);

static inline float dp_edge_length(const dp_bends *bends, uint32_t edge) {
    return v3_length(dp_edge_vector(bends->topology, edge));
}
static inline dp_authored dp_authored_at(const dp_bends *bends, uint32_t edge) {
    return bends->topology->authored ? bends->topology->authored[edge] : DP_AUTHORED_NOTHING;
}
static inline dp_part_traits *dp_traits_at(const dp_bends *bends, uint32_t edge) {
    return bends->parts + bends->topology->parts[edge / 3];
}
static inline bool dp_is_machined(const dp_bends *bends, uint32_t edge) {
    return bends->topology->edges[edge] & DP_EDGE_MACHINED;
}
static inline void dp_set_mark(dp_bends *bends, uint32_t edge, dp_mark mark) {
    bends->marks[edge] = bends->marks[bends->topology->twins[edge]] = mark;
}
