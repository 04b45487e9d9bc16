// Lines that a pen draws without lifting.
#pragma once

#include "base/array.h"
#include "base/vector.h"

typedef struct dp_path {
    size_t first, count; // among the points; at least 2
} dp_path;

// Zero it before its first use.
typedef struct dp_paths {
    DP_ARRAY(v2) points;
    DP_ARRAY(dp_path) paths;
    bool failed; // memory ran out
} dp_paths;

// Goes on with the last path if it ends at `from`, and otherwise starts one.
void dp_paths_add(dp_paths *paths, v2 from, v2 to);
// The same, for the part that lies in the rectangle from the origin to `corner`.
void dp_paths_add_within(dp_paths *paths, v2 from, v2 to, v2 corner);
void dp_paths_free(dp_paths *paths);
// Frees `paths` and moves `others` there. False if either has failed.
bool dp_paths_replace(dp_paths *paths, dp_paths *others);

static inline bool dp_same_place(v2 a, v2 b) {
    return a.x == b.x && a.y == b.y;
}

static inline const v2 *dp_path_points(const dp_paths *paths, size_t path) {
    return paths->points.items + paths->paths.items[path].first;
}

// Path i starts at end 2 i and stops at end 2 i + 1.
static inline v2 dp_path_end(const dp_paths *paths, size_t end) {
    return dp_path_points(paths, end / 2)[end % 2 ? paths->paths.items[end / 2].count - 1 : 0];
}

static inline bool dp_path_is_closed(const dp_paths *paths, size_t path) {
    return paths->paths.items[path].count > 3 &&
           dp_same_place(dp_path_end(paths, 2 * path), dp_path_end(paths, 2 * path + 1));
}

// Adds the path of `from` that has this end, starting there. The pen stays down over a gap of up to `reach`.
void dp_paths_follow(dp_paths *paths, const dp_paths *from, size_t end, float reach);
