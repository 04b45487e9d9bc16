#include "annotations/set.h"

#include "base/error.h"
#include "scene/camera.h"

#include <math.h>
#include <string.h>

const char *const dp_annotation_kinds[] = {"restyle", "emphasize", "erase", "line", "detail", "smooth", NULL};

const char *dp_annotation_kind_name(dp_annotation_kind kind) {
    return (unsigned)kind <= DP_ANNOTATION_SMOOTH ? dp_annotation_kinds[kind] : NULL;
}

dp_annotations *dp_annotations_create(dp_error *error) {
    dp_annotations *set = calloc(1, sizeof *set);
    if (!set) (void)dp_fail_memory(error);
    return set;
}

static void free_entry(dp_entry *entry) {
    if (entry->sharers && atomic_fetch_sub(entry->sharers, 1) > 0) return;
    free((char *)entry->annotation.pen);
    json_decref(entry->pen);
    dp_pool_free(&entry->pool);
}

void dp_annotations_destroy(dp_annotations *set) {
    if (!set) return;
    for (size_t i = 0; i < set->entries.count; i++) free_entry(set->entries.items + i);
    dp_array_free(&set->entries);
    free(set);
}

size_t dp_annotations_count(const dp_annotations *set) {
    return set ? set->entries.count : 0;
}

const dp_annotation *dp_annotations_at(const dp_annotations *set, size_t index) {
    return index < dp_annotations_count(set) ? &set->entries.items[index].annotation : NULL;
}

// The count if there is none.
static size_t index_of(const dp_annotations *set, uint32_t id) {
    size_t count = dp_annotations_count(set), index = count && id <= set->last_id ? 0 : count;
    while (index < count && set->entries.items[index].annotation.id != id) index++;
    return index;
}

const dp_annotation *dp_annotations_find(const dp_annotations *set, uint32_t id) {
    return dp_annotations_at(set, index_of(set, id));
}

static bool are_within(const double *numbers, size_t count, double least, double most) {
    for (size_t i = 0; i < count; i++)
        if (!(numbers[i] >= least && numbers[i] <= most)) return false;
    return true;
}

static const char *fault_of_anchor(const dp_anchor_point *anchor) {
    if (!are_within(anchor->position, 3, -1e30, 1e30)) return "a position: expected finite numbers";
    if (!are_within(anchor->weights, 2, 0, 1)) return "weights: expected numbers from 0 to 1";
    if (!are_within(anchor->sight, 3, -1, 1)) return "a sight: expected numbers from -1 to 1";
    if (!are_within(&anchor->pressure, 1, 0, DP_MOST_PRESSURE)) return "a pressure: expected a number from 0 to 4";
    if (!are_within(&anchor->girth, 1, 0, 1e30)) return "a girth: expected a length";
    return dp_line_type_name(anchor->family) ? NULL : "a family: expected a dp_line_type";
}

static const char *fault_of(const dp_annotation *a) {
    if (!dp_annotation_kind_name(a->kind)) return "kind: expected a dp_annotation_kind";
    if (dp_is_region(a->kind) && !are_within(&a->amount, 1, -1, 1)) return "amount: expected a number from -1 to 1";
    if (dp_is_region(a->kind) && !are_within(&a->radius, 1, 1e-30, 1e30)) return "radius: expected a positive length";
    if (a->kind == DP_ANNOTATION_EMPHASIZE && !are_within(&a->amount, 1, 0.01, DP_MOST_EMPHASIS))
        return "amount: expected a number from 0.01 to 100";
    if (!dp_is_region(a->kind) && !are_within(&a->spread, 1, 1, 180)) return "spread: expected 1 to 180 degrees";
    if (!a->anchors || a->anchor_count < 1 || a->anchor_count > DP_MOST_ANCHORS) return "anchors: expected 1 to 20000";
    if (a->posed && !are_within(&a->time, 1, 0, DP_LATEST_TIME)) return "time: expected 0 to 10000000 seconds";
    json_t *name = json_string(a->name ? a->name : ""); // refuses what is not UTF-8
    const char *fault = name ? NULL : "name: expected UTF-8";
    json_decref(name);
    for (size_t i = 0; i < a->anchor_count && !fault; i++) fault = fault_of_anchor(a->anchors + i);
    return fault;
}

static void *copy_into(dp_pool *pool, const void *bytes, size_t size) {
    void *copy = dp_pool_allocate(pool, size, 1);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static bool fill_entry(dp_entry *entry, const dp_annotation *given, const dp_json *pen) {
    dp_annotation *own = &entry->annotation;
    *own = *given, own->pen = NULL;
    own->anchors = copy_into(&entry->pool, given->anchors, given->anchor_count * sizeof(dp_anchor_point));
    own->name = given->name && *given->name ? copy_into(&entry->pool, given->name, strlen(given->name) + 1) : NULL;
    entry->sharers = dp_pool_new(&entry->pool, atomic_size_t, 1);
    own->clip = given->posed && given->clip ? copy_into(&entry->pool, given->clip, strlen(given->clip) + 1) : NULL;
    if (entry->pool.failed) return dp_fail_memory(pen->error);
    if (!pen->value) return true;
    if (dp_is_region(given->kind) || given->kind == DP_ANNOTATION_ERASE)
        return dp_json_refuse(pen, "expected none: only restyle, emphasize and line have a pen");
    entry->pen = json_incref(pen->value);
    if (!dp_read_rule(pen, false, &entry->pool, &entry->rule)) return false;
    own->pen = dp_json_string(entry->pen);
    return own->pen || dp_fail_memory(pen->error);
}

uint32_t dp_put_annotation(dp_annotations *set, const dp_annotation *annotation, const dp_json *pen) {
    const char *fault = fault_of(annotation);
    if (!annotation->id && set->last_id == UINT32_MAX) fault = "id: none is left";
    if (fault) return dp_fail(pen->error, DP_ERROR_OPTION, "annotation with invalid %s", fault);
    if (!dp_camera_check(&annotation->camera, pen->error)) return 0;
    // The annotation may be one of the set's own, so it is copied before anything moves.
    dp_entry entry = {0};
    if (!fill_entry(&entry, annotation, pen) ||
        !(dp_array_reserve(&set->entries, set->entries.count + 1) || dp_fail_memory(pen->error))) {
        free_entry(&entry);
        return 0;
    }
    uint32_t id = entry.annotation.id = entry.annotation.id ? entry.annotation.id : set->last_id + 1;
    size_t index = index_of(set, id);
    if (index < set->entries.count)
        free_entry(set->entries.items + index);
    else
        set->entries.count++;
    set->entries.items[index] = entry;
    if (id > set->last_id) set->last_id = id;
    return id;
}

uint32_t dp_annotations_put(dp_annotations *set, const dp_annotation *annotation, dp_error *error) {
    const char *text = annotation->pen;
    dp_json pen = dp_json_root(text ? dp_json_parse(text, strlen(text), "pen", error) : NULL, "pen", error);
    uint32_t id = text && !pen.value ? 0 : dp_put_annotation(set, annotation, &pen);
    json_decref(pen.value);
    return id;
}

bool dp_annotations_remove(dp_annotations *set, uint32_t id) {
    size_t index = index_of(set, id);
    if (index == dp_annotations_count(set)) return false;
    dp_entry *entry = set->entries.items + index;
    free_entry(entry);
    memmove(entry, entry + 1, (--set->entries.count - index) * sizeof *entry);
    return true;
}

dp_annotations *dp_annotations_copy(const dp_annotations *set, dp_error *error) {
    dp_annotations *copy = dp_annotations_create(error);
    if (!copy || !set) return copy;
    if (!dp_array_resize(&copy->entries, set->entries.count)) return free(copy), (void)dp_fail_memory(error), NULL;
    for (size_t i = 0; i < set->entries.count; i++) {
        copy->entries.items[i] = set->entries.items[i];
        atomic_fetch_add(set->entries.items[i].sharers, 1);
    }
    copy->last_id = set->last_id;
    return copy;
}
