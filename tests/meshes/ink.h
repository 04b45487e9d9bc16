// Comparing where ink lies on the page: between two drawings, or with lines known from geometry.
#pragma once

#include "base/array.h"
#include "shapes.h"

// Oblique and square-on views, each in perspective and in parallel projection, as settings for draw_scene.
enum { OBLIQUE_VIEWS = 4, VIEW_COUNT = 10 };
extern const char *const VIEWS[VIEW_COUNT];

// Lines on the page as points about a pixel apart. Zero it to start.
typedef struct ink {
    DP_ARRAY(struct ink_sample) samples;
} ink;

ink ink_of(const dp_drawing *drawing, bool visible);

// Adds the part of a straight edge that is on the page and for which `is_drawn` holds; NULL takes all of it.
typedef bool point_test(const void *context, const dp_camera *camera, d3 point);
void add_edge(ink *to, const dp_drawing *page, d3 start, d3 end, point_test *is_drawn, const void *context);

void ink_add(ink *to, const ink *more);

// Pixels of `a` that lie farther than `reach` pixels from `b`.
double ink_apart(const ink *a, const ink *b, double reach);

// Pixels that run along other ink, within a pixel of it.
double ink_doubled(const ink *a);

double ink_length(const ink *a);
void ink_free(ink *a);

// Fails unless the drawing's visible ink is the expected, once, to within `slack` pixels of length. Frees both.
void assert_inks(dp_drawing *drawing, ink *expected, double slack, const char *label);

// Fails unless both put the same weight of ink in the same places, but for a share of it. Frees both.
void assert_alike(dp_drawing *a, dp_drawing *b, double share, const char *label);

// Every number is finite, and every point on the page or just off it.
void assert_sound(const dp_drawing *drawing);
