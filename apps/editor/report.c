#include "report.h"

#include "annotate.h"
#include "canvas.h"
#include "commands.h"
#include "live.h"
#include "recovery.h"
#include "timeline.h"
#include "watch.h"
#include "window.h"

enum { REPORT_MS = 25 };

static json_int_t ticks;

// From the corner of its window. A popover has a surface of its own.
static json_t *place_of(GtkWidget *widget, double x, double y, double width, double height) {
    GtkNative *native = gtk_widget_get_native(widget);
    double left = 0, top = 0;
    gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), x, y, &x, &y);
    gtk_native_get_surface_transform(native, &left, &top);
    for (GdkSurface *surface = gtk_native_get_surface(native); GDK_IS_POPUP(surface);
         surface = gdk_popup_get_parent(GDK_POPUP(surface)))
        left += gdk_popup_get_position_x(GDK_POPUP(surface)), top += gdk_popup_get_position_y(GDK_POPUP(surface));
    return json_pack("[ffff]", x + left, y + top, width, height);
}

static void append_to(json_t *window, const char *key, json_t *item) {
    json_array_append_new(json_object_get(window, key), item);
}

// Each widget on show that has a text, a name or an id; and every option that has a control, on show or not.
static void list_widgets(GtkWidget *widget, json_t *window) {
    const char *name = gtk_widget_get_name(widget), *id = gtk_buildable_get_buildable_id(GTK_BUILDABLE(widget));
    if (g_str_has_prefix(name, "--")) append_to(window, "controls", json_string(name));
    if (GTK_IS_LABEL(widget))
        name = gtk_label_get_text(GTK_LABEL(widget));
    else if (strcmp(name, G_OBJECT_TYPE_NAME(widget)) == 0)
        name = id && id[0] != '_' ? id : "";
    int width = gtk_widget_get_width(widget), height = gtk_widget_get_height(widget);
    if (gtk_widget_get_mapped(widget) && width > 0 && *name)
        json_object_set_new(json_object_get(window, "widgets"), name, place_of(widget, 0, 0, width, height));
    if (gtk_widget_get_mapped(widget) && GTK_IS_POPOVER(widget)) append_to(window, "popups", json_string(name));
    if (GTK_IS_EXPANDER(widget) && !gtk_expander_get_expanded(GTK_EXPANDER(widget)) &&
        gtk_expander_get_child(GTK_EXPANDER(widget)))
        list_widgets(gtk_expander_get_child(GTK_EXPANDER(widget)), window);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child))
        list_widgets(child, window);
}

// The newest window comes last.
static json_t *windows(void) {
    json_t *list = json_array();
    GListModel *all = gtk_window_get_toplevels();
    for (guint i = 0; i < g_list_model_get_n_items(all); i++) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(all, i);
        if (!gtk_widget_get_mapped(GTK_WIDGET(window))) continue;
        GdkSurface *surface = gtk_native_get_surface(GTK_NATIVE(window));
        GtkWidget *focus = gtk_window_get_focus(window);
        json_t *state = json_pack("{s:[ii], s:s?, s:b, s:s?, s:{}, s:[], s:[]}", "size", gdk_surface_get_width(surface),
                                  gdk_surface_get_height(surface), "title", gtk_window_get_title(window), "active",
                                  gtk_window_is_active(window), "typed",
                                  GTK_IS_EDITABLE(focus) ? gtk_editable_get_text(GTK_EDITABLE(focus)) : NULL, "widgets",
                                  "controls", "popups");
        list_widgets(GTK_WIDGET(window), state);
        json_array_append_new(list, state);
    }
    return list;
}

static json_t *document_state(const dp_document *document) {
    json_t *kinds = json_array();
    const dp_annotation *each;
    for (size_t i = 0; (each = dp_annotations_at(document->annotations, i)); i++)
        json_array_append_new(kinds, json_string(dp_annotation_kind_name(each->kind)));
    placing at = canvas_placing();
    GtkWidget *canvas = gtk_overlay_get_child(GTK_OVERLAY(window_part("easel")));
    return json_pack(
        "{s:o, s:i, s:I, s:I, s:b, s:s?, s:s?, s:s, s:f, s:I, s:I, s:o}", "annotations", kinds, "selected",
        annotate_selected(), "opened", (json_int_t)project_generation(), "revision", (json_int_t)project_revision(),
        "modified", project_is_modified(), "undo", project_step_name(-1), "redo", project_step_name(1), "tool",
        tool_current()->name, "playhead", project_playhead(), "playing", (json_int_t)timeline_frame(), "strokes",
        (json_int_t)(live_frame() ? live_frame()->strokes : 0), "page",
        place_of(canvas, at.x, at.y, document->options.width * at.zoom, document->options.height * at.zoom));
}

static gboolean write_report(gpointer path) {
    bool idle = !is_announced() && !stage_pending() && !commands_are_waiting() && live_is_settled();
    const char *said = gtk_widget_get_visible(window_part("notice"))
                           ? gtk_label_get_text(GTK_LABEL(window_part("notice_text")))
                           : NULL;
    g_autoptr(json_t) state = json_pack("{s:b, s:b, s:s?, s:o}", "idle", idle, "safe", recovery_is_current(), "notice",
                                        said, "windows", windows());
    if (project_document()) json_object_update_new(state, document_state(project_document()));
    json_object_set_new(state, "tick", json_integer(++ticks));
    g_autofree char *beside = g_strconcat(path, "~", NULL);
    if (json_dump_file(state, beside, JSON_REAL_PRECISION(8)) == 0) rename(beside, path);
    gdk_display_sync(gdk_display_get_default());
    return G_SOURCE_CONTINUE;
}

// At a low priority, so that three ticks after any input the window has dealt with it, and is laid out anew.
void report_init(const char *path) {
    g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, REPORT_MS, write_report, (void *)path, NULL);
}
