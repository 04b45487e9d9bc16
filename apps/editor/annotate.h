// From the hand's strokes to the document's annotations, and which of those is selected.
#pragma once

#include "frame.h"
#include "tools.h"

// A stroke that the picture does not show yet.
typedef struct wet_ink {
    const tool *tool;
    GArray *points;   // dp_page_point
    double radius;    // in the page's pixels
    guint64 revision; // of the document that has it; 0 until then
} wet_ink;

void annotate_init(void);

// A stroke, in the page's pixels.
void annotate_begin(const tool *with, double zoom);
void annotate_add(double x, double y, double pressure);
void annotate_end(void);
void annotate_cancel(void);

const GPtrArray *annotate_wet_ink(void);

// The annotation that shows within `reach` of a place; or 0.
uint32_t annotate_find(double x, double y, double reach);

// 0 for none.
uint32_t annotate_selected(void);
void annotate_select(uint32_t id);

// These act on the selected one.
void annotate_replace(const dp_annotation *changed, const char *step_name, change kind);
void annotate_delete(void);
void annotate_visit(void);
