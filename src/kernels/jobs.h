// What the host tells a device. OpenCL 1.2 lets no pointer pass between them, or from one launch to the next, so arrays
// are named by their places in a few large buffers. Every field is 4 bytes wide, which leaves no layout to a compiler.
#pragma once

#include "kernels/patches.h"

// Places count units of this many bytes: a whole cache line, and 32 bits of them reach past any device's memory.
#define DP_UNIT 128

// The arrays of a blur; see dp_blur_matrix.
enum { DP_BLUR_MEMBER_STARTS, DP_BLUR_MEMBERS, DP_BLUR_TERM_STARTS, DP_BLUR_TERMS, DP_BLUR_ROWS, DP_BLUR_ARRAYS };

// A surface's arrays. Some have several rows, each of which starts on a unit.
enum {
    DP_AT_TRIANGLES,
    DP_AT_TWINS,
    DP_AT_EDGES,
    DP_AT_WELDED,
    DP_AT_RING_ROWS,
    DP_AT_RING,
    DP_AT_RING_CLOSE,
    DP_AT_NEIGHBOR_STARTS,
    DP_AT_NEIGHBORS,
    DP_AT_POINTS,
    DP_AT_POSITION,
    DP_AT_FACETS,
    DP_AT_BOUNDS,    // the rows of dp_block_bounds
    DP_AT_E1,        // three rows, like every vector
    DP_AT_CURVATURE, // k1, k2 and area
    DP_AT_RING_U,
    DP_AT_RING_V,
    DP_AT_GIVEN,
    DP_AT_CUBIC,
    DP_AT_LAPLACIAN,
    DP_AT_NORMALS, // and after them what each later blur makes of them
    DP_AT_BLURS = DP_AT_NORMALS + DP_BLUR_COUNT,
    DP_AT_COUNT = DP_AT_BLURS + DP_BLUR_COUNT * DP_BLUR_ARRAYS,
};

typedef struct dp_layout_on_device {
    uint32_t blocks, vertices, triangles;
    uint32_t patches[DP_BLUR_COUNT];
    uint32_t at[DP_AT_COUNT];
} dp_layout_on_device;

// What the work items of a launch stand for. Each job has whole work-groups of its own.
enum { DP_OVER_BLOCKS, DP_OVER_VERTICES, DP_OVER_TILES, DP_GRID_COUNT };

// A job's scratch has a row of vertices for each of a pass's six results, and one that holds the flags of its blocks.
#define DP_SCRATCH_ROWS 7
#define DP_MOST_FAMILIES 20

// A placement to search, or a surface to pose. One launch serves all the jobs in the parcel.
typedef struct dp_job {
    uint32_t first_group[DP_GRID_COUNT];
    uint32_t scratch;
    uint32_t cargo; // where its lamps or points are in the parcel, and its normals in the results
    int bounded;    // its bounds and facets are those of its pose
    float base_scale, curvature_unit;
    float floors[DP_MOST_FAMILIES];
    dp_viewpoint view;
    dp_half_space kept;
    dp_layout_on_device layout;
} dp_job;

// A work-group traces a tile of this many triangles. Its segments lie together, wherever there was room.
#define DP_TILE 1024
typedef struct dp_tile {
    uint32_t first, count;
} dp_tile;

// Tallies count segments: first in all, then for each run, then for each stretch of this many tiles.
#define DP_TILES_A_TALLY 256

// What all the jobs of a launch share.
typedef struct dp_launch {
    uint32_t job_count;
    int cull;

    // Of a pass. See dp_pass_data.
    int rings;  // how far beyond the blocks that are seen it runs; negative for everywhere
    int narrow; // it skips blocks that have no strong vertex nearby
    int survey; // it marks the blocks that have one
    int family, levels, lamp_count, lighting;
    float sign, blur, alpha, gamma;
    float scale_weights[DP_EXAGGERATED_SCALES];
    uint32_t given_vectors; // a DP_AT_ number
    uint32_t which_blur;

    // Of tracing. See dp_family and dp_search.
    int rules, edges, folds_drawn;
    uint32_t unwanted;
    uint32_t first_run, run_count, first_tile, tally_count;
    uint32_t tallies, tiles; // places in the scratch
    uint32_t segments;       // their place in the results, after the tallies of all and of runs
    uint32_t room;           // for segments
} dp_launch;

// The bytes of a row that starts on a unit.
DP_KERNEL size_t dp_whole_units(size_t bytes) {
    return (bytes + DP_UNIT - 1) / DP_UNIT * DP_UNIT;
}

// A device that fuses, approximates or flushes to zero gives other bits than the host for some of these.
#define DP_PROBES 1024
DP_KERNEL float probe_rounding(v3 a) {
    return (a.x * a.y + a.z) / sqrtf(v3_dot(a, a) + 1e-30f);
}
