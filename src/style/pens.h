// Pens: what a style's rules come to for one kind of point.
#pragma once

#include "curves/curves.h"
#include "lines/request.h"
#include "style/rules.h"

// What is being styled.
typedef struct dp_styling {
    const dp_style *style;
    const dp_world *world;
    const dp_view *view;
    const dp_request *request;
} dp_styling;

typedef struct dp_pen {
    const dp_value *settings[DP_SETTING_COUNT];
    const dp_texture_set *textures;      // NULL for a solid line
    uint32_t first_weight, weight_count; // every rule's weight counts
    uint32_t annotation;                 // the id of the one that holds the pen, or 0
    bool backwards;                      // that annotation runs against the curve
} dp_pen;

// All that rules can select by. What no rule of the style does is left 0.
typedef struct dp_kind {
    uint32_t type, bend, facts;       // DP_IS_ bits
    uint32_t object, group, material; // `group` is the node of a part of the object's mesh, plus 1
} dp_kind;

enum { DP_REMEMBERED_PENS = 256 };

typedef struct dp_pen_set {
    DP_ARRAY(dp_pen) list;
    DP_ARRAY(const dp_value *) weights;
    struct {
        dp_kind kind;
        uint32_t pen; // plus 1
    } remembered[DP_REMEMBERED_PENS];
    bool by_object, by_material;
} dp_pen_set;

// Forgets the last view's pens.
void dp_pen_set_reset(dp_pen_set *pens, const dp_style *style);
void dp_pen_set_free(dp_pen_set *pens);

// Finds or makes the pen of a curve's point, and says how many points from there on share it. 0 when memory runs out.
size_t dp_choose_pen(dp_pen_set *pens, const dp_styling *styling, const dp_curve *curve, const dp_point *points,
                     size_t first, uint32_t *pen);

// All but the rule's weight.
void dp_pen_apply(dp_pen *pen, const dp_rule *rule);

// A setting that follows nothing.
static inline float dp_pen_number(const dp_pen *pen, dp_setting which) {
    return pen->settings[which]->base;
}

// Whether it wobbles, swells, lifts or overshoots.
bool dp_pen_is_freehand(const dp_pen *pen);

// The share of a period up to the end of the first dash; 1 unless the pen draws dashes alone.
float dp_pen_dash(const dp_pen *pen);

// Points along a line, and how far along it each lies.
typedef struct dp_line_run {
    const dp_point *points;
    const float *distances;
    size_t count;
    float length; // of the whole line
} dp_line_run;

// Multiplies a number for each point by the value there.
void dp_scale_by_value(const dp_styling *styling, const dp_value *value, dp_line_run run, float *numbers);
// Sets them to it.
void dp_evaluate(const dp_styling *styling, const dp_value *value, dp_line_run run, float *numbers);
