// A batch on one machine: a worker for each core, each taking the next model when it is free.
#include "base/error.h"
#include "base/parallel.h"
#include "base/pool.h"
#include "batch/batch.h"
#include "batch/worker.h"

#include <poll.h>

typedef struct crew {
    dp_batch *batch;
    size_t size, next;
    int cores, busy;
    dp_batch_worker **workers;
    size_t *tasks;
    struct pollfd *sockets;
} crew;

// With nothing left to do, a worker gives its memory back.
static bool hand_out(crew *c, size_t i, dp_error *error) {
    while (c->next < c->batch->inputs.count && c->batch->queue[c->next]->finished) c->next++;
    if (c->next == c->batch->inputs.count) return dp_batch_worker_destroy(c->workers[i]), c->workers[i] = NULL, true;
    char *task = dp_batch_task(c->batch, c->tasks[i] = c->next++, error);
    bool begun = task && dp_worker_begin(c->workers[i], task, error);
    free(task);
    c->busy++;
    return begun;
}

// As workers run out of models, the others get their cores.
static bool attend(crew *c, size_t i, dp_error *error) {
    if (!dp_worker_step(c->workers[i], (c->cores + c->busy - 1) / c->busy, error)) return false;
    if (!c->workers[i]->report.done) return true;
    char *result = dp_worker_end(c->workers[i], error);
    bool recorded = result && dp_batch_record(c->batch, c->tasks[i], result, error);
    free(result);
    c->busy--;
    return recorded && hand_out(c, i, error);
}

static double share_done(const crew *c) {
    const dp_batch_counts *counts = &c->batch->counts;
    size_t done = counts->kept + counts->drawn + counts->failed;
    for (size_t i = 0; i < c->size; i++)
        if (c->workers[i]) done += c->workers[i]->report.kept + c->workers[i]->report.drawn;
    return (double)done / (double)counts->items;
}

static bool run(crew *c, const char *program, const dp_progress *progress, dp_error *error) {
    for (size_t i = 0; i < c->size; i++)
        if (!(c->workers[i] = dp_batch_worker_create(program, error)) || !hand_out(c, i, error)) return false;
    while (c->busy) {
        for (size_t i = 0; i < c->size; i++)
            c->sockets[i] = (struct pollfd){c->workers[i] ? c->workers[i]->socket : -1, POLLIN, 0};
        poll(c->sockets, c->size, DP_TICK_MS);
        if (!dp_report_progress(progress, "drawing", share_done(c), error)) return false;
        for (size_t i = 0; i < c->size; i++)
            if (c->workers[i] && !attend(c, i, error)) return false;
    }
    return true;
}

bool dp_batch_run(dp_batch *batch, const char *program, const dp_progress *progress, dp_error *error) {
    if (!dp_check_stage(batch, true, error)) return false;
    crew c = {batch, .cores = dp_thread_count(batch->recipe.options.threads)};
    c.size = (size_t)(batch->recipe.workers ? batch->recipe.workers : c.cores);
    dp_pool pool = {0};
    c.workers = dp_pool_new(&pool, dp_batch_worker *, c.size), c.tasks = dp_pool_new(&pool, size_t, c.size);
    c.sockets = dp_pool_new(&pool, struct pollfd, c.size);
    bool ran = pool.failed ? dp_fail_memory(error) : run(&c, program, progress, error);
    for (size_t i = 0; c.workers && i < c.size; i++) dp_batch_worker_destroy(c.workers[i]);
    dp_pool_free(&pool);
    return ran;
}
