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
static const float SEAM_STEP = 0.3f, SEAM_HEIGHT = 0.75f;

// However close the camera, no step is shorter than the rounding of world coordinates.
static float dot_size(const dp_view *view, v3 point) {
    return dp_max(dp_dot_size(view, point), 3e-5f);
}

dp_ray dp_ray_in_view(const dp_view *view, dp_ray ray) {
    for (int i = DP_BOUND_NEAR; i < view->bound_count; i++) ray = dp_ray_within(ray, view->bounds[i]);
    return ray;
}

// A border is no edge of the shape where the same mesh goes on beyond it, level with it: at a T-junction, a hairline
// crack, or where two patches overlap.
static bool is_seam(const dp_observer *observer, const dp_probe *probe, float dot) {
    v3 normal = v3_unit(v3_cross(probe->side, probe->along));
    v3 above = v3_step(v3_step(probe->point, probe->side, SEAM_STEP * dot), normal, -SEAM_HEIGHT * dot);
    dp_hit hit;
    if (!dp_ray_hits(observer->rays, (dp_ray){above, normal, 0, 2 * SEAM_HEIGHT * dot}, &hit) ||
        hit.placement != probe->placement)
        return false;
    const dp_placement *placement = observer->world->placements.items + hit.placement;
    const dp_fields *fields = &observer->world->surfaces.items[placement->surface].fields;
    v3 beyond = v3_from(d3_unit(dp_transform_vector(
        &placement->to_world, d3_from(triangle_cross(fields->points, fields->triangles, hit.triangle)))));
    v3 sight = dp_toward_eye(observer->view, probe->point);
    float cosine = v3_dot(normal, beyond);
    return fabsf(cosine) > 0.94f &&
           v3_dot(normal, sight) * v3_dot(beyond, sight) * cosine >= 0; // within 20 degrees, and no fold
}

static v3 step_aside(const dp_probe *probe, float dot) {
    return v3_step(probe->point, probe->side, (probe->flags & DP_SEGMENT_JUNCTION ? JUNCTION_STEP : EDGE_STEP) * dot);
}

dp_sight dp_look_at(const dp_observer *observer, const dp_probe *probe) {
    float dot = dot_size(observer->view, probe->point),
          bias = (dp_family_of(probe->type)->structural ? EDGE_BIAS : FIELD_BIAS) * dot;
    if (probe->type == DP_LINE_BORDER && is_seam(observer, probe, dot)) return DP_SIGHT_NO_LINE;
    v3 origin = step_aside(probe, dot);
    dp_ray ray = {origin, dp_toward_eye(observer->view, origin), bias, INFINITY};
    return dp_ray_is_blocked(observer->rays, dp_ray_in_view(observer->view, ray)) ? DP_SIGHT_HIDDEN : DP_SIGHT_VISIBLE;
}

float dp_depth_behind(const dp_observer *observer, const dp_probe *probe) {
    float dot = dot_size(observer->view, probe->point), bias = EDGE_BIAS * dot;
    v3 origin = step_aside(probe, dot), away = v3_scale(dp_toward_eye(observer->view, origin), -1);
    dp_hit hit;
    dp_ray ray = dp_ray_in_view(observer->view, (dp_ray){v3_step(origin, away, -bias), away, 0, INFINITY});
    return dp_ray_hits(observer->rays, ray, &hit) ? dp_min(hit.distance, 1) : DP_OUTLINE_STRENGTH;
}
