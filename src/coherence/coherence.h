// Temporal coherence (Cardona and Saito 2016). A frame is drawn as a still is, with three steps between its stages:
//
//     curves -> dp_cohere_curves -> dp_find_goal -> dp_cohere_style -> dp_make_strokes -> dp_cohere_strokes
//
// Each is false when memory runs out.
#pragma once

#include "coherence/solver.h"
#include "curves/grid.h"
#include "curves/sight.h"

// Where a point was in the last frame: `along` of the way from one of that frame's points to the next.
typedef struct dp_match {
    uint32_t sample; // DP_NO_MATCH if nowhere
    float along;
    bool opposed; // that line ran the other way
} dp_match;

#define DP_NO_MATCH UINT32_MAX

// A place on a surface, which moves with it.
typedef struct dp_anchor {
    v3 local; // on a rigid surface, in its coordinates; else the weights of its triangle's second and third corners
    v3 place; // in the world, when it was anchored
} dp_anchor;

// What is known of a point of the last frame once it has been moved into this one.
typedef struct dp_sample {
    float motion;   // dots: eq. 13
    uint32_t curve; // DP_NO_MATCH if it has left the view
    bool claimed;   // a line of this frame carries it on
    float thinning; // the share of its width that it gives up because it is about to be covered
    v2 slip;        // from here to that line
} dp_sample;

// A frame as it was drawn.
typedef struct dp_frame {
    dp_curves curves;
    size_t living;                // the curves after these are fading lines
    DP_ARRAY(dp_history) history; // for each point
    DP_ARRAY(uint32_t) strokes;   // for each pass of the pen and each point: the stroke that drew it, or DP_NO_MATCH
    DP_ARRAY(uint32_t) ids;       // for each stroke
} dp_frame;

// Scratch memory for one thread.
typedef struct dp_coherence_worker {
    dp_banded_rows rows;
    DP_ARRAY(float) numbers;
    char apart[64]; // from the next worker's cache lines
} dp_coherence_worker;

typedef enum dp_frame_kind {
    DP_FRAME_FIRST, // or the first after a cut
    DP_FRAME_MOVED,
    DP_FRAME_AT_REST,
    DP_FRAME_RESTYLED, // at rest, but with another goal, which shows at once
} dp_frame_kind;

// What an animation carries from each frame to the next: one frame's worth. Zero it to start.
typedef struct dp_coherer {
    bool started; // `past` holds a frame; clear it to start afresh
    uint32_t next_id;
    dp_frame past, present;
    DP_ARRAY(dp_anchor) anchors; // at every few points of the past
    dp_view past_view;
    uint64_t past_lines, past_goal; // hashes of what was given
    uint32_t past_generation;       // these three are the world's
    d3 past_center;
    double past_diagonal;

    // The frame in hand.
    dp_observer observer;
    dp_coherence_weights weights;
    int threads;
    dp_frame_kind kind;
    _Atomic bool failed;            // memory ran out in a parallel loop
    float mean_motion, most_motion; // dots
    DP_ARRAY(dp_sample) samples;    // for each point of the past
    DP_ARRAY(dp_match) matches;     // for each point of the present
    DP_ARRAY(float) motions;        // for each curve of the present: eq. 19

    dp_grid grid;
    DP_ARRAY(uint64_t) pairs, claims;
    DP_ARRAY(dp_coherence_worker) workers;
} dp_coherer;

// Finds where the curves were in the last frame. Sets `present.curves` to them, turned to run as they did then, and to
// the lines that are fading. The later stages take those in their place.
bool dp_cohere_curves(dp_coherer *c, dp_observer observer, const dp_coherence_weights *weights, int threads,
                      const dp_curves *curves);

// Replaces the goal by a step towards it.
bool dp_cohere_style(dp_coherer *c, dp_goal *goal);

// Gives the strokes their ids, and remembers the frame.
bool dp_cohere_strokes(dp_coherer *c, dp_drawing *drawing);

void dp_coherer_free(dp_coherer *c);
