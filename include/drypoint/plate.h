// A plate: aligned views of one model on one page, in parallel projection and at one scale.
#pragma once

#include "drypoint/model.h"
#include "drypoint/sheet.h"

typedef enum dp_layout {
    DP_LAYOUT_FIND,        // the six views, each on the side of the front that it is seen from, and a section
    DP_LAYOUT_FIRST_ANGLE, // the front, with the top beneath it and the left side on its right
    DP_LAYOUT_THIRD_ANGLE, // the front, with the top above it and the right side on its right
    DP_LAYOUT_COUNT
} dp_layout;

// Such as "first-angle"; NULL past the last.
const char *dp_layout_name(dp_layout layout);

typedef struct dp_plate_options {
    dp_layout layout;
    const char *title; // UTF-8; NULL for the name of the scene's first file, and empty for none
} dp_plate_options;

// Zero it before its first use. It does not refer to its scene, model or options.
typedef struct dp_plate {
    dp_sheet sheet;
    struct dp_plate_storage *storage;
} dp_plate;

// Fills a page of the options' size at their scale, which is refused if it does not fit. Without one it takes the
// largest round scale that fits; or, if the model's unit is unknown, fills the page and has no true scale.
//
// A view or a camera in the options, other than the default, says which side is the front. Their section is the plane
// of the plate's section, and cuts no other view. `scene` is the model's. `progress` may be NULL.
bool dp_draw_plate(dp_model *model, const dp_scene *scene, const dp_options *options, const dp_plate_options *form,
                   const dp_progress *progress, dp_plate *plate, dp_error *error);
void dp_plate_free(dp_plate *plate);
