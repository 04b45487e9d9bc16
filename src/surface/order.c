// Drops triangles without area and repeated ones, and puts the rest in the order of their vertices.
#include "base/parallel.h"
#include "base/sort.h"
#include "surface/topology.h"

// A sliver's middle corner lies on its long side, to within this much of its short side. So a fine fan's narrow
// triangles, whose short side is their height, are not slivers.
static const float SLIVER_SLOPE = 1e-3f;

// A triangle no higher than the rounding of its coordinates has no normal to trust.
static bool is_degenerate(v3 a, v3 b, v3 c, bool drop_slivers) {
    v3 ab = v3_sub(b, a), ac = v3_sub(c, a), cross = v3_cross(ab, ac);
    float base_squared = dp_max(v3_dot(ab, ab), v3_dot(ac, ac));
    float cross_squared = v3_dot(cross, cross);
    if (cross_squared <= base_squared * 1e-14f * (v3_dot(a, a) + 4 * base_squared) + 1e-34f) return true;
    if (!drop_slivers || cross_squared > base_squared * base_squared * (4 * SLIVER_SLOPE * SLIVER_SLOPE)) return false;
    v3 sides = {v3_length(ab), v3_length(ac), v3_length(v3_sub(c, b))};
    return sqrtf(cross_squared) / dp_max(sides.x, dp_max(sides.y, sides.z)) <
           dp_min(DP_SEAM_GAP, SLIVER_SLOPE * dp_min(sides.x, dp_min(sides.y, sides.z)));
}

enum { VERTICES_A_TASK = 1 << 13, FEW_TRIANGLES = 16 };
static const uint32_t DROPPED = UINT32_MAX;

typedef struct tally {
    dp_box box;
    uint32_t degenerate, repeated;
} tally;

typedef struct ordering {
    dp_topology *topology;
    bool drop_slivers;
    uint32_t *starts; // for each vertex: where the triangles that have it as their least begin
    uint32_t *triangles, *sources;
    tally *tallies; // for each task
} ordering;

static uint64_t other_vertices(const uint32_t *corners, uint32_t least) {
    uint32_t a = corners[0] == least ? corners[2] : corners[0], b = corners[1] == least ? corners[2] : corners[1];
    return a < b ? dp_pair(a, b) : dp_pair(b, a);
}

static int compare_triangles(const void *left, const void *right, void *context) {
    const uint32_t *triangles = context, *a = triangles + 3 * *(const uint32_t *)left,
                   *b = triangles + 3 * *(const uint32_t *)right;
    uint64_t of_a = other_vertices(a, dp_least_vertex(a)), of_b = other_vertices(b, dp_least_vertex(b));
    return of_a != of_b ? (of_a < of_b ? -1 : 1) : (a < b ? -1 : 1);
}

static void sort_around(const uint32_t *triangles, uint32_t vertex, uint32_t *sources, uint32_t count) {
    if (count > FEW_TRIANGLES) {
        qsort_r(sources, count, sizeof *sources, compare_triangles, (void *)triangles);
        return;
    }
    uint64_t keys[FEW_TRIANGLES];
    uint32_t given[FEW_TRIANGLES];
    for (uint32_t i = 0; i < count; i++)
        given[i] = sources[i], keys[i] = other_vertices(triangles + 3 * (size_t)given[i], vertex);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rank = 0;
        for (uint32_t j = 0; j < count; j++) rank += keys[j] < keys[i] + (j < i);
        sources[rank] = given[i];
    }
}

// Sorting each vertex's few triangles brings repeats together, and makes the order independent of the file's.
static void sort_and_judge(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const ordering *o = context;
    const dp_topology *topology = o->topology;
    tally sum = {.box = dp_box_empty()};
    for (uint32_t vertex = begin; vertex < end; vertex++) {
        sort_around(topology->triangles, vertex, o->sources + o->starts[vertex],
                    o->starts[vertex + 1] - o->starts[vertex]);
        uint64_t previous = UINT64_MAX;
        for (size_t t = o->starts[vertex]; t < o->starts[vertex + 1]; t++) {
            if (t + 16 < o->starts[end]) DP_PREFETCH(topology->triangles, 3 * (size_t)o->sources[t + 16]);
            uint32_t source = o->sources[t];
            const uint32_t *corners =
                memcpy(o->triangles + 3 * t, topology->triangles + 3 * (size_t)source, 3 * sizeof *corners);
            v3 a = topology->points[corners[0]], b = topology->points[corners[1]], c = topology->points[corners[2]];
            uint64_t others = other_vertices(corners, vertex);
            bool degenerate = is_degenerate(a, b, c, o->drop_slivers), repeated = !degenerate && others == previous;
            previous = others, sum.degenerate += degenerate, sum.repeated += repeated;
            o->sources[t] = degenerate || repeated       ? DROPPED
                            : topology->source_triangles ? topology->source_triangles[source]
                                                         : source;
            if (!degenerate) sum.box = dp_box_with(dp_box_with(dp_box_with(sum.box, a), b), c);
        }
    }
    o->tallies[begin / VERTICES_A_TASK] = sum;
}

static void keep_sound_triangles(const ordering *o, size_t tasks) {
    dp_topology *topology = o->topology;
    uint32_t total = topology->triangle_count;
    topology->box = dp_box_empty();
    for (const tally *t = o->tallies; t < o->tallies + tasks; t++) {
        topology->box = dp_box_union(topology->box, t->box), topology->triangle_count -= t->degenerate + t->repeated;
        topology->degenerate_count += t->degenerate, topology->duplicate_count += t->repeated;
    }
    for (size_t t = 0, kept = 0; topology->triangle_count < total && t < total; t++) {
        if (o->sources[t] == DROPPED) continue;
        memmove(o->triangles + 3 * kept, o->triangles + 3 * t, 3 * sizeof *o->triangles);
        o->sources[kept++] = o->sources[t];
    }
    topology->triangles = o->triangles, topology->source_triangles = o->sources;
}

bool dp_order_triangles(dp_topology *topology, bool drop_slivers) {
    dp_pool *pool = &topology->pool;
    uint32_t count = topology->triangle_count;
    const uint32_t *old_triangles = topology->triangles, *old_sources = topology->source_triangles;
    size_t tasks = (topology->vertex_count + (size_t)VERTICES_A_TASK - 1) / VERTICES_A_TASK;
    ordering o = {.topology = topology,
                  .drop_slivers = drop_slivers,
                  .tallies = dp_pool_new(pool, tally, tasks),
                  .starts = dp_pool_new(pool, uint32_t, topology->vertex_count + (size_t)2),
                  .triangles = dp_pool_new(pool, uint32_t, 3 * (size_t)count),
                  .sources = dp_pool_new(pool, uint32_t, count)};
    if (pool->failed) return false;
    uint32_t *cursors = o.starts + 1; // filling moves each from its own start to the next
    for (uint32_t t = 0; t < count; t++) cursors[dp_least_vertex(old_triangles + 3 * t)]++;
    dp_sizes_to_starts(cursors, topology->vertex_count);
    for (uint32_t t = 0; t < count; t++) o.sources[cursors[dp_least_vertex(old_triangles + 3 * t)]++] = t;
    dp_parallel_for(topology->threads, topology->vertex_count, VERTICES_A_TASK, sort_and_judge, &o);
    keep_sound_triangles(&o, tasks);
    dp_pool_release(pool, o.starts);
    dp_pool_release(pool, old_triangles);
    dp_pool_release(pool, old_sources);
    return true;
}
