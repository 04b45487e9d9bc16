// A document in memory, and its models.
#include "base/error.h"
#include "base/numbered.h"
#include "document/format.h"
#include "import/file.h"

#include <strings.h>
#include <unistd.h>
#include <zlib.h>

enum { HASH_SIZE = sizeof((dp_document_model){0}).hash };

bool dp_is_document(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".drypoint") == 0;
}

dp_document *dp_document_create(dp_error *error) {
    dp_document *document = calloc(1, sizeof *document);
    dp_annotations *annotations = document ? dp_annotations_create(error) : NULL;
    if (!annotations) return free(document), (void)dp_fail_memory(error), NULL;
    document->options = dp_options_default();
    document->options.annotations = document->annotations = annotations;
    return document;
}

static void free_names(const char *const *names, size_t count) {
    for (size_t i = 0; names && i < count; i++) free((char *)names[i]);
    free((void *)names);
}

static void free_selection(const dp_selection *selection) {
    free_names(selection->only, selection->only_count), free_names(selection->hide, selection->hide_count);
}

void dp_document_destroy(dp_document *document) {
    if (!document) return;
    for (size_t i = 0; i < document->model_count; i++) free(document->models[i].path);
    free(document->models), free(document->scalars), free(document->keyframes);
    free_selection(&document->selection);
    dp_options_free(&document->options);
    dp_annotations_destroy(document->annotations);
    free(document);
}

// It only has to notice a change. The size stands beside the checksum. A sequence of files has none.
static bool hash_file(const char *path, char hash[HASH_SIZE], dp_error *error) {
    enum { CHUNK = 16 << 20 };
    dp_numbered sequence;
    memset(hash, 0, HASH_SIZE);
    if (dp_numbered_parse(&sequence, path) && access(path, F_OK) != 0) return true;
    dp_file file;
    const char *cause = dp_file_open(&file, path);
    if (cause) return dp_fail(error, DP_ERROR_INPUT, "%s: cannot read: %s", path, cause);
    uLong sum = 0;
    for (size_t at = 0, size; at < file.size; at += size) {
        size = file.size - at < CHUNK ? file.size - at : CHUNK;
        sum = crc32_z(sum, (const Bytef *)file.bytes + at, size);
        dp_file_release(&file, at, at + size);
    }
    snprintf(hash, HASH_SIZE, "crc32:%08lx:%zu", sum, file.size);
    dp_file_close(&file);
    return true;
}

bool dp_document_take_model(dp_document *document, char *path, const char *hash, dp_error *error) {
    dp_document_model *models = path ? reallocarray(document->models, document->model_count + 1, sizeof *models) : NULL;
    if (!models) return free(path), dp_fail_memory(error);
    document->models = models;
    models[document->model_count].path = path;
    snprintf(models[document->model_count++].hash, HASH_SIZE, "%s", hash);
    return true;
}

bool dp_document_add_model(dp_document *document, const char *path, dp_error *error) {
    char hash[HASH_SIZE];
    return hash_file(path, hash, error) && dp_document_take_model(document, strdup(path), hash, error);
}

static const char *const *copy_names(const char *const *names, size_t count) {
    const char **copies = calloc(count + 1, sizeof *copies);
    for (size_t i = 0; copies && i < count; i++) {
        copies[i] = strdup(names[i]);
        if (!copies[i]) return free_names(copies, i), NULL;
    }
    return copies;
}

bool dp_document_select(dp_document *document, const dp_selection *selection, dp_error *error) {
    dp_selection copy = {copy_names(selection->only, selection->only_count), selection->only_count,
                         copy_names(selection->hide, selection->hide_count), selection->hide_count};
    if (!copy.only || !copy.hide) return free_selection(&copy), dp_fail_memory(error);
    free_selection(&document->selection);
    document->selection = copy;
    return true;
}

bool dp_document_set_scalars(dp_document *document, const char *path, dp_error *error) {
    char *copy = path ? strdup(path) : NULL;
    if (path && !copy) return dp_fail_memory(error);
    free(document->scalars);
    document->scalars = copy;
    return true;
}

static void *copy_of(const void *bytes, size_t size) {
    void *copy = malloc(size + 1);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

// Even after a failure, the copy owns all that it points to.
static bool copy_options(dp_options *copy, const dp_options *options) {
    *copy = *options;
    copy->style = dp_style_share(options->style);
    copy->lights = copy_of(options->lights, options->light_count * sizeof *options->lights);
    bool copied = copy->lights != NULL;
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++) {
        char **text = (char **)((char *)copy + option->offset);
        if (option->type == DP_OPTION_TEXT && *text) *text = strdup(*text), copied &= *text != NULL;
    }
    return copied;
}

dp_document *dp_document_copy(const dp_document *document, dp_error *error) {
    dp_document *copy = calloc(1, sizeof *copy);
    bool copied = copy && copy_options(&copy->options, &document->options);
    if (copied) {
        copy->options.annotations = copy->annotations = dp_annotations_copy(document->annotations, error);
        copy->keyframes = copy_of(document->keyframes, document->keyframe_count * sizeof *copy->keyframes);
        copy->keyframe_count = document->keyframe_count;
        copied = copy->annotations && copy->keyframes && dp_document_select(copy, &document->selection, error) &&
                 dp_document_set_scalars(copy, document->scalars, error);
    }
    for (size_t i = 0; copied && i < document->model_count; i++)
        copied = dp_document_take_model(copy, strdup(document->models[i].path), document->models[i].hash, error);
    if (copied) return copy;
    dp_document_destroy(copy);
    return (void)dp_fail_memory(error), NULL;
}

dp_scene *dp_document_scene(const dp_document *document, const dp_progress *progress, dp_error *error) {
    dp_scene *scene = dp_scene_create(error);
    bool loaded = scene != NULL;
    for (size_t i = 0; loaded && i < document->model_count; i++)
        loaded = dp_scene_load(scene, document->models[i].path, progress, error);
    const dp_selection *selection = &document->selection;
    if (loaded && (!(selection->only_count || selection->hide_count) || dp_scene_select(scene, selection, error)) &&
        (!document->scalars || dp_scene_load_scalars(scene, document->scalars, error)))
        return scene;
    dp_scene_destroy(scene);
    return NULL;
}

// The hashes only tell of a change. Anchors are checked whatever they say, since a model may draw on other files.
bool dp_document_attach(dp_document *document, dp_model *model, bool *changed, dp_error *error) {
    *changed = false;
    if (!dp_annotations_reattach(document->annotations, model, &document->options, error)) return false;
    for (dp_document_model *each = document->models; each < document->models + document->model_count; each++) {
        char hash[HASH_SIZE];
        if (!hash_file(each->path, hash, error)) return false;
        *changed |= each->hash[0] && strcmp(hash, each->hash) != 0;
        memcpy(each->hash, hash, HASH_SIZE);
    }
    return true;
}
