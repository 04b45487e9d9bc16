#include "lines/opencl/gpu.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { USUAL_GROUP = 256 };
enum { NO_NOTICE, WRITING_NOTICE, HAS_NOTICE };

bool dp_gpu_fail(dp_gpu *gpu, const char *format, ...) {
    if (gpu->failed) return false;
    char cause[sizeof gpu->error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    gpu->failed = true;
    return dp_fail(&gpu->error, DP_ERROR_DEVICE, "OpenCL device \"%s\": %s", gpu->device.about.name, cause);
}

bool dp_gpu_check(dp_gpu *gpu, cl_int status, const char *doing) {
    if (status == CL_SUCCESS) return !gpu->failed;
    bool noticed = atomic_load(&gpu->notice_state) == HAS_NOTICE;
    return dp_gpu_fail(gpu, "cannot %s: %s (%d)%s%s", doing, dp_cl_status_name(status), status, noticed ? ": " : "",
                       noticed ? gpu->notice : "");
}

static void CL_CALLBACK take_notice(const char *text, __attribute__((unused)) const void *details,
                                    __attribute__((unused)) size_t size, void *context) {
    dp_gpu *gpu = context; // a driver has been seen to lose it
    if (!gpu || !atomic_compare_exchange_strong(&gpu->notice_state, &(int){NO_NOTICE}, WRITING_NOTICE)) return;
    snprintf(gpu->notice, sizeof gpu->notice, "%.*s", (int)strcspn(text, "\n"), text);
    atomic_store(&gpu->notice_state, HAS_NOTICE);
}

// All work is waited for before `times` changes, so the two queues never overlap.
static cl_command_queue queue_of(const dp_gpu *gpu) {
    return gpu->queues[gpu->times != NULL];
}

static void release_buffer(dp_gpu *gpu, dp_buffer *buffer) {
    const cl_icd_dispatch *cl = gpu->device.api;
    if (buffer->host) cl->clEnqueueUnmapMemObject(queue_of(gpu), buffer->pinned, buffer->host, 0, NULL, NULL);
    if (buffer->memory) cl->clFinish(queue_of(gpu));
    if (buffer->pinned) cl->clReleaseMemObject(buffer->pinned);
    if (buffer->memory) cl->clReleaseMemObject(buffer->memory);
    *buffer = (dp_buffer){0};
}

bool dp_gpu_reserve(dp_gpu *gpu, dp_buffer_role role, size_t size) {
    dp_buffer *buffer = gpu->buffers + role;
    if (gpu->failed || size <= buffer->size) return !gpu->failed;
    const cl_icd_dispatch *cl = gpu->device.api;
    const dp_device *about = &gpu->device.about;
    release_buffer(gpu, buffer);
    uint64_t total = size;
    for (int i = 0; i < DP_BUFFER_COUNT; i++) total += gpu->buffers[i].size;
    if (size > about->largest_buffer || total > about->memory)
        return dp_gpu_fail(gpu,
                           "too little memory: the model needs %.1f MB in one buffer and %.1f MB in all, and the "
                           "limits are %.1f and %.1f MB",
                           (double)size / 1e6, (double)total / 1e6, (double)about->largest_buffer / 1e6,
                           (double)about->memory / 1e6);
    cl_int status;
    buffer->memory = cl->clCreateBuffer(gpu->context, CL_MEM_READ_WRITE, size, NULL, &status);
    if (status == CL_SUCCESS && (role == DP_PARCEL || role == DP_RESULTS))
        buffer->pinned =
            cl->clCreateBuffer(gpu->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, NULL, &status);
    if (buffer->pinned)
        buffer->host = cl->clEnqueueMapBuffer(queue_of(gpu), buffer->pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                              size, 0, NULL, NULL, &status);
    buffer->size = size;
    return dp_gpu_check(gpu, status, "allocate memory");
}

// An event costs a driver about as much as its command, so there is one only while commands are timed.
static cl_event *event_for(dp_gpu *gpu, int stage) {
    if (!gpu->times || !dp_array_push(&gpu->timed, (dp_timed_command){NULL, stage})) return NULL;
    return &gpu->timed.items[gpu->timed.count - 1].event;
}

static void settle_events(dp_gpu *gpu) {
    const cl_icd_dispatch *cl = gpu->device.api;
    for (size_t i = 0; i < gpu->timed.count; i++) {
        dp_timed_command command = gpu->timed.items[i];
        cl_ulong start, end;
        if (!command.event) continue;
        if (!gpu->failed &&
            cl->clGetEventProfilingInfo(command.event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) ==
                CL_SUCCESS &&
            cl->clGetEventProfilingInfo(command.event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) == CL_SUCCESS)
            gpu->times->ms[command.stage] += (double)(end - start) / 1e6;
        cl->clReleaseEvent(command.event);
    }
    gpu->timed.count = 0;
}

void dp_gpu_send(dp_gpu *gpu, dp_buffer_role to, size_t offset, size_t size) {
    if (gpu->failed || !size) return;
    dp_gpu_check(gpu,
                 gpu->device.api->clEnqueueWriteBuffer(queue_of(gpu), gpu->buffers[to].memory, CL_FALSE, offset, size,
                                                       gpu->buffers[DP_PARCEL].host, 0, NULL,
                                                       event_for(gpu, DP_STAGE_upload)),
                 "send data");
}

void dp_gpu_launch(dp_gpu *gpu, int stage, size_t groups, const dp_launch *launch) {
    if (gpu->failed || !groups) return;
    const cl_icd_dispatch *cl = gpu->device.api;
    cl_kernel kernel = gpu->kernels[stage];
    cl_int status = cl->clSetKernelArg(kernel, DP_BUFFER_COUNT, sizeof *launch, launch);
    for (cl_uint i = 0; i < DP_BUFFER_COUNT && status == CL_SUCCESS; i++)
        status = cl->clSetKernelArg(kernel, i, sizeof(cl_mem), &gpu->buffers[i].memory);
    size_t items = groups * gpu->group;
    if (status == CL_SUCCESS)
        status = cl->clEnqueueNDRangeKernel(queue_of(gpu), kernel, 1, NULL, &items, &gpu->group, 0, NULL,
                                            event_for(gpu, stage));
    dp_gpu_check(gpu, status, "launch a kernel");
}

bool dp_gpu_wait(dp_gpu *gpu) {
    dp_gpu_check(gpu, gpu->device.api->clFinish(queue_of(gpu)), "finish its work");
    settle_events(gpu);
    return !gpu->failed;
}

bool dp_gpu_fetch(dp_gpu *gpu, size_t offset, size_t size) {
    const dp_buffer *results = gpu->buffers + DP_RESULTS;
    if (!gpu->failed)
        dp_gpu_check(gpu,
                     gpu->device.api->clEnqueueReadBuffer(queue_of(gpu), results->memory, CL_TRUE, offset, size,
                                                          results->host + offset, 0, NULL,
                                                          event_for(gpu, DP_STAGE_read_back)),
                     "read results");
    return gpu->failed || gpu->timed.count ? dp_gpu_wait(gpu) : true;
}

static void release_program(dp_gpu *gpu) {
    for (int stage = 0; stage < DP_KERNEL_COUNT; stage++)
        if (gpu->kernels[stage]) gpu->device.api->clReleaseKernel(gpu->kernels[stage]), gpu->kernels[stage] = NULL;
    if (gpu->program) gpu->device.api->clReleaseProgram(gpu->program), gpu->program = NULL;
}

// Returns the widest work-group that every kernel allows.
static size_t make_kernels(dp_gpu *gpu) {
    const cl_icd_dispatch *cl = gpu->device.api;
    size_t widest = gpu->group;
    for (int stage = DP_PASS_NONE + 1; stage < DP_KERNEL_COUNT && !gpu->failed; stage++) {
        char name[64];
        snprintf(name, sizeof name, "run_%s", dp_stage_name(stage));
        cl_int status;
        size_t limit = widest;
        gpu->kernels[stage] = cl->clCreateKernel(gpu->program, name, &status);
        if (status == CL_SUCCESS)
            status = cl->clGetKernelWorkGroupInfo(gpu->kernels[stage], gpu->device.id, CL_KERNEL_WORK_GROUP_SIZE,
                                                  sizeof limit, &limit, NULL);
        if (dp_gpu_check(gpu, status, "make its kernels") && limit < widest) widest = limit;
    }
    return widest;
}

// A kernel that needs many registers may allow a narrower group than the device does, and says so only once built.
static bool load_program(dp_gpu *gpu) {
    for (size_t widest = gpu->device.widest_group; widest >= DP_BLOCK; release_program(gpu)) {
        for (gpu->group = USUAL_GROUP; gpu->group > widest;) gpu->group /= 2;
        if (!dp_gpu_build(gpu)) return false;
        widest = make_kernels(gpu);
        if (gpu->failed || widest == gpu->group) return !gpu->failed;
    }
    return dp_gpu_fail(gpu, "its work-groups are too small");
}

// What a device says of its rounding leaves out whether its compiler heeds FP_CONTRACT, so it is tried.
static bool probe(dp_gpu *gpu) {
    const uint32_t sizes[] = {sizeof(dp_job), sizeof(dp_launch), sizeof(dp_segment)};
    for (int role = 0; role < DP_BUFFER_COUNT; role++) // so that no kernel ever gets a null buffer
        if (!dp_gpu_reserve(gpu, role, DP_PROBES * sizeof(v3))) return false;
    v3 *samples = (v3 *)gpu->buffers[DP_PARCEL].host;
    float expected[DP_PROBES];
    for (int i = 0; i < DP_PROBES; i++) {
        v3 sample = {sinf((float)i), cosf(3.0f * (float)i), sinf(7.0f * (float)i + 1)};
        samples[i] = i % 8 ? sample : (v3){sample.x * 1e-20f, sample.y * 1e-20f, 0}; // a denormal product
        expected[i] = probe_rounding(samples[i]);
    }
    dp_gpu_send(gpu, DP_PARCEL, 0, DP_PROBES * sizeof(v3));
    dp_gpu_launch(gpu, DP_STAGE_probe, DP_PROBES / gpu->group, &(dp_launch){0});
    if (!dp_gpu_fetch(gpu, 0, sizeof expected + sizeof sizes)) return false;
    const float *answers = (const float *)gpu->buffers[DP_RESULTS].host;
    gpu->exact = true;
    for (int i = 0; i < DP_PROBES; i++) gpu->exact &= answers[i] == expected[i];
    return memcmp(gpu->buffers[DP_RESULTS].host + sizeof expected, sizes, sizeof sizes) == 0 ||
           dp_gpu_fail(gpu, "its compiler lays structures out otherwise than the host's");
}

static bool start(dp_gpu *gpu) {
    const cl_icd_dispatch *cl = gpu->device.api;
    if (gpu->device.about.problem) return dp_gpu_fail(gpu, "%s", gpu->device.about.problem);
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)gpu->device.platform, 0};
    cl_int status;
    gpu->context = cl->clCreateContext(properties, 1, &gpu->device.id, take_notice, gpu, &status);
    for (int timed = 0; timed < 2 && status == CL_SUCCESS; timed++)
        gpu->queues[timed] =
            cl->clCreateCommandQueue(gpu->context, gpu->device.id, timed ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    return dp_gpu_check(gpu, status, "start") && load_program(gpu) && probe(gpu);
}

dp_gpu *dp_gpu_open(bool only_exact_gpu, dp_error *error) {
    dp_cl_devices found;
    if (!dp_cl_find_devices(&found, error)) return NULL;
    const dp_cl_device *best = found.items, *end = found.items + found.count;
    while (only_exact_gpu && best < end && !(best->about.gpu && best->about.exact)) best++;
    dp_gpu *gpu = best < end ? calloc(1, sizeof *gpu) : NULL;
    if (!gpu) {
        dp_set_error(error, best < end ? DP_ERROR_MEMORY : DP_ERROR_DEVICE,
                     best < end ? "out of memory" : "no GPU that rounds as the processor does");
        return NULL;
    }
    gpu->device = *best;
    if (start(gpu) && (gpu->exact || !only_exact_gpu || dp_gpu_fail(gpu, "it rounds otherwise than the processor")))
        return gpu;
    if (error) *error = gpu->error;
    dp_gpu_close(gpu);
    return NULL;
}

void dp_gpu_close(dp_gpu *gpu) {
    if (!gpu) return;
    for (int role = 0; role < DP_BUFFER_COUNT; role++) release_buffer(gpu, gpu->buffers + role);
    gpu->failed = true;
    settle_events(gpu);
    release_program(gpu);
    for (int timed = 0; timed < 2; timed++)
        if (gpu->queues[timed]) gpu->device.api->clReleaseCommandQueue(gpu->queues[timed]);
    if (gpu->context) gpu->device.api->clReleaseContext(gpu->context);
    dp_array_free(&gpu->timed);
    free(gpu);
}
