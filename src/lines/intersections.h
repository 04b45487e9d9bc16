// Where separate parts pass through each other.
#pragma once

#include "lines/workspace.h"

// A list for each placement, in its coordinates; NULL when memory runs out or there are far too many.
dp_segments *dp_find_intersections(const dp_world *world, int threads, dp_error *error);
void dp_free_intersections(const dp_world *world, dp_segments *lists);
