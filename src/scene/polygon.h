// Triangulation of polygons, which may be concave, slightly bent, or cut open to a hole.
#pragma once

#include "scene/draft.h"

// Replaces each fan that folds over itself or holds a triangle of no area by as many triangles that cover its
// polygon exactly. False when memory runs out.
bool dp_triangulate_fans(dp_draft *draft);
