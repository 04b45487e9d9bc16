#include "export/ffmpeg.h"

#include "base/array.h"
#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 64, PIPE_BYTES = 1 << 20, POLL_MILLISECONDS = 10 };

// In a process group of its own, so that an interrupt at the terminal reaches only the caller, who decides.
static int spawn(dp_ffmpeg *run, int frames, const char *const *arguments) {
    // Without -xerror, it ends with status 0 if the disk fills at the very end.
    const char *words[MOST_ARGUMENTS] = {"ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", "-y"};
    for (size_t i = 6; *arguments && i + 1 < MOST_ARGUMENTS; i++) words[i] = *arguments++;
    posix_spawn_file_actions_t files;
    posix_spawnattr_t settings;
    posix_spawn_file_actions_init(&files), posix_spawnattr_init(&settings);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETPGROUP);
    int fault = posix_spawn_file_actions_adddup2(&files, frames, STDIN_FILENO);
    for (int to = STDOUT_FILENO; !fault && to <= STDERR_FILENO; to++)
        fault = posix_spawn_file_actions_adddup2(&files, run->messages, to);
    if (!fault) fault = posix_spawnp(&run->process, words[0], &files, &settings, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&files), posix_spawnattr_destroy(&settings);
    return fault;
}

static void forget(dp_ffmpeg *run) {
    if (run->input >= 0) close(run->input);
    if (run->messages >= 0) close(run->messages);
    run->process = 0;
}

bool dp_ffmpeg_start(dp_ffmpeg *run, const char *const *arguments, dp_error *error) {
    int ends[2] = {-1, -1};
    int fault = pipe2(ends, O_CLOEXEC) ? errno : 0;
    run->input = ends[1], run->messages = memfd_create("ffmpeg", MFD_CLOEXEC);
    if (!fault) fault = run->messages < 0 ? errno : spawn(run, ends[0], arguments);
    if (ends[0] >= 0) close(ends[0]);
    if (!fault) {
        (void)fcntl(run->input, F_SETPIPE_SZ, PIPE_BYTES); // only for speed
        (void)fcntl(run->input, F_SETFL, O_NONBLOCK);
        return true;
    }
    forget(run);
    if (fault == ENOENT)
        return dp_fail(error, DP_ERROR_OUTPUT,
                       "%s: a video needs the program ffmpeg, which is not on the PATH; install it (sudo apt install "
                       "ffmpeg), or write numbered frames, as in -o frames/%%04d.png",
                       run->subject);
    return dp_fail(error, DP_ERROR_OUTPUT, "%s: cannot start ffmpeg: %s", run->subject, strerrordesc_np(fault));
}

void dp_ffmpeg_stop(dp_ffmpeg *run) {
    if (!run->process) return;
    kill(-run->process, SIGKILL); // the group, since "ffmpeg" may be a script that starts it
    while (waitpid(run->process, NULL, 0) < 0 && errno == EINTR) continue;
    forget(run);
}

// Waits a moment, or until the descriptor can take more. False if the caller wants to stop.
static bool linger(dp_ffmpeg *run, int descriptor, dp_error *error) {
    struct pollfd ready = {descriptor, POLLOUT, 0};
    if (poll(&ready, 1, POLL_MILLISECONDS) > 0 || dp_report_progress(run->progress, "encoding", 0, error)) return true;
    dp_ffmpeg_stop(run);
    return false;
}

static bool explain(const dp_ffmpeg *run, int status, dp_error *error) {
    char words[512] = "";
    if (pread(run->messages, words, sizeof words - 1, 0) > 0) words[strcspn(words, "\r\n")] = '\0';
    const char *cause = WIFSIGNALED(status) ? sigdescr_np(WTERMSIG(status)) : *words ? words : "it stopped early";
    return dp_fail(error, DP_ERROR_OUTPUT, "%s: not written: ffmpeg failed: %s", run->subject,
                   cause ? cause : "killed");
}

static bool wait_for_end(dp_ffmpeg *run, bool fed, dp_error *error) {
    close(run->input);
    run->input = -1;
    int status = 0;
    pid_t ended;
    while ((ended = waitpid(run->process, &status, WNOHANG)) == 0)
        if (!linger(run, -1, error)) return false;
    // A host that ignores SIGCHLD gets no status; then only silence means success.
    bool good = fed && (ended > 0 ? status == 0 : lseek(run->messages, 0, SEEK_END) == 0);
    if (!good) explain(run, status, error);
    forget(run);
    return good;
}

bool dp_ffmpeg_finish(dp_ffmpeg *run, dp_error *error) {
    return wait_for_end(run, true, error);
}

// As write, but a reader that has gone raises no signal in the host.
static ssize_t write_quietly(int descriptor, const void *bytes, size_t size) {
    sigset_t broken, before;
    sigemptyset(&broken), sigaddset(&broken, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken, &before);
    ssize_t written = write(descriptor, bytes, size);
    int fault = errno;
    if (written < (ssize_t)size) sigtimedwait(&broken, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return errno = fault, written;
}

bool dp_ffmpeg_feed(dp_ffmpeg *run, const void *bytes, size_t size, dp_error *error) {
    for (const char *at = bytes, *end = at + size; at < end;) {
        ssize_t written = write_quietly(run->input, at, (size_t)(end - at));
        if (written < 0 && errno != EAGAIN && errno != EINTR) return wait_for_end(run, false, error);
        if (written > 0) at += written;
        if (at < end && !linger(run, run->input, error)) return false;
    }
    return true;
}
