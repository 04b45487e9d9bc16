// What a dp_batch holds.
#pragma once

#include "batch/recipe.h"
#include "drypoint/batch.h"

#include <sys/types.h>

#define DP_MANIFEST "manifest.json"
#define DP_MANIFEST_START "{\"format\": \"drypoint-batch\""
#define DP_SHEET "index.html"
#define DP_SHEET_START "<!DOCTYPE html>\n<meta charset=\"utf-8\"><meta name=\"generator\" content=\"drypoint\">"

typedef struct dp_input {
    char *path; // as given or found
    char *absolute;
    int depth;  // how many of the last parts of `absolute` make the name
    char *name; // of its folder in the output; printable
    off_t size;
    bool exists;

    bool finished, checked;
    char *failure; // or NULL
} dp_input;

struct dp_batch {
    char *folder, *directory;
    dp_words settings;         // names and values
    DP_ARRAY(dp_input) inputs; // by name, once planned

    bool planned;
    int lock; // on the folder, or -1
    dp_recipe recipe;
    size_t view_count;
    dp_input **queue; // largest first
    dp_batch_counts counts;
    const char **failures;
};

// inputs.c. Drops repeated inputs, and gives each of the rest a name of its own.
bool dp_name_inputs(dp_batch *batch, dp_error *error);

// folder.c
bool dp_make_folders(const char *path, dp_error *error);
// Makes and locks the output folder, and clears the manifest of an earlier run.
bool dp_claim_folder(dp_batch *batch, dp_error *error);
// Removes what a killed process has left on a file system without nameless files.
void dp_sweep_folder(const char *path);
bool dp_fail_writing(const char *path, dp_error *error); // the cause is in errno

// For the steps that need the batch `planned`, or not yet.
bool dp_check_stage(const dp_batch *batch, bool planned, dp_error *error);
