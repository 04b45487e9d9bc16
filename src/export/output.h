// A file that appears whole or not at all: it is written beside its target, then renamed over it.
#pragma once

#include "drypoint/error.h"

#include <limits.h>
#include <stdio.h>

typedef struct dp_output {
    FILE *file;
    const char *path;         // as the caller gave it
    char target[PATH_MAX];    // with symbolic links followed, so that a link stays a link
    char temporary[PATH_MAX]; // empty for a device or a pipe, which is written in place
} dp_output;

// After success, end with one of the next two.
bool dp_output_open(dp_output *output, const char *path, dp_error *error);
// Reports any earlier failure to write to `file`.
bool dp_output_commit(dp_output *output, dp_error *error);
void dp_output_discard(dp_output *output);

// Whether dp_output_open would succeed. A pipe is not opened, as its reader would take that for the whole file.
bool dp_output_probe(const char *path, dp_error *error);
