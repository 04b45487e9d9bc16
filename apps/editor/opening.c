#include "opening.h"

#include "canvas.h"
#include "files.h"
#include "live.h"
#include "notices.h"
#include "recent.h"
#include "settings.h"
#include "timeline.h"

typedef struct open_job {
    job job;
    request *request;
    const char *document_path;
    gint64 written;
    const char *missing; // a file that the document names
    bool changed;        // a model, since the document was saved
    void (*finished)(bool opened);
    char title[256];
} open_job;

request *request_new(void) {
    request *made = g_new0(request, 1);
    GPtrArray **lists[] = {&made->paths, &made->settings, &made->moved, &made->only, &made->hide};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) *lists[i] = g_ptr_array_new_with_free_func(g_free);
    return made;
}

// Whole, since a draft or a command line is used from another folder. Links stay, as does any .. that follows one.
static char *absolute(const char *path) {
    g_autofree char *here = g_get_current_dir();
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
}

void request_add_path(request *to, const char *path) {
    g_ptr_array_add(to->paths, absolute(path));
}

void request_free(request *freed) {
    if (!freed) return;
    g_ptr_array_unref(freed->paths), g_ptr_array_unref(freed->settings), g_ptr_array_unref(freed->moved);
    g_ptr_array_unref(freed->only), g_ptr_array_unref(freed->hide);
    g_free(freed->scalars), g_free(freed->origin), g_free(freed);
}

// Points the document at the files that the user has found, and notes the first that is still missing.
static void follow_move(open_job *own, char **path, bool may_be_sequence) {
    const GPtrArray *moved = own->request->moved;
    for (guint i = 0; i < moved->len; i += 2)
        if (strcmp(*path, moved->pdata[i]) == 0) g_free(*path), *path = g_strdup(moved->pdata[i + 1]);
    if (!own->missing && !(may_be_sequence && strchr(*path, '%')) && !g_file_test(*path, G_FILE_TEST_EXISTS))
        own->missing = *path;
}

static bool read_document(open_job *own, dp_error *error) {
    own->written = file_time(own->document_path);
    dp_document *document = own->job.document = dp_document_load(own->document_path, error);
    if (!document) return false;
    for (dp_document_model *model = document->models; model < document->models + document->model_count; model++)
        follow_move(own, &model->path, !model->hash[0]);
    if (document->scalars && !own->request->scalars) follow_move(own, &document->scalars, false);
    return !own->missing;
}

static bool read_files(open_job *own, dp_error *error) {
    const GPtrArray *paths = own->request->paths;
    for (guint i = 0; i < paths->len; i++) {
        if (!dp_is_document(paths->pdata[i])) continue;
        if (own->document_path) return *error = (dp_error){DP_ERROR_INPUT, "Open one document at a time."}, false;
        own->document_path = paths->pdata[i];
    }
    bool read =
        own->document_path ? read_document(own, error) : (own->job.document = dp_document_create(error)) != NULL;
    for (guint i = 0; read && i < paths->len; i++)
        read =
            paths->pdata[i] == own->document_path || dp_document_add_model(own->job.document, paths->pdata[i], error);
    return read;
}

static bool has_setting(const request *flags, const char *name) {
    for (guint i = 0; i < flags->settings->len; i += 2)
        if (strcmp(flags->settings->pdata[i], name) == 0) return true;
    return false;
}

// A camera file brings its page, unless another is asked for.
static bool take_camera_size(const request *flags, dp_options *options, dp_error *error) {
    int width, height;
    if (!has_setting(flags, "camera") || has_setting(flags, "size") ||
        !dp_camera_file_size(options->camera, &width, &height))
        return true;
    g_autofree char *size = g_strdup_printf("%dx%d", width, height);
    return dp_options_set(options, "size", size, error);
}

// As the command does. The document then always has a style.
static bool apply_flags(const request *flags, dp_document *document, dp_error *error) {
    dp_options *options = &document->options;
    char *const *settings = (char *const *)flags->settings->pdata;
    g_autofree char *scalars = flags->scalars ? absolute(flags->scalars) : NULL;
    dp_selection selection = {(const char **)flags->only->pdata, flags->only->len, (const char **)flags->hide->pdata,
                              flags->hide->len};
    bool ok = (options->style || dp_options_set(options, "style", "ink", error)) &&
              (!scalars || dp_document_set_scalars(document, scalars, error)) &&
              (!(selection.only_count || selection.hide_count) || dp_document_select(document, &selection, error));
    if (scalars) options->shading = DP_SHADING_SCALAR;
    for (guint i = 0; i < flags->settings->len; i += 2) dp_options_yield_to(options, settings[i]);
    for (guint i = 0; ok && i < flags->settings->len; i += 2)
        ok = dp_options_set(options, settings[i], settings[i + 1], error);
    return ok && take_camera_size(flags, options, error) && dp_options_check(options, error);
}

static bool prepare(studio *in, dp_document *document, dp_error *error) {
    dp_options *options = &document->options;
    dp_camera camera;
    if (!dp_scene_camera(in->scene, options, &camera, error)) return false;
    // A camera from a file goes into the document, which must not depend on that file.
    if (options->camera && g_file_test(options->camera, G_FILE_TEST_EXISTS)) dp_options_set_camera(options, &camera);
    dp_options bare = *options;
    bare.underlay = DP_UNDERLAY_NONE, bare.lines = dp_options_lines(options);
    return dp_draw(in->model, &bare, &camera, &in->drawing, error);
}

static bool load(job *work, studio *in) {
    open_job *own = (open_job *)work;
    dp_error *error = &work->error;
    if (!read_files(own, error) || !apply_flags(own->request, work->document, error)) return false;
    in->scene = dp_document_scene(work->document, &in->progress, error);
    if (!in->scene || !studio_follow(in, work->document, error) ||
        (own->document_path && !dp_document_attach(work->document, in->model, &own->changed, error)))
        return false;
    // A document whose settings cannot be drawn opens all the same, so that they can be mended.
    bool usable = prepare(in, work->document, error) || (own->document_path && error->status != DP_ERROR_CANCELLED);
    return usable && studio_report(in, "ready", 1, error);
}

static void mention_changes(const open_job *own) {
    size_t lost = 0, count = dp_annotations_count(project_document()->annotations);
    for (size_t i = 0; i < count; i++) lost += dp_annotations_at(project_document()->annotations, i)->lost;
    g_autofree char *text = g_strdup_printf(
        "The model has changed. Annotations that no longer fit it are kept, but not drawn: %zu of %zu.", lost, count);
    if (lost)
        notice_error(text);
    else if (own->changed && count)
        notice("The model has changed. Its annotations have been attached again.");
}

// What belongs to the machine stays from one document to the next.
static void keep_machine(const dp_options *from, dp_options *to) {
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++) {
        g_autofree char *value = strcmp(option->group, "Machine") == 0 ? dp_options_get(from, option->name, 0) : NULL;
        if (value) dp_options_set(to, option->name, value, NULL);
    }
}

static bool overrides(const request *flags) {
    bool any = flags->paths->len > 1 || flags->moved->len || flags->only->len || flags->hide->len || flags->scalars;
    for (guint i = 0; i < flags->settings->len; i += 2)
        any |= strcmp(settings_find(flags->settings->pdata[i])->group, "Machine") != 0;
    return any;
}

static void adopt(open_job *own) {
    const request *wanted = own->request;
    if (project_document()) keep_machine(&project_document()->options, &own->job.document->options);
    live_forget();
    stage_set_current(own->job.stage);
    project_open(g_steal_pointer(&own->job.document), wanted->recovers ? wanted->origin : own->document_path,
                 own->written, wanted->recovers || (own->document_path && overrides(wanted)));
    if (!wanted->recovers) recent_add(project_source());
    mention_changes(own);
}

// The request that waits while the user looks for a file.
static struct {
    request *request;
    void (*finished)(bool opened);
    char *document_path;
} search;

static void on_located(const char *path) {
    request *wanted = g_steal_pointer(&search.request);
    if (path) return g_ptr_array_add(wanted->moved, g_strdup(path)), open_request(wanted, search.finished);
    if (search.finished) search.finished(false);
    request_free(wanted);
}

static void on_missing(answer given) {
    given == ANSWER_ACCEPT ? files_choose_existing("Locate the File", search.document_path, on_located)
                           : on_located(NULL);
}

static void ask_for_missing(const open_job *own) {
    search.request = own->request, search.finished = own->finished;
    g_free(search.document_path);
    search.document_path = g_strdup(own->request->recovers ? own->request->origin : own->document_path);
    g_ptr_array_add(own->request->moved, g_strdup(own->missing));
    g_autofree char *whole = g_canonicalize_filename(own->missing, NULL), *folder = g_path_get_dirname(whole);
    g_autofree char *name = g_filename_display_basename(whole), *place = g_filename_display_name(folder);
    g_autofree char *question = g_strdup_printf("Where is “%s”?", name);
    g_autofree char *detail = g_strdup_printf("The document needs it, and it is no longer in %s.", place);
    ask(question, detail, (const char *[]){"_Cancel", NULL, "_Locate…"}, on_missing);
}

static void finish(job *work) {
    open_job *own = (open_job *)work;
    bool opened = work->ok && !work->stale;
    notices_wait_for(NULL);
    if (own->missing && !work->stale) return ask_for_missing(own), stage_close(work->stage);
    if (opened) adopt(own);
    if (!opened && !work->stale && work->error.status != DP_ERROR_CANCELLED) notice_error(work->error.message);
    if (!opened) stage_close(work->stage);
    if (own->finished) own->finished(opened);
    request_free(own->request);
}

void open_request(request *wanted, void (*finished)(bool opened)) {
    timeline_stop();
    open_job *work = g_new(open_job, 1);
    *work = (open_job){{.run = load, .done = finish, .title = work->title}, wanted, .finished = finished};
    g_autofree char *name = g_filename_display_basename(wanted->paths->pdata[0]);
    g_snprintf(work->title, sizeof work->title, wanted->recovers ? "Recovering" : "Opening %s", name);
    stage *fresh = stage_create();
    notices_wait_for(fresh);
    stage_submit(fresh, &work->job);
}
