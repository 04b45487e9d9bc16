#include "live.h"

#include "annotate.h"
#include "canvas.h"
#include "notices.h"
#include "timeline.h"
#include "watch.h"
#include "window.h"

enum { REST_MS = 140 };

static struct {
    order ordered, answered;
    frame *frame;
    dp_camera resting_camera;
    dp_scene_info *scene;
    size_t film_frames;
    bool failed;
    guint resting; // the timer that ends a movement
} live;

static bool same_window(const window_on_page *a, const window_on_page *b) {
    return a->zoom == b->zoom && a->x == b->x && a->y == b->y && a->width == b->width && a->height == b->height;
}

static bool same_order(const order *a, const order *b) {
    return a->revision == b->revision && a->draft == b->draft && a->film_frame == b->film_frame &&
           same_window(&a->shown, &b->shown);
}

static void fail(const job *finished, const order *failed) {
    if (finished->error.status != DP_ERROR_CANCELLED)
        (failed->film_frame == NO_FILM_FRAME ? notice_failure : notice_error)(finished->error.message);
    else if (!notices_awaited() && failed->revision == project_revision() && project_step_name(-1))
        project_step(-1);
    else
        notice_failure("Drawing was cancelled. Any change starts it again.");
    live.failed = true;
}

static void receive(job *finished) {
    frame_job *work = (frame_job *)finished;
    if (!finished->stale) live.answered = work->frame->order;
    if (!finished->stale && work->info) {
        scene_info_release(live.scene);
        live.scene = g_steal_pointer(&work->info);
    }
    if (!finished->stale && finished->ok) {
        if (live.failed) notice_failure(NULL);
        if (!work->frame->order.draft) live.film_frames = work->frame->film_frames;
        if (work->frame->order.film_frame == NO_FILM_FRAME) live.resting_camera = work->frame->camera;
        frame_free(live.frame);
        live.frame = g_steal_pointer(&work->frame), live.failed = false;
    } else if (!finished->stale) {
        fail(finished, &work->frame->order);
    }
    frame_free(work->frame), scene_info_release(work->info);
}

static gboolean rest(G_GNUC_UNUSED gpointer data) {
    if (window_is_pressed()) return G_SOURCE_CONTINUE;
    live.resting = 0;
    announce();
    return G_SOURCE_REMOVE;
}

static void follow(G_GNUC_UNUSED void *data) {
    order wanted = {project_revision(), canvas_window(), .film_frame = timeline_frame(),
                    .located = annotate_selected()};
    if (!project_document() || !stage_current() || wanted.shown.width < 1 || wanted.shown.height < 1) return;
    bool edited = wanted.revision != live.ordered.revision,
         reframed = live.frame && !same_window(&wanted.shown, &live.ordered.shown);
    if (edited || reframed) g_clear_handle_id(&live.resting, g_source_remove);
    if (edited ? project_is_sliding() : reframed) live.resting = g_timeout_add(REST_MS, rest, NULL);
    wanted.draft = live.resting || wanted.film_frame != NO_FILM_FRAME;
    if (same_order(&wanted, &live.ordered)) return;
    live.ordered = wanted;
    dp_document *document = wanted.film_frame == NO_FILM_FRAME ? project_edit() : timeline_film();
    stage_submit(stage_current(), frame_job_new(document, wanted, receive));
}

void live_init(void) {
    watch(follow, NULL);
}

const frame *live_frame(void) {
    return live.frame;
}

const dp_camera *live_resting_camera(void) {
    return &live.resting_camera;
}

const dp_scene_info *live_scene(void) {
    return live.scene;
}

size_t live_film_frames(void) {
    return live.film_frames;
}

bool live_has_failed(void) {
    return live.failed;
}

bool live_is_settled(void) {
    return !project_document() || (same_order(&live.ordered, &live.answered) && !live.answered.draft &&
                                   live.answered.revision == project_revision());
}

void live_forget(void) {
    g_clear_pointer(&live.frame, frame_free);
    g_clear_pointer(&live.scene, scene_info_release);
    live.film_frames = 0, live.failed = false;
}
