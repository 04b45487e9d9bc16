#include "batch/job.h"

#include "base/error.h"
#include "base/parallel.h"
#include "batch/batch.h"
#include "batch/records.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

// With several threads, so many views are drawn and then written side by side, as one writer is slower than they are.
enum { MOST_AT_ONCE = 16, MOST_PIXELS_AT_ONCE = 1 << 25 };

typedef struct session {
    dp_job job;
    dp_job_listener *listen;
    void *user;
    int lock;
    dp_item items[MOST_AT_ONCE];
} session;

static bool check_in(session *s, dp_error *error) {
    s->job.recipe.options.threads = s->listen(&s->job, s->user);
    return s->job.recipe.options.threads > 0 || dp_fail(error, DP_ERROR_CANCELLED, "cancelled");
}

static bool read_recipe(dp_job *job, const dp_words *task, dp_error *error) {
    dp_document *document = job->document = dp_is_document(job->path) ? dp_document_load(job->path, error) : NULL;
    if (!document && dp_is_document(job->path)) return false;
    job->recipe = dp_recipe_from(document ? document->options : dp_options_default());
    if (document) document->options = dp_options_default();
    dp_recipe *recipe = &job->recipe;
    return dp_recipe_complete(recipe, task->items + DP_TASK_SETTINGS, task->count - DP_TASK_SETTINGS, error) &&
           dp_recipe_views(recipe, job->name, &job->views, error) &&
           ((job->options = dp_recipe_json(recipe, false)) || dp_fail_memory(error));
}

// A scheduler may hand a task out again while its first worker still runs. That one may remove the folder.
static bool lock_folder(session *s, dp_error *error) {
    if (!dp_make_folders(s->job.folder, error)) return false;
    s->lock = open(s->job.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (s->lock < 0) return dp_fail_writing(s->job.folder, error);
    flock(s->lock, LOCK_EX);
    dp_sweep_folder(s->job.folder);
    return dp_make_folders(s->job.folder, error);
}

// Keeps the items that are up to date, and removes the files of the others.
static bool check_records(dp_job *job, dp_error *error) {
    json_t *old = dp_records_read(job->folder), *path = dp_json_printable(job->path);
    bool ok = old && path && (job->records = json_object()) && dp_fingerprint(job);
    for (const dp_listed_view *view = job->views.views; ok && view < job->views.views + job->views.count; view++) {
        json_t *record = json_object_get(old, view->name);
        if (!record || !job->hashed || strcmp(dp_record_text(record, "key"), dp_item_key(job, view).text) != 0 ||
            !dp_record_is_intact(job->folder, record))
            continue;
        ok = !json_object_set(record, "model", path) && !json_object_set(job->records, view->name, record);
        json_object_del(old, view->name);
    }
    for (void *each = json_object_iter(old); ok && each; each = json_object_iter_next(old, each))
        dp_record_remove_files(job->folder, json_object_iter_value(each));
    json_decref(old), json_decref(path);
    if (!ok) return dp_fail_memory(error);
    job->report.checked = dp_records_write(job->folder, job->records, &job->views, error);
    job->report.kept = job->report.checked ? json_object_size(job->records) : 0;
    return job->report.checked;
}

static bool load_scene(dp_job *job, dp_error *error) {
    const dp_recipe *recipe = &job->recipe;
    dp_selection selection = {(const char *const *)recipe->only.items, recipe->only.count,
                              (const char *const *)recipe->hide.items, recipe->hide.count};
    job->scene = job->document ? dp_document_scene(job->document, NULL, error) : dp_scene_create(error);
    return job->scene && (job->document || dp_scene_load(job->scene, job->path, NULL, error)) &&
           (!(selection.only_count || selection.hide_count) || dp_scene_select(job->scene, &selection, error));
}

static bool open_model(dp_job *job, dp_error *error) {
    const dp_options *options = &job->recipe.options;
    if (!load_scene(job, error) ||
        !(job->recipe.views.count ? dp_view_list_frame(&job->views, job->scene, options, error)
                                  : dp_scene_camera(job->scene, options, &job->views.views->camera, error)))
        return false;
    job->model = dp_model_create(job->scene, NULL, error);
    return job->model && (!job->document || !dp_annotations_count(job->document->annotations) ||
                          dp_annotations_reattach(job->document->annotations, job->model, options, error));
}

static void save_items(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    session *s = context;
    for (size_t i = begin; i < end; i++) dp_item_save(s->items + i, &s->job);
}

static bool record_item(dp_job *job, const dp_item *item, dp_error *error) {
    if (json_object_set(job->records, item->view->name, item->record)) return dp_fail_memory(error);
    if (!dp_records_append(job->folder, item->record, error))
        return json_object_del(job->records, item->view->name), false;
    if (!item->error.status) job->report.drawn++;
    if (item->error.status && !job->report.error.status) job->report.error = item->error;
    return true;
}

static bool draw_missing(session *s, dp_error *error) {
    dp_job *job = &s->job;
    const dp_options *options = &job->recipe.options;
    for (size_t next = 0; next < job->views.count;) {
        if (!check_in(s, error)) return false;
        size_t count = 0, pixels = (size_t)options->width * (size_t)options->height;
        for (; next < job->views.count && count < (size_t)options->threads && count < MOST_AT_ONCE &&
               count * pixels < MOST_PIXELS_AT_ONCE;
             next++)
            if (!json_object_get(job->records, job->views.views[next].name))
                dp_item_draw(s->items + count++, job, job->views.views + next);
        dp_parallel_for(options->threads, count, 1, save_items, s);
        for (size_t i = 0; i < count; i++)
            if (!record_item(job, s->items + i, error)) return false;
    }
    // Items were added in the order of the views, but after those that were kept.
    return !job->report.kept || dp_records_write(job->folder, job->records, &job->views, error);
}

static bool work(session *s, const dp_words *task, dp_error *error) {
    dp_job *job = &s->job;
    if (strcmp(task->items[DP_TASK_RELEASE], DP_RELEASE) != 0)
        return dp_fail(error, DP_ERROR_INPUT, "the worker has drypoint " DP_RELEASE ", but the batch has %s",
                       task->items[DP_TASK_RELEASE]);
    if (chdir(task->items[DP_TASK_DIRECTORY]) || access(task->items[DP_TASK_FOLDER], F_OK))
        return dp_fail(error, DP_ERROR_INPUT, "the worker does not share the batch's folders %s and %s: %s",
                       task->items[DP_TASK_DIRECTORY], task->items[DP_TASK_FOLDER], strerrordesc_np(errno));
    job->folder = dp_text_from("%s/%s", task->items[DP_TASK_FOLDER], job->name);
    if (!job->folder) return dp_fail_memory(error);
    if (!read_recipe(job, task, error) || !lock_folder(s, error) || !check_records(job, error)) return false;
    return job->report.kept == job->views.count ||
           (check_in(s, error) && open_model(job, error) && draw_missing(s, error));
}

dp_report dp_do_job(const dp_words *task, dp_job_listener *listen, void *user) {
    session s = {.job = {.path = task->items[DP_TASK_PATH], .name = task->items[DP_TASK_NAME]},
                 .listen = listen,
                 .user = user,
                 .lock = -1};
    dp_job *job = &s.job;
    dp_error error;
    if (!work(&s, task, &error)) job->report.error = error;
    job->report.done = true;
    if (s.lock >= 0) rmdir(job->folder), close(s.lock); // if it is empty
    for (int i = 0; i < MOST_AT_ONCE; i++) dp_item_free(s.items + i);
    dp_model_destroy(job->model), dp_scene_destroy(job->scene);
    json_decref(job->records), json_decref(job->options);
    dp_view_list_free(&job->views), dp_recipe_free(&job->recipe), dp_document_destroy(job->document), free(job->folder);
    return job->report;
}
