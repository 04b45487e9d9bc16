// Parallel loops whose results do not depend on the number of threads.
#pragma once

#include <stddef.h>

#define DP_UNUSED __attribute__((unused))

// Does items `begin` to `end`. No two calls that run at once share a `worker`, which is below the thread count.
typedef void dp_range_task(void *context, size_t begin, size_t end, int worker);

// Cuts `count` items into ranges that start at multiples of `grain`, whatever `threads` is.
void dp_parallel_for(int threads, size_t count, size_t grain, dp_range_task *task, void *context);

// Runs `work` on the calling thread, with others standing by for its loops, which then need not each gather them.
void dp_with_team(int threads, void (*work)(void *context), void *context);

// `requested`, or one for each core if that is 0.
int dp_thread_count(int requested);

// Milliseconds on a clock that never steps back.
double dp_now_ms(void);
