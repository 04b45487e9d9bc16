// Every pair of ends that could continue each other gets a cost, and the cheapest are joined first.
#include "base/sort.h"
#include "curves/refine.h"
#include "lines/families.h"

// In dots.
static const float EDGE_GAP = 4, FIELD_GAP = 9;
static const float CONTACT = 1.6f; // ends this near meet, whichever way they point
static const float END_REACH = 6;  // the length that gives an end its direction

static const uint32_t UNJOINED = UINT32_MAX, TAKEN = UINT32_MAX - 1;

// An end is a curve's index times 2, plus 0 for its start or 1.
struct dp_join {
    uint32_t ends[2];
};

static const dp_point *end_point(const dp_curves *set, uint32_t end, size_t inward) {
    const dp_curve *curve = set->curves.items + end / 2;
    return dp_points_of(set, curve) + (end % 2 ? curve->count - 1 - inward : inward);
}

static v2 outward(const dp_curves *set, uint32_t end) {
    v2 tip = end_point(set, end, 0)->xy;
    size_t inward = 1;
    while (inward + 1 < set->curves.items[end / 2].count &&
           v2_distance(tip, end_point(set, end, inward)->xy) < END_REACH)
        inward++;
    return v2_unit(v2_sub(tip, end_point(set, end, inward)->xy));
}

// Negative if they may not be joined.
static float join_cost(const dp_view *view, const dp_curves *set, const dp_grid_entry *a, const dp_grid_entry *b) {
    const dp_curve *first = set->curves.items + a->value / 2, *second = set->curves.items + b->value / 2;
    if (first->type != second->type || first->object != second->object || first->visible != second->visible ||
        first->bend != second->bend)
        return -1;
    v2 gap = v2_sub(b->xy, a->xy);
    float distance = v2_length(gap), straightness = -v2_dot(a->direction, b->direction);
    if (first == second && first->length < 4 * distance + 4) return -1;
    float ahead = dp_min(v2_dot(gap, a->direction), -v2_dot(gap, b->direction));
    float aside = dp_max(fabsf(v2_cross(gap, a->direction)), fabsf(v2_cross(gap, b->direction)));
    float cost = distance + aside + 8 * (1 - straightness);
    if (dp_family_of(first->type)->structural) {
        // An edge may turn a corner where it meets the next; only a noisy contour has gaps to cross.
        if (distance < CONTACT) return straightness > -0.6f ? cost : -1;
        bool exact = first->machined && second->machined && first->ends[a->value % 2] == DP_END_COVERED &&
                     second->ends[b->value % 2] == DP_END_COVERED;
        return !exact && distance < EDGE_GAP && straightness > 0.5f && aside < 2.2f ? cost : -1;
    }
    v3 from = end_point(set, a->value, 0)->xyz, to = end_point(set, b->value, 0)->xyz;
    if (v3_length(v3_sub(from, to)) > (3 * distance + 6) * dp_dot_size(view, from)) return -1; // on another surface
    if (distance < CONTACT) return straightness > 0.2f ? cost : -1;
    bool occluded = first->ends[a->value % 2] == DP_END_COVERED && second->ends[b->value % 2] == DP_END_COVERED;
    return distance < (occluded ? EDGE_GAP : FIELD_GAP) && straightness > 0.6f && ahead > -2 &&
                   aside < 2 + 0.3f * distance
               ? cost
               : -1;
}

static bool list_joins(dp_refiner *refiner, const dp_curves *set) {
    dp_grid *grid = &refiner->grid;
    refiner->joins.count = refiner->pairs.count = 0;
    if (!dp_grid_reset(grid, FIELD_GAP, 2 * set->curves.count)) return false;
    for (uint32_t end = 0; end < 2 * set->curves.count; end++) {
        if (set->curves.items[end / 2].closed) continue;
        dp_grid_entry here = {end_point(set, end, 0)->xy, outward(set, end), end, 0};
        float reach = dp_family_of(set->curves.items[end / 2].type)->structural ? EDGE_GAP : FIELD_GAP;
        DP_EACH_NEAR(other, grid, here.xy, reach) {
            float cost = v2_distance(here.xy, other->xy) < reach ? join_cost(refiner->view, set, &here, other) : -1;
            if (cost >= 0 && !(dp_array_push(&refiner->pairs, dp_pair(dp_float_key(cost), refiner->joins.count)) &&
                               dp_array_push(&refiner->joins, (struct dp_join){{end, other->value}})))
                return false;
        }
        dp_grid_add(grid, here.xy, here.direction, end);
    }
    return dp_array_reserve(&refiner->pairs, 2 * refiner->joins.count);
}

// Adds a curve's points from the given end, leaving out those that lie back along the stroke so far.
static bool add_points(const dp_curves *from, uint32_t entry, dp_curves *to, size_t first) {
    size_t count = from->curves.items[entry / 2].count, skipped = 0;
    if (to->points.count > first) {
        v2 tip = to->points.items[to->points.count - 1].xy, back = outward(from, entry);
        while (skipped < 3 && skipped + 1 < count &&
               v2_dot(v2_sub(end_point(from, entry, skipped)->xy, tip), back) > -0.3f)
            skipped++;
    }
    if (!dp_array_reserve(&to->points, to->points.count + count + 1)) return false;
    for (size_t i = skipped; i < count; i++) to->points.items[to->points.count++] = *end_point(from, entry, i);
    return true;
}

static bool assemble(const dp_curves *from, uint32_t *partners, uint32_t start, dp_curves *to) {
    dp_curve stroke = from->curves.items[start / 2];
    size_t first = to->points.count;
    bool loops = partners[start] != UNJOINED;
    stroke.ends[0] = stroke.ends[start % 2];
    for (uint32_t entry = start; entry != UNJOINED && partners[entry] != TAKEN;) {
        if (!add_points(from, entry, to, first)) return false;
        stroke.ends[1] = from->curves.items[entry / 2].ends[!(entry % 2)];
        uint32_t next = partners[entry ^ 1];
        partners[entry] = partners[entry ^ 1] = TAKEN;
        entry = next;
    }
    if (loops) {
        to->points.count -= v2_distance(to->points.items[to->points.count - 1].xy, to->points.items[first].xy) < 0.3f;
        to->points.items[to->points.count++] = to->points.items[first];
        stroke.closed = true;
    }
    return dp_curves_finish(to, stroke, first);
}

bool dp_join(dp_refiner *refiner, const dp_curves *from, dp_curves *to) {
    size_t ends = 2 * from->curves.count;
    if (!list_joins(refiner, from) || !dp_array_reserve(&refiner->numbers, ends)) return false;
    uint32_t *partners = memset(refiner->numbers.items, 0xff, ends * sizeof(uint32_t));
    dp_sort_pairs(refiner->pairs.items, refiner->pairs.items + refiner->joins.count, refiner->joins.count);
    for (size_t i = 0; i < refiner->joins.count; i++) {
        const uint32_t *pair = refiner->joins.items[dp_pair_value(refiner->pairs.items[i])].ends;
        if (partners[pair[0]] == UNJOINED && partners[pair[1]] == UNJOINED)
            partners[pair[0]] = pair[1], partners[pair[1]] = pair[0];
    }
    for (uint32_t end = 0; end < ends; end++)
        if (partners[end] == UNJOINED && !assemble(from, partners, end, to)) return false;
    for (uint32_t end = 0; end < ends; end += 2) // what is left is loops
        if (partners[end] != TAKEN && !assemble(from, partners, end, to)) return false;
    return true;
}
