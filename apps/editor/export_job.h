#pragma once

#include "project.h"

// Takes the document, and writes what `drypoint draw` would, or for a film `drypoint animate`.
void export_start(dp_document *document, const char *path, bool film);
