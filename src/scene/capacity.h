// The largest input that a scene takes. docs/formats.md states these.
#pragma once

enum {
    DP_MAX_TRIANGLES = 500000000, // in one file or mesh; their corners can still be counted in 31 bits
    DP_MAX_VERTICES = 500000000,
    DP_MAX_POLYGON_CORNERS = 100000,
    DP_MAX_INSTANCES = 2000000,
    DP_MAX_NODES = 2000000,
    DP_MAX_NODE_DEPTH = 1000,
    DP_MAX_NAME_BYTES = 1000,
    DP_MAX_MORPHED_VERTICES = 500000000, // in one file, counted once for each target
    DP_MAX_SEQUENCE_FILES = 1000000,
};

// With every instance counted.
#define DP_MAX_PLACED_TRIANGLES 1e10

// Areas and their sums must fit in single precision.
#define DP_MAX_COORDINATE 1e15
