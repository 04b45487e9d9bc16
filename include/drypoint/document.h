// Documents: all that makes a drawing, in a .drypoint file. docs/documents.md describes its JSON.
//
//     dp_document *document = dp_document_load("shell.drypoint", &error);
//     dp_scene *scene = dp_document_scene(document, NULL, &error);
//     dp_model *model = dp_model_create(scene, NULL, &error);
//     dp_document_attach(document, model, &changed, &error);
//     dp_scene_camera(scene, &document->options, &camera, &error);
//     dp_draw(model, &document->options, &camera, &drawing, &error);
#pragma once

#include "drypoint/annotation.h"
#include "drypoint/motion.h"

typedef struct dp_document_model {
    char *path;    // from malloc; it counts from the working folder, and in the file from the file's own
    char hash[40]; // of the model that the annotations are tied to; empty if that is not known
} dp_document_model;

// It owns all that it points to. Change the options and annotations directly, and the rest by the functions below.
typedef struct dp_document {
    dp_document_model *models;
    size_t model_count;
    dp_selection selection;
    char *scalars;      // the file for dp_scene_load_scalars, or NULL
    dp_options options; // camera, lights and style too; its `annotations` are the document's
    dp_annotations *annotations;
    dp_camera_key *keyframes; // for dp_shot_create, in order of time; from malloc
    size_t keyframe_count;
} dp_document;

// Whether the path ends in .drypoint.
bool dp_is_document(const char *path);

// With no model, the default options and no annotations.
dp_document *dp_document_create(dp_error *error);
void dp_document_destroy(dp_document *document);

// An independent document, as for undoing or for another thread. It is quick enough to make for every frame.
dp_document *dp_document_copy(const dp_document *document, dp_error *error);

// Reads the file for its hash.
bool dp_document_add_model(dp_document *document, const char *path, dp_error *error);
// Both copy what they are given. The path may be NULL.
bool dp_document_select(dp_document *document, const dp_selection *selection, dp_error *error);
bool dp_document_set_scalars(dp_document *document, const char *path, dp_error *error);

// It does not open the models.
dp_document *dp_document_load(const char *path, dp_error *error);

// The file is written beside the target and renamed. A document of a newer release is never replaced, and
// one that dp_document_load would refuse is never written.
bool dp_document_save(const dp_document *document, const char *path, dp_error *error);

// Tells before long work whether saving will be refused.
bool dp_document_check_output(const char *path, dp_error *error);

// The models, with the selection made and any scalars. `progress` may be NULL.
dp_scene *dp_document_scene(const dp_document *document, const dp_progress *progress, dp_error *error);

// Calls dp_annotations_reattach, and says whether any model has `changed` by its hash. Annotations that are `lost`
// afterwards stay in the document.
bool dp_document_attach(dp_document *document, dp_model *model, bool *changed, dp_error *error);
