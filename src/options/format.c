// Values to text, such that parsing gives them back exactly.
#include "base/c_locale.h"
#include "options/values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_SIZE = 2048 }; // holds a threshold for every family

const char *dp_format_number(double number, char text[DP_NUMBER_SIZE]) {
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, DP_NUMBER_SIZE, "%.*g", digits, number);
        if (strtod(text, NULL) == number) break;
    }
    return text;
}

static void append_numbers(char *text, const char *before, const double *numbers, int count) {
    char number[DP_NUMBER_SIZE];
    for (int i = 0; i < count; i++)
        dp_append(text, TEXT_SIZE, "%s%s", i ? "," : before, dp_format_number(numbers[i], number));
}

static void append_light(char *text, const dp_light *light) {
    if (light->kind == DP_LIGHT_HEAD)
        dp_append(text, TEXT_SIZE, "head");
    else
        append_numbers(text, light->kind == DP_LIGHT_POINT ? "at=" : "from=", light->vector, 3);
    if (light->intensity != 1) append_numbers(text, ":intensity=", &light->intensity, 1);
    if (light->region_radius == 0) return;
    append_numbers(text, ":within=", light->region_center, 3);
    append_numbers(text, ",", &light->region_radius, 1);
}

static void append_per_choice(char *text, const dp_option *option, const double *numbers) {
    size_t same = 1;
    while (option->choices[same] && numbers[same] == numbers[0]) same++;
    if (!option->choices[same] && numbers[0] != DP_AUTO) return append_numbers(text, "", numbers, 1);
    dp_append(text, TEXT_SIZE, "auto");
    for (size_t i = 0; option->choices[i]; i++) {
        if (numbers[i] == DP_AUTO) continue;
        dp_append(text, TEXT_SIZE, ",%s", option->choices[i]);
        append_numbers(text, "=", numbers + i, 1);
    }
}

static void append_view(char *text, const double *angles) {
    for (size_t i = 0; dp_view_names[i]; i++)
        if (angles[0] == dp_view_angles[i][0] && angles[1] == dp_view_angles[i][1])
            return dp_append(text, TEXT_SIZE, "%s", dp_view_names[i]);
    append_numbers(text, "", angles, 2);
}

// The plainest form that gives the same page: pixels, a paper's name, millimetres, or pixels at a resolution.
static void append_page(char *text, const dp_option *option, const dp_options *options) {
    double mm = options->mm_per_pixel, dpi = 25.4 / mm;
    size_t papers = 0;
    while (dp_paper_names[papers]) papers++;
    for (size_t form = 0; form < 2 * papers + 3; form++) {
        if (form == 0)
            snprintf(text, TEXT_SIZE, "%dx%d", options->width, options->height);
        else if (form <= 2 * papers)
            snprintf(text, TEXT_SIZE, "%s%s", dp_paper_names[(form - 1) / 2], form % 2 ? "" : "-landscape");
        else if (form == 2 * papers + 1)
            snprintf(text, TEXT_SIZE, "%gx%gmm", options->width * mm, options->height * mm);
        else
            snprintf(text, TEXT_SIZE, "%dx%d@%.15g", options->width, options->height, dpi);
        dp_options read = {0};
        if (dp_parse_option(option, text, &read) && read.width == options->width && read.height == options->height &&
            read.mm_per_pixel == mm)
            return;
    }
    snprintf(text, TEXT_SIZE, "%dx%d@%.17g", options->width, options->height, dpi);
}

static void append_choices(char *text, const dp_option *option, uint32_t bits) {
    for (size_t i = 0; option->choices[i]; i++)
        if (bits >> i & 1) dp_append(text, TEXT_SIZE, "%s%s", *text ? "," : "", option->choices[i]);
    if (!bits) dp_append(text, TEXT_SIZE, "auto");
}

// Gives `text`, other text, or NULL.
static const char *format(const dp_option *option, const dp_options *options, size_t index, char *text) {
    const void *field = (const char *)options + option->offset;
    const double *numbers = field;
    switch (option->type) {
    case DP_OPTION_SWITCH:
        return *(const bool *)field ? "on" : "off";
    case DP_OPTION_INTEGER:
        return dp_format_number(*(const int *)field, text);
    case DP_OPTION_NUMBER:
        return option->automatic && *numbers == DP_AUTO ? "auto" : dp_format_number(*numbers, text);
    case DP_OPTION_CHOICE:
        return option->choices[*(const unsigned *)field];
    case DP_OPTION_CHOICES:
        return append_choices(text, option, *(const uint32_t *)field), text;
    case DP_OPTION_PER_CHOICE:
        return append_per_choice(text, option, numbers), text;
    case DP_OPTION_POINT:
    case DP_OPTION_DIRECTION:
        return isnan(*numbers) ? "auto" : (append_numbers(text, "", numbers, 3), text);
    case DP_OPTION_PLANE:
        return numbers[0] == 0 && numbers[1] == 0 && numbers[2] == 0 ? "none"
                                                                     : (append_numbers(text, "", numbers, 4), text);
    case DP_OPTION_VIEW:
        return append_view(text, numbers), text;
    case DP_OPTION_PAGE:
        return append_page(text, option, options), text;
    case DP_OPTION_LIGHT:
        return index < options->light_count ? (append_light(text, options->lights + index), text) : NULL;
    case DP_OPTION_TEXT:
        return *(char *const *)field;
    case DP_OPTION_STYLE:
        return options->style ? dp_style_name(options->style) : option->default_value;
    }
    return NULL;
}

char *dp_options_get(const dp_options *options, const char *name, size_t index) {
    const dp_option *option = dp_find_option(name, NULL);
    if (!option || !dp_option_is_valid(option, options)) return NULL;
    char text[TEXT_SIZE] = "";
    locale_t locale = dp_enter_c_locale();
    const char *value = format(option, options, index, text);
    dp_leave_c_locale(locale);
    return value ? strdup(value) : NULL;
}
