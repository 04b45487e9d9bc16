// Some lines of an OBJ file, parsed without knowing what came before them.
#pragma once

#include "import/import.h"

// An index from this value up is relative: less DP_OBJ_PIECE_START, it counts from the piece's first vertex or normal.
#define DP_OBJ_RELATIVE 0x40000000u
#define DP_OBJ_PIECE_START 0x80000000u

typedef enum dp_obj_setting { DP_OBJ_OBJECT, DP_OBJ_GROUP, DP_OBJ_MATERIAL, DP_OBJ_SMOOTHING } dp_obj_setting;

// A line that applies to the faces after it.
typedef struct dp_obj_change {
    dp_obj_setting setting;
    dp_span value;
    size_t triangle; // the next in the piece
} dp_obj_change;

// The index that reaches furthest in one direction, to be checked once the number of vertices is known.
typedef struct dp_obj_reach {
    int64_t distance; // vertices needed in the file, or before the piece
    const char *at;
} dp_obj_reach;

typedef struct dp_obj_piece {
    dp_draft draft;     // `colors` and `normal_indices` may stop early
    DP_ARRAY(v3) paint; // ZBrush's vertex colours, which come in a list of their own
    DP_ARRAY(dp_obj_change) changes;
    dp_obj_reach forward, backward;
    dp_index_array face_vertices, face_normals;
    DP_ARRAY(char) joined; // a copy of the text with continued lines joined, if it has any
} dp_obj_piece;

// The steps of a dp_chunk_reader.
bool dp_obj_may_start(dp_span before, dp_text line);
bool dp_obj_parse_piece(const dp_import *import, dp_text text, void *scratch);
void dp_obj_free_piece(void *scratch);

// Gives white to the vertices that have no colour yet. False when memory runs out.
static inline bool dp_obj_fill_colors(dp_draft *draft) {
    return dp_vector_array_fill(&draft->colors, draft->positions.count, (v3){1, 1, 1});
}
