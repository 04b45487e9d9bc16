#include "surface/tree.h"

// More triangles than this are small and even enough to be left in their order.
enum { MOST_SORTED = 1 << 17 };

dp_tree dp_tree_new(dp_pool *pool, size_t leaves) {
    dp_tree tree = {.leaves = 1};
    while (tree.leaves < leaves) tree.leaves *= 2;
    tree.nodes = dp_pool_new(pool, dp_tree_node, 2 * tree.leaves);
    return tree;
}

dp_tree dp_tree_for_surface(dp_pool *pool, const dp_surface *surface, bool sorted) {
    dp_tree tree = dp_tree_new(pool, (surface->triangle_count + (size_t)DP_LEAF_TRIANGLES - 1) / DP_LEAF_TRIANGLES);
    if (sorted) tree.order = dp_pool_new(pool, uint64_t, surface->triangle_count);
    return tree;
}

static uint32_t body_of(const dp_surface *surface, uint32_t triangle) {
    const uint32_t *bodies = surface->mesh->bodies, *corners = surface->fields.triangles + 3 * (size_t)triangle;
    if (!bodies) return surface->mesh->deforms ? DP_LOOSE : 0;
    uint32_t body = bodies[surface->source_vertices[corners[0]]];
    return bodies[surface->source_vertices[corners[1]]] == body && bodies[surface->source_vertices[corners[2]]] == body
               ? body
               : DP_LOOSE;
}

static dp_quick_box box_of(const dp_fields *fields, uint32_t triangle) {
    f4 corners[3];
    for (int k = 0; k < 3; k++) corners[k] = f4_from(fields->points[fields->triangles[3 * (size_t)triangle + k]]);
    return dp_quick_box_around(corners);
}

static f4 middle_of(const dp_fields *fields, uint64_t pair) {
    dp_quick_box box = box_of(fields, dp_pair_value(pair));
    return box.low + box.high;
}

// Keys a node's triangles by body if they have several, and else along the axis on which they are spread widest.
static void key_for_halving(const dp_surface *surface, uint64_t *order, size_t count) {
    f4 low = middle_of(&surface->fields, order[0]), high = low;
    uint32_t body = body_of(surface, dp_pair_value(order[0]));
    bool mixed = false;
    for (size_t i = 1; i < count; i++) {
        f4 middle = middle_of(&surface->fields, order[i]);
        low = f4_min(low, middle), high = f4_max(high, middle),
        mixed |= body_of(surface, dp_pair_value(order[i])) != body;
    }
    f4 size = high - low;
    int axis = size[2] > dp_max(size[0], size[1]) ? 2 : size[1] > size[0];
    for (size_t i = 0; i < count; i++) {
        uint32_t triangle = dp_pair_value(order[i]), place = dp_float_key(middle_of(&surface->fields, order[i])[axis]);
        order[i] = dp_pair(mixed ? body_of(surface, triangle) << 20 | place >> 12 : place, triangle);
    }
}

static void halve(const dp_surface *surface, uint64_t *order, size_t count, size_t room) {
    while (room / 2 >= count && room > DP_LEAF_TRIANGLES) room /= 2;
    if (room <= DP_LEAF_TRIANGLES) return;
    key_for_halving(surface, order, count);
    dp_select_pairs(order, count, room / 2);
    halve(surface, order, room / 2, room / 2), halve(surface, order + room / 2, count - room / 2, room / 2);
}

void dp_tree_sort(const dp_tree *tree, const dp_surface *surface) {
    if (!tree->order) return;
    for (uint32_t i = 0; i < surface->triangle_count; i++) tree->order[i] = i;
    if (surface->triangle_count <= MOST_SORTED || surface->mesh->bodies)
        halve(surface, tree->order, surface->triangle_count, tree->leaves * DP_LEAF_TRIANGLES);
    for (uint32_t i = 0; i < surface->triangle_count; i++)
        tree->order[i] = dp_pair(body_of(surface, dp_pair_value(tree->order[i])), dp_pair_value(tree->order[i]));
}

static dp_tree_node joined(const dp_tree_node *a, const dp_tree_node *b) {
    if (dp_tree_node_is_empty(b)) return *a;
    return (dp_tree_node){dp_quick_box_union(a->box, b->box), a->part == b->part ? a->part : DP_LOOSE,
                          a->body == b->body ? a->body : DP_LOOSE};
}

void dp_tree_join_leaves(const dp_tree *tree) {
    for (size_t i = tree->leaves - 1; i > 0; i--) tree->nodes[i] = joined(tree->nodes + 2 * i, tree->nodes + 2 * i + 1);
}

void dp_tree_fit(dp_tree *tree, const dp_surface *surface) {
    for (size_t leaf = 0; leaf < tree->leaves; leaf++) {
        dp_tree_node node = {.box = dp_quick_box_from(dp_box_empty())};
        for (size_t i = leaf * DP_LEAF_TRIANGLES; i < (leaf + 1) * DP_LEAF_TRIANGLES && i < surface->triangle_count;
             i++) {
            uint32_t triangle = dp_tree_triangle(tree, i);
            dp_tree_node face = {box_of(&surface->fields, triangle), surface->parts ? surface->parts[triangle] : 0,
                                 dp_tree_body(tree, i)};
            node = joined(&face, &node);
        }
        tree->nodes[tree->leaves + leaf] = node;
    }
    dp_tree_join_leaves(tree);
    tree->version = surface->version;
}
