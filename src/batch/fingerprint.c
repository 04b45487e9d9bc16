// Whether an item is up to date is decided by contents, so that copying or touching a model redoes nothing.
#include "batch/job.h"
#include "import/import.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static void add_bytes(XXH3_state_t *state, const void *bytes, size_t size) {
    uint64_t length = size;
    XXH3_128bits_update(state, &length, sizeof length);
    XXH3_128bits_update(state, bytes, size);
}

static void add_text(XXH3_state_t *state, const char *text) {
    add_bytes(state, text, strlen(text));
}

// It frees the text, which is NULL if memory ran out.
static bool add_made_text(XXH3_state_t *state, char *text) {
    if (!text) return false;
    return add_text(state, text), free(text), true;
}

static void add_contents(void *state, const dp_file *file) {
    add_bytes(state, file->bytes, file->size);
}

static bool add_file(XXH3_state_t *state, const char *path) {
    dp_file file;
    if (dp_file_open(&file, path)) return false;
    return add_contents(state, &file), dp_file_close(&file), true;
}

static dp_digest digest_of(const XXH3_state_t *state) {
    XXH128_hash_t hash = XXH3_128bits_digest(state);
    dp_digest digest;
    snprintf(digest.text, sizeof digest.text, "%016llx%016llx", (unsigned long long)hash.high64,
             (unsigned long long)hash.low64);
    return digest;
}

static bool add_sources(XXH3_state_t *state, const dp_job *job) {
    const dp_document *document = job->document;
    if (!document) return dp_visit_sources(job->path, add_contents, state);
    bool read = add_file(state, job->path) && (!document->scalars || add_file(state, document->scalars));
    for (size_t i = 0; i < document->model_count; i++)
        read &= dp_visit_sources(document->models[i].path, add_contents, state);
    return read;
}

bool dp_fingerprint(dp_job *job) {
    const dp_recipe *recipe = &job->recipe;
    XXH3_state_t state = {0};
    XXH3_128bits_reset(&state);
    job->hashed = add_sources(&state, job);
    job->model_hash = digest_of(&state);

    add_text(&state, DP_RELEASE), add_text(&state, job->name);
    add_bytes(&state, &recipe->formats, sizeof recipe->formats);
    for (size_t i = 0; i < recipe->maps.count; i++) add_text(&state, recipe->maps.files[i].suffix);
    if (recipe->options.camera) add_file(&state, recipe->options.camera); // unless it is one of the scene's
    // Views that are framed together depend on each other.
    for (const dp_listed_view *view = job->views.views; view < job->views.views + job->views.count; view++)
        if (view->together) add_bytes(&state, view->angles, sizeof view->angles);
    json_t *options = dp_recipe_json(recipe, true);
    const dp_style *style = recipe->options.style;
    bool whole = add_made_text(&state, json_dumps(options, 0)) &&
                 (!style || dp_style_name(style) || add_made_text(&state, dp_style_json(style)));
    json_decref(options);
    job->recipe_hash = digest_of(&state);
    return whole;
}

dp_digest dp_item_key(const dp_job *job, const dp_listed_view *view) {
    XXH3_state_t state = {0};
    XXH3_128bits_reset(&state);
    add_text(&state, job->recipe_hash.text), add_text(&state, view->name);
    const double place[] = {view->angles[0], view->angles[1], view->distance, view->together};
    if (!isnan(view->angles[0]))
        add_bytes(&state, place, sizeof place);
    else if (job->recipe.views.count)
        add_bytes(&state, &view->camera, sizeof view->camera);
    return digest_of(&state);
}
