// Between anchors and the prepared surface.
#pragma once

#include "annotations/set.h"
#include "curves/rays.h"
#include "scene/scene.h"

// Where an anchor's triangle has carried it, in the scene. The axes are those of dp_anchor_point.sight.
bool dp_anchor_frame(const dp_scene *scene, const dp_anchor_point *anchor, dp_transform *frame);

// Sets an anchor's triangle, weights and sight from a hit. Numbers are rounded, to keep documents short.
void dp_tie_anchor(const dp_world *world, const dp_hit *hit, const dp_camera *camera, dp_anchor_point *anchor);

// A coordinate or a length in the scene, to about a millionth of its diagonal.
double dp_round_length(const dp_world *world, double length);

// Whether none is lost, and every anchor's triangle still puts it at its position.
bool dp_are_in_place(const dp_annotations *set, const dp_scene *scene);

// See dp_annotations_reattach. False when memory runs out.
bool dp_reattach(dp_annotations *set, const dp_world *world, const dp_rays *rays);
