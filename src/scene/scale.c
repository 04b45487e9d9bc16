#include "scene/scale.h"

#include "base/c_locale.h"
#include "base/error.h"
#include "scene/scene.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

// Coordinates are floats, so a model that fits exactly may seem this much too large.
#define SLACK (1 + 1e-6)

double dp_mm_per_unit(const dp_scene *scene, const dp_options *options, bool *assumed) {
    static const double lengths[] = {[DP_UNIT_UM] = 1e-3, [DP_UNIT_MM] = 1,    [DP_UNIT_CM] = 10,
                                     [DP_UNIT_M] = 1000,  [DP_UNIT_IN] = 25.4, [DP_UNIT_FT] = 304.8};
    double known = options->unit == DP_UNIT_AUTO ? 1000 * scene->meters_per_unit : lengths[options->unit];
    // STL states no unit, but every slicer reads it as millimetres. Other formats have no such custom.
    const char *extension = scene->source ? strrchr(scene->source, '.') : NULL;
    bool by_custom = known == 0 && extension && strcasecmp(extension, ".stl") == 0;
    if (assumed) *assumed = by_custom;
    return by_custom ? 1 : known;
}

bool dp_refuse_unit(dp_error *error) {
    return dp_fail(error, DP_ERROR_INPUT,
                   "states no unit of length, which true scale needs: give one, as in --unit mm");
}

double dp_round_scale(double scale) {
    static const double steps[] = {1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10};
    double limit = scale * SLACK, decade = pow(10, floor(fabs(log10(limit)))), best = 0;
    for (size_t i = 0; i < DP_COUNT_OF(steps); i++) {
        double round = limit >= 1 ? steps[i] * decade : 1 / (steps[i] * decade);
        if (round <= limit) best = fmax(best, round);
    }
    return best;
}

dp_scale_name dp_name_scale(double scale) {
    dp_scale_name name;
    locale_t locale = dp_enter_c_locale();
    snprintf(name.text, sizeof name.text, "%.7g:%.7g", fmax(scale, 1), fmax(1 / scale, 1));
    dp_leave_c_locale(locale);
    return name;
}

bool dp_check_fit(const dp_options *options, double largest, dp_error *error) {
    if (options->scale <= largest * SLACK) return true;
    // The exact limit, rounded to three digits on the side that fits.
    double side = fmax(largest, 1 / largest), digit = pow(10, floor(log10(side)) - 2);
    double limit = largest >= 1 ? floor(side * SLACK / digit) * digit : 1 / (ceil(side / SLACK / digit) * digit);
    return dp_fail(
        error, DP_ERROR_INPUT,
        "does not fit a page of %.0f x %.0f mm at %s; it would fit at %s (at most %s), or on a larger --size",
        options->width * options->mm_per_pixel, options->height * options->mm_per_pixel,
        dp_name_scale(options->scale).text, dp_name_scale(dp_round_scale(largest)).text, dp_name_scale(limit).text);
}

bool dp_scale_of_camera(const dp_scene *scene, const dp_options *options, const dp_camera *camera, dp_true_scale *scale,
                        dp_error *error) {
    *scale = (dp_true_scale){0};
    if (options->scale <= 0) return true;
    if (camera->ortho_height <= 0) return dp_fail(error, DP_ERROR_OPTION, "scale needs a parallel camera");
    double mm_per_unit = dp_mm_per_unit(scene, options, &scale->unit_assumed);
    if (mm_per_unit == 0) return dp_refuse_unit(error);
    scale->ratio = options->height * options->mm_per_pixel / (camera->ortho_height * mm_per_unit);
    scale->bar = options->scale_bar;
    return true;
}
