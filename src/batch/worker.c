// Workers are started as programs, since a fork of a process that has run OpenMP's threads is not safe to draw in.
#include "batch/worker.h"

#include "base/error.h"
#include "base/parallel.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ATTEMPTS = 2 };
enum { LONGEST_STEP_MS = 10 * DP_TICK_MS }; // any more is time for which the batch itself was suspended

dp_batch_worker *dp_batch_worker_create(const char *program, dp_error *error) {
    dp_batch_worker *worker = calloc(1, sizeof *worker);
    if (worker) worker->socket = -1, worker->program = strdup(program ? program : "drypoint");
    if (worker && worker->program) return worker;
    return free(worker), (void)dp_fail_memory(error), NULL;
}

// Gives the process's status for waitpid. One that has hung up is ending already, and keeps its own.
static int stop(dp_batch_worker *worker) {
    int status = 0;
    if (!worker->process) return status;
    if (waitpid(worker->process, &status, WNOHANG) == 0) {
        kill(worker->process, SIGKILL);
        while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR) continue;
    }
    close(worker->socket);
    worker->process = 0, worker->socket = -1;
    return status;
}

void dp_batch_worker_destroy(dp_batch_worker *worker) {
    if (!worker) return;
    stop(worker);
    free(worker->task), free(worker->program), free(worker);
}

// Gives 0, or the cause.
static int spawn(dp_batch_worker *worker, int socket) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&files), posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none), posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    char *arguments[] = {worker->program, DP_BATCH_WORKER_ARGUMENT, NULL};
    int cause = posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    if (!cause) cause = posix_spawnp(&worker->process, worker->program, &files, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&files), posix_spawnattr_destroy(&attributes);
    return cause;
}

static bool start(dp_batch_worker *worker, dp_error *error) {
    int ends[2], cause = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) ? errno : 0;
    if (!cause) {
        cause = spawn(worker, ends[1]);
        close(ends[1]);
        if (cause) close(ends[0]), worker->process = 0;
    }
    if (cause)
        return dp_fail(error, DP_ERROR_INPUT, "%s: cannot start a worker: %s", worker->program, strerrordesc_np(cause));
    worker->socket = ends[0], worker->greeted = false, worker->heard_length = 0;
    return true;
}

// A process that has died while idle is not the task's fault. Any later death shows as the end of its socket.
static bool attempt(dp_batch_worker *worker, dp_error *error) {
    worker->attempts++, worker->waited_ms = 0, worker->last_ms = dp_now_ms();
    if (worker->process && dp_send_line(worker->socket, worker->task)) return true;
    stop(worker);
    return start(worker, error);
}

bool dp_worker_begin(dp_batch_worker *worker, const char *task, dp_error *error) {
    dp_words words = {0};
    bool valid = !strchr(task, '\n') && dp_words_split(&words, task) && words.count >= DP_TASK_SETTINGS;
    if (valid) worker->timeout_ms = (double)strtoll(words.items[DP_TASK_TIMEOUT], NULL, 10);
    dp_words_free(&words);
    if (!valid) return dp_fail(error, DP_ERROR_OPTION, "not the task of a batch");
    free(worker->task);
    worker->task = strdup(task), worker->attempts = 0, worker->report = (dp_report){0};
    return worker->task ? attempt(worker, error) : dp_fail_memory(error);
}

static bool refuse_program(dp_batch_worker *worker, dp_error *error) {
    stop(worker);
    return dp_fail(error, DP_ERROR_INPUT, "%s: cannot start a worker: it does not answer as drypoint does",
                   worker->program);
}

// A signal from outside may have been meant for anything, so the task gets another try. A crash would only recur.
static bool mourn(dp_batch_worker *worker, dp_error *error) {
    int status = stop(worker), signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    bool killed = signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
    if (killed && worker->attempts < MOST_ATTEMPTS) return attempt(worker, error);
    if (!worker->greeted && !killed) return refuse_program(worker, error);
    dp_error *cause = &worker->report.error;
    if (killed)
        dp_set_error(cause, DP_ERROR_INPUT, "its worker was killed twice (SIG%s), as happens when memory runs out",
                     sigabbrev_np(signal));
    else if (signal)
        dp_set_error(cause, DP_ERROR_INPUT, "its worker crashed (%s)%s",
                     sigdescr_np(signal) ? sigdescr_np(signal) : "signal",
                     signal == SIGABRT ? ", perhaps for lack of memory" : "");
    else
        dp_set_error(cause, DP_ERROR_INPUT, "its worker crashed (exit status %d), perhaps for lack of memory",
                     WEXITSTATUS(status));
    return worker->report.done = true;
}

static bool answer(dp_batch_worker *worker, const char *line, int threads, dp_error *error) {
    worker->waited_ms = 0;
    if (!worker->greeted) {
        worker->greeted = !strcmp(line, DP_GREETING);
        return worker->greeted ? (dp_send_line(worker->socket, worker->task), true) : refuse_program(worker, error);
    }
    if (!dp_report_parse(line, &worker->report)) return refuse_program(worker, error);
    char count[16];
    snprintf(count, sizeof count, "%d", threads);
    if (!worker->report.done) dp_send_line(worker->socket, count);
    if (worker->report.done && worker->report.error.status == DP_ERROR_MEMORY)
        stop(worker); // a fresh one has all of it
    return true;
}

static void check_clock(dp_batch_worker *worker) {
    double now = dp_now_ms();
    worker->waited_ms += fmin(now - worker->last_ms, LONGEST_STEP_MS), worker->last_ms = now;
    if (worker->timeout_ms == 0 || worker->waited_ms < worker->timeout_ms) return;
    stop(worker);
    long long limit = (long long)worker->timeout_ms;
    bool whole = limit % 1000 == 0;
    dp_set_error(&worker->report.error, DP_ERROR_INPUT, "timed out: no view was finished in %lld %s; see --timeout",
                 whole ? limit / 1000 : limit, whole ? "s" : "ms");
    worker->report.done = true;
}

// The two sides take turns, so there is never more than one line to read.
bool dp_worker_step(dp_batch_worker *worker, int threads, dp_error *error) {
    ssize_t got = recv(worker->socket, worker->heard + worker->heard_length,
                       sizeof worker->heard - worker->heard_length, MSG_DONTWAIT);
    if (got < 0 && (errno == EAGAIN || errno == EINTR)) return check_clock(worker), true;
    if (got <= 0) return mourn(worker, error);
    worker->heard_length += (size_t)got, worker->last_ms = dp_now_ms();
    if (worker->heard[worker->heard_length - 1] != '\n') return true;
    worker->heard[worker->heard_length - 1] = '\0', worker->heard_length = 0;
    return answer(worker, worker->heard, threads, error);
}

char *dp_worker_end(dp_batch_worker *worker, dp_error *error) {
    free(worker->task), worker->task = NULL;
    char *result = dp_report_line(&worker->report);
    return result ? result : ((void)dp_fail_memory(error), NULL);
}

char *dp_batch_worker_do(dp_batch_worker *worker, const char *task, int threads, const dp_progress *progress,
                         dp_error *error) {
    bool ok = dp_worker_begin(worker, task, error);
    while (ok && !worker->report.done) {
        poll(&(struct pollfd){worker->socket, POLLIN, 0}, 1, DP_TICK_MS);
        ok = dp_report_progress(progress, "drawing", 0, error) &&
             dp_worker_step(worker, dp_thread_count(threads), error);
    }
    return ok ? dp_worker_end(worker, error) : (stop(worker), NULL);
}
