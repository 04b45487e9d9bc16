// A mesh while it is being read: in double precision, and not yet checked.
#pragma once

#include "scene/scene.h"

#include <string.h>

// Copies items to the end of a DP_ARRAY. False when memory runs out.
#define dp_array_append(array, from, added)                                                                            \
    ((added) == 0 || (dp_array_reserve(array, (array)->count + (added)) &&                                             \
                      (memcpy((array)->items + (array)->count, from, (added) * sizeof *(array)->items),                \
                       (array)->count += (added), true)))

typedef DP_ARRAY(uint32_t) dp_index_array;
typedef DP_ARRAY(d3) dp_point_array;
typedef DP_ARRAY(v3) dp_vector_array;

// The fields are those of dp_mesh. An optional array is empty or complete, except that `diagonals`, `materials`
// and `smoothing_groups` may stop early and are then filled with zeros.
typedef struct dp_draft {
    dp_point_array positions;
    dp_vector_array normals, colors; // colours run to 1 or to 255
    dp_index_array corners, normal_indices, smoothing_groups, materials;
    DP_ARRAY(uint8_t) diagonals;
} dp_draft;

static inline size_t dp_draft_triangle_count(const dp_draft *draft) {
    return draft->corners.count / 3;
}

// A polygon is held as the fan around its first corner, marked with these diagonals, until dp_draft_finish knows
// its shape. `index` counts the fan's triangles.
static inline uint8_t dp_fan_diagonals(size_t index, size_t corner_count) {
    return (uint8_t)((index > 0 ? 1 : 0) | (index + 3 < corner_count ? 4 : 0));
}

// These are false when memory runs out. A polygon of fewer than three corners adds nothing.
bool dp_draft_add_polygon(dp_draft *draft, const uint32_t *vertices, size_t count);
bool dp_draft_fill_diagonals(dp_draft *draft, size_t triangle_count);
// Grow the array to `count` items with copies of `value`.
bool dp_vector_array_fill(dp_vector_array *array, size_t count, v3 value);
bool dp_index_array_fill(dp_index_array *array, size_t count, uint32_t value);
// Grows the array to `first` items with zeros, and on to `end` with `value`.
bool dp_index_array_label(dp_index_array *array, size_t first, size_t end, uint32_t value);

// `source` stands for the mesh in messages.
bool dp_draft_check_size(const dp_draft *draft, const char *source, dp_error *error);

// Checks the positions, triangulates the polygons and completes the optional arrays. The indices must be in range.
bool dp_draft_finish(dp_draft *draft, const char *source, dp_error *error);

// Recentres a finished draft and moves its arrays into a mesh. False when memory runs out.
bool dp_draft_to_mesh(dp_draft *draft, dp_mesh *mesh);

void dp_draft_free(dp_draft *draft);
