#include "surface/world.h"

#include "base/error.h"
#include "base/parallel.h"
#include "surface/curviness.h"

#include <string.h>

// Surfaces with fewer triangles are prepared side by side, one on each thread.
enum { SMALL_MESH = 20000 };

// An instance's linear map as a similarity after a stretch. Instances of a mesh with one stretch share a surface.
typedef struct split_instance {
    uint32_t mesh, instance, surface;
    uint32_t loner; // if its stretch changes, so that it shares with none: its instance + 1
    float key[6];   // the stretch, rounded
    dp_transform stretch, similarity;
} split_instance;

static d3 any_perpendicular(d3 a) {
    return d3_unit(d3_cross(a, fabs(a.x) < 0.5 ? (d3){1, 0, 0} : (d3){0, 1, 0}));
}

// Gram-Schmidt. It also serves a map that flattens the mesh, since the similarity stays invertible.
static void split_transform(const dp_transform *t, split_instance *split) {
    double size = sqrt((d3_dot(t->x, t->x) + d3_dot(t->y, t->y) + d3_dot(t->z, t->z)) / 3);
    if (size == 0) size = 1;
    d3 x = d3_length(t->x) > 1e-12 * size ? d3_unit(t->x) : (d3){1, 0, 0}, y = d3_step(t->y, x, -d3_dot(x, t->y));
    y = d3_length(y) > 1e-12 * size ? d3_unit(y) : any_perpendicular(x);
    d3 z = d3_cross(x, y);
    if (d3_dot(z, t->z) < 0) z = d3_scale(z, -1);
    double parts[6] = {d3_dot(x, t->x), d3_dot(x, t->y), d3_dot(y, t->y),
                       d3_dot(x, t->z), d3_dot(y, t->z), d3_dot(z, t->z)};
    bool similar = true;
    for (int i = 0; i < 6; i++) {
        parts[i] /= size;
        similar = similar && fabs(parts[i] - (i == 0 || i == 2 || i == 5)) < 1e-5;
        split->key[i] = (float)round(parts[i] * 1e5) + 0.0f;
    }
    if (similar) memset(split->key, 0, sizeof split->key);
    split->stretch =
        similar
            ? dp_transform_identity()
            : (dp_transform){.x = {parts[0], 0, 0}, .y = {parts[1], parts[2], 0}, .z = {parts[3], parts[4], parts[5]}};
    split->similarity =
        similar ? *t : (dp_transform){d3_scale(x, size), d3_scale(y, size), d3_scale(z, size), t->origin};
}

void dp_split_transform(const dp_transform *transform, dp_transform *stretch, dp_transform *similarity) {
    split_instance split;
    split_transform(transform, &split);
    *stretch = split.stretch, *similarity = split.similarity;
}

static int compare_shapes(const split_instance *a, const split_instance *b) {
    if (a->mesh != b->mesh) return a->mesh < b->mesh ? -1 : 1;
    if (a->loner != b->loner) return a->loner < b->loner ? -1 : 1;
    for (int i = 0; i < 6; i++)
        if (a->key[i] != b->key[i]) return a->key[i] < b->key[i] ? -1 : 1;
    return 0;
}

static int compare_instances(const void *left, const void *right) {
    const split_instance *a = left, *b = right;
    int order = compare_shapes(a, b);
    return order ? order : a->instance < b->instance ? -1 : 1;
}

typedef struct preparation {
    dp_world *world;
    dp_workers workers;
    bool (*prepare)(const struct preparation *p, size_t surface, dp_workers workers);
    const dp_scene *posed;
    double crease_angle;
    float smoothing;
    bool adapt;
    _Atomic bool failed;
} preparation;

static bool build_surface(const preparation *p, size_t i, dp_workers workers) {
    return dp_surface_build(p->world->surfaces.items + i, p->crease_angle, workers);
}

static bool deform_surface(const preparation *p, size_t i, dp_workers workers) {
    return dp_deform_to_pose(p->world, i, p->posed, workers);
}

static bool shape_surface(const preparation *p, size_t i, dp_workers workers) {
    dp_surface *surface = p->world->surfaces.items + i;
    if (!surface->triangle_count) return true;
    float scale = p->world->mean_scales[i];
    return dp_surface_shape(surface, (p->adapt ? dp_smoothing_for(surface, scale, p->smoothing) : p->smoothing) / scale,
                            workers);
}

static void prepare_small(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    preparation *p = context;
    for (size_t i = begin; i < end; i++)
        if (p->world->surfaces.items[i].mesh->triangle_count < SMALL_MESH &&
            !p->prepare(p, i, (dp_workers){p->workers.kernels, 1}))
            p->failed = true;
}

static bool prepare_all(preparation *p, const char *stage, const dp_progress *progress, dp_error *error) {
    size_t count = p->world->surfaces.count;
    for (size_t i = 0; i < count && !p->failed; i++) {
        if (p->world->surfaces.items[i].mesh->triangle_count < SMALL_MESH) continue;
        if (!dp_report_progress(progress, stage, (double)i / (double)count, error)) return false;
        p->failed = !p->prepare(p, i, p->workers);
    }
    if (!p->failed) dp_parallel_for(p->workers.threads, count, 1, prepare_small, p);
    return p->failed ? dp_fail_memory(error) : dp_report_progress(progress, stage, 1, error);
}

// From a surface's coordinates to the scene's.
static dp_transform surface_to_scene(const dp_surface *surface, const dp_scene *scene, const dp_instance *instance,
                                     const dp_transform *similarity) {
    double shrink = 1 / surface->scale;
    return (dp_transform){d3_scale(similarity->x, shrink), d3_scale(similarity->y, shrink),
                          d3_scale(similarity->z, shrink),
                          dp_transform_point(&instance->transform, scene->meshes.items[instance->mesh].origin)};
}

typedef struct extent {
    d3 low, high;
} extent;

static void extend(extent *e, d3 p) {
    e->low = (d3){fmin(e->low.x, p.x), fmin(e->low.y, p.y), fmin(e->low.z, p.z)};
    e->high = (d3){fmax(e->high.x, p.x), fmax(e->high.y, p.y), fmax(e->high.z, p.z)};
}

// A turned instance's box is looser than its vertices, which are looked at only if it would widen the extent.
static void extend_by_surface(extent *e, const dp_surface *surface, const dp_transform *t) {
    extent widest = *e;
    for (int corner = 0; corner < 8; corner++)
        extend(&widest, dp_transform_point(t, d3_from(dp_box_corner(surface->box, corner))));
    int zeros = (t->x.x == 0) + (t->x.y == 0) + (t->x.z == 0) + (t->y.x == 0) + (t->y.y == 0) + (t->y.z == 0);
    if (zeros == 4)
        *e = widest;
    else if (d3_length(d3_sub(widest.low, e->low)) != 0 || d3_length(d3_sub(widest.high, e->high)) != 0)
        for (uint32_t v = 0; v < surface->vertex_count; v++)
            extend(e, dp_transform_point(t, d3_from(surface->fields.points[v])));
}

static void measure_scene(dp_world *world, const split_instance *splits, size_t count) {
    extent e = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    const dp_bounds *swept = world->scene->swept;
    if (swept) e = (extent){swept->low, swept->high};
    for (size_t i = 0; i < count; i++) {
        const dp_surface *surface = world->surfaces.items + splits[i].surface;
        const dp_instance *instance = world->scene->instances.items + splits[i].instance;
        dp_transform t = surface_to_scene(surface, world->scene, instance, &splits[i].similarity);
        if (surface->triangle_count && !(instance->motion && swept)) extend_by_surface(&e, surface, &t);
    }
    world->center = d3_lerp(e.low, e.high, 0.5);
    world->diagonal = d3_length(d3_sub(e.high, e.low));
    world->box = (dp_box){v3_from(dp_scene_to_world(world, e.low)), v3_from(dp_scene_to_world(world, e.high))};
}

void dp_place(const dp_world *world, const dp_scene *posed, dp_placement *placement) {
    static const float SPECK = 1e-9f; // far below a pixel; the inverse of less would overflow
    const dp_instance *instance = posed->instances.items + placement->instance;
    const dp_surface *surface = world->surfaces.items + placement->surface;
    dp_transform stretch, t;
    dp_split_transform(&instance->transform, &stretch, &t);
    t = surface_to_scene(surface, posed, instance, &t);
    t = (dp_transform){d3_scale(t.x, 1 / world->diagonal), d3_scale(t.y, 1 / world->diagonal),
                       d3_scale(t.z, 1 / world->diagonal), dp_scene_to_world(world, t.origin)};
    placement->absent = instance->absent || (float)d3_length(t.x) < SPECK;
    if (placement->absent) t = (dp_transform){{SPECK, 0, 0}, {0, SPECK, 0}, {0, 0, SPECK}, t.origin};
    placement->object = instance->object, placement->scale = (float)d3_length(t.x);
    placement->to_world = t, placement->to_surface = dp_transform_inverse(&t);
    placement->box = dp_map_box(&t, surface->box);
}

static void place_instances(dp_world *world, const split_instance *splits, size_t count) {
    for (size_t i = 0, seen = 0; i < count; i++) {
        uint32_t s = splits[i].surface;
        if (!world->surfaces.items[s].triangle_count) continue;
        dp_placement placement = {.surface = s, .instance = splits[i].instance};
        dp_place(world, world->scene, &placement);
        seen = i && splits[i - 1].surface == s ? seen + 1 : 1;
        world->least_scales[s] = seen == 1 ? placement.scale : dp_min(world->least_scales[s], placement.scale);
        world->mean_scales[s] += (placement.scale - world->mean_scales[s]) / (float)seen;
        if (!placement.absent || world->scene->instances.items[placement.instance].motion)
            world->placements.items[world->placements.count++] = placement;
    }
}

static size_t split_instances(const dp_scene *scene, split_instance *splits) {
    size_t count = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const dp_instance *instance = scene->instances.items + i;
        if (scene->objects.items[instance->object].hidden || (instance->absent && !instance->motion)) continue;
        splits[count] = (split_instance){
            .mesh = instance->mesh, .instance = i, .loner = instance->motion == DP_STRETCHING ? i + 1 : 0};
        split_transform(&instance->transform, splits + count++);
    }
    qsort(splits, count, sizeof *splits, compare_instances);
    return count;
}

static bool build(dp_world *world, preparation *p, dp_pool *scratch, const dp_progress *progress, dp_error *error) {
    const dp_scene *scene = world->scene;
    split_instance *splits = dp_pool_new(scratch, split_instance, scene->instances.count);
    if (scratch->failed) return dp_fail_memory(error);
    size_t count = split_instances(scene, splits);
    for (size_t i = 0; i < count; i++) {
        if (!i || compare_shapes(splits + i - 1, splits + i)) {
            const dp_mesh *mesh = scene->meshes.items + splits[i].mesh;
            dp_surface surface = {.mesh = mesh,
                                  .deforms = mesh->deforms || splits[i].loner,
                                  .instance = splits[i].instance,
                                  .stretch = splits[i].stretch};
            if (!dp_array_push(&world->surfaces, surface)) return dp_fail_memory(error);
        }
        splits[i].surface = world->surfaces.count - 1;
    }
    if (!prepare_all(p, "preparing", progress, error)) return false;

    measure_scene(world, splits, count);
    if (!isfinite(world->diagonal) || world->diagonal == 0)
        return dp_fail(error, DP_ERROR_INPUT, "%s: nothing to draw: no triangle that is shown has any area",
                       scene->source ? scene->source : "the scene");
    world->least_scales = calloc(2 * world->surfaces.count + 1, sizeof(float));
    if (!world->least_scales || !dp_array_reserve(&world->placements, count)) return dp_fail_memory(error);
    world->mean_scales = world->least_scales + world->surfaces.count;
    place_instances(world, splits, count);
    return true;
}

bool dp_world_build(dp_world *world, const dp_scene *scene, double crease_angle, dp_workers workers,
                    const dp_progress *progress, dp_error *error) {
    *world = (dp_world){.scene = scene, .posed = scene};
    dp_pool scratch = {0};
    preparation p = {.world = world, .workers = workers, .prepare = build_surface, .crease_angle = crease_angle};
    bool ok = build(world, &p, &scratch, progress, error);
    dp_pool_free(&scratch);
    return ok;
}

bool dp_world_shape(dp_world *world, float smoothing, bool adapt, dp_workers workers, const dp_progress *progress,
                    dp_error *error) {
    preparation p = {
        .world = world, .workers = workers, .prepare = shape_surface, .smoothing = smoothing, .adapt = adapt};
    return prepare_all(&p, "finding curvature", progress, error);
}

bool dp_world_pose(dp_world *world, const dp_scene *posed, dp_workers workers) {
    preparation p = {.world = world, .workers = workers, .prepare = deform_surface, .posed = posed};
    bool ok = prepare_all(&p, NULL, NULL, NULL);
    dp_place_in_pose(world, posed);
    world->version++, world->posed = posed;
    return ok;
}

void dp_world_free(dp_world *world) {
    for (size_t i = 0; i < world->surfaces.count; i++) dp_surface_free(world->surfaces.items + i);
    dp_array_free(&world->surfaces);
    dp_array_free(&world->placements);
    free(world->least_scales);
    *world = (dp_world){0};
}
