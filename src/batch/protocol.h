// What a batch and its workers say to each other, in lines of words (text.h).
//
// A worker's process first greets. For each task it then sends reports, and before each stretch of work waits
// for a line with the number of threads to use. Its last report is `done`, and is the task's result.
#pragma once

#include "batch/text.h"
#include "drypoint/error.h"

#define DP_GREETING "drypoint-worker"

// The words of a task. Pairs of a setting's name and value follow them.
enum {
    DP_TASK_RELEASE,
    DP_TASK_DIRECTORY, // the working folder
    DP_TASK_FOLDER,    // of the output
    DP_TASK_PATH,      // of the model
    DP_TASK_NAME,      // of the model's folder within the output
    DP_TASK_TIMEOUT,   // milliseconds, or 0
    DP_TASK_SETTINGS
};

typedef struct dp_report {
    bool done;
    bool checked; // the model's records hold nothing that is out of date
    size_t kept, drawn;
    dp_error error; // the first cause of failure
} dp_report;

char *dp_report_line(const dp_report *report); // NULL if memory runs out
bool dp_report_parse(const char *line, dp_report *report);

// Adds the line's end. False if the other side has gone.
bool dp_send_line(int socket, const char *line);
