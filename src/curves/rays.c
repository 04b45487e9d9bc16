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
    RTCScene surfaces[]; // null for one that is not placed
};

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

static RTCScene build_surface(RTCDevice device, const dp_surface *surface) {
    enum RTCBuildQuality quality = quality_for(surface);
    RTCScene scene = new_scene(device, quality);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, surface->fields.points, 0,
                               sizeof(v3), surface->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, surface->fields.triangles, 0,
                               3 * sizeof(uint32_t), surface->triangle_count);
    attach(scene, geometry, 0);
    rtcCommitScene(scene);
    return scene;
}

// Embree's calls accept the null handle that a failed one returns.
static void build_world(dp_rays *rays, const dp_world *world) {
    rays->scene = new_scene(rays->device, RTC_BUILD_QUALITY_MEDIUM);
    for (size_t i = 0; i < world->placements.count; i++) {
        const dp_placement *placement = world->placements.items + i;
        RTCScene *shared = rays->surfaces + placement->surface;
        if (!*shared) *shared = build_surface(rays->device, world->surfaces.items + placement->surface);
        const dp_transform *t = &placement->to_world;
        v3 columns[4] = {v3_from(t->x), v3_from(t->y), v3_from(t->z), v3_from(t->origin)};
        RTCGeometry instance = rtcNewGeometry(rays->device, RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(instance, *shared);
        rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, columns);
        attach(rays->scene, instance, i);
    }
    rtcCommitScene(rays->scene);
}

// Embree's scheduler aborts if an allocation fails inside it, so the address space for a build is tried first. Each
// further thread takes a stack and an arena of the allocator.
static bool has_room(const dp_world *world, int threads) {
    size_t bytes = ((size_t)32 << 20) + (size_t)(threads - 1) * (80 << 20) + 1024 * world->placements.count;
    for (size_t i = 0; i < world->surfaces.count; i++)
        bytes += 8192 + 96 * (size_t)world->surfaces.items[i].triangle_count;
    void *trial = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

dp_rays *dp_rays_create(const dp_world *world, int threads, dp_error *error) {
    while (threads && !has_room(world, threads)) threads /= 2;
    dp_rays *rays = threads ? calloc(1, sizeof *rays + world->surfaces.count * sizeof(RTCScene)) : NULL;
    char configuration[32];
    snprintf(configuration, sizeof configuration, "threads=%d", threads);
    if (rays) rays->world = world, rays->device = rtcNewDevice(configuration);
    if (rays && rays->device) build_world(rays, world);
    enum RTCError status = rays ? rtcGetDeviceError(rays->device) : RTC_ERROR_OUT_OF_MEMORY;
    if (status == RTC_ERROR_NONE) return rays;
    if (status == RTC_ERROR_OUT_OF_MEMORY)
        dp_set_error(error, DP_ERROR_MEMORY, "out of memory");
    else
        dp_set_error(error, DP_ERROR_INPUT, "%s: Embree could not index the model for rays (its error %d)",
                     world->scene->source, (int)status);
    dp_rays_destroy(rays);
    return NULL;
}

void dp_rays_destroy(dp_rays *rays) {
    if (rays && rays->scene) rtcReleaseScene(rays->scene);
    for (size_t i = 0; rays && i < rays->world->surfaces.count; i++)
        if (rays->surfaces[i]) rtcReleaseScene(rays->surfaces[i]);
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

bool dp_ray_is_blocked(const dp_rays *rays, dp_ray ray) {
    if (!(ray.near < ray.far)) return false;
    struct RTCRay query = embree_ray(ray);
    CAST(rtcOccluded1, rays->scene, &query);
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
    return find_hit(rays->scene, ray, hit);
}

bool dp_ray_hits_placement(const dp_rays *rays, dp_ray ray, uint32_t index, dp_hit *hit) {
    const dp_placement *placement = rays->world->placements.items + index;
    ray.origin = dp_map_point(&placement->to_surface, ray.origin);
    ray.direction = v3_from(dp_transform_vector(&placement->to_surface, d3_from(ray.direction)));
    if (!find_hit(rays->surfaces[placement->surface], ray, hit)) return false;
    hit->placement = index;
    return true;
}

dp_ray dp_ray_within(dp_ray ray, dp_half_space space) {
    float height = height_in(space, ray.origin), climb = v3_dot(space.normal, ray.direction);
    if (climb > 0) ray.near = dp_max(ray.near, -height / climb);
    if (climb < 0) ray.far = dp_min(ray.far, -height / climb);
    if (climb == 0 && height < 0) ray.far = ray.near;
    return ray;
}
