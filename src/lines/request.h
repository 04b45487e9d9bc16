// What lines to find: the options, with every automatic choice made and every length in world units.
#pragma once

#include "lines/view.h"

typedef struct dp_request {
    const dp_options *options;
    uint32_t lines;          // to look for
    bool contours_as_ridges; // apparent ridges stand alone, and include the contour as in Judd's paper
    float pen_blur;          // see pass_apparent_slope
    float smoothing;
    float feature_scale; // the smoothing, or what it would be if it were on
    // For each family: where a line starts, the least strength down to which it is followed, and the strength that
    // gets a medium weight of ink. All 0 for a family without a strength.
    float thresholds[DP_LINE_TYPE_COUNT], floors[DP_LINE_TYPE_COUNT], references[DP_LINE_TYPE_COUNT];
    uint32_t hidden_lines; // the families whose hidden parts are kept
} dp_request;

// Sets all but the thresholds, which wait until the surface has been shaped. `style_lines` are the families
// to draw unless the options name others.
dp_request dp_request_from(const dp_options *options, const dp_view *view, uint32_t style_lines);

// See dp_feature_curvature.
void dp_request_thresholds(dp_request *request, const dp_view *view, float feature_curvature);

static inline bool dp_wants(const dp_request *request, dp_line_type type) {
    return request->lines & DP_LINE_BIT(type);
}
