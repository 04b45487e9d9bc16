// Loops hand out OpenMP tasks instead of meeting at barriers. The calling thread takes ranges itself and waits only for
// those that others have begun, so on a busy machine a thread that is not running holds nobody up.
#include "base/parallel.h"

#include <omp.h>
#include <stdatomic.h>

typedef struct loop {
    int threads;
    size_t count, grain;
    dp_range_task *task;
    void *context;
    atomic_size_t next;
} loop;

static void take_ranges(loop *l, int worker) {
    for (size_t begin; (begin = atomic_fetch_add_explicit(&l->next, l->grain, memory_order_relaxed)) < l->count;)
        l->task(l->context, begin, l->count - begin < l->grain ? l->count : begin + l->grain, worker);
}

static void share_loop(void *context) {
    loop *l = context;
    for (int worker = 1; worker < l->threads; worker++) {
#pragma omp task default(none) firstprivate(l, worker)
        take_ranges(l, worker);
    }
    take_ranges(l, 0);
#pragma omp taskwait
}

void dp_with_team(int threads, void (*work)(void *context), void *context) {
    if (threads <= 1 || omp_in_parallel()) {
        work(context);
        return;
    }
#pragma omp parallel num_threads(threads) default(none) firstprivate(work, context)
    if (omp_get_thread_num() == 0) work(context);
}

void dp_parallel_for(int threads, size_t count, size_t grain, dp_range_task *task, void *context) {
    size_t ranges = (count + grain - 1) / grain;
    loop l = {ranges < (size_t)threads ? (int)ranges : threads, count, grain, task, context, 0};
    if (l.threads <= 1)
        take_ranges(&l, 0);
    else
        dp_with_team(threads, share_loop, &l);
}

int dp_thread_count(int requested) {
    return requested > 0 ? requested : omp_get_max_threads();
}

double dp_now_ms(void) {
    return omp_get_wtime() * 1000;
}
