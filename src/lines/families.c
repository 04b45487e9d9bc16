#include "lines/families.h"

// The step that finds where a strength peaks across the line.
#define PEAKS                                                                                                          \
    { DP_PASS_strength_slope, true, DP_CODE_STRONG }
#define RADIAL_STEPS                                                                                                   \
    {                                                                                                                  \
        {DP_PASS_radial_curvature, false, 0}, {                                                                        \
            DP_PASS_radial_slope, true, DP_CODE_POSITIVE | DP_CODE_NEGATIVE                                            \
        }                                                                                                              \
    }
#define RIDGE_STEPS                                                                                                    \
    { {DP_PASS_greatest_curvature, false, 0}, PEAKS }

enum { RIDGE_RULES = DP_TRACE_UNORIENTED | DP_TRACE_MAXIMUM };

static const dp_family FAMILIES[DP_LINE_TYPE_COUNT] = {
    [DP_LINE_CONTOUR] = {DP_FAMILY_CONTOUR, .structural = true},
    [DP_LINE_BORDER] = {DP_FAMILY_EDGES, DP_EDGE_BORDER, .structural = true},
    [DP_LINE_CREASE] = {DP_FAMILY_EDGES, DP_EDGE_CREASE | DP_EDGE_TANGENT | DP_EDGE_JUNCTION, .structural = true},
    [DP_LINE_INTERSECTION] = {DP_FAMILY_INTERSECTION, .structural = true},
    [DP_LINE_MATERIAL] = {DP_FAMILY_EDGES, DP_EDGE_MATERIAL, .structural = true},
    [DP_LINE_SECTION] = {.steps = {{DP_PASS_section, false, 0}}, .structural = true},

    [DP_LINE_APPARENT_RIDGE] = {.steps = {{DP_PASS_view_curvature, false, 0},
                                          {DP_PASS_apparent_slope, true, DP_CODE_STRONG}},
                                .rules = RIDGE_RULES | DP_TRACE_OFF_CONTOUR | DP_TRACE_AS_SEEN,
                                .threshold = 0.037f,
                                .extends_contours = true,
                                .labelled = true},
    [DP_LINE_PEL] = {.shaded = true,
                     .steps = {{DP_PASS_shade_gradient, true, 0}, PEAKS},
                     .rules = DP_TRACE_MAXIMUM | DP_TRACE_STEADY,
                     .threshold = 0.015f},
    [DP_LINE_SUGGESTIVE_CONTOUR] = {.steps = RADIAL_STEPS, .extends_contours = true, .sign = 1, .threshold = 0.019f},
    [DP_LINE_SUGGESTIVE_HIGHLIGHT] = {.steps = RADIAL_STEPS, .sign = -1, .threshold = 0.015f, .highlight = true},
    [DP_LINE_PRINCIPAL_HIGHLIGHT] = {.steps = {{DP_PASS_principal_highlight, false, 0}},
                                     .rules = DP_TRACE_UNORIENTED,
                                     .threshold = 0.016f,
                                     .highlight = true},
    [DP_LINE_LAPLACIAN] = {.steps = {{DP_PASS_laplacian, false, 0}}, .threshold = 0.017f},
    [DP_LINE_ISOPHOTE] = {.shaded = true, .steps = {{DP_PASS_isophote, false, 0}}, .rules = DP_TRACE_LEVELS},

    [DP_LINE_RIDGE] = {.fixed = true,
                       .steps = RIDGE_STEPS,
                       .unwanted = DP_SEGMENT_VALLEY,
                       .rules = RIDGE_RULES,
                       .threshold = 0.024f,
                       .labelled = true},
    [DP_LINE_VALLEY] = {.fixed = true,
                        .steps = RIDGE_STEPS,
                        .unwanted = DP_SEGMENT_RIDGE,
                        .rules = RIDGE_RULES,
                        .threshold = 0.024f,
                        .labelled = true},
    [DP_LINE_DEMARCATING] = {.fixed = true,
                             .steps = {{DP_PASS_demarcating, false, 0}},
                             .rules = DP_TRACE_STEADY,
                             .threshold = 0.048f},
    [DP_LINE_RELIEF] = {.fixed = true,
                        .steps = {{DP_PASS_relief_slope, false, 0}, PEAKS, {DP_PASS_relief_excess, false, 0}},
                        .rules = DP_TRACE_MAXIMUM | DP_TRACE_STEADY,
                        .threshold = 0.19f,
                        .scale_free = true},
    [DP_LINE_PARABOLIC] = {.fixed = true, .steps = {{DP_PASS_parabolic, false, 0}}, .threshold = 0.005f},
};

const dp_family *dp_family_of(dp_line_type type) {
    return FAMILIES + type;
}

bool dp_family_needs_shape(dp_line_type type) {
    return !FAMILIES[type].structural;
}
