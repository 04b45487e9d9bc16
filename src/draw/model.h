// What a model keeps from view to view.
#pragma once

#include "annotations/annotator.h"
#include "coherence/coherence.h"
#include "curves/refine.h"
#include "curves/visible.h"
#include "drypoint/model.h"
#include "lines/backend.h"
#include "scene/player.h"

struct dp_model {
    const dp_scene *scene;
    dp_progress progress;

    dp_player player;
    bool built;
    double crease_angle; // that the world was built with
    uint32_t rest;       // the player's generation that it was built from
    uint64_t pose;       // the player's version that it shows
    dp_world world;
    // What it is shaped to: the smoothing asked for (negative before any), whether that was automatic, and the result.
    float smoothing;
    bool automatic;
    float feature_curvature;
    bool holds_smoothing; // see dp_model_hold_smoothing
    dp_rays *rays;

    dp_extractor extractor;
    dp_backends backends;
    double lines_ms; // of this view's preparation: what a device would take over
    dp_visibility visibility;
    dp_refiner refiner;
    dp_curves curves;
    dp_annotator annotator;
    dp_goal goal;
    dp_coherer *coherer; // of the stream that is drawing, or NULL
    dp_style *ink;       // for options that have no style; made when first needed
};

// Builds the world and gives it the options' pose, without preparing any lines.
bool dp_model_pose(dp_model *model, const dp_options *options, dp_error *error);
