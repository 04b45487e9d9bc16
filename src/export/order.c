// The travelling salesman's usual remedy: always go to the nearest end, then reverse stretches (2-opt) and move them
// (Or-opt, 3-opt) while that shortens the way, trying only moves that bring near ends together.
#include "export/ends.h"
#include "export/route.h"

#include <string.h>

enum {
    MAX_ROUNDS = 8,
    MAX_PASSES = 16,
    MAX_KICKS = 50,
    KICKED_PATHS = 2000, // kicks times paths
    MAX_MOVED = 3,       // paths in an Or-opt move
    MAX_SPAN = 4000,     // paths that one move may shift, which keeps the time linear
};
static const float LEAST_GAIN = 1e-3f; // mm
static const uint32_t OPEN = UINT32_MAX;

// `stops` holds each path's entry and exit in turn, between two OPEN stops that cost nothing to reach. Gap g, where
// the pen is up, runs from stop 2 g to stop 2 g + 1.
typedef struct tour {
    dp_ends ends;
    uint32_t last_gap; // also the number of paths
    uint32_t *stops, *stop_of, *best_stops;
    uint32_t *neighbours; // DP_NEAREST_ENDS for each end
} tour;

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint32_t most(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static float travel(const tour *t, uint32_t stop, uint32_t other) {
    uint32_t a = t->stops[stop], b = t->stops[other];
    return a == OPEN || b == OPEN ? 0 : v2_distance(t->ends.places[a], t->ends.places[b]);
}

static float gap_length(const tour *t, uint32_t gap) {
    return travel(t, 2 * gap, 2 * gap + 1);
}

static double total_travel(const tour *t) {
    double total = 0;
    for (uint32_t gap = 0; gap <= t->last_gap; gap++) total += gap_length(t, gap);
    return total;
}

static void set_stop(tour *t, uint32_t stop, uint32_t end) {
    t->stops[stop] = end, t->stop_of[end] = stop;
}

// The paths between two gaps.
static void reverse(tour *t, uint32_t low_gap, uint32_t high_gap) {
    for (uint32_t i = 2 * low_gap + 1, k = 2 * high_gap; i < k; i++, k--) {
        uint32_t end = t->stops[i];
        set_stop(t, i, t->stops[k]);
        set_stop(t, k, end);
    }
}

static bool try_reversal(tour *t, uint32_t g, uint32_t h) {
    if (gap_length(t, g) + gap_length(t, h) - travel(t, 2 * g, 2 * h) - travel(t, 2 * g + 1, 2 * h + 1) < LEAST_GAIN)
        return false;
    reverse(t, least(g, h), most(g, h));
    return true;
}

// Moves the paths between gaps `low` and `high` into gap `to`, whichever way round is shorter.
static bool try_move(tour *t, uint32_t low, uint32_t high, uint32_t to) {
    if (to >= low && to <= high) return false;
    uint32_t first = 2 * low + 1, last = 2 * high;
    float saved = gap_length(t, low) + gap_length(t, high) + gap_length(t, to) - travel(t, first - 1, last + 1);
    if (saved < LEAST_GAIN) return false;
    float forwards = travel(t, 2 * to, first) + travel(t, last, 2 * to + 1);
    float backwards = travel(t, 2 * to, last) + travel(t, first, 2 * to + 1);
    if (saved - dp_min(forwards, backwards) < LEAST_GAIN) return false;
    if (forwards < backwards) reverse(t, low, high);
    reverse(t, to > high ? high : to, to > high ? to : low);
    reverse(t, to > high ? low : to, to > high ? to : high);
    return true;
}

static bool try_gaps(tour *t, uint32_t g, uint32_t h) {
    if (g == h || most(g, h) - least(g, h) > MAX_SPAN) return false;
    if (try_reversal(t, g, h)) return true;
    for (uint32_t moved = 1; moved <= MAX_MOVED; moved++)
        if ((g + moved <= t->last_gap && try_move(t, g, g + moved, h)) || (g >= moved && try_move(t, g - moved, g, h)))
            return true;
    return false;
}

// A row of dashes must move as a whole, however long. Once stop `from` goes straight to stop `to`, the stop that `to`
// leaves behind needs another neighbour, whose gap is the third.
static bool try_long_moves(tour *t, uint32_t from, uint32_t to) {
    uint32_t g = from / 2, h = to / 2, stranded = t->stops[to ^ 1];
    if (g == h || stranded == OPEN || travel(t, from, to) >= gap_length(t, g)) return false;
    for (int i = 0; i < DP_NEAREST_ENDS; i++) {
        uint32_t k = t->stop_of[t->neighbours[(size_t)stranded * DP_NEAREST_ENDS + i]] / 2;
        uint32_t low = least(least(g, h), k), high = most(most(g, h), k), middle = g + h + k - low - high;
        if (k != g && k != h && high - low <= MAX_SPAN &&
            (try_move(t, low, middle, high) || try_move(t, middle, high, low)))
            return true;
    }
    return false;
}

static bool improve_at(tour *t, uint32_t end) {
    uint32_t gap = t->stop_of[end] / 2;
    const uint32_t *near = t->neighbours + (size_t)end * DP_NEAREST_ENDS;
    for (int i = 0; i < DP_NEAREST_ENDS; i++)
        if (try_gaps(t, gap, t->stop_of[near[i]] / 2) || try_long_moves(t, t->stop_of[end], t->stop_of[near[i]]))
            return true;
    return try_gaps(t, gap, 0) || try_gaps(t, gap, t->last_gap);
}

static void improve(tour *t) {
    bool improved = true;
    for (int pass = 0; pass < MAX_PASSES && improved; pass++) {
        improved = false;
        for (uint32_t end = 0; end < t->ends.count; end++) improved |= improve_at(t, end);
    }
}

// Among few paths, one poor choice that no single move undoes is a large share of the way. So scramble two stretches,
// improve that, and keep it if it is shorter.
static void kick(tour *t) {
    uint32_t kicks = t->last_gap < 4 ? 0 : least(MAX_KICKS, KICKED_PATHS / t->last_gap), seed = 1;
    for (uint32_t i = 0; i < kicks; i++) {
        double best = total_travel(t);
        memcpy(t->best_stops, t->stops, (t->ends.count + 2) * sizeof *t->stops);
        for (int stretch = 0; stretch < 2; stretch++) {
            seed = seed * 1664525 + 1013904223;
            uint32_t g = (seed >> 8 & 0xfff) % (t->last_gap + 1), h = (seed >> 20) % (t->last_gap + 1);
            reverse(t, least(g, h), most(g, h));
        }
        improve(t);
        if (total_travel(t) < best - LEAST_GAIN) continue;
        for (uint32_t stop = 1; stop <= t->ends.count; stop++) set_stop(t, stop, t->best_stops[stop]);
    }
}

static void keep_order(tour *t) {
    for (uint32_t end = 0; end < t->ends.count; end++) set_stop(t, end + 1, end);
}

static void go_to_nearest(tour *t) {
    for (uint32_t gap = 0, entry = 0; gap < t->last_gap; gap++) {
        set_stop(t, 2 * gap + 1, entry);
        set_stop(t, 2 * gap + 2, entry ^ 1);
        dp_ends_take(&t->ends, entry / 2);
        dp_ends_near(&t->ends, t->ends.places[entry ^ 1], INFINITY, 1, &entry);
    }
}

static bool start_tour(tour *t, const dp_paths *paths, dp_pool *pool) {
    if (!dp_ends_build(&t->ends, paths, pool)) return false;
    size_t count = t->ends.count;
    t->last_gap = count / 2;
    t->stops = dp_pool_new(pool, uint32_t, count + 2), t->stop_of = dp_pool_new(pool, uint32_t, count);
    t->best_stops = dp_pool_new(pool, uint32_t, count + 2);
    t->neighbours = dp_pool_new(pool, uint32_t, count * DP_NEAREST_ENDS); // end 0 stands in for any that lack
    if (pool->failed) return false;
    for (size_t end = 0; end < count; end++)
        dp_ends_near(&t->ends, t->ends.places[end], INFINITY, DP_NEAREST_ENDS, t->neighbours + end * DP_NEAREST_ENDS);
    t->stops[0] = t->stops[count + 1] = OPEN;
    return true;
}

// Improves the present order, or the nearest-end order from the same start if that is shorter already. Since rounds
// repeat until nothing is gained, sorting the result again by nearest ends cannot shorten it, except by
// breaking a tie another way.
static bool reorder(dp_paths *paths, float reach, v2 start, bool first, bool *gained) {
    dp_pool pool = {0};
    tour t;
    dp_paths ordered = {.failed = !start_tour(&t, paths, &pool)};
    if (!ordered.failed) {
        keep_order(&t);
        double before = total_travel(&t);
        go_to_nearest(&t);
        if (total_travel(&t) > before - LEAST_GAIN) keep_order(&t);
        improve(&t);
        if (first) kick(&t);
        *gained = total_travel(&t) < before - LEAST_GAIN;
        const v2 *places = t.ends.places;
        if (v2_distance(places[t.stops[t.ends.count]], start) < v2_distance(places[t.stops[1]], start)) {
            reverse(&t, 0, t.last_gap);
            *gained = true;
        }
        for (uint32_t gap = 0; gap < t.last_gap; gap++) dp_paths_follow(&ordered, paths, t.stops[2 * gap + 1], reach);
    }
    dp_pool_free(&pool);
    return dp_paths_replace(paths, &ordered);
}

static void reverse_points(v2 *points, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        v2 point = points[i];
        points[i] = points[count - 1 - i], points[count - 1 - i] = point;
    }
}

// Starts a loop at its point that is least out of the way between its neighbours. True if that moved its start.
static bool move_seam(dp_paths *paths, size_t path) {
    v2 *points = paths->points.items + paths->paths.items[path].first;
    size_t count = paths->paths.items[path].count - 1, best = 0;
    float least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        float way = (path > 0 ? v2_distance(points[i], dp_path_end(paths, 2 * path - 1)) : 0) +
                    (path + 1 < paths->paths.count ? v2_distance(points[i], dp_path_end(paths, 2 * path + 2)) : 0);
        if (way < least - LEAST_GAIN) least = way, best = i;
    }
    reverse_points(points, best);
    reverse_points(points + best, count - best);
    reverse_points(points, count);
    points[count] = points[0];
    return best > 0;
}

bool dp_order_paths(dp_paths *paths, float reach, v2 start) {
    bool gained = paths->paths.count > 0;
    for (int round = 0; round < MAX_ROUNDS && gained; round++) {
        if (!reorder(paths, reach, start, round == 0, &gained)) return false;
        for (size_t i = 0; i < paths->paths.count; i++) gained |= dp_path_is_closed(paths, i) && move_seam(paths, i);
    }
    return true;
}
