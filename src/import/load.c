// Choosing a reader for a file.
#include "import/import.h"

#include <errno.h>

static const struct {
    const char *extension;
    dp_reader *read;
} readers[] = {{"ply", dp_read_ply}, {"stl", dp_read_stl}, {"obj", dp_read_obj}, {"off", dp_read_off}};

static bool read_model(dp_import *import) {
    if (!import->file.size) return dp_import_fail(import, "the file is empty");
    const char *name = basename(import->path), *dot = strrchr(name, '.');
    dp_span stem = dot && dot > name ? (dp_span){name, (size_t)(dot - name)} : dp_span_of(name);
    dp_span extension = dp_span_of(dot ? dot + 1 : NULL);
    if (!dp_scene_push_node(import->scene, stem, DP_NO_NODE, NULL, import->error)) return false;
    for (size_t i = 0; i < DP_COUNT_OF(readers); i++)
        if (dp_span_is(extension, readers[i].extension)) return readers[i].read(import);
    return dp_import_fail(import, "unknown format");
}

bool dp_scene_load_bytes(dp_scene *scene, const char *path, dp_file file, const dp_progress *progress,
                         dp_error *error) {
    dp_import import = {path, file, dp_scene_begin(path, error), progress, error, 0};
    bool ok = import.scene && dp_report_progress(progress, "reading", 0, error) && read_model(&import) &&
              dp_report_progress(progress, "reading", 1, error) && dp_scene_append(scene, import.scene, error);
    dp_scene_destroy(import.scene);
    if (!ok && error && error->status == DP_ERROR_MEMORY)
        dp_set_error(error, DP_ERROR_MEMORY, "%s: out of memory", path);
    return ok;
}

bool dp_scene_load(dp_scene *scene, const char *path, const dp_progress *progress, dp_error *error) {
    dp_file file;
    const char *cause = dp_file_open(&file, path);
    if (cause) return dp_fail(error, errno == ENOMEM ? DP_ERROR_MEMORY : DP_ERROR_INPUT, "%s: %s", path, cause);
    bool ok = dp_scene_load_bytes(scene, path, file, progress, error);
    dp_file_close(&file);
    return ok;
}
