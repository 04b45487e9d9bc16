#include "lines/search.h"

#include "base/parallel.h"
#include "kernels/edges.h"
#include "kernels/trace.h"

#include <string.h>

enum { BLOCKS_A_TASK = 2048 };

typedef struct job {
    dp_workspace *workspace;
    const dp_search *search;
    const dp_segments *stored;
    const uint8_t *from;
    uint8_t *to;
    int needs;
    _Atomic bool failed;
} job;

static void cull_range(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    dp_workspace *w = context;
    w->workers.kernels->cull(&w->surface->bounds, &w->data.view, begin, end, w->culled);
}

void dp_cull(dp_workspace *workspace, bool cull) {
    if (cull)
        dp_parallel_for(workspace->workers.threads, dp_padded_blocks(workspace->surface), 4 * BLOCKS_A_TASK, cull_range,
                        workspace);
    else
        memset(workspace->culled, 0xff, workspace->surface->block_count);
}

// The flags of a block and of its neighbours, combined.
static uint8_t flags_nearby(const dp_surface *surface, const uint8_t *flags, size_t block) {
    uint8_t all = flags[block];
    for (uint32_t i = surface->block_neighbor_starts[block]; i < surface->block_neighbor_starts[block + 1]; i++)
        all |= flags[surface->block_neighbors[i]];
    return all;
}

static void widen(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const job *j = context;
    for (size_t block = begin; block < end; block++)
        j->to[block] = j->from[block] || flags_nearby(j->workspace->surface, j->from, block);
}

static void narrow(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const job *j = context;
    for (size_t block = begin; block < end; block++)
        if (j->to[block] && (j->from[block] & j->needs) != j->needs)
            j->to[block] = (flags_nearby(j->workspace->surface, j->from, block) & j->needs) == j->needs;
}

static void run_pass(dp_workspace *w, dp_pass pass, int rings, bool summarize) {
    dp_run_pass(w->workers.kernels, w->workers.threads, pass, &w->data, w->surface->block_count, w->wanted[rings],
                summarize ? w->summaries : NULL);
}

static void choose_blocks(dp_workspace *w, const dp_search *search) {
    const dp_surface *surface = w->surface;
    int flag = search->family->kind == DP_FAMILY_CONTOUR ? DP_BLOCK_FOLDS : DP_BLOCK_SEEN;
    for (size_t block = 0; block < surface->block_count; block++) w->wanted[0][block] = w->culled[block] & flag;
    if (!search->family->shaded || w->data.lighting < 0) return;
    const dp_lamp *lamp = w->data.lamps + w->data.lighting;
    for (size_t block = 0; block < surface->block_count; block++)
        if (v3_length(v3_sub(dp_vector_at(surface->bounds.center, block), lamp->region_center)) >
            lamp->region_radius + surface->bounds.radius[block])
            w->wanted[0][block] = 0;
}

// A derivative needs the step before it to have run one ring farther out. Leaves `wanted[0]` on the blocks that have
// all their results.
static void run_steps(job *j) {
    dp_workspace *w = j->workspace;
    const dp_family *family = j->search->family;
    size_t blocks = w->surface->block_count;
    int rings = 0;
    choose_blocks(w, j->search);
    memset(w->summaries, 0, blocks);
    for (int i = 0; i < DP_MOST_STEPS; i++) {
        if (!family->steps[i].reads_ring) continue;
        j->from = w->wanted[rings], j->to = w->wanted[rings + 1], rings++;
        dp_parallel_for(w->workers.threads, blocks, BLOCKS_A_TASK, widen, j);
    }
    if (family->shaded) run_pass(w, j->search->shading, rings, false);
    for (const dp_step *step = family->steps; step < family->steps + DP_MOST_STEPS && step->pass; step++) {
        rings -= step->reads_ring;
        j->from = w->summaries, j->to = w->wanted[0], j->needs = step->needs;
        if (step->needs) dp_parallel_for(w->workers.threads, blocks, BLOCKS_A_TASK, narrow, j);
        run_pass(w, step->pass, rings, true);
    }
    if (family->shaded && dp_next_lighting(&w->data, -1) < w->data.lamp_count)
        run_pass(w, DP_PASS_fade_lighting, 0, false);
}

static bool has_results(const dp_workspace *w, uint32_t vertex) {
    return w->wanted[0][vertex / DP_BLOCK];
}

static bool trace_candidate(const job *j, uint32_t triangle, int rules, dp_segments *found) {
    const dp_workspace *w = j->workspace;
    const dp_pass_data *data = &w->data;
    const uint32_t *corners = data->surface.triangles + 3 * triangle;
    if (!has_results(w, corners[0]) || !has_results(w, corners[1]) || !has_results(w, corners[2])) return true;
    int first = 0, last = 0;
    if (rules & DP_TRACE_LEVELS) {
        v3 values = {data->value[corners[0]], data->value[corners[1]], data->value[corners[2]]};
        first = (int)dp_min(values.x, dp_min(values.y, values.z)) + 1,
        last = (int)dp_max(values.x, dp_max(values.y, values.z));
    }
    for (int level = first; level <= last; level++) {
        if (!dp_array_reserve(found, found->count + 1)) return false;
        dp_segment *segment = found->items + found->count;
        found->count += trace_triangle(data, triangle, rules, level, segment) &&
                        (j->search->for_any_view || turn_to_eye(&data->surface, &data->view, segment));
    }
    return true;
}

static bool trace_field(const job *j, size_t block, dp_segments *found) {
    enum { BATCH = 64 };
    const dp_workspace *w = j->workspace;
    int rules = j->search->family->rules | j->search->rules;
    int needs = rules & (DP_TRACE_UNORIENTED | DP_TRACE_LEVELS) ? DP_CODE_STRONG : DP_CODE_FLAGS;
    if (!w->wanted[0][block] ||
        ((w->summaries[block] & needs) != needs && (flags_nearby(w->surface, w->summaries, block) & needs) != needs))
        return true;
    for (uint32_t first = w->surface->block_triangles[block], end = w->surface->block_triangles[block + 1]; first < end;
         first += BATCH) {
        uint32_t candidates[BATCH];
        size_t count = w->workers.kernels->find_candidates(&w->data, rules, first,
                                                           end - first < BATCH ? end : first + BATCH, candidates);
        for (size_t i = 0; i < count; i++)
            if (!trace_candidate(j, candidates[i], rules, found)) return false;
    }
    return true;
}

static bool trace_contours(const job *j, size_t block, dp_segments *found) {
    const dp_workspace *w = j->workspace;
    const dp_fields *fields = &w->data.surface;
    if (!flags_nearby(w->surface, w->summaries, block)) return true;
    for (uint32_t first = 3 * w->surface->block_triangles[block]; first < 3 * w->surface->block_triangles[block + 1];
         first += 3) {
        int marked = 0; // a bit for each corner
        for (int k = 0; k < 3; k++)
            marked |= (w->summaries[fields->triangles[first + k] / DP_BLOCK] &
                       w->data.code[fields->triangles[first + k]] & DP_CODE_STRONG)
                      << k;
        for (int edges = marked & (marked >> 1 | marked << 2), k = 0; edges; edges >>= 1, k++) {
            if (!(edges & 1)) continue;
            if (!dp_array_reserve(found, found->count + 1)) return false;
            found->count += trace_contour(fields, &w->data.view, first + k, found->items + found->count);
        }
    }
    return true;
}

static bool trace_marked_edges(const job *j, size_t block, dp_segments *found) {
    const dp_workspace *w = j->workspace;
    int wanted = j->search->family->edges;
    if (!(w->surface->block_edges[block] & wanted) || !(w->culled[block] & DP_BLOCK_ON_PAGE)) return true;
    for (uint32_t edge = 3 * w->surface->block_triangles[block]; edge < 3 * w->surface->block_triangles[block + 1];
         edge++) {
        if (!dp_array_reserve(found, found->count + 1)) return false;
        found->count += trace_marked_edge(&w->data.surface, &w->data.view, edge, wanted, j->search->folds_drawn,
                                          found->items + found->count);
    }
    return true;
}

// Culling leaves some of these and not others, and they would change where chains start and which way they run.
static void drop_off_page(const dp_viewpoint *view, dp_segments *segments) {
    size_t kept = 0;
    while (kept < segments->count && !misses(view->page, segments->items + kept)) kept++;
    for (size_t i = kept + 1; i < segments->count; i++)
        if (!misses(view->page, segments->items + i)) segments->items[kept++] = segments->items[i];
    segments->count = kept;
}

static void trace_chunk(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    job *j = context;
    dp_segments *chunk = j->workspace->chunks + begin / DP_CHUNK,
                found = *chunk; // a copy, so that threads share no cache line
    dp_family_kind kind = j->search->family->kind;
    bool ok = true;
    found.count = 0;
    for (size_t block = begin; ok && block < end; block++)
        ok = kind == DP_FAMILY_FIELD     ? trace_field(j, block, &found)
             : kind == DP_FAMILY_CONTOUR ? trace_contours(j, block, &found)
                                         : trace_marked_edges(j, block, &found);
    if (!j->search->for_any_view) drop_off_page(&j->workspace->data.view, &found);
    *chunk = found;
    if (!ok) j->failed = true;
}

static size_t first_on_or_after(const dp_segments *segments, uint32_t triangle) {
    size_t low = 0;
    for (size_t high = segments->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (segments->items[middle].triangle < triangle)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void sift_chunk(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    job *j = context;
    const dp_workspace *w = j->workspace;
    const uint32_t *starts = w->surface->block_triangles;
    dp_segments *chunk = w->chunks + begin / DP_CHUNK;
    size_t first = first_on_or_after(j->stored, starts[begin]), last = first_on_or_after(j->stored, starts[end]),
           count = 0;
    if (!dp_array_reserve(chunk, last - first)) {
        j->failed = true;
        return;
    }
    for (size_t i = first, block = begin; i < last; i++) {
        const dp_segment *segment = j->stored->items + i;
        while (starts[block + 1] <= segment->triangle) block++;
        if (!(w->culled[block] & DP_BLOCK_SEEN) || dp_max(segment->strengths[0], segment->strengths[1]) < w->data.floor)
            continue;
        chunk->items[count] = *segment;
        count += turn_to_eye(&w->data.surface, &w->data.view, chunk->items + count) &&
                 !(chunk->items[count].flags & j->search->family->unwanted);
    }
    chunk->count = count;
    drop_off_page(&w->data.view, chunk);
}

static bool collect(job *j, dp_range_task *task, dp_segments *found) {
    dp_workspace *w = j->workspace;
    dp_parallel_for(w->workers.threads, w->surface->block_count, DP_CHUNK, task, j);
    size_t chunks = dp_chunk_count(w->surface->block_count), total = found->count;
    for (size_t i = 0; i < chunks; i++) total += w->chunks[i].count;
    if (j->failed || !dp_array_reserve(found, total)) return false;
    for (const dp_segments *chunk = w->chunks; chunk < w->chunks + chunks; chunk++) {
        if (chunk->count) memcpy(found->items + found->count, chunk->items, chunk->count * sizeof *chunk->items);
        found->count += chunk->count;
    }
    return true;
}

bool dp_search_surface(dp_workspace *workspace, const dp_search *search, dp_segments *found) {
    job j = {.workspace = workspace, .search = search};
    workspace->data.sign = search->family->sign;
    if (search->family->steps[0].pass) run_steps(&j);
    return collect(&j, trace_chunk, found);
}

bool dp_search_stored(dp_workspace *workspace, const dp_search *search, const dp_segments *stored, dp_segments *found) {
    return collect(&(job){.workspace = workspace, .search = search, .stored = stored}, sift_chunk, found);
}
