// Meshes of shapes whose lines are known, and ways to draw and measure them. A failure fails the running test.
#pragma once

#include "base/vector.h"
#include "drypoint/drypoint.h"

// Triangles wind anticlockwise seen from outside. `colors` and `materials` are NULL, or the caller's from malloc.
typedef struct shape {
    double *positions;
    uint32_t *triangles;
    size_t vertex_count, triangle_count;
    float *colors;
    uint32_t *materials;
} shape;

// All are centred on the origin.
// |x/a|^p + |y/b|^p + |z/c|^p = 1, as a cube with `cells` squares along each edge, pushed out from the centre.
shape superellipsoid(d3 radii, double p, int cells);
shape sphere(double radius, int cells);
shape box(d3 size);
// About the z axis.
shape cylinder(double radius, double height, int around, int along, bool capped);
shape torus(double major, double minor, int around, int across);
// z = height(x, y) over the square from -1 to 1, facing +z. Vertices run row by row, x fastest.
shape height_field(double (*height)(double x, double y), int cells);

static inline d3 vertex_of(const shape *s, size_t vertex) {
    return d3_load(s->positions + 3 * vertex);
}
void move_shape(shape *s, d3 offset);

// Both free the shape.
void add_shape(dp_scene *scene, const char *name, shape s);
dp_scene *scene_of(shape s);

// The defaults on one thread, changed by settings such as "lines=contour,pel view=30,15 raw=on".
dp_options options_from(const char *settings);

// The settings are a printf format. The caller frees the drawing.
__attribute__((format(printf, 2, 3))) dp_drawing draw_scene(const dp_scene *scene, const char *settings, ...);
dp_drawing draw_model(dp_model *model, const dp_scene *scene, const dp_options *options);

// In place of a family: strokes of every one. Hidden strokes count like visible ones.
#define ANY_LINE DP_LINE_TYPE_COUNT

size_t count_strokes(const dp_drawing *drawing, dp_line_type type);
double page_length(const dp_drawing *drawing, dp_line_type type);  // pixels
double world_length(const dp_drawing *drawing, dp_line_type type); // model units

typedef struct nearest {
    const dp_stroke *stroke; // NULL if there is none
    double distance;         // infinite then
    size_t point;            // the nearer end of the nearest segment
} nearest;

nearest nearest_in_world(const dp_drawing *drawing, dp_line_type type, d3 point);
nearest nearest_on_page(const dp_drawing *drawing, dp_line_type type, double x, double y);

// The greatest absolute value of a function over the strokes' points, in the world; 0 if there are none.
double worst_over(const dp_drawing *drawing, dp_line_type type, double (*error)(d3 point));

// Bit for bit, strokes and underlay.
bool same_drawing(const dp_drawing *a, const dp_drawing *b);
