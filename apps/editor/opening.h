// Reading and preparing a document on a stage of its own, which takes the open one's place only if all goes well.
#pragma once

#include "project.h"

// Lists of strings, which it owns.
typedef struct request {
    GPtrArray *paths;    // models, and at most one document
    GPtrArray *settings; // an option's name, its value, and so on
    GPtrArray *only, *hide;
    GPtrArray *moved; // a path in the document, where that file is now, and so on
    char *scalars;
    bool recovers; // the document is unsaved work
    char *origin;  // the file that it then belongs to, or NULL
} request;

request *request_new(void);
void request_add_path(request *to, const char *path);
void request_free(request *freed);

// Takes the request. `finished` may be NULL.
void open_request(request *wanted, void (*finished)(bool opened));
