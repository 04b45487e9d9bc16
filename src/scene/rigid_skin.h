#pragma once

#include "scene/scene.h"

// Robots and shattered things come as one skinned mesh in which no triangle bends. This makes each bone's triangles a
// mesh that rides on its joint, so that no pose prepares them again. False when memory runs out.
bool dp_split_rigid_skins(dp_scene *scene);
