// The memory in which one surface at a time is searched for lines, and the data that its passes get.
#pragma once

#include "lines/inputs.h"
#include "lines/stages.h"

typedef DP_ARRAY(dp_segment) dp_segments;

// Triangles are traced in chunks of this many blocks, each into its own list, so that order does not depend on threads.
enum { DP_CHUNK = 128 };

enum { DP_MOST_RINGS = 2 }; // derivatives that a family takes, one after another

typedef struct dp_workspace {
    dp_pool pool;
    size_t block_room;
    dp_workers workers;

    const dp_surface *surface;
    dp_pass_data data;
    DP_ARRAY(dp_lamp) lamps;

    // For each block.
    uint8_t *culled;                    // DP_BLOCK_ flags
    uint8_t *wanted[DP_MOST_RINGS + 1]; // where lines may be, and within one and two rings of that
    dp_summaries summaries;

    dp_segments *chunks;

    bool timed;
    dp_stage_times times;
} dp_workspace;

// Makes room for a surface of this many blocks. Both functions return false when memory runs out.
bool dp_workspace_reserve(dp_workspace *workspace, size_t blocks);
void dp_workspace_free(dp_workspace *workspace);

// Points the workspace at a surface and its inputs.
void dp_workspace_bind(dp_workspace *workspace, const dp_surface *surface, const dp_inputs *inputs,
                       const dp_options *options);

// Sets the lamps and the cutting plane, in the placement's coordinates.
bool dp_workspace_light(dp_workspace *workspace, const dp_world *world, const dp_placement *placement,
                        const dp_view *view, const dp_options *options);

static inline size_t dp_chunk_count(size_t blocks) {
    return (blocks + DP_CHUNK - 1) / DP_CHUNK;
}

// The lighting after `lighting`, or `lamp_count` when there are no more. The first is -1.
static inline int dp_next_lighting(const dp_pass_data *data, int lighting) {
    do lighting++;
    while (lighting < data->lamp_count && data->lamps[lighting].region_radius == 0);
    return lighting;
}
