// From the number of a frame to its pose and its camera.
#include "base/error.h"
#include "scene/camera.h"
#include "scene/flight.h"

#include <string.h>

enum { MOST_FRAMES = 10000000, DEGREES_A_SECOND = 60 };

struct dp_shot {
    dp_options options; // shallow, and completed
    dp_framer framer;
    bool plays;
    bool follows; // the camera depends on the pose
    dp_camera camera;
    d3 axis; // of the turntable
    dp_flight flight;
    size_t frames;
};

static bool names_scene_camera(const dp_scene *scene, const char *name) {
    for (size_t i = 0; name && i < scene->cameras.count; i++)
        if (!strcmp(scene->cameras.items[i].name, name)) return true;
    return false;
}

static bool count_frames(dp_shot *shot, double flight_seconds, dp_error *error) {
    dp_options *options = &shot->options;
    double start = fmax(options->time, 0),
           seconds = fmax(shot->plays ? shot->framer.player.seconds : 0, flight_seconds);
    if (seconds == 0 && !options->frames && options->turntable == 0) options->turntable = 360;
    double frames =
        seconds > 0 ? (seconds - start) * options->fps : fabs(options->turntable) / DEGREES_A_SECOND * options->fps;
    frames = options->frames ? options->frames : fmax(ceil(frames - 1e-3), 1);
    if (frames > MOST_FRAMES)
        return dp_fail(error, DP_ERROR_INPUT,
                       "%s: %g s make more frames than the limit of %d; choose fewer with --frames",
                       shot->framer.player.stored->source, seconds, MOST_FRAMES);
    shot->frames = (size_t)frames;
    return true;
}

static bool plan(dp_shot *shot, const dp_scene *scene, const dp_camera_key *keys, size_t key_count, dp_error *error) {
    dp_options *options = &shot->options;
    shot->plays = scene->clips.count && (options->clip || options->turntable == 0);
    if (shot->plays) options->time = fmax(options->time, 0);
    if (options->camera) key_count = 0;
    bool carried = names_scene_camera(scene, options->camera);
    shot->follows = shot->plays && !key_count && (carried || options->framing == DP_FRAMING_POSE);
    if (carried || options->framing == DP_FRAMING_AUTO)
        options->framing = shot->plays && !carried ? DP_FRAMING_CLIP : DP_FRAMING_POSE;
    if (!dp_player_open(&shot->framer.player, scene, options, error) ||
        !dp_flight_plan(&shot->flight, &shot->framer, options, keys, key_count, error) ||
        !count_frames(shot, key_count ? keys[key_count - 1].time : 0, error))
        return false;
    shot->framer.turn = options->turntable;
    if (!key_count && !dp_framer_camera(&shot->framer, options, &shot->camera, error)) return false;
    bool from_file = options->camera && !carried && isnan(options->up[0]);
    shot->axis = from_file ? d3_unit(d3_load(shot->camera.up)) : dp_world_up(scene, options);
    return true;
}

dp_shot *dp_shot_create(const dp_scene *scene, const dp_options *options, const dp_camera_key *keys, size_t key_count,
                        dp_error *error) {
    dp_shot *shot = calloc(1, sizeof *shot);
    if (!shot) return (void)dp_fail_memory(error), NULL;
    shot->options = *options;
    if (dp_options_check(options, error) && plan(shot, scene, keys, key_count, error)) return shot;
    dp_shot_destroy(shot);
    return NULL;
}

void dp_shot_destroy(dp_shot *shot) {
    if (!shot) return;
    dp_flight_free(&shot->flight);
    dp_framer_free(&shot->framer);
    free(shot);
}

size_t dp_shot_frames(const dp_shot *shot) {
    return shot->frames;
}

bool dp_shot_frame(dp_shot *shot, size_t frame, double *time, dp_camera *camera, dp_error *error) {
    const dp_options *options = &shot->options;
    double clock = fmax(options->time, 0) + (double)frame / options->fps, seconds = shot->framer.player.seconds;
    *time = shot->plays ? clock : options->time;
    // Rounding must not leave the frame that begins a new round at the end of the last.
    if (shot->plays && options->loop && seconds > 0) *time = fmax(clock - floor(clock / seconds + 1e-6) * seconds, 0);
    *camera = shot->flight.count ? dp_flight_camera(&shot->flight, clock) : shot->camera;
    if (shot->flight.count) dp_camera_take_lens(camera, options);
    if (shot->follows && !(dp_player_seek(&shot->framer.player, *time, error) &&
                           dp_framer_camera(&shot->framer, options, camera, error)))
        return false;
    if (options->turntable != 0)
        *camera = dp_camera_turned(camera, shot->axis, options->turntable * (double)frame / (double)shot->frames);
    return true;
}
