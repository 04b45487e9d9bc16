// What must hold after any load, whatever the bytes were.
#pragma once

#include "scene/scene.h"

// Loads from an exact copy, so that a sanitizer sees any read past the end. Aborts if the scene breaks a promise of
// scene/scene.h, or if an error does not name the file. NULL if the bytes were refused.
dp_scene *load_under_contract(const char *path, const char *bytes, size_t size, dp_error *error);
