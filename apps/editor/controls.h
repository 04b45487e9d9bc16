// Controls made from the table of options. Each follows the open document.
#pragma once

#include "widgets.h"

#include <drypoint/drypoint.h>

// A labelled row for any type of option but the lights and the style, which have panels of their own.
GtkWidget *control_new(const dp_option *option);
GtkWidget *control_named(const char *name);

// Rows for a group's options, but for those in `except`, which ends with NULL. NULL if none is left.
GtkWidget *controls_of_group(const char *group, const char *const *except);
