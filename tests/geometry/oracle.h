// The papers' algorithms in double precision, face by face, as plainly as they can be written. It shares nothing with
// the kernels.
#pragma once

#include "shapes.h"

typedef struct oracle_vertex {
    d3 normal, e1;
    double area, k1, k2;

    // Of the last family that was computed. Lines lie where `slope`, the derivative of `strength` along `across`, is 0.
    double shade, strength, slope;
    d3 across;
} oracle_vertex;

typedef struct oracle {
    shape mesh; // not owned
    oracle_vertex *at;
} oracle;

// Normals and curvature. The caller frees `at`.
oracle oracle_for(shape mesh);

// `eye` is a point or, if `parallel`, a direction.
void oracle_apparent_ridges(oracle *o, d3 eye, bool parallel);
void oracle_pels(oracle *o, d3 eye, bool parallel);

// The ends of the line's segment in a triangle, if it has one.
bool oracle_segment(const oracle *o, size_t triangle, bool pel, d3 *ends);
