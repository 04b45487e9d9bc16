// Maps that line up with a drawing: what lies at the centre of each pixel of its page.
#pragma once

#include "drypoint/model.h"

typedef enum dp_map { DP_MAP_DEPTH, DP_MAP_NORMAL, DP_MAP_OBJECT, DP_MAP_MASK, DP_MAP_COUNT } dp_map;

#define DP_MAP_BIT(map) (1u << (map))

// "depth", "normal", "object" or "mask"; NULL past the last.
const char *dp_map_name(dp_map map);

// Zero it before its first use. Drawing into it again reuses its memory. It does not refer to its scene or model.
// Rows run from the top down. A map holds zeros where there is no surface, and is NULL if it was not asked for.
typedef struct dp_maps {
    int width, height;
    const float *depth;     // from the eye along the line of sight (z, not range), in model units
    const float *normal;    // x, y, z in the camera's axes under the options' convention, on the side that shows
    const uint32_t *object; // from 1: the part or group named object_names[object - 1]
    const uint8_t *mask;    // 255 on the surface
    const char *const *object_names;
    size_t object_count;
    struct dp_maps_storage *storage;
} dp_maps;

// `wanted` has the DP_MAP_BIT of each map. The options and the camera are those of the drawing, which need not be made.
bool dp_draw_maps(dp_model *model, const dp_options *options, const dp_camera *camera, uint32_t wanted, dp_maps *maps,
                  dp_error *error);
void dp_maps_free(dp_maps *maps);

// The extension picks the format: .npy or .npz, which keep every bit; .png; or, for the names of objects, .json.
// As with a drawing, a failure never harms an existing file.
bool dp_maps_save(const dp_maps *maps, dp_map map, const char *path, dp_error *error);

// The files that a list such as "depth,normal.npz,mask" asks for. Zero it to start.
typedef struct dp_map_file {
    dp_map map;
    char suffix[16]; // such as "depth.npy"
} dp_map_file;

typedef struct dp_map_files {
    dp_map_file files[16];
    size_t count;
    uint32_t maps; // the DP_MAP_BIT of each
} dp_map_files;

// Adds to them, as --maps does.
bool dp_map_files_add(dp_map_files *files, const char *list, dp_error *error);
