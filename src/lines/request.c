// Scale comes from the shape and the page, so that a finer mesh of one shape gives the same drawing.
#include "lines/request.h"

#include "lines/families.h"

// A model that fills the page has a diagonal of about this many dots.
static const float FRAMED_DOTS = 1450, LARGEST_FRAMED_DOTS = 2100;
static const float SMOOTHING_DOTS = 3.85f;
// A line is followed down to this share of its threshold, and fades out on the way.
static const float HYSTERESIS = 0.62f;

static const float USUAL_FEATURE = 0.034f; // radians a dot: where the features of a detailed scan begin
static const float PEN_BLUR = 1;           // in widths of a typical wrinkle

// PEL thresholds beside that of diffuse shading.
static const float SHADING_CONTRAST[DP_SHADING_COUNT] = {
    [DP_SHADING_DIFFUSE] = 1,         [DP_SHADING_ENHANCED] = 1.5f,
    [DP_SHADING_EXAGGERATED] = 1.25f, [DP_SHADING_MEAN_CURVATURE] = 1.75f,
    [DP_SHADING_SCALAR] = 0.25f,      [DP_SHADING_COLOR] = 0.5f};

static uint32_t usual_lines(const dp_options *options, const dp_view *view, uint32_t lines) {
    if (dp_view_is_cut(view)) lines |= DP_LINE_BIT(DP_LINE_SECTION);
    if (!(lines & DP_LINE_BIT(DP_LINE_APPARENT_RIDGE))) return lines;
    // Asking for a shading or a light is asking for the lines that they make.
    bool lit =
        options->underlay != DP_UNDERLAY_SHADING && (options->shading != DP_SHADING_DIFFUSE || options->light_count);
    return lit ? (lines & ~DP_LINE_BIT(DP_LINE_APPARENT_RIDGE)) | DP_LINE_BIT(DP_LINE_PEL) : lines;
}

// Smoothing follows the zoom in steps of two, with a wide step around the framed size, so that an orbit never
// smooths again.
static float automatic_smoothing(const dp_view *view, float detail) {
    float steps = truncf(log2f(view->dots_per_diagonal / FRAMED_DOTS));
    return SMOOTHING_DOTS / FRAMED_DOTS * exp2f(1.2f * (0.5f - detail) - dp_clamp(steps, -5, 8));
}

dp_request dp_request_from(const dp_options *options, const dp_view *view, uint32_t style_lines) {
    float detail = (float)options->detail;
    dp_request request = {.options = options,
                          .lines = options->lines ? options->lines : usual_lines(options, view, style_lines)};
    request.contours_as_ridges = dp_wants(&request, DP_LINE_APPARENT_RIDGE) && !dp_wants(&request, DP_LINE_CONTOUR);
    if (request.contours_as_ridges) request.lines |= DP_LINE_BIT(DP_LINE_CONTOUR);
    request.pen_blur = options->raw ? 0 : PEN_BLUR;
    request.smoothing = options->smooth == DP_AUTO ? automatic_smoothing(view, detail) : (float)options->smooth;
    request.feature_scale = request.smoothing > 0 ? request.smoothing : automatic_smoothing(view, detail);

    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++)
        if (options->hidden == DP_HIDDEN_DASHED && (dp_family_of(type)->structural || options->raw))
            request.hidden_lines |= DP_LINE_BIT(type);
    return request;
}

// A gentle shape is drawn down to gentler features. The range is narrow, since a fixed amount of ink would fill a
// plain shape with noise.
static float gentleness(float dots, float feature_curvature) {
    return dp_clamp(powf(feature_curvature / dots / USUAL_FEATURE, 2.5f), 0.42f, 1);
}

// Less detail also smooths more, which weakens lines by itself, so the threshold rises more slowly than it falls.
static float detail_factor(float detail) {
    return exp2f((detail < 0.5f ? 1.7f : 3.2f) * (0.5f - detail));
}

void dp_request_thresholds(dp_request *request, const dp_view *view, float feature_curvature) {
    const dp_options *options = request->options;
    // Coming closer flattens every feature on the page, and must not rub its line out. So past the size at which a
    // model fills the page, thresholds follow the zoom only as far as the shape has finer features to show.
    float dots = dp_min(view->dots_per_diagonal, dp_max(LARGEST_FRAMED_DOTS, feature_curvature / USUAL_FEATURE));
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++) {
        const dp_family *family = dp_family_of(type);
        if (family->threshold == 0) continue;
        float usual = family->threshold * (family->scale_free ? 1 : dots) *
                      (family->shaded ? SHADING_CONTRAST[options->shading] : 1);
        if (!family->shaded || options->shading < DP_SHADING_SCALAR) usual *= gentleness(dots, feature_curvature);
        float threshold = options->threshold[type] == DP_AUTO ? usual * detail_factor((float)options->detail)
                                                              : (float)options->threshold[type];
        request->thresholds[type] = threshold;
        request->floors[type] = options->raw ? threshold : HYSTERESIS * threshold;
        // More detail adds finer lines; it makes those that were there only a little heavier.
        request->references[type] = sqrtf(usual * dp_max(threshold, usual / 8));
    }
}
