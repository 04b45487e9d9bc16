#include "arguments.h"

#include "settings.h"

#include <stdio.h>

typedef struct parser {
    arguments parsed;
    dp_options checked;
} parser;

static gboolean take_option(const char *flag, const char *value, gpointer data, GError **fault) {
    parser *p = data;
    const char *name = flag + strlen("--");
    if (!value) value = settings_find(name) ? "on" : "off";
    if (!settings_find(name)) name += strlen("no-");
    dp_error error;
    if (!dp_options_set(&p->checked, name, value, &error)) {
        g_set_error_literal(fault, G_OPTION_ERROR,
                            error.status == DP_ERROR_OPTION ? G_OPTION_ERROR_BAD_VALUE : G_OPTION_ERROR_FAILED,
                            error.message);
        return FALSE;
    }
    g_ptr_array_add(p->parsed.request->settings, g_strdup(name));
    g_ptr_array_add(p->parsed.request->settings, g_strdup(value));
    return TRUE;
}

static gboolean take_object(const char *flag, const char *value, gpointer data, G_GNUC_UNUSED GError **fault) {
    request *wanted = ((parser *)data)->parsed.request;
    g_ptr_array_add(strcmp(flag, "--only") == 0 ? wanted->only : wanted->hide, g_strdup(value));
    return TRUE;
}

static void add_entry(GOptionGroup *group, GOptionEntry entry) {
    g_option_group_add_entries(group, (GOptionEntry[]){entry, {0}});
}

// Values are taken as bytes, whatever the locale.
static void add_table(GOptionGroup *group) {
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++) {
        bool bare = option->type == DP_OPTION_SWITCH;
        GOptionEntry entry = {option->name,          0,           bare ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME,
                              G_OPTION_ARG_CALLBACK, take_option, option->help,
                              option->placeholder};
        add_entry(group, entry);
        g_autofree char *opposite = g_strconcat("no-", option->name, NULL);
        entry.long_name = g_intern_string(opposite), entry.flags |= G_OPTION_FLAG_HIDDEN;
        if (bare) add_entry(group, entry);
    }
}

static void G_GNUC_NORETURN refuse(int status, const char *message) {
    fprintf(stderr, "drypoint: %s\n", message);
    exit(status);
}

arguments parse_arguments(char **words) {
    static parser p;
    p = (parser){{.request = request_new()}, dp_options_default()};
    g_auto(GStrv) paths = NULL;
    GOptionEntry own[] = {
        {"only", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_object,
         "Show only this object; repeat it for more.", "NAME"},
        {"hide", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_object, "Leave out this object.", "NAME"},
        {"scalars", 0, 0, G_OPTION_ARG_FILENAME, &p.parsed.request->scalars,
         "A text file with one number for each vertex.", "FILE"},
        {"time-frames", 0, 0, G_OPTION_ARG_INT, &p.parsed.timed_frames,
         "Orbit the model in N frames, print their times as JSON, and quit.", "N"},
        {"report", 0, 0, G_OPTION_ARG_FILENAME, &p.parsed.report,
         "Keep the window's state in this JSON file, for scripts that drive it.", "FILE"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, NULL, "[MODEL...|DOCUMENT]"},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    GOptionGroup *group = g_option_group_new("", "", "", &p, NULL);
    g_option_group_add_entries(group, own);
    add_table(group);
    g_option_context_set_main_group(context, group);
    g_option_context_set_summary(context, "Turn a model, draw on it, and watch the strokes follow.");
    g_auto(GStrv) left = g_strdupv(words);
    g_autoptr(GError) fault = NULL;
    dp_error error;
    if (!g_option_context_parse_strv(context, &left, &fault))
        refuse(fault->code == G_OPTION_ERROR_FAILED ? STATUS_FAILED : STATUS_WRONG_CALL, fault->message);
    if (!dp_options_check(&p.checked, &error)) refuse(STATUS_WRONG_CALL, error.message);
    dp_options_free(&p.checked);
    for (size_t i = 0; paths && paths[i]; i++) request_add_path(p.parsed.request, paths[i]);
    const request *wanted = p.parsed.request;
    if (p.parsed.timed_frames < 0) refuse(STATUS_WRONG_CALL, "invalid time-frames: expected a positive number");
    if (!paths &&
        (wanted->settings->len || wanted->only->len || wanted->hide->len || wanted->scalars || p.parsed.timed_frames))
        refuse(STATUS_WRONG_CALL, "no model for these flags: expected drypoint edit MODEL|DOCUMENT [FLAGS]");
    return p.parsed;
}
