// Triangles already lie along a space-filling curve, so halving their range again and again gives a tree of bounds.
// Two trees are walked together, and a part is never tested against itself. Placements get a tree of the same kind.
// What moves as one body is searched once, at rest; each pose searches only between bodies.
#include "lines/intersections.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "lines/crossing.h"
#include "scene/draft.h"

#include <stdatomic.h>

enum { LEAF = 8, LARGE_SURFACE = 8192, TASK_NODE = 16 };
static const uint32_t MIXED = DP_LOOSE;
static const float ROUNDING = 2e-6f; // of a surface about 1 across

// If everything passes through everything, the work grows as the square of the input. It is counted in tests of two
// boxes, and refused beyond a fixed allowance and a further one for each triangle.
static const double FREE_WORK = 3e8, WORK_A_TRIANGLE = 2000;
enum { NODE_WORK = 2, LEAF_WORK = 48, FACE_WORK = 4, SEGMENT_WORK = 200, WORK_BETWEEN_CHECKS = 1 << 16 };

typedef struct node {
    dp_box box;
    uint32_t part, body; // or MIXED
} node;

// Node i has children 2 i and 2 i + 1, and the leaves start at `leaves`.
typedef struct tree {
    node *nodes;
    size_t leaves;
    // Only for a surface that deforms: its triangles sorted by body, and a node for each.
    uint64_t *order;
    node *faces;
    uint32_t version;
} tree;

// Where the ends of a segment lie on its triangle, as the weights of the second and third corners.
typedef struct pin {
    v2 ends[2];
} pin;

typedef struct list {
    dp_segments segments;
    size_t lasting; // the first so many, which no pose changes
    pin *pins;      // for those, if the surface deforms
} list;

// A share of the search within one large surface.
typedef struct task {
    size_t first, second;
    dp_segments segments;
} task;

typedef struct dp_intersections {
    const dp_world *world;
    dp_pool pool;
    bool moves;       // there may be some that poses change
    bool posed;       // those are sought, and not the lasting ones
    uint64_t version; // of the world, when they were
    tree *trees;      // for each surface
    tree placements;  // a leaf's part is its placement
    uint64_t *order;  // two pairs for each placement
    list *lists;
    DP_ARRAY(task) tasks; // all that were ever needed
    size_t task_count;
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
                             is_empty(right) || left->part == right->part ? left->part : MIXED,
                             is_empty(right) || left->body == right->body ? left->body : MIXED};
    }
}

static uint32_t triangle_at(const tree *t, size_t place) {
    return t->order ? dp_pair_value(t->order[place]) : (uint32_t)place;
}

static void sort_by_body(const dp_surface *surface, const tree *t) {
    const uint32_t *bodies = surface->mesh->bodies, *sources = surface->source_vertices;
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        const uint32_t *corners = surface->fields.triangles + 3 * i;
        uint32_t body = bodies ? bodies[sources[corners[0]]] : surface->mesh->deforms ? MIXED : 0;
        if (bodies && (bodies[sources[corners[1]]] != body || bodies[sources[corners[2]]] != body)) body = MIXED;
        t->order[i] = dp_pair(body, i);
    }
    dp_sort_pairs(t->order, t->order + surface->triangle_count, surface->triangle_count);
    for (size_t i = surface->triangle_count; i < surface->triangle_count + (size_t)LEAF; i++)
        t->faces[i].box = dp_box_empty();
}

static void fit_tree(const dp_surface *surface, tree *t) {
    for (size_t leaf = 0; leaf < t->leaves; leaf++) {
        node n = {.box = dp_box_empty()};
        for (size_t i = leaf * LEAF; i < (leaf + 1) * LEAF && i < surface->triangle_count; i++) {
            uint32_t triangle = triangle_at(t, i);
            node face = {dp_box_empty(), surface->parts ? surface->parts[triangle] : 0,
                         t->order ? dp_pair_key(t->order[i]) : 0};
            for (int k = 0; k < 3; k++)
                face.box = dp_box_with(face.box, surface->fields.points[surface->fields.triangles[3 * triangle + k]]);
            if (t->faces) t->faces[i] = face;
            n = (node){dp_box_union(n.box, face.box), i == leaf * LEAF || n.part == face.part ? face.part : MIXED,
                       i == leaf * LEAF || n.body == face.body ? face.body : MIXED};
        }
        t->nodes[t->leaves + leaf] = n;
    }
    join_leaves(t);
    t->version = surface->version;
}

static void fit_trees(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const finder *f = context;
    for (size_t i = begin; i < end; i++) {
        const dp_surface *surface = f->world->surfaces.items + i;
        if (!f->posed && f->trees[i].order) sort_by_body(surface, f->trees + i);
        if (!f->posed || f->trees[i].version != surface->version) fit_tree(surface, f->trees + i);
    }
}

static uint32_t body_of(const dp_world *world, size_t placement) {
    return world->scene->instances.items[world->placements.items[placement].instance].body;
}

static void build_placement_tree(const finder *f) {
    uint64_t *order = f->order;
    const dp_placement *placements = f->world->placements.items;
    size_t count = f->world->placements.count;
    for (size_t i = 0; i < count; i++) {
        v3 center = v3_max(v3_min(dp_box_center(placements[i].box), (v3){1, 1, 1}), (v3){-1, -1, -1});
        order[i] = dp_pair(dp_morton_key(v3_step((v3){512, 512, 512}, center, 500)), i);
    }
    dp_sort_pairs(order, order + count, count);
    for (size_t i = 0; i < f->placements.leaves; i++)
        f->placements.nodes[f->placements.leaves + i] =
            i < count ? (node){placements[dp_pair_value(order[i])].box, dp_pair_value(order[i]),
                               body_of(f->world, dp_pair_value(order[i]))}
                      : (node){.box = dp_box_empty()};
    join_leaves(&f->placements);
}

// One placement against others in turn, in its own coordinates.
typedef struct pairing {
    finder *finder;
    uint32_t placement;
    dp_segments *out;
    size_t deferring; // pairs of nodes from this one on become tasks; 0 for none
    uint64_t work;    // not yet added to the finder's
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
        faces[count] =
            dp_face_of(&p->surfaces[side]->fields, p->frames + side, triangle_at(p->trees[side], first + count));
    return count;
}

static bool cross_faces(pairing *p, const dp_face *a, const dp_face *b) {
    dp_segment segment;
    p->work += FACE_WORK;
    if (!dp_cross_faces(a, b, p->rounding, p->salts, &segment)) return true;
    p->work += SEGMENT_WORK;
    return dp_array_push(p->out, segment);
}

static bool one_body(uint32_t a, uint32_t b) {
    return a == b && a != MIXED;
}

static dp_box widened(dp_box box, float by) {
    return (dp_box){v3_sub(box.low, (v3){by, by, by}), v3_add(box.high, (v3){by, by, by})};
}

// Within a surface that deforms, whose faces have their boxes ready. The lesser part goes first, so that a line keeps
// to one side of itself.
static bool intersect_own_leaves(pairing *p, size_t first, size_t second) {
    const tree *t = p->trees[0];
    const dp_fields *fields = &p->surfaces[0]->fields;
    size_t a = (first - t->leaves) * LEAF, b = (second - t->leaves) * LEAF;
    for (size_t i = a; i < a + LEAF; i++) {
        const node *own = t->faces + i;
        dp_box box = widened(own->box, p->rounding);
        if (!dp_boxes_overlap(box, t->nodes[second].box)) continue;
        for (size_t j = first == second ? i + 1 : b; j < b + LEAF; j++) {
            const node *other = t->faces + j;
            if (!dp_boxes_overlap(box, other->box) || own->part == other->part ||
                one_body(own->body, other->body) == p->finder->posed)
                continue;
            dp_face faces[2] = {dp_face_of(fields, p->frames, triangle_at(t, i)),
                                dp_face_of(fields, p->frames, triangle_at(t, j))};
            if (!cross_faces(p, faces + (own->part > other->part), faces + (own->part < other->part))) return false;
        }
    }
    return charge(p, LEAF_WORK);
}

static bool intersect_leaves(pairing *p, size_t first, size_t second) {
    if (p->same && p->trees[0]->faces) return intersect_own_leaves(p, first, second);
    dp_face a[LEAF], b[LEAF];
    size_t count_a = load_leaf(p, 0, first, a), count_b = load_leaf(p, 1, second, b);
    const uint32_t *parts = p->surfaces[0]->parts;
    for (size_t i = 0; i < count_a; i++) {
        dp_box box = widened(a[i].box, p->rounding);
        for (size_t j = p->same && first == second ? i + 1 : 0; j < count_b; j++) {
            if (!dp_boxes_overlap(box, b[j].box) || (p->same && parts[a[i].triangle] == parts[b[j].triangle])) continue;
            if (!cross_faces(p, a + i, b + j)) return false;
        }
    }
    return charge(p, LEAF_WORK);
}

static bool defer(finder *f, size_t first, size_t second) {
    if (f->task_count == f->tasks.count && !dp_array_push(&f->tasks, (task){0})) return false;
    task *added = f->tasks.items + f->task_count++;
    added->first = first, added->second = second, added->segments.count = 0;
    return true;
}

static bool intersect_nodes(pairing *p, size_t first, size_t second) {
    const node *a = p->trees[0]->nodes + first, *b = p->trees[1]->nodes + second;
    if (!charge(p, NODE_WORK)) return false;
    if (is_empty(b) || (p->same && a->part == b->part && a->part != MIXED)) return true;
    if (p->same && p->finder->posed && one_body(a->body, b->body)) return true;
    dp_box brought = p->same ? widened(b->box, p->rounding) : bring_box(p->frames + 1, b->box, p->rounding);
    if (!dp_boxes_overlap(a->box, brought)) return true;
    if (p->deferring && first >= p->deferring && second >= p->deferring) return defer(p->finder, first, second);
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

static void pair_with(pairing *p, uint32_t other) {
    const dp_world *world = p->finder->world;
    const dp_placement *a = world->placements.items + p->placement, *b = world->placements.items + other;
    p->same = a == b;
    p->surfaces[0] = world->surfaces.items + a->surface, p->surfaces[1] = world->surfaces.items + b->surface;
    p->trees[0] = p->finder->trees + a->surface, p->trees[1] = p->finder->trees + b->surface;
    p->frames[0] = frame_of(dp_transform_identity());
    p->frames[1] = p->same ? p->frames[0] : frame_of(dp_transform_compose(&a->to_surface, &b->to_world));
    p->salts[0] = 2 * (uint64_t)other, p->salts[1] = p->salts[0] + !p->same;
    p->rounding = ROUNDING * dp_max(b->scale / a->scale, 1);
}

static bool is_shared_out(const dp_surface *surface) {
    return surface->triangle_count >= LARGE_SURFACE && surface->part_count > 1;
}

// Whether this search is the one for a placement against itself, or against another.
static bool is_due(const finder *f, uint32_t placement, uint32_t other) {
    if (placement != other) return one_body(body_of(f->world, placement), body_of(f->world, other)) != f->posed;
    return !f->posed || f->world->surfaces.items[f->world->placements.items[placement].surface].deforms;
}

// Each pair is taken once, from its lesser placement.
static bool intersect_with_all(pairing *p, size_t index) {
    const tree *t = &p->finder->placements;
    const node *n = t->nodes + index;
    if (!charge(p, 1)) return false;
    if (!dp_boxes_overlap(n->box, p->finder->world->placements.items[p->placement].box)) return true;
    if (p->finder->posed && one_body(n->body, body_of(p->finder->world, p->placement))) return true;
    if (index < t->leaves) return intersect_with_all(p, 2 * index) && intersect_with_all(p, 2 * index + 1);
    if (n->part < p->placement || !is_due(p->finder, p->placement, n->part)) return true;
    pair_with(p, n->part);
    return (p->same && is_shared_out(p->surfaces[0])) || intersect_nodes(p, 1, 1);
}

static void intersect_placements(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    pairing p = {.finder = context};
    for (p.placement = begin; p.placement < end && !p.finder->failed; p.placement++) {
        p.out = &p.finder->lists[p.placement].segments;
        if (!intersect_with_all(&p, 1) || !report_work(&p)) p.finder->failed = true;
    }
}

static void run_tasks(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    pairing p = *(const pairing *)context;
    for (task *t = p.finder->tasks.items + begin; t < p.finder->tasks.items + end && !p.finder->failed; t++) {
        p.out = &t->segments;
        if (!intersect_nodes(&p, t->first, t->second) || !report_work(&p)) p.finder->failed = true;
    }
}

// A large surface against itself, with all threads.
static bool share_out(finder *f, uint32_t placement, int threads) {
    dp_segments *out = &f->lists[placement].segments;
    pairing p = {.finder = f, .placement = placement, .out = out, .deferring = TASK_NODE};
    pair_with(&p, placement);
    f->task_count = 0;
    if (!intersect_nodes(&p, 1, 1) || !report_work(&p)) return false;
    p.deferring = 0;
    dp_parallel_for(threads, f->task_count, 1, run_tasks, &p);
    for (const task *t = f->tasks.items; t < f->tasks.items + f->task_count; t++)
        if (!dp_array_append(out, t->segments.items, t->segments.count)) return false;
    return !f->failed;
}

static const dp_surface *surface_of(const finder *f, size_t placement) {
    return f->world->surfaces.items + f->world->placements.items[placement].surface;
}

static bool search(finder *f, int threads, dp_error *error) {
    size_t count = f->world->placements.count;
    f->work = 0;
    f->failed = false;
    dp_parallel_for(threads, f->world->surfaces.count, 1, fit_trees, f);
    build_placement_tree(f);
    for (uint32_t i = 0; i < count && !f->failed; i++)
        if (is_shared_out(surface_of(f, i)) && is_due(f, i, i)) f->failed = !share_out(f, i, threads);
    dp_parallel_for(threads, count, count / 256 + 1, intersect_placements, f);
    if (f->work <= f->most_work) return !f->failed || dp_fail_memory(error);
    return dp_fail(error, DP_ERROR_INPUT,
                   "%s: too many of its parts pass through each other to find where; leave 'intersection' out, as "
                   "in --lines contour,border,crease,apparent-ridge",
                   f->world->scene->source);
}

static bool make_trees(finder *f) {
    const dp_world *world = f->world;
    f->trees = dp_pool_new(&f->pool, tree, world->surfaces.count);
    f->placements = new_tree(&f->pool, world->placements.count);
    f->order = dp_pool_new(&f->pool, uint64_t, 2 * world->placements.count);
    for (size_t i = 0; !f->pool.failed && i < world->surfaces.count; i++) {
        size_t triangles = world->surfaces.items[i].triangle_count;
        f->trees[i] = new_tree(&f->pool, (triangles + LEAF - 1) / LEAF);
        if (!world->surfaces.items[i].deforms) continue;
        f->trees[i].order = dp_pool_new(&f->pool, uint64_t, 2 * triangles);
        f->trees[i].faces = dp_pool_new(&f->pool, node, triangles + LEAF);
    }
    return !f->pool.failed;
}

// A triangle as its first corner and the two sides from there.
static dp_frame sides_of(const dp_fields *fields, uint32_t triangle) {
    const uint32_t *corners = fields->triangles + 3 * triangle;
    v3 origin = fields->points[corners[0]];
    return (dp_frame){.x = v3_sub(fields->points[corners[1]], origin),
                      .y = v3_sub(fields->points[corners[2]], origin),
                      .origin = origin};
}

static v2 weights_on(const dp_frame *sides, v3 point) {
    d3 x = d3_from(sides->x), y = d3_from(sides->y), offset = d3_from(v3_sub(point, sides->origin));
    d3 normal = d3_cross(x, y);
    normal = d3_scale(normal, 1 / (d3_dot(normal, normal) + 1e-300));
    return (v2){(float)d3_dot(d3_cross(offset, y), normal), (float)d3_dot(d3_cross(x, offset), normal)};
}

static bool pin_lasting(finder *f) {
    for (size_t i = 0; i < f->world->placements.count; i++) {
        list *l = f->lists + i;
        l->lasting = l->segments.count;
        if (l->lasting && surface_of(f, i)->deforms) l->pins = dp_pool_new(&f->pool, pin, l->lasting);
        for (size_t s = 0; l->pins && s < l->lasting; s++) {
            const dp_segment *segment = l->segments.items + s;
            dp_frame sides = sides_of(&surface_of(f, i)->fields, segment->triangle);
            l->pins[s] = (pin){{weights_on(&sides, segment->ends[0]), weights_on(&sides, segment->ends[1])}};
        }
    }
    return !f->pool.failed;
}

static void carry_lasting(list *l, const dp_fields *fields) {
    l->segments.count = l->lasting;
    for (size_t s = 0; l->pins && s < l->lasting; s++) {
        dp_segment *segment = l->segments.items + s;
        dp_frame sides = sides_of(fields, segment->triangle);
        for (int k = 0; k < 2; k++)
            segment->ends[k] = dp_frame_point(&sides, (v3){l->pins[s].ends[k].x, l->pins[s].ends[k].y, 0});
    }
}

static void free_searching(finder *f) {
    for (size_t i = 0; i < f->tasks.count; i++) dp_array_free(&f->tasks.items[i].segments);
    dp_array_free(&f->tasks);
    dp_pool_free(&f->pool);
}

static bool find_lasting(finder *f, int threads, dp_error *error) {
    double triangles = 0, parts = 0;
    for (size_t i = 0; i < f->world->placements.count; i++) {
        triangles += surface_of(f, i)->triangle_count, parts += surface_of(f, i)->part_count;
        f->moves |= body_of(f->world, i) != 0;
    }
    f->moves &= parts > 1;
    f->most_work = (uint64_t)(FREE_WORK + WORK_A_TRIANGLE * triangles);
    if (parts > 1 && !((make_trees(f) || dp_fail_memory(error)) && search(f, threads, error))) return false;
    if (!f->moves) free_searching(f);
    return !f->moves || pin_lasting(f) || dp_fail_memory(error);
}

dp_intersections *dp_intersections_create(const dp_world *world, int threads, dp_error *error) {
    finder *f = calloc(1, sizeof *f);
    if (f) f->world = world, f->lists = calloc(world->placements.count + 1, sizeof *f->lists);
    if (!f || !f->lists) return free(f), (void)dp_fail_memory(error), NULL;
    if (find_lasting(f, threads, error)) return f;
    dp_intersections_destroy(f);
    return NULL;
}

bool dp_intersections_follow(dp_intersections *f, int threads, dp_error *error) {
    if (!f->moves || (f->posed && !f->failed && f->version == f->world->version)) return true;
    f->posed = true, f->version = f->world->version;
    for (size_t i = 0; i < f->world->placements.count; i++) carry_lasting(f->lists + i, &surface_of(f, i)->fields);
    return search(f, threads, error);
}

const dp_segments *dp_intersections_on(const dp_intersections *f, size_t placement) {
    return &f->lists[placement].segments;
}

void dp_intersections_destroy(dp_intersections *f) {
    if (!f) return;
    for (size_t i = 0; i < f->world->placements.count; i++) dp_array_free(&f->lists[i].segments);
    free_searching(f);
    free(f->lists), free(f);
}
