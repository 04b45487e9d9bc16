#include "lines/opencl/jobs.h"

#include <string.h>

bool dp_jobs_begin(dp_jobs *jobs, dp_gpu *gpu, size_t most, size_t cargo_size) {
    size_t start = dp_whole_units(most * sizeof(dp_job));
    bool ok = dp_gpu_reserve(gpu, DP_PARCEL, start + cargo_size);
    *jobs = (dp_jobs){
        .gpu = gpu, .items = (dp_job *)gpu->buffers[DP_PARCEL].host, .cargo_start = start, .parcel_size = start};
    return ok;
}

uint32_t dp_jobs_scratch(dp_jobs *jobs, size_t size) {
    size_t start = jobs->scratch_size;
    jobs->scratch_size += dp_whole_units(size);
    return (uint32_t)(start / DP_UNIT);
}

dp_job *dp_jobs_add(dp_jobs *jobs, const dp_layout_on_device *layout, const void *cargo, size_t size, size_t room) {
    dp_job *job = jobs->items + jobs->count++;
    *job = (dp_job){.layout = *layout,
                    .scratch = dp_jobs_scratch(jobs, DP_SCRATCH_ROWS * dp_vertex_row_size(layout)),
                    .cargo = (uint32_t)(jobs->parcel_size / DP_UNIT)};
    memcpy((uint8_t *)jobs->items + jobs->parcel_size, cargo, size);
    jobs->parcel_size += room;
    const size_t items[DP_GRID_COUNT] = {layout->blocks, (size_t)layout->blocks * DP_BLOCK, layout->triangles};
    for (int grid = 0; grid < DP_GRID_COUNT; grid++) {
        size_t width = grid == DP_OVER_TILES ? DP_TILE : jobs->gpu->group;
        job->first_group[grid] = jobs->groups[grid];
        jobs->groups[grid] += (uint32_t)((items[grid] + width - 1) / width);
    }
    return job;
}

void dp_jobs_send(const dp_jobs *jobs) {
    dp_gpu_reserve(jobs->gpu, DP_SCRATCH, jobs->scratch_size);
    dp_gpu_send(jobs->gpu, DP_PARCEL, 0, jobs->parcel_size);
}
