// drypoint draw
#include "cli.h"

static void note_missing_lines(const request *call, const dp_drawing *drawing) {
    const char *model = call->models.items[0];
    uint32_t missing = is_set(call, "lines") ? call->options.lines : 0;
    for (size_t i = 0; i < drawing->stroke_count; i++) missing &= ~DP_LINE_BIT(drawing->strokes[i].type);
    for (dp_line_type type = 0; type < DP_LINE_TYPE_COUNT; type++)
        if (missing & DP_LINE_BIT(type)) say("%s: found no %s lines in this view", model, dp_line_type_name(type));
    if (!missing && drawing->stroke_count == 0) say("%s: found no lines in this view; the page is empty", model);
}

static status save_drawing(const request *call, const dp_drawing *drawing) {
    dp_panel panel = {.drawing = drawing};
    dp_sheet sheet = dp_sheet_of(&panel);
    status result = save_outputs(call, &sheet);
    if (result == STATUS_OK) note_missing_lines(call, drawing);
    return result;
}

static status draw_maps(const request *call, const subject *opened) {
    dp_maps maps = {0};
    dp_error error;
    status result = dp_draw_maps(opened->model, &call->options, &opened->camera, call->maps.maps, &maps, &error)
                        ? save_maps(call, &maps)
                        : report_drawing_error(call, &error);
    dp_maps_free(&maps);
    return result;
}

static status draw_subject(const request *call, const subject *opened) {
    dp_drawing drawing = {0};
    dp_error error;
    status result = dp_draw(opened->model, &call->options, &opened->camera, &drawing, &error)
                        ? save_drawing(call, &drawing)
                        : report_drawing_error(call, &error);
    dp_drawing_free(&drawing);
    return result == STATUS_OK && call->maps.count ? draw_maps(call, opened) : result;
}

status run_draw(const request *call) {
    return with_subject(call, draw_subject);
}
