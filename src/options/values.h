// The values of options as text.
#pragma once

#include "drypoint/options.h"

extern const char *const dp_line_names[], *const dp_style_names[], *const dp_convention_names[];

// Each name has its row in the table that follows it.
extern const char *const dp_view_names[];
extern const double dp_view_angles[][2];
extern const char *const dp_paper_names[];
extern const double dp_paper_mm[][2];

// Writes the option's fields, whether or not they are in range. False if the text has the wrong form. These two
// need the "C" locale.
bool dp_parse_option(const dp_option *option, const char *text, dp_options *options);
bool dp_parse_light(const char *text, dp_light *light);

// The parser's steps. Each skips spaces, ignores case, and moves the cursor past what it accepts.
bool dp_take(const char **cursor, const char *word);
bool dp_take_choice(const char **cursor, const char *const *choices, unsigned *choice);
bool dp_take_number(const char **cursor, double *number);
bool dp_at_end(const char *cursor);

enum { DP_NUMBER_SIZE = 32 };

// The fewest digits that give the same double back, written into `text`, which is returned. Needs the "C" locale.
const char *dp_format_number(double number, char text[DP_NUMBER_SIZE]);

// NULL, with an error, if there is none of that name.
const dp_option *dp_find_option(const char *name, dp_error *error);
bool dp_option_is_valid(const dp_option *option, const dp_options *options);

// Appends to a string, cutting it to fit.
__attribute__((format(printf, 3, 4))) void dp_append(char *text, size_t size, const char *format, ...);
