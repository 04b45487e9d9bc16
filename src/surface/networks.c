// Edges are judged one by one, but lines are kept or dropped whole. Noise and odd facets make short scraps with loose
// ends; true edges run far, close up, or end on one another.
#include "base/sets.h"
#include "surface/bends.h"

typedef struct vertex {
    uint32_t degree; // marked edges of the kind in hand
    uint32_t edges;  // their numbers, combined by exclusive or: at a loose end, the one edge
    bool anchor;     // on a border, or on a line that is already certain
} vertex;

// Connected edges of one kind. Anchors do not connect them.
typedef struct network {
    float length, guessed_length;
    uint32_t edges, loose_ends, anchors;
} network;

typedef struct graph {
    dp_bends *bends;
    DP_ARRAY(uint32_t) edges; // of the kind in hand: the lesser half of each
    vertex *vertices;
    uint32_t *roots; // for each vertex that is no anchor
    network *networks;
} graph;

static uint32_t end_vertex(const graph *g, uint32_t edge, int end) {
    return g->bends->topology->triangles[end ? dp_next_corner(edge) : edge];
}

static bool list_marked(graph *g, dp_mark mark) {
    const dp_bends *b = g->bends;
    const uint8_t *last = b->marks + 3 * (size_t)b->topology->triangle_count;
    for (const uint8_t *at = b->marks; (at = memchr(at, mark, last - at)); at++) {
        uint32_t edge = at - b->marks;
        if (edge < b->topology->twins[edge] && !dp_array_push(&g->edges, edge)) return false;
    }
    return true;
}

// Whether an edge is enough like the line before it to carry it on as `mark`.
static bool is_like(const dp_bends *b, uint32_t edge, uint32_t line, dp_mark mark) {
    float angle = b->angles[edge], before = b->angles[line];
    if (dp_authored_at(b, edge) == DP_AUTHORED_DIAGONAL) return false;
    if (mark == DP_MARK_GUESS) return angle > 0.3f * before && angle < 3 * before && angle > DP_COPLANAR;
    if (dp_is_machined(b, edge)) return angle > dp_max(0.75f * DP_SLIGHT, 0.5f * before);
    return angle > dp_max(0.85f * DP_PLAINLY_SHARP, 0.5f * before) && b->marks[edge] != DP_MARK_FACET &&
           dp_traits_at(b, edge)->low_poly;
}

// The edge that carries a line straight on from its end, or DP_NO_TWIN if there is none or others meet it there.
static uint32_t continuation(const dp_bends *b, uint32_t line, dp_mark mark) {
    const dp_topology *topology = b->topology;
    v3 direction = v3_unit(dp_edge_vector(topology, line));
    uint32_t best = DP_NO_TWIN;
    float straightest = dp_is_machined(b, line) ? 0.9f : 0.75f;
    for (uint32_t edge = dp_next_corner(line); edge != topology->twins[line];
         edge = dp_next_corner(topology->twins[edge])) {
        bool taken = b->marks[edge] == DP_MARK_SHARP || b->marks[edge] == DP_MARK_SHALLOW ||
                     (mark == DP_MARK_GUESS && b->marks[edge] >= DP_MARK_FILLET);
        if (taken || topology->edges[edge] & DP_EDGE_SPLIT) return DP_NO_TWIN;
        float straightness = v3_dot(direction, v3_unit(dp_edge_vector(topology, edge)));
        if (straightness > straightest && is_like(b, edge, line, mark)) straightest = straightness, best = edge;
    }
    return best;
}

// A line that fades out goes on, as `mark`, for as long as it can be followed.
static void extend(const graph *g, dp_mark mark) {
    dp_bends *b = g->bends;
    for (size_t i = 0; i < 2 * g->edges.count; i++) {
        uint32_t edge = i % 2 ? b->topology->twins[g->edges.items[i / 2]] : g->edges.items[i / 2];
        if (b->topology->edges[edge] & DP_EDGE_TWISTED) continue;
        while ((edge = continuation(b, edge, mark)) != DP_NO_TWIN)
            dp_set_mark(b, edge, dp_is_machined(b, edge) ? mark : DP_MARK_SHARP);
    }
}

static void count_degrees(const graph *g) {
    for (size_t i = 0; i < 2 * g->edges.count; i++) {
        uint32_t at = end_vertex(g, g->edges.items[i / 2], i % 2);
        g->vertices[at].degree = g->vertices[at].edges = 0;
        g->roots[at] = at, g->networks[at] = (network){0};
    }
    for (size_t i = 0; i < 2 * g->edges.count; i++) {
        vertex *v = g->vertices + end_vertex(g, g->edges.items[i / 2], i % 2);
        v->degree++, v->edges ^= g->edges.items[i / 2];
    }
}

// NULL for an edge between two anchors.
static network *network_of(const graph *g, uint32_t edge) {
    uint32_t at = end_vertex(g, edge, g->vertices[end_vertex(g, edge, 0)].anchor);
    return g->vertices[at].anchor ? NULL : g->networks + dp_sets_find(g->roots, at);
}

static void measure_networks(const graph *g) {
    count_degrees(g);
    for (size_t i = 0; i < g->edges.count; i++) {
        uint32_t a = end_vertex(g, g->edges.items[i], 0), b = end_vertex(g, g->edges.items[i], 1);
        if (!g->vertices[a].anchor && !g->vertices[b].anchor) dp_sets_join(g->roots, a, b);
    }
    for (size_t i = 0; i < g->edges.count; i++) {
        uint32_t edge = g->edges.items[i];
        network *n = network_of(g, edge);
        if (!n) continue;
        float length = dp_edge_length(g->bends, edge);
        n->edges++, n->length += length, n->guessed_length += g->bends->marks[edge] == DP_MARK_GUESS ? length : 0;
        for (int end = 0; end < 2; end++) {
            const vertex *v = g->vertices + end_vertex(g, edge, end);
            n->anchors += v->anchor, n->loose_ends += !v->anchor && v->degree == 1;
        }
    }
}

static bool is_scrap(const dp_bends *b, const network *n, uint32_t edge) {
    float runs = dp_max((float)n->loose_ends / 2, 1), reach = n->length / runs / dp_traits_at(b, edge)->size;
    if (!dp_is_machined(b, edge)) {
        float least = dp_traits_at(b, edge)->low_poly ? 3 : 6; // edges, each worth a fiftieth of the part's size
        return reach < 0.02f * least || (float)n->edges < least * runs;
    }
    if (b->marks[edge] >= DP_MARK_FILLET) return n->guessed_length > 0.6f * n->length;
    if (b->marks[edge] == DP_MARK_SHARP) return n->loose_ends && !n->anchors && reach < 0.02f;
    return n->loose_ends && reach < (n->anchors ? 0.04f : 0.25f);
}

// Flags the edges in hand that are no scraps. Their vertices become anchors.
static void flag_lines(graph *g, uint8_t flag) {
    dp_bends *b = g->bends;
    measure_networks(g);
    for (size_t i = 0; i < g->edges.count; i++) {
        uint32_t edge = g->edges.items[i];
        const network *n = network_of(g, edge);
        if (n ? is_scrap(b, n, edge) : b->marks[edge] == DP_MARK_GUESS) dp_set_mark(b, edge, DP_MARK_NONE);
    }
    for (size_t i = 0; i < g->edges.count; i++) {
        uint32_t edge = g->edges.items[i];
        if (b->marks[edge] == DP_MARK_NONE) continue;
        b->topology->edges[edge] |= flag, b->topology->edges[b->topology->twins[edge]] |= flag;
        g->vertices[end_vertex(g, edge, 0)].anchor = g->vertices[end_vertex(g, edge, 1)].anchor = true;
    }
    g->edges.count = 0;
}

// Half of a fillet's border would look like a scratch, so loose ends are cut back to where they branch.
static void trim_loose_ends(graph *g) {
    count_degrees(g);
    for (size_t i = 0; i < 2 * g->edges.count; i++)
        for (uint32_t at = end_vertex(g, g->edges.items[i / 2], i % 2);
             g->vertices[at].degree == 1 && !g->vertices[at].anchor;) {
            uint32_t edge = g->vertices[at].edges;
            dp_set_mark(g->bends, edge, DP_MARK_NONE);
            g->vertices[at].degree = 0;
            at = end_vertex(g, edge, end_vertex(g, edge, 0) == at);
            g->vertices[at].degree--, g->vertices[at].edges ^= edge;
        }
}

static bool relist(graph *g, dp_mark first, dp_mark second) {
    g->edges.count = 0;
    return list_marked(g, first) && (first == second || list_marked(g, second));
}

static bool flag_machined_lines(graph *g) {
    const dp_topology *topology = g->bends->topology;
    if (!relist(g, DP_MARK_SHALLOW, DP_MARK_SHALLOW)) return false;
    for (uint32_t edge = 0; edge < 3 * topology->triangle_count; edge++)
        if (topology->twins[edge] == DP_NO_TWIN)
            g->vertices[end_vertex(g, edge, 0)].anchor = g->vertices[end_vertex(g, edge, 1)].anchor = true;
    flag_lines(g, DP_EDGE_CREASE);
    if (!relist(g, DP_MARK_FILLET, DP_MARK_FILLET)) return false;
    extend(g, DP_MARK_GUESS);
    if (!relist(g, DP_MARK_FILLET, DP_MARK_GUESS)) return false;
    trim_loose_ends(g);
    if (!relist(g, DP_MARK_FILLET, DP_MARK_GUESS)) return false;
    flag_lines(g, DP_EDGE_TANGENT);
    return true;
}

bool dp_flag_networks(dp_bends *b) {
    size_t count = b->topology->vertex_count;
    graph g = {b, .vertices = dp_pool_new(&b->pool, vertex, count), .roots = dp_pool_new(&b->pool, uint32_t, count),
               .networks = dp_pool_new(&b->pool, network, count)};
    bool ok = !b->pool.failed && relist(&g, DP_MARK_SHARP, DP_MARK_SHALLOW);
    if (ok) extend(&g, DP_MARK_SHALLOW);
    ok = ok && relist(&g, DP_MARK_SHARP, DP_MARK_SHARP);
    if (ok) flag_lines(&g, DP_EDGE_CREASE);
    ok = ok && (!b->regions || flag_machined_lines(&g));
    dp_array_free(&g.edges);
    return ok;
}
