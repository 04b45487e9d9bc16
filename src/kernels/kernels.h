// The kernels as the CPU calls them: one table for each instruction set, all compiled from the same source.
#pragma once

#include "drypoint/options.h"
#include "kernels/passes.h"
#include "kernels/patches.h"

#define DP_PASS_ENUMERATOR(name) DP_PASS_##name,
typedef enum dp_pass { DP_PASS_NONE, DP_EACH_PASS(DP_PASS_ENUMERATOR) DP_PASS_COUNT } dp_pass;

// The most triangles that are searched at once.
#define DP_BATCH 64

// The rows near one point of the surface. Each array is padded to whole blocks, with zero weights.
typedef struct dp_neighborhood {
    float *x, *y, *z, *weights;
    uint32_t *rows;
    size_t count;
} dp_neighborhood;

// What the rings of one block's vertices cover.
typedef struct dp_ring_extent {
    float radius;
    v3 axis;            // the mean normal of their faces
    float least_cosine; // between it and any of those normals
} dp_ring_extent;

// For each block, of its vertices' codes.
typedef struct dp_summaries {
    uint8_t *flags;   // their DP_CODE_ flags, combined
    uint16_t *strong; // a bit for each that is strong
} dp_summaries;

typedef struct dp_kernels {
    const char *name;

    // Runs on the blocks from `begin` to `end` that are `wanted`, or on all if that is NULL. So may `summaries` be.
    void (*passes[DP_PASS_COUNT])(const dp_pass_data *data, size_t begin, size_t end, const uint8_t *wanted,
                                  const dp_summaries *summaries);

    // DP_BLOCK_ flags for blocks `begin` to `end`, both multiples of DP_BLOCK.
    void (*cull)(const dp_block_bounds *bounds, const dp_viewpoint *view, size_t begin, size_t end, uint8_t *flags);

    // Fills in the names for a block that has slots, and owns the triangles from `begin` to `end`. NULL where they
    // would not be used.
    void (*name_vertices)(const dp_fields *fields, const dp_slot_tables *tables, uint32_t block, uint32_t begin,
                          uint32_t end);

    // Lists a block's triangles from `begin` to `end`, at most DP_BATCH, that may hold a line, and returns how many.
    size_t (*find_candidates)(const dp_pass_data *data, int rules, uint32_t block, uint32_t begin, uint32_t end,
                              uint32_t *found);

    // Lists the half-edges of those triangles that are near enough to edge-on, given the way to the eye from their
    // block. Those that only the inside shows are left out unless it can be seen.
    size_t (*find_folds)(const dp_fields *fields, dp_glance glance, bool inside, uint32_t begin, uint32_t end,
                         uint32_t *found);

    // For the `count` vertices from `first`, the start of a block. The radius is measured from `center`.
    dp_ring_extent (*bound_rings)(const dp_fields *fields, uint32_t first, uint32_t count, v3 center);

    // The sum of nearby rows, each by its weight and by a bell that reaches zero at `reach` from `point`.
    void (*sum_rows)(const dp_neighborhood *near, const float *rows, v3 point, float reach, float *sum);
    // The same with weights that are known.
    void (*sum_terms)(const dp_term *terms, size_t count, const float *rows, float *sum);
} dp_kernels;

// NULL if this processor lacks the instruction set.
const dp_kernels *dp_kernels_for(dp_simd simd);

// Runs a pass over all of `block_count` blocks that are `wanted`, in parallel.
void dp_run_pass(const dp_kernels *kernels, int threads, dp_pass pass, const dp_pass_data *data, size_t block_count,
                 const uint8_t *wanted, const dp_summaries *summaries);
