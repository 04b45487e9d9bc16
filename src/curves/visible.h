// From every placement's segments to the curves that can be seen.
#pragma once

#include "curves/chain.h"
#include "curves/paths.h"
#include "lines/extract.h"

// Memory that later views reuse. Zero it to start.
typedef struct dp_visibility {
    dp_cover cover;
    DP_ARRAY(struct dp_chained_run) runs;
    dp_indices links;
    DP_ARRAY(dp_curves) pieces; // one for each range of links, so that order does not depend on threads
    DP_ARRAY(struct dp_visibility_worker) workers;
} dp_visibility;

// Adds to `out` what can be seen of the segments last extracted. False when memory runs out.
bool dp_find_visible(dp_visibility *v, const dp_extractor *extractor, dp_observer observer, const dp_request *request,
                     int threads, dp_curves *out);
void dp_visibility_free(dp_visibility *v);
