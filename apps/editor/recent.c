#include "recent.h"

#include "project.h"
#include "widgets.h"
#include "window.h"

enum { IN_MENU = 10, ON_WELCOME = 5 };

void recent_add(const char *path) {
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autofree char *uri = g_file_get_uri(file), *type = g_content_type_guess(path, NULL, 0, NULL);
    GtkRecentData data = {.mime_type = dp_is_document(path) ? "application/x-drypoint" : type,
                          .app_name = "drypoint",
                          .app_exec = "drypoint-editor %f"};
    gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri, &data);
    g_signal_emit_by_name(gtk_recent_manager_get_default(), "changed"); // writes the list now, before any quitting
}

static int later_first(gconstpointer a, gconstpointer b) {
    return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)b),
                               gtk_recent_info_get_modified((GtkRecentInfo *)a));
}

static void list_on_welcome(const char *path, const char *name) {
    g_autofree char *folder = g_path_get_dirname(path), *shown = g_filename_display_name(folder);
    GtkWidget *place = g_object_new(GTK_TYPE_LABEL, "label", shown, "ellipsize", PANGO_ELLIPSIZE_START, "hexpand", TRUE,
                                    "xalign", 1.0, "max-width-chars", 1, NULL);
    GtkWidget *title =
        g_object_new(GTK_TYPE_LABEL, "label", name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 28, NULL);
    gtk_box_append(GTK_BOX(window_part("recent_list")),
                   g_object_new(GTK_TYPE_BUTTON, "child",
                                box_of(GTK_ORIENTATION_HORIZONTAL, 16, title, with_class(place, "note"), NULL),
                                "has-frame", FALSE, "action-name", "win.open-recent", "action-target",
                                g_variant_new_bytestring(path), NULL));
}

static void list_in_menu(GMenu *menu, const char *path, const char *name) {
    g_autoptr(GString) label = g_string_new(name);
    g_string_replace(label, "_", "__", 0);
    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
    g_menu_item_set_action_and_target_value(item, "win.open-recent", g_variant_new_bytestring(path));
    g_menu_append_item(menu, item);
}

static void list_recent(GtkRecentManager *manager) {
    g_autoptr(GMenu) menu = g_menu_new();
    GtkWidget *list = window_part("recent_list");
    while (gtk_widget_get_first_child(list)) gtk_box_remove(GTK_BOX(list), gtk_widget_get_first_child(list));
    GList *items = g_list_sort(gtk_recent_manager_get_items(manager), later_first);
    int count = 0;
    for (GList *each = items; each && count < IN_MENU; each = each->next) {
        if (!gtk_recent_info_has_application(each->data, "drypoint")) continue;
        g_autofree char *path = g_filename_from_uri(gtk_recent_info_get_uri(each->data), NULL, NULL);
        if (!path || !gtk_recent_info_exists(each->data)) continue;
        g_autofree char *name = g_filename_display_basename(path);
        list_in_menu(menu, path, name);
        if (count++ < ON_WELCOME) list_on_welcome(path, name);
    }
    g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
    gtk_menu_button_set_menu_model(GTK_MENU_BUTTON(window_part("recent")), count ? G_MENU_MODEL(menu) : NULL);
    gtk_widget_set_visible(window_part("recent_box"), count > 0);
}

void recent_init(void) {
    g_signal_connect(gtk_recent_manager_get_default(), "changed", G_CALLBACK(list_recent), NULL);
    list_recent(gtk_recent_manager_get_default());
}
