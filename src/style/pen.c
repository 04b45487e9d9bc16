// `ink` lets weight follow strength over a wide range: faint lines that fade out read as shading, where the same lines
// at full weight read as wrinkles. `technical` has one weight for edges that occlude and one for the rest.
#include "style/pen.h"

#include "lines/families.h"

// In dots.
static const float OUTLINE_WIDTH = 2.9f, DEEP_CONTOUR_WIDTH = 2.5f, SHALLOW_CONTOUR_WIDTH = 1.3f;
static const float EDGE_WIDTH = 1.3f, FINE_WIDTH = 0.7f, HAIR_WIDTH = 0.25f, HEAVIEST_FIELD_WIDTH = 2.3f;
static const float TAPER_LENGTH = 18;
static const float WEIGHT_BLUR = 7; // weight changes no faster than a hand's pressure

// Ink gathers in folds and in shadow: a valley is heavier than a ridge, and a line swells away from the light.
static const float RIDGE_SHARE = 0.72f;
static const float SWELL = 0.6f, MACHINED_SWELL = 0.25f;

static float technical_width(const dp_point *point) {
    if (dp_measures_depth(point->type) || point->type == DP_LINE_SECTION) return 1.8f;
    return point->type == DP_LINE_CREASE && point->strength < 0.5f ? FINE_WIDTH : 1.1f;
}

static float ink_width(const dp_request *request, const dp_curve *curve, const dp_point *point) {
    float swell = 1 + (curve->machined ? MACHINED_SWELL : SWELL) * (point->shadow - 0.5f),
          reference = request->references[point->type];
    if (point->type == DP_LINE_SECTION) return OUTLINE_WIDTH;
    if (dp_measures_depth(point->type))
        return swell * (point->strength > 1 ? OUTLINE_WIDTH
                                            : dp_lerp(SHALLOW_CONTOUR_WIDTH, DEEP_CONTOUR_WIDTH,
                                                      point->strength / (point->strength + 0.04f)));
    if (dp_family_of(point->type)->structural) return dp_lerp(0.45f, EDGE_WIDTH, point->strength);
    if (reference == 0) return FINE_WIDTH * point->strength;
    if (point->type == DP_LINE_PARABOLIC) return FINE_WIDTH; // its strength only keeps it off flat ground
    float excess = dp_max(1.15f * point->strength / reference - 0.6f, 0),
          weight = excess * excess / (excess * excess + 0.55f * excess + 0.4f);
    return swell * dp_lerp(HAIR_WIDTH, HEAVIEST_FIELD_WIDTH * (point->bend == DP_BEND_RIDGE ? RIDGE_SHARE : 1), weight);
}

// An exponential blur forwards and then backwards. A loop first goes round once to settle.
static void blur(const dp_curve *curve, const dp_point *points, float *widths) {
    size_t last = curve->count - 1;
    for (int backwards = 0; backwards < 2; backwards++) {
        float width = widths[backwards ? last : 0];
        for (int settling = curve->closed; settling >= 0; settling--)
            for (size_t step = 1; step <= last; step++) {
                size_t i = backwards ? last - step : step;
                float distance = v2_distance(points[i].xy, points[backwards ? i + 1 : i - 1].xy);
                width = dp_lerp(width, widths[i], distance / (distance + WEIGHT_BLUR));
                if (!settling) widths[i] = width;
            }
        if (curve->closed) widths[backwards ? last : 0] = width;
    }
}

// The share of its width that an end keeps.
static float tip_share(const dp_curve *curve, const dp_point *tip, dp_end end) {
    if (!dp_family_of(tip->type)->structural)
        return end == DP_END_COVERED ? 0.7f : end == DP_END_MERGED ? 0.35f : 0.18f;
    bool fades = tip->type == DP_LINE_CONTOUR && !curve->machined && tip->strength < 3 * DP_SHALLOW_STEP; // at a cusp
    if (tip->type == DP_LINE_CREASE && !curve->machined && end == DP_END_FREE) return 0.3f; // it smooths out
    return fades && end != DP_END_COVERED ? 0.25f : 1;
}

static void taper(const dp_curve *curve, const dp_point *points, float *widths) {
    size_t last = curve->count - 1;
    float reach = dp_min(TAPER_LENGTH, 0.45f * curve->length);
    for (int end = 0; end < 2; end++) {
        float share = tip_share(curve, points + (end ? last : 0), curve->ends[end]), arc = 0;
        for (size_t step = 0; step < last && arc < reach; step++) {
            size_t i = end ? last - step : step;
            float left = 1 - arc / reach;
            widths[i] *= dp_lerp(1, share, left * left);
            arc += v2_distance(points[i].xy, points[end ? i - 1 : i + 1].xy);
        }
    }
}

void dp_pen_widths(const dp_request *request, const dp_curve *curve, const dp_point *points, float *widths) {
    bool inked = request->options->style == DP_STYLE_INK && curve->visible;
    for (size_t i = 0; i < curve->count; i++)
        widths[i] = inked            ? ink_width(request, curve, points + i)
                    : curve->visible ? technical_width(points + i)
                                     : FINE_WIDTH;
    if (inked) blur(curve, points, widths);
    if (inked && !curve->closed && !request->options->raw) taper(curve, points, widths);
    float scale = (float)request->options->line_width *
                  (dp_family_of(curve->type)->highlight ? 1.4f : 1); // white ink looks thinner
    for (size_t i = 0; i < curve->count; i++) widths[i] *= scale;
}
