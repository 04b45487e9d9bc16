// Where separate parts pass through each other.
#pragma once

#include "lines/workspace.h"

typedef struct dp_intersections dp_intersections;

// Finds those that no pose changes, with the world at rest. This and the next fail when memory runs out or there are
// far too many.
dp_intersections *dp_intersections_create(const dp_world *world, int threads, dp_error *error);
// Carries them to the world's pose, and adds those between things that move on each other.
bool dp_intersections_follow(dp_intersections *f, int threads, dp_error *error);
void dp_intersections_destroy(dp_intersections *f);

// In the placement's coordinates.
const dp_segments *dp_intersections_on(const dp_intersections *f, size_t placement);
