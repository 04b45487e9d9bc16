// One run of the program ffmpeg. No shell is involved.
#pragma once

#include "drypoint/error.h"

#include <stddef.h>
#include <sys/types.h>

typedef struct dp_ffmpeg {
    const char *subject; // the file that messages name
    const dp_progress *progress;
    pid_t process;       // 0 if none runs
    int input, messages; // descriptors, while it runs
} dp_ffmpeg;

// `arguments` ends with NULL, and lacks the program's name. The run's standard input is a pipe from dp_ffmpeg_feed.
bool dp_ffmpeg_start(dp_ffmpeg *run, const char *const *arguments, dp_error *error);

// If one of these two fails, the run is over, and the message has ffmpeg's own words.
bool dp_ffmpeg_feed(dp_ffmpeg *run, const void *bytes, size_t size, dp_error *error);
bool dp_ffmpeg_finish(dp_ffmpeg *run, dp_error *error);

// Ends the run at once, if there is one.
void dp_ffmpeg_stop(dp_ffmpeg *run);
