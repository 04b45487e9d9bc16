// From an artist's stroke on the page to anchors on the surface.
#include "annotations/annotator.h"

#include "base/error.h"
#include "lines/families.h"

// In dots.
static const float SPACING = 6, LINE_SPACING = 4, USUAL_REACH = 16, USUAL_BRUSH = 40;
static const float FARTHEST_POINT = 1e6f;
// As shares of the diagonal.
static const float OPEN_GIRTH = 0.1f, MOST_GIRTH = 0.25f, SURFACE_REACH = 0.02f;
static const double USUAL_SPREAD = 45;

typedef struct tracing {
    const dp_observer *observer;
    const dp_camera *camera;
    const dp_trace *trace;
    const dp_scene *stored;
    float radius; // dots
    DP_ARRAY(dp_bead) beads;
    DP_ARRAY(dp_anchor_point) anchors;
} tracing;

static const char *fault_of(const dp_trace *trace) {
    if (!trace->points || !trace->count) return "points: expected at least one";
    for (const dp_page_point *point = trace->points; point < trace->points + trace->count; point++) {
        if (!(fabs(point->x) <= FARTHEST_POINT && fabs(point->y) <= FARTHEST_POINT))
            return "points: expected pixels on or near the page";
        if (!(point->pressure >= 0 && point->pressure <= DP_MOST_PRESSURE)) return "pressure: expected 0 to 4";
    }
    if (!(trace->radius >= 0 && trace->radius <= FARTHEST_POINT)) return "radius: expected pixels, or 0";
    return dp_line_type_name(trace->family) ? NULL : "family: expected a dp_line_type";
}

static v2 in_dots(const tracing *t, size_t i) {
    return v2_scale((v2){(float)t->trace->points[i].x, (float)t->trace->points[i].y},
                    1 / t->observer->view->dot_pixels);
}

// Evenly, with both ends.
static bool resample(tracing *t, float spacing) {
    size_t last = t->trace->count - 1, at = 0;
    double length = 0, passed = 0;
    for (size_t i = 0; i < last; i++) length += v2_distance(in_dots(t, i), in_dots(t, i + 1));
    size_t steps = (size_t)fmin(ceil(length / spacing), DP_MOST_ANCHORS - 1);
    if (!dp_array_resize(&t->beads, steps + 1) || !dp_array_reserve(&t->anchors, steps + 1)) return false;
    for (size_t i = 0; i <= steps; i++) {
        double wanted = steps ? length * (double)i / (double)steps : 0;
        for (; at + 1 < last && passed + v2_distance(in_dots(t, at), in_dots(t, at + 1)) < wanted; at++)
            passed += v2_distance(in_dots(t, at), in_dots(t, at + 1));
        size_t next = at < last ? at + 1 : at;
        float share =
            dp_clamp((float)(wanted - passed) / (v2_distance(in_dots(t, at), in_dots(t, next)) + 1e-9f), 0, 1);
        t->beads.items[i] = (dp_bead){
            .xy = v2_lerp(in_dots(t, at), in_dots(t, next), share),
            .usable = true,
            .pressure = dp_lerp((float)t->trace->points[at].pressure, (float)t->trace->points[next].pressure, share)};
    }
    return true;
}

static dp_anchor_point *add_anchor(tracing *t, const dp_hit *hit, const dp_bead *bead, dp_line_type family) {
    const dp_world *world = t->observer->world;
    dp_anchor_point *anchor = t->anchors.items + t->anchors.count++;
    *anchor = (dp_anchor_point){.pressure = round(bead->pressure * 1e3) / 1e3, .family = family};
    dp_tie_anchor(world, hit, t->camera, anchor);
    dp_anchor_position(t->stored, anchor, anchor->position);
    for (int k = 0; k < 3; k++) anchor->position[k] = dp_round_length(world, anchor->position[k]);
    return anchor;
}

static void tie_to_surface(tracing *t) {
    const dp_view *view = t->observer->view;
    for (size_t i = 0; i < t->beads.count; i++) {
        const dp_bead *bead = t->beads.items + i;
        // From a point on the line of sight near the model, where single precision is finest.
        v3 middle = v3_step(view->eye, view->forward, view->ortho ? view->shift.z : dp_max(view->shift.z, 0.5f));
        v3 through = dp_shift_on_page(view, middle, v2_sub(bead->xy, dp_project(view, middle)));
        v3 away = v3_scale(dp_toward_eye(view, through), -1);
        float back = v3_length(through) + 1;
        dp_hit hit;
        if (dp_ray_hits(t->observer->rays,
                        dp_ray_in_view(view, (dp_ray){v3_step(through, away, -back), away, 0, INFINITY}), &hit))
            add_anchor(t, &hit, bead, t->trace->family);
    }
}

// Half the thickness of the form under a contour, but no more than the depth behind it: a wrinkle does not roll far.
static double girth_under(const tracing *t, const dp_anchor_point *anchor, const dp_hit *hit, float depth_behind) {
    const dp_world *world = t->observer->world;
    dp_transform frame = {0};
    dp_anchor_frame(world->posed, anchor, &frame);
    dp_ray ray = {v3_from(dp_scene_to_world(world, frame.origin)), v3_scale(v3_from(frame.z), -1), 1e-3f, INFINITY};
    dp_hit across;
    float girth =
        dp_ray_hits_placement(t->observer->rays, ray, hit->placement, &across) ? across.distance / 2 : OPEN_GIRTH;
    return dp_round_length(world,
                           roundf(1e3f * dp_min(dp_min(girth, MOST_GIRTH), depth_behind)) / 1e3 * world->diagonal);
}

static bool tie_to_lines(tracing *t, const dp_curves *curves) {
    dp_matcher matcher = {0};
    bool matched = dp_matcher_reset(&matcher, curves) &&
                   dp_match_stroke(&matcher, t->observer->view, curves, t->beads.items, t->beads.count, t->radius);
    dp_matcher_free(&matcher);
    const dp_point *last = NULL;
    for (size_t i = 0; matched && i < t->beads.count; i++) {
        const dp_bead *bead = t->beads.items + i;
        if (bead->curve == DP_UNMATCHED) continue;
        const dp_point *point = dp_point_under(curves, bead);
        dp_hit hit;
        if (point == last || !dp_nearest_surface(t->observer->rays, point->xyz, SURFACE_REACH, &hit)) continue;
        dp_anchor_point *anchor = add_anchor(t, &hit, bead, point->type);
        if (point->type == DP_LINE_CONTOUR) anchor->girth = girth_under(t, anchor, &hit, point->strength);
        last = point;
    }
    return matched;
}

static double usual_spread(const tracing *t) {
    for (size_t i = 0; i < t->anchors.count && t->trace->kind != DP_ANNOTATION_LINE; i++) {
        dp_line_type type = t->anchors.items[i].family;
        if (type == DP_LINE_CONTOUR || !(dp_family_of(type)->structural || dp_family_of(type)->fixed))
            return USUAL_SPREAD;
    }
    return 180;
}

static uint32_t add_traced(dp_annotations *set, const tracing *t, dp_error *error) {
    const dp_trace *trace = t->trace;
    const dp_world *world = t->observer->world;
    dp_annotation annotation = {.kind = trace->kind,
                                .name = trace->name,
                                .pen = trace->pen,
                                .amount = trace->amount,
                                .spread = trace->spread != 0 ? trace->spread : usual_spread(t),
                                .camera = *t->camera,
                                .anchors = t->anchors.items,
                                .anchor_count = t->anchors.count};
    if (dp_is_region(trace->kind)) {
        dp_transform frame = {0};
        dp_anchor_frame(world->posed, t->anchors.items + t->anchors.count / 2, &frame);
        v3 middle = v3_from(dp_scene_to_world(world, frame.origin));
        annotation.radius =
            dp_round_length(world, dp_max(t->radius * dp_dot_size(t->observer->view, middle), 1e-5f) * world->diagonal);
    }
    return dp_annotations_put(set, &annotation, error);
}

uint32_t dp_trace_annotation(dp_annotations *set, const dp_scene *stored, const dp_observer *observer,
                             const dp_curves *curves, const dp_camera *camera, const dp_trace *trace, dp_error *error) {
    const char *fault = fault_of(trace);
    if (fault) return dp_fail(error, DP_ERROR_OPTION, "trace with invalid %s", fault);
    bool region = dp_is_region(trace->kind), on_surface = region || trace->kind == DP_ANNOTATION_LINE;
    tracing t = {observer, camera, trace, stored, .radius = region ? USUAL_BRUSH : USUAL_REACH};
    if (trace->radius > 0) t.radius = dp_max((float)trace->radius / observer->view->dot_pixels, 1);
    bool tied = resample(&t, region       ? t.radius / 2
                             : on_surface ? LINE_SPACING
                                          : SPACING) &&
                (on_surface ? (tie_to_surface(&t), true) : tie_to_lines(&t, curves));
    uint32_t id = 0;
    if (!tied)
        (void)dp_fail_memory(error);
    else if (t.anchors.count < (region ? 1u : 2u))
        dp_set_error(error, DP_ERROR_INPUT, "the stroke runs along no %s", on_surface ? "surface" : "line");
    else
        id = add_traced(set, &t, error);
    dp_array_free(&t.beads), dp_array_free(&t.anchors);
    return id;
}
