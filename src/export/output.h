// A file that appears whole or not at all: it is written beside its target, then takes that one's name. Where the file
// system allows, it has no name until then, so that even a killed process leaves nothing behind.
#pragma once

#include "drypoint/error.h"

#include <limits.h>
#include <stdio.h>

typedef struct dp_output {
    FILE *file;
    const char *path;         // as the caller gave it
    char target[PATH_MAX];    // with symbolic links followed, so that a link stays a link
    char temporary[PATH_MAX]; // empty for a device or a pipe, which is written in place, and while `nameless`
    bool nameless;
} dp_output;

// After success, end with a commit or a discard. The second gives a `temporary` that another program can open.
bool dp_output_open(dp_output *output, const char *path, dp_error *error);
bool dp_output_open_named(dp_output *output, const char *path, dp_error *error);
// Reports any earlier failure to write to `file`.
bool dp_output_commit(dp_output *output, dp_error *error);
void dp_output_discard(dp_output *output);

// Whether dp_output_open would succeed. A pipe is not opened, as its reader would take that for the whole file.
bool dp_output_probe(const char *path, dp_error *error);
