// An OpenCL driver that passes calls on to PoCL, counts them, and fails or lies as a test tells it to.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum mock_call {
    MOCK_CONTEXT,
    MOCK_QUEUE,
    MOCK_SOURCE,
    MOCK_BINARY,
    MOCK_BUILD,
    MOCK_KERNEL,
    MOCK_BUFFER,
    MOCK_MAP,
    MOCK_WRITE,
    MOCK_LAUNCH,
    MOCK_READ,
    MOCK_FINISH,
    MOCK_CALL_COUNT,
} mock_call;

typedef struct mock_driver {
    // Zero for the truth.
    bool no_device, is_gpu, has_no_compiler, fuses, refuses_binaries;
    uint64_t largest_buffer, memory;
    size_t widest_kernel_group;

    // The call of this kind with this number, from 1, gets the `status`; and if the device is `lost`, so does every
    // later one.
    mock_call failing;
    int fails_at, status;
    bool lost;

    int calls[MOCK_CALL_COUNT];
    size_t bytes_written, bytes_read;
    int objects; // made and not released
    bool has_failed;
} mock_driver;

extern mock_driver mock;

#define MOCK_BUILD_LOG "a remark\n<kernel>:12:3: error: the compiler's own words\n"
#define MOCK_NOTICE "the driver's own words"
