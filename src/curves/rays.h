// Rays through the world, on Embree.
#pragma once

#include "kernels/facing.h"
#include "surface/world.h"

typedef struct dp_rays dp_rays;

// The world must outlive the result.
dp_rays *dp_rays_create(const dp_world *world, int threads, dp_error *error);
void dp_rays_destroy(dp_rays *rays);

// Catches up with the world's pose.
bool dp_rays_follow(dp_rays *rays, dp_error *error);

// The points origin + t direction, for t from `near` to `far`.
typedef struct dp_ray {
    v3 origin, direction;
    float near, far;
} dp_ray;

typedef struct dp_hit {
    float distance;
    uint32_t placement, triangle;
    float u, v; // the weights of the triangle's second and third corners
} dp_hit;

bool dp_ray_is_blocked(const dp_rays *rays, dp_ray ray);

// Finds the nearest hit, if there is any.
bool dp_ray_hits(const dp_rays *rays, dp_ray ray, dp_hit *hit);

// The same, as if one placement were all there is.
bool dp_ray_hits_placement(const dp_rays *rays, dp_ray ray, uint32_t index, dp_hit *hit);

// Finds the point of any surface that is nearest to a point, if one is within reach.
bool dp_nearest_surface(const dp_rays *rays, v3 point, float reach, dp_hit *hit);

// The part of a ray that lies in a half-space.
static inline dp_ray dp_ray_within(dp_ray ray, dp_half_space space) {
    float height = height_in(space, ray.origin), climb = v3_dot(space.normal, ray.direction);
    if (climb > 0) ray.near = dp_max(ray.near, -height / climb);
    if (climb < 0) ray.far = dp_min(ray.far, -height / climb);
    if (climb == 0 && height < 0) ray.far = ray.near;
    return ray;
}
