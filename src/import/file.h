// Files mapped into memory.
#pragma once

#include <stdbool.h>
#include <string.h>

// Nothing follows the last byte: text does not end in a zero.
typedef struct dp_file {
    const char *bytes;
    size_t size;
    bool mapped;
} dp_file;

// NULL, or why the file cannot be read. `errno` is ENOMEM if memory ran out.
const char *dp_file_open(dp_file *file, const char *path);

// Opens a file that a model refers to, which must lie in the model's folder or below it once links are followed.
const char *dp_file_open_within(dp_file *file, const char *path, const char *model_path);

static inline bool dp_file_starts_with(const dp_file *file, const char *magic) {
    return file->size >= strlen(magic) && !memcmp(file->bytes, magic, strlen(magic));
}

// Takes these bytes out of the process's memory. They can still be read.
void dp_file_release(const dp_file *file, size_t from, size_t to);

// For a block from malloc that is about to be filled: faulting in small pages can take as long as reading.
void dp_prefer_huge_pages(void *block);

void dp_file_close(dp_file *file);

// Reading a file piece by piece, for libraries that want a stream.
typedef struct dp_cursor {
    dp_file file;
    size_t at;
} dp_cursor;

// Returns how many bytes there were.
size_t dp_cursor_read(dp_cursor *cursor, void *out, size_t size);
// `origin` is SEEK_SET, SEEK_CUR or SEEK_END. An offset backwards comes as a huge number, and wraps.
bool dp_cursor_seek(dp_cursor *cursor, size_t offset, int origin);
