// drypoint batch
#include "cli.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct watch {
    const dp_batch *batch;
    double started;
    size_t failures_told;
} watch;

static void tell_failures(watch *w) {
    for (const char *failure; (failure = dp_batch_failure(w->batch, w->failures_told)); w->failures_told++)
        say("%s", failure);
}

// The largest models go first, so the time left errs on the long side.
static bool show_items(void *user, const char *stage, double fraction) {
    (void)stage;
    watch *w = user;
    tell_failures(w);
    dp_batch_counts counts = dp_batch_count(w->batch);
    double done = fraction * (double)counts.items, drawn = done - (double)(counts.kept + counts.failed);
    long left = lround((milliseconds() - w->started) / 1000 / fmax(drawn, 1) * ((double)counts.items - done));
    char line[80];
    int length = snprintf(line, sizeof line, "item %.0f of %zu", done, counts.items);
    if (drawn >= 1) snprintf(line + length, sizeof line - length, ", %ld:%02ld left", left / 60, left % 60);
    show_long_progress(line, fraction);
    return !is_interrupted();
}

static bool set_each(dp_batch *batch, const char *name, const words *values, dp_error *error) {
    for (size_t i = 0; i < values->count; i++)
        if (!dp_batch_set(batch, name, values->items[i], error)) return false;
    return true;
}

static bool set_pairs(dp_batch *batch, const words *pairs, dp_error *error) {
    for (size_t i = 0; i < pairs->count; i += 2)
        if (!dp_batch_set(batch, pairs->items[i], pairs->items[i + 1], error)) return false;
    return true;
}

static bool plan(const request *call, dp_batch *batch, dp_error *error) {
    bool ok = set_pairs(batch, &call->settings, error) && set_pairs(batch, &call->batch_settings, error) &&
              set_each(batch, "only", &call->only, error) && set_each(batch, "hide", &call->hide, error);
    for (size_t i = 0; ok && i < call->models.count; i++) ok = dp_batch_add(batch, call->models.items[i], error);
    for (size_t i = 0; ok && i < call->lists.count; i++) ok = dp_batch_add_list(batch, call->lists.items[i], error);
    return ok && dp_batch_plan(batch, error);
}

static void summarize(const request *call, dp_batch_counts counts, double seconds) {
    size_t pending = counts.items - counts.drawn - counts.kept - counts.failed;
    if (call->json)
        printf("{\"models\": %zu, \"items\": %zu, \"drawn\": %zu, \"kept\": %zu, \"failed\": %zu, \"seconds\": %.3f}\n",
               counts.models, counts.items, counts.drawn, counts.kept, counts.failed, seconds);
    if (pending)
        say("stopped with %zu of %zu items to go; the same command resumes", pending, counts.items);
    else
        say("%zu drawn, %zu up to date and %zu failed, in %.1f s; see %s/index.html", counts.drawn, counts.kept,
            counts.failed, seconds, call->outputs.items[0]);
}

// An interrupt stops the workers, but the manifest is still written.
static status draw_all(const request *call, dp_batch *batch, const char *program, double started) {
    watch w = {batch, milliseconds(), 0};
    dp_error error;
    status result = STATUS_OK;
    hold_interrupts();
    if (!dp_batch_run(batch, program, &(dp_progress){show_items, &w}, &error))
        result = is_interrupted() ? STATUS_FAILED : report_error(&error);
    tell_failures(&w);
    if (dp_batch_finish(batch, &error))
        summarize(call, dp_batch_count(batch), (milliseconds() - started) / 1000);
    else
        result = report_error(&error);
    release_interrupts();
    return dp_batch_count(batch).failed ? STATUS_FAILED : result;
}

status run_batch(const request *call) {
    if (call->outputs.count > 1)
        return complain(STATUS_WRONG_CALL, "batch takes one output folder; for more formats see --format");
    double started = milliseconds();
    char program[PATH_MAX];
    status result = find_self(program);
    if (result != STATUS_OK) return result;
    dp_error error;
    dp_batch *batch = dp_batch_create(call->outputs.items[0], &error);
    result = batch && plan(call, batch, &error) ? draw_all(call, batch, program, started) : report_error(&error);
    dp_batch_destroy(batch);
    return result;
}

status serve_batch(void) {
    dp_error error;
    return dp_batch_serve(&error) ? STATUS_OK : report_error(&error);
}
