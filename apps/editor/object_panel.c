// The scene's objects, to hide or to restyle.
#include "live.h"
#include "nib.h"
#include "notices.h"
#include "panels.h"
#include "pick.h"
#include "restyle.h"
#include "watch.h"

enum { INDENT = 14, DEEPEST = 8 };

static struct {
    row_list *list;
    nib_editor *pen;
    GtkWidget *inspector, *title;
    guint selected, generation;
    bool *shown; // for each object: whether it, or anything below it, is drawn
    guint64 revision;
} panel;

static size_t parent_of(const dp_scene_info *scene, size_t index) {
    return scene->objects[index].parent ? (size_t)(scene->objects[index].parent - scene->objects) : index;
}

static void show_ancestors(const dp_scene_info *scene) {
    for (size_t i = scene->object_count; i-- > 0;) panel.shown[parent_of(scene, i)] |= panel.shown[i];
}

// A name takes in every object that bears it, and all below those.
static void set_shown(const dp_scene_info *scene, const char *name, bool shown) {
    bool *named = g_new0(bool, scene->object_count);
    for (size_t i = 0; i < scene->object_count; i++) {
        named[i] = named[parent_of(scene, i)] || strcmp(scene->objects[i].name, name) == 0;
        if (named[i]) panel.shown[i] = shown;
    }
    g_free(named);
    show_ancestors(scene);
}

static void toggle(GtkCheckButton *check, GtkListItem *item) {
    const dp_scene_info *scene = live_scene();
    guint index = gtk_list_item_get_position(item);
    if (is_refreshing() || !scene || index >= scene->object_count) return;
    set_shown(scene, scene->objects[index].name, gtk_check_button_get_active(check));
    g_autoptr(GPtrArray) hidden = g_ptr_array_new();
    bool any = false;
    for (size_t i = 0; i < scene->object_count; i++) {
        any |= panel.shown[i] && scene->objects[i].triangles;
        if (!panel.shown[i] && (parent_of(scene, i) == i || panel.shown[parent_of(scene, i)]) &&
            !g_ptr_array_find_with_equal_func(hidden, scene->objects[i].name, g_str_equal, NULL))
            g_ptr_array_add(hidden, (void *)scene->objects[i].name);
    }
    if (!any) {
        panel.revision = 0;
        return notice("Something must be left to draw.");
    }
    dp_document *document = project_edit();
    dp_error error;
    if (!dp_document_select(document, &(dp_selection){.hide = (const char **)hidden->pdata, hidden->len}, &error))
        return notice_error(error.message), dp_document_destroy(document);
    project_commit(document, gtk_check_button_get_active(check) ? "Show object" : "Hide object", CHANGE_STEP);
}

static GtkWidget *build_row(GtkListItem *item) {
    GtkWidget *check =
        g_object_new(GTK_TYPE_CHECK_BUTTON, "tooltip-text", "Draw this object", "focus-on-click", FALSE, NULL);
    g_signal_connect(check, "toggled", G_CALLBACK(toggle), item);
    return box_of(GTK_ORIENTATION_HORIZONTAL, 6, check,
                  g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                               "max-width-chars", 1, NULL),
                  with_class(gtk_label_new(""), "note"), NULL);
}

static void show_row(GtkWidget *row, guint index) {
    const dp_object_info *object = live_scene()->objects + index;
    GtkWidget *check = gtk_widget_get_first_child(row);
    int depth = 0;
    for (const dp_object_info *above = object->parent; above && depth < DEEPEST; above = above->parent) depth++;
    g_autofree char *name = g_strconcat("Show ", object->name, NULL);
    g_autofree char *size = object->triangles ? g_strdup_printf("%" G_GUINT64_FORMAT, object->triangles) : g_strdup("");
    if (strcmp(gtk_widget_get_name(check), name) != 0) gtk_widget_set_name(check, name), describe(check, name);
    gtk_widget_set_margin_start(check, INDENT * depth);
    gtk_check_button_set_active(GTK_CHECK_BUTTON(check), panel.shown[index]);
    set_label(gtk_widget_get_next_sibling(check), object->name);
    set_label(gtk_widget_get_last_child(row), size);
}

static void select_object(guint index) {
    panel.selected = index;
    announce();
}

static void select_picked(const dp_spot *spot, G_GNUC_UNUSED double value) {
    const dp_scene_info *scene = live_scene();
    for (guint i = 0; spot && scene && i < scene->object_count; i++)
        if (scene->objects[i].name == spot->object) select_object(i);
}

bool object_panel_pick(double x, double y) {
    bool shown = gtk_widget_get_mapped(row_list_widget(panel.list));
    if (shown) pick_surface(x, y, select_picked, 0);
    return shown;
}

static void set_pen(const nib *changed, bool gradual) {
    if (live_scene() && panel.selected < live_scene()->object_count)
        restyle_set_pen(live_scene()->objects[panel.selected].name, changed->pen,
                        gradual ? CHANGE_GRADUAL : CHANGE_STEP);
}

static void clear_pen(void) {
    set_pen(&(nib){0}, false);
}

// The scene tells what is hidden only once the picture has caught up with the document.
static void learn_what_is_shown(const dp_scene_info *scene) {
    bool fresh = panel.generation != project_generation();
    if (fresh) panel.generation = project_generation(), panel.selected = 0;
    if (!fresh && (panel.revision == project_revision() || !live_is_settled())) return;
    panel.shown = g_renew(bool, panel.shown, scene->object_count), panel.revision = project_revision();
    for (size_t i = 0; i < scene->object_count; i++) panel.shown[i] = !scene->objects[i].hidden;
    show_ancestors(scene);
}

static void refresh(G_GNUC_UNUSED void *data) {
    const dp_scene_info *scene = live_scene();
    if (!gtk_widget_get_mapped(row_list_widget(panel.list))) return;
    if (scene) learn_what_is_shown(scene);
    row_list_show(panel.list, scene ? scene->object_count : 0, panel.selected);
    bool chosen = scene && panel.selected < scene->object_count;
    gtk_widget_set_visible(panel.inspector, chosen);
    if (!chosen) return;
    g_autofree char *pen = restyle_pen(scene->objects[panel.selected].name);
    set_label(panel.title, scene->objects[panel.selected].name);
    nib_editor_show(panel.pen, DP_ANNOTATION_RESTYLE, &(nib){.pen = pen});
}

GtkWidget *object_panel_new(void) {
    panel.list = row_list_new(build_row, show_row, select_object);
    panel.pen = nib_editor_new(GTK_ORIENTATION_VERTICAL, "weight", set_pen);
    panel.title = heading("");
    g_object_set(panel.title, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 1, "hexpand", TRUE, NULL);
    GtkWidget *top = box_of(GTK_ORIENTATION_HORIZONTAL, 0, panel.title,
                            icon_button("edit-undo-symbolic", "Draw it as the style says", clear_pen, NULL), NULL);
    panel.inspector =
        with_class(box_of(GTK_ORIENTATION_VERTICAL, 0, top, nib_editor_widget(panel.pen), NULL), "inspector");
    watch(refresh, NULL);
    return box_of(GTK_ORIENTATION_VERTICAL, 0, with_class(note("Click a part on the page to find it here."), "advice"),
                  row_list_widget(panel.list), panel.inspector, NULL);
}
