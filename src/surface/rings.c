// Gives each smooth fan of triangles around a point its own vertex, and lists each vertex's neighbours in order.
#include "base/parallel.h"
#include "base/sort.h"
#include "surface/surface.h"

// A corner's half-edge leaves its vertex. Turning anticlockwise crosses the edge that arrives there.
static uint32_t turn_forward(const uint32_t *twins, const uint8_t *edges, uint32_t corner) {
    uint32_t arriving = dp_previous_corner(corner);
    return edges[arriving] & DP_EDGE_SPLIT ? DP_NO_TWIN : twins[arriving];
}

typedef struct fan {
    uint32_t first_corner, neighbors;
    bool open;
} fan;

typedef struct splitting {
    dp_topology *topology;
    dp_surface *surface;
    DP_ARRAY(fan) fans;
    uint32_t *fan_at;     // for each corner: its fan + 1
    uint32_t *vertex_of;  // for each fan
    uint32_t *fan_of;     // for each new vertex
    uint32_t *new_places; // for each triangle
} splitting;

static fan walk_fan(const splitting *s, uint32_t number, uint32_t first, bool open) {
    const dp_topology *topology = s->topology;
    uint32_t corner = first, faces = 0;
    do {
        s->fan_at[corner] = number + 1, faces++;
        corner = turn_forward(topology->twins, topology->edges, corner);
    } while (corner != DP_NO_TWIN && corner != first);
    return (fan){first, faces + open, open};
}

static bool add_fan(splitting *s, uint32_t first, bool open) {
    fan found = walk_fan(s, s->fans.count, first, open);
    return dp_array_push(&s->fans, found);
}

static void walk_first_fans(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const splitting *s = context;
    size_t base = s->fans.count - s->topology->vertex_count;
    for (fan *f = s->fans.items + base + begin; f < s->fans.items + base + end; f++)
        *f = f->first_corner == DP_NO_TWIN || s->fan_at[f->first_corner]
                 ? (fan){0}
                 : walk_fan(s, f - s->fans.items, f->first_corner, false);
}

// Nearly every vertex has one closed fan, and gets a place for it, which stays without neighbours if it has none.
static bool find_fans(splitting *s) {
    const dp_topology *topology = s->topology;
    uint32_t corners = 3 * topology->triangle_count;
    for (uint32_t corner = 0; corner < corners; corner++)
        if (topology->edges[corner] & DP_EDGE_SPLIT && !add_fan(s, corner, true)) return false;
    size_t open = s->fans.count;
    if (!topology->vertex_count) return true;
    if (!dp_array_resize(&s->fans, open + topology->vertex_count) || !s->fans.items) return false;
    fan *closed = s->fans.items + open;
    for (uint32_t v = 0; v < topology->vertex_count; v++) closed[v].first_corner = DP_NO_TWIN;
    for (uint32_t corner = corners; corner--;) closed[topology->triangles[corner]].first_corner = corner;
    dp_parallel_for(topology->threads, topology->vertex_count, 1 << 13, walk_first_fans, s);
    for (uint32_t corner = 0; corner < corners; corner++)
        if (!s->fan_at[corner] && !add_fan(s, corner, false)) return false;
    return true;
}

// Copies of a vertex stay together, in the welded vertices' order.
static void number_vertices(splitting *s, uint32_t *cursors) {
    const dp_topology *topology = s->topology;
    dp_surface *surface = s->surface;
    for (size_t f = 0; f < s->fans.count; f++) {
        if (!s->fans.items[f].neighbors) continue;
        uint32_t welded = topology->triangles[s->fans.items[f].first_corner], vertex = cursors[welded]++;
        s->vertex_of[f] = vertex, s->fan_of[vertex] = f;
        surface->fields.welded[vertex] = welded;
    }
}

static void copy_vertices(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const splitting *s = context;
    const dp_fields *fields = &s->surface->fields;
    for (size_t v = begin; v < end; v++) {
        dp_set_vector(fields->position, v, fields->points[v] = s->topology->points[fields->welded[v]]);
        s->surface->source_vertices[v] = s->topology->source_vertices[fields->welded[v]];
    }
}

static void renumber_corners(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const splitting *s = context;
    dp_topology *topology = s->topology;
    for (size_t t = begin; t < end; t++) {
        bool bare = topology->edges[3 * t] & DP_EDGE_MACHINED;
        for (size_t corner = 3 * t; corner < 3 * t + 3; corner++) {
            bare = bare && s->fans.items[s->fan_at[corner] - 1].open;
            topology->triangles[corner] = s->vertex_of[s->fan_at[corner] - 1];
        }
        if (bare) topology->edges[3 * t] |= DP_EDGE_BARE;
    }
}

static void count_rows(const splitting *s) {
    uint32_t *rows = s->surface->fields.ring_rows;
    for (uint32_t v = 0; v < s->surface->vertex_count; v++) {
        uint32_t neighbors = s->fans.items[s->fan_of[v]].neighbors;
        if (neighbors > rows[v / DP_BLOCK]) rows[v / DP_BLOCK] = neighbors;
    }
    dp_sizes_to_starts(rows, s->surface->block_count);
}

static void fill_rings(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const splitting *s = context;
    const dp_topology *topology = s->topology;
    const dp_fields *fields = &s->surface->fields;
    for (size_t v = begin; v < end; v++) {
        int *entry = fields->ring + (size_t)fields->ring_rows[v / DP_BLOCK] * DP_BLOCK + v % DP_BLOCK;
        const int *last = fields->ring + (size_t)fields->ring_rows[v / DP_BLOCK + 1] * DP_BLOCK;
        uint32_t close = v;
        if (v < s->surface->vertex_count) {
            fan f = s->fans.items[s->fan_of[v]];
            for (uint32_t i = f.open, corner = f.first_corner; i < f.neighbors; i++, entry += DP_BLOCK) {
                *entry = (int)topology->triangles[dp_next_corner(corner)];
                close = topology->triangles[dp_previous_corner(corner)];
                corner = turn_forward(topology->twins, topology->edges, corner);
            }
        }
        for (fields->ring_close[v] = (int)close; entry < last; entry += DP_BLOCK) *entry = (int)close;
    }
}

// Splitting can move a triangle's least vertex into the next block, so the triangles are sorted again.
static void place_triangles(const splitting *s) {
    const dp_topology *topology = s->topology;
    uint32_t *cursors = s->surface->block_triangles + 1;
    for (uint32_t t = 0; t < topology->triangle_count; t++)
        cursors[dp_least_vertex(topology->triangles + 3 * t) / DP_BLOCK]++;
    dp_sizes_to_starts(cursors, s->surface->block_count);
    for (uint32_t t = 0; t < topology->triangle_count; t++)
        s->new_places[t] = cursors[dp_least_vertex(topology->triangles + 3 * t) / DP_BLOCK]++;
}

static void move_triangles(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const splitting *s = context;
    const dp_topology *topology = s->topology;
    const dp_fields *fields = &s->surface->fields;
    for (size_t t = begin; t < end; t++) {
        size_t place = s->new_places[t];
        for (size_t k = 0; k < 3; k++) {
            uint32_t twin = topology->twins[3 * t + k];
            fields->triangles[3 * place + k] = topology->triangles[3 * t + k];
            fields->twins[3 * place + k] = twin == DP_NO_TWIN ? twin : 3 * s->new_places[twin / 3] + twin % 3;
            fields->edges[3 * place + k] = topology->edges[3 * t + k];
        }
        if (s->surface->source_triangles) s->surface->source_triangles[place] = topology->source_triangles[t];
        if (s->surface->parts) s->surface->parts[place] = topology->parts[t];
    }
}

static bool split_vertices(splitting *s) {
    dp_topology *topology = s->topology;
    dp_surface *surface = s->surface;
    dp_pool *pool = &surface->pool, *scratch = &topology->pool;
    s->fan_at = dp_pool_new(scratch, uint32_t, 3 * (size_t)topology->triangle_count);
    uint32_t *cursors = dp_pool_new(scratch, uint32_t, topology->vertex_count + (size_t)1);
    if (scratch->failed || !find_fans(s)) return false;
    for (const fan *f = s->fans.items; f < s->fans.items + s->fans.count; f++)
        if (f->neighbors) cursors[topology->triangles[f->first_corner]]++;
    dp_sizes_to_starts(cursors, topology->vertex_count);

    surface->vertex_count = cursors[topology->vertex_count];
    surface->block_count = (surface->vertex_count + DP_BLOCK - 1) / DP_BLOCK;
    size_t padded = dp_padded_vertices(surface);
    s->vertex_of = dp_pool_new(scratch, uint32_t, s->fans.count), s->fan_of = dp_pool_new(scratch, uint32_t, padded);
    surface->fields.points = dp_pool_new(pool, v3, padded + 1); // Embree reads 16 bytes of the last
    surface->fields.position = dp_new_vectors(pool, padded);
    surface->fields.welded = dp_pool_new(pool, uint32_t, padded);
    surface->source_vertices = dp_pool_new(pool, uint32_t, padded);
    if (pool->failed || scratch->failed) return false;
    number_vertices(s, cursors);
    dp_parallel_for(topology->threads, surface->vertex_count, 1 << 15, copy_vertices, s);
    dp_parallel_for(topology->threads, topology->triangle_count, 1 << 14, renumber_corners, s);
    dp_pool_release(scratch, s->fan_at);
    dp_pool_release(scratch, topology->points);
    return true;
}

static bool list_rings(splitting *s) {
    dp_surface *surface = s->surface;
    dp_fields *fields = &surface->fields;
    fields->ring_rows = dp_pool_new(&surface->pool, uint32_t, surface->block_count + (size_t)1);
    fields->ring_close = dp_pool_new(&surface->pool, int, dp_padded_vertices(surface));
    if (surface->pool.failed) return false;
    count_rows(s);
    size_t entries = (size_t)fields->ring_rows[surface->block_count] * DP_BLOCK;
    fields->ring = entries < UINT32_MAX ? dp_pool_new(&surface->pool, int, entries) : NULL;
    if (!fields->ring) return false;
    dp_parallel_for(s->topology->threads, dp_padded_vertices(surface), 1 << 13, fill_rings, s);
    return true;
}

static bool sort_by_block(splitting *s) {
    dp_surface *surface = s->surface;
    dp_pool *pool = &surface->pool;
    size_t count = surface->triangle_count;
    s->new_places = dp_pool_new(&s->topology->pool, uint32_t, count);
    surface->block_triangles = dp_pool_new(pool, uint32_t, surface->block_count + (size_t)2);
    surface->fields.triangles = dp_pool_new(pool, uint32_t, 3 * count);
    surface->fields.twins = dp_pool_new(pool, uint32_t, 3 * count);
    surface->fields.edges = dp_pool_new(pool, uint8_t, 3 * count);
    if (s->topology->source_triangles) surface->source_triangles = dp_pool_new(pool, uint32_t, count);
    if (surface->part_count > 1) surface->parts = dp_pool_new(pool, uint32_t, count);
    if (pool->failed || !s->new_places) return false;
    place_triangles(s);
    dp_parallel_for(s->topology->threads, count, 1 << 14, move_triangles, s);
    return true;
}

bool dp_split_into_rings(dp_surface *surface, dp_topology *topology) {
    surface->scale = topology->scale, surface->box = topology->box;
    surface->triangle_count = topology->triangle_count, surface->part_count = topology->part_count;
    splitting s = {.topology = topology, .surface = surface};
    bool ok = split_vertices(&s) && list_rings(&s);
    dp_array_free(&s.fans);
    return ok && sort_by_block(&s);
}
