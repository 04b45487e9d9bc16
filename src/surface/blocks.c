// What culling needs to know of each block: its bounds, its neighbours, and the surface's holes.
#include "base/parallel.h"
#include "base/sets.h"
#include "base/sort.h"
#include "kernels/folds.h"
#include "surface/surface.h"

static const float WIDEST_HOLES = 0.1f; // as a share of a solid part's area
static const float CRUMB_AREA = 1e-4f;
enum { SAMPLED_TRIANGLES = 8192 };

// Lists the other blocks that a block's rings reach, and returns how many. `seen` has an entry for each block.
static uint32_t list_neighbors(const dp_surface *surface, uint32_t block, uint32_t *seen, uint32_t *neighbors) {
    const dp_fields *fields = &surface->fields;
    uint32_t count = 0;
    seen[block] = block + 1;
    for (size_t entry = (size_t)fields->ring_rows[block] * DP_BLOCK;
         entry < (size_t)fields->ring_rows[block + 1] * DP_BLOCK; entry++) {
        uint32_t other = (uint32_t)fields->ring[entry] / DP_BLOCK;
        neighbors[count] = other; // NOLINT(clang-analyzer-core.NullDereference): there is room for every entry
        count += seen[other] != block + 1;
        seen[other] = block + 1;
    }
    return count;
}

static bool find_neighbors(dp_surface *surface) {
    const uint32_t *rows = surface->fields.ring_rows;
    DP_ARRAY(uint32_t) all = {0};
    uint32_t *seen = dp_pool_new(&surface->pool, uint32_t, surface->block_count);
    uint32_t *starts = surface->block_neighbor_starts =
        dp_pool_new(&surface->pool, uint32_t, surface->block_count + (size_t)1);
    bool ok = !surface->pool.failed;
    for (uint32_t block = 0; ok && block < surface->block_count; block++) {
        ok = dp_array_reserve(&all, all.count + (size_t)(rows[block + 1] - rows[block]) * DP_BLOCK);
        if (ok) starts[block + 1] = all.count += list_neighbors(surface, block, seen, all.items + all.count);
    }
    surface->block_neighbors = dp_pool_new(&surface->pool, uint32_t, all.count);
    ok = ok && !surface->pool.failed;
    if (ok && all.items) memcpy(surface->block_neighbors, all.items, all.count * sizeof *all.items);
    dp_pool_release(&surface->pool, seen);
    dp_array_free(&all);
    return ok;
}

typedef struct bounding {
    dp_surface *surface;
    const dp_kernels *kernels;
    uint32_t *normals; // for each triangle
} bounding;

static void pack_normals(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const bounding *b = context;
    const dp_fields *fields = &b->surface->fields;
    for (size_t t = begin; t < end; t++)
        b->normals[t] = facet_from_normal(v3_unit(triangle_cross(fields->points, fields->triangles, t)));
}

static void bound_blocks(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const bounding *b = context;
    dp_surface *surface = b->surface;
    const dp_fields *fields = &surface->fields;
    for (size_t block = begin; block < end; block++) {
        float most_bend = 0;
        for (uint32_t t = surface->block_triangles[block]; t < surface->block_triangles[block + 1]; t++) {
            fields->facets[t] = make_facet(fields, b->normals, t);
            most_bend = dp_max(most_bend, facet_bend(fields->facets[t]));
        }
        surface->bounds.bend[block] = (most_bend + 2) / DP_FACET_UNIT;

        size_t first = block * DP_BLOCK,
               count = surface->vertex_count - first < DP_BLOCK ? surface->vertex_count - first : DP_BLOCK;
        dp_box box = dp_box_empty();
        for (size_t v = first; v < first + count; v++) box = dp_box_with(box, fields->points[v]);
        dp_ring_extent extent = b->kernels->bound_rings(fields, first, count, dp_box_center(box));
        dp_set_vector(surface->bounds.center, block, dp_box_center(box));
        dp_set_vector(surface->bounds.axis, block, extent.axis);
        surface->bounds.radius[block] = extent.radius * 1.001f + 1e-6f;
        bool narrow = extent.least_cosine > 0;
        surface->bounds.cone_cos[block] = narrow ? extent.least_cosine : 0;
        surface->bounds.cone_sin[block] = narrow ? sqrtf(dp_max(1 - extent.least_cosine * extent.least_cosine, 0)) : 1;
    }
}

void dp_measure_blocks(dp_surface *surface, dp_workers workers) {
    bounding b = {surface, workers.kernels, surface->face_normals};
    dp_parallel_for(workers.threads, surface->triangle_count, 1 << 13, pack_normals, &b);
    dp_parallel_for(workers.threads, surface->block_count, 256, bound_blocks, &b);
}

static void gather_edge_flags(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    dp_surface *surface = context;
    for (size_t block = begin; block < end; block++) {
        uint8_t flags = 0;
        for (size_t edge = 3 * (size_t)surface->block_triangles[block];
             edge < 3 * (size_t)surface->block_triangles[block + 1]; edge++)
            flags |= surface->fields.edges[edge];
        surface->block_edges[block] = flags;
    }
}

// From a sample of the triangles, drawn unevenly so that it does not keep step with a pattern.
static void measure_edges(dp_surface *surface) {
    const dp_fields *fields = &surface->fields;
    uint32_t stride = surface->triangle_count / SAMPLED_TRIANGLES + 1;
    for (uint32_t first = 0; first + stride <= surface->triangle_count; first += stride)
        for (uint32_t k = 0, edge = 3 * (first + (first * 0x9e3779b1u >> 12) % stride); k < 3; k++, edge++) {
            v3 side = v3_sub(fields->points[fields->triangles[edge]],
                             fields->points[fields->triangles[dp_next_corner(edge)]]);
            float length = 0.5f * (float)stride * v3_length(side);
            surface->edge_length += length, surface->sharp_length += fields->edges[edge] & DP_EDGE_SPLIT ? length : 0;
        }
}

bool dp_bound_blocks(dp_surface *surface, dp_workers workers) {
    size_t padded = dp_padded_blocks(surface);
    dp_vectors scalars = dp_new_vectors(&surface->pool, padded);
    surface->bounds = (dp_block_bounds){dp_new_vectors(&surface->pool, padded),
                                        dp_new_vectors(&surface->pool, padded),
                                        scalars.x,
                                        scalars.y,
                                        scalars.z,
                                        dp_pool_new(&surface->pool, float, padded)};
    surface->fields.facets = dp_pool_new(&surface->pool, uint32_t, surface->triangle_count + (size_t)DP_BLOCK);
    surface->face_normals = dp_pool_new(&surface->pool, uint32_t, surface->triangle_count);
    surface->block_edges = dp_pool_new(&surface->pool, uint8_t, padded);
    if (surface->pool.failed) return false;
    dp_parallel_for(workers.threads, surface->block_count, 1024, gather_edge_flags, surface);
    measure_edges(surface);
    dp_measure_blocks(surface, workers);
    if (!surface->deforms) dp_pool_release(&surface->pool, surface->face_normals);
    return find_neighbors(surface);
}

static uint32_t part_of(const dp_surface *surface, uint32_t triangle) {
    return surface->parts ? surface->parts[triangle] : 0;
}

// A part with wide holes is a sheet: it may cross their caps, and show its back anywhere. Crumbs do not count.
static bool has_sheets(const dp_surface *surface, const uint32_t *borders, float *areas_needed) {
    const dp_fields *fields = &surface->fields;
    for (size_t i = 0; i < surface->holes.count; i++) {
        dp_hole_edge edge = surface->holes.items[i];
        areas_needed[part_of(surface, borders[i] / 3)] +=
            v3_length(v3_cross(v3_sub(edge.start, edge.hub), v3_sub(edge.end, edge.hub))) / WIDEST_HOLES;
    }
    uint32_t sheets = 0;
    for (uint32_t part = 0; part < surface->part_count; part++) sheets += areas_needed[part] > CRUMB_AREA;
    for (uint32_t t = 0; sheets && t < surface->triangle_count; t++) {
        float *needed = areas_needed + part_of(surface, t);
        if (*needed <= CRUMB_AREA) continue;
        *needed -= v3_length(triangle_cross(fields->points, fields->triangles, t));
        sheets -= *needed <= CRUMB_AREA;
    }
    return sheets;
}

typedef struct dp_rim {
    uint32_t edge;
    uint32_t first; // of the rims around its hole
    float rank;     // among them, from 1
} dp_rim;

void dp_cap_holes(dp_surface *surface) {
    const dp_fields *fields = &surface->fields;
    dp_hole_edge *holes = surface->holes.items;
    for (size_t i = 0; i < surface->holes.count; i++) {
        dp_rim rim = surface->rims[i];
        holes[i] = (dp_hole_edge){.start = fields->points[fields->triangles[rim.edge]],
                                  .end = fields->points[fields->triangles[dp_next_corner(rim.edge)]]};
        holes[rim.first].hub = v3_lerp(holes[rim.first].hub, holes[i].start, 1 / rim.rank);
    }
    for (size_t i = 0; i < surface->holes.count; i++) holes[i].hub = holes[surface->rims[i].first].hub;
}

// A pose that bends a surface may push its inside out through it.
static bool may_bend(const dp_surface *surface) {
    const uint32_t *bodies = surface->mesh->bodies, *sources = surface->source_vertices;
    for (uint32_t corner = 0; bodies && corner < 3 * surface->triangle_count; corner++) {
        uint32_t body = bodies[sources[surface->fields.triangles[corner]]];
        if (body == DP_LOOSE || body != bodies[sources[surface->fields.triangles[dp_next_corner(corner)]]]) return true;
    }
    return surface->mesh->deforms && !bodies;
}

// Capping every hole closes the surface, so its inside can be seen only through a cap that faces the eye.
bool dp_find_holes(dp_surface *surface) {
    const dp_fields *fields = &surface->fields;
    DP_ARRAY(uint32_t) borders = {0};
    surface->solid = !may_bend(surface);
    bool ok = true;
    for (uint32_t block = 0; ok && block < surface->block_count; block++) {
        if (surface->block_edges[block] & DP_EDGE_TWISTED) surface->solid = false;
        if (!(surface->block_edges[block] & (DP_EDGE_BORDER | DP_EDGE_JUNCTION))) continue;
        for (uint32_t edge = 3 * surface->block_triangles[block]; ok && edge < 3 * surface->block_triangles[block + 1];
             edge++)
            if (fields->twins[edge] == DP_NO_TWIN) ok = dp_array_push(&borders, edge);
    }
    if (!borders.count) return ok;

    dp_pool scratch = {0};
    size_t points = fields->welded[surface->vertex_count - 1] + (size_t)1;
    uint32_t *loops = dp_pool_new(&scratch, uint32_t, points);
    struct hub {
        uint32_t first;
        float count;
    } *hubs = dp_pool_new(&scratch, struct hub, points);
    float *areas = dp_pool_new(&scratch, float, surface->part_count);
    surface->rims = dp_pool_new(surface->deforms ? &surface->pool : &scratch, dp_rim, borders.count);
    ok = ok && !scratch.failed && surface->rims && dp_array_resize(&surface->holes, borders.count);
    if (ok) {
        dp_sets_reset(loops, points);
        for (size_t i = 0; i < borders.count; i++)
            dp_sets_join(loops, fields->welded[fields->triangles[borders.items[i]]],
                         fields->welded[fields->triangles[dp_next_corner(borders.items[i])]]);
        for (size_t i = 0; i < borders.count; i++) {
            uint32_t vertex = fields->triangles[borders.items[i]];
            struct hub *hub = hubs + dp_sets_find(loops, fields->welded[vertex]);
            if (hub->count == 0) hub->first = (uint32_t)i;
            surface->rims[i] = (dp_rim){borders.items[i], hub->first, ++hub->count};
        }
        dp_cap_holes(surface);
        if (has_sheets(surface, borders.items, areas)) surface->solid = false;
    }
    dp_pool_free(&scratch);
    dp_array_free(&borders);
    return ok;
}
