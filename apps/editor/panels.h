// The parts of the sidebar.
#pragma once

#include "widgets.h"

void sidebar_init(void);

GtkWidget *style_panel_new(void);
GtkWidget *light_panel_new(void);
GtkWidget *object_panel_new(void);
GtkWidget *annotation_panel_new(void);

// Selects the object at a place on the page. False if the list of objects is not on show.
bool object_panel_pick(double x, double y);

GtkWidget *scrolling(GtkWidget *content);

// A list of any length, of which only the rows on show have widgets. `build` makes an empty row, and `show` fills it in
// after every change.
typedef struct row_list row_list;
row_list *row_list_new(GtkWidget *(*build)(GtkListItem *item), void (*show)(GtkWidget *row, guint index),
                       void (*selected)(guint index));
GtkWidget *row_list_widget(const row_list *list);
void row_list_show(row_list *list, guint count, guint selected);
