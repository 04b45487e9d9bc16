// Matching the names of objects.
#pragma once

#include "scene/scene.h"

// In the pattern, * stands for any characters.
bool dp_name_matches(const char *pattern, const char *name);

// Hides in one file of a sequence the nodes whose names are hidden in another.
bool dp_scene_hide_alike(dp_scene *scene, const dp_scene *model, dp_error *error);
