// What the pointer does on the page: the rail of tools, and the bar of their settings.
#pragma once

#include "nib.h"

typedef enum tool_role { TOOL_TURNS, TOOL_ANNOTATES, TOOL_LIGHTS } tool_role;

typedef struct tool {
    const char *name, *title, *key, *hint;
    tool_role role;
    dp_annotation_kind kind;
    const char *made; // what its annotations are called
    nib nib;
    double radius; // of its brush or its reach, in the screen's pixels
} tool;

void tools_init(void);

// NULL past the last.
const tool *tool_at(size_t index);
const tool *tool_current(void);
const tool *tool_for(dp_annotation_kind kind);
void tool_choose(const char *name);

// Multiplies the current tool's radius.
void tool_resize(double factor);
