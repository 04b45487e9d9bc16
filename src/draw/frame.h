#pragma once

#include "coherence/coherence.h"
#include "drypoint/model.h"

// Draws a view that follows on from the coherer's last one, or with NULL a still.
bool dp_draw_frame(dp_model *model, dp_coherer *coherer, const dp_options *options, const dp_camera *camera,
                   dp_drawing *drawing, dp_error *error);
