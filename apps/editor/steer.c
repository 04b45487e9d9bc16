#include "steer.h"

#include "live.h"
#include "pick.h"
#include "settings.h"
#include "timeline.h"
#include "vec.h"

static const double DEGREE = G_PI / 180, STEEPEST = 89.9 * G_PI / 180;
static const double NEAREST = 1e-3, FARTHEST = 100; // the page's height, in diagonals of the model

// A camera that looks straight down, or is rolled, needs the option `up` for the page's top. This is what it replaced.
static struct {
    guint generation;
    double borrowed[3], own[3];
} upright;

static const double *own_up(const dp_options *options) {
    bool borrowed = upright.generation == project_generation() &&
                    vec_length(vec_mix(1, vec_of(options->up), -1, vec_of(upright.borrowed))) == 0;
    return borrowed ? upright.own : options->up;
}

static vec model_up(void) {
    const double *up = own_up(&project_document()->options);
    return vec_unit(vec_of(isnan(up[0]) ? live_scene()->up : up));
}

bool steer_camera(dp_camera *camera) {
    if (!live_frame()) return false;
    const dp_options *options = &project_document()->options;
    *camera = *live_resting_camera();
    // The picture may lag behind the hand, or show another moment.
    const order *shown = &live_frame()->order;
    bool current = shown->revision == project_revision() && shown->film_frame == NO_FILM_FRAME;
    if (current || isnan(options->eye[0] + options->target[0])) return true;
    memcpy(camera->eye, options->eye, sizeof camera->eye);
    memcpy(camera->target, options->target, sizeof camera->target);
    vec up = isnan(options->up[0]) ? model_up() : vec_of(options->up);
    vec back = vec_unit(vec_mix(1, vec_of(camera->eye), -1, vec_of(camera->target)));
    if (vec_length(vec_cross(up, back)) > 1e-6) vec_put(camera->up, up);
    memcpy(camera->shift, options->shift, sizeof camera->shift), camera->stretch = options->stretch;
    if (options->ortho_height > 0 || !(options->ortho || options->scale > 0))
        camera->ortho_height = fmax(options->ortho_height, 0), camera->fov = options->fov;
    return true;
}

// To about a millionth of the range, which keeps documents and command lines short.
static void round_point(double *point, double range) {
    double steps = pow(10, 6 - floor(log10(range)));
    for (int k = 0; k < 3; k++) point[k] = round(point[k] * steps) / steps + 0.0;
}

void steer_look_through(dp_document *document, const dp_camera *camera) {
    dp_options *options = &document->options;
    vec own = vec_of(own_up(options));
    bool level = vec_dot(vec_unit(vec_of(camera->up)), model_up()) > 1 - 1e-12;
    dp_options_set_camera(options, camera);
    if (level) return vec_put(options->up, own);
    upright.generation = project_generation();
    vec_put(upright.own, own), vec_put(upright.borrowed, vec_of(options->up));
}

static void move_to(dp_camera *camera, vec target, vec back, double range, change kind) {
    vec_put(camera->target, target), vec_put(camera->eye, vec_mix(1, target, range, back));
    round_point(camera->target, range), round_point(camera->eye, range);
    dp_document *document = project_edit();
    steer_look_through(document, camera);
    project_commit(document, "Move the view", kind | CHANGE_VIEW);
}

static bool take_camera(dp_camera *camera) {
    timeline_stop();
    return steer_camera(camera);
}

// The level direction towards the eye. Straight above the model, it is towards the page's bottom.
static vec level_of(const axes *from, vec up) {
    vec level = vec_mix(1, from->back, -vec_dot(from->back, up), up);
    return vec_unit(vec_length(level) > 1e-4 ? level : vec_cross(from->right, up));
}

void steer_orbit(double azimuth, double elevation) {
    dp_camera camera;
    if (!take_camera(&camera)) return;
    axes from = axes_of(&camera);
    vec up = model_up(), level = level_of(&from, up);
    level = vec_mix(cos(azimuth * DEGREE), level, sin(azimuth * DEGREE), vec_cross(up, level));
    double rise = asin(CLAMP(vec_dot(from.back, up), -1, 1)) + elevation * DEGREE;
    rise = CLAMP(rise, -STEEPEST, STEEPEST);
    vec_put(camera.up, up);
    move_to(&camera, vec_of(camera.target), vec_mix(cos(rise), level, sin(rise), up), from.range, CHANGE_GRADUAL);
}

// In model units, at the target.
static double page_height(const dp_camera *camera) {
    return camera->ortho_height > 0 ? camera->ortho_height : 2 * axes_of(camera).range * tan(camera->fov * DEGREE / 2);
}

static vec shifted_target(const dp_camera *camera, double x, double y) {
    axes from = axes_of(camera);
    double pixel = page_height(camera) / project_document()->options.height;
    return vec_mix(1, vec_of(camera->target), pixel, axes_point(&from, x, -y, 0));
}

void steer_pan(double x, double y) {
    dp_camera camera;
    if (!take_camera(&camera)) return;
    axes from = axes_of(&camera);
    move_to(&camera, shifted_target(&camera, -x, -y), from.back, from.range, CHANGE_GRADUAL);
}

void steer_zoom(double factor, double x, double y) {
    dp_camera camera;
    if (!take_camera(&camera)) return;
    const dp_options *options = &project_document()->options;
    const dp_scene_info *scene = live_scene();
    double size =
        page_height(&camera) / factor / vec_length(vec_mix(1, vec_of(scene->bounds[1]), -1, vec_of(scene->bounds[0])));
    if (factor > 1 ? size < NEAREST : size > FARTHEST) return;
    axes from = axes_of(&camera);
    double share = 1 - 1 / factor;
    vec target = shifted_target(&camera, share * (x - options->width / 2.0), share * (y - options->height / 2.0));
    camera.ortho_height /= factor;
    move_to(&camera, target, from.back, camera.ortho_height > 0 ? from.range : from.range / factor, CHANGE_GRADUAL);
}

static void center_on(const dp_spot *spot, G_GNUC_UNUSED double value) {
    dp_camera camera;
    if (!spot || !take_camera(&camera)) return;
    axes from = axes_of(&camera);
    double depth = vec_dot(vec_mix(1, vec_of(camera.eye), -1, vec_of(spot->position)), from.back);
    move_to(&camera, vec_of(spot->position), from.back, camera.ortho_height > 0 ? from.range : depth, CHANGE_STEP);
}

void steer_center(double x, double y) {
    timeline_stop();
    pick_surface(x, y, center_on, 0);
}

// With the model's own up, and whatever the option overrules cleared.
static dp_document *edit_for(const char *option) {
    dp_document *document = project_edit();
    dp_options *options = &document->options;
    vec_put(options->up, vec_of(own_up(options)));
    dp_options_yield_to(options, option);
    return document;
}

void steer_fit(void) {
    dp_camera camera;
    if (!take_camera(&camera)) return;
    // Azimuth 0 is the side that has +X to its right.
    axes from = axes_of(&camera);
    vec up = model_up(), level = level_of(&from, up), front = vec_cross((vec){1, 0, 0}, up);
    front = vec_length(front) < 1e-6 ? (vec){0, 0, 1} : vec_unit(front);
    double azimuth = atan2(vec_dot(level, vec_cross(up, front)), vec_dot(level, front)),
           elevation = asin(CLAMP(vec_dot(from.back, up), -1, 1));
    dp_document *document = edit_for("view");
    document->options.view[0] = round(azimuth / DEGREE * 100) / 100 + 0.0;
    document->options.view[1] = round(elevation / DEGREE * 100) / 100 + 0.0;
    project_commit(document, "Fit the model", CHANGE_VIEW);
}

void steer_named(const char *option, const char *name) {
    timeline_stop();
    settings_commit(edit_for(option), option, name, CHANGE_VIEW);
}

void steer_up(const char *axis) {
    timeline_stop();
    dp_document *document = edit_for("view");
    upright.generation = 0;
    settings_commit(document, "up", axis, CHANGE_VIEW);
}

void steer_toggle_parallel(void) {
    dp_camera camera;
    if (!take_camera(&camera)) return;
    const dp_options *options = &project_document()->options;
    bool parallel = camera.ortho_height > 0;
    dp_document *document = project_edit();
    document->options.scale = DP_AUTO;
    if (isnan(options->eye[0]) && !options->camera) {
        document->options.ortho = !parallel, document->options.ortho_height = DP_AUTO;
    } else {
        // What lies at the target keeps its size.
        double height = page_height(&camera), range = height / 2 / tan(options->fov * DEGREE / 2);
        if (parallel) vec_put(camera.eye, vec_mix(1, vec_of(camera.target), range, axes_of(&camera).back));
        camera.fov = options->fov, camera.ortho_height = parallel ? 0 : height;
        steer_look_through(document, &camera);
    }
    project_commit(document, "Projection", CHANGE_VIEW);
}

dp_camera steer_turned(const dp_camera *camera, double degrees) {
    // The second orbit carries the page's top round, as if it were an eye.
    dp_camera body = *camera, top = {0};
    vec up = model_up();
    vec_put(body.up, up), vec_put(top.up, up), vec_put(top.eye, vec_of(camera->up));
    body = dp_camera_orbit(&body, degrees), top = dp_camera_orbit(&top, degrees);
    vec_put(body.up, vec_of(top.eye));
    return body;
}
