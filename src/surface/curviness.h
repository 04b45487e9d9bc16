// Measures of a shape, so that defaults can follow it.
#pragma once

#include "surface/world.h"

// The |k1|, in world units, that eleven twelfths of the smooth area stay below: where a shaped world's features begin.
// `smoothing` is what it was asked to be shaped to.
float dp_feature_curvature(const dp_world *world, float smoothing);

// The world length over which a surface must be smoothed for its noise to draw no lines; 0 if it has none.
// `scale` is the world length of its unit.
float dp_noise_scale(const dp_surface *surface, float scale);
