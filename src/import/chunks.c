#include "import/chunks.h"

#include <omp.h>
#include <stdatomic.h>

enum { CHUNK_BYTES = 1 << 20, MOST_THREADS = 8 }; // more threads would only wait to merge

// The first place in from..limit where a piece may start, or `limit`.
static const char *find_start(const dp_chunk_reader *reader, dp_text text, const char *from, const char *limit) {
    if (from == text.at) return from;
    if (reader->record_size) return from + (size_t)(text.end - from) % reader->record_size;
    for (const char *at = from; at < limit; at++)
        if (dp_is_line_end(at[-1]) && !dp_is_line_end(*at) &&
            reader->may_start((dp_span){text.at, (size_t)(at - text.at)}, (dp_text){at, text.end}))
            return at;
    return limit;
}

static dp_text piece_of(const dp_chunk_reader *reader, dp_text text, size_t index) {
    const char *from = text.at + index * CHUNK_BYTES;
    const char *to = text.end - from > CHUNK_BYTES ? from + CHUNK_BYTES : text.end;
    const char *start = find_start(reader, text, from, to);
    return (dp_text){start, start == to ? to : find_start(reader, text, to, text.end)};
}

static int thread_count(size_t pieces) {
    int threads = omp_get_max_threads() < MOST_THREADS ? omp_get_max_threads() : MOST_THREADS;
    return pieces < 4 ? 1 : threads;
}

bool dp_read_chunks(dp_import *import, dp_text text, const dp_chunk_reader *reader, void *state) {
    size_t count = ((size_t)(text.end - text.at) + CHUNK_BYTES - 1) / CHUNK_BYTES;
    atomic_bool ok = true;
#pragma omp parallel num_threads(thread_count(count))
    {
        void *scratch = calloc(1, reader->scratch_size);
        dp_error error = {DP_ERROR_MEMORY, "out of memory"};
        dp_import own = {.path = import->path, .file = import->file, .error = &error};
#pragma omp for ordered schedule(dynamic)
        for (size_t i = 0; i < count; i++) {
            dp_text piece = ok ? piece_of(reader, text, i) : text;
            bool parsed = ok && scratch && reader->parse(&own, piece, scratch);
#pragma omp ordered
            if (ok) {
                if (!parsed && import->error) *import->error = error;
                // Progress is promised on the caller's thread.
                ok = parsed && reader->merge(state, scratch) &&
                     (omp_get_thread_num() > 0 || dp_import_advance(import, piece.end));
            }
        }
        if (scratch) reader->free_scratch(scratch);
        free(scratch);
    }
    return ok;
}
