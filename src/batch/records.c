#include "batch/records.h"

#include "base/error.h"
#include "batch/batch.h"
#include "export/output.h"
#include "import/file.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORDS "items.jsonl"

typedef struct path_text {
    char text[PATH_MAX + NAME_MAX];
} path_text;

// Of the name alone, so that a record cannot reach outside its folder.
static path_text path_in(const char *folder, const char *file) {
    path_text path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, file ? basename(file) : "");
    return path;
}

json_t *dp_record_begin(const char *path, const char *name, const dp_listed_view *view, const char *status) {
    json_t *record = json_pack("{s:o, s:s, s:s, s:s}", "model", dp_json_printable(path), "name", name, "view",
                               view->name, "status", status);
    return isnan(view->angles[0]) ? record
                                  : dp_json_with(record, "angles", json_pack("[ff]", view->angles[0], view->angles[1]));
}

json_t *dp_records_read(const char *folder) {
    json_t *records = json_object();
    FILE *file = fopen(path_in(folder, RECORDS).text, "re");
    char *line = NULL;
    size_t room = 0;
    while (file && getline(&line, &room, file) > 0) {
        json_t *record = json_loads(line, 0, NULL);
        if (record) records = dp_json_with(records, dp_record_text(record, "view"), record);
    }
    free(line);
    if (file) fclose(file);
    return records;
}

// NULL if memory runs out.
static char *lines_of(const json_t *records, const dp_view_list *views) {
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    bool whole = file;
    for (size_t i = 0; whole && i < views->count; i++) {
        const json_t *record = json_object_get(records, views->views[i].name);
        whole = !record || (!json_dumpf(record, file, 0) && putc('\n', file) != EOF);
    }
    return file && !fclose(file) && whole ? text : (free(text), NULL);
}

static bool holds(const char *path, const char *text) {
    dp_file file;
    bool same = !dp_file_open(&file, path) && file.size == strlen(text) && dp_file_starts_with(&file, text);
    dp_file_close(&file);
    return same;
}

static bool replace(const char *path, const char *text, dp_error *error) {
    dp_output output;
    return dp_output_open(&output, path, error) && (fputs(text, output.file), dp_output_commit(&output, error));
}

bool dp_records_write(const char *folder, const json_t *records, const dp_view_list *views, dp_error *error) {
    path_text path = path_in(folder, RECORDS);
    if (!json_object_size(records)) return unlink(path.text), true;
    char *text = lines_of(records, views);
    bool written = text ? holds(path.text, text) || replace(path.text, text, error) : dp_fail_memory(error);
    free(text);
    return written;
}

// In one write, so that a kill does not tear the line.
bool dp_records_append(const char *folder, const json_t *record, dp_error *error) {
    path_text path = path_in(folder, RECORDS);
    char *line = json_dumps(record, 0);
    if (!line) return dp_fail_memory(error);
    size_t size = strlen(line) + 1;
    line[size - 1] = '\n';
    int file = open(path.text, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    bool written = file >= 0;
    for (ssize_t done = 0, more; written && (size_t)done < size; done += more)
        written = (more = write(file, line + done, size - (size_t)done)) > 0;
    if (file >= 0 && close(file)) written = false;
    if (!written) dp_fail_writing(path.text, error);
    free(line);
    return written;
}

bool dp_record_is_intact(const char *folder, json_t *record) {
    json_int_t bytes = 0;
    json_t *files = json_object_get(record, "files");
    for (void *each = json_object_iter(files); each; each = json_object_iter_next(files, each)) {
        struct stat status;
        if (stat(path_in(folder, json_string_value(json_object_iter_value(each))).text, &status)) return false;
        bytes += status.st_size;
    }
    return bytes > 0 && bytes == json_integer_value(json_object_get(record, "bytes"));
}

void dp_record_remove_files(const char *folder, json_t *record) {
    json_t *files = json_object_get(record, "files");
    for (void *each = json_object_iter(files); each; each = json_object_iter_next(files, each))
        unlink(path_in(folder, json_string_value(json_object_iter_value(each))).text);
}
