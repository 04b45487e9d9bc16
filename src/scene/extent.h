// How far the scene's visible surface reaches in any direction. Hidden objects, unused vertices and triangles
// without area do not count.
#pragma once

#include "scene/player.h"

typedef struct dp_extent {
    const dp_scene *scene;
    struct dp_mesh_extent *meshes;
    const d3 *outline; // further points, which stand for what moves
    size_t outline_count;
    d3 center;       // of the bounds in the world
    double diagonal; // of the same
    dp_pool pool;
} dp_extent;

// Of the player's pose, or of its whole clip if the options frame that. Fails if nothing is visible. Free the extent
// either way, and before the player.
bool dp_extent_build(dp_extent *extent, dp_player *player, const dp_options *options, dp_error *error);
void dp_extent_free(dp_extent *extent);

// The world position of the vertex that lies farthest along a direction.
d3 dp_extent_farthest(dp_extent *extent, d3 direction);
