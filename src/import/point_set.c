// Open addressing. Points go in batches, so that the cache misses of one overlap with those of the next.
#include "import/point_set.h"

#include "import/file.h"

enum { BATCH = 512 };

typedef struct point_key {
    uint64_t x, y, z;
} point_key;

static inline point_key key_of(d3 p) {
    point_key key;
    memcpy(&key, &p, sizeof key);
    return key;
}

static inline size_t slot_of(d3 p, int bits) {
    point_key key = key_of(p);
    uint64_t mixed = (key.x ^ key.x >> 32) * 0x9e3779b97f4a7c15u + (key.y ^ key.y >> 32) * 0xc2b2ae3d27d4eb4fu +
                     (key.z ^ key.z >> 32) * 0xd6e8feb86659fd93u;
    return (size_t)(mixed >> (64 - bits));
}

static inline bool same(d3 a, d3 b) {
    point_key p = key_of(a), q = key_of(b);
    return !((p.x ^ q.x) | (p.y ^ q.y) | (p.z ^ q.z));
}

bool dp_point_set_reserve(dp_point_set *set, size_t count) {
    if (!dp_array_reserve(&set->points, count)) return false;
    if (set->slots && 2 * count <= (size_t)1 << set->bits) return true;
    int bits = 8;
    while (2 * count > (size_t)1 << bits) bits++;
    uint32_t *slots = calloc((size_t)1 << bits, sizeof *slots);
    if (!slots) return false;
    dp_prefer_huge_pages(slots), dp_prefer_huge_pages(set->points.items);
    size_t mask = ((size_t)1 << bits) - 1;
    for (size_t i = 0; i < set->points.count; i++) {
        size_t slot = slot_of(set->points.items[i], bits);
        while (slots[slot]) slot = (slot + 1) & mask;
        slots[slot] = (uint32_t)i + 1;
    }
    free(set->slots);
    set->slots = slots, set->bits = bits;
    return true;
}

static void add_batch(dp_point_set *set, const d3 *given, size_t count, uint32_t *indices) {
    d3 points[BATCH];
    for (size_t i = 0; i < count; i++) points[i] = d3_add(given[i], (d3){0}); // -0 becomes 0
    size_t starts[BATCH], mask = ((size_t)1 << set->bits) - 1;
    uint32_t *slots = set->slots, known_count = (uint32_t)set->points.count;
    d3 *known = set->points.items;
    for (size_t i = 0; i < count; i++) __builtin_prefetch(&slots[starts[i] = slot_of(points[i], set->bits)]);
    for (size_t i = 0; i < count; i++) __builtin_prefetch(&known[slots[starts[i]] - (slots[starts[i]] > 0)].y);
    for (size_t i = 0; i < count; i++) {
        size_t slot = starts[i];
        while (slots[slot] && !same(known[slots[slot] - 1], points[i])) slot = (slot + 1) & mask;
        if (!slots[slot]) known[known_count] = points[i], slots[slot] = ++known_count;
        indices[i] = slots[slot] - 1;
    }
    set->points.count = known_count;
}

bool dp_point_set_add(dp_point_set *set, const d3 *points, size_t count, uint32_t *indices) {
    for (size_t first = 0; first < count; first += BATCH) {
        size_t size = count - first < BATCH ? count - first : BATCH;
        if (!dp_point_set_reserve(set, set->points.count + size)) return false;
        add_batch(set, points + first, size, indices + first);
    }
    return true;
}

// There is no branch on whether a point is new, which could not be predicted.
bool dp_point_sieve_add(dp_point_sieve *sieve, const d3 *points, size_t count) {
    if (!dp_array_reserve(&sieve->points, sieve->points.count + count) ||
        !dp_array_resize(&sieve->indices, sieve->indices.count + count))
        return false;
    if (!sieve->points.count) memset(sieve->recent, 0, sizeof sieve->recent);
    d3 *passed = sieve->points.items;
    uint32_t *indices = sieve->indices.items + sieve->indices.count - count, next = (uint32_t)sieve->points.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t *slot = &sieve->recent[slot_of(points[i], __builtin_ctz(DP_COUNT_OF(sieve->recent)))], seen = *slot;
        passed[next] = points[i];
        uint32_t fresh = !same(passed[seen], points[i]) | !next;
        indices[i] = *slot = seen + ((next - seen) & -fresh);
        next += fresh;
    }
    sieve->points.count = next;
    return true;
}

dp_point_array dp_point_set_finish(dp_point_set *set) {
    dp_point_array points = set->points;
    free(set->slots);
    *set = (dp_point_set){0};
    return points;
}
