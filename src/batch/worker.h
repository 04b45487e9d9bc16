// Watching over a worker's process.
#pragma once

#include "batch/protocol.h"
#include "drypoint/batch.h"

#include <sys/types.h>

enum { DP_TICK_MS = 100 }; // the longest wait between two steps

struct dp_batch_worker {
    char *program;
    pid_t process; // or 0
    int socket;    // -1 without a process
    bool greeted;
    char heard[4096]; // the start of a line
    size_t heard_length;

    char *task; // NULL while it is idle
    int attempts;
    double timeout_ms, waited_ms, last_ms;
    dp_report report; // `done` once the task is over, however it ended
};

// Errors here are the batch's, not a model's: the program cannot be started, or memory has run out.
bool dp_worker_begin(dp_batch_worker *worker, const char *task, dp_error *error);
// Answers what the process has said, and sees whether it has died or is overdue. It does not wait.
bool dp_worker_step(dp_batch_worker *worker, int threads, dp_error *error);
// Gives the result of a task that is done, and leaves the worker idle.
char *dp_worker_end(dp_batch_worker *worker, dp_error *error);
