// A text file with one number for each vertex.
#include "base/c_locale.h"
#include "import/import.h"

#include <errno.h>
#include <stdio.h>

#define SEPARATORS " \t\r\n,"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct reader {
    const char *path;
    size_t line_number;
    DP_ARRAY(double) numbers;
} reader;

// A # starts a comment.
static bool read_line(reader *r, const char *line, size_t length, dp_error *error) {
    const char *end = line + length;
    r->line_number++;
    if (strncmp(line, BYTE_ORDER_MARK, 3) == 0) line += 3;
    for (line += strspn(line, SEPARATORS); line < end && *line != '#'; line += strspn(line, SEPARATORS)) {
        char *after;
        double number = strtod(line, &after);
        if (after == line || !strchr(SEPARATORS "#", *after))
            return dp_fail(error, DP_ERROR_INPUT, "%s, line %zu: expected numbers as plain text", r->path,
                           r->line_number);
        if (!dp_array_push(&r->numbers, number)) return dp_fail(error, DP_ERROR_MEMORY, "%s: out of memory", r->path);
        line = after;
    }
    return true;
}

static bool read_numbers(reader *r, dp_error *error) {
    FILE *file = fopen(r->path, "re");
    char *line = NULL;
    size_t room = 0;
    bool ok = true;
    for (ssize_t length; file && ok && (length = getline(&line, &room, file)) >= 0;)
        ok = read_line(r, line, (size_t)length, error);
    if (ok && (!file || !feof(file)))
        ok = dp_fail(error, DP_ERROR_INPUT, "%s: cannot read: %s", r->path, strerrordesc_np(errno));
    free(line);
    if (file) fclose(file);
    return ok;
}

bool dp_scene_load_scalars(dp_scene *scene, const char *path, dp_error *error) {
    reader r = {.path = path};
    locale_t locale = dp_enter_c_locale();
    bool ok = read_numbers(&r, error) && dp_scene_set_scalars(scene, path, r.numbers.items, r.numbers.count, error);
    dp_leave_c_locale(locale);
    dp_array_free(&r.numbers);
    return ok;
}
