#include "shortcuts.h"

#include "settings.h"
#include "tools.h"
#include "window.h"

// A row without a title is not listed, and one without an action is only listed.
typedef struct shortcut {
    const char *title, *keys, *action;
} shortcut;

static const shortcut DOCUMENTS[] = {{"Open", "<Control>o", "win.open"},
                                     {"Save", "<Control>s", "win.save"},
                                     {"Save as", "<Control><Shift>s", "win.save-as"},
                                     {"Export", "<Control>e", "win.export"},
                                     {"Copy the command line", "<Control><Shift>c", "win.copy-command"},
                                     {"Undo", "<Control>z", "win.undo"},
                                     {"Redo", "<Control><Shift>z", "win.redo"},
                                     {NULL, "<Control>y", "win.redo"},
                                     {"Sidebar", "F9", "win.sidebar"},
                                     {"These shortcuts", "F1", "win.shortcuts"},
                                     {NULL, "<Control>question", "win.shortcuts"},
                                     {"Quit", "<Control>q", "win.quit"},
                                     {NULL, "<Control>w", "win.quit"},
                                     {0}};
static const shortcut VIEWING[] = {{"Fit the model", "f", "win.fit"},
                                   {"Parallel projection", "o", "win.parallel"},
                                   {"Shaded underlay", "u", "win.shaded"},
                                   {"Turn", "Left Right", NULL},
                                   {NULL, "Left", "win.turn(1)"},
                                   {NULL, "Right", "win.turn(-1)"},
                                   {"Tilt", "Up Down", NULL},
                                   {NULL, "Up", "win.tilt(-1)"},
                                   {NULL, "Down", "win.tilt(1)"},
                                   {"Zoom", "plus minus", NULL},
                                   {NULL, "plus|equal|KP_Add", "win.zoom(1)"},
                                   {NULL, "minus|KP_Subtract", "win.zoom(-1)"},
                                   {"Magnify the page", "<Control>plus", "win.magnify(1)"},
                                   {NULL, "<Control>equal", "win.magnify(1)"},
                                   {"Magnify it less", "<Control>minus", "win.magnify(-1)"},
                                   {"The whole page", "<Control>0", "win.magnify(0)"},
                                   {"Standard views", "1...8", NULL},
                                   {0}};
static const shortcut ANNOTATING[] = {{"Smaller or larger brush", "bracketleft bracketright", NULL},
                                      {NULL, "bracketleft", "win.brush(-1)"},
                                      {NULL, "bracketright", "win.brush(1)"},
                                      {"Go to the annotation’s view", "g", "win.visit"},
                                      {"Delete the annotation", "Delete", "win.delete"},
                                      {NULL, "BackSpace", "win.delete"},
                                      {"Cancel, or put the tool down", "Escape", "win.escape"},
                                      {0}};
static const shortcut TIME[] = {{"Play or pause", "space", "win.play"},
                                {"To the start", "Home", "win.rewind"},
                                {"A frame back or on", "comma period", NULL},
                                {NULL, "comma", "win.nudge(-1)"},
                                {NULL, "period", "win.nudge(1)"},
                                {"Set a camera key", "k", "win.set-key"},
                                {"Remove it", "<Shift>k", "win.remove-key"},
                                {"The key before or after", "Page_Up Page_Down", NULL},
                                {NULL, "Page_Up", "win.visit-key(-1)"},
                                {NULL, "Page_Down", "win.visit-key(1)"},
                                {0}};
static const char *const POINTER[][2] = {{"Turn, with any tool", "Right button"},
                                         {"Pan", "Middle button, or Shift"},
                                         {"Zoom", "Wheel, or pinch"},
                                         {"Magnify the page", "Ctrl and wheel"},
                                         {"Turn about a point", "Double click"},
                                         {"Select, with any tool", "Ctrl and click"}};

static void add_shortcut(GtkShortcutController *controller, const char *keys, const char *detailed_action) {
    g_autofree char *action = NULL;
    g_autoptr(GVariant) target = NULL;
    g_action_parse_detailed_name(detailed_action, &action, &target, NULL);
    GtkShortcut *made = gtk_shortcut_new(gtk_shortcut_trigger_parse_string(keys), gtk_named_action_new(action));
    gtk_shortcut_set_arguments(made, target);
    gtk_shortcut_controller_add_shortcut(controller, made);
}

// The window hears a key last, so that letters can still be typed into entries. Arrows belong to the page alone.
void shortcuts_init(void) {
    GtkShortcutController *anywhere = GTK_SHORTCUT_CONTROLLER(gtk_shortcut_controller_new()),
                          *on_page = GTK_SHORTCUT_CONTROLLER(gtk_shortcut_controller_new());
    const shortcut *groups[] = {DOCUMENTS, VIEWING, ANNOTATING, TIME};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        for (const shortcut *row = groups[i]; row->keys; row++) {
            if (!row->action) continue;
            bool paged = g_strv_contains((const char *[]){"Left", "Right", "Up", "Down", "space", NULL}, row->keys);
            add_shortcut(paged ? on_page : anywhere, row->keys, row->action);
        }
    for (size_t i = 0; tool_at(i); i++) {
        g_autofree char *action = g_strconcat("win.tool::", tool_at(i)->name, NULL);
        add_shortcut(anywhere, tool_at(i)->key, action);
    }
    const char *const *views = settings_find("view")->choices;
    for (int i = 0; views[i] && i < 9; i++) {
        g_autofree char *action = g_strconcat("win.view::", views[i], NULL);
        add_shortcut(anywhere, (char[]){(char)('1' + i), '\0'}, action);
    }
    gtk_widget_add_controller(GTK_WIDGET(window_get()), GTK_EVENT_CONTROLLER(anywhere));
    gtk_widget_add_controller(window_part("pages"), GTK_EVENT_CONTROLLER(on_page));
}

static void list_row(GtkWidget *group, const char *title, GtkWidget *keys) {
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "hexpand", TRUE, NULL);
    gtk_box_append(GTK_BOX(group), with_class(box_of(GTK_ORIENTATION_HORIZONTAL, 18, label, keys, NULL), "setting"));
}

static void list_rows(GtkWidget *column, const char *title, const shortcut *rows) {
    gtk_box_append(GTK_BOX(column), heading(title));
    for (const shortcut *row = rows; row->keys; row++)
        if (row->title) list_row(column, row->title, gtk_shortcut_label_new(row->keys));
}

void shortcuts_show(void) {
    GtkWidget *columns[3];
    for (int i = 0; i < 3; i++) columns[i] = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    list_rows(columns[0], "Documents", DOCUMENTS), list_rows(columns[0], "Time", TIME);
    list_rows(columns[1], "Viewing", VIEWING);
    gtk_box_append(GTK_BOX(columns[1]), heading("With the pointer"));
    for (size_t i = 0; i < G_N_ELEMENTS(POINTER); i++)
        list_row(columns[1], POINTER[i][0], with_class(gtk_label_new(POINTER[i][1]), "note"));
    gtk_box_append(GTK_BOX(columns[2]), heading("Tools"));
    for (size_t i = 0; tool_at(i); i++)
        list_row(columns[2], tool_at(i)->title, gtk_shortcut_label_new(tool_at(i)->key));
    list_rows(columns[2], "Annotating", ANNOTATING);
    GtkWidget *sheet =
        with_class(box_of(GTK_ORIENTATION_HORIZONTAL, 40, columns[0], columns[1], columns[2], NULL), "keys");
    GtkWidget *scrolled = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", sheet, "propagate-natural-width", TRUE,
                                       "propagate-natural-height", TRUE, NULL);
    GtkWidget *window =
        g_object_new(GTK_TYPE_WINDOW, "title", "Shortcuts", "titlebar", gtk_header_bar_new(), "transient-for",
                     window_get(), "modal", TRUE, "destroy-with-parent", TRUE, "child", scrolled, NULL);
    GtkEventController *keys = gtk_shortcut_controller_new();
    add_shortcut(GTK_SHORTCUT_CONTROLLER(keys), "Escape", "window.close");
    gtk_widget_add_controller(window, keys);
    gtk_window_present(GTK_WINDOW(window));
}
