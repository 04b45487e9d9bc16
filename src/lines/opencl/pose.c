// Deforming surfaces on a device: their points go up, and the device takes the steps of dp_surface_reshape and
// dp_inputs_update, for all of them at once. Only normals come back, by which curves are weighed.
#include "lines/opencl/jobs.h"
#include "lines/opencl/mirror.h"

#include <string.h>

static void run(const dp_jobs *jobs, int stage, const dp_launch *launch) {
    dp_jobs_launch(jobs, stage, DP_OVER_VERTICES, launch);
}

static void blur(const dp_jobs *jobs, uint32_t which, dp_launch launch) {
    launch.which_blur = which, launch.given_vectors = DP_AT_NORMALS + which;
    run(jobs, DP_STAGE_sum_patches, &launch);
    run(jobs, DP_STAGE_blur, &launch);
}

static void reshape(const dp_jobs *jobs, bool smoothed, const dp_launch *launch) {
    run(jobs, DP_PASS_normals, launch);
    run(jobs, DP_PASS_curvature, launch);
    if (smoothed) {
        run(jobs, DP_PASS_to_tensor, launch);
        blur(jobs, DP_BLUR_SHAPE, *launch);
        run(jobs, DP_PASS_from_tensor, launch);
    }
    run(jobs, DP_PASS_gradient_weights, launch);
}

static void renew_inputs(const dp_jobs *jobs, const dp_request *request, const dp_launch *launch) {
    uint32_t wanted = dp_inputs_wanted(request);
    if (wanted & DP_INPUT_LAPLACIAN)
        run(jobs, DP_PASS_curvature_sum, launch), run(jobs, DP_PASS_normal_laplacian, launch);
    if (wanted & DP_INPUT_CUBIC) run(jobs, DP_PASS_curvature_derivative, launch);
    if (wanted & DP_INPUT_FROM_CURVATURE) run(jobs, dp_given_pass(request->options->shading), launch);
    for (uint32_t which = 1; which < DP_BLUR_COUNT; which++)
        if (wanted & dp_input_of_blur(which)) blur(jobs, which, *launch);
}

static bool fetch_normals(const dp_mirror *mirror, const dp_jobs *jobs, const dp_surface *surfaces) {
    if (!dp_gpu_fetch(jobs->gpu, jobs->cargo_start, jobs->parcel_size - jobs->cargo_start)) return false;
    const uint8_t *row = jobs->gpu->buffers[DP_RESULTS].host + jobs->cargo_start;
    for (size_t i = 0; i < mirror->surfaces.count; i++) {
        if (!mirror->surfaces.items[i].to_pose) continue;
        dp_vectors normal = surfaces[i].fields.normal;
        float *components[] = {normal.x, normal.y, normal.z};
        for (int k = 0; k < 3; k++, row += dp_vertex_row_size(&mirror->surfaces.items[i].layout))
            memcpy(components[k], row, surfaces[i].vertex_count * sizeof(float));
    }
    return true;
}

bool dp_mirror_pose(dp_mirror *mirror, dp_gpu *gpu, const dp_extractor *extractor, const dp_request *request) {
    const dp_surface *surfaces = extractor->world->surfaces.items, *any = NULL;
    size_t count = 0, cargo = 0;
    for (size_t i = 0; i < mirror->surfaces.count; i++)
        if (mirror->surfaces.items[i].to_pose)
            any = surfaces + i, count++, cargo += 3 * dp_vertex_row_size(&mirror->surfaces.items[i].layout);
    if (!any) return true;
    dp_jobs jobs;
    if (!dp_jobs_begin(&jobs, gpu, count, cargo) || !dp_gpu_reserve(gpu, DP_RESULTS, jobs.cargo_start + cargo))
        return false;
    for (size_t i = 0; i < mirror->surfaces.count; i++) {
        const dp_layout_on_device *layout = &mirror->surfaces.items[i].layout;
        if (!mirror->surfaces.items[i].to_pose) continue;
        dp_job *job = dp_jobs_add(&jobs, layout, surfaces[i].fields.points, layout->vertices * sizeof(v3),
                                  3 * dp_vertex_row_size(layout));
        job->curvature_unit = dp_curvature_unit(&extractor->surfaces[i].inputs);
    }
    dp_jobs_send(&jobs);
    dp_launch launch = {.job_count = jobs.count,
                        .rings = -1,
                        .alpha = (float)request->options->alpha,
                        .gamma = (float)request->options->gamma,
                        .given_vectors = DP_AT_LAPLACIAN};
    run(&jobs, DP_STAGE_take_pose, &launch);
    // A world's surfaces are all shaped or none, and all smoothed or none.
    if (!any->shaped) return dp_gpu_wait(gpu);
    reshape(&jobs, any->smoothing > 0, &launch);
    renew_inputs(&jobs, request, &launch);
    run(&jobs, DP_STAGE_send_normals, &launch);
    return fetch_normals(mirror, &jobs, surfaces);
}
