// The ways in which real files differ from a clean mesh of the same shape. Each function uses up its shapes.
#pragma once

#include "base/transform.h"
#include "shapes.h"

// A shape grows from zero.
void push_triangle(shape *s, d3 a, d3 b, d3 c);
void push_quad(shape *s, d3 a, d3 b, d3 c, d3 d);

shape joined(shape a, shape b);
shape moved(shape s, d3 offset);
shape transformed(shape s, dp_transform transform);
dp_transform turning(d3 axis, double degrees);

// Within `reach` of the origin along each axis.
d3 random_point(uint64_t *seed, double reach);

typedef shape spoiler(shape s, uint64_t *seed);

spoiler shuffled;      // vertices, triangles and each triangle's first corner
spoiler unwelded;      // three vertices for each triangle
spoiler cracked;       // unwelded, and each copy off by the rounding of six digits
spoiler inside_out;    // every triangle flipped
spoiler mixed_winding; // half of them
spoiler duplicated;    // a third of them twice
spoiler two_sided;     // each again, flipped, with vertices of its own
spoiler with_slivers;  // triangles without area, along edges and out in space
spoiler with_unused;   // vertices that no triangle uses, far away

// Each triangle cut into four in its own plane.
shape subdivided(shape s);

// A scene with one instance of the shape for each transform.
dp_scene *scene_of_instances(shape s, const dp_transform *transforms, size_t count);
