// The mouse, the stylus and the touchpad on the canvas.
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

void gestures_attach(GtkWidget *canvas);

// Gives up the stroke that is being drawn. False if there is none.
bool gestures_cancel(void);

// Where the pointer is on the page. False if it is off the canvas, or is moving the view.
bool gestures_pointer(double *x, double *y);

// Where the drag began that is marking out a light's region. False if none is.
bool gestures_region(double *x, double *y);
