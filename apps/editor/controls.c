#include "controls.h"

#include "live.h"
#include "settings.h"
#include "steer.h"
#include "timeline.h"
#include "watch.h"

#include <math.h>

// An option with a wide range gets a slider only if it is listed here, with the useful part. Its entry takes any value.
static const struct {
    const char *name;
    slider_range range;
} USEFUL[] = {{"smooth", {0, 0.03, 4, .curved = true}}, {"alpha", {0, 10, 2, .curved = true}},
              {"gamma", {0, 5, 2, .curved = true}},     {"line-width", {0.2, 5, 2, .curved = true}},
              {"shift-x", {-0.5, 0.5, .digits = 2}},    {"shift-y", {-0.5, 0.5, .digits = 2}},
              {"crease-angle", {0, 180, .digits = 0}},  {"fov", {5, 100, .digits = 0}}};

// The families that show without unfolding.
static const uint32_t USUAL_LINES = DP_LINE_BIT(DP_LINE_CONTOUR) | DP_LINE_BIT(DP_LINE_BORDER) |
                                    DP_LINE_BIT(DP_LINE_CREASE) | DP_LINE_BIT(DP_LINE_APPARENT_RIDGE) |
                                    DP_LINE_BIT(DP_LINE_PEL) | DP_LINE_BIT(DP_LINE_SUGGESTIVE_CONTOUR) |
                                    DP_LINE_BIT(DP_LINE_RIDGE) | DP_LINE_BIT(DP_LINE_VALLEY);

typedef struct control {
    const dp_option *option;
    GtkWidget *row, *widget, *reset, *checks[32];
    slider *slider;
    char *shown, *usual;
} control;

static const void *field_of(const control *c) {
    return (const char *)&project_document()->options + c->option->offset;
}

static bool is_lines(const control *c) {
    return c->option->offset == offsetof(dp_options, lines);
}

static void set(control *c, const char *value, change kind) {
    if (is_refreshing() || !project_document()) return;
    g_autofree char *kept = g_strdup(value);
    g_clear_pointer(&c->shown, g_free); // so that a refused value does not stay on show
    const char *group = c->option->group;
    if (strcmp(group, "Camera") == 0 || strcmp(group, "Pose") == 0) timeline_stop();
    if (strcmp(group, "Camera") == 0 || strcmp(group, "Machine") == 0) kind |= CHANGE_VIEW;
    if (c->option->type == DP_OPTION_VIEW)
        steer_named(c->option->name, kept);
    else if (settings_set(c->option->name, kept, kind) && c->option->offset == offsetof(dp_options, time))
        project_set_playhead(fmax(project_document()->options.time, 0));
}

static void reset(control *c) {
    set(c, c->usual, CHANGE_STEP);
}

static void on_switch(control *c) {
    set(c, gtk_switch_get_active(GTK_SWITCH(c->widget)) ? "on" : "off", CHANGE_STEP);
}

static void on_choice(control *c) {
    set(c, c->option->choices[gtk_drop_down_get_selected(GTK_DROP_DOWN(c->widget))], CHANGE_STEP);
}

static void on_check(control *c) {
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; c->option->choices[i]; i++)
        if (gtk_check_button_get_active(GTK_CHECK_BUTTON(c->checks[i])))
            g_string_append_printf(list, "%s%s", list->len ? "," : "", c->option->choices[i]);
    set(c, list->len ? list->str : c->usual, CHANGE_STEP);
}

static void on_entry(control *c) {
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(c->widget))));
    // In a lone number, a comma can only be a decimal one.
    if (c->option->type == DP_OPTION_NUMBER) g_strdelimit(text, ",", '.');
    if (c->shown && strcmp(text, c->shown) != 0) set(c, *text ? text : c->usual, CHANGE_STEP);
}

static void on_slider(double value, void *c) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    set(c, g_ascii_formatd(text, sizeof text, "%.12g", value), CHANGE_GRADUAL);
}

static void on_suggestion(GtkButton *button, control *c) {
    gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(GTK_WIDGET(button), GTK_TYPE_POPOVER)));
    set(c, gtk_button_get_label(button), CHANGE_STEP);
}

static GtkWidget *build_switch(control *c) {
    c->widget = g_object_new(GTK_TYPE_SWITCH, "halign", GTK_ALIGN_START, "focus-on-click", FALSE, NULL);
    g_signal_connect_swapped(c->widget, "notify::active", G_CALLBACK(on_switch), c);
    return c->widget;
}

static GtkWidget *build_choice(control *c) {
    GtkStringList *titles = gtk_string_list_new(NULL);
    for (size_t i = 0; c->option->choices[i]; i++) gtk_string_list_take(titles, settings_title(c->option->choices[i]));
    c->widget = gtk_drop_down_new(G_LIST_MODEL(titles), NULL);
    g_signal_connect_swapped(c->widget, "notify::selected", G_CALLBACK(on_choice), c);
    return c->widget;
}

static GtkWidget *build_checks(control *c) {
    GtkWidget *grids[2];
    int counts[2] = {0};
    for (int i = 0; i < 2; i++) grids[i] = g_object_new(GTK_TYPE_GRID, "column-homogeneous", TRUE, NULL);
    for (size_t i = 0; c->option->choices[i]; i++) {
        g_autofree char *title = settings_title(c->option->choices[i]);
        int rare = is_lines(c) && !(USUAL_LINES >> i & 1), place = counts[rare]++;
        c->checks[i] = g_object_new(GTK_TYPE_CHECK_BUTTON, "label", title, "focus-on-click", FALSE, NULL);
        g_signal_connect_swapped(c->checks[i], "toggled", G_CALLBACK(on_check), c);
        gtk_grid_attach(GTK_GRID(grids[rare]), c->checks[i], place % 2, place / 2, 1, 1);
    }
    GtkWidget *more = fold("More families", grids[1]);
    gtk_widget_set_visible(more, counts[1] > 0);
    return c->widget = box_of(GTK_ORIENTATION_VERTICAL, 2, grids[0], more, NULL);
}

static void add_suggestion(control *c, GtkWidget *grid, const char *value, int column, int row) {
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", value, "has-frame", FALSE, NULL);
    g_signal_connect(button, "clicked", G_CALLBACK(on_suggestion), c);
    gtk_grid_attach(GTK_GRID(grid), button, column, row, 1, 1);
}

static GtkWidget *build_suggestions(control *c) {
    static const char *const SCREENS[] = {"1920x1080", "1080x1920", "1080x1080", "1440x1080", "3840x2160", NULL};
    GtkWidget *grid = gtk_grid_new();
    bool page = c->option->type == DP_OPTION_PAGE;
    for (int i = 0; page && SCREENS[i]; i++) add_suggestion(c, grid, SCREENS[i], 0, i);
    for (int i = 0; c->option->choices[i]; i++) {
        g_autofree char *turned = g_strconcat(c->option->choices[i], "-landscape", NULL);
        add_suggestion(c, grid, c->option->choices[i], 1, i);
        if (page) add_suggestion(c, grid, turned, 2, i);
    }
    return g_object_new(GTK_TYPE_MENU_BUTTON, "popover", g_object_new(GTK_TYPE_POPOVER, "child", grid, NULL), NULL);
}

static bool find_range(const dp_option *option, slider_range *range) {
    bool whole = option->type == DP_OPTION_INTEGER;
    double span = option->max - option->min;
    bool slides = (whole || option->type == DP_OPTION_NUMBER) && span > 0 && span <= (whole ? 100 : 2);
    *range = (slider_range){option->min, option->max, .digits = whole ? 0 : 2};
    for (size_t i = 0; i < G_N_ELEMENTS(USEFUL); i++)
        if (strcmp(option->name, USEFUL[i].name) == 0) *range = USEFUL[i].range, slides = true;
    range->bare = true;
    return slides;
}

// Whatever the type, an entry takes what the flag takes.
static GtkWidget *build_entry(control *c, const char *title) {
    const dp_option *option = c->option;
    slider_range range;
    bool slides = find_range(option, &range), suggests = option->choices && option->type != DP_OPTION_PER_CHOICE;
    c->widget = g_object_new(GTK_TYPE_ENTRY, "width-chars", 5, "max-width-chars", 5, "hexpand", !slides,
                             "placeholder-text", slides ? NULL : option->placeholder, NULL);
    on_entered(c->widget, G_CALLBACK(on_entry), c);
    if (suggests)
        return with_class(box_of(GTK_ORIENTATION_HORIZONTAL, 0, c->widget, build_suggestions(c), NULL), "linked");
    if (!slides) return c->widget;
    c->slider = slider_new(title, range, on_slider, c);
    return box_of(GTK_ORIENTATION_HORIZONTAL, 0, slider_widget(c->slider), c->widget, NULL);
}

static void show_value(control *c) {
    const void *field = field_of(c);
    if (c->option->type == DP_OPTION_SWITCH) return gtk_switch_set_active(GTK_SWITCH(c->widget), *(const bool *)field);
    if (c->option->type == DP_OPTION_CHOICE)
        return gtk_drop_down_set_selected(GTK_DROP_DOWN(c->widget), *(const unsigned *)field);
    gtk_editable_set_text(GTK_EDITABLE(c->widget), c->shown);
    if (c->slider)
        slider_show(c->slider, c->option->type == DP_OPTION_INTEGER ? *(const int *)field : *(const double *)field);
}

static void show_checks(control *c) {
    uint32_t bits = is_lines(c) ? dp_options_lines(&project_document()->options) : *(const uint32_t *)field_of(c);
    for (size_t i = 0; c->option->choices[i]; i++)
        gtk_check_button_set_active(GTK_CHECK_BUTTON(c->checks[i]), bits >> i & 1);
}

static void refresh(void *data) {
    control *c = data;
    if (!project_document() || !gtk_widget_get_mapped(c->row)) return;
    const dp_options *options = &project_document()->options;
    bool overruled = c->option->type == DP_OPTION_VIEW && (!isnan(options->eye[0]) || options->camera);
    bool changed = has_changed(&c->shown, overruled ? g_strdup("") : settings_text(options, c->option->name));
    if (c->option->type == DP_OPTION_CHOICES)
        show_checks(c);
    else if (changed)
        show_value(c);
    bool unusual = strcmp(c->shown, c->usual) != 0;
    gtk_widget_set_opacity(c->reset, unusual);
    gtk_widget_set_sensitive(c->reset, unusual);
}

GtkWidget *control_new(const dp_option *option) {
    control *c = g_new0(control, 1);
    dp_options usual = dp_options_default();
    c->option = option, c->usual = settings_text(&usual, option->name);
    dp_options_free(&usual);
    g_autofree char *title = settings_title(option->name);
    c->reset = icon_button("edit-undo-symbolic", "Back to the default", G_CALLBACK(reset), c);
    if (option->type == DP_OPTION_CHOICES) {
        GtkWidget *top =
            box_of(GTK_ORIENTATION_HORIZONTAL, 0, g_object_new(GTK_TYPE_BOX, "hexpand", TRUE, NULL), c->reset, NULL);
        gtk_box_prepend(GTK_BOX(top), heading(title));
        c->row = box_of(GTK_ORIENTATION_VERTICAL, 0, top, build_checks(c), NULL);
    } else {
        c->row = labelled(title,
                          option->type == DP_OPTION_SWITCH   ? build_switch(c)
                          : option->type == DP_OPTION_CHOICE ? build_choice(c)
                                                             : build_entry(c, title),
                          GTK_ORIENTATION_VERTICAL);
        gtk_box_append(GTK_BOX(c->row), c->reset);
        char accepts[512];
        dp_option_describe(option, accepts, sizeof accepts);
        g_autofree char *tip = g_strdup_printf("%s\n\n--%s: %s", option->help, option->name, accepts);
        gtk_widget_set_tooltip_text(gtk_widget_get_first_child(c->row), tip);
    }
    g_autofree char *name = g_strconcat("--", option->name, NULL);
    gtk_widget_set_name(c->widget, name);
    describe(c->widget, title);
    g_signal_connect(c->row, "map", G_CALLBACK(announce), NULL);
    watch(refresh, c);
    return c->row;
}

GtkWidget *control_named(const char *name) {
    return control_new(settings_find(name));
}

GtkWidget *controls_of_group(const char *group, const char *const *except) {
    GtkWidget *box = NULL;
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++) {
        if (strcmp(option->group, group) != 0 || (except && g_strv_contains(except, option->name)) ||
            option->type == DP_OPTION_LIGHT || option->type == DP_OPTION_STYLE)
            continue;
        if (!box) box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
        gtk_box_append(GTK_BOX(box), control_new(option));
    }
    return box;
}
