// Writing a document. Every option is written, so that a later change of a default cannot change the drawing.
#include "base/c_locale.h"
#include "base/error.h"
#include "document/format.h"
#include "export/output.h"
#include "options/values.h"

#include <libgen.h>
#include <unistd.h>

// Functions that make JSON give NULL if memory runs out or text is not UTF-8.
static json_t *numbers(const double *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) list = dp_json_followed_by(list, json_real(values[i]));
    return list;
}

static json_t *texts(const char *const *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) list = dp_json_followed_by(list, json_string(values[i]));
    return list;
}

// The real path of the folder that holds a file, ending in a slash. The file itself may be a link, and keeps its name.
static bool folder_of(const char *path, char folder[PATH_MAX + 1]) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (!realpath(dirname(copy), folder)) return false;
    size_t length = strlen(folder);
    if (length > 1) folder[length] = '/', folder[length + 1] = '\0';
    return true;
}

static json_t *relative_path(const char *path, const char *document_path) {
    char from[PATH_MAX + 1], to[PATH_MAX + 1], way[2 * PATH_MAX] = "", *end = way;
    if (!folder_of(document_path, from) || !folder_of(path, to)) return json_string(path);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/') shared = i + 1;
    for (const char *c = from + shared; *c; c++)
        if (*c == '/') end = stpcpy(end, "../");
    const char *slash = strrchr(path, '/');
    return json_sprintf("%s%s%s", way, to + shared, slash ? slash + 1 : path);
}

static json_t *models_of(const dp_document *document, const char *path) {
    json_t *list = json_array();
    for (const dp_document_model *model = document->models; model < document->models + document->model_count; model++) {
        json_t *item = dp_json_with(json_object(), "path", relative_path(model->path, path));
        list = dp_json_followed_by(list, model->hash[0] ? dp_json_with(item, "hash", json_string(model->hash)) : item);
    }
    return list;
}

// Numbers and switches as such, and all else as its flag takes it.
static json_t *value_of(const dp_option *option, const dp_options *options, size_t index) {
    char *text = dp_options_get(options, option->name, index);
    if (!text) return NULL;
    bool is_number =
        (option->type == DP_OPTION_NUMBER || option->type == DP_OPTION_INTEGER) && strcmp(text, "auto") != 0;
    json_t *value = is_number                          ? json_real(strtod(text, NULL))
                    : option->type == DP_OPTION_SWITCH ? json_boolean(strcmp(text, "on") == 0)
                                                       : json_string(text);
    free(text);
    return value;
}

// What belongs to the machine stays with it.
static json_t *section_of(const dp_options *options, const char *section) {
    json_t *object = json_object();
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++) {
        bool unset = option->type == DP_OPTION_TEXT && !*(char *const *)((const char *)options + option->offset);
        if (!unset && strcmp(dp_section_of(option), section) == 0 && strcmp(option->group, "Machine") != 0)
            object = dp_json_with(object, option->name, value_of(option, options, 0));
    }
    return object;
}

static json_t *lights_of(const dp_options *options) {
    json_t *list = json_array();
    for (size_t i = 0; i < options->light_count; i++)
        list = dp_json_followed_by(list, value_of(dp_find_option("light", NULL), options, i));
    return list;
}

// Any but a preset goes into the document whole.
static json_t *style_of(const dp_options *options) {
    const dp_style *style = options->style;
    return style && !style->name ? json_incref(style->source) : value_of(dp_find_option("style", NULL), options, 0);
}

static json_t *camera_of(const dp_camera *camera) {
    json_t *object = dp_json_with(json_object(), "eye", numbers(camera->eye, 3));
    object = dp_json_with(dp_json_with(object, "target", numbers(camera->target, 3)), "up", numbers(camera->up, 3));
    if (camera->shift[0] != 0 || camera->shift[1] != 0)
        object = dp_json_with(object, "shift", numbers(camera->shift, 2));
    if (camera->stretch != 0) object = dp_json_with(object, "stretch", json_real(camera->stretch));
    return camera->ortho_height > 0 ? dp_json_with(object, "ortho-height", json_real(camera->ortho_height))
                                    : dp_json_with(object, "fov", json_real(camera->fov));
}

static json_t *anchor_of(const dp_anchor_point *anchor, dp_annotation_kind kind) {
    json_t *object = dp_json_with(json_object(), "at", numbers(anchor->position, 3));
    if (anchor->instance != DP_NO_INSTANCE) {
        const uint32_t *vertices = anchor->vertices;
        object = dp_json_with(object, "instance", json_integer(anchor->instance));
        object = dp_json_with(object, "vertices", numbers((double[]){vertices[0], vertices[1], vertices[2]}, 3));
        object = dp_json_with(dp_json_with(object, "weights", numbers(anchor->weights, 2)), "sight",
                              numbers(anchor->sight, 3));
    }
    if (!dp_is_region(kind)) object = dp_json_with(object, "family", json_string(dp_line_type_name(anchor->family)));
    if (anchor->girth > 0) object = dp_json_with(object, "girth", json_real(anchor->girth));
    return anchor->pressure == 1 ? object : dp_json_with(object, "pressure", json_real(anchor->pressure));
}

static json_t *annotation_of(const dp_entry *entry) {
    const dp_annotation *a = &entry->annotation;
    bool region = dp_is_region(a->kind);
    json_t *object = dp_json_with(json_object(), "id", json_integer(a->id)), *anchors = json_array();
    object = dp_json_with(object, "kind", json_string(dp_annotation_kind_name(a->kind)));
    if (a->name) object = dp_json_with(object, "name", json_string(a->name));
    if (a->lost) object = dp_json_with(object, "lost", json_true());
    if (a->posed) object = dp_json_with(object, "pose", json_pack("{s:s*, s:f}", "clip", a->clip, "time", a->time));
    if (entry->pen) object = dp_json_with(object, "pen", json_incref(entry->pen));
    if (region || a->kind == DP_ANNOTATION_EMPHASIZE) object = dp_json_with(object, "amount", json_real(a->amount));
    object = region ? dp_json_with(object, "radius", json_real(a->radius))
                    : dp_json_with(object, "spread", json_real(a->spread));
    for (size_t i = 0; i < a->anchor_count; i++)
        anchors = dp_json_followed_by(anchors, anchor_of(a->anchors + i, a->kind));
    return dp_json_with(dp_json_with(object, "camera", camera_of(&a->camera)), "anchors", anchors);
}

static json_t *json_of(const dp_document *document, const char *path) {
    const dp_selection *selection = &document->selection;
    const dp_options *options = &document->options;
    json_t *root = json_pack("{s:s, s:i}", "format", DP_DOCUMENT_FORMAT, "version", DP_DOCUMENT_VERSION);
    root = dp_json_with(root, "models", models_of(document, path));
    if (selection->only_count) root = dp_json_with(root, "only", texts(selection->only, selection->only_count));
    if (selection->hide_count) root = dp_json_with(root, "hide", texts(selection->hide, selection->hide_count));
    if (document->scalars) root = dp_json_with(root, "scalars", relative_path(document->scalars, path));
    root = dp_json_with(dp_json_with(root, "camera", section_of(options, "camera")), "options",
                        section_of(options, "options"));
    root = dp_json_with(dp_json_with(root, "lights", lights_of(options)), "style", style_of(options));
    if (document->keyframe_count) root = dp_json_with(root, "keyframes", dp_json_of_keyframes(document));
    json_t *annotations = json_array();
    for (size_t i = 0; i < dp_annotations_count(document->annotations); i++)
        annotations = dp_json_followed_by(annotations, annotation_of(document->annotations->entries.items + i));
    return dp_json_with(root, "annotations", annotations);
}

bool dp_document_check_output(const char *path, dp_error *error) {
    json_t *old = dp_json_load(path, NULL);
    double version = json_number_value(json_object_get(old, "version"));
    json_decref(old);
    if (version > DP_DOCUMENT_VERSION)
        return dp_fail(error, DP_ERROR_OUTPUT, "%s: not replaced: it is from a newer release of drypoint", path);
    return dp_output_probe(path, error);
}

static bool save(json_t *root, const char *path, dp_error *error) {
    if (!root) return dp_fail(error, DP_ERROR_OUTPUT, "%s: not written: a name is not UTF-8, or memory ran out", path);
    // A caller may set fields directly. What would not open again must not take the place of a file that does.
    dp_document *again = dp_document_of_json(root, path, error);
    if (!again) return false;
    dp_document_destroy(again);
    dp_output output;
    if (!dp_output_open(&output, path, error)) return false;
    if (!dp_json_write(root, output.file)) return dp_output_discard(&output), dp_fail_memory(error);
    putc('\n', output.file);
    // An artist's work must be on the disk before it takes the old file's name. A failure to flush shows at the commit.
    if (fflush(output.file) == 0) (void)fsync(fileno(output.file));
    return dp_output_commit(&output, error);
}

// JSON holds only UTF-8.
static bool check_paths(const dp_document *document, const char *path, dp_error *error) {
    for (size_t i = 0; i < document->model_count; i++) {
        json_t *written = relative_path(document->models[i].path, path);
        if (!written)
            return dp_fail(error, DP_ERROR_OUTPUT, "%s: not written: the path %s is not UTF-8; rename it", path,
                           document->models[i].path);
        json_decref(written);
    }
    return true;
}

bool dp_document_save(const dp_document *document, const char *path, dp_error *error) {
    if (!document->model_count) return dp_fail(error, DP_ERROR_INPUT, "%s: not written: it has no model", path);
    if (!dp_options_check(&document->options, error) || !dp_document_check_output(path, error) ||
        !check_paths(document, path, error))
        return false;
    locale_t locale = dp_enter_c_locale();
    json_t *root = json_of(document, path);
    bool saved = save(root, path, error);
    json_decref(root);
    dp_leave_c_locale(locale);
    return saved;
}
