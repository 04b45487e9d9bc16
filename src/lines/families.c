#include "lines/families.h"

// clang-format off
// The step that finds where a strength peaks across the line.
#define PEAKS {.pass = DP_PASS_strength_slope, .reads_ring = true, .only_strong = true}
// clang-format on

enum { RIDGE_RULES = DP_TRACE_UNORIENTED | DP_TRACE_MAXIMUM };

static const dp_family FAMILIES[DP_LINE_TYPE_COUNT] = {
    [DP_LINE_CONTOUR] = {DP_FAMILY_CONTOUR, .structural = true},
    [DP_LINE_BORDER] = {DP_FAMILY_EDGES, DP_EDGE_BORDER, .structural = true},
    [DP_LINE_CREASE] = {DP_FAMILY_EDGES, DP_EDGE_CREASE | DP_EDGE_TANGENT | DP_EDGE_JUNCTION, .structural = true},
    [DP_LINE_INTERSECTION] = {DP_FAMILY_INTERSECTION, .structural = true},
    [DP_LINE_MATERIAL] = {DP_FAMILY_EDGES, DP_EDGE_MATERIAL, .structural = true},
    [DP_LINE_SECTION] = {.steps = {{.pass = DP_PASS_section}}, .structural = true},

    [DP_LINE_APPARENT_RIDGE] = {.steps = {{.pass = DP_PASS_view_curvature},
                                          {.pass = DP_PASS_apparent_slope, .reads_ring = true, .only_strong = true}},
                                .rules = RIDGE_RULES | DP_TRACE_OFF_CONTOUR | DP_TRACE_AS_SEEN,
                                .threshold = 0.038f,
                                .extends_contours = true,
                                .labelled = true},
    [DP_LINE_PEL] = {.shaded = true,
                     .steps = {{.pass = DP_PASS_shade_gradient, .reads_ring = true}, PEAKS},
                     .rules = DP_TRACE_MAXIMUM | DP_TRACE_STEADY,
                     .threshold = 0.015f},
    [DP_LINE_SUGGESTIVE_CONTOUR] = {.steps = {{.pass = DP_PASS_radial_curvature}},
                                    .extends_contours = true,
                                    .sign = 1,
                                    .threshold = 0.019f},
    [DP_LINE_SUGGESTIVE_HIGHLIGHT] = {.steps = {{.pass = DP_PASS_radial_curvature}},
                                      .sign = -1,
                                      .threshold = 0.015f,
                                      .highlight = true},
    [DP_LINE_PRINCIPAL_HIGHLIGHT] = {.steps = {{.pass = DP_PASS_principal_highlight}},
                                     .rules = DP_TRACE_UNORIENTED,
                                     .threshold = 0.016f,
                                     .highlight = true},
    [DP_LINE_LAPLACIAN] = {.steps = {{.pass = DP_PASS_laplacian}}, .threshold = 0.017f},
    [DP_LINE_ISOPHOTE] = {.shaded = true, .steps = {{.pass = DP_PASS_isophote}}, .rules = DP_TRACE_LEVELS},

    [DP_LINE_RIDGE] = {.fixed = true,
                       .steps = {{.pass = DP_PASS_greatest_curvature}, PEAKS},
                       .unwanted = DP_SEGMENT_VALLEY,
                       .rules = RIDGE_RULES,
                       .threshold = 0.024f,
                       .labelled = true},
    [DP_LINE_VALLEY] = {.fixed = true,
                        .steps = {{.pass = DP_PASS_greatest_curvature}, PEAKS},
                        .unwanted = DP_SEGMENT_RIDGE,
                        .rules = RIDGE_RULES,
                        .threshold = 0.024f,
                        .labelled = true},
    [DP_LINE_DEMARCATING] = {.fixed = true,
                             .steps = {{.pass = DP_PASS_demarcating}},
                             .rules = DP_TRACE_STEADY,
                             .threshold = 0.048f},
    [DP_LINE_RELIEF] = {.fixed = true,
                        .steps = {{.pass = DP_PASS_relief_slope}, PEAKS, {.pass = DP_PASS_relief_excess}},
                        .rules = DP_TRACE_MAXIMUM | DP_TRACE_STEADY,
                        .threshold = 0.19f,
                        .scale_free = true},
    [DP_LINE_PARABOLIC] = {.fixed = true, .steps = {{.pass = DP_PASS_parabolic}}, .threshold = 0.005f},
};

const dp_family *dp_family_of(dp_line_type type) {
    return FAMILIES + type;
}

int dp_family_rings(const dp_family *family) {
    int rings = 0;
    for (int i = 0; i < DP_MOST_STEPS; i++) rings += family->steps[i].reads_ring;
    return rings;
}

bool dp_family_needs_shape(dp_line_type type) {
    return !FAMILIES[type].structural;
}
