#include "surface/surface.h"

#include "surface/smooth.h"

bool dp_surface_build(dp_surface *surface, const dp_mesh *mesh, const dp_transform *stretch, double crease_angle,
                      dp_workers workers) {
    *surface = (dp_surface){.mesh = mesh};
    dp_topology topology;
    bool ok = dp_topology_build(&topology, mesh, stretch, workers.threads) &&
              dp_mark_creases(&topology, crease_angle) && dp_split_into_rings(surface, &topology);
    dp_pool_free(&topology.pool);
    return ok && dp_bound_blocks(surface, workers) && dp_find_holes(surface);
}

void dp_surface_free(dp_surface *surface) {
    dp_pool_free(&surface->pool);
    dp_array_free(&surface->holes);
}

// Curvature is found first and smoothed after, so that it stays exact where it is constant.
static bool smooth_shape(dp_surface *surface, float smoothing, dp_workers workers) {
    dp_pool scratch = {0};
    dp_pass_data data = {.surface = surface->fields};
    dp_vectors normal = surface->fields.normal;
    dp_vectors diagonal = dp_new_vectors(&scratch, dp_padded_vertices(surface)),
               off_diagonal = dp_new_vectors(&scratch, dp_padded_vertices(surface));
    float *channels[] = {diagonal.x,     diagonal.y, diagonal.z, off_diagonal.x, off_diagonal.y,
                         off_diagonal.z, normal.x,   normal.y,   normal.z};
    for (int i = 0; i < 6; i++) data.tensor[i] = channels[i];
    data.drift = surface->fields.e1; // free between the two passes
    bool ok = !scratch.failed;
    if (ok) dp_run_everywhere(surface, workers, DP_PASS_to_tensor, &data);
    ok = ok && dp_smooth(surface, smoothing, channels, DP_COUNT_OF(channels), &data.drift, workers);
    if (ok) dp_run_everywhere(surface, workers, DP_PASS_from_tensor, &data);
    dp_pool_free(&scratch);
    return ok;
}

bool dp_surface_shape(dp_surface *surface, float smoothing, dp_workers workers) {
    if (surface->shaped && surface->smoothing == smoothing) return true;
    dp_fields *fields = &surface->fields;
    dp_pool *pool = &surface->pool;
    size_t vertices = dp_padded_vertices(surface), entries = (size_t)fields->ring_rows[surface->block_count] * DP_BLOCK;
    if (!fields->area || pool->failed) {
        pool->failed = false; // an earlier try may have run out of memory
        fields->normal = dp_new_vectors(pool, vertices), fields->e1 = dp_new_vectors(pool, vertices);
        dp_vectors scalars = dp_new_vectors(pool, vertices);
        fields->k1 = scalars.x, fields->k2 = scalars.y, fields->area = scalars.z;
        fields->ring_u = dp_pool_new(pool, float, entries), fields->ring_v = dp_pool_new(pool, float, entries);
    }
    surface->shaped = false;
    if (pool->failed) return false;

    dp_pass_data data = {.surface = *fields};
    dp_run_everywhere(surface, workers, DP_PASS_normals, &data);
    dp_run_everywhere(surface, workers, DP_PASS_curvature, &data);
    if (smoothing > 0 && !smooth_shape(surface, smoothing, workers)) return false;
    dp_run_everywhere(surface, workers, DP_PASS_gradient_weights, &data);
    surface->shaped = true;
    surface->smoothing = smoothing;
    return true;
}
