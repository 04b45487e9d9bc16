// Finds the connected parts, and winds each so that its faces look outwards.
#include "base/parallel.h"
#include "surface/topology.h"

typedef struct part_measure {
    d3 border_sum; // of the border's points, by length
    double border_length;
    double volume; // times 6
} part_measure;

// A forest over the triangles, in which each knows whether it is wound against its parent. Sweeping the edges in
// order is kinder to the cache than flooding.
typedef struct forest {
    dp_topology *topology;
    uint32_t *parents;
    uint8_t *against;
    uint8_t *reaches_back; // for each triangle: it meets one of an earlier task
    part_measure *measures;
    double *volumes; // for each task: if there is one part
} forest;

enum { TRIANGLES_A_TASK = 1 << 15 };

static uint32_t find_root(forest f, uint32_t triangle, uint8_t *against) {
    while (f.parents[triangle] != triangle) {
        uint32_t parent = f.parents[triangle];
        f.against[triangle] ^= f.against[parent];
        *against ^= f.against[triangle];
        triangle = f.parents[triangle] = f.parents[parent];
    }
    return triangle;
}

static void join_across(forest f, uint32_t edge) {
    dp_topology *topology = f.topology;
    uint32_t twin = topology->twins[edge];
    uint8_t opposed = topology->triangles[edge] == topology->triangles[twin];
    uint32_t a = find_root(f, edge / 3, &opposed), b = find_root(f, twin / 3, &opposed);
    if (a != b) {
        f.parents[a > b ? a : b] = a > b ? b : a;
        f.against[a > b ? a : b] = opposed;
    } else if (opposed) {
        topology->edges[edge] |= DP_EDGE_TWISTED, topology->edges[twin] |= DP_EDGE_TWISTED;
    }
}

static void join_within(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    forest f = *(const forest *)context;
    for (uint32_t t = begin; t < end; t++) {
        f.parents[t] = t;
        for (uint32_t edge = 3 * t; edge < 3 * t + 3; edge++) {
            uint32_t twin = f.topology->twins[edge];
            if (twin < 3 * begin)
                f.reaches_back[t] = true;
            else if (twin < edge)
                join_across(f, edge);
        }
    }
}

// Leaves `against` set for the triangles that are wound against the first of their part.
static void find_parts(forest f) {
    dp_topology *topology = f.topology;
    dp_parallel_for(topology->threads, topology->triangle_count, TRIANGLES_A_TASK, join_within, &f);
    for (uint32_t t = 0; t < topology->triangle_count; t++)
        for (uint32_t edge = 3 * t; f.reaches_back[t] && edge < 3 * t + 3; edge++)
            if (topology->twins[edge] < 3 * (t - t % TRIANGLES_A_TASK)) join_across(f, edge);
    uint32_t parts = 0;
    for (uint32_t t = 0; t < topology->triangle_count; t++) { // parents come first, and already hold their part
        uint32_t parent = f.parents[t];
        f.against[t] ^= f.against[parent];
        f.parents[t] = parent == t ? parts++ : f.parents[parent];
    }
    topology->part_count = parts;
}

static double volume_under(const forest *f, uint32_t triangle) {
    const dp_topology *topology = f->topology;
    d3 a = d3_from(dp_corner_point(topology, 3 * triangle)), b = d3_from(dp_corner_point(topology, 3 * triangle + 1)),
       c = d3_from(dp_corner_point(topology, 3 * triangle + 2));
    double volume =
        d3_dot(d3_sub(a, f->measures[topology->parts[triangle]].border_sum), d3_cross(d3_sub(b, a), d3_sub(c, a)));
    return f->against[triangle] ? -volume : volume;
}

static void sum_volumes(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const forest *f = context;
    double sum = 0;
    for (uint32_t t = begin; t < end; t++) sum += volume_under(f, t);
    f->volumes[begin / TRIANGLES_A_TASK] = sum;
}

// An open part's volume is taken from the middle of its border, as if a cone closed it.
static void measure_parts(forest f) {
    const dp_topology *topology = f.topology;
    part_measure *measures = f.measures;
    for (uint32_t edge = 0; edge < 3 * topology->triangle_count; edge++) {
        if (topology->twins[edge] != DP_NO_TWIN) continue;
        part_measure *measure = measures + topology->parts[edge / 3];
        v3 vector = dp_edge_vector(topology, edge);
        measure->border_sum = d3_step(
            measure->border_sum, d3_from(v3_step(dp_corner_point(topology, edge), vector, 0.5f)), v3_length(vector));
        measure->border_length += v3_length(vector);
    }
    for (uint32_t part = 0; part < topology->part_count; part++)
        if (measures[part].border_length > 0)
            measures[part].border_sum = d3_scale(measures[part].border_sum, 1 / measures[part].border_length);
    if (topology->part_count > 1) {
        for (uint32_t t = 0; t < topology->triangle_count; t++)
            measures[topology->parts[t]].volume += volume_under(&f, t);
        return;
    }
    dp_parallel_for(topology->threads, topology->triangle_count, TRIANGLES_A_TASK, sum_volumes, &f);
    for (size_t t = 0; t < topology->triangle_count; t += TRIANGLES_A_TASK)
        measures->volume += f.volumes[t / TRIANGLES_A_TASK];
}

#define SWAP(type, array, i, j)                                                                                        \
    do {                                                                                                               \
        type first = (array)[i];                                                                                       \
        (array)[i] = (array)[j], (array)[j] = first;                                                                   \
    } while (0)

// Swapping a triangle's last two corners swaps its first and last edges.
static void flip_triangles(dp_topology *topology, const uint8_t *flipped) {
    for (uint32_t t = 0; t < topology->triangle_count; t++) {
        for (uint32_t *twin = topology->twins + 3 * t; twin < topology->twins + 3 * t + 3; twin++)
            if (*twin != DP_NO_TWIN && flipped[*twin / 3]) *twin += 2 - 2 * (*twin % 3);
        if (!flipped[t]) continue;
        SWAP(uint32_t, topology->triangles, 3 * t + 1, 3 * t + 2);
        SWAP(uint32_t, topology->twins, 3 * t, 3 * t + 2);
        SWAP(uint8_t, topology->edges, 3 * t, 3 * t + 2);
        if (topology->authored) SWAP(uint8_t, topology->authored, 3 * t, 3 * t + 2);
    }
}

bool dp_orient(dp_topology *topology) {
    dp_pool scratch = {0};
    uint32_t count = topology->triangle_count;
    topology->parts = dp_pool_new(&topology->pool, uint32_t, count);
    forest f = {topology, topology->parts, dp_pool_new(&scratch, uint8_t, count), dp_pool_new(&scratch, uint8_t, count),
                .volumes = dp_pool_new(&scratch, double, count / TRIANGLES_A_TASK + 1)};
    bool ok = !scratch.failed && topology->parts;
    if (ok) find_parts(f);
    ok = ok && (f.measures = dp_pool_new(&scratch, part_measure, topology->part_count));
    if (ok) measure_parts(f);
    uint32_t flipped = 0;
    for (uint32_t t = 0; ok && t < count; t++) flipped += f.against[t] ^= f.measures[f.parents[t]].volume < 0;
    topology->flipped_count += flipped;
    if (flipped) flip_triangles(topology, f.against);
    dp_pool_free(&scratch);
    return ok;
}
