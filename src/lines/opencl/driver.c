#include "lines/opencl/driver.h"

#include "base/array.h"
#include "base/error.h"
#include "kernels/kernels.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

typedef cl_int CL_API_CALL platform_lister(cl_uint room, cl_platform_id *platforms, cl_uint *count);
typedef void *CL_API_CALL function_finder(const char *name);

const char *dp_cl_status_name(cl_int status) {
#define NAMED(code)                                                                                                    \
    { code, #code }
    static const struct {
        cl_int status;
        const char *name;
    } names[] = {NAMED(CL_DEVICE_NOT_FOUND),
                 NAMED(CL_DEVICE_NOT_AVAILABLE),
                 NAMED(CL_COMPILER_NOT_AVAILABLE),
                 NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                 NAMED(CL_OUT_OF_RESOURCES),
                 NAMED(CL_OUT_OF_HOST_MEMORY),
                 NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
                 NAMED(CL_BUILD_PROGRAM_FAILURE),
                 NAMED(CL_MAP_FAILURE),
                 NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
                 NAMED(CL_INVALID_VALUE),
                 NAMED(CL_INVALID_PLATFORM),
                 NAMED(CL_INVALID_DEVICE),
                 NAMED(CL_INVALID_CONTEXT),
                 NAMED(CL_INVALID_COMMAND_QUEUE),
                 NAMED(CL_INVALID_MEM_OBJECT),
                 NAMED(CL_INVALID_BINARY),
                 NAMED(CL_INVALID_BUILD_OPTIONS),
                 NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
                 NAMED(CL_INVALID_KERNEL_NAME),
                 NAMED(CL_INVALID_ARG_SIZE),
                 NAMED(CL_INVALID_KERNEL_ARGS),
                 NAMED(CL_INVALID_WORK_GROUP_SIZE),
                 NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
                 NAMED(CL_INVALID_OPERATION),
                 NAMED(CL_INVALID_BUFFER_SIZE),
                 NAMED(CL_PLATFORM_NOT_FOUND_KHR)};
    for (size_t i = 0; i < DP_COUNT_OF(names); i++)
        if (names[i].status == status) return names[i].name;
    return "an error of the driver's own";
}

// What a device does not answer stays zero, which makes it unfit.
#define ASK(device, name, answer) (device)->api->clGetDeviceInfo((device)->id, name, sizeof(answer), &(answer), NULL)

// A text that does not fit is an error, not cut short, so it is asked for with room to spare.
static void ask_text(const dp_cl_device *device, cl_uint name, char *text) {
    char whole[2048] = "";
    if (name == CL_PLATFORM_NAME)
        device->api->clGetPlatformInfo(device->platform, name, sizeof whole - 1, whole, NULL);
    else
        device->api->clGetDeviceInfo(device->id, name, sizeof whole - 1, whole, NULL);
    snprintf(text, DP_DEVICE_NAME_SIZE, "%.*s", DP_DEVICE_NAME_SIZE - 1, whole);
}

static const char *find_problem(const dp_cl_device *device) {
    char language[DP_DEVICE_NAME_SIZE], profile[DP_DEVICE_NAME_SIZE];
    cl_bool available = 0, compiles = 0, little_endian = 0;
    ask_text(device, CL_DEVICE_OPENCL_C_VERSION, language), ask_text(device, CL_DEVICE_PROFILE, profile);
    ASK(device, CL_DEVICE_AVAILABLE, available), ASK(device, CL_DEVICE_COMPILER_AVAILABLE, compiles);
    ASK(device, CL_DEVICE_ENDIAN_LITTLE, little_endian);
    if (!available) return "it is not available";
    if (!compiles) return "it has no compiler";
    if (strcmp(language, "OpenCL C 1.2") < 0) return "it is older than OpenCL 1.2";
    if (strcmp(profile, "FULL_PROFILE") != 0) return "it has only the embedded profile";
    if (!little_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)) return "its byte order is not the processor's";
    return device->widest_group < DP_BLOCK ? "its work-groups are too small" : NULL;
}

static void describe(dp_cl_device *device) {
    cl_device_type type = 0;
    cl_device_fp_config rounding = 0;
    cl_uint units = 0;
    cl_bool shares_memory = 0;
    size_t widest_sides[16] = {0};
    dp_device *about = &device->about;
    ask_text(device, CL_DEVICE_NAME, about->name), ask_text(device, CL_PLATFORM_NAME, about->platform);
    ask_text(device, CL_DRIVER_VERSION, about->driver);
    ASK(device, CL_DEVICE_TYPE, type), ASK(device, CL_DEVICE_SINGLE_FP_CONFIG, rounding);
    ASK(device, CL_DEVICE_MAX_COMPUTE_UNITS, units), ASK(device, CL_DEVICE_HOST_UNIFIED_MEMORY, shares_memory);
    ASK(device, CL_DEVICE_GLOBAL_MEM_SIZE, about->memory),
        ASK(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, about->largest_buffer);
    ASK(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, device->widest_group),
        ASK(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, widest_sides);
    if (widest_sides[0] < device->widest_group) device->widest_group = widest_sides[0];
    device->divides_exactly = rounding & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, device->shares_memory = shares_memory;
    about->gpu = type & CL_DEVICE_TYPE_GPU, about->compute_units = (int)units;
    about->exact = device->divides_exactly && rounding & CL_FP_DENORM;
    about->problem = find_problem(device);
}

static int merit(const dp_cl_device *device) {
    return !device->about.problem << 3 | device->about.gpu << 2 | !device->shares_memory << 1 | device->about.exact;
}

static void add_device(dp_cl_devices *found, dp_cl_device device) {
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i].id == device.id) return;
    if (found->count == DP_MOST_DEVICES) return;
    describe(&device);
    size_t at = found->count++;
    for (; at > 0 && merit(found->items + at - 1) < merit(&device); at--) found->items[at] = found->items[at - 1];
    found->items[at] = device;
}

// A driver lists its platforms by the extension, and a loader by the plain call.
static platform_lister *lister_of(void *library) {
    function_finder *find = (function_finder *)dlsym(library, "clGetExtensionFunctionAddress");
    void *lister = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    return (platform_lister *)(lister ? lister : dlsym(library, "clGetPlatformIDs"));
}

// `error` gets what to say if no library has a device. A driver stays loaded, since its threads outlive its contexts.
static void add_library(dp_cl_devices *found, const char *name, dp_error *error) {
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    platform_lister *list_platforms = library ? lister_of(library) : NULL;
    if (!list_platforms) dp_set_error(error, DP_ERROR_DEVICE, "no OpenCL: %s", dlerror());
    if (library) dlclose(library);
    if (!list_platforms) return;

    cl_platform_id platforms[DP_MOST_DEVICES];
    cl_uint platform_count = 0;
    cl_int status = list_platforms(DP_MOST_DEVICES, platforms, &platform_count);
    if (status != CL_SUCCESS) platform_count = 0;
    if (status == CL_SUCCESS && !platform_count) status = CL_PLATFORM_NOT_FOUND_KHR;
    for (cl_uint p = 0; p < platform_count && p < DP_MOST_DEVICES; p++) {
        const cl_icd_dispatch *api = *(const cl_icd_dispatch **)platforms[p];
        cl_device_id ids[DP_MOST_DEVICES];
        cl_uint count = 0;
        status = api->clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, DP_MOST_DEVICES, ids, &count);
        for (cl_uint i = 0; status == CL_SUCCESS && i < count && i < DP_MOST_DEVICES; i++)
            add_device(found, (dp_cl_device){.api = api, .platform = platforms[p], .id = ids[i]});
    }
    dp_set_error(error, DP_ERROR_DEVICE, "no OpenCL device: %s says %s (%d)", name, dp_cl_status_name(status), status);
}

bool dp_cl_find_devices(dp_cl_devices *found, dp_error *error) {
    const char *named = secure_getenv("DRYPOINT_OPENCL");
    bool by_name = named && *named;
    dp_error cause;
    found->count = 0;
    add_library(found, by_name ? named : "libOpenCL.so.1", &cause);
    // A container may have NVIDIA's driver without a loader, or without the file that tells the loader of it.
    if (!by_name) add_library(found, "libnvidia-opencl.so.1", NULL);
    return found->count || dp_fail(error, DP_ERROR_DEVICE, "%s", cause.message);
}

bool dp_list_devices(dp_devices *devices, dp_error *error) {
    dp_cl_devices found;
    bool any = dp_cl_find_devices(&found, error);
    *devices = (dp_devices){.processor = dp_kernels_for(DP_SIMD_AUTO)->name, .count = found.count};
    for (size_t i = 0; i < found.count; i++) devices->opencl[i] = found.items[i].about;
    return any;
}
