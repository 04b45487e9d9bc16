// A worker's process: it does one task after another, until the batch hangs up.
#include "base/error.h"
#include "batch/job.h"
#include "drypoint/batch.h"

#include <locale.h>
#include <malloc.h>
#include <omp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RESERVED_BYTES = 144 << 20 }; // Embree maps so much for any model, and hardly touches it

typedef struct server {
    char *line;
    size_t room;
    double data_at_start; // bytes
    rlim_t given_limit;
} server;

static bool send_report(const dp_report *report) {
    char *line = dp_report_line(report);
    bool sent = line && dp_send_line(STDIN_FILENO, line);
    free(line);
    return sent;
}

static double data_bytes(void) {
    double pages = 0;
    char text[256] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (file) (void)!fgets(text, sizeof text, file), fclose(file);
    char *at = text;
    for (int field = 0; field < 6; field++) pages = (double)strtoull(at, &at, 10);
    return pages * (double)sysconf(_SC_PAGESIZE);
}

// Past the limit an allocation fails, which the library reports, where the kernel would stall the machine or kill.
static void limit_memory(const server *self, double bytes) {
    if (bytes == 0) bytes = 0.75 * (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    getrlimit(RLIMIT_DATA, &limit);
    rlim_t wanted = (rlim_t)(self->data_at_start + RESERVED_BYTES + bytes);
    limit.rlim_cur = wanted < self->given_limit ? wanted : self->given_limit;
    setrlimit(RLIMIT_DATA, &limit);
}

static int listen_to(const dp_job *job, void *user) {
    server *self = user;
    if (!send_report(&job->report) || getline(&self->line, &self->room, stdin) <= 0) return 0;
    int threads = (int)strtol(self->line, NULL, 10);
    if (threads > 0) omp_set_num_threads(threads); // for the readers and writers, which take no options
    limit_memory(self, job->recipe.memory);
    return threads;
}

// It must not outlive its batch, nor fill the disk with cores. If memory runs out all the same, it is the one to go.
static void settle_in(server *self) {
    setlocale(LC_ALL, "C");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (score) fputs("1000", score), fclose(score);
    // The next model reuses this one's memory, where fresh pages would cost a fault each.
    mallopt(M_MMAP_THRESHOLD, 32 << 20), mallopt(M_TRIM_THRESHOLD, 256 << 20);
    struct rlimit limit;
    getrlimit(RLIMIT_DATA, &limit);
    self->given_limit = limit.rlim_cur, self->data_at_start = data_bytes();
}

bool dp_batch_serve(dp_error *error) {
    struct stat input;
    if (fstat(STDIN_FILENO, &input) || !S_ISSOCK(input.st_mode))
        return dp_fail(error, DP_ERROR_OPTION, DP_BATCH_WORKER_ARGUMENT " is only for a batch to start");
    server self = {0};
    settle_in(&self);
    for (bool open = dp_send_line(STDIN_FILENO, DP_GREETING); open && getline(&self.line, &self.room, stdin) > 0;) {
        dp_words task = {0};
        dp_report report = {.done = true};
        limit_memory(&self, 0);
        if (dp_words_split(&task, self.line) && task.count >= DP_TASK_SETTINGS)
            report = dp_do_job(&task, listen_to, &self);
        else
            dp_set_error(&report.error, DP_ERROR_MEMORY, "out of memory");
        dp_words_free(&task);
        open = send_report(&report);
    }
    free(self.line);
    return true;
}
