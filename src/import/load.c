// Choosing a reader for a file.
#include "import/import.h"

#include <errno.h>

static bool read_model(dp_import *import) {
    if (!import->file.size) return dp_import_fail(import, "the file is empty");
    return dp_read_ply(import);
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
