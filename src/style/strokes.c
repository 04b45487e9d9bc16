#include "style/strokes.h"

#include "lines/families.h"
#include "style/pen.h"

#include <string.h>

// In dots.
static const float PERIOD = 20, DASH_PERIOD = 10;
static const float PAGE_TOLERANCE = 0.04f, DEPTH_TOLERANCE = 2;
static const float DASH = 0.62f;
enum { LEAST_STROKE_POINTS = 12 };

static const uint8_t PAPER[3] = {255, 255, 255}, TONED_PAPER[3] = {196, 186, 168};

typedef struct styler {
    const dp_world *world;
    const dp_view *view;
    const dp_request *request;
    struct dp_drawing_storage *storage;
} styler;

// Douglas and Peucker: keeps the points without which position, width or depth would be off.
static void keep_needed(const styler *s, const dp_point *points, size_t first, size_t last) {
    const float *arcs = s->storage->arcs.items, *widths = s->storage->widths.items;
    while (last - first > 1) {
        float worst = 1, per_arc = 1 / dp_max(arcs[last] - arcs[first], 1e-6f),
              depth_unit = 1 / (DEPTH_TOLERANCE * dp_dot_size(s->view, points[first].xyz));
        size_t split = 0;
        for (size_t i = first + 1; i < last; i++) {
            float t = (arcs[i] - arcs[first]) * per_arc,
                  width_error = (widths[i] - dp_lerp(widths[first], widths[last], t)) / PAGE_TOLERANCE;
            v2 page_error =
                v2_scale(v2_sub(points[i].xy, v2_lerp(points[first].xy, points[last].xy, t)), 1 / PAGE_TOLERANCE);
            float depth_error =
                v3_dot(v3_sub(points[i].xyz, v3_lerp(points[first].xyz, points[last].xyz, t)), s->view->forward) *
                depth_unit;
            float error =
                dp_max(v2_dot(page_error, page_error), dp_max(width_error * width_error, depth_error * depth_error));
            if (error > worst) worst = error, split = i;
        }
        if (!split) return;
        s->storage->kept.items[split] = true;
        // Recursing into the shorter side bounds the depth of the stack.
        if (split - first < last - split)
            keep_needed(s, points, first, split), first = split;
        else
            keep_needed(s, points, split, last), last = split;
    }
}

// What a stroke says of itself.
static uint32_t kind_of(const dp_request *request, const dp_point *point) {
    return point->type == DP_LINE_CONTOUR && request->contours_as_ridges ? DP_LINE_APPARENT_RIDGE : point->type;
}

// The bend of most of the points. A contour that stands for an apparent ridge is a ridge.
static dp_bend bend_of(dp_line_type type, const dp_point *points, size_t count) {
    size_t valleys = 0;
    for (size_t i = 0; i < count; i++) valleys += points[i].bend == DP_BEND_VALLEY;
    return !dp_family_of(type)->labelled ? DP_BEND_NONE : 2 * valleys > count ? DP_BEND_VALLEY : DP_BEND_RIDGE;
}

static void add_stroke(const styler *s, const dp_curve *curve, const dp_point *points, size_t begin, size_t last,
                       dp_line_type type) {
    struct dp_drawing_storage *storage = s->storage;
    const float *arcs = storage->arcs.items;
    memset(storage->kept.items + begin, 0, (last - begin) * sizeof(bool));
    storage->kept.items[begin] = storage->kept.items[last] = true;
    keep_needed(s, points, begin, last);

    // A loop holds whole periods, and a dashed line ends on a dash.
    float periods = curve->length / (curve->visible ? PERIOD : DASH_PERIOD);
    if (curve->closed) periods = dp_max(roundf(periods), 1);
    if (!curve->closed && !curve->visible) periods = dp_max(roundf(periods - DASH), 0) + DASH;
    size_t first = storage->width.count, at = first;
    for (size_t i = begin; i <= last; i++) {
        if (!storage->kept.items[i]) continue;
        storage->xy.items[2 * at] = points[i].xy.x * s->view->dot_pixels,
                              storage->xy.items[2 * at + 1] = points[i].xy.y * s->view->dot_pixels;
        d3_store(storage->xyz.items + 3 * at, dp_world_to_scene(s->world, points[i].xyz));
        storage->width.items[at] = storage->widths.items[i] * s->view->dot_pixels;
        storage->opacity.items[at] = 1;
        storage->u.items[at++] = periods * arcs[i] / arcs[curve->count - 1];
    }
    storage->width.count = at;
    uint8_t shade = dp_family_of(type)->highlight ? 255 : 0;
    storage->strokes.items[storage->strokes.count] =
        (dp_stroke){.id = storage->strokes.count,
                    .type = type,
                    .bend = bend_of(type, points + begin, last + 1 - begin),
                    .object = storage->names.items + storage->name_places.items[curve->object],
                    .visible = curve->visible,
                    .closed = curve->closed && last + 1 - begin == curve->count,
                    .color = {shade, shade, shade},
                    .dash = curve->visible ? 1 : DASH,
                    .count = at - first,
                    .xy = storage->xy.items + 2 * first,
                    .xyz = storage->xyz.items + 3 * first,
                    .width = storage->width.items + first,
                    .opacity = storage->opacity.items + first,
                    .u = storage->u.items + first};
    storage->strokes.count++;
}

static size_t kind_end(const dp_request *request, const dp_curve *curve, const dp_point *points, size_t at) {
    uint32_t kind = kind_of(request, points + at);
    while (at + 1 < curve->count && kind_of(request, points + at) == kind) at++;
    return at;
}

// A curve that changes family becomes strokes that meet end to end. A short stretch goes with its neighbour.
static void add_curve(const styler *s, const dp_curve *curve, const dp_point *points) {
    float *arcs = s->storage->arcs.items;
    arcs[0] = 0;
    for (size_t i = 1; i < curve->count; i++) arcs[i] = arcs[i - 1] + v2_distance(points[i - 1].xy, points[i].xy);
    dp_pen_widths(s->request, curve, points, s->storage->widths.items);

    size_t begin = 0, longest = 0;
    uint32_t kind = curve->type;
    for (size_t at = 0, end; at + 1 < curve->count; at = end) {
        end = kind_end(s->request, curve, points, at);
        if (longest >= LEAST_STROKE_POINTS && end - at >= LEAST_STROKE_POINTS &&
            kind_of(s->request, points + at) != kind) {
            add_stroke(s, curve, points, begin, at, kind);
            begin = at, longest = 0;
        }
        if (end - at > longest) longest = end - at, kind = kind_of(s->request, points + at);
    }
    add_stroke(s, curve, points, begin, curve->count - 1, kind);
}

static bool copy_names(const dp_scene *scene, struct dp_drawing_storage *storage) {
    if (!dp_array_resize(&storage->name_places, scene->objects.count)) return false;
    storage->names.count = 0;
    for (size_t i = 0; i < scene->objects.count; i++) {
        size_t place = storage->name_places.items[i] = storage->names.count,
               size = strlen(scene->objects.items[i].name) + 1;
        if (!dp_array_resize(&storage->names, place + size)) return false;
        memcpy(storage->names.items + place, scene->objects.items[i].name, size);
    }
    return true;
}

// With room for every point from the start, strokes can point into the arrays as they are filled.
static bool make_room(struct dp_drawing_storage *storage, const dp_curves *curves) {
    size_t splits = curves->points.count / LEAST_STROKE_POINTS, points = curves->points.count + splits, longest = 0;
    for (size_t i = 0; i < curves->curves.count; i++)
        longest = curves->curves.items[i].count > longest ? curves->curves.items[i].count : longest;
    storage->strokes.count = storage->width.count = 0;
    return dp_array_reserve(&storage->strokes, curves->curves.count + splits) &&
           dp_array_reserve(&storage->xy, 2 * points) && dp_array_reserve(&storage->xyz, 3 * points) &&
           dp_array_reserve(&storage->width, points) && dp_array_reserve(&storage->opacity, points) &&
           dp_array_reserve(&storage->u, points) && dp_array_reserve(&storage->widths, longest) &&
           dp_array_reserve(&storage->arcs, longest) && dp_array_reserve(&storage->kept, longest);
}

bool dp_make_strokes(const dp_curves *curves, const dp_world *world, const dp_view *view, const dp_request *request,
                     dp_drawing *drawing) {
    styler s = {world, view, request, drawing->storage};
    if (!make_room(s.storage, curves) || !copy_names(world->scene, s.storage)) return false;
    bool toned = false;
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++)
        toned |= dp_wants(request, type) && dp_family_of(type)->highlight;
    memcpy(drawing->ground, toned ? TONED_PAPER : PAPER, sizeof drawing->ground);
    for (size_t i = 0; i < curves->curves.count; i++)
        add_curve(&s, curves->curves.items + i, dp_points_of(curves, curves->curves.items + i));
    drawing->strokes = s.storage->strokes.items, drawing->stroke_count = s.storage->strokes.count;
    return true;
}

void dp_drawing_free(dp_drawing *drawing) {
    struct dp_drawing_storage *storage = drawing->storage;
    if (storage) {
        dp_array_free(&storage->strokes), dp_array_free(&storage->xy), dp_array_free(&storage->xyz),
            dp_array_free(&storage->width);
        dp_array_free(&storage->opacity), dp_array_free(&storage->u), dp_array_free(&storage->names),
            dp_array_free(&storage->underlay);
        dp_array_free(&storage->name_places), dp_array_free(&storage->widths), dp_array_free(&storage->arcs),
            dp_array_free(&storage->kept);
    }
    free(storage);
    *drawing = (dp_drawing){0};
}
