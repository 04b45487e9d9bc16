// One step in time of a curve's style: the minimiser of Cardona and Saito's (2016) energy, eq. 5.
#pragma once

#include "base/banded.h"
#include "style/goal.h"

// What a point's properties were in the last frame, and in the one before it.
typedef struct dp_history {
    float last[DP_PROPERTY_COUNT], before[DP_PROPERTY_COUNT];
    float seam; // see dp_goal
} dp_history;

// The weights of eq. 5 for one curve in one frame. `acceleration` is yet to be scaled by eq. 12.
typedef struct dp_energy {
    double goal, speed, acceleration, smoothness;
} dp_energy;

// Eq. 15 to 18, for a curve that moves `motion` dots a frame.
dp_energy dp_energy_at(const dp_coherence_weights *weights, float motion);

typedef struct dp_style_problem {
    dp_energy energy;
    const dp_history *history;        // for each point
    float *values[DP_PROPERTY_COUNT]; // the goal, which becomes the solution; NULL to leave a property out
    size_t count;
    bool closed; // the last point repeats the first
} dp_style_problem;

typedef DP_ARRAY(dp_banded_row) dp_banded_rows;

// False when memory runs out.
bool dp_solve_style(const dp_style_problem *problem, dp_banded_rows *scratch);
