#include "export.h"

#include "command_line.h"
#include "controls.h"
#include "export_job.h"
#include "files.h"
#include "live.h"
#include "notices.h"
#include "timeline.h"
#include "watch.h"
#include "window.h"

enum { CLEAR = 1, STROKES = 2, PLOTS = 4, FILM = 8 }; // which options bear on a format

static const struct format {
    const char *title, *ending;
    unsigned traits;
} FORMATS[] = {{"SVG drawing", ".svg", CLEAR | STROKES},
               {"PNG picture", ".png", CLEAR},
               {"PDF page", ".pdf", CLEAR},
               {"DXF for CAD and lasers", ".dxf", PLOTS},
               {"HPGL for plotters", ".hpgl", PLOTS},
               {"G-code for plotters", ".gcode", PLOTS},
               {"JSON strokes", ".json", 0},
               {"MP4 video", ".mp4", FILM},
               {"WebM video", ".webm", FILM},
               {"GIF animation", ".gif", FILM},
               {"Numbered PNG frames", "-%04d.png", FILM | CLEAR},
               {"Numbered SVG frames", "-%04d.svg", FILM | CLEAR | STROKES}};

static struct {
    GtkDropDown *formats;
    GtkWidget *clear, *strokes, *plotter, *film, *length;
} panel;

static const struct format *chosen_format(void) {
    return FORMATS + gtk_drop_down_get_selected(panel.formats);
}

// The name decides, whatever the panel says. NULL for an unknown one.
static const struct format *format_of(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < G_N_ELEMENTS(FORMATS); i++)
        if (g_ascii_strcasecmp(extension, FORMATS[i].ending) == 0) return FORMATS + i;
    return NULL;
}

static bool is_numbered(const struct format *format) {
    return strchr(format->ending, '%') != NULL;
}

static bool has_format(const char *path) {
    return format_of(path) != NULL;
}

static void export_to(const char *path) {
    const struct format *format = format_of(path);
    bool film = format->traits & FILM || (is_numbered(chosen_format()) && strchr(strrchr(path, '/'), '%'));
    timeline_stop();
    export_start(film ? timeline_film() : project_edit(), path, film);
}

static void close_panel(void) {
    gtk_menu_button_popdown(GTK_MENU_BUTTON(window_part("export")));
}

void export_show(void) {
    gtk_menu_button_popup(GTK_MENU_BUTTON(window_part("export")));
    gtk_widget_grab_focus(window_part("export_go"));
}

void export_choose_file(void) {
    close_panel();
    files_choose_target("Export", chosen_format()->ending, has_format, export_to);
}

static void copy_command(void) {
    bool film = chosen_format()->traits & FILM;
    g_autoptr(dp_document) document = film ? timeline_film() : project_edit();
    g_autofree char *name = project_file_name(chosen_format()->ending),
                    *output = g_strconcat(name[0] == '-' ? "./" : "", name, NULL);
    g_autofree char *line = command_line(document, film, project_document(), project_path(), output);
    if (!g_utf8_validate(line, -1, NULL))
        return notice_error("A file’s name is not UTF-8, so the command cannot be copied.");
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(window_get())), line);
    g_autofree char *text = g_strconcat("Copied: ", line, NULL);
    notice(text);
}

static void on_save_first(answer given) {
    if (given == ANSWER_ACCEPT) files_save_then(copy_command);
}

void export_copy_command(void) {
    close_panel();
    timeline_stop();
    if ((project_path() && !project_is_modified()) ||
        !command_line_needs_file(project_document(), chosen_format()->traits & FILM))
        return copy_command();
    ask("Save the document first?",
        "Flags cannot hold annotations, camera keys or a changed style, so the command reads them from the document.",
        (const char *[]){"_Cancel", NULL, "_Save"}, on_save_first);
}

static void refresh(G_GNUC_UNUSED void *data) {
    unsigned traits = chosen_format()->traits;
    gtk_widget_set_visible(panel.clear, traits & CLEAR ? TRUE : FALSE);
    gtk_widget_set_visible(panel.strokes, traits & STROKES ? TRUE : FALSE);
    gtk_widget_set_visible(panel.plotter, traits & PLOTS ? TRUE : FALSE);
    gtk_widget_set_visible(panel.film, traits & FILM ? TRUE : FALSE);
    if (!project_document() || !(traits & FILM)) return;
    g_autofree char *length =
        g_strdup_printf("What the timeline plays: %zu frames, %.1f seconds. Zeros leave that to the motion.",
                        live_film_frames(), (double)live_film_frames() / project_document()->options.fps);
    set_label(panel.length, length);
}

void export_init(void) {
    GtkStringList *titles = gtk_string_list_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) gtk_string_list_append(titles, FORMATS[i].title);
    panel.formats = g_object_new(GTK_TYPE_DROP_DOWN, "name", "format", "model", titles, NULL);
    g_object_unref(titles);
    g_signal_connect(panel.formats, "notify::selected", G_CALLBACK(announce), NULL);
    panel.clear = control_named("transparent"), panel.strokes = control_named("svg");
    panel.plotter = controls_of_group("Plotter", NULL), panel.film = controls_of_group("Animation", NULL);
    gtk_box_prepend(GTK_BOX(panel.film), control_named("fps"));
    gtk_box_append(GTK_BOX(panel.film), panel.length = note(""));
    gtk_box_prepend(
        GTK_BOX(window_part("export_options")),
        box_of(GTK_ORIENTATION_VERTICAL, 0,
               with_class(labelled("Format", GTK_WIDGET(panel.formats), GTK_ORIENTATION_VERTICAL), "foremost"),
               control_named("size"), panel.clear, panel.strokes, panel.plotter, panel.film, NULL));
    watch(refresh, NULL);
}
