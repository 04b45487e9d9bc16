#include "lines/stages.h"

#define PASS_NAME(name) [DP_PASS_##name] = #name,
#define STAGE_NAME(name) [DP_STAGE_##name] = #name,

const char *dp_stage_name(int stage) {
    static const char *const names[DP_STAGE_COUNT] = {DP_EACH_PASS(PASS_NAME) DP_EACH_LAUNCH(STAGE_NAME) STAGE_NAME(
        upload) STAGE_NAME(read_back) STAGE_NAME(sift_stored)};
    return names[stage];
}
