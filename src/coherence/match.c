// The second half of propagation (Kalnins et al. 2003). Each new point looks across its line, which at a contour is
// along the projected normal, for a line of the last frame with a like direction. Having found one it follows it, so
// votes come in groups, and small groups are dropped.
#include "base/parallel.h"
#include "coherence/steps.h"
#include "lines/families.h"

// In dots.
static const float REACH = 3.7f, MOST_REACH = 9;     // a line that jumps further fades out here and in there
static const float FAST = 12, REACH_A_MOTION = 0.3f; // lines slide further over a surface that moves faster than this
static const float EDGE_REACH = 2.2f; // a line that only comes out beside an edge does not descend from it
static const float CLOSE = 1;         // nothing is searched for a better match than this
static const float OVERHANG = 1;      // beyond the end of a line
static const float SWITCH_COST = 1, FADING_COST = 1, OTHER_OBJECT_COST = 1.5f;
static const float NEIGHBOURHOOD = 24;

static const float LIKE_DIRECTION = 0.7f; // a cosine
enum { POINTS_AN_ENTRY = 3, POINTS_A_SEARCH = 4, MOST_STEPS = 6, LEAST_GROUP = 3, CURVES_A_TASK = 8 };

// A point in search of its past.
typedef struct seeker {
    const dp_coherer *c;
    const dp_curve *curve;
    const dp_point *point;
    v2 direction;
    float lag; // that it may take up
} seeker;

typedef struct candidate {
    dp_match match;
    float cost;
} candidate;

static const candidate NONE = {{.sample = DP_NO_MATCH}, INFINITY};

static float reach_for(float motion) {
    return dp_min(REACH + REACH_A_MOTION * dp_max(motion - FAST, 0), MOST_REACH);
}

static float reach_between(const seeker *s, const dp_point *old, float motion) {
    if (old->type == s->point->type) return reach_for(motion) + s->lag;
    const dp_family *family = dp_family_of(s->point->type);
    if (family->highlight != dp_family_of(old->type)->highlight) return 0;
    return !family->structural && dp_family_of(old->type)->structural ? EDGE_REACH : reach_for(motion);
}

// Walks along a line of the past, from a sample to the foot of the perpendicular.
static candidate follow(const seeker *s, uint32_t at) {
    const dp_coherer *c = s->c;
    uint32_t index = c->samples.items[at].curve;
    const dp_curve *curve = c->past.curves.curves.items + index;
    const dp_point *old = c->past.curves.points.items;
    uint32_t last = curve->first + curve->count - 2;
    if (at > last) at = last;
    v2 side, offset;
    float along, squared;
    for (int steps = 0, heading = 0;; steps++) {
        side = v2_sub(old[at + 1].xy, old[at].xy), offset = v2_sub(s->point->xy, old[at].xy);
        along = v2_dot(offset, side), squared = dp_max(v2_dot(side, side), 1e-12f);
        int step = along > squared && at < last ? 1 : along < 0 && at > curve->first ? -1 : 0;
        if (!step || step == -heading || steps == MOST_STEPS) break;
        at += step, heading = step;
    }
    if (c->samples.items[at].curve != index || c->samples.items[at + 1].curve != index) return NONE;
    float per_length = 1 / sqrtf(squared), alignment = v2_dot(side, s->direction) * per_length;
    float aside = fabsf(v2_cross(offset, side)) * per_length, beyond = dp_max(-along, along - squared) * per_length;
    if (beyond > OVERHANG || fabsf(alignment) < LIKE_DIRECTION ||
        aside >= reach_between(s, old + at, c->samples.items[at].motion))
        return NONE;
    return (candidate){{at, dp_clamp(along * per_length * per_length, 0, 1), alignment < 0},
                       aside + dp_max(beyond, 0) + (index >= c->past.living ? FADING_COST : 0) +
                           (curve->object != s->curve->object ? OTHER_OBJECT_COST : 0)};
}

static candidate search(const seeker *s, candidate best) {
    const dp_coherer *c = s->c;
    float gap = 0.75f * POINTS_AN_ENTRY * DP_POINT_SPACING;
    float reach = dp_min(reach_for(c->most_motion) + s->lag, best.cost) + 0.5f * gap;
    best.cost -= SWITCH_COST;
    DP_EACH_NEAR(entry, &c->grid, s->point->xy, reach) {
        v2 offset = v2_sub(s->point->xy, entry->xy);
        if (fabsf(v2_dot(offset, s->direction)) > gap ||
            fabsf(v2_cross(offset, s->direction)) > dp_min(reach, best.cost + 1) ||
            c->past.curves.curves.items[c->samples.items[entry->value].curve].visible != s->curve->visible)
            continue;
        candidate other = follow(s, entry->value);
        if (other.cost < best.cost) best = other;
    }
    return best;
}

static bool is_same_group(const dp_coherer *c, dp_match a, dp_match b) {
    return dp_is_matched(a) && dp_is_matched(b) && a.opposed == b.opposed &&
           c->samples.items[a.sample].curve == c->samples.items[b.sample].curve;
}

static void drop_small_groups(const dp_coherer *c, dp_match *matches, size_t count) {
    for (size_t begin = 0, end; begin < count; begin = end) {
        for (end = begin + 1; end < count && is_same_group(c, matches[begin], matches[end]);) end++;
        for (size_t i = begin; i < end && end - begin < LEAST_GROUP && 2 * (end - begin) < count; i++)
            matches[i] = NONE.match;
    }
}

static void find_matches(const dp_coherer *c, const dp_curve *curve, const dp_point *points, dp_match *matches) {
    candidate found = NONE;
    bool lags = !dp_family_of(curve->type)->structural;
    for (size_t i = 0; i < curve->count; i++) {
        seeker s = {c, curve, points + i, dp_direction_at(points, curve->count, i, 1),
                    lags && points[i].type == curve->type ? DP_MOST_LAG : 0};
        if (dp_is_matched(found.match)) {
            uint32_t at = found.match.sample, next = found.match.opposed ? at - (at > 0) : at + 1;
            found = follow(&s, c->samples.items[next].curve == c->samples.items[at].curve ? next : at);
        }
        if (!dp_is_matched(found.match) || (found.cost > CLOSE && i % POINTS_A_SEARCH == 0)) found = search(&s, found);
        matches[i] = found.match;
    }
    drop_small_groups(c, matches, curve->count);
}

static void reverse(dp_point *points, dp_match *matches, size_t begin, size_t end) {
    for (; begin + 1 < end; begin++, end--) {
        dp_point point = points[begin];
        dp_match match = matches[begin];
        points[begin] = points[end - 1], matches[begin] = matches[end - 1];
        points[end - 1] = point, matches[end - 1] = match;
    }
}

// A curve runs the way most of its past did, and a loop starts where the line that it follows began.
static void orient(const dp_coherer *c, dp_curve *curve, dp_point *points, dp_match *matches) {
    ptrdiff_t against = 0;
    for (size_t i = 0; i < curve->count; i++) against += dp_is_matched(matches[i]) ? 2 * matches[i].opposed - 1 : 0;
    if (against > 0) {
        reverse(points, matches, 0, curve->count);
        for (size_t i = 0; i < curve->count; i++) matches[i].opposed ^= 1;
        uint8_t end = curve->ends[0];
        curve->ends[0] = curve->ends[1], curve->ends[1] = end;
    }
    if (!curve->closed) return;
    size_t start = 0, last = curve->count - 1;
    float earliest = INFINITY;
    for (size_t i = 0; i < last; i++) {
        if (!dp_is_matched(matches[i])) continue;
        const dp_curve *old = c->past.curves.curves.items + c->samples.items[matches[i].sample].curve;
        float place = (float)(matches[i].sample - old->first) + matches[i].along - (float)old->count;
        if (place < earliest) earliest = place, start = i;
    }
    reverse(points, matches, 0, start), reverse(points, matches, start, last), reverse(points, matches, 0, last);
    points[last] = points[0], matches[last] = matches[0];
}

// Eq. 19. A new line moves as its nearest neighbour does.
static float motion_of(const dp_coherer *c, const dp_curve *curve, const dp_point *points, const dp_match *matches) {
    float sum = 0, count = 0;
    for (size_t i = 0; i < curve->count; i++)
        if (dp_is_matched(matches[i])) sum += c->samples.items[matches[i].sample].motion, count++;
    if (count > 0) return sum / count;
    float motion = c->mean_motion, nearest = NEIGHBOURHOOD;
    v2 middle = points[curve->count / 2].xy;
    DP_EACH_NEAR(entry, &c->grid, middle, NEIGHBOURHOOD) {
        float distance = v2_distance(middle, entry->xy);
        if (distance < nearest) nearest = distance, motion = c->samples.items[entry->value].motion;
    }
    return motion;
}

static void match_curves(void *context, size_t begin, size_t end, int worker) {
    dp_coherer *c = context;
    for (size_t index = begin; index < end; index++) {
        dp_curve *curve = c->present.curves.curves.items + index;
        dp_point *points = dp_points_of(&c->present.curves, curve);
        dp_match *matches = c->matches.items + curve->first;
        find_matches(c, curve, points, matches);
        c->motions.items[index] = motion_of(c, curve, points, matches);
        if (c->motions.items[index] >= c->weights.motion_limit) continue;
        orient(c, curve, points, matches);
        if (!dp_steady_curve(c, index, &c->workers.items[worker].rows)) c->failed = true;
    }
}

static bool index_past(dp_coherer *c) {
    const dp_curves *past = &c->past.curves;
    if (!dp_grid_reset(&c->grid, 8, past->points.count / POINTS_AN_ENTRY + 2 * past->curves.count)) return false;
    for (const dp_curve *curve = past->curves.items; curve < past->curves.items + past->curves.count; curve++)
        for (uint32_t step = 0; step < curve->count - 1 + POINTS_AN_ENTRY; step += POINTS_AN_ENTRY) {
            uint32_t at = curve->first + (step < curve->count ? step : curve->count - 1);
            if (c->samples.items[at].curve != DP_NO_MATCH)
                dp_grid_add(&c->grid, past->points.items[at].xy, (v2){0}, at);
        }
    return true;
}

static void claim_samples(dp_coherer *c) {
    for (size_t i = 0; i < c->matches.count; i++) {
        dp_match match = c->matches.items[i];
        if (!dp_is_matched(match)) continue;
        dp_sample *sample = c->samples.items + match.sample;
        sample[0].claimed = sample[1].claimed = true;
        sample[0].slip = sample[1].slip = v2_sub(c->present.curves.points.items[i].xy, dp_matched_place(c, match));
    }
}

bool dp_match_curves(dp_coherer *c) {
    const dp_curves *present = &c->present.curves;
    if (!index_past(c) || !dp_array_resize(&c->matches, present->points.count) ||
        !dp_array_resize(&c->motions, present->curves.count))
        return false;
    dp_parallel_for(c->threads, present->curves.count, CURVES_A_TASK, match_curves, c);
    claim_samples(c);
    dp_foresee_covering(c);
    return !c->failed;
}
