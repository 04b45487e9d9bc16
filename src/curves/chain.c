#include "curves/chain.h"

#include <string.h>

// An end is a segment's index times 2, plus 0 or 1.
static const uint32_t NONE = UINT32_MAX, FORK = UINT32_MAX - 1, TAKEN = UINT32_MAX - 2;

static void find_partners(const dp_segment *segments, size_t count, uint32_t *partners, uint32_t *table, int bits) {
    for (uint32_t end = 0; end < 2 * count; end++) {
        uint64_t key = segments[end / 2].keys[end % 2];
        size_t slot = key * 0x9e3779b97f4a7c15u >> (64 - bits);
        while (table[slot] != NONE && segments[table[slot] / 2].keys[table[slot] % 2] != key)
            slot = (slot + 1) & (((size_t)1 << bits) - 1);
        uint32_t first = table[slot];
        if (first == NONE) {
            table[slot] = end;
        } else if (partners[first] == NONE) {
            partners[first] = end, partners[end] = first;
        } else {
            if (partners[first] != FORK) partners[partners[first]] = FORK;
            partners[first] = partners[end] = FORK;
        }
    }
}

static uint32_t *walk(uint32_t *partners, uint32_t entry, uint32_t *link) {
    for (uint32_t starts = DP_LINK_STARTS; entry < TAKEN && partners[entry] != TAKEN; starts = 0) {
        *link++ = entry / 2 << DP_LINK_SHIFT | starts | entry % 2;
        uint32_t next = partners[entry ^ 1];
        partners[entry] = partners[entry ^ 1] = TAKEN;
        entry = next;
    }
    return link;
}

bool dp_chain(const dp_segment *segments, size_t count, uint32_t *links, dp_indices *scratch) {
    int bits = 2;
    while ((size_t)1 << bits < 3 * count) bits++;
    size_t size = 2 * count + ((size_t)1 << bits);
    if (!dp_array_reserve(scratch, size)) return false;
    uint32_t *partners = memset(scratch->items, 0xff, size * sizeof(uint32_t));
    find_partners(segments, count, partners, partners + 2 * count, bits);
    for (uint32_t end = 0; end < 2 * count; end++)
        if (partners[end] > TAKEN) links = walk(partners, end, links);
    for (uint32_t end = 0; end < 2 * count; end += 2) links = walk(partners, end, links); // what is left is loops
    return true;
}
