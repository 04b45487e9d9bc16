// The first half of propagation (Kalnins et al. 2003): the last frame's points move with the surface.
#include "base/parallel.h"
#include "coherence/steps.h"

enum { POINTS_AN_ANCHOR = 4, CURVES_A_TASK = 16 };

// In motion limits: what counts for a point that has left the view altogether.
static const float MOST_MOTION = 8;

// In place of a placement: the point's mesh has been replaced, so it keeps its place in the scene while it fades.
static const uint32_t LOOSE = UINT32_MAX;

// A curve has an anchor at every few points and at its last. This leaves room for those of the curves before it.
static dp_anchor *anchors_of(const dp_coherer *c, size_t curve) {
    return c->anchors.items + c->past.curves.curves.items[curve].first / POINTS_AN_ANCHOR + 2 * curve;
}

static size_t next_anchored(const dp_curve *curve, size_t at) {
    return at + POINTS_AN_ANCHOR < curve->count ? at + POINTS_AN_ANCHOR : curve->count - 1;
}

typedef struct triangle {
    v3 corner, sides[2];
} triangle;

static triangle triangle_of(const dp_surface *surface, const dp_point *point) {
    const dp_fields *fields = &surface->fields;
    const uint32_t *corners = fields->triangles + 3 * (size_t)point->triangle;
    v3 corner = fields->points[corners[0]];
    return (triangle){corner, {v3_sub(fields->points[corners[1]], corner), v3_sub(fields->points[corners[2]], corner)}};
}

static v3 place_of(const dp_world *world, const dp_point *point, v3 local) {
    const dp_placement *placement = world->placements.items + point->placement;
    const dp_surface *surface = world->surfaces.items + placement->surface;
    if (surface->deforms) {
        triangle t = triangle_of(surface, point);
        local = v3_step(v3_step(t.corner, t.sides[0], local.x), t.sides[1], local.y);
    }
    return dp_map_point(&placement->to_world, local);
}

// The anchor stays within the triangle: beyond a sliver, the least change of pose would throw it far.
static v3 weights_on(triangle t, v3 point) {
    v3 offset = v3_sub(point, t.corner), normal = v3_cross(t.sides[0], t.sides[1]);
    float area = dp_max(v3_dot(normal, normal), 1e-30f);
    float u = dp_clamp(v3_dot(v3_cross(offset, t.sides[1]), normal) / area, 0, 1);
    return (v3){u, dp_clamp(v3_dot(v3_cross(t.sides[0], offset), normal) / area, 0, 1 - u), 0};
}

static dp_anchor anchor_for(const dp_world *world, const dp_point *point) {
    if (point->placement == LOOSE) return (dp_anchor){0};
    const dp_placement *placement = world->placements.items + point->placement;
    const dp_surface *surface = world->surfaces.items + placement->surface;
    v3 local = dp_map_point(&placement->to_surface, point->xyz);
    if (surface->deforms) local = weights_on(triangle_of(surface, point), local);
    return (dp_anchor){local, place_of(world, point, local)};
}

static void anchor_curves(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const dp_coherer *c = context;
    for (size_t index = begin; index < end; index++) {
        const dp_curve *curve = c->past.curves.curves.items + index;
        const dp_point *points = dp_points_of(&c->past.curves, curve);
        dp_anchor *anchor = anchors_of(c, index);
        *anchor = anchor_for(c->observer.world, points);
        for (size_t at = 0; at + 1 < curve->count;) {
            at = next_anchored(curve, at);
            *++anchor = anchor_for(c->observer.world, points + at);
        }
    }
}

bool dp_anchor_past(dp_coherer *c) {
    const dp_curves *past = &c->past.curves;
    if (!dp_array_reserve(&c->anchors, past->points.count / POINTS_AN_ANCHOR + 2 * past->curves.count)) return false;
    dp_parallel_for(c->threads, past->curves.count, CURVES_A_TASK, anchor_curves, c);
    return true;
}

static v3 shift_of(const dp_coherer *c, const dp_point *point, const dp_anchor *anchor) {
    const dp_world *world = c->observer.world;
    if (point->placement == LOOSE) {
        d3 place = d3_step(c->past_center, d3_from(point->xyz), c->past_diagonal);
        return v3_sub(v3_from(dp_scene_to_world(world, place)), point->xyz);
    }
    return v3_sub(place_of(world, point, anchor->local), anchor->place);
}

// A faired point lies a little off its place on the model, and stays so.
static dp_sample carry_point(const dp_coherer *c, dp_point *point, v3 shift, uint32_t curve) {
    const dp_view *view = c->observer.view;
    float most = MOST_MOTION * (float)c->weights.motion_limit;
    v2 from = dp_project(&c->past_view, point->xyz);
    point->xyz = v3_add(point->xyz, shift);
    v2 step = v2_sub(dp_project(view, point->xyz), from);
    float motion = v2_length(step);
    if (!(motion < most && dp_dot_size(view, point->xyz) > 0)) return (dp_sample){.motion = most, .curve = DP_NO_MATCH};
    point->xy = v2_add(point->xy, step);
    return (dp_sample){.motion = motion, .curve = curve};
}

static void carry_curves(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const dp_coherer *c = context;
    for (size_t index = begin; index < end; index++) {
        const dp_curve *curve = c->past.curves.curves.items + index;
        dp_point *points = dp_points_of(&c->past.curves, curve);
        dp_sample *samples = c->samples.items + curve->first;
        if (points->placement != LOOSE && c->observer.world->placements.items[points->placement].absent) {
            for (size_t i = 0; i < curve->count; i++) samples[i] = (dp_sample){.curve = DP_NO_MATCH};
            continue;
        }
        const dp_anchor *anchor = anchors_of(c, index);
        v3 before = shift_of(c, points, anchor), after;
        samples[0] = carry_point(c, points, before, index);
        for (size_t from = 0, to; from + 1 < curve->count; from = to, before = after) {
            to = next_anchored(curve, from);
            after = shift_of(c, points + to, ++anchor);
            float share = 1 / (float)(to - from);
            for (size_t i = from + 1; i <= to; i++)
                samples[i] = carry_point(c, points + i, v3_lerp(before, after, (float)(i - from) * share), index);
        }
    }
}

bool dp_carry_past(dp_coherer *c, bool anchored) {
    size_t count = c->past.curves.points.count;
    if (!dp_array_resize(&c->samples, count)) return false;
    for (size_t i = 0; i < count && !anchored; i++) c->past.curves.points.items[i].placement = LOOSE;
    dp_parallel_for(c->threads, c->past.curves.curves.count, CURVES_A_TASK, carry_curves, c);
    double sum = 0;
    float most = 0;
    for (size_t i = 0; i < count; i++)
        sum += c->samples.items[i].motion, most = dp_max(most, c->samples.items[i].motion);
    c->mean_motion = count ? (float)(sum / (double)count) : 0, c->most_motion = most;
    return true;
}
