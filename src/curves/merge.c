// Curves are inked in order of importance, and each loses what runs along ink that is already there.
#include "base/sort.h"
#include "curves/refine.h"
#include "lines/families.h"
#define T(n, d) (getenv(n) ? (float)atof(getenv(n)) : (d))

// Distances between lines, in dots.
static const float COINCIDING = 1.2f;
static const float TOUCHING = 1.9f; // a scrap that stays this near to ink adds nothing to it
static const float YIELDING = 2.5f;
static const float CROWDING = 3.0f;  // between two lines on a surface
static const float HUGGING = 4.5f;   // between such a line and an edge of the shape
static const float PARALLEL = 0.85f; // the cosine of 32 degrees
enum { SCRAP_POINTS = 8, CROSSING_POINTS = 5, OWN_INK_LAG = 4, DIRECTION_REACH = 2 };

enum { FREE, NEAR, COVERED };
enum { INK_STRUCTURAL = 1, INK_WHITE = 2 };

typedef struct merger {
    dp_refiner *refiner;
    const dp_curves *from;
    dp_curves *to;
    bool crowding;
} merger;

static bool is_wrinkle(const dp_curve *curve, const dp_point *point) {
    return !dp_family_of(point->type)->structural ||
           (point->type == DP_LINE_CONTOUR && !curve->machined && point->strength < DP_SHALLOW_STEP);
}

static uint32_t ink_of(const dp_curve *curve, const dp_point *point) {
    return (is_wrinkle(curve, point) ? 0 : INK_STRUCTURAL) | (dp_family_of(curve->type)->highlight ? INK_WHITE : 0);
}

// Each entry stands for the stretch of ink half way to its neighbours.
static uint8_t mark_point(const dp_grid *grid, v2 xy, v2 direction, const float *widths, float reach) {
    uint8_t mark = FREE;
    DP_EACH_NEAR(ink, grid, xy, reach) {
        v2 offset = v2_sub(xy, ink->xy);
        float aside = fabsf(v2_cross(offset, ink->direction)), along = fabsf(v2_dot(offset, ink->direction));
        if (aside < widths[ink->value] && along < 0.7f * DP_POINT_SPACING + 0.1f * aside &&
            fabsf(v2_dot(direction, ink->direction)) > PARALLEL)
            return COVERED;
        if (v2_dot(offset, offset) < TOUCHING * TOUCHING) mark = NEAR;
    }
    return mark;
}

// A curve can run along itself, so its own points go into the grid a little behind the one being marked.
static void mark_curve(const merger *m, const dp_curve *curve, const dp_point *points, v2 *directions, uint8_t *marks) {
    dp_grid *grid = &m->refiner->grid;
    size_t before = grid->entries.count, added = 0;
    float lead = 0;
    bool white = dp_family_of(curve->type)->highlight, apart = m->crowding && !white;
    // Before joining, a line on the surface gives way to a contour early, so that the two abut and can be joined.
    bool yields = !m->crowding && !dp_family_of(curve->type)->structural;
    const float yielding[4] = {YIELDING, YIELDING, 0, 0};
    const float narrow[4] = {COINCIDING, COINCIDING, COINCIDING, COINCIDING},
                wide[4] = {CROWDING, HUGGING, COINCIDING, COINCIDING};
    for (size_t i = 0; i < curve->count; i++) {
        directions[i] = dp_direction_at(points, curve->count, i, DIRECTION_REACH);
        bool wrinkle = (apart && is_wrinkle(curve, points + i)) || (m->crowding && !curve->visible);
        marks[i] = mark_point(grid, points[i].xy, directions[i],
                              wrinkle  ? wide
                              : yields ? yielding
                                       : narrow,
                              wrinkle  ? HUGGING + 0.3f
                              : yields ? YIELDING + 0.3f
                                       : TOUCHING);
        if (yields) continue;
        if (curve->closed && i + OWN_INK_LAG >= curve->count) marks[i] = marks[i - (i > 0)]; // it meets its own start
        lead += i ? v2_distance(points[i - 1].xy, points[i].xy) : 0;
        for (; added < i && lead > OWN_INK_LAG * DP_POINT_SPACING; added++) {
            if (marks[added] != COVERED)
                dp_grid_add(grid, points[added].xy, directions[added], ink_of(curve, points + added));
            lead -= v2_distance(points[added].xy, points[added + 1].xy);
        }
    }
    dp_grid_rewind(grid, before);
}

static size_t run_end(const uint8_t *marks, size_t count, size_t first) {
    size_t end = first;
    while (end < count && (marks[end] == COVERED) == (marks[first] == COVERED)) end++;
    return end;
}

// A line that only crosses another at a shallow angle stays whole.
static void forgive_crossings(uint8_t *marks, size_t count) {
    for (size_t first = 0, free_before = 0, end; first < count; first = end) {
        end = run_end(marks, count, first);
        if (marks[first] != COVERED) {
            free_before += end - first;
        } else if (end - first <= CROSSING_POINTS && free_before > SCRAP_POINTS &&
                   run_end(marks, count, end) - end > SCRAP_POINTS) {
            memset(marks + first, NEAR, end - first);
        } else {
            free_before = 0;
        }
    }
}

static bool is_kept(const merger *m, const dp_curve *curve, const dp_point *points, const uint8_t *marks, size_t first,
                    size_t end) {
    bool stands_clear = end - first > SCRAP_POINTS || (curve->outline && end - first > 2);
    for (size_t i = first; i < end; i++) stands_clear |= marks[i] == FREE;
    bool cut = end - first < curve->count;
    return stands_clear &&
           !(m->crowding && cut && !dp_is_worth_drawing(m->refiner->request, curve, points + first, end - first));
}

static bool merge_curve(const merger *m, const dp_curve *curve) {
    dp_refiner *refiner = m->refiner;
    if (!dp_array_reserve(&refiner->directions, curve->count) || !dp_array_reserve(&refiner->marks, curve->count))
        return false;
    const dp_point *points = dp_points_of(m->from, curve);
    uint8_t *marks = refiner->marks.items;
    mark_curve(m, curve, points, refiner->directions.items, marks);
    forgive_crossings(marks, curve->count);
    for (size_t first = 0, end; first < curve->count; first = end) {
        end = run_end(marks, curve->count, first);
        if (marks[first] == COVERED || !is_kept(m, curve, points, marks, first, end)) continue;
        for (size_t i = first; i < end && (m->crowding || dp_family_of(curve->type)->structural); i++)
            dp_grid_add(&refiner->grid, points[i].xy, refiner->directions.items[i], ink_of(curve, points + i));
        // One more point at each cut end reaches the ink that takes over.
        if (!dp_curves_copy(m->to, m->from, curve, first - (first > 0), end - (end == curve->count), DP_END_MERGED))
            return false;
    }
    return true;
}

// Visible before hidden; the outline, then other edges of the shape, then lines on its surface; then by ink.
static uint32_t rank(const dp_request *request, const dp_curve *curve, const dp_point *points) {
    enum { SECTION, OUTLINE, OCCLUSION, EDGE, MARKING, WRINKLE, HIDDEN = 8 };
    float ink = 0;
    uint32_t tier = WRINKLE;
    for (const dp_point *point = points; point < points + curve->count; point++) {
        float reference = request->references[point->type];
        ink += dp_measures_depth(point->type) ? 2 + 10 * point->strength
               : reference > 0                ? point->strength / reference
                                              : point->strength;
        if (dp_measures_depth(point->type) && (point->type == curve->type || !is_wrinkle(curve, point)))
            tier = OCCLUSION;
    }
    if (curve->type == DP_LINE_CREASE) tier = EDGE;
    if (curve->type == DP_LINE_INTERSECTION || curve->type == DP_LINE_MATERIAL) tier = MARKING;
    if (curve->outline) tier = OUTLINE;
    if (curve->type == DP_LINE_SECTION) tier = SECTION;
    return (tier + (curve->visible ? 0 : HIDDEN)) << 28 | ~dp_float_key(ink * curve->length / (float)curve->count) >> 4;
}

static bool merge(const merger *m) {
    dp_refiner *refiner = m->refiner;
    size_t count = m->from->curves.count;
    if (!dp_array_reserve(&refiner->pairs, 2 * count) ||
        !dp_grid_reset(&refiner->grid, m->crowding ? 6 : 4, m->from->points.count))
        return false;
    uint64_t *order = refiner->pairs.items;
    for (size_t i = 0; i < count; i++) {
        const dp_curve *curve = m->from->curves.items + i;
        order[i] = dp_pair(rank(refiner->request, curve, dp_points_of(m->from, curve)), i);
    }
    dp_sort_pairs(order, order + count, count);
    for (size_t i = 0; i < count; i++) {
        if (!merge_curve(m, m->from->curves.items + dp_pair_value(order[i]))) return false;
    }
    return true;
}

bool dp_merge_coinciding(dp_refiner *refiner, const dp_curves *from, dp_curves *to) {
    return merge(&(merger){refiner, from, to, false});
}

bool dp_merge_crowding(dp_refiner *refiner, const dp_curves *from, dp_curves *to) {
    return merge(&(merger){refiner, from, to, true});
}
