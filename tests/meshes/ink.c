#include "meshes/ink.h"

#include "unit.h"

const char *const VIEWS[VIEW_COUNT] = {
    "view=30,20", "view=30,20 ortho=on", "view=-125,-35",      "view=iso ortho=on", "view=front", "view=front ortho=on",
    "view=top",   "view=top ortho=on",   "view=left ortho=on", "view=45,0 ortho=on"};

// Merging takes lines within 1.2 pixels as one, and fairing may move them a little more.
static const double SAME_PLACE = 2;

typedef struct ink_sample {
    v2 xy, direction;
    float length;
    size_t number; // neighbours along a line have neighbouring numbers
} sample;

static void add_sample(ink *to, v2 from, v2 until) {
    sample s = {v2_lerp(from, until, 0.5f), v2_unit(v2_sub(until, from)), v2_distance(from, until), to->samples.count};
    require(dp_array_push(&to->samples, s), "out of memory");
}

static v2 point_of(const dp_stroke *stroke, size_t i) {
    return (v2){stroke->xy[2 * i], stroke->xy[2 * i + 1]};
}

ink ink_of(const dp_drawing *drawing, bool visible) {
    ink out = {0};
    for (size_t s = 0; s < drawing->stroke_count; s++)
        for (size_t i = 1; drawing->strokes[s].visible == visible && i < drawing->strokes[s].count; i++) {
            v2 a = point_of(drawing->strokes + s, i - 1), b = point_of(drawing->strokes + s, i);
            for (int k = 0, steps = (int)ceilf(v2_distance(a, b)); k < steps; k++)
                add_sample(&out, v2_lerp(a, b, (float)k / (float)steps), v2_lerp(a, b, (float)(k + 1) / (float)steps));
        }
    size_t kept = 0; // strokes run a little off the page
    for (size_t i = 0; i < out.samples.count; i++) {
        v2 xy = out.samples.items[i].xy;
        if (xy.x > 0 && xy.y > 0 && xy.x < (float)drawing->width && xy.y < (float)drawing->height)
            out.samples.items[kept++] = out.samples.items[i];
    }
    out.samples.count = kept;
    return out;
}

// x and y in pixels, and depth.
static d3 project(const dp_drawing *page, d3 point) {
    const dp_camera *c = &page->camera;
    d3 forward = d3_unit(d3_sub(d3_load(c->target), d3_load(c->eye))), offset = d3_sub(point, d3_load(c->eye));
    d3 right = d3_unit(d3_cross(forward, d3_load(c->up))), down = d3_cross(forward, right);
    double depth = d3_dot(offset, forward);
    double scale = page->height / (c->ortho_height > 0 ? c->ortho_height : 2 * tan(dp_radians(c->fov) / 2) * depth);
    return (d3){page->width / 2.0 + scale * d3_dot(offset, right), page->height / 2.0 + scale * d3_dot(offset, down),
                depth};
}

static void add_halves(ink *to, const dp_drawing *page, d3 start, d3 end, point_test *is_drawn, const void *context,
                       int levels) {
    d3 a = project(page, start), b = project(page, end), middle = d3_lerp(start, end, 0.5);
    bool ahead = a.z > 0 && b.z > 0;
    bool off_page =
        fmax(a.x, b.x) < 0 || fmin(a.x, b.x) > page->width || fmax(a.y, b.y) < 0 || fmin(a.y, b.y) > page->height;
    if (!levels || (ahead ? off_page : a.z <= 0 && b.z <= 0)) return;
    if (!ahead || hypot(a.x - b.x, a.y - b.y) > 1) {
        add_halves(to, page, start, middle, is_drawn, context, levels - 1);
        add_halves(to, page, middle, end, is_drawn, context, levels - 1);
    } else if (!is_drawn || is_drawn(context, &page->camera, middle)) {
        add_sample(to, (v2){(float)a.x, (float)a.y}, (v2){(float)b.x, (float)b.y});
    }
}

void add_edge(ink *to, const dp_drawing *page, d3 start, d3 end, point_test *is_drawn, const void *context) {
    add_halves(to, page, start, end, is_drawn, context, 40);
}

// Samples in the order of a slanted sweep, which no edge of a square-on view runs along.
static double sweep_of(const sample *s) {
    return 0.8 * s->xy.x + 0.6 * s->xy.y;
}

static int compare_samples(const void *a, const void *b) {
    return (sweep_of(a) > sweep_of(b)) - (sweep_of(a) < sweep_of(b));
}

typedef bool pair_test(const sample *a, const sample *b);

static double length_without(const ink *a, const ink *b, double reach, pair_test *counts) {
    if (a->samples.count) qsort(a->samples.items, a->samples.count, sizeof(sample), compare_samples);
    if (b->samples.count) qsort(b->samples.items, b->samples.count, sizeof(sample), compare_samples);
    const sample *others = b->samples.items;
    double length = 0;
    for (size_t i = 0, first = 0; i < a->samples.count; i++) {
        const sample *s = a->samples.items + i;
        bool found = false;
        while (first < b->samples.count && sweep_of(others + first) < sweep_of(s) - reach) first++;
        for (size_t j = first; !found && j < b->samples.count && sweep_of(others + j) <= sweep_of(s) + reach; j++)
            found = v2_distance(s->xy, others[j].xy) <= reach && (!counts || counts(s, others + j));
        length += found ? 0 : s->length;
    }
    return length;
}

double ink_apart(const ink *a, const ink *b, double reach) {
    return length_without(a, b, reach, NULL);
}

static bool runs_along(const sample *a, const sample *b) {
    return (a->number > b->number + 4 || b->number > a->number + 4) &&
           fabsf(v2_dot(a->direction, b->direction)) > 0.95f &&
           fabsf(v2_dot(v2_sub(a->xy, b->xy), a->direction)) <= 0.5f;
}

double ink_doubled(const ink *a) {
    return ink_length(a) - length_without(a, a, 1, runs_along);
}

double ink_length(const ink *a) {
    double length = 0;
    for (size_t i = 0; i < a->samples.count; i++) length += a->samples.items[i].length;
    return length;
}

void ink_free(ink *a) {
    dp_array_free(&a->samples);
}

// With DRYPOINT_TEST_PICTURE set to a path, the drawing that fails is saved there.
static bool shown_unless(bool passed, const dp_drawing *drawing) {
    const char *path = getenv("DRYPOINT_TEST_PICTURE");
    if (!passed && path) dp_drawing_save(drawing, path, NULL);
    return passed;
}

void assert_inks(dp_drawing *drawing, ink *expected, double slack, const char *label) {
    assert_sound(drawing);
    ink drawn = ink_of(drawing, true);
    double missing = ink_apart(expected, &drawn, SAME_PLACE), stray = ink_apart(&drawn, expected, SAME_PLACE);
    double doubled = ink_doubled(&drawn), total = ink_length(&drawn);
    require(shown_unless(missing <= slack && stray <= slack && doubled <= slack + 0.02 * total, drawing),
            "%s: of %.0f px, %.1f are missing, %.1f stray and %.1f doubled", label, total, missing, stray, doubled);
    ink_free(&drawn), ink_free(expected), dp_drawing_free(drawing);
}

static double inked_area(const dp_drawing *drawing) {
    double area = 0;
    for (const dp_stroke *s = drawing->strokes; s < drawing->strokes + drawing->stroke_count; s++)
        for (size_t i = 1; i < s->count; i++)
            area += v2_distance(point_of(s, i - 1), point_of(s, i)) * (s->width[i - 1] + s->width[i]) / 2;
    return area;
}

void assert_alike(dp_drawing *a, dp_drawing *b, double share, const char *label) {
    assert_sound(b);
    double total = page_length(a, ANY_LINE), apart = 0, weight = inked_area(b) / inked_area(a);
    for (int visible = 0; visible < 2; visible++) {
        ink first = ink_of(a, visible), second = ink_of(b, visible);
        apart += ink_apart(&first, &second, SAME_PLACE) + ink_apart(&second, &first, SAME_PLACE);
        ink_free(&first), ink_free(&second);
    }
    require(shown_unless(apart <= share * total && fabs(weight - 1) <= share + 0.02, b),
            "%s: %.1f of %.0f px differ, and the ink weighs %.3f as much", label, apart, total, weight);
    dp_drawing_free(a), dp_drawing_free(b);
}

void assert_sound(const dp_drawing *drawing) {
    for (size_t number = 0; number < drawing->stroke_count; number++) {
        const dp_stroke *s = drawing->strokes + number;
        require(s->count >= 2, "stroke %zu has %zu points", number, s->count);
        for (size_t i = 0; i < s->count; i++) {
            v2 xy = point_of(s, i);
            require(isfinite(d3_length(d3_load(s->xyz + 3 * i)) + s->width[i] + s->opacity[i] + s->u[i]) &&
                        xy.x > -16 && xy.y > -16 && xy.x < (float)drawing->width + 16 &&
                        xy.y < (float)drawing->height + 16,
                    "stroke %zu has a point that is not finite or is far off the page, at %g, %g", number, xy.x, xy.y);
        }
    }
}

void ink_add(ink *to, const ink *more) {
    for (size_t i = 0, first = to->samples.count; i < more->samples.count; i++) {
        require(dp_array_push(&to->samples, more->samples.items[i]), "out of memory");
        to->samples.items[first + i].number += first;
    }
}
