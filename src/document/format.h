// What reading and writing documents agree on.
#pragma once

#include "annotations/set.h"
#include "drypoint/document.h"

#include <string.h>

#define DP_DOCUMENT_FORMAT "drypoint-document"
enum { DP_DOCUMENT_VERSION = 1 };

// The key of the root under which an option stands.
static inline const char *dp_section_of(const dp_option *option) {
    if (option->type == DP_OPTION_LIGHT) return "lights";
    if (option->type == DP_OPTION_STYLE) return "style";
    return strcmp(option->group, "Camera") == 0 ? "camera" : "options";
}

// Adds a model with a path from malloc, which it takes even if it fails, and which may be NULL for want of memory.
bool dp_document_take_model(dp_document *document, char *path, const char *hash, dp_error *error);

// Reads what a file at `path` holds, or would hold.
dp_document *dp_document_of_json(json_t *json, const char *path, dp_error *error);

// Sets an option from its value in JSON. It needs the "C" locale.
bool dp_read_option(const dp_json *at, const char *name, dp_options *options);

// keyframes.c. The second gives NULL if memory runs out.
bool dp_read_keyframes(const dp_json *at, dp_document *document);
json_t *dp_json_of_keyframes(const dp_document *document);
