#include "lines/extract.h"

#include "base/parallel.h"
#include "kernels/facing.h"
#include "lines/intersections.h"

// Surfaces of up to this many blocks are searched side by side, one on each thread.
enum { SMALL_SURFACE = 512 };

float dp_strength_scale(dp_line_type type, float placement_scale) {
    const dp_family *family = dp_family_of(type);
    return family->threshold == 0 || family->scale_free ? 1 : 1 / placement_scale;
}

static bool is_stored(dp_line_type type, const dp_options *options) {
    return dp_family_of(type)->fixed || (type == DP_LINE_PEL && dp_shading_is_fixed(options->shading));
}

dp_search dp_search_for(dp_line_type type, const dp_request *request) {
    const dp_family *family = dp_family_of(type);
    dp_search search = {.family = family,
                        .shading = dp_shading_pass(request->options->shading),
                        .rules = family->rules | (family->labelled ? DP_TRACE_BEND : 0),
                        .folds_drawn = dp_wants(request, DP_LINE_CONTOUR)};
    if (request->options->raw && family->rules & DP_TRACE_UNORIENTED) search.rules |= DP_TRACE_STRICT;
    bool from_curvature = !family->structural && type != DP_LINE_ISOPHOTE &&
                          !(family->shaded && request->options->shading >= DP_SHADING_SCALAR);
    if (!request->options->raw && from_curvature) search.rules |= DP_TRACE_SMOOTH_ONLY;
    return search;
}

// Isophotes have no threshold, but they and PELs end where their lighting has faded out.
float dp_floor_at(dp_line_type type, const dp_request *request, float placement_scale) {
    float floor = request->floors[type] / dp_strength_scale(type, placement_scale);
    return type == DP_LINE_ISOPHOTE ? 1e-3f : type == DP_LINE_PEL ? dp_max(floor, 1e-20f) : floor;
}

static void set_family(dp_workspace *workspace, const dp_inputs *inputs, dp_line_type type, float floor) {
    workspace->data.floor = floor;
    workspace->data.given_vectors = type == DP_LINE_RELIEF ? inputs->normals[DP_BLUR_BASE] : inputs->normal_laplacian;
    workspace->data.lighting = -1;
}

static void bind(const dp_extractor *extractor, dp_workspace *workspace, size_t surface, const dp_request *request) {
    dp_workspace_bind(workspace, extractor->world->surfaces.items + surface, &extractor->surfaces[surface].inputs,
                      request->options);
    workspace->data.surface.slots = extractor->surfaces[surface].slots.tables;
}

// Lines are stored down to a lower floor than asked for, so that a zoom or a slider seldom finds them again.
static bool store_lines(dp_extractor *extractor, size_t index, dp_line_type type, const dp_request *request) {
    dp_surface_lines *lines = extractor->surfaces + index;
    dp_stored_lines *stored = lines->stored + type;
    dp_search search = dp_search_for(type, request);
    float floor = dp_floor_at(type, request, extractor->world->least_scales[index]);
    if (stored->valid && stored->inputs_version == lines->inputs.version && stored->rules == search.rules &&
        stored->floor <= floor)
        return true;

    dp_workspace *workspace = extractor->workspaces.items;
    *stored = (dp_stored_lines){.segments = stored->segments,
                                .floor = 0.6f * floor,
                                .rules = search.rules,
                                .inputs_version = lines->inputs.version};
    stored->segments.count = 0;
    search.for_any_view = true;
    bind(extractor, workspace, index, request);
    set_family(workspace, &lines->inputs, type, stored->floor);
    dp_cull(workspace, false);
    return stored->valid = dp_search_surface(workspace, &search, &stored->segments);
}

static bool reserve_workspaces(dp_extractor *extractor, dp_workers workers) {
    size_t largest = 0;
    for (size_t i = 0; i < extractor->world->surfaces.count; i++)
        if (extractor->world->surfaces.items[i].block_count > largest)
            largest = extractor->world->surfaces.items[i].block_count;
    while (extractor->workspaces.count < (size_t)workers.threads)
        if (!dp_array_push(&extractor->workspaces, (dp_workspace){0})) return false;
    for (int i = 0; i < workers.threads; i++)
        if (!dp_workspace_reserve(extractor->workspaces.items + i,
                                  i == 0 || largest < SMALL_SURFACE ? largest : SMALL_SURFACE))
            return false;
    extractor->workspaces.items[0].workers = workers;
    return true;
}

bool dp_extractor_needs_rest(const dp_extractor *extractor, const dp_world *world, const dp_request *request) {
    for (size_t i = 0; i < world->surfaces.count; i++)
        if (world->surfaces.items[i].shaped &&
            dp_inputs_need_rest(extractor->surfaces ? &extractor->surfaces[i].inputs : &(dp_inputs){0}, world, i,
                                request))
            return true;
    return false;
}

bool dp_extractor_prepare(dp_extractor *extractor, const dp_world *world, const dp_request *request,
                          dp_workers workers) {
    extractor->world = world;
    if (!extractor->surfaces) extractor->surfaces = calloc(world->surfaces.count + 1, sizeof *extractor->surfaces);
    if (!extractor->found) extractor->found = calloc(DP_PLACEMENTS_AT_ONCE, sizeof *extractor->found);
    if (!extractor->surfaces || !extractor->found || !reserve_workspaces(extractor, workers)) return false;
    for (size_t i = 0; i < world->surfaces.count; i++)
        if (world->surfaces.items[i].shaped &&
            !dp_inputs_update(&extractor->surfaces[i].inputs, world, i, request, workers))
            return false;
    return true;
}

bool dp_extractor_ready_processor(dp_extractor *extractor, const dp_request *request, dp_workers workers) {
    const dp_world *world = extractor->world;
    // Slots cost more than they save in one view.
    bool again = extractor->has_drawn;
    extractor->has_drawn = true;
    for (size_t i = 0; again && i < world->surfaces.count; i++)
        if (world->surfaces.items[i].shaped &&
            !dp_slots_make(&extractor->surfaces[i].slots, world->surfaces.items + i, workers))
            return false;
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++)
        for (size_t i = 0; dp_wants(request, type) && is_stored(type, request->options) && i < world->surfaces.count;
             i++)
            if (world->surfaces.items[i].shaped && !store_lines(extractor, i, type, request)) return false;
    return true;
}

bool dp_extractor_aim(const dp_extractor *extractor, dp_workspace *workspace, size_t index, const dp_request *request,
                      const dp_view *view) {
    const dp_placement *placement = extractor->world->placements.items + index;
    const dp_surface *surface = extractor->world->surfaces.items + placement->surface;
    bind(extractor, workspace, placement->surface, request);
    workspace->data.view = dp_viewpoint_from(view, surface, placement, request->hidden_lines != 0);
    return dp_workspace_light(workspace, extractor->world, placement, view, request->options);
}

typedef struct extraction {
    dp_extractor *extractor;
    const dp_request *request;
    const dp_view *view;
    _Atomic bool failed;
} extraction;

// Makes a run of the segments from `first`. It is pointed at them once they have stopped moving.
static bool close_run(dp_found *found, dp_line_type type, size_t first) {
    return first == found->segments.count ||
           dp_array_push(&found->runs, (dp_run){type, NULL, found->segments.count - first});
}

static void point_runs(dp_found *found) {
    const dp_segment *next = found->segments.items;
    for (size_t i = 0; i < found->runs.count; i++)
        if (!found->runs.items[i].segments) found->runs.items[i].segments = next, next += found->runs.items[i].count;
}

bool dp_add_intersections(dp_extractor *extractor, size_t placement) {
    const dp_segments *crossings = dp_intersections_on(extractor->intersections, placement);
    dp_found *found = extractor->found + (placement - extractor->first);
    return !crossings->count ||
           dp_array_push(&found->runs, (dp_run){DP_LINE_INTERSECTION, crossings->items, crossings->count});
}

static bool extract_family(const extraction *e, dp_workspace *workspace, size_t index, dp_line_type type) {
    const dp_placement *placement = e->extractor->world->placements.items + index;
    const dp_surface_lines *lines = e->extractor->surfaces + placement->surface;
    dp_found *found = e->extractor->found + (index - e->extractor->first);
    dp_pass_data *data = &workspace->data;
    set_family(workspace, &lines->inputs, type, dp_floor_at(type, e->request, placement->scale));
    data->blur = e->request->pen_blur;
    if (type == DP_LINE_SECTION && !dp_view_is_cut(e->view)) return true;
    if (type == DP_LINE_INTERSECTION) return dp_add_intersections(e->extractor, index);

    dp_search search = dp_search_for(type, e->request);
    size_t first = found->segments.count;
    if (is_stored(type, e->request->options))
        return dp_search_stored(workspace, &search, &lines->stored[type].segments, &found->segments) &&
               close_run(found, type, first);
    do {
        if (!dp_search_surface(workspace, &search, &found->segments) || !close_run(found, type, first)) return false;
        first = found->segments.count;
        data->lighting = dp_next_lighting(data, data->lighting);
    } while (search.family->shaded && data->lighting < data->lamp_count);
    return true;
}

bool dp_is_in_sight(const dp_placement *placement, const dp_request *request, const dp_view *view) {
    for (int i = 0; request->options->cull && i < view->bound_count; i++)
        if (height_in(view->bounds[i], dp_box_center(placement->box)) < -0.501f * dp_box_diagonal(placement->box))
            return false;
    return !placement->absent;
}

static bool extract_placement(const extraction *e, dp_workspace *workspace, size_t index) {
    dp_found *found = e->extractor->found + (index - e->extractor->first);
    found->segments.count = found->runs.count = 0;
    if (!dp_is_in_sight(e->extractor->world->placements.items + index, e->request, e->view)) return true;
    if (!dp_extractor_aim(e->extractor, workspace, index, e->request, e->view)) return false;
    dp_cull(workspace, e->request->options->cull);
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++)
        if (dp_wants(e->request, type) && !extract_family(e, workspace, index, type)) return false;
    point_runs(found);
    return true;
}

static bool is_small(const dp_world *world, size_t placement) {
    return world->surfaces.items[world->placements.items[placement].surface].block_count <= SMALL_SURFACE;
}

static void extract_small(void *context, size_t begin, size_t end, int worker) {
    extraction *e = context;
    for (size_t i = e->extractor->first + begin; i < e->extractor->first + end; i++)
        if (is_small(e->extractor->world, i) && !extract_placement(e, e->extractor->workspaces.items + worker, i))
            e->failed = true;
}

size_t dp_placements_from(const dp_extractor *extractor, size_t first) {
    size_t left = extractor->world->placements.count - first;
    return left < DP_PLACEMENTS_AT_ONCE ? left : DP_PLACEMENTS_AT_ONCE;
}

bool dp_extract(dp_extractor *extractor, size_t first, const dp_request *request, const dp_view *view,
                dp_workers workers) {
    extraction e = {extractor, request, view, false};
    size_t count = dp_placements_from(extractor, first);
    extractor->first = first, extractor->count = count;
    for (int i = 0; i < workers.threads; i++) {
        dp_workspace *workspace = extractor->workspaces.items + i;
        workspace->workers = (dp_workers){workers.kernels, 1}, workspace->timed = extractor->times;
        if (workspace->timed) workspace->times = (dp_stage_times){0};
    }
    dp_parallel_for(workers.threads, count, 1, extract_small, &e);
    extractor->workspaces.items[0].workers = workers;
    for (size_t i = first; i < first + count && !e.failed; i++)
        e.failed = !is_small(extractor->world, i) && !extract_placement(&e, extractor->workspaces.items, i);
    for (int i = 0; extractor->times && i < workers.threads; i++)
        for (int stage = 0; stage < DP_STAGE_COUNT; stage++)
            extractor->times->ms[stage] += extractor->workspaces.items[i].times.ms[stage];
    return !e.failed;
}

void dp_extractor_free(dp_extractor *extractor) {
    const dp_world *world = extractor->world;
    for (size_t i = 0; extractor->surfaces && i < world->surfaces.count; i++) {
        dp_pool_free(&extractor->surfaces[i].inputs.pool), dp_pool_free(&extractor->surfaces[i].slots.pool);
        for (int type = 0; type < DP_LINE_TYPE_COUNT; type++)
            dp_array_free(&extractor->surfaces[i].stored[type].segments);
    }
    for (size_t i = 0; extractor->found && i < DP_PLACEMENTS_AT_ONCE; i++) {
        dp_array_free(&extractor->found[i].segments);
        dp_array_free(&extractor->found[i].runs);
    }
    dp_intersections_destroy(extractor->intersections);
    for (size_t i = 0; i < extractor->workspaces.count; i++) dp_workspace_free(extractor->workspaces.items + i);
    dp_array_free(&extractor->workspaces);
    free(extractor->surfaces), free(extractor->found);
    *extractor = (dp_extractor){.generation = extractor->generation + 1};
}
