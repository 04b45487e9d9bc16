#include "export/output.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_ATTEMPTS = 10000 };

// The cause is in errno.
static bool fail(const char *path, dp_error *error) {
    return dp_fail(error, DP_ERROR_OUTPUT, "%s: cannot write: %s", path, strerror(errno));
}

// Writes the path of `name` in the folder of `sibling`.
static bool path_beside(char *path, const char *sibling, const char *name) {
    const char *slash = name[0] == '/' ? NULL : strrchr(sibling, '/');
    size_t folder = slash ? (size_t)(slash + 1 - sibling) : 0, length = strlen(name);
    if (folder + length >= PATH_MAX) return errno = ENAMETOOLONG, false;
    memmove(path, sibling, folder);
    memcpy(path + folder, name, length + 1);
    return true;
}

// Unlike realpath, this follows a link to a file that does not exist yet.
static bool follow_links(char *target, const char *path) {
    if (!path_beside(target, "", path)) return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[PATH_MAX];
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0) return errno == EINVAL || errno == ENOENT;
        link[length] = '\0';
        if (!path_beside(target, target, link)) return false;
    }
    return errno = ELOOP, false;
}

#define OPEN_FILES "/proc/self/fd"

static int create_nameless(const dp_output *output) {
    char folder[PATH_MAX];
    return path_beside(folder, output->target, ".") && access(OPEN_FILES, X_OK) == 0
               ? open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666)
               : -1;
}

static int link_nameless(const dp_output *output, const char *name) {
    char source[32];
    snprintf(source, sizeof source, OPEN_FILES "/%d", fileno(output->file));
    return linkat(AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW);
}

// Gives a nameless file a name, or else creates one. mkstemp would make it private, where the umask should decide.
static int create_temporary(dp_output *output) {
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".drypoint-%ld-%d.tmp", (long)getpid(), attempt);
        if (!path_beside(output->temporary, output->target, name)) return -1;
        int descriptor = output->nameless ? link_nameless(output, output->temporary)
                                          : open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST) return descriptor;
    }
    return -1;
}

static bool is_stream(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static bool open_output(dp_output *output, const char *path, bool named, dp_error *error) {
    *output = (dp_output){.path = path};
    if (is_stream(path)) {
        output->file = fopen(path, "wbe");
        return output->file || fail(path, error);
    }
    if (!follow_links(output->target, path)) return fail(path, error);
    struct stat old;
    bool replaces = stat(output->target, &old) == 0;
    if (replaces && S_ISDIR(old.st_mode)) return errno = EISDIR, fail(path, error);
    // Renaming would replace even a file that its owner has made read-only.
    if (replaces && access(output->target, W_OK) != 0) return fail(path, error);
    int descriptor = named ? -1 : create_nameless(output);
    output->nameless = descriptor >= 0;
    if (!output->nameless) descriptor = create_temporary(output);
    if (descriptor < 0) return fail(path, error);
    if (replaces) (void)fchmod(descriptor, old.st_mode & 0777); // some file systems have no modes
    output->file = fdopen(descriptor, "wb");
    if (output->file) return true;
    close(descriptor);
    unlink(output->temporary);
    return dp_fail_memory(error);
}

bool dp_output_open(dp_output *output, const char *path, dp_error *error) {
    return open_output(output, path, false, error);
}

bool dp_output_open_named(dp_output *output, const char *path, dp_error *error) {
    return open_output(output, path, true, error);
}

bool dp_output_commit(dp_output *output, dp_error *error) {
    bool written = (fflush(output->file) == 0 && !ferror(output->file)) || fail(output->path, error);
    // A link cannot replace a file, so that takes a temporary name and a rename.
    if (written && output->nameless && link_nameless(output, output->target) != 0 && create_temporary(output) < 0)
        output->temporary[0] = '\0', written = fail(output->path, error);
    if (fclose(output->file) != 0 && written) written = fail(output->path, error);
    if (!output->temporary[0]) return written;
    if (written && rename(output->temporary, output->target) != 0) written = fail(output->path, error);
    if (!written) unlink(output->temporary);
    return written;
}

void dp_output_discard(dp_output *output) {
    fclose(output->file);
    if (output->temporary[0]) unlink(output->temporary);
}

bool dp_output_probe(const char *path, dp_error *error) {
    if (is_stream(path)) return access(path, W_OK) == 0 || fail(path, error);
    dp_output output;
    if (!dp_output_open(&output, path, error)) return false;
    dp_output_discard(&output);
    return true;
}
