// Small pictures of the presets, which the library draws itself.
#pragma once

#include <gtk/gtk.h>

enum { SAMPLE_WIDTH = 68, SAMPLE_HEIGHT = 50 };

// Gives each GtkPicture the sample of the preset of its index, soon.
void samples_draw(GPtrArray *pictures);
