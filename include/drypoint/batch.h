// Batches: many models, each from many views, into one folder with a manifest. docs/batch.md describes that folder.
//
//     dp_batch *batch = dp_batch_create("drawings", &error);
//     dp_batch_add(batch, "models", &error);
//     dp_batch_set(batch, "views", "ring:8", &error);
//     dp_batch_plan(batch, &error);
//     dp_batch_run(batch, NULL, NULL, &error);
//     dp_batch_finish(batch, &error);
//
// Models are drawn in worker processes, so that one that crashes, hangs or exhausts memory fails alone. A model's
// failure is no error of these calls: see dp_batch_count.
#pragma once

#include "drypoint/error.h"

#include <stddef.h>

typedef struct dp_batch dp_batch;

// Relative paths in a batch count from the working folder, which must not change while it exists.
dp_batch *dp_batch_create(const char *folder, dp_error *error);
void dp_batch_destroy(dp_batch *batch);

// A model, a document, a folder to search for them, or a list that ends in .txt, .list or .lst.
bool dp_batch_add(dp_batch *batch, const char *path, dp_error *error);
// A list of any name, or "-" for standard input: a model or a folder on each line.
bool dp_batch_add_list(dp_batch *batch, const char *path, dp_error *error);

// Any option as dp_options_set takes it, which then overrides a document's own; "style" also takes a style's JSON. Or,
// as their flags take them: "views", "format", "maps", "only" and "hide", which add up; "workers", "timeout", "memory".
bool dp_batch_set(dp_batch *batch, const char *name, const char *value, dp_error *error);

// Checks the settings, names the models, and claims the folder until the batch is destroyed. Nothing can be added
// after.
bool dp_batch_plan(dp_batch *batch, dp_error *error);

// Draws what is missing or out of date, on all of this machine's cores. `program` is the drypoint command, or NULL to
// look for it on the PATH. `progress` may be NULL.
bool dp_batch_run(dp_batch *batch, const char *program, const dp_progress *progress, dp_error *error);

// Writes the manifest and the contact sheet. Models without a result are listed as pending.
bool dp_batch_finish(dp_batch *batch, dp_error *error);

// An item is one view of one model.
typedef struct dp_batch_counts {
    size_t models, finished_models, failed_models;
    size_t items, drawn, kept, failed; // `kept` from an earlier run
} dp_batch_counts;

dp_batch_counts dp_batch_count(const dp_batch *batch);

// Why a model failed, in the order in which they did; NULL past the last. It belongs to the batch.
const char *dp_batch_failure(const dp_batch *batch, size_t index);

// In place of dp_batch_run, another scheduler can carry each model's task to a worker, on any machine that sees the
// same files under the same paths, and bring the result back. Both are lines of ASCII, which the caller frees.

// Indices run below the count of models, largest file first.
char *dp_batch_task(const dp_batch *batch, size_t index, dp_error *error);
bool dp_batch_record(dp_batch *batch, size_t index, const char *result, dp_error *error);
// For a task that the scheduler has given up on.
bool dp_batch_record_failure(dp_batch *batch, size_t index, const char *cause, dp_error *error);

// It keeps a process from task to task, and replaces it when need be. It serves one call at a time.
typedef struct dp_batch_worker dp_batch_worker;
dp_batch_worker *dp_batch_worker_create(const char *program, dp_error *error);
void dp_batch_worker_destroy(dp_batch_worker *worker);

// Fails only if it is cancelled or no process can be started. Doing a task again does no harm.
char *dp_batch_worker_do(dp_batch_worker *worker, const char *task, int threads, const dp_progress *progress,
                         dp_error *error);

// A worker's process is `program` with this one argument, and must then call dp_batch_serve and exit. That takes the
// process over: its standard input, its locale, its working folder and its limit on memory.
#define DP_BATCH_WORKER_ARGUMENT "batch-worker"
bool dp_batch_serve(dp_error *error);
