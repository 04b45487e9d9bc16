// Every pair of ends that could continue each other gets a cost, and the cheapest are joined first.
#include "base/sort.h"
#include "curves/refine.h"
#include "lines/families.h"

// In dots.
static const float EDGE_GAP = 4.5f, FIELD_GAP = 9, WIDEST_GAP = 40;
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

static float facet_near(const dp_curves *set, uint32_t end) {
    const dp_curve *curve = set->curves.items + end / 2;
    size_t count = curve->count < 48 ? curve->count : 48;
    return dp_mean_facet(dp_points_of(set, curve) + (end % 2 ? curve->count - count : 0), count);
}

// A line on a coarse mesh zigzags, so its direction is taken over more than a facet.
static v2 outward(const dp_curves *set, uint32_t end) {
    float reach = dp_family_of(set->curves.items[end / 2].type)->structural
                      ? END_REACH
                      : dp_clamp(1.6f * facet_near(set, end), END_REACH, WIDEST_GAP);
    v2 tip = end_point(set, end, 0)->xy;
    size_t inward = 1;
    while (inward + 1 < set->curves.items[end / 2].count && v2_distance(tip, end_point(set, end, inward)->xy) < reach)
        inward++;
    return v2_unit(v2_sub(tip, end_point(set, end, inward)->xy));
}

// How two ends lie to each other.
typedef struct meeting {
    float distance, ahead, aside; // dots: in all, along the ends' directions, and across them
    float straightness;           // the cosine of the turn
    bool covered;                 // both pass behind something
} meeting;

// An edge may turn a corner where it meets the next; only a noisy contour has gaps to cross.
static bool edges_continue(const dp_curve *first, const dp_curve *second, meeting m) {
    bool machined = first->machined && second->machined;
    if (first->outline != second->outline || (first->type != second->type && (machined || !first->outline)))
        return false;
    if (m.distance < CONTACT) return m.straightness > (first->outline ? -0.95f : -0.6f);
    if (first->outline && !machined)
        return m.distance < FIELD_GAP && (m.ahead > -1 || m.straightness > 0); // it is known to be whole
    return m.distance < EDGE_GAP && !(machined && m.covered) && m.straightness > 0.5f && m.aside < 2.2f;
}

// On a coarse mesh, a line that misses one triangle has a wide gap.
static float reach_of(const dp_curves *set, uint32_t end) {
    const dp_curve *curve = set->curves.items + end / 2;
    if (dp_family_of(curve->type)->structural && (curve->machined || curve->outline)) return FIELD_GAP;
    return dp_clamp(dp_min(2.4f * facet_near(set, end), curve->length), FIELD_GAP, WIDEST_GAP);
}

static bool lines_continue(meeting m) {
    if (m.distance < CONTACT) return m.straightness > 0.55f;
    return !(m.covered && m.distance > EDGE_GAP) && m.straightness > 0.7f && m.ahead > -2 &&
           m.aside < 2.4f + 0.3f * m.distance;
}

// Where a contour fades out at a cusp, the fold goes on as a line on the surface.
static bool may_hand_over(const dp_curves *set, uint32_t end) {
    const dp_curve *contour = set->curves.items + end / 2;
    bool fades = contour->ends[end % 2] == DP_END_FREE || end_point(set, end, 0)->strength < 3 * DP_SHALLOW_STEP;
    return end_point(set, end, 0)->type == DP_LINE_CONTOUR && !contour->machined && !contour->outline && fades;
}

static bool hands_over(const dp_curves *set, uint32_t end, const dp_point *line) {
    return may_hand_over(set, end) && dp_family_of(line->type)->extends_contours;
}

// Edges join each other only before they are faired.
static bool is_open(const dp_curves *set, uint32_t end) {
    const dp_curve *curve = set->curves.items + end / 2;
    return !curve->closed &&
           (!curve->faired || !dp_family_of(end_point(set, end, 0)->type)->structural || may_hand_over(set, end));
}

// Negative if they may not be joined.
static float join_cost(const dp_view *view, const dp_curves *set, const dp_grid_entry *a, const dp_grid_entry *b) {
    const dp_curve *first = set->curves.items + a->value / 2, *second = set->curves.items + b->value / 2;
    const dp_point *from = end_point(set, a->value, 0), *to = end_point(set, b->value, 0);
    v2 gap = v2_sub(b->xy, a->xy);
    meeting m = {v2_length(gap), dp_min(v2_dot(gap, a->direction), -v2_dot(gap, b->direction)),
                 dp_max(fabsf(v2_cross(gap, a->direction)), fabsf(v2_cross(gap, b->direction))),
                 -v2_dot(a->direction, b->direction),
                 first->ends[a->value % 2] == DP_END_COVERED && second->ends[b->value % 2] == DP_END_COVERED};
    if (first->object != second->object || first->visible != second->visible ||
        (first == second && first->length < 4 * m.distance + 4))
        return -1;
    float cost = m.distance + m.aside + (first->outline ? 2.0f : 8.0f) * (1 - m.straightness);
    if (dp_family_of(from->type)->structural && dp_family_of(to->type)->structural)
        return !first->faired && edges_continue(first, second, m) ? cost : -1;

    bool alike = from->type == to->type && from->bend == to->bend;
    if (!alike && !hands_over(set, a->value, to) && !hands_over(set, b->value, from)) return -1;
    float depth_allowed = (alike ? 6 : 30) + 3 * m.distance; // dots; a contour lies where the surface runs steeply away
    if (!lines_continue(m) || v3_length(v3_sub(from->xyz, to->xyz)) > depth_allowed * dp_dot_size(view, from->xyz))
        return -1;
    return cost + (alike ? 0 : 4);
}

static bool list_joins(dp_refiner *refiner, const dp_curves *set) {
    dp_grid *grid = &refiner->grid;
    refiner->joins.count = refiner->pairs.count = 0;
    if (!dp_grid_reset(grid, FIELD_GAP, 2 * set->curves.count) ||
        !dp_array_reserve(&refiner->lengths, 2 * set->curves.count))
        return false;
    float *reaches = refiner->lengths.items;
    for (uint32_t end = 0; end < 2 * set->curves.count; end++) {
        if (!is_open(set, end)) continue;
        dp_grid_entry here = {end_point(set, end, 0)->xy, outward(set, end), end, 0};
        float reach = reaches[end] = reach_of(set, end);
        DP_EACH_NEAR(other, grid, here.xy, reach) {
            float cost = v2_distance(here.xy, other->xy) < dp_min(reach, reaches[other->value])
                             ? join_cost(refiner->observer.view, set, &here, other)
                             : -1;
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
    stroke.rejoined = stroke.faired && partners[start ^ 1] != UNJOINED;
    stroke.ends[0] = stroke.ends[start % 2];
    for (uint32_t entry = start; entry != UNJOINED && partners[entry] != TAKEN;) {
        if (!add_points(from, entry, to, first)) return false;
        if (!dp_family_of(from->curves.items[entry / 2].type)->structural)
            stroke.type = from->curves.items[entry / 2].type;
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
