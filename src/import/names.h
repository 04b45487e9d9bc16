// Numbers for the names that a text file gives its groups and materials.
#pragma once

#include "scene/build.h"

// Zero it to start. It refers to the names' characters, which must outlive it.
typedef struct dp_names {
    void *tree;
} dp_names;

// Both add to the scene when they first see a name. An empty name gives the parent, or material 0.
bool dp_names_node(dp_names *names, dp_scene *scene, uint32_t parent, dp_span name, uint32_t *node, dp_error *error);
bool dp_names_material(dp_names *names, dp_scene *scene, dp_span name, uint32_t *material, dp_error *error);

void dp_names_free(dp_names *names);
