// The values of options as text.
#pragma once

#include "drypoint/options.h"

// Each name has its row in the table that follows it.
extern const char *const dp_view_names[];
extern const double dp_view_angles[][2];
extern const char *const dp_paper_names[];
extern const double dp_paper_mm[][2];

// Writes the option's fields, whether or not they are in range. False if the text has the wrong form. These two
// need the "C" locale.
bool dp_parse_option(const dp_option *option, const char *text, dp_options *options);
bool dp_parse_light(const char *text, dp_light *light);

// Appends to a string, cutting it to fit.
__attribute__((format(printf, 3, 4))) void dp_append(char *text, size_t size, const char *format, ...);
