#include "panels.h"
#include "watch.h"

struct row_list {
    GtkWidget *widget, *view;
    GtkStringList *model; // of empty strings: only its length matters
    GtkSingleSelection *selection;
    GPtrArray *bound;
    GtkWidget *(*build)(GtkListItem *item);
    void (*show)(GtkWidget *row, guint index);
    void (*selected)(guint index);
};

static void set_up(row_list *list, GtkListItem *item) {
    gtk_list_item_set_child(item, list->build(item));
}

static void bind(row_list *list, GtkListItem *item) {
    g_ptr_array_add(list->bound, item);
    if (!is_refreshing()) announce();
}

static void unbind(row_list *list, GtkListItem *item) {
    g_ptr_array_remove_fast(list->bound, item);
}

static void on_selection(row_list *list) {
    if (!is_refreshing()) list->selected(gtk_single_selection_get_selected(list->selection));
}

row_list *row_list_new(GtkWidget *(*build)(GtkListItem *item), void (*show)(GtkWidget *row, guint index),
                       void (*selected)(guint index)) {
    row_list *list = g_new(row_list, 1);
    *list = (row_list){.model = gtk_string_list_new(NULL), .bound = g_ptr_array_new(), build, show, selected};
    list->selection =
        g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect", TRUE, "model", list->model, NULL);
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_object_connect(factory, "swapped-signal::setup", set_up, list, "swapped-signal::bind", bind, list,
                     "swapped-signal::unbind", unbind, list, NULL);
    g_signal_connect_swapped(list->selection, "notify::selected", G_CALLBACK(on_selection), list);
    list->view = with_class(gtk_list_view_new(GTK_SELECTION_MODEL(list->selection), factory), "navigation-sidebar");
    list->widget = scrolling(list->view);
    g_signal_connect(list->widget, "map", G_CALLBACK(announce), NULL);
    return list;
}

GtkWidget *row_list_widget(const row_list *list) {
    return list->widget;
}

void row_list_show(row_list *list, guint count, guint selected) {
    guint had = g_list_model_get_n_items(G_LIST_MODEL(list->model)), kept = MIN(had, count);
    const char **added = g_new0(const char *, count - kept + 1);
    for (guint i = 0; i < count - kept; i++) added[i] = "";
    if (had != count) gtk_string_list_splice(list->model, kept, had - kept, added);
    g_free((void *)added);
    if (selected != gtk_single_selection_get_selected(list->selection)) {
        gtk_single_selection_set_selected(list->selection, selected);
        if (selected < count) gtk_widget_activate_action(list->view, "list.scroll-to-item", "u", selected);
    }
    for (guint i = 0; i < list->bound->len; i++) {
        GtkListItem *item = list->bound->pdata[i];
        if (gtk_list_item_get_position(item) < count)
            list->show(gtk_list_item_get_child(item), gtk_list_item_get_position(item));
    }
}
