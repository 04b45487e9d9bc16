// Eq. 10, as in the paper's appendix:  (wAI + wTC1 + wTC2 + wSC2 D^T D) p = wAI g + wTC1 p1 + wTC2 (2 p1 - p2).
// The three terms in time pull towards their weighted mean, so it is one smoothing of that mean.
#include "coherence/solver.h"

// A change at one point dies away to a millionth within this many smoothing lengths.
static const double LOOP_LEAD = 20;
static const float UNCHANGED = 1e-5f;

// The paper prints wMC = d / dmax, the reverse of what its text and figure 8 say. Smoothing vanishes at both extremes,
// so that nothing changes at rest and the goal is met past the limit.
dp_energy dp_energy_at(const dp_coherence_weights *weights, float motion) {
    double haste = fmin(motion / weights->motion_limit, 1), coherence = 1 - haste;
    return (dp_energy){haste * weights->goal, coherence * weights->speed, coherence * weights->acceleration,
                       4 * haste * coherence * weights->smoothness};
}

// One property, with eq. 12 applied.
typedef struct lane {
    dp_property property;
    double acceleration, total;
} lane;

// False if the property already is at its goal, and has been.
static bool needs_solving(const dp_style_problem *p, size_t count, dp_property k, lane *out) {
    float distance = 0, unrest = 0, scale = 1; // eq. 12 takes values from 0 to 1
    for (size_t i = 0; i < count; i++) {
        float goal = p->values[k][i], last = p->history[i].last[k];
        distance += fabsf(goal - last);
        unrest = dp_max(unrest, dp_max(fabsf(goal - last), fabsf(last - p->history[i].before[k])));
        scale = dp_max(scale, dp_max(goal, last));
    }
    if (k == DP_GOAL_U) scale = 1;
    double acceleration = p->energy.acceleration * (distance / scale / (float)count);
    *out = (lane){k, acceleration, p->energy.goal + p->energy.speed + acceleration};
    return unrest > UNCHANGED;
}

static bool solve_lanes(const dp_style_problem *p, size_t count, lane a, lane b, dp_banded_rows *scratch) {
    const dp_energy *e = &p->energy;
    size_t lead = p->closed ? 4 + (size_t)(LOOP_LEAD * pow(e->smoothness / fmin(a.total, b.total), 0.25)) : 0;
    if (!dp_array_resize(scratch, count + 2 * lead)) return false;
    d2 total = {a.total, b.total}, acceleration = {a.acceleration, b.acceleration};
    d2 of_goal = e->goal / total, of_speed = acceleration / total;
    float *first = p->values[a.property], *second = p->values[b.property];
    for (size_t row = 0; row < scratch->count; row++) {
        size_t i = dp_value_in_row(row, count, lead);
        const dp_history *h = p->history + i;
        d2 goal = {first[i], second[i]}, last = {h->last[a.property], h->last[b.property]},
           before = {h->before[a.property], h->before[b.property]};
        scratch->items[row].weight = total;
        scratch->items[row].value = last + of_goal * (goal - last) + of_speed * (last - before);
    }
    dp_solve_banded(scratch->items, scratch->count, e->smoothness);
    for (size_t i = 0; i < p->count; i++) {
        d2 value = scratch->items[lead + (i < count ? i : 0)].value;
        first[i] = (float)value[0], second[i] = (float)value[1];
    }
    return true;
}

bool dp_solve_style(const dp_style_problem *p, dp_banded_rows *scratch) {
    if (p->energy.speed + p->energy.acceleration + p->energy.smoothness == 0) return true;
    size_t count = p->count - p->closed, used = 0;
    lane lanes[DP_PROPERTY_COUNT];
    for (int k = 0; k < DP_PROPERTY_COUNT; k++) {
        if (!p->values[k]) continue;
        if (p->energy.goal > 0)
            used += needs_solving(p, count, k, lanes + used);
        else // at rest, where eq. 10 alone would coast on
            for (size_t i = 0; i < p->count; i++) p->values[k][i] = p->history[i].last[k];
    }
    for (size_t k = 0; k < used; k += 2)
        if (!solve_lanes(p, count, lanes[k], lanes[k + 1 < used ? k + 1 : k], scratch)) return false;
    return true;
}
