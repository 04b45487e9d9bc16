// Hatching of the faces that a plane cuts from a scene.
#pragma once

#include "export/paths.h"
#include "scene/scene.h"

// A parallel projection: `target` falls on `center`, and the axes are as long as a unit is in pixels.
typedef struct dp_page_map {
    d3 target, right, down;
    v2 center;
} dp_page_map;

static inline v2 dp_map_to_page(const dp_page_map *map, d3 point) {
    d3 offset = d3_sub(point, map->target);
    return v2_add(map->center, (v2){(float)d3_dot(offset, map->right), (float)d3_dot(offset, map->down)});
}

// Adds lines `spacing` pixels apart, leaning one way for a part and the other way for the next. A cut through small
// holes is closed across them, and one through an open sheet is left bare. `plane` is as in dp_options. False if
// memory runs out.
bool dp_hatch_section(const dp_scene *scene, const double *plane, const dp_page_map *map, float spacing,
                      dp_paths *lines);
