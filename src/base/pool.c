#include "base/pool.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum { ALIGNMENT = 64, LARGEST_PAGE = 64 << 10, HUGE_PAGE = 2 << 20 };

struct dp_pool_block {
    void *memory;
    size_t size;
};

// Large arrays are mapped directly and ask for huge pages: faulting in 4 KiB pages would otherwise take longer
// than most passes over a mesh.
static void *allocate(size_t size) {
    if (size < HUGE_PAGE) {
        void *memory = aligned_alloc(ALIGNMENT, size);
        return memory ? memset(memory, 0, size) : NULL;
    }
    char *mapped = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return NULL;
    size_t before = -(uintptr_t)mapped % HUGE_PAGE; // only aligned stretches get them
    char *memory = mapped + before;
    if (before) munmap(mapped, before);
    munmap(memory + size, HUGE_PAGE - before);
    madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

// A last huge page that would be over half full is taken whole.
static size_t mapped_size(size_t size) {
    size_t unit = size % HUGE_PAGE > HUGE_PAGE / 2 ? HUGE_PAGE : LARGEST_PAGE;
    return (size + unit - 1) / unit * unit;
}

static void release(struct dp_pool_block block) {
    if (block.size < HUGE_PAGE)
        free(block.memory);
    else
        munmap(block.memory, block.size);
}

void *dp_pool_allocate(dp_pool *pool, size_t count, size_t item_size) {
    struct dp_pool_block block = {0};
    if (count < SIZE_MAX / 2 / item_size && dp_array_reserve(&pool->blocks, pool->blocks.count + 1)) {
        block.size = (count * item_size / ALIGNMENT + 1) * ALIGNMENT;
        if (block.size >= HUGE_PAGE) block.size = mapped_size(block.size);
        block.memory = allocate(block.size);
    }
    if (block.memory)
        pool->blocks.items[pool->blocks.count++] = block;
    else
        pool->failed = true;
    return block.memory;
}

void dp_pool_release(dp_pool *pool, const void *memory) {
    for (size_t i = 0; i < pool->blocks.count; i++) {
        if (pool->blocks.items[i].memory != memory) continue;
        release(pool->blocks.items[i]);
        pool->blocks.items[i] = pool->blocks.items[--pool->blocks.count];
        return;
    }
}

void dp_pool_free(dp_pool *pool) {
    for (size_t i = 0; i < pool->blocks.count; i++) release(pool->blocks.items[i]);
    dp_array_free(&pool->blocks);
    pool->failed = false;
}
