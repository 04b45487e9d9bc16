#include "theme.h"

#include <gtk/gtk.h>

static struct {
    const char *chosen;
    GSettings *desktop; // or NULL
    gboolean dark_at_start;
} theme = {.chosen = "system"};

static char *preferences_path(void) {
    return g_build_filename(g_get_user_config_dir(), "drypoint", "editor.ini", NULL);
}

static void apply(void) {
    g_autofree char *scheme = theme.desktop ? g_settings_get_string(theme.desktop, "color-scheme") : NULL;
    gboolean dark = strcmp(theme.chosen, "system") == 0 ? theme.dark_at_start || g_strcmp0(scheme, "prefer-dark") == 0
                                                        : strcmp(theme.chosen, "dark") == 0;
    g_object_set(gtk_settings_get_default(), "gtk-application-prefer-dark-theme", dark, NULL);
}

void theme_choose(const char *name) {
    theme.chosen = g_intern_string(name);
    apply();
    g_autoptr(GKeyFile) preferences = g_key_file_new();
    g_autofree char *path = preferences_path(), *folder = g_path_get_dirname(path);
    g_key_file_set_string(preferences, "window", "theme", name);
    g_mkdir_with_parents(folder, 0700);
    g_key_file_save_to_file(preferences, path, NULL);
}

const char *theme_chosen(void) {
    return theme.chosen;
}

void theme_init(void) {
    g_autoptr(GtkCssProvider) css = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(css, "/drypoint/editor.css");
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(css),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    gtk_icon_theme_add_resource_path(gtk_icon_theme_get_for_display(gdk_display_get_default()), "/drypoint/icons");

    GSettingsSchemaSource *schemas = g_settings_schema_source_get_default();
    g_autoptr(GSettingsSchema) schema =
        schemas ? g_settings_schema_source_lookup(schemas, "org.gnome.desktop.interface", TRUE) : NULL;
    if (schema && g_settings_schema_has_key(schema, "color-scheme")) {
        theme.desktop = g_settings_new_full(schema, NULL, NULL);
        g_signal_connect(theme.desktop, "changed::color-scheme", apply, NULL);
    }
    g_object_get(gtk_settings_get_default(), "gtk-application-prefer-dark-theme", &theme.dark_at_start, NULL);
    g_autoptr(GKeyFile) preferences = g_key_file_new();
    g_autofree char *path = preferences_path();
    g_key_file_load_from_file(preferences, path, G_KEY_FILE_NONE, NULL);
    g_autofree char *name = g_key_file_get_string(preferences, "window", "theme", NULL);
    if (name) theme.chosen = g_intern_string(name);
    apply();
}
