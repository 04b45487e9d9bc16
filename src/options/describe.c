// What each option accepts, in words, for help and for errors.
#include "base/c_locale.h"
#include "options/values.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void dp_append(char *text, size_t size, const char *format, ...) {
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, size - length, format, arguments);
    va_end(arguments);
}

// In each phrase, '#' stands for the range and '*' for the choices.
static const char *const phrases[] = {
    [DP_OPTION_SWITCH] = "on or off",
    [DP_OPTION_INTEGER] = "a whole number #",
    [DP_OPTION_NUMBER] = "a number #",
    [DP_OPTION_CHOICE] = "one of *",
    [DP_OPTION_CHOICES] = "a list from *",
    [DP_OPTION_PER_CHOICE] = "a number # for all, or a list of NAME=NUMBER with names from *",
    [DP_OPTION_POINT] = "X,Y,Z",
    [DP_OPTION_DIRECTION] = "x, y, z, -x, -y, -z, or X,Y,Z not all zero",
    [DP_OPTION_PLANE] = "AXIS=D with x, y, z, -x, -y or -z; A,B,C,D; or none",
    [DP_OPTION_VIEW] = "one of *; or AZ,EL in degrees, with EL from -90 to 90",
    [DP_OPTION_PAGE] = ("WxH in pixels, or with mm, cm or in (210x297mm); or one of *, with -landscape if wanted; "
                        "each may end in @DPI (a4@300), and each side must be #"),
    [DP_OPTION_LIGHT] = ("head, from=DIRECTION or at=X,Y,Z; then, if wanted, :intensity=I and "
                         ":within=X,Y,Z,RADIUS (from=1,2,1:intensity=0.5)"),
    [DP_OPTION_TEXT] = "a name",
    [DP_OPTION_STYLE] = "one of *; or a style file",
};

void dp_option_describe(const dp_option *option, char *text, size_t size) {
    if (size == 0) return;
    locale_t locale = dp_enter_c_locale();
    snprintf(text, size, "%s", option->ratio ? "A:B, such as 1:2, or " : "");
    for (const char *c = phrases[option->type]; *c; c++) {
        if (*c == '#') {
            dp_append(text, size, "from %g to %g", option->min, option->max);
            if (option->unit) dp_append(text, size, " %s", option->unit);
        } else if (*c == '*') {
            for (size_t i = 0; option->choices[i]; i++)
                dp_append(text, size, "%s%s", i ? ", " : "", option->choices[i]);
        } else {
            dp_append(text, size, "%c", *c);
        }
    }
    if (option->automatic) dp_append(text, size, "; or auto");
    dp_leave_c_locale(locale);
}
