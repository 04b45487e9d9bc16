// A mesh prepared for drawing. All lengths are in its own coordinates, in which it is about 1 across.
#pragma once

#include "kernels/kernels.h"
#include "surface/topology.h"

// A border edge, and the point from which a fan of triangles would close its hole.
typedef struct dp_hole_edge {
    v3 start, end, hub;
} dp_hole_edge;

typedef struct dp_surface {
    dp_pool pool;
    const dp_mesh *mesh;
    double scale; // see dp_topology
    dp_box box;
    uint32_t vertex_count, triangle_count, block_count, part_count;
    float edge_length, sharp_length; // in all, roughly: of its edges, and of those with a flag of DP_EDGE_SPLIT
    dp_fields fields;
    uint32_t *source_vertices;  // for each vertex, in `mesh`
    uint32_t *source_triangles; // for each triangle, in `mesh`; NULL unless that has materials or groups
    uint32_t *parts;            // for each triangle; NULL if there is one part

    // Each block owns the triangles whose least vertex it holds.
    uint32_t *block_triangles;                         // where each block's triangles start
    uint8_t *block_edges;                              // the DP_EDGE_ flags of its triangles, combined
    uint32_t *block_neighbor_starts, *block_neighbors; // the other blocks that its rings reach
    dp_block_bounds bounds;

    bool solid; // every part has an inside, which can be seen only through its holes
    DP_ARRAY(dp_hole_edge) holes;
    struct dp_rim *rims; // for each of those, while their points may move

    bool shaped;     // normals, curvature and gradient weights are there
    float smoothing; // their scale: the standard deviation of the blur
    // NULL, or for each vertex: see dp_smooth_locally.
    float *smoothing_levels;

    // One that deforms keeps the scratch arrays of its preparation, and smooths with the weights of its first pose.
    bool deforms;
    uint32_t instance; // in the scene: one that shows it
    uint32_t version;  // changes with the points
    // While it `defers`, a pose moves only its points, box and holes. Its bounds, facets and shape are then `stale`:
    // a device has its own, and sends back the normals.
    bool defers, stale;
    dp_transform stretch;
    uint32_t *face_normals;
    dp_pool shape_scratch;
    dp_vectors tensor[2];
    struct dp_blur *blur;
} dp_surface;

// How to do the work.
typedef struct dp_workers {
    const dp_kernels *kernels;
    int threads;
} dp_workers;

// Completes a surface that has its `mesh`, `stretch` and `deforms`. Functions here return false when memory runs out.
// Free the surface either way.
bool dp_surface_build(dp_surface *surface, double crease_angle, dp_workers workers);
void dp_surface_free(dp_surface *surface);

// Finds normals, curvature and gradient weights at a scale, unless they are already at it.
bool dp_surface_shape(dp_surface *surface, float smoothing, dp_workers workers);

// Moves a surface that `deforms` to other positions of its mesh's vertices, and renews all that follows from them.
bool dp_surface_deform(dp_surface *surface, const v3 *positions, const dp_transform *stretch, dp_workers workers);
// Renews what is `stale`.
bool dp_surface_catch_up(dp_surface *surface, dp_workers workers);
// Their steps.
void dp_measure_blocks(dp_surface *surface, dp_workers workers);
void dp_cap_holes(dp_surface *surface);
bool dp_surface_reshape(dp_surface *surface, dp_workers workers);

// The steps of dp_surface_build. The first uses the topology up.
bool dp_split_into_rings(dp_surface *surface, dp_topology *topology);
bool dp_bound_blocks(dp_surface *surface, dp_workers workers);
bool dp_find_holes(dp_surface *surface);

static inline size_t dp_padded_vertices(const dp_surface *surface) {
    return (size_t)surface->block_count * DP_BLOCK;
}

static inline size_t dp_padded_blocks(const dp_surface *surface) {
    return (surface->block_count / DP_BLOCK + (size_t)1) * DP_BLOCK;
}

static inline dp_vectors dp_new_vectors(dp_pool *pool, size_t count) {
    // One allocation, with the three a few cache lines out of step so that they do not contend for cache sets.
    size_t stride = (count / 1024 + 1) * 1024 + 3 * DP_BLOCK;
    if (count < 1024) stride = count;
    float *x = dp_pool_new(pool, float, 3 * stride);
    return x ? (dp_vectors){x, x + stride, x + 2 * stride} : (dp_vectors){0};
}

// A vertex's neighbours stand DP_BLOCK entries apart.
static inline const int *dp_ring_of(const dp_fields *fields, size_t vertex) {
    return fields->ring + (size_t)fields->ring_rows[vertex / DP_BLOCK] * DP_BLOCK + vertex % DP_BLOCK;
}

// How many entries a vertex's ring has, padding included.
static inline size_t dp_ring_rows(const dp_fields *fields, size_t vertex) {
    return fields->ring_rows[vertex / DP_BLOCK + 1] - fields->ring_rows[vertex / DP_BLOCK];
}

// How many neighbours a vertex has. Padding repeats the first or the last of them.
static inline size_t dp_ring_size(const dp_fields *fields, size_t vertex) {
    const int *ring = dp_ring_of(fields, vertex);
    size_t size = dp_ring_rows(fields, vertex);
    while (size > 1 &&
           (ring[(size - 1) * DP_BLOCK] == ring[0] || ring[(size - 1) * DP_BLOCK] == ring[(size - 2) * DP_BLOCK]))
        size--;
    return size;
}

static inline void dp_run_everywhere(const dp_surface *surface, dp_workers workers, dp_pass pass,
                                     const dp_pass_data *data) {
    dp_run_pass(workers.kernels, workers.threads, pass, data, surface->block_count, NULL, NULL);
}
