// The shape of a stroke's ink, for every format that fills it: the area that a disc sweeps as it moves along the
// stroke and changes its width.
#pragma once

#include "base/array.h"
#include "base/vector.h"
#include "drypoint/drawing.h"

#include <string.h>

// A closed polygon: the outline's points from the end of the ring before it, up to `end`.
typedef struct dp_ring {
    size_t end;
    float opacity;
    uint8_t color[3];
} dp_ring;

// Zero it before its first use. Rings may cross themselves and each other, and all wind the same way: fill
// neighbours of one opacity and colour together, by the nonzero rule.
typedef struct dp_outline {
    DP_ARRAY(v2) points;
    DP_ARRAY(dp_ring) rings;
    DP_ARRAY(struct dp_disc) piece; // scratch
    bool centerlines;               // set it to get the open line along the middle of each piece, in place of its ring
    bool failed;                    // memory ran out
} dp_outline;

// Replaces the outline's rings with the stroke's. False if memory runs out.
bool dp_outline_stroke(dp_outline *outline, const dp_stroke *stroke);
void dp_outline_free(dp_outline *outline);

static inline size_t dp_ring_start(const dp_outline *outline, size_t ring) {
    return ring > 0 ? outline->rings.items[ring - 1].end : 0;
}

static inline bool dp_same_paint(const dp_ring *a, const dp_ring *b) {
    return a->opacity == b->opacity && memcmp(a->color, b->color, sizeof a->color) == 0;
}

// Whether this ring is the last of those that are filled together.
static inline bool dp_ring_ends_fill(const dp_outline *outline, size_t ring) {
    const dp_ring *rings = outline->rings.items;
    return ring + 1 == outline->rings.count || !dp_same_paint(rings + ring, rings + ring + 1);
}
