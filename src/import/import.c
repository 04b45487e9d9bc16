#include "import/import.h"

#include <stdarg.h>
#include <stdio.h>

static size_t line_number(const dp_file *file, const char *at) {
    size_t line = 1;
    for (const char *c = file->bytes, *last = c + file->size - 1; c < at && c < last; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    return line;
}

void dp_import_set_error(const dp_import *import, dp_place place, const char *at, const char *format, ...) {
    char cause[512], where[32] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (place == DP_ON_LINE) snprintf(where, sizeof where, "line %zu: ", line_number(&import->file, at));
    if (place == DP_AT_BYTE) snprintf(where, sizeof where, "byte %td: ", at - import->file.bytes);
    dp_set_error(import->error, DP_ERROR_INPUT, "%s: %s%s", import->path, where, cause);
}

bool dp_import_numbers(const dp_import *import, dp_text *text, double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        dp_text_skip_blanks(text);
        if (!dp_text_number(text, &values[i]))
            return dp_import_fail_at(import, DP_ON_LINE, text->at, "expected a number, found %s",
                                     dp_text_quote(*text).text);
    }
    return true;
}

bool dp_import_advance(dp_import *import, const char *at) {
    size_t done = (size_t)(at - import->file.bytes);
    dp_file_release(&import->file, import->released, done);
    import->released = done;
    return dp_report_progress(import->progress, "reading", (double)done / (double)import->file.size, import->error);
}

bool dp_import_fail_faceless(const dp_import *import, size_t point_count) {
    if (!point_count) return dp_import_fail(import, "the file holds no faces");
    return dp_import_fail(import, "a point cloud or curves (%zu points, no faces); make a mesh of it first",
                          point_count);
}

bool dp_import_add_mesh(dp_import *import, dp_draft *draft) {
    return dp_draft_finish(draft, import->path, import->error) &&
           dp_scene_push_mesh(import->scene, draft, import->error);
}

bool dp_import_add_whole(dp_import *import, dp_draft *draft) {
    if (!draft->corners.count) return dp_import_fail_faceless(import, draft->positions.count);
    dp_transform identity = dp_transform_identity();
    return dp_import_add_mesh(import, draft) &&
           dp_scene_push_instance(import->scene, 0, DP_FILE_NODE, &identity, import->error);
}
