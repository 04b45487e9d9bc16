// A path is glimpsed at even steps. Rays go to every few glimpses, and to those between only where something may
// change. Each change is then found by bisection.
#include "curves/spans.h"

#include "lines/families.h"

// Dots between glimpses. No span longer than this is missed.
static const float EDGE_SPACING = 2, FIELD_SPACING = 4;
static const float CUT_PRECISION = 0.25f; // dots
static const float LIKE_DEPTHS = 1.3f;    // a ratio

// The most glimpses from one ray to the next.
enum { SIGHT_STRIDE = 8, DEPTH_STRIDE = 4 };

typedef struct dp_glimpse {
    float depth; // behind it
    dp_sight sight;
} glimpse;

typedef struct walker {
    const dp_span_job *job;
    const dp_path *path;
    glimpse *glimpses;
    size_t at;
    float step; // between glimpses
    bool labelled;
} walker;

// The start of the segment that holds an arc length.
static const dp_path_vertex *seek(walker *w, float arc) {
    const dp_path_vertex *vertices = w->path->vertices.items;
    while (w->at > 0 && vertices[w->at].arc > arc) w->at--;
    while (w->at + 2 < w->path->vertices.count && vertices[w->at + 1].arc <= arc) w->at++;
    return vertices + w->at;
}

static float share_on_page(const dp_path_vertex *from, float arc) {
    return from->facet > 0 ? dp_clamp((arc - from->arc) / from->facet, 0, 1) : 0;
}

static float arc_of(const walker *w, size_t index) {
    return ((float)index + 0.5f) * w->step;
}

static dp_probe probe_at(walker *w, float arc) {
    const dp_path_vertex *from = seek(w, arc);
    v3 along = v3_sub(from[1].xyz, from->xyz);
    float share = dp_share_in_space(share_on_page(from, arc), from->dot, from[1].dot);
    return (dp_probe){w->job->type, w->job->placement, w->path->part, from->flags, v3_step(from->xyz, along, share),
                      along,        from->side};
}

static dp_sight sight_at(walker *w, float arc) {
    dp_probe probe = probe_at(w, arc);
    return dp_look_at(&w->job->observer, &probe, dp_draws_hidden(w->job));
}

static float depth_at(walker *w, float arc) {
    dp_probe probe = probe_at(w, arc);
    return dp_depth_behind(&w->job->observer, &probe);
}

static bool is_in_the_clear(walker *w, size_t index) {
    dp_probe probe = probe_at(w, arc_of(w, index));
    return !(probe.flags & DP_SEGMENT_BEHIND) &&
           dp_cover_clears(w->job->cover, w->job->observer.view, probe.point, probe.side);
}

// Fills in the glimpses between two that have their sights. One glimpse alone between hidden ones would only be a dot.
static void look_between(walker *w, size_t first, size_t last) {
    glimpse *g = w->glimpses;
    if (last - first < 2) return;
    bool alike = g[first].sight == g[last].sight, seen = g[first].sight == DP_SIGHT_VISIBLE;
    bool slight = last - first == 2 && !seen && !w->job->request->options->raw;
    bool foretold = w->job->cover->complete && g[first].sight != DP_SIGHT_NO_LINE;
    size_t at = first + 1;
    while (alike && at < last && (slight || (foretold && is_in_the_clear(w, at) == seen)))
        g[at++].sight = g[first].sight;
    if (at == last) return;
    size_t middle = (first + last) / 2;
    g[middle].sight = sight_at(w, arc_of(w, middle));
    look_between(w, first, middle), look_between(w, middle, last);
}

static void measure_between(walker *w, size_t first, size_t last) {
    glimpse *g = w->glimpses;
    float before = g[first].depth, after = g[last].depth;
    if (last - first < 2) return;
    if (dp_max(before, after) <= LIKE_DEPTHS * dp_min(before, after)) {
        for (size_t i = first + 1; i < last; i++)
            g[i].depth = dp_lerp(before, after, (float)(i - first) / (float)(last - first));
        return;
    }
    size_t middle = (first + last) / 2;
    g[middle].depth = depth_at(w, arc_of(w, middle));
    measure_between(w, first, middle), measure_between(w, middle, last);
}

static size_t next_stop(size_t at, size_t last, size_t stride) {
    size_t strides = (last - at + stride - 1) / stride;
    return at + (last - at + strides - 1) / strides;
}

static void look_along(walker *w, size_t count) {
    w->glimpses[0].sight = sight_at(w, arc_of(w, 0));
    for (size_t at = 0, next; at + 1 < count; at = next) {
        next = next_stop(at, count - 1, SIGHT_STRIDE);
        w->glimpses[next].sight = sight_at(w, arc_of(w, next));
        look_between(w, at, next);
    }
}

// The outline is told apart, so that its pieces meet end to end and can be joined into whole loops.
static void measure_run(walker *w, size_t first, size_t last) {
    w->glimpses[first].depth = depth_at(w, arc_of(w, first));
    for (size_t at = first, next; at < last; at = next) {
        next = next_stop(at, last, DEPTH_STRIDE);
        w->glimpses[next].depth = depth_at(w, arc_of(w, next));
        measure_between(w, at, next);
    }
    for (size_t i = first; i <= last && !w->job->request->options->raw; i++)
        if (w->glimpses[i].depth == DP_OUTLINE_STRENGTH) w->glimpses[i].sight = DP_SIGHT_OUTLINE;
}

static void measure_along(walker *w, size_t count) {
    for (size_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && w->glimpses[end].sight == DP_SIGHT_VISIBLE;) end++;
        if (end > first) measure_run(w, first, end - 1);
        if (end < count) w->glimpses[end].depth = 0;
    }
}

// One kind of ray tells any two sights apart.
static bool is_like(walker *w, float arc, dp_sight sight, dp_sight other) {
    if (sight >= DP_SIGHT_VISIBLE && other >= DP_SIGHT_VISIBLE)
        return (depth_at(w, arc) == DP_OUTLINE_STRENGTH) == (sight == DP_SIGHT_OUTLINE);
    return sight_at(w, arc) == (sight == DP_SIGHT_OUTLINE ? DP_SIGHT_VISIBLE : sight);
}

static float find_change(walker *w, float before, float after, dp_sight sight_before, dp_sight sight_after) {
    while (after - before > 2 * CUT_PRECISION) {
        float middle = (before + after) / 2;
        *(is_like(w, middle, sight_before, sight_after) ? &before : &after) = middle;
        if (middle == (before + after) / 2) break; // single precision has run out
    }
    return (before + after) / 2;
}

typedef struct span {
    float begin, end;
    size_t first, last; // glimpses
    dp_sight sight;
} span;

static bool add_point(const walker *w, const span *s, const dp_path_vertex *from, float arc) {
    const dp_span_job *job = w->job;
    float on_page = share_on_page(from, arc), share = dp_share_in_space(on_page, from->dot, from[1].dot);
    dp_point point = {.xy = v2_lerp(from->xy, from[1].xy, on_page),
                      .xyz = v3_lerp(from->xyz, from[1].xyz, share),
                      .placement = job->placement,
                      .triangle = from->triangle,
                      .strength = dp_lerp(from->strength, from[1].strength, share),
                      .facet = from->facet,
                      .shadow = dp_shadow(job->observer.view, from->side), // at a contour, the free side is the normal
                      .type = job->type};
    if (dp_measures_depth(job->type))
        point.strength = w->glimpses[(size_t)dp_clamp(arc / w->step, (float)s->first, (float)s->last)].depth;
    if (w->labelled) point.bend = from->flags & DP_SEGMENT_RIDGE ? DP_BEND_RIDGE : DP_BEND_VALLEY;
    return dp_array_push(&job->out->points, point);
}

// Keeps the path's own vertices where they are far enough apart, so that corners stay where they are.
static bool emit_span(walker *w, span s) {
    const dp_span_job *job = w->job;
    if (s.sight == DP_SIGHT_NO_LINE || (s.sight == DP_SIGHT_HIDDEN && !dp_draws_hidden(job))) return true;
    const dp_path_vertex *path = w->path->vertices.items;
    // As on a draughtsman's sheet, the borders of fillets are not dashed in.
    if (s.sight == DP_SIGHT_HIDDEN && job->type == DP_LINE_CREASE && path->strength < 0.5f &&
        !job->request->options->raw)
        return true;
    float total = path[w->path->vertices.count - 1].arc, last = s.begin,
          least_gap = job->request->options->raw ? 0.1f : 0.6f * DP_POINT_SPACING;
    size_t first = job->out->points.count, at = seek(w, s.begin) - path;
    bool ok = add_point(w, &s, path + at, s.begin), machined = path[at].flags & DP_SEGMENT_MACHINED;
    for (bool done = false; ok && !done; at++) {
        done = path[at + 1].arc >= s.end || at + 2 == w->path->vertices.count;
        float begin = dp_max(path[at].arc, s.begin), end = done ? s.end : path[at + 1].arc;

        if (!done && end - last < least_gap) continue;
        int pieces = (int)((end - begin) / DP_POINT_SPACING + 0.7f);
        for (int i = 1; ok && i < pieces; i++)
            ok = add_point(w, &s, path + at, dp_lerp(begin, end, (float)i / (float)pieces));
        ok = ok && add_point(w, &s, path + at, last = end);
    }
    dp_curve curve = {
        .object = job->observer.world->placements.items[job->placement].object,
        .type = job->type,
        .ends = {s.begin > 0 ? DP_END_COVERED : w->path->ends[0], s.end < total ? DP_END_COVERED : w->path->ends[1]},
        .visible = s.sight >= DP_SIGHT_VISIBLE,
        .outline = s.sight == DP_SIGHT_OUTLINE,
        .machined = machined,
        .closed = w->path->closed && s.begin == 0 && s.end == total};
    if (ok && curve.closed) job->out->points.items[job->out->points.count - 1] = job->out->points.items[first];
    return ok && dp_curves_finish(job->out, curve, first);
}

bool dp_find_spans(const dp_span_job *job, dp_path *path) {
    float total = path->vertices.items[path->vertices.count - 1].arc;
    if (total < 0.02f) return true;
    const dp_family *family = dp_family_of(job->type);
    size_t count = (size_t)ceilf(total / (family->structural ? EDGE_SPACING : FIELD_SPACING));
    if (!dp_array_reserve(&path->glimpses, count)) return false;
    walker w = {job, path, path->glimpses.items, 0, total / (float)count, family->labelled};
    look_along(&w, count);
    if (dp_measures_depth(job->type)) measure_along(&w, count);

    span s = {.sight = w.glimpses[0].sight};
    if (path->buried[0] && s.sight >= DP_SIGHT_VISIBLE)
        s.begin = find_change(&w, 0, arc_of(&w, 0), DP_SIGHT_HIDDEN, s.sight);
    for (size_t i = 1; i < count; i++) {
        dp_sight sight = w.glimpses[i].sight;
        if (sight == s.sight) continue;
        s.end = find_change(&w, arc_of(&w, i - 1), arc_of(&w, i), s.sight, sight), s.last = i - 1;
        if (!emit_span(&w, s)) return false;
        s = (span){.begin = s.end, .first = i, .sight = sight};
    }
    s.end = total, s.last = count - 1;
    if (path->buried[1] && s.sight >= DP_SIGHT_VISIBLE)
        s.end = find_change(&w, arc_of(&w, s.last), total, s.sight, DP_SIGHT_HIDDEN);
    return emit_span(&w, s);
}
