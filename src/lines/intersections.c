// Two trees of bounds are walked together, and a part is never tested against itself. Placements get a tree of the same
// kind. What moves as one body is searched once, at rest; each pose searches only between bodies.
#include "lines/intersections.h"

#include "base/error.h"
#include "base/parallel.h"
#include "lines/crossing.h"
#include "scene/draft.h"
#include "surface/tree.h"

#include <stdatomic.h>

enum { LEAF = DP_LEAF_TRIANGLES, LARGE_SURFACE = 8192, TASK_NODE = 16, FEW_TRIANGLES = 1 << 18 };
static const float ROUNDING = 2e-6f; // of a surface about 1 across

// If everything passes through everything, the work grows as the square of the input. It is counted in tests of two
// boxes, and refused beyond a fixed allowance and a further one for each triangle.
static const double FREE_WORK = 3e8, WORK_A_TRIANGLE = 2000;
enum { NODE_WORK = 2, LEAF_WORK = 48, FACE_WORK = 4, SEGMENT_WORK = 200, WORK_BETWEEN_CHECKS = 1 << 16 };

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
    bool moves;         // there may be some that poses change
    bool posed;         // those are sought, and not the lasting ones
    uint64_t version;   // of the world, when they were
    dp_tree *trees;     // for each surface
    dp_tree placements; // a leaf's part is its placement
    uint64_t *order;    // two pairs for each placement
    list *lists;
    DP_ARRAY(task) tasks; // all that were ever needed
    size_t task_count;
    uint64_t most_work;
    _Atomic uint64_t work;
    _Atomic bool failed;
} finder;

static void fit_trees(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const finder *f = context;
    for (size_t i = begin; i < end; i++) {
        const dp_surface *surface = f->world->surfaces.items + i;
        if (!f->posed) dp_tree_sort(f->trees + i, surface);
        if (!f->posed || f->trees[i].version != surface->version) dp_tree_fit(f->trees + i, surface);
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
            i < count ? (dp_tree_node){dp_quick_box_from(placements[dp_pair_value(order[i])].box),
                                       dp_pair_value(order[i]), body_of(f->world, dp_pair_value(order[i]))}
                      : (dp_tree_node){.box = dp_quick_box_from(dp_box_empty())};
    dp_tree_join_leaves(&f->placements);
}

// One placement against others in turn, in its own coordinates.
typedef struct pairing {
    finder *finder;
    uint32_t placement;
    dp_segments *out;
    size_t deferring; // pairs of nodes from this one on become tasks; 0 for none
    uint64_t work;    // not yet added to the finder's
    const dp_surface *surfaces[2];
    const dp_tree *trees[2];
    dp_map4 map;       // from the second to the first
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

// A box of the second surface, in the first's coordinates.
static dp_quick_box bring_box(const pairing *p, dp_quick_box box) {
    f4 margin = {p->rounding, p->rounding, p->rounding};
    if (p->same) return (dp_quick_box){box.low - margin, box.high + margin};
    const dp_map4 *map = &p->map;
    f4 center = dp_map4_point(map, f4_xyz((box.low + box.high) * 0.5f));
    f4 reach = dp_map4_point(&(dp_map4){f4_abs(map->x), f4_abs(map->y), f4_abs(map->z), margin},
                             f4_xyz((box.high - box.low) * 0.5f));
    return (dp_quick_box){center - reach, center + reach};
}

typedef struct leaf {
    dp_face faces[LEAF];
    dp_quick_box boxes[LEAF];
    size_t places[LEAF], count; // in the tree's row
} leaf;

// Takes only the faces that reach into a box.
static inline void load_leaf(const pairing *p, int side, size_t index, dp_quick_box within, leaf *l) {
    size_t first = (index - p->trees[side]->leaves) * LEAF;
    f4 margin = (f4){p->rounding, p->rounding, p->rounding} * (float)side;
    const dp_map4 *map = side && !p->same ? &p->map : NULL;
    size_t count = 0, left = p->surfaces[side]->triangle_count - first;
    for (size_t place = first; place < first + (left < LEAF ? left : LEAF); place++) {
        dp_face face = dp_face_of(&p->surfaces[side]->fields, map, dp_tree_triangle(p->trees[side], place));
        dp_quick_box box = dp_quick_box_around(face.points);
        box.low -= margin, box.high += margin;
        l->faces[count] = face, l->boxes[count] = box, l->places[count] = place;
        count += dp_quick_boxes_overlap(box, within);
    }
    l->count = count;
}

static dp_quick_box box_around(const leaf *l) {
    dp_quick_box box = l->boxes[0];
    for (size_t i = 1; i < l->count; i++) box = dp_quick_box_union(box, l->boxes[i]);
    return box;
}

static bool cross_faces(pairing *p, const dp_face *a, const dp_face *b) {
    dp_segment segment;
    p->work += FACE_WORK;
    if (!dp_may_straddle(a, b, p->rounding) || !dp_may_straddle(b, a, p->rounding) ||
        !dp_cross_faces(a, b, p->rounding, p->salts, &segment))
        return true;
    p->work += SEGMENT_WORK;
    return dp_array_push(p->out, segment);
}

static bool one_body(uint32_t a, uint32_t b) {
    return a == b && a != DP_LOOSE;
}

// Within one surface the lesser part goes first, so that a line keeps to one side of itself.
static bool cross_own_faces(pairing *p, const dp_face *a, const dp_face *b, const size_t *places) {
    const uint32_t *parts = p->surfaces[0]->parts;
    if (places[0] >= places[1] || parts[a->triangle] == parts[b->triangle] ||
        one_body(dp_tree_body(p->trees[0], places[0]), dp_tree_body(p->trees[0], places[1])) == p->finder->posed)
        return true;
    return parts[a->triangle] < parts[b->triangle] ? cross_faces(p, a, b) : cross_faces(p, b, a);
}

static bool intersect_leaves(pairing *p, size_t first, size_t second) {
    leaf a, b;
    load_leaf(p, 1, second, p->trees[0]->nodes[first].box, &b);
    if (b.count) load_leaf(p, 0, first, box_around(&b), &a);
    for (size_t j = 0; j < b.count; j++)
        for (size_t i = 0; i < a.count; i++) {
            if (!dp_quick_boxes_overlap(a.boxes[i], b.boxes[j])) continue;
            if (!(p->same ? cross_own_faces(p, a.faces + i, b.faces + j, (size_t[]){a.places[i], b.places[j]})
                          : cross_faces(p, a.faces + i, b.faces + j)))
                return false;
        }
    return charge(p, LEAF_WORK);
}

static float girth(dp_quick_box box) {
    f4 size = box.high - box.low;
    return size[0] + size[1] + size[2];
}

static bool defer(finder *f, size_t first, size_t second) {
    if (f->task_count == f->tasks.count && !dp_array_push(&f->tasks, (task){0})) return false;
    task *added = f->tasks.items + f->task_count++;
    added->first = first, added->second = second, added->segments.count = 0;
    return true;
}

static bool intersect_nodes(pairing *p, size_t first, size_t second) {
    const dp_tree_node *a = p->trees[0]->nodes + first, *b = p->trees[1]->nodes + second;
    if (!charge(p, NODE_WORK)) return false;
    if (dp_tree_node_is_empty(b) || (p->same && a->part == b->part && a->part != DP_LOOSE)) return true;
    if (p->same && p->finder->posed && one_body(a->body, b->body)) return true;
    dp_quick_box brought = bring_box(p, b->box);
    if (!dp_quick_boxes_overlap(a->box, brought)) return true;
    if (p->deferring && first >= p->deferring && second >= p->deferring) return defer(p->finder, first, second);
    bool a_is_leaf = first >= p->trees[0]->leaves, b_is_leaf = second >= p->trees[1]->leaves;
    if (a_is_leaf && b_is_leaf) return intersect_leaves(p, first, second);
    if (p->same && first == second)
        return intersect_nodes(p, 2 * first, 2 * first) && intersect_nodes(p, 2 * first, 2 * first + 1) &&
               intersect_nodes(p, 2 * first + 1, 2 * first + 1);
    if (b_is_leaf || (!a_is_leaf && girth(a->box) > girth(brought)))
        return intersect_nodes(p, 2 * first, second) && intersect_nodes(p, 2 * first + 1, second);
    return intersect_nodes(p, first, 2 * second) && intersect_nodes(p, first, 2 * second + 1);
}

static dp_map4 map_of(dp_transform t) {
    return (dp_map4){f4_from(v3_from(t.x)), f4_from(v3_from(t.y)), f4_from(v3_from(t.z)), f4_from(v3_from(t.origin))};
}

static void pair_with(pairing *p, uint32_t other) {
    const dp_world *world = p->finder->world;
    const dp_placement *a = world->placements.items + p->placement, *b = world->placements.items + other;
    p->same = a == b;
    p->surfaces[0] = world->surfaces.items + a->surface, p->surfaces[1] = world->surfaces.items + b->surface;
    p->trees[0] = p->finder->trees + a->surface, p->trees[1] = p->finder->trees + b->surface;
    p->map = map_of(dp_transform_compose(&a->to_surface, &b->to_world));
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
    const dp_tree *t = &p->finder->placements;
    const dp_tree_node *n = t->nodes + index;
    if (!charge(p, 1)) return false;
    if (!dp_quick_boxes_overlap(n->box, dp_quick_box_from(p->finder->world->placements.items[p->placement].box)))
        return true;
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
    f->trees = dp_pool_new(&f->pool, dp_tree, world->surfaces.count);
    f->placements = dp_tree_new(&f->pool, world->placements.count);
    f->order = dp_pool_new(&f->pool, uint64_t, 2 * world->placements.count);
    size_t triangles = 0;
    for (size_t i = 0; i < world->surfaces.count; i++) triangles += world->surfaces.items[i].triangle_count;
    for (size_t i = 0; !f->pool.failed && i < world->surfaces.count; i++)
        f->trees[i] = dp_tree_for_surface(&f->pool, world->surfaces.items + i, f->moves || triangles < FEW_TRIANGLES);
    return !f->pool.failed;
}

// The map from weights on a triangle's second and third corners.
static dp_map4 sides_of(const dp_fields *fields, uint32_t triangle) {
    dp_face face = dp_face_of(fields, NULL, triangle);
    return (dp_map4){
        .x = face.points[1] - face.points[0], .y = face.points[2] - face.points[0], .origin = face.points[0]};
}

static v2 weights_on(const dp_map4 *sides, v3 point) {
    d3 x = d3_from(f4_xyz(sides->x)), y = d3_from(f4_xyz(sides->y)),
       offset = d3_from(v3_sub(point, f4_xyz(sides->origin)));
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
            dp_map4 sides = sides_of(&surface_of(f, i)->fields, segment->triangle);
            l->pins[s] = (pin){{weights_on(&sides, segment->ends[0]), weights_on(&sides, segment->ends[1])}};
        }
    }
    return !f->pool.failed;
}

static void carry_lasting(list *l, const dp_fields *fields) {
    l->segments.count = l->lasting;
    for (size_t s = 0; l->pins && s < l->lasting; s++) {
        dp_segment *segment = l->segments.items + s;
        dp_map4 sides = sides_of(fields, segment->triangle);
        for (int k = 0; k < 2; k++)
            segment->ends[k] = f4_xyz(dp_map4_point(&sides, (v3){l->pins[s].ends[k].x, l->pins[s].ends[k].y, 0}));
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
