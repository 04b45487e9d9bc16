// Asking the stage what lies under the pointer.
#pragma once

#include "stage.h"

// Calls back later with the surface at a place on the page, or with NULL if there is none.
void pick_surface(double x, double y, void (*found)(const dp_spot *spot, double value), double value);
