// The presets, a style from a file, and the colours of ink and paper.
#include "color_well.h"
#include "live.h"
#include "nib.h"
#include "panels.h"
#include "restyle.h"
#include "samples.h"
#include "settings.h"
#include "watch.h"

enum { COLUMNS = 4 };

static struct {
    GPtrArray *tiles; // the last is for a file
    color_well *ink, *paper;
    dp_style *shown;
} panel;

static void choose_preset(const char *preset) {
    restyle_choose(preset);
}

static void set_ink(const char *color, G_GNUC_UNUSED void *data) {
    g_autofree char *pen = color ? g_strdup_printf("{\"color\": \"%s\"}", color) : NULL;
    restyle_set_pen(NULL, pen, CHANGE_GRADUAL);
}

static void set_paper(const char *color, G_GNUC_UNUSED void *data) {
    restyle_set_paper(color);
}

static void refresh(G_GNUC_UNUSED void *data) {
    if (live_frame())
        color_well_show_usual(panel.ink, &live_frame()->ink), color_well_show_usual(panel.paper, &live_frame()->paper);
    if (!project_document() || project_document()->options.style == panel.shown) return;
    dp_style_destroy(panel.shown);
    panel.shown = dp_style_share(project_document()->options.style);
    g_autofree char *preset = restyle_preset(), *paper = restyle_paper(), *pen = restyle_pen(NULL);
    for (guint i = 0; i < panel.tiles->len; i++)
        (g_strcmp0(dp_style_preset(i), preset) == 0 ? gtk_widget_add_css_class
                                                    : gtk_widget_remove_css_class)(panel.tiles->pdata[i], "chosen");
    g_autoptr(json_t) rule = pen ? json_loads(pen, 0, NULL) : NULL;
    color_well_show(panel.ink, json_string_value(json_object_get(rule, "color")));
    color_well_show(panel.paper, paper);
}

// The sample lies over a frame of a fixed size, and takes no room of its own.
static GtkWidget *add_tile(GtkWidget *grid, GtkWidget *sample, const char *title) {
    GtkWidget *mount = g_object_new(GTK_TYPE_OVERLAY, "width-request", SAMPLE_WIDTH, "height-request", SAMPLE_HEIGHT,
                                    "halign", GTK_ALIGN_CENTER, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(mount), sample);
    GtkWidget *tile = g_object_new(GTK_TYPE_BUTTON, "has-frame", FALSE, "focus-on-click", FALSE, "child",
                                   box_of(GTK_ORIENTATION_VERTICAL, 3, mount, gtk_label_new(title), NULL), NULL);
    int place = (int)panel.tiles->len;
    gtk_grid_attach(GTK_GRID(grid), with_class(tile, "tile"), place % COLUMNS, place / COLUMNS, 1, 1);
    g_ptr_array_add(panel.tiles, tile);
    return tile;
}

GtkWidget *style_panel_new(void) {
    GtkWidget *grid = g_object_new(GTK_TYPE_GRID, "column-homogeneous", TRUE, "margin-bottom", 6, NULL);
    g_autoptr(GPtrArray) pictures = g_ptr_array_new();
    panel.tiles = g_ptr_array_new();
    for (size_t i = 0; dp_style_preset(i); i++) {
        g_autofree char *title = settings_title(dp_style_preset(i));
        g_ptr_array_add(pictures, gtk_picture_new());
        g_signal_connect_swapped(add_tile(grid, pictures->pdata[i], title), "clicked", G_CALLBACK(choose_preset),
                                 (void *)dp_style_preset(i));
    }
    g_object_set(add_tile(grid, gtk_image_new_from_icon_name("document-open-symbolic"), "File…"), "action-name",
                 "win.open-style", NULL);
    samples_draw(pictures);
    panel.ink = color_well_new("Ink colour", false, set_ink, NULL);
    panel.paper = color_well_new("Paper colour", true, set_paper, NULL);
    GtkWidget *wells =
        box_of(GTK_ORIENTATION_HORIZONTAL, 6, color_well_widget(panel.ink), color_well_widget(panel.paper), NULL);
    watch(refresh, NULL);
    return box_of(GTK_ORIENTATION_VERTICAL, 0, grid, labelled("Ink and paper", wells, GTK_ORIENTATION_VERTICAL), NULL);
}
