#include "style/strokes.h"

#include "lines/families.h"

#include <string.h>

// How far a stroke may be off for want of a point: in dots, or on the scale of 0 to 1, or in periods.
static const float PAGE_TOLERANCE = 0.04f, DEPTH_TOLERANCE = 2, SHADE_TOLERANCE = 0.01f, U_TOLERANCE = 0.004f;
static const float LEAST_WIDTH = 0.02f; // dots
enum { LEAST_STROKE_POINTS = 12 };

typedef struct dp_drawing_storage storage;

// One curve on its way to strokes.
typedef struct builder {
    const dp_styling *styling;
    const dp_goal *goal;
    storage *storage;
    uint32_t index;
    const dp_curve *curve;
    const dp_point *points;
} builder;

// The values that do not simply run straight from one end of a stroke to the other. In ink it is the width alone.
typedef struct watched {
    int count, which[DP_TOUCH_VALUES];
    float units[DP_TOUCH_VALUES]; // the inverse of each tolerance
} watched;

static watched values_to_watch(const dp_touch *touches, size_t count) {
    const dp_touch *a = touches, *b = touches + count - 1;
    float per_arc = 1 / dp_max(b->arc - a->arc, 1e-6f), worst[DP_TOUCH_VALUES] = {0};
    for (const dp_touch *touch = a + 1; touch < b; touch++) {
        float t = (touch->arc - a->arc) * per_arc;
#pragma omp simd
        for (int k = 0; k < DP_TOUCH_VALUES; k++)
            worst[k] = dp_max(worst[k], fabsf(touch->values[k] - dp_lerp(a->values[k], b->values[k], t)));
    }
    watched w = {0};
    for (int k = 0; k < DP_TOUCH_DEPTH; k++) {
        float tolerance = k == DP_TOUCH_WIDTH ? PAGE_TOLERANCE : k == DP_TOUCH_U ? U_TOLERANCE : SHADE_TOLERANCE;
        if (2 * worst[k] > tolerance) w.which[w.count] = k, w.units[w.count++] = 1 / tolerance;
    }
    return w;
}

static float miss(const dp_touch *touch, const dp_touch *a, const dp_touch *b, float t, int which, float unit) {
    float off = (touch->values[which] - dp_lerp(a->values[which], b->values[which], t)) * unit;
    return off * off;
}

// Douglas and Peucker: keeps the touches without which the position or a value would be off.
static void keep_needed(const dp_view *view, const watched *w, const dp_touch *touches, size_t first, size_t last,
                        bool *kept) {
    while (last - first > 1) {
        const dp_touch *a = touches + first, *b = touches + last;
        float worst = 1, per_arc = 1 / dp_max(b->arc - a->arc, 1e-6f);
        float depth_unit = 1 / (DEPTH_TOLERANCE * dp_dot_size(view, a->xyz));
        size_t split = 0;
        for (size_t i = first + 1; i < last; i++) {
            float t = (touches[i].arc - a->arc) * per_arc;
            v2 off = v2_scale(v2_sub(touches[i].xy, v2_lerp(a->xy, b->xy, t)), 1 / PAGE_TOLERANCE);
            float error = dp_max(v2_dot(off, off), miss(touches + i, a, b, t, DP_TOUCH_DEPTH, depth_unit));
            for (int k = 0; k < w->count; k++)
                error = dp_max(error, miss(touches + i, a, b, t, w->which[k], w->units[k]));
            if (error > worst) worst = error, split = i;
        }
        if (!split) return;
        kept[split] = true;
        // Recursing into the shorter side bounds the depth of the stack.
        if (split - first < last - split)
            keep_needed(view, w, touches, first, split, kept), first = split;
        else
            keep_needed(view, w, touches, split, last, kept), last = split;
    }
}

static bool make_room(storage *s, size_t more) {
    size_t points = s->width.count + more;
    return dp_array_reserve(&s->xy, 2 * points) && dp_array_reserve(&s->xyz, 3 * points) &&
           dp_array_reserve(&s->width, points) && dp_array_reserve(&s->opacity, points) &&
           dp_array_reserve(&s->u, points) && dp_array_reserve(&s->blend, points) &&
           dp_array_reserve(&s->colors, 3 * points) && dp_array_reserve(&s->kept, more);
}

static void store_touch(const builder *b, const dp_touch *touch, bool backwards) {
    storage *s = b->storage;
    size_t at = s->width.count++;
    float pixels = b->styling->view->dot_pixels;
    const float *values = touch->values;
    s->xy.items[2 * at] = touch->xy.x * pixels, s->xy.items[2 * at + 1] = touch->xy.y * pixels;
    d3_store(s->xyz.items + 3 * at, dp_world_to_scene(b->styling->world, touch->xyz));
    s->width.items[at] = dp_max(values[DP_TOUCH_WIDTH], 0) * pixels;
    s->opacity.items[at] = dp_clamp(values[DP_TOUCH_OPACITY], 0, 1);
    s->blend.items[at] = dp_clamp(values[DP_TOUCH_BLEND], 0, 1);
    s->u.items[at] = backwards ? -values[DP_TOUCH_U] : values[DP_TOUCH_U];
    for (int k = 0; k < 3; k++)
        s->colors.items[3 * at + k] = (uint8_t)lrintf(255 * dp_clamp(values[DP_TOUCH_RED + k], 0, 1));
}

// A solid line, or one dash a period, needs no texture.
static const dp_texture_set *textures_of(const dp_pen *pen) {
    const dp_texture_set *set = pen->textures;
    return set && (set->count > 1 || set->items->rows || set->items->dash_count > 2) ? set : NULL;
}

static bool add_stroke(const builder *b, const dp_pen *pen, dp_stroke stroke, dp_stretch stretch,
                       const dp_touch *touches, size_t count) {
    storage *s = b->storage;
    if (!make_room(s, count)) return false;
    bool *kept = memset(s->kept.items, 0, count * sizeof(bool));
    kept[0] = kept[count - 1] = true;
    watched values = values_to_watch(touches, count);
    keep_needed(b->styling->view, &values, touches, 0, count - 1, kept);
    dp_stroke_source source = {
        .curve = b->index, .stretch = stretch, .first = s->width.count, .textures = textures_of(pen)};
    for (size_t step = 0; step < count; step++) {
        size_t i = pen->backwards ? count - 1 - step : step;
        if (kept[i]) store_touch(b, touches + i, pen->backwards);
    }
    stroke.id = s->strokes.count, stroke.count = s->width.count - source.first;
    stroke.dash = source.textures ? 1 : dp_pen_dash(pen);
    const uint8_t *colors = s->colors.items + 3 * source.first;
    memcpy(stroke.color, colors + 3 * (stroke.count / 2), 3);
    source.colored = memcmp(colors, colors + 3, 3 * (stroke.count - 1)) != 0;
    return dp_array_push(&s->strokes, stroke) && dp_array_push(&s->sources, source);
}

// What a stroke says of itself.
static uint32_t family_of(const builder *b, size_t at) {
    uint32_t type = b->points[at].type;
    return type == DP_LINE_CONTOUR && b->styling->request->contours_as_ridges ? DP_LINE_APPARENT_RIDGE : type;
}

// It has the bend of most of its points. A contour that stands for an apparent ridge is a ridge.
static dp_stroke describe(const builder *b, const dp_pen *pen, size_t begin, size_t last, dp_line_type type) {
    size_t valleys = 0, count = last + 1 - begin;
    for (size_t i = begin; i <= last; i++) valleys += b->points[i].bend == DP_BEND_VALLEY;
    dp_bend bend = 2 * valleys > count ? DP_BEND_VALLEY : DP_BEND_RIDGE;
    return (dp_stroke){.type = type,
                       .bend = dp_family_of(type)->labelled ? bend : DP_BEND_NONE,
                       .annotation = pen->annotation,
                       .visible = b->curve->visible,
                       .closed = b->curve->closed && count == b->curve->count};
}

// A stretch that changes family becomes strokes that meet end to end. A short part goes with its neighbour.
static bool add_by_family(const builder *b, const dp_pen *pen, size_t begin, size_t last) {
    const dp_touch *touches = b->storage->touches.items;
    size_t longest = 0;
    uint32_t family = b->curve->type;
    for (size_t at = begin, end; at < last; at = end) {
        uint32_t here = family_of(b, at);
        for (end = at; end < last && family_of(b, end) == here;) end++;
        if (longest >= LEAST_STROKE_POINTS && end - at >= LEAST_STROKE_POINTS && here != family) {
            if (!add_stroke(b, pen, describe(b, pen, begin, at, family), (dp_stretch){begin, at, 0}, touches + begin,
                            at + 1 - begin))
                return false;
            begin = at, longest = 0;
        }
        if (end - at > longest) longest = end - at, family = here;
    }
    return add_stroke(b, pen, describe(b, pen, begin, last, family), (dp_stretch){begin, last, 0}, touches + begin,
                      last + 1 - begin);
}

static bool add_freehand(const builder *b, const dp_pen *pen, size_t begin, size_t last) {
    const dp_curve *curve = b->curve;
    storage *s = b->storage;
    dp_hand hand = {.pen = pen,
                    .touches = s->touches.items + begin,
                    .count = last + 1 - begin,
                    .seed = b->styling->style->seed,
                    .closed = curve->closed && last + 1 - begin == curve->count,
                    .covered = {begin > 0 || curve->ends[0] == DP_END_COVERED,
                                last + 1 < curve->count || curve->ends[1] == DP_END_COVERED}};
    if (!dp_array_reserve(&s->gesture, hand.count + 2 * (size_t)DP_OVERSHOOT_TOUCHES)) return false;
    for (; hand.pass < (int)dp_pen_number(pen, DP_SET_PASSES); hand.pass++)
        for (size_t at = 0, end; at + 1 < hand.count; at = end) {
            end = dp_gesture_end(&hand, at);
            dp_stroke stroke = describe(b, pen, begin + at, begin + end, family_of(b, begin + (at + end) / 2));
            if (!add_stroke(b, pen, stroke, (dp_stretch){begin + at, begin + end, hand.pass}, s->gesture.items,
                            dp_draw_gesture(&hand, at, end, s->gesture.items)))
                return false;
        }
    return true;
}

static const dp_pen *pen_at(const builder *b, size_t at) {
    return b->goal->pens.list.items + b->goal->pen_of.items[b->curve->first + at];
}

// Whether one stroke can run on from one pen to the other.
static bool are_alike(const dp_pen *a, const dp_pen *b) {
    if (a == b) return true;
    for (int which = DP_SET_WAVELENGTH; which < DP_SETTING_COUNT; which++)
        if (dp_pen_number(a, which) != dp_pen_number(b, which)) return false;
    return a->textures == b->textures && a->settings[DP_SET_RED] == b->settings[DP_SET_RED] &&
           a->annotation == b->annotation && a->backwards == b->backwards &&
           dp_pen_is_freehand(a) == dp_pen_is_freehand(b);
}

static bool gather_touches(const builder *b) {
    if (!dp_array_reserve(&b->storage->touches, b->curve->count)) return false;
    float *const *values = b->goal->values;
    float scale = (float)b->styling->request->options->line_width;
    for (size_t i = 0, at = b->curve->first; i < b->curve->count; i++, at++) {
        dp_touch *touch = b->storage->touches.items + i;
        for (int k = 0; k <= DP_TOUCH_BLEND; k++) touch->values[k] = values[k][at];
        touch->values[DP_TOUCH_WIDTH] = values[DP_GOAL_WIDTH][at] * values[DP_GOAL_TAPER][at] * scale;
        touch->values[DP_TOUCH_U] = values[DP_GOAL_U][at];
        touch->values[DP_TOUCH_DEPTH] = v3_dot(b->points[i].xyz, b->styling->view->forward);
        touch->xy = b->points[i].xy, touch->xyz = b->points[i].xyz, touch->arc = b->goal->arcs[at];
        touch->seam = b->goal->seams[at];
        touch->wobble = values[DP_GOAL_WOBBLE][at], touch->overshoot = values[DP_GOAL_OVERSHOOT][at];
    }
    return true;
}

static bool is_inked(const builder *b, size_t at) {
    at += b->curve->first;
    return b->goal->values[DP_GOAL_WIDTH][at] >= LEAST_WIDTH && b->goal->values[DP_GOAL_OPACITY][at] > 0;
}

// Each stretch ends on the first point of the next, which it draws in its own colour.
static bool add_stretch(const builder *b, size_t begin, size_t last) {
    dp_touch *touches = b->storage->touches.items, shared = touches[last];
    const dp_pen *pen = pen_at(b, begin);
    if (!(touches[last].arc > touches[begin].arc)) return true;
    if (!are_alike(pen, pen_at(b, last)))
        memcpy(touches[last].values + DP_TOUCH_RED, touches[last - 1].values + DP_TOUCH_RED, 3 * sizeof(float));
    bool added = (dp_pen_is_freehand(pen) ? add_freehand : add_by_family)(b, pen, begin, last);
    touches[last] = shared;
    return added;
}

static bool add_curve(const builder *b) {
    if (!gather_touches(b)) return false;
    for (size_t begin = 0, last; begin + 1 < b->curve->count; begin = last > begin ? last : begin + 1) {
        for (last = begin; last + 1 < b->curve->count && is_inked(b, last) && is_inked(b, last + 1) &&
                           are_alike(pen_at(b, begin), pen_at(b, last));)
            last++;
        if (!add_stretch(b, begin, last)) return false;
    }
    return true;
}

bool dp_make_strokes(const dp_styling *styling, const dp_curves *curves, const dp_goal *goal, dp_drawing *drawing) {
    storage *s = drawing->storage;
    s->strokes.count = s->sources.count = s->width.count = 0;
    bool toned = false;
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++)
        toned |= dp_wants(styling->request, type) && dp_family_of(type)->highlight;
    memcpy(drawing->ground, toned ? styling->style->highlight_ground : styling->style->ground, sizeof drawing->ground);
    for (size_t i = 0; i < curves->curves.count; i++) {
        const dp_curve *curve = curves->curves.items + i;
        if (!add_curve(&(builder){styling, goal, s, i, curve, dp_points_of(curves, curve)})) return false;
    }
    return dp_publish_strokes(styling->world->scene, curves, drawing);
}
