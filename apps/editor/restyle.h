// Changes to the document's style: its paper, its ink, and the pens of single objects. The editor's own rules come last
// and bear a note, so that they outlast a change of preset.
#pragma once

#include "project.h"

// The preset that the style is, apart from those changes; NULL for a style from a file. The caller frees it.
char *restyle_preset(void);
void restyle_choose(const char *preset_or_path);

// As JSON; NULL if there is none. `object` is NULL for the rule that takes every line. The caller frees it.
char *restyle_pen(const char *object);
void restyle_set_pen(const char *object, const char *pen, change kind);

// Likewise, as "#rrggbb".
char *restyle_paper(void);
void restyle_set_paper(const char *color);
