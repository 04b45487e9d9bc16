#include "export/paths.h"

static void add_point(dp_paths *paths, v2 point) {
    if (paths->failed || !dp_array_push(&paths->points, point))
        paths->failed = true;
    else
        paths->paths.items[paths->paths.count - 1].count++;
}

static void start_path(dp_paths *paths, v2 point) {
    if (!dp_array_push(&paths->paths, (dp_path){paths->points.count, 0})) paths->failed = true;
    add_point(paths, point);
}

static float gap_to(const dp_paths *paths, v2 point) {
    return paths->points.count ? v2_distance(paths->points.items[paths->points.count - 1], point) : INFINITY;
}

void dp_paths_add(dp_paths *paths, v2 from, v2 to) {
    if (dp_same_place(from, to)) return;
    if (gap_to(paths, from) > 0) start_path(paths, from);
    add_point(paths, to);
}

// Liang and Barsky, in double precision, since a stroke may come from far away.
void dp_paths_add_within(dp_paths *paths, v2 from, v2 to, v2 corner) {
    double starts[2] = {from.x, from.y}, steps[2] = {(double)to.x - from.x, (double)to.y - from.y};
    double limits[2] = {corner.x, corner.y}, range[2] = {0, 1};
    for (int axis = 0; axis < 2; axis++) {
        if (steps[axis] == 0) {
            if (starts[axis] < 0 || starts[axis] > limits[axis]) return;
            continue;
        }
        double low = -starts[axis] / steps[axis], high = (limits[axis] - starts[axis]) / steps[axis];
        range[0] = fmax(range[0], fmin(low, high)), range[1] = fmin(range[1], fmax(low, high));
    }
    if (range[0] >= range[1]) return;
    v2 ends[2] = {from, to};
    for (int i = 0; i < 2; i++) {
        if (range[i] != i) ends[i] = (v2){starts[0] + range[i] * steps[0], starts[1] + range[i] * steps[1]};
        ends[i] = (v2){dp_clamp(ends[i].x, 0, corner.x), dp_clamp(ends[i].y, 0, corner.y)};
    }
    dp_paths_add(paths, ends[0], ends[1]);
}

void dp_paths_follow(dp_paths *paths, const dp_paths *from, size_t end, float reach) {
    const v2 *points = dp_path_points(from, end / 2);
    size_t count = from->paths.items[end / 2].count;
    v2 start = dp_path_end(from, end);
    float gap = gap_to(paths, start);
    if (gap > reach)
        start_path(paths, start);
    else if (gap > 0)
        add_point(paths, start);
    for (size_t i = 1; i < count; i++) add_point(paths, points[end % 2 ? count - 1 - i : i]);
}

void dp_paths_free(dp_paths *paths) {
    dp_array_free(&paths->points);
    dp_array_free(&paths->paths);
}

bool dp_paths_replace(dp_paths *paths, dp_paths *others) {
    others->failed |= paths->failed;
    dp_paths_free(paths);
    *paths = *others;
    *others = (dp_paths){0};
    return !paths->failed;
}
