// Tells sharp edges from the facets of a smooth surface, part by part. No one angle does: a machined part has true
// edges of 15 degrees, and a low-poly animal bends by 60 where it is meant to be round.
#include "base/parallel.h"
#include "base/sets.h"
#include "drypoint/options.h"
#include "kernels/facing.h"
#include "surface/topology.h"

// Bends between face normals, in degrees.
static const float COPLANAR = 0.06f;
static const float SLIGHT = 8;          // less is never a crease
static const float MACHINED_SHARP = 32; // above a 12-sided cylinder's 30
static const float STEEP = 40;
static const float FOLDED = 80;

typedef struct part {
    dp_box box;
    float area, flat_area;           // in all, and of triangles with a coplanar neighbour
    float bent_length, steep_length; // of edges that bend more than SLIGHT, and more than STEEP
    float smoothed_length;           // of bent edges that the file calls smooth
    bool machined;
} part;

// Coplanar triangles together.
typedef struct facet {
    float area, perimeter;
    float soft_bends[2];     // its greatest bend that is not sharp, and the greatest to any other neighbour
    uint32_t softest_beside; // the facet beyond the first of them
} facet;

typedef struct analysis {
    dp_topology *topology;
    dp_pool pool;
    v3 *crosses;  // for each triangle
    float *bends; // for each corner; 0 without a twin
    part *parts;
    uint32_t *facet_of; // for each triangle, if any part is machined
    facet *facets;
} analysis;

static void find_crosses(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    analysis *a = context;
    for (size_t t = begin; t < end; t++) a->crosses[t] = triangle_cross(a->topology->points, a->topology->triangles, t);
}

static void find_bends(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    analysis *a = context;
    for (size_t edge = begin; edge < end; edge++) {
        uint32_t twin = a->topology->twins[edge];
        if (twin == DP_NO_TWIN || twin < edge) continue;
        v3 here = a->crosses[edge / 3], there = a->crosses[twin / 3];
        float sine = (float)d3_length(d3_from(v3_cross(here, there)));
        float cosine = a->topology->edges[edge] & DP_EDGE_TWISTED ? -v3_dot(here, there) : v3_dot(here, there);
        float radians = sine < 0.1f * cosine ? sine / cosine : atan2f(sine, cosine); // most bends are slight
        a->bends[edge] = a->bends[twin] = radians * (float)(180 / M_PI);
    }
}

static dp_authored authored_at(const analysis *a, uint32_t edge) {
    return a->topology->authored ? a->topology->authored[edge] : DP_AUTHORED_NOTHING;
}

static float edge_length(const analysis *a, uint32_t edge) {
    return v3_length(dp_edge_vector(a->topology, edge));
}
static const part *part_at(const analysis *a, uint32_t edge) {
    return a->parts + a->topology->parts[edge / 3];
}
static bool has_twin(const analysis *a, uint32_t edge) {
    return a->topology->twins[edge] != DP_NO_TWIN;
}

static void set_flags(analysis *a, uint32_t edge, uint8_t flags) {
    a->topology->edges[edge] |= flags, a->topology->edges[a->topology->twins[edge]] |= flags;
}

// A part is machined if much of it is flat, or if it is a polyhedron whose every edge is steep. Returns whether any is.
static bool classify_parts(analysis *a) {
    const dp_topology *topology = a->topology;
    for (uint32_t i = 0; i < topology->part_count; i++) a->parts[i].box = dp_box_empty();
    for (uint32_t t = 0; t < topology->triangle_count; t++) {
        part *p = a->parts + topology->parts[t];
        bool flat = false;
        for (uint32_t edge = 3 * t; edge < 3 * t + 3; edge++) {
            p->box = dp_box_with(p->box, dp_corner_point(topology, edge));
            flat |= a->bends[edge] < COPLANAR && has_twin(a, edge);
            if (a->bends[edge] < SLIGHT || authored_at(a, edge) == DP_AUTHORED_DIAGONAL) continue;
            float length = edge_length(a, edge);
            p->bent_length += length;
            if (a->bends[edge] > STEEP) p->steep_length += length;
            if (authored_at(a, edge) == DP_AUTHORED_SMOOTH && a->bends[edge] > 1.5f * SLIGHT)
                p->smoothed_length += length;
        }
        float area = v3_length(a->crosses[t]);
        p->area += area, p->flat_area += flat ? area : 0;
    }
    bool any = false;
    for (part *p = a->parts; p < a->parts + topology->part_count; p++) {
        p->machined = p->flat_area > 0.5f * p->area || p->steep_length > 0.8f * p->bent_length;
        any |= p->machined;
    }
    return any;
}

static void note_soft_bend(facet *f, uint32_t beside, float bend) {
    if (beside != f->softest_beside) f->soft_bends[1] = dp_max(f->soft_bends[1], dp_min(bend, f->soft_bends[0]));
    if (bend > f->soft_bends[0]) f->soft_bends[0] = bend, f->softest_beside = beside;
}

static bool find_facets(analysis *a) {
    const dp_topology *topology = a->topology;
    a->facet_of = dp_pool_new(&a->pool, uint32_t, topology->triangle_count);
    a->facets = dp_pool_new(&a->pool, facet, topology->triangle_count);
    if (a->pool.failed) return false;
    dp_sets_reset(a->facet_of, topology->triangle_count);
    for (uint32_t edge = 0; edge < 3 * topology->triangle_count; edge++)
        if (topology->twins[edge] < edge && (a->bends[edge] < COPLANAR || authored_at(a, edge) == DP_AUTHORED_DIAGONAL))
            dp_sets_join(a->facet_of, edge / 3, topology->twins[edge] / 3);
    for (uint32_t t = 0; t < topology->triangle_count; t++) a->facet_of[t] = a->facet_of[a->facet_of[t]];
    for (uint32_t edge = 0; edge < 3 * topology->triangle_count; edge++) {
        facet *f = a->facets + a->facet_of[edge / 3];
        if (edge % 3 == 0) f->area += v3_length(a->crosses[edge / 3]) / 2;
        uint32_t beside = has_twin(a, edge) ? a->facet_of[topology->twins[edge] / 3] : UINT32_MAX;
        if (beside == a->facet_of[edge / 3]) continue;
        f->perimeter += edge_length(a, edge);
        if (a->bends[edge] < MACHINED_SHARP) note_soft_bend(f, beside, a->bends[edge]);
    }
    return true;
}

// How far the edge's facet reaches away from it.
static float facet_width(const analysis *a, uint32_t edge) {
    const facet *f = a->facets + a->facet_of[edge / 3];
    float height = v3_length(a->crosses[edge / 3]) / edge_length(a, edge);
    return f->perimeter > 0 ? dp_max(height, 2 * f->area / f->perimeter) : height;
}

// The facets of a round surface bend alike on both sides. This is the most that the edge's facet bends elsewhere.
static float other_soft_bend(const analysis *a, uint32_t edge) {
    const facet *f = a->facets + a->facet_of[edge / 3];
    return f->soft_bends[f->softest_beside == a->facet_of[a->topology->twins[edge] / 3]];
}

static bool leaves_fillet(const analysis *a, uint32_t edge) {
    uint32_t twin = a->topology->twins[edge];
    float here = facet_width(a, edge), there = facet_width(a, twin), narrow = dp_min(here, there);
    float radius = narrow / (2 * (float)dp_radians(a->bends[edge])); // the first facet turns by half a step
    return a->bends[edge] > 1.5f && dp_max(here, there) > 3 * narrow &&
           radius < 0.05f * dp_box_diagonal(part_at(a, edge)->box);
}

// The least that each of the two faces bends across its other edges, and of those the greater.
static float bend_nearby(const analysis *a, uint32_t edge) {
    uint32_t twin = a->topology->twins[edge];
    return dp_max(dp_min(a->bends[dp_next_corner(edge)], a->bends[dp_previous_corner(edge)]),
                  dp_min(a->bends[dp_next_corner(twin)], a->bends[dp_previous_corner(twin)]));
}

static uint8_t classify_edge(const analysis *a, uint32_t edge) {
    const part *p = part_at(a, edge);
    float bend = a->bends[edge];
    dp_authored authored = authored_at(a, edge);
    if (bend < COPLANAR || authored == DP_AUTHORED_DIAGONAL) return 0;

    // A flat-shaded export calls every edge sharp, and so says nothing.
    bool trusted = authored != DP_AUTHORED_NOTHING && p->smoothed_length > 0.02f * p->bent_length, sharp;
    if (trusted && authored == DP_AUTHORED_SHARP)
        sharp = bend > (p->machined ? SLIGHT : MACHINED_SHARP);
    else if (!p->machined)
        sharp = bend > (trusted ? FOLDED : STEEP) && bend > 4 * bend_nearby(a, edge);
    else if (trusted)
        sharp = bend > FOLDED || (bend > MACHINED_SHARP && p->smoothed_length > 0.95f * p->bent_length &&
                                  p->steep_length > 0.5f * p->bent_length);
    else
        sharp = bend > MACHINED_SHARP ||
                (bend > SLIGHT &&
                 bend > 2.5f * dp_max(other_soft_bend(a, edge), other_soft_bend(a, a->topology->twins[edge])));
    return sharp ? DP_EDGE_CREASE : p->machined && leaves_fillet(a, edge) ? DP_EDGE_TANGENT : 0;
}

static void classify_edges(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    analysis *a = context;
    for (uint32_t edge = begin; edge < end; edge++) {
        uint8_t machined = part_at(a, edge)->machined ? DP_EDGE_MACHINED : 0;
        if (!has_twin(a, edge))
            a->topology->edges[edge] |= machined;
        else if (edge < a->topology->twins[edge] && (machined || a->bends[edge] > SLIGHT))
            set_flags(a, edge, machined | classify_edge(a, edge));
    }
}

// The edge that carries a crease straight on from its end, or DP_NO_TWIN if there is none or others meet it there.
static uint32_t continuation(const analysis *a, uint32_t crease) {
    const dp_topology *topology = a->topology;
    v3 direction = v3_unit(dp_edge_vector(topology, crease));
    uint32_t best = DP_NO_TWIN;
    float straightest = 0.9f;
    for (uint32_t edge = dp_next_corner(crease); edge != topology->twins[crease];
         edge = dp_next_corner(topology->twins[edge])) {
        if (topology->edges[edge] & DP_EDGE_SPLIT) return DP_NO_TWIN;
        float straightness = v3_dot(direction, v3_unit(dp_edge_vector(topology, edge)));
        bool like =
            a->bends[edge] > dp_max(SLIGHT, 0.5f * a->bends[crease]) && authored_at(a, edge) != DP_AUTHORED_DIAGONAL;
        if (like && straightness > straightest) straightest = straightness, best = edge;
    }
    return best;
}

// A crease that fades out goes on for as long as it can be followed.
static void extend_creases(analysis *a) {
    for (uint32_t edge = 0; edge < 3 * a->topology->triangle_count; edge++) {
        if ((a->topology->edges[edge] & DP_EDGE_SPLIT) != DP_EDGE_CREASE || !part_at(a, edge)->machined) continue;
        for (uint32_t next = continuation(a, edge); next != DP_NO_TWIN; next = continuation(a, next))
            set_flags(a, next, DP_EDGE_CREASE);
    }
}

typedef struct network {
    float length;
    uint32_t edges, ends; // ends are vertices with just one of its edges
} network;

// Noise makes sharp edges too, but in short scraps with many loose ends. True creases run far or close up.
static bool is_noise(const analysis *a, const network *n, uint32_t edge) {
    const part *p = part_at(a, edge);
    if (n->ends == 0 && p->machined) return false;
    float runs = dp_max((float)n->ends / 2, 1);
    return n->length < (p->machined ? 0.02f : 0.12f) * runs * dp_box_diagonal(p->box) ||
           (!p->machined && (float)n->edges < 6 * runs);
}

static bool drop_noise(analysis *a) {
    dp_topology *topology = a->topology;
    DP_ARRAY(uint32_t) marked = {0};
    uint32_t *roots = dp_pool_new(&a->pool, uint32_t, topology->vertex_count);
    uint32_t *degrees = dp_pool_new(&a->pool, uint32_t, topology->vertex_count);
    network *networks = dp_pool_new(&a->pool, network, topology->vertex_count);
    bool ok = !a->pool.failed;
    if (ok) dp_sets_reset(roots, topology->vertex_count);
    for (uint32_t edge = 0; ok && edge < 3 * topology->triangle_count; edge++) {
        if (!(topology->edges[edge] & (DP_EDGE_CREASE | DP_EDGE_TANGENT))) continue;
        dp_sets_join(roots, topology->triangles[edge], topology->triangles[dp_next_corner(edge)]);
        degrees[topology->triangles[edge]]++;
        ok = dp_array_push(&marked, edge);
    }
    for (size_t i = 0; ok && i < marked.count; i++) {
        uint32_t edge = marked.items[i];
        network *n = networks + dp_sets_find(roots, topology->triangles[edge]);
        n->ends += degrees[topology->triangles[edge]] == 1;
        if (edge < topology->twins[edge]) n->length += edge_length(a, edge), n->edges++;
    }
    for (size_t i = 0; ok && i < marked.count; i++) {
        uint32_t edge = marked.items[i];
        if (is_noise(a, networks + dp_sets_find(roots, topology->triangles[edge]), edge))
            topology->edges[edge] &= ~(DP_EDGE_CREASE | DP_EDGE_TANGENT);
    }
    dp_array_free(&marked);
    return ok;
}

static bool mark_by_shape(analysis *a) {
    dp_topology *topology = a->topology;
    if (classify_parts(a) && !find_facets(a)) return false;
    dp_parallel_for(topology->threads, 3 * (size_t)topology->triangle_count, 1 << 15, classify_edges, a);
    if (a->facets) extend_creases(a);
    return drop_noise(a);
}

static void mark_by_angle(analysis *a, double angle) {
    classify_parts(a);
    for (uint32_t edge = 0; edge < 3 * a->topology->triangle_count; edge++) {
        bool sharp = a->bends[edge] > fmax(angle, COPLANAR) && authored_at(a, edge) != DP_AUTHORED_DIAGONAL;
        a->topology->edges[edge] |= (sharp ? DP_EDGE_CREASE : 0) | (part_at(a, edge)->machined ? DP_EDGE_MACHINED : 0);
    }
}

bool dp_mark_creases(dp_topology *topology, double angle) {
    size_t corners = 3 * (size_t)topology->triangle_count;
    analysis a = {.topology = topology};
    a.crosses = dp_pool_new(&a.pool, v3, topology->triangle_count);
    a.bends = dp_pool_new(&a.pool, float, corners);
    a.parts = dp_pool_new(&a.pool, part, topology->part_count);
    bool ok = !a.pool.failed;
    if (ok) {
        dp_parallel_for(topology->threads, topology->triangle_count, 1 << 14, find_crosses, &a);
        dp_parallel_for(topology->threads, corners, 1 << 15, find_bends, &a);
        if (angle == DP_AUTO)
            ok = mark_by_shape(&a);
        else
            mark_by_angle(&a, angle);
    }
    dp_pool_free(&a.pool);
    return ok;
}
