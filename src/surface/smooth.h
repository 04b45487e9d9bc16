// Blurring values over a surface, in time that is linear in its size whatever the scale.
#pragma once

#include "surface/surface.h"

#define DP_MOST_CHANNELS (DP_ROW - 4)

// Blurs each of `channels`, arrays over the vertices, in place, with standard deviation `scale`. Nothing crosses a
// crease or the gap between two sheets. The surface needs its normals and areas. If there is a `drift`, it gets what
// the same blur would add to each vertex's position. False when memory runs out.
bool dp_smooth(const dp_surface *surface, float scale, float *const *channels, size_t channel_count,
               const dp_vectors *drift, dp_workers workers);

// The same blur, with the weights that it has on the surface as that now lies. They stay with the vertices while it
// deforms, which is faster than finding them again, and cannot flicker. NULL when memory runs out.
typedef struct dp_blur dp_blur;
dp_blur *dp_blur_create(const dp_surface *surface, float scale, dp_pool *pool, dp_workers workers);
void dp_blur_apply(dp_blur *blur, float *const *channels, size_t channel_count, const dp_vectors *drift,
                   dp_workers workers);

// What a blur is made of, for a device that applies it.
typedef struct dp_blur_matrix {
    size_t patch_count;
    const uint32_t *member_starts, *members; // the vertices of each patch
    const uint64_t *term_starts;             // for each of `members`
    const dp_term *terms;
} dp_blur_matrix;
dp_blur_matrix dp_matrix_of(const dp_blur *blur);

// The same, with a `drift`, where the surface's `smoothing_levels` vary the scale: from -1 for a quarter of it to 1 for
// four times as much.
bool dp_smooth_locally(const dp_surface *surface, float scale, float *const *channels, size_t channel_count,
                       const dp_vectors *drift, dp_workers workers);
