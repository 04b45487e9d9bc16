// Between our cameras and intrinsics with a pose matrix.
#include "base/error.h"
#include "scene/camera.h"

// A rotation that was printed with three decimals still passes.
#define ROTATION_SLACK 5e-3

static dp_transform transform_of(const double *m) {
    return (dp_transform){{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}, {m[3], m[7], m[11]}};
}

static void store_matrix(double *matrix, const dp_transform *t) {
    const double rows[16] = {t->x.x, t->y.x, t->z.x, t->origin.x, t->x.y, t->y.y, t->z.y, t->origin.y,
                             t->x.z, t->y.z, t->z.z, t->origin.z, 0,      0,      0,      1};
    for (int i = 0; i < 16; i++) matrix[i] = rows[i] + 0.0; // no negative zeros
}

static const char *fault_of_pose(const double *m) {
    for (int i = 0; i < 16; i++)
        if (!isfinite(m[i])) return "one of its numbers is not finite";
    if (fabs(m[12]) + fabs(m[13]) + fabs(m[14]) + fabs(m[15] - 1) > 1e-6)
        return "its last row is not 0, 0, 0, 1; give it row by row, with the translation in the last column";
    dp_transform t = transform_of(m);
    const d3 axes[3] = {t.x, t.y, t.z};
    for (int i = 0; i < 3; i++)
        if (fabs(d3_length(axes[i]) - 1) > ROTATION_SLACK || fabs(d3_dot(axes[i], axes[(i + 1) % 3])) > ROTATION_SLACK)
            return "it scales or shears, where a camera can only turn and move";
    return dp_transform_determinant(&t) < 0 ? "it mirrors; to change convention, turn over both y and z" : NULL;
}

static bool check_pose(const double *matrix, dp_error *error) {
    const char *fault = fault_of_pose(matrix);
    return !fault || dp_fail(error, DP_ERROR_INPUT, "impossible camera matrix: %s", fault);
}

bool dp_pose_invert(const double *matrix, double *inverse, dp_error *error) {
    if (!check_pose(matrix, error)) return false;
    dp_transform given = transform_of(matrix), inverted = dp_transform_inverse(&given);
    store_matrix(inverse, &inverted);
    return true;
}

// From the page's top left corner to pixel coordinate 0.
static double pixel_origin(dp_convention convention) {
    return convention == DP_CONVENTION_OPENCV ? 0.5 : 0;
}

// A pose has no target. Models mostly lie about the origin, so that is the depth to orbit at, if it is in front.
static double target_distance(d3 eye, d3 forward) {
    double depth = -d3_dot(eye, forward), length = d3_length(eye);
    return depth > 0.1 * length ? depth : fmax(length, 1);
}

bool dp_camera_from_pinhole(const dp_pinhole *p, dp_camera *camera, dp_error *error) {
    if ((unsigned)p->convention > DP_CONVENTION_COLMAP) return dp_fail(error, DP_ERROR_OPTION, "invalid convention");
    if (p->width < 1 || p->height < 1)
        return dp_fail(error, DP_ERROR_INPUT, "impossible intrinsics: their picture has no pixels");
    if (!(p->fx > 0 && p->fy > 0 && isfinite(p->fx + p->fy + p->cx + p->cy)))
        return dp_fail(error, DP_ERROR_INPUT, "impossible intrinsics: fx and fy must be positive, and all finite");
    if (!check_pose(p->pose, error)) return false;
    dp_transform pose = transform_of(p->pose);
    double sense = dp_convention_sense(p->convention), origin = pixel_origin(p->convention);
    d3 forward = d3_scale(d3_unit(pose.z), sense);
    *camera = (dp_camera){
        .fov = p->parallel ? 0 : 2 * atan(p->height / (2 * p->fy)) / dp_radians(1),
        .ortho_height = p->parallel ? p->height / p->fy : 0,
        .shift = {(p->cx + origin - p->width / 2.0) / p->height, (p->cy + origin - p->height / 2.0) / p->height},
        .stretch = p->fx == p->fy ? 0 : p->fx / p->fy};
    d3_store(camera->eye, pose.origin);
    d3_store(camera->target, d3_step(pose.origin, forward, target_distance(pose.origin, forward)));
    d3_store(camera->up, d3_scale(d3_unit(pose.y), -sense));
    return dp_camera_check(camera, error);
}

dp_pinhole dp_pinhole_from_camera(const dp_camera *camera, int width, int height, dp_convention convention) {
    bool parallel = camera->ortho_height > 0;
    double fy = height / (parallel ? camera->ortho_height : 2 * tan(dp_radians(camera->fov) / 2));
    double sense = dp_convention_sense(convention), origin = pixel_origin(convention);
    dp_pinhole pinhole = {.convention = convention,
                          .width = width,
                          .height = height,
                          .fx = fy * dp_camera_stretch(camera),
                          .fy = fy,
                          .cx = width / 2.0 + camera->shift[0] * height - origin,
                          .cy = height / 2.0 + camera->shift[1] * height - origin,
                          .parallel = parallel};
    dp_view_axes axes = dp_view_axes_of(d3_sub(d3_load(camera->eye), d3_load(camera->target)), d3_load(camera->up));
    store_matrix(pinhole.pose, &(dp_transform){axes.right, d3_scale(axes.up, -sense), d3_scale(axes.back, -sense),
                                               d3_load(camera->eye)});
    return pinhole;
}
