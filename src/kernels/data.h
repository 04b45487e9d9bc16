// The arrays that kernels read and write. This header, like all kernels, is both C17 and OpenCL C 1.2.
#pragma once

#include "base/vector.h"

#ifdef __OPENCL_C_VERSION__
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;
#define DP_GLOBAL __global
// A device keeps an array in registers only if every index is a constant.
#define DP_UNROLL _Pragma("unroll")
#define DP_PREFETCH(array, index) ((void)0)
#else
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#define DP_GLOBAL
#define DP_UNROLL
#define DP_PREFETCH(array, index) __builtin_prefetch((array) + (index)) // a hint: it may point past the end
#endif

#define DP_KERNEL static inline __attribute__((always_inline))

// Vertices lie in blocks of neighbours. A block is the unit of culling, and fills the widest vector register.
#define DP_BLOCK 16

// Half-edge 3 t + k runs from corner k of triangle t to the next corner.
#define DP_NO_TWIN 0xffffffffu

DP_KERNEL uint32_t dp_next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}
DP_KERNEL uint32_t dp_previous_corner(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

// A face whose n . v is below this counts as turned away, so that rounding cannot scatter contours over the
// sides of a part seen square on.
#define DP_EDGE_ON 2e-5f

// Flags of a half-edge. Twins have the same flags, but for DP_EDGE_BARE.
enum {
    DP_EDGE_BORDER = 1,    // no other face meets it
    DP_EDGE_JUNCTION = 2,  // several faces meet it, and none continues this one
    DP_EDGE_CREASE = 4,    // sharp
    DP_EDGE_TANGENT = 8,   // where a tight fillet leaves a wide face
    DP_EDGE_TWISTED = 16,  // its twin runs the same way: the surface cannot be oriented
    DP_EDGE_MATERIAL = 32, // between two materials
    DP_EDGE_MACHINED = 64, // on a part made of flat facets
    DP_EDGE_BARE = 128,    // on the first corner of a machined face with no vertex inside a smooth patch
    // Normals and curvature do not carry across these.
    DP_EDGE_SPLIT = DP_EDGE_BORDER | DP_EDGE_JUNCTION | DP_EDGE_CREASE | DP_EDGE_TANGENT | DP_EDGE_TWISTED,
};

// One vector for each vertex.
typedef struct dp_vectors {
    DP_GLOBAL float *x, *y, *z;
} dp_vectors;

DP_KERNEL v3 dp_vector_at(dp_vectors vectors, size_t i) {
    return (v3){vectors.x[i], vectors.y[i], vectors.z[i]};
}
DP_KERNEL void dp_set_vector(dp_vectors vectors, size_t i, v3 a) {
    vectors.x[i] = a.x, vectors.y[i] = a.y, vectors.z[i] = a.z;
}

// A block has this many slots: its neighbours, and then itself in all that are left. A vertex near it is named in one
// byte, by its block's slot times DP_BLOCK and its place there.
#define DP_SLOTS 16

typedef struct dp_slot_tables {
    DP_GLOBAL uint32_t *blocks;    // for each slot of each block
    DP_GLOBAL uint16_t *reached;   // and a bit for each vertex there that its rings reach
    DP_GLOBAL uint8_t *ring;       // the name of each entry of the rings
    DP_GLOBAL uint8_t *corners[3]; // and of each triangle's corners, from the block that owns it
} dp_slot_tables;

// A block with too many neighbours has no slot of its own, and no names.
DP_KERNEL bool dp_has_slots(const dp_slot_tables *tables, size_t block) {
    return tables->blocks && tables->blocks[block * DP_SLOTS + DP_SLOTS - 1] == block;
}

// A prepared surface. Arrays over vertices are padded to whole blocks.
typedef struct dp_fields {
    DP_GLOBAL v3 *points;
    DP_GLOBAL uint32_t *triangles, *twins; // for each corner
    DP_GLOBAL uint8_t *edges;              // for each corner: DP_EDGE_ flags
    DP_GLOBAL uint32_t *facets;            // for each triangle: see folds.h
    DP_GLOBAL uint32_t *welded;            // for each vertex: a number shared by its copies across creases

    dp_vectors position; // `points` again, laid out for vector loads
    dp_vectors normal, e1;
    DP_GLOBAL float *k1, *k2; // principal curvatures, |k1| >= |k2|, positive where convex
    DP_GLOBAL float *area;    // Voronoi

    // One-rings. A block has rows `ring_rows[block]` to `ring_rows[block + 1]`, each with DP_BLOCK entries: the
    // next neighbour of each vertex, anticlockwise. A ring with fewer neighbours repeats `ring_close`, which is its
    // first neighbour if it is closed and its last if it is open.
    DP_GLOBAL uint32_t *ring_rows;
    DP_GLOBAL int *ring, *ring_close;
    DP_GLOBAL float *ring_u, *ring_v; // Zhang's alpha and beta for each entry of `ring`

    dp_slot_tables slots; // optional, and only on the processor
} dp_fields;

// Bounds on the triangles that touch each block: a sphere, and a cone that holds their normals.
typedef struct dp_block_bounds {
    dp_vectors center, axis;
    DP_GLOBAL float *radius, *cone_cos, *cone_sin;
    DP_GLOBAL float *bend; // the most that a normal changes across an edge of the triangles that it owns
} dp_block_bounds;

enum {
    DP_BLOCK_SEEN = 1,  // on the page, and not wholly behind its own surface
    DP_BLOCK_FOLDS = 2, // may hold a contour
    DP_BLOCK_ON_PAGE = 4,
    DP_BLOCK_INSIDE = 8, // its inside may show, or hidden lines are wanted
    DP_BLOCK_NEAR = 16,  // it or a neighbour is seen
};

// A point, or with w = 0 a direction. From p, it lies towards xyz - w p.
typedef struct dp_source {
    v3 xyz;
    float w;
} dp_source;

// The points where normal . p + offset >= 0. The normal has unit length.
typedef struct dp_half_space {
    v3 normal;
    float offset;
} dp_half_space;

#define DP_PAGE_SIDES 4

// A camera in one surface's coordinates.
typedef struct dp_viewpoint {
    dp_source eye;
    dp_half_space page[DP_PAGE_SIDES];
    int opaque;                          // the back of a face can be seen only inside `window`
    dp_half_space window[DP_PAGE_SIDES]; // covers every hole that opens towards the eye
    int see_through;                     // hidden lines are wanted too
} dp_viewpoint;

// The way to the eye from a block, in the units of a facet's normal, and how far off that can be within the block.
typedef struct dp_glance {
    v3 toward_eye;
    float slack;
} dp_glance;

typedef struct dp_lamp {
    dp_source source;
    float intensity;
    int at_eye;
    v3 region_center;
    float region_radius; // 0 for a main light
} dp_lamp;

#define DP_EXAGGERATED_SCALES 7

// What a vertex tells the triangle pass, in one word: flags, and a unit direction at 9 bits a component.
enum {
    DP_CODE_STRONG = 1,   // strength reaches the floor
    DP_CODE_POSITIVE = 2, // the sign of its value
    DP_CODE_NEGATIVE = 4,
    DP_CODE_FLAGS = 7,
    DP_CODE_SHIFT = 3, // where the direction starts, or the band of an isophote
    DP_CODE_BITS = 9,
    DP_CODE_UNIT = 255,
    DP_CODE_FACING = 1 << 30, // its normal faces the eye; only for DP_TRACE_OFF_CONTOUR
};

// Everything that one pass over the vertices may use.
typedef struct dp_pass_data {
    dp_fields surface;
    dp_viewpoint view;
    float floor;          // the least strength that can matter
    float sign;           // picks one of two families that differ only in sign
    float blur;           // see pass_view_curvature; 0 leaves q1 as the paper has it
    float base_scale;     // of the base beneath relief
    float curvature_unit; // the length that makes curvature dimensionless for shading
    float alpha, gamma;   // of enhanced shading
    int levels;           // of isophotes
    dp_half_space kept;   // by the cutting plane

    DP_GLOBAL const dp_lamp *lamps;
    int lamp_count;
    int lighting; // -1 for the main lights together, or the one auxiliary lamp to use

    DP_GLOBAL float *given;                   // a scalar that does not depend on the view
    dp_vectors given_vectors;                 // and a vector
    DP_GLOBAL float *cubic[4];                // the derivative of curvature, as in vcubic
    dp_vectors scales[DP_EXAGGERATED_SCALES]; // normals, ever smoother
    float scale_weights[DP_EXAGGERATED_SCALES];

    // Results, for each vertex. Lines lie where `value` is zero.
    DP_GLOBAL float *shade, *value, *strength, *across_u, *across_v;
    DP_GLOBAL int *code;
    DP_GLOBAL float *tensor[6]; // curvature in space while it is smoothed: xx, yy, zz, xy, xz, yz
    dp_vectors drift;           // how far smoothing moved each vertex's own position
} dp_pass_data;

// How the triangle pass turns a family's values into segments.
enum {
    DP_TRACE_UNORIENTED = 1,   // directions are known only up to sign, and values flip with them
    DP_TRACE_MAXIMUM = 2,      // keep a crossing only where the value falls along the direction
    DP_TRACE_STRICT = 4,       // and ask that of each vertex, not of their mean (Judd, figure 6)
    DP_TRACE_STEADY = 8,       // drop a crossing that is only a jump in direction
    DP_TRACE_OFF_CONTOUR = 16, // leave triangles on the contour to the contour's own edges
    DP_TRACE_LEVELS = 32,      // a line at every whole number, not at zero alone
    DP_TRACE_BEND = 256,       // tell ridges from valleys
    DP_TRACE_MACHINED = 512,   // some of the triangles may be machined; if not, their flags need no reading
    DP_TRACE_AS_SEEN = 128,    // strengths are in `shade`
    DP_TRACE_SMOOTH_ONLY = 64, // skip DP_EDGE_BARE triangles
};

// Flags of a segment.
enum {
    DP_SEGMENT_RIDGE = 1,
    DP_SEGMENT_VALLEY = 2,
    DP_SEGMENT_MACHINED = 4,
    DP_SEGMENT_JUNCTION = 8,
    DP_SEGMENT_BEHIND = 16, // its own surface hides it
};

// A piece of a line within one triangle, or along one edge.
typedef struct dp_segment {
    uint64_t keys[2]; // the mesh edge or vertex at each end; segments that share a key connect
    v3 ends[2];
    float strengths[2];
    v3 side; // along an edge: the unit direction in which to step off it to test what can be seen
    uint32_t triangle, flags;
} dp_segment;
