// Where separate parts pass through each other.
#pragma once

#include "lines/workspace.h"

// A list for each placement, in its coordinates; NULL when memory runs out.
dp_segments *dp_find_intersections(const dp_world *world, int threads);
void dp_free_intersections(const dp_world *world, dp_segments *lists);
