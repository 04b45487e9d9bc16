// Searching a batch of placements on a device. The host queues one small upload, a launch for each step of each family
// over all the placements, and one read; it waits only for that. Families that do not depend on the view are searched
// like the rest, which costs a device less than sifting them would cost the host.
#include "lines/opencl/jobs.h"
#include "lines/opencl/mirror.h"

_Static_assert(DP_LINE_TYPE_COUNT <= DP_MOST_FAMILIES, "a job has a floor for each family");
_Static_assert(sizeof(dp_segment) % sizeof(uint64_t) == 0, "segments are gathered by whole words");

// A batch ends at this many vertices, with some 120 MB of scratch: by then its work far outlasts a wait.
enum { BATCH_VERTICES = 1 << 22 };
enum { LEAST_ROOM = 1 << 12 }; // segments

typedef struct batch {
    dp_jobs jobs;
    uint32_t placements[DP_PLACEMENTS_AT_ONCE]; // for each job
    int edges;                                  // the DP_EDGE_ flags of all their surfaces
    const dp_request *request;
    const dp_view *view;
    dp_pass_data data; // of the last job: what is read from it, all jobs share
    dp_launch launch;
} batch;

static bool add_job(batch *b, const dp_mirror *mirror, dp_extractor *extractor, size_t index, size_t lamp_room) {
    const dp_placement *placement = extractor->world->placements.items + index;
    const dp_mirrored_surface *held = mirror->surfaces.items + placement->surface;
    const dp_pass_data *data = &extractor->workspaces.items->data;
    if (!dp_extractor_aim(extractor, extractor->workspaces.items, index, b->request, b->view))
        return dp_gpu_fail(b->jobs.gpu, "the host is out of memory");
    b->placements[b->jobs.count] = (uint32_t)index, b->edges |= held->edges;
    dp_job *job =
        dp_jobs_add(&b->jobs, &held->layout, data->lamps, (size_t)data->lamp_count * sizeof(dp_lamp), lamp_room);
    job->bounded = !held->stale, job->base_scale = data->base_scale, job->view = data->view, job->kept = data->kept;
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++)
        job->floors[type] = dp_floor_at(type, b->request, placement->scale);
    return true;
}

// Takes as many placements as fit, and makes jobs of those in sight.
static bool list_jobs(batch *b, const dp_mirror *mirror, dp_gpu *gpu, dp_extractor *extractor, size_t first) {
    size_t most = dp_placements_from(extractor, first), vertices = 0;
    size_t lamp_room = dp_whole_units((b->request->options->light_count + 1) * sizeof(dp_lamp));
    if (!dp_jobs_begin(&b->jobs, gpu, most, most * lamp_room)) return false;
    extractor->first = first;
    for (extractor->count = 0; extractor->count < most; extractor->count++) {
        size_t index = first + extractor->count;
        const dp_placement *placement = extractor->world->placements.items + index;
        extractor->found[extractor->count].runs.count = 0;
        if (!dp_is_in_sight(placement, b->request, b->view)) continue;
        vertices += extractor->world->surfaces.items[placement->surface].vertex_count;
        if (b->jobs.count && vertices > BATCH_VERTICES) break;
        if (!add_job(b, mirror, extractor, index, lamp_room)) return false;
    }
    b->data = extractor->workspaces.items->data;
    return true;
}

// How often a family is searched: once for each lighting, or not at all if it can have no line here.
static uint32_t searches_of(const batch *b, dp_line_type type) {
    const dp_family *family = dp_family_of(type);
    if (!dp_wants(b->request, type) || family->kind == DP_FAMILY_INTERSECTION) return 0;
    if (type == DP_LINE_SECTION) return dp_view_is_cut(b->view);
    if (family->kind == DP_FAMILY_EDGES) return (family->edges & b->edges) != 0;
    uint32_t count = 1;
    for (int lighting = -1; family->shaded && (lighting = dp_next_lighting(&b->data, lighting)) < b->data.lamp_count;)
        count++;
    return count;
}

// Runs are numbered search after search, and within each job after job. Tiles follow the same order.
static void plan(batch *b) {
    uint32_t searches = 0;
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++) searches += searches_of(b, type);
    uint32_t runs = searches * b->jobs.count, tiles = searches * b->jobs.groups[DP_OVER_TILES];
    b->launch = (dp_launch){.job_count = b->jobs.count,
                            .cull = b->request->options->cull,
                            .levels = b->data.levels,
                            .lamp_count = b->data.lamp_count,
                            .blur = b->request->pen_blur,
                            .run_count = runs,
                            .tally_count = 1 + runs + tiles / DP_TILES_A_TALLY + 1,
                            .segments = (uint32_t)(dp_whole_units((1 + runs) * sizeof(uint32_t)) / DP_UNIT)};
    b->launch.tallies = dp_jobs_scratch(&b->jobs, b->launch.tally_count * sizeof(uint32_t));
    b->launch.tiles = dp_jobs_scratch(&b->jobs, tiles * sizeof(dp_tile));
    for (int i = 0; i < DP_EXAGGERATED_SCALES; i++) b->launch.scale_weights[i] = b->data.scale_weights[i];
}

// A derivative needs the step before it to have run one ring farther out.
static void queue_steps(const batch *b, const dp_search *search, dp_launch launch) {
    const dp_step *steps = search->family->steps, *end = steps + DP_MOST_STEPS;
    launch.rings = dp_family_rings(search->family);
    if (search->family->shaded) dp_jobs_launch(&b->jobs, search->shading, DP_OVER_VERTICES, &launch);
    for (const dp_step *step = steps; step < end && step->pass; step++) {
        launch.rings -= step->reads_ring, launch.narrow |= step->only_strong;
        launch.survey = step + 1 < end && step[1].only_strong;
        dp_jobs_launch(&b->jobs, step->pass, DP_OVER_VERTICES, &launch);
    }
    if (search->family->shaded && dp_next_lighting(&b->data, -1) < b->data.lamp_count)
        dp_jobs_launch(&b->jobs, DP_PASS_fade_lighting, DP_OVER_VERTICES, &launch);
}

static void queue_searches(const batch *b) {
    dp_launch launch = b->launch;
    dp_jobs_launch(&b->jobs, DP_STAGE_cull, DP_OVER_BLOCKS, &launch);
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++) {
        dp_search search = dp_search_for(type, b->request);
        launch.family = type, launch.sign = search.family->sign, launch.lighting = -1;
        launch.given_vectors = type == DP_LINE_RELIEF ? DP_AT_NORMALS + DP_BLUR_BASE : DP_AT_LAPLACIAN;
        launch.rules = search.rules | (b->edges & DP_EDGE_MACHINED ? DP_TRACE_MACHINED : 0);
        launch.edges = search.family->edges, launch.unwanted = search.family->unwanted,
        launch.folds_drawn = search.folds_drawn;
        for (uint32_t left = searches_of(b, type); left > 0; left--) {
            queue_steps(b, &search, launch);
            dp_jobs_launch(&b->jobs, dp_trace_stage(search.family), DP_OVER_TILES, &launch);
            launch.first_run += b->jobs.count, launch.first_tile += b->jobs.groups[DP_OVER_TILES];
            launch.lighting = dp_next_lighting(&b->data, launch.lighting);
        }
    }
    dp_gpu_launch(b->jobs.gpu, DP_STAGE_gather, launch.first_tile, &launch);
}

static bool make_room(batch *b, size_t segments) {
    dp_gpu *gpu = b->jobs.gpu;
    size_t room = gpu->buffers[DP_LOOSE_SEGMENTS].size / sizeof(dp_segment);
    if (room < segments) room = segments + segments / 2;
    b->launch.room = room < UINT32_MAX ? (uint32_t)room : UINT32_MAX;
    // The tallies get room to spare, so that batches of other sizes do not each pin memory anew.
    size_t tallies = (size_t)b->launch.segments * DP_UNIT, size = room * sizeof(dp_segment);
    return dp_gpu_reserve(gpu, DP_LOOSE_SEGMENTS, size) &&
           (tallies + size <= gpu->buffers[DP_RESULTS].size || dp_gpu_reserve(gpu, DP_RESULTS, 2 * tallies + size));
}

// The one read takes a little more than the last view's segments. Only a view with still more needs a second, and one
// that overflows the buffers is searched again in larger ones.
static bool find_segments(batch *b, uint32_t *expected) {
    dp_gpu *gpu = b->jobs.gpu;
    size_t start = (size_t)b->launch.segments * DP_UNIT, guess = *expected + (size_t)*expected / 8 + 256;
    dp_jobs_send(&b->jobs);
    for (int attempt = 0; attempt < 2; attempt++) {
        if (!make_room(b, guess > LEAST_ROOM ? guess : LEAST_ROOM)) return false;
        queue_searches(b);
        size_t fetched = start + guess * sizeof(dp_segment);
        if (!dp_gpu_fetch(gpu, 0, fetched)) return false;
        *expected = *(const uint32_t *)gpu->buffers[DP_RESULTS].host;
        if (*expected <= b->launch.room)
            return *expected <= guess || dp_gpu_fetch(gpu, fetched, (*expected - guess) * sizeof(dp_segment));
        guess = *expected;
    }
    return dp_gpu_fail(gpu, "it found other segments in the same view");
}

static bool list_runs(const batch *b, dp_extractor *extractor) {
    const uint8_t *results = b->jobs.gpu->buffers[DP_RESULTS].host;
    const uint32_t *count = (const uint32_t *)results + 1;
    const dp_segment *segments = (const dp_segment *)(results + (size_t)b->launch.segments * DP_UNIT);
    bool ok = true;
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++) {
        for (uint32_t job = 0; type == DP_LINE_INTERSECTION && dp_wants(b->request, type) && job < b->jobs.count; job++)
            ok = ok && dp_add_intersections(extractor, b->placements[job]);
        for (uint32_t left = searches_of(b, type); left > 0; left--)
            for (uint32_t job = 0; job < b->jobs.count; job++, segments += *count++) {
                dp_found *found = extractor->found + (b->placements[job] - extractor->first);
                ok = ok && (!*count || dp_array_push(&found->runs, (dp_run){type, segments, *count}));
            }
    }
    return ok || dp_gpu_fail(b->jobs.gpu, "the host is out of memory");
}

bool dp_mirror_search(dp_mirror *mirror, dp_gpu *gpu, dp_extractor *extractor, size_t first, const dp_request *request,
                      const dp_view *view) {
    batch b = {.request = request, .view = view};
    if (!list_jobs(&b, mirror, gpu, extractor, first)) return false;
    plan(&b);
    return (!b.launch.run_count || find_segments(&b, mirror->expected.items + first)) && list_runs(&b, extractor);
}
