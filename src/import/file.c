#include "import/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Unlike strerror, this is the same in every locale.
static const char *system_error(void) {
    return strerrordesc_np(errno);
}

static const char *map(dp_file *file, int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status)) return system_error();
    if (S_ISDIR(status.st_mode)) return "it is a folder";
    if (!S_ISREG(status.st_mode)) return "it is not an ordinary file";
    if (!status.st_size) return NULL;
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED) return system_error();
    *file = (dp_file){bytes, (size_t)status.st_size, true};
    return NULL;
}

const char *dp_file_open(dp_file *file, const char *path) {
    *file = (dp_file){.bytes = ""};
    errno = 0;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // opening a pipe would wait for a writer
    if (descriptor < 0) return system_error();
    const char *cause = map(file, descriptor);
    close(descriptor);
    return cause;
}

static bool lies_in(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return !strncmp(path, folder, length) && (path[length] == '/' || length == 1);
}

const char *dp_file_open_within(dp_file *file, const char *path, const char *model_path) {
    *file = (dp_file){.bytes = ""};
    char model[PATH_MAX], folder[PATH_MAX], resolved[PATH_MAX];
    snprintf(model, sizeof model, "%s", model_path);
    if (!realpath(dirname(model), folder) || !realpath(path, resolved)) return system_error();
    errno = 0;
    return lies_in(resolved, folder) ? dp_file_open(file, resolved) : "it lies outside the model's folder";
}

void dp_file_release(const dp_file *file, size_t from, size_t to) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    from -= from % page, to -= to % page;
    if (file->mapped && to > from) madvise((void *)(file->bytes + from), to - from, MADV_DONTNEED);
}

void dp_prefer_huge_pages(void *block) {
    size_t size = malloc_usable_size(block), before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    if (size >= 4 << 20) madvise((char *)block - before, before + size, MADV_HUGEPAGE);
}

void dp_file_close(dp_file *file) {
    if (file->mapped) munmap((void *)file->bytes, file->size);
    *file = (dp_file){0};
}

size_t dp_cursor_read(dp_cursor *cursor, void *out, size_t size) {
    if (size > cursor->file.size - cursor->at) size = cursor->file.size - cursor->at;
    if (size) memcpy(out, cursor->file.bytes + cursor->at, size);
    cursor->at += size;
    return size;
}

bool dp_cursor_seek(dp_cursor *cursor, size_t offset, int origin) {
    size_t at = offset + (origin == SEEK_SET ? 0 : origin == SEEK_CUR ? cursor->at : cursor->file.size);
    if (at <= cursor->file.size) cursor->at = at;
    return at <= cursor->file.size;
}
