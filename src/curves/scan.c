// Olano and Greer 1997, "Triangle scan conversion using 2D homogeneous coordinates": edges, the near plane and a cut
// are all lines on the page, and no polygon is clipped. Two triangles get the same numbers for the edge that they
// share, but for the sign, and both take a pixel that lies on it. So none falls between them.
#include "curves/scan.h"

#include "kernels/facing.h"

#include <string.h>

typedef float floats __attribute__((vector_size(4 * DP_SCAN_LANES)));
typedef int32_t ints __attribute__((vector_size(4 * DP_SCAN_LANES)));

typedef struct scanner {
    dp_band *band;
    const dp_view *view;
    uint32_t placement;
    dp_aim aim;
    dp_form cut;
    double near;
    dp_half_space sides[DP_PAGE_SIDES + 2]; // of what shows in the band, in the world
} scanner;

static double lesser(double a, double b) {
    return a < b ? a : b;
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

static double value_at(dp_form f, d3 point) {
    return d3_dot(f.slope, point) + f.offset;
}

static dp_form form_on(const dp_placement *placement, v3 world_slope, double offset) {
    const dp_transform *t = &placement->to_world;
    d3 slope = d3_from(world_slope);
    return (dp_form){{d3_dot(slope, t->x), d3_dot(slope, t->y), d3_dot(slope, t->z)},
                     d3_dot(slope, t->origin) + offset};
}

static dp_form mix(dp_form a, double a_weight, dp_form b, double b_weight) {
    return (dp_form){d3_step(d3_scale(a.slope, a_weight), b.slope, b_weight),
                     a.offset * a_weight + b.offset * b_weight};
}

// As dp_project.
dp_aim dp_aim_at(const dp_world *world, const dp_view *view, uint32_t index) {
    const dp_placement *placement = world->placements.items + index;
    double pixels = view->dot_pixels, focal = view->focal * pixels;
    dp_form depth = form_on(placement, view->forward, view->shift.z), w = view->ortho ? (dp_form){.offset = 1} : depth;
    return (dp_aim){&world->surfaces.items[placement->surface].fields, view->ortho,
                    mix(form_on(placement, view->across, view->shift.x), focal, w, view->center.x * pixels - 0.5),
                    mix(form_on(placement, view->down, view->shift.y), focal, w, view->center.y * pixels - 0.5), depth};
}

typedef struct projected {
    d3 points[3], corners[3];
    double depths[3];
} projected;

static inline void project(const dp_aim *aim, uint32_t triangle, projected *t) {
    for (int k = 0; k < 3; k++) {
        d3 point = t->points[k] = d3_from(aim->fields->points[aim->fields->triangles[3 * (size_t)triangle + k]]);
        t->depths[k] = value_at(aim->depth, point);
        t->corners[k] = (d3){value_at(aim->x, point), value_at(aim->y, point), aim->ortho ? 1 : t->depths[k]};
    }
}

// Gives what the weights, times their corners' last coordinates, add up to; 0 if the triangle is seen edge on.
static inline double find_edges(const projected *t, d3 edges[3]) {
    for (int k = 0; k < 3; k++) edges[k] = d3_cross(t->corners[(k + 1) % 3], t->corners[(k + 2) % 3]);
    double volume = d3_dot(edges[0], t->corners[0]), sign = copysign(1, volume);
    for (int k = 0; k < 3; k++) edges[k] = d3_scale(edges[k], sign);
    return fabs(volume);
}

void dp_triangle_edges(const dp_aim *aim, uint32_t triangle, d3 edges[3]) {
    projected t;
    project(aim, triangle, &t);
    find_edges(&t, edges);
}

static d3 blend(const d3 *edges, double a, double b, double c) {
    return d3_step(d3_step(d3_scale(edges[0], a), edges[1], b), edges[2], c);
}

typedef struct extent {
    double left, right, top, bottom, least, most; // the last two are of nearness
} extent;

static inline void include(extent *box, d3 corner, double depth, bool ortho) {
    double scale = 1 / corner.z, x = corner.x * scale, y = corner.y * scale, nearness = ortho ? -depth : scale;
    *box = (extent){lesser(x, box->left),    greater(x, box->right),       lesser(y, box->top),
                    greater(y, box->bottom), lesser(nearness, box->least), greater(nearness, box->most)};
}

// Of the part beyond the near plane.
static extent extent_of(const projected *t, double near, bool ortho) {
    extent box = {INFINITY, -INFINITY, INFINITY, -INFINITY, INFINITY, -INFINITY};
    const double *depths = t->depths;
    for (int k = 0, before = 2; k < 3; before = k++) {
        if (depths[k] >= near) include(&box, t->corners[k], depths[k], ortho);
        if ((depths[k] >= near) == (depths[before] >= near)) continue;
        double share = (near - depths[before]) / (depths[k] - depths[before]);
        include(&box, d3_lerp(t->corners[before], t->corners[k], share), near, ortho);
    }
    return box;
}

// The first whole number that is not below x, and the one after the last that is not above it, from `low` to `high`.
static int first_from(double x, int low, int high) {
    x = lesser(greater(x, low), high);
    return (int)x + ((int)x < x);
}

static int end_after(double x, int low, int high) {
    x = lesser(greater(x, low - 1), high - 1);
    return (int)x + 1 - ((int)x > x);
}

// In row y, the pixels on the positive side of a line have x from `slope * y + offset + lowest` to the same with
// `highest`. One of those is 0 and the other infinite, which spares a branch.
typedef struct bound {
    double slope, offset, lowest, highest;
} bound;

static inline bound bound_of(d3 line) {
    // A level line is tilted by too little to move it, in the same way for both its triangles.
    double across = line.x != 0 ? line.x : line.y * 0x1p-80;
    if (across == 0) return (bound){0, 0, line.z < 0 ? INFINITY : -INFINITY, INFINITY};
    static const double reaches[] = {0, INFINITY};
    return (bound){-line.y / across, -line.z / across, -reaches[across < 0], reaches[across > 0]};
}

static inline void keep_where(ints chosen, void *items, ints values) {
    ints old;
    memcpy(&old, items, sizeof old);
    old = (values & chosen) | (old & ~chosen);
    memcpy(items, &old, sizeof old);
}

// `nearness` is at the first pixel. Within a sliver it is ill-conditioned, so it is held to what the corners have.
static inline void fill_span(const scanner *s, uint32_t triangle, size_t first, int count, double nearness, double step,
                             const extent *box) {
    const dp_band band = *s->band;
    double start = lesser(greater(nearness, box->least), box->most);
    double end = lesser(greater(nearness + step * (count - 1), box->least), box->most);
    float rise = (float)(end - start) / (float)(count > 1 ? count - 1 : 1);
    for (ints place = {0, 1, 2, 3}; place[0] < count; place += DP_SCAN_LANES, first += DP_SCAN_LANES) {
        floats old, own = (float)start + rise * __builtin_convertvector(place, floats);
        memcpy(&old, band.nearness + first, sizeof old);
        ints nearer = (own > old) & (place < count);
        keep_where(nearer, band.nearness + first, (ints)own);
        keep_where(nearer, band.triangles + first, (ints){0} + (int32_t)triangle);
        keep_where(nearer, band.placements + first, (ints){0} + (int32_t)s->placement);
    }
}

static void scan_triangle(scanner *s, uint32_t triangle) {
    dp_band *band = s->band;
    projected t;
    project(&s->aim, triangle, &t);
    extent box = extent_of(&t, s->near, s->aim.ortho);
    int last_row = band->top + band->rows;
    int top = first_from(box.top - 1e-6, band->top, last_row),
        bottom = end_after(box.bottom + 1e-6, band->top, last_row);
    int left = first_from(box.left - 1e-6, 0, band->width), right = end_after(box.right + 1e-6, 0, band->width);
    if ((top >= bottom) | (left >= right)) return;

    d3 edges[3];
    double volume = find_edges(&t, edges);
    if (volume == 0) return;
    const double *depths = t.depths;
    bound bounds[5] = {bound_of(edges[0]), bound_of(edges[1]), bound_of(edges[2])};
    int count = 3;
    if (lesser(lesser(depths[0], depths[1]), depths[2]) < s->near)
        bounds[count++] = bound_of(blend(edges, depths[0] - s->near, depths[1] - s->near, depths[2] - s->near));
    if (dp_view_is_cut(s->view))
        bounds[count++] = bound_of(
            blend(edges, value_at(s->cut, t.points[0]), value_at(s->cut, t.points[1]), value_at(s->cut, t.points[2])));
    d3 plane =
        d3_scale(s->aim.ortho ? blend(edges, -depths[0], -depths[1], -depths[2]) : blend(edges, 1, 1, 1), 1 / volume);
    band->left = left < band->left ? left : band->left, band->right = right > band->right ? right : band->right;

    for (int y = top; y < bottom; y++) {
        double from = left, to = right;
        for (const bound *b = bounds; b < bounds + count; b++) {
            double crossing = b->slope * y + b->offset;
            from = greater(crossing + b->lowest, from), to = lesser(crossing + b->highest, to);
        }
        int x = first_from(from, left, right);
        fill_span(s, triangle, (size_t)(y - band->top) * band->width + x, end_after(to, left, right) - x,
                  plane.x * x + plane.y * y + plane.z, plane.x, &box);
    }
}

static bool is_outside(const dp_half_space *sides, int count, v3 center, float radius) {
    for (int i = 0; i < count; i++)
        if (height_in(sides[i], center) < -radius - 1e-5f * (1 + fabsf(sides[i].offset))) return true;
    return false;
}

static void scan_placement(scanner *s, const dp_world *world) {
    const dp_placement *placement = world->placements.items + s->placement;
    const dp_surface *surface = world->surfaces.items + placement->surface;
    int count = s->view->bound_count;
    if (placement->absent ||
        is_outside(s->sides, count, dp_box_center(placement->box), dp_box_diagonal(placement->box) / 2))
        return;
    dp_half_space sides[DP_PAGE_SIDES + 2];
    for (int i = 0; i < count; i++) sides[i] = dp_half_space_on(placement, s->sides[i]);
    s->aim = dp_aim_at(world, s->view, s->placement);
    s->cut = form_on(placement, s->sides[DP_BOUND_CUT].normal, s->sides[DP_BOUND_CUT].offset);
    for (uint32_t block = 0; block < surface->block_count; block++) {
        if (is_outside(sides, count, dp_vector_at(surface->bounds.center, block), surface->bounds.radius[block]))
            continue;
        for (uint32_t t = surface->block_triangles[block]; t < surface->block_triangles[block + 1]; t++)
            scan_triangle(s, t);
    }
}

void dp_scan_band(const dp_world *world, const dp_view *view, dp_band *band) {
    for (size_t i = 0; i < (size_t)band->width * band->rows; i++) band->nearness[i] = -INFINITY;
    band->left = band->width, band->right = 0;
    scanner s = {band, view, .near = view->ortho ? 0 : DP_NEAR_DEPTH};
    for (int i = 0; i < view->bound_count; i++) s.sides[i] = view->bounds[i];
    dp_bound_rectangle(view, (v2){0, (float)band->top / view->dot_pixels},
                       v2_scale((v2){(float)band->width, (float)(band->top + band->rows)}, 1 / view->dot_pixels),
                       s.sides);
    for (; s.placement < world->placements.count; s.placement++) scan_placement(&s, world);
}
