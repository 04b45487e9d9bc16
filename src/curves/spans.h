// Cutting a path into the spans that can be seen.
#pragma once

#include "curves/cover.h"
#include "curves/curves.h"
#include "curves/sight.h"
#include "lines/request.h"

typedef struct dp_path_vertex {
    v2 xy;
    v3 xyz;
    float dot; // its size here
    float strength;
    float arc; // dots from the start
    // Of the segment that starts here.
    v3 side;
    float facet;
    uint32_t triangle, flags;
} dp_path_vertex;

// A stretch of a chain that is in view.
typedef struct dp_path {
    DP_ARRAY(dp_path_vertex) vertices;
    DP_ARRAY(struct dp_glimpse) glimpses; // scratch
    uint32_t part;                        // of the surface
    dp_end ends[2];
    bool buried[2]; // the end is known to be hidden
    bool closed;
} dp_path;

typedef struct dp_span_job {
    dp_observer observer;
    const dp_cover *cover;
    const dp_request *request;
    dp_line_type type;
    uint32_t placement;
    const dp_segment *segments;
    dp_curves *out;
} dp_span_job;

static inline bool dp_draws_hidden(const dp_span_job *job) {
    return job->request->hidden_lines & DP_LINE_BIT(job->type);
}

// False when memory runs out.
bool dp_find_spans(const dp_span_job *job, dp_path *path);
