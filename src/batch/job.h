// One model's task, as a worker's process does it.
#pragma once

#include "batch/protocol.h"
#include "batch/recipe.h"

typedef struct dp_digest {
    char text[33];
} dp_digest;

typedef struct dp_job {
    const char *path, *name;
    char *folder;          // the model's own
    dp_document *document; // or NULL; the recipe has taken over its options
    dp_recipe recipe;
    json_t *options; // for the records
    dp_view_list views;
    dp_digest model_hash, recipe_hash;
    bool hashed; // every file could be read
    json_t *records;
    dp_scene *scene;
    dp_model *model;
    dp_report report;
} dp_job;

// Passes a report on, and gives the number of threads to go on with; 0 to stop.
typedef int dp_job_listener(const dp_job *job, void *user);

// job.c. Skips the items that are up to date, and gives the last report.
dp_report dp_do_job(const dp_words *task, dp_job_listener *listen, void *user);

// fingerprint.c. The first sets the job's hashes, and is false if memory runs out. An item's key covers all that
// shapes its files.
bool dp_fingerprint(dp_job *job);
dp_digest dp_item_key(const dp_job *job, const dp_listed_view *view);

// item.c. One view on its way to its files. Zero it to start; it keeps its memory for the next.
typedef struct dp_item {
    const dp_listed_view *view;
    dp_drawing drawing;
    dp_maps maps;
    json_t *record; // NULL if memory ran out
    dp_error error;
} dp_item;

void dp_item_draw(dp_item *item, const dp_job *job, const dp_listed_view *view);
// Writes the files and makes the record. Several items may do so at once.
void dp_item_save(dp_item *item, const dp_job *job);
void dp_item_free(dp_item *item);
