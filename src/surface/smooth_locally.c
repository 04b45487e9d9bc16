// Smoothing that varies over a surface: a blend of the usual blur with a finer and a coarser one.
#include "surface/smooth.h"

#include <string.h>

static const float FURTHEST_FACTOR = 4;

// The most that any vertex's level goes to one side, 1 or -1.
static float reach_of(const dp_surface *surface, float side) {
    float reach = 0;
    for (uint32_t v = 0; v < surface->vertex_count; v++) reach = dp_max(reach, side * surface->smoothing_levels[v]);
    return reach;
}

bool dp_smooth_locally(const dp_surface *surface, float scale, float *const *channels, size_t channel_count,
                       const dp_vectors *drift, dp_workers workers) {
    if (!surface->smoothing_levels) return dp_smooth(surface, scale, channels, channel_count, drift, workers);
    size_t vertices = surface->vertex_count, all = channel_count + 3;
    float *results[DP_MOST_CHANNELS + 3] = {drift->x, drift->y, drift->z}, *others[DP_MOST_CHANNELS + 3] = {0};
    dp_pool pool = {0};
    float *given = dp_pool_new(&pool, float, channel_count *vertices),
          *memory = dp_pool_new(&pool, float, all *vertices);
    bool ok = given && memory;
    for (size_t c = 0; ok && c < all; c++) others[c] = memory + c * vertices;
    for (size_t c = 0; ok && c < channel_count; c++)
        memcpy(given + c * vertices, results[3 + c] = channels[c], vertices * sizeof(float));
    ok = ok && dp_smooth(surface, scale, channels, channel_count, drift, workers);
    for (int side = -1; ok && side <= 1; side += 2) {
        float reach = reach_of(surface, (float)side);
        if (reach == 0) continue;
        memcpy(memory + 3 * vertices, given, channel_count * vertices * sizeof(float));
        ok = dp_smooth(surface, scale * powf(FURTHEST_FACTOR, (float)side * reach), others + 3, channel_count,
                       &(dp_vectors){others[0], others[1], others[2]}, workers);
        for (size_t c = 0; ok && c < all; c++)
            for (size_t v = 0; v < vertices; v++)
                results[c][v] =
                    dp_lerp(results[c][v], others[c][v], dp_max((float)side * surface->smoothing_levels[v], 0) / reach);
    }
    dp_pool_free(&pool);
    return ok;
}
