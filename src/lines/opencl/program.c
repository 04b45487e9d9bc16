// Building the kernels, and keeping what a GPU's driver made of them in the user's cache folder. A cache that cannot be
// read or written only costs time. Drivers for processors compile each kernel at its first launch and keep caches of
// their own; asking one for a binary would make it compile them all.
#include "lines/opencl/gpu.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char SOURCE[] =
#include "opencl_program.inc"
    ;

// FNV-1a.
static const uint64_t EMPTY_HASH = 0xcbf29ce484222325u;
static uint64_t hash(uint64_t so_far, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) so_far = (so_far ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
    return so_far;
}

// Makes the folder too.
static bool find_cache(const dp_device *about, const char *options, char *path) {
    const char *cache = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    bool given = cache && *cache == '/';
    if (!about->gpu || (!given && !home)) return false;
    const char *texts[] = {SOURCE, options, about->name, about->platform, about->driver};
    uint64_t key = EMPTY_HASH;
    for (size_t i = 0; i < DP_COUNT_OF(texts); i++) key = hash(key, texts[i], strlen(texts[i]) + 1);
    int length = snprintf(path, PATH_MAX, "%s%s", given ? cache : home, given ? "" : "/.cache");
    if (length > PATH_MAX - 64) return false;
    mkdir(path, 0700);
    length += snprintf(path + length, 16, "/drypoint");
    mkdir(path, 0700);
    snprintf(path + length, 32, "/%016" PRIx64 ".clbin", key);
    return true;
}

// A file is a hash and the binary that has it: a driver may crash on a damaged one.
static uint8_t *read_binary(const char *path, size_t *size) {
    FILE *file = fopen(path, "rbe");
    if (!file) return NULL;
    struct stat status;
    uint64_t check;
    bool ok = fstat(fileno(file), &status) == 0 && status.st_size > (off_t)sizeof check;
    *size = ok ? (size_t)status.st_size - sizeof check : 0;
    uint8_t *binary = ok ? malloc(*size) : NULL;
    ok = binary && fread(&check, sizeof check, 1, file) == 1 && fread(binary, *size, 1, file) == 1 &&
         hash(EMPTY_HASH, binary, *size) == check;
    fclose(file);
    if (!ok) free(binary);
    return ok ? binary : NULL;
}

// Beside its place and then renamed, since other processes may be reading.
static void write_binary(const char *path, const uint8_t *binary, size_t size) {
    char draft[PATH_MAX + 8];
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int file = mkstemp(draft);
    if (file < 0) return;
    uint64_t check = hash(EMPTY_HASH, binary, size);
    bool ok = write(file, &check, sizeof check) == sizeof check && write(file, binary, size) == (ssize_t)size;
    if (close(file) != 0 || !ok || rename(draft, path) != 0) unlink(draft);
}

static bool build_from_cache(dp_gpu *gpu, const char *options, const char *path) {
    const cl_icd_dispatch *cl = gpu->device.api;
    size_t size;
    uint8_t *binary = read_binary(path, &size);
    if (!binary) return false;
    gpu->program =
        cl->clCreateProgramWithBinary(gpu->context, 1, &gpu->device.id, &size, &(const uint8_t *){binary}, NULL, NULL);
    free(binary);
    if (gpu->program && cl->clBuildProgram(gpu->program, 1, &gpu->device.id, options, NULL, NULL) != CL_SUCCESS)
        cl->clReleaseProgram(gpu->program), gpu->program = NULL;
    return gpu->program;
}

static void save_to_cache(const dp_gpu *gpu, const char *path) {
    const cl_icd_dispatch *cl = gpu->device.api;
    size_t size = 0;
    cl->clGetProgramInfo(gpu->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    uint8_t *binary = size ? malloc(size) : NULL;
    if (binary && cl->clGetProgramInfo(gpu->program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        write_binary(path, binary, size);
    free(binary);
}

// Gives the compiler's log from the line of its first error, on one line.
static bool fail_with_log(dp_gpu *gpu, cl_int status) {
    const cl_icd_dispatch *cl = gpu->device.api;
    size_t size = 0;
    cl->clGetProgramBuildInfo(gpu->program, gpu->device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1), *from = NULL;
    if (log) {
        cl->clGetProgramBuildInfo(gpu->program, gpu->device.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        from = strstr(log, "error");
        for (from = from ? from : log; from > log && from[-1] != '\n';) from--;
        for (char *end = from; (end = strchr(end, '\n'));) *end = ' ';
    }
    dp_gpu_fail(gpu, "cannot build the kernels: %s (%d): %s", dp_cl_status_name(status), status, from ? from : "");
    free(log);
    return false;
}

bool dp_gpu_build(dp_gpu *gpu) {
    const cl_icd_dispatch *cl = gpu->device.api;
    char options[128], path[PATH_MAX];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -w -D DP_GROUP=%zu%s", gpu->group,
             gpu->device.divides_exactly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    bool caches = find_cache(&gpu->device.about, options, path);
    gpu->cached = caches && build_from_cache(gpu, options, path);
    if (gpu->cached) return true;
    cl_int status;
    gpu->program = cl->clCreateProgramWithSource(gpu->context, 1, &(const char *){SOURCE}, NULL, &status);
    if (!dp_gpu_check(gpu, status, "take the kernels")) return false;
    status = cl->clBuildProgram(gpu->program, 1, &gpu->device.id, options, NULL, NULL);
    if (status != CL_SUCCESS) return fail_with_log(gpu, status);
    if (caches) save_to_cache(gpu, path);
    return true;
}
