// Finding OpenCL devices. Nothing is linked: every call goes through the table at the head of a platform's handle
// (cl_khr_icd), which a driver provides whether it was found by a loader or loaded directly.
#pragma once

#include "drypoint/devices.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

typedef struct dp_cl_device {
    const cl_icd_dispatch *api;
    cl_platform_id platform;
    cl_device_id id;
    dp_device about;
    bool divides_exactly, shares_memory;
    size_t widest_group;
} dp_cl_device;

typedef struct dp_cl_devices {
    dp_cl_device items[DP_MOST_DEVICES]; // the best first
    size_t count;
} dp_cl_devices;

// False if there is none.
bool dp_cl_find_devices(dp_cl_devices *found, dp_error *error);

// Such as "CL_OUT_OF_RESOURCES".
const char *dp_cl_status_name(cl_int status);
