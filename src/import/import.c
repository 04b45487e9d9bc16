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

bool dp_import_advance(dp_import *import, const char *at) {
    size_t done = (size_t)(at - import->file.bytes);
    dp_file_release(&import->file, import->released, done);
    import->released = done;
    return dp_report_progress(import->progress, "reading", (double)done / (double)import->file.size, import->error);
}

dp_span dp_import_stem(const dp_import *import) {
    const char *slash = strrchr(import->path, '/'), *name = slash ? slash + 1 : import->path, *dot = strrchr(name, '.');
    return dot && dot > name ? (dp_span){name, (size_t)(dot - name)} : dp_span_of(name);
}

bool dp_import_add_whole(dp_import *import, dp_draft *draft) {
    dp_scene *scene = import->scene;
    if (!draft->corners.count && draft->positions.count)
        return dp_import_fail(import, "a point cloud (%zu points, no faces); make a mesh of it first",
                              draft->positions.count);
    if (!draft->corners.count) return dp_import_fail(import, "the file holds no faces");
    return dp_draft_finish(draft, import->path, import->error) && dp_scene_push_mesh(scene, draft, import->error) &&
           dp_scene_push_node(scene, dp_import_stem(import), DP_NO_NODE, NULL, import->error) &&
           dp_scene_push_instance(scene, 0, 0, &scene->nodes.items[0].local, import->error);
}
