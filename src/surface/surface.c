#include "surface/surface.h"

#include "surface/smooth.h"

bool dp_surface_build(dp_surface *surface, double crease_angle, dp_workers workers) {
    dp_topology topology;
    bool ok = dp_topology_build(&topology, surface->mesh, &surface->stretch, workers.threads) &&
              dp_mark_creases(&topology, crease_angle) && dp_split_into_rings(surface, &topology);
    dp_pool_free(&topology.pool);
    return ok && dp_bound_blocks(surface, workers) && dp_find_holes(surface);
}

void dp_surface_free(dp_surface *surface) {
    dp_pool_free(&surface->pool);
    dp_pool_free(&surface->shape_scratch);
    dp_array_free(&surface->holes);
}

// Curvature is found first and smoothed after, so that it stays exact where it is constant.
static bool smooth_shape(dp_surface *surface, dp_workers workers) {
    dp_pool *scratch = &surface->shape_scratch;
    dp_pass_data data = {.surface = surface->fields};
    for (int i = 0; i < 2 && !surface->blur; i++)
        surface->tensor[i] = dp_new_vectors(scratch, dp_padded_vertices(surface));
    bool keeps_weights = surface->deforms && !surface->smoothing_levels;
    if (keeps_weights && !surface->blur) surface->blur = dp_blur_create(surface, surface->smoothing, scratch, workers);
    dp_vectors normal = surface->fields.normal, diagonal = surface->tensor[0], off_diagonal = surface->tensor[1];
    float *channels[] = {diagonal.x,     diagonal.y, diagonal.z, off_diagonal.x, off_diagonal.y,
                         off_diagonal.z, normal.x,   normal.y,   normal.z};
    for (int i = 0; i < 6; i++) data.tensor[i] = channels[i];
    data.drift = surface->fields.e1; // free between the two passes
    bool ok = !scratch->failed && (surface->blur || !keeps_weights);
    if (ok) dp_run_everywhere(surface, workers, DP_PASS_to_tensor, &data);
    if (ok && surface->blur)
        dp_blur_apply(surface->blur, channels, DP_COUNT_OF(channels), &data.drift, workers);
    else if (ok)
        ok = dp_smooth_locally(surface, surface->smoothing, channels, DP_COUNT_OF(channels), &data.drift, workers);
    if (ok) dp_run_everywhere(surface, workers, DP_PASS_from_tensor, &data);
    if (!surface->blur) dp_pool_free(scratch);
    return ok;
}

bool dp_surface_reshape(dp_surface *surface, dp_workers workers) {
    dp_pass_data data = {.surface = surface->fields};
    dp_run_everywhere(surface, workers, DP_PASS_normals, &data);
    dp_run_everywhere(surface, workers, DP_PASS_curvature, &data);
    surface->shaped = surface->smoothing == 0 || smooth_shape(surface, workers);
    if (surface->shaped) dp_run_everywhere(surface, workers, DP_PASS_gradient_weights, &data);
    return surface->shaped;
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
    dp_pool_free(&surface->shape_scratch);
    surface->shaped = false, surface->blur = NULL, surface->smoothing = smoothing;
    return !pool->failed && dp_surface_reshape(surface, workers);
}
