#include "style/hand.h"

#include "style/noise.h"

static const float CORNER = 0.72f; // the cosine of a turn that a hand shoots past
static const float LEAST_GESTURE = 12;
static const float COVERED_OVERSHOOT = 0.35f; // more would read as a line in front of what covers it
static const float LONGEST_OVERSHOOT = 0.3f;  // of a gesture
static const float REPEAT_WIDTH = 0.68f, REPEAT_OPACITY = 0.8f;
enum { CHORD = 4 };         // touches over which a direction is taken
enum { SEAM_TOUCHES = 18 }; // to each side of a seam
enum { SALT_LIFT = 1, SALT_X, SALT_Y, SALT_PRESSURE, SALT_OVERSHOOT };

// A touch's place in the noise, in dots.
static float travel(const dp_hand *hand, const dp_touch *touch) {
    const dp_value *period = hand->pen->settings[DP_SET_PERIOD];
    return touch->values[DP_TOUCH_U] * (period->count ? dp_default_value(DP_SET_PERIOD) : period)->base;
}

static uint32_t salted(const dp_hand *hand, uint32_t salt) {
    return dp_mix(dp_mix(hand->seed, (uint32_t)hand->pass), salt);
}

// The hand lifts once, at a chance place, in each stretch of the length `lift`.
static uint32_t lifts_before(const dp_hand *hand, const dp_touch *touch) {
    float lift = dp_pen_number(hand->pen, DP_SET_LIFT);
    if (lift == 0) return 0;
    float x = travel(hand, touch) / dp_max(lift, 2 * LEAST_GESTURE) + 0.5f * (float)hand->pass, whole = floorf(x);
    uint32_t stretch = (uint32_t)(int64_t)whole;
    return stretch + (x - whole > 0.2f + 0.6f * dp_chance(salted(hand, SALT_LIFT), stretch));
}

static float straightness(const dp_touch *touch) {
    return v2_dot(v2_unit(v2_sub(touch->xy, touch[-CHORD].xy)), v2_unit(v2_sub(touch[CHORD].xy, touch->xy)));
}

static bool is_corner(const dp_hand *hand, size_t at) {
    const dp_touch *touch = hand->touches + at;
    if (touch->overshoot <= 0 || at <= CHORD || at + CHORD + 1 >= hand->count) return false;
    float here = straightness(touch);
    return here < CORNER && here < straightness(touch - 1) && here <= straightness(touch + 1);
}

size_t dp_gesture_end(const dp_hand *hand, size_t begin) {
    const dp_touch *touches = hand->touches;
    size_t last = hand->count - 1;
    uint32_t lifts = lifts_before(hand, touches + begin);
    for (size_t i = begin + 1; i < last && touches[last].arc - touches[i].arc >= LEAST_GESTURE; i++) {
        if (touches[i].arc - touches[begin].arc < LEAST_GESTURE)
            lifts = lifts_before(hand, touches + i);
        else if (lifts_before(hand, touches + i) != lifts || is_corner(hand, i))
            return i;
    }
    return last;
}

// From -1 to 1: a slow wave with a quicker tremor on it.
static float waver(uint32_t seed, float waves) {
    return 1.6f * dp_noise(seed, waves, 0) + 0.4f * dp_noise(~seed, 2.7f * waves, 0) - 1;
}

static void move_by_hand(const dp_hand *hand, uint32_t gesture, dp_touch *touch) {
    const dp_pen *pen = hand->pen;
    float waves = travel(hand, touch) / dp_pen_number(pen, DP_SET_WAVELENGTH);
    if (touch->wobble > 0) {
        v2 drift = {waver(dp_mix(gesture, SALT_X), waves), waver(dp_mix(gesture, SALT_Y), waves)};
        touch->xy = v2_step(touch->xy, drift, touch->wobble);
    }
    float pressure = waver(dp_mix(gesture, SALT_PRESSURE), waves), *values = touch->values;
    values[DP_TOUCH_WIDTH] *= (1 + dp_pen_number(pen, DP_SET_SWELL) * pressure) * (hand->pass ? REPEAT_WIDTH : 1);
    values[DP_TOUCH_BLEND] = dp_clamp(values[DP_TOUCH_BLEND] - dp_pen_number(pen, DP_SET_DRY) * pressure, 0, 1);
    if (hand->pass) values[DP_TOUCH_OPACITY] *= REPEAT_OPACITY;
}

// Across a seam the hand passes gradually from one stretch of its noise to the other, and the texture runs forwards.
static void heal_seams(const dp_hand *hand, uint32_t gesture, const dp_touch *plain, dp_touch *moved, size_t count) {
    float skipped = 0;
    for (size_t seam = 1; seam < count; seam++) {
        float jump = plain[seam].seam;
        if (jump != 0) skipped += floorf(plain[seam].values[DP_TOUCH_U] - plain[seam - 1].values[DP_TOUCH_U]);
        moved[seam].values[DP_TOUCH_U] -= skipped;
        if (jump == 0) continue;
        for (size_t i = seam > SEAM_TOUCHES ? seam - SEAM_TOUCHES : 0; i < count && i < seam + SEAM_TOUCHES; i++) {
            dp_touch other = plain[i], *touch = moved + i;
            other.values[DP_TOUCH_U] += i < seam ? jump : -jump;
            move_by_hand(hand, gesture, &other);
            float share = dp_smoothstep(SEAM_TOUCHES, -SEAM_TOUCHES, fabsf((float)i + 0.5f - (float)seam));
            touch->xy = v2_lerp(touch->xy, other.xy, share);
            for (int k = 0; k < DP_TOUCH_U; k++) touch->values[k] = dp_lerp(touch->values[k], other.values[k], share);
        }
    }
}

// Spreads the gap between a loop's ends along it. Their widths meet over the last stretch alone.
static void close_loop(dp_touch *touches, size_t count) {
    const dp_touch first = touches[0], last = touches[count - 1];
    float widening = last.values[DP_TOUCH_WIDTH] > 0 ? first.values[DP_TOUCH_WIDTH] / last.values[DP_TOUCH_WIDTH] : 1;
    float blend = dp_min(40, last.arc - first.arc); // dots
    for (dp_touch *touch = touches; touch < touches + count; touch++) {
        float t = (touch->arc - first.arc) / (last.arc - first.arc);
        touch->xy = v2_step(touch->xy, v2_sub(first.xy, last.xy), t);
        touch->values[DP_TOUCH_WIDTH] *=
            dp_lerp(1, dp_min(widening, 4), dp_smoothstep(last.arc - blend, last.arc, touch->arc));
    }
    touches[count - 1].xy = first.xy;
}

static float overshoot_at(const dp_hand *hand, size_t at, float length) {
    const dp_touch *touch = hand->touches + at;
    bool covered = (at == 0 && hand->covered[0]) || (at == hand->count - 1 && hand->covered[1]);
    float chance = dp_noise(salted(hand, SALT_OVERSHOOT), travel(hand, touch) / 30, 0);
    return dp_min(touch->overshoot * (0.45f + 1.1f * chance), LONGEST_OVERSHOOT * length) *
           (covered ? COVERED_OVERSHOOT : 1);
}

// Carries straight on from `end`, away from `inner`, thinning as the hand rises. `step` is 1 or -1.
static void shoot_past(dp_touch *end, const dp_touch *inner, ptrdiff_t step, float length) {
    v2 direction = v2_unit(v2_sub(end->xy, inner->xy));
    float periods_a_dot =
        (end->values[DP_TOUCH_U] - inner->values[DP_TOUCH_U]) / dp_max(fabsf(end->arc - inner->arc), 0.01f);
    for (int k = 1; k <= DP_OVERSHOOT_TOUCHES; k++) {
        float t = (float)k / DP_OVERSHOOT_TOUCHES;
        dp_touch *touch = end + k * step;
        *touch = *end;
        touch->xy = v2_step(end->xy, direction, t * length), touch->arc += (float)step * t * length;
        touch->values[DP_TOUCH_U] += periods_a_dot * t * length;
        touch->values[DP_TOUCH_WIDTH] *= 1 - 0.7f * t * t;
    }
}

size_t dp_draw_gesture(const dp_hand *hand, size_t begin, size_t last, dp_touch *out) {
    size_t count = last + 1 - begin, chord = count > CHORD ? CHORD : count - 1;
    float length = hand->touches[last].arc - hand->touches[begin].arc;
    bool loop = hand->closed && count == hand->count;
    float before = loop ? 0 : overshoot_at(hand, begin, length), after = loop ? 0 : overshoot_at(hand, last, length);
    uint32_t gesture = salted(hand, ~lifts_before(hand, hand->touches + (begin + last) / 2));
    dp_touch *touches = before > 0 ? out + DP_OVERSHOOT_TOUCHES : out, *end = touches + count - 1;
    for (size_t i = 0; i < count; i++) touches[i] = hand->touches[begin + i], move_by_hand(hand, gesture, touches + i);
    heal_seams(hand, gesture, hand->touches + begin, touches, count);
    if (loop) close_loop(touches, count);
    if (before > 0) shoot_past(touches, touches + chord, -1, before);
    if (after > 0) shoot_past(end, end - chord, 1, after);
    return (size_t)(end + 1 - out) + (after > 0 ? DP_OVERSHOOT_TOUCHES : 0);
}
