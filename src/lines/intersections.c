// Triangles already lie along a space-filling curve, so halving their range again and again gives a tree of bounds.
// Two trees are walked together, and a part is never tested against itself. Placements get a tree of the same kind.
#include "lines/intersections.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "lines/crossing.h"

#include <stdatomic.h>

enum { LEAF = 8 };
static const uint32_t MIXED = UINT32_MAX;
static const float ROUNDING = 2e-6f; // of a surface about 1 across

// If everything passes through everything, the work grows as the square of the input. It is counted in tests of two
// boxes, and refused beyond a fixed allowance and a further one for each triangle.
static const double FREE_WORK = 3e8, WORK_A_TRIANGLE = 2000;
enum { NODE_WORK = 2, LEAF_WORK = 48, FACE_WORK = 4, SEGMENT_WORK = 200, WORK_BETWEEN_CHECKS = 1 << 16 };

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
    tree placements; // a leaf's part is its placement
    dp_segments *lists;
    uint64_t most_work;
    _Atomic uint64_t work;
    _Atomic bool failed;
} finder;

static bool is_empty(const node *n) {
    return n->box.low.x > n->box.high.x;
}

static tree new_tree(dp_pool *pool, size_t leaves) {
    tree t = {.leaves = 1};
    while (t.leaves < leaves) t.leaves *= 2;
    t.nodes = dp_pool_new(pool, node, 2 * t.leaves);
    return t;
}

static void join_leaves(const tree *t) {
    for (size_t i = t->leaves - 1; i > 0; i--) {
        const node *left = t->nodes + 2 * i, *right = left + 1;
        t->nodes[i] = (node){dp_box_union(left->box, right->box),
                             is_empty(right) || left->part == right->part ? left->part : MIXED};
    }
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
    join_leaves(t);
}

static void build_trees(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const finder *f = context;
    for (size_t i = begin; i < end; i++) build_tree(f->world->surfaces.items + i, f->trees + i);
}

// `order` has room for two pairs a placement.
static void build_placement_tree(const finder *f, uint64_t *order) {
    const dp_placement *placements = f->world->placements.items;
    size_t count = f->world->placements.count;
    for (size_t i = 0; i < count; i++) {
        v3 center = v3_max(v3_min(dp_box_center(placements[i].box), (v3){1, 1, 1}), (v3){-1, -1, -1});
        order[i] = dp_pair(dp_morton_key(v3_step((v3){512, 512, 512}, center, 500)), i);
    }
    dp_sort_pairs(order, order + count, count);
    for (size_t i = 0; i < f->placements.leaves; i++)
        f->placements.nodes[f->placements.leaves + i] =
            i < count ? (node){placements[dp_pair_value(order[i])].box, dp_pair_value(order[i])}
                      : (node){dp_box_empty(), 0};
    join_leaves(&f->placements);
}

// One placement against others in turn, in its own coordinates.
typedef struct pairing {
    finder *finder;
    uint32_t placement;
    uint64_t work; // not yet added to the finder's
    const dp_surface *surfaces[2];
    const tree *trees[2];
    dp_frame frames[2];
    uint64_t salts[2]; // keep the keys of different pairs apart
    float rounding;
    bool same;
} pairing;

static bool report_work(pairing *p) {
    uint64_t total = atomic_fetch_add(&p->finder->work, p->work) + p->work;
    p->work = 0;
    return total <= p->finder->most_work;
}

static bool charge(pairing *p, uint64_t work) {
    return (p->work += work) < WORK_BETWEEN_CHECKS || report_work(p);
}

static v3 magnitudes(v3 a) {
    return (v3){fabsf(a.x), fabsf(a.y), fabsf(a.z)};
}

static dp_box bring_box(const dp_frame *f, dp_box box, float margin) {
    v3 center = dp_frame_point(f, dp_box_center(box)), half = v3_scale(v3_sub(box.high, box.low), 0.5f);
    v3 reach = dp_frame_point(
        &(dp_frame){magnitudes(f->x), magnitudes(f->y), magnitudes(f->z), {margin, margin, margin}}, half);
    return (dp_box){v3_sub(center, reach), v3_add(center, reach)};
}

static size_t load_leaf(const pairing *p, int side, size_t index, dp_face *faces) {
    size_t first = (index - p->trees[side]->leaves) * LEAF, count = 0;
    for (; count < LEAF && first + count < p->surfaces[side]->triangle_count; count++)
        faces[count] = dp_face_of(&p->surfaces[side]->fields, p->frames + side, first + count);
    return count;
}

static bool intersect_leaves(pairing *p, size_t first, size_t second) {
    dp_face a[LEAF], b[LEAF];
    size_t count_a = load_leaf(p, 0, first, a), count_b = load_leaf(p, 1, second, b);
    const uint32_t *parts = p->surfaces[0]->parts;
    v3 margin = {p->rounding, p->rounding, p->rounding};
    for (size_t i = 0; i < count_a; i++) {
        dp_box box = {v3_sub(a[i].box.low, margin), v3_add(a[i].box.high, margin)};
        for (size_t j = p->same && first == second ? i + 1 : 0; j < count_b; j++) {
            if (!dp_boxes_overlap(box, b[j].box) || (p->same && parts[a[i].triangle] == parts[b[j].triangle])) continue;
            dp_segment segment;
            p->work += FACE_WORK;
            if (!dp_cross_faces(a + i, b + j, p->rounding, p->salts, &segment)) continue;
            p->work += SEGMENT_WORK;
            if (!dp_array_push(p->finder->lists + p->placement, segment)) return false;
        }
    }
    return charge(p, LEAF_WORK);
}

static bool intersect_nodes(pairing *p, size_t first, size_t second) {
    const node *a = p->trees[0]->nodes + first, *b = p->trees[1]->nodes + second;
    if (!charge(p, NODE_WORK)) return false;
    if (is_empty(b) || (p->same && a->part == b->part && a->part != MIXED)) return true;
    dp_box brought = bring_box(p->frames + 1, b->box, p->rounding);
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

static dp_frame frame_of(dp_transform t) {
    return (dp_frame){v3_from(t.x), v3_from(t.y), v3_from(t.z), v3_from(t.origin)};
}

static bool intersect_with(pairing *p, uint32_t other) {
    const dp_world *world = p->finder->world;
    const dp_placement *a = world->placements.items + p->placement, *b = world->placements.items + other;
    p->same = a == b;
    p->surfaces[0] = world->surfaces.items + a->surface, p->surfaces[1] = world->surfaces.items + b->surface;
    p->trees[0] = p->finder->trees + a->surface, p->trees[1] = p->finder->trees + b->surface;
    p->frames[0] = frame_of(dp_transform_identity());
    p->frames[1] = p->same ? p->frames[0] : frame_of(dp_transform_compose(&a->to_surface, &b->to_world));
    p->salts[0] = 2 * (uint64_t)other, p->salts[1] = p->salts[0] + !p->same;
    p->rounding = ROUNDING * dp_max(b->scale / a->scale, 1);
    return intersect_nodes(p, 1, 1);
}

// Each pair is taken once, from its lesser placement.
static bool intersect_with_all(pairing *p, size_t index) {
    const tree *t = &p->finder->placements;
    const node *n = t->nodes + index;
    if (!charge(p, 1)) return false;
    if (!dp_boxes_overlap(n->box, p->finder->world->placements.items[p->placement].box)) return true;
    if (index < t->leaves) return intersect_with_all(p, 2 * index) && intersect_with_all(p, 2 * index + 1);
    return n->part < p->placement || intersect_with(p, n->part);
}

static void intersect_placements(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    pairing p = {.finder = context};
    for (p.placement = begin; p.placement < end && !p.finder->failed; p.placement++)
        if (!intersect_with_all(&p, 1) || !report_work(&p)) p.finder->failed = true;
}

static void find(finder *f, int threads) {
    const dp_world *world = f->world;
    size_t count = world->placements.count;
    dp_pool pool = {0};
    f->trees = dp_pool_new(&pool, tree, world->surfaces.count);
    f->placements = new_tree(&pool, count);
    uint64_t *order = dp_pool_new(&pool, uint64_t, 2 * count);
    for (size_t i = 0; !pool.failed && i < world->surfaces.count; i++)
        f->trees[i] = new_tree(&pool, (world->surfaces.items[i].triangle_count + LEAF - 1) / LEAF);
    f->failed = pool.failed;
    if (!f->failed) {
        dp_parallel_for(threads, world->surfaces.count, 1, build_trees, f);
        build_placement_tree(f, order);
        dp_parallel_for(threads, count, count / 256 + 1, intersect_placements, f);
    }
    dp_pool_free(&pool);
}

dp_segments *dp_find_intersections(const dp_world *world, int threads, dp_error *error) {
    double triangles = 0, parts = 0;
    for (size_t i = 0; i < world->placements.count; i++) {
        const dp_surface *surface = world->surfaces.items + world->placements.items[i].surface;
        triangles += surface->triangle_count, parts += surface->part_count;
    }
    finder f = {.world = world,
                .lists = calloc(world->placements.count + 1, sizeof(dp_segments)),
                .most_work = (uint64_t)(FREE_WORK + WORK_A_TRIANGLE * triangles)};
    if (f.lists && parts > 1) find(&f, threads);
    if (f.lists && !f.failed) return f.lists;
    if (f.lists) dp_free_intersections(world, f.lists);
    if (f.work > f.most_work)
        dp_set_error(error, DP_ERROR_INPUT,
                     "%s: too many of its parts pass through each other to find where; leave 'intersection' out, as "
                     "in --lines contour,border,crease,apparent-ridge",
                     world->scene->source);
    else
        (void)dp_fail_memory(error);
    return NULL;
}

void dp_free_intersections(const dp_world *world, dp_segments *lists) {
    for (size_t i = 0; i < world->placements.count; i++) dp_array_free(lists + i);
    free(lists);
}
