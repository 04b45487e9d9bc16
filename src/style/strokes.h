// From curves and their style to the strokes of a drawing.
#pragma once

#include "style/goal.h"
#include "style/hand.h"

// The points of a curve that a stroke runs over, and which time over them it is.
typedef struct dp_stretch {
    uint32_t begin, last, pass;
} dp_stretch;

// What a stroke's pointers will be, once the arrays have stopped growing.
typedef struct dp_stroke_source {
    uint32_t curve; // in the set that the strokes were made from
    dp_stretch stretch;
    size_t first; // its first point in the storage
    const dp_texture_set *textures;
    bool colored;
} dp_stroke_source;

struct dp_drawing_storage {
    DP_ARRAY(dp_stroke) strokes;
    DP_ARRAY(dp_stroke_source) sources; // for each stroke
    DP_ARRAY(float) xy, width, opacity, u, blend;
    DP_ARRAY(uint8_t) colors;
    DP_ARRAY(double) xyz;
    DP_ARRAY(char) names;
    DP_ARRAY(dp_texture) textures;
    DP_ARRAY(float) texture_memory;
    DP_ARRAY(uint32_t) underlay;

    // Scratch.
    DP_ARRAY(size_t) name_places; // for each object
    DP_ARRAY(const dp_texture_set *) texture_sets;
    DP_ARRAY(dp_touch) touches, gesture;
    DP_ARRAY(bool) kept;
};

// Sets the drawing's ground and strokes; it must have its storage. A curve becomes several strokes where its family or
// pen changes, where its width is 0, and where the hand lifts. False when memory runs out.
bool dp_make_strokes(const dp_styling *styling, const dp_curves *curves, const dp_goal *goal, dp_drawing *drawing);

// Points the strokes at their arrays, and at copies of their names and textures. False when memory runs out.
bool dp_publish_strokes(const dp_scene *scene, const dp_curves *curves, dp_drawing *drawing);
