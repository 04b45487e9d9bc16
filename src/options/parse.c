// Text to values. Each take_ function skips spaces, and moves the cursor past what it accepts.
#include "base/array.h"
#include "options/values.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define MM_PER_INCH 25.4
// At 10 pixels a millimetre, both metric and US paper sizes are whole numbers of pixels.
#define PAPER_MM_PER_PIXEL 0.1

bool dp_take(const char **cursor, const char *word) {
    const char *start = *cursor + strspn(*cursor, " \t");
    size_t length = strlen(word);
    if (strncasecmp(start, word, length) != 0) return false;
    *cursor = start + length;
    return true;
}

bool dp_at_end(const char *cursor) {
    return cursor[strspn(cursor, " \t")] == '\0';
}

bool dp_take_choice(const char **cursor, const char *const *choices, unsigned *choice) {
    for (unsigned i = 0; choices[i]; i++) {
        const char *after = *cursor;
        if (!dp_take(&after, choices[i]) || isalnum((unsigned char)*after)) continue;
        *cursor = after;
        *choice = i;
        return true;
    }
    return false;
}

bool dp_take_number(const char **cursor, double *number) {
    char *end;
    *number = strtod(*cursor, &end);
    if (end == *cursor || !isfinite(*number)) return false;
    *cursor = end;
    return true;
}

static bool take_numbers(const char **cursor, double *numbers, int count) {
    for (int i = 0; i < count; i++)
        if ((i > 0 && !dp_take(cursor, ",")) || !dp_take_number(cursor, &numbers[i])) return false;
    return true;
}

// A typed -1 is out of range, and must not pass for DP_AUTO.
static bool take_number_or_auto(const char **cursor, const dp_option *option, double *number) {
    *number = DP_AUTO;
    if (!option->automatic) return dp_take_number(cursor, number);
    return dp_take(cursor, "auto") || (dp_take_number(cursor, number) && *number != DP_AUTO);
}

static bool take_ratio(const char **cursor, const dp_option *option, double *number) {
    if (!take_number_or_auto(cursor, option, number)) return false;
    double divisor;
    if (*number <= 0 || !(dp_take(cursor, ":") || dp_take(cursor, "/"))) return true;
    if (!dp_take_number(cursor, &divisor) || divisor <= 0) return false;
    *number /= divisor;
    return true;
}

static bool take_integer(const char **cursor, int *integer) {
    double number;
    if (!dp_take_number(cursor, &number) || number != floor(number) || fabs(number) > INT_MAX) return false;
    *integer = (int)number;
    return true;
}

static bool take_switch(const char **cursor, bool *on) {
    static const char *const words[] = {"off", "on", "false", "true", "no", "yes", "0", "1", NULL};
    unsigned word;
    if (!dp_take_choice(cursor, words, &word)) return false;
    *on = word % 2;
    return true;
}

static bool take_axis(const char **cursor, double *vector) {
    static const char *const axes[] = {"x", "y", "z", "+x", "+y", "+z", "-x", "-y", "-z", NULL};
    unsigned axis;
    if (!dp_take_choice(cursor, axes, &axis)) return false;
    vector[0] = vector[1] = vector[2] = 0;
    vector[axis % 3] = axes[axis][0] == '-' ? -1 : 1;
    return true;
}

static bool take_direction(const char **cursor, double *vector) {
    return take_axis(cursor, vector) || take_numbers(cursor, vector, 3);
}

static bool take_unset_vector(const char **cursor, double *vector) {
    vector[0] = vector[1] = vector[2] = NAN;
    return dp_take(cursor, "auto");
}

static bool take_plane(const char **cursor, double *plane) {
    memset(plane, 0, 4 * sizeof *plane);
    if (dp_take(cursor, "none")) return true;
    if (take_axis(cursor, plane)) return dp_take(cursor, "=") && dp_take_number(cursor, &plane[3]);
    return take_numbers(cursor, plane, 4) && (plane[0] != 0 || plane[1] != 0 || plane[2] != 0);
}

static bool take_choices(const char **cursor, const dp_option *option, uint32_t *bits) {
    *bits = 0;
    if (dp_take(cursor, "auto")) return true;
    do {
        unsigned choice;
        if (!dp_take_choice(cursor, option->choices, &choice)) return false;
        *bits |= 1u << choice;
    } while (dp_take(cursor, ","));
    return true;
}

// A bare number sets every choice that the same list does not name, wherever in the list it stands.
static bool take_per_choice(const char **cursor, const dp_option *option, double *numbers) {
    uint32_t named = 0;
    bool has_bare = false;
    do {
        unsigned choice;
        if (dp_take_choice(cursor, option->choices, &choice)) {
            if (!dp_take(cursor, "=") || !take_number_or_auto(cursor, option, &numbers[choice])) return false;
            named |= 1u << choice;
            continue;
        }
        double number;
        // Two bare numbers are most likely one with a decimal comma.
        if (has_bare || !take_number_or_auto(cursor, option, &number)) return false;
        has_bare = true;
        for (unsigned i = 0; option->choices[i]; i++)
            if (!(named >> i & 1)) numbers[i] = number;
    } while (dp_take(cursor, ","));
    return true;
}

static bool take_view(const char **cursor, double *angles) {
    unsigned view;
    if (!dp_take_choice(cursor, dp_view_names, &view)) return take_numbers(cursor, angles, 2);
    memcpy(angles, dp_view_angles[view], sizeof dp_view_angles[view]);
    return true;
}

// Millimetres for each unit, or 0 for pixels.
static double take_unit(const char **cursor) {
    if (dp_take(cursor, "mm")) return 1;
    if (dp_take(cursor, "cm")) return 10;
    if (dp_take(cursor, "in")) return MM_PER_INCH;
    dp_take(cursor, "px");
    return 0;
}

static bool take_sides(const char **cursor, double *sides, double *mm_per_unit) {
    unsigned paper;
    if (dp_take_choice(cursor, dp_paper_names, &paper)) {
        bool landscape = !dp_take(cursor, "-portrait") && dp_take(cursor, "-landscape");
        sides[0] = dp_paper_mm[paper][landscape];
        sides[1] = dp_paper_mm[paper][!landscape];
        *mm_per_unit = 1;
        return true;
    }
    // strtod would read 0x100 as one hexadecimal number, which is refused all the same for lack of a second.
    if (!dp_take_number(cursor, &sides[0])) return false;
    double first_unit = take_unit(cursor);
    if (!(dp_take(cursor, "x") || dp_take(cursor, "\u00d7")) || !dp_take_number(cursor, &sides[1])) return false;
    *mm_per_unit = take_unit(cursor);
    return first_unit == 0 || first_unit == *mm_per_unit;
}

static bool take_page(const char **cursor, dp_options *options) {
    double sides[2], mm_per_unit, dpi;
    if (!take_sides(cursor, sides, &mm_per_unit)) return false;
    options->mm_per_pixel = mm_per_unit > 0 ? PAPER_MM_PER_PIXEL : DP_SCREEN_MM_PER_PIXEL;
    if (dp_take(cursor, "@")) {
        if (!dp_take_number(cursor, &dpi) || dpi <= 0) return false;
        dp_take(cursor, "dpi");
        options->mm_per_pixel = MM_PER_INCH / dpi;
    }
    for (int i = 0; i < 2; i++) {
        if (mm_per_unit > 0) sides[i] = round(sides[i] * mm_per_unit / options->mm_per_pixel);
        if (sides[i] != floor(sides[i]) || fabs(sides[i]) > INT_MAX) return false;
    }
    options->width = (int)sides[0];
    options->height = (int)sides[1];
    return true;
}

static bool take_value(const char **cursor, const dp_option *option, dp_options *options) {
    void *field = (char *)options + option->offset;
    switch (option->type) {
    case DP_OPTION_SWITCH:
        return take_switch(cursor, field);
    case DP_OPTION_INTEGER:
        return take_integer(cursor, field);
    case DP_OPTION_NUMBER:
        return (option->ratio ? take_ratio : take_number_or_auto)(cursor, option, field);
    case DP_OPTION_CHOICE:
        return dp_take_choice(cursor, option->choices, field);
    case DP_OPTION_CHOICES:
        return take_choices(cursor, option, field);
    case DP_OPTION_PER_CHOICE:
        return take_per_choice(cursor, option, field);
    case DP_OPTION_POINT:
        return take_unset_vector(cursor, field) || take_numbers(cursor, field, 3);
    case DP_OPTION_DIRECTION:
        return take_unset_vector(cursor, field) || take_direction(cursor, field);
    case DP_OPTION_PLANE:
        return take_plane(cursor, field);
    case DP_OPTION_VIEW:
        return take_view(cursor, field);
    case DP_OPTION_PAGE:
        return take_page(cursor, options);
    case DP_OPTION_LIGHT:
    case DP_OPTION_TEXT:
    case DP_OPTION_STYLE:
        break; // these allocate, which is for dp_options_set to do
    }
    return false;
}

bool dp_parse_option(const dp_option *option, const char *text, dp_options *options) {
    return take_value(&text, option, options) && dp_at_end(text);
}

static bool take_light_source(const char **cursor, dp_light *light) {
    if (dp_take(cursor, "from=")) {
        light->kind = DP_LIGHT_DIRECTIONAL;
        return take_direction(cursor, light->vector);
    }
    if (dp_take(cursor, "at=")) {
        light->kind = DP_LIGHT_POINT;
        return take_numbers(cursor, light->vector, 3);
    }
    light->kind = DP_LIGHT_HEAD;
    return dp_take(cursor, "head");
}

static bool take_light_setting(const char **cursor, dp_light *light) {
    if (dp_take(cursor, "intensity=")) return dp_take_number(cursor, &light->intensity);
    return dp_take(cursor, "within=") && take_numbers(cursor, light->region_center, 3) && dp_take(cursor, ",") &&
           dp_take_number(cursor, &light->region_radius) && light->region_radius > 0;
}

bool dp_parse_light(const char *text, dp_light *light) {
    *light = (dp_light){.intensity = 1};
    if (!take_light_source(&text, light)) return false;
    while (dp_take(&text, ":"))
        if (!take_light_setting(&text, light)) return false;
    return dp_at_end(text);
}
