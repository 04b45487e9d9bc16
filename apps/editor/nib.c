#include "nib.h"

#include "color_well.h"
#include "watch.h"

static const double USUAL_WIDTH = 2;

static const struct {
    const char *title, *json;
} TEXTURES[] = {{"As the style", "null"},
                {"Solid", "\"solid\""},
                {"Dashed", "{\"dashes\": [14, 12]}"},
                {"Dotted", "{\"dashes\": [1, 10]}"},
                {"Dash and dot", "{\"dashes\": [20, 9, 1, 9]}"},
                {"Pencil", "{\"grain\": 0.65}"},
                {"Brush", "{\"bristles\": 0.7}"}};

enum { COLOR, WIDTH, TEXTURE, WEIGHT, DETAIL, SMOOTH, ROWS };

struct nib_editor {
    GtkWidget *box, *rows[ROWS], *texture;
    color_well *color;
    slider *sliders[ROWS];
    const char *width_key;
    char *pen;
    double amount;
    void (*changed)(const nib *now, bool gradual);
};

static json_t *parsed(const char *pen) {
    json_t *rule = pen ? json_loads(pen, 0, NULL) : NULL;
    return rule ? rule : json_object();
}

GdkRGBA nib_color(const nib *of) {
    g_autoptr(json_t) rule = parsed(of->pen);
    const char *text = json_string_value(json_object_get(rule, "color"));
    GdkRGBA color = {0, 0, 0, 1};
    if (text) gdk_rgba_parse(&color, text);
    return color;
}

static double number_in(json_t *rule, const char *key, double otherwise) {
    json_t *value = json_object_get(rule, key);
    return json_is_number(value) ? json_number_value(value) : otherwise;
}

double nib_width(const nib *of) {
    g_autoptr(json_t) rule = parsed(of->pen);
    return number_in(rule, "width", USUAL_WIDTH * (of->amount > 0 ? of->amount : 1));
}

// Takes the value. Without one, the key goes.
static void set_key(nib_editor *editor, const char *key, json_t *value, bool gradual) {
    g_autoptr(json_t) rule = parsed(editor->pen);
    if (value && !json_is_null(value))
        json_object_set_new(rule, key, value);
    else
        json_object_del(rule, key);
    g_autofree char *pen = json_object_size(rule) ? json_dumps(rule, JSON_REAL_PRECISION(15)) : NULL;
    editor->changed(&(nib){pen, editor->amount}, gradual);
}

static void set_color(const char *color, void *editor) {
    set_key(editor, "color", json_string(color), true);
}

static void set_width(double width, void *data) {
    nib_editor *editor = data;
    set_key(editor, editor->width_key, json_real(width), true);
}

static json_t *texture_at(guint index) {
    return json_loads(TEXTURES[index].json, JSON_DECODE_ANY, NULL);
}

static void set_texture(nib_editor *editor) {
    guint index = gtk_drop_down_get_selected(GTK_DROP_DOWN(editor->texture));
    if (!is_refreshing() && index < G_N_ELEMENTS(TEXTURES)) set_key(editor, "texture", texture_at(index), false);
}

static void set_amount(double amount, void *data) {
    nib_editor *editor = data;
    editor->changed(&(nib){editor->pen, amount}, true);
}

static void add_row(nib_editor *editor, int row, const char *title, GtkWidget *control) {
    editor->rows[row] = labelled(title, control, gtk_orientable_get_orientation(GTK_ORIENTABLE(editor->box)));
    gtk_box_append(GTK_BOX(editor->box), editor->rows[row]);
}

static void add_slider(nib_editor *editor, int row, const char *title, slider_range range) {
    editor->sliders[row] = slider_new(title, range, row == WIDTH ? set_width : set_amount, editor);
    add_row(editor, row, title, slider_widget(editor->sliders[row]));
}

nib_editor *nib_editor_new(GtkOrientation orientation, const char *width_key,
                           void (*changed)(const nib *now, bool gradual)) {
    nib_editor *editor = g_new(nib_editor, 1);
    *editor = (nib_editor){gtk_box_new(orientation, orientation == GTK_ORIENTATION_VERTICAL ? 0 : 12),
                           .width_key = width_key, .changed = changed};
    editor->color = color_well_new("Pen colour", false, set_color, editor);
    add_row(editor, COLOR, "Colour", color_well_widget(editor->color));
    bool absolute = strcmp(width_key, "width") == 0;
    add_slider(editor, WIDTH, absolute ? "Width" : "Weight", (slider_range){0.2, absolute ? 30 : 5, 1, .curved = true});
    const char *titles[G_N_ELEMENTS(TEXTURES) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(TEXTURES); i++) titles[i] = TEXTURES[i].title;
    editor->texture = gtk_drop_down_new_from_strings(titles);
    g_signal_connect_swapped(editor->texture, "notify::selected", G_CALLBACK(set_texture), editor);
    add_row(editor, TEXTURE, "Texture", editor->texture);
    add_slider(editor, WEIGHT, "Times as wide", (slider_range){0.2, 6, 1, .curved = true});
    add_slider(editor, DETAIL, "Less or more", (slider_range){-1, 1, .digits = 1});
    add_slider(editor, SMOOTH, "Sharp or smooth", (slider_range){-1, 1, .digits = 1});
    return editor;
}

GtkWidget *nib_editor_widget(const nib_editor *of) {
    return of->box;
}

static void show_pen(nib_editor *editor) {
    g_autoptr(json_t) rule = parsed(editor->pen);
    color_well_show(editor->color, json_string_value(json_object_get(rule, "color")));
    double usual = strcmp(editor->width_key, "width") == 0 ? USUAL_WIDTH : 1;
    slider_show(editor->sliders[WIDTH], number_in(rule, editor->width_key, usual));
    guint chosen = 0;
    for (guint i = 1; i < G_N_ELEMENTS(TEXTURES); i++) {
        g_autoptr(json_t) texture = texture_at(i);
        if (json_equal(texture, json_object_get(rule, "texture"))) chosen = i;
    }
    gtk_drop_down_set_selected(GTK_DROP_DOWN(editor->texture), chosen);
}

void nib_editor_show(nib_editor *of, dp_annotation_kind kind, const nib *shown) {
    bool draws = kind == DP_ANNOTATION_RESTYLE || kind == DP_ANNOTATION_LINE;
    int amount = kind == DP_ANNOTATION_EMPHASIZE ? WEIGHT
                 : kind == DP_ANNOTATION_DETAIL  ? DETAIL
                 : kind == DP_ANNOTATION_SMOOTH  ? SMOOTH
                                                 : ROWS;
    for (int row = 0; row < ROWS; row++) gtk_widget_set_visible(of->rows[row], row <= TEXTURE ? draws : row == amount);
    of->amount = shown->amount;
    if (amount != ROWS) slider_show(of->sliders[amount], shown->amount);
    if (has_changed(&of->pen, g_strdup(shown->pen)) || !of->pen) show_pen(of);
}
