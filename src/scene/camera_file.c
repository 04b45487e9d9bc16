// The camera of a drawing's JSON file.
#include "base/error.h"
#include "scene/camera.h"

#include <jansson.h>

static bool unpack_vector(json_t *object, const char *key, double *vector) {
    return json_unpack(json_object_get(object, key), "[FFF!]", &vector[0], &vector[1], &vector[2]) == 0;
}

static bool unpack_camera(json_t *object, dp_camera *camera) {
    json_t *fov = json_object_get(object, "fov"), *height = json_object_get(object, "ortho_height");
    *camera = (dp_camera){.fov = json_number_value(fov), .ortho_height = json_number_value(height)};
    return unpack_vector(object, "eye", camera->eye) && unpack_vector(object, "target", camera->target) &&
           unpack_vector(object, "up", camera->up) && (json_is_number(fov) || json_is_number(height));
}

bool dp_camera_read(const char *path, dp_camera *camera, dp_error *error) {
    json_error_t fault;
    json_t *root = json_load_file(path, JSON_DECODE_INT_AS_REAL, &fault);
    if (!root && fault.line < 1) return dp_fail(error, DP_ERROR_INPUT, "%s", fault.text);
    if (!root)
        return dp_fail(error, DP_ERROR_INPUT, "camera file %s, line %d: not JSON: %s", path, fault.line, fault.text);
    bool found = unpack_camera(json_object_get(root, "camera"), camera);
    json_decref(root);
    if (!found)
        return dp_fail(error, DP_ERROR_INPUT,
                       "camera file %s: expected a \"camera\" with eye, target, up, and fov or ortho_height", path);
    dp_error cause;
    return dp_camera_check(camera, &cause) || dp_fail(error, cause.status, "camera file %s: %s", path, cause.message);
}
