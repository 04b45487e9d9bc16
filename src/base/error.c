#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void dp_set_error(dp_error *error, dp_status status, const char *format, ...) {
    if (!error) return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f) *c = '?';
}

bool dp_report_progress(const dp_progress *progress, const char *stage, double fraction, dp_error *error) {
    if (!progress || !progress->report || progress->report(progress->user, stage, fraction)) return true;
    return dp_fail(error, DP_ERROR_CANCELLED, "cancelled while %s", stage);
}
