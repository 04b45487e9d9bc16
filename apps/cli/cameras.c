// --intrinsics, --pose and --extrinsics. They become the options that give the same camera.
#include "cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// With these, a matrix may be pasted as NumPy or MATLAB prints it.
#define SEPARATORS " \t\r\n,;[]()"

// 0 for text that is not just numbers, or has more than `room`.
static int read_numbers(const char *text, double *numbers, int room) {
    int count = 0;
    for (text += strspn(text, SEPARATORS); *text; text += strspn(text, SEPARATORS)) {
        char *end;
        if (count == room) return 0;
        numbers[count++] = strtod(text, &end);
        if (end == text || !strchr(SEPARATORS, *end)) return 0;
        text = end;
    }
    return count;
}

static status read_intrinsics(const char *text, dp_pinhole *p) {
    double k[9];
    int count = read_numbers(text, k, 9);
    if (count == 4)
        p->fx = k[0], p->fy = k[1], p->cx = k[2], p->cy = k[3];
    else if (count == 9 && k[1] == 0 && k[3] == 0 && k[6] == 0 && k[7] == 0 && k[8] == 1)
        p->fx = k[0], p->fy = k[4], p->cx = k[2], p->cy = k[5];
    else
        return complain(STATUS_WRONG_CALL,
                        "invalid intrinsics \"%.200s\": expected FX,FY,CX,CY, or FX,0,CX,0,FY,CY,0,0,1", text);
    return STATUS_OK;
}

static status read_pose(const request *call, double *pose) {
    const char *name = call->pose_inverted ? "extrinsics" : "pose";
    int count = read_numbers(call->pose, pose, 16);
    if (count != 12 && count != 16)
        return complain(STATUS_WRONG_CALL, "invalid %s \"%.200s\": expected 12 or 16 numbers, row by row", name,
                        call->pose);
    dp_error error;
    return !call->pose_inverted || dp_pose_invert(pose, pose, &error)
               ? STATUS_OK
               : complain(STATUS_WRONG_CALL, "%s", error.message);
}

static status refuse_rivals(const request *call, const char *flag_name, const char *const *rivals) {
    for (; *rivals; rivals++)
        if (is_set(call, *rivals))
            return complain(STATUS_WRONG_CALL, "%s cannot be combined with --%s", flag_name, *rivals);
    return STATUS_OK;
}

static status set_numbers(request *call, const char *name, const double *numbers, int count) {
    char text[96], *end = text;
    for (int i = 0; i < count; i++) end += sprintf(end, "%s%.17g", i ? "," : "", numbers[i]);
    dp_options_yield_to(&call->options, name);
    return set_option(call, name, text);
}

static status set_camera(request *call, const dp_camera *camera) {
    bool parallel = camera->ortho_height > 0;
    double stretch = camera->stretch ? camera->stretch : 1;
    const struct {
        const char *name;
        const double *numbers;
        int count;
    } settings[] = {{parallel ? "ortho-height" : "fov", parallel ? &camera->ortho_height : &camera->fov, 1},
                    {"shift-x", camera->shift, 1},
                    {"shift-y", camera->shift + 1, 1},
                    {"stretch", &stretch, 1},
                    {"eye", camera->eye, 3},
                    {"target", camera->target, 3},
                    {"up", camera->up, 3}};
    status result = STATUS_OK;
    for (size_t i = 0; i < sizeof settings / sizeof *settings && result == STATUS_OK; i++)
        if (settings[i].count == 1 ? call->intrinsics : call->pose)
            result = set_numbers(call, settings[i].name, settings[i].numbers, settings[i].count);
    return result;
}

static status settle_pinhole(request *call) {
    static const char *const lens_rivals[] = {"fov",     "ortho-height", "scale",  "shift-x",
                                              "shift-y", "stretch",      "camera", NULL};
    static const char *const pose_rivals[] = {"view", "eye", "target", "up", "camera", NULL};
    const dp_options *options = &call->options;
    dp_pinhole pinhole = {options->output.convention,
                          options->width,
                          options->height,
                          .fx = 1,
                          .fy = 1,
                          .parallel = options->ortho,
                          .pose = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    status result = STATUS_OK;
    if (call->intrinsics) result = refuse_rivals(call, "--intrinsics", lens_rivals);
    if (call->intrinsics && result == STATUS_OK) result = read_intrinsics(call->intrinsics, &pinhole);
    if (call->pose && result == STATUS_OK) result = refuse_rivals(call, "a pose", pose_rivals);
    if (call->pose && result == STATUS_OK) result = read_pose(call, pinhole.pose);
    if (result != STATUS_OK) return result;
    dp_camera camera;
    dp_error error;
    return dp_camera_from_pinhole(&pinhole, &camera, &error) ? set_camera(call, &camera)
                                                             : complain(STATUS_WRONG_CALL, "%s", error.message);
}

status settle_camera(request *call) {
    if (call->intrinsics || call->pose) return settle_pinhole(call);
    int width, height;
    if (!is_set(call, "camera") || is_set(call, "size") || !dp_camera_file_size(call->options.camera, &width, &height))
        return STATUS_OK;
    char size[32];
    snprintf(size, sizeof size, "%dx%d", width, height);
    return set_option(call, "size", size);
}
