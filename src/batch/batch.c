// A batch's plan, its tasks and their results.
#include "batch/batch.h"

#include "base/error.h"
#include "batch/protocol.h"
#include "scene/camera_file.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

dp_batch *dp_batch_create(const char *folder, dp_error *error) {
    dp_batch *batch = calloc(1, sizeof *batch);
    if (!batch) return (void)dp_fail_memory(error), NULL;
    *batch = (dp_batch){strdup(folder), getcwd(NULL, 0), .lock = -1};
    if (*folder && batch->folder && batch->directory) return batch;
    if (!*folder)
        dp_set_error(error, DP_ERROR_OPTION, "the output folder has no name");
    else
        dp_set_error(error, DP_ERROR_INPUT, "cannot find the working folder: %s", strerrordesc_np(errno));
    dp_batch_destroy(batch);
    return NULL;
}

void dp_batch_destroy(dp_batch *batch) {
    if (!batch) return;
    for (size_t i = 0; i < batch->inputs.count; i++) {
        dp_input *input = batch->inputs.items + i;
        free(input->path), free(input->absolute), free(input->name), free(input->failure);
    }
    if (batch->lock >= 0) close(batch->lock);
    dp_array_free(&batch->inputs), dp_words_free(&batch->settings), dp_recipe_free(&batch->recipe);
    free(batch->folder), free(batch->directory), free((void *)batch->queue), free((void *)batch->failures), free(batch);
}

bool dp_check_stage(const dp_batch *batch, bool planned, dp_error *error) {
    return batch->planned == planned ||
           dp_fail(error, DP_ERROR_OPTION, "the batch is %s", planned ? "not planned yet" : "planned already");
}

// A style's file is read now, so that every model gets the same style whatever becomes of the file.
bool dp_batch_set(dp_batch *batch, const char *name, const char *value, dp_error *error) {
    dp_recipe trial = dp_recipe_from(dp_options_default());
    dp_words *settings = &batch->settings;
    bool set = dp_check_stage(batch, false, error) && dp_recipe_set(&trial, name, value, error);
    bool custom = set && trial.options.style && !dp_style_name(trial.options.style);
    char *copy = !set ? NULL : custom ? dp_style_json(trial.options.style) : strdup(value);
    dp_recipe_free(&trial);
    if (!set) return false;
    if (!copy || !dp_array_reserve(settings, settings->count + 2) || !dp_words_add(settings, name))
        return free(copy), dp_fail_memory(error);
    settings->items[settings->count++] = copy;
    return true;
}

// A fault in it would fail every model, and only after their earlier items had been deleted.
static bool check_camera_file(const dp_options *options, dp_error *error) {
    dp_cameras cameras = {0};
    bool valid = !options->camera || access(options->camera, F_OK) != 0 ||
                 dp_cameras_read(options->camera, options, &cameras, error);
    size_t count = cameras.count;
    dp_array_free(&cameras);
    return valid &&
           (count <= 1 || dp_fail(error, DP_ERROR_OPTION, "camera file %s: it holds %zu cameras; give it to --views",
                                  options->camera, count));
}

static bool settle_recipe(dp_batch *batch, dp_error *error) {
    dp_recipe_free(&batch->recipe);
    batch->recipe = dp_recipe_from(dp_options_default());
    dp_view_list list = {0};
    bool valid = dp_recipe_complete(&batch->recipe, batch->settings.items, batch->settings.count, error) &&
                 check_camera_file(&batch->recipe.options, error) &&
                 dp_recipe_views(&batch->recipe, NULL, &list, error);
    batch->view_count = list.count;
    dp_view_list_free(&list);
    return valid;
}

// One that is missing fails alone, like any broken model. If all are, the call was mistyped.
static bool check_inputs(const dp_batch *batch, dp_error *error) {
    for (size_t i = 0; i < batch->inputs.count; i++)
        if (batch->inputs.items[i].exists) return true;
    if (batch->inputs.count)
        return dp_fail(error, DP_ERROR_INPUT, "%s: No such file or directory", batch->inputs.items->path);
    return dp_fail(error, DP_ERROR_INPUT,
                   "found no models, such as PLY, STL, OBJ, glTF, GLB, FBX, DAE, 3MF or OFF files");
}

static int larger_first(const void *left, const void *right) {
    const dp_input *a = *(dp_input *const *)left, *b = *(dp_input *const *)right;
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size) : (a > b) - (a < b);
}

// Long tasks go first, so that no core is left with one at the end.
static bool line_up(dp_batch *batch, dp_error *error) {
    size_t count = batch->inputs.count;
    batch->queue = calloc(count, sizeof(dp_input *)), batch->failures = calloc(count, sizeof(char *));
    if (!batch->queue || !batch->failures) return dp_fail_memory(error);
    for (size_t i = 0; i < count; i++) batch->queue[i] = batch->inputs.items + i;
    qsort((void *)batch->queue, count, sizeof(dp_input *), larger_first);
    batch->counts = (dp_batch_counts){.models = count, .items = count * batch->view_count};
    return true;
}

bool dp_batch_plan(dp_batch *batch, dp_error *error) {
    if (!dp_check_stage(batch, false, error)) return false;
    batch->planned = settle_recipe(batch, error) && check_inputs(batch, error) && dp_name_inputs(batch, error) &&
                     dp_claim_folder(batch, error) && line_up(batch, error);
    return batch->planned;
}

static dp_input *input_at(const dp_batch *batch, size_t index, dp_error *error) {
    if (!dp_check_stage(batch, true, error)) return NULL;
    if (index < batch->inputs.count) return batch->queue[index];
    return dp_set_error(error, DP_ERROR_OPTION, "the batch has no task %zu", index), NULL;
}

char *dp_batch_task(const dp_batch *batch, size_t index, dp_error *error) {
    const dp_input *input = input_at(batch, index, error);
    if (!input) return NULL;
    char timeout[24];
    snprintf(timeout, sizeof timeout, "%lld", (long long)ceil(batch->recipe.timeout * 1000));
    const char *head[] = {DP_RELEASE, batch->directory, batch->folder, input->path, input->name, timeout};
    const char **words = calloc(DP_TASK_SETTINGS + batch->settings.count, sizeof(char *));
    size_t count = DP_TASK_SETTINGS + batch->settings.count;
    for (size_t i = 0; words && i < count; i++)
        words[i] = i < DP_TASK_SETTINGS ? head[i] : batch->settings.items[i - DP_TASK_SETTINGS];
    char *task = words ? dp_words_join(words, count) : NULL;
    free((void *)words);
    return task ? task : ((void)dp_fail_memory(error), NULL);
}

static bool record(dp_batch *batch, dp_input *input, const dp_report *report, dp_error *error) {
    if (input->finished) return dp_fail(error, DP_ERROR_OPTION, "%s: its task has a result already", input->path);
    size_t good = report->kept + report->drawn, length = strlen(input->path);
    if (good < batch->view_count) {
        const char *cause = *report->error.message ? report->error.message : "its views changed during the batch";
        bool names_model = !strncmp(cause, input->path, length) && cause[length] == ':';
        input->failure = names_model ? strdup(cause) : dp_text_from("%s: %s", input->path, cause);
        if (!input->failure) return dp_fail_memory(error);
        batch->failures[batch->counts.failed_models++] = input->failure;
        batch->counts.failed += batch->view_count - good;
    }
    input->finished = true, input->checked = report->checked;
    batch->counts.finished_models++, batch->counts.kept += report->kept, batch->counts.drawn += report->drawn;
    return true;
}

bool dp_batch_record(dp_batch *batch, size_t index, const char *result, dp_error *error) {
    dp_input *input = input_at(batch, index, error);
    dp_report report;
    return input && (dp_report_parse(result, &report) ? record(batch, input, &report, error)
                                                      : dp_fail(error, DP_ERROR_OPTION, "not the result of a task"));
}

bool dp_batch_record_failure(dp_batch *batch, size_t index, const char *cause, dp_error *error) {
    dp_input *input = input_at(batch, index, error);
    dp_report report = {0};
    dp_set_error(&report.error, DP_ERROR_INPUT, "%s", cause);
    return input && record(batch, input, &report, error);
}

dp_batch_counts dp_batch_count(const dp_batch *batch) {
    return batch->counts;
}

const char *dp_batch_failure(const dp_batch *batch, size_t index) {
    return index < batch->counts.failed_models ? batch->failures[index] : NULL;
}
