// A tree of bounds over a row of things, made by halving the row again and again.
#pragma once

#include "base/lanes4.h"
#include "base/sort.h"
#include "surface/surface.h"

enum { DP_LEAF_TRIANGLES = 8 };

// The last lane of each corner is 0.
typedef struct dp_quick_box {
    f4 low, high;
} dp_quick_box;

typedef struct dp_tree_node {
    dp_quick_box box;
    uint32_t part, body; // DP_LOOSE if it has several
} dp_tree_node;

// Node i has children 2 i and 2 i + 1, and the leaves start at `leaves`.
typedef struct dp_tree {
    dp_tree_node *nodes;
    size_t leaves;
    uint64_t *order;  // NULL, or a pair for each triangle of the row: its body, and its number
    uint32_t version; // of the surface
} dp_tree;

dp_tree dp_tree_new(dp_pool *pool, size_t leaves);

// Triangles already lie along a space-filling curve. `sorted` makes room to sort them better, which repays itself where
// they are few, or the tree is searched in every pose.
dp_tree dp_tree_for_surface(dp_pool *pool, const dp_surface *surface, bool sorted);

// Sorts the triangles by body and then by place, if there is room to.
void dp_tree_sort(const dp_tree *tree, const dp_surface *surface);
void dp_tree_fit(dp_tree *tree, const dp_surface *surface);
void dp_tree_join_leaves(const dp_tree *tree);

// Of a place in the row.
static inline uint32_t dp_tree_triangle(const dp_tree *tree, size_t place) {
    return tree->order ? dp_pair_value(tree->order[place]) : (uint32_t)place;
}
static inline uint32_t dp_tree_body(const dp_tree *tree, size_t place) {
    return tree->order ? dp_pair_key(tree->order[place]) : 0;
}

static inline bool dp_tree_node_is_empty(const dp_tree_node *node) {
    return node->box.low[0] > node->box.high[0];
}

static inline dp_quick_box dp_quick_box_from(dp_box box) {
    return (dp_quick_box){f4_from(box.low), f4_from(box.high)};
}

static inline dp_quick_box dp_quick_box_around(const f4 *corners) {
    return (dp_quick_box){f4_min(f4_min(corners[0], corners[1]), corners[2]),
                          f4_max(f4_max(corners[0], corners[1]), corners[2])};
}

static inline dp_quick_box dp_quick_box_union(dp_quick_box a, dp_quick_box b) {
    return (dp_quick_box){f4_min(a.low, b.low), f4_max(a.high, b.high)};
}

static inline bool dp_quick_boxes_overlap(dp_quick_box a, dp_quick_box b) {
    return !i4_any((a.low > b.high) | (b.low > a.high));
}
