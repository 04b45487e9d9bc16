// Few lifts of the pen, and little travel between them. Each is false if memory runs out.
#pragma once

#include "export/paths.h"

// Joins paths whose ends lie within `reach`, going as straight as it can where several meet.
bool dp_join_paths(dp_paths *paths, float reach);

// Orders and turns paths, and chooses where each loop starts. Of the route's two ends, that nearer `start` is first.
bool dp_order_paths(dp_paths *paths, float reach, v2 start);
