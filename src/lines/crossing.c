// Each triangle meets the other's plane in an interval of one line, and the segment is where the two overlap.
#include "lines/crossing.h"

#include "base/sort.h"

// Faces that meet at a slight angle only touch, and would give a scribble. These are the sines of 10 degrees, and of
// the 20 by which the facets of a shaft and of its bore may differ.
static const float TOUCHING = 0.17f, TOUCHING_MACHINED = 0.34f;

static v3 normal_of(const dp_face *f) {
    return v3_unit(dp_face_normal(f));
}

typedef struct plane {
    const dp_face *face;
    v3 normal, line;
    float rounding, touching;
} plane;

static float height_above(const plane *p, f4 point) {
    float height = v3_dot(f4_xyz(point - p->face->points[0]), p->normal);
    return fabsf(height) > p->rounding ? height : 0;
}

// With an edge in the plane, the surface passes through only if the next face goes on below it. Otherwise it rests on
// the plane or lies in it, as a copy of the same part would.
static bool passes_through(const dp_face *f, uint32_t edge, const plane *p) {
    uint32_t twin = f->fields->twins[edge];
    if (twin == DP_NO_TWIN) return false;
    dp_face next = dp_face_of(f->fields, f->map, twin / 3);
    return height_above(p, next.points[dp_previous_corner(twin) % 3]) < 0 &&
           v3_length(v3_cross(normal_of(&next), p->normal)) > p->touching;
}

typedef struct end {
    v3 point;
    float along;
    uint64_t key;
} end;

typedef struct interval {
    end ends[2];
    bool at_vertex; // a corner lies in the plane
} interval;

// A corner in the plane counts as below it, so of two faces that share an edge there, one has the interval.
static bool cross_plane(const dp_face *f, const plane *p, uint64_t salt, interval *out) {
    float heights[3];
    uint32_t welded[3];
    for (int k = 0; k < 3; k++) {
        heights[k] = height_above(p, f->points[k]);
        welded[k] = f->fields->welded[f->fields->triangles[3 * f->triangle + k]];
    }
    int count = 0;
    out->at_vertex = heights[0] == 0 || heights[1] == 0 || heights[2] == 0;
    for (int k = 0; k < 3; k++) {
        int a = heights[k] > 0 ? (k + 1) % 3 : k, b = k + (k + 1) % 3 - a; // from below to above
        if (heights[a] == 0 && heights[b] == 0 && !passes_through(f, 3 * f->triangle + k, p)) return false;
        if (heights[a] > 0 || heights[b] <= 0) continue;
        v3 point = v3_lerp(f4_xyz(f->points[a]), f4_xyz(f->points[b]), heights[a] / (heights[a] - heights[b]));
        uint32_t other = heights[a] == 0 ? welded[a] : welded[b];
        uint64_t place = welded[a] < other ? dp_pair(welded[a], other) : dp_pair(other, welded[a]);
        out->ends[count++] = (end){point, v3_dot(point, p->line),
                                   (place * 0x9e3779b97f4a7c15u + p->face->triangle) * 0xc2b2ae3d27d4eb4fu + salt};
    }
    if (count == 2 && out->ends[0].along > out->ends[1].along) {
        end first = out->ends[1];
        out->ends[1] = out->ends[0], out->ends[0] = first;
    }
    return count == 2;
}

bool dp_cross_faces(const dp_face *a, const dp_face *b, float rounding, const uint64_t *salts, dp_segment *segment) {
    bool machined = a->fields->edges[3 * a->triangle] & b->fields->edges[3 * b->triangle] & DP_EDGE_MACHINED;
    float touching = machined ? TOUCHING_MACHINED : TOUCHING;
    v3 normals[2] = {normal_of(a), normal_of(b)}, line = v3_cross(normals[0], normals[1]);
    if (v3_dot(line, line) < touching * touching) return false;
    line = v3_unit(line);
    interval of_a, of_b;
    if (!cross_plane(a, &(plane){b, normals[1], line, rounding, touching}, salts[0], &of_a) ||
        !cross_plane(b, &(plane){a, normals[0], line, rounding, touching}, salts[1], &of_b))
        return false;
    end first = of_a.ends[0].along > of_b.ends[0].along ? of_a.ends[0] : of_b.ends[0];
    end last = of_a.ends[1].along < of_b.ends[1].along ? of_a.ends[1] : of_b.ends[1];
    *segment = (dp_segment){.keys = {first.key, last.key},
                            .ends = {first.point, last.point},
                            .strengths = {1, 1},
                            .triangle = a->triangle,
                            .flags = machined ? DP_SEGMENT_MACHINED : 0};
    return last.along - first.along > (of_a.at_vertex && of_b.at_vertex ? rounding / touching : 0);
}
