// Finding things near a place on the page.
#pragma once

#include "base/array.h"
#include "base/vector.h"

#include <stdint.h>
#include <string.h>

typedef struct dp_grid_entry {
    v2 xy, direction;
    uint32_t value;
    uint32_t next; // the entry before it in its cell, plus 1
} dp_grid_entry;

// Square cells, wrapped around a fixed table so that memory does not depend on the page.
typedef struct dp_grid {
    uint32_t *heads;
    DP_ARRAY(dp_grid_entry) entries;
    float cells_per_dot;
} dp_grid;

enum { DP_GRID_SIDE = 256 };

static inline int dp_grid_cell(const dp_grid *grid, float dots) {
    return (int)(dots * grid->cells_per_dot + DP_GRID_SIDE);
}
static inline uint32_t *dp_grid_head(const dp_grid *grid, int x, int y) {
    return grid->heads + (y & (DP_GRID_SIDE - 1)) * DP_GRID_SIDE + (x & (DP_GRID_SIDE - 1));
}

// Takes back the latest entries, down to `count`.
static inline void dp_grid_rewind(dp_grid *grid, size_t count) {
    while (grid->entries.count > count) {
        const dp_grid_entry *entry = grid->entries.items + --grid->entries.count;
        *dp_grid_head(grid, dp_grid_cell(grid, entry->xy.x), dp_grid_cell(grid, entry->xy.y)) = entry->next;
    }
}

// Empties the grid, and makes room for `room` entries. False when memory runs out.
static inline bool dp_grid_reset(dp_grid *grid, float cell_dots, size_t room) {
    size_t bytes = sizeof(uint32_t) * DP_GRID_SIDE * DP_GRID_SIDE;
    if (!grid->heads) grid->heads = malloc(bytes);
    if (grid->heads) memset(grid->heads, 0, bytes);
    grid->entries.count = 0, grid->cells_per_dot = 1 / cell_dots;
    return grid->heads && dp_array_reserve(&grid->entries, room);
}

static inline void dp_grid_add(dp_grid *grid, v2 xy, v2 direction, uint32_t value) {
    uint32_t *head = dp_grid_head(grid, dp_grid_cell(grid, xy.x), dp_grid_cell(grid, xy.y));
    grid->entries.items[grid->entries.count] = (dp_grid_entry){xy, direction, value, *head};
    *head = ++grid->entries.count;
}

static inline void dp_grid_free(dp_grid *grid) {
    free(grid->heads);
    dp_array_free(&grid->entries);
}

static inline const dp_grid_entry *dp_grid_entry_at(const dp_grid *grid, uint32_t link) {
    return link ? grid->entries.items + link - 1 : NULL;
}

// Visits every entry within `reach` of `place`, and some that are farther. Leave it by `return`, not `break`.
// NOLINTBEGIN(bugprone-macro-parentheses): `entry` is a name
#define DP_EACH_NEAR(entry, grid, place, reach)                                                                        \
    for (int cell_y = dp_grid_cell(grid, (place).y - (reach)), last_y = dp_grid_cell(grid, (place).y + (reach));       \
         cell_y <= last_y; cell_y++)                                                                                   \
        for (int cell_x = dp_grid_cell(grid, (place).x - (reach)), last_x = dp_grid_cell(grid, (place).x + (reach));   \
             cell_x <= last_x; cell_x++)                                                                               \
            for (const dp_grid_entry *entry = dp_grid_entry_at(grid, *dp_grid_head(grid, cell_x, cell_y)); entry;      \
                 entry = dp_grid_entry_at(grid, entry->next))
// NOLINTEND(bugprone-macro-parentheses)
