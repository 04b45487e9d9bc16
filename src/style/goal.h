// The goal style (Cardona and Saito 2016): what each point of a set of curves should look like in this view.
//
//     curves -> dp_find_goal -> goal -> dp_make_strokes -> strokes
//
// Whatever stands between the two calls may change any of the goal's values. Nothing that is random is in them: wobble,
// pressure and lifts are added afterwards, as functions of DP_GOAL_U alone, so they go wherever it goes.
#pragma once

#include "style/pens.h"

// Up to DP_GOAL_OVERSHOOT, these have the numbers of their dp_setting. Lengths are in dots.
typedef enum dp_property {
    DP_GOAL_WIDTH, // before the taper and the option line-width; where it is 0 there is no stroke
    DP_GOAL_OPACITY,
    DP_GOAL_RED, // 0..1, sRGB
    DP_GOAL_GREEN,
    DP_GOAL_BLUE,
    DP_GOAL_BLEND, // 0..1, from the first of the pen's textures to the last
    DP_GOAL_WOBBLE,
    DP_GOAL_OVERSHOOT,
    // The texture coordinate, in periods. It grows along a curve, by a whole number round a closed one. Its start is 0,
    // but for pens with something random, which get a different stretch of their noise for each curve.
    DP_GOAL_U,
    DP_GOAL_TAPER, // multiplies the width
    DP_PROPERTY_COUNT
} dp_property;

// Each array runs over the curves' points. Zero it to start; later views reuse its memory.
typedef struct dp_goal {
    float *values[DP_PROPERTY_COUNT];
    float *arcs;  // dots from the start of the point's curve
    float *seams; // how far DP_GOAL_U jumps just before a point; only coherence makes any, for freehand pens
    DP_ARRAY(uint32_t) pen_of; // each point's pen, which holds what cannot change gradually
    dp_pen_set pens;
    DP_ARRAY(float) memory;
} dp_goal;

// Changes the goal that the rules give, before periods become texture coordinates: until then, DP_GOAL_U holds the
// length of a period at each point.
typedef struct dp_goal_editor {
    bool (*edit)(void *context, const dp_styling *styling, const dp_curves *curves, dp_goal *goal);
    void *context;
} dp_goal_editor;

// `editor` may be NULL. False when memory runs out.
bool dp_find_goal(dp_goal *goal, const dp_styling *styling, const dp_curves *curves, const dp_goal_editor *editor);
void dp_goal_free(dp_goal *goal);

// An exponential blur over `reach` dots along a curve, forwards and then backwards.
void dp_ease(const dp_curve *curve, const float *arcs, float reach, float *values);

// Multiplies a taper, `arc` dots from an end, at which the width is `tip` times its own.
static inline float dp_taper(float tip, float arc, float reach) {
    float left = arc < reach ? 1 - arc / reach : 0;
    return dp_lerp(1, tip, left * left);
}

// No taper takes more than this share of a line.
#define DP_LONGEST_TAPER 0.45f
