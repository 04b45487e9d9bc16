#include "style/goal.h"

#include "style/noise.h"

#include <string.h>

_Static_assert((int)DP_GOAL_OVERSHOOT == DP_SET_OVERSHOOT && (int)DP_GOAL_U == DP_SET_PERIOD, "numbered alike");
_Static_assert(DP_SET_TIP + DP_END_MERGED == DP_SET_TIP_MERGED, "a tip for each kind of end");

enum { NOISE_PERIODS = 64 }; // over which the starts of curves are scattered

static const dp_pen *pen_at(const dp_goal *goal, size_t point) {
    return goal->pens.list.items + goal->pen_of.items[point];
}

static bool apply_rules(dp_goal *goal, const dp_styling *styling, const dp_curve *curve, const dp_point *points) {
    const float *arcs = goal->arcs + curve->first;
    for (size_t begin = 0, end; begin < curve->count; begin = end) {
        uint32_t chosen;
        end = begin + dp_choose_pen(&goal->pens, styling, curve, points, begin, &chosen);
        if (end == begin) return false;
        for (size_t i = begin; i < end; i++) goal->pen_of.items[curve->first + i] = chosen;
        size_t first = curve->first + begin;
        const dp_pen *pen = pen_at(goal, first);
        dp_line_run run = {points + begin, arcs + begin, end - begin, arcs[curve->count - 1]};
        for (int which = 0; which <= DP_SET_PERIOD; which++)
            dp_evaluate(styling, pen->settings[which], run, goal->values[which] + first);
        for (size_t k = 0; k < pen->weight_count; k++)
            dp_scale_by_value(styling, goal->pens.weights.items[pen->first_weight + k], run,
                              goal->values[DP_GOAL_WIDTH] + first);
    }
    return true;
}

// A loop first goes round once to settle.
void dp_ease(const dp_curve *curve, const float *arcs, float reach, float *values) {
    size_t last = curve->count - 1;
    for (int backwards = 0; backwards < 2; backwards++) {
        float value = values[backwards ? last : 0];
        for (int settling = curve->closed; settling >= 0; settling--)
            for (size_t step = 1; step <= last; step++) {
                size_t i = backwards ? last - step : step;
                float distance = fabsf(arcs[i] - arcs[backwards ? i + 1 : i - 1]);
                value = dp_lerp(value, values[i], distance / (distance + reach));
                if (!settling) values[i] = value;
            }
        if (curve->closed) values[backwards ? last : 0] = value;
    }
}

static void ease_curve(dp_goal *goal, const dp_curve *curve) {
    static const dp_property EASED[] = {DP_GOAL_WIDTH, DP_GOAL_OPACITY, DP_GOAL_BLEND, DP_GOAL_WOBBLE};
    float reach = dp_pen_number(pen_at(goal, curve->first), DP_SET_EASE);
    for (size_t k = 0; k < DP_COUNT_OF(EASED) && reach > 0; k++) {
        float *values = goal->values[EASED[k]] + curve->first;
        int varies = 0;
        for (size_t i = 1; i < curve->count; i++) varies |= values[i] != values[0];
        if (varies) dp_ease(curve, goal->arcs + curve->first, reach, values);
    }
}

static void taper_curve(dp_goal *goal, const dp_styling *styling, const dp_curve *curve, const dp_point *points) {
    const float *arcs = goal->arcs + curve->first;
    float *tapers = goal->values[DP_GOAL_TAPER] + curve->first;
    size_t last = curve->count - 1;
    for (size_t i = 0; i <= last; i++) tapers[i] = 1;
    if (curve->closed || styling->request->options->raw) return;
    for (int end = 0; end < 2; end++) {
        size_t at = end ? last : 0;
        const dp_pen *pen = pen_at(goal, curve->first + at);
        dp_line_run tip_point = {points + at, arcs + at, 1, arcs[last]};
        float reach, tip;
        dp_evaluate(styling, pen->settings[DP_SET_TAPER], tip_point, &reach);
        dp_evaluate(styling, pen->settings[DP_SET_TIP + curve->ends[end]], tip_point, &tip);
        reach = dp_min(reach, DP_LONGEST_TAPER * arcs[last]);
        for (size_t i = at; i <= last && fabsf(arcs[i] - arcs[at]) < reach; i = end ? i - 1 : i + 1)
            tapers[i] *= dp_taper(tip, fabsf(arcs[i] - arcs[at]), reach);
    }
}

// Rounding keeps the start the same from one machine's arithmetic to another's.
static float first_coordinate(const dp_styling *styling, const dp_pen *pen, v3 place) {
    bool generated = pen->textures && pen->textures->generated;
    if (!generated && !dp_pen_is_freehand(pen)) return 0;
    uint32_t seed = dp_mix(styling->style->seed, (uint32_t)lrintf(place.x * 200));
    seed = dp_mix(seed, (uint32_t)lrintf(place.y * 200));
    float start = NOISE_PERIODS * dp_chance(seed, (uint32_t)lrintf(place.z * 200));
    return generated ? start : floorf(start);
}

// A loop holds whole periods, and a dashed line ends on a dash.
static void count_periods(dp_goal *goal, const dp_styling *styling, const dp_curve *curve, const dp_point *points) {
    const float *arcs = goal->arcs + curve->first;
    float *u = goal->values[DP_GOAL_U] + curve->first;
    size_t last = curve->count - 1;
    double sum = 0;
    for (size_t i = 0; i <= last; i++) {
        float period = dp_max(u[i], 1);
        u[i] = (float)sum;
        if (i < last) sum += (arcs[i + 1] - arcs[i]) / period;
    }
    float periods = u[last], dash = dp_pen_dash(pen_at(goal, curve->first + last));
    if (curve->closed) periods = dp_max(roundf(periods), 1);
    if (!curve->closed && dash < 1) periods = dp_max(roundf(periods - dash), 0) + dash;
    float start = first_coordinate(styling, pen_at(goal, curve->first), points->xyz), stretch = periods / u[last];
    for (size_t i = 0; i < last; i++) u[i] = start + stretch * u[i];
    u[last] = start + periods;
}

bool dp_find_goal(dp_goal *goal, const dp_styling *styling, const dp_curves *curves, const dp_goal_editor *editor) {
    size_t count = curves->points.count;
    if (!dp_array_reserve(&goal->memory, (DP_PROPERTY_COUNT + 2) * count + 1) || !dp_array_resize(&goal->pen_of, count))
        return false;
    goal->arcs = goal->memory.items;
    for (int which = 0; which < DP_PROPERTY_COUNT; which++) goal->values[which] = goal->arcs + (which + 1) * count;
    goal->seams = memset(goal->arcs + (DP_PROPERTY_COUNT + 1) * count, 0, count * sizeof(float));
    dp_pen_set_reset(&goal->pens, styling->style);

    for (size_t c = 0; c < curves->curves.count; c++) {
        const dp_curve *curve = curves->curves.items + c;
        const dp_point *points = dp_points_of(curves, curve);
        float *arcs = goal->arcs + curve->first;
        arcs[0] = 0;
        for (size_t i = 1; i < curve->count; i++) arcs[i] = arcs[i - 1] + v2_distance(points[i - 1].xy, points[i].xy);
        if (!apply_rules(goal, styling, curve, points)) return false;
        ease_curve(goal, curve);
        taper_curve(goal, styling, curve, points);
    }
    if (editor && !editor->edit(editor->context, styling, curves, goal)) return false;
    for (size_t c = 0; c < curves->curves.count; c++)
        count_periods(goal, styling, curves->curves.items + c, dp_points_of(curves, curves->curves.items + c));
    return true;
}

void dp_goal_free(dp_goal *goal) {
    dp_array_free(&goal->memory), dp_array_free(&goal->pen_of);
    dp_pen_set_free(&goal->pens);
}
