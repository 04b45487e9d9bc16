// From the nearest triangle at each pixel to the maps.
#include "drypoint/maps.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "curves/scan.h"
#include "draw/model.h"
#include "scene/camera.h"

#include <string.h>

enum { KEPT_NORMALS = 1 << 12, UNEVEN_AREAS = 4 };

typedef struct kept_normal {
    uint32_t placement, vertex; // the first counts from 1
    v3 normal;
} kept_normal;

struct dp_maps_storage {
    DP_ARRAY(float) depth, normal;
    DP_ARRAY(uint32_t) object;
    DP_ARRAY(uint8_t) mask;
    DP_ARRAY(char) letters;
    DP_ARRAY(const char *) names;
    // For each thread.
    DP_ARRAY(float) nearness;
    DP_ARRAY(uint32_t) placements, triangles;
    DP_ARRAY(kept_normal) kept;
};

typedef struct mapper {
    const dp_world *world;
    const dp_view *view;
    const dp_maps *maps;
    float sense; // of the convention
    size_t band_rows, band_size;
    uint32_t *ids;     // for each node
    uint64_t **groups; // for each surface that has any: pairs of a first triangle and an id, in order
} mapper;

// Of the mesh as it stands, however its lines are smoothed; no normal is averaged across a crease. The weights are
// those of Max 1999, but where a machined part's faces differ much they are areas, so that a wide one stays flat.
static v3 vertex_normal(const dp_fields *fields, uint32_t vertex, bool machined) {
    const int *ring = dp_ring_of(fields, vertex);
    size_t rows = fields->ring_rows[vertex / DP_BLOCK + 1] - fields->ring_rows[vertex / DP_BLOCK];
    v3 hub = fields->points[vertex];
    double least = INFINITY, most = 0;
    d3 sum = {0}, by_area = {0}, a = d3_from(v3_sub(fields->points[ring[0]], hub));
    for (size_t row = 1; row <= rows; row++) {
        d3 b = d3_from(v3_sub(fields->points[row < rows ? ring[row * DP_BLOCK] : fields->ring_close[vertex]], hub));
        d3 cross = d3_cross(a, b);
        double size = d3_dot(cross, cross);
        sum = d3_step(sum, cross, 1 / (d3_dot(a, a) * d3_dot(b, b) + 1e-100)), by_area = d3_add(by_area, cross);
        if (machined && size > 0) least = fmin(least, size), most = fmax(most, size);
        a = b;
    }
    if (most > UNEVEN_AREAS * UNEVEN_AREAS * least) sum = by_area;
    return d3_length(sum) > 0 ? v3_from(d3_unit(sum)) : (v3){0};
}

static v3 in_camera_axes(const mapper *m, const dp_placement *placement, v3 vector) {
    v3 turned = v3_from(d3_scale(dp_transform_vector(&placement->to_world, d3_from(vector)), 1 / placement->scale));
    return (v3){v3_dot(turned, m->view->right), m->sense * v3_dot(turned, m->view->down),
                m->sense * v3_dot(turned, m->view->forward)};
}

// What a triangle gives all its pixels.
typedef struct facet {
    uint32_t placement, triangle, id;
    v3 normals[3], flat;
    dp_aim aim;
    d3 edges[3];
} facet;

static void find_normals(const mapper *m, facet *f, kept_normal *kept) {
    const dp_placement *placement = m->world->placements.items + f->placement;
    const dp_surface *surface = m->world->surfaces.items + placement->surface;
    const dp_fields *fields = &surface->fields;
    const uint32_t *corners = fields->triangles + 3 * (size_t)f->triangle;
    d3 first = d3_from(fields->points[corners[0]]);
    d3 cross = d3_cross(d3_sub(d3_from(fields->points[corners[1]]), first),
                        d3_sub(d3_from(fields->points[corners[2]]), first));
    d3 sight = m->view->ortho ? dp_transform_vector(&placement->to_surface, d3_from(m->view->forward))
                              : d3_sub(first, dp_transform_point(&placement->to_surface, d3_from(m->view->eye)));
    float side = d3_dot(cross, sight) > 0 ? -1 : 1;
    f->flat = d3_length(cross) > 0 ? in_camera_axes(m, placement, v3_from(d3_scale(d3_unit(cross), side)))
                                   : (v3){0, 0, -m->sense};
    for (int k = 0; k < 3; k++) {
        kept_normal *slot = kept + corners[k] % KEPT_NORMALS;
        if (slot->vertex != corners[k] || slot->placement != f->placement + 1) {
            bool machined = surface->block_edges[corners[k] / DP_BLOCK] & DP_EDGE_MACHINED;
            *slot = (kept_normal){f->placement + 1, corners[k],
                                  in_camera_axes(m, placement, vertex_normal(fields, corners[k], machined))};
        }
        f->normals[k] = v3_scale(slot->normal, side);
    }
}

static uint32_t id_of(const mapper *m, const facet *f) {
    const dp_placement *placement = m->world->placements.items + f->placement;
    const dp_surface *surface = m->world->surfaces.items + placement->surface;
    const uint64_t *groups = m->groups[placement->surface];
    if (!groups) return m->ids[m->world->scene->objects.items[placement->object].node];
    size_t low = 0;
    for (size_t high = surface->mesh->part_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(dp_pair_key(groups[middle]) <= surface->source_triangles[f->triangle] ? &low : &high) = middle;
    }
    return dp_pair_value(groups[low]);
}

static void meet_facet(const mapper *m, facet *f, uint32_t placement, uint32_t triangle, kept_normal *kept) {
    if (placement == f->placement && triangle == f->triangle) return;
    if (placement != f->placement) f->aim = dp_aim_at(m->world, m->view, placement);
    f->placement = placement, f->triangle = triangle;
    if (m->maps->object) f->id = id_of(m, f);
    if (m->maps->normal) find_normals(m, f, kept), dp_triangle_edges(&f->aim, triangle, f->edges);
}

static v3 normal_at(const facet *f, d3 pixel) {
    d3 sum = {0};
    for (int k = 0; k < 3; k++) sum = d3_step(sum, d3_from(f->normals[k]), d3_dot(f->edges[k], pixel));
    double length = d3_length(sum);
    return d3_dot(sum, d3_from(f->flat)) > 1e-3 * length ? v3_from(d3_scale(sum, 1 / length)) : f->flat;
}

static void fill_row(const mapper *m, const dp_band *band, int row, kept_normal *kept) {
    const dp_maps maps = *m->maps;
    const struct dp_maps_storage *out = maps.storage;
    size_t width = (size_t)maps.width, first = (size_t)(band->top + row) * width;
    if (maps.depth) memset(out->depth.items + first, 0, width * sizeof(float));
    if (maps.normal) memset(out->normal.items + 3 * first, 0, width * 3 * sizeof(float));
    if (maps.object) memset(out->object.items + first, 0, width * sizeof(uint32_t));
    if (maps.mask) memset(out->mask.items + first, 0, width);
    facet f = {.placement = UINT32_MAX};
    for (int x = band->left; x < band->right; x++) {
        size_t i = row * width + x, pixel = first + x;
        double nearness = band->nearness[i];
        if (nearness == -INFINITY) continue;
        if (maps.mask) out->mask.items[pixel] = 255;
        if (maps.depth)
            out->depth.items[pixel] = (float)(m->world->diagonal * (m->view->ortho ? -nearness : 1 / nearness));
        if (maps.object || maps.normal) meet_facet(m, &f, band->placements[i], band->triangles[i], kept);
        if (maps.object) out->object.items[pixel] = f.id;
        if (maps.normal) v3_store(out->normal.items + 3 * pixel, normal_at(&f, (d3){x, band->top + row, 1}));
    }
}

static void map_rows(void *context, size_t top, size_t bottom, int worker) {
    const mapper *m = context;
    const struct dp_maps_storage *out = m->maps->storage;
    size_t own = worker * m->band_size;
    dp_band band = {m->maps->width,
                    (int)top,
                    (int)(bottom - top),
                    out->nearness.items + own,
                    out->placements.items + own,
                    .triangles = out->triangles.items + own};
    dp_scan_band(m->world, m->view, &band);
    for (int row = 0; row < band.rows; row++) fill_row(m, &band, row, out->kept.items + (size_t)worker * KEPT_NORMALS);
}

static bool name_objects(const dp_scene *scene, uint32_t *ids, dp_maps *maps) {
    struct dp_maps_storage *out = maps->storage;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const dp_instance *instance = scene->instances.items + i;
        const dp_mesh *mesh = scene->meshes.items + instance->mesh;
        for (size_t k = 0; k < mesh->part_count; k++) ids[mesh->parts[k].node] = 1;
        if (!mesh->part_count) ids[scene->objects.items[instance->object].node] = 1;
    }
    size_t letters = 0;
    for (size_t i = 0; i < scene->nodes.count; i++)
        if (ids[i]) ids[i] = (uint32_t)++maps->object_count, letters += strlen(scene->nodes.items[i].name) + 1;
    if (!dp_array_reserve(&out->letters, letters) || !dp_array_reserve(&out->names, maps->object_count)) return false;
    char *next = out->letters.items;
    for (size_t i = 0; i < scene->nodes.count; i++)
        if (ids[i]) out->names.items[ids[i] - 1] = next, next = stpcpy(next, scene->nodes.items[i].name) + 1;
    maps->object_names = out->names.items;
    return true;
}

static int compare_pairs(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

// What has triangles of its own is numbered in the order of the files, hidden or not.
static bool number_objects(mapper *m, dp_maps *maps, dp_pool *pool) {
    const dp_world *world = m->world;
    m->ids = dp_pool_new(pool, uint32_t, world->scene->nodes.count);
    m->groups = dp_pool_new(pool, uint64_t *, world->surfaces.count);
    if (pool->failed || !name_objects(world->scene, m->ids, maps)) return false;
    for (size_t i = 0; i < world->surfaces.count; i++) {
        const dp_mesh *mesh = world->surfaces.items[i].mesh;
        if (!world->surfaces.items[i].source_triangles || !mesh->part_count) continue;
        uint64_t *groups = m->groups[i] = dp_pool_new(pool, uint64_t, mesh->part_count);
        if (!groups) return false;
        for (const dp_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++)
            groups[part - mesh->parts] = dp_pair(part->count ? part->first : UINT32_MAX, m->ids[part->node]);
        qsort(groups, mesh->part_count, sizeof *groups, compare_pairs);
    }
    return true;
}

#define PROVIDE(field, map, count)                                                                                     \
    (!(wanted & DP_MAP_BIT(map)) || (dp_array_reserve(&out->field, count) && (maps->field = out->field.items)))

static bool fill_maps(mapper *m, uint32_t wanted, int threads, dp_maps *maps, dp_pool *pool) {
    struct dp_maps_storage *out = maps->storage;
    size_t width = (size_t)maps->width, height = (size_t)maps->height, pixels = width * height;
    m->band_rows = DP_BAND_PIXELS / width < height ? DP_BAND_PIXELS / width : height;
    size_t bands = (height + m->band_rows - 1) / m->band_rows,
           workers = (size_t)threads < bands ? (size_t)threads : bands;
    m->band_size = m->band_rows * width + DP_SCAN_LANES;
    size_t room = workers * m->band_size;
    if (!PROVIDE(depth, DP_MAP_DEPTH, pixels) || !PROVIDE(normal, DP_MAP_NORMAL, 3 * pixels) ||
        !PROVIDE(object, DP_MAP_OBJECT, pixels) || !PROVIDE(mask, DP_MAP_MASK, pixels) ||
        !dp_array_reserve(&out->nearness, room) || !dp_array_reserve(&out->placements, room) ||
        !dp_array_reserve(&out->triangles, room) || !dp_array_reserve(&out->kept, workers * KEPT_NORMALS) ||
        (maps->object && !number_objects(m, maps, pool)))
        return false;
    memset(out->kept.items, 0, workers * KEPT_NORMALS * sizeof *out->kept.items);
    dp_parallel_for(threads, height, m->band_rows, map_rows, m);
    return true;
}

bool dp_draw_maps(dp_model *model, const dp_options *options, const dp_camera *camera, uint32_t wanted, dp_maps *maps,
                  dp_error *error) {
    *maps = (dp_maps){.storage = maps->storage};
    if (wanted >> DP_MAP_COUNT) return dp_fail(error, DP_ERROR_OPTION, "invalid maps");
    if (!dp_options_check(options, error) || !dp_camera_check(camera, error) || !dp_model_pose(model, options, error))
        return false;
    dp_view view = dp_view_from(&model->world, camera, options);
    if (!dp_view_check(&view, model->scene, error)) return false;
    if (!maps->storage) maps->storage = calloc(1, sizeof *maps->storage);
    if (!maps->storage) return dp_fail_memory(error);
    maps->width = options->width, maps->height = options->height;
    mapper m = {&model->world, &view, maps, .sense = (float)dp_convention_sense(options->output.convention)};
    dp_pool pool = {0};
    bool filled = fill_maps(&m, wanted, dp_thread_count(options->threads), maps, &pool);
    dp_pool_free(&pool);
    if (!filled) *maps = (dp_maps){.storage = maps->storage};
    return filled || dp_fail_memory(error);
}

void dp_maps_free(dp_maps *maps) {
    struct dp_maps_storage *s = maps ? maps->storage : NULL;
    if (!s) return;
    free(s->depth.items), free(s->normal.items), free(s->object.items), free(s->mask.items);
    free(s->letters.items), free((void *)s->names.items), free(s->nearness.items), free(s->placements.items);
    free(s->triangles.items), free(s->kept.items), free(s);
    *maps = (dp_maps){0};
}
