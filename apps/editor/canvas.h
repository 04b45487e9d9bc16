// The widget that shows the page on a desk.
#pragma once

#include "frame.h"

// The page's point p lies at p * zoom + (x, y) in the widget.
typedef struct placing {
    double zoom, x, y;
} placing;

GtkWidget *canvas_new(void);

placing canvas_placing(void);
window_on_page canvas_window(void);

// The magnifier enlarges the page on the screen, and leaves the drawing as it is. At 1, the whole page shows.
double canvas_magnification(void);
void canvas_magnify(double factor, double x, double y); // about a place in the widget; NaN for its middle
void canvas_slide(double x, double y);

void canvas_redraw(void);
void canvas_focus(void);
