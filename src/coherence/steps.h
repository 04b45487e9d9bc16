// The steps of coherence. Those that return a bool are false when memory runs out.
#pragma once

#include "coherence/coherence.h"

// Ties the past's points to their triangles, while the world is still in that pose.
bool dp_anchor_past(dp_coherer *c);

// Moves them with the surface into this view, and fills in the samples and the frame's motion. Without `anchored` they
// keep their places in the scene.
bool dp_carry_past(dp_coherer *c, bool anchored);

// Fills in matches and motions, claims samples, and turns the present's curves to run as their matches did.
bool dp_match_curves(dp_coherer *c);

// In dots: how far a line on the surface may trail behind its true place.
#define DP_MOST_LAG 2.0f

// Moves a matched curve part of the way back to where it was.
bool dp_steady_curve(const dp_coherer *c, size_t index, dp_banded_rows *rows);

// The weights for a curve of the present, once it is matched.
dp_energy dp_energy_of(const dp_coherer *c, size_t index);

// Adds the past's lines that nothing has claimed, as far as they can still be seen.
bool dp_add_fading(dp_coherer *c);

// A line starts to thin so many frames before it is covered.
#define DP_FRAMES_OF_THINNING 9

// Sets the samples' thinning.
void dp_foresee_covering(dp_coherer *c);

// Takes the step of eq. 10 on each curve, and fills in the present's history.
bool dp_settle(dp_coherer *c, dp_goal *goal);

bool dp_name_strokes(dp_coherer *c, dp_drawing *drawing);

// The texture coordinates of one curve.
typedef struct dp_texture_job {
    const dp_curve *curve;
    const dp_match *matches;
    const float *arcs;
    dp_history *history; // as it was found at the matches
    float *u;
    float dash;       // see dp_pen_dash
    bool seams;       // the coordinate may jump
    float *ramp;      // scratch: what has been taken out
    float *unwrapped; // scratch: what was added to each point's history; NaN where it has none
} dp_texture_job;

// Takes a ramp out of the history and sets the goal, so that they can be solved like any other property.
// False, changing nothing, if the curve has no past.
bool dp_aim_texture(const dp_texture_job *job);

// Puts the ramp back.
void dp_finish_texture(const dp_texture_job *job);

// The outline and a machined part's sharp edges are never born and never die. They are only covered and uncovered.
static inline bool dp_is_permanent(const dp_curve *curve) {
    return curve->outline || (curve->machined && (curve->type == DP_LINE_CREASE || curve->type == DP_LINE_BORDER));
}

// A point of a faired line lies only near the surface, so what is within three dots of it does not hide it.
static inline dp_sight dp_look_at_carried(const dp_coherer *c, v3 point) {
    return dp_look_at_point(&c->observer, point, 3 * dp_dot_size(c->observer.view, point));
}

static inline bool dp_is_matched(dp_match match) {
    return match.sample != DP_NO_MATCH;
}

// The point of the past that is nearest.
static inline uint32_t dp_nearest_sample(dp_match match) {
    return match.sample + (match.along > 0.5f);
}

static inline v2 dp_matched_place(const dp_coherer *c, dp_match match) {
    const dp_point *from = c->past.curves.points.items + match.sample;
    return v2_lerp(from[0].xy, from[1].xy, match.along);
}

static inline void dp_shift_point(const dp_view *view, dp_point *point, v2 dots) {
    point->xy = v2_add(point->xy, dots), point->xyz = dp_shift_on_page(view, point->xyz, dots);
}
