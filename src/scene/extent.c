// Branch and bound over two levels of boxes, one for each mesh and one for each run of its vertices, so that a
// question costs far less than a pass over every vertex of every instance.
#include "scene/extent.h"

#include "base/box.h"
#include "base/error.h"

#include <float.h>

enum { RUN = 256 };

typedef struct dp_mesh_extent {
    bool *used; // for each vertex; NULL until the mesh is measured
    dp_box *runs;
    size_t run_count;
    dp_box bounds;
    d3 last_direction, last_farthest; // instances that are turned alike ask the same question
} dp_mesh_extent;

static bool is_empty(const dp_box *bounds) {
    return bounds->low.x > bounds->high.x;
}

static double box_reach(const dp_box *bounds, d3 direction) {
    if (is_empty(bounds)) return -INFINITY;
    return direction.x * (direction.x > 0 ? bounds->high.x : bounds->low.x) +
           direction.y * (direction.y > 0 ? bounds->high.y : bounds->low.y) +
           direction.z * (direction.z > 0 ? bounds->high.z : bounds->low.z);
}

// Points on a line stay on it only as nearly as floats can hold them, so the triangle must be higher than that.
static bool has_area(d3 a, d3 b, d3 c) {
    d3 ab = d3_sub(b, a), ac = d3_sub(c, a), normal = d3_cross(ab, ac);
    double base_squared = d3_dot(ab, ab) + d3_dot(ac, ac);
    return d3_dot(normal, normal) > (double)FLT_EPSILON * FLT_EPSILON * (d3_dot(a, a) + base_squared) * base_squared;
}

static void mark_used(const dp_mesh *mesh, bool *used) {
    const v3 *positions = mesh->positions;
    const uint32_t *end = mesh->triangles + 3 * (size_t)mesh->triangle_count;
    for (const uint32_t *corners = mesh->triangles; corners < end; corners += 3) {
        uint32_t a = corners[0], b = corners[1], c = corners[2];
        if (used[a] & used[b] & used[c]) continue;
        if (has_area(d3_from(positions[a]), d3_from(positions[b]), d3_from(positions[c])))
            used[a] = used[b] = used[c] = true;
    }
}

static size_t run_end(const dp_mesh *mesh, size_t run) {
    return (run + 1) * RUN < mesh->vertex_count ? (run + 1) * RUN : mesh->vertex_count;
}

static bool measure_mesh(dp_mesh_extent *extent, const dp_mesh *mesh, dp_pool *pool) {
    extent->run_count = ((size_t)mesh->vertex_count + RUN - 1) / RUN;
    extent->used = dp_pool_new(pool, bool, mesh->vertex_count);
    extent->runs = dp_pool_new(pool, dp_box, extent->run_count);
    if (pool->failed) return false;
    mark_used(mesh, extent->used);
    extent->bounds = dp_box_empty();
    extent->last_direction.x = NAN;
    for (size_t run = 0; run < extent->run_count; run++) {
        dp_box bounds = dp_box_empty();
        for (size_t v = run * RUN; v < run_end(mesh, run); v++)
            if (extent->used[v]) bounds = dp_box_with(bounds, mesh->positions[v]);
        extent->runs[run] = bounds;
        extent->bounds = dp_box_union(extent->bounds, bounds);
    }
    return true;
}

typedef struct search {
    d3 direction, farthest;
    double reach;
} search;

static void consider(search *best, d3 point) {
    double reach = d3_dot(point, best->direction);
    if (reach > best->reach) best->reach = reach, best->farthest = point;
}

static void search_run(const dp_mesh_extent *extent, const dp_mesh *mesh, size_t run, search *best) {
    for (size_t v = run * RUN; v < run_end(mesh, run); v++)
        if (extent->used[v]) consider(best, d3_from(mesh->positions[v]));
}

// The most promising run goes first, since what it reaches rules out most others.
static d3 farthest_in_mesh(dp_mesh_extent *extent, const dp_mesh *mesh, d3 direction) {
    d3 last = extent->last_direction;
    if (last.x == direction.x && last.y == direction.y && last.z == direction.z) return extent->last_farthest;
    size_t first = 0;
    double promise = -INFINITY;
    for (size_t run = 0; run < extent->run_count; run++) {
        double reach = box_reach(&extent->runs[run], direction);
        if (reach > promise) promise = reach, first = run;
    }
    search best = {.direction = direction, .reach = -INFINITY};
    search_run(extent, mesh, first, &best);
    for (size_t run = 0; run < extent->run_count; run++)
        if (run != first && box_reach(&extent->runs[run], direction) > best.reach) search_run(extent, mesh, run, &best);
    extent->last_direction = direction;
    return extent->last_farthest = best.farthest;
}

// The direction that orders a mesh's own points as `direction` orders them in the world.
static d3 pull_back(const dp_transform *transform, d3 direction) {
    return (d3){d3_dot(transform->x, direction), d3_dot(transform->y, direction), d3_dot(transform->z, direction)};
}

static d3 place(const dp_scene *scene, const dp_instance *instance, d3 position) {
    return dp_transform_point(&instance->transform, d3_add(scene->meshes.items[instance->mesh].origin, position));
}

static double instance_promise(const dp_extent *extent, const dp_instance *instance, d3 direction) {
    if (!dp_instance_is_shown(extent->scene, instance)) return -INFINITY;
    return d3_dot(place(extent->scene, instance, (d3){0}), direction) +
           box_reach(&extent->meshes[instance->mesh].bounds, pull_back(&instance->transform, direction));
}

static void search_instance(dp_extent *extent, const dp_instance *instance, search *best) {
    d3 farthest = farthest_in_mesh(&extent->meshes[instance->mesh], &extent->scene->meshes.items[instance->mesh],
                                   pull_back(&instance->transform, best->direction));
    consider(best, place(extent->scene, instance, farthest));
}

d3 dp_extent_farthest(dp_extent *extent, d3 direction) {
    const dp_instance *instances = extent->scene->instances.items;
    size_t count = extent->scene->instances.count, first = count;
    double promise = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double reach = instance_promise(extent, &instances[i], direction);
        if (reach > promise) promise = reach, first = i;
    }
    search best = {.direction = direction, .reach = -INFINITY};
    for (size_t i = 0; i < extent->outline_count; i++) consider(&best, extent->outline[i]);
    if (first < count) search_instance(extent, &instances[first], &best);
    for (size_t i = 0; i < count; i++)
        if (i != first && instance_promise(extent, &instances[i], direction) > best.reach)
            search_instance(extent, &instances[i], &best);
    return best.farthest;
}

static d3 bounds_corner(dp_extent *extent, double sign) {
    return (d3){dp_extent_farthest(extent, (d3){sign, 0, 0}).x, dp_extent_farthest(extent, (d3){0, sign, 0}).y,
                dp_extent_farthest(extent, (d3){0, 0, sign}).z};
}

bool dp_extent_build(dp_extent *extent, dp_player *player, const dp_options *options, dp_error *error) {
    const dp_scene *scene = &player->now;
    *extent = (dp_extent){.scene = scene};
    if (options->framing == DP_FRAMING_CLIP &&
        !dp_player_outline(player, &extent->outline, &extent->outline_count, error))
        return false;
    extent->meshes = dp_pool_new(&extent->pool, dp_mesh_extent, scene->meshes.count);
    if (!extent->meshes) return dp_fail_memory(error);
    bool any = extent->outline_count;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const dp_instance *instance = &scene->instances.items[i];
        if (!dp_instance_is_shown(scene, instance)) continue;
        dp_mesh_extent *mesh = &extent->meshes[instance->mesh];
        if (!mesh->used && !measure_mesh(mesh, &scene->meshes.items[instance->mesh], &extent->pool))
            return dp_fail_memory(error);
        any |= !is_empty(&mesh->bounds);
    }
    if (!any) return dp_fail(error, DP_ERROR_INPUT, "nothing to draw: no visible triangle has any area");
    d3 low = bounds_corner(extent, -1), high = bounds_corner(extent, 1);
    extent->center = d3_lerp(low, high, 0.5);
    extent->diagonal = d3_length(d3_sub(high, low));
    return true;
}

void dp_extent_free(dp_extent *extent) {
    dp_pool_free(&extent->pool);
}
