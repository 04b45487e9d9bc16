// What the readers share: the file's bytes, the scene being filled, and errors that name the place.
#pragma once

#include "base/error.h"
#include "base/numbered.h"
#include "import/file.h"
#include "import/text.h"
#include "scene/build.h"
#include "scene/capacity.h"

typedef struct dp_import {
    const char *path;
    dp_file file;
    dp_scene *scene; // holds this file alone
    const dp_progress *progress;
    dp_error *error;
    size_t released; // bytes at the file's start that dp_import_advance has let go of
} dp_import;

typedef bool dp_reader(dp_import *import);
dp_reader dp_read_ply, dp_read_stl, dp_read_obj, dp_read_off, dp_read_gltf, dp_read_3mf, dp_read_with_assimp;

// dp_scene_load for bytes at hand. `path` picks the format, and is where companion files are looked for.
bool dp_scene_load_bytes(dp_scene *scene, const char *path, dp_file file, const dp_progress *progress, dp_error *error);

// dp_scene_load for one file, and for the numbered files that `path` stands for.
bool dp_scene_load_file(dp_scene *scene, const char *path, const dp_progress *progress, dp_error *error);
bool dp_scene_load_sequence(dp_scene *scene, const char *path, const dp_numbered *pattern, dp_error *error);

// Passes on the bytes of a model's file, then of the files that hold its buffers. False if the first cannot be read.
typedef void dp_source_visitor(void *context, const dp_file *file);
bool dp_visit_sources(const char *path, dp_source_visitor *visit, void *context);
void dp_visit_gltf_buffers(dp_import *import, dp_source_visitor *visit, void *context);

typedef enum dp_place { DP_IN_FILE, DP_ON_LINE, DP_AT_BYTE } dp_place;
__attribute__((format(printf, 4, 5))) void dp_import_set_error(const dp_import *import, dp_place place, const char *at,
                                                               const char *format, ...);
// All are false. `at` points into the file.
#define dp_import_fail(import, ...) (dp_import_set_error(import, DP_IN_FILE, NULL, __VA_ARGS__), false)
#define dp_import_fail_at(import, place, at, ...) (dp_import_set_error(import, place, at, __VA_ARGS__), false)

// Reads so many numbers from the line, or fails.
bool dp_import_numbers(const dp_import *import, dp_text *text, double *values, size_t count);

// Says that everything before `at` has been read: reports progress, and frees the pages. False if cancelled.
bool dp_import_advance(dp_import *import, const char *at);

// The node that stands for the file, which the scene has before a reader starts.
enum { DP_FILE_NODE = 0 };

// Refuses a point cloud or a file without faces.
bool dp_import_fail_faceless(const dp_import *import, size_t point_count);

// Finishes the draft and adds it as a mesh.
bool dp_import_add_mesh(dp_import *import, dp_draft *draft);

// Adds the draft as the file's one object.
bool dp_import_add_whole(dp_import *import, dp_draft *draft);
