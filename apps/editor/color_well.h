#pragma once

#include "widgets.h"

// A button that shows a colour and chooses one, as "#rrggbb". NULL leaves it to the style.
typedef struct color_well color_well;
color_well *color_well_new(const char *title, bool paper, void (*chosen)(const char *color, void *data), void *data);
GtkWidget *color_well_widget(const color_well *of);
void color_well_show(color_well *of, const char *color);

// What it shows while the colour is left to the style.
void color_well_show_usual(color_well *of, const GdkRGBA *color);
