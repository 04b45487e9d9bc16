// What annotations do to one view, step by step along the pipeline. With none, every step returns at once.
#pragma once

#include "annotations/anchor.h"
#include "annotations/match.h"
#include "curves/sight.h"
#include "style/goal.h"

// An annotation in this view.
typedef struct dp_placed {
    const dp_entry *entry;
    dp_bead *beads; // one for each anchor
    size_t count;
    dp_box box;     // of those that are on a shown surface
    v3 sight;       // where its own view's eye lies now
    float angle;    // radians from there to this view's
    float presence; // 0..1, by that angle
    float radius;   // of a region, in the world
} dp_placed;

// Memory that later views reuse. Zero it to start.
typedef struct dp_annotator {
    DP_ARRAY(dp_placed) placed;
    DP_ARRAY(dp_bead) beads;
    dp_matcher matcher;
    dp_curves spare;
    DP_ARRAY(struct dp_claim) claims;
    DP_ARRAY(float) factors, scratch;
    float deepening;    // by which the request's floors were lowered
    uint64_t smoothing; // the signature of the regions that the world has
} dp_annotator;

void dp_annotator_free(dp_annotator *annotator);

// Tells sets of smoothing regions apart; 0 for none.
uint64_t dp_smoothing_signature(const dp_annotations *set);

// Gives the surfaces those regions, after which they must be shaped again. False when memory runs out.
bool dp_paint_smoothing(dp_annotator *annotator, const dp_annotations *set, dp_world *world, const dp_view *view);

// The steps, in order. They return false when memory runs out.

// `set` may be NULL.
bool dp_place_annotations(dp_annotator *annotator, const dp_annotations *set, const dp_world *world,
                          const dp_view *view);

// Asks for the fainter lines that regions of more detail need.
void dp_deepen_search(dp_annotator *annotator, dp_request *request);

// Before refining: strengthens and weakens lines in regions of detail, and drops what is then too faint.
bool dp_paint_detail(dp_annotator *annotator, const dp_request *request, dp_curves *curves);

// After it: takes most of that strength back, since more detail means more lines and not heavier ones.
void dp_settle_detail(const dp_annotator *annotator, const dp_request *request, dp_curves *curves);

// Adds the visible parts of the artist's own lines.
bool dp_add_lines(const dp_annotator *annotator, const dp_observer *observer, const dp_request *request,
                  dp_curves *curves);

// Restyles, emphasises and erases: a dp_goal_editor, whose context is the annotator.
bool dp_restyle(void *context, const dp_styling *styling, const dp_curves *curves, dp_goal *goal);

// Apart from the pipeline: see dp_annotations_trace. `curves` are those of the view.
uint32_t dp_trace_annotation(dp_annotations *set, const dp_scene *stored, const dp_observer *observer,
                             const dp_curves *curves, const dp_camera *camera, const dp_trace *trace, dp_error *error);
