#include "import/chunks.h"

#include <omp.h>
#include <pthread.h>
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

// Threads sleep until their turn to merge. OpenMP's `ordered` spins, which is many times slower on a busy machine.
typedef struct job {
    dp_import *import;
    dp_text text;
    const dp_chunk_reader *reader;
    void *state;
    size_t count;
    atomic_size_t taken;
    atomic_bool failed;
    pthread_mutex_t lock; // over `merged`, the state and the import
    pthread_cond_t turn_passed;
    size_t merged;
} job;

// `fault` is NULL if the piece was parsed.
static void merge_in_turn(job *j, size_t index, dp_text piece, void *scratch, const dp_error *fault) {
    pthread_mutex_lock(&j->lock);
    while (j->merged != index) pthread_cond_wait(&j->turn_passed, &j->lock);
    if (!j->failed) {
        if (fault && j->import->error) *j->import->error = *fault;
        bool on_callers_thread = omp_get_thread_num() == 0; // where progress is promised
        j->failed = fault || !j->reader->merge(j->state, scratch) ||
                    (on_callers_thread && !dp_import_advance(j->import, piece.end));
    }
    j->merged++;
    pthread_cond_broadcast(&j->turn_passed);
    pthread_mutex_unlock(&j->lock);
}

static void work(job *j) {
    void *scratch = calloc(1, j->reader->scratch_size);
    dp_error error = {DP_ERROR_MEMORY, "out of memory"};
    dp_import own = {.path = j->import->path, .file = j->import->file, .error = &error};
    for (size_t index; !j->failed && (index = j->taken++) < j->count;) {
        dp_text piece = piece_of(j->reader, j->text, index);
        bool parsed = scratch && j->reader->parse(&own, piece, scratch);
        merge_in_turn(j, index, piece, scratch, parsed ? NULL : &error);
    }
    if (scratch) j->reader->free_scratch(scratch);
    free(scratch);
}

bool dp_read_chunks(dp_import *import, dp_text text, const dp_chunk_reader *reader, void *state) {
    job j = {.import = import,
             .text = text,
             .reader = reader,
             .state = state,
             .count = ((size_t)(text.end - text.at) + CHUNK_BYTES - 1) / CHUNK_BYTES,
             .lock = PTHREAD_MUTEX_INITIALIZER,
             .turn_passed = PTHREAD_COND_INITIALIZER};
#pragma omp parallel num_threads(thread_count(j.count))
    work(&j);
    return !j.failed;
}
