#include "export/overlap.h"

static const float PARALLEL = 0.35f;   // the sine of the widest angle at which one line runs along another
static const float LEAST_OVERLAP = 6;  // in reaches: less is a crossing, and not worth lifting the pen for
static const float CELLS_A_PAGE = 512; // bounds the pieces of a long line

// In lengths along a path.
typedef struct dp_stretch {
    float from, to;
} stretch;

bool dp_inked_start(dp_inked *inked, v2 page, float reach) {
    *inked = (dp_inked){.reach = reach, .cell = dp_max(4 * reach, dp_max(page.x, page.y) / CELLS_A_PAGE)};
    return dp_grid_reset(&inked->grid, inked->cell, 0);
}

void dp_inked_free(dp_inked *inked) {
    dp_grid_free(&inked->grid);
    dp_array_free(&inked->covered);
}

// Narrows a stretch to where `value + slope x length` lies within `limit` of zero.
static stretch narrow(stretch range, float value, float slope, float limit) {
    if (slope == 0) return fabsf(value) <= limit ? range : (stretch){0, 0};
    float a = (-limit - value) / slope, b = (limit - value) / slope;
    return (stretch){dp_max(range.from, dp_min(a, b)), dp_min(range.to, dp_max(a, b))};
}

// Notes what earlier ink covers of a piece that starts `arc` along its path.
static bool find_cover(dp_inked *inked, v2 start, v2 direction, float length, float arc) {
    v2 middle = v2_step(start, direction, length / 2);
    float around = (length + inked->cell) / 2 + inked->reach;
    DP_EACH_NEAR(ink, &inked->grid, middle, around) {
        float half = v2_length(ink->direction);
        v2 along = v2_scale(ink->direction, 1 / half), offset = v2_sub(start, ink->xy);
        float sine = v2_cross(along, direction);
        if (fabsf(sine) > PARALLEL) continue;
        stretch range = narrow((stretch){0, length}, v2_cross(along, offset), sine, inked->reach);
        range = narrow(range, v2_dot(along, offset), v2_dot(along, direction), half);
        // Rounding lets each piece of a line seem to cover a trace of the next.
        if (range.to - range.from > 0.02f * length &&
            !dp_array_push(&inked->covered, (stretch){arc + range.from, arc + range.to}))
            return false;
    }
    return true;
}

static bool add_piece(dp_inked *inked, v2 middle, v2 half) {
    if (!dp_array_reserve(&inked->grid.entries, inked->grid.entries.count + 1)) return false;
    if (v2_length(half) > 0) dp_grid_add(&inked->grid, middle, half, 0);
    return true;
}

// Inks a line in pieces no longer than a cell. With an `arc`, each first looks for its cover, and adds its length.
static bool add_line(dp_inked *inked, v2 from, v2 to, float *arc) {
    float length = v2_distance(from, to);
    int pieces = (int)ceilf(length / inked->cell);
    v2 direction = v2_unit(v2_sub(to, from));
    for (int i = 0; i < pieces; i++) {
        float piece = length / (float)pieces, along = piece * (float)i;
        if ((arc && !find_cover(inked, v2_step(from, direction, along), direction, piece, *arc + along)) ||
            !add_piece(inked, v2_step(from, direction, along + piece / 2), v2_scale(direction, piece / 2)))
            return false;
    }
    if (arc) *arc += length;
    return true;
}

static int compare_starts(const void *first, const void *second) {
    float a = ((const stretch *)first)->from, b = ((const stretch *)second)->from;
    return (a > b) - (a < b);
}

// Merges covered stretches over gaps too short to see, and keeps those worth leaving out.
static void settle_cover(dp_inked *inked, float length) {
    stretch *covered = inked->covered.items;
    size_t count = inked->covered.count, kept = 0;
    if (count > 0) qsort(covered, count, sizeof *covered, compare_starts);
    for (size_t i = 0; i < count;) {
        stretch run = covered[i++];
        for (; i < count && covered[i].from <= run.to + inked->reach; i++) run.to = dp_max(run.to, covered[i].to);
        if (run.from < inked->reach) run.from = 0;
        if (run.to > length - inked->reach) run.to = length;
        if (run.to - run.from >= dp_min(LEAST_OVERLAP * inked->reach, length)) covered[kept++] = run;
    }
    inked->covered.count = kept;
}

// Inks what lies between the covered stretches, and adds it to `kept`.
static bool keep_uncovered(dp_inked *inked, const v2 *points, size_t count, dp_paths *kept) {
    size_t next = 0; // the first covered stretch that is not yet passed
    float arc = 0, at = 0;
    for (size_t i = 1; i < count; i++) {
        float length = v2_distance(points[i - 1], points[i]), stop = arc + length;
        while (at < stop) {
            const stretch *cover = next < inked->covered.count ? &inked->covered.items[next] : NULL;
            if (cover && cover->from <= at) {
                at = cover->to, next++;
                continue;
            }
            float until = cover ? dp_min(cover->from, stop) : stop;
            v2 from = at > arc ? v2_lerp(points[i - 1], points[i], (at - arc) / length) : points[i - 1];
            v2 to = until < stop ? v2_lerp(points[i - 1], points[i], (until - arc) / length) : points[i];
            dp_paths_add(kept, from, to);
            if (!add_line(inked, from, to, NULL)) return false;
            at = until;
        }
        arc = stop;
    }
    return true;
}

// A path is inked whole as it is searched, so that it can cover itself; then again without what was covered.
static bool ink_path(dp_inked *inked, const v2 *points, size_t count, dp_paths *kept) {
    size_t before = inked->grid.entries.count;
    inked->covered.count = 0;
    float length = 0;
    for (size_t i = 1; i < count; i++)
        if (!add_line(inked, points[i - 1], points[i], &length)) return false;
    settle_cover(inked, length);
    dp_grid_rewind(&inked->grid, before);
    return keep_uncovered(inked, points, count, kept);
}

bool dp_ink_once(dp_inked *inked, dp_paths *paths) {
    dp_paths kept = {0};
    for (size_t i = 0; i < paths->paths.count && !kept.failed; i++)
        if (!ink_path(inked, dp_path_points(paths, i), paths->paths.items[i].count, &kept)) kept.failed = true;
    return dp_paths_replace(paths, &kept);
}
