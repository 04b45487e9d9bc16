// The steps of a back end that are timed apart: every pass, and then these.
#pragma once

#include "lines/families.h"

// A device has a kernel for each.
#define DP_EACH_LAUNCH(X)                                                                                              \
    X(probe)                                                                                                           \
    X(cull) X(trace_zeros) X(trace_folds) X(trace_edges) X(gather) X(take_pose) X(sum_patches) X(blur) X(send_normals)

#define DP_STAGE_ENUMERATOR(name) DP_STAGE_##name,
enum {
    DP_STAGE_LAST_PASS = DP_PASS_COUNT - 1,
    DP_EACH_LAUNCH(DP_STAGE_ENUMERATOR) DP_KERNEL_COUNT,
    DP_STAGE_upload = DP_KERNEL_COUNT,
    DP_STAGE_read_back,
    DP_STAGE_sift_stored,
    DP_STAGE_COUNT,
};

// Milliseconds spent in each stage, summed over threads.
typedef struct dp_stage_times {
    double ms[DP_STAGE_COUNT];
} dp_stage_times;

// `stage` is a dp_pass or one of the above.
const char *dp_stage_name(int stage);

static inline int dp_trace_stage(const dp_family *family) {
    return family->kind == DP_FAMILY_FIELD     ? DP_STAGE_trace_zeros
           : family->kind == DP_FAMILY_CONTOUR ? DP_STAGE_trace_folds
                                               : DP_STAGE_trace_edges;
}
