// JSON that people write and read: every fault names its file and key, and what is written is laid out for the eye.
#pragma once

#include "drypoint/error.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

// A value and the way to it. `value` is NULL where a key is absent.
typedef struct dp_json {
    json_t *value;
    const struct dp_json *parent;
    const char *key; // NULL for an item of a list; the file's name for the root
    size_t index;
    dp_error *error;
} dp_json;

static inline dp_json dp_json_root(json_t *value, const char *file, dp_error *error) {
    return (dp_json){.value = value, .key = file, .error = error};
}
static inline dp_json dp_json_member(const dp_json *object, const char *key) {
    return (dp_json){json_object_get(object->value, key), object, key, 0, object->error};
}
static inline dp_json dp_json_item(const dp_json *list, size_t index) {
    return (dp_json){json_array_get(list->value, index), list, NULL, index, list->error};
}

// For building. They take the value. If that or what holds it is NULL, so is the result, and the other is let go.
static inline json_t *dp_json_with(json_t *object, const char *key, json_t *value) {
    return json_object_set_new(object, key, value) == 0 ? object : (json_decref(object), NULL);
}
static inline json_t *dp_json_followed_by(json_t *list, json_t *value) {
    return json_array_append_new(list, value) == 0 ? list : (json_decref(list), NULL);
}

// Where one value may stand for a list of itself alone. An absent one is an empty list.
static inline size_t dp_json_count(const dp_json *some) {
    return json_is_array(some->value) ? json_array_size(some->value) : some->value != NULL;
}
static inline dp_json dp_json_each(const dp_json *some, size_t index) {
    return json_is_array(some->value) ? dp_json_item(some, index) : *some;
}

// Both give NULL on failure. `name` stands for the text in messages.
json_t *dp_json_parse(const char *text, size_t size, const char *name, dp_error *error);
json_t *dp_json_load(const char *path, dp_error *error);

// Sets the error to "FILE: rules[2].width: " and the rest. The macro is false.
__attribute__((format(printf, 2, 3))) void dp_json_complain(const dp_json *at, const char *format, ...);
#define dp_json_refuse(at, ...) (dp_json_complain(at, __VA_ARGS__), false)

// Checks "format" and "version", which may be left out unless they are `required`.
bool dp_json_check_format(const dp_json *root, const char *format, int version, bool required);

// Checks for an object that has no other keys. Lists of names end with NULL.
bool dp_json_check_keys(const dp_json *object, const char *const *keys);

// Each of these refuses a value that is absent.
bool dp_json_number(const dp_json *at, double least, double most, double *number);
bool dp_json_whole(const dp_json *at, uint32_t least, uint32_t most, uint32_t *number);
bool dp_json_numbers(const dp_json *at, size_t count, double least, double most, double *numbers);
bool dp_json_switch(const dp_json *at, bool *on);
bool dp_json_text(const dp_json *at, const char **text);
bool dp_json_choice(const dp_json *at, const char *const *names, unsigned *choice);

// A path that the file gives, as seen from the working folder. The caller frees it; NULL if memory runs out.
char *dp_json_path(const dp_json *at, const char *path);

// What fits on a line stays on one, and numbers have no more digits than they need. False if memory runs out.
bool dp_json_write(json_t *value, FILE *file);
// The same as a string for the caller to free, or NULL.
char *dp_json_string(json_t *value);
