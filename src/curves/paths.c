// Cutting a chain into paths: the stretches that are in view, strong enough and not buried.
#include "curves/paths.h"

#include "curves/chain.h"
#include "kernels/facing.h"
#include "lines/extract.h"

typedef struct cutter {
    const dp_span_job *job;
    dp_path *path;
    const dp_placement *placement;
    bool may_leave; // the view
    bool whole;     // nothing has been cut from the chain
} cutter;

static bool end_path(cutter *c, dp_end end, bool buried) {
    c->path->ends[1] = end, c->path->buried[1] = buried, c->whole = false;
    bool ok = c->path->vertices.count < 2 || dp_find_spans(c->job, c->path);
    c->path->vertices.count = 0;
    return ok;
}

// Narrows the range of a segment to where a quantity that is linear along it is not negative. True if that cut it.
static bool clip(float at_start, float at_end, float *range) {
    if (at_start >= 0 && at_end >= 0) return false;
    if (at_start < 0 && at_end < 0)
        range[1] = -1;
    else if (at_start < 0)
        range[0] = dp_max(range[0], at_start / (at_start - at_end));
    else
        range[1] = dp_min(range[1], at_start / (at_start - at_end));
    return true;
}

// A segment in the world, running the way that its chain does.
typedef struct line {
    const dp_segment *segment;
    v3 ends[2];
    float strengths[2];
} line;

static void add_vertex(const cutter *c, const line *l, float share) {
    dp_path_vertex *vertex = c->path->vertices.items + c->path->vertices.count++;
    vertex->xyz = v3_lerp(l->ends[0], l->ends[1], share), vertex->xy = dp_project(c->job->observer.view, vertex->xyz);
    vertex->dot = dp_dot_size(c->job->observer.view, vertex->xyz);
    vertex->strength = dp_lerp(l->strengths[0], l->strengths[1], share), vertex->arc = 0;
}

static bool extend_path(cutter *c, const line *l, const float *range, uint32_t flags) {
    dp_path *path = c->path;
    if (!dp_array_reserve(&path->vertices, path->vertices.count + 2)) return false;
    if (!path->vertices.count) add_vertex(c, l, range[0]);
    add_vertex(c, l, range[1]);
    dp_path_vertex *from = path->vertices.items + path->vertices.count - 2;
    from->side = v3_from(
        d3_scale(dp_transform_vector(&c->placement->to_world, d3_from(l->segment->side)), 1 / c->placement->scale));
    from->flags = l->segment->flags | flags, from->triangle = l->segment->triangle;
    from->facet = v2_distance(from->xy, from[1].xy), from[1].arc = from->arc + from->facet;
    return true;
}

// A buried stretch ends the path or, where hidden lines are drawn, is flagged as behind.
static bool pass_buried(cutter *c, const line *l, const float *range) {
    if (dp_draws_hidden(c->job)) return extend_path(c, l, range, DP_SEGMENT_BEHIND);
    if (!end_path(c, DP_END_COVERED, true)) return false;
    c->path->ends[0] = DP_END_COVERED, c->path->buried[0] = true;
    return true;
}

static bool add_range(cutter *c, const line *l, const float *range) {
    // Only rays tell a hidden border from a seam.
    bool seams_matter = c->job->type == DP_LINE_BORDER && dp_draws_hidden(c->job);
    if (!c->job->cover->width || seams_matter) return extend_path(c, l, range, 0);
    for (float done = range[0]; done < range[1];) {
        float open[2] = {done, range[1]};
        if (l->segment->flags & DP_SEGMENT_BEHIND || !dp_cover_trim(c->job->cover, l->ends[0], l->ends[1], open))
            open[0] = open[1];
        if (open[1] <= done) open[1] = range[1]; // single precision has run out
        if (open[0] > done && !pass_buried(c, l, (float[]){done, open[0]})) return false;
        if (open[1] > open[0] && !extend_path(c, l, open, 0)) return false;
        done = open[1];
    }
    return true;
}

static bool break_path(cutter *c, dp_end cut) {
    bool ok = end_path(c, cut, false);
    c->path->ends[0] = cut, c->path->buried[0] = false;
    return ok;
}

static bool add_line(cutter *c, const line *l) {
    const dp_span_job *job = c->job;
    const dp_view *view = job->observer.view;
    int bounds = job->type == DP_LINE_SECTION ? DP_BOUND_CUT : view->bound_count; // a section lies in the cutting plane
    float range[2] = {0, 1}, floor = job->request->floors[job->type];
    bool covered = false;
    for (int b = 0; b < bounds && c->may_leave; b++)
        covered |= clip(height_in(view->bounds[b], l->ends[0]), height_in(view->bounds[b], l->ends[1]), range);
    clip(l->strengths[0] - floor, l->strengths[1] - floor, range);
    dp_end cut = covered ? DP_END_COVERED : DP_END_FREE;
    if ((range[0] > 0 || range[0] >= range[1]) && !break_path(c, cut)) return false;
    return range[0] >= range[1] || (add_range(c, l, range) && (range[1] == 1 || break_path(c, cut)));
}

static bool may_leave_view(const dp_view *view, dp_box box) {
    for (int b = 0; b < view->bound_count; b++)
        if (height_in(view->bounds[b], dp_box_center(box)) <= dp_box_reach(box, view->bounds[b].normal)) return true;
    return false;
}

bool dp_follow_chain(const dp_span_job *job, dp_path *path, const uint32_t *links, size_t count) {
    const dp_placement *placement = job->observer.world->placements.items + job->placement;
    const uint32_t *parts = job->observer.world->surfaces.items[placement->surface].parts;
    const dp_segment *first = job->segments + (links[0] >> DP_LINK_SHIFT),
                     *last = job->segments + (links[count - 1] >> DP_LINK_SHIFT);
    float strength_scale = dp_strength_scale(job->type, placement->scale);
    cutter c = {job, path, placement, may_leave_view(job->observer.view, placement->box), true};
    path->vertices.count = 0, path->part = parts ? parts[first->triangle] : 0;
    path->ends[0] = DP_END_FREE, path->buried[0] = path->closed = false;
    for (size_t i = 0; i < count; i++) {
        if (i + 6 < count) DP_PREFETCH(job->segments, links[i + 6] >> DP_LINK_SHIFT);
        line l = {.segment = job->segments + (links[i] >> DP_LINK_SHIFT)};
        for (uint32_t k = 0, end = links[i] & DP_LINK_REVERSED; k < 2; k++, end ^= 1)
            l.ends[k] = dp_map_point(&placement->to_world, l.segment->ends[end]),
            l.strengths[k] = l.segment->strengths[end] * strength_scale;
        if (!add_line(&c, &l)) return false;
    }
    path->closed = c.whole && count > 2 &&
                   first->keys[links[0] & DP_LINK_REVERSED] == last->keys[!(links[count - 1] & DP_LINK_REVERSED)];
    return end_path(&c, DP_END_FREE, false);
}
