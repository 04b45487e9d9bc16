// The output folder.
#include "base/error.h"
#include "batch/batch.h"
#include "export/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool dp_fail_writing(const char *path, dp_error *error) {
    return dp_fail(error, DP_ERROR_OUTPUT, "%s: cannot write: %s", path, strerrordesc_np(errno));
}

bool dp_make_folders(const char *path, dp_error *error) {
    char part[PATH_MAX];
    if (snprintf(part, sizeof part, "%s", path) >= PATH_MAX) return errno = ENAMETOOLONG, dp_fail_writing(path, error);
    if (mkdir(path, 0777) == 0 || errno == EEXIST) return true;
    for (char *slash = part; (slash = strchr(slash + 1, '/')); *slash = '/') *slash = '\0', mkdir(part, 0777);
    return mkdir(path, 0777) == 0 || errno == EEXIST || dp_fail_writing(path, error);
}

void dp_sweep_folder(const char *path) {
    DIR *folder = opendir(path);
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!fnmatch(".drypoint-*.tmp", entry->d_name, 0)) unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

// These names are common, and a file that a batch did not write must not be lost.
static bool check_ours(const dp_batch *batch, const char *name, const char *start, dp_error *error) {
    char path[PATH_MAX], found[128];
    snprintf(path, sizeof path, "%s/%s", batch->folder, name);
    if (!dp_output_probe(path, error)) return false;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return true;
    ssize_t length = read(file, found, strlen(start));
    close(file);
    return length == 0 || (length == (ssize_t)strlen(start) && !memcmp(found, start, strlen(start))) ||
           dp_fail(error, DP_ERROR_OUTPUT, "%s: not replaced: it is not from a batch; choose another folder", path);
}

bool dp_claim_folder(dp_batch *batch, dp_error *error) {
    if (!dp_make_folders(batch->folder, error)) return false;
    if (batch->lock < 0) batch->lock = open(batch->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (batch->lock < 0) return dp_fail_writing(batch->folder, error);
    // Some network file systems cannot lock a folder.
    if (flock(batch->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return dp_fail(error, DP_ERROR_OUTPUT, "%s: another batch is writing to this folder", batch->folder);
    if (!check_ours(batch, DP_MANIFEST, DP_MANIFEST_START, error) ||
        !check_ours(batch, DP_SHEET, DP_SHEET_START, error))
        return false;
    unlinkat(batch->lock, DP_MANIFEST, 0); // it would describe files that are about to change
    dp_sweep_folder(batch->folder);
    return true;
}
