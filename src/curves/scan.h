// The nearest triangle at the centre of each pixel. Scanning triangles takes a small part of the time of a ray a pixel.
#pragma once

#include "lines/view.h"

enum { DP_BAND_PIXELS = 1 << 17 }; // a band of this size about fits a core's cache
enum { DP_SCAN_LANES = 4 };        // a band's arrays need this many items to spare

// Some rows of the page.
typedef struct dp_band {
    int width, top, rows;
    // For each pixel. Nearness is 1 / depth, or -depth under parallel projection, either of which is affine on the
    // page. It is -infinity where there is no surface, and the other two are then unset.
    float *nearness;
    uint32_t *placements, *triangles;
    int left, right; // the first column that may have a surface, and the one after the last
} dp_band;

void dp_scan_band(const dp_world *world, const dp_view *view, dp_band *band);

// An affine function of a point on a surface.
typedef struct dp_form {
    d3 slope;
    double offset;
} dp_form;

// How one placement lies on the page.
typedef struct dp_aim {
    const dp_fields *fields;
    bool ortho;
    dp_form x, y, depth; // x and y are in pixels from the first one's centre, times the depth under perspective
} dp_aim;

dp_aim dp_aim_at(const dp_world *world, const dp_view *view, uint32_t index);

// At the pixel in column x and row y, the weights of a triangle's corners are in proportion to edges[k] . (x, y, 1).
void dp_triangle_edges(const dp_aim *aim, uint32_t triangle, d3 edges[3]);
