#include "color_well.h"

#include "watch.h"

#include <math.h>

enum { SWATCHES = 12, SWATCHES_A_ROW = 6 };
static const char *const INKS[SWATCHES] = {"#000000", "#4a4a4a", "#8f8f8f", "#ffffff", "#5b3a1e", "#a4552a",
                                           "#b3261e", "#d98a00", "#2e7d4f", "#14707d", "#1f4fa3", "#6b3fa0"};
static const char *const PAPERS[SWATCHES] = {"#ffffff", "#fbf8f0", "#fdf6e3", "#f1e4c8", "#d9c5a0", "#c4baa8",
                                             "#e9eef2", "#dfe8dc", "#f6e3df", "#14407a", "#2b2b2e", "#000000"};

struct color_well {
    GtkWidget *button, *swatch, *chooser;
    char *color;
    GdkRGBA usual; // clear if it is not known
    void (*chosen)(const char *color, void *data);
    void *data;
};

// A stroke across it stands for the style's own colour, where that is not known.
static void draw_swatch(G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cairo, int width, int height, gpointer data) {
    const color_well *well = data;
    GdkRGBA color = well->usual;
    if (well->color) gdk_rgba_parse(&color, well->color);
    cairo_rectangle(cairo, 0.5, 0.5, width - 1, height - 1);
    gdk_cairo_set_source_rgba(cairo, &color);
    cairo_fill_preserve(cairo);
    if (color.alpha == 0) cairo_move_to(cairo, 0.5, height - 0.5), cairo_line_to(cairo, width - 0.5, 0.5);
    cairo_set_source_rgba(cairo, 0.45, 0.45, 0.45, 0.8);
    cairo_set_line_width(cairo, 1);
    cairo_stroke(cairo);
}

static void choose(color_well *well) {
    if (is_refreshing()) return;
    GdkRGBA color;
    gtk_color_chooser_get_rgba(GTK_COLOR_CHOOSER(well->chooser), &color);
    g_autofree char *text = g_strdup_printf("#%02lx%02lx%02lx", lroundf(color.red * 255), lroundf(color.green * 255),
                                            lroundf(color.blue * 255));
    if (g_strcmp0(text, well->color) != 0) well->chosen(text, well->data);
}

static void reset(color_well *well) {
    gtk_menu_button_popdown(GTK_MENU_BUTTON(well->button));
    well->chosen(NULL, well->data);
}

static void return_to_swatches(color_well *well) {
    g_object_set(well->chooser, "show-editor", FALSE, NULL);
}

// A chooser takes long to build, so that waits until it is wanted.
static void build_popover(GtkMenuButton *button, gpointer data) {
    color_well *well = data;
    if (well->chooser) return;
    GdkRGBA colors[SWATCHES], present;
    const char *const *palette = g_object_get_data(G_OBJECT(button), "palette");
    for (int i = 0; i < SWATCHES; i++) gdk_rgba_parse(colors + i, palette[i]);
    well->chooser = g_object_new(GTK_TYPE_COLOR_CHOOSER_WIDGET, "name", "swatches", "use-alpha", FALSE, NULL);
    GtkColorChooser *chooser = GTK_COLOR_CHOOSER(well->chooser);
    gtk_color_chooser_add_palette(chooser, GTK_ORIENTATION_HORIZONTAL, SWATCHES_A_ROW, SWATCHES, colors);
    if (well->color && gdk_rgba_parse(&present, well->color)) gtk_color_chooser_set_rgba(chooser, &present);
    GtkWidget *own = gtk_button_new_with_label("The Style’s Colour");
    GtkWidget *popover =
        g_object_new(GTK_TYPE_POPOVER, "child", box_of(GTK_ORIENTATION_VERTICAL, 10, well->chooser, own, NULL), NULL);
    g_signal_connect_swapped(chooser, "notify::rgba", G_CALLBACK(choose), well);
    g_signal_connect_swapped(own, "clicked", G_CALLBACK(reset), well);
    g_signal_connect_swapped(popover, "closed", G_CALLBACK(return_to_swatches), well);
    gtk_menu_button_set_popover(button, popover);
}

static void free_well(gpointer well) {
    g_free(((color_well *)well)->color);
    g_free(well);
}

color_well *color_well_new(const char *title, bool paper, void (*chosen)(const char *color, void *data), void *data) {
    color_well *well = g_new(color_well, 1);
    *well = (color_well){.swatch = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", 30, "content-height", 16,
                                                "valign", GTK_ALIGN_CENTER, NULL),
                         .chosen = chosen,
                         .data = data};
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(well->swatch), draw_swatch, well, NULL);
    well->button = g_object_new(GTK_TYPE_MENU_BUTTON, "name", title, "child", well->swatch, "tooltip-text", title,
                                "halign", GTK_ALIGN_START, "focus-on-click", FALSE, NULL);
    describe(with_class(well->button, "well"), title);
    g_object_set_data(G_OBJECT(well->button), "palette", (void *)(paper ? PAPERS : INKS));
    g_object_set_data_full(G_OBJECT(well->button), "well", well, free_well);
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(well->button), build_popover, well, NULL);
    return well;
}

GtkWidget *color_well_widget(const color_well *of) {
    return of->button;
}

void color_well_show(color_well *of, const char *color) {
    if (!has_changed(&of->color, g_strdup(color))) return;
    gtk_widget_queue_draw(of->swatch);
    GdkRGBA parsed = {0, 0, 0, 0};
    if (color) gdk_rgba_parse(&parsed, color);
    if (of->chooser && color && !gtk_widget_get_mapped(of->chooser))
        gtk_color_chooser_set_rgba(GTK_COLOR_CHOOSER(of->chooser), &parsed);
}

void color_well_show_usual(color_well *of, const GdkRGBA *color) {
    if (!gdk_rgba_equal(color, &of->usual)) of->usual = *color, gtk_widget_queue_draw(of->swatch);
}
