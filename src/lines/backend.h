// Which back end finds a model's lines. `auto` starts on the processor. Once that has spent on large views about what
// starting a device costs, a GPU is opened on another thread, takes over when it is ready, and stays if it is faster.
#pragma once

#include "lines/opencl/mirror.h"

#include <pthread.h>

typedef enum dp_trial {
    DP_TRIAL_AHEAD,   // the processor's time is being counted
    DP_TRIAL_OPENING, // by the other thread
    DP_TRIAL_RUNNING, // the device's first views are being timed
    DP_TRIAL_WON,
    DP_TRIAL_LOST, // there is no such GPU, or it was slower, or it failed
} dp_trial;

// Zero it to start. It must not move.
typedef struct dp_backends {
    dp_gpu *gpu; // NULL unless one is open
    dp_mirror mirror;
    bool on_device; // in this view
    bool timed;
    dp_stage_times times; // of this view, if it is timed

    dp_trial trial;
    double spent_ms; // by the processor, that a device might have saved
    // Views are judged a few at a time by the fastest of them, which leaves out uploads and a busy machine's delays.
    int views;
    double least_ms, processor_ms;

    pthread_t opener;
    bool for_auto;
    atomic_bool opened; // after which the rest is the opener's result
    dp_gpu *arrival;
    dp_error refusal;
} dp_backends;

// Before a view: sets `on_device`. Fails only for DP_BACKEND_OPENCL.
bool dp_backends_choose(dp_backends *backends, dp_backend wanted, dp_error *error);

// As dp_extractor_prepare with dp_extractor_ready_processor, and as dp_extract, on the chosen back end. False when
// memory runs out or the device fails.
bool dp_backends_prepare(dp_backends *backends, dp_extractor *extractor, const dp_world *world,
                         const dp_request *request, dp_workers workers);
bool dp_backends_extract(dp_backends *backends, dp_extractor *extractor, size_t first, const dp_request *request,
                         const dp_view *view, dp_workers workers);

// After a view under DP_BACKEND_AUTO, with the time that its lines took.
void dp_backends_record(dp_backends *backends, double ms);

// If the device has failed: gives its error, closes it, and is true.
bool dp_backends_drop_failed(dp_backends *backends, dp_error *error);

void dp_backends_free(dp_backends *backends);
