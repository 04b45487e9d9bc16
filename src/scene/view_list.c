// Rings, random views, named sides and the cameras of files, from the text of --views.
#include "base/c_locale.h"
#include "base/error.h"
#include "options/values.h"
#include "scene/camera.h"
#include "scene/camera_file.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_VIEWS = 100000, MOST_ELEVATIONS = 32 };

typedef struct pattern {
    bool random, shared;
    int count;
    double seed;
    double azimuths[2], elevations[MOST_ELEVATIONS];
    int azimuth_count, elevation_count;
    dp_listed_view first;
} pattern;

static bool is_whole(double number, double least, double most) {
    return number >= least && number <= most && number == floor(number);
}

// How many there were, separated by commas; 0 if none, or more than `room`.
static int take_list(const char **cursor, double *numbers, int room) {
    for (int count = 0; count < room && dp_take_number(cursor, numbers + count++);)
        if (!dp_take(cursor, ",")) return count;
    return 0;
}

static bool take_setting(const char **cursor, pattern *p) {
    if (dp_take(cursor, "elevation=")) return (p->elevation_count = take_list(cursor, p->elevations, MOST_ELEVATIONS));
    if (dp_take(cursor, "azimuth=")) return (p->azimuth_count = take_list(cursor, p->azimuths, 2));
    if (dp_take(cursor, "distance="))
        return dp_take_number(cursor, &p->first.distance) && p->first.distance > 0 && p->first.distance < 1e30;
    if (dp_take(cursor, "together")) return p->first.together = true;
    if (p->random && dp_take(cursor, "shared")) return p->shared = true;
    return p->random && dp_take(cursor, "seed=") && dp_take_number(cursor, &p->seed) && is_whole(p->seed, 0, 0x1p53);
}

static bool parse_pattern(const char *text, const dp_options *options, pattern *p) {
    *p = (pattern){.azimuths = {0, 360}, .elevations = {-90, 90}, .azimuth_count = 2, .elevation_count = 2};
    p->random = !dp_take(&text, "ring:") && dp_take(&text, "random:");
    if (!p->random) {
        p->azimuths[0] = options->view[0], p->elevations[0] = options->view[1];
        p->azimuth_count = p->elevation_count = 1;
    }
    double count;
    if (!dp_take_number(&text, &count) || !is_whole(count, 1, MOST_VIEWS)) return false;
    p->count = (int)count;
    while (dp_take(&text, ":"))
        if (!take_setting(&text, p)) return false;
    for (int i = 0; i < p->elevation_count; i++)
        if (fabs(p->elevations[i]) > 90) return false;
    return dp_at_end(text) && fabs(p->azimuths[0]) + fabs(p->azimuths[1]) < 1e6 &&
           (p->random ? p->elevation_count <= 2 : p->azimuth_count == 1);
}

// Room for more views, which are zeroed and numbered.
static dp_listed_view *extend(dp_view_list *list, size_t count, dp_error *error) {
    if (list->count + count > MOST_VIEWS)
        return dp_set_error(error, DP_ERROR_OPTION, "views: more than the limit of %d", MOST_VIEWS), NULL;
    dp_listed_view *views = reallocarray(list->views, list->count + count, sizeof *views);
    if (!views) return (void)dp_fail_memory(error), NULL;
    list->views = views, views += list->count;
    for (size_t i = 0; i < count; i++) {
        views[i] = (dp_listed_view){0};
        snprintf(views[i].name, sizeof views[i].name, "%03zu", list->count++);
    }
    return views;
}

// SplitMix64 (Steele, Lea and Flood 2014), so that a seed gives the same views everywhere.
static uint64_t next_random(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

static double between(uint64_t *state, double low, double high) {
    return low + (high - low) * (double)(next_random(state) >> 11) / 0x1p53;
}

// Even over the sphere's area. Angles have three decimals, so that --view can repeat them and no C library's last
// bit shows.
static void scatter(const pattern *p, const char *subject, dp_listed_view *views) {
    uint64_t state = (uint64_t)p->seed;
    state = next_random(&state);
    for (const char *c = subject; c && *c && !p->shared; c++) state = next_random(&state) ^ (uint8_t)*c;
    double low = sin(dp_radians(p->elevations[0])), high = sin(dp_radians(p->elevations[p->elevation_count - 1]));
    for (int i = 0; i < p->count; i++) {
        views[i].angles[0] = round(1000 * between(&state, p->azimuths[0], p->azimuths[p->azimuth_count - 1])) / 1000;
        views[i].angles[1] = round(1000 * asin(between(&state, low, high)) / dp_radians(1)) / 1000;
    }
}

static bool add_pattern(dp_view_list *list, const pattern *p, const char *subject, dp_error *error) {
    int count = p->count * (p->random ? 1 : p->elevation_count);
    dp_listed_view *views = extend(list, (size_t)count, error);
    if (!views) return false;
    if (p->random) scatter(p, subject, views);
    for (int i = 0; i < count; i++) {
        views[i].distance = p->first.distance, views[i].together = p->first.together;
        if (p->random) continue;
        views[i].angles[0] = fmod(p->azimuths[0] + 360.0 * (i % p->count) / p->count, 360);
        views[i].angles[1] = p->elevations[i / p->count];
    }
    return true;
}

// A list of names, or one pair of angles. Without a list it only checks the text.
static bool add_sides(dp_view_list *list, const char *text, dp_error *error) {
    bool first = true;
    do {
        unsigned side;
        double angles[2];
        bool named = dp_take_choice(&text, dp_view_names, &side);
        if (!named && !(first && take_list(&text, angles, 2) == 2 && fabs(angles[1]) <= 90)) return false;
        first = false;
        if (!list) continue;
        dp_listed_view *view = extend(list, 1, error);
        if (!view) return false;
        memcpy(view->angles, named ? dp_view_angles[side] : angles, sizeof angles);
        if (named) dp_append(view->name, sizeof view->name, "-%s", dp_view_names[side]);
    } while (dp_take(&text, ","));
    return dp_at_end(text);
}

static bool add_file(dp_view_list *list, const char *path, const dp_options *options, dp_error *error) {
    dp_cameras cameras = {0};
    dp_listed_view *views = dp_cameras_read(path, options, &cameras, error) ? extend(list, cameras.count, error) : NULL;
    for (size_t i = 0; views && i < cameras.count; i++)
        views[i].angles[0] = views[i].angles[1] = NAN, views[i].camera = cameras.items[i];
    dp_array_free(&cameras);
    return views;
}

static bool add(dp_view_list *list, const char *text, const dp_options *options, const char *subject, dp_error *error) {
    if (options->camera || !isnan(options->eye[0]))
        return dp_fail(error, DP_ERROR_OPTION, "views cannot be combined with a camera, an eye or a pose");
    pattern p;
    if (parse_pattern(text, options, &p)) return add_pattern(list, &p, subject, error);
    if (add_sides(NULL, text, NULL)) return add_sides(list, text, error);
    if (access(text, F_OK) == 0 || dp_is_camera_text(text)) return add_file(list, text, options, error);
    return dp_fail(error, DP_ERROR_OPTION,
                   "invalid views \"%.200s\": expected N from 1 to %d; ring:N with :elevation=E,... or :azimuth=A; "
                   "random:N with :seed=S, :elevation=LOW,HIGH, :azimuth=LOW,HIGH or :shared; either with :distance=D "
                   "or :together; names such as front,top; AZ,EL; or a camera file that exists",
                   text, MOST_VIEWS);
}

bool dp_view_list_add(dp_view_list *list, const char *text, const dp_options *options, const char *subject,
                      dp_error *error) {
    size_t before = list->count;
    locale_t locale = dp_enter_c_locale();
    bool added = add(list, text, options, subject, error);
    dp_leave_c_locale(locale);
    if (!added) list->count = before;
    return added;
}

static double distance_of(const dp_camera *camera) {
    return d3_length(d3_sub(d3_load(camera->eye), d3_load(camera->target)));
}

static void set_distance(dp_camera *camera, double distance) {
    d3_store(camera->eye, d3_lerp(d3_load(camera->target), d3_load(camera->eye), distance / distance_of(camera)));
}

// A view at a set distance, or in step with others, looks at the centre of the bounds unless there is a target.
static bool frame_view(dp_framer *framer, dp_options options, dp_listed_view *view, dp_error *error) {
    if (isnan(view->angles[0])) return true;
    memcpy(options.view, view->angles, sizeof options.view);
    if ((view->together || view->distance > 0) && isnan(options.target[0])) {
        if (!dp_framer_find(framer, &options, &view->camera, error)) return false;
        d3_store(options.target, framer->extent.center);
    }
    return dp_framer_find(framer, &options, &view->camera, error);
}

bool dp_view_list_frame(dp_view_list *list, const dp_scene *scene, const dp_options *options, dp_error *error) {
    dp_framer framer = {.scene = scene};
    dp_listed_view *end = list->views + list->count;
    double distance = 0, height = 0;
    bool framed = true;
    for (dp_listed_view *view = list->views; framed && view < end; view++) {
        framed = frame_view(&framer, *options, view, error);
        if (framed && view->together)
            distance = fmax(distance, distance_of(&view->camera)), height = fmax(height, view->camera.ortho_height);
    }
    dp_framer_free(&framer);
    for (dp_listed_view *view = list->views; framed && view < end; view++) {
        if (view->together) view->camera.ortho_height = height;
        if (view->together || view->distance > 0)
            set_distance(&view->camera, view->distance > 0 ? view->distance : distance);
    }
    return framed;
}

void dp_view_list_free(dp_view_list *list) {
    free(list->views);
    *list = (dp_view_list){0};
}
