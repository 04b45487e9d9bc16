// A camera file holds one camera or a list: ours, intrinsics with a matrix, or the frames of NeRF's transforms.json.
#include "scene/camera_file.h"

#include "base/c_locale.h"
#include "base/error.h"
#include "options/values.h"
#include "scene/camera.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

// One camera of a file. What it does not give, it takes from the file's root.
typedef struct entry {
    json_t *own, *root;
} entry;

static json_t *member(entry from, const char *key) {
    json_t *value = json_object_get(from.own, key);
    return value ? value : json_object_get(from.root, key);
}

static json_t *either(entry from, const char *key, const char *other_key) {
    return member(from, key) ? member(from, key) : member(from, other_key);
}

static double number_or(json_t *value, double absent) {
    return json_is_number(value) ? json_number_value(value) : absent;
}

// Appends the numbers of a list or of its rows. False for anything else, and for more than `room`.
static bool flatten(json_t *value, double *numbers, size_t room, size_t *count) {
    if (json_is_number(value) && *count < room) return numbers[(*count)++] = json_number_value(value), true;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!flatten(json_array_get(value, i), numbers, room, count)) return false;
    return json_is_array(value);
}

static size_t read_numbers(json_t *value, double *numbers, size_t room) {
    size_t count = 0;
    return flatten(value, numbers, room, &count) ? count : 0;
}

#define refuse(...) dp_fail(error, DP_ERROR_INPUT, __VA_ARGS__)

static bool read_look(entry from, dp_camera *camera, dp_error *error) {
    json_t *fov = member(from, "fov"), *height = member(from, "ortho_height"), *shift = member(from, "shift"),
           *stretch = member(from, "stretch");
    *camera = (dp_camera){.fov = number_or(fov, 0),
                          .ortho_height = number_or(height, 0),
                          .stretch = stretch ? number_or(stretch, -1) : 0};
    if (read_numbers(member(from, "eye"), camera->eye, 3) != 3 ||
        read_numbers(member(from, "target"), camera->target, 3) != 3 ||
        read_numbers(member(from, "up"), camera->up, 3) != 3 || !(json_is_number(fov) || json_is_number(height)))
        return refuse("expected a \"camera\" with eye, target, up, and fov or ortho_height; or \"intrinsics\" with a "
                      "\"pose\" or \"extrinsics\"");
    if (shift && read_numbers(shift, camera->shift, 2) != 2) return refuse("\"shift\" is not two numbers");
    return dp_camera_check(camera, error);
}

static bool read_size(entry from, int *width, int *height) {
    double across = number_or(either(from, "width", "w"), 0), down = number_or(either(from, "height", "h"), 0);
    if (!(across >= 1 && across <= 1e6 && down >= 1 && down <= 1e6)) return false;
    *width = (int)lround(across), *height = (int)lround(down);
    return true;
}

static bool read_convention(entry from, dp_convention *convention, dp_error *error) {
    if (member(from, "transform_matrix")) *convention = DP_CONVENTION_OPENGL;
    if (!member(from, "convention")) return true;
    const char *name = json_string_value(member(from, "convention"));
    for (*convention = 0; name && dp_convention_names[*convention]; ++*convention)
        if (!strcasecmp(name, dp_convention_names[*convention])) return true;
    return refuse("\"convention\" is not one of opencv, opengl, colmap");
}

static bool read_intrinsics(entry from, dp_pinhole *p, dp_error *error) {
    double k[9];
    json_t *matrix = either(from, "intrinsics", "K"), *focal = either(from, "fx", "fl_x");
    if (!matrix && (focal || member(from, "camera_angle_x"))) {
        double origin = p->convention == DP_CONVENTION_OPENCV ? 0.5 : 0;
        p->fx = number_or(focal, p->width / (2 * tan(number_or(member(from, "camera_angle_x"), NAN) / 2)));
        p->fy = number_or(either(from, "fy", "fl_y"), p->fx);
        p->cx = number_or(member(from, "cx"), p->width / 2.0 - origin);
        p->cy = number_or(member(from, "cy"), p->height / 2.0 - origin);
        return true;
    }
    size_t count = read_numbers(matrix, k, 9);
    if (count == 4) return p->fx = k[0], p->fy = k[1], p->cx = k[2], p->cy = k[3], true;
    if (count != 9) return refuse("expected \"intrinsics\": a 3 x 3 matrix, or [fx, fy, cx, cy]");
    if (k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1)
        return refuse("\"intrinsics\" is not [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]; is it transposed?");
    if (fabs(k[1]) > 1e-6 * fabs(k[0])) return refuse("\"intrinsics\" has skew, which is not supported");
    p->fx = k[0], p->fy = k[4], p->cx = k[2], p->cy = k[5];
    return true;
}

static bool check_distortion(entry from, dp_error *error) {
    static const char *const keys[] = {"k1", "k2", "k3", "k4", "p1", "p2", "distortion", "dist_coeffs"};
    for (size_t i = 0; i < DP_COUNT_OF(keys); i++) {
        double terms[16];
        for (size_t k = read_numbers(member(from, keys[i]), terms, 16); k--;)
            if (terms[k] != 0)
                return refuse("\"%s\" is lens distortion, which is not supported; give the undistorted camera",
                              keys[i]);
    }
    return true;
}

static bool read_pose(entry from, double *pose, dp_error *error) {
    json_t *forward = either(from, "pose", "transform_matrix");
    pose[15] = 1;
    size_t count = read_numbers(forward ? forward : member(from, "extrinsics"), pose, 16);
    if (count != 12 && count != 16)
        return refuse("\"%s\" is not a 4 x 4 or 3 x 4 matrix", forward ? "pose" : "extrinsics");
    return forward || dp_pose_invert(pose, pose, error);
}

static bool is_pinhole(entry from) {
    return either(from, "pose", "transform_matrix") || member(from, "extrinsics");
}

static bool read_pinhole(entry from, const dp_options *page, dp_camera *camera, dp_error *error) {
    dp_pinhole p = {page->output.convention, page->width, page->height,
                    .parallel = json_is_true(member(from, "parallel"))};
    // A page of the same shape shows the same picture. Either side may have been rounded.
    if (read_size(from, &p.width, &p.height) &&
        fabs((double)p.width * page->height - (double)page->width * p.height) > fmax(p.width, p.height))
        return refuse("its intrinsics are for %dx%d pixels, but the page of %dx%d has another shape; set the size",
                      p.width, p.height, page->width, page->height);
    return read_convention(from, &p.convention, error) && read_intrinsics(from, &p, error) &&
           check_distortion(from, error) && read_pose(from, p.pose, error) && dp_camera_from_pinhole(&p, camera, error);
}

// NULL if the file is one camera.
static json_t *list_in(json_t *root) {
    json_t *list = json_is_array(root) ? root : either((entry){root, NULL}, "cameras", "frames");
    return json_array_size(list) ? list : NULL;
}

static entry entry_at(json_t *root, size_t index) {
    json_t *own = list_in(root) ? json_array_get(list_in(root), index) : root, *inner = json_object_get(own, "camera");
    return json_is_object(inner) ? (entry){inner, own} : (entry){own, root};
}

static bool read_all(json_t *root, const char *path, const dp_options *options, dp_cameras *cameras, dp_error *error) {
    json_t *list = list_in(root);
    for (size_t i = 0; i < (list ? json_array_size(list) : 1); i++) {
        entry from = entry_at(root, i);
        dp_camera camera;
        dp_error cause;
        if (!(is_pinhole(from) ? read_pinhole(from, options, &camera, &cause) : read_look(from, &camera, &cause)))
            return list ? refuse("camera file %s, camera %zu: %s", path, i, cause.message)
                        : refuse("camera file %s: %s", path, cause.message);
        if (!dp_array_push(cameras, camera)) return dp_fail_memory(error);
    }
    return true;
}

bool dp_is_camera_text(const char *text) {
    return (*text == '{' || *text == '[') && access(text, F_OK) != 0;
}

static json_t *parse(const char *path, json_error_t *fault) {
    if (dp_is_camera_text(path)) return json_loads(path, JSON_DECODE_INT_AS_REAL, fault);
    FILE *file = fopen(path, "re");
    if (!file) return json_load_file(path, 0, fault); // for its message
    (void)!fscanf(file, "\xef\xbb\xbf");              // a byte-order mark
    json_t *root = json_loadf(file, JSON_DECODE_INT_AS_REAL, fault);
    fclose(file);
    return root;
}

static json_t *load(const char *path, json_error_t *fault) {
    locale_t locale = dp_enter_c_locale();
    json_t *root = parse(path, fault);
    dp_leave_c_locale(locale);
    return root;
}

bool dp_cameras_read(const char *path, const dp_options *options, dp_cameras *cameras, dp_error *error) {
    json_error_t fault;
    json_t *root = load(path, &fault);
    if (dp_is_camera_text(path)) path = "(text)";
    if (!root && fault.line < 1) return refuse("%s", fault.text);
    if (!root) return refuse("camera file %s, line %d: not JSON: %s", path, fault.line, fault.text);
    bool read = read_all(root, path, options, cameras, error);
    json_decref(root);
    return read;
}

bool dp_camera_file_size(const char *path, int *width, int *height) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) return false; // a pipe can be read only once
    json_t *root = load(path, NULL);
    bool stated = is_pinhole(entry_at(root, 0)) && read_size(entry_at(root, 0), width, height);
    json_decref(root);
    return stated;
}

static json_t *row(const double *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        if (json_array_append_new(list, json_real(numbers[i]))) return json_decref(list), NULL;
    return list;
}

static json_t *matrix_of(const double *m) {
    return json_pack("[oooo]", row(m, 4), row(m + 4, 4), row(m + 8, 4), row(m + 12, 4));
}

json_t *dp_json_of_camera(const dp_camera *camera) {
    bool parallel = camera->ortho_height > 0, shifted = camera->shift[0] != 0 || camera->shift[1] != 0;
    json_t *object =
        json_pack("{s:o, s:o, s:o, s:f}", "eye", row(camera->eye, 3), "target", row(camera->target, 3), "up",
                  row(camera->up, 3), parallel ? "ortho_height" : "fov", parallel ? camera->ortho_height : camera->fov);
    if ((shifted && json_object_set_new(object, "shift", row(camera->shift, 2))) ||
        (dp_camera_stretch(camera) != 1 && json_object_set_new(object, "stretch", json_real(camera->stretch))))
        return json_decref(object), NULL;
    return object;
}

json_t *dp_json_of_pinhole(const dp_camera *camera, int width, int height, dp_convention convention) {
    dp_pinhole p = dp_pinhole_from_camera(camera, width, height, convention);
    double extrinsics[16];
    if (!dp_pose_invert(p.pose, extrinsics, NULL)) return NULL;
    return json_pack("{s:s, s:i, s:i, s:b, s:[[fif][iff][iii]], s:o, s:o}", "convention",
                     dp_convention_names[convention], "width", width, "height", height, "parallel", p.parallel,
                     "intrinsics", p.fx, 0, p.cx, 0, p.fy, p.cy, 0, 0, 1, "pose", matrix_of(p.pose), "extrinsics",
                     matrix_of(extrinsics));
}
