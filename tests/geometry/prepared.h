// A shape as the kernels see it, with results in the shape's own coordinates and units.
#pragma once

#include "lines/workspace.h"
#include "shapes.h"

typedef struct prepared {
    dp_scene *scene;
    dp_world world;
    const dp_surface *surface;
    dp_workspace workspace;
    dp_pass_data *data;
    double unit; // the shape's length of 1 on the surface
} prepared;

// Without creases. `smoothing` is in the shape's units. Frees the shape.
prepared *prepare(shape s, double smoothing, dp_simd simd);
void release(prepared *p);

// Puts the eye, and a lamp at it, at a point; or, if `parallel`, infinitely far in that direction.
void look_from(prepared *p, d3 eye, bool parallel);
void run_pass(prepared *p, dp_pass pass);

d3 point_at(const prepared *p, size_t vertex);
d3 normal_at(const prepared *p, size_t vertex);
d3 e1_at(const prepared *p, size_t vertex);
// The direction across the line that the last pass left.
d3 across_at(const prepared *p, size_t vertex);

// A sphere with bumps and hollows and no symmetry, on an uneven mesh.
shape lumpy_ball(int cells);
