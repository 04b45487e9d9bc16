#include "curves/visible.h"

#include "base/parallel.h"

enum { LINKS_A_TASK = 256 };

struct dp_chained_run {
    const dp_segment *segments;
    size_t first_link, count;
    uint32_t placement;
    dp_line_type type;
};

struct dp_visibility_worker {
    dp_indices scratch;
    dp_path path;
    char apart[64]; // from the next worker's cache lines
};

typedef struct job {
    dp_visibility *visibility;
    dp_observer observer;
    const dp_request *request;
    _Atomic bool failed;
} job;

static void chain_runs(void *context, size_t begin, size_t end, int worker) {
    job *j = context;
    dp_visibility *v = j->visibility;
    for (const struct dp_chained_run *run = v->runs.items + begin; run < v->runs.items + end; run++)
        if (!dp_chain(run->segments, run->count, v->links.items + run->first_link, &v->workers.items[worker].scratch))
            j->failed = true;
}

static const struct dp_chained_run *run_holding(const dp_visibility *v, size_t link) {
    size_t low = 0;
    for (size_t high = v->runs.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(v->runs.items[middle].first_link <= link ? &low : &high) = middle;
    }
    return v->runs.items + low;
}

// Takes the chains that start in the range, to their ends.
static void find_spans(void *context, size_t begin, size_t end, int worker) {
    job *j = context;
    dp_visibility *v = j->visibility;
    dp_curves out = v->pieces.items[begin / LINKS_A_TASK];
    const struct dp_chained_run *run = run_holding(v, begin);
    const uint32_t *links = v->links.items;
    dp_curves_clear(&out);
    for (size_t first = begin, count; first < end; first += count) {
        for (count = 1; first + count < v->links.count && !(links[first + count] & DP_LINK_STARTS);) {
            if (!(links[first] & DP_LINK_STARTS) && first + count >= end) break;
            count++;
        }
        if (!(links[first] & DP_LINK_STARTS)) continue;
        while (first >= run->first_link + run->count) run++;
        dp_span_job spans = {j->observer, &v->cover, j->request, run->type, run->placement, run->segments, &out};
        if (!dp_follow_chain(&spans, &v->workers.items[worker].path, links + first, count)) j->failed = true;
    }
    v->pieces.items[begin / LINKS_A_TASK] = out;
}

static bool list_runs(dp_visibility *v, const dp_extractor *extractor) {
    size_t links = 0;
    v->runs.count = 0;
    for (size_t placement = extractor->first; placement < extractor->first + extractor->count; placement++) {
        const dp_found *found = extractor->found + (placement - extractor->first);
        for (size_t i = 0; i < found->runs.count; i++) {
            dp_run run = found->runs.items[i];
            if (!dp_array_push(&v->runs, (struct dp_chained_run){run.segments, links, run.count, placement, run.type}))
                return false;
            links += run.count;
        }
    }
    return dp_array_resize(&v->links, links);
}

bool dp_find_visible(dp_visibility *v, const dp_extractor *extractor, dp_observer observer, const dp_request *request,
                     int threads, dp_curves *out) {
    if (extractor->first == 0 &&
        !dp_cover_draw(&v->cover, observer.world, observer.view, request->options->raw, threads))
        return false;
    if (!list_runs(v, extractor)) return false;
    size_t tasks = (v->links.count + LINKS_A_TASK - 1) / LINKS_A_TASK;
    if (!dp_array_extend(&v->pieces, tasks) || !dp_array_extend(&v->workers, threads)) return false;

    job j = {v, observer, request, false};
    dp_parallel_for(threads, v->runs.count, v->runs.count / 64 + 1, chain_runs, &j);
    if (!j.failed) dp_parallel_for(threads, v->links.count, LINKS_A_TASK, find_spans, &j);
    for (size_t i = 0; i < tasks && !j.failed; i++) j.failed = !dp_curves_append(out, v->pieces.items + i);
    return !j.failed;
}

void dp_visibility_free(dp_visibility *v) {
    for (size_t i = 0; i < v->pieces.count; i++) dp_curves_free(v->pieces.items + i);
    for (size_t i = 0; i < v->workers.count; i++) {
        dp_array_free(&v->workers.items[i].scratch);
        dp_array_free(&v->workers.items[i].path.vertices);
        dp_array_free(&v->workers.items[i].path.glimpses);
    }
    dp_array_free(&v->cover.levels);
    dp_array_free(&v->runs), dp_array_free(&v->links), dp_array_free(&v->pieces), dp_array_free(&v->workers);
}
