#include "base/parallel.h"

#include <omp.h>

static void run_range(size_t range, size_t count, size_t grain, dp_range_task *task, void *context, int worker) {
    size_t begin = range * grain;
    task(context, begin, count - begin < grain ? count : begin + grain, worker);
}

void dp_parallel_for(int threads, size_t count, size_t grain, dp_range_task *task, void *context) {
    size_t ranges = (count + grain - 1) / grain;
    if (threads <= 1 || ranges <= 1) { // also the case inside another loop, where a team would cost an allocation
        for (size_t range = 0; range < ranges; range++) run_range(range, count, grain, task, context, 0);
        return;
    }
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (size_t range = 0; range < ranges; range++) run_range(range, count, grain, task, context, omp_get_thread_num());
}

int dp_thread_count(int requested) {
    return requested > 0 ? requested : omp_get_max_threads();
}

double dp_now_ms(void) {
    return omp_get_wtime() * 1000;
}
