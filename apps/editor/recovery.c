// A draft is NAME.drypoint, beside NAME.lock. Its editor holds a lock on the latter, which the system drops when the
// editor dies, and keeps in it the path of the document's own file. One thread writes, so that the window never waits
// for the disk.
#include "recovery.h"

#include "notices.h"
#include "opening.h"
#include "watch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

enum { SLIDING_MS = 1000 }; // between drafts while a drag goes on

typedef struct draft {
    char *path, *lock_path;
    int lock;
    gint64 time;
} draft;

// Without a document, it removes the draft.
typedef struct entry {
    dp_document *document;
    char *origin;
    draft *replaced; // a recovered one, which goes once this is safe
    dp_error error;
} entry;

static struct {
    GThreadPool *writer;
    draft *own;       // the writer's
    guint64 revision; // in the draft; 0 if there is none
    guint delay, pending;
    bool warned;
    GList *offers;
    draft *recovered;
    void (*otherwise)(void);
} recovery;

static char *folder_path(void) {
    return g_build_filename(g_get_user_state_dir(), "drypoint", "drafts", NULL);
}

static void release(draft *held) {
    if (held->lock >= 0) close(held->lock);
    g_free(held->path), g_free(held->lock_path), g_free(held);
}

static void discard(draft *held) {
    g_unlink(held->path), g_unlink(held->lock_path);
    release(held);
}

// NULL if another editor holds it, or it cannot be made.
static draft *hold(const char *name) {
    g_autofree char *folder = folder_path();
    draft *held = g_new0(draft, 1);
    held->path = g_strdup_printf("%s/%s.drypoint", folder, name),
    held->lock_path = g_strdup_printf("%s/%s.lock", folder, name);
    g_mkdir_with_parents(folder, 0700);
    held->lock = open(held->lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (held->lock >= 0 && (flock(held->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)) return held;
    int cause = errno;
    release(held);
    return errno = cause, NULL;
}

static bool write_draft(entry *work) {
    g_autofree char *name = g_uuid_string_random(), *folder = folder_path();
    if (!recovery.own) recovery.own = hold(name);
    ssize_t length = (ssize_t)strlen(work->origin);
    if (recovery.own && pwrite(recovery.own->lock, work->origin, length, 0) == length &&
        ftruncate(recovery.own->lock, length) == 0)
        return dp_document_save(work->document, recovery.own->path, &work->error);
    work->error.status = DP_ERROR_OUTPUT;
    g_snprintf(work->error.message, sizeof work->error.message, "%s: cannot write: %s", folder, g_strerror(errno));
    return false;
}

static gboolean finish_entry(gpointer data) {
    entry *work = data;
    g_autofree char *text =
        g_strdup_printf("Unsaved work could not be recovered after a crash, so save often. %s", work->error.message);
    if (work->error.status != DP_OK && !recovery.warned) notice_error(text), recovery.warned = true;
    recovery.pending--;
    dp_document_destroy(work->document), g_free(work->origin), g_free(work);
    return G_SOURCE_REMOVE;
}

static void write_entry(gpointer data, G_GNUC_UNUSED gpointer user) {
    entry *work = data;
    if (!work->document) g_clear_pointer(&recovery.own, discard);
    bool safe = !work->document || write_draft(work);
    if (work->replaced) (safe ? discard : release)(work->replaced);
    g_idle_add(finish_entry, work);
}

static guint64 wanted_revision(void) {
    return project_is_modified() ? project_revision() : 0;
}

static void record(guint64 revision) {
    g_clear_handle_id(&recovery.delay, g_source_remove);
    if (revision == recovery.revision) return;
    entry work = {revision ? project_edit() : NULL, g_strdup(project_path() ? project_path() : ""),
                  .replaced = g_steal_pointer(&recovery.recovered)};
    recovery.revision = revision, recovery.pending++;
    g_thread_pool_push(recovery.writer, g_memdup2(&work, sizeof work), NULL);
}

static gboolean record_later(G_GNUC_UNUSED gpointer data) {
    recovery.delay = 0;
    record(wanted_revision());
    return G_SOURCE_REMOVE;
}

static void follow(G_GNUC_UNUSED void *data) {
    if (!recovery.writer || wanted_revision() == recovery.revision) return;
    if (!project_is_sliding() && !recovery.pending)
        record(wanted_revision());
    else if (!recovery.delay)
        recovery.delay = g_timeout_add(project_is_sliding() ? SLIDING_MS : SLIDING_MS / 20, record_later, NULL);
}

void recovery_init(void) {
    recovery.writer = g_thread_pool_new(write_entry, NULL, 1, FALSE, NULL);
    watch(follow, NULL);
}

bool recovery_is_current(void) {
    return !recovery.pending && wanted_revision() == recovery.revision;
}

void recovery_finish(bool keep) {
    record(keep ? wanted_revision() : 0);
    g_thread_pool_free(g_steal_pointer(&recovery.writer), FALSE, TRUE);
}

static char *origin_of(const draft *held) {
    char *origin = NULL;
    g_file_get_contents(held->lock_path, &origin, NULL, NULL);
    if (origin && !*origin) g_clear_pointer(&origin, g_free);
    return origin;
}

static void offer_next(void);

static draft *take_offer(void) {
    draft *first = recovery.offers->data;
    recovery.offers = g_list_delete_link(recovery.offers, recovery.offers);
    return first;
}

static void on_recovered(bool opened) {
    if (opened) recovery.recovered = take_offer();
    g_list_free_full(g_steal_pointer(&recovery.offers), (GDestroyNotify)release);
}

static void on_answer(answer given) {
    if (given != ANSWER_ACCEPT) {
        (given == ANSWER_DESTROY ? discard : release)(take_offer());
        return offer_next();
    }
    request *wanted = request_new();
    request_add_path(wanted, ((draft *)recovery.offers->data)->path);
    wanted->recovers = true, wanted->origin = origin_of(recovery.offers->data);
    open_request(wanted, on_recovered);
}

static void offer_next(void) {
    if (!recovery.offers) return recovery.otherwise();
    const draft *offered = recovery.offers->data;
    g_autoptr(dp_document) document = dp_document_load(offered->path, NULL);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(offered->time);
    g_autofree char *origin = origin_of(offered), *when = g_date_time_format(time, "%-d %B at %R");
    g_autofree char *name = g_filename_display_basename(origin     ? origin
                                                        : document ? document->models->path
                                                                   : offered->path);
    size_t count = document ? dp_annotations_count(document->annotations) : 0;
    g_autofree char *question = g_strdup_printf("Recover the unsaved work on “%s”?", name);
    g_autofree char *holds =
        count ? g_strdup_printf(", and has %zu annotation%s", count, count == 1 ? "" : "s") : g_strdup("");
    g_autofree char *detail =
        g_strdup_printf("The editor stopped before it was saved. It was last changed on %s%s.", when, holds);
    ask(question, detail, (const char *[]){"_Not Now", "_Discard", "_Recover"}, on_answer);
}

static int later_first(gconstpointer a, gconstpointer b) {
    return (int)CLAMP(((const draft *)b)->time - ((const draft *)a)->time, -1, 1);
}

void recovery_offer(void (*otherwise)(void)) {
    g_autofree char *path = folder_path();
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *file; folder && (file = g_dir_read_name(folder));) {
        if (!dp_is_document(file)) continue;
        g_autofree char *name = g_strndup(file, strlen(file) - strlen(".drypoint"));
        draft *held = hold(name);
        GStatBuf status;
        if (held && g_stat(held->path, &status) != 0) g_clear_pointer(&held, discard);
        if (held)
            held->time = status.st_mtime, recovery.offers = g_list_insert_sorted(recovery.offers, held, later_first);
    }
    recovery.otherwise = otherwise;
    offer_next();
}
