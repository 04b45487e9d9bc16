// Annotations lend their style to the lines that they match. Each competes only for what it sets: the one traced from
// the nearer view wins, gradually as the camera passes from one view to the other, and within one view the later.
#include "annotations/annotator.h"

static const float SAME_VIEW = 0.05f; // radians
static const float HANDOVER = 0.3f;   // of the angle between two views
// In dots.
static const float RAMP = 5;    // over which a width changes, where an annotation ends along a line
static const float STUB = 8;    // an end of a line that is left over is taken in, if it is no longer than this
static const float GROWTH = 60; // and this much more for each radian, where the line is erased

// What can be claimed: the goal's properties, with DP_GOAL_U for the whole pen, and a factor on the width.
enum { FACTOR = DP_PROPERTY_COUNT, CHANNELS };

struct dp_claim {
    uint32_t holder; // among the placed annotations, plus 1
    float held;      // 0..1
};

// Consecutive points of one curve beneath an annotation.
typedef struct stretch {
    dp_annotator *annotator;
    const dp_styling *styling;
    dp_goal *goal;
    const dp_placed *placed;
    size_t first;    // among all points
    dp_line_run run; // its distances are along the annotation
    bool backwards;
    bool ramps[2];
    bool joins[2]; // the curve ends there, and the annotation carries on along another
} stretch;

// The share of a value that the annotation gets.
static float claim(const stretch *s, size_t channel, size_t i, float presence) {
    const dp_placed *all = s->annotator->placed.items;
    struct dp_claim *c = s->annotator->claims.items + CHANNELS * (s->first + i) + channel;
    float wins = 1;
    if (c->holder) {
        const dp_placed *holder = all + c->holder - 1;
        float apart = v3_length(v3_sub(holder->sight, s->placed->sight)), band = HANDOVER * apart;
        if (apart > SAME_VIEW) wins = dp_smoothstep(-band, band, holder->angle - s->placed->angle);
    }
    float share = presence * (1 - c->held * (1 - wins));
    if (!c->holder || share >= 0.5f) c->holder = (uint32_t)(s->placed - all) + 1;
    c->held = dp_max(c->held, presence);
    return share;
}

static void blend_in(const stretch *s, size_t channel, const float *wanted, float *values) {
    const float *arcs = s->goal->arcs + s->first;
    bool ramped = channel == DP_GOAL_WIDTH || channel == FACTOR || channel == DP_GOAL_WOBBLE;
    for (size_t i = 0; i < s->run.count; i++) {
        float presence = s->placed->presence;
        if (ramped && s->ramps[0]) presence *= dp_smoothstep(0, RAMP, arcs[i] - arcs[0]);
        if (ramped && s->ramps[1]) presence *= dp_smoothstep(0, RAMP, arcs[s->run.count - 1] - arcs[i]);
        values[s->first + i] = dp_lerp(values[s->first + i], wanted[i], claim(s, channel, i, presence));
    }
}

static float pressure_at(const dp_placed *placed, float distance) {
    size_t low = 0, high = placed->count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(placed->beads[middle].distance <= distance ? &low : &high) = middle;
    }
    const dp_bead *a = placed->beads + low, *b = placed->beads + high;
    return dp_lerp(a->pressure, b->pressure,
                   dp_clamp((distance - a->distance) / (b->distance - a->distance + 1e-6f), 0, 1));
}

static void set_factor(const stretch *s, float *wanted) {
    const dp_entry *entry = s->placed->entry;
    dp_annotation_kind kind = entry->annotation.kind;
    float amount = kind == DP_ANNOTATION_EMPHASIZE ? (float)entry->annotation.amount : kind != DP_ANNOTATION_ERASE;
    for (size_t i = 0; i < s->run.count; i++) wanted[i] = amount * pressure_at(s->placed, s->run.distances[i]);
    if (entry->rule.settings[DP_SET_WEIGHT])
        dp_scale_by_value(s->styling, entry->rule.settings[DP_SET_WEIGHT], s->run, wanted);
    blend_in(s, FACTOR, wanted, s->annotator->factors.items);
}

static void set_taper(const stretch *s, float *wanted) {
    const dp_value *const *settings = s->placed->entry->rule.settings;
    const dp_value *tip = settings[DP_SET_TIP] ? settings[DP_SET_TIP] : dp_default_value(DP_SET_TIP);
    for (size_t i = 0; i < s->run.count; i++) {
        dp_line_run point = {s->run.points + i, s->run.distances + i, 1, s->run.length};
        float reach, share, from_end = dp_min(*point.distances, point.length - *point.distances);
        dp_evaluate(s->styling, settings[DP_SET_TAPER], point, &reach), dp_evaluate(s->styling, tip, point, &share);
        wanted[i] = dp_taper(share, dp_max(from_end, 0), dp_min(reach, DP_LONGEST_TAPER * point.length));
    }
    blend_in(s, DP_GOAL_TAPER, wanted, s->goal->values[DP_GOAL_TAPER]);
}

// Curves that the artist traced as one line do not taper where they meet.
static void close_joins(const stretch *s, float *wanted) {
    float *tapers = s->goal->values[DP_GOAL_TAPER];
    for (size_t i = 0; i < s->run.count; i++) wanted[i] = s->joins[2 * i >= s->run.count] ? 1 : tapers[s->first + i];
    blend_in(s, DP_GOAL_TAPER, wanted, tapers);
}

// What cannot change gradually goes over once the annotation has half a share.
static bool take_pens(const stretch *s, float *periods) {
    const dp_entry *entry = s->placed->entry;
    dp_goal *goal = s->goal;
    const dp_value *period = entry->rule.settings[DP_SET_PERIOD];
    if (period) dp_evaluate(s->styling, period, s->run, periods);
    uint32_t old = UINT32_MAX;
    for (size_t i = 0; i < s->run.count; i++) {
        uint32_t *chosen = goal->pen_of.items + s->first + i;
        if (claim(s, DP_GOAL_U, i, s->placed->presence) < 0.5f) continue;
        if (*chosen != old) {
            dp_pen pen = goal->pens.list.items[old = *chosen];
            dp_pen_apply(&pen, &entry->rule);
            pen.annotation = entry->annotation.id, pen.backwards = s->backwards;
            if (!dp_array_push(&goal->pens.list, pen)) return false;
        }
        *chosen = goal->pens.list.count - 1;
        if (period) goal->values[DP_GOAL_U][s->first + i] = periods[i];
    }
    return true;
}

static bool restyle_stretch(const stretch *s, float *scratch) {
    const dp_entry *entry = s->placed->entry;
    for (int which = 0; which < DP_SET_PERIOD; which++) {
        if (!entry->rule.settings[which]) continue;
        dp_evaluate(s->styling, entry->rule.settings[which], s->run, scratch);
        blend_in(s, which, scratch, s->goal->values[which]);
    }
    set_factor(s, scratch);
    if (entry->rule.settings[DP_SET_TAPER])
        set_taper(s, scratch);
    else if (s->joins[0] || s->joins[1])
        close_joins(s, scratch);
    return entry->annotation.kind == DP_ANNOTATION_ERASE || take_pens(s, scratch);
}

// Places among a curve's points. On a loop they count on past its ends.
typedef struct range {
    long low, high;
} range;

static range range_of(const dp_curve *curve, const dp_bead *first, const dp_bead *last, bool *backwards) {
    long at = first->point;
    range covered = {at, at};
    for (const dp_bead *bead = first; bead < last; bead++) {
        at += dp_points_between(curve, bead->point, bead[1].point);
        covered = (range){at < covered.low ? at : covered.low, at > covered.high ? at : covered.high};
    }
    *backwards = at < (long)first->point;
    return covered;
}

// An erasure ramps outside what was traced. No annotation leaves a stub at the end of a line.
static range widened(const dp_placed *placed, const dp_curve *curve, range covered) {
    bool erases = placed->entry->annotation.kind == DP_ANNOTATION_ERASE;
    long last = (long)curve->count - 1;
    float step = placed->beads[placed->count - 1].distance / (float)placed->count,
          per_dot = (float)last / curve->length;
    long margin = erases ? (long)dp_min(RAMP * per_dot + 1, (float)last) : 0;
    long stub = (long)dp_min((STUB + step + (erases ? GROWTH * placed->angle : 0)) * per_dot, (float)last);
    covered.low -= margin, covered.high += margin;
    if (curve->closed) return covered.high - covered.low + stub >= last ? (range){0, last} : covered;
    return (range){covered.low <= stub ? 0 : covered.low, covered.high >= last - stub ? last : covered.high};
}

static bool meets(const dp_placed *placed, const dp_curves *curves, const dp_bead *bead, ptrdiff_t step) {
    size_t next = (size_t)(bead - placed->beads + step);
    if (next >= placed->count || bead[step].curve == DP_UNMATCHED) return false;
    return v2_distance(dp_point_under(curves, bead)->xy, dp_point_under(curves, bead + step)->xy) < 2 * STUB;
}

static bool restyle_run(stretch s, const dp_curves *curves, const dp_bead *first, const dp_bead *last) {
    const dp_curve *curve = curves->curves.items + first->curve;
    range traced = range_of(curve, first, last, &s.backwards), covered = widened(s.placed, curve, traced);
    long end = (long)curve->count - 1;
    bool joined[2] = {meets(s.placed, curves, first, -1), meets(s.placed, curves, last, 1)};
    bool whole = covered.high - covered.low == end;
    if (!dp_array_reserve(&s.annotator->scratch, 2 * (size_t)curve->count)) return false;
    float *distances = s.annotator->scratch.items;
    s.run.length = dp_max(s.placed->beads[s.placed->count - 1].distance, 1e-3f), s.run.distances = distances;
    // A range that crosses the seam of a loop is two stretches.
    for (long turn = curve->closed ? -end : 0; turn <= (curve->closed ? end : 0); turn += end) {
        long low = covered.low > turn ? covered.low : turn,
             high = covered.high < turn + end ? covered.high : turn + end;
        if (low >= high) continue;
        s.first = curve->first + (size_t)(low - turn);
        s.run.points = curves->points.items + s.first, s.run.count = (size_t)(high - low + 1);
        s.ramps[0] = !whole && low > turn, s.ramps[1] = !whole && high < turn + end;
        s.joins[0] = !curve->closed && low == 0 && joined[s.backwards];
        s.joins[1] = !curve->closed && high == end && joined[!s.backwards];
        for (long at = low; at <= high; at++) {
            long along = curve->closed && whole ? ((at - traced.low) % end + end) % end : at - traced.low;
            float t = dp_clamp((float)along / dp_max((float)(traced.high - traced.low), 1), 0, 1);
            distances[at - low] = dp_lerp(first->distance, last->distance, s.backwards ? 1 - t : t);
        }
        if (!restyle_stretch(&s, distances + curve->count)) return false;
    }
    return true;
}

static bool restyle_under(stretch s, const dp_curves *curves) {
    dp_bead *beads = s.placed->beads;
    size_t count = s.placed->count;
    if (!dp_match_stroke(&s.annotator->matcher, s.styling->view, curves, beads, count, 0)) return false;
    for (size_t first = 0, last; first < count; first = last + 1) {
        for (last = first; last + 1 < count && dp_run_on(curves, beads + last, beads + last + 1);) last++;
        if (beads[first].curve != DP_UNMATCHED && !restyle_run(s, curves, beads + first, beads + last)) return false;
    }
    return true;
}

bool dp_restyle(void *context, const dp_styling *styling, const dp_curves *curves, dp_goal *goal) {
    dp_annotator *annotator = context;
    size_t count = curves->points.count;
    if (!annotator->placed.count || !count) return true;
    if (!dp_array_resize(&annotator->claims, CHANNELS * count) || !dp_array_resize(&annotator->factors, count) ||
        !dp_matcher_reset(&annotator->matcher, curves))
        return false;
    memset(annotator->claims.items, 0, CHANNELS * count * sizeof(struct dp_claim));
    // Added lines have no width but what their annotations give them, and so fade with those.
    for (const dp_curve *curve = curves->curves.items; curve < curves->curves.items + curves->curves.count; curve++)
        for (size_t i = 0; i < curve->count; i++) annotator->factors.items[curve->first + i] = !curve->added;
    for (size_t i = 0; i < annotator->placed.count; i++) {
        stretch s = {.annotator = annotator, .styling = styling, .goal = goal, .placed = annotator->placed.items + i};
        if (!dp_is_region(s.placed->entry->annotation.kind) && !restyle_under(s, curves)) return false;
    }
    for (size_t i = 0; i < count; i++) goal->values[DP_GOAL_WIDTH][i] *= annotator->factors.items[i];
    return true;
}
