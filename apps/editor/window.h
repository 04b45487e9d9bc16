// The one window, which window.ui lays out.
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

// Builds it with all its parts, and shows it.
void window_init(void);

GtkWindow *window_get(void);
GtkWidget *window_part(const char *id);

// Whether a button of the pointer is held, as during any drag.
bool window_is_pressed(void);

void window_about(void);

// Ends the program without asking. The first gives up unsaved work, and the second leaves it to be recovered.
void window_quit(void);
void window_interrupt(void);

// Until then, and until every stage has stopped.
void window_run(void);
