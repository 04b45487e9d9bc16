// Filling in a dp_error, and asking whether to go on.
#pragma once

#include "drypoint/error.h"

// Control characters in the message become '?', so that it stays one line whatever a file holds.
__attribute__((format(printf, 3, 4))) void dp_set_error(dp_error *error, dp_status status, const char *format, ...);

// Both are false, so that a function can `return dp_fail(...)`.
#define dp_fail(error, status, ...) (dp_set_error(error, status, __VA_ARGS__), false)
#define dp_fail_memory(error) dp_fail(error, DP_ERROR_MEMORY, "out of memory")

// False, with DP_ERROR_CANCELLED, if the caller wants to stop. `progress` may be NULL.
bool dp_report_progress(const dp_progress *progress, const char *stage, double fraction, dp_error *error);
