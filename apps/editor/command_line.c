#include "command_line.h"

#include <math.h>

bool command_line_needs_file(const dp_document *document, bool film) {
    const dp_style *style = document->options.style;
    return dp_annotations_count(document->annotations) || (style && !dp_style_name(style)) ||
           (film && document->keyframe_count);
}

static void add_word(GString *line, const char *word) {
    static const char PLAIN[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_";
    g_autofree char *quoted = *word && !word[strspn(word, PLAIN)] ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(line, " %s", quoted);
}

static void add_flag(GString *line, const char *name, const char *value) {
    g_string_append_printf(line, " --%s", name);
    add_word(line, value);
}

static void add_option(GString *line, const dp_option *option, const dp_options *options, const dp_options *base) {
    bool overruled = option->type == DP_OPTION_VIEW && !isnan(options->eye[0]);
    if (overruled || strcmp(option->group, "Machine") == 0) return;
    for (size_t i = 0; i < (option->type == DP_OPTION_LIGHT ? options->light_count : 1); i++) {
        g_autofree char *value = dp_options_get(options, option->name, i),
                        *usual = dp_options_get(base, option->name, i);
        if (!value || g_strcmp0(value, usual) == 0) continue;
        if (option->type == DP_OPTION_SWITCH)
            g_string_append_printf(line, " --%s%s", strcmp(value, "on") == 0 ? "" : "no-", option->name);
        else
            add_flag(line, option->name, value);
    }
}

static void add_inputs(GString *line, const dp_document *document) {
    const dp_selection *selection = &document->selection;
    for (size_t i = 0; i < document->model_count; i++) add_word(line, document->models[i].path);
    for (size_t i = 0; i < selection->only_count; i++) add_flag(line, "only", selection->only[i]);
    for (size_t i = 0; i < selection->hide_count; i++) add_flag(line, "hide", selection->hide[i]);
    if (document->scalars) add_flag(line, "scalars", document->scalars);
}

char *command_line(const dp_document *document, bool film, const dp_document *saved, const char *path,
                   const char *output) {
    GString *line = g_string_new(film ? "drypoint animate" : "drypoint draw");
    bool filed = command_line_needs_file(document, film);
    dp_options usual = dp_options_default();
    if (document->scalars) usual.shading = DP_SHADING_SCALAR;
    filed ? add_word(line, path) : add_inputs(line, document);
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++)
        add_option(line, option, &document->options, filed ? &saved->options : &usual);
    dp_options_free(&usual);
    g_string_append(line, " -o");
    add_word(line, output);
    return g_string_free(line, FALSE);
}
