#include "lines/slots.h"

#include "base/parallel.h"

typedef struct naming {
    const dp_surface *surface;
    dp_slot_tables tables;
    const dp_kernels *kernels;
} naming;

static void name_blocks(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const naming *n = context;
    const dp_surface *surface = n->surface;
    for (size_t block = begin; block < end; block++) {
        uint32_t *slots = n->tables.blocks + block * DP_SLOTS;
        const uint32_t *neighbors = surface->block_neighbors + surface->block_neighbor_starts[block];
        uint32_t count = surface->block_neighbor_starts[block + 1] - surface->block_neighbor_starts[block];
        for (uint32_t slot = 0; slot < DP_SLOTS; slot++) slots[slot] = slot < count ? neighbors[slot] : (uint32_t)block;
        if (count < DP_SLOTS)
            n->kernels->name_vertices(&surface->fields, &n->tables, block, surface->block_triangles[block],
                                      surface->block_triangles[block + 1]);
    }
}

bool dp_slots_make(dp_slots *slots, const dp_surface *surface, dp_workers workers) {
    if (slots->tables.blocks || !workers.kernels->name_vertices) return true;
    dp_pool *pool = &slots->pool;
    naming n = {
        surface,
        {.blocks = dp_pool_new(pool, uint32_t, (size_t)surface->block_count * DP_SLOTS),
         .reached = dp_pool_new(pool, uint16_t, (size_t)surface->block_count * DP_SLOTS),
         .ring = dp_pool_new(pool, uint8_t, (size_t)surface->fields.ring_rows[surface->block_count] * DP_BLOCK)},
        workers.kernels};
    for (int k = 0; k < 3; k++)
        n.tables.corners[k] = dp_pool_new(pool, uint8_t, surface->triangle_count + (size_t)DP_BLOCK);
    if (pool->failed) {
        dp_pool_free(pool);
        return false;
    }
    dp_parallel_for(workers.threads, surface->block_count, 1024, name_blocks, &n);
    slots->tables = n.tables;
    return true;
}
