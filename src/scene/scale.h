// True scale: from a model's units to millimetres on paper.
#pragma once

#include "drypoint/drawing.h"

// 0 if neither the options nor the file tell. `assumed` may be NULL.
double dp_mm_per_unit(const dp_scene *scene, const dp_options *options, bool *assumed);
// Fails for lack of a unit. The message names no file.
bool dp_refuse_unit(dp_error *error);

// The largest scale in round numbers, such as 1:2.5 or 4:1, that does not exceed this one.
double dp_round_scale(double scale);

typedef struct dp_scale_name {
    char text[32];
} dp_scale_name;

// Such as "1:2".
dp_scale_name dp_name_scale(double scale);

// Refuses the options' scale if it exceeds the largest that fits. The message names no file.
bool dp_check_fit(const dp_options *options, double largest, dp_error *error);

// The scale at which a camera really draws, if the options ask for true scale.
bool dp_scale_of_camera(const dp_scene *scene, const dp_options *options, const dp_camera *camera, dp_true_scale *scale,
                        dp_error *error);
