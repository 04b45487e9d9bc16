#include "curves/spans.h"

#include "curves/chain.h"
#include "kernels/facing.h"
#include "lines/extract.h"
#include "lines/families.h"

// Dots between rays. No visible or hidden span longer than this is missed.
static const float EDGE_SPACING = 2, FIELD_SPACING = 4;
static const float LEAST_LEAP = 12;      // dots
static const float CUT_PRECISION = 0.2f; // dots

// The path's segment that holds an arc length, searching from an earlier answer.
static size_t seek(const dp_span_memory *memory, size_t at, float arc) {
    const dp_path_vertex *path = memory->path.items;
    while (at > 0 && path[at].arc > arc) at--;
    while (at + 2 < memory->path.count && path[at + 1].arc <= arc) at++;
    return at;
}

// Even steps on the page are uneven in space: the inverse of depth is what varies linearly.
static dp_point point_at(const dp_view *view, const dp_path_vertex *from, float arc) {
    float length = from[1].arc - from->arc, t = length > 0 ? dp_clamp((arc - from->arc) / length, 0, 1) : 0;
    float before = dp_dot_size(view, from->point.xyz), after = dp_dot_size(view, from[1].point.xyz);
    dp_point point = dp_point_between(from->point, from[1].point, t * before / dp_lerp(after, before, t));
    point.xy = v2_lerp(from->point.xy, from[1].point.xy, t);
    point.facet = from->point.facet, point.triangle = from->point.triangle;
    return point;
}

typedef struct walker {
    const dp_span_job *job;
    uint32_t part; // of the surface
    size_t at;
    float step; // between rays
    bool closed;
    dp_end ends[2];
} walker;

static dp_probe probe_at(walker *w, float arc) {
    const dp_span_job *job = w->job;
    const dp_path_vertex *from = job->memory->path.items + (w->at = seek(job->memory, w->at, arc));
    return (dp_probe){job->type,
                      job->placement,
                      w->part,
                      from->flags,
                      point_at(job->observer.view, from, arc).xyz,
                      v3_sub(from[1].point.xyz, from->point.xyz),
                      from->side};
}

// The outline is told apart exactly, so that its pieces meet end to end and can be joined into whole loops.
static dp_sight look(walker *w, float arc, float *depth) {
    dp_probe probe = probe_at(w, arc);
    dp_sight sight = dp_look_at(&w->job->observer, &probe);
    *depth =
        sight == DP_SIGHT_VISIBLE && dp_measures_depth(probe.type) ? dp_depth_behind(&w->job->observer, &probe) : 0;
    return *depth == DP_OUTLINE_STRENGTH && !w->job->request->options->raw ? DP_SIGHT_OUTLINE : sight;
}

static float find_change(walker *w, float before, float after, dp_sight sight_before) {
    while (after - before > 2 * CUT_PRECISION) {
        float middle = (before + after) / 2, depth;
        *(look(w, middle, &depth) == sight_before ? &before : &after) = middle;
        if (middle == (before + after) / 2) break; // single precision has run out
    }
    return (before + after) / 2;
}

typedef struct span {
    float begin, end;
    size_t first_ray, last_ray;
    dp_sight sight;
} span;

static bool add_point(walker *w, const span *s, const dp_path_vertex *from, float arc) {
    const dp_span_job *job = w->job;
    dp_point point = point_at(job->observer.view, from, arc);
    if (dp_measures_depth(job->type))
        point.strength =
            job->memory->depths.items[(size_t)dp_clamp(arc / w->step, (float)s->first_ray, (float)s->last_ray)];
    point.type = job->type;
    if (dp_family_of(job->type)->labelled) point.bend = from->flags & DP_SEGMENT_RIDGE ? DP_BEND_RIDGE : DP_BEND_VALLEY;
    point.shadow = dp_shadow(job->observer.view, from->side); // at a contour, the free side is the normal
    return dp_array_push(&job->out->points, point);
}

// Keeps the path's own vertices where they are far enough apart, so that corners stay where they are.
static bool emit_span(walker *w, span s) {
    const dp_span_job *job = w->job;
    if (s.sight == DP_SIGHT_NO_LINE ||
        (s.sight == DP_SIGHT_HIDDEN && !(job->request->hidden_lines & DP_LINE_BIT(job->type))))
        return true;
    const dp_path_vertex *path = job->memory->path.items;
    // As on a draughtsman's sheet, the borders of fillets are not dashed in.
    if (s.sight == DP_SIGHT_HIDDEN && job->type == DP_LINE_CREASE && path->point.strength < 0.5f &&
        !job->request->options->raw)
        return true;
    float total = path[job->memory->path.count - 1].arc, last = s.begin,
          least_gap = job->request->options->raw ? 0.1f : 0.6f * DP_POINT_SPACING;
    size_t first = job->out->points.count, at = seek(job->memory, w->at, s.begin);
    bool ok = add_point(w, &s, path + at, s.begin), machined = path[at].flags & DP_SEGMENT_MACHINED;
    for (bool done = false; ok && !done; at++) {
        done = path[at + 1].arc >= s.end || at + 2 == job->memory->path.count;
        float begin = dp_max(path[at].arc, s.begin), end = done ? s.end : path[at + 1].arc;

        if (!done && end - last < least_gap) continue;
        int pieces = (int)((end - begin) / DP_POINT_SPACING + 0.7f);
        for (int i = 1; ok && i < pieces; i++)
            ok = add_point(w, &s, path + at, dp_lerp(begin, end, (float)i / (float)pieces));
        ok = ok && add_point(w, &s, path + at, last = end);
    }
    dp_curve curve = {.object = job->observer.world->placements.items[job->placement].object,
                      .type = job->type,
                      .ends = {s.begin > 0 ? DP_END_COVERED : w->ends[0], s.end < total ? DP_END_COVERED : w->ends[1]},
                      .visible = s.sight >= DP_SIGHT_VISIBLE,
                      .outline = s.sight == DP_SIGHT_OUTLINE,
                      .machined = machined,
                      .closed = w->closed && s.begin == 0 && s.end == total};
    if (ok && curve.closed) job->out->points.items[job->out->points.count - 1] = job->out->points.items[first];
    return ok && dp_curves_finish(job->out, curve, first);
}

// The arc length up to which a line that is hidden at `arc` is sure to stay so. Long edges buried in an assembly
// would otherwise take most of the rays.
static float hidden_until(walker *w, float arc) {
    const dp_span_job *job = w->job;
    dp_probe probe = probe_at(w, arc);
    const dp_path_vertex *next = job->memory->path.items + w->at + 1;
    bool seams_matter = job->type == DP_LINE_BORDER && job->request->hidden_lines;
    if (next->arc - arc < LEAST_LEAP || seams_matter || probe.flags & DP_SEGMENT_BEHIND) return arc;
    v3 last = v3_lerp(probe.point, next->point.xyz, dp_hidden_share(&job->observer, probe.point, next->point.xyz));
    return next->arc - v2_distance(dp_project(job->observer.view, last), next->point.xy);
}

static bool walk_path(walker *w) {
    const dp_span_job *job = w->job;
    dp_span_memory *memory = job->memory;
    float total = memory->path.count < 2 ? 0 : memory->path.items[memory->path.count - 1].arc;
    if (total < 0.02f) return true;
    size_t rays = (size_t)ceilf(total / (dp_family_of(job->type)->structural ? EDGE_SPACING : FIELD_SPACING));
    if (!dp_array_reserve(&memory->depths, rays)) return false;
    w->step = total / (float)rays, w->at = 0;
    span s = {0};
    float leapt_to = 0, next_leap = 0, pause = LEAST_LEAP; // the pause grows while leaps fall short
    for (size_t i = 0; i < rays; i++) {
        float arc = ((float)i + 0.5f) * w->step;
        memory->depths.items[i] = 0;
        if (arc < leapt_to) continue;
        dp_sight sight = look(w, arc, memory->depths.items + i);
        if (sight == DP_SIGHT_HIDDEN && arc >= next_leap) {
            leapt_to = hidden_until(w, arc);
            pause = leapt_to > arc + LEAST_LEAP ? LEAST_LEAP : dp_min(2 * pause, 8 * LEAST_LEAP);
            next_leap = arc + pause;
        }
        if (i > 0 && sight != s.sight) {
            s.end = find_change(w, arc - w->step, arc, s.sight), s.last_ray = i - 1;
            if (!emit_span(w, s)) return false;
            s = (span){.begin = s.end, .first_ray = i};
        }
        s.sight = sight;
    }
    s.end = total, s.last_ray = rays - 1;
    return emit_span(w, s);
}

static bool flush_path(walker *w, dp_end end) {
    w->ends[1] = end;
    bool ok = walk_path(w);
    w->job->memory->path.count = 0;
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

static bool extend_path(walker *w, dp_point point, const dp_path_vertex *model) {
    dp_span_memory *memory = w->job->memory;
    dp_path_vertex vertex = *model;
    vertex.point = point, vertex.point.xy = dp_project(w->job->observer.view, point.xyz), vertex.arc = 0;
    if (memory->path.count) {
        dp_path_vertex *last = memory->path.items + memory->path.count - 1;
        last->point.facet = v2_distance(last->point.xy, vertex.point.xy);
        last->side = model->side, last->flags = model->flags, last->point.triangle = point.triangle;
        vertex.arc = last->arc + last->point.facet;
    }
    return dp_array_push(&memory->path, vertex);
}

bool dp_find_spans(const dp_span_job *job, const uint32_t *links, size_t count) {
    const dp_view *view = job->observer.view;
    const dp_placement *placement = job->observer.world->placements.items + job->placement;
    float strength_scale = dp_strength_scale(job->type, placement->scale), floor = job->request->floors[job->type];
    int bounds = job->type == DP_LINE_SECTION ? DP_BOUND_CUT : view->bound_count; // a section lies in the cutting plane
    const uint32_t *parts = job->observer.world->surfaces.items[placement->surface].parts;
    walker w = {.job = job, .part = parts ? parts[job->segments[links[0] >> DP_LINK_SHIFT].triangle] : 0};
    bool whole = true;
    job->memory->path.count = 0;
    for (size_t i = 0; i < count; i++) {
        const dp_segment *segment = job->segments + (links[i] >> DP_LINK_SHIFT);
        if (i + 6 < count) DP_PREFETCH(job->segments, links[i + 6] >> DP_LINK_SHIFT);
        int reversed = links[i] & DP_LINK_REVERSED;
        dp_point ends[2] = {0};
        for (int k = 0; k < 2; k++)
            ends[k].xyz = dp_map_point(&placement->to_world, segment->ends[k ^ reversed]),
            ends[k].strength = segment->strengths[k ^ reversed] * strength_scale;
        for (int k = 0; k < 2; k++) ends[k].placement = job->placement, ends[k].triangle = segment->triangle;
        float range[2] = {0, 1};
        bool covered = false;
        for (int b = 0; b < bounds; b++)
            covered |= clip(height_in(view->bounds[b], ends[0].xyz), height_in(view->bounds[b], ends[1].xyz), range);
        whole &= !(clip(ends[0].strength - floor, ends[1].strength - floor, range) | covered);
        dp_end cut = covered ? DP_END_COVERED : DP_END_FREE;
        if ((range[0] > 0 || range[0] >= range[1]) && !flush_path(&w, cut)) return false;
        if (range[0] >= range[1]) continue;

        dp_path_vertex model = {.side =
                                    v3_from(d3_scale(dp_transform_vector(&placement->to_world, d3_from(segment->side)),
                                                     1 / placement->scale)),
                                .flags = segment->flags};
        if (!job->memory->path.count) {
            w.ends[0] = range[0] > 0 ? cut : DP_END_FREE;
            if (!extend_path(&w, dp_point_between(ends[0], ends[1], range[0]), &model)) return false;
        }
        if (!extend_path(&w, dp_point_between(ends[0], ends[1], range[1]), &model) ||
            (range[1] < 1 && !flush_path(&w, cut)))
            return false;
    }
    const dp_segment *first = job->segments + (links[0] >> DP_LINK_SHIFT),
                     *last = job->segments + (links[count - 1] >> DP_LINK_SHIFT);
    w.closed = whole && count > 2 &&
               first->keys[links[0] & DP_LINK_REVERSED] == last->keys[!(links[count - 1] & DP_LINK_REVERSED)];
    return flush_path(&w, DP_END_FREE);
}
