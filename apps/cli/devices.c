// drypoint devices
#include "cli.h"

#include <jansson.h>
#include <stdio.h>

static json_t *pack_device(const dp_device *device) {
    return json_pack("{ss ss ss sb sb ss? si sI sI}", "name", device->name, "platform", device->platform, "driver",
                     device->driver, "gpu", device->gpu, "exact", device->exact, "problem", device->problem,
                     "compute_units", device->compute_units, "memory", (json_int_t)device->memory, "largest_buffer",
                     (json_int_t)device->largest_buffer);
}

static status print_json(const dp_devices *devices, const char *problem) {
    json_t *list = json_array();
    for (size_t i = 0; i < devices->count; i++) json_array_append_new(list, pack_device(devices->opencl + i));
    json_t *root = json_pack("{ss so ss?}", "processor", devices->processor, "opencl", list, "problem", problem);
    if (!root) return out_of_memory();
    json_dumpf(root, stdout, 0);
    putchar('\n');
    json_decref(root);
    return STATUS_OK;
}

static void print_device(const dp_device *device) {
    printf("opencl     %s\n           %s, driver %s\n           %s, %d compute units, %.1f GB, %.1f GB in one buffer\n",
           device->name, device->platform, device->driver, device->gpu ? "a GPU" : "not a GPU", device->compute_units,
           (double)device->memory / 1e9, (double)device->largest_buffer / 1e9);
    if (device->problem)
        printf("           cannot be used: %s\n", device->problem);
    else if (!device->gpu || !device->exact)
        printf("           only with --backend opencl%s\n",
               device->exact ? "" : ": it rounds otherwise than the processor");
}

// Having no OpenCL is an answer, not a failure.
status run_devices(const request *call) {
    dp_devices devices;
    dp_error error;
    const char *problem = dp_list_devices(&devices, &error) ? NULL : error.message;
    if (call->json) return print_json(&devices, problem);
    printf("processor  %s\n", devices.processor);
    for (size_t i = 0; i < devices.count; i++) print_device(devices.opencl + i);
    if (problem) printf("opencl     %s\n", problem);
    return STATUS_OK;
}
