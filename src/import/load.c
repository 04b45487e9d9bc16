// Choosing a reader for a file.
#include "import/import.h"

#include <errno.h>
#include <unistd.h>

static const struct {
    const char *extension;
    dp_reader *read;
} readers[] = {{"ply", dp_read_ply},   {"stl", dp_read_stl},  {"obj", dp_read_obj}, {"off", dp_read_off},
               {"gltf", dp_read_gltf}, {"glb", dp_read_gltf}, {"3mf", dp_read_3mf}};

// Files that people take for models, by their first bytes.
static const struct {
    const char *magic, *advice;
} look_alikes[] = {
    {"version https://git-lfs", "a Git LFS pointer, not the model; fetch it with git lfs pull"},
    {"DRACO\x02", "a bare Draco file; convert it with draco_decoder -i IN.drc -o OUT.ply"},
    {"<!DOCTYPE html", "a web page, not a model; its download may have failed"},
    {"<!doctype html", "a web page, not a model; its download may have failed"},
};

static dp_reader *choose_reader(const dp_file *file, dp_span extension) {
    if (dp_file_starts_with(file, "glTF\x02")) return dp_read_gltf;
    if (dp_file_starts_with(file, "ply\n") || dp_file_starts_with(file, "ply\r")) return dp_read_ply;
    for (size_t i = 0; i < DP_COUNT_OF(readers); i++)
        if (dp_span_is(extension, readers[i].extension)) return readers[i].read;
    return dp_read_with_assimp;
}

static dp_span extension_of(const char *path) {
    const char *dot = strrchr(basename(path), '.');
    return dp_span_of(dot ? dot + 1 : NULL);
}

bool dp_visit_sources(const char *path, dp_source_visitor *visit, void *context) {
    dp_import import = {.path = path};
    if (dp_file_open(&import.file, path)) return false;
    visit(context, &import.file);
    if (import.file.size && choose_reader(&import.file, extension_of(path)) == dp_read_gltf)
        dp_visit_gltf_buffers(&import, visit, context);
    dp_file_close(&import.file);
    return true;
}

static bool read_model(dp_import *import) {
    const dp_file *file = &import->file;
    if (!file->size) return dp_import_fail(import, "the file is empty");
    for (size_t i = 0; i < DP_COUNT_OF(look_alikes); i++)
        if (dp_file_starts_with(file, look_alikes[i].magic)) return dp_import_fail(import, "%s", look_alikes[i].advice);
    const char *name = basename(import->path), *dot = strrchr(name, '.');
    dp_span stem = dot && dot > name ? (dp_span){name, (size_t)(dot - name)} : dp_span_of(name);
    dp_span extension = extension_of(import->path);
    dp_reader *read = choose_reader(file, extension);
    bool ours = read != dp_read_with_assimp;
    if (ours && (dp_file_starts_with(file, "\xff\xfe") || dp_file_starts_with(file, "\xfe\xff")))
        return dp_import_fail(import, "the text is in UTF-16; save it as UTF-8");
    if ((ours || dp_span_is(extension, "gz")) && dp_file_starts_with(file, "\x1f\x8b\x08"))
        return dp_import_fail(import, "compressed with gzip; unpack it first");
    return dp_scene_push_node(import->scene, stem, DP_NO_NODE, NULL, import->error) && read(import);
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

bool dp_scene_load_file(dp_scene *scene, const char *path, const dp_progress *progress, dp_error *error) {
    dp_file file;
    const char *cause = dp_file_open(&file, path);
    if (cause && errno == ENOMEM) return dp_fail(error, DP_ERROR_MEMORY, "%s: out of memory", path);
    if (cause) return dp_fail(error, DP_ERROR_INPUT, "%s: %s", path, cause);
    bool ok = dp_scene_load_bytes(scene, path, file, progress, error);
    dp_file_close(&file);
    return ok;
}

bool dp_scene_load(dp_scene *scene, const char *path, const dp_progress *progress, dp_error *error) {
    dp_numbered pattern;
    return dp_numbered_parse(&pattern, path) && access(path, F_OK) != 0
               ? dp_scene_load_sequence(scene, path, &pattern, error)
               : dp_scene_load_file(scene, path, progress, error);
}
