// Polylines on the page that remember their place on the model.
#pragma once

#include "base/array.h"
#include "base/vector.h"
#include "drypoint/drawing.h"

// The strength of a contour or border with only paper behind it.
#define DP_OUTLINE_STRENGTH 2.0f

// A contour with less depth behind it is a wrinkle, not the edge of a form.
#define DP_SHALLOW_STEP 0.015f

// Points lie about this many dots apart.
#define DP_POINT_SPACING 1.5f

typedef struct dp_point {
    v2 xy;                        // dots
    v3 xyz;                       // world
    uint32_t placement, triangle; // that it lies on, or close to
    // The family's strength. For contours and borders: how far behind the line the next surface lies.
    float strength;
    float facet;        // the length on the page of the mesh's own segment here
    float shadow;       // 0 where a light from the upper left falls full on the surface, 1 where it cannot reach
    uint8_t type, bend; // a contour may carry on as another family within one curve
} dp_point;

// Why a curve ends.
typedef enum dp_end {
    DP_END_FREE,    // its line does
    DP_END_COVERED, // it passes behind something, or off the page
    DP_END_MERGED,  // other ink carries on
} dp_end;

typedef struct dp_curve {
    uint32_t first, count; // its points
    uint32_t object;
    float length; // dots
    uint8_t type; // a contour that carries on as another family has that one's
    uint8_t ends[2];
    bool visible, machined;
    bool faired, rejoined; // since it was faired
    bool outline;          // only paper lies behind it
    bool added;            // by an annotation
    bool closed;           // the last point repeats the first
} dp_curve;

typedef struct dp_curves {
    DP_ARRAY(dp_curve) curves;
    DP_ARRAY(dp_point) points;
} dp_curves;

static inline void dp_curves_clear(dp_curves *set) {
    set->curves.count = set->points.count = 0;
}
void dp_curves_free(dp_curves *set);

static inline dp_point *dp_points_of(const dp_curves *set, const dp_curve *curve) {
    return set->points.items + curve->first;
}

static inline dp_point dp_point_between(dp_point a, dp_point b, float t) {
    dp_point point = t < 0.5f ? a : b;
    point.xy = v2_lerp(a.xy, b.xy, t), point.xyz = v3_lerp(a.xyz, b.xyz, t);
    if (a.type == b.type) point.strength = dp_lerp(a.strength, b.strength, t);
    return point;
}

// Makes a curve like `model` of the points added since `first`, or takes them back if they have no length.
// These functions return false when memory runs out.
bool dp_curves_finish(dp_curves *set, dp_curve model, size_t first);

// Copies points `first` to `last` of a curve, both included, as a curve. Ends that this cuts become `cut`.
bool dp_curves_copy(dp_curves *to, const dp_curves *from, const dp_curve *curve, size_t first, size_t last, dp_end cut);

bool dp_curves_append(dp_curves *to, const dp_curves *from);

// The unit direction at a point, along the chord that reaches `reach` points each way.
static inline v2 dp_direction_at(const dp_point *points, size_t count, size_t at, size_t reach) {
    return v2_unit(
        v2_sub(points[at + reach < count ? at + reach : count - 1].xy, points[at > reach ? at - reach : 0].xy));
}

// The cosine of the turn at a point, between the chords that reach `reach` points each way.
float dp_straightness(const dp_curve *curve, const dp_point *points, size_t at, size_t reach);

float dp_mean_facet(const dp_point *points, size_t count);

// Whether the strength of a family is the depth of the step behind the line.
static inline bool dp_measures_depth(dp_line_type type) {
    return type == DP_LINE_CONTOUR || type == DP_LINE_BORDER;
}
