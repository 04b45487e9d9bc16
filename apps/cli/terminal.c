// Messages and progress, on standard error.
#include "cli.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

// Work that ends sooner shows no progress at all.
enum { QUIET_MS = 300, REFRESH_MS = 100, LOG_MS = 30000 };

static double next_refresh;
static bool progress_shown;

double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool show_progress(void *user, const char *stage, double fraction) {
    (void)user;
    if (milliseconds() < next_refresh) return true;
    next_refresh = milliseconds() + REFRESH_MS;
    fprintf(stderr, "\r%.60s %3.0f%%\033[K", stage, 100 * fraction);
    progress_shown = true;
    return true;
}

const dp_progress *terminal_progress(void) {
    static const dp_progress progress = {.report = show_progress};
    if (next_refresh == 0) next_refresh = milliseconds() + QUIET_MS;
    return isatty(STDERR_FILENO) ? &progress : NULL;
}

void show_long_progress(const char *line, double fraction) {
    static double logged;
    if (logged == 0) logged = milliseconds();
    if (terminal_progress())
        show_progress(NULL, line, fraction);
    else if (milliseconds() - logged > LOG_MS)
        say("%s", line), logged = milliseconds();
}

void clear_progress(void) {
    if (progress_shown) fputs("\r\033[K", stderr);
    progress_shown = false;
}

void say(const char *format, ...) {
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    // A file's name may hold a line break, or codes that a terminal would obey.
    for (char *c = line; *c; c++) *c = (unsigned char)*c < ' ' ? '?' : *c;
    clear_progress();
    fprintf(stderr, "drypoint: %s\n", line);
}

status report_error(const dp_error *error) {
    return complain(error->status == DP_ERROR_OPTION ? STATUS_WRONG_CALL : STATUS_FAILED, "%s", error->message);
}
