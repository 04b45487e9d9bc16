// Small pieces of interface that several parts use.
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

G_GNUC_NULL_TERMINATED GtkWidget *box_of(GtkOrientation orientation, int spacing, ...);
GtkWidget *with_class(GtkWidget *widget, const char *css_class);

// In a vertical list the labels form a column, and the control takes the rest of the row.
GtkWidget *labelled(const char *title, GtkWidget *control, GtkOrientation list);
GtkWidget *heading(const char *title);
GtkWidget *note(const char *text);
GtkWidget *fold(const char *title, GtkWidget *content);
GtkWidget *icon_button(const char *icon, const char *tip, GCallback clicked, void *data);
void describe(GtkWidget *control, const char *label);

// Leaves a label alone that already has the text, which spares a new layout.
void set_label(GtkWidget *label, const char *text);

// Takes `now`, keeps it in `last`, and tells whether that held other text.
bool has_changed(char **last, char *now);

// Calls back when Enter is pressed or the focus leaves.
void on_entered(GtkWidget *entry, GCallback entered, void *data);

typedef struct slider_range {
    double min, max;
    int digits;  // after the point
    bool curved; // more room for small values
    bool bare;   // it does not show its value
} slider_range;

// It belongs to its widget.
typedef struct slider slider;
slider *slider_new(const char *title, slider_range range, void (*moved)(double value, void *data), void *data);
GtkWidget *slider_widget(const slider *of);
void slider_show(slider *of, double value);
