#include "project.h"

#include "watch.h"

#include <math.h>
#include <sys/stat.h>

enum { MOST_STEPS = 1000 };
static const gint64 PAUSE = 3 * G_USEC_PER_SEC / 2; // after which a gradual change begins a new step

typedef struct step {
    dp_document *document;
    char *name;
    double playhead;
    guint64 serial, work; // `work` is the serial of the last step that did more than look
} step;

static struct {
    GArray *steps;
    guint present, generation;
    char *path;
    gint64 written;
    guint64 revision;
    step saved;     // its serials alone
    gint64 slid_at; // when the present step last changed gradually, or 0
} project;

static step *present(void) {
    return &g_array_index(project.steps, step, project.present);
}

static void clear_step(gpointer item) {
    step *cleared = item;
    dp_document_destroy(cleared->document);
    g_free(cleared->name);
}

static void set_path(const char *path) {
    char *copy = g_strdup(path);
    g_free(project.path);
    project.path = copy;
}

gint64 file_time(const char *path) {
    struct stat status;
    return path && stat(path, &status) == 0 ? status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec : 0;
}

void project_open(dp_document *document, const char *path, gint64 written, bool unsaved) {
    if (project.steps) g_array_unref(project.steps);
    project.steps = g_array_new(FALSE, FALSE, sizeof(step));
    g_array_set_clear_func(project.steps, clear_step);
    project.revision++, project.generation++, project.present = 0, project.slid_at = 0;
    step first = {document, NULL, fmax(document->options.time, 0), project.revision, project.revision};
    g_array_append_val(project.steps, first);
    project.saved = unsaved ? (step){0} : first, project.written = written;
    set_path(path);
    announce();
}

const dp_document *project_document(void) {
    return project.steps ? present()->document : NULL;
}

const char *project_path(void) {
    return project.path;
}

const char *project_source(void) {
    return project.path ? project.path : present()->document->models->path;
}

char *project_name(void) {
    char *name = g_filename_display_basename(project_source()), *dot = strrchr(name, '.');
    if (dot && dot != name) *dot = '\0';
    return name;
}

char *project_file_name(const char *ending) {
    g_autofree char *stem = project_name();
    GString *name = g_string_new(stem);
    if (strchr(ending, '%')) g_string_replace(name, "%", "%%", 0);
    return g_string_free(g_string_append(name, ending), FALSE);
}

guint64 project_revision(void) {
    return project.revision;
}

guint project_generation(void) {
    return project.generation;
}

dp_document *copy_document(const dp_document *document) {
    dp_error error;
    dp_document *copy = dp_document_copy(document, &error);
    if (!copy) g_error("%s", error.message);
    return copy;
}

dp_document *project_edit(void) {
    return copy_document(present()->document);
}

void project_commit(dp_document *document, const char *name, change kind) {
    gint64 now = g_get_monotonic_time();
    step added = {document, g_strdup(name), present()->playhead, ++project.revision, present()->work};
    if (!(kind & CHANGE_VIEW)) added.work = added.serial;
    bool joins = kind & CHANGE_GRADUAL && project.slid_at && now - project.slid_at < PAUSE &&
                 g_strcmp0(present()->name, name) == 0;
    g_array_set_size(project.steps, project.present + !joins);
    g_array_append_val(project.steps, added);
    // The first step stays, so that undoing always leads back to what was opened.
    if (project.steps->len > MOST_STEPS) g_array_remove_index(project.steps, 1);
    project.present = project.steps->len - 1;
    project.slid_at = kind & CHANGE_GRADUAL ? now : 0;
    announce();
}

bool project_is_sliding(void) {
    return project.slid_at != 0;
}

double project_playhead(void) {
    return present()->playhead;
}

void project_set_playhead(double seconds) {
    present()->playhead = seconds;
}

const char *project_step_name(int direction) {
    guint later = project.present + (direction > 0);
    return project.steps && later < project.steps->len ? g_array_index(project.steps, step, later).name : NULL;
}

void project_step(int direction) {
    if (!project_step_name(direction)) return;
    project.present += (guint)direction, project.revision++, project.slid_at = 0;
    announce();
}

bool project_is_modified(void) {
    if (!project.steps) return false;
    return project.path ? present()->serial != project.saved.serial : present()->work != project.saved.work;
}

bool project_is_overtaken(void) {
    return file_time(project.path) > project.written;
}

bool project_save(const char *path, dp_error *error) {
    if (!dp_document_save(present()->document, path, error)) return false;
    project.saved = *present(), project.slid_at = 0, project.written = file_time(path);
    set_path(path);
    announce();
    return true;
}
