// Like NVIDIA's library, it exports no OpenCL call but the one that leads to its platform.
#include "mock.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

mock_driver mock;

typedef void *finder(const char *name);
typedef void CL_CALLBACK listener(const char *text, const void *details, size_t size, void *user);

static const cl_icd_dispatch *real;
static cl_platform_id real_platform;
static cl_icd_dispatch table;
static const cl_icd_dispatch *platform = &table;
static listener *notify;
static void *notified;
static char *source; // which stands for the binary too

static cl_int fault(mock_call call) {
    bool fails = ++mock.calls[call] == mock.fails_at && call == mock.failing;
    if (!fails && !(mock.lost && mock.has_failed)) return CL_SUCCESS;
    if (mock.lost && notify) notify(MOCK_NOTICE "\n", NULL, 0, notified);
    mock.has_failed = true;
    return mock.status;
}

static bool refuses(mock_call call, cl_int *status) {
    cl_int result = fault(call);
    if (status) *status = result;
    return result != CL_SUCCESS;
}

static void *counted(void *object) {
    mock.objects += object != NULL;
    return object;
}

static cl_int get_platform_info(cl_platform_id id, cl_uint name, size_t room, void *value, size_t *size) {
    return id == (cl_platform_id)&platform ? real->clGetPlatformInfo(real_platform, name, room, value, size)
                                           : CL_INVALID_PLATFORM;
}

static cl_int get_devices(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *ids, cl_uint *count) {
    if (id != (cl_platform_id)&platform) return CL_INVALID_PLATFORM;
    return mock.no_device ? CL_DEVICE_NOT_FOUND : real->clGetDeviceIDs(real_platform, type, room, ids, count);
}

static cl_int get_device_info(cl_device_id id, cl_uint name, size_t room, void *value, size_t *size) {
    cl_int status = real->clGetDeviceInfo(id, name, room, value, size);
    if (name == CL_DEVICE_TYPE && mock.is_gpu) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (name == CL_DEVICE_COMPILER_AVAILABLE && mock.has_no_compiler) *(cl_bool *)value = CL_FALSE;
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && mock.largest_buffer) *(cl_ulong *)value = mock.largest_buffer;
    if (name == CL_DEVICE_GLOBAL_MEM_SIZE && mock.memory) *(cl_ulong *)value = mock.memory;
    return status;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *ids,
                                 listener *listen, void *user, cl_int *status) {
    notify = listen, notified = user;
    cl_context_properties own[] = {properties[0], (cl_context_properties)real_platform, properties[2]};
    return refuses(MOCK_CONTEXT, status) ? NULL : counted(real->clCreateContext(own, count, ids, NULL, NULL, status));
}

static cl_command_queue create_queue(cl_context context, cl_device_id id, cl_command_queue_properties properties,
                                     cl_int *status) {
    return refuses(MOCK_QUEUE, status) ? NULL : counted(real->clCreateCommandQueue(context, id, properties, status));
}

static cl_program program_from(cl_context context, char *text, cl_int *status) {
    free(source), source = text;
    char *pragma = strstr(source, "FP_CONTRACT OFF");
    if (mock.fuses && pragma) pragma[13] = 'N', pragma[14] = ' ';
    return counted(real->clCreateProgramWithSource(context, 1, (const char **)&source, NULL, status));
}

static cl_program take_source(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                              cl_int *status) {
    return count != 1 || lengths || refuses(MOCK_SOURCE, status) ? NULL : program_from(context, strdup(*texts), status);
}

static cl_program take_binary(cl_context context, cl_uint count, const cl_device_id *ids, const size_t *sizes,
                              const unsigned char **binaries, cl_int *statuses, cl_int *status) {
    if (count != 1 || !ids || statuses || refuses(MOCK_BINARY, status) || mock.refuses_binaries) return NULL;
    return program_from(context, strndup((const char *)*binaries, *sizes), status);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
                    void(CL_CALLBACK *done)(cl_program, void *), void *user) {
    cl_int status = fault(MOCK_BUILD);
    return status ? status : real->clBuildProgram(program, count, ids, options, done, user);
}

static cl_int answer(const void *bytes, size_t length, size_t room, void *value, size_t *size) {
    if (value && room < length) return CL_INVALID_VALUE;
    if (value) memcpy(value, bytes, length);
    if (size) *size = length;
    return CL_SUCCESS;
}

static cl_int get_build_info(cl_program program, cl_device_id id, cl_uint name, size_t room, void *value,
                             size_t *size) {
    if (name == CL_PROGRAM_BUILD_LOG && mock.has_failed)
        return answer(MOCK_BUILD_LOG, sizeof MOCK_BUILD_LOG, room, value, size);
    return real->clGetProgramBuildInfo(program, id, name, room, value, size);
}

static cl_int get_program_info(cl_program program, cl_uint name, size_t room, void *value, size_t *size) {
    size_t length = strlen(source);
    if (name == CL_PROGRAM_BINARY_SIZES) return answer(&length, sizeof length, room, value, size);
    if (name == CL_PROGRAM_BINARIES) return answer(source, length, length, *(void **)value, NULL);
    return real->clGetProgramInfo(program, name, room, value, size);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status) {
    return refuses(MOCK_KERNEL, status) ? NULL : counted(real->clCreateKernel(program, name, status));
}

static cl_int get_group_info(cl_kernel kernel, cl_device_id id, cl_uint name, size_t room, void *value, size_t *size) {
    if (name == CL_KERNEL_WORK_GROUP_SIZE && mock.widest_kernel_group)
        return answer(&mock.widest_kernel_group, sizeof(size_t), room, value, size);
    return real->clGetKernelWorkGroupInfo(kernel, id, name, room, value, size);
}

// New memory holds rubbish, as a GPU's does.
static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    if (host || (mock.largest_buffer && size > mock.largest_buffer)) abort();
    if (refuses(MOCK_BUFFER, status)) return NULL;
    void *rubbish = malloc(size);
    if (!rubbish) abort();
    cl_mem buffer =
        real->clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size, memset(rubbish, 0x7b, size), status);
    free(rubbish);
    return counted(buffer);
}

static void *map(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset, size_t size,
                 cl_uint count, const cl_event *after, cl_event *event, cl_int *status) {
    return refuses(MOCK_MAP, status)
               ? NULL
               : real->clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, count, after, event, status);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                           const void *from, cl_uint count, const cl_event *after, cl_event *event) {
    cl_int status = fault(MOCK_WRITE);
    mock.bytes_written += size, mock.calls[MOCK_FINISH] += blocks;
    return status ? status : real->clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, from, count, after, event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *to,
                          cl_uint count, const cl_event *after, cl_event *event) {
    cl_int status = fault(MOCK_READ);
    mock.bytes_read += size;
    return status ? status : real->clEnqueueReadBuffer(queue, buffer, blocks, offset, size, to, count, after, event);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *items, const size_t *group, cl_uint count, const cl_event *after, cl_event *event) {
    cl_int status =
        mock.widest_kernel_group && *group > mock.widest_kernel_group ? CL_INVALID_WORK_GROUP_SIZE : fault(MOCK_LAUNCH);
    return status ? status
                  : real->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, count, after, event);
}

static cl_int finish(cl_command_queue queue) {
    cl_int status = real->clFinish(queue);
    return status ? status : fault(MOCK_FINISH);
}

#define RELEASE(type, call)                                                                                            \
    static cl_int release_##type(cl_##type object) {                                                                   \
        mock.objects--;                                                                                                \
        return real->call(object);                                                                                     \
    }
RELEASE(context, clReleaseContext)
RELEASE(command_queue, clReleaseCommandQueue)
RELEASE(program, clReleaseProgram)
RELEASE(kernel, clReleaseKernel)
RELEASE(mem, clReleaseMemObject)

static void make_table(void) {
    real = *(const cl_icd_dispatch **)real_platform, table = *real;
    table.clGetPlatformInfo = get_platform_info, table.clGetDeviceIDs = get_devices,
    table.clGetDeviceInfo = get_device_info;
    table.clCreateContext = create_context, table.clCreateCommandQueue = create_queue;
    table.clCreateProgramWithSource = take_source, table.clCreateProgramWithBinary = take_binary;
    table.clBuildProgram = build, table.clGetProgramBuildInfo = get_build_info,
    table.clGetProgramInfo = get_program_info;
    table.clCreateKernel = create_kernel, table.clGetKernelWorkGroupInfo = get_group_info;
    table.clCreateBuffer = create_buffer, table.clEnqueueMapBuffer = map, table.clEnqueueWriteBuffer = write_buffer;
    table.clEnqueueReadBuffer = read_buffer, table.clEnqueueNDRangeKernel = launch, table.clFinish = finish;
    table.clReleaseContext = release_context, table.clReleaseCommandQueue = release_command_queue;
    table.clReleaseProgram = release_program, table.clReleaseKernel = release_kernel,
    table.clReleaseMemObject = release_mem;
}

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    void *pocl = dlopen("libpocl.so.2", RTLD_NOW);
    finder *find = pocl ? (finder *)dlsym(pocl, "clGetExtensionFunctionAddress") : NULL;
    if (!find || ((cl_api_clGetPlatformIDs)find("clIcdGetPlatformIDsKHR"))(1, &real_platform, NULL) != CL_SUCCESS)
        return CL_PLATFORM_NOT_FOUND_KHR;
    make_table();
    if (room) *platforms = (cl_platform_id)&platform;
    *count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name) {
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)list_platforms : NULL;
}
