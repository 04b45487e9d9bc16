// A model's folder holds a record of each of its items, a line of JSON that is also its entry in the manifest. A line
// is added as soon as an item's files are whole, so the batch itself has nothing to lose when it is killed.
#pragma once

#include "batch/text.h"
#include "drypoint/camera.h"

// The start of an item's record. NULL if memory runs out.
json_t *dp_record_begin(const char *path, const char *name, const dp_listed_view *view, const char *status);

static inline const char *dp_record_text(const json_t *record, const char *key) {
    const char *text = json_string_value(json_object_get(record, key));
    return text ? text : "";
}

// An object with the records by their views' names; a line that is not whole is skipped. NULL if memory runs out.
json_t *dp_records_read(const char *folder);

// Replaces the file with the records of these views, in their order, or removes it if there are none.
bool dp_records_write(const char *folder, const json_t *records, const dp_view_list *views, dp_error *error);
bool dp_records_append(const char *folder, const json_t *record, dp_error *error);

// Whether the files that a record lists are all there, and as large as they were.
bool dp_record_is_intact(const char *folder, json_t *record);
void dp_record_remove_files(const char *folder, json_t *record);
