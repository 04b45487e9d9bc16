// From a camera to line segments, for every placement in the world.
#pragma once

#include "lines/search.h"
#include "lines/slots.h"

// Segments of one family on one placement, in the placement's coordinates. Keys connect only within a run.
typedef struct dp_run {
    dp_line_type type;
    const dp_segment *segments; // until the next search
    size_t count;
} dp_run;

typedef struct dp_found {
    dp_segments segments;
    DP_ARRAY(dp_run) runs;
} dp_found;

// Lines that do not depend on the view.
typedef struct dp_stored_lines {
    dp_segments segments;
    bool valid;
    float floor;
    int rules;
    uint32_t inputs_version;
} dp_stored_lines;

typedef struct dp_surface_lines {
    dp_inputs inputs;
    dp_slots slots;
    dp_stored_lines stored[DP_LINE_TYPE_COUNT];
} dp_surface_lines;

// Placements are searched this many at a time, so that memory for segments does not grow with their number.
enum { DP_PLACEMENTS_AT_ONCE = 256 };

// Zero it to start.
typedef struct dp_extractor {
    const dp_world *world;
    uint32_t generation;                    // changes when it is freed
    dp_stage_times *times;                  // NULL, or where to add the time of each stage
    bool has_drawn;                         // on the processor
    dp_surface_lines *surfaces;             // for each surface
    struct dp_intersections *intersections; // once they are found
    size_t first, count;                    // the placements last searched
    dp_found *found;                        // for each of them: the result
    DP_ARRAY(dp_workspace) workspaces;      // for each thread; the first also serves large surfaces
} dp_extractor;

// Does the work that later views reuse. The world must be shaped if a family needs it. These return false when memory
// runs out.
bool dp_extractor_prepare(dp_extractor *extractor, const dp_world *world, const dp_request *request,
                          dp_workers workers);
// And then what only the processor uses: slots, and the lines that do not depend on the view.
bool dp_extractor_ready_processor(dp_extractor *extractor, const dp_request *request, dp_workers workers);
// Searches the next placements from `first`.
bool dp_extract(dp_extractor *extractor, size_t first, const dp_request *request, const dp_view *view,
                dp_workers workers);
void dp_extractor_free(dp_extractor *extractor);

// Whether it must be prepared with the world at rest before it is for a pose; see dp_inputs_need_rest.
bool dp_extractor_needs_rest(const dp_extractor *extractor, const dp_world *world, const dp_request *request);

// Readies a workspace to run passes on a placement.
bool dp_extractor_aim(const dp_extractor *extractor, dp_workspace *workspace, size_t placement,
                      const dp_request *request, const dp_view *view);

// What turns a family's strength on a placement into the world's.
float dp_strength_scale(dp_line_type type, float placement_scale);

// What the back ends share.

dp_search dp_search_for(dp_line_type type, const dp_request *request);
// The least strength that matters, on a placement of this scale.
float dp_floor_at(dp_line_type type, const dp_request *request, float placement_scale);
// How many placements a search from `first` may take.
size_t dp_placements_from(const dp_extractor *extractor, size_t first);
bool dp_is_in_sight(const dp_placement *placement, const dp_request *request, const dp_view *view);
// Adds their run to what was found on a placement of this search.
bool dp_add_intersections(dp_extractor *extractor, size_t placement);
