// A stroke is cut into pieces, each a dash or a stretch of one opacity. A piece's ring runs up one side and down the
// other, along the common tangents of neighbouring discs. It goes round the outside of a turn on an arc, and through
// the disc's centre on the inside. The ring is then a sum of trapezoids and sectors that all wind the same way and
// lie within the ink, so no turn can make a hole or a spike.
#include "export/outline.h"

#define TOLERANCE 0.02f // pixels by which a ring may stray from the true shape
#define OPACITY_LEVELS 32
enum { MAX_SKIPPED = 12 }; // bounds the cost of dropping points

typedef struct dp_disc {
    v2 center;
    float radius;
} disc;

static disc disc_lerp(disc a, disc b, float t) {
    return (disc){v2_lerp(a.center, b.center, t), dp_lerp(a.radius, b.radius, t)};
}

static v2 rotate(v2 a, v2 turn) {
    return (v2){a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}

static void add_point(dp_outline *outline, v2 point) {
    if (!dp_array_push(&outline->points, point)) outline->failed = true;
}

// From the unit vector `from`, clockwise on the page, both ends included.
static void add_arc(dp_outline *outline, disc at, v2 from, float angle) {
    int steps = 1 + (int)(angle * sqrtf(at.radius / (8 * TOLERANCE)));
    v2 turn = {cosf(angle / (float)steps), sinf(angle / (float)steps)};
    for (int i = 0; i <= steps; i++, from = rotate(from, turn)) add_point(outline, v2_step(at.center, from, at.radius));
}

// The common tangent of two discs, on the left of the way from one to the other.
typedef struct edge {
    v2 direction, normal;
    float lean; // the angle by which a narrowing stroke tips the normal forwards
    float length;
} edge;

// Where one disc holds the other, the edge runs along the line of their centres and encloses nothing.
static edge edge_between(disc a, disc b) {
    float distance = v2_distance(a.center, b.center), narrowing = a.radius - b.radius;
    v2 direction = distance > 0 ? v2_scale(v2_sub(b.center, a.center), 1 / distance) : (v2){copysignf(1, narrowing), 0};
    float sine = distance > fabsf(narrowing) ? narrowing / distance : copysignf(1, narrowing);
    float cosine = sqrtf(1 - sine * sine);
    return (edge){direction, rotate(direction, (v2){sine, -cosine}), asinf(sine), distance * cosine};
}

static void add_join(dp_outline *outline, disc at, const edge *in, const edge *out) {
    float turn = atan2f(v2_cross(in->direction, out->direction), v2_dot(in->direction, out->direction));
    // When the stroke turns right back, rounding must not let both sides take themselves for the inside.
    if (turn < 1e-3f - (float)M_PI) turn += 2 * (float)M_PI;
    float angle = turn + out->lean - in->lean;
    float cosine = v2_dot(in->normal, out->normal);
    if (fabsf(angle) < 1.5f && in->length > 0 && out->length > 0) {
        // The two edges may simply meet, if that stays near the arc or cuts little off either of them.
        float overlap = at.radius * fabsf(v2_cross(in->normal, out->normal)) / (1 + cosine);
        if (angle > 0 ? overlap * overlap < 2 * TOLERANCE * at.radius
                      : 2 * overlap <= dp_min(in->length, out->length)) {
            add_point(outline, v2_step(at.center, v2_add(in->normal, out->normal), at.radius / (1 + cosine)));
            return;
        }
    }
    if (angle > 0) {
        add_arc(outline, at, in->normal, angle);
        return;
    }
    add_point(outline, v2_step(at.center, in->normal, at.radius));
    add_point(outline, at.center);
    add_point(outline, v2_step(at.center, out->normal, at.radius));
}

// How a piece ends: round, or cut square where the next one, of another opacity, goes on.
typedef enum cap { ROUND, SQUARE } cap;

// The left side from `first` in steps of 1 or -1, then the cap at its far end.
static void add_side(dp_outline *outline, const disc *first, ptrdiff_t step, size_t count, cap end, float opacity) {
    const disc *at = first + step;
    edge in = edge_between(*first, *at);
    for (size_t i = 2; i < count; i++, at += step) {
        edge out = edge_between(*at, at[step]);
        add_join(outline, *at, &in, &out);
        in = out;
    }
    if (end == ROUND) {
        add_arc(outline, *at, in.normal, (float)M_PI - 2 * in.lean);
        return;
    }
    // Two antialiased edges that merely meet leave a pale seam. This much overlap makes up the missing ink.
    v2 center = v2_step(at->center, in.direction, 0.3f * opacity * opacity), left = {in.direction.y, -in.direction.x};
    add_point(outline, v2_step(center, left, at->radius));
    add_point(outline, v2_step(center, left, -at->radius));
}

static float difference(disc a, disc b) {
    return v2_distance(a.center, b.center) + fabsf(a.radius - b.radius);
}

// Whether the discs between two add nothing to the sweep from one to the other.
static bool is_straight(const disc *from, const disc *to) {
    v2 chord = v2_sub(to->center, from->center);
    float length_squared = v2_dot(chord, chord);
    if (length_squared == 0) return false;
    for (const disc *between = from + 1; between < to; between++) {
        float t = dp_clamp(v2_dot(v2_sub(between->center, from->center), chord) / length_squared, 0, 1);
        if (difference(disc_lerp(*from, *to, t), *between) > TOLERANCE) return false;
    }
    return true;
}

// Drops, in place, discs that add nothing.
static size_t simplify(disc *discs, size_t count) {
    size_t kept = 0;
    for (size_t i = 0, next; i < count; i = next) {
        for (next = i + 1; next + 1 < count && next - i <= MAX_SKIPPED && is_straight(&discs[i], &discs[next + 1]);)
            next++;
        if (kept == 0 || difference(discs[kept - 1], discs[i]) > TOLERANCE / 16) discs[kept++] = discs[i];
    }
    return kept;
}

static void finish_piece(dp_outline *outline, float opacity, cap start, cap end) {
    disc *discs = outline->piece.items;
    size_t count = simplify(discs, outline->piece.count);
    outline->piece.count = 0;
    if (outline->centerlines && count > 1) {
        for (size_t i = 0; i < count; i++) add_point(outline, discs[i].center);
    } else if (outline->centerlines) {
        return;
    } else if (count > 1) {
        add_side(outline, discs, 1, count, end, opacity);
        add_side(outline, discs + count - 1, -1, count, start, opacity);
    } else if (count == 1 && discs->radius > 0 && (start == ROUND || end == ROUND)) {
        add_arc(outline, *discs, (v2){1, 0}, 2 * (float)M_PI);
    } else {
        return;
    }
    if (!dp_array_push(&outline->rings, (dp_ring){outline->points.count, opacity})) outline->failed = true;
}

// The first place after `t`, and at most 1, at which a value that runs from `from` to `to` is a whole number.
static double next_whole(double from, double to, double t) {
    if (from == to) return 1;
    double value = from + (to - from) * t;
    double whole = to > from ? floor(value + 1e-6) + 1 : ceil(value - 1e-6) - 1;
    return fmin((whole - from) / (to - from), 1);
}

// The piece that is being gathered.
typedef struct pen {
    float opacity; // 0 while the pen is up
    cap start;
} pen;

static void add_disc(dp_outline *outline, disc added) {
    if (!dp_array_push(&outline->piece, added)) outline->failed = true;
}

static void draw_to(dp_outline *outline, pen *state, disc from, disc to, float opacity) {
    if (opacity != state->opacity) {
        cap between = opacity > 0 && state->opacity > 0 ? SQUARE : ROUND;
        finish_piece(outline, state->opacity, state->start, between);
        *state = (pen){opacity, between};
        if (opacity > 0) add_disc(outline, from);
    }
    if (opacity > 0) add_disc(outline, to);
}

static disc disc_at(const dp_stroke *stroke, size_t i) {
    return (disc){{stroke->xy[2 * i], stroke->xy[2 * i + 1]}, stroke->width[i] / 2};
}

// Cuts the segment from point i wherever a dash starts or ends, or a varying opacity reaches another level.
static void draw_segment(dp_outline *outline, pen *state, const dp_stroke *stroke, size_t i, bool fades) {
    disc a = disc_at(stroke, i), b = disc_at(stroke, i + 1);
    double u0 = stroke->u[i], u1 = stroke->u[i + 1], dash = stroke->dash;
    double level0 = stroke->opacity[i] * OPACITY_LEVELS + 0.5, level1 = stroke->opacity[i + 1] * OPACITY_LEVELS + 0.5;
    // Dashes finer than a pixel would merge under their own caps.
    bool dashed = dash < 1 && fabs(u1 - u0) <= 1 + v2_distance(a.center, b.center);
    double t = 0;
    while (t < 1) {
        double next = next_whole(level0, level1, t);
        if (dashed) next = fmin(next, fmin(next_whole(u0, u1, t), next_whole(u0 - dash, u1 - dash, t)));
        double middle = (t + next) / 2, u = u0 + (u1 - u0) * middle;
        float opacity = fades ? (float)floor(level0 + (level1 - level0) * middle) / OPACITY_LEVELS : stroke->opacity[0];
        if (dashed && u - floor(u) >= dash) opacity = 0;
        draw_to(outline, state, disc_lerp(a, b, (float)t), next < 1 ? disc_lerp(a, b, (float)next) : b, opacity);
        t = next;
    }
}

// A closed stroke needs no more: its two round caps coincide, which makes a round join.
bool dp_outline_stroke(dp_outline *outline, const dp_stroke *stroke) {
    outline->points.count = outline->rings.count = outline->piece.count = 0;
    outline->failed = false;
    bool fades = false;
    for (size_t i = 1; i < stroke->count; i++) fades |= stroke->opacity[i] != stroke->opacity[0];
    pen state = {0};
    for (size_t i = 0; i + 1 < stroke->count && stroke->dash > 0; i++) draw_segment(outline, &state, stroke, i, fades);
    finish_piece(outline, state.opacity, state.start, ROUND);
    return !outline->failed;
}

void dp_outline_free(dp_outline *outline) {
    dp_array_free(&outline->points);
    dp_array_free(&outline->rings);
    dp_array_free(&outline->piece);
}
