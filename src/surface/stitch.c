// Closes T-junctions. Where two border edges leave a vertex along one line, the longer is split at the end of the
// shorter, and the same is then asked at that end, like a zip.
#include "surface/topology.h"

enum { MOST_BORDERS = 24 }; // looked at around one vertex

typedef struct new_triangle {
    uint32_t corners[3], source;
    uint8_t edges[3];
} new_triangle;

// An entry in a vertex's list of border edges. It is stale once the edge no longer ends there.
typedef struct entry {
    uint32_t edge, next; // the entry before it, plus 1
} entry;

typedef struct zip {
    dp_topology *topology;
    DP_ARRAY(new_triangle) added; // numbered on from the topology's
    DP_ARRAY(entry) entries;
    DP_ARRAY(uint32_t) waiting; // vertices
    uint32_t *heads;            // for each vertex: its latest entry, plus 1
} zip;

static bool is_added(const zip *z, uint32_t corner) {
    return corner / 3 >= z->topology->triangle_count;
}
static new_triangle *added_at(const zip *z, uint32_t corner) {
    return z->added.items + (corner / 3 - z->topology->triangle_count);
}
static uint32_t *vertex_at(const zip *z, uint32_t corner) {
    return is_added(z, corner) ? added_at(z, corner)->corners + corner % 3 : z->topology->triangles + corner;
}
static uint8_t *flags_at(const zip *z, uint32_t edge) {
    return is_added(z, edge) ? added_at(z, edge)->edges + edge % 3 : z->topology->edges + edge;
}

static bool list_at(zip *z, uint32_t vertex, uint32_t edge) {
    if (!dp_array_push(&z->entries, (entry){edge, z->heads[vertex]})) return false;
    z->heads[vertex] = z->entries.count;
    return true;
}

static bool list_if_border(zip *z, uint32_t edge) {
    return !(*flags_at(z, edge) & DP_EDGE_BORDER) ||
           (list_at(z, *vertex_at(z, edge), edge) && list_at(z, *vertex_at(z, dp_next_corner(edge)), edge));
}

typedef struct spoke {
    uint32_t edge, tip;
    v3 vector;
} spoke;

// Lists the border edges at a vertex, and drops stale entries on the way.
static size_t find_spokes(zip *z, uint32_t vertex, spoke *spokes) {
    size_t count = 0;
    for (uint32_t *link = z->heads + vertex; *link && count < MOST_BORDERS;) {
        entry *e = z->entries.items + *link - 1;
        uint32_t start = *vertex_at(z, e->edge), end = *vertex_at(z, dp_next_corner(e->edge)),
                 tip = start + end - vertex;
        if (!(*flags_at(z, e->edge) & DP_EDGE_BORDER) || (start != vertex && end != vertex)) {
            *link = e->next;
            continue;
        }
        spokes[count++] = (spoke){e->edge, tip, v3_sub(z->topology->points[tip], z->topology->points[vertex])};
        link = &e->next;
    }
    return count;
}

static bool runs_along(const spoke *shorter, const spoke *longer) {
    float length = v3_length(longer->vector), along = v3_dot(shorter->vector, longer->vector) / length;
    float aside = v3_length(v3_cross(shorter->vector, longer->vector)) / length;
    return shorter->edge / 3 != longer->edge / 3 &&
           aside < dp_min(DP_WIDEST_CRACK, DP_CRACK_SLOPE * dp_min(along, length - along));
}

// Both halves keep their corners' places, so that what the file says of each corner still applies. The half at
// `vertex` is then the shorter edge's twin.
static bool split(zip *z, uint32_t vertex, const spoke *shorter, const spoke *longer) {
    uint32_t edge = longer->edge, next = dp_next_corner(edge), first = edge - edge % 3;
    new_triangle second = {.source =
                               is_added(z, edge) ? added_at(z, edge)->source : z->topology->source_triangles[edge / 3]};
    for (int k = 0; k < 3; k++) second.corners[k] = *vertex_at(z, first + k), second.edges[k] = *flags_at(z, first + k);
    bool leaves = *vertex_at(z, edge) == vertex;
    second.corners[edge % 3] = *vertex_at(z, next) = shorter->tip;
    second.edges[dp_previous_corner(edge) % 3] = *flags_at(z, next) = *flags_at(z, shorter->edge) = 0;
    *(leaves ? flags_at(z, edge) : second.edges + edge % 3) = 0;
    uint32_t second_first = 3 * (z->topology->triangle_count + (uint32_t)z->added.count);
    return dp_array_push(&z->added, second) && list_if_border(z, second_first + next % 3) &&
           (leaves ? list_if_border(z, second_first + edge % 3) : list_at(z, shorter->tip, edge)) &&
           dp_array_push(&z->waiting, shorter->tip) && dp_array_push(&z->waiting, vertex);
}

static bool zip_at(zip *z, uint32_t vertex) {
    spoke spokes[MOST_BORDERS];
    size_t count = find_spokes(z, vertex, spokes);
    for (const spoke *a = spokes; a < spokes + count; a++)
        for (const spoke *b = spokes; b < spokes + count; b++)
            if (runs_along(a, b)) return split(z, vertex, a, b);
    return true;
}

static bool append_triangles(const zip *z) {
    dp_topology *topology = z->topology;
    size_t old = topology->triangle_count, count = old + z->added.count;
    uint32_t *triangles = dp_pool_new(&topology->pool, uint32_t, 3 * count);
    uint32_t *sources = dp_pool_new(&topology->pool, uint32_t, count);
    if (topology->pool.failed) return false;
    memcpy(triangles, topology->triangles, 3 * old * sizeof *triangles);
    memcpy(sources, topology->source_triangles, old * sizeof *sources);
    for (size_t t = old; t < count; t++) {
        memcpy(triangles + 3 * t, z->added.items[t - old].corners, 3 * sizeof *triangles);
        sources[t] = z->added.items[t - old].source;
    }
    dp_pool_release(&topology->pool, topology->triangles);
    dp_pool_release(&topology->pool, topology->source_triangles);
    topology->triangles = triangles, topology->source_triangles = sources, topology->triangle_count = count;
    return true;
}

// Each split closes one border edge for good, so there are no more splits than border edges.
bool dp_stitch(dp_topology *topology, bool *changed) {
    *changed = false;
    if (dp_next_border(topology, 0) == DP_NO_TWIN) return true;
    zip z = {.topology = topology, .heads = calloc(topology->vertex_count, sizeof(uint32_t))};
    bool ok = z.heads;
    DP_EACH_BORDER(edge, topology) ok = ok && list_if_border(&z, edge);
    for (uint32_t vertex = 0; ok && vertex < topology->vertex_count; vertex++) {
        ok = !z.heads[vertex] || zip_at(&z, vertex);
        while (ok && z.waiting.count) ok = zip_at(&z, z.waiting.items[--z.waiting.count]);
    }
    *changed = z.added.count;
    ok = ok && (!*changed || append_triangles(&z));
    dp_array_free(&z.added), dp_array_free(&z.entries), dp_array_free(&z.waiting), free(z.heads);
    return ok;
}
