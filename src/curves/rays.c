#include "curves/rays.h"

#include "base/error.h"
#include "kernels/facing.h"

#include <stdio.h>
#include <sys/mman.h>

#if DP_EMBREE == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

struct dp_rays {
    RTCDevice device;
    RTCScene scene;
    const dp_world *world;
    uint64_t version; // of the world
    struct indexed {
        RTCScene scene; // null for a surface that is not placed
        uint32_t version;
    } surfaces[];
};

// Smaller scenes let Embree copy their vertices, which makes rays faster.
enum { COMPACT_TRIANGLES = 300000 };

// The quickest build suits the even triangles of a scan. A machined part's slivers repay a better tree.
static enum RTCBuildQuality quality_for(const dp_surface *surface) {
    uint32_t machined = 0;
    for (uint32_t block = 0; block < surface->block_count; block++)
        machined += (surface->block_edges[block] & DP_EDGE_MACHINED) != 0;
    return machined > surface->block_count / 4 ? RTC_BUILD_QUALITY_MEDIUM : RTC_BUILD_QUALITY_LOW;
}

// Robust mode lets no ray slip between two triangles. Compact mode reads our own vertices instead of copying them.
static RTCScene new_scene(RTCDevice device, enum RTCBuildQuality quality) {
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_COMPACT);
    rtcSetSceneBuildQuality(scene, quality);
    return scene;
}

static void attach(RTCScene scene, RTCGeometry geometry, unsigned id) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, id);
    rtcReleaseGeometry(geometry);
}

static RTCScene build_surface(RTCDevice device, const dp_surface *surface, bool compact) {
    enum RTCBuildQuality quality = quality_for(surface);
    RTCScene scene = new_scene(device, surface->deforms ? RTC_BUILD_QUALITY_LOW : quality);
    // Embree refits only within a dynamic scene of low quality. A copy of the vertices repays itself in one frame.
    if (surface->deforms)
        rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_DYNAMIC);
    else if (!compact)
        rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetGeometryBuildQuality(geometry, surface->deforms ? RTC_BUILD_QUALITY_REFIT : quality);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, surface->fields.points, 0,
                               sizeof(v3), surface->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, surface->fields.triangles, 0,
                               3 * sizeof(uint32_t), surface->triangle_count);
    attach(scene, geometry, 0);
    rtcCommitScene(scene);
    return scene;
}

static void set_transform(RTCGeometry instance, const dp_transform *t) {
    v3 columns[4] = {v3_from(t->x), v3_from(t->y), v3_from(t->z), v3_from(t->origin)};
    rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, columns);
}

// Embree's calls accept the null handle that a failed one returns.
static void build_world(dp_rays *rays, const dp_world *world) {
    size_t triangles = 0;
    for (size_t i = 0; i < world->surfaces.count; i++) triangles += world->surfaces.items[i].triangle_count;
    rays->scene = new_scene(rays->device, RTC_BUILD_QUALITY_MEDIUM);
    for (size_t i = 0; i < world->placements.count; i++) {
        const dp_placement *placement = world->placements.items + i;
        const dp_surface *surface = world->surfaces.items + placement->surface;
        struct indexed *shared = rays->surfaces + placement->surface;
        if (!shared->scene)
            *shared = (struct indexed){build_surface(rays->device, surface, triangles >= COMPACT_TRIANGLES),
                                       surface->version};
        RTCGeometry instance = rtcNewGeometry(rays->device, RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(instance, shared->scene);
        set_transform(instance, &placement->to_world);
        attach(rays->scene, instance, i);
    }
    rtcCommitScene(rays->scene);
}

// Embree's scheduler aborts if an allocation fails inside it, so the address space for a build is tried first. Each
// thread takes a stack and an arena of the allocator.
static bool has_room(const dp_world *world, int threads) {
    size_t bytes = ((size_t)48 << 20) + (size_t)threads * (80 << 20) + 1024 * world->placements.count;
    for (size_t i = 0; i < world->surfaces.count; i++)
        bytes += 8192 + 96 * (size_t)world->surfaces.items[i].triangle_count;
    void *trial = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

static bool check_status(enum RTCError status, const dp_world *world, dp_error *error) {
    if (status == RTC_ERROR_OUT_OF_MEMORY) return dp_fail_memory(error);
    return status == RTC_ERROR_NONE ||
           dp_fail(error, DP_ERROR_INPUT, "%s: Embree could not index the model for rays (its error %d)",
                   world->scene->source, (int)status);
}

dp_rays *dp_rays_create(const dp_world *world, int threads, dp_error *error) {
    while (threads && !has_room(world, threads)) threads /= 2;
    dp_rays *rays = threads ? calloc(1, sizeof *rays + world->surfaces.count * sizeof *rays->surfaces) : NULL;
    char configuration[32];
    snprintf(configuration, sizeof configuration, "threads=%d", threads);
    if (rays) rays->world = world, rays->version = world->version, rays->device = rtcNewDevice(configuration);
    if (rays && rays->device) build_world(rays, world);
    if (check_status(rays ? rtcGetDeviceError(rays->device) : RTC_ERROR_OUT_OF_MEMORY, world, error)) return rays;
    dp_rays_destroy(rays);
    return NULL;
}

static void refit(struct indexed *indexed, const dp_surface *surface) {
    if (indexed->version == surface->version) return;
    indexed->version = surface->version;
    RTCGeometry geometry = rtcGetGeometry(indexed->scene, 0);
    rtcUpdateGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0);
    rtcCommitGeometry(geometry);
    rtcCommitScene(indexed->scene);
}

bool dp_rays_follow(dp_rays *rays, dp_error *error) {
    const dp_world *world = rays->world;
    if (rays->version == world->version) return true;
    rays->version = world->version;
    for (size_t i = 0; i < world->placements.count; i++) {
        const dp_placement *placement = world->placements.items + i;
        if (!world->scene->instances.items[placement->instance].motion) continue;
        refit(rays->surfaces + placement->surface, world->surfaces.items + placement->surface);
        RTCGeometry instance = rtcGetGeometry(rays->scene, i);
        set_transform(instance, &placement->to_world);
        rtcCommitGeometry(instance);
    }
    rtcCommitScene(rays->scene);
    return check_status(rtcGetDeviceError(rays->device), world, error);
}

void dp_rays_destroy(dp_rays *rays) {
    if (rays && rays->scene) rtcReleaseScene(rays->scene);
    for (size_t i = 0; rays && i < rays->world->surfaces.count; i++)
        if (rays->surfaces[i].scene) rtcReleaseScene(rays->surfaces[i].scene);
    if (rays && rays->device) rtcReleaseDevice(rays->device);
    free(rays);
}

static struct RTCRay embree_ray(dp_ray ray) {
    return (struct RTCRay){.org_x = ray.origin.x,
                           .org_y = ray.origin.y,
                           .org_z = ray.origin.z,
                           .dir_x = ray.direction.x,
                           .dir_y = ray.direction.y,
                           .dir_z = ray.direction.z,
                           .tnear = ray.near,
                           .tfar = ray.far,
                           .mask = ~0u};
}

#if DP_EMBREE == 3
#define CAST(function, scene, query)                                                                                   \
    do {                                                                                                               \
        struct RTCIntersectContext context;                                                                            \
        rtcInitIntersectContext(&context);                                                                             \
        function(scene, &context, query);                                                                              \
    } while (0)
#else
#define CAST(function, scene, query) function(scene, query, NULL)
#endif

static dp_ray ray_on(const dp_placement *placement, dp_ray ray) {
    ray.origin = dp_map_point(&placement->to_surface, ray.origin);
    ray.direction = v3_from(dp_transform_vector(&placement->to_surface, d3_from(ray.direction)));
    return ray;
}

// Rays go straight to a world's only placement, which spares them the tree of placements.
static bool is_single(const dp_rays *rays) {
    return rays->world->placements.count == 1;
}

bool dp_ray_is_blocked(const dp_rays *rays, dp_ray ray) {
    if (!(ray.near < ray.far)) return false;
    const dp_placement *first = rays->world->placements.items;
    struct RTCRay query = embree_ray(is_single(rays) ? ray_on(first, ray) : ray);
    CAST(rtcOccluded1, is_single(rays) ? rays->surfaces[first->surface].scene : rays->scene, &query);
    return query.tfar < 0;
}

static bool find_hit(RTCScene scene, dp_ray ray, dp_hit *hit) {
    if (!(ray.near < ray.far)) return false;
    struct RTCRayHit query = {embree_ray(ray),
                              {.geomID = RTC_INVALID_GEOMETRY_ID, .instID = {RTC_INVALID_GEOMETRY_ID}}};
    CAST(rtcIntersect1, scene, &query);
    *hit = (dp_hit){query.ray.tfar, query.hit.instID[0], query.hit.primID, query.hit.u, query.hit.v};
    return query.hit.geomID != RTC_INVALID_GEOMETRY_ID;
}

bool dp_ray_hits(const dp_rays *rays, dp_ray ray, dp_hit *hit) {
    return is_single(rays) ? dp_ray_hits_placement(rays, ray, 0, hit) : find_hit(rays->scene, ray, hit);
}

bool dp_ray_hits_placement(const dp_rays *rays, dp_ray ray, uint32_t index, dp_hit *hit) {
    const dp_placement *placement = rays->world->placements.items + index;
    if (!find_hit(rays->surfaces[placement->surface].scene, ray_on(placement, ray), hit)) return false;
    hit->placement = index;
    return true;
}

typedef struct nearest_search {
    const dp_fields *fields;
    dp_hit hit; // its distance is in the surface's coordinates
    bool found;
} nearest_search;

// The nearest point of a triangle is the foot of the perpendicular, if that is inside it, or else lies on a side.
static bool try_triangle(struct RTCPointQueryFunctionArguments *arguments) {
    nearest_search *search = arguments->userPtr;
    const uint32_t *corners = search->fields->triangles + 3 * (size_t)arguments->primID;
    d3 origin = d3_from(search->fields->points[corners[0]]),
       a = d3_sub(d3_from(search->fields->points[corners[1]]), origin),
       b = d3_sub(d3_from(search->fields->points[corners[2]]), origin), c = d3_sub(b, a);
    d3 p = d3_sub((d3){arguments->query->x, arguments->query->y, arguments->query->z}, origin), normal = d3_cross(a, b);
    double area = d3_dot(normal, normal), on_c = fmin(fmax(d3_dot(d3_sub(p, a), c) / d3_dot(c, c), 0), 1);
    double tries[4][2] = {{d3_dot(d3_cross(p, b), normal) / area, d3_dot(d3_cross(a, p), normal) / area},
                          {fmin(fmax(d3_dot(p, a) / d3_dot(a, a), 0), 1), 0},
                          {0, fmin(fmax(d3_dot(p, b) / d3_dot(b, b), 0), 1)},
                          {1 - on_c, on_c}};
    for (int k = 0; k < 4 && area > 0; k++) {
        double u = tries[k][0], v = tries[k][1];
        float distance = (float)d3_length(d3_step(d3_step(p, a, -u), b, -v));
        // The order of visits depends on how the tree was built, so ties go to the lower number.
        bool nearer = distance < search->hit.distance ||
                      (distance == search->hit.distance && arguments->primID < search->hit.triangle);
        if (!nearer || u < 0 || v < 0 || u + v > 1 + 1e-9) continue;
        search->hit = (dp_hit){distance, 0, arguments->primID, (float)u, (float)v}, search->found = true;
    }
    arguments->query->radius = search->hit.distance * 1.001f + 1e-6f;
    return true;
}

bool dp_nearest_surface(const dp_rays *rays, v3 point, float reach, dp_hit *hit) {
    v3 margin = {reach, reach, reach};
    dp_box around = {v3_sub(point, margin), v3_add(point, margin)};
    bool found = false;
    for (size_t i = 0; i < rays->world->placements.count; i++) {
        const dp_placement *placement = rays->world->placements.items + i;
        if (placement->absent || !dp_boxes_overlap(placement->box, around)) continue;
        v3 local = dp_map_point(&placement->to_surface, point);
        nearest_search search = {&rays->world->surfaces.items[placement->surface].fields,
                                 .hit.distance = reach / placement->scale};
        struct RTCPointQuery query = {.x = local.x, .y = local.y, .z = local.z, .radius = search.hit.distance};
        struct RTCPointQueryContext context;
        rtcInitPointQueryContext(&context);
        rtcPointQuery(rays->surfaces[placement->surface].scene, &query, &context, try_triangle, &search);
        if (!search.found) continue;
        *hit = search.hit, hit->placement = i, found = true;
        reach = hit->distance *= placement->scale;
    }
    return found;
}
