// From options to a camera.
#include "scene/camera.h"

#include "base/error.h"
#include "scene/camera_file.h"
#include "scene/scale.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The sine of the least angle between `up` and the line of sight.
#define LEAST_TILT 1e-6

static bool is_along(d3 a, d3 b) {
    return !(d3_length(d3_cross(d3_unit(a), d3_unit(b))) >= LEAST_TILT);
}

static d3 backward(const dp_camera *camera) {
    return d3_sub(d3_load(camera->eye), d3_load(camera->target));
}

static const char *fault_of(const dp_camera *camera) {
    d3 back = backward(camera), up = d3_load(camera->up);
    if (!isfinite(d3_length(back)) || !isfinite(d3_length(up)) || !isfinite(camera->ortho_height))
        return "one of its numbers is not finite";
    if (d3_length(back) == 0) return "the eye is at the target";
    if (d3_length(up) == 0) return "up is zero";
    if (is_along(up, back)) return "up lies along the line of sight";
    if (!(fabs(camera->shift[0]) <= 100 && fabs(camera->shift[1]) <= 100))
        return "the principal point is over 100 pages from the middle";
    if (!(dp_camera_stretch(camera) >= 0.01 && camera->stretch <= 100))
        return "the focal lengths across and down differ by over 100 times";
    if (camera->ortho_height < 0) return "the height of the parallel view is negative";
    if (camera->ortho_height == 0 && !(camera->fov > 0 && camera->fov < 180))
        return "the field of view is not between 0 and 180 degrees";
    return NULL;
}

bool dp_camera_check(const dp_camera *camera, dp_error *error) {
    const char *fault = fault_of(camera);
    return !fault || dp_fail(error, DP_ERROR_INPUT, "impossible camera: %s", fault);
}

// Rodrigues' formula, about a unit axis.
d3 dp_turned(d3 vector, d3 axis, double degrees) {
    double angle = dp_radians(fmod(degrees, 360));
    d3 along = d3_scale(axis, d3_dot(vector, axis));
    return d3_step(d3_step(along, d3_sub(vector, along), cos(angle)), d3_cross(axis, vector), sin(angle));
}

dp_camera dp_camera_turned(const dp_camera *camera, d3 axis, double degrees) {
    dp_camera moved = *camera;
    d3_store(moved.eye, d3_add(d3_load(camera->target), dp_turned(backward(camera), axis, degrees)));
    if (!is_along(axis, d3_load(camera->up))) d3_store(moved.up, dp_turned(d3_load(camera->up), axis, degrees));
    return moved;
}

dp_camera dp_camera_orbit(const dp_camera *camera, double degrees) {
    return dp_camera_turned(camera, d3_unit(d3_load(camera->up)), degrees);
}

// The side that has +X to its right: +Z when Y is up, and -Y when Z is. With X itself up, it is +Z.
static d3 front_of(d3 up) {
    d3 right = {1, 0, 0};
    return is_along(right, up) ? (d3){0, 0, 1} : d3_unit(d3_cross(right, up));
}

d3 dp_level_at(d3 up, double azimuth) {
    return dp_turned(front_of(up), up, azimuth);
}

// Rounding would otherwise leave a side view 1e-16 off its axis, and faces that it sees edge-on to chance.
static d3 snap_to_axes(d3 v) {
    return (d3){fabs(v.x) < 1e-14 ? 0 : v.x, fabs(v.y) < 1e-14 ? 0 : v.y, fabs(v.z) < 1e-14 ? 0 : v.z};
}

// Seen from straight above, the side at `level` is at the bottom of the page; from below, at the top.
static d3 page_up(d3 back, d3 up, d3 level) {
    return is_along(back, up) ? snap_to_axes(d3_scale(level, d3_dot(back, up) > 0 ? -1 : 1)) : up;
}

static bool is_given(const double *vector) {
    return !isnan(vector[0]);
}

d3 dp_world_up(const dp_scene *scene, const dp_options *options) {
    return d3_unit(is_given(options->up) ? d3_load(options->up) : scene->up);
}

static bool is_parallel(const dp_options *options) {
    return options->ortho || options->ortho_height > 0 || options->scale > 0;
}

static void frame_orbit(dp_framer *framer, const dp_options *options, dp_view_axes first, d3 up, dp_camera *camera) {
    double turn = fmax(-360, fmin(framer->turn, 360));
    size_t count = (size_t)ceil(fabs(turn) / 360 * (DP_MOST_ORBIT_VIEWS - 1)) + 1;
    dp_view_axes views[DP_MOST_ORBIT_VIEWS] = {first};
    for (size_t i = 1; i < count; i++) {
        double degrees = turn * (double)i / (double)(count - 1);
        views[i] = dp_view_axes_of(dp_turned(first.back, up, degrees), dp_turned(first.up, up, degrees));
    }
    dp_frame_orbit(&framer->extent, views, count, up, is_parallel(options), options, camera);
}

static void frame_view(dp_framer *framer, const dp_options *options, d3 up, dp_camera *camera) {
    d3 level = dp_level_at(up, options->view[0]);
    double elevation = dp_radians(options->view[1]);
    d3 back = snap_to_axes(d3_step(d3_scale(level, cos(elevation)), up, sin(elevation)));
    d3_store(camera->up, page_up(back, up, level));
    dp_view_axes axes = dp_view_axes_of(back, d3_load(camera->up));
    if (framer->turn != 0)
        frame_orbit(framer, options, axes, up, camera);
    else
        (is_parallel(options) ? dp_frame_parallel : dp_frame_perspective)(&framer->extent, &axes, options, camera);
}

// The extent is used only for what the options leave open.
static void place_by_eye(dp_framer *framer, const dp_options *options, d3 up, dp_camera *camera) {
    dp_extent *extent = &framer->extent;
    d3 target = is_given(options->target) ? d3_load(options->target) : extent->center;
    d3_store(camera->eye, d3_load(options->eye));
    d3_store(camera->target, target);
    d3_store(camera->up, is_given(options->up) ? up : page_up(backward(camera), up, front_of(up)));
    if (options->ortho_height > 0) {
        camera->ortho_height = options->ortho_height;
    } else if (options->ortho) {
        dp_view_axes axes = dp_view_axes_of(backward(camera), d3_load(camera->up));
        camera->ortho_height = dp_frame_height(extent, &axes, options, target);
    }
}

static bool measure(dp_framer *framer, const dp_options *options, dp_error *error) {
    if (framer->measured && framer->version == framer->player.version &&
        framer->generation == framer->player.generation && framer->framing == options->framing)
        return true;
    dp_extent_free(&framer->extent);
    framer->measured = dp_extent_build(&framer->extent, &framer->player, options, error);
    framer->version = framer->player.version, framer->generation = framer->player.generation;
    framer->framing = options->framing;
    return framer->measured;
}

void dp_camera_take_lens(dp_camera *camera, const dp_options *options) {
    memcpy(camera->shift, options->shift, sizeof camera->shift);
    camera->stretch = options->stretch == 1 ? 0 : options->stretch;
}

static bool place_camera(dp_framer *framer, const dp_options *options, dp_camera *camera, dp_error *error) {
    bool complete =
        is_given(options->eye) && is_given(options->target) && (!options->ortho || options->ortho_height > 0);
    if ((!is_given(options->eye) || (options->ortho && options->ortho_height <= 0)) && !dp_can_frame(options))
        return dp_fail(error, DP_ERROR_OPTION,
                       "a view cannot be framed about a principal point outside the page's margins; place the camera");
    if (!complete && !measure(framer, options, error)) return false;
    *camera = (dp_camera){.fov = options->fov};
    dp_camera_take_lens(camera, options);
    (is_given(options->eye) ? place_by_eye : frame_view)(framer, options, dp_world_up(framer->player.stored, options),
                                                         camera);
    return true;
}

static bool refuse_name(const dp_scene *scene, const char *name, dp_error *error) {
    char names[sizeof error->message / 2] = "none";
    for (size_t i = 0, length = 0; i < scene->cameras.count && length < sizeof names; i++)
        length += (size_t)snprintf(names + length, sizeof names - length, "%s\"%s\"", i ? ", " : "",
                                   scene->cameras.items[i].name);
    return dp_fail(error, DP_ERROR_INPUT, "\"%s\" is neither a file nor a camera of the scene, which has %s", name,
                   names);
}

static bool read_camera(const dp_options *options, dp_camera *camera, dp_error *error) {
    dp_cameras cameras = {0};
    bool read = dp_cameras_read(options->camera, options, &cameras, error) &&
                (cameras.count == 1 ||
                 dp_fail(error, DP_ERROR_INPUT, "camera file %s: it holds %zu cameras; draw them with batch --views",
                         options->camera, cameras.count));
    if (read) *camera = cameras.items[0];
    dp_array_free(&cameras);
    return read;
}

static bool find_camera(const dp_scene *scene, const dp_options *options, dp_camera *camera, dp_error *error) {
    const char *name = options->camera;
    for (size_t i = 0; i < scene->cameras.count; i++) {
        if (strcmp(scene->cameras.items[i].name, name) != 0) continue;
        *camera = scene->cameras.items[i].camera;
        return true;
    }
    return access(name, F_OK) == 0 ? read_camera(options, camera, error) : refuse_name(scene, name, error);
}

// A stored camera keeps its lens unless parallel projection is asked for; things at its target then keep their size.
static bool recall_camera(dp_framer *framer, const dp_options *options, dp_camera *camera, dp_error *error) {
    if (!find_camera(&framer->player.now, options, camera, error)) return false;
    if (options->ortho_height > 0)
        camera->ortho_height = options->ortho_height;
    else if (options->ortho && camera->ortho_height == 0)
        camera->ortho_height = 2 * d3_length(backward(camera)) * tan(dp_radians(camera->fov) / 2);
    return true;
}

static bool set_true_scale(dp_framer *framer, const dp_options *options, dp_camera *camera, dp_error *error) {
    double mm_per_unit = dp_mm_per_unit(framer->player.stored, options, NULL),
           page_mm = options->height * options->mm_per_pixel;
    if (mm_per_unit == 0) return dp_refuse_unit(error);
    if (!measure(framer, options, error)) return false;
    dp_view_axes axes = dp_view_axes_of(backward(camera), d3_load(camera->up));
    double least_height = dp_frame_height(&framer->extent, &axes, options, d3_load(camera->target));
    camera->ortho_height = page_mm / (options->scale * mm_per_unit);
    return dp_check_fit(options, page_mm / (least_height * mm_per_unit), error);
}

bool dp_framer_camera(dp_framer *framer, const dp_options *options, dp_camera *camera, dp_error *error) {
    dp_error cause;
    if ((options->camera ? recall_camera : place_camera)(framer, options, camera, &cause) &&
        dp_camera_check(camera, &cause) && (options->scale <= 0 || set_true_scale(framer, options, camera, &cause)))
        return true;
    const char *source = framer->player.stored->source ? framer->player.stored->source : "empty scene";
    if (!strncmp(cause.message, source, strlen(source)) && cause.message[strlen(source)] == ':')
        return dp_fail(error, cause.status, "%s", cause.message);
    return dp_fail(error, cause.status, "%s: %s", source, cause.message);
}

void dp_framer_free(dp_framer *framer) {
    dp_extent_free(&framer->extent);
    dp_player_free(&framer->player);
}

dp_framer *dp_framer_create(const dp_scene *scene, dp_error *error) {
    dp_framer *framer = calloc(1, sizeof *framer);
    if (!framer) return (void)dp_fail_memory(error), NULL;
    framer->scene = scene;
    return framer;
}

void dp_framer_destroy(dp_framer *framer) {
    if (framer) dp_framer_free(framer);
    free(framer);
}

bool dp_framer_find(dp_framer *framer, const dp_options *options, dp_camera *camera, dp_error *error) {
    return dp_options_check(options, error) && dp_player_open(&framer->player, framer->scene, options, error) &&
           dp_framer_camera(framer, options, camera, error);
}

bool dp_scene_camera(const dp_scene *scene, const dp_options *options, dp_camera *camera, dp_error *error) {
    dp_framer framer = {.scene = scene};
    bool found = dp_framer_find(&framer, options, camera, error);
    dp_framer_free(&framer);
    return found;
}

void dp_options_set_camera(dp_options *options, const dp_camera *camera) {
    dp_options_yield_to(options, "eye");
    memcpy(options->eye, camera->eye, sizeof options->eye);
    memcpy(options->target, camera->target, sizeof options->target);
    memcpy(options->up, camera->up, sizeof options->up);
    memcpy(options->shift, camera->shift, sizeof options->shift);
    options->stretch = dp_camera_stretch(camera);
    options->ortho = camera->ortho_height > 0;
    options->ortho_height = options->ortho && options->scale <= 0 ? camera->ortho_height : DP_AUTO;
    if (!options->ortho) options->fov = camera->fov;
}
