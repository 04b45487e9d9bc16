// Finds each half-edge's twin.
#include "base/parallel.h"
#include "base/sort.h"
#include "kernels/facing.h"
#include "surface/topology.h"

// Where more than two faces share an edge, two of them continue each other if they bend by less than 30 degrees.
static const float CONTINUES = 0.866f;
enum { MOST_FACES_TO_PAIR = 8 };

typedef struct edge_lists {
    dp_topology *topology;
    uint32_t *starts; // for each vertex: where the half-edges that have it as their lesser end begin
    uint64_t *pairs;  // the other end, and the half-edge
} edge_lists;

static void link_twins(dp_topology *topology, uint32_t a, uint32_t b) {
    topology->twins[a] = b, topology->twins[b] = a;
    topology->edges[a] = topology->edges[b] = 0;
}

static v3 normal_at(const dp_topology *topology, uint32_t edge) {
    return v3_unit(triangle_cross(topology->points, topology->triangles, edge / 3));
}

// How well two of the faces at a junction continue each other; negative if they are folded flat together. With three
// faces their winding is ignored. With more it tells the two sides of a sheet apart, and a convex pair keeps each of
// two solids that touch closed.
static float fitness(const dp_topology *topology, uint32_t a, uint32_t b, size_t faces) {
    bool same_way = topology->triangles[a] == topology->triangles[b];
    v3 normal = normal_at(topology, a);
    float cosine = v3_dot(normal, normal_at(topology, b)) * (same_way ? -1.0f : 1.0f);
    if (cosine < -CONTINUES) return -1;
    float fit = 1 + cosine + (cosine > CONTINUES ? 3.0f : 0.0f);
    if (same_way) return faces > 3 ? fit / 16 : fit;
    bool convex = v3_dot(normal, dp_edge_vector(topology, dp_next_corner(b))) < 0;
    return fit + (convex && cosine <= CONTINUES ? 2.0f : 0.0f);
}

// A sheet that passes straight through another stays cut there, so that the crossing is drawn.
static bool crosses(const dp_topology *topology, uint32_t a, uint32_t b, uint32_t paired) {
    v3 normal = normal_at(topology, a);
    return fabsf(v3_dot(normal, normal_at(topology, b))) > CONTINUES &&
           fabsf(v3_dot(normal, normal_at(topology, paired))) < CONTINUES &&
           fabsf(v3_dot(normal, normal_at(topology, topology->twins[paired]))) < CONTINUES;
}

static void pair_at_junction(dp_topology *topology, const uint64_t *pairs, size_t faces) {
    uint32_t paired = DP_NO_TWIN;
    for (size_t round = 0; faces <= MOST_FACES_TO_PAIR && round < faces / 2; round++) {
        float best = 0;
        uint32_t best_a = DP_NO_TWIN, best_b = DP_NO_TWIN;
        for (size_t i = 0; i < faces; i++)
            for (size_t j = 0; j < i; j++) {
                uint32_t a = dp_pair_value(pairs[i]), b = dp_pair_value(pairs[j]);
                if (topology->twins[a] != DP_NO_TWIN || topology->twins[b] != DP_NO_TWIN) continue;
                float fit = fitness(topology, a, b, faces);
                if (fit > best) best = fit, best_a = a, best_b = b;
            }
        if (best_a == DP_NO_TWIN || (paired != DP_NO_TWIN && crosses(topology, best_a, best_b, paired))) return;
        link_twins(topology, paired = best_a, best_b);
    }
}

static int compare_pairs(const void *left, const void *right) {
    return *(const uint64_t *)left < *(const uint64_t *)right ? -1 : 1;
}

static void connect_around_vertices(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const edge_lists *lists = context;
    dp_topology *topology = lists->topology;
    for (size_t vertex = begin; vertex < end; vertex++) {
        uint64_t *pairs = lists->pairs + lists->starts[vertex];
        size_t count = lists->starts[vertex + 1] - lists->starts[vertex];
        if (count > DP_FEW_PAIRS)
            qsort(pairs, count, sizeof *pairs, compare_pairs);
        else
            dp_sort_pairs(pairs, NULL, count);
        for (size_t first = 0, faces; first < count; first += faces) {
            for (faces = 1; first + faces < count && dp_pair_key(pairs[first + faces]) == dp_pair_key(pairs[first]);)
                faces++;
            if (faces == 2) {
                link_twins(topology, dp_pair_value(pairs[first]), dp_pair_value(pairs[first + 1]));
                continue;
            }
            for (size_t i = first; i < first + faces; i++) {
                topology->twins[dp_pair_value(pairs[i])] = DP_NO_TWIN;
                topology->edges[dp_pair_value(pairs[i])] = faces == 1 ? DP_EDGE_BORDER : DP_EDGE_JUNCTION;
            }
            pair_at_junction(topology, pairs + first, faces);
        }
    }
}

bool dp_connect(dp_topology *topology) {
    dp_pool *pool = &topology->pool;
    uint32_t corners = 3 * topology->triangle_count;
    dp_pool_release(pool, topology->twins), dp_pool_release(pool, topology->edges);
    topology->twins = dp_pool_new(pool, uint32_t, corners);
    topology->edges = dp_pool_new(pool, uint8_t, corners);
    edge_lists lists = {topology, dp_pool_new(pool, uint32_t, topology->vertex_count + (size_t)2),
                        dp_pool_new(pool, uint64_t, corners)};
    if (pool->failed) return false;

    uint32_t *cursors = lists.starts + 1;
    for (int filling = 0; filling < 2; filling++) {
        for (uint32_t first = 0; first < corners; first += 3)
            for (uint32_t k = 0; k < 3; k++) {
                uint32_t a = topology->triangles[first + k], b = topology->triangles[first + (k + 1) % 3];
                uint32_t place = cursors[a < b ? a : b]++;
                if (filling) lists.pairs[place] = dp_pair(a < b ? b : a, first + k);
            }
        if (!filling) dp_sizes_to_starts(cursors, topology->vertex_count);
    }
    dp_parallel_for(topology->threads, topology->vertex_count, 1 << 13, connect_around_vertices, &lists);
    dp_pool_release(pool, lists.starts);
    dp_pool_release(pool, lists.pairs);
    return true;
}
