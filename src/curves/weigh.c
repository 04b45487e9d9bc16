// Curvature at one small scale cannot tell a scratch from the edge of a form. How far the normal turns between two
// points well to each side can: the edge gets the heavier line. The same normals say how deep in shadow the line lies.
#include "curves/refine.h"
#include "lines/families.h"

static const float REACH = 8;         // dots to each side
static const float OWN_SHARE = 0.72f; // so that a line on a fold of usual breadth keeps its strength
enum { POINTS_A_SAMPLE = 8 };
static const float MOST_DRIFT = 2; // dots between a point on the page and its place on the model

// Looks at what lies at `offset` on the page from a point, if it is near in depth.
static bool look_beside(const dp_observer *observer, v3 point, v2 offset, dp_ray *ray, dp_hit *hit) {
    const dp_view *view = observer->view;
    float depth = 4 * REACH * dp_dot_size(view, point);
    v3 place = dp_shift_on_page(view, point, offset), sight = dp_toward_eye(view, place);
    *ray = dp_ray_in_view(view, (dp_ray){v3_step(place, sight, depth), v3_scale(sight, -1), 0, 2 * depth});
    return dp_ray_hits(observer->rays, *ray, hit);
}

// On a coarse mesh fairing moves a line by several dots, and its place on the model must follow.
static void reseat(const dp_observer *observer, dp_point *point) {
    v2 drift = v2_sub(point->xy, dp_project(observer->view, point->xyz));
    if (v2_length(drift) < MOST_DRIFT) return;
    dp_ray ray;
    dp_hit hit;
    point->xyz = look_beside(observer, point->xyz, drift, &ray, &hit)
                     ? v3_step(ray.origin, ray.direction, hit.distance)
                     : dp_shift_on_page(observer->view, point->xyz, drift);
}

// The normal, towards the eye, of the surface there.
static bool normal_beside(const dp_observer *observer, v3 point, v2 offset, v3 *normal) {
    dp_ray ray;
    dp_hit hit;
    if (!look_beside(observer, point, offset, &ray, &hit)) return false;
    const dp_placement *placement = observer->world->placements.items + hit.placement;
    const dp_fields *fields = &observer->world->surfaces.items[placement->surface].fields;
    const uint32_t *corners = fields->triangles + 3 * (size_t)hit.triangle;
    v3 sum = v3_scale(dp_vector_at(fields->normal, corners[0]), 1 - hit.u - hit.v);
    sum = v3_step(v3_step(sum, dp_vector_at(fields->normal, corners[1]), hit.u),
                  dp_vector_at(fields->normal, corners[2]), hit.v);
    *normal = v3_unit(v3_from(dp_transform_vector(&placement->to_world, d3_from(sum))));
    if (v3_dot(*normal, ray.direction) > 0) *normal = v3_scale(*normal, -1);
    return true;
}

typedef struct sample {
    float curvature; // across the line, between its two sides: positive where convex
    float shadow;
} sample;

static sample sample_at(const dp_observer *observer, const dp_point *points, size_t count, size_t at) {
    v2 along = dp_direction_at(points, count, at, 3), across = {-along.y, along.x};
    v3 before, after;
    bool has_before = normal_beside(observer, points[at].xyz, v2_scale(across, -REACH), &before);
    bool has_after = normal_beside(observer, points[at].xyz, v2_scale(across, REACH), &after);
    if (!has_before || !has_after)
        return (sample){0, has_before  ? dp_shadow(observer->view, before)
                           : has_after ? dp_shadow(observer->view, after)
                                       : 0.5f};
    v3 turn = v3_sub(after, before),
       sideways = v3_step(v3_scale(observer->view->right, across.x), observer->view->down, across.y);
    return (sample){copysignf(v3_length(turn), v3_dot(turn, sideways)) /
                        (2 * REACH * dp_dot_size(observer->view, points[at].xyz)),
                    dp_max(dp_shadow(observer->view, before), dp_shadow(observer->view, after))};
}

static void weigh_point(dp_point *point, sample s) {
    if (dp_family_of(point->type)->structural) return;
    point->shadow = s.shadow;
    if (point->bend == DP_BEND_NONE) return;
    float broad = dp_clamp(point->bend == DP_BEND_RIDGE ? s.curvature : -s.curvature, 0, point->strength);
    point->strength = OWN_SHARE * point->strength + broad;
}

static void weigh_curve(const dp_observer *observer, const dp_curve *curve, dp_point *points) {
    size_t last = curve->count - 1, spans = last / POINTS_A_SAMPLE + 1;
    sample before = sample_at(observer, points, curve->count, 0);
    weigh_point(points, before);
    for (size_t span = 1, from = 0; span <= spans; span++) {
        size_t to = last * span / spans;
        sample after = sample_at(observer, points, curve->count, to);
        for (size_t i = from + 1; i <= to; i++) {
            float t = (float)(i - from) / (float)(to - from);
            weigh_point(points + i, (sample){dp_lerp(before.curvature, after.curvature, t),
                                             dp_lerp(before.shadow, after.shadow, t)});
        }
        before = after, from = to;
    }
}

bool dp_weigh(dp_refiner *refiner, const dp_curves *from, dp_curves *to) {
    if (!dp_curves_append(to, from)) return false;
    for (const dp_curve *curve = to->curves.items; curve < to->curves.items + to->curves.count; curve++)
        if (!dp_family_of(curve->type)->structural && curve->length >= DP_LEAST_LENGTH)
            weigh_curve(&refiner->observer, curve, dp_points_of(to, curve));
    return true;
}

bool dp_reseat(dp_refiner *refiner, const dp_curves *from, dp_curves *to) {
    if (!dp_curves_append(to, from)) return false;
    for (const dp_curve *curve = to->curves.items; curve < to->curves.items + to->curves.count; curve++)
        for (size_t i = 0; curve->visible && !dp_family_of(curve->type)->structural && i < curve->count; i++)
            reseat(&refiner->observer, dp_points_of(to, curve) + i);
    return true;
}
