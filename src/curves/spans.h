// Cutting one chain of segments into the spans that are on the page and can be seen.
#pragma once

#include "curves/curves.h"
#include "curves/sight.h"
#include "lines/request.h"

// A vertex of the part of a chain that is in view.
typedef struct dp_path_vertex {
    dp_point point;
    float arc;      // dots from the start
    v3 side;        // of the segment that starts here
    uint32_t flags; // likewise
} dp_path_vertex;

// Scratch memory for one thread.
typedef struct dp_span_memory {
    DP_ARRAY(dp_path_vertex) path;
    DP_ARRAY(float) depths;
} dp_span_memory;

typedef struct dp_span_job {
    dp_observer observer;
    const dp_request *request;
    dp_line_type type;
    uint32_t placement;
    const dp_segment *segments;
    dp_span_memory *memory;
    dp_curves *out;
} dp_span_job;

// False when memory runs out.
bool dp_find_spans(const dp_span_job *job, const uint32_t *links, size_t count);
