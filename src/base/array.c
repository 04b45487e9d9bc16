#include "base/array.h"

#include <string.h>
void *dp_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t room = *capacity + *capacity / 2 + 8;
    if (room < wanted) room = wanted;
    void *grown = reallocarray(items, room, item_size);
    if (!grown) return items;
    *capacity = room;
    return grown;
}

void dp_array_zero_up_to(void *items, size_t *count, size_t wanted, size_t item_size) {
    if (wanted <= *count) return;
    memset((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
    *count = wanted;
}
