// The sidebar's pages, and the order of the options on the first.
#include "annotate.h"
#include "controls.h"
#include "panels.h"
#include "watch.h"
#include "window.h"

// These stand in the open. Every other row of the table is folded away under its group.
static const char *const PROMINENT[] = {"detail",     "lines",  "shading", "alpha",    "gamma", "coarseness",
                                        "line-width", "hidden", "size",    "underlay", NULL};

static struct {
    GtkWidget *alpha, *gamma, *coarseness;
    uint32_t selected;
} sidebar;

GtkWidget *scrolling(GtkWidget *content) {
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", content, "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand",
                        TRUE, NULL);
}

static GtkWidget *drawing_page(void) {
    sidebar.alpha = control_named("alpha"), sidebar.gamma = control_named("gamma");
    sidebar.coarseness = control_named("coarseness");
    GtkWidget *detail = with_class(control_named("detail"), "foremost");
    g_object_set(gtk_widget_get_first_child(detail), "width-request", -1, "wrap", FALSE, NULL);
    GtkWidget *page =
        box_of(GTK_ORIENTATION_VERTICAL, 0, detail, control_named("lines"), heading("Shading and light"),
               control_named("shading"), sidebar.alpha, sidebar.gamma, sidebar.coarseness, light_panel_new(),
               heading("Style"), style_panel_new(), control_named("line-width"), control_named("hidden"),
               heading("Page"), control_named("size"), control_named("underlay"), heading("More"), NULL);
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++) {
        if (i > 0 && strcmp(option->group, dp_option_at(i - 1)->group) == 0) continue;
        GtkWidget *rows = controls_of_group(option->group, PROMINENT);
        if (rows) gtk_box_append(GTK_BOX(page), fold(option->group, rows));
    }
    return scrolling(with_class(page, "padded"));
}

static void refresh(G_GNUC_UNUSED void *data) {
    if (!project_document()) return;
    dp_shading shading = project_document()->options.shading;
    gtk_widget_set_visible(sidebar.alpha, shading == DP_SHADING_ENHANCED);
    gtk_widget_set_visible(sidebar.gamma, shading == DP_SHADING_ENHANCED);
    gtk_widget_set_visible(sidebar.coarseness, shading == DP_SHADING_EXAGGERATED);
    if (annotate_selected() && annotate_selected() != sidebar.selected)
        gtk_stack_set_visible_child_name(GTK_STACK(window_part("panels")), "annotations");
    sidebar.selected = annotate_selected();
}

void sidebar_init(void) {
    GtkStack *panels = GTK_STACK(window_part("panels"));
    gtk_stack_add_titled(panels, drawing_page(), "drawing", "Drawing");
    gtk_stack_add_titled(panels, object_panel_new(), "objects", "Objects");
    gtk_stack_add_titled(panels, annotation_panel_new(), "annotations", "Annotations");
    watch(refresh, NULL);
}
