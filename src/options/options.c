// Defaults, setting by name and range checks, all from the table.
#include "base/array.h"
#include "base/c_locale.h"
#include "base/error.h"
#include "options/values.h"

#include <math.h>
#include <string.h>

// Far beyond any model, yet small enough that products of coordinates stay finite.
#define MAX_COORDINATE 1e30

static unsigned count_choices(const dp_option *option) {
    unsigned count = 0;
    while (option->choices[count]) count++;
    return count;
}

static bool in_range(const dp_option *option, double number) {
    return (number >= option->min && number <= option->max) || (option->automatic && number == DP_AUTO);
}

static bool are_coordinates(const double *numbers, int count) {
    for (int i = 0; i < count; i++)
        if (!(fabs(numbers[i]) <= MAX_COORDINATE)) return false;
    return true;
}

static bool is_direction(const double *vector) {
    return are_coordinates(vector, 3) && fabs(vector[0]) + fabs(vector[1]) + fabs(vector[2]) > 1 / MAX_COORDINATE;
}

static bool is_unset(const double *vector) {
    return isnan(vector[0]) && isnan(vector[1]) && isnan(vector[2]);
}

static bool is_plane_or_none(const double *plane) {
    return (is_direction(plane) && are_coordinates(plane, 4)) ||
           (plane[0] == 0 && plane[1] == 0 && plane[2] == 0 && plane[3] == 0);
}

static bool is_light(const dp_light *light) {
    return (unsigned)light->kind <= DP_LIGHT_POINT && are_coordinates(light->vector, 3) &&
           (light->kind != DP_LIGHT_DIRECTIONAL || is_direction(light->vector)) && light->intensity >= 0 &&
           light->intensity <= 1e6 && are_coordinates(light->region_center, 3) && light->region_radius >= 0 &&
           light->region_radius <= MAX_COORDINATE;
}

bool dp_option_is_valid(const dp_option *option, const dp_options *options) {
    const void *field = (const char *)options + option->offset;
    const double *numbers = field;
    switch (option->type) {
    case DP_OPTION_SWITCH:
    case DP_OPTION_STYLE:
        return true;
    case DP_OPTION_INTEGER:
        return in_range(option, *(const int *)field);
    case DP_OPTION_NUMBER:
        return in_range(option, *numbers);
    case DP_OPTION_CHOICE:
        return *(const unsigned *)field < count_choices(option);
    case DP_OPTION_CHOICES:
        return *(const uint32_t *)field >> count_choices(option) == 0;
    case DP_OPTION_PER_CHOICE:
        for (size_t i = 0; option->choices[i]; i++)
            if (!in_range(option, numbers[i])) return false;
        return true;
    case DP_OPTION_POINT:
        return is_unset(numbers) || are_coordinates(numbers, 3);
    case DP_OPTION_DIRECTION:
        return is_unset(numbers) || is_direction(numbers);
    case DP_OPTION_PLANE:
        return is_plane_or_none(numbers);
    case DP_OPTION_VIEW:
        return isfinite(numbers[0]) && fabs(numbers[1]) <= 90;
    case DP_OPTION_PAGE:
        return in_range(option, options->width) && in_range(option, options->height) && options->mm_per_pixel >= 1e-3 &&
               options->mm_per_pixel <= 100;
    case DP_OPTION_LIGHT:
        for (size_t i = 0; i < options->light_count; i++)
            if (!options->lights || !is_light(&options->lights[i])) return false;
        return true;
    case DP_OPTION_TEXT:
        return !*(char *const *)field || **(char *const *)field;
    }
    return false;
}

// `value` is NULL where the field was set directly.
static bool refuse(const dp_option *option, const char *value, dp_error *error) {
    char expected[sizeof error->message];
    dp_option_describe(option, expected, sizeof expected);
    if (!value) return dp_fail(error, DP_ERROR_OPTION, "invalid %s: expected %s", option->name, expected);
    return dp_fail(error, DP_ERROR_OPTION, "invalid %s \"%.200s\": expected %s", option->name, value, expected);
}

const dp_option *dp_find_option(const char *name, dp_error *error) {
    char names[sizeof error->message] = "";
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++) {
        if (strcmp(option->name, name) == 0) return option;
        dp_append(names, sizeof names, "%s%s", i ? ", " : "", option->name);
    }
    dp_set_error(error, DP_ERROR_OPTION, "unknown option \"%.200s\": expected one of %s", name, names);
    return NULL;
}

dp_options dp_options_default(void) {
    dp_options options = {0};
    locale_t locale = dp_enter_c_locale();
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++)
        if (option->default_value) dp_parse_option(option, option->default_value, &options);
    dp_leave_c_locale(locale);
    return options;
}

void dp_options_free(dp_options *options) {
    if (!options) return;
    free(options->lights);
    free(options->camera);
    dp_style_destroy(options->style);
    options->style = NULL;
    free(options->clip);
    options->clip = NULL;
    options->lights = NULL;
    options->light_count = 0;
    options->camera = NULL;
}

bool dp_options_add_light(dp_options *options, const dp_light *light, dp_error *error) {
    if (!is_light(light)) return refuse(dp_find_option("light", error), NULL, error);
    dp_light added = *light; // it may lie in the array that is about to move
    dp_light *lights = reallocarray(options->lights, options->light_count + 1, sizeof *lights);
    if (!lights) return dp_fail_memory(error);
    lights[options->light_count++] = added;
    options->lights = lights;
    return true;
}

static bool set_text(char **field, const char *value, dp_error *error) {
    char *copy = strdup(value);
    if (!copy) return dp_fail_memory(error);
    free(*field);
    *field = copy;
    return true;
}

static bool set_style(dp_options *options, const char *value, dp_error *error) {
    dp_style *style = dp_style_load(value, error);
    if (!style) return false;
    dp_style_destroy(options->style);
    options->style = style;
    return true;
}

static bool set_option(dp_options *options, const dp_option *option, const char *value, dp_error *error) {
    if (!value || !*value) return refuse(option, "", error);
    if (option->type == DP_OPTION_TEXT) return set_text((char **)((char *)options + option->offset), value, error);
    if (option->type == DP_OPTION_STYLE) return set_style(options, value, error);
    if (option->type == DP_OPTION_LIGHT) {
        dp_light light;
        if (!dp_parse_light(value, &light) || !is_light(&light)) return refuse(option, value, error);
        return dp_options_add_light(options, &light, error);
    }
    dp_options changed = *options;
    if (!dp_parse_option(option, value, &changed) || !dp_option_is_valid(option, &changed))
        return refuse(option, value, error);
    *options = changed;
    return true;
}

bool dp_options_set(dp_options *options, const char *name, const char *value, dp_error *error) {
    const dp_option *option = dp_find_option(name, error);
    if (!option) return false;
    locale_t locale = dp_enter_c_locale();
    bool set = set_option(options, option, value, error);
    dp_leave_c_locale(locale);
    return set;
}

bool dp_options_check(const dp_options *options, dp_error *error) {
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++)
        if (!dp_option_is_valid(option, options)) return refuse(option, NULL, error);
    if (options->camera && !(is_unset(options->eye) && is_unset(options->target)))
        return dp_fail(error, DP_ERROR_OPTION, "camera cannot be combined with eye or target");
    if (options->scale > 0 && options->ortho_height > 0)
        return dp_fail(error, DP_ERROR_OPTION, "scale cannot be combined with ortho-height");
    const dp_plotter *plotter = &options->output.plotter;
    if (plotter->z_up == plotter->z_down || plotter->servo_up == plotter->servo_down)
        return dp_fail(error, DP_ERROR_OPTION, "the pen would never lift: %s are equal",
                       plotter->z_up == plotter->z_down ? "z-up and z-down" : "servo-up and servo-down");
    return true;
}

void dp_options_yield_to(dp_options *options, const char *name) {
    static const char *const RIVALS[][2] = {
        {"view", "eye"},           {"view", "target"},        {"view", "camera"},       {"eye", "camera"},
        {"target", "camera"},      {"camera", "eye"},         {"camera", "target"},     {"view", "ortho-height"},
        {"ortho", "ortho-height"}, {"scale", "ortho-height"}, {"ortho-height", "scale"}};
    if (strcmp(name, "light") == 0) options->light_count = 0;
    for (size_t i = 0; i < DP_COUNT_OF(RIVALS); i++) {
        if (strcmp(name, RIVALS[i][0]) != 0) continue;
        options->ortho |= options->ortho_height > 0;
        if (strcmp(RIVALS[i][1], "camera") == 0)
            free(options->camera), options->camera = NULL;
        else
            dp_options_set(options, RIVALS[i][1], "auto", NULL);
    }
}
