// The memory of a drawing, which refers to nothing outside it.
#include "style/strokes.h"

#include <string.h>

typedef struct dp_drawing_storage storage;

static bool copy_names(const dp_scene *scene, storage *s) {
    if (!dp_array_resize(&s->name_places, scene->objects.count)) return false;
    s->names.count = 0;
    for (size_t i = 0; i < scene->objects.count; i++) {
        size_t place = s->name_places.items[i] = s->names.count, size = strlen(scene->objects.items[i].name) + 1;
        if (!dp_array_resize(&s->names, place + size)) return false;
        memcpy(s->names.items + place, scene->objects.items[i].name, size);
    }
    return true;
}

// The set's place among those that the drawing uses, or their number if it is not there.
static size_t find_set(const storage *s, const dp_texture_set *set, size_t *first_texture) {
    size_t i = *first_texture = 0;
    for (; i < s->texture_sets.count && s->texture_sets.items[i] != set; i++)
        *first_texture += s->texture_sets.items[i]->count;
    return i;
}

static size_t floats_in(const dp_texture *texture) {
    return texture->dash_count + (texture->rows * texture->columns + sizeof(float) - 1) / sizeof(float);
}

static bool copy_textures(storage *s) {
    size_t textures = 0, floats = 0, first;
    s->texture_sets.count = s->textures.count = 0;
    for (size_t i = 0; i < s->strokes.count; i++) {
        const dp_texture_set *set = s->sources.items[i].textures;
        if (!set || find_set(s, set, &first) < s->texture_sets.count) continue;
        if (!dp_array_push(&s->texture_sets, set)) return false;
        for (size_t k = 0; k < set->count; k++) textures++, floats += floats_in(set->items + k);
    }
    if (!dp_array_reserve(&s->textures, textures) || !dp_array_reserve(&s->texture_memory, floats + 1)) return false;
    float *memory = s->texture_memory.items;
    for (size_t i = 0; i < s->texture_sets.count; i++)
        for (size_t k = 0; k < s->texture_sets.items[i]->count; k++) {
            dp_texture copy = s->texture_sets.items[i]->items[k];
            if (copy.dash_count) copy.dash_ends = memcpy(memory, copy.dash_ends, copy.dash_count * sizeof(float));
            if (copy.rows) copy.ink = memcpy(memory, copy.ink, copy.rows * copy.columns);
            memory += floats_in(&copy);
            s->textures.items[s->textures.count++] = copy;
        }
    return true;
}

bool dp_publish_strokes(const dp_scene *scene, const dp_curves *curves, dp_drawing *drawing) {
    storage *s = drawing->storage;
    if (!copy_names(scene, s) || !copy_textures(s)) return false;
    for (size_t i = 0; i < s->strokes.count; i++) {
        dp_stroke *stroke = s->strokes.items + i;
        const dp_stroke_source *source = s->sources.items + i;
        size_t first = source->first, first_texture;
        stroke->object = s->names.items + s->name_places.items[curves->curves.items[source->curve].object];
        stroke->xy = s->xy.items + 2 * first, stroke->xyz = s->xyz.items + 3 * first;
        stroke->width = s->width.items + first, stroke->opacity = s->opacity.items + first;
        stroke->u = s->u.items + first;
        if (source->colored) stroke->colors = s->colors.items + 3 * first;
        if (!source->textures) continue;
        find_set(s, source->textures, &first_texture);
        stroke->textures = s->textures.items + first_texture, stroke->texture_count = source->textures->count;
        stroke->blend = s->blend.items + first;
    }
    drawing->strokes = s->strokes.items, drawing->stroke_count = s->strokes.count;
    drawing->textures = s->textures.items, drawing->texture_count = s->textures.count;
    return true;
}

void dp_drawing_free(dp_drawing *drawing) {
    storage *s = drawing->storage;
    if (s) {
        void *arrays[] = {s->strokes.items,     s->sources.items,        s->xy.items,
                          s->width.items,       s->opacity.items,        s->u.items,
                          s->blend.items,       s->colors.items,         s->xyz.items,
                          s->names.items,       s->textures.items,       s->underlay.items,
                          s->name_places.items, s->texture_memory.items, s->touches.items,
                          s->gesture.items,     s->texture_sets.items,   s->kept.items};
        for (size_t i = 0; i < DP_COUNT_OF(arrays); i++) free(arrays[i]);
    }
    free(s);
    *drawing = (dp_drawing){0};
}
