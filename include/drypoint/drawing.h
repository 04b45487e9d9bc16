// A finished drawing: styled strokes on a page, as plain data.
#pragma once

#include "drypoint/camera.h"

// Which way the surface bends under a line, as seen from the camera.
typedef enum dp_bend { DP_BEND_NONE, DP_BEND_RIDGE, DP_BEND_VALLEY } dp_bend;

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
} dp_stroke;

// What one call of dp_draw did.
typedef struct dp_draw_report {
    const char *backend; // such as "cpu avx512"
    double prepare_ms;   // work that later views reuse
    double extract_ms;   // from the camera to line segments
    double view_ms;      // from the camera to styled, visible strokes, extraction included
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
