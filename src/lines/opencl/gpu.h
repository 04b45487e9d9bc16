// An open OpenCL device: its kernels, its buffers and a queue that runs commands in order.
#pragma once

#include "base/array.h"
#include "kernels/jobs.h"
#include "lines/opencl/driver.h"
#include "lines/stages.h"

#include <stdatomic.h>

// Every kernel takes these, in this order; see kernels/opencl.cl.
typedef enum dp_buffer_role {
    DP_HEAP,
    DP_SCRATCH,
    DP_PARCEL,
    DP_LOOSE_SEGMENTS,
    DP_RESULTS,
    DP_BUFFER_COUNT
} dp_buffer_role;

// The parcel and the results have a twin on the host, in pinned memory, which a device copies at the speed of its bus.
typedef struct dp_buffer {
    cl_mem memory, pinned;
    uint8_t *host;
    size_t size;
} dp_buffer;

typedef struct dp_timed_command {
    cl_event event;
    int stage;
} dp_timed_command;

typedef struct dp_gpu {
    dp_cl_device device;
    cl_context context;
    cl_command_queue queues[2]; // the second times its commands
    cl_program program;
    cl_kernel kernels[DP_KERNEL_COUNT];
    size_t group; // work items in every work-group
    bool exact;   // it was seen to round as the processor does
    bool cached;  // its program came from our cache
    dp_buffer buffers[DP_BUFFER_COUNT];

    dp_stage_times *times; // NULL, or where to add each command's time; only between commands
    DP_ARRAY(dp_timed_command) timed;

    // After the first failure every call does nothing and is false, so a run of commands is checked once, at its end.
    bool failed;
    dp_error error;
    atomic_int notice_state; // the driver may send a `notice` from any thread
    char notice[512];
} dp_gpu;

// Opens the best device; with `only_exact_gpu`, only one that is a GPU and draws what the processor would.
dp_gpu *dp_gpu_open(bool only_exact_gpu, dp_error *error);
void dp_gpu_close(dp_gpu *gpu);

// Both keep the first failure, and return whether there is none.
bool dp_gpu_check(dp_gpu *gpu, cl_int status, const char *doing);
__attribute__((format(printf, 2, 3))) bool dp_gpu_fail(dp_gpu *gpu, const char *format, ...);

// Makes a buffer at least this large. If it grows, its contents are lost.
bool dp_gpu_reserve(dp_gpu *gpu, dp_buffer_role role, size_t size);

// These two only queue a command. The first copies from the start of the parcel's twin, which must stay unchanged until
// the next wait.
void dp_gpu_send(dp_gpu *gpu, dp_buffer_role to, size_t offset, size_t size);
void dp_gpu_launch(dp_gpu *gpu, int stage, size_t groups, const dp_launch *launch);

// These two wait for all that is queued. The first copies part of the results to the same place in their twin.
bool dp_gpu_fetch(dp_gpu *gpu, size_t offset, size_t size);
bool dp_gpu_wait(dp_gpu *gpu);

// Makes the `program` for the device's `group`, from the cache if it is there. See program.c.
bool dp_gpu_build(dp_gpu *gpu);
