// Tells machined surfaces, made of flat facets, from scanned and modelled ones.
#include "base/parallel.h"
#include "base/sets.h"
#include "surface/profile.h"

enum { MOST_LOW_POLY = 8000 }; // facets

// Normals within 10 degrees count as one, so only a greater bend can show that the file calls it smooth.
static const float TELLING_BEND = 12;

// A triangle is narrow if its longest side is this many times its height.
static const float NARROW = 6;

typedef struct part_sums {
    dp_box box;
    float area, flat_area, plane_area;                 // in all, of facets with over three corners, and with over four
    float bent_length, smoothed_length, marked_length; // of edges that bend: all, and those called smooth and sharp
    uint32_t facets, bent_edges, steep_edges, border_edges;
} part_sums;

static bool is_flat(const dp_bends *b, uint32_t edge) {
    return b->angles[edge] < DP_COPLANAR && b->topology->twins[edge] != DP_NO_TWIN;
}

// Until facets are found, each coplanar neighbour is taken to add a corner.
static void add_triangle(const dp_bends *b, uint32_t triangle, part_sums *sums) {
    int flat = 0;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        float angle = b->angles[edge];
        sums->box = dp_box_with(sums->box, dp_corner_point(b->topology, edge));
        flat += is_flat(b, edge);
        sums->border_edges += b->topology->twins[edge] == DP_NO_TWIN;
        sums->bent_edges += angle > 1, sums->steep_edges += angle > DP_STEEP;
        if (!b->topology->authored || angle < TELLING_BEND) continue;
        float length = dp_edge_length(b, edge);
        sums->bent_length += length;
        if (dp_authored_at(b, edge) == DP_AUTHORED_SMOOTH) sums->smoothed_length += length;
        if (dp_authored_at(b, edge) == DP_AUTHORED_SHARP) sums->marked_length += length;
    }
    float area = v3_length(b->crosses[triangle]);
    sums->facets++, sums->area += area;
    sums->flat_area += flat ? area : 0, sums->plane_area += flat > 1 ? area : 0;
}

// Each share of the triangles has its own sums for every part.
typedef struct summing {
    const dp_bends *b;
    part_sums *sums;
    size_t share; // triangles
} summing;

static void sum_share(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const summing *s = context;
    const dp_topology *topology = s->b->topology;
    part_sums *sums = s->sums + begin / s->share * topology->part_count;
    for (uint32_t i = 0; i < topology->part_count; i++) sums[i].box = dp_box_empty();
    for (uint32_t t = begin; t < end;) {
        uint32_t part = topology->parts[t];
        part_sums sum = sums[part];
        for (; t < end && topology->parts[t] == part; t++) add_triangle(s->b, t, &sum);
        sums[part] = sum;
    }
}

static void add_sums(part_sums *to, const part_sums *more) {
    to->box = dp_box_union(to->box, more->box);
    to->area += more->area, to->flat_area += more->flat_area, to->plane_area += more->plane_area;
    to->bent_length += more->bent_length, to->smoothed_length += more->smoothed_length;
    to->marked_length += more->marked_length, to->facets += more->facets, to->bent_edges += more->bent_edges;
    to->steep_edges += more->steep_edges, to->border_edges += more->border_edges;
}

// NULL when memory runs out.
static part_sums *sum_parts(dp_bends *b) {
    size_t parts = b->topology->part_count, share = 16 * parts + (1 << 14),
           shares = b->topology->triangle_count / share + 1;
    part_sums *sums = dp_pool_new(&b->pool, part_sums, shares * parts);
    if (!sums) return NULL;
    dp_parallel_for(b->topology->threads, b->topology->triangle_count, share, sum_share, &(summing){b, sums, share});
    for (size_t i = parts; i < shares * parts; i++)
        if (sums[i].facets) add_sums(sums + i % parts, sums + i);
    return sums;
}

// A part is machined if much of it is flat, or if it is a polyhedron whose every edge is steep.
// Exporters average normals even over a die, so a closed polyhedron that has no others is not believed.
static dp_part_traits traits_from(const part_sums *sums) {
    bool polyhedron = (float)sums->steep_edges >= 0.85f * (float)sums->bent_edges;
    bool says_sharp = sums->marked_length > 0.02f * sums->bent_length;
    return (dp_part_traits){.size = dp_box_diagonal(sums->box),
                            .machined = sums->flat_area > 0.5f * sums->area || sums->plane_area > 0.2f * sums->area ||
                                        polyhedron,
                            .low_poly = sums->facets <= MOST_LOW_POLY,
                            .says_smooth = sums->smoothed_length > 0.02f * sums->bent_length &&
                                           (says_sharp || !polyhedron || sums->border_edges),
                            .says_sharp = says_sharp};
}

// Gives each triangle of a machined part the first of those that bends under `angle` connect it to.
static void gather(const dp_bends *b, float angle, uint32_t *firsts) {
    const dp_topology *topology = b->topology;
    dp_sets_reset(firsts, topology->triangle_count);
    for (uint32_t edge = 0; edge < 3 * topology->triangle_count; edge++)
        if (topology->twins[edge] < edge && b->angles[edge] < angle && dp_traits_at(b, edge)->machined)
            dp_sets_join(firsts, edge / 3, topology->twins[edge] / 3);
    for (uint32_t t = 0; t < topology->triangle_count; t++) firsts[t] = firsts[firsts[t]];
}

// Coplanar triangles together. A scan whose triangles were each cut into four still has only three-cornered ones.
typedef struct facets {
    uint32_t *firsts;  // for each triangle
    uint32_t *corners; // for each first
} facets;

// Whether a facet's side ends with this edge.
static bool ends_side(const dp_bends *b, const facets *f, uint32_t edge) {
    const uint32_t *twins = b->topology->twins;
    if (is_flat(b, edge)) return false;
    uint32_t next = dp_next_corner(edge);
    while (is_flat(b, next) && !(b->topology->edges[next] & DP_EDGE_TWISTED)) next = dp_next_corner(twins[next]);
    if (twins[edge] != DP_NO_TWIN && twins[next] != DP_NO_TWIN)
        return f->firsts[twins[edge] / 3] != f->firsts[twins[next] / 3];
    return v3_dot(v3_unit(dp_edge_vector(b->topology, edge)), v3_unit(dp_edge_vector(b->topology, next))) < 0.9999f;
}

static void measure_facets(const dp_bends *b, const facets *f, part_sums *sums) {
    const dp_topology *topology = b->topology;
    gather(b, DP_COPLANAR, f->firsts);
    for (uint32_t edge = 0; edge < 3 * topology->triangle_count; edge++)
        if (dp_traits_at(b, edge)->machined) f->corners[f->firsts[edge / 3]] += ends_side(b, f, edge);
    for (uint32_t i = 0; i < topology->part_count; i++)
        if (b->parts[i].machined) sums[i].flat_area = sums[i].plane_area = 0, sums[i].facets = 0;
    for (uint32_t t = 0; t < topology->triangle_count; t++) {
        if (!dp_traits_at(b, 3 * t)->machined) continue;
        part_sums *part = sums + topology->parts[t];
        uint32_t corners = f->corners[f->firsts[t]]; // a fine disc's may all be too slight to count
        float area = corners == 3 ? 0 : v3_length(b->crosses[t]);
        part->facets += f->firsts[t] == t, part->flat_area += area, part->plane_area += corners == 4 ? 0 : area;
    }
    for (uint32_t i = 0; i < topology->part_count; i++)
        if (b->parts[i].machined) b->parts[i] = traits_from(sums + i);
}

static bool is_narrow(const dp_bends *b, uint32_t triangle) {
    float longest = 0;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++)
        longest = dp_max(longest, dp_edge_length(b, edge));
    return longest * longest > NARROW * v3_length(b->crosses[triangle]);
}

// The facets of a machined surface are narrow or have more than three corners. These counts are of the others.
typedef struct roughness {
    uint32_t facets, bends[2]; // concave and convex
} roughness;

static void add_roughness(const dp_bends *b, const facets *f, uint32_t triangle, roughness *sum) {
    if (f->corners[f->firsts[triangle]] != 3 || is_narrow(b, triangle)) return;
    sum->facets += f->firsts[triangle] == triangle;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++)
        if (b->angles[edge] > DP_SLIGHT && b->angles[edge] < DP_PLAINLY_SHARP && ends_side(b, f, edge))
            sum->bends[dp_is_convex(b, edge)]++;
}

// A relief on a plaque, or a figure on a plinth, is a sculpted region of a machined part.
static bool is_sculpted(const roughness *r) {
    return r->facets > 20000 || (r->bends[0] > 800 && r->bends[1] > 800);
}

static bool flag_machined(dp_bends *b, part_sums *parts) {
    dp_topology *topology = b->topology;
    facets f = {dp_pool_new(&b->pool, uint32_t, topology->triangle_count),
                dp_pool_new(&b->pool, uint32_t, topology->triangle_count)};
    roughness *sums = dp_pool_new(&b->pool, roughness, topology->triangle_count);
    b->regions = dp_pool_new(&b->pool, uint32_t, topology->triangle_count);
    if (b->pool.failed) return false;
    measure_facets(b, &f, parts);
    gather(b, DP_PLAINLY_SHARP, b->regions);
    for (uint32_t t = 0; t < topology->triangle_count; t++)
        if (dp_traits_at(b, 3 * t)->machined) add_roughness(b, &f, t, sums + b->regions[t]);
    for (uint32_t edge = 0; edge < 3 * topology->triangle_count; edge++) {
        if (!dp_traits_at(b, edge)->machined || is_sculpted(sums + b->regions[edge / 3])) continue;
        topology->edges[edge] |= DP_EDGE_MACHINED;
        if (topology->twins[edge] != DP_NO_TWIN) topology->edges[topology->twins[edge]] |= DP_EDGE_MACHINED;
    }
    dp_pool_release(&b->pool, sums), dp_pool_release(&b->pool, f.firsts), dp_pool_release(&b->pool, f.corners);
    return true;
}

bool dp_classify_parts(dp_bends *b) {
    const dp_topology *topology = b->topology;
    part_sums *sums = sum_parts(b);
    b->parts = dp_pool_new(&b->pool, dp_part_traits, topology->part_count);
    if (b->pool.failed) return false;
    bool any = false;
    for (uint32_t i = 0; i < topology->part_count; i++) {
        b->parts[i] = traits_from(sums + i);
        // A tiny part with nothing flat is a crumb of a scan.
        if (sums[i].flat_area == 0 && b->parts[i].size < 0.01f * dp_box_diagonal(topology->box))
            b->parts[i].machined = b->parts[i].low_poly = false;
        any |= b->parts[i].machined;
    }
    return !any || flag_machined(b, sums);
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
