#include "window.h"

#include "annotate.h"
#include "canvas.h"
#include "commands.h"
#include "export.h"
#include "files.h"
#include "gestures.h"
#include "live.h"
#include "notices.h"
#include "panels.h"
#include "recent.h"
#include "recovery.h"
#include "settings.h"
#include "shortcuts.h"
#include "theme.h"
#include "timeline.h"
#include "watch.h"

enum { WIDTH_WITH_SIDEBAR = 1000 }; // the least that holds it beside any timeline

static struct {
    GtkBuilder *builder;
    guint listed; // the generation whose cameras are in the menu
    char *title;
    bool ended, keeps_draft;
} window;

GtkWidget *window_part(const char *id) {
    return GTK_WIDGET(gtk_builder_get_object(window.builder, id));
}

GtkWindow *window_get(void) {
    return GTK_WINDOW(window_part("window"));
}

bool window_is_pressed(void) {
    GdkSurface *surface = gtk_native_get_surface(GTK_NATIVE(window_get()));
    GdkSeat *seat = gdk_display_get_default_seat(gdk_display_get_default());
    GdkModifierType held = 0;
    if (surface && seat) gdk_surface_get_device_position(surface, gdk_seat_get_pointer(seat), NULL, NULL, &held);
    return held & (GDK_BUTTON1_MASK | GDK_BUTTON2_MASK | GDK_BUTTON3_MASK);
}

void window_about(void) {
    gtk_show_about_dialog(window_get(), "program-name", "drypoint", "version", DRYPOINT_VERSION, "comments",
                          "Line drawings from 3D models", "logo-icon-name", "drypoint", "modal", TRUE, NULL);
}

static void add_item(const char *menu, const char *title, const char *action, const char *target) {
    g_autoptr(GString) label = g_string_new(title);
    g_string_replace(label, "_", "__", 0);
    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
    g_menu_item_set_action_and_target(item, action, "s", target);
    g_menu_append_item(G_MENU(gtk_builder_get_object(window.builder, menu)), item);
}

static void list_cameras(const dp_scene_info *scene) {
    g_menu_remove_all(G_MENU(gtk_builder_get_object(window.builder, "cameras")));
    for (size_t i = 0; i < scene->camera_count; i++)
        add_item("cameras", scene->cameras[i], "win.camera", scene->cameras[i]);
    window.listed = project_generation();
}

static void show_title(void) {
    g_autofree char *name = g_filename_display_basename(project_source());
    if (!has_changed(&window.title, g_strconcat(project_is_modified() ? "• " : "", name, NULL))) return;
    g_autofree char *whole = g_strconcat(window.title, " – drypoint", NULL);
    gtk_window_set_title(window_get(), whole);
    set_label(window_part("title"), window.title);
}

static void show_step(const char *id, const char *verb, const char *name) {
    g_autofree char *tip = g_strconcat(verb, name ? ": " : NULL, name, NULL);
    if (g_strcmp0(gtk_widget_get_tooltip_text(window_part(id)), tip) != 0)
        gtk_widget_set_tooltip_text(window_part(id), tip);
}

static void refresh(G_GNUC_UNUSED void *data) {
    gtk_widget_set_sensitive(window_part("export"), project_document() != NULL);
    if (!project_document()) return;
    GtkStack *pages = GTK_STACK(window_part("pages"));
    if (gtk_stack_get_visible_child(pages) != window_part("desk"))
        gtk_stack_set_visible_child(pages, window_part("desk")), canvas_focus();
    show_title();
    show_step("undo", "Undo", project_step_name(-1)), show_step("redo", "Redo", project_step_name(1));
    if (live_scene() && window.listed != project_generation()) list_cameras(live_scene());
    g_autofree char *magnified = g_strdup_printf("%.1f× · Whole Page", canvas_magnification());
    gtk_widget_set_visible(window_part("whole_page"), canvas_magnification() > 1);
    set_label(window_part("magnification"), magnified);
}

static gboolean on_close(void) {
    gtk_widget_activate_action(GTK_WIDGET(window_get()), "win.quit", NULL);
    return TRUE;
}

static void fit_screen(void) {
    g_autoptr(GdkMonitor) monitor = g_list_model_get_item(gdk_display_get_monitors(gdk_display_get_default()), 0);
    GdkRectangle screen = {0, 0, G_MAXINT, G_MAXINT};
    if (monitor) gdk_monitor_get_geometry(monitor, &screen);
    gtk_window_set_default_size(window_get(), MIN(screen.width, 1440), MIN(screen.height, 900));
    gtk_widget_set_visible(window_part("sidebar"), screen.width >= WIDTH_WITH_SIDEBAR);
}

void window_init(void) {
    theme_init();
    window.builder = gtk_builder_new_from_resource("/drypoint/window.ui");
    GtkWidget *canvas = canvas_new();
    gtk_overlay_set_child(GTK_OVERLAY(window_part("easel")), canvas);
    gestures_attach(canvas);
    for (const char *const *view = settings_find("view")->choices; *view; view++) {
        g_autofree char *title = settings_title(*view);
        add_item("views", title, "win.view", *view);
    }
    // The picture comes first, so that its thread starts before the panels are refreshed.
    live_init(), annotate_init(), notices_init(), commands_init(), shortcuts_init();
    watch(refresh, NULL);
    tools_init(), timeline_init(), sidebar_init(), export_init(), files_init(), recent_init(), recovery_init();
    g_signal_connect(window_get(), "close-request", G_CALLBACK(on_close), NULL);
    fit_screen();
    gtk_window_present(window_get());
}

void window_quit(void) {
    window.ended = true;
}

void window_interrupt(void) {
    window.ended = window.keeps_draft = true;
}

void window_run(void) {
    while (!window.ended) g_main_context_iteration(NULL, TRUE);
    recovery_finish(window.keeps_draft);
    timeline_abandon();
    gtk_widget_set_visible(GTK_WIDGET(window_get()), FALSE);
    gdk_display_flush(gdk_display_get_default());
    // An export that is cancelled must still remove its half-written file.
    live_forget();
    stage_set_current(NULL);
    stage_close(notices_awaited());
    while (stage_pending()) g_main_context_iteration(NULL, TRUE);
}
