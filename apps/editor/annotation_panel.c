// The list of annotations, and the settings of the selected one.
#include "annotate.h"
#include "panels.h"
#include "watch.h"

static struct {
    row_list *list;
    nib_editor *nib;
    slider *spread;
    GtkWidget *empty, *inspector, *name, *spread_row;
    uint32_t named; // the annotation whose name is in the entry
    char *name_shown;
} panel;

static const dp_annotation *find(uint32_t id) {
    return project_document() ? dp_annotations_find(project_document()->annotations, id) : NULL;
}

static char *usual_name(const dp_annotation *annotation) {
    const char *kind = annotation->kind != DP_ANNOTATION_DETAIL ? tool_for(annotation->kind)->made
                       : annotation->amount < 0                 ? "Less detail"
                                                                : "More detail";
    return g_strdup_printf("%s %u", kind, annotation->id);
}

static void set_nib(const nib *now, bool gradual) {
    if (!annotate_selected()) return;
    dp_annotation changed = *find(annotate_selected());
    changed.pen = now->pen, changed.amount = now->amount;
    annotate_replace(&changed, "Change annotation", gradual ? CHANGE_GRADUAL : CHANGE_STEP);
}

static void set_spread(double degrees, G_GNUC_UNUSED void *data) {
    if (!annotate_selected()) return;
    dp_annotation changed = *find(annotate_selected());
    changed.spread = degrees;
    annotate_replace(&changed, "Change annotation", CHANGE_GRADUAL);
}

static void set_name(void) {
    const char *name = gtk_editable_get_text(GTK_EDITABLE(panel.name));
    if (is_refreshing() || !find(panel.named) || !has_changed(&panel.name_shown, g_strdup(name))) return;
    dp_annotation changed = *find(panel.named);
    changed.name = name;
    annotate_replace(&changed, "Rename annotation", CHANGE_STEP);
}

static GtkWidget *build_row(G_GNUC_UNUSED GtkListItem *item) {
    return box_of(GTK_ORIENTATION_HORIZONTAL, 8, gtk_image_new(),
                  g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END,
                               "max-width-chars", 1, NULL),
                  with_class(gtk_label_new(""), "note"), NULL);
}

static void show_row(GtkWidget *row, guint index) {
    const dp_annotation *annotation = dp_annotations_at(project_document()->annotations, index);
    GtkImage *image = GTK_IMAGE(gtk_widget_get_first_child(row));
    g_autofree char *icon = g_strdup_printf("drypoint-%s-symbolic", tool_for(annotation->kind)->name),
                    *usual = usual_name(annotation);
    if (g_strcmp0(gtk_image_get_icon_name(image), icon) != 0) gtk_image_set_from_icon_name(image, icon);
    set_label(gtk_widget_get_next_sibling(GTK_WIDGET(image)), annotation->name ? annotation->name : usual);
    set_label(gtk_widget_get_last_child(row), annotation->lost ? "no longer fits" : "");
}

static void select_row(guint index) {
    const dp_annotation *annotation = dp_annotations_at(project_document()->annotations, index);
    annotate_select(annotation ? annotation->id : 0);
}

static void inspect(const dp_annotation *annotation) {
    if (has_changed(&panel.name_shown, g_strdup(annotation->name ? annotation->name : "")) ||
        panel.named != annotation->id) {
        g_autofree char *usual = usual_name(annotation);
        g_object_set(panel.name, "text", panel.name_shown, "placeholder-text", usual, NULL);
    }
    panel.named = annotation->id;
    nib_editor_show(panel.nib, annotation->kind, &(nib){annotation->pen, annotation->amount});
    gtk_widget_set_visible(panel.spread_row, !is_region(annotation->kind));
    slider_show(panel.spread, annotation->spread);
}

static void refresh(void *page) {
    if (!project_document() || !gtk_widget_get_mapped(page)) return;
    const dp_annotations *set = project_document()->annotations;
    const dp_annotation *selected = find(annotate_selected());
    guint count = dp_annotations_count(set), index = GTK_INVALID_LIST_POSITION;
    for (guint i = 0; i < count; i++)
        if (dp_annotations_at(set, i) == selected) index = i;
    gtk_widget_set_visible(panel.empty, count == 0);
    gtk_widget_set_visible(panel.inspector, selected != NULL);
    row_list_show(panel.list, count, index);
    if (selected) inspect(selected);
}

static GtkWidget *action_button(const char *label, const char *action) {
    return g_object_new(GTK_TYPE_BUTTON, "label", label, "action-name", action, "hexpand", TRUE, "margin-top", 8,
                        "focus-on-click", FALSE, NULL);
}

GtkWidget *annotation_panel_new(void) {
    panel.list = row_list_new(build_row, show_row, select_row);
    panel.empty = with_class(
        note("Nothing yet. Take a tool from the left and draw on the model: what you draw stays on it as it turns."),
        "padded");
    panel.name = g_object_new(GTK_TYPE_ENTRY, "name", "annotation-name", "width-chars", 5, "max-width-chars", 5, NULL);
    on_entered(panel.name, set_name, NULL);
    panel.nib = nib_editor_new(GTK_ORIENTATION_VERTICAL, "width", set_nib);
    panel.spread = slider_new("Spread", (slider_range){1, 180, .digits = 0}, set_spread, NULL);
    panel.spread_row = labelled("Spread", slider_widget(panel.spread), GTK_ORIENTATION_VERTICAL);
    gtk_widget_set_tooltip_text(panel.spread_row,
                                "How many degrees the model may turn before this annotation begins to fade.");
    GtkWidget *buttons = box_of(GTK_ORIENTATION_HORIZONTAL, 6, action_button("Go to Its View", "win.visit"),
                                action_button("Delete", "win.delete"), NULL);
    panel.inspector = box_of(GTK_ORIENTATION_VERTICAL, 0, labelled("Name", panel.name, GTK_ORIENTATION_VERTICAL),
                             nib_editor_widget(panel.nib), panel.spread_row, buttons, NULL);
    GtkWidget *page = box_of(GTK_ORIENTATION_VERTICAL, 0, panel.empty, row_list_widget(panel.list),
                             with_class(panel.inspector, "inspector"), NULL);
    watch(refresh, page);
    return page;
}
