// The header of a PLY file: which elements follow, and what each of their properties means to us.
#pragma once

#include "import/binary.h"
#include "import/import.h"

typedef enum dp_ply_role {
    DP_PLY_X,
    DP_PLY_Y,
    DP_PLY_Z,
    DP_PLY_NX,
    DP_PLY_NY,
    DP_PLY_NZ,
    DP_PLY_RED,
    DP_PLY_GREEN,
    DP_PLY_BLUE,
    DP_PLY_MATERIAL,
    DP_PLY_INDICES,
    DP_PLY_IGNORED,
    DP_PLY_ROLE_COUNT
} dp_ply_role;

typedef struct dp_ply_property {
    dp_ply_role role;
    bool is_list;
    dp_number_type type, count_type;
    size_t offset; // in a binary record whose lists are all empty
} dp_ply_property;

typedef enum dp_ply_kind { DP_PLY_OTHER, DP_PLY_VERTICES, DP_PLY_FACES, DP_PLY_STRIPS } dp_ply_kind;

typedef struct dp_ply_element {
    dp_ply_kind kind;
    dp_quotation name;
    size_t count;
    DP_ARRAY(dp_ply_property) properties;
    size_t size;    // of a binary record whose lists are all empty
    size_t lists;   // how many properties are lists
    uint32_t roles; // a bit for each role that some property has
} dp_ply_element;

typedef struct dp_ply_header {
    bool ascii, big_endian;
    DP_ARRAY(dp_ply_element) elements;
    size_t vertex_count;
} dp_ply_header;

// Whether the element has the three roles that start with `first`.
static inline bool dp_ply_has_triple(const dp_ply_element *element, dp_ply_role first) {
    return (element->roles >> first & 7) == 7;
}

// Leaves the text at the first record, having checked that the file is long enough for all of them.
bool dp_ply_read_header(dp_import *import, dp_text *text, dp_ply_header *header);
void dp_ply_header_free(dp_ply_header *header);
