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

enum { DP_REMEMBERED_PENS = 256 };

typedef struct dp_pen_set {
    DP_ARRAY(dp_pen) list;
    DP_ARRAY(const dp_value *) weights;
    struct {
        uint64_t kind;
        uint32_t pen; // plus 1
    } remembered[DP_REMEMBERED_PENS];
    bool by_object;
} dp_pen_set;

// Forgets the last view's pens.
void dp_pen_set_reset(dp_pen_set *pens, const dp_style *style);
void dp_pen_set_free(dp_pen_set *pens);

// Points of a curve get the same pen if this is the same.
static inline uint32_t dp_kind_of(const dp_point *point) {
    bool outline = dp_measures_depth(point->type) && point->strength > 1;
    return (uint32_t)point->material << 16 | (uint32_t)point->type << 3 | (uint32_t)point->bend << 1 | outline;
}

// Finds or makes a point's pen. False when memory runs out.
bool dp_choose_pen(dp_pen_set *pens, const dp_styling *styling, const dp_curve *curve, const dp_point *point,
                   uint32_t *pen);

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
