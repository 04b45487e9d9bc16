// Coordinates here are along the view's axes, from the centre of the scene's bounds.
#include "scene/framing.h"

#define FILL (1 - 2 * DP_MARGIN)
// The eye keeps this share of the diagonal clear of a spike that points at it.
#define CLEARANCE 0.02

dp_view_axes dp_view_axes_of(d3 back, d3 up) {
    back = d3_unit(back);
    d3 right = d3_unit(d3_cross(up, back));
    return (dp_view_axes){.right = right, .up = d3_cross(back, right), .back = back};
}

static d3 farthest(dp_extent *extent, d3 direction) {
    return d3_sub(dp_extent_farthest(extent, direction), extent->center);
}

static double reach(dp_extent *extent, d3 direction) {
    return d3_dot(farthest(extent, direction), direction);
}

// The scene goes into a box about the principal point. These are its share of the page's height, and its shape.
static double fill(const dp_options *options) {
    return FILL - 2 * fabs(options->shift[1]);
}

static double aspect(const dp_options *options) {
    double across = (double)options->width / options->height - 2 * fabs(options->shift[0]) / FILL;
    return across * (FILL / fill(options)) / options->stretch;
}

bool dp_can_frame(const dp_options *options) {
    return fill(options) > 0 && aspect(options) > 0;
}

static bool has_target(const dp_options *options) {
    return !isnan(options->target[0]);
}

// The two opposite sides of a frustum across one axis of the page, pushed in until they touch the scene.
typedef struct wedge {
    double slope;                                          // the tangent of half its angle
    double across;                                         // where its edge lies, along the page's axis
    double depth;                                          // and along `back`
    double high_across, high_depth, low_across, low_depth; // the two points of contact
} wedge;

static wedge fit_wedge(dp_extent *extent, d3 axis, d3 back, double slope) {
    d3 high = farthest(extent, d3_step(axis, back, slope));
    d3 low = farthest(extent, d3_step(d3_scale(axis, -1), back, slope));
    wedge w = {slope, 0, 0, d3_dot(high, axis), d3_dot(high, back), d3_dot(low, axis), d3_dot(low, back)};
    w.depth = ((w.high_across - w.low_across) / slope + w.high_depth + w.low_depth) / 2;
    w.across = w.high_across - slope * (w.depth - w.high_depth);
    return w;
}

// Where along the axis an eye at this depth sees equal margins. That is the edge of the narrower wedge which has
// this depth; Newton's method finds its slope in a few steps, as the points of contact settle.
static double center_across(dp_extent *extent, d3 axis, d3 back, wedge w, double depth) {
    for (int step = 0; step < 32; step++) {
        double slope = (w.high_across - w.low_across) / (2 * depth - w.high_depth - w.low_depth);
        if (!(slope > 0) || fabs(slope - w.slope) <= 1e-9 * slope) break;
        w = fit_wedge(extent, axis, back, slope);
    }
    return w.across;
}

// The least depth at which an eye at `across` keeps the scene inside the wedge's angle.
static double depth_off_center(wedge w, double across) {
    return w.depth + fabs(across - w.across) / w.slope;
}

static void place_eye(dp_camera *camera, d3 target, d3 back, double distance) {
    d3_store(camera->target, target);
    d3_store(camera->eye, d3_step(target, back, distance));
}

void dp_frame_perspective(dp_extent *extent, const dp_view_axes *axes, const dp_options *options, dp_camera *camera) {
    double slope = fill(options) * tan(dp_radians(options->fov) / 2), clearance = CLEARANCE * extent->diagonal;
    wedge wide = fit_wedge(extent, axes->right, axes->back, slope * aspect(options));
    wedge tall = fit_wedge(extent, axes->up, axes->back, slope);
    double depth = reach(extent, axes->back) + clearance;
    if (has_target(options)) {
        d3 target = d3_load(options->target), offset = d3_sub(target, extent->center);
        depth = fmax(depth, fmax(depth_off_center(wide, d3_dot(offset, axes->right)),
                                 depth_off_center(tall, d3_dot(offset, axes->up))));
        place_eye(camera, target, axes->back, fmax(depth - d3_dot(offset, axes->back), clearance));
        return;
    }
    depth = fmax(fmax(depth, clearance), fmax(wide.depth, tall.depth));
    d3 target = d3_step(extent->center, axes->right, center_across(extent, axes->right, axes->back, wide, depth));
    target = d3_step(target, axes->up, center_across(extent, axes->up, axes->back, tall, depth));
    place_eye(camera, target, axes->back, depth);
}

double dp_frame_half_span(dp_extent *extent, d3 axis, d3 middle) {
    double across = d3_dot(d3_sub(middle, extent->center), axis);
    return fmax(reach(extent, axis) - across, reach(extent, d3_scale(axis, -1)) + across);
}

double dp_frame_height(dp_extent *extent, const dp_view_axes *axes, const dp_options *options, d3 middle) {
    return 2 / fill(options) *
           fmax(dp_frame_half_span(extent, axes->up, middle),
                dp_frame_half_span(extent, axes->right, middle) / aspect(options));
}

static d3 step_to_middle(dp_extent *extent, d3 point, d3 axis) {
    return d3_step(point, axis, (reach(extent, axis) - reach(extent, d3_scale(axis, -1))) / 2);
}

d3 dp_frame_middle(dp_extent *extent, const dp_view_axes *axes) {
    return step_to_middle(extent, step_to_middle(extent, extent->center, axes->right), axes->up);
}

void dp_frame_parallel(dp_extent *extent, const dp_view_axes *axes, const dp_options *options, dp_camera *camera) {
    d3 target = has_target(options) ? d3_load(options->target) : dp_frame_middle(extent, axes);
    // Far enough that the eye stays outside the scene when it orbits the target.
    place_eye(camera, target, axes->back, 2 * extent->diagonal + d3_length(d3_sub(target, extent->center)));
    camera->ortho_height =
        options->ortho_height > 0 ? options->ortho_height : dp_frame_height(extent, axes, options, target);
}

// What one side of the page asks of an orbit whose target is lifted along its axis: size >= base + rate * lift.
typedef struct demand {
    double base, rate;
} demand;

static double size_at(const demand *demands, size_t count, double lift) {
    double size = 0;
    for (size_t i = 0; i < count; i++) size = fmax(size, demands[i].base + demands[i].rate * lift);
    return size;
}

// The size is convex in the lift. Where it is flat, as when the page's width decides, the lift stays small.
static double best_lift(const demand *demands, size_t count, double farthest_lift) {
    double low = -farthest_lift, high = farthest_lift;
    for (int step = 0; step < 60; step++) {
        double a = (2 * low + high) / 3, b = (low + 2 * high) / 3;
        if (size_at(demands, count, a) + 0.5 * fabs(a) < size_at(demands, count, b) + 0.5 * fabs(b))
            high = b;
        else
            low = a;
    }
    return (low + high) / 2;
}

// The size is the eye's distance, or under parallel projection the page's height.
void dp_frame_orbit(dp_extent *extent, const dp_view_axes *views, size_t count, d3 up, bool parallel,
                    const dp_options *options, dp_camera *camera) {
    d3 offset = has_target(options) ? d3_sub(d3_load(options->target), extent->center) : (d3){0};
    double slope = fill(options) * (parallel ? 0.5 : tan(dp_radians(options->fov) / 2));
    demand demands[5 * DP_MOST_ORBIT_VIEWS];
    size_t made = 0;
    for (const dp_view_axes *axes = views; axes < views + count; axes++) {
        d3 wide = d3_scale(axes->right, 1 / (slope * aspect(options))), tall = d3_scale(axes->up, 1 / slope);
        d3 sides[5] = {wide, d3_scale(wide, -1), tall, d3_scale(tall, -1), {0, 0, 0}};
        for (int i = 0; i < (parallel ? 4 : 5); i++) {
            d3 normal = parallel ? sides[i] : d3_add(sides[i], axes->back);
            double clearance = i == 4 ? CLEARANCE * extent->diagonal : 0;
            demands[made++] = (demand){reach(extent, normal) - d3_dot(offset, normal) + clearance, -d3_dot(up, normal)};
        }
    }
    double lift = has_target(options) ? 0 : best_lift(demands, made, extent->diagonal / 2);
    double size = size_at(demands, made, lift);
    offset = d3_step(offset, up, lift);
    place_eye(camera, has_target(options) ? d3_load(options->target) : d3_add(extent->center, offset), views->back,
              parallel ? 2 * extent->diagonal + d3_length(offset) : size);
    if (parallel) camera->ortho_height = options->ortho_height > 0 ? options->ortho_height : size;
}
