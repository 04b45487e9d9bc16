// Rays start at the line, where single precision is finest, and not at the eye.
#include "curves/sight.h"

#include "curves/curves.h"
#include "kernels/facing.h"
#include "lines/families.h"

// In dots.
static const float EDGE_STEP = 0.03f;    // off an edge, to miss its own faces
static const float JUNCTION_STEP = 0.3f; // onto a face from a junction
static const float EDGE_BIAS = 0.08f;    // along the ray, to miss the faces that the line lies on
static const float FIELD_BIAS = 1;       // more for a line on a smooth surface, which the facets only approximate
static const float RESTING_BIAS = 0.25f; // from just behind a face, out through it
static const float SEAM_STEP = 0.3f, SEAM_HEIGHT = 0.75f;

// The cosines of the greatest bends across a seam: 20 and 40 degrees.
static const float LEVEL_MACHINED = 0.94f, LEVEL = 0.77f;

// However close the camera, no step is shorter than the rounding of world coordinates.
static float dot_size(const dp_view *view, v3 point) {
    return dp_max(dp_dot_size(view, point), 3e-5f);
}

// A short ray through the surface, a little beyond a border or, with a negative `step`, a little within it.
static dp_ray piercing(const dp_probe *probe, v3 normal, float step, float dot) {
    return (dp_ray){v3_step(v3_step(probe->point, probe->side, step * dot), normal, -SEAM_HEIGHT * dot), normal, 0,
                    2 * SEAM_HEIGHT * dot};
}

// Whether the face that was hit is level with the border's own, and turns the same side to the eye.
static bool carries_on(const dp_observer *observer, const dp_probe *probe, v3 normal, dp_hit hit) {
    const dp_placement *placement = observer->world->placements.items + hit.placement;
    const dp_fields *fields = &observer->world->surfaces.items[placement->surface].fields;
    v3 beyond = v3_from(d3_unit(dp_transform_vector(
        &placement->to_world, d3_from(triangle_cross(fields->points, fields->triangles, hit.triangle)))));
    v3 sight = dp_toward_eye(observer->view, probe->point);
    float cosine = v3_dot(normal, beyond);
    return fabsf(cosine) > (probe->flags & DP_SEGMENT_MACHINED ? LEVEL_MACHINED : LEVEL) &&
           v3_dot(normal, sight) * v3_dot(beyond, sight) * cosine >= 0;
}

// A border is no edge of the shape where its mesh goes on beyond it: at a hairline crack, or where patches overlap.
// Scans and characters also come cut into several objects, which abut. A sheet that lies on another object keeps its
// border, and so do machined panels.
static bool is_seam(const dp_observer *observer, const dp_probe *probe, float dot) {
    const dp_placement *placements = observer->world->placements.items;
    v3 normal = v3_unit(v3_cross(probe->side, probe->along));
    dp_ray beyond = piercing(probe, normal, SEAM_STEP, dot);
    dp_hit hit, other;
    if (!dp_ray_hits(observer->rays, beyond, &hit)) return false;
    if (hit.placement == probe->placement) return carries_on(observer, probe, normal, hit);
    if (dp_ray_hits_placement(observer->rays, beyond, probe->placement, &other))
        return carries_on(observer, probe, normal, other);
    return (!(probe->flags & DP_SEGMENT_MACHINED) ||
            (placements[hit.placement].object == placements[probe->placement].object &&
             placements[hit.placement].surface != placements[probe->placement].surface)) &&
           carries_on(observer, probe, normal, hit) &&
           !dp_ray_hits_placement(observer->rays, piercing(probe, normal, -SEAM_STEP, dot), hit.placement, &other);
}

static v3 step_aside(const dp_probe *probe, float dot) {
    return v3_step(probe->point, probe->side, (probe->flags & DP_SEGMENT_JUNCTION ? JUNCTION_STEP : EDGE_STEP) * dot);
}

static bool reaches_eye(const dp_observer *observer, v3 origin, float bias) {
    dp_ray ray = {origin, dp_toward_eye(observer->view, origin), bias, INFINITY};
    return !dp_ray_is_blocked(observer->rays, dp_ray_in_view(observer->view, ray));
}

static bool is_seen(const dp_observer *observer, const dp_probe *probe, float dot) {
    float bias = (dp_family_of(probe->type)->structural ? EDGE_BIAS : FIELD_BIAS) * dot;
    if (reaches_eye(observer, step_aside(probe, dot), bias)) return true;
    // Where a part stands on another, the step off its edge goes into that one. Its own face is then what can be seen.
    bool may_rest = probe->flags & DP_SEGMENT_MACHINED && !(probe->flags & DP_SEGMENT_JUNCTION) &&
                    v3_dot(probe->side, probe->side) > 0;
    return may_rest && reaches_eye(observer, step_aside(probe, -dot), RESTING_BIAS * dot);
}

dp_sight dp_look_at(const dp_observer *observer, const dp_probe *probe, bool draws_hidden) {
    if (probe->flags & DP_SEGMENT_BEHIND) return DP_SIGHT_HIDDEN;
    float dot = dot_size(observer->view, probe->point);
    bool seen = is_seen(observer, probe, dot);
    if (probe->type == DP_LINE_BORDER && (seen || draws_hidden) && is_seam(observer, probe, dot))
        return draws_hidden ? DP_SIGHT_NO_LINE : DP_SIGHT_HIDDEN;
    return seen ? DP_SIGHT_VISIBLE : DP_SIGHT_HIDDEN;
}

dp_sight dp_look_at_point(const dp_observer *observer, v3 point, float bias) {
    for (int i = 0; i < observer->view->bound_count; i++)
        if (height_in(observer->view->bounds[i], point) < 0) return DP_SIGHT_NO_LINE;
    return reaches_eye(observer, point, bias) ? DP_SIGHT_VISIBLE : DP_SIGHT_HIDDEN;
}

// The nearest hit may be on a copy that coincides with the line's own object.
static bool meets_own_part(const dp_observer *observer, const dp_probe *probe, dp_ray ray, dp_hit hit) {
    const dp_world *world = observer->world;
    const uint32_t *parts = world->surfaces.items[world->placements.items[probe->placement].surface].parts;
    return (hit.placement == probe->placement || dp_ray_hits_placement(observer->rays, ray, probe->placement, &hit)) &&
           (!parts || parts[hit.triangle] == probe->part);
}

float dp_depth_behind(const dp_observer *observer, const dp_probe *probe) {
    float dot = dot_size(observer->view, probe->point), bias = EDGE_BIAS * dot;
    v3 origin = step_aside(probe, dot), away = v3_scale(dp_toward_eye(observer->view, origin), -1);
    dp_hit hit;
    dp_ray ray = dp_ray_in_view(observer->view, (dp_ray){v3_step(origin, away, -bias), away, 0, INFINITY});
    if (!dp_ray_hits(observer->rays, ray, &hit)) return DP_OUTLINE_STRENGTH;
    // A smooth part's contour against another part is no wrinkle, however near that one lies.
    float least = 2.1f * DP_SHALLOW_STEP;
    ray.far = hit.distance + dot;
    bool separates = hit.distance < least && probe->type == DP_LINE_CONTOUR && !(probe->flags & DP_SEGMENT_MACHINED) &&
                     !meets_own_part(observer, probe, ray, hit);
    return separates ? least : dp_min(hit.distance, 1);
}
