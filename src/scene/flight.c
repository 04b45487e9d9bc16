// A camera is blended as a target, angles around it and logarithms of its distance and lens. So it goes round the model
// and not through it, and a zoom magnifies at an even rate.
#include "scene/flight.h"

#include "base/error.h"

enum { TARGET = 0, AZIMUTH = 3, ELEVATION, ROLL, DISTANCE, LENS, NUMBERS };

typedef struct dp_waypoint {
    double time, numbers[NUMBERS];
    dp_arrival arrival;
} dp_waypoint;

dp_camera_key dp_camera_key_at(double time) {
    return (dp_camera_key){time, {NAN, NAN}, {NAN, NAN, NAN},  {NAN, NAN, NAN}, {NAN, NAN, NAN}, NAN,
                           NAN,  1,          DP_ARRIVAL_SMOOTH};
}

static double degrees_of(double y, double x) {
    return atan2(y, x) / dp_radians(1);
}

static double nearest_turn(double degrees, double near) {
    return near + remainder(degrees - near, 360);
}

// The axes of a camera without roll.
static dp_view_axes axes_at(d3 up, const double *numbers) {
    d3 level = dp_level_at(up, numbers[AZIMUTH]), right = d3_cross(up, level);
    d3 back = dp_turned(level, right, -numbers[ELEVATION]);
    return (dp_view_axes){right, d3_cross(back, right), back};
}

// A view keeps the azimuth that it was given, whole turns and all. Any other takes the short way from the key before.
static void measure(const dp_flight *flight, const dp_options *options, const dp_camera *camera, double zoom,
                    dp_waypoint *point) {
    double *numbers = point->numbers;
    const double *before = point == flight->waypoints ? numbers : point[-1].numbers;
    d3 back = d3_sub(d3_load(camera->eye), d3_load(camera->target)), up = d3_load(camera->up);
    double x = d3_dot(back, dp_level_at(flight->up, 0)), y = d3_dot(back, dp_level_at(flight->up, 90));
    d3_store(numbers + TARGET, d3_load(camera->target));
    numbers[AZIMUTH] = isnan(options->eye[0]) ? options->view[0] : nearest_turn(degrees_of(y, x), before[AZIMUTH]);
    numbers[ELEVATION] = degrees_of(d3_dot(back, flight->up), hypot(x, y));
    dp_view_axes axes = axes_at(flight->up, numbers);
    numbers[ROLL] = nearest_turn(degrees_of(-d3_dot(up, axes.right), d3_dot(up, axes.up)), before[ROLL]);
    numbers[DISTANCE] = log(d3_length(back));
    numbers[LENS] = log(flight->parallel ? camera->ortho_height : tan(dp_radians(camera->fov) / 2)) - log(zoom);
}

static void take_given(double *to, const double *from, size_t count) {
    for (size_t i = 0; !isnan(from[0]) && i < count; i++) to[i] = from[i];
}

static const char *fault_of(const dp_camera_key *key, const dp_camera_key *before) {
    if (!(key->time >= 0 && isfinite(key->time))) return "its time is negative or not finite";
    if (before && key->time <= before->time) return "its time is not after that of the key before";
    if (!(key->zoom >= 1e-6 && key->zoom <= 1e6)) return "its zoom is not between a millionth and a million";
    if (!isnan(key->view[0]) && !isnan(key->eye[0])) return "it has both a view and an eye";
    return (unsigned)key->arrival > DP_ARRIVAL_CUT ? "its arrival is unknown" : NULL;
}

static bool add_key(dp_flight *flight, dp_framer *framer, dp_options options, const dp_camera_key *key,
                    dp_error *error) {
    const char *fault = fault_of(key, flight->count ? key - 1 : NULL);
    if (fault) return dp_fail(error, DP_ERROR_INPUT, "%s", fault);
    if (!isnan(key->view[0])) options.eye[0] = options.eye[1] = options.eye[2] = NAN;
    take_given(options.view, key->view, 2), take_given(options.eye, key->eye, 3);
    take_given(options.target, key->target, 3), take_given(options.up, key->up, 3);
    take_given(&options.fov, &key->fov, 1), take_given(&options.ortho_height, &key->ortho_height, 1);
    dp_camera camera;
    if (!dp_options_check(&options, error) || !dp_framer_camera(framer, &options, &camera, error)) return false;
    if (flight->count && flight->parallel != (camera.ortho_height > 0))
        return dp_fail(error, DP_ERROR_INPUT, "keys must be all in perspective or all in parallel projection");
    flight->parallel = camera.ortho_height > 0;
    dp_waypoint *point = &flight->waypoints[flight->count++];
    point->time = key->time, point->arrival = key->arrival;
    measure(flight, &options, &camera, key->zoom, point);
    return true;
}

bool dp_flight_plan(dp_flight *flight, dp_framer *framer, const dp_options *options, const dp_camera_key *keys,
                    size_t count, dp_error *error) {
    *flight = (dp_flight){.waypoints = calloc(count + 1, sizeof *flight->waypoints),
                          .up = dp_world_up(framer->player.stored, options)};
    if (!flight->waypoints) return dp_fail_memory(error);
    dp_error cause;
    for (size_t i = 0; i < count; i++)
        if (!add_key(flight, framer, *options, keys + i, &cause))
            return dp_fail(error, cause.status == DP_ERROR_OPTION ? DP_ERROR_INPUT : cause.status, "keyframes[%zu]: %s",
                           i, cause.message);
    return true;
}

void dp_flight_free(dp_flight *flight) {
    free(flight->waypoints);
}

static double slope_into(const dp_waypoint *point, int number) {
    return point->arrival == DP_ARRIVAL_CUT
               ? 0
               : (point->numbers[number] - point[-1].numbers[number]) / (point->time - point[-1].time);
}

// The harmonic mean of the slopes on both sides never overshoots (Fritsch and Butland 1984). The ends are at rest.
static double slope_at(const dp_flight *flight, const dp_waypoint *point, int number) {
    if (point == flight->waypoints || point + 1 == flight->waypoints + flight->count) return 0;
    double before = slope_into(point, number), after = slope_into(point + 1, number);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

static double blend(const dp_flight *flight, const dp_waypoint *from, int number, double time) {
    const dp_waypoint *to = from + 1;
    if (to == flight->waypoints + flight->count || to->arrival == DP_ARRIVAL_CUT || time <= from->time)
        return from->numbers[number];
    double span = to->time - from->time, t = (time - from->time) / span;
    if (to->arrival == DP_ARRIVAL_LINEAR) return from->numbers[number] + t * span * slope_into(to, number);
    return dp_hermite(from->numbers[number], span * slope_at(flight, from, number), to->numbers[number],
                      span * slope_at(flight, to, number), t);
}

dp_camera dp_flight_camera(const dp_flight *flight, double time) {
    const dp_waypoint *from = flight->waypoints;
    while (from + 1 < flight->waypoints + flight->count && from[1].time <= time + 1e-9) from++;
    double numbers[NUMBERS];
    for (int i = 0; i < NUMBERS; i++) numbers[i] = blend(flight, from, i, time);
    dp_view_axes axes = axes_at(flight->up, numbers);
    double lens = exp(numbers[LENS]);
    dp_camera camera = {.fov = flight->parallel ? 0 : 2 * degrees_of(lens, 1),
                        .ortho_height = flight->parallel ? lens : 0};
    d3_store(camera.target, d3_load(numbers + TARGET));
    d3_store(camera.eye, d3_step(d3_load(numbers + TARGET), axes.back, exp(numbers[DISTANCE])));
    d3_store(camera.up, dp_turned(axes.up, axes.back, numbers[ROLL]));
    return camera;
}
