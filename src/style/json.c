#include "style/json.h"

#include "base/c_locale.h"
#include "base/error.h"
#include "import/file.h"
#include "options/values.h"

#include <math.h>
#include <stdarg.h>

enum { MOST_BYTES = 256 << 20, LINE_WIDTH = 116, ROW_WIDTH = 280 };

json_t *dp_json_parse(const char *text, size_t size, const char *name, dp_error *error) {
    if (size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) text += 3, size -= 3;
    json_error_t fault;
    locale_t locale = dp_enter_c_locale();
    json_t *root = json_loadb(text, size, JSON_REJECT_DUPLICATES, &fault);
    dp_leave_c_locale(locale);
    if (!root && json_error_code(&fault) == json_error_out_of_memory)
        dp_set_error(error, DP_ERROR_MEMORY, "%s: out of memory", name);
    else if (!root)
        dp_set_error(error, DP_ERROR_INPUT, "%s, line %d, column %d: not JSON in UTF-8: %s", name, fault.line,
                     fault.column, fault.text);
    return root;
}

json_t *dp_json_load(const char *path, dp_error *error) {
    dp_file file;
    const char *cause = dp_file_open(&file, path);
    if (!cause && file.size > MOST_BYTES) cause = "it is larger than 256 MB";
    if (cause) dp_set_error(error, DP_ERROR_INPUT, "%s: cannot read: %s", path, cause);
    json_t *root = cause ? NULL : dp_json_parse(file.bytes, file.size, path, error);
    dp_file_close(&file);
    return root;
}

static void append_place(const dp_json *at, char *text, size_t size) {
    if (at->parent) append_place(at->parent, text, size);
    if (!at->parent)
        dp_append(text, size, "%s", at->key);
    else if (at->key)
        dp_append(text, size, "%s%.80s", at->parent->parent ? "." : ": ", at->key);
    else
        dp_append(text, size, "[%zu]", at->index);
}

void dp_json_complain(const dp_json *at, const char *format, ...) {
    char place[sizeof at->error->message / 2] = "", cause[sizeof at->error->message];
    append_place(at, place, sizeof place);
    va_list arguments;
    va_start(arguments, format);
    locale_t locale = dp_enter_c_locale();
    vsnprintf(cause, sizeof cause, format, arguments);
    dp_leave_c_locale(locale);
    va_end(arguments);
    dp_set_error(at->error, DP_ERROR_INPUT, "%s: %s%s", place, at->value ? "" : "missing: ", cause);
}

static bool refuse_name(const dp_json *at, const char *fault, const char *const *names) {
    char list[sizeof at->error->message] = "";
    for (size_t i = 0; names[i]; i++) dp_append(list, sizeof list, "%s%s", i ? ", " : "", names[i]);
    return dp_json_refuse(at, "%s one of %s", fault, list);
}

static bool find_name(const char *const *names, const char *name, unsigned *index) {
    for (*index = 0; name && names[*index]; ++*index)
        if (strcmp(names[*index], name) == 0) return true;
    return false;
}

bool dp_json_check_format(const dp_json *root, const char *format, int version, bool required) {
    if (!json_is_object(root->value)) return dp_json_refuse(root, "expected an object, in { }");
    dp_json kind = dp_json_member(root, "format"), number = dp_json_member(root, "version");
    const char *name = json_string_value(kind.value);
    if ((required || kind.value) && (!name || strcmp(name, format) != 0))
        return dp_json_refuse(&kind, "expected \"%s\"", format);
    if (json_number_value(number.value) > version)
        return dp_json_refuse(&number, "%g is from a newer release of drypoint; this one reads version %d",
                              json_number_value(number.value), version);
    uint32_t read;
    return !(required || number.value) || dp_json_whole(&number, 1, (uint32_t)version, &read);
}

bool dp_json_check_keys(const dp_json *object, const char *const *keys) {
    if (!json_is_object(object->value)) return refuse_name(object, "expected an object, in { }, each key", keys);
    for (void *at = json_object_iter(object->value); at; at = json_object_iter_next(object->value, at)) {
        dp_json member = dp_json_member(object, json_object_iter_key(at));
        unsigned index;
        if (!find_name(keys, member.key, &index)) return refuse_name(&member, "unknown key: expected", keys);
    }
    return true;
}

bool dp_json_number(const dp_json *at, double least, double most, double *number) {
    *number = json_number_value(at->value);
    return (json_is_number(at->value) && *number >= least && *number <= most) ||
           dp_json_refuse(at, "expected a number from %g to %g", least, most);
}

bool dp_json_whole(const dp_json *at, uint32_t least, uint32_t most, uint32_t *number) {
    double value = json_number_value(at->value);
    if (!json_is_number(at->value) || value < least || value > most || value != floor(value))
        return dp_json_refuse(at, "expected a whole number from %u to %u", least, most);
    *number = (uint32_t)value;
    return true;
}

bool dp_json_numbers(const dp_json *at, size_t count, double least, double most, double *numbers) {
    if (json_array_size(at->value) != count) return dp_json_refuse(at, "expected a list of %zu numbers", count);
    for (size_t i = 0; i < count; i++) {
        dp_json item = dp_json_item(at, i);
        if (!dp_json_number(&item, least, most, numbers + i)) return false;
    }
    return true;
}

bool dp_json_switch(const dp_json *at, bool *on) {
    *on = json_is_true(at->value);
    return json_is_boolean(at->value) || dp_json_refuse(at, "expected true or false");
}

bool dp_json_text(const dp_json *at, const char **text) {
    *text = json_string_value(at->value);
    return (*text && **text) || dp_json_refuse(at, "expected text, in quotes");
}

bool dp_json_choice(const dp_json *at, const char *const *names, unsigned *choice) {
    return find_name(names, json_string_value(at->value), choice) || refuse_name(at, "expected", names);
}

char *dp_json_path(const dp_json *at, const char *path) {
    while (at->parent) at = at->parent;
    const char *slash = path[0] == '/' ? NULL : strrchr(at->key, '/');
    char *joined;
    return asprintf(&joined, "%.*s%s", slash ? (int)(slash + 1 - at->key) : 0, at->key, path) < 0 ? NULL : joined;
}

// Roughly how wide a value is on one line; anything beyond `room` once it is known not to fit.
static size_t width_of(json_t *value, size_t room) {
    char number[DP_NUMBER_SIZE];
    if (json_is_number(value)) return strlen(dp_format_number(json_number_value(value), number));
    size_t width = json_is_boolean(value) ? 5 : 2 + json_string_length(value);
    for (size_t i = 0; i < json_array_size(value) && width <= room; i++)
        width += 2 + width_of(json_array_get(value, i), room);
    for (void *at = json_object_iter(value); at && width <= room; at = json_object_iter_next(value, at))
        width += 6 + strlen(json_object_iter_key(at)) + width_of(json_object_iter_value(at), room);
    return width;
}

// Keys are the formats' own, and need no escapes. The items of a list may take a longer line, so that they
// stand like the rows of a table.
static bool write_value(json_t *value, int indent, bool on_one_line, FILE *file) {
    char number[DP_NUMBER_SIZE];
    if (json_is_number(value)) return fputs(dp_format_number(json_number_value(value), number), file), true;
    bool is_object = json_is_object(value);
    if (!is_object && !json_is_array(value)) return json_dumpf(value, file, JSON_ENCODE_ANY) == 0 || ferror(file);
    size_t room = LINE_WIDTH - 14 - (size_t)indent, count = json_object_size(value) + json_array_size(value);
    on_one_line |= width_of(value, room) <= room;
    putc(is_object ? '{' : '[', file);
    void *member = json_object_iter(value);
    for (size_t i = 0; i < count; i++, member = json_object_iter_next(value, member)) {
        if (i > 0) fputs(on_one_line ? ", " : ",", file);
        if (!on_one_line) fprintf(file, "\n%*s", indent + 2, "");
        if (member) fprintf(file, "\"%s\": ", json_object_iter_key(member));
        json_t *item = member ? json_object_iter_value(member) : json_array_get(value, i);
        if (!write_value(item, indent + 2, on_one_line || (!member && width_of(item, ROW_WIDTH) <= ROW_WIDTH), file))
            return false;
    }
    if (!on_one_line) fprintf(file, "\n%*s", indent, "");
    putc(is_object ? '}' : ']', file);
    return true;
}

bool dp_json_write(json_t *value, FILE *file) {
    locale_t locale = dp_enter_c_locale();
    bool written = write_value(value, 0, false, file);
    dp_leave_c_locale(locale);
    return written;
}

char *dp_json_string(json_t *value) {
    char *text = NULL;
    size_t size;
    FILE *memory = open_memstream(&text, &size);
    if (!memory) return NULL;
    bool written = dp_json_write(value, memory) && !ferror(memory);
    if (fclose(memory) == 0 && written) return text;
    free(text);
    return NULL;
}
