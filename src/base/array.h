// Growable arrays. Zero one to start; set `count` to 0 to reuse its memory.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define DP_ARRAY(type)                                                                                                 \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                                                  \
        size_t count, capacity;                                                                                        \
    }

// The items with room for `wanted` of them. If memory runs out, they and `*capacity` are left as they were.
void *dp_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

void dp_array_zero_up_to(void *items, size_t *count, size_t wanted, size_t item_size);

// These four are false when memory runs out. They evaluate their arguments more than once.
#define dp_array_reserve(array, wanted)                                                                                \
    ((size_t)(wanted) <= (array)->capacity ||                                                                          \
     ((array)->items =                                                                                                 \
          dp_array_grow((array)->items, &(array)->capacity, (wanted), sizeof(__typeof__(*(array)->items))),            \
      (size_t)(wanted) <= (array)->capacity))
#define dp_array_resize(array, wanted) (dp_array_reserve(array, wanted) && ((array)->count = (wanted), true))
#define dp_array_push(array, ...)                                                                                      \
    (dp_array_reserve(array, (array)->count + 1) && ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

// Adds zeroed items until there are at least `wanted`.
#define dp_array_extend(array, wanted)                                                                                 \
    (dp_array_reserve(array, wanted) &&                                                                                \
     (dp_array_zero_up_to((array)->items, &(array)->count, (wanted), sizeof(__typeof__(*(array)->items))), true))

#define dp_array_free(array) (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

#define DP_COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))
