// The command that gives a drawing.
#pragma once

#include "project.h"

// Whether flags cannot say all of it, as with annotations.
bool command_line_needs_file(const dp_document *document, bool film);

// As a shell takes it. Where a file is needed, `saved` is what the file at `path` holds. The caller frees the text.
char *command_line(const dp_document *document, bool film, const dp_document *saved, const char *path,
                   const char *output);
