// The document's options by name, as the command takes them.
#pragma once

#include "project.h"

// NULL if the table has no such row.
const dp_option *settings_find(const char *name);

// Words for people from a name in the table: "Crease angle" from "crease-angle". The caller frees them.
char *settings_title(const char *name);

// Sets an option in a document from project_edit, and commits it. Empty text clears an option that is text. A refusal
// is shown, and changes nothing.
bool settings_commit(dp_document *document, const char *name, const char *value, change kind);

// The same on the open document, clearing first what would overrule the option.
bool settings_set(const char *name, const char *value, change kind);

// The option's value; empty where it has none. The caller frees it.
char *settings_text(const dp_options *options, const char *name);
