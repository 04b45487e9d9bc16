// Olano and Greer 1997, "Triangle scan conversion using 2D homogeneous coordinates", which needs no clipping. Two
// triangles get the same numbers for the edge that they share, but for the sign, so no pixel falls between them.
#include "maps/scan.h"

// Narrower triangles are quicker to test at every pixel of their box than to find each row's span.
enum { WIDE_PIXELS = 8 };

// An affine function of a point on a surface.
typedef struct form {
    d3 slope;
    double offset;
} form;

typedef struct scanner {
    dp_band *band;
    const dp_view *view;
    const dp_fields *fields;
    uint32_t placement;
    form x, y, depth, cut; // x and y are in pixels, times the depth under perspective
    double near;
    dp_half_space sides[DP_PAGE_SIDES + 2]; // of what shows in the band, in the world
} scanner;

static double value_at(form f, d3 point) {
    return d3_dot(f.slope, point) + f.offset;
}

static form form_on(const dp_placement *placement, v3 world_slope, double offset) {
    const dp_transform *t = &placement->to_world;
    d3 slope = d3_from(world_slope);
    return (form){{d3_dot(slope, t->x), d3_dot(slope, t->y), d3_dot(slope, t->z)}, d3_dot(slope, t->origin) + offset};
}

static form mix(form a, double a_weight, form b, double b_weight) {
    return (form){d3_step(d3_scale(a.slope, a_weight), b.slope, b_weight), a.offset * a_weight + b.offset * b_weight};
}

// As dp_project, moved so that the centres of the band's pixels have whole coordinates on the page.
static void aim(scanner *s, const dp_placement *placement) {
    const dp_view *view = s->view;
    double pixels = view->dot_pixels, focal = view->focal * pixels;
    s->depth = form_on(placement, view->forward, view->shift.z);
    form w = view->ortho ? (form){.offset = 1} : s->depth;
    s->x = mix(form_on(placement, view->across, view->shift.x), focal, w, view->center.x * pixels - 0.5);
    s->y = mix(form_on(placement, view->down, view->shift.y), focal, w, view->center.y * pixels - 0.5);
    dp_half_space cut = dp_view_is_cut(view) ? view->bounds[DP_BOUND_CUT] : (dp_half_space){.offset = 1};
    s->cut = form_on(placement, cut.normal, cut.offset);
}

typedef struct extent {
    double left, right, top, bottom;
} extent;

static void include(extent *box, d3 corner) {
    double scale = 1 / corner.z, x = corner.x * scale, y = corner.y * scale;
    box->left = x < box->left ? x : box->left, box->right = x > box->right ? x : box->right;
    box->top = y < box->top ? y : box->top, box->bottom = y > box->bottom ? y : box->bottom;
}

// Of the part beyond the near plane.
static extent extent_of(const d3 *corners, const double *depths, double near) {
    extent box = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (int k = 0, before = 2; k < 3; before = k++) {
        if (depths[k] >= near) include(&box, corners[k]);
        if ((depths[k] >= near) != (depths[before] >= near))
            include(&box, d3_lerp(corners[before], corners[k], (near - depths[before]) / (depths[k] - depths[before])));
    }
    return box;
}

// The first whole number from `low` to `high` that is not below x, or `high`; and the one after the last not above.
static int first_from(double x, int low, int high) {
    x -= 1e-6;
    return x < low ? low : x < high ? (int)x + 1 : high;
}

static int end_after(double x, int low, int high) {
    return first_from(x + 2e-6, low, high);
}

static void narrow_to_row(const d3 *edges, const double *starts, int *left, int *right) {
    for (int k = 0; k < 3; k++) {
        if (edges[k].x > 0) *left = first_from(-starts[k] / edges[k].x - 0.5, *left, *right);
        if (edges[k].x < 0) *right = end_after(-starts[k] / edges[k].x + 0.5, *left, *right);
    }
}

static void scan_triangle(scanner *s, uint32_t triangle) {
    dp_band *band = s->band;
    d3 points[3], corners[3], edges[3];
    double depths[3], cuts[3];
    for (int k = 0; k < 3; k++) {
        points[k] = d3_from(s->fields->points[s->fields->triangles[3 * (size_t)triangle + k]]);
        depths[k] = value_at(s->depth, points[k]);
        corners[k] = (d3){value_at(s->x, points[k]), value_at(s->y, points[k]), s->view->ortho ? 1 : depths[k]};
    }
    extent box = extent_of(corners, depths, s->near);
    int last_row = band->top + band->rows;
    int top = first_from(box.top, band->top, last_row), bottom = end_after(box.bottom, band->top, last_row);
    int left = first_from(box.left, 0, band->width), right = end_after(box.right, 0, band->width);
    if (top >= bottom || left >= right) return;

    for (int k = 0; k < 3; k++) edges[k] = d3_cross(corners[(k + 1) % 3], corners[(k + 2) % 3]);
    double volume = d3_dot(edges[0], corners[0]);
    if (volume == 0) return;
    for (int k = 0; k < 3; k++)
        edges[k] = d3_scale(edges[k], volume > 0 ? 1 : -1), cuts[k] = value_at(s->cut, points[k]);
    band->left = left < band->left ? left : band->left, band->right = right > band->right ? right : band->right;

    for (int y = top; y < bottom; y++) {
        double starts[3] = {edges[0].y * y + edges[0].z, edges[1].y * y + edges[1].z, edges[2].y * y + edges[2].z};
        int x = left, end = right;
        if (right - left > WIDE_PIXELS) narrow_to_row(edges, starts, &x, &end);
        for (dp_hit *row = band->hits + (size_t)(y - band->top) * band->width; x < end; x++) {
            d3 weights = {edges[0].x * x + starts[0], edges[1].x * x + starts[1], edges[2].x * x + starts[2]};
            if ((weights.x < 0) | (weights.y < 0) | (weights.z < 0)) continue;
            weights = d3_scale(weights, 1 / (weights.x + weights.y + weights.z));
            double depth = d3_dot(weights, d3_load(depths));
            if ((float)depth < row[x].distance && depth > s->near && d3_dot(weights, d3_load(cuts)) >= 0)
                row[x] = (dp_hit){(float)depth, s->placement, triangle, (float)weights.y, (float)weights.z};
        }
    }
}

static bool is_outside(const dp_half_space *sides, int count, v3 center, float radius) {
    for (int i = 0; i < count; i++)
        if (height_in(sides[i], center) < -radius - 1e-5f * (1 + fabsf(sides[i].offset))) return true;
    return false;
}

static void scan_placement(scanner *s, const dp_placement *placement, const dp_surface *surface) {
    int count = s->view->bound_count;
    if (placement->absent ||
        is_outside(s->sides, count, dp_box_center(placement->box), dp_box_diagonal(placement->box) / 2))
        return;
    dp_half_space sides[DP_PAGE_SIDES + 2];
    for (int i = 0; i < count; i++) sides[i] = dp_half_space_on(placement, s->sides[i]);
    aim(s, placement);
    s->fields = &surface->fields;
    for (uint32_t block = 0; block < surface->block_count; block++) {
        if (is_outside(sides, count, dp_vector_at(surface->bounds.center, block), surface->bounds.radius[block]))
            continue;
        for (uint32_t t = surface->block_triangles[block]; t < surface->block_triangles[block + 1]; t++)
            scan_triangle(s, t);
    }
}

void dp_scan_band(const dp_world *world, const dp_view *view, dp_band *band) {
    for (size_t i = 0; i < (size_t)band->width * band->rows; i++) band->hits[i].distance = INFINITY;
    band->left = band->width, band->right = 0;
    scanner s = {band, view, .near = view->ortho ? 0 : DP_NEAR_DEPTH};
    for (int i = 0; i < view->bound_count; i++) s.sides[i] = view->bounds[i];
    dp_bound_rectangle(view, (v2){0, (float)band->top / view->dot_pixels},
                       (v2){view->size.x, (float)(band->top + band->rows) / view->dot_pixels}, s.sides);
    for (; s.placement < world->placements.count; s.placement++) {
        const dp_placement *placement = world->placements.items + s.placement;
        scan_placement(&s, placement, world->surfaces.items + placement->surface);
    }
}
