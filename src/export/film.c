#include "drypoint/film.h"

#include "base/error.h"
#include "base/numbered.h"
#include "export/video.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct dp_film {
    char *path;
    dp_progress progress;
    dp_video *video; // or else:
    dp_numbered pattern;
    bool made_folder;
    size_t frames;
    bool over; // finished, or broken by a failure
};

static bool open_numbered(dp_film *film, dp_error *error) {
    if (!dp_numbered_parse(&film->pattern, film->path))
        return dp_fail(error, DP_ERROR_OPTION,
                       "%s: expected a video (.mp4, .webm, .gif), or a name with one counter, such as frames/%%04d.png",
                       film->path);
    char path[PATH_MAX];
    dp_numbered_folder(&film->pattern, path);
    film->made_folder = mkdir(path, 0777) == 0; // the check tells of any failure that matters
    dp_numbered_path(&film->pattern, 0, path);
    return dp_output_check(path, error);
}

dp_film *dp_film_open(const char *path, const dp_options *options, const dp_progress *progress, dp_error *error) {
    if (!dp_options_check(options, error)) return NULL;
    dp_film *film = calloc(1, sizeof *film);
    if (film) film->path = strdup(path);
    if (!film || !film->path) return free(film), (void)dp_fail_memory(error), NULL;
    if (progress) film->progress = *progress;
    if (dp_is_video(path)) film->video = dp_video_open(film->path, options, &film->progress, error);
    if (dp_is_video(path) ? film->video != NULL : open_numbered(film, error)) return film;
    dp_film_destroy(film);
    return NULL;
}

static bool check_open(const dp_film *film, dp_error *error) {
    return !film->over || dp_fail(error, DP_ERROR_OUTPUT, "%s: the film is finished, or has failed", film->path);
}

static bool save_numbered(const dp_film *film, const dp_drawing *drawing, dp_error *error) {
    char path[PATH_MAX];
    dp_numbered_path(&film->pattern, film->frames, path);
    return dp_drawing_save(drawing, path, error);
}

bool dp_film_add(dp_film *film, const dp_drawing *drawing, dp_error *error) {
    if (!check_open(film, error)) return false;
    film->over = !(film->video ? dp_video_add(film->video, drawing, error) : save_numbered(film, drawing, error));
    film->frames += !film->over;
    return !film->over;
}

bool dp_film_finish(dp_film *film, dp_error *error) {
    if (!check_open(film, error)) return false;
    film->over = true;
    if (!film->frames) return dp_fail(error, DP_ERROR_OUTPUT, "%s: not written: the film has no frames", film->path);
    return !film->video || dp_video_finish(film->video, error);
}

bool dp_film_has_leftovers(const dp_film *film) {
    if (film->video) return false;
    char path[PATH_MAX];
    dp_numbered_path(&film->pattern, film->frames, path);
    return access(path, F_OK) == 0;
}

void dp_film_destroy(dp_film *film) {
    if (!film) return;
    dp_video_destroy(film->video);
    if (film->made_folder && !film->frames) {
        char folder[PATH_MAX];
        dp_numbered_folder(&film->pattern, folder);
        rmdir(folder);
    }
    free(film->path);
    free(film);
}
