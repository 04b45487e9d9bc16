// Where two triangles of different parts pass through each other.
#pragma once

#include "base/lanes4.h"
#include "surface/surface.h"

// A triangle, brought into the coordinates in which the work is done.
typedef struct dp_face {
    f4 points[3];
    const dp_fields *fields;
    const dp_map4 *map; // or NULL
    uint32_t triangle;
} dp_face;

static inline dp_face dp_face_of(const dp_fields *fields, const dp_map4 *map, uint32_t triangle) {
    dp_face face = {.fields = fields, .map = map, .triangle = triangle};
    for (int k = 0; k < 3; k++) {
        f4 point = f4_load(&fields->points[fields->triangles[3 * (size_t)triangle + k]].x); // there is a spare one
        face.points[k] = map ? dp_map4_point(map, f4_xyz(point)) : (f4)((i4)point & (i4){~0, ~0, ~0, 0});
    }
    return face;
}

// Not of unit length.
static inline v3 dp_face_normal(const dp_face *face) {
    return v3_cross(f4_xyz(face->points[1] - face->points[0]), f4_xyz(face->points[2] - face->points[0]));
}

// Most faces whose boxes overlap fail this quick test, one way or the other.
static inline bool dp_may_straddle(const dp_face *f, const dp_face *other, float rounding) {
    v3 normal = dp_face_normal(other);
    float heights[3];
    for (int k = 0; k < 3; k++) heights[k] = v3_dot(f4_xyz(f->points[k] - other->points[0]), normal);
    float least = dp_min(heights[0], dp_min(heights[1], heights[2])),
          most = dp_max(heights[0], dp_max(heights[1], heights[2]));
    return (most > 0) & ((least <= 0) | (least * least <= 4 * rounding * rounding * v3_dot(normal, normal)));
}

// False if they miss or only touch. Heights within `rounding` count as zero. Each face's salt goes into the keys of
// the ends that lie on its edges.
bool dp_cross_faces(const dp_face *a, const dp_face *b, float rounding, const uint64_t *salts, dp_segment *segment);
