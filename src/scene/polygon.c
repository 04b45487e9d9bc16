// Ear clipping. Cutting an ear changes only whether its two neighbours are ears, so only they are tested again.
#include "scene/polygon.h"

// A turn with a smaller sine is straight: the rounding of the file's digits could have made it.
#define STRAIGHT 1e-5

typedef struct corner {
    double x, y; // in the polygon's plane, where it runs counter-clockwise
    uint32_t vertex, normal;
    uint32_t previous, next;
    uint32_t turn; // its latest place in the queue
    bool cut;
    bool diagonal; // the edge to `next` lies inside the polygon
} corner;

// A corner that is not convex. Only these can lie inside an ear.
typedef struct obstacle {
    double x;
    uint32_t corner;
} obstacle;

// What an ear must meet. Only a polygon that touches or crosses itself needs more than the first.
typedef enum rigor { CLEAR, TOUCHING, CONVEX, ANY } rigor;

typedef struct clipper {
    dp_draft *draft;
    DP_ARRAY(corner) corners;
    DP_ARRAY(obstacle) obstacles; // by x
    dp_index_array queue;
    size_t triangle; // the next to write
    size_t remaining;
} clipper;

// 1 if the path a, b, c turns left, -1 if right, 0 if it is straight.
static int side(const corner *a, const corner *b, const corner *c) {
    double ux = b->x - a->x, uy = b->y - a->y, vx = c->x - b->x, vy = c->y - b->y, cross = ux * vy - uy * vx;
    if (cross * cross <= STRAIGHT * STRAIGHT * (ux * ux + uy * uy) * (vx * vx + vy * vy)) return 0;
    return cross > 0 ? 1 : -1;
}

static bool coincide(const corner *a, const corner *b) {
    return a->x == b->x && a->y == b->y;
}

// Where corner k of a fan's polygon is among the fan's indices.
static size_t fan_slot(size_t k) {
    return k < 3 ? k : 3 * (k - 2) + 2;
}

static void project(clipper *c) {
    const dp_draft *draft = c->draft;
    const uint32_t *fan = draft->corners.items + 3 * c->triangle;
    const d3 *positions = draft->positions.items;
    uint32_t count = (uint32_t)c->corners.count;
    d3 first = positions[fan[0]], normal = {0};
    for (size_t t = 0; t + 2 < count; t++)
        normal = d3_add(normal,
                        d3_cross(d3_sub(positions[fan[3 * t + 1]], first), d3_sub(positions[fan[3 * t + 2]], first)));
    normal = d3_unit(normal);
    d3 u = d3_unit(d3_cross(fabs(normal.x) < 0.7 ? (d3){1, 0, 0} : (d3){0, 1, 0}, normal)), v = d3_cross(normal, u);
    for (uint32_t k = 0; k < count; k++) {
        d3 p = d3_sub(positions[fan[fan_slot(k)]], first);
        c->corners.items[k] = (corner){
            .x = d3_dot(p, u),
            .y = d3_dot(p, v),
            .vertex = fan[fan_slot(k)],
            .normal = draft->normal_indices.count ? draft->normal_indices.items[3 * c->triangle + fan_slot(k)] : 0,
            .previous = k ? k - 1 : count - 1,
            .next = k + 1 < count ? k + 1 : 0};
    }
}

static int compare_obstacles(const void *left, const void *right) {
    const obstacle *a = left, *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->corner > b->corner) - (a->corner < b->corner);
}

static void find_obstacles(clipper *c) {
    const corner *corners = c->corners.items;
    c->obstacles.count = 0;
    for (uint32_t k = 0; k < c->corners.count; k++)
        if (side(&corners[corners[k].previous], &corners[k], &corners[corners[k].next]) <= 0)
            c->obstacles.items[c->obstacles.count++] = (obstacle){corners[k].x, k};
    if (c->obstacles.count > 1) qsort(c->obstacles.items, c->obstacles.count, sizeof(obstacle), compare_obstacles);
}

static size_t first_obstacle_from(const clipper *c, double x) {
    size_t low = 0, high = c->obstacles.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (c->obstacles.items[middle].x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_ear(const clipper *c, const corner *tip, rigor level) {
    const corner *corners = c->corners.items, *a = &corners[tip->previous], *b = &corners[tip->next];
    if (level == ANY) return true;
    int turn = side(a, tip, b);
    if (turn < 0 || (turn == 0 && level == CLEAR)) return false;
    if (level == CONVEX || turn == 0) return true;
    double margin = STRAIGHT * (fabs(a->x - b->x) + fabs(a->y - b->y));
    double left = fmin(tip->x, fmin(a->x, b->x)) - margin, right = fmax(tip->x, fmax(a->x, b->x)) + margin;
    double bottom = fmin(tip->y, fmin(a->y, b->y)) - margin, top = fmax(tip->y, fmax(a->y, b->y)) + margin;
    int inside = level == CLEAR ? 0 : 1;
    for (size_t i = first_obstacle_from(c, left); i < c->obstacles.count && c->obstacles.items[i].x <= right; i++) {
        const corner *p = &corners[c->obstacles.items[i].corner];
        if (p->cut || p->y < bottom || p->y > top || coincide(p, a) || coincide(p, tip) || coincide(p, b)) continue;
        if (side(a, tip, p) >= inside && side(tip, b, p) >= inside && side(b, a, p) >= inside) return false;
    }
    return true;
}

static void cut(clipper *c, corner *tip) {
    dp_draft *draft = c->draft;
    corner *a = &c->corners.items[tip->previous], *b = &c->corners.items[tip->next];
    const corner *triangle[3] = {a, tip, b};
    for (size_t k = 0; k < 3; k++) {
        draft->corners.items[3 * c->triangle + k] = triangle[k]->vertex;
        if (draft->normal_indices.count) draft->normal_indices.items[3 * c->triangle + k] = triangle[k]->normal;
    }
    bool closing_is_diagonal = c->remaining > 3 || b->diagonal;
    draft->diagonals.items[c->triangle++] = (uint8_t)(a->diagonal | tip->diagonal << 1 | closing_is_diagonal << 2);
    a->next = tip->next, b->previous = tip->previous;
    a->diagonal = tip->cut = true;
    c->remaining--;
}

static void enqueue(clipper *c, uint32_t k) {
    c->corners.items[k].turn = (uint32_t)c->queue.count;
    c->queue.items[c->queue.count++] = k;
}

// An ear's neighbours go to the back of the queue, which keeps triangles small.
static void cut_ears(clipper *c, rigor level) {
    c->queue.count = 0;
    for (uint32_t k = 0; k < c->corners.count; k++)
        if (!c->corners.items[k].cut) enqueue(c, k);
    for (size_t turn = 0; turn < c->queue.count && c->remaining > 2; turn++) {
        corner *tip = &c->corners.items[c->queue.items[turn]];
        if (tip->cut || tip->turn != turn || !is_ear(c, tip, level)) continue;
        cut(c, tip);
        enqueue(c, tip->previous);
        enqueue(c, tip->next);
    }
}

static bool triangulate(clipper *c, size_t first_triangle, size_t count) {
    if (!dp_array_resize(&c->corners, count) || !dp_array_reserve(&c->obstacles, count) ||
        !dp_array_reserve(&c->queue, 3 * count))
        return false;
    c->triangle = first_triangle;
    c->remaining = count;
    project(c);
    find_obstacles(c);
    if (!c->obstacles.count) return true;
    cut_ears(c, CLEAR); // twice: where corners coincide, a cut can free an ear further away
    for (rigor level = CLEAR; c->remaining > 2; level++) cut_ears(c, level);
    return true;
}

bool dp_triangulate_fans(dp_draft *draft) {
    clipper c = {.draft = draft};
    bool ok = true;
    for (size_t first = 0, last; ok && first < draft->diagonals.count; first = last + 1) {
        for (last = first; draft->diagonals.items[last] & 4;) last++;
        if (last > first) ok = triangulate(&c, first, last - first + 3);
    }
    dp_array_free(&c.corners);
    dp_array_free(&c.obstacles);
    dp_array_free(&c.queue);
    return ok;
}
