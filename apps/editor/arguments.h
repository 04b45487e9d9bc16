// The command line: models or a document, and the flags of the options table.
#pragma once

#include "opening.h"

enum { STATUS_FAILED = 1, STATUS_WRONG_CALL = 2 };

typedef struct arguments {
    request *request;
    char *report;     // see report.h; or NULL
    int timed_frames; // see timing.h; or 0
} arguments;

// Exits after a wrong call, or once it has printed the help.
arguments parse_arguments(char **words);
