// Curves are inked in order of importance, and each loses what runs along ink that is already there.
#include "base/sort.h"
#include "curves/refine.h"
#include "lines/families.h"

typedef enum ink {
    INK_EDGE,    // the outline, or an exact edge of a machined part
    INK_FORM,    // another contour or crease
    INK_WRINKLE, // a line on the surface, or a contour with little depth behind it
    INK_WHITE,
    INK_HIDDEN,
    INK_KINDS
} ink;

// How near, in dots, new ink (the row) may run beside ink that is there (the column). The first merge takes only what
// coincides; but a line on the surface gives way to a contour early, so that the two abut and can be joined.
typedef float clearances[INK_KINDS][INK_KINDS];
static const clearances COINCIDING = {
    {1.2f, 1.2f, 1.2f}, {1.2f, 1.2f, 1.2f}, {2.2f, 2.2f, 1.8f}, {1.2f, 1.2f, 1.2f}, {1.2f, 1.2f, 1.2f, 0, 1.2f}};
static const clearances CROWDING = {
    {1.2f, 1.2f, 1.2f}, {2.0f, 1.7f, 1.2f}, {4.5f, 4.0f, 3.0f}, {2.5f, 2.0f, 1.2f, 3.0f}, {2.0f, 2.0f, 1.2f, 0, 1.5f}};

static const float TOUCHING = 1.9f;          // dots: a scrap that stays this near to ink adds nothing to it
static const float TOUCHING_MACHINED = 0.8f; // a short true edge may be all that lies between two others
static const float PARALLEL = 0.85f;         // the cosine of 32 degrees
enum { SCRAP_POINTS = 8, CROSSING_POINTS = 5, OWN_INK_LAG = 4, DIRECTION_REACH = 2, LEAD_IN_POINTS = 8 };

enum { FREE, NEAR, COVERED };

typedef struct merger {
    dp_refiner *refiner;
    const dp_curves *from;
    dp_curves *to;
    bool crowding;
} merger;

static ink ink_of(const dp_curve *curve, const dp_point *point) {
    const dp_family *family = dp_family_of(point->type);
    if (!curve->visible) return INK_HIDDEN;
    if (!family->structural) return family->highlight ? INK_WHITE : INK_WRINKLE;
    if (curve->machined || curve->outline || point->type == DP_LINE_SECTION) return INK_EDGE;
    return point->type == DP_LINE_CONTOUR && point->strength < DP_SHALLOW_STEP ? INK_WRINKLE : INK_FORM;
}

// Lines on the surface crowd each other only once they have been chosen.
static bool leaves_ink(const merger *m, const dp_curve *curve) {
    return m->crowding || dp_family_of(curve->type)->structural;
}

// Each entry stands for the stretch of ink half way to its neighbours.
static uint8_t mark_point(const dp_grid *grid, v2 xy, v2 direction, const float *clearance, float touching) {
    uint8_t mark = FREE;
    float reach = dp_max(clearance[INK_EDGE] + 0.3f, TOUCHING);
    DP_EACH_NEAR(there, grid, xy, reach) {
        v2 offset = v2_sub(xy, there->xy);
        float aside = fabsf(v2_cross(offset, there->direction)), along = fabsf(v2_dot(offset, there->direction));
        if ((aside < clearance[there->value]) & (along < 0.7f * DP_POINT_SPACING + 0.1f * aside) &
            (fabsf(v2_dot(direction, there->direction)) > PARALLEL))
            return COVERED;
        mark |= v2_dot(offset, offset) < touching * touching ? NEAR : FREE;
    }
    return mark;
}

// Sets the directions, and tells whether they turn enough for the curve to come near itself.
static bool may_turn_back(const dp_curve *curve, const dp_point *points, v2 *directions) {
    v2 chord = v2_unit(v2_sub(points[curve->count - 1].xy, points->xy));
    float least = 1;
    for (size_t i = 0; i < curve->count; i++) {
        directions[i] = dp_direction_at(points, curve->count, i, DIRECTION_REACH);
        least = dp_min(least, v2_dot(directions[i], chord));
    }
    return least < 0.7f;
}

// A curve can run along itself, so its own points go into the grid a little behind the one being marked.
static void mark_curve(const merger *m, const dp_curve *curve, const dp_point *points, v2 *directions, uint8_t *marks) {
    dp_grid *grid = &m->refiner->grid;
    size_t before = grid->entries.count, added = 0;
    float lead = 0;
    bool meets_itself = may_turn_back(curve, points, directions) && leaves_ink(m, curve);
    for (size_t i = 0; i < curve->count; i++) {
        marks[i] = mark_point(grid, points[i].xy, directions[i],
                              (m->crowding ? CROWDING : COINCIDING)[ink_of(curve, points + i)],
                              curve->machined ? TOUCHING_MACHINED : TOUCHING);
        if (!meets_itself) continue;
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

static bool touches_ink(const dp_grid *grid, v2 xy) {
    DP_EACH_NEAR(there, grid, xy, DP_POINT_SPACING) if (v2_distance(xy, there->xy) < DP_POINT_SPACING) return true;
    return false;
}

// A line that was cut short on its way into other ink goes straight on to meet it. Sets `tip` to where it does.
static bool lead_in(const dp_refiner *refiner, dp_point *tip, v2 direction) {
    const dp_grid *grid = &refiner->grid;
    for (int step = 0; step <= LEAD_IN_POINTS; step++) {
        v2 xy = v2_step(tip->xy, direction, (float)step * DP_POINT_SPACING);
        if (!touches_ink(grid, xy)) continue;
        tip->xyz = dp_shift_on_page(refiner->observer.view, tip->xyz, v2_sub(xy, tip->xy)), tip->xy = xy;
        return step > 0;
    }
    return false;
}

// Copies a stretch, with one more point at each cut end to reach the ink that takes over.
static bool copy_stretch(const merger *m, const dp_curve *curve, size_t first, size_t end) {
    const dp_point *points = dp_points_of(m->from, curve);
    const v2 *directions = m->refiner->directions.items;
    dp_curve part = *curve;
    if (first > 0) part.ends[0] = DP_END_MERGED, first--;
    if (end < curve->count) part.ends[1] = DP_END_MERGED, end++;
    part.closed = curve->closed && end - first == curve->count;
    size_t start = m->to->points.count;
    if (!dp_array_reserve(&m->to->points, start + end - first + 2)) return false;
    bool leads = m->crowding && curve->visible && !curve->machined && !part.closed;
    dp_point *out = m->to->points.items + start;
    *out = points[first];
    out += leads && part.ends[0] == DP_END_MERGED && lead_in(m->refiner, out, v2_scale(directions[first], -1));
    memcpy(out, points + first, (end - first) * sizeof *out);
    out += end - first;
    *out = points[end - 1];
    out += leads && part.ends[1] == DP_END_MERGED && lead_in(m->refiner, out, directions[end - 1]);
    m->to->points.count = out - m->to->points.items;
    return dp_curves_finish(m->to, part, start);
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
        if (!copy_stretch(m, curve, first, end)) return false;
        for (size_t i = first; i < end && leaves_ink(m, curve); i++)
            dp_grid_add(&refiner->grid, points[i].xy, refiner->directions.items[i], ink_of(curve, points + i));
    }
    return true;
}

// Visible before hidden; the outline, then other edges of the shape, then lines on its surface; then by ink.
static uint32_t rank(const dp_request *request, const dp_curve *curve, const dp_point *points) {
    enum { SECTION, OUTLINE, OCCLUSION, EDGE, MARKING, WRINKLE, HIDDEN = 8 };
    float amount = 0;
    uint32_t tier = WRINKLE;
    for (const dp_point *point = points; point < points + curve->count; point++) {
        float reference = request->references[point->type];
        amount += dp_measures_depth(point->type) ? 2 + 10 * point->strength
                  : reference > 0                ? point->strength / reference
                                                 : point->strength;
        if (dp_measures_depth(point->type) && (point->type == curve->type || ink_of(curve, point) != INK_WRINKLE))
            tier = OCCLUSION;
    }
    if (curve->type == DP_LINE_CREASE) tier = EDGE;
    if (curve->type == DP_LINE_INTERSECTION || curve->type == DP_LINE_MATERIAL) tier = MARKING;
    if (curve->outline) tier = OUTLINE;
    if (curve->type == DP_LINE_SECTION) tier = SECTION;
    return (tier + (curve->visible ? 0 : HIDDEN)) << 28 |
           ~dp_float_key(amount * curve->length / (float)curve->count) >> 4;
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
