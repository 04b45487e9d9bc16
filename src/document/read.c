// Reading a document. Every key is either understood or refused.
#include "base/c_locale.h"
#include "base/error.h"
#include "document/format.h"
#include "options/values.h"
#include "scene/camera.h"

#define HUGE_NUMBER 1e30
enum { MOST_OPTIONS = 255 };

static bool check_list(const dp_json *at) {
    return !at->value || json_is_array(at->value) || dp_json_refuse(at, "expected a list, in [ ]");
}

static bool read_models(const dp_json *at, dp_document *document) {
    static const char *const KEYS[] = {"path", "hash", NULL};
    if (!json_array_size(at->value)) return dp_json_refuse(at, "expected a list such as [{\"path\": \"part.stl\"}]");
    for (size_t i = 0; i < json_array_size(at->value); i++) {
        dp_json model = dp_json_item(at, i), path = dp_json_member(&model, "path"),
                hash = dp_json_member(&model, "hash");
        const char *path_text, *hash_text = "";
        if (!dp_json_check_keys(&model, KEYS) || !dp_json_text(&path, &path_text) ||
            (hash.value && !dp_json_text(&hash, &hash_text)) ||
            !dp_document_take_model(document, dp_json_path(at, path_text), hash_text, at->error))
            return false;
    }
    return true;
}

static bool read_texts(const dp_json *at, const char **texts) {
    for (size_t i = 0; i < dp_json_count(at); i++) {
        dp_json item = dp_json_each(at, i);
        if (!dp_json_text(&item, texts + i)) return false;
    }
    return true;
}

static bool read_selection(const dp_json *root, dp_document *document) {
    dp_json only = dp_json_member(root, "only"), hide = dp_json_member(root, "hide");
    size_t shown = dp_json_count(&only), hidden = dp_json_count(&hide);
    const char **names = calloc(shown + hidden + 1, sizeof *names);
    if (!names) return dp_fail_memory(root->error);
    bool read = read_texts(&only, names) && read_texts(&hide, names + shown) &&
                dp_document_select(document, &(dp_selection){names, shown, names + shown, hidden}, root->error);
    free((void *)names);
    return read;
}

static bool read_scalars(const dp_json *at, dp_document *document) {
    const char *path;
    if (!at->value) return true;
    if (!dp_json_text(at, &path)) return false;
    document->scalars = dp_json_path(at, path);
    return document->scalars || dp_fail_memory(at->error);
}

// A value as a flag takes it. A list stands for its items with commas between.
static bool append_value(json_t *value, char *text, size_t size) {
    char number[DP_NUMBER_SIZE];
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (i > 0) dp_append(text, size, ",");
        if (json_is_array(json_array_get(value, i)) || !append_value(json_array_get(value, i), text, size))
            return false;
    }
    if (json_is_number(value)) dp_append(text, size, "%s", dp_format_number(json_number_value(value), number));
    if (json_is_boolean(value)) dp_append(text, size, "%s", json_is_true(value) ? "on" : "off");
    if (json_is_string(value)) dp_append(text, size, "%s", json_string_value(value));
    return !json_is_object(value) && !json_is_null(value) && strlen(text) + 1 < size;
}

bool dp_read_option(const dp_json *at, const char *name, dp_options *options) {
    char text[4096] = "";
    dp_error cause;
    if (!append_value(at->value, text, sizeof text)) text[0] = '\0';
    if (dp_options_set(options, name, text, &cause)) return true;
    return cause.status == DP_ERROR_MEMORY ? dp_fail_memory(at->error) : dp_json_refuse(at, "%s", cause.message);
}

static bool read_section(const dp_json *at, dp_options *options) {
    const char *keys[MOST_OPTIONS + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; dp_option_at(i) && count < MOST_OPTIONS; i++)
        if (strcmp(dp_section_of(dp_option_at(i)), at->key) == 0) keys[count++] = dp_option_at(i)->name;
    if (at->value && !dp_json_check_keys(at, keys)) return false;
    for (size_t i = 0; i < count; i++) {
        dp_json value = dp_json_member(at, keys[i]);
        if (value.value && !dp_read_option(&value, keys[i], options)) return false;
    }
    return true;
}

static bool read_lights(const dp_json *at, dp_options *options) {
    for (size_t i = 0; i < dp_json_count(at); i++) {
        dp_json light = dp_json_each(at, i);
        if (!dp_read_option(&light, "light", options)) return false;
    }
    return true;
}

// A style itself, a preset's name, or a file beside the document.
static bool read_style(const dp_json *at, dp_options *options) {
    const char *name = json_string_value(at->value);
    if (!at->value) return true;
    if (name && !strpbrk(name, "./")) return dp_read_option(at, "style", options);
    char *path = name ? dp_json_path(at, name) : NULL;
    if (name && !path) return dp_fail_memory(at->error);
    dp_style *style = name ? dp_style_load(path, at->error) : dp_read_style(at);
    free(path);
    if (style) dp_style_destroy(options->style), options->style = style;
    return style != NULL;
}

// An absent key leaves the number alone, unless it is `needed`.
static bool read_number(const dp_json *object, const char *key, double least, double most, bool needed,
                        double *number) {
    dp_json value = dp_json_member(object, key);
    return !(value.value || needed) || dp_json_number(&value, least, most, number);
}

static bool read_numbers(const dp_json *object, const char *key, size_t count, double least, double most,
                         double *numbers) {
    dp_json value = dp_json_member(object, key);
    return dp_json_numbers(&value, count, least, most, numbers);
}

static bool read_point(const dp_json *object, const char *key, double *point) {
    return read_numbers(object, key, 3, -HUGE_NUMBER, HUGE_NUMBER, point);
}

static bool read_camera(const dp_json *at, dp_camera *camera) {
    static const char *const KEYS[] = {"eye", "target", "up", "fov", "ortho-height", "shift", "stretch", NULL};
    dp_error cause;
    return dp_json_check_keys(at, KEYS) && read_point(at, "eye", camera->eye) &&
           read_point(at, "target", camera->target) && read_point(at, "up", camera->up) &&
           read_number(at, "ortho-height", 0, HUGE_NUMBER, false, &camera->ortho_height) &&
           read_number(at, "fov", 0, 180, camera->ortho_height == 0, &camera->fov) &&
           (!dp_json_member(at, "shift").value || read_numbers(at, "shift", 2, -100, 100, camera->shift)) &&
           read_number(at, "stretch", 0.01, 100, false, &camera->stretch) &&
           (dp_camera_check(camera, &cause) || dp_json_refuse(at, "%s", cause.message));
}

static bool read_place(const dp_json *at, dp_anchor_point *anchor) {
    dp_json instance = dp_json_member(at, "instance"), vertices = dp_json_member(at, "vertices");
    if (!instance.value && !vertices.value) return true;
    if (!dp_json_whole(&instance, 0, DP_NO_INSTANCE - 1, &anchor->instance)) return false;
    if (json_array_size(vertices.value) != 3) return dp_json_refuse(&vertices, "expected a list of 3 whole numbers");
    for (size_t k = 0; k < 3; k++) {
        dp_json vertex = dp_json_item(&vertices, k);
        if (!dp_json_whole(&vertex, 0, UINT32_MAX, anchor->vertices + k)) return false;
    }
    return read_numbers(at, "weights", 2, 0, 1, anchor->weights) && read_numbers(at, "sight", 3, -1, 1, anchor->sight);
}

static bool read_anchor(const dp_json *at, dp_annotation_kind kind, dp_anchor_point *anchor) {
    static const char *const KEYS[] = {"at",     "instance", "vertices", "weights", "sight",
                                       "family", "girth",    "pressure", NULL};
    *anchor = (dp_anchor_point){.instance = DP_NO_INSTANCE, .pressure = 1};
    dp_json family = dp_json_member(at, "family");
    unsigned type = 0;
    if (!dp_json_check_keys(at, KEYS) || !read_point(at, "at", anchor->position) || !read_place(at, anchor) ||
        ((family.value || !dp_is_region(kind)) && !dp_json_choice(&family, dp_line_names, &type)))
        return false;
    anchor->family = type;
    return read_number(at, "girth", 0, HUGE_NUMBER, false, &anchor->girth) &&
           read_number(at, "pressure", 0, DP_MOST_PRESSURE, false, &anchor->pressure);
}

static bool read_pose(const dp_json *at, dp_annotation *a) {
    static const char *const KEYS[] = {"clip", "time", NULL};
    dp_json clip = dp_json_member(at, "clip");
    a->posed = at->value != NULL;
    return !a->posed || (dp_json_check_keys(at, KEYS) && (!clip.value || dp_json_text(&clip, &a->clip)) &&
                         read_number(at, "time", 0, DP_LATEST_TIME, true, &a->time));
}

static bool read_settings(const dp_json *at, dp_annotation *a) {
    const char *keys[11] = {"id", "kind", "name", "lost", "camera", "pose", "anchors"};
    dp_json id = dp_json_member(at, "id"), kind = dp_json_member(at, "kind"), name = dp_json_member(at, "name"),
            lost = dp_json_member(at, "lost"), camera = dp_json_member(at, "camera"), pose = dp_json_member(at, "pose");
    unsigned chosen;
    if (!json_is_object(at->value)) return dp_json_refuse(at, "expected an object, in { }");
    if (!dp_json_choice(&kind, dp_annotation_kinds, &chosen)) return false;
    a->kind = chosen;
    bool region = dp_is_region(a->kind), emphasis = a->kind == DP_ANNOTATION_EMPHASIZE;
    keys[7] = region ? "radius" : "spread";
    if (a->kind != DP_ANNOTATION_ERASE) keys[8] = region ? "amount" : "pen";
    if (emphasis) keys[9] = "amount";
    return dp_json_check_keys(at, keys) && dp_json_whole(&id, 1, UINT32_MAX, &a->id) &&
           (!name.value || dp_json_text(&name, &a->name)) && (!lost.value || dp_json_switch(&lost, &a->lost)) &&
           read_number(at, "amount", region ? -1 : 0.01, region ? 1 : DP_MOST_EMPHASIS, region || emphasis,
                       &a->amount) &&
           read_number(at, "radius", 1 / HUGE_NUMBER, HUGE_NUMBER, region, &a->radius) &&
           read_number(at, "spread", 1, 180, !region, &a->spread) && read_camera(&camera, &a->camera) &&
           read_pose(&pose, a);
}

static bool read_annotation(const dp_json *at, dp_anchor_point *anchors, dp_annotations *set) {
    dp_json list = dp_json_member(at, "anchors"), pen = dp_json_member(at, "pen"), id = dp_json_member(at, "id");
    dp_annotation annotation = {.anchors = anchors, .anchor_count = json_array_size(list.value)};
    if (!read_settings(at, &annotation)) return false;
    if (dp_annotations_find(set, annotation.id)) return dp_json_refuse(&id, "expected a number that no other has");
    if (annotation.anchor_count < 1 || annotation.anchor_count > DP_MOST_ANCHORS)
        return dp_json_refuse(&list, "expected a list of 1 to %d anchors", DP_MOST_ANCHORS);
    for (size_t i = 0; i < annotation.anchor_count; i++) {
        dp_json anchor = dp_json_item(&list, i);
        if (!read_anchor(&anchor, annotation.kind, anchors + i)) return false;
    }
    return dp_put_annotation(set, &annotation, &pen);
}

static bool read_annotations(const dp_json *at, dp_annotations *set) {
    dp_anchor_point *anchors = malloc(DP_MOST_ANCHORS * sizeof *anchors);
    bool read = anchors ? check_list(at) : dp_fail_memory(at->error);
    for (size_t i = 0; read && i < json_array_size(at->value); i++) {
        dp_json item = dp_json_item(at, i);
        read = read_annotation(&item, anchors, set);
    }
    free(anchors);
    return read;
}

static bool read_document(const dp_json *root, dp_document *document) {
    static const char *const KEYS[] = {"format",  "version", "models", "only",        "hide",      "scalars", "camera",
                                       "options", "lights",  "style",  "annotations", "keyframes", NULL};
    dp_json models = dp_json_member(root, "models"), scalars = dp_json_member(root, "scalars"),
            camera = dp_json_member(root, "camera"), options = dp_json_member(root, "options"),
            lights = dp_json_member(root, "lights"), style = dp_json_member(root, "style"),
            annotations = dp_json_member(root, "annotations"), keyframes = dp_json_member(root, "keyframes");
    dp_error cause;
    return dp_json_check_format(root, DP_DOCUMENT_FORMAT, DP_DOCUMENT_VERSION, true) &&
           dp_json_check_keys(root, KEYS) && read_models(&models, document) && read_selection(root, document) &&
           read_scalars(&scalars, document) && read_section(&camera, &document->options) &&
           read_section(&options, &document->options) && read_lights(&lights, &document->options) &&
           read_style(&style, &document->options) &&
           (dp_options_check(&document->options, &cause) || dp_json_refuse(root, "%s", cause.message)) &&
           check_list(&keyframes) && dp_read_keyframes(&keyframes, document) &&
           read_annotations(&annotations, document->annotations);
}

dp_document *dp_document_of_json(json_t *json, const char *path, dp_error *error) {
    dp_json root = dp_json_root(json, path, error);
    dp_document *document = dp_document_create(error);
    locale_t locale = dp_enter_c_locale();
    if (document && !read_document(&root, document)) dp_document_destroy(document), document = NULL;
    dp_leave_c_locale(locale);
    return document;
}

dp_document *dp_document_load(const char *path, dp_error *error) {
    json_t *json = dp_json_load(path, error);
    dp_document *document = json ? dp_document_of_json(json, path, error) : NULL;
    json_decref(json);
    return document;
}
