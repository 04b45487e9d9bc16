#include "export/ends.h"
#include "export/route.h"

static const uint32_t NONE = UINT32_MAX;

// The way in which the pen leaves a path at this end.
static v2 heading(const dp_paths *paths, uint32_t end) {
    size_t count = paths->paths.items[end / 2].count;
    return v2_unit(v2_sub(dp_path_end(paths, end), dp_path_points(paths, end / 2)[end % 2 ? count - 2 : 1]));
}

// Takes the path that best goes on from an end, and returns the end at which it does.
static uint32_t take_next(dp_ends *ends, const dp_paths *paths, uint32_t end, float reach) {
    uint32_t near[DP_NEAREST_ENDS], best = NONE;
    int count = dp_ends_near(ends, ends->places[end], reach, DP_NEAREST_ENDS, near);
    float least_turn = INFINITY;
    for (int i = 0; i < count; i++) {
        float turn = v2_dot(heading(paths, end), heading(paths, near[i]));
        if (turn < least_turn) least_turn = turn, best = near[i];
    }
    if (best != NONE) dp_ends_take(ends, best / 2);
    return best;
}

static void close_last(dp_paths *paths, float reach) {
    if (paths->failed) return;
    size_t last = paths->paths.count - 1;
    v2 start = dp_path_end(paths, 2 * last), stop = dp_path_end(paths, 2 * last + 1);
    if (paths->paths.items[last].count > 3 && v2_distance(start, stop) <= reach) dp_paths_add(paths, stop, start);
}

bool dp_join_paths(dp_paths *paths, float reach) {
    if (paths->paths.count == 0) return true;
    dp_pool pool = {0};
    dp_ends ends;
    uint32_t *behind = dp_pool_new(&pool, uint32_t, paths->paths.count); // entries, from the seed backwards
    dp_paths joined = {.failed = !dp_ends_build(&ends, paths, &pool)};
    for (uint32_t seed = 0; seed < paths->paths.count && !joined.failed; seed++) {
        if (ends.taken[seed]) continue;
        dp_ends_take(&ends, seed);
        size_t count = 0;
        behind[count++] = 2 * seed;
        for (uint32_t next; (next = take_next(&ends, paths, behind[count - 1], reach)) != NONE;)
            behind[count++] = next ^ 1;
        for (size_t i = count; i-- > 0;) dp_paths_follow(&joined, paths, behind[i], i + 1 == count ? -1 : INFINITY);
        for (uint32_t entry = 2 * seed; (entry = take_next(&ends, paths, entry ^ 1, reach)) != NONE;)
            dp_paths_follow(&joined, paths, entry, INFINITY);
        close_last(&joined, reach);
    }
    dp_pool_free(&pool);
    return dp_paths_replace(paths, &joined);
}
