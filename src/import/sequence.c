// A numbered sequence of model files. The scene holds the first, and the rest are read as they are played.
#include "import/import.h"

#include "drypoint/options.h"

#include <dirent.h>
#include <errno.h>

typedef struct listing {
    dp_sequence sequence; // first, so that the scene's pointer is ours
    dp_numbered pattern;
    size_t numbers[]; // rising, perhaps with gaps
} listing;

static bool read_frame(const dp_sequence *sequence, size_t frame, dp_scene *scene, dp_error *error) {
    const listing *files = (const listing *)sequence;
    char path[PATH_MAX];
    dp_numbered_path(&files->pattern, files->numbers[frame], path);
    return dp_scene_load_file(scene, path, NULL, error);
}

static int compare_numbers(const void *first, const void *second) {
    size_t a = *(const size_t *)first, b = *(const size_t *)second;
    return (a > b) - (a < b);
}

static bool list_files(dp_scene *part, const dp_numbered *pattern, dp_error *error) {
    char folder[PATH_MAX];
    dp_numbered_folder(pattern, folder);
    DIR *entries = opendir(folder);
    if (!entries) return dp_fail(error, DP_ERROR_INPUT, "%s: %s", part->source, strerrordesc_np(errno));
    DP_ARRAY(size_t) numbers = {0};
    bool ok = true;
    size_t number;
    for (const struct dirent *entry; ok && (entry = readdir(entries));)
        if (dp_numbered_match(pattern, entry->d_name, &number))
            ok = dp_scene_check_limit(part, "files", (double)numbers.count + 1, DP_MAX_SEQUENCE_FILES, error) &&
                 (dp_array_push(&numbers, number) || dp_fail_memory(error));
    closedir(entries);
    if (ok && !numbers.count) ok = dp_fail(error, DP_ERROR_INPUT, "%s: no file has such a numbered name", part->source);
    listing *files = ok ? malloc(sizeof *files + numbers.count * sizeof number) : NULL;
    if (files) {
        files->sequence = (dp_sequence){numbers.count, read_frame}, files->pattern = *pattern;
        qsort(memcpy(files->numbers, numbers.items, numbers.count * sizeof number), numbers.count, sizeof number,
              compare_numbers);
        part->sequence = &files->sequence;
    }
    dp_array_free(&numbers);
    return ok && (files || dp_fail_memory(error));
}

// The first file's own clips give way to the sequence.
static bool take_first_file(dp_scene *part, dp_scene *first, dp_error *error) {
    dp_scene named = *part;
    *part = *first, *first = (dp_scene){.source = part->source};
    part->source = named.source, part->sequence = named.sequence;
    while (part->clips.count) free(part->clips.items[--part->clips.count].name);
    dp_rig_free(&part->rig);
    dp_options usual = dp_options_default();
    double seconds = (double)part->sequence->count / usual.fps;
    dp_options_free(&usual);
    return dp_scene_push_clip(part, dp_span_of("sequence"), seconds, error);
}

bool dp_scene_load_sequence(dp_scene *scene, const char *path, const dp_numbered *pattern, dp_error *error) {
    dp_scene *part = dp_scene_begin(path, error), *first = dp_scene_create(error);
    bool ok = part && first && list_files(part, pattern, error) && read_frame(part->sequence, 0, first, error) &&
              take_first_file(part, first, error) && dp_scene_append(scene, part, error);
    dp_scene_destroy(first);
    dp_scene_destroy(part);
    return ok;
}
