// Launches around the kernels, as cpu.c has loops around them. DP_GROUP is the size of every work-group: a power of two,
// at least DP_BLOCK. The build unfolds this file into one string, with FP_CONTRACT off from its first line.

#include "kernels/all.h"
#include "kernels/jobs.h"
#include "kernels/passes.h"

// `heap` holds the surfaces; `parcel` comes from the host, jobs first; `loose` takes segments in any order; `results`
// goes back to the host.
#define LAUNCH(name)                                                                                                   \
    __kernel __attribute__((reqd_work_group_size(DP_GROUP, 1, 1))) void run_##name(                                    \
        __global uchar *restrict heap, __global uchar *restrict scratch, __global const uchar *restrict parcel,        \
        __global dp_segment *restrict loose, __global uchar *restrict results, const dp_launch launch)

// A work item's job, with places turned into pointers. Once everything is inlined, only the fields in use are loaded.
typedef struct site {
    __global const dp_job *job;
    uint32_t job_number, group, item; // the last two count from the start of the job
    dp_pass_data data;
    dp_block_bounds bounds;
    dp_block_graph graph;
    __global uchar *culled, *strong, *done; // for each block
} site;

#define PLACE(buffer, at) ((__global void *)((buffer) + (size_t)(at) * DP_UNIT))
#define ARRAY(slot) PLACE(heap, job->layout.at[slot])

DP_KERNEL size_t row_length(uint32_t floats) {
    return dp_whole_units((size_t)floats * sizeof(float)) / sizeof(float);
}

DP_KERNEL size_t vertex_row(__global const dp_job *job) {
    return row_length(job->layout.blocks * DP_BLOCK);
}

DP_KERNEL dp_vectors three_rows(__global float *first, size_t row) {
    dp_vectors rows;
    rows.x = first, rows.y = first + row, rows.z = first + 2 * row;
    return rows;
}

DP_KERNEL void point_at_surface(site *s, __global uchar *heap, const dp_launch *launch) {
    __global const dp_job *job = s->job;
    dp_pass_data *d = &s->data;
    dp_fields *f = &d->surface;
    size_t row = vertex_row(job), block_row = row_length(job->layout.blocks);
    f->points = ARRAY(DP_AT_POINTS), f->triangles = ARRAY(DP_AT_TRIANGLES), f->twins = ARRAY(DP_AT_TWINS);
    f->edges = ARRAY(DP_AT_EDGES), f->facets = ARRAY(DP_AT_FACETS), f->welded = ARRAY(DP_AT_WELDED);
    f->position = three_rows(ARRAY(DP_AT_POSITION), row);
    f->normal = three_rows(ARRAY(DP_AT_NORMALS), row), f->e1 = three_rows(ARRAY(DP_AT_E1), row);
    f->k1 = ARRAY(DP_AT_CURVATURE), f->k2 = f->k1 + row, f->area = f->k2 + row;
    f->ring_rows = ARRAY(DP_AT_RING_ROWS), f->ring = ARRAY(DP_AT_RING), f->ring_close = ARRAY(DP_AT_RING_CLOSE);
    f->ring_u = ARRAY(DP_AT_RING_U), f->ring_v = ARRAY(DP_AT_RING_V);

    d->given = ARRAY(DP_AT_GIVEN), d->given_vectors = three_rows(ARRAY(launch->given_vectors), row);
    d->cubic[0] = ARRAY(DP_AT_CUBIC);
    DP_UNROLL for (int i = 1; i < 4; i++) d->cubic[i] = d->cubic[i - 1] + row;
    DP_UNROLL for (int i = 0; i < DP_EXAGGERATED_SCALES; i++) d->scales[i] = three_rows(ARRAY(DP_AT_NORMALS + i), row);
    d->drift = f->e1;

    dp_block_bounds *b = &s->bounds;
    b->center = three_rows(ARRAY(DP_AT_BOUNDS), block_row), b->axis = three_rows(b->center.z + block_row, block_row);
    b->radius = b->axis.z + block_row, b->cone_cos = b->radius + block_row, b->cone_sin = b->cone_cos + block_row;
    b->bend = b->cone_sin + block_row;
    s->graph.starts = ARRAY(DP_AT_NEIGHBOR_STARTS), s->graph.neighbors = ARRAY(DP_AT_NEIGHBORS);
}

// While a surface is posed, the rows of results hold its curvature tensor.
DP_KERNEL void point_at_scratch(site *s, __global uchar *scratch) {
    dp_pass_data *d = &s->data;
    __global float *first = PLACE(scratch, s->job->scratch);
    size_t row = vertex_row(s->job);
    DP_UNROLL for (int i = 0; i < 6; i++) d->tensor[i] = first + i * row;
    d->shade = d->tensor[0], d->value = d->tensor[1], d->strength = d->tensor[2];
    d->across_u = d->tensor[3], d->across_v = d->tensor[4], d->code = (__global int *)d->tensor[5];
    s->culled = (__global uchar *)(first + 6 * row), s->strong = s->culled + row, s->done = s->strong + row;
}

// Field by field: a copy of the whole would keep it in memory.
DP_KERNEL dp_half_space load_half_space(__global const dp_half_space *from) {
    return (dp_half_space){{from->normal.x, from->normal.y, from->normal.z}, from->offset};
}

DP_KERNEL void take_settings(site *s, __global const uchar *parcel, const dp_launch *launch) {
    __global const dp_job *job = s->job;
    dp_pass_data *d = &s->data;
    d->view.eye = job->view.eye, d->view.opaque = job->view.opaque, d->view.see_through = job->view.see_through;
    DP_UNROLL for (int i = 0; i < DP_PAGE_SIDES; i++) {
        d->view.page[i] = load_half_space(job->view.page + i);
        d->view.window[i] = load_half_space(job->view.window + i);
    }
    d->kept = load_half_space(&job->kept), d->floor = job->floors[launch->family];
    d->base_scale = job->base_scale, d->curvature_unit = job->curvature_unit;
    d->lamps = (__global const dp_lamp *)(parcel + (size_t)job->cargo * DP_UNIT);
    d->lamp_count = launch->lamp_count, d->lighting = launch->lighting, d->levels = launch->levels;
    d->sign = launch->sign, d->blur = launch->blur, d->alpha = launch->alpha, d->gamma = launch->gamma;
    DP_UNROLL for (int i = 0; i < DP_EXAGGERATED_SCALES; i++) d->scale_weights[i] = launch->scale_weights[i];
}

DP_KERNEL void find_job(site *s, __global const uchar *parcel, uint32_t job_count, int grid) {
    __global const dp_job *jobs = (__global const dp_job *)parcel;
    uint32_t group = (uint32_t)get_group_id(0), low = 0;
    for (uint32_t high = job_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        if (jobs[middle].first_group[grid] <= group)
            low = middle;
        else
            high = middle;
    }
    s->job = jobs + low, s->job_number = low;
    s->group = group - s->job->first_group[grid];
    s->item = s->group * DP_GROUP + (uint32_t)get_local_id(0);
}

#define ARRIVE(s, grid)                                                                                                \
    site s;                                                                                                            \
    find_job(&s, parcel, launch.job_count, grid);                                                                      \
    point_at_surface(&s, heap, &launch);                                                                               \
    point_at_scratch(&s, scratch);                                                                                     \
    take_settings(&s, parcel, &launch)

LAUNCH(probe) {
    size_t i = get_global_id(0);
    __global uint32_t *sizes = (__global uint32_t *)results + DP_PROBES;
    ((__global float *)results)[i] = probe_rounding(((__global const v3 *)parcel)[i]);
    if (i == 0) sizes[0] = sizeof(dp_job), sizes[1] = sizeof(dp_launch), sizes[2] = sizeof(dp_segment);
}

// Passes

// Starts a search. Each block also culls its neighbours, which costs less than a launch to widen the flags would.
LAUNCH(cull) {
    __global uint32_t *tallies = PLACE(scratch, launch.tallies);
    for (size_t i = get_global_id(0); i < launch.tally_count; i += get_global_size(0)) tallies[i] = 0;
    ARRIVE(s, DP_OVER_BLOCKS);
    uint32_t block = s.item;
    if (block >= s.job->layout.blocks) return;
    int flags = 0xff;
    if (launch.cull && s.job->bounded) {
        flags = cull_blocks(&s.bounds, &s.data.view, block);
        int seen = flags & DP_BLOCK_SEEN;
        for (uint32_t i = s.graph.starts[block]; !seen && i < s.graph.starts[block + 1]; i++)
            seen = cull_blocks(&s.bounds, &s.data.view, s.graph.neighbors[i]) & DP_BLOCK_SEEN;
        if (seen) flags |= DP_BLOCK_NEAR;
    }
    s.culled[block] = (uchar)flags, s.strong[block] = 0;
}

DP_KERNEL bool is_wanted(const site *s, const dp_launch *launch, uint32_t block) {
    if (launch->rings < 0) return true;
    if (launch->rings == 1) return s->culled[block] & DP_BLOCK_NEAR;
    if (launch->rings == 2) return is_flag_nearby(s->graph, s->culled, block, DP_BLOCK_NEAR);
    bool wanted = s->culled[block] & DP_BLOCK_SEEN &&
                  (!s->job->bounded || lighting_reaches(&s->data, &s->bounds, block)) &&
                  (!launch->narrow || is_flag_nearby(s->graph, s->strong, block, DP_CODE_STRONG));
    if (s->item % DP_BLOCK == 0) s->done[block] = wanted;
    return wanted;
}

// Work items that mark a block all store the same byte. Marks left by an earlier family only widen the search.
#define PASS_LAUNCH(name)                                                                                              \
    LAUNCH(name) {                                                                                                     \
        ARRIVE(s, DP_OVER_VERTICES);                                                                                   \
        uint32_t block = s.item / DP_BLOCK;                                                                            \
        if (block >= s.job->layout.blocks || !is_wanted(&s, &launch, block)) return;                                   \
        pass_##name(&s.data, s.item);                                                                                  \
        if (launch.survey && s.data.code[s.item] & DP_CODE_STRONG) s.strong[block] = DP_CODE_STRONG;                   \
    }
DP_EACH_PASS(PASS_LAUNCH)

// Tracing. Each kind of line has a quick test of a triangle, and a search that counts its segments and stores them at
// `out` unless that is null.

DP_KERNEL uint32_t keep(const site *s, const dp_segment *segment, __global dp_segment *out, uint32_t count) {
    if (misses(s->data.view.page, segment)) return count;
    if (out) out[count] = *segment;
    return count + 1;
}

DP_KERNEL bool may_hold_zeros(const site *s, const dp_launch *launch, uint32_t triangle) {
    __global const uint32_t *corners = s->data.surface.triangles + 3 * triangle;
    uint32_t a = corners[0], b = corners[1], c = corners[2];
    if (!(s->done[a / DP_BLOCK] & s->done[b / DP_BLOCK] & s->done[c / DP_BLOCK])) return false;
    int code_a = s->data.code[a], code_b = s->data.code[b], code_c = s->data.code[c];
    return DP_MAY_HOLD_LINE(code_a, code_b, code_c, launch->rules) &&
           (!(launch->rules & DP_TRACE_UNORIENTED) || DP_IS_CROSSED(code_a, code_b, code_c));
}

DP_KERNEL uint32_t find_zeros(const site *s, const dp_launch *launch, uint32_t triangle, __global dp_segment *out) {
    const dp_pass_data *d = &s->data;
    dp_levels levels = levels_in(d, triangle, launch->rules);
    uint32_t count = 0;
    for (int level = levels.first; level <= levels.last; level++) {
        dp_segment segment;
        if (trace_triangle(d, triangle, launch->rules, level, &segment) && turn_to_eye(&d->surface, &d->view, &segment) &&
            !(segment.flags & launch->unwanted))
            count = keep(s, &segment, out, count);
    }
    return count;
}

// A surface that is posed here has no bounds or facets: making them would cost more than they save in one view.
DP_KERNEL bool may_hold_folds(const site *s, const dp_launch *launch, uint32_t triangle) {
    if (!s->job->bounded) return true;
    __global const uint32_t *corners = s->data.surface.triangles + 3 * triangle;
    uint32_t block = min(corners[0], min(corners[1], corners[2])) / DP_BLOCK;
    return s->culled[block] & DP_BLOCK_FOLDS &&
           may_fold((int)s->data.surface.facets[triangle],
                    glance_from(&s->data.view, dp_vector_at(s->bounds.center, block), s->bounds.radius[block]));
}

DP_KERNEL uint32_t find_folds(const site *s, const dp_launch *launch, uint32_t triangle, __global dp_segment *out) {
    uint32_t count = 0;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        dp_segment segment;
        if (owns_edge(&s->data.surface, edge) && trace_contour(&s->data.surface, &s->data.view, edge, &segment))
            count = keep(s, &segment, out, count);
    }
    return count;
}

DP_KERNEL bool may_hold_edges(const site *s, const dp_launch *launch, uint32_t triangle) {
    __global const uint8_t *edges = s->data.surface.edges + 3 * triangle;
    return (edges[0] | edges[1] | edges[2]) & launch->edges;
}

DP_KERNEL uint32_t find_edges(const site *s, const dp_launch *launch, uint32_t triangle, __global dp_segment *out) {
    uint32_t count = 0;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        dp_segment segment;
        if (is_marked(&s->data.surface, edge, launch->edges) &&
            trace_marked_edge(&s->data.surface, &s->data.view, edge, launch->folds_drawn, &segment))
            count = keep(s, &segment, out, count);
    }
    return count;
}

// What a work-group knows of its tile. The few triangles that pass the quick test are listed, in any order, so that the
// search has no idle lanes. Each then finds its place from the counts of the rows and triangles before it.
enum { CENSUS_ROW = 32 };
typedef struct census {
    uint32_t candidate_count, rows[DP_TILE / CENSUS_ROW];
    dp_tile tile;
    ushort candidates[DP_TILE], counts[DP_TILE];
} census;

DP_KERNEL void reserve_tile(const site *s, const dp_launch *launch, __global uchar *scratch, __local census *c) {
    __global uint32_t *tallies = PLACE(scratch, launch->tallies);
    __global dp_tile *tiles = PLACE(scratch, launch->tiles);
    uint32_t number = launch->first_tile + (uint32_t)get_group_id(0), first = 0, count = 0;
    for (int i = 0; i < DP_TILE / CENSUS_ROW; i++) count += c->rows[i];
    if (count) {
        first = atomic_add(tallies, count);
        atomic_add(tallies + 1 + launch->first_run + s->job_number, count);
        atomic_add(tallies + 1 + launch->run_count + number / DP_TILES_A_TALLY, count);
    }
    tiles[number].first = c->tile.first = first, tiles[number].count = c->tile.count = count;
}

DP_KERNEL uint32_t count_before(__local const census *c, uint32_t place) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < place / CENSUS_ROW; row++) count += c->rows[row];
    for (uint32_t i = place - place % CENSUS_ROW; i < place; i++) count += c->counts[i];
    return count;
}

// Segments are found twice, the second time from the cache, so that none waits in registers across a barrier. For the
// same reason each step arrives anew.
#define TRACE_LAUNCH(kind)                                                                                             \
    LAUNCH(trace_##kind) {                                                                                             \
        __local census c;                                                                                              \
        uint32_t item = (uint32_t)get_local_id(0);                                                                     \
        for (uint32_t row = item; row < DP_TILE / CENSUS_ROW; row += DP_GROUP) c.rows[row] = 0;                        \
        if (item == 0) c.candidate_count = 0;                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
        ARRIVE(s, DP_OVER_TILES);                                                                                      \
        uint32_t first = s.group * DP_TILE;                                                                            \
        for (uint32_t place = item; place < DP_TILE; place += DP_GROUP) {                                              \
            c.counts[place] = 0;                                                                                       \
            if (first + place < s.job->layout.triangles && may_hold_##kind(&s, &launch, first + place))                \
                c.candidates[atomic_inc(&c.candidate_count)] = (ushort)place;                                          \
        }                                                                                                              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
        for (uint32_t i = item; i < c.candidate_count; i += DP_GROUP) {                                                \
            ARRIVE(t, DP_OVER_TILES);                                                                                  \
            uint32_t place = c.candidates[i], count = find_##kind(&t, &launch, first + place, 0);                      \
            c.counts[place] = (ushort)count;                                                                           \
            if (count) atomic_add(c.rows + place / CENSUS_ROW, count);                                                 \
        }                                                                                                              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
        if (item == 0) reserve_tile(&s, &launch, scratch, &c);                                                         \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
        for (uint32_t i = item; i < c.candidate_count && c.tile.first + c.tile.count <= launch.room; i += DP_GROUP) {  \
            uint32_t place = c.candidates[i];                                                                          \
            if (!c.counts[place]) continue;                                                                            \
            ARRIVE(t, DP_OVER_TILES);                                                                                  \
            find_##kind(&t, &launch, first + place, loose + c.tile.first + count_before(&c, place));                   \
        }                                                                                                              \
    }
TRACE_LAUNCH(zeros)
TRACE_LAUNCH(folds)
TRACE_LAUNCH(edges)

// Ends a search: a work-group for each tile copies its segments to their place in the order of the tiles, which no
// scheduling changes. If there was no room for them all, only the tallies go back.
LAUNCH(gather) {
    __local uint32_t before;
    __global const uint32_t *tallies = PLACE(scratch, launch.tallies);
    __global const dp_tile *tiles = PLACE(scratch, launch.tiles);
    uint32_t number = (uint32_t)get_group_id(0), item = (uint32_t)get_local_id(0), sum = 0;
    if (get_global_id(0) <= launch.run_count) ((__global uint32_t *)results)[get_global_id(0)] = tallies[get_global_id(0)];
    uint32_t count = tallies[0] <= launch.room ? tiles[number].count : 0;
    if (item == 0) before = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (count) {
        for (uint32_t i = item; i < number / DP_TILES_A_TALLY; i += DP_GROUP) sum += tallies[1 + launch.run_count + i];
        for (uint32_t i = number - number % DP_TILES_A_TALLY + item; i < number; i += DP_GROUP) sum += tiles[i].count;
        if (sum) atomic_add(&before, sum);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    __global const ulong *from = (__global const ulong *)(loose + tiles[number].first);
    __global ulong *to = (__global ulong *)((__global dp_segment *)PLACE(results, launch.segments) + before);
    for (uint32_t word = item; word < count * (uint32_t)(sizeof(dp_segment) / sizeof(ulong)); word += DP_GROUP)
        to[word] = from[word];
}

// Poses

LAUNCH(take_pose) {
    ARRIVE(s, DP_OVER_VERTICES);
    if (s.item >= s.job->layout.vertices) return;
    v3 point = ((__global const v3 *)(parcel + (size_t)s.job->cargo * DP_UNIT))[s.item];
    s.data.surface.points[s.item] = point;
    dp_set_vector(s.data.surface.position, s.item, point);
}

LAUNCH(send_normals) {
    ARRIVE(s, DP_OVER_VERTICES);
    if (s.item >= s.job->layout.vertices) return;
    dp_set_vector(three_rows(PLACE(results, s.job->cargo), vertex_row(s.job)), s.item,
                  dp_vector_at(s.data.surface.normal, s.item));
}

#define BLUR_ARRAY(part) PLACE(heap, s.job->layout.at[DP_AT_BLURS + launch.which_blur * DP_BLUR_ARRAYS + (part)])

// The channels of the blur of the shape. Every other blur has the last three alone.
enum { TENSOR_CHANNELS = 6, SHAPE_CHANNELS = 9 };
DP_KERNEL void list_channels(const dp_pass_data *d, __global float **channels) {
    DP_UNROLL for (int i = 0; i < TENSOR_CHANNELS; i++) channels[i] = d->tensor[i];
    channels[6] = d->surface.normal.x, channels[7] = d->surface.normal.y, channels[8] = d->surface.normal.z;
}

LAUNCH(sum_patches) {
    ARRIVE(s, DP_OVER_VERTICES);
    if (s.item >= s.job->layout.patches[launch.which_blur]) return;
    __global const uint32_t *starts = BLUR_ARRAY(DP_BLUR_MEMBER_STARTS), *members = BLUR_ARRAY(DP_BLUR_MEMBERS);
    __global float *channels[SHAPE_CHANNELS], *rows = BLUR_ARRAY(DP_BLUR_ROWS);
    list_channels(&s.data, channels);
    uint32_t first = starts[s.item], count = starts[s.item + 1] - first;
    float row[DP_ROW];
    if (launch.which_blur == DP_BLUR_SHAPE)
        sum_patch(&s.data.surface, members + first, count, channels, SHAPE_CHANNELS, row);
    else
        sum_patch(&s.data.surface, members + first, count, channels + TENSOR_CHANNELS, 3, row);
    DP_UNROLL for (int i = 0; i < DP_ROW; i++) rows[(size_t)s.item * DP_ROW + i] = row[i];
}

LAUNCH(blur) {
    ARRIVE(s, DP_OVER_VERTICES);
    if (s.item >= s.job->layout.vertices) return;
    __global const uint64_t *starts = BLUR_ARRAY(DP_BLUR_TERM_STARTS);
    __global const uint32_t *members = BLUR_ARRAY(DP_BLUR_MEMBERS);
    __global const dp_term *terms = BLUR_ARRAY(DP_BLUR_TERMS);
    uint32_t vertex = members[s.item];
    float sum[DP_ROW];
    sum_terms(terms + starts[s.item], (size_t)(starts[s.item + 1] - starts[s.item]), BLUR_ARRAY(DP_BLUR_ROWS), sum);
    __global float *channels[SHAPE_CHANNELS];
    if (launch.which_blur == DP_BLUR_SHAPE) {
        list_channels(&s.data, channels);
        store_mean(&s.data.surface, channels, SHAPE_CHANNELS, &s.data.drift, vertex, sum);
    } else {
        dp_vectors normals = s.data.given_vectors;
        __global float *components[3];
        components[0] = normals.x, components[1] = normals.y, components[2] = normals.z;
        store_mean(&s.data.surface, components, 3, 0, vertex, sum);
        dp_set_vector(normals, vertex, v3_unit(dp_vector_at(normals, vertex)));
    }
}
