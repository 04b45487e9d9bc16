// Documents in place of models, and among the outputs.
#include "cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static status add_words(words *list, const char *const *items, size_t count) {
    status result = STATUS_OK;
    for (size_t i = 0; i < count && result == STATUS_OK; i++) result = add_word(list, items[i]);
    return result;
}

// The flags are set once more, this time on top of the document's options.
static status override_options(request *call) {
    dp_options flagged = call->options;
    call->options = call->document->options;
    call->document->options = dp_options_default();
    if (call->shading_given) call->options.shading = flagged.shading;
    dp_options_free(&flagged);
    char *const *settings = call->settings.items;
    for (size_t i = 0; i < call->settings.count; i += 2) dp_options_yield_to(&call->options, settings[i]);
    dp_error error;
    for (size_t i = 0; i < call->settings.count; i += 2)
        if (!dp_options_set(&call->options, settings[i], settings[i + 1], &error)) return report_error(&error);
    return STATUS_OK;
}

// The document's models come first, since its annotations count meshes in that order.
static status take_inputs(request *call) {
    const dp_document *document = call->document;
    words named = call->models;
    call->models = (words){0};
    status result = STATUS_OK;
    for (size_t i = 0; i < document->model_count && result == STATUS_OK; i++) {
        const char *path = document->models[i].path;
        bool gone = access(path, F_OK) != 0 && errno == ENOENT && !strchr(path, '%'); // that may be a sequence
        result = gone ? complain(STATUS_FAILED, "%s: its model %s: %s", call->document_path, path, strerror(ENOENT))
                      : add_word(&call->models, path);
    }
    for (size_t i = 0; i < named.count && result == STATUS_OK; i++)
        if (!dp_is_document(named.items[i])) result = add_word(&call->models, named.items[i]);
    free_words(&named);
    if (result == STATUS_OK && !call->only.count && !call->hide.count) {
        result = add_words(&call->only, document->selection.only, document->selection.only_count);
        if (result == STATUS_OK)
            result = add_words(&call->hide, document->selection.hide, document->selection.hide_count);
    }
    if (result != STATUS_OK || call->scalars || !document->scalars) return result;
    call->shading_given = true; // by the document
    call->scalars = strdup(document->scalars);
    return call->scalars ? STATUS_OK : out_of_memory();
}

status open_document(request *call) {
    const char *path = NULL;
    for (size_t i = 0; i < call->models.count; i++) {
        if (!dp_is_document(call->models.items[i])) continue;
        if (path)
            return complain(STATUS_WRONG_CALL, "%s: expected one document, and %s is another", call->models.items[i],
                            path);
        path = call->models.items[i];
    }
    if (!path) return STATUS_OK;
    dp_error error;
    call->document = dp_document_load(path, &error);
    if (!call->document) return report_error(&error);
    call->document_path = strdup(path);
    status result = call->document_path ? override_options(call) : out_of_memory();
    return result == STATUS_OK ? take_inputs(call) : result;
}

status attach_document(const request *call, dp_model *model) {
    if (!call->document || !dp_annotations_count(call->document->annotations)) return STATUS_OK;
    dp_document view = *call->document;
    view.options = call->options;
    bool changed;
    dp_error error;
    if (!dp_document_attach(&view, model, &changed, &error)) return report_error(&error);
    if (changed) say("%s: the model has changed; annotations are attached again by position", call->document_path);
    const dp_annotation *each;
    for (size_t i = 0; (each = dp_annotations_at(view.annotations, i)); i++)
        if (each->lost)
            say("%s: annotation %u (%s) no longer fits the model; it is kept, and not drawn", call->document_path,
                each->id, each->name ? each->name : dp_annotation_kind_name(each->kind));
    return STATUS_OK;
}

bool write_document(const request *call, const dp_camera *camera, const char *path, dp_error *error) {
    dp_document *named = dp_document_create(error);
    bool written = named != NULL;
    for (size_t i = 0; written && i < call->models.count; i++)
        written = dp_document_add_model(named, call->models.items[i], error);
    if (written) {
        dp_document view = {.models = named->models,
                            .model_count = named->model_count,
                            .selection = selection_of(call),
                            .scalars = call->scalars,
                            .options = call->options,
                            .annotations = call->document ? call->document->annotations : NULL};
        if (call->document)
            view.keyframes = call->document->keyframes, view.keyframe_count = call->document->keyframe_count;
        // A camera from another file goes into the document, which must not depend on that file.
        if (view.options.camera && access(view.options.camera, F_OK) == 0)
            view.options.camera = NULL, dp_options_set_camera(&view.options, camera);
        written = dp_document_save(&view, path, error);
    }
    dp_document_destroy(named);
    return written;
}
