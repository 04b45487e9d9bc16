// A stroke is cut into pieces, each a dash or a stretch of one opacity and colour. A piece's ring runs up one side and
// down the other, along the common tangents of neighbouring discs. It goes round the outside of a turn on an arc, and
// through the disc's centre on the inside. The ring is then a sum of trapezoids and sectors that all wind the same way
// and lie within the ink, so no turn can make a hole or a spike.
//
// An image along a stroke is a bundle of such strokes, one strand for each row, whose widths follow the ink.
#include "export/outline.h"

#include "export/texture.h"

#define TOLERANCE 0.02f // pixels by which a ring may stray from the true shape
#define OPACITY_LEVELS 32
#define COLOR_STEP 5.0
#define LEAST_INK 0.12f    // a thinner strand is left out
#define STRAND_SWELL 1.14f // so that full strands overlap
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

static void finish_piece(dp_outline *outline, dp_ring ring, cap start, cap end) {
    float opacity = ring.opacity;
    disc *discs = outline->piece.items;
    size_t count = simplify(discs, outline->piece.count);
    outline->piece.count = 0;
    if (outline->centerlines) {
        if (count < 2) return;
        for (size_t i = 0; i < count; i++) add_point(outline, discs[i].center);
    } else if (count > 1) {
        add_side(outline, discs, 1, count, end, opacity);
        add_side(outline, discs + count - 1, -1, count, start, opacity);
    } else if (count == 1 && discs->radius > 0 && (start == ROUND || end == ROUND)) {
        add_arc(outline, *discs, (v2){1, 0}, 2 * (float)M_PI);
    } else {
        return;
    }
    ring.end = outline->points.count;
    if (!dp_array_push(&outline->rings, ring)) outline->failed = true;
}

// The first place after `t`, and at most 1, at which a value that runs from `from` to `to` is a whole number.
static double next_whole(double from, double to, double t) {
    if (from == to) return 1;
    double value = from + (to - from) * t;
    double whole = to > from ? floor(value + 1e-6) + 1 : ceil(value - 1e-6) - 1;
    return fmin((whole - from) / (to - from), 1);
}

// One strand of a stroke, and the piece of it that is being gathered.
typedef struct pen {
    const dp_stroke *stroke;
    bool fades;
    size_t row, rows;
    dp_ring paint; // its opacity is 0 while the pen is up
    cap start;
} pen;

static void add_disc(dp_outline *outline, disc added) {
    if (!dp_array_push(&outline->piece, added)) outline->failed = true;
}

static void draw_to(dp_outline *outline, pen *state, disc from, disc to, dp_ring paint) {
    if (!dp_same_paint(&paint, &state->paint)) {
        cap between = paint.opacity > 0 && state->paint.opacity > 0 ? SQUARE : ROUND;
        finish_piece(outline, state->paint, state->start, between);
        state->paint = paint, state->start = between;
    }
    if (paint.opacity <= 0) return;
    size_t count = outline->piece.count;
    if (!count || (state->stroke->textures && difference(outline->piece.items[count - 1], from) > 4 * TOLERANCE))
        add_disc(outline, from);
    add_disc(outline, to);
}

static disc disc_at(const dp_stroke *stroke, size_t i) {
    return (disc){{stroke->xy[2 * i], stroke->xy[2 * i + 1]}, stroke->width[i] / 2};
}

// Opacity, red, green and blue at a point, counted in their steps, such that each step starts at a whole number.
static void levels_at(const dp_stroke *stroke, size_t i, double levels[4]) {
    levels[0] = stroke->opacity[i] * OPACITY_LEVELS + 0.5;
    for (int k = 0; k < 3; k++) levels[k + 1] = stroke->colors ? stroke->colors[3 * i + k] / COLOR_STEP + 0.5 : 0;
}

static dp_ring paint_between(const pen *state, const double *from, const double *to, double t) {
    const dp_stroke *stroke = state->stroke;
    dp_ring paint = {.opacity = state->fades ? (float)floor(from[0] + (to[0] - from[0]) * t) / OPACITY_LEVELS
                                             : stroke->opacity[0]};
    for (int k = 1; k < 4; k++)
        paint.color[k - 1] =
            stroke->colors ? (uint8_t)(COLOR_STEP * floor(from[k] + (to[k] - from[k]) * t)) : stroke->color[k - 1];
    return paint;
}

// The first place after `t` at which a texture's ink may jump or turn. Detail finer than half a pixel is passed over.
static double next_in_textures(const dp_stroke *stroke, double u0, double u1, double pixels, double t) {
    double next = 1, finest = 2 * pixels / fmax(fabs(u1 - u0), 1e-9);
    for (const dp_texture *texture = stroke->textures; texture < stroke->textures + stroke->texture_count; texture++) {
        double columns = ceil(fmin((double)texture->columns, finest));
        next = fmin(next, next_whole(u0 * columns, u1 * columns, t));
        for (size_t k = 0; k < texture->dash_count; k++)
            next = fmin(next, next_whole(u0 - texture->dash_ends[k], u1 - texture->dash_ends[k], t));
    }
    return next;
}

// Narrows the whole stroke's discs, at two places on the segment from point i, to the strand's. False if it has no ink.
static bool narrow_to_strand(const pen *state, size_t i, const double places[2], disc discs[2]) {
    const dp_stroke *stroke = state->stroke;
    v2 along = v2_unit(v2_sub(disc_at(stroke, i + 1).center, disc_at(stroke, i).center)), right = {-along.y, along.x};
    float rows = (float)state->rows, across = ((float)state->row + 0.5f) / rows, most = 0;
    double step = (double)stroke->u[i + 1] - stroke->u[i], middle = stroke->u[i] + step * (places[0] + places[1]) / 2;
    for (int k = 0; k < 2; k++) {
        float blend = dp_lerp(stroke->blend[i], stroke->blend[i + 1], (float)places[k]);
        float ink = dp_blended_ink(stroke, blend, across, stroke->u[i] + step * places[k], middle);
        discs[k].center = v2_step(discs[k].center, right, discs[k].radius * (2 * across - 1));
        discs[k].radius *= state->rows > 1 ? ink * STRAND_SWELL / rows : ink;
        most = dp_max(most, ink);
    }
    return most >= LEAST_INK;
}

// Cuts the segment from point i wherever a dash starts or ends, a texture changes, or the paint reaches another level.
static void draw_segment(dp_outline *outline, pen *state, size_t i) {
    const dp_stroke *stroke = state->stroke;
    disc a = disc_at(stroke, i), b = disc_at(stroke, i + 1);
    double u0 = stroke->u[i], u1 = stroke->u[i + 1], dash = stroke->dash, from[4], to[4];
    double pixels = v2_distance(a.center, b.center), t = 0;
    levels_at(stroke, i, from), levels_at(stroke, i + 1, to);
    // Dashes finer than a pixel would merge under their own caps.
    bool resolved = fabs(u1 - u0) <= 1 + pixels, dashed = dash < 1 && resolved;
    while (t < 1) {
        double next = resolved && stroke->textures ? next_in_textures(stroke, u0, u1, pixels, t) : 1;
        for (int k = 0; k < 4; k++) next = fmin(next, next_whole(from[k], to[k], t));
        if (dashed) next = fmin(next, fmin(next_whole(u0, u1, t), next_whole(u0 - dash, u1 - dash, t)));
        double middle = (t + next) / 2, u = u0 + (u1 - u0) * middle;
        dp_ring paint = paint_between(state, from, to, middle);
        disc ends[2] = {disc_lerp(a, b, (float)t), next < 1 ? disc_lerp(a, b, (float)next) : b};
        if (dashed && u - floor(u) >= dash) paint.opacity = 0;
        if (stroke->textures && !narrow_to_strand(state, i, (double[]){t, next}, ends)) paint.opacity = 0;
        draw_to(outline, state, ends[0], ends[1], paint);
        t = next;
    }
}

// A closed stroke needs no more: its two round caps coincide, which makes a round join.
bool dp_outline_stroke(dp_outline *outline, const dp_stroke *stroke) {
    outline->points.count = outline->rings.count = outline->piece.count = 0;
    outline->failed = false;
    bool fades = false;
    for (size_t i = 1; i < stroke->count; i++) fades |= stroke->opacity[i] != stroke->opacity[0];
    for (size_t row = 0, rows = dp_strand_count(stroke); row < rows && stroke->dash > 0; row++) {
        pen state = {.stroke = stroke, .fades = fades, .row = row, .rows = rows};
        for (size_t i = 0; i + 1 < stroke->count; i++) draw_segment(outline, &state, i);
        finish_piece(outline, state.paint, state.start, ROUND);
    }
    return !outline->failed;
}

void dp_outline_free(dp_outline *outline) {
    dp_array_free(&outline->points);
    dp_array_free(&outline->rings);
    dp_array_free(&outline->piece);
}
