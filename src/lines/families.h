// The table of line families. Most are the zero set of a field, where a test holds, with a strength.
#pragma once

#include "kernels/kernels.h"

typedef enum dp_family_kind {
    DP_FAMILY_FIELD,        // the zero set of a field
    DP_FAMILY_CONTOUR,      // the mesh's folds
    DP_FAMILY_EDGES,        // mesh edges with a flag
    DP_FAMILY_INTERSECTION, // where parts pass through each other
} dp_family_kind;

typedef struct dp_step {
    dp_pass pass;
    bool reads_ring;  // it reads earlier steps' results at the neighbours of each vertex
    bool only_strong; // it and later steps skip blocks that have no strong vertex nearby
} dp_step;

enum { DP_MOST_STEPS = 3 };

typedef struct dp_family {
    dp_family_kind kind;
    int edges; // DP_EDGE_ flags, for DP_FAMILY_EDGES

    bool shaded; // the chosen shading runs before its steps
    bool fixed;  // it does not depend on the view
    dp_step steps[DP_MOST_STEPS];
    float sign;
    int rules;         // DP_TRACE_ flags
    uint32_t unwanted; // if it is fixed: drops segments that have these DP_SEGMENT_ flags as the eye sees them

    // At detail 0.5; 0 for a family that is drawn whole. Strengths are curvatures, and this is radians a dot, unless
    // the family is `scale_free`.
    float threshold;
    bool scale_free;

    bool structural;       // an edge of the shape: never tapered away or dropped for being weak
    bool extends_contours; // one stroke may run from a contour on into it
    bool labelled;         // strokes say whether they lie on a ridge or in a valley
    bool highlight;        // white ink
} dp_family;

const dp_family *dp_family_of(dp_line_type type);

// How many derivatives it takes, one after another.
int dp_family_rings(const dp_family *family);

// Whether the family needs normals and curvature.
bool dp_family_needs_shape(dp_line_type type);
