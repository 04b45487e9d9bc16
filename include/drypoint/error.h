// How calls report failure and progress. The library never prints or exits.
#pragma once

#include <stdbool.h>

typedef enum dp_status {
    DP_OK,
    DP_ERROR_INPUT,     // a file, mesh or camera that cannot be used
    DP_ERROR_OPTION,    // an unknown option, or a value outside its range
    DP_ERROR_OUTPUT,    // a file that cannot be written
    DP_ERROR_MEMORY,    // out of memory
    DP_ERROR_CANCELLED, // the progress callback returned false
    DP_ERROR_DEVICE,    // no OpenCL device, or one that failed
} dp_status;

// Every function accepts NULL in place of a dp_error.
typedef struct dp_error {
    dp_status status;
    char message[1024]; // one line: the file, the place and the cause
} dp_error;

// Called during long work, on the caller's thread. `fraction` runs from 0 to 1 within a stage.
// Return false to cancel.
typedef struct dp_progress {
    bool (*report)(void *user, const char *stage, double fraction);
    void *user;
} dp_progress;
