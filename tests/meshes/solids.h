// Machined and modelled shapes with known edges.
#pragma once

#include "meshes/spoil.h"

// A closed profile in the xy plane, anticlockwise and wholly visible from the origin, drawn out along z about it.
shape extruded(const v2 *profile, size_t count, double depth);

// An open profile of radius (x) and height (y), from the bottom up, turned about the y axis.
shape revolved(const v2 *profile, size_t count, int around);

// A 2 x 1.2 plate, 0.8 deep, whose four corners are rounded in `steps` facets each.
shape rounded_plate(double radius, int steps);

// An L-shaped prism, which has a concave edge.
shape bracket(void);

// A smooth closed shape with hollows and bumps, which shows ridges and inner contours.
shape lumpy_ball(int cells);
