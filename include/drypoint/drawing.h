// A finished drawing: styled strokes on a page, as plain data.
#pragma once

#include "drypoint/camera.h"
#include "drypoint/devices.h"

// Which way the surface bends under a line, as seen from the camera.
typedef enum dp_bend { DP_BEND_NONE, DP_BEND_RIDGE, DP_BEND_VALLEY } dp_bend;

#define DP_MOST_TEXTURES 4

// One period of what repeats along a stroke: dashes, an image, or, with neither, solid ink.
typedef struct dp_texture {
    const float *dash_ends; // where each dash and each gap ends, rising to 1
    size_t dash_count;
    // Row after row, from the stroke's left to its right. Each row is drawn as a strand whose thickness follows its
    // ink, from 0 for none to 255 for the row's whole height.
    const uint8_t *ink;
    size_t rows, columns;
} dp_texture;

typedef struct dp_stroke {
    uint32_t id;
    dp_line_type type;
    dp_bend bend;
    bool visible;       // false for a line behind the surface, which only DP_HIDDEN_DASHED keeps
    bool closed;        // the last point repeats the first
    uint8_t color[3];   // sRGB
    float dash;         // the share of each period of `u` that is inked: 1 for a solid stroke
    const char *object; // its name
    size_t count;       // points, at least 2
    const float *xy;    // pixels from the top left corner, y down
    const double *xyz;  // on the model, in world coordinates
    const float *width; // pixels
    const float *opacity;
    const float *u; // texture coordinate, in periods

    // What follows is 0 or NULL in a plain stroke.
    uint32_t annotation;        // the id of the annotation that styles it
    const uint8_t *colors;      // sRGB for each point, where that changes; `color` is then the one at its middle
    const dp_texture *textures; // among the drawing's; `dash` is then 1
    size_t texture_count;
    const float *blend; // for each point: from 0 for the first texture to 1 for the last
} dp_stroke;

// What one call of dp_draw did.
typedef struct dp_draw_report {
    const char *backend;              // "opencl", or such as "cpu avx512"
    char device[DP_DEVICE_NAME_SIZE]; // the OpenCL device, or empty
    double prepare_ms;                // work that later views reuse
    double extract_ms;                // from the camera to line segments
    double view_ms;                   // from the camera to styled, visible strokes, extraction included
    size_t segments;
    uint32_t lines;                       // DP_LINE_BIT of each family that was looked for
    double threshold[DP_LINE_TYPE_COUNT]; // as used
    double smooth;                        // as used
} dp_draw_report;

// How lengths on a page stand to real ones.
typedef struct dp_true_scale {
    double ratio;      // a length on paper over the real one; 0 if the page has no true scale
    bool bar;          // the page shows a scale bar
    bool unit_assumed; // nothing gave the model's unit, and it was taken as millimetres
} dp_true_scale;

// Zero it before its first use. Drawing into it again reuses its memory. It does not refer to its scene or model.
typedef struct dp_drawing {
    int width, height;
    double mm_per_pixel;
    dp_camera camera;
    uint8_t ground[3];        // the paper's colour, sRGB
    const uint32_t *underlay; // NULL, or width x height pixels of premultiplied 0xAARRGGBB, beneath the strokes
    const dp_stroke *strokes;
    size_t stroke_count;
    const dp_texture *textures;
    size_t texture_count;
    dp_true_scale scale;
    dp_export output;
    dp_draw_report report;
    struct dp_drawing_storage *storage;
} dp_drawing;

void dp_drawing_free(dp_drawing *drawing);

// The extension picks the format. The file is written beside the target and renamed, so a failure never harms an
// existing one.
bool dp_drawing_save(const dp_drawing *drawing, const char *path, dp_error *error);

// Tells before long work whether saving will be refused: DP_ERROR_OPTION for an unknown extension, DP_ERROR_OUTPUT
// for a place that cannot be written. It leaves no file behind.
bool dp_output_check(const char *path, dp_error *error);
