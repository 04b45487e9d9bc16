// drypoint plate
#include "cli.h"

static status plate_subject(const request *call, const subject *opened) {
    dp_plate plate = {0};
    dp_plate_options form = {call->layout, call->title};
    dp_error error;
    status result =
        dp_draw_plate(opened->model, opened->scene, &call->options, &form, terminal_progress(), &plate, &error)
            ? save_outputs(call, &plate.sheet)
            : report_drawing_error(call, &error);
    if (result == STATUS_OK && plate.sheet.scale.ratio == 0 && call->options.scale_bar)
        say("%s: states no unit of length, so the plate has no scale bar: give one, as in --unit mm",
            call->models.items[0]);
    dp_plate_free(&plate);
    return result;
}

status run_plate(const request *call) {
    return with_subject(call, plate_subject);
}
