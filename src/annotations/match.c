#include "annotations/match.h"

#include "lines/families.h"

// How far a line may lie from where it was traced, as a share of the diagonal: at least, and for each radian of turn.
static const float LEAST_REACH = 0.004f, DRIFT = 0.014f, SUGGESTIVE_DRIFT = 0.05f;
static const float LEAST_REACH_DOTS = 3;
// A contour rolls over its form, by this many girths a radian, and mostly along the line of sight.
static const float ROLL = 0.9f, ROLL_DEPTH_SHARE = 0.22f;
static const float PAGE_SLACK = 6; // dots by which fairing moves a line off its place on the model

// Costs for each bead. Lying at the end of its reach costs 1.
static const float UNMATCHED = 1, CROSSWISE = 1.2f, OTHER_FAMILY = 0.55f, TOO_SHALLOW = 0.8f;
// Costs for each change.
static const float LIFTING = 0.5f, NEXT_CURVE = 0.4f, JUMP = 3;

enum { MOST_CHOICES = 7 };

struct dp_page_box {
    v2 low, high;
};

typedef struct choice {
    uint32_t curve, point;
    float cost; // of the best way to come this far
    int before;
} choice;

// A bead's. The first is to stay unmatched.
struct dp_choices {
    choice items[MOST_CHOICES];
    int count;
};

typedef struct search {
    const dp_bead *bead;
    v2 direction;
    v3 sight;
    float own_reach, other_reach; // in the world, for lines of its family and of others
    float page_reach;
    bool on_page;
} search;

static void widen(struct dp_page_box *box, v2 xy, float margin) {
    box->low = (v2){dp_min(box->low.x, xy.x - margin), dp_min(box->low.y, xy.y - margin)};
    box->high = (v2){dp_max(box->high.x, xy.x + margin), dp_max(box->high.y, xy.y + margin)};
}

static struct dp_page_box empty_box(void) {
    return (struct dp_page_box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

static bool overlap(struct dp_page_box a, struct dp_page_box b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

bool dp_matcher_reset(dp_matcher *matcher, const dp_curves *curves) {
    if (!dp_array_resize(&matcher->boxes, curves->curves.count) ||
        !dp_array_reserve(&matcher->near, curves->curves.count))
        return false;
    for (size_t c = 0; c < curves->curves.count; c++) {
        const dp_curve *curve = curves->curves.items + c;
        struct dp_page_box box = empty_box();
        for (size_t i = 0; i < curve->count && curve->visible; i++) widen(&box, dp_points_of(curves, curve)[i].xy, 0);
        matcher->boxes.items[c] = box;
    }
    return true;
}

void dp_matcher_free(dp_matcher *matcher) {
    dp_array_free(&matcher->boxes), dp_array_free(&matcher->near), dp_array_free(&matcher->choices);
}

// A far longer step to one side is a gap in the stroke, and says nothing of its direction.
static v2 direction_of(const dp_bead *beads, size_t count, size_t at) {
    v2 in = {0, 0}, out = in;
    if (at > 0 && beads[at - 1].usable) in = v2_sub(beads[at].xy, beads[at - 1].xy);
    if (at + 1 < count && beads[at + 1].usable) out = v2_sub(beads[at + 1].xy, beads[at].xy);
    float before = v2_length(in), after = v2_length(out);
    return v2_unit(before > 4 * after && after > 0 ? out : after > 4 * before && before > 0 ? in : v2_add(in, out));
}

static search search_for(const dp_view *view, const dp_bead *beads, size_t count, size_t at, float page_reach) {
    const dp_bead *bead = beads + at;
    search s = {bead, direction_of(beads, count, at), .page_reach = page_reach, .on_page = page_reach > 0};
    if (s.on_page) return s;
    const dp_family *family = dp_family_of(bead->family);
    float dot = dp_dot_size(view, bead->xyz), least = dp_max(LEAST_REACH, LEAST_REACH_DOTS * dot);
    float drift = family->sign != 0 ? SUGGESTIVE_DRIFT : DRIFT;
    if (bead->family == DP_LINE_CONTOUR)
        drift += ROLL * bead->girth;
    else if (family->structural || family->fixed)
        drift = 0;
    s.sight = dp_toward_eye(view, bead->xyz);
    s.own_reach = least + drift * bead->angle, s.other_reach = least + dp_min(drift, DRIFT) * bead->angle;
    s.page_reach = s.own_reach / dot + PAGE_SLACK;
    return s;
}

// The square of the distance, in reaches; then what speaks against the point being of the same line.
static float cost_on_model(const search *s, const dp_point *point) {
    const dp_bead *bead = s->bead;
    v3 offset = v3_sub(point->xyz, bead->xyz);
    float squared = v3_dot(offset, offset), depth = v3_dot(offset, s->sight);
    bool occludes = dp_measures_depth(point->type) && point->strength > 2 * DP_SHALLOW_STEP;
    if (point->type != bead->family)
        return occludes && !dp_family_of(bead->family)->structural // a wrinkle never claims the edge of a form
                   ? INFINITY
                   : squared / (s->other_reach * s->other_reach) + OTHER_FAMILY;
    if (bead->family != DP_LINE_CONTOUR) return squared / (s->own_reach * s->own_reach);
    squared -= (1 - ROLL_DEPTH_SHARE * ROLL_DEPTH_SHARE) * depth * depth;
    return squared / (s->own_reach * s->own_reach) +
           TOO_SHALLOW * (1 - dp_smoothstep(0, 0.5f * bead->girth + 1e-6f, point->strength + 1e-6f));
}

static void offer(struct dp_choices *choices, choice offered) {
    int worst = 1;
    for (int k = 2; k < choices->count; k++)
        if (choices->items[k].cost > choices->items[worst].cost) worst = k;
    if (choices->count < MOST_CHOICES)
        choices->items[choices->count++] = offered;
    else if (offered.cost < choices->items[worst].cost)
        choices->items[worst] = offered;
}

// Offers the nearest point of each stretch of the curve that comes within reach.
static void search_curve(const search *s, const dp_curves *curves, uint32_t index, struct dp_choices *choices) {
    const dp_curve *curve = curves->curves.items + index;
    const dp_point *points = dp_points_of(curves, curve);
    choice best = {index, 0, INFINITY, 0};
    for (size_t i = 0; i <= curve->count; i++) {
        float apart = i < curve->count ? v2_distance(points[i].xy, s->bead->xy) : 0, cost = INFINITY;
        if (i < curve->count && apart < s->page_reach)
            cost = s->on_page ? apart * apart / (s->page_reach * s->page_reach) : cost_on_model(s, points + i);
        if (cost < best.cost && cost < UNMATCHED) best.cost = cost, best.point = i;
        if (best.cost < UNMATCHED && cost > dp_min(best.cost + 0.3f, UNMATCHED)) {
            float sine = v2_cross(s->direction, dp_direction_at(points, curve->count, best.point, 3));
            best.cost += CROSSWISE * sine * sine;
            offer(choices, best);
            // The next stretch begins where the cost falls again.
            for (; !s->on_page && i + 1 < curve->count && cost < UNMATCHED && cost_on_model(s, points + i + 1) > cost;
                 i++)
                cost = cost_on_model(s, points + i + 1);
            best.cost = INFINITY;
        }
        if (apart > s->page_reach)
            i += (size_t)dp_min((apart - s->page_reach) / (3 * DP_POINT_SPACING), curve->count - 1 - i);
    }
}

static float slack_between(const dp_bead *a, const dp_bead *b) {
    return 3 * v2_distance(a->xy, b->xy) + 8 + 50 * a->angle;
}

static bool stay_on_curve(const dp_curves *curves, choice from, choice to, float slack) {
    const dp_curve *curve = curves->curves.items + from.curve;
    float spacing = curve->length / (float)(curve->count - 1);
    return from.curve == to.curve && (float)labs(dp_points_between(curve, from.point, to.point)) * spacing <= slack;
}

bool dp_run_on(const dp_curves *curves, const dp_bead *a, const dp_bead *b) {
    return a->curve != DP_UNMATCHED &&
           stay_on_curve(curves, (choice){.curve = a->curve, .point = a->point},
                         (choice){.curve = b->curve, .point = b->point}, slack_between(a, b));
}

static v2 place_of(const dp_curves *curves, choice chosen) {
    return dp_points_of(curves, curves->curves.items + chosen.curve)[chosen.point].xy;
}

static float cost_of_change(const dp_curves *curves, const dp_bead *a, choice from, choice to) {
    if (from.curve == DP_UNMATCHED || to.curve == DP_UNMATCHED) return from.curve == to.curve ? 0 : LIFTING;
    if (stay_on_curve(curves, from, to, slack_between(a, a + 1))) return 0;
    v2 step = v2_sub(place_of(curves, to), place_of(curves, from));
    return v2_distance(step, v2_sub(a[1].xy, a->xy)) < PAGE_SLACK + 10 * a->angle ? NEXT_CURVE : JUMP;
}

static void link_choices(const dp_curves *curves, const dp_bead *before, const struct dp_choices *from,
                         struct dp_choices *to) {
    for (choice *here = to->items; here < to->items + to->count; here++) {
        float least = INFINITY;
        for (int k = 0; k < from->count; k++) {
            float cost = from->items[k].cost + cost_of_change(curves, before, from->items[k], *here);
            if (cost < least) least = cost, here->before = k;
        }
        here->cost += least;
    }
}

static void list_near_curves(dp_matcher *matcher, const dp_view *view, const dp_bead *beads, size_t count,
                             float page_reach) {
    struct dp_page_box box = empty_box();
    for (size_t i = 0; i < count; i++)
        if (beads[i].usable) widen(&box, beads[i].xy, search_for(view, beads, count, i, page_reach).page_reach);
    matcher->near.count = 0;
    for (size_t c = 0; c < matcher->boxes.count; c++)
        if (overlap(box, matcher->boxes.items[c])) matcher->near.items[matcher->near.count++] = c;
}

bool dp_match_stroke(dp_matcher *matcher, const dp_view *view, const dp_curves *curves, dp_bead *beads, size_t count,
                     float page_reach) {
    if (!count) return true;
    if (!dp_array_resize(&matcher->choices, count)) return false;
    list_near_curves(matcher, view, beads, count, page_reach);
    struct dp_choices *choices = matcher->choices.items;
    for (size_t i = 0; i < count; i++) {
        choices[i] = (struct dp_choices){{{DP_UNMATCHED, 0, UNMATCHED, 0}}, 1};
        if (beads[i].usable) {
            search s = search_for(view, beads, count, i, page_reach);
            struct dp_page_box box = empty_box();
            widen(&box, beads[i].xy, s.page_reach);
            for (const uint32_t *c = matcher->near.items; c < matcher->near.items + matcher->near.count; c++)
                if (overlap(box, matcher->boxes.items[*c])) search_curve(&s, curves, *c, choices + i);
        }
        if (i > 0) link_choices(curves, beads + i - 1, choices + i - 1, choices + i);
    }
    int at = 0;
    for (int k = 1; k < choices[count - 1].count; k++)
        if (choices[count - 1].items[k].cost < choices[count - 1].items[at].cost) at = k;
    for (size_t i = count; i-- > 0; at = choices[i].items[at].before)
        beads[i].curve = choices[i].items[at].curve, beads[i].point = choices[i].items[at].point;
    return true;
}
