// Whole styles: presets, files and text.
#include "base/error.h"
#include "options/values.h"
#include "style/rules.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { VERSION = 1, MOST_RULES = 10000 };

// The files in styles/, in the order of dp_style_names.
static const char *const PRESETS[] = {
#include "presets.inc"
};

const char *dp_style_preset(size_t index) {
    return index < DP_COUNT_OF(PRESETS) ? dp_style_names[index] : NULL;
}

// Takes the value, which may be NULL after a failure.
static dp_style *style_of(json_t *value, const char *name, dp_error *error) {
    dp_json root = dp_json_root(value, name, error);
    dp_style *style = value ? dp_read_style(&root) : NULL;
    json_decref(value);
    return style;
}

static dp_style *load_preset(size_t index, dp_error *error) {
    const char *name = dp_style_names[index];
    dp_style *style = style_of(dp_json_parse(PRESETS[index], strlen(PRESETS[index]), name, error), name, error);
    if (style) style->name = name;
    return style;
}

static bool inherit(const dp_json *at, dp_style *style) {
    unsigned preset;
    if (!dp_json_choice(at, dp_style_names, &preset)) return false;
    const dp_style *base = style->base = load_preset(preset, at->error);
    if (!base) return false;
    style->lines = base->lines, style->seed = base->seed, style->plot = base->plot;
    memcpy(style->ground, base->ground, 3), memcpy(style->highlight_ground, base->highlight_ground, 3);
    return true;
}

static bool read_rules(const dp_json *at, dp_style *style) {
    size_t own = json_array_size(at->value), inherited = style->base ? style->base->rule_count : 0;
    if ((at->value && !json_is_array(at->value)) || own > MOST_RULES)
        return dp_json_refuse(at, "expected a list of at most %d rules, in [ ]", MOST_RULES);
    style->rules = dp_pool_new(&style->pool, dp_rule, inherited + own + 1);
    if (!style->rules) return dp_fail_memory(at->error);
    if (inherited) memcpy(style->rules, style->base->rules, inherited * sizeof(dp_rule));
    style->rule_count = inherited + own;
    for (size_t i = 0; i < own; i++) {
        dp_json item = dp_json_item(at, i);
        if (!dp_read_rule(&item, true, &style->pool, style->rules + inherited + i)) return false;
    }
    return true;
}

static bool read_style(const dp_json *at, dp_style *style) {
    static const char *const KEYS[] = {"format",           "version", "note", "extends", "lines", "ground",
                                       "highlight-ground", "seed",    "plot", "rules",   NULL};
    if (!dp_json_check_format(at, "drypoint-style", VERSION, false) || !dp_json_check_keys(at, KEYS)) return false;
    dp_json note = dp_json_member(at, "note"), base = dp_json_member(at, "extends"),
            lines = dp_json_member(at, "lines"), ground = dp_json_member(at, "ground"),
            toned = dp_json_member(at, "highlight-ground"), seed = dp_json_member(at, "seed"),
            plot = dp_json_member(at, "plot"), rules = dp_json_member(at, "rules");
    const char *text;
    return (!note.value || dp_json_text(&note, &text)) && (!base.value || inherit(&base, style)) &&
           dp_read_families(&lines, &style->lines) && (!ground.value || dp_read_color(&ground, style->ground)) &&
           (!toned.value || dp_read_color(&toned, style->highlight_ground)) &&
           (!seed.value || dp_json_whole(&seed, 0, UINT32_MAX, &style->seed)) &&
           (!plot.value || dp_json_switch(&plot, &style->plot)) && read_rules(&rules, style);
}

dp_style *dp_read_style(const dp_json *at) {
    dp_style *style = malloc(sizeof *style);
    if (!style) return (void)dp_fail_memory(at->error), NULL;
    *style =
        (dp_style){.source = json_incref(at->value),
                   .lines = DP_LINE_BIT(DP_LINE_CONTOUR) | DP_LINE_BIT(DP_LINE_BORDER) | DP_LINE_BIT(DP_LINE_CREASE) |
                            DP_LINE_BIT(DP_LINE_INTERSECTION) | DP_LINE_BIT(DP_LINE_APPARENT_RIDGE),
                   .ground = {255, 255, 255},
                   .highlight_ground = {172, 160, 140}};
    if (read_style(at, style)) return style;
    dp_style_destroy(style);
    return NULL;
}

dp_style *dp_style_load(const char *name_or_path, dp_error *error) {
    char names[256] = "";
    for (size_t i = 0; i < DP_COUNT_OF(PRESETS); i++) {
        if (strcasecmp(name_or_path, dp_style_names[i]) == 0) return load_preset(i, error);
        dp_append(names, sizeof names, "%s, ", dp_style_names[i]);
    }
    if (strpbrk(name_or_path, "./") || access(name_or_path, F_OK) == 0)
        return style_of(dp_json_load(name_or_path, error), name_or_path, error);
    dp_set_error(error, DP_ERROR_OPTION, "invalid style \"%.200s\": expected one of %sor a style file", name_or_path,
                 names);
    return NULL;
}

dp_style *dp_style_parse(const char *json, dp_error *error) {
    return style_of(dp_json_parse(json, strlen(json), "style", error), "style", error);
}

const char *dp_style_name(const dp_style *style) {
    return style->name;
}

char *dp_style_json(const dp_style *style) {
    return dp_json_string(style->source);
}

dp_export dp_style_output(const dp_options *options) {
    dp_export output = options->output;
    if (output.svg == DP_SVG_AUTO && options->style && options->style->plot) output.svg = DP_SVG_PLOT;
    return output;
}

uint32_t dp_style_lines(const dp_style *style) {
    return style->lines;
}

dp_style *dp_style_share(dp_style *style) {
    if (style) atomic_fetch_add(&style->sharers, 1);
    return style;
}

void dp_style_destroy(dp_style *style) {
    if (!style || atomic_fetch_sub(&style->sharers, 1) > 0) return;
    dp_style_destroy(style->base);
    json_decref(style->source);
    dp_pool_free(&style->pool);
    free(style);
}
