#include "files.h"

#include "notices.h"
#include "opening.h"
#include "recent.h"
#include "restyle.h"
#include "timeline.h"
#include "window.h"

// Dialogs are modal, so one thing is asked at a time.
static struct {
    request *request;
    void (*after_saving)(void), (*chosen)(const char *path);
    bool (*accepts)(const char *path);
    const char *extension;
    char *target;
} asked;

static GtkFileChooser *chooser_beside(const char *file, const char *title, GtkFileChooserAction action,
                                      GCallback answered) {
    GtkFileChooserNative *dialog = gtk_file_chooser_native_new(title, window_get(), action, NULL, NULL);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    g_autofree char *path = file ? g_path_get_dirname(file) : g_get_current_dir();
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(dialog), folder, NULL);
    g_signal_connect(dialog, "response", answered, NULL);
    g_signal_connect_after(dialog, "response", G_CALLBACK(g_object_unref), NULL);
    return GTK_FILE_CHOOSER(dialog);
}

static GtkFileChooser *new_chooser(const char *title, GtkFileChooserAction action, GCallback answered) {
    return chooser_beside(project_document() ? project_source() : NULL, title, action, answered);
}

// Without suffixes, it takes every file.
static void add_filter(GtkFileChooser *chooser, const char *name, const char *suffixes) {
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    g_auto(GStrv) each = g_strsplit(suffixes, " ", -1);
    gtk_file_filter_set_name(filter, name);
    for (size_t i = 0; each[i]; i++) gtk_file_filter_add_suffix(filter, each[i]);
    if (!each[0]) gtk_file_filter_add_pattern(filter, "*");
    gtk_file_chooser_add_filter(chooser, filter);
}

static char *local_path(GFile *file) {
    char *path = file ? g_file_get_path(file) : NULL;
    if (!path) notice_error("That file is not on this computer or on a mounted drive.");
    return path;
}

static void open_asked(void) {
    open_request(g_steal_pointer(&asked.request), NULL);
}

static void open_paths(request *wanted) {
    request_free(asked.request);
    asked.request = wanted;
    if (wanted->paths->len) files_leave_then(open_asked);
}

static void add_file(request *to, GFile *file) {
    g_autofree char *path = local_path(file);
    if (path) request_add_path(to, path);
}

void files_open(const char *path) {
    request *wanted = request_new();
    request_add_path(wanted, path);
    open_paths(wanted);
}

static void on_open(GtkFileChooser *chooser, int response) {
    if (response != GTK_RESPONSE_ACCEPT) return;
    g_autoptr(GListModel) files = gtk_file_chooser_get_files(chooser);
    request *wanted = request_new();
    for (guint i = 0; i < g_list_model_get_n_items(files); i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);
        add_file(wanted, file);
    }
    open_paths(wanted);
}

void files_open_dialog(void) {
    GtkFileChooser *chooser =
        new_chooser("Open a Model or a Document", GTK_FILE_CHOOSER_ACTION_OPEN, G_CALLBACK(on_open));
    add_filter(chooser, "Models and documents", "drypoint ply stl obj off glb gltf 3mf fbx dae 3ds x3d blend lwo amf");
    add_filter(chooser, "All files", "");
    gtk_file_chooser_set_select_multiple(chooser, TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static char *chosen_path(GtkFileChooser *chooser, int response) {
    if (response != GTK_RESPONSE_ACCEPT) return NULL;
    g_autoptr(GFile) file = gtk_file_chooser_get_file(chooser);
    return local_path(file);
}

static void on_style(GtkFileChooser *chooser, int response) {
    g_autofree char *path = chosen_path(chooser, response);
    if (path) restyle_choose(path);
}

void files_open_style(void) {
    GtkFileChooser *chooser = new_chooser("Open a Style", GTK_FILE_CHOOSER_ACTION_OPEN, G_CALLBACK(on_style));
    add_filter(chooser, "Styles", "json");
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static void on_model(GtkFileChooser *chooser, int response) {
    g_autofree char *path = chosen_path(chooser, response);
    asked.chosen(path);
}

void files_choose_existing(const char *title, const char *beside, void (*chosen)(const char *path)) {
    asked.chosen = chosen;
    gtk_native_dialog_show(
        GTK_NATIVE_DIALOG(chooser_beside(beside, title, GTK_FILE_CHOOSER_ACTION_OPEN, G_CALLBACK(on_model))));
}

// Several models become one scene, and a JSON file restyles the open one.
static gboolean on_drop(G_GNUC_UNUSED GtkDropTarget *target, const GValue *value) {
    if (notices_awaited()) return FALSE;
    request *wanted = request_new();
    for (GSList *each = g_value_get_boxed(value); each; each = each->next) add_file(wanted, each->data);
    if (project_document() && wanted->paths->len == 1 && g_str_has_suffix(wanted->paths->pdata[0], ".json"))
        restyle_choose(wanted->paths->pdata[0]), request_free(wanted);
    else
        open_paths(wanted);
    return TRUE;
}

void files_init(void) {
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect(target, "drop", G_CALLBACK(on_drop), NULL);
    gtk_widget_add_controller(window_part("body"), GTK_EVENT_CONTROLLER(target));
}

static void on_replace(answer given) {
    if (given == ANSWER_ACCEPT) asked.chosen(asked.target);
}

static void on_target(GtkFileChooser *chooser, int response) {
    g_autofree char *path = chosen_path(chooser, response);
    if (!path) return;
    if (asked.accepts(path)) return asked.chosen(path);
    g_free(asked.target);
    asked.target = g_strconcat(path, asked.extension, NULL);
    if (!g_file_test(asked.target, G_FILE_TEST_EXISTS)) return asked.chosen(asked.target);
    // The dialog has asked only about the name as it was typed.
    g_autofree char *name = g_filename_display_basename(asked.target),
                    *question = g_strdup_printf("Replace “%s”?", name);
    ask(question, "A file of that name exists already.", (const char *[]){"_Cancel", NULL, "_Replace"}, on_replace);
}

void files_choose_target(const char *title, const char *extension, bool (*accepts)(const char *path),
                         void (*chosen)(const char *path)) {
    asked.extension = extension, asked.accepts = accepts, asked.chosen = chosen;
    GtkFileChooser *chooser = new_chooser(title, GTK_FILE_CHOOSER_ACTION_SAVE, G_CALLBACK(on_target));
    g_autofree char *name = project_file_name(extension);
    gtk_file_chooser_set_current_name(chooser, name);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static void save_to(const char *path) {
    dp_error error;
    timeline_stop();
    if (!project_save(path, &error)) return notice_error(error.message);
    recent_add(project_path());
    if (asked.after_saving) asked.after_saving();
}

static void choose_and_save(void) {
    files_choose_target("Save the Document", ".drypoint", dp_is_document, save_to);
}

static void on_overtaken(answer given) {
    if (given == ANSWER_DESTROY) save_to(project_path());
    if (given == ANSWER_ACCEPT) choose_and_save();
}

void files_save_then(void (*next)(void)) {
    asked.after_saving = next;
    if (!project_path()) return choose_and_save();
    if (!project_is_overtaken()) return save_to(project_path());
    g_autofree char *name = project_name(), *question = g_strdup_printf("“%s” has changed on the disk", name);
    ask(question, "Another window or program has saved it. Replacing it loses those changes.",
        (const char *[]){"_Cancel", "_Replace", "_Save As…"}, on_overtaken);
}

void files_save(void) {
    files_save_then(NULL);
}

void files_save_as(void) {
    asked.after_saving = NULL;
    choose_and_save();
}

static void on_leave(answer given) {
    if (given == ANSWER_DESTROY) asked.after_saving();
    if (given == ANSWER_ACCEPT) files_save_then(asked.after_saving);
}

void files_leave_then(void (*next)(void)) {
    if (!project_is_modified()) return next();
    timeline_stop();
    asked.after_saving = next;
    g_autofree char *name = project_name(), *question = g_strdup_printf("Save the changes to “%s”?", name);
    ask(question, "Changes that are not saved will be lost.", (const char *[]){"_Cancel", "_Discard", "_Save"},
        on_leave);
}
