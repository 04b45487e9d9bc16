// The world's surfaces as a device holds them, and finding lines there. A failure is left in the dp_gpu.
#pragma once

#include "lines/extract.h"
#include "lines/opencl/gpu.h"

typedef struct dp_mirrored_surface {
    dp_layout_on_device layout;
    int edges; // the DP_EDGE_ flags of all its triangles
    // What it was last made from.
    uint32_t version, inputs_version, inputs_revision, inputs_wanted;
    float smoothing;
    bool stale;
    bool to_pose; // it is `stale`, and the device has yet to follow
} dp_mirrored_surface;

// Zero it to start, and free it with the extractor or the device that it was used with.
typedef struct dp_mirror {
    DP_ARRAY(dp_mirrored_surface) surfaces;
    uint32_t extractor_generation;
    DP_ARRAY(uint32_t) expected; // at the first placement of a batch: how many segments it had in the last view
} dp_mirror;

// Sends what has changed since the last call, and poses stale surfaces. The extractor must be prepared.
bool dp_mirror_update(dp_mirror *mirror, dp_gpu *gpu, const dp_extractor *extractor, const dp_request *request);
// Its second step, which also brings those surfaces' normals back to the host.
bool dp_mirror_pose(dp_mirror *mirror, dp_gpu *gpu, const dp_extractor *extractor, const dp_request *request);

// As dp_extract. The runs point into the device's results.
bool dp_mirror_search(dp_mirror *mirror, dp_gpu *gpu, dp_extractor *extractor, size_t first, const dp_request *request,
                      const dp_view *view);

void dp_mirror_free(dp_mirror *mirror);
