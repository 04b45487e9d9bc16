// Where two triangles of different parts pass through each other.
#pragma once

#include "surface/surface.h"

// A similarity in single precision.
typedef struct dp_frame {
    v3 x, y, z, origin;
} dp_frame;

static inline v3 dp_frame_point(const dp_frame *f, v3 a) {
    return v3_step(v3_step(v3_step(f->origin, f->x, a.x), f->y, a.y), f->z, a.z);
}

// A triangle, brought into the coordinates in which the work is done.
typedef struct dp_face {
    const dp_fields *fields;
    const dp_frame *frame;
    uint32_t triangle;
    v3 points[3];
    dp_box box;
} dp_face;

dp_face dp_face_of(const dp_fields *fields, const dp_frame *frame, uint32_t triangle);

// False if they miss or only touch. Heights within `rounding` count as zero. Each face's salt goes into the keys of
// the ends that lie on its edges.
bool dp_cross_faces(const dp_face *a, const dp_face *b, float rounding, const uint64_t *salts, dp_segment *segment);
