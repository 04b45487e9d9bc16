// From a view to its files and its record.
#include "base/error.h"
#include "base/pool.h"
#include "batch/job.h"
#include "batch/records.h"
#include "scene/camera_file.h"

#include <limits.h>
#include <math.h>
#include <sys/stat.h>

enum { PREVIEW_PIXELS = 320, BROWSER_FORMATS = 3 };

void dp_item_draw(dp_item *item, const dp_job *job, const dp_listed_view *view) {
    const dp_recipe *recipe = &job->recipe;
    item->view = view, item->error.status = DP_OK;
    dp_error error;
    if (!dp_draw(job->model, &recipe->options, &view->camera, &item->drawing, &error) ||
        (recipe->maps.count &&
         !dp_draw_maps(job->model, &recipe->options, &view->camera, recipe->maps.maps, &item->maps, &error)))
        item->error = error;
}

static const float *scaled(dp_pool *pool, const float *numbers, size_t count, float scale, float least) {
    float *copy = dp_pool_new(pool, float, count);
    for (size_t i = 0; copy && i < count; i++) copy[i] = fmaxf(numbers[i] * scale, least);
    return copy;
}

// For the contact sheet, where no format is one that a browser shows.
static bool save_preview(const dp_drawing *drawing, const char *path, dp_error *error) {
    float scale = fminf(PREVIEW_PIXELS / fmaxf((float)drawing->width, (float)drawing->height), 1);
    dp_pool pool = {0};
    dp_drawing small = *drawing;
    small.width = (int)ceilf((float)drawing->width * scale), small.height = (int)ceilf((float)drawing->height * scale);
    small.underlay = NULL, small.scale = (dp_true_scale){0};
    dp_stroke *strokes = dp_pool_new(&pool, dp_stroke, drawing->stroke_count);
    for (size_t i = 0; strokes && i < drawing->stroke_count; i++) {
        strokes[i] = drawing->strokes[i];
        strokes[i].xy = scaled(&pool, strokes[i].xy, 2 * strokes[i].count, scale, -INFINITY);
        strokes[i].width = scaled(&pool, strokes[i].width, strokes[i].count, scale, 0.6f);
    }
    small.strokes = strokes;
    bool saved = pool.failed ? dp_fail_memory(error) : dp_drawing_save(&small, path, error);
    dp_pool_free(&pool);
    return saved;
}

typedef struct saver {
    dp_item *item;
    const dp_job *job;
    json_t *files;
    json_int_t bytes;
    char path[PATH_MAX + NAME_MAX];
} saver;

// Lists a file, and gives its path.
static const char *next_file(saver *s, const char *suffix) {
    s->files = dp_json_with(s->files, suffix, json_sprintf("%s/%s.%s", s->job->name, s->item->view->name, suffix));
    snprintf(s->path, sizeof s->path, "%s/%s.%s", s->job->folder, s->item->view->name, suffix);
    return s->path;
}

static bool count_bytes(saver *s) {
    struct stat status;
    if (stat(s->path, &status) == 0) s->bytes += status.st_size;
    return true;
}

static bool save_files(saver *s, dp_error *error) {
    const dp_recipe *recipe = &s->job->recipe;
    const dp_item *item = s->item;
    for (int i = 0; i < DP_FORMAT_COUNT; i++)
        if (recipe->formats >> i & 1 &&
            !(dp_drawing_save(&item->drawing, next_file(s, dp_format_names[i]), error) && count_bytes(s)))
            return false;
    for (const dp_map_file *file = recipe->maps.files; file < recipe->maps.files + recipe->maps.count; file++)
        if (!(dp_maps_save(&item->maps, file->map, next_file(s, file->suffix), error) && count_bytes(s))) return false;
    return recipe->formats & BROWSER_FORMATS ||
           (save_preview(&item->drawing, next_file(s, "preview.png"), error) && count_bytes(s));
}

static json_t *describe(const saver *s) {
    const dp_job *job = s->job;
    const dp_listed_view *view = s->item->view;
    const dp_options *options = &job->recipe.options;
    bool failed = s->item->error.status;
    json_t *record = dp_record_begin(job->path, job->name, view, failed ? "failed" : "ok");
    if (failed) record = dp_json_with(record, "error", dp_json_printable(s->item->error.message));
    if (!failed) {
        record = dp_json_with(dp_json_with(record, "files", json_incref(s->files)), "bytes", json_integer(s->bytes));
        record = dp_json_with(record, "strokes", json_integer((json_int_t)s->item->drawing.stroke_count));
    }
    record = dp_json_with(record, "camera", dp_json_of_camera(&view->camera));
    record =
        dp_json_with(record, "pinhole",
                     dp_json_of_pinhole(&view->camera, options->width, options->height, options->output.convention));
    record = dp_json_with(record, "options", json_incref(job->options));
    record = dp_json_with(record, "model_hash", json_string(job->model_hash.text));
    return dp_json_with(record, "key", json_string(dp_item_key(job, view).text));
}

void dp_item_save(dp_item *item, const dp_job *job) {
    saver s = {item, job, .files = json_object()};
    dp_error error;
    if (!item->error.status && !save_files(&s, &error)) {
        item->error = error;
        json_t *written = json_pack("{s:O}", "files", s.files);
        dp_record_remove_files(job->folder, written);
        json_decref(written);
    }
    json_decref(item->record);
    item->record = describe(&s);
    json_decref(s.files);
}

void dp_item_free(dp_item *item) {
    dp_drawing_free(&item->drawing), dp_maps_free(&item->maps), json_decref(item->record);
}
