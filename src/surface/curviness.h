// Measures of a shape, so that defaults can follow it.
#pragma once

#include "surface/world.h"

// The |k1|, in world units, that eleven twelfths of the smooth area stay below: where a shaped world's features begin.
// `smoothing` is what it was asked to be shaped to.
float dp_feature_curvature(const dp_world *world, float smoothing);

// How much to smooth a surface, in world units, so that features are seen at the scale `wanted`: less where the mesh's
// own estimates already blur, more where noise would draw lines. `scale` is the world length of the surface's unit.
float dp_smoothing_for(const dp_surface *surface, float scale, float wanted);
