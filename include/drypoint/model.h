// A model: a scene prepared for drawing from any number of views.
#pragma once

#include "drypoint/drawing.h"

typedef struct dp_model dp_model;

// The scene must outlive the model and stay unchanged. `progress` may be NULL; it is copied, and hears of the
// preparation that dp_draw does when options first need it.
dp_model *dp_model_create(const dp_scene *scene, const dp_progress *progress, dp_error *error);
void dp_model_destroy(dp_model *model);

// Draws one view. A model serves one call at a time; separate models are independent.
bool dp_draw(dp_model *model, const dp_options *options, const dp_camera *camera, dp_drawing *drawing, dp_error *error);

// While it is held, views keep the smoothing that the model has, whatever the options ask: a quick draft for a slider.
void dp_model_hold_smoothing(dp_model *model, bool hold);

#define DP_MOST_PASSES 64

typedef struct dp_pass_time {
    const char *name;
    double ms; // by the device's clock; or on the processor, where small surfaces' times add up over threads
} dp_pass_time;

// Has later views time each pass of their search for lines, which slows a device a little.
void dp_model_time_passes(dp_model *model, bool on);

// Lists the passes that the last view ran, at most DP_MOST_PASSES, and returns how many.
size_t dp_model_pass_times(const dp_model *model, dp_pass_time *times);
