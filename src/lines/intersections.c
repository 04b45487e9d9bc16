// Triangles already lie along a space-filling curve, so halving their range again and again gives a tree of bounds.
// Two trees are walked together, and a part is never tested against itself.
#include "lines/intersections.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "kernels/facing.h"

enum { LEAF = 8 };
static const uint32_t MIXED = UINT32_MAX;

// Faces that meet at under 10 degrees only touch, as a shaft does its bore, and would give a scribble.
static const float TOUCHING_SINE = 0.17f;

typedef struct node {
    dp_box box;
    uint32_t part; // or MIXED
} node;

// Node i has children 2 i and 2 i + 1, and the leaves start at `leaves`.
typedef struct tree {
    node *nodes;
    size_t leaves;
} tree;

typedef struct finder {
    const dp_world *world;
    tree *trees;     // for each surface
    uint64_t *order; // placements by where their boxes start along x
    dp_segments *lists;
    _Atomic bool failed;
} finder;

static bool is_empty(const node *n) {
    return n->box.low.x > n->box.high.x;
}

static void build_tree(const dp_surface *surface, const tree *t) {
    for (size_t leaf = 0; leaf < t->leaves; leaf++) {
        node n = {dp_box_empty(), 0};
        for (size_t i = leaf * LEAF; i < (leaf + 1) * LEAF && i < surface->triangle_count; i++) {
            for (int k = 0; k < 3; k++)
                n.box = dp_box_with(n.box, surface->fields.points[surface->fields.triangles[3 * i + k]]);
            if (surface->parts) n.part = i == leaf * LEAF || n.part == surface->parts[i] ? surface->parts[i] : MIXED;
        }
        t->nodes[t->leaves + leaf] = n;
    }
    for (size_t i = t->leaves - 1; i > 0; i--) {
        const node *left = t->nodes + 2 * i, *right = left + 1;
        t->nodes[i] = (node){dp_box_union(left->box, right->box),
                             is_empty(right) || left->part == right->part ? left->part : MIXED};
    }
}

// Two placements, worked on in the first one's coordinates.
typedef struct pairing {
    const dp_surface *surfaces[2];
    const tree *trees[2];
    bool same;
    uint64_t salt;      // keeps the keys of different pairs apart
    v3 x, y, z, origin; // from the second to the first
    dp_segments *found;
} pairing;

static v3 bring(const pairing *p, v3 a) {
    return v3_step(v3_step(v3_step(p->origin, p->x, a.x), p->y, a.y), p->z, a.z);
}
static v3 magnitudes(v3 a) {
    return (v3){fabsf(a.x), fabsf(a.y), fabsf(a.z)};
}

static dp_box bring_box(const pairing *p, dp_box box) {
    v3 center = bring(p, dp_box_center(box)), half = v3_scale(v3_sub(box.high, box.low), 0.5001f);
    v3 reach = v3_step(v3_step(v3_scale(magnitudes(p->x), half.x), magnitudes(p->y), half.y), magnitudes(p->z), half.z);
    return (dp_box){v3_sub(center, reach), v3_add(center, reach)};
}

typedef struct face {
    v3 points[3], normal;
    dp_box box;
    uint32_t triangle, welded[3];
    bool machined;
} face;

static size_t load_leaf(const pairing *p, int side, size_t index, face *faces) {
    const dp_surface *surface = p->surfaces[side];
    size_t first = (index - p->trees[side]->leaves) * LEAF, count = 0;
    for (; count < LEAF && first + count < surface->triangle_count; count++) {
        face *f = faces + count;
        f->triangle = first + count, f->box = dp_box_empty();
        f->machined = surface->fields.edges[3 * f->triangle] & DP_EDGE_MACHINED;
        for (int k = 0; k < 3; k++) {
            uint32_t vertex = surface->fields.triangles[3 * f->triangle + k];
            f->points[k] = side ? bring(p, surface->fields.points[vertex]) : surface->fields.points[vertex];
            f->welded[k] = surface->fields.welded[vertex];
            f->box = dp_box_with(f->box, f->points[k]);
        }
        f->normal = v3_unit(v3_cross(v3_sub(f->points[1], f->points[0]), v3_sub(f->points[2], f->points[0])));
    }
    return count;
}

typedef struct crossing {
    v3 point;
    float along;
    uint64_t key;
} crossing;

// Where a face's edges pass through another's plane, in order along `line`. False if they do not, or only reach it.
static bool cross_plane(const face *f, const face *plane, v3 line, uint64_t salt, crossing *ends) {
    const float rounding = 2e-6f;
    float heights[3];
    for (int k = 0; k < 3; k++) heights[k] = v3_dot(v3_sub(f->points[k], plane->points[0]), plane->normal) - rounding;
    int count = 0;
    for (int k = 0; k < 3; k++) {
        int a = f->welded[k] < f->welded[(k + 1) % 3] ? k : (k + 1) % 3, b = k + (k + 1) % 3 - a;
        if ((heights[a] > 0) == (heights[b] > 0)) continue;
        v3 point = v3_lerp(f->points[a], f->points[b], heights[a] / (heights[a] - heights[b]));
        ends[count++] = (crossing){
            point, v3_dot(point, line),
            (dp_pair(f->welded[a], f->welded[b]) * 0x9e3779b97f4a7c15u + plane->triangle) * 0xc2b2ae3d27d4eb4fu + salt};
    }
    if (count == 2 && ends[0].along > ends[1].along) {
        crossing first = ends[1];
        ends[1] = ends[0], ends[0] = first;
    }
    return count == 2;
}

static bool intersect_faces(const pairing *p, const face *a, const face *b) {
    v3 line = v3_cross(a->normal, b->normal);
    crossing of_a[2], of_b[2];
    if (v3_dot(line, line) < TOUCHING_SINE * TOUCHING_SINE || !cross_plane(a, b, line, p->salt, of_a) ||
        !cross_plane(b, a, line, p->salt + !p->same, of_b))
        return true;
    crossing start = of_a[0].along > of_b[0].along ? of_a[0] : of_b[0],
             end = of_a[1].along < of_b[1].along ? of_a[1] : of_b[1];
    return start.along >= end.along ||
           dp_array_push(p->found, (dp_segment){.keys = {start.key, end.key},
                                                .ends = {start.point, end.point},
                                                .strengths = {1, 1},
                                                .triangle = a->triangle,
                                                .flags = a->machined && b->machined ? DP_SEGMENT_MACHINED : 0});
}

static bool intersect_leaves(const pairing *p, size_t first, size_t second) {
    face a[LEAF], b[LEAF];
    size_t count_a = load_leaf(p, 0, first, a), count_b = load_leaf(p, 1, second, b);
    const uint32_t *parts = p->surfaces[0]->parts;
    for (size_t i = 0; i < count_a; i++)
        for (size_t j = p->same && first == second ? i + 1 : 0; j < count_b; j++) {
            if (!dp_boxes_overlap(a[i].box, b[j].box) || (p->same && parts[a[i].triangle] == parts[b[j].triangle]))
                continue;
            if (!intersect_faces(p, a + i, b + j)) return false;
        }
    return true;
}

static bool intersect_nodes(const pairing *p, size_t first, size_t second) {
    const node *a = p->trees[0]->nodes + first, *b = p->trees[1]->nodes + second;
    if (is_empty(b) || (p->same && a->part == b->part && a->part != MIXED)) return true;
    dp_box brought = bring_box(p, b->box);
    if (!dp_boxes_overlap(a->box, brought)) return true;
    bool a_is_leaf = first >= p->trees[0]->leaves, b_is_leaf = second >= p->trees[1]->leaves;
    if (a_is_leaf && b_is_leaf) return intersect_leaves(p, first, second);
    if (p->same && first == second)
        return intersect_nodes(p, 2 * first, 2 * first) && intersect_nodes(p, 2 * first, 2 * first + 1) &&
               intersect_nodes(p, 2 * first + 1, 2 * first + 1);
    if (b_is_leaf || (!a_is_leaf && dp_box_diagonal(a->box) > dp_box_diagonal(brought)))
        return intersect_nodes(p, 2 * first, second) && intersect_nodes(p, 2 * first + 1, second);
    return intersect_nodes(p, first, 2 * second) && intersect_nodes(p, first, 2 * second + 1);
}

static bool intersect_placements(const finder *f, uint32_t first, uint32_t second) {
    const dp_placement *a = f->world->placements.items + first, *b = f->world->placements.items + second;
    dp_transform t = first == second ? dp_transform_identity() : dp_transform_compose(&a->to_surface, &b->to_world);
    pairing p = {{f->world->surfaces.items + a->surface, f->world->surfaces.items + b->surface},
                 {f->trees + a->surface, f->trees + b->surface},
                 first == second,
                 2 * (uint64_t)second,
                 v3_from(t.x),
                 v3_from(t.y),
                 v3_from(t.z),
                 v3_from(t.origin),
                 f->lists + first};
    return (p.same && !p.surfaces[0]->parts) || intersect_nodes(&p, 1, 1);
}

// Sweeps along x: each placement meets those that start before it ends.
static void sweep(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    finder *f = context;
    const dp_placement *placements = f->world->placements.items;
    for (size_t i = begin; i < end; i++) {
        uint32_t first = dp_pair_value(f->order[i]), limit = dp_float_key(placements[first].box.high.x);
        for (size_t j = i; j < f->world->placements.count && dp_pair_key(f->order[j]) <= limit; j++) {
            uint32_t second = dp_pair_value(f->order[j]);
            if (dp_boxes_overlap(placements[first].box, placements[second].box) &&
                !intersect_placements(f, first, second))
                f->failed = true;
        }
    }
}

static void build_trees(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const finder *f = context;
    for (size_t i = begin; i < end; i++) build_tree(f->world->surfaces.items + i, f->trees + i);
}

dp_segments *dp_find_intersections(const dp_world *world, int threads) {
    size_t count = world->placements.count;
    finder f = {.world = world, .lists = calloc(count + 1, sizeof(dp_segments))};
    if (!f.lists || (count == 1 && !world->surfaces.items[world->placements.items[0].surface].parts)) return f.lists;

    dp_pool pool = {0};
    f.trees = dp_pool_new(&pool, tree, world->surfaces.count);
    f.order = dp_pool_new(&pool, uint64_t, 2 * count);
    for (size_t i = 0; !pool.failed && i < world->surfaces.count; i++) {
        for (f.trees[i].leaves = 1; f.trees[i].leaves * LEAF < world->surfaces.items[i].triangle_count;)
            f.trees[i].leaves *= 2;
        f.trees[i].nodes = dp_pool_new(&pool, node, 2 * f.trees[i].leaves);
    }
    f.failed = pool.failed;
    if (!f.failed) {
        dp_parallel_for(threads, world->surfaces.count, 1, build_trees, &f);
        for (size_t i = 0; i < count; i++) f.order[i] = dp_pair(dp_float_key(world->placements.items[i].box.low.x), i);
        dp_sort_pairs(f.order, f.order + count, count);
        dp_parallel_for(threads, count, count / 256 + 1, sweep, &f);
    }
    dp_pool_free(&pool);
    if (!f.failed) return f.lists;
    dp_free_intersections(world, f.lists);
    return NULL;
}

void dp_free_intersections(const dp_world *world, dp_segments *lists) {
    for (size_t i = 0; i < world->placements.count; i++) dp_array_free(lists + i);
    free(lists);
}
