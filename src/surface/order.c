// Drops triangles without area and repeated ones, and puts the rest in the order of their vertices.
#include "base/parallel.h"
#include "base/sort.h"
#include "surface/topology.h"

// A sliver's middle corner lies on its long side, to within this much of its short side. So a fine fan's narrow
// triangles, whose short side is their height, are not slivers.
static const float SLIVER_SLOPE = 1e-3f;

// A triangle no higher than the rounding of its coordinates has no normal to trust.
static bool is_degenerate(const dp_topology *topology, uint32_t triangle, bool drop_slivers) {
    v3 a = dp_corner_point(topology, 3 * triangle), b = dp_corner_point(topology, 3 * triangle + 1),
       c = dp_corner_point(topology, 3 * triangle + 2);
    v3 ab = v3_sub(b, a), ac = v3_sub(c, a), cross = v3_cross(ab, ac);
    float base_squared = dp_max(v3_dot(ab, ab), v3_dot(ac, ac));
    float cross_squared = v3_dot(cross, cross);
    if (cross_squared <= base_squared * 1e-14f * (v3_dot(a, a) + 4 * base_squared) + 1e-34f) return true;
    if (!drop_slivers || cross_squared > base_squared * base_squared * (4 * SLIVER_SLOPE * SLIVER_SLOPE)) return false;
    v3 sides = {v3_length(ab), v3_length(ac), v3_length(v3_sub(c, b))};
    return sqrtf(cross_squared) / dp_max(sides.x, dp_max(sides.y, sides.z)) <
           dp_min(DP_SEAM_GAP, SLIVER_SLOPE * dp_min(sides.x, dp_min(sides.y, sides.z)));
}

typedef struct ordering {
    dp_topology *topology;
    uint32_t *starts; // for each vertex: where the triangles that have it as their least begin
    uint32_t *triangles, *sources;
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

// Sorting each vertex's few triangles brings repeats together, and makes the order independent of the file's.
static void sort_around_vertices(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const ordering *o = context;
    const dp_topology *topology = o->topology;
    for (size_t vertex = begin; vertex < end; vertex++) {
        uint32_t first = o->starts[vertex], count = o->starts[vertex + 1] - first, *sources = o->sources + first;
        if (count > 16) qsort_r(sources, count, sizeof *sources, compare_triangles, topology->triangles);
        for (uint32_t i = 1; i < count; i++)
            for (uint32_t at = i; at > 0 && compare_triangles(sources + at - 1, sources + at, topology->triangles) > 0;
                 at--) {
                uint32_t earlier = sources[at - 1];
                sources[at - 1] = sources[at], sources[at] = earlier;
            }
        for (uint32_t i = 0; i < count; i++)
            memcpy(o->triangles + 3 * (first + i), topology->triangles + 3 * sources[i], 3 * sizeof(uint32_t));
    }
}

static void keep_sound_triangles(const ordering *o, bool drop_slivers) {
    dp_topology *topology = o->topology;
    uint32_t total = topology->triangle_count, kept = 0, previous_least = UINT32_MAX;
    uint64_t previous_others = 0;
    const uint32_t *earlier_sources = topology->source_triangles;
    topology->triangles = o->triangles;
    dp_box box = dp_box_empty();
    for (uint32_t t = 0; t < total; t++) {
        const uint32_t *corners = o->triangles + 3 * t;
        uint32_t least = dp_least_vertex(corners);
        uint64_t others = other_vertices(corners, least);
        bool repeated = least == previous_least && others == previous_others;
        previous_least = least, previous_others = others;
        if (is_degenerate(topology, t, drop_slivers)) {
            topology->degenerate_count++;
        } else if (repeated) {
            topology->duplicate_count++;
        } else {
            for (int k = 0; k < 3; k++) box = dp_box_with(box, topology->points[corners[k]]);
            memmove(o->triangles + 3 * kept, corners, 3 * sizeof *corners);
            o->sources[kept++] = earlier_sources ? earlier_sources[o->sources[t]] : o->sources[t];
        }
    }
    topology->source_triangles = o->sources;
    topology->triangle_count = kept;
    topology->box = box;
}

bool dp_order_triangles(dp_topology *topology, bool drop_slivers) {
    dp_pool *pool = &topology->pool;
    uint32_t count = topology->triangle_count;
    const uint32_t *old_triangles = topology->triangles, *old_sources = topology->source_triangles;
    ordering o = {.topology = topology,
                  .starts = dp_pool_new(pool, uint32_t, topology->vertex_count + (size_t)2),
                  .triangles = dp_pool_new(pool, uint32_t, 3 * (size_t)count),
                  .sources = dp_pool_new(pool, uint32_t, count)};
    if (pool->failed) return false;
    uint32_t *cursors = o.starts + 1; // filling moves each from its own start to the next
    for (uint32_t t = 0; t < count; t++) cursors[dp_least_vertex(old_triangles + 3 * t)]++;
    dp_sizes_to_starts(cursors, topology->vertex_count);
    for (uint32_t t = 0; t < count; t++) o.sources[cursors[dp_least_vertex(old_triangles + 3 * t)]++] = t;
    dp_parallel_for(topology->threads, topology->vertex_count, 1 << 13, sort_around_vertices, &o);
    keep_sound_triangles(&o, drop_slivers);
    dp_pool_release(pool, o.starts);
    dp_pool_release(pool, old_triangles);
    dp_pool_release(pool, old_sources);
    return true;
}
