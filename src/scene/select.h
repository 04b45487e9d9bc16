// Matching the names of objects.
#pragma once

#include <stdbool.h>

// In the pattern, * stands for any characters.
bool dp_name_matches(const char *pattern, const char *name);
