// Tells sharp edges from the facets of a smooth surface. No one angle does: a machined part has true edges of 15
// degrees, and a low-poly animal bends by 60 where it is meant to be round. What tells them apart is the profile across
// the edge, since facets come in runs that bend alike.
#include "base/parallel.h"
#include "drypoint/options.h"
#include "kernels/facing.h"
#include "surface/profile.h"

static const float LEAST_CREASE = 4, DEEPEST_PLEAT = 20;
static const float LEAST_FILLET_BORDER = 0.7f, LEAST_FILLET_TURN = 15;
static const float LOW_POLY_RIDGE = 62, ROUNDEST_LIMB = 100;
static const float FOLDED = 80; // sharp whatever the file says

// As shares of a part's size.
static const float HAIRLINE = 3e-4f, WIDE = 0.04f, WIDEST_FILLET = 0.1f, WIDEST_LIMB_SIDE = 0.15f;

static void find_crosses(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    dp_bends *b = context;
    for (size_t t = begin; t < end; t++) b->crosses[t] = triangle_cross(b->topology->points, b->topology->triangles, t);
}

static void find_angles(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    dp_bends *b = context;
    for (size_t edge = begin; edge < end; edge++) {
        uint32_t twin = b->topology->twins[edge];
        if (twin == DP_NO_TWIN || twin < edge) continue;
        v3 here = b->crosses[edge / 3], there = b->crosses[twin / 3];
        float sine = (float)d3_length(d3_from(v3_cross(here, there)));
        float cosine = b->topology->edges[edge] & DP_EDGE_TWISTED ? -v3_dot(here, there) : v3_dot(here, there);
        float radians = sine < 0.1f * cosine ? sine / cosine : atan2f(sine, cosine); // most bends are slight
        b->angles[edge] = b->angles[twin] = radians * (float)(180 / M_PI);
    }
}

// The first turns to each side of an edge that are at all like its own.
typedef struct profile {
    float angle;
    dp_walk walks[2]; // as they stand after those turns
    dp_turn first[2], second[2];
} profile;

static profile profile_at(const dp_bends *b, uint32_t edge, float wall) {
    profile p = {.angle = b->angles[edge]};
    for (int side = 0; side < 2; side++) {
        p.walks[side] = dp_walk_from(b, side ? b->topology->twins[edge] : edge, 0.35f * p.angle, wall);
        p.first[side] = dp_next_turn(p.walks + side);
        p.second[side] = dp_next_turn(p.walks + side);
    }
    return p;
}

static bool are_alike(float a, float b, float ratio) {
    return a > 0 && b > 0 && a < ratio * b && b < ratio * a;
}

// Three turns in a row, about evenly spaced; or two equal ones where another face has cut the arc short.
static bool lies_in_arc(const profile *p) {
    for (int side = 0; side < 2; side++) {
        dp_turn next = p->first[side], after = p->second[side], before = p->first[!side];
        if (next.angle <= 0) continue;
        if (before.angle > 0 && are_alike(next.distance, before.distance, 4)) return true;
        if (after.angle > 0 && next.distance < 3 * after.distance && after.distance < 4 * next.distance) return true;
        if (are_alike(next.angle, p->angle, 1.3f) && before.distance < 1.3f * next.distance) return true;
    }
    return false;
}

// Triangles that run askew along a round face fold it both ways, like a paper lantern.
static bool is_pleated(const profile *p, float size) {
    int near = 0;
    for (int side = 0; side < 2; side++) {
        if (p->first[side].angle == 0 || p->first[side].distance > WIDE * size) return false;
        near += p->second[side].angle != 0 && p->second[side].distance < WIDE * size;
    }
    return near && p->angle < DEEPEST_PLEAT;
}

// A needle's normal is mostly rounding: the surface turns back at its other side.
static bool is_undone(const profile *p, float size) {
    for (int side = 0; side < 2; side++)
        if (p->first[side].distance < HAIRLINE * size && fabsf(p->angle + p->first[side].angle) < 0.5f * p->angle)
            return true;
    return false;
}

// A fillet's first facet turns by half a step, and the rest go on round a good part of a corner.
static bool starts_fillet(const profile *p, int side, float size) {
    dp_turn first = p->first[side];
    if (first.angle < 1.15f * p->angle || p->first[!side].distance < 2.5f * first.distance) return false;
    float turned = p->angle + first.angle, length = first.distance;
    dp_walk walk = p->walks[side];
    for (dp_turn next = p->second[side]; turned < LEAST_FILLET_TURN; next = dp_next_turn(&walk)) {
        if (next.angle <= 0 || next.distance > 2.5f * first.distance) return false;
        turned += next.angle, length += next.distance;
    }
    return length < WIDEST_FILLET * size * (float)dp_radians(turned - first.angle / 2);
}

// One narrow facet between wide faces. If the file shades it smooth, it stands for a fillet.
static bool starts_bevel(const profile *p, int side) {
    dp_turn first = p->first[side];
    return are_alike(first.angle, p->angle, 1.5f) && p->angle > LEAST_CREASE &&
           dp_min(p->first[!side].distance, p->second[side].distance) > 4 * first.distance;
}

static dp_mark judge_machined(const dp_bends *b, uint32_t edge) {
    const dp_part_traits *part = dp_traits_at(b, edge);
    float angle = b->angles[edge];
    // A flat-shaded export calls every edge sharp, and one with averaged normals calls none so.
    dp_authored authored = part->says_smooth ? dp_authored_at(b, edge) : DP_AUTHORED_NOTHING;
    if (angle > FOLDED || (authored == DP_AUTHORED_SHARP && angle > DP_PLAINLY_SHARP)) return DP_MARK_SHARP;

    profile p = profile_at(b, edge, authored == DP_AUTHORED_SMOOTH ? FOLDED : dp_max(DP_PLAINLY_SHARP, 1.3f * angle));
    if (is_undone(&p, part->size)) return DP_MARK_NONE;
    if (authored == DP_AUTHORED_SHARP && angle > LEAST_CREASE) return DP_MARK_SHALLOW;
    bool may_be_facet = authored == DP_AUTHORED_SMOOTH || angle < DP_STEEP;
    bool surely_smooth = authored == DP_AUTHORED_SMOOTH && part->says_sharp;
    if (angle > DP_PLAINLY_SHARP && !surely_smooth && !(may_be_facet && lies_in_arc(&p))) return DP_MARK_SHARP;
    if (starts_fillet(&p, 0, part->size) || starts_fillet(&p, 1, part->size)) return DP_MARK_FILLET;
    if (authored == DP_AUTHORED_SMOOTH && (starts_bevel(&p, 0) || starts_bevel(&p, 1))) return DP_MARK_FILLET;
    if (lies_in_arc(&p) || is_pleated(&p, part->size)) return DP_MARK_FACET;
    bool wide = dp_min(p.first[0].distance, p.first[1].distance) > WIDE * part->size;
    if (authored == DP_AUTHORED_SMOOTH && !(wide && angle < DP_SLIGHT)) return DP_MARK_NONE;
    return angle > (wide ? LEAST_CREASE : DP_SLIGHT) ? DP_MARK_SHALLOW : DP_MARK_NONE;
}

// The least that each of the two faces bends across its other edges, and of those the greater.
static float bend_nearby(const dp_bends *b, uint32_t edge) {
    uint32_t twin = b->topology->twins[edge];
    return dp_max(dp_min(b->angles[dp_next_corner(edge)], b->angles[dp_previous_corner(edge)]),
                  dp_min(b->angles[dp_next_corner(twin)], b->angles[dp_previous_corner(twin)]));
}

// Whether the profile turns about as much again near by.
static bool turns_again(const dp_bends *b, uint32_t edge) {
    dp_walk walk = dp_walk_from(b, edge, 0.45f * b->angles[edge], 180);
    dp_turn next = dp_next_turn(&walk);
    return next.angle > 0 && next.distance < WIDEST_LIMB_SIDE * dp_traits_at(b, edge)->size;
}

// On a scan, a sharp edge stands out from the noise around it. On a low-poly model it stands out from its profile,
// which the edges of a five-sided limb do not; and a fold tells more of the form than a ridge.
static dp_mark judge_freeform(const dp_bends *b, uint32_t edge) {
    const dp_part_traits *part = dp_traits_at(b, edge);
    float angle = b->angles[edge];
    dp_authored authored = part->says_smooth && part->says_sharp ? dp_authored_at(b, edge) : DP_AUTHORED_NOTHING;
    if (authored == DP_AUTHORED_SHARP) return DP_MARK_SHARP;
    if (angle < (authored == DP_AUTHORED_SMOOTH ? FOLDED : DP_STEEP)) return DP_MARK_NONE;
    if (!part->low_poly) return angle > 4 * bend_nearby(b, edge) ? DP_MARK_SHARP : DP_MARK_NONE;
    if (angle < ROUNDEST_LIMB && turns_again(b, edge) && turns_again(b, b->topology->twins[edge])) return DP_MARK_FACET;
    return angle > LOW_POLY_RIDGE || !dp_is_convex(b, edge) ? DP_MARK_SHARP : DP_MARK_NONE;
}

static void judge_edges(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    dp_bends *b = context;
    for (uint32_t edge = begin; edge < end; edge++) {
        bool machined = dp_is_machined(b, edge);
        if (b->angles[edge] > (machined ? LEAST_FILLET_BORDER : DP_PLAINLY_SHARP) && edge < b->topology->twins[edge] &&
            dp_authored_at(b, edge) != DP_AUTHORED_DIAGONAL)
            dp_set_mark(b, edge, machined ? judge_machined(b, edge) : judge_freeform(b, edge));
    }
}

static bool mark_by_shape(dp_bends *b) {
    size_t corners = 3 * (size_t)b->topology->triangle_count;
    b->marks = dp_pool_new(&b->pool, uint8_t, corners);
    if (!b->marks) return false;
    dp_parallel_for(b->topology->threads, corners, 1 << 15, judge_edges, b);
    return dp_flag_networks(b);
}

static void mark_by_angle(const dp_bends *b, double angle) {
    for (uint32_t edge = 0; edge < 3 * b->topology->triangle_count; edge++)
        if (b->angles[edge] > fmax(angle, DP_COPLANAR) && dp_authored_at(b, edge) != DP_AUTHORED_DIAGONAL)
            b->topology->edges[edge] |= DP_EDGE_CREASE;
}

bool dp_mark_creases(dp_topology *topology, double angle) {
    size_t corners = 3 * (size_t)topology->triangle_count;
    dp_bends b = {.topology = topology};
    b.crosses = dp_pool_new(&b.pool, v3, topology->triangle_count);
    b.angles = dp_pool_new(&b.pool, float, corners);
    bool ok = !b.pool.failed;
    if (ok) {
        dp_parallel_for(topology->threads, topology->triangle_count, 1 << 14, find_crosses, &b);
        dp_parallel_for(topology->threads, corners, 1 << 15, find_angles, &b);
    }
    ok = ok && dp_classify_parts(&b);
    if (ok && angle != DP_AUTO) mark_by_angle(&b, angle);
    ok = ok && (angle != DP_AUTO || mark_by_shape(&b)) && dp_flag_bare_faces(&b);
    dp_pool_free(&b.pool);
    return ok;
}
