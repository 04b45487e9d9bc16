// Text as single lines, for a pen: Hershey's Roman simplex.
#pragma once

#include "drypoint/sheet.h"
#include "export/paths.h"

// Adds the caption's lines, in its own pixels. `size` is the em. What the font lacks is spelled in ASCII, or as '?'.
void dp_letter(dp_paths *paths, const dp_caption *caption, float size);
