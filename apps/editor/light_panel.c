// The list of lights. They are aimed on the page.
#include "lights.h"
#include "panels.h"
#include "watch.h"

typedef struct light_row {
    int index;
    GtkWidget *widget, *title;
    slider *intensity;
} light_row;

static struct {
    GtkWidget *list, *idle;
    GPtrArray *rows; // those beyond the last light are hidden
} panel;

static void set_intensity(double intensity, void *data) {
    const light_row *row = data;
    dp_light light = lights_at(row->index);
    light.intensity = intensity;
    lights_put(row->index, &light, "Light’s intensity", CHANGE_GRADUAL);
}

static void remove_light(const light_row *row) {
    lights_remove(row->index);
}

static void add_row(void) {
    light_row *row = g_new(light_row, 1);
    row->index = (int)panel.rows->len;
    row->intensity = slider_new("Intensity", (slider_range){0, 3, .digits = 2}, set_intensity, row);
    row->widget = labelled("", slider_widget(row->intensity), GTK_ORIENTATION_VERTICAL);
    row->title = gtk_widget_get_first_child(row->widget);
    gtk_box_append(GTK_BOX(row->widget),
                   icon_button("user-trash-symbolic", "Remove this light", G_CALLBACK(remove_light), row));
    gtk_box_append(GTK_BOX(panel.list), row->widget);
    g_ptr_array_add(panel.rows, row);
}

static void refresh(G_GNUC_UNUSED void *data) {
    if (!project_document()) return;
    const dp_options *options = &project_document()->options;
    while (panel.rows->len < options->light_count) add_row();
    for (guint i = 0; i < panel.rows->len; i++) {
        const light_row *row = panel.rows->pdata[i];
        gtk_widget_set_visible(row->widget, i < options->light_count);
        if (i >= options->light_count) continue;
        const dp_light *light = options->lights + i;
        g_autofree char *title = g_strdup_printf("%s %u",
                                                 light->region_radius > 0       ? "Region light"
                                                 : light->kind == DP_LIGHT_HEAD ? "Headlight"
                                                                                : "Light",
                                                 i + 1);
        set_label(row->title, title);
        slider_show(row->intensity, light->intensity);
    }
    gtk_widget_set_visible(panel.idle,
                           !lights_matter() && (options->light_count || options->shading != DP_SHADING_DIFFUSE));
}

GtkWidget *light_panel_new(void) {
    panel.list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0), panel.rows = g_ptr_array_new();
    panel.idle = note("Shading and lights shape only photic extremum lines, isophotes and the underlay.");
    GtkWidget *add = g_object_new(GTK_TYPE_BUTTON, "label", "Add a Light", "action-name", "win.add-light", "halign",
                                  GTK_ALIGN_START, "focus-on-click", FALSE, NULL);
    watch(refresh, NULL);
    return box_of(GTK_ORIENTATION_VERTICAL, 0, panel.list, labelled("", add, GTK_ORIENTATION_VERTICAL), panel.idle,
                  NULL);
}
