// A window from which a file can be dragged, as from a file manager. It prints a line when a drag begins, and another
// when a window beneath the pointer will take it.
#include <gtk/gtk.h>

static void on_action(GdkDrag *drag) {
    if (gdk_drag_get_selected_action(drag)) g_print("accepted\n");
}

static void on_begin(GtkDragSource *source, GdkDrag *drag) {
    (void)source;
    g_signal_connect(drag, "notify::selected-action", G_CALLBACK(on_action), NULL);
    g_print("dragging\n");
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    gtk_init();
    g_autoptr(GFile) file = g_file_new_for_path(argv[1]);
    GtkDragSource *source = gtk_drag_source_new();
    gtk_drag_source_set_content(source, gdk_content_provider_new_typed(G_TYPE_FILE, file));
    g_signal_connect(source, "drag-begin", G_CALLBACK(on_begin), NULL);
    GtkWidget *window = g_object_new(GTK_TYPE_WINDOW, "title", "files", "decorated", FALSE, "default-width", 200,
                                     "default-height", 200, NULL);
    gtk_widget_add_controller(window, GTK_EVENT_CONTROLLER(source));
    gtk_window_present(GTK_WINDOW(window));
    for (;;) g_main_context_iteration(NULL, TRUE);
}
