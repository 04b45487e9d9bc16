#include "tools.h"

#include "watch.h"
#include "widgets.h"
#include "window.h"

enum { LEAST_RADIUS = 4, MOST_RADIUS = 160 };

static tool tools[] = {
    {"turn", "Turn", "v", "Drag to turn, Shift-drag to pan, scroll to zoom. Click an annotation to select it.",
     .role = TOOL_TURNS},
    {"restyle", "Restyle", "b", "Trace or tap a line to redraw it with this pen.", TOOL_ANNOTATES,
     DP_ANNOTATION_RESTYLE, "Restyled line", .radius = 14},
    {"emphasize",
     "Weight",
     "w",
     "Trace or tap a line to make it heavier or lighter.",
     TOOL_ANNOTATES,
     DP_ANNOTATION_EMPHASIZE,
     "Weighted line",
     {.amount = 2},
     14},
    {"erase", "Erase", "e", "Trace or tap a line to erase it.", TOOL_ANNOTATES, DP_ANNOTATION_ERASE, "Erased line",
     .radius = 12},
    {"line", "Draw", "p", "Draw a line of your own on the model.", TOOL_ANNOTATES, DP_ANNOTATION_LINE, "Drawn line",
     .radius = 0},
    {"detail",
     "Detail",
     "d",
     "Paint where you want more lines, or fewer.",
     TOOL_ANNOTATES,
     DP_ANNOTATION_DETAIL,
     "Detail",
     {.amount = 0.8},
     36},
    {"smooth",
     "Smooth",
     "s",
     "Paint where the surface should be smoother, or sharper.",
     TOOL_ANNOTATES,
     DP_ANNOTATION_SMOOTH,
     "Smoothing",
     {.amount = 0.8},
     36},
    {"light", "Light", "l", "Drag a lamp to aim it. Drag outwards on the model to light a region by itself.",
     .role = TOOL_LIGHTS},
};

static struct {
    tool *current;
    nib_editor *editor;
    slider *size;
    GtkWidget *size_row;
} bar = {.current = tools};

const tool *tool_at(size_t index) {
    return index < G_N_ELEMENTS(tools) ? tools + index : NULL;
}

const tool *tool_current(void) {
    return bar.current;
}

const tool *tool_for(dp_annotation_kind kind) {
    const tool *each = tools;
    while (each->role != TOOL_ANNOTATES || each->kind != kind) each++;
    return each;
}

void tool_choose(const char *name) {
    for (tool *each = tools; each < tools + G_N_ELEMENTS(tools); each++)
        if (strcmp(each->name, name) == 0) bar.current = each;
    announce();
}

static void set_radius(double radius, G_GNUC_UNUSED void *data) {
    if (bar.current->radius > 0) bar.current->radius = CLAMP(radius, LEAST_RADIUS, MOST_RADIUS);
    announce();
}

void tool_resize(double factor) {
    set_radius(bar.current->radius * factor, NULL);
}

static void set_nib(const nib *changed, G_GNUC_UNUSED bool gradual) {
    char *pen = g_strdup(changed->pen);
    g_free((char *)bar.current->nib.pen);
    bar.current->nib = (nib){pen, changed->amount};
    announce();
}

static void refresh(G_GNUC_UNUSED void *data) {
    const tool *current = bar.current;
    bool annotates = current->role == TOOL_ANNOTATES;
    gtk_widget_set_visible(nib_editor_widget(bar.editor), annotates && current->kind != DP_ANNOTATION_ERASE);
    gtk_widget_set_visible(bar.size_row, annotates && is_broad(current->kind));
    if (annotates) nib_editor_show(bar.editor, current->kind, &current->nib);
    if (current->radius > 0) slider_show(bar.size, current->radius);
    set_label(window_part("hint"), current->hint);
}

static GtkWidget *button_for(const tool *each) {
    g_autofree char *icon = g_strdup_printf("drypoint-%s-symbolic", each->name),
                    *tip = g_strdup_printf("%s (%c)", each->hint, g_ascii_toupper(each->key[0])),
                    *name = g_strconcat("tool-", each->name, NULL);
    GtkWidget *content =
        box_of(GTK_ORIENTATION_VERTICAL, 3, g_object_new(GTK_TYPE_IMAGE, "icon-name", icon, "pixel-size", 24, NULL),
               gtk_label_new(each->title), NULL);
    return g_object_new(GTK_TYPE_TOGGLE_BUTTON, "name", name, "child", content, "has-frame", FALSE, "focus-on-click",
                        FALSE, "tooltip-text", tip, "action-name", "win.tool", "action-target",
                        g_variant_new_string(each->name), NULL);
}

void tools_init(void) {
    for (tool *each = tools; each < tools + G_N_ELEMENTS(tools); each++) {
        if (each->role == TOOL_ANNOTATES && each->kind == DP_ANNOTATION_RESTYLE)
            each->nib.pen = g_strdup("{\"color\": \"#b3261e\", \"width\": 5}");
        if (each->role == TOOL_ANNOTATES && each->kind == DP_ANNOTATION_LINE)
            each->nib.pen = g_strdup("{\"width\": 2.5, \"taper\": 20, \"tip\": 0.2}");
        gtk_box_append(GTK_BOX(window_part("rail")), button_for(each));
    }
    bar.editor = nib_editor_new(GTK_ORIENTATION_HORIZONTAL, "width", set_nib);
    bar.size = slider_new("Size", (slider_range){LEAST_RADIUS, MOST_RADIUS, 0, .curved = true}, set_radius, NULL);
    bar.size_row = labelled("Size", slider_widget(bar.size), GTK_ORIENTATION_HORIZONTAL);
    GtkBox *settings = GTK_BOX(window_part("tool_settings"));
    gtk_box_append(settings, nib_editor_widget(bar.editor));
    gtk_box_append(settings, bar.size_row);
    watch(refresh, NULL);
}
