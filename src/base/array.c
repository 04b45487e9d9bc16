#include "base/array.h"

void *dp_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t room = *capacity + *capacity / 2 + 8;
    if (room < wanted) room = wanted;
    void *grown = reallocarray(items, room, item_size);
    if (!grown) return items;
    *capacity = room;
    return grown;
}
