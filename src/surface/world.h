// A scene's shown instances as prepared surfaces. "World" coordinates here are the scene's, recentred and divided by
// its diagonal, so that single precision and fixed tolerances suit any model.
#pragma once

#include "drypoint/error.h"
#include "surface/surface.h"

// One instance. Its maps are similarities: any stretch is baked into the surface.
typedef struct dp_placement {
    uint32_t surface, object;
    dp_transform to_world, to_surface;
    float scale; // world length of a unit on the surface
    dp_box box;  // in the world; may be loose
    uint32_t instance;
    bool absent; // scaled to nothing in this pose: it is a speck, and has no lines
} dp_placement;

typedef struct dp_world {
    const dp_scene *scene;
    d3 center;       // in the scene
    double diagonal; // in the scene
    dp_box box;
    uint32_t generation; // changes whenever placements or triangles are numbered anew
    DP_ARRAY(dp_surface) surfaces;
    DP_ARRAY(dp_placement) placements;
    float *least_scales, *mean_scales; // for each surface, over its placements

    // From pose to pose only points, placements' maps and what follows from them change, and `version` with them.
    uint64_t version;
    const dp_scene *posed;
} dp_world;

// Free the world even if this fails.
bool dp_world_build(dp_world *world, const dp_scene *scene, double crease_angle, dp_workers workers,
                    const dp_progress *progress, dp_error *error);
void dp_world_free(dp_world *world);

// Shapes every surface; `smoothing` is a world length. To `adapt` is to use dp_smoothing_for.
bool dp_world_shape(dp_world *world, float smoothing, bool adapt, dp_workers workers, const dp_progress *progress,
                    dp_error *error);

// Moves the world to a pose of the scene that it was built from. False when memory runs out.
bool dp_world_pose(dp_world *world, const dp_scene *posed, dp_workers workers);
// Its steps: for each surface, then once.
bool dp_deform_to_pose(dp_world *world, size_t surface, const dp_scene *posed, dp_workers workers);
void dp_place_in_pose(dp_world *world, const dp_scene *posed);

// A linear map as a similarity after a stretch.
void dp_split_transform(const dp_transform *transform, dp_transform *stretch, dp_transform *similarity);
// Completes a placement that has its surface and instance.
void dp_place(const dp_world *world, const dp_scene *posed, dp_placement *placement);

static inline d3 dp_scene_to_world(const dp_world *world, d3 point) {
    return d3_scale(d3_sub(point, world->center), 1 / world->diagonal);
}
static inline d3 dp_world_to_scene(const dp_world *world, v3 point) {
    return d3_step(world->center, d3_from(point), world->diagonal);
}
static inline v3 dp_map_point(const dp_transform *transform, v3 point) {
    return v3_from(dp_transform_point(transform, d3_from(point)));
}

static inline dp_box dp_map_box(const dp_transform *transform, dp_box box) {
    dp_box mapped = dp_box_empty();
    for (int corner = 0; corner < 8; corner++)
        mapped = dp_box_with(mapped, dp_map_point(transform, dp_box_corner(box, corner)));
    return mapped;
}
