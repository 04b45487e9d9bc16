// Paths with a counter in the file's name, such as frames/%04d.png. Nothing of them ever reaches printf as a format.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct dp_numbered {
    char text[PATH_MAX];  // without the counter
    size_t name, counter; // where in it the file's name starts, and where the counter stood
    int width;
    bool zeros;
} dp_numbered;

// False unless the name has just one %d, %4d or %04d. There %% is one %, and any other % is itself.
bool dp_numbered_parse(dp_numbered *numbered, const char *pattern);

void dp_numbered_path(const dp_numbered *numbered, size_t number, char path[PATH_MAX]);
// The folder, ending in a slash.
void dp_numbered_folder(const dp_numbered *numbered, char path[PATH_MAX]);

// Whether this is the name, without the folder, that some number gives.
bool dp_numbered_match(const dp_numbered *numbered, const char *name, size_t *number);
