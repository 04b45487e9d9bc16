// Turns one list of triangles in named groups (OBJ groups, STL solids) into objects.
//
// A group may be a thing of its own or a patch of a larger surface. Patches must stay in one mesh, or border lines
// would show along the cuts; they become that mesh's parts, and can still be hidden one by one.
#pragma once

#include "import/import.h"

typedef DP_ARRAY(dp_part) dp_part_array;

// Gives the next `count` triangles to a node. False when memory runs out.
bool dp_parts_extend(dp_part_array *parts, uint32_t node, size_t count);

// Groups whose borders meet are patches of one surface. So are those that use the same vertex, if `indexed` says
// that the file and not the reader made them do so. Finishes the draft.
bool dp_import_add_groups(dp_import *import, dp_draft *draft, const dp_part_array *parts, bool indexed);
