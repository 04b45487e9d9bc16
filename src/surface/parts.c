// Tells machined surfaces, made of flat facets, from scanned and modelled ones.
#include "base/sets.h"
#include "surface/profile.h"

enum { MOST_LOW_POLY = 8000 }; // triangles

// Normals within 10 degrees count as one, so only a greater bend can show that the file calls it smooth.
static const float TELLING_BEND = 12;

// A triangle is narrow if its longest side is this many times its height.
static const float NARROW = 6;

typedef struct part_sums {
    dp_box box;
    float area, flat_area, plane_area; // in all, and of triangles with one coplanar neighbour, and with two
    float bent_length, smoothed_length, marked_length; // of edges that bend: all, and those called smooth and sharp
    uint32_t triangles, bent_edges, steep_edges;
} part_sums;

static void add_triangle(const dp_bends *b, uint32_t triangle, part_sums *sums) {
    int flat = 0;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        float angle = b->angles[edge];
        sums->box = dp_box_with(sums->box, dp_corner_point(b->topology, edge));
        flat += angle < DP_COPLANAR && b->topology->twins[edge] != DP_NO_TWIN;
        sums->bent_edges += angle > 1, sums->steep_edges += angle > DP_STEEP;
        if (!b->topology->authored || angle < TELLING_BEND) continue;
        float length = dp_edge_length(b, edge);
        sums->bent_length += length;
        if (dp_authored_at(b, edge) == DP_AUTHORED_SMOOTH) sums->smoothed_length += length;
        if (dp_authored_at(b, edge) == DP_AUTHORED_SHARP) sums->marked_length += length;
    }
    float area = v3_length(b->crosses[triangle]);
    sums->triangles++, sums->area += area;
    sums->flat_area += flat ? area : 0, sums->plane_area += flat > 1 ? area : 0;
}

// A part is machined if much of it is flat, or if it is a polyhedron whose every edge is steep.
static dp_part_traits traits_from(const part_sums *sums) {
    return (dp_part_traits){.size = dp_box_diagonal(sums->box),
                            .machined = sums->flat_area > 0.5f * sums->area || sums->plane_area > 0.2f * sums->area ||
                                        (float)sums->steep_edges >= 0.85f * (float)sums->bent_edges,
                            .low_poly = sums->triangles <= MOST_LOW_POLY,
                            .says_smooth = sums->smoothed_length > 0.02f * sums->bent_length,
                            .says_sharp = sums->marked_length > 0.02f * sums->bent_length};
}

static void find_regions(const dp_bends *b) {
    const dp_topology *topology = b->topology;
    dp_sets_reset(b->regions, topology->triangle_count);
    for (uint32_t edge = 0; edge < 3 * topology->triangle_count; edge++)
        if (topology->twins[edge] < edge && b->angles[edge] < DP_PLAINLY_SHARP && dp_traits_at(b, edge)->machined)
            dp_sets_join(b->regions, edge / 3, topology->twins[edge] / 3);
    for (uint32_t t = 0; t < topology->triangle_count; t++) b->regions[t] = b->regions[b->regions[t]];
}

static bool is_narrow(const dp_bends *b, uint32_t triangle) {
    float longest = 0;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++)
        longest = dp_max(longest, dp_edge_length(b, edge));
    return longest * longest > NARROW * v3_length(b->crosses[triangle]);
}

// The facets of a machined surface are narrow or come in coplanar pairs. These counts are of other triangles.
typedef struct roughness {
    uint32_t triangles, bends[2]; // concave and convex
} roughness;

static void add_roughness(const dp_bends *b, uint32_t triangle, roughness *sum) {
    const float *angles = b->angles + 3 * triangle;
    if (dp_min(angles[0], dp_min(angles[1], angles[2])) < DP_COPLANAR || is_narrow(b, triangle)) return;
    sum->triangles++;
    for (int k = 0; k < 3; k++)
        if (angles[k] > DP_SLIGHT && angles[k] < DP_PLAINLY_SHARP) sum->bends[dp_is_convex(b, 3 * triangle + k)]++;
}

// A relief on a plaque, or a figure on a plinth, is a sculpted region of a machined part.
static bool is_sculpted(const roughness *r) {
    return r->triangles > 20000 || (r->bends[0] > 800 && r->bends[1] > 800);
}

static bool flag_machined(dp_bends *b) {
    dp_topology *topology = b->topology;
    roughness *sums = dp_pool_new(&b->pool, roughness, topology->triangle_count);
    b->regions = dp_pool_new(&b->pool, uint32_t, topology->triangle_count);
    if (b->pool.failed) return false;
    find_regions(b);
    for (uint32_t t = 0; t < topology->triangle_count; t++)
        if (dp_traits_at(b, 3 * t)->machined) add_roughness(b, t, sums + b->regions[t]);
    for (uint32_t edge = 0; edge < 3 * topology->triangle_count; edge++) {
        if (!dp_traits_at(b, edge)->machined || is_sculpted(sums + b->regions[edge / 3])) continue;
        topology->edges[edge] |= DP_EDGE_MACHINED;
        if (topology->twins[edge] != DP_NO_TWIN) topology->edges[topology->twins[edge]] |= DP_EDGE_MACHINED;
    }
    dp_pool_release(&b->pool, sums);
    return true;
}

bool dp_classify_parts(dp_bends *b) {
    const dp_topology *topology = b->topology;
    part_sums *sums = dp_pool_new(&b->pool, part_sums, topology->part_count);
    b->parts = dp_pool_new(&b->pool, dp_part_traits, topology->part_count);
    if (b->pool.failed) return false;
    for (uint32_t i = 0; i < topology->part_count; i++) sums[i].box = dp_box_empty();
    for (uint32_t t = 0; t < topology->triangle_count; t++) add_triangle(b, t, sums + topology->parts[t]);
    bool any = false;
    for (uint32_t i = 0; i < topology->part_count; i++) {
        b->parts[i] = traits_from(sums + i);
        // A tiny part with nothing flat is a crumb of a scan.
        if (sums[i].flat_area == 0 && b->parts[i].size < 0.01f * dp_box_diagonal(topology->box))
            b->parts[i].machined = b->parts[i].low_poly = false;
        any |= b->parts[i].machined;
    }
    dp_pool_release(&b->pool, sums);
    return !any || flag_machined(b);
}

// Curvature from slivers is noise, and a fillet whose borders are drawn needs no ridge as well.
bool dp_flag_bare_faces(dp_bends *b) {
    dp_topology *topology = b->topology;
    if (!b->regions) return true;
    struct tally {
        uint32_t triangles, narrow;
        bool filleted;
    } *tallies = dp_pool_new(&b->pool, struct tally, topology->triangle_count);
    if (!tallies) return false;
    for (uint32_t t = 0; t < topology->triangle_count; t++) {
        if (!dp_is_machined(b, 3 * t)) continue;
        struct tally *tally = tallies + b->regions[t];
        const uint8_t *edges = topology->edges + 3 * t;
        tally->triangles++, tally->narrow += is_narrow(b, t);
        tally->filleted |= (edges[0] | edges[1] | edges[2]) & DP_EDGE_TANGENT;
    }
    for (uint32_t t = 0; t < topology->triangle_count; t++) {
        const struct tally *tally = tallies + b->regions[t];
        if (dp_is_machined(b, 3 * t) && (tally->filleted || tally->narrow > tally->triangles / 3))
            topology->edges[3 * t] |= DP_EDGE_BARE;
    }
    return true;
}
