// Line families side by side at equal ink, as Judd, Durand and Adelson (2007) compare them.
#pragma once

#include "drypoint/model.h"
#include "drypoint/sheet.h"

#define DP_SHADING_BIT(shading) (1u << (shading))

// Zero it before its first use. It does not refer to its scene or model.
typedef struct dp_comparison {
    dp_sheet sheet;
    struct dp_comparison_storage *storage;
} dp_comparison;

// Fills a page of the options' size with the shaded view, then a panel for each family in `options->lines` (0 for a
// usual set), with contours, borders and creases, in lines of one width. Thresholds are chosen so that each family has
// the same length of line; those that the options give are kept, and set that length. Families that have no threshold
// are drawn as they are.
//
// `shadings` is 0, or the DP_SHADING_BIT of several: each then has a panel of every family that is drawn from a
// shading, and `lines` defaults to PELs alone. `scene` is the model's. `progress` may be NULL.
bool dp_compare(dp_model *model, const dp_scene *scene, const dp_options *options, uint32_t shadings,
                const dp_progress *progress, dp_comparison *comparison, dp_error *error);
void dp_comparison_free(dp_comparison *comparison);
