// For programs that show a drawing and let a hand work on it: its pixels, and what lies where on its page.
#pragma once

#include "drypoint/annotation.h"

// Rows of premultiplied 0xAARRGGBB, from the top down and without gaps. The memory is the caller's.
typedef struct dp_image {
    uint32_t *pixels;
    int width, height;
} dp_image;

// How a page lies on an image: its point p is at p * zoom + (x, y).
typedef struct dp_painting {
    double zoom, x, y;
    const dp_image *underlay; // or NULL; stretched over the page, in place of the drawing's own
    int threads;              // 0 for one a core
} dp_painting;

// Fills the image, whose sides are at most 32767. With no `painting`, it gets the very pixels of the drawing's PNG.
bool dp_drawing_paint(const dp_drawing *drawing, const dp_painting *painting, const dp_image *image, dp_error *error);

// The DP_LINE_BIT of each family that the options draw: their own, or else what their style, lights and section call
// for. 0 if memory runs out.
uint32_t dp_options_lines(const dp_options *options);

// The rest ask about the view that a model drew last, and take the options and camera that drew it.

// Paints the underlay that the options name, at the image's size, which should have the page's proportions. So a view
// can be drawn without its underlay, and get one with no more pixels than a screen shows. Draw it with
// DP_BACKEND_CPU, since a device may keep the shape of a moving surface to itself.
bool dp_model_underlay(dp_model *model, const dp_options *options, const dp_camera *camera, const dp_image *image,
                       dp_error *error);

// A point of the scene, and its place on the page.
typedef struct dp_spot {
    double position[3];
    double x, y;        // pixels from the top left corner; NaN if it is behind the eye, or its surface is not shown
    double pixel_size;  // in model units, at its depth
    bool visible;       // on the page, with nothing well in front of it
    const char *object; // the name of the part or group that was picked, which is the scene's; otherwise NULL
} dp_spot;

// Finds the surface that shows at a place on the page. False if there is only paper.
bool dp_model_pick(const dp_model *model, const dp_options *options, const dp_camera *camera, double x, double y,
                   dp_spot *spot);

dp_spot dp_model_locate(const dp_model *model, const dp_options *options, const dp_camera *camera,
                        const double position[3]);

// The same for where the pose has carried an anchor.
dp_spot dp_model_locate_anchor(const dp_model *model, const dp_options *options, const dp_camera *camera,
                               const dp_anchor_point *anchor);
