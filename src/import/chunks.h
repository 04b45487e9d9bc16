// Reads a large file on all cores: pieces are parsed side by side, and merged one at a time in the file's order.
// The pieces do not depend on the number of threads, so neither does the result.
#pragma once

#include "import/import.h"

typedef struct dp_chunk_reader {
    size_t scratch_size; // of what a thread keeps from `parse` to `merge`, and on to its next piece; zero at first
    size_t record_size;  // of a binary file, which is cut between records; 0 for text
    // Whether a piece of text may start with this line. `before` is all of the text that precedes it.
    bool (*may_start)(dp_span before, dp_text line);
    // Must change nothing but its scratch. `import` is a copy with an error of its own.
    bool (*parse)(const dp_import *import, dp_text piece, void *scratch);
    bool (*merge)(void *state, void *scratch);
    void (*free_scratch)(void *scratch);
} dp_chunk_reader;

// Fails with the error that comes first in the file.
bool dp_read_chunks(dp_import *import, dp_text text, const dp_chunk_reader *reader, void *state);
