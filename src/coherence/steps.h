// The steps of coherence. Those that return a bool are false when memory runs out.
#pragma once

#include "coherence/coherence.h"

// Ties the past's points to their triangles, while the world is still in that pose.
bool dp_anchor_past(dp_coherer *c);

// Moves them with the surface into this view, and fills in the samples and the frame's motion. Without `anchored` they
// keep their places in the world.
bool dp_carry_past(dp_coherer *c, bool anchored);

// Fills in matches and motions, claims samples, and turns the present's curves to run as their matches did.
bool dp_match_curves(dp_coherer *c);

// Adds the past's lines that nothing has claimed, as far as they can still be seen.
bool dp_add_fading(dp_coherer *c);

bool dp_name_strokes(dp_coherer *c, dp_drawing *drawing);

// The texture coordinates of one curve.
typedef struct dp_texture_job {
    const dp_curve *curve;
    const dp_match *matches;
    const float *arcs;
    dp_history *history; // as it was found at the matches
    float *u;
    float dash;       // see dp_pen_dash
    float *ramp;      // scratch: what has been taken out
    float *unwrapped; // scratch: the whole periods that were added to each point's history; NaN where it has none
} dp_texture_job;

// Takes a ramp out of the history and sets the goal, so that they can be solved like any other property.
// False, changing nothing, if the curve has no past.
bool dp_aim_texture(const dp_texture_job *job);

// Puts the ramp back. With `seams`, each long stretch keeps its own count of periods.
void dp_finish_texture(const dp_texture_job *job, bool seams);

static inline bool dp_is_matched(dp_match match) {
    return match.sample != DP_NO_MATCH;
}

// The point of the past that is nearest.
static inline uint32_t dp_nearest_sample(dp_match match) {
    return match.sample + (match.along > 0.5f);
}
