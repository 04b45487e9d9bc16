// From a request's files to a scene, a camera and a model.
#include "cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS " \t\r\n,"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// Passes the line's numbers, as doubles, to `numbers`. A # starts a comment. False for a word that is not a number.
static bool read_line(const char *line, size_t length, FILE *numbers) {
    const char *end = line + length;
    if (strncmp(line, BYTE_ORDER_MARK, 3) == 0) line += 3;
    for (line += strspn(line, SEPARATORS); line < end && *line != '#'; line += strspn(line, SEPARATORS)) {
        char *after;
        double number = strtod(line, &after);
        if (after == line || !strchr(SEPARATORS "#", *after)) return false;
        fwrite(&number, sizeof number, 1, numbers);
        line = after;
    }
    return true;
}

static status read_numbers(const char *path, FILE *numbers) {
    FILE *file = fopen(path, "r");
    char *line = NULL;
    size_t room = 0, line_number = 0;
    status result = STATUS_OK;
    for (ssize_t length; file && result == STATUS_OK && (length = getline(&line, &room, file)) >= 0;) {
        line_number++;
        if (!read_line(line, (size_t)length, numbers))
            result = complain(STATUS_FAILED, "%s, line %zu: expected numbers as plain text", path, line_number);
    }
    if (result == STATUS_OK && (!file || !feof(file)))
        result = complain(STATUS_FAILED, "%s: cannot read: %s", path, strerror(errno));
    free(line);
    if (file) fclose(file);
    return result;
}

static status load_scalars(dp_scene *scene, const char *path) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *numbers = open_memstream(&bytes, &size);
    status result = numbers ? read_numbers(path, numbers) : STATUS_OK;
    bool held = numbers && !ferror(numbers);
    if (numbers) held &= fclose(numbers) == 0;
    if (result == STATUS_OK && !held) result = complain(STATUS_FAILED, "%s: out of memory", path);
    dp_error error;
    if (result == STATUS_OK && !dp_scene_set_scalars(scene, path, (const double *)bytes, size / sizeof(double), &error))
        result = report_error(&error);
    free(bytes);
    return result;
}

dp_selection selection_of(const request *call) {
    return (dp_selection){(const char *const *)call->only.items, call->only.count,
                          (const char *const *)call->hide.items, call->hide.count};
}

status load_scene(const request *call, dp_scene **scene) {
    dp_error error;
    *scene = dp_scene_create(&error);
    if (!*scene) return report_error(&error);
    for (size_t i = 0; i < call->models.count; i++)
        if (!dp_scene_load(*scene, call->models.items[i], terminal_progress(), &error)) return report_error(&error);
    dp_selection selection = selection_of(call);
    if ((call->only.count || call->hide.count) && !dp_scene_select(*scene, &selection, &error))
        return report_error(&error);
    return call->scalars ? load_scalars(*scene, call->scalars) : STATUS_OK;
}

static status open_subject(const request *call, subject *opened) {
    double start = milliseconds();
    status result = load_scene(call, &opened->scene);
    if (result != STATUS_OK) return result;
    opened->load_ms = milliseconds() - start;

    dp_error error;
    if (!call->frames_itself && !dp_scene_camera(opened->scene, &call->options, &opened->camera, &error))
        return report_error(&error);
    start = milliseconds();
    opened->model = dp_model_create(opened->scene, terminal_progress(), &error);
    opened->create_ms = milliseconds() - start;
    return opened->model ? attach_document(call, opened->model) : report_drawing_error(call, &error);
}

status with_subject(const request *call, status (*work)(const request *call, const subject *opened)) {
    subject opened = {0};
    status result = check_outputs(call);
    if (result == STATUS_OK) result = open_subject(call, &opened);
    if (result == STATUS_OK) result = work(call, &opened);
    dp_model_destroy(opened.model);
    dp_scene_destroy(opened.scene);
    return result;
}

status report_drawing_error(const request *call, const dp_error *error) {
    const char *model = call->models.items[0];
    if (error->status == DP_ERROR_OPTION || strncmp(error->message, model, strlen(model)) == 0)
        return report_error(error);
    return complain(STATUS_FAILED, "%s: %s", model, error->message);
}
