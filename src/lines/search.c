#include "lines/search.h"

#include "base/parallel.h"
#include "kernels/edges.h"
#include "kernels/folds.h"
#include "kernels/nearby.h"
#include "kernels/trace.h"

#include <string.h>

enum { BLOCKS_A_TASK = 2048 };

typedef struct job {
    dp_workspace *workspace;
    const dp_search *search;
    const dp_segments *stored;
    const uint8_t *from;
    uint8_t *to;
    _Atomic bool failed;
} job;

static double start_clock(const dp_workspace *w) {
    return w->timed ? dp_now_ms() : 0;
}

static void stop_clock(dp_workspace *w, int stage, double start) {
    if (w->timed) w->times.ms[stage] += dp_now_ms() - start;
}

static void cull_range(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    dp_workspace *w = context;
    w->workers.kernels->cull(&w->surface->bounds, &w->data.view, begin, end, w->culled);
}

void dp_cull(dp_workspace *workspace, bool cull) {
    double start = start_clock(workspace);
    if (cull)
        dp_parallel_for(workspace->workers.threads, dp_padded_blocks(workspace->surface), 4 * BLOCKS_A_TASK, cull_range,
                        workspace);
    else
        memset(workspace->culled, 0xff, workspace->surface->block_count);
    stop_clock(workspace, DP_STAGE_cull, start);
}

// Slots spare the processor a loop whose length it cannot foresee.
static inline bool has_nearby(const dp_workspace *w, const uint8_t *flags, size_t block, int wanted) {
    const dp_slot_tables *slots = &w->data.surface.slots;
    if ((flags[block] & wanted) == wanted) return true;
    if (!dp_has_slots(slots, block))
        return is_flag_nearby((dp_block_graph){w->surface->block_neighbor_starts, w->surface->block_neighbors}, flags,
                              block, wanted);
    int all = 0;
    for (int slot = 0; slot < DP_SLOTS; slot++) all |= flags[slots->blocks[block * DP_SLOTS + slot]];
    return (all & wanted) == wanted;
}

static void widen(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const job *j = context;
    for (size_t block = begin; block < end; block++)
        j->to[block] = has_nearby(j->workspace, j->from, block, DP_BLOCK_SEEN);
}

// A line needs a strong corner, so only vertices with one in their rings need values.
static bool reaches_strong(const dp_workspace *w, size_t block) {
    const dp_slot_tables *slots = &w->data.surface.slots;
    if (w->summaries.strong[block] || !dp_has_slots(slots, block))
        return has_nearby(w, w->summaries.flags, block, DP_CODE_STRONG);
    int reached = 0;
    for (size_t slot = block * DP_SLOTS; slot < (block + 1) * DP_SLOTS; slot++)
        reached |= w->summaries.strong[slots->blocks[slot]] & slots->reached[slot];
    return reached;
}

static void narrow(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const dp_workspace *w = context;
    for (size_t block = begin; block < end; block++)
        if (w->wanted[0][block]) w->wanted[0][block] = reaches_strong(w, block);
}

static void run_pass(dp_workspace *w, dp_pass pass, int rings, bool summarize) {
    double start = start_clock(w);
    dp_run_pass(w->workers.kernels, w->workers.threads, pass, &w->data, w->surface->block_count, w->wanted[rings],
                summarize ? &w->summaries : NULL);
    stop_clock(w, pass, start);
}

static void choose_blocks(dp_workspace *w, const dp_search *search) {
    const dp_surface *surface = w->surface;
    for (size_t block = 0; block < surface->block_count; block++)
        w->wanted[0][block] = w->culled[block] & DP_BLOCK_SEEN;
    if (!search->family->shaded || w->data.lighting < 0) return;
    for (size_t block = 0; block < surface->block_count; block++)
        if (!lighting_reaches(&w->data, &surface->bounds, block)) w->wanted[0][block] = 0;
}

// A derivative needs the step before it to have run one ring farther out. Leaves `wanted[0]` on the blocks that have
// all their results.
static void run_steps(job *j) {
    dp_workspace *w = j->workspace;
    const dp_family *family = j->search->family;
    size_t blocks = w->surface->block_count;
    int rings = 0;
    choose_blocks(w, j->search);
    memset(w->summaries.flags, 0, blocks), memset(w->summaries.strong, 0, blocks * sizeof *w->summaries.strong);
    for (int i = 0; i < DP_MOST_STEPS; i++) {
        if (!family->steps[i].reads_ring) continue;
        j->from = w->wanted[rings], j->to = w->wanted[rings + 1], rings++;
        dp_parallel_for(w->workers.threads, blocks, BLOCKS_A_TASK, widen, j);
    }
    if (family->shaded) run_pass(w, j->search->shading, rings, false);
    for (const dp_step *step = family->steps; step < family->steps + DP_MOST_STEPS && step->pass; step++) {
        rings -= step->reads_ring;
        if (step->only_strong) dp_parallel_for(w->workers.threads, blocks, BLOCKS_A_TASK, narrow, w);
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
    dp_levels levels = levels_in(data, triangle, rules);
    for (int level = levels.first; level <= levels.last; level++) {
        if (!dp_array_reserve(found, found->count + 1)) return false;
        dp_segment *segment = found->items + found->count;
        found->count += trace_triangle(data, triangle, rules, level, segment) &&
                        (j->search->for_any_view || turn_to_eye(&data->surface, &data->view, segment));
    }
    return true;
}

// Triangles or half-edges that passed the quick tests. What they need lies scattered, and waiting for it one at a time
// would take longer than tracing them. So each step is taken for many at once, after asking for all that it will read.
typedef struct candidates {
    uint32_t items[16 * DP_BATCH];
    size_t count;
    int edges; // the DP_EDGE_ flags of their blocks
    // For contours: each one's glance.
    uint8_t glance_of[16 * DP_BATCH];
    dp_glance glances[DP_CHUNK];
} candidates;

static bool trace_fields(const job *j, const candidates *waiting, dp_segments *found) {
    const dp_pass_data *data = &j->workspace->data;
    const dp_fields *fields = &data->surface;
    int rules = j->search->rules | (waiting->edges & DP_EDGE_MACHINED ? DP_TRACE_MACHINED : 0);
    const float *strength = rules & DP_TRACE_AS_SEEN ? data->shade : data->strength,
                *bend = rules & DP_TRACE_BEND ? fields->k1 : strength;
    const uint32_t *items = waiting->items;
    for (size_t i = 0; i < waiting->count; i++) DP_PREFETCH(fields->triangles, 3 * items[i] + 1);
    for (size_t i = 0; i < waiting->count; i++)
        for (int k = 0; k < 3; k++) {
            uint32_t vertex = fields->triangles[3 * items[i] + k];
            DP_PREFETCH(fields->points, vertex), DP_PREFETCH(data->value, vertex), DP_PREFETCH(strength, vertex),
                DP_PREFETCH(bend, vertex);
        }
    for (size_t i = 0; i < waiting->count; i++)
        if (!trace_candidate(j, items[i], rules, found)) return false;
    return true;
}

DP_KERNEL void prefetch_edges(const dp_fields *fields, const uint32_t *edges, size_t count) {
    for (size_t i = 0; i < count; i++)
        DP_PREFETCH(fields->edges, edges[i]), DP_PREFETCH(fields->triangles, edges[i]),
            DP_PREFETCH(fields->triangles, fields->twins[edges[i]]);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *corners = fields->triangles + edges[i] - edges[i] % 3, twin = fields->twins[edges[i]];
        for (int k = 0; k < 3; k++) DP_PREFETCH(fields->points, corners[k]);
        DP_PREFETCH(fields->welded, fields->triangles[edges[i]]),
            DP_PREFETCH(fields->welded, fields->triangles[dp_next_corner(edges[i])]);
        if (twin != DP_NO_TWIN) DP_PREFETCH(fields->points, fields->triangles[dp_previous_corner(twin)]);
    }
}

static bool trace_folds(const job *j, candidates *waiting, dp_segments *found) {
    const dp_pass_data *data = &j->workspace->data;
    const dp_fields *fields = &data->surface;
    uint32_t *edges = waiting->items;
    bool twisted = waiting->edges & DP_EDGE_TWISTED;
    size_t owned = 0, count = 0;
    for (size_t i = 0; i < waiting->count; i++) DP_PREFETCH(fields->twins, edges[i]);
    for (size_t i = 0; i < waiting->count; i++) {
        DP_PREFETCH(fields->facets, fields->twins[edges[i]] / 3);
        edges[owned] = edges[i], waiting->glance_of[owned] = waiting->glance_of[i],
        owned += owns_edge(fields, edges[i]);
    }
    for (size_t i = 0; i < owned; i++)
        edges[count] = edges[i],
        count += twisted | edge_may_fold(fields, edges[i], waiting->glances[waiting->glance_of[i]]);
    prefetch_edges(fields, edges, count);
    if (!dp_array_reserve(found, found->count + count)) return false;
    for (size_t i = 0; i < count; i++)
        found->count += trace_contour(fields, &data->view, edges[i], found->items + found->count);
    return true;
}

static bool trace_edges(const job *j, const candidates *waiting, dp_segments *found) {
    const dp_pass_data *data = &j->workspace->data;
    size_t count = waiting->count;
    prefetch_edges(&data->surface, waiting->items, count);
    if (!dp_array_reserve(found, found->count + count)) return false;
    for (size_t i = 0; i < count; i++) // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): find_marked wrote them
        found->count += trace_marked_edge(&data->surface, &data->view, waiting->items[i], j->search->folds_drawn,
                                          found->items + found->count);
    return true;
}

static bool trace_waiting(const job *j, candidates *waiting, dp_segments *found) {
    dp_family_kind kind = j->search->family->kind;
    bool ok = kind == DP_FAMILY_FIELD     ? trace_fields(j, waiting, found)
              : kind == DP_FAMILY_CONTOUR ? trace_folds(j, waiting, found)
                                          : trace_edges(j, waiting, found);
    waiting->count = 0;
    return ok;
}

static bool may_hold_line(const job *j, size_t block) {
    const dp_workspace *w = j->workspace;
    const dp_family *family = j->search->family;
    if (family->kind == DP_FAMILY_CONTOUR) return w->culled[block] & DP_BLOCK_FOLDS;
    if (family->kind == DP_FAMILY_EDGES)
        return w->surface->block_edges[block] & family->edges && w->culled[block] & DP_BLOCK_ON_PAGE;
    // Where values turn with directions, their signs say nothing.
    int needs = j->search->rules & (DP_TRACE_UNORIENTED | DP_TRACE_LEVELS) ? DP_CODE_STRONG : DP_CODE_FLAGS;
    return w->wanted[0][block] && has_nearby(w, w->summaries.flags, block, needs);
}

// Asks for what the quick tests will read.
DP_KERNEL void prefetch_triangles(const job *j, size_t block) {
    const dp_pass_data *data = &j->workspace->data;
    const dp_fields *fields = &data->surface;
    size_t first = j->workspace->surface->block_triangles[block],
           end = j->workspace->surface->block_triangles[block + 1];
    if (j->search->family->kind == DP_FAMILY_CONTOUR) {
        for (size_t t = first; t < end + 16; t += 16) DP_PREFETCH(fields->facets, t);
    } else if (j->search->family->kind == DP_FAMILY_FIELD) {
        DP_PREFETCH(data->code, block * DP_BLOCK);
        if (fields->slots.blocks) DP_PREFETCH(fields->slots.blocks, block * DP_SLOTS);
        for (int k = 0; fields->slots.blocks && k < 3; k++)
            DP_PREFETCH(fields->slots.corners[k], first), DP_PREFETCH(fields->slots.corners[k], end);
        for (size_t corner = 3 * first; !fields->slots.blocks && corner < 3 * end; corner += 16)
            DP_PREFETCH(fields->triangles, corner);
    }
}

static size_t find_marked(const dp_fields *fields, int wanted, uint32_t begin, uint32_t end, uint32_t *found) {
    size_t count = 0;
    for (uint32_t edge = 3 * begin; edge < 3 * end; edge++)
        found[count] = edge, count += is_marked(fields, edge, wanted);
    return count;
}

// `number` is the block's place among those of its chunk.
static bool search_block(const job *j, size_t block, size_t number, candidates *waiting, dp_segments *found) {
    const dp_workspace *w = j->workspace;
    const dp_surface *surface = w->surface;
    const dp_family *family = j->search->family;
    if (family->kind == DP_FAMILY_CONTOUR)
        waiting->glances[number] =
            glance_from(&w->data.view, dp_vector_at(surface->bounds.center, block), surface->bounds.radius[block]);
    for (uint32_t first = surface->block_triangles[block], end = surface->block_triangles[block + 1]; first < end;
         first += DP_BATCH) {
        if (waiting->count + 3 * DP_BATCH >= DP_COUNT_OF(waiting->items) && !trace_waiting(j, waiting, found))
            return false;
        uint32_t last = end - first < DP_BATCH ? end : first + DP_BATCH, *listed = waiting->items + waiting->count;
        size_t count;
        if (family->kind == DP_FAMILY_FIELD) {
            count = w->workers.kernels->find_candidates(&w->data, j->search->rules, block, first, last, listed);
        } else if (family->kind == DP_FAMILY_CONTOUR) {
            count = w->workers.kernels->find_folds(&surface->fields, waiting->glances[number],
                                                   w->culled[block] & DP_BLOCK_INSIDE, first, last, listed);
            memset(waiting->glance_of + waiting->count, (int)number, 3 * DP_BATCH);
        } else {
            count = find_marked(&surface->fields, family->edges, first, last, listed);
        }
        waiting->count += count, waiting->edges |= surface->block_edges[block];
    }
    return true;
}

static bool search_blocks(const job *j, size_t begin, size_t end, dp_segments *found) {
    uint32_t blocks[DP_CHUNK] = {0};
    size_t count = 0;
    for (size_t block = begin; block < end; block++) blocks[count] = block, count += may_hold_line(j, block);
    for (size_t i = 0; i < count; i++) prefetch_triangles(j, blocks[i]);
    candidates waiting;
    waiting.count = waiting.edges = 0;
    for (size_t i = 0; i < count; i++)
        if (!search_block(j, blocks[i], i, &waiting, found)) return false;
    return trace_waiting(j, &waiting, found);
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
    found.count = 0;
    bool ok = search_blocks(j, begin, end, &found);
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

static bool collect(job *j, int stage, dp_range_task *task, dp_segments *found) {
    dp_workspace *w = j->workspace;
    double start = start_clock(w);
    dp_parallel_for(w->workers.threads, w->surface->block_count, DP_CHUNK, task, j);
    stop_clock(w, stage, start);
    start = start_clock(w);
    size_t chunks = dp_chunk_count(w->surface->block_count), total = found->count;
    for (size_t i = 0; i < chunks; i++) total += w->chunks[i].count;
    if (j->failed || !dp_array_reserve(found, total)) return false;
    for (const dp_segments *chunk = w->chunks; chunk < w->chunks + chunks; chunk++) {
        if (chunk->count) memcpy(found->items + found->count, chunk->items, chunk->count * sizeof *chunk->items);
        found->count += chunk->count;
    }
    stop_clock(w, DP_STAGE_gather, start);
    return true;
}

bool dp_search_surface(dp_workspace *workspace, const dp_search *search, dp_segments *found) {
    job j = {.workspace = workspace, .search = search};
    workspace->data.sign = search->family->sign;
    if (search->family->steps[0].pass) run_steps(&j);
    return collect(&j, dp_trace_stage(search->family), trace_chunk, found);
}

bool dp_search_stored(dp_workspace *workspace, const dp_search *search, const dp_segments *stored, dp_segments *found) {
    return collect(&(job){.workspace = workspace, .search = search, .stored = stored}, DP_STAGE_sift_stored, sift_chunk,
                   found);
}
