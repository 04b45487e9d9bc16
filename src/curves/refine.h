// From visible fragments to strokes as a hand draws them: joined, faired, chosen, and each inked once.
#pragma once

#include "base/banded.h"
#include "curves/curves.h"
#include "curves/grid.h"
#include "curves/sight.h"
#include "lines/request.h"

// In dots: no shorter line on the surface is drawn.
#define DP_LEAST_LENGTH 8.5f

// Memory that later views reuse. Zero it to start.
typedef struct dp_refiner {
    const dp_request *request;
    dp_observer observer;
    int threads;
    DP_ARRAY(struct dp_refiner) helpers; // scratch for each thread
    DP_ARRAY(dp_curves) pieces;          // one for each share of the curves, so that order does not depend on threads
    dp_curves spare, held;
    dp_grid grid;
    DP_ARRAY(uint64_t) pairs;
    DP_ARRAY(uint32_t) numbers;
    DP_ARRAY(float) lengths;
    DP_ARRAY(v2) directions;
    DP_ARRAY(uint8_t) marks;
    DP_ARRAY(struct dp_join) joins;
    DP_ARRAY(dp_banded_row) rows;
} dp_refiner;

// All of these return false when memory runs out.
bool dp_refine(dp_refiner *refiner, const dp_request *request, dp_observer observer, int threads, dp_curves *curves);
void dp_refiner_free(dp_refiner *refiner);

// The steps, each from one set of curves into an empty one.

// Breaks lines on the surface where they turn sharply, which is where one feature hands over to another.
bool dp_break_kinks(dp_refiner *refiner, const dp_curves *from, dp_curves *to);

// Cuts out what runs along more important ink. The first merge takes only ink that coincides; the last also takes
// lines that crowd a stronger one.
bool dp_merge_coinciding(dp_refiner *refiner, const dp_curves *from, dp_curves *to);
bool dp_merge_crowding(dp_refiner *refiner, const dp_curves *from, dp_curves *to);

// Joins ends across small gaps and through junctions.
bool dp_join(dp_refiner *refiner, const dp_curves *from, dp_curves *to);

// Smooths between corners, never straying far.
bool dp_fair(dp_refiner *refiner, const dp_curves *from, dp_curves *to);

// Looks at the surface on both sides of each line, to set its shadow and to strengthen it on a broad fold.
bool dp_weigh(dp_refiner *refiner, const dp_curves *from, dp_curves *to);

// Brings places on the model back under points that fairing has moved far.
bool dp_reseat(dp_refiner *refiner, const dp_curves *from, dp_curves *to);

// Keeps whole strokes by their strength and length.
bool dp_select(dp_refiner *refiner, const dp_curves *from, dp_curves *to);

// Whether a curve is worth its ink.
bool dp_is_worth_drawing(const dp_request *request, const dp_curve *curve, const dp_point *points, size_t count);
