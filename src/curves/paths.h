#pragma once

#include "curves/spans.h"

// Adds what can be seen of one chain to the job's curves. `path` is scratch memory. False when memory runs out.
bool dp_follow_chain(const dp_span_job *job, dp_path *path, const uint32_t *links, size_t count);
