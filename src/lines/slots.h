// Short names for the vertices near each block, so that a processor with wide registers can hold all that a block's
// rings and triangles read, and need no gather. See dp_fields.
#pragma once

#include "surface/surface.h"

// Zero it to start.
typedef struct dp_slots {
    dp_pool pool;
    dp_slot_tables tables;
} dp_slots;

// Does nothing if they are made already, or of no use to these kernels. False when memory runs out.
bool dp_slots_make(dp_slots *slots, const dp_surface *surface, dp_workers workers);
