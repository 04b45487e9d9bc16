// The names of maps and of their files, and choosing a writer.
#include "base/error.h"
#include "export/output.h"
#include "maps/formats.h"
#include "options/values.h"

#include <jansson.h>
#include <string.h>

static const char *const map_names[] = {"depth", "normal", "object", "mask", "all", NULL};

const char *dp_map_name(dp_map map) {
    return (unsigned)map < DP_MAP_COUNT ? map_names[map] : NULL;
}

const void *dp_map_pixels(const dp_maps *maps, dp_map map) {
    const void *pixels[] = {maps->depth, maps->normal, maps->object, maps->mask};
    return (unsigned)map < DP_MAP_COUNT ? pixels[map] : NULL;
}

// A list that the map's values index.
static bool write_names(const dp_maps *maps, dp_map map, FILE *file) {
    (void)map;
    json_t *names = json_pack("[n]");
    bool ok = names;
    for (size_t i = 0; ok && i < maps->object_count; i++)
        ok = !json_array_append_new(names, json_string(maps->object_names[i]));
    ok = ok && !json_dumpf(names, file, JSON_INDENT(1)) && putc('\n', file);
    json_decref(names);
    return ok;
}

enum { NPY, NPZ, PNG, NAMES };
static const char *const extensions[] = {"npy", "npz", "png", "json", NULL};
static bool (*const writers[])(const dp_maps *, dp_map, FILE *) = {dp_write_map_npy, dp_write_map_npz, dp_write_map_png,
                                                                   write_names};

bool dp_maps_save(const dp_maps *maps, dp_map map, const char *path, dp_error *error) {
    const char *dot = strrchr(path, '.'), *extension = dot ? dot + 1 : "";
    unsigned format;
    if (!dp_take_choice(&extension, extensions, &format) || *extension || (format == NAMES && map != DP_MAP_OBJECT))
        return dp_fail(error, DP_ERROR_OPTION, "%s: unknown format for a map: expected one of .npy, .npz, .png", path);
    if (!dp_map_pixels(maps, map))
        return dp_fail(error, DP_ERROR_INPUT, "%s: not written: that map was not drawn", path);
    if (format == PNG && map == DP_MAP_OBJECT && maps->object_count > UINT16_MAX)
        return dp_fail(error, DP_ERROR_OUTPUT, "%s: not written: PNG cannot number %zu objects; use object.npz", path,
                       maps->object_count);
    dp_output output;
    if (!dp_output_open(&output, path, error)) return false;
    if (writers[format](maps, map, output.file) || ferror(output.file)) return dp_output_commit(&output, error);
    dp_output_discard(&output);
    return dp_fail(error, DP_ERROR_MEMORY, "%s: not written: out of memory", path);
}

// There is room for every map in every format.
static void add_file(dp_map_files *files, dp_map map, unsigned format) {
    dp_map_file file = {.map = map};
    snprintf(file.suffix, sizeof file.suffix, "%s.%s", map_names[map], extensions[format]);
    for (size_t i = 0; i < files->count; i++)
        if (!strcmp(files->files[i].suffix, file.suffix)) return;
    files->files[files->count++] = file;
    files->maps |= DP_MAP_BIT(map);
}

static bool take_item(const char **cursor, dp_map_files *files) {
    unsigned named, format = NAMES;
    if (!dp_take_choice(cursor, map_names, &named)) return false;
    if (dp_take(cursor, ".") && (!dp_take_choice(cursor, extensions, &format) || format == NAMES)) return false;
    for (dp_map map = 0; map < DP_MAP_COUNT; map++) {
        if (named != map && named != DP_MAP_COUNT) continue;
        add_file(files, map, format != NAMES ? format : map <= DP_MAP_NORMAL ? NPY : PNG);
        if (map == DP_MAP_OBJECT) add_file(files, map, NAMES);
    }
    return true;
}

bool dp_map_files_add(dp_map_files *files, const char *list, dp_error *error) {
    dp_map_files more = *files;
    const char *cursor = list;
    bool valid = take_item(&cursor, &more);
    while (valid && dp_take(&cursor, ",")) valid = take_item(&cursor, &more);
    if (valid && dp_at_end(cursor)) return *files = more, true;
    return dp_fail(error, DP_ERROR_OPTION,
                   "invalid maps \"%.200s\": expected a list from depth, normal, object, mask, all; each may end in "
                   ".npy, .npz or .png",
                   list);
}
