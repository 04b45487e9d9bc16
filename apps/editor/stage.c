#include "stage.h"

#include "watch.h"

#include <stdatomic.h>

struct stage {
    studio studio;
    GThreadPool *thread;
    int submitted;
    atomic_int running, last_yielding, last_cancelled; // serials of jobs
    atomic_bool closed;
    GMutex lock;  // for the rest
    gint64 began; // the running job, or 0
    activity activity;
};

static stage *current;
static int pending, editing;

static bool hear_progress(void *user, const char *step, double fraction) {
    stage *on = user;
    g_mutex_lock(&on->lock);
    if (step) g_strlcpy(on->activity.step, step, sizeof on->activity.step), on->activity.fraction = fraction;
    g_mutex_unlock(&on->lock);
    return on->running > on->last_cancelled && !on->closed;
}

bool studio_report(studio *in, const char *step, double fraction, dp_error *error) {
    if (hear_progress(in->progress.user, step, fraction)) return true;
    *error = (dp_error){DP_ERROR_CANCELLED, "cancelled"};
    return false;
}

static void set_running(stage *on, const job *work) {
    g_mutex_lock(&on->lock);
    on->began = work ? g_get_monotonic_time() : 0;
    on->activity = (activity){.fraction = -1};
    if (work && work->title) g_strlcpy(on->activity.title, work->title, sizeof on->activity.title);
    if (work) on->running = work->serial;
    g_mutex_unlock(&on->lock);
}

static gboolean finish(gpointer data) {
    job *work = data;
    work->stale |= work->stage->closed;
    pending--, editing -= work->edits;
    work->done(work);
    dp_document_destroy(work->document);
    g_free(work);
    announce();
    return G_SOURCE_REMOVE;
}

static bool clear_studio(job *work, studio *in);

static void run(gpointer data, gpointer user) {
    job *work = data;
    stage *on = user;
    work->stale = (work->yields && work->serial != on->last_yielding) || (on->closed && work->run != clear_studio);
    set_running(on, work);
    work->ok = !work->stale && work->run(work, &on->studio);
    set_running(on, NULL);
    g_idle_add_full(G_PRIORITY_DEFAULT, finish, work, NULL);
}

stage *stage_create(void) {
    stage *made = g_new0(stage, 1);
    made->studio.progress = (dp_progress){hear_progress, made};
    g_mutex_init(&made->lock);
    made->thread = g_thread_pool_new(run, made, 1, TRUE, NULL);
    return made;
}

void stage_submit(stage *on, job *work) {
    work->stage = on, pending++, editing += work->edits;
    work->serial = ++on->submitted;
    if (work->yields) on->last_yielding = work->serial;
    g_thread_pool_push(on->thread, work, NULL);
}

static void clear_info(gpointer info) {
    dp_scene_info_free(info);
}

void scene_info_release(dp_scene_info *info) {
    if (info) g_atomic_rc_box_release_full(info, clear_info);
}

static void forget_model(studio *in) {
    g_clear_pointer(&in->shot, dp_shot_destroy);
    g_clear_pointer(&in->stream, dp_stream_destroy);
    g_clear_pointer(&in->model, dp_model_destroy);
    g_clear_pointer(&in->selection, g_free);
    g_clear_pointer(&in->framed, g_free);
    g_clear_pointer(&in->info, scene_info_release);
}

static bool clear_studio(G_GNUC_UNUSED job *work, studio *in) {
    forget_model(in);
    dp_document_destroy(in->shot_document);
    dp_drawing_free(&in->drawing);
    dp_scene_destroy(in->scene);
    return true;
}

static void free_stage(job *last) {
    g_thread_pool_free(last->stage->thread, FALSE, TRUE);
    g_mutex_clear(&last->stage->lock);
    g_free(last->stage);
}

void stage_close(stage *closed) {
    if (!closed || closed->closed) return;
    closed->closed = true;
    stage_submit(closed, g_memdup2(&(job){.run = clear_studio, .done = free_stage}, sizeof(job)));
}

stage *stage_current(void) {
    return current;
}

void stage_set_current(stage *on) {
    stage_close(current);
    current = on;
}

int stage_pending(void) {
    return pending;
}

bool stage_is_editing(void) {
    return editing > 0;
}

bool stage_activity(stage *on, activity *now) {
    g_mutex_lock(&on->lock);
    bool running = on->began != 0;
    *now = on->activity;
    now->seconds = (double)(g_get_monotonic_time() - on->began) / G_USEC_PER_SEC;
    g_mutex_unlock(&on->lock);
    return running;
}

void stage_cancel(stage *on) {
    on->last_cancelled = on->submitted;
}

static char *selection_text(const dp_selection *selection) {
    GString *text = g_string_new("");
    for (size_t i = 0; i < selection->only_count; i++) g_string_append_printf(text, "+%s\n", selection->only[i]);
    for (size_t i = 0; i < selection->hide_count; i++) g_string_append_printf(text, "-%s\n", selection->hide[i]);
    return g_string_free(text, FALSE);
}

bool studio_follow(studio *in, const dp_document *document, dp_error *error) {
    g_autofree char *selection = selection_text(&document->selection);
    if (g_strcmp0(selection, in->selection) == 0) return true;
    forget_model(in);
    in->info = g_atomic_rc_box_new0(dp_scene_info);
    if (!dp_scene_select(in->scene, &document->selection, error) || !dp_scene_describe(in->scene, in->info, error)) {
        g_clear_pointer(&in->info, scene_info_release);
        return false;
    }
    in->model = dp_model_create(in->scene, &in->progress, error);
    in->stream = in->model ? dp_stream_create(in->model, error) : NULL;
    if (in->stream) in->selection = g_steal_pointer(&selection);
    return in->stream != NULL;
}
