#include "lines/backend.h"

#include "base/error.h"

#include <signal.h>
#include <string.h>

// Estimates for a discrete GPU, in milliseconds: opening it with a cached program, and the least that a view costs.
static const double START_UP_MS = 400, DEVICE_VIEW_MS = 0.5;
enum { VIEWS_JUDGED = 8 };

static void *open_device(void *context) {
    dp_backends *b = context;
    stack_t own; // LLVM, inside a driver, swaps the thread's signal stack, which its owner frees as the thread ends
    sigaltstack(NULL, &own);
    b->arrival = dp_gpu_open(b->for_auto, &b->refusal);
    sigaltstack(&own, NULL);
    atomic_store(&b->opened, true);
    return NULL;
}

// The driver's threads inherit the opener's mask, so the program's signals never land on them.
static int start_opener(dp_backends *b, bool for_auto) {
    static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < DP_COUNT_OF(FAULTS); i++) sigdelset(&blocked, FAULTS[i]);
    b->for_auto = for_auto;
    atomic_store(&b->opened, false);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int refused = pthread_create(&b->opener, NULL, open_device, b);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return refused;
}

static void join_opener(dp_backends *b) {
    pthread_join(b->opener, NULL);
    b->gpu = b->arrival;
}

static void begin_trial(dp_backends *b) {
    b->trial = b->gpu && b->gpu->exact && b->gpu->device.about.gpu ? DP_TRIAL_RUNNING : DP_TRIAL_LOST;
    b->views = 0;
}

static void close_device(dp_backends *b) {
    dp_gpu_close(b->gpu);
    dp_mirror_free(&b->mirror);
    b->gpu = NULL, b->on_device = false, b->trial = DP_TRIAL_LOST;
}

bool dp_backends_choose(dp_backends *b, dp_backend wanted, dp_error *error) {
    if (b->trial == DP_TRIAL_OPENING && (wanted == DP_BACKEND_OPENCL || atomic_load(&b->opened)))
        join_opener(b), begin_trial(b);
    b->on_device = wanted == DP_BACKEND_AUTO && (b->trial == DP_TRIAL_RUNNING || b->trial == DP_TRIAL_WON);
    if (wanted != DP_BACKEND_OPENCL) return true;
    if (!b->gpu) {
        int refused = start_opener(b, false);
        if (refused) return dp_fail(error, DP_ERROR_DEVICE, "cannot start a thread for OpenCL: %s", strerror(refused));
        join_opener(b);
    }
    if (!b->gpu && error) *error = b->refusal;
    return b->on_device = b->gpu;
}

bool dp_backends_prepare(dp_backends *b, dp_extractor *extractor, const dp_world *world, const dp_request *request,
                         dp_workers workers) {
    b->times = (dp_stage_times){0};
    extractor->times = b->timed ? &b->times : NULL;
    if (!dp_extractor_prepare(extractor, world, request, workers)) return false;
    if (!b->on_device) return dp_extractor_ready_processor(extractor, request, workers);
    b->gpu->times = extractor->times;
    return dp_mirror_update(&b->mirror, b->gpu, extractor, request);
}

bool dp_backends_extract(dp_backends *b, dp_extractor *extractor, size_t first, const dp_request *request,
                         const dp_view *view, dp_workers workers) {
    return b->on_device ? dp_mirror_search(&b->mirror, b->gpu, extractor, first, request, view)
                        : dp_extract(extractor, first, request, view, workers);
}

void dp_backends_record(dp_backends *b, double ms) {
    b->least_ms = b->views++ && b->least_ms < ms ? b->least_ms : ms;
    if (b->views < VIEWS_JUDGED) return;
    b->views = 0;
    if (b->trial == DP_TRIAL_RUNNING) {
        b->trial = DP_TRIAL_WON;
        if (b->least_ms > b->processor_ms) close_device(b);
    } else if (b->trial == DP_TRIAL_AHEAD && b->least_ms > 2 * DEVICE_VIEW_MS) {
        b->processor_ms = b->least_ms, b->spent_ms += VIEWS_JUDGED * (b->least_ms - DEVICE_VIEW_MS);
        if (b->spent_ms < START_UP_MS) return;
        if (b->gpu)
            begin_trial(b);
        else
            b->trial = start_opener(b, true) ? DP_TRIAL_LOST : DP_TRIAL_OPENING;
    }
}

bool dp_backends_drop_failed(dp_backends *b, dp_error *error) {
    if (!b->gpu || !b->gpu->failed) return false;
    if (error) *error = b->gpu->error;
    close_device(b);
    return true;
}

void dp_backends_free(dp_backends *b) {
    if (b->trial == DP_TRIAL_OPENING) join_opener(b);
    close_device(b);
}
