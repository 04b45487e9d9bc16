#include "batch/recipe.h"

#include "base/c_locale.h"
#include "base/error.h"
#include "options/values.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_TIMEOUT = 600, MOST_WORKERS = 1024 };

const char *const dp_format_names[] = {"png", "svg", "json", "pdf", "dxf", "hpgl", "gcode", NULL};

dp_recipe dp_recipe_from(dp_options options) {
    return (dp_recipe){.options = options, .timeout = DEFAULT_TIMEOUT};
}

void dp_recipe_free(dp_recipe *recipe) {
    dp_options_free(&recipe->options);
    dp_words_free(&recipe->views), dp_words_free(&recipe->only), dp_words_free(&recipe->hide);
}

static bool take_formats(const char **cursor, dp_recipe *recipe) {
    do {
        unsigned format;
        dp_take(cursor, ".");
        if (!dp_take_choice(cursor, dp_format_names, &format)) return false;
        recipe->formats |= 1u << format;
    } while (dp_take(cursor, ","));
    return true;
}

static bool take_workers(const char **cursor, dp_recipe *recipe) {
    double count;
    if (!dp_take_number(cursor, &count) || count < 0 || count > MOST_WORKERS || count != floor(count)) return false;
    return recipe->workers = (int)count, true;
}

static bool take_timeout(const char **cursor, dp_recipe *recipe) {
    return dp_take_number(cursor, &recipe->timeout) && recipe->timeout >= 0 && recipe->timeout <= 1e9;
}

static bool take_memory(const char **cursor, dp_recipe *recipe) {
    if (!dp_take_number(cursor, &recipe->memory)) return false;
    recipe->memory *= dp_take(cursor, "M") ? 0x1p20 : dp_take(cursor, "G") ? 0x1p30 : 0;
    if (!dp_take(cursor, "iB")) dp_take(cursor, "B");
    return recipe->memory >= 0x1p20 && recipe->memory <= 0x1p50;
}

static const struct {
    const char *name, *expected;
    bool (*take)(const char **cursor, dp_recipe *recipe);
} own_settings[] = {{"format", "a list from png, svg, json, pdf, dxf, hpgl, gcode", take_formats},
                    {"workers", "a whole number from 0 to 1024", take_workers},
                    {"timeout", "a number of seconds, or 0 for none", take_timeout},
                    {"memory", "a size such as 500M or 4G", take_memory}};

static bool set_style_json(dp_options *options, const char *json, dp_error *error) {
    dp_style *style = dp_style_parse(json, error);
    if (style) dp_style_destroy(options->style), options->style = style;
    return style;
}

bool dp_recipe_set(dp_recipe *recipe, const char *name, const char *value, dp_error *error) {
    bool views = !strcmp(name, "views"), only = !strcmp(name, "only");
    if (views || only || !strcmp(name, "hide"))
        return dp_words_add(views  ? &recipe->views
                            : only ? &recipe->only
                                   : &recipe->hide,
                            value) ||
               dp_fail_memory(error);
    if (!strcmp(name, "maps")) return dp_map_files_add(&recipe->maps, value, error);
    if (!strcmp(name, "style") && *value == '{') return set_style_json(&recipe->options, value, error);
    for (size_t i = 0; i < DP_COUNT_OF(own_settings); i++) {
        if (strcmp(name, own_settings[i].name) != 0) continue;
        const char *cursor = value;
        locale_t locale = dp_enter_c_locale();
        bool valid = own_settings[i].take(&cursor, recipe) && dp_at_end(cursor);
        dp_leave_c_locale(locale);
        return valid || dp_fail(error, DP_ERROR_OPTION, "invalid %s \"%.200s\": expected %s", name, value,
                                own_settings[i].expected);
    }
    return dp_options_set(&recipe->options, name, value, error);
}

// Intrinsics that state their picture's size set the page, unless a size was given.
static void adopt_size(dp_recipe *recipe) {
    dp_options *options = &recipe->options;
    if (options->camera && dp_camera_file_size(options->camera, &options->width, &options->height)) return;
    for (size_t i = 0; i < recipe->views.count; i++)
        if (dp_camera_file_size(recipe->views.items[i], &options->width, &options->height)) return;
}

bool dp_recipe_complete(dp_recipe *recipe, char *const *settings, size_t count, dp_error *error) {
    bool sized = false;
    for (size_t i = 0; i < count; i += 2) {
        dp_options_yield_to(&recipe->options, strcmp(settings[i], "views") ? settings[i] : "view");
        sized |= !strcmp(settings[i], "size");
    }
    for (size_t i = 0; i + 1 < count; i += 2)
        if (!dp_recipe_set(recipe, settings[i], settings[i + 1], error)) return false;
    if (!recipe->formats) recipe->formats = 1;
    if (!sized) adopt_size(recipe);
    return dp_options_check(&recipe->options, error);
}

bool dp_recipe_views(const dp_recipe *recipe, const char *name, dp_view_list *list, dp_error *error) {
    const dp_options *options = &recipe->options;
    for (size_t i = 0; i < recipe->views.count; i++)
        if (!dp_view_list_add(list, recipe->views.items[i], options, name, error)) return false;
    if (list->count) return true;
    list->views = malloc(sizeof *list->views);
    if (!list->views) return dp_fail_memory(error);
    bool placed = options->camera || !isnan(options->eye[0]);
    list->views[list->count++] = (dp_listed_view){"000", .angles = {placed ? NAN : options->view[0], options->view[1]}};
    return true;
}

static json_t *list_of(const dp_words *words) {
    json_t *list = json_array();
    for (size_t i = 0; i < words->count; i++)
        if (json_array_append_new(list, dp_json_printable(words->items[i]))) return json_decref(list), NULL;
    return list;
}

static json_t *lights_of(const dp_options *options) {
    dp_words lights = {0};
    for (char *light; (light = dp_options_get(options, "light", lights.count));)
        if (!dp_array_push(&lights, light)) return free(light), dp_words_free(&lights), NULL;
    json_t *list = list_of(&lights);
    dp_words_free(&lights);
    return list;
}

static bool is_one_of(const char *name, const char *const *names) {
    while (*names && strcmp(name, *names) != 0) names++;
    return *names;
}

static bool shapes_drawing(const dp_option *option) {
    static const char *const idle[] = {"Machine", "Animation", "Coherence", NULL};
    return !is_one_of(option->group, idle) && option->type != DP_OPTION_LIGHT && option->type != DP_OPTION_VIEW;
}

json_t *dp_recipe_json(const dp_recipe *recipe, bool all) {
    static const char *const chief[] = {"lines", "detail", "size", "style", NULL};
    json_t *object = json_object();
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++) {
        if (!shapes_drawing(option)) continue;
        char *own = dp_options_get(&recipe->options, option->name, 0);
        const char *text = !own && option->type == DP_OPTION_STYLE ? "custom" : own;
        if (text && (all || is_one_of(option->name, chief) || !option->default_value ||
                     strcmp(text, option->default_value) != 0))
            object = dp_json_with(object, option->name, dp_json_printable(text));
        free(own);
    }
    if (recipe->options.light_count) object = dp_json_with(object, "light", lights_of(&recipe->options));
    if (recipe->only.count) object = dp_json_with(object, "only", list_of(&recipe->only));
    return recipe->hide.count ? dp_json_with(object, "hide", list_of(&recipe->hide)) : object;
}
