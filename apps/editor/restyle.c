#include "restyle.h"

#include "nib.h"
#include "notices.h"

static const char NOTE[] = "Set in the editor";

// A preset is extended and not copied, which keeps documents short.
static json_t *source_of(const dp_style *style) {
    if (dp_style_name(style)) return json_pack("{s:s}", "extends", dp_style_name(style));
    g_autofree char *text = dp_style_json(style);
    return json_loads(text, 0, NULL);
}

static json_t *present_source(void) {
    return source_of(project_document()->options.style);
}

static bool is_own(json_t *rule) {
    return g_strcmp0(json_string_value(json_object_get(rule, "note")), NOTE) == 0;
}

static json_t *rules_in(json_t *source) {
    if (!json_object_get(source, "rules")) json_object_set_new(source, "rules", json_array());
    return json_object_get(source, "rules");
}

static const char *preset_of(json_t *source) {
    json_t *rules = rules_in(source);
    for (size_t i = 0; i < json_array_size(rules); i++)
        if (!is_own(json_array_get(rules, i))) return NULL;
    size_t known = 2 + (json_object_get(source, "ground") != NULL);
    return json_object_size(source) == known ? json_string_value(json_object_get(source, "extends")) : NULL;
}

static void commit(json_t *source, const char *step_name, change kind) {
    const char *preset = preset_of(source);
    bool plain = preset && !json_array_size(rules_in(source)) && !json_object_get(source, "ground");
    g_autofree char *text = json_dumps(source, 0);
    dp_error error;
    dp_style *style = plain ? dp_style_load(preset, &error) : dp_style_parse(text, &error);
    if (!style) return notice_error(error.message);
    dp_document *document = project_edit();
    dp_style_destroy(document->options.style);
    document->options.style = style;
    project_commit(document, step_name, kind);
}

char *restyle_preset(void) {
    g_autoptr(json_t) source = present_source();
    return g_strdup(preset_of(source));
}

void restyle_choose(const char *preset_or_path) {
    dp_error error;
    dp_style *chosen = dp_style_load(preset_or_path, &error);
    if (!chosen) return notice_error(error.message);
    g_autoptr(json_t) old = present_source();
    g_autoptr(json_t) source = source_of(chosen);
    if (dp_style_name(chosen) && preset_of(old) && json_object_get(old, "ground"))
        json_object_set(source, "ground", json_object_get(old, "ground"));
    dp_style_destroy(chosen);
    for (size_t i = 0; i < json_array_size(rules_in(old)); i++)
        if (is_own(json_array_get(rules_in(old), i)))
            json_array_append(rules_in(source), json_array_get(rules_in(old), i));
    commit(source, "Style", CHANGE_STEP);
}

// The number of rules if there is none.
static size_t find_rule(json_t *rules, const char *object) {
    size_t i = 0;
    for (json_t *rule; (rule = json_array_get(rules, i)); i++)
        if (is_own(rule) &&
            g_strcmp0(json_string_value(json_object_get(json_object_get(rule, "select"), "object")), object) == 0)
            break;
    return i;
}

char *restyle_pen(const char *object) {
    g_autoptr(json_t) source = present_source();
    json_t *rule = json_array_get(rules_in(source), find_rule(rules_in(source), object));
    json_object_del(rule, "note"), json_object_del(rule, "select");
    return rule ? json_dumps(rule, JSON_REAL_PRECISION(15)) : NULL;
}

void restyle_set_pen(const char *object, const char *pen, change kind) {
    g_autoptr(json_t) source = present_source();
    json_t *rules = rules_in(source);
    json_array_remove(rules, find_rule(rules, object));
    if (pen) {
        json_t *rule = json_pack("{s:s}", "note", NOTE);
        if (object) json_object_set_new(rule, "select", json_pack("{s:s}", "object", object));
        json_object_update_new(rule, json_loads(pen, 0, NULL));
        // The rule for every line must not undo those for objects.
        size_t place = object ? json_array_size(rules) : 0;
        while (place < json_array_size(rules) && !is_own(json_array_get(rules, place))) place++;
        json_array_insert_new(rules, place, rule);
    }
    commit(source, object ? "Restyle object" : "Ink", kind);
}

char *restyle_paper(void) {
    g_autoptr(json_t) source = present_source();
    return g_strdup(json_string_value(json_object_get(source, "ground")));
}

void restyle_set_paper(const char *color) {
    g_autoptr(json_t) source = present_source();
    if (color)
        json_object_set_new(source, "ground", json_string(color));
    else
        json_object_del(source, "ground");
    commit(source, "Paper", CHANGE_GRADUAL);
}
