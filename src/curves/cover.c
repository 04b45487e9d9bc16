// A cell holds the farthest that the plane of the face over it gets within one cell. So a point behind all four cells
// around it is hidden, even at the bottom of a groove, unless it shows through a slit narrower than a cell.
#include "curves/cover.h"

#include "base/parallel.h"
#include "kernels/facing.h"

static const float CELL = 2;         // dots
static const float LEAST_BURIAL = 2; // dots
static const float FARTHEST = 16384; // cells from the page: past this, single precision cannot place an edge
enum { MOST_LAYERS = 4, BLOCKS_A_RUN = 64, ROWS_A_TASK = 32, NARROW = 12, PADDING = 4 };

// Measured costs, in nanoseconds: of a triangle and a dot of its edges here, and of the rays that a dot of line saves.
static const double TRIANGLE_COST = 35, EDGE_COST = 0.9, LINE_SAVING = 100;
static const float MOST_DOTS = 2000; // a diagonal: from closer, most of the model is off the page

static f4 turned(const dp_map4 *lens, d3 v) {
    return lens->x * (float)v.x + lens->y * (float)v.y + lens->z * (float)v.z;
}

// Contours are taken to be four diagonals long for one part, and to grow as the root of the number of parts.
static bool pays(const dp_world *world, const dp_view *view) {
    double gain = 0;
    for (const dp_placement *p = world->placements.items; p < world->placements.items + world->placements.count; p++) {
        const dp_surface *surface = world->surfaces.items + p->surface;
        double lines = surface->sharp_length + 4 * sqrt(surface->part_count) * dp_box_diagonal(surface->box);
        gain += p->scale * dp_min(view->dots_per_diagonal, MOST_DOTS) *
                    (LINE_SAVING * lines - EDGE_COST * surface->edge_length) -
                TRIANGLE_COST * surface->triangle_count;
    }
    return gain > 0;
}

// The level is d (depth - d) / depth, where d is near the model's depth, so that a far eye costs no precision.
static void aim(dp_cover *cover, const dp_view *view, v2 corner) {
    float d = view->ortho ? 1 : dp_max(view->shift.z, 1), scale = view->focal / CELL;
    v2 center = v2_scale(v2_sub(view->center, corner), 1 / CELL);
    f4 across = {scale}, down = {0, scale}, flat = {center.x, center.y, 0, 1}, level = {0, 0, d};
    f4 forward = view->ortho ? level : flat + level;
    cover->lens = (dp_map4){across * view->across.x + down * view->down.x + forward * view->forward.x,
                            across * view->across.y + down * view->down.y + forward * view->forward.y,
                            across * view->across.z + down * view->down.z + forward * view->forward.z,
                            across * view->shift.x + down * view->shift.y +
                                (view->ortho ? flat : flat * view->shift.z + level * (view->shift.z - d))};
    cover->margin = LEAST_BURIAL * d * d / view->focal;
}

// The cover spans the part of the page that the model can reach.
static void frame(dp_cover *cover, const dp_world *world, const dp_view *view) {
    dp_box box = dp_box_empty();
    for (size_t i = 0; i < world->placements.count; i++) box = dp_box_union(box, world->placements.items[i].box);
    v2 low = view->size, high = {0, 0};
    for (int i = 0; i < 8; i++) {
        v3 corner = dp_box_corner(box, i);
        bool ahead = height_in(view->bounds[DP_BOUND_NEAR], corner) > 0;
        v2 least = ahead ? dp_project(view, corner) : (v2){0, 0}, most = ahead ? least : view->size;
        low = (v2){dp_clamp(least.x, 0, low.x), dp_clamp(least.y, 0, low.y)};
        high = (v2){dp_clamp(most.x, high.x, view->size.x), dp_clamp(most.y, high.y, view->size.y)};
    }
    aim(cover, view, low);
    cover->width = ((int)((high.x - low.x) / CELL) + PADDING) / 4 * 4;
    cover->height = (int)((high.y - low.y) / CELL) + 1;
}

static size_t cell_count(const dp_cover *cover) {
    return (size_t)cover->width * (size_t)cover->height;
}

// Lanes 0 to 2 are the three edges, which are not negative inside, and lane 3 is the level.
typedef struct planes {
    f4 at_corner, along_x, along_y;
} planes;

// Narrows a row of a wide triangle to where it may be inside.
static void narrow_row(f4 row, f4 along_x, int *first, int *last) {
    f4 crossing = -row / along_x, low = f4_splat((float)*first), high = f4_splat((float)*last);
    crossing = f4_min(f4_max(crossing, low), high);
    low = f4_select(along_x > 0, crossing, low), high = f4_select(along_x < 0, crossing, high);
    *first = (int)dp_max(dp_max(low[0], low[1]), low[2]) & ~3, *last = (int)dp_min(dp_min(high[0], high[1]), high[2]);
}

static void fill(float *cells, size_t stride, const planes *p, int columns, int rows) {
    for (int y = 0; y < rows; y++, cells += stride) {
        f4 row = p->at_corner + p->along_y * (float)y;
        int first = 0, last = columns - 1;
        if (columns > NARROW) narrow_row(row, p->along_x, &first, &last);
        f4 x = (f4){0, 1, 2, 3} + (float)first;
        for (int at = first; at <= last; at += 4, x += 4) {
            f4 inside =
                f4_min(f4_min(row[0] + p->along_x[0] * x, row[1] + p->along_x[1] * x), row[2] + p->along_x[2] * x);
            f4 level = row[3] + p->along_x[3] * x, old = f4_load(cells + at);
            f4_store(cells + at, f4_select((inside >= 0) & (level < old), level, old));
        }
    }
}

static void draw_triangle(const dp_cover *cover, float *cells, f4 a, f4 b, f4 c, bool two_sided) {
    float area = (b[1] - a[1]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[1] - a[1]);
    if (two_sided && area < 0) {
        f4 swapped = b;
        b = c, c = swapped, area = -area;
    }
    if (!(area > 0)) return;
    f4 ab = b - a, ac = c - a;
    f4 low = f4_min(f4_min(a, b), c), high = f4_max(f4_max(a, b), c), reach = f4_max(high, -low);
    if (!(dp_max(reach[0], reach[1]) < FARTHEST)) return;
    f4 size = {(float)cover->width, (float)cover->height};
    i4 first = __builtin_convertvector(f4_max(low + 1, f4_splat(0)), i4),
       end = __builtin_convertvector(f4_min(high + 1, size), i4);
    if ((first[0] >= end[0]) | (first[1] >= end[1])) return;
    first[0] &= ~3;
    f4 xs = (f4){a[0], b[0], c[0], a[0]} - (float)first[0], ys = (f4){a[1], b[1], c[1], a[1]} - (float)first[1];
    planes p = {.along_x = {ab[1], c[1] - b[1], -ac[1], (ab[1] * ac[2] - ab[2] * ac[1]) / area},
                .along_y = {-ab[0], b[0] - c[0], ac[0], (ab[2] * ac[0] - ab[0] * ac[2]) / area}};
    p.at_corner = (f4){0, 0, 0, a[2] + fabsf(p.along_x[3]) + fabsf(p.along_y[3])} - p.along_x * xs - p.along_y * ys;
    fill(cells + (size_t)first[1] * (size_t)cover->width + first[0], (size_t)cover->width, &p, end[0] - first[0],
         end[1] - first[1]);
}

typedef struct drawing {
    dp_cover *cover;
    const dp_world *world;
    const dp_view *view;
    int layers;
} drawing;

// A placement as the cover sees it.
typedef struct figure {
    const dp_surface *surface;
    dp_map4 lens;
    int mirrored;
    dp_half_space limits[2]; // the near plane and the cutting plane, if they cross it
    int limit_count;
} figure;

// False if it is out of view.
static bool aim_at(const drawing *d, const dp_placement *placement, figure *f) {
    const dp_transform *t = &placement->to_world;
    const dp_map4 *outer = &d->cover->lens;
    *f = (figure){.surface = d->world->surfaces.items + placement->surface,
                  .lens = {turned(outer, t->x), turned(outer, t->y), turned(outer, t->z),
                           dp_map4_point(outer, v3_from(t->origin))},
                  .mirrored = dp_transform_determinant(t) < 0};
    for (int i = 0; i < d->view->bound_count; i++) {
        dp_half_space bound = d->view->bounds[i];
        float height = height_in(bound, dp_box_center(placement->box)),
              reach = dp_box_reach(placement->box, bound.normal);
        if (height < -reach) return false;
        if (i >= DP_BOUND_NEAR && height < reach) f->limits[f->limit_count++] = dp_half_space_on(placement, bound);
    }
    if (f->limit_count) d->cover->complete = false;
    return !placement->absent;
}

// Faces that a limit crosses are left out. So are those that look away, since one that looks at the eye nearly always
// lies before them; but not near a border, or a narrow strip would be missed from behind.
static void draw_block(const dp_cover *cover, float *cells, const figure *f, size_t block) {
    const dp_fields *fields = &f->surface->fields;
    bool two_sided = f->surface->block_edges[block] & (DP_EDGE_BORDER | DP_EDGE_JUNCTION | DP_EDGE_TWISTED);
    const uint32_t *starts = f->surface->block_triangles + block, *end = fields->triangles + 3 * (size_t)starts[1];
    for (const uint32_t *corners = fields->triangles + 3 * (size_t)starts[0]; corners < end; corners += 3) {
        v3 a = fields->points[corners[0]], b = fields->points[corners[1 + f->mirrored]],
           c = fields->points[corners[2 - f->mirrored]];
        bool within = true;
        for (const dp_half_space *limit = f->limits; limit < f->limits + f->limit_count; limit++)
            within &= dp_min(dp_min(height_in(*limit, a), height_in(*limit, b)), height_in(*limit, c)) > 0;
        f4 p = dp_map4_point(&f->lens, a), q = dp_map4_point(&f->lens, b), r = dp_map4_point(&f->lens, c);
        if (within) draw_triangle(cover, cells, p / p[3], q / q[3], r / r[3], two_sided);
    }
}

// Each layer takes every so many runs of blocks.
static void draw_layers(void *context, size_t layer, DP_UNUSED size_t end, DP_UNUSED int worker) {
    const drawing *d = context;
    size_t count = cell_count(d->cover), blocks = 0;
    float *cells = d->cover->levels.items + layer * count;
    for (size_t i = 0; i < count; i++) cells[i] = INFINITY;
    for (size_t i = 0; i < d->world->placements.count; i++) {
        figure f;
        if (!aim_at(d, d->world->placements.items + i, &f)) continue;
        for (size_t block = 0; block < f.surface->block_count; block++)
            if (blocks++ / BLOCKS_A_RUN % (size_t)d->layers == layer) draw_block(d->cover, cells, &f, block);
    }
}

static void flatten_layers(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const drawing *d = context;
    float *cells = d->cover->levels.items;
    for (int layer = 1; layer < d->layers; layer++) {
        const float *other = cells + (size_t)layer * cell_count(d->cover);
        for (size_t i = begin; i < end; i++) cells[i] = dp_min(cells[i], other[i]);
    }
}

bool dp_cover_draw(dp_cover *cover, const dp_world *world, const dp_view *view, bool exact, int threads) {
    cover->complete = !exact && pays(world, view);
    cover->width = cover->height = 0;
    if (!cover->complete) return true;
    frame(cover, world, view);
    drawing d = {cover, world, view, threads < MOST_LAYERS ? threads : MOST_LAYERS};
    if (!dp_array_reserve(&cover->levels, (size_t)d.layers * cell_count(cover))) return false;
    dp_parallel_for(threads, (size_t)d.layers, 1, draw_layers, &d);
    dp_parallel_for(threads, cell_count(cover), ROWS_A_TASK * (size_t)cover->width, flatten_layers, &d);
    return true;
}

// The first of the four cells around a place; NULL off the cover.
static const float *cell_at(const dp_cover *cover, f4 place) {
    if (!(place[0] >= 0 && place[1] >= 0 && place[0] < (float)(cover->width - 1) &&
          place[1] < (float)(cover->height - 1)))
        return NULL;
    return cover->levels.items + (size_t)(int)place[1] * (size_t)cover->width + (int)place[0];
}

static bool is_buried(const dp_cover *cover, f4 place) {
    const float *cell = cell_at(cover, place);
    return cell && dp_max(dp_max(cell[0], cell[1]), dp_max(cell[cover->width], cell[cover->width + 1])) < place[2];
}

bool dp_cover_clears(const dp_cover *cover, const dp_view *view, v3 point, v3 side) {
    f4 place = dp_map4_point(&cover->lens, v3_step(point, side, CELL * dp_dot_size(view, point)));
    place[2] -= cover->margin, place /= place[3];
    const float *cell = cell_at(cover, place);
    return cell && dp_min(dp_min(cell[0], cell[1]), dp_min(cell[cover->width], cell[cover->width + 1])) > place[2];
}

bool dp_cover_trim(const dp_cover *cover, v3 start, v3 end, float *range) {
    f4 from = dp_map4_point(&cover->lens, v3_lerp(start, end, range[0])),
       to = dp_map4_point(&cover->lens, v3_lerp(start, end, range[1]));
    float before = from[3], after = to[3];
    from[2] -= cover->margin, to[2] -= cover->margin;
    from /= before, to = to / after - from;
    int steps = (int)dp_min(dp_max(fabsf(to[0]), fabsf(to[1])), FARTHEST) + 1, first = 0, last;
    f4 step = to / (float)steps;
    while (first <= steps && is_buried(cover, from + step * (float)first)) first++;
    if (first > steps) return false;
    for (last = first + 1; last < steps && !is_buried(cover, from + step * (float)last);) last++;
    float shares[2] = {(float)(first - 1) / (float)steps, (float)last / (float)steps}, whole[2] = {range[0], range[1]};
    for (int k = 0; k < 2; k++)
        if (shares[k] > 0 && shares[k] < 1)
            range[k] = dp_lerp(whole[0], whole[1], dp_share_in_space(shares[k], before, after));
    return true;
}
