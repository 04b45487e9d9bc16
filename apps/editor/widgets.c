#include "widgets.h"

#include "canvas.h"
#include "watch.h"

#include <math.h>

enum { LABEL_WIDTH = 108, SLIDER_WIDTH = 110 };

GtkWidget *box_of(GtkOrientation orientation, int spacing, ...) {
    GtkWidget *box = gtk_box_new(orientation, spacing), *child;
    va_list children;
    va_start(children, spacing);
    while ((child = va_arg(children, GtkWidget *))) gtk_box_append(GTK_BOX(box), child);
    va_end(children);
    return box;
}

GtkWidget *with_class(GtkWidget *widget, const char *css_class) {
    gtk_widget_add_css_class(widget, css_class);
    return widget;
}

GtkWidget *labelled(const char *title, GtkWidget *control, GtkOrientation list) {
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, NULL);
    if (list == GTK_ORIENTATION_VERTICAL)
        g_object_set(label, "width-request", LABEL_WIDTH, "wrap", TRUE, "max-width-chars", 1, NULL);
    gtk_widget_set_hexpand(control, list == GTK_ORIENTATION_VERTICAL);
    gtk_widget_set_valign(control, GTK_ALIGN_CENTER);
    return with_class(box_of(GTK_ORIENTATION_HORIZONTAL, 6, label, control, NULL), "setting");
}

GtkWidget *heading(const char *title) {
    return with_class(g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, NULL), "section");
}

GtkWidget *note(const char *text) {
    return with_class(
        g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "max-width-chars", 1, NULL), "note");
}

GtkWidget *fold(const char *title, GtkWidget *content) {
    return g_object_new(GTK_TYPE_EXPANDER, "label", title, "child", content, "focus-on-click", FALSE, NULL);
}

void describe(GtkWidget *control, const char *label) {
    gtk_accessible_update_property(GTK_ACCESSIBLE(control), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
}

GtkWidget *icon_button(const char *icon, const char *tip, GCallback clicked, void *data) {
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", tip, "has-frame", FALSE,
                                     "focus-on-click", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
    describe(button, tip);
    g_signal_connect_swapped(button, "clicked", clicked, data);
    return with_class(button, "small");
}

void set_label(GtkWidget *label, const char *text) {
    if (strcmp(gtk_label_get_text(GTK_LABEL(label)), text) != 0) gtk_label_set_text(GTK_LABEL(label), text);
}

bool has_changed(char **last, char *now) {
    bool changed = g_strcmp0(*last, now) != 0;
    g_free(*last);
    *last = now;
    return changed;
}

// The page takes the focus back, and with it the shortcuts.
static void leave_entry(GtkWidget *entry) {
    if (!gtk_widget_get_ancestor(entry, GTK_TYPE_POPOVER)) canvas_focus();
}

void on_entered(GtkWidget *entry, GCallback entered, void *data) {
    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect_swapped(focus, "leave", entered, data);
    gtk_widget_add_controller(entry, focus);
    g_signal_connect_swapped(entry, "activate", entered, data);
    g_signal_connect(entry, "activate", G_CALLBACK(leave_entry), NULL);
}

struct slider {
    GtkWidget *box, *scale, *value;
    slider_range range;
    double shown;
    void (*moved)(double value, void *data);
    void *data;
};

static gboolean slide(slider *of, GtkScrollType how, double place) {
    const slider_range *range = &of->range;
    double steps = pow(10, range->digits), share = pow(CLAMP(place, 0, 1), range->curved ? 2 : 1);
    double value = round((range->min + share * (range->max - range->min)) * steps) / steps;
    // A key's step must not be rounded away.
    if (value == of->shown && how != GTK_SCROLL_JUMP && place >= 0 && place <= 1)
        value += (place > gtk_range_get_value(GTK_RANGE(of->scale)) ? 1 : -1) / steps;
    if (value != of->shown) of->moved(CLAMP(value, range->min, range->max), of->data);
    return TRUE;
}

// The wheel is for scrolling the panel, and must not move whatever slider passes under the pointer.
static void ignore_wheel(GtkWidget *scale) {
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(scale);
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) each = g_list_model_get_item(controllers, i);
        if (GTK_IS_EVENT_CONTROLLER_SCROLL(each)) g_object_set(each, "propagation-phase", GTK_PHASE_NONE, NULL);
    }
}

slider *slider_new(const char *title, slider_range range, void (*moved)(double value, void *data), void *data) {
    slider *made = g_new(slider, 1);
    *made =
        (slider){.scale = gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, 0, 1, 0.01),
                 .value = g_object_new(GTK_TYPE_LABEL, "width-chars", 4, "xalign", 0.0, "visible", !range.bare, NULL),
                 .range = range,
                 .shown = NAN,
                 .moved = moved,
                 .data = data};
    g_autofree char *name = g_strconcat(title, " slider", NULL);
    g_object_set(made->scale, "name", name, "hexpand", TRUE, "round-digits", -1, "width-request",
                 range.bare ? -1 : SLIDER_WIDTH, NULL);
    describe(made->scale, title);
    ignore_wheel(made->scale);
    g_signal_connect_swapped(made->scale, "change-value", G_CALLBACK(slide), made);
    made->box = box_of(GTK_ORIENTATION_HORIZONTAL, 0, made->scale, with_class(made->value, "figure"), NULL);
    g_object_set_data_full(G_OBJECT(made->box), "slider", made, g_free);
    return made;
}

GtkWidget *slider_widget(const slider *of) {
    return of->box;
}

void slider_show(slider *of, double value) {
    if (value == of->shown) return;
    const slider_range *range = &of->range;
    double share = (CLAMP(value, range->min, range->max) - range->min) / (range->max - range->min);
    gtk_range_set_value(GTK_RANGE(of->scale), range->curved ? sqrt(share) : share);
    g_autofree char *text = g_strdup_printf("%.*f", range->digits, value);
    set_label(of->value, text);
    of->shown = value;
}
