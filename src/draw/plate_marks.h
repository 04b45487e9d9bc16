// What a plate shows besides its views: its title, the section's hatching and trace, and the projection's symbol.
#pragma once

#include "draw/plate_layout.h"

// Sets the sheet's marks and captions, which live in the pool. `scale` is pixels for a unit, and `plane` the
// section's. False if memory runs out.
bool dp_mark_plate(const dp_plate_page *page, double scale, const dp_scene *scene, const double *plane,
                   const char *title, dp_pool *pool, dp_sheet *sheet);
