// The two ends of smoothing: from vertices to a row of sums for each patch, and from a weighted sum of rows back to a
// vertex. See surface/smooth.c.
#pragma once

#include "kernels/data.h"

// A row holds sums by area: of 1, of position and of each channel.
#define DP_ROW 16
enum { DP_ROW_AREA, DP_ROW_POSITION, DP_ROW_CHANNELS = 4 };

// A deforming surface's blurs: of its shape, of the normals for each exaggerated scale but the first, and for relief.
enum { DP_BLUR_SHAPE, DP_BLUR_BASE = DP_EXAGGERATED_SCALES, DP_BLUR_COUNT };

typedef struct dp_term {
    uint32_t row;
    float weight;
} dp_term;

DP_KERNEL float area_at(const dp_fields *fields, size_t vertex) {
    return fields->area[vertex] + 1e-20f;
}

// Fills in the row of a patch of `count` vertices, and returns its centre.
DP_KERNEL v3 sum_patch(const dp_fields *fields, DP_GLOBAL const uint32_t *members, uint32_t count,
                       DP_GLOBAL float *const *channels, size_t channel_count, float *row) {
    v3 seed = fields->points[members[0]], offset = {0, 0, 0};
    DP_UNROLL for (int i = 0; i < DP_ROW; i++) row[i] = 0;
    for (uint32_t m = 0; m < count; m++) {
        uint32_t v = members[m];
        float area = area_at(fields, v);
        row[DP_ROW_AREA] += area;
        offset = v3_step(offset, v3_sub(fields->points[v], seed), area);
        for (size_t c = 0; c < channel_count; c++) row[DP_ROW_CHANNELS + c] += area * channels[c][v];
    }
    v3 center = v3_step(seed, offset, 1 / row[DP_ROW_AREA]);
    v3_store(row + DP_ROW_POSITION, v3_scale(center, row[DP_ROW_AREA]));
    return center;
}

// `drift` may be null.
DP_KERNEL void store_mean(const dp_fields *fields, DP_GLOBAL float *const *channels, size_t channel_count,
                          const dp_vectors *drift, uint32_t vertex, const float *sum) {
    float share = 1 / sum[DP_ROW_AREA];
    for (size_t c = 0; c < channel_count; c++) channels[c][vertex] = sum[DP_ROW_CHANNELS + c] * share;
    if (drift)
        dp_set_vector(*drift, vertex, v3_sub(v3_scale(v3_load(sum + DP_ROW_POSITION), share), fields->points[vertex]));
}
