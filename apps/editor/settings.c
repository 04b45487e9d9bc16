#include "settings.h"

#include "notices.h"
#include "watch.h"

const dp_option *settings_find(const char *name) {
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)) && strcmp(option->name, name) != 0; i++) continue;
    return option;
}

char *settings_title(const char *name) {
    static const char *const SPELLED[][2] = {{"alpha", "Response α"},
                                             {"gamma", "Contrast γ"},
                                             {"pel", "Photic extremum"},
                                             {"fov", "Field of view"},
                                             {"fps", "Frame rate"},
                                             {"ortho", "Parallel"},
                                             {"ortho-height", "View height"},
                                             {"svg", "SVG strokes"},
                                             {"simd", "Instructions"},
                                             {"smooth", "Smoothing"},
                                             {"hidden", "Hidden lines"},
                                             {"iso", "Isometric"},
                                             {"three-quarter", "Three-quarter"},
                                             {"opencl", "OpenCL"},
                                             {"cpu", "CPU"},
                                             {"color", "Colour"},
                                             {"size", "Page size"},
                                             {"um", "µm"},
                                             {"mm", "mm"},
                                             {"cm", "cm"},
                                             {"m", "m"},
                                             {"in", "in"},
                                             {"ft", "ft"}};
    for (size_t i = 0; i < G_N_ELEMENTS(SPELLED); i++)
        if (strcmp(name, SPELLED[i][0]) == 0) return g_strdup(SPELLED[i][1]);
    char *title = g_strdelimit(g_strdup(name), "-", ' ');
    title[0] = g_ascii_toupper(title[0]);
    return title;
}

bool settings_commit(dp_document *document, const char *name, const char *value, change kind) {
    const dp_option *option = settings_find(name);
    dp_options *options = &document->options;
    bool clears = option && option->type == DP_OPTION_TEXT && !*value;
    if (clears) g_clear_pointer((char **)((char *)options + option->offset), free);
    dp_error error;
    if (!(clears || dp_options_set(options, name, value, &error)) || !dp_options_check(options, &error)) {
        notice_error(error.message);
        dp_document_destroy(document);
        announce();
        return false;
    }
    // The usual families depend on the underlay too, but a glance at the shading must not change the lines.
    uint32_t lines = dp_options_lines(&project_document()->options);
    if (strcmp(name, "underlay") == 0 && dp_options_lines(options) != lines) options->lines = lines;
    g_autofree char *title = settings_title(name);
    project_commit(document, title, kind);
    return true;
}

bool settings_set(const char *name, const char *value, change kind) {
    dp_document *document = project_edit();
    if (*value && strcmp(value, "auto") != 0) dp_options_yield_to(&document->options, name);
    return settings_commit(document, name, value, kind);
}

char *settings_text(const dp_options *options, const char *name) {
    char *text = dp_options_get(options, name, 0);
    return text ? text : g_strdup("");
}
