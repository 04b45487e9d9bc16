// What a hand adds to a line: it wobbles, presses unevenly, lifts, overshoots and goes over the line again. All of it
// is a function of the texture coordinate and the style's seed.
#pragma once

#include "style/pens.h"

// What a stroke has at each point. The first six are numbered as in dp_property.
enum {
    DP_TOUCH_WIDTH,
    DP_TOUCH_OPACITY,
    DP_TOUCH_RED,
    DP_TOUCH_BLEND = 5,
    DP_TOUCH_U,
    DP_TOUCH_DEPTH,
    DP_TOUCH_VALUES
};

// A point of a stroke in the making, in dots.
typedef struct dp_touch {
    float values[DP_TOUCH_VALUES];
    v2 xy;
    v3 xyz;
    float arc, wobble, overshoot, seam;
} dp_touch;

enum { DP_OVERSHOOT_TOUCHES = 3 }; // at each end

// One time over a line.
typedef struct dp_hand {
    const dp_pen *pen;
    const dp_touch *touches;
    size_t count;
    uint32_t seed;
    int pass;
    bool closed, covered[2];
} dp_hand;

// Where the hand lifts after it has set down at a touch.
size_t dp_gesture_end(const dp_hand *hand, size_t begin);

// Writes the touches from `begin` to `last` as the hand draws them, with those of its overshoots. Returns their number.
size_t dp_draw_gesture(const dp_hand *hand, size_t begin, size_t last, dp_touch *out);
