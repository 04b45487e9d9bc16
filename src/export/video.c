#include "export/video.h"

#include "base/c_locale.h"
#include "base/error.h"
#include "export/ffmpeg.h"
#include "export/formats.h"
#include "export/output.h"
#include "export/raster.h"
#include "export/scale_bar.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { BAND_PIXELS = 1 << 18 };
// Rates are given as fractions of this, which holds those of television exactly.
enum { RATE_UNIT = 1001000 };

typedef enum container { MP4, WEBM, GIF, NO_CONTAINER } container;

// A GIF's one palette is known only after its last frame. Until then the frames wait on disk, not in memory.
enum { TARGET, KEPT_FRAMES, PALETTE, FILE_COUNT };

struct dp_video {
    container kind;
    int width, height, band_rows;
    double fps;
    dp_ffmpeg run;
    dp_output files[FILE_COUNT];
    size_t open_files;
    char names[FILE_COUNT][PATH_MAX + 8]; // for ffmpeg, in a form that it cannot take for a flag or an address
    uint32_t band[];
};

static container container_of(const char *path) {
    static const char *const extensions[] = {[MP4] = ".mp4", [WEBM] = ".webm", [GIF] = ".gif"};
    const char *extension = strrchr(path, '.');
    container kind = MP4;
    while (kind < NO_CONTAINER && !(extension && !strcasecmp(extension, extensions[kind]))) kind++;
    return kind;
}

bool dp_is_video(const char *path) {
    return container_of(path) != NO_CONTAINER;
}

static bool open_files(dp_video *video, const char *path, dp_error *error) {
    for (size_t i = 0; i < (video->kind == GIF ? FILE_COUNT : 1); i++) {
        dp_output *file = &video->files[i];
        if (!dp_output_open_named(file, path, error)) return false;
        video->open_files++;
        if (!file->temporary[0])
            return dp_fail(error, DP_ERROR_OUTPUT, "%s: cannot write: a video needs a file, not a pipe or a device",
                           path);
        snprintf(video->names[i], sizeof video->names[i], "file:%s", file->temporary);
    }
    return true;
}

#define FROM_PIPE "-f", "rawvideo", "-pix_fmt", "rgb32", "-video_size", size, "-framerate", rate, "-i", "pipe:0"
#define TO_YUV "scale=out_color_matrix=bt709:flags=accurate_rnd+full_chroma_inp,format=yuv420p"
#define SRGB "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"

static bool start(dp_video *video, dp_error *error) {
    char size[32], rate[32], even[256];
    snprintf(size, sizeof size, "%dx%d", video->width, video->height);
    snprintf(rate, sizeof rate, "%ld/%d", lround(video->fps * RATE_UNIT), RATE_UNIT);
    // The H.264 that every player shows has even sides, so an odd one repeats its last pixels.
    snprintf(even, sizeof even, "pad=iw+%d:ih+%d,fillborders=right=%d:bottom=%d:mode=smear," TO_YUV, video->width % 2,
             video->height % 2, video->width % 2, video->height % 2);
    const char *plain = TO_YUV, *target = video->names[TARGET];
    // clang-format off
    const char *const mp4[] = {FROM_PIPE, "-vf", video->width % 2 || video->height % 2 ? even : plain, SRGB,
        "-c:v", "libx264", "-preset", "veryfast", "-tune", "animation", "-crf", "16", "-movflags", "+faststart",
        "-f", "mp4", target, NULL};
    const char *const webm[] = {FROM_PIPE, "-vf", plain, SRGB, "-c:v", "libvpx-vp9", "-deadline", "realtime",
        "-cpu-used", "6", "-row-mt", "1", "-crf", "24", "-b:v", "0", "-f", "webm", target, NULL};
    const char *const gif[] = {FROM_PIPE, "-c:v", "qtrle", "-pix_fmt", "rgb24", "-f", "mov", video->names[KEPT_FRAMES],
        "-vf", "palettegen", "-c:v", "png", "-f", "nut", video->names[PALETTE], NULL};
    // clang-format on
    return dp_ffmpeg_start(&video->run, video->kind == MP4 ? mp4 : video->kind == WEBM ? webm : gif, error);
}

dp_video *dp_video_open(const char *path, const dp_options *options, const dp_progress *progress, dp_error *error) {
    dp_video *video = calloc(1, sizeof *video + BAND_PIXELS * sizeof *video->band);
    if (!video) return (void)dp_fail_memory(error), NULL;
    video->kind = container_of(path), video->fps = options->fps;
    video->width = options->width, video->height = options->height, video->band_rows = BAND_PIXELS / options->width;
    video->run = (dp_ffmpeg){.subject = path, .progress = progress};
    if (open_files(video, path, error) && start(video, error)) return video;
    dp_video_destroy(video);
    return NULL;
}

static bool feed_sheet(dp_video *video, dp_sheet sheet, dp_pool *pool, dp_error *error) {
    sheet.output.transparent = false;
    if (!dp_add_scale_bar(&sheet, pool)) return dp_fail_memory(error);
    for (int top = 0; top < sheet.height; top += video->band_rows) {
        int rows = sheet.height - top < video->band_rows ? sheet.height - top : video->band_rows;
        if (!dp_raster_band(&sheet, top, rows, video->band)) return dp_fail_memory(error);
        if (!dp_ffmpeg_feed(&video->run, video->band, sizeof *video->band * sheet.width * rows, error)) return false;
    }
    return true;
}

bool dp_video_add(dp_video *video, const dp_drawing *drawing, dp_error *error) {
    const char *path = video->run.subject;
    if (drawing->width != video->width || drawing->height != video->height)
        return dp_fail(error, DP_ERROR_INPUT, "%s: a frame is %dx%d, but the video is %dx%d", path, drawing->width,
                       drawing->height, video->width, video->height);
    dp_panel panel = {.drawing = drawing};
    dp_sheet sheet = dp_sheet_of(&panel);
    dp_error cause;
    if (!dp_sheet_check(&sheet, &cause))
        return dp_fail(error, cause.status, "%s: not written: %s", path, cause.message);
    dp_pool pool = {0};
    locale_t locale = dp_enter_c_locale();
    bool fed = feed_sheet(video, sheet, &pool, error);
    dp_leave_c_locale(locale);
    dp_pool_free(&pool);
    return fed;
}

// Dithering would make still lines shimmer. Browsers slow a GIF of over 50 frames a second to 10.
static bool apply_palette(dp_video *video, dp_error *error) {
    const char *filter = video->fps > 50 ? "[0]fps=50[slow];[slow][1]paletteuse=dither=none" : "paletteuse=dither=none";
    // clang-format off
    const char *const arguments[] = {"-f", "mov", "-i", video->names[KEPT_FRAMES], "-f", "nut", "-i",
        video->names[PALETTE], "-filter_complex", filter, "-loop", "0", "-f", "gif", video->names[TARGET], NULL};
    // clang-format on
    return dp_ffmpeg_start(&video->run, arguments, error) && dp_ffmpeg_finish(&video->run, error);
}

bool dp_video_finish(dp_video *video, dp_error *error) {
    if (!dp_ffmpeg_finish(&video->run, error) || (video->kind == GIF && !apply_palette(video, error))) return false;
    while (--video->open_files) dp_output_discard(&video->files[video->open_files]);
    return dp_output_commit(&video->files[TARGET], error);
}

void dp_video_destroy(dp_video *video) {
    if (!video) return;
    dp_ffmpeg_stop(&video->run);
    while (video->open_files) dp_output_discard(&video->files[--video->open_files]);
    free(video);
}
