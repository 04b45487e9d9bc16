// What can find lines: the processor, and any OpenCL devices. The option `backend` chooses between them.
#pragma once

#include "drypoint/error.h"

#include <stddef.h>
#include <stdint.h>

#define DP_MOST_DEVICES 16
#define DP_DEVICE_NAME_SIZE 128

typedef struct dp_device {
    char name[DP_DEVICE_NAME_SIZE], platform[DP_DEVICE_NAME_SIZE], driver[DP_DEVICE_NAME_SIZE];
    bool gpu;
    bool exact;          // says that it rounds as the processor does, which DP_BACKEND_AUTO asks for
    const char *problem; // why it cannot be used, or NULL
    int compute_units;
    uint64_t memory, largest_buffer; // bytes
} dp_device;

typedef struct dp_devices {
    const char *processor;             // the back end that needs no device, such as "cpu avx512"
    dp_device opencl[DP_MOST_DEVICES]; // DP_BACKEND_OPENCL takes the first
    size_t count;
} dp_devices;

// Loads the OpenCL drivers, which may take a moment. False, with the cause, if they have no device; the processor is
// named even then. The environment variable DRYPOINT_OPENCL may name the one library to load.
bool dp_list_devices(dp_devices *devices, dp_error *error);
