// OpenMP supplies the threads, but loops do not meet at its barriers, nor use its tasks, which allocate. The calling
// thread takes ranges itself and waits only for those that others have begun, so on a busy machine a thread that is not
// running holds nobody up.
#include "base/parallel.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

static const double WAKEFUL_MS = 2; // longer than the steps of a view that are not shared

typedef struct loop {
    int threads;
    size_t count, grain;
    dp_range_task *task;
    void *context;
    atomic_size_t next;
} loop;

typedef struct team {
    loop *_Atomic loop; // that is open to helpers
    atomic_uint news;   // counts loops, and the end
    atomic_int busy;
    atomic_bool over;
    pthread_mutex_t lock;
    pthread_cond_t wake;
} team;

// The team that this thread leads, while it is in dp_with_team.
static _Thread_local team *led;

static void take_ranges(loop *l, int worker) {
    for (size_t begin; (begin = atomic_fetch_add_explicit(&l->next, l->grain, memory_order_relaxed)) < l->count;)
        l->task(l->context, begin, l->count - begin < l->grain ? l->count : begin + l->grain, worker);
}

static void announce(team *t) {
    pthread_mutex_lock(&t->lock);
    t->news++;
    pthread_cond_broadcast(&t->wake);
    pthread_mutex_unlock(&t->lock);
}

static unsigned await_news(team *t, unsigned heard) {
    for (double start = dp_now_ms(); dp_now_ms() - start < WAKEFUL_MS; sched_yield())
        if (t->news != heard) return t->news;
    pthread_mutex_lock(&t->lock);
    while (t->news == heard) pthread_cond_wait(&t->wake, &t->lock);
    pthread_mutex_unlock(&t->lock);
    return t->news;
}

static void help(team *t, int worker) {
    for (unsigned heard = 0; !t->over;) {
        heard = await_news(t, heard);
        t->busy++;
        loop *l = t->loop;
        if (l && worker < l->threads) take_ranges(l, worker);
        t->busy--;
    }
}

static void share_loop(void *context) {
    team *t = led;
    bool shared = t && !t->loop; // a loop within a loop is not
    if (shared) {
        t->loop = context;
        announce(t);
    }
    take_ranges(context, 0);
    if (!shared) return;
    t->loop = NULL;
    while (t->busy) sched_yield();
}

static void lead(team *t, void (*work)(void *context), void *context) {
    led = t;
    work(context);
    led = NULL;
    t->over = true;
    announce(t);
}

void dp_with_team(int threads, void (*work)(void *context), void *context) {
    if (threads <= 1 || led || omp_in_parallel()) {
        work(context);
        return;
    }
    team t = {.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
#pragma omp parallel num_threads(threads) default(none) firstprivate(work, context) shared(t)
    if (omp_get_thread_num() == 0)
        lead(&t, work, context);
    else
        help(&t, omp_get_thread_num());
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
