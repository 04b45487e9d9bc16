// Filling the parcel with jobs, and launching kernels over all of them at once.
#pragma once

#include "lines/opencl/gpu.h"

typedef struct dp_jobs {
    dp_gpu *gpu;
    dp_job *items; // in the parcel's twin
    uint32_t count;
    uint32_t groups[DP_GRID_COUNT];
    size_t cargo_start, parcel_size, scratch_size; // bytes
} dp_jobs;

// Makes room for `most` jobs and for their cargo, each job's in whole units.
bool dp_jobs_begin(dp_jobs *jobs, dp_gpu *gpu, size_t most, size_t cargo_size);

// A job with its work-groups, scratch and cargo in place, and the rest zero.
dp_job *dp_jobs_add(dp_jobs *jobs, const dp_layout_on_device *layout, const void *cargo, size_t size, size_t room);

// Sets aside more scratch, and returns its place.
uint32_t dp_jobs_scratch(dp_jobs *jobs, size_t size);

// Before the first launch.
void dp_jobs_send(const dp_jobs *jobs);

static inline void dp_jobs_launch(const dp_jobs *jobs, int stage, int grid, const dp_launch *launch) {
    dp_gpu_launch(jobs->gpu, stage, jobs->groups[grid], launch);
}

// The bytes of a row that has a number for each of a surface's vertices.
static inline size_t dp_vertex_row_size(const dp_layout_on_device *layout) {
    return dp_whole_units((size_t)layout->blocks * DP_BLOCK * sizeof(float));
}
