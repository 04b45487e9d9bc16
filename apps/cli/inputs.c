// From a request's files to a scene, a camera and a model.
#include "cli.h"

#include <string.h>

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
    return !call->scalars || dp_scene_load_scalars(*scene, call->scalars, &error) ? STATUS_OK : report_error(&error);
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
