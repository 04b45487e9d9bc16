#include "draw/plate_marks.h"

#include "draw/hatch.h"
#include "export/paint.h"

#include <string.h>

// In ems.
static const float THIN = 0.055f, THICK = 0.16f, HATCH_WIDTH = 0.04f, HATCH_SPACING = 0.36f;
enum { MAX_OTHER_MARKS = 16, MAX_CAPTIONS = 4, CIRCLE_SIDES = 48 };

typedef struct marker {
    const dp_plate_page *page;
    float em;
    dp_pool *pool;
    dp_sheet *sheet;
    dp_mark *marks;
    dp_caption *captions;
} marker;

static void add_mark(marker *m, float width, size_t count, const v2 *points) {
    float *xy = dp_pool_new(m->pool, float, 2 * count);
    if (!xy) return;
    memcpy(xy, points, count * sizeof *points);
    m->marks[m->sheet->mark_count++] = (dp_mark){DP_MARK_LABELS, width * m->em, count, xy};
}

static void add_caption(marker *m, const char *text, v2 place, int align) {
    m->captions[m->sheet->caption_count++] = (dp_caption){DP_MARK_LABELS, text, place.x, place.y, align};
}

static dp_page_map map_of(const dp_plate_view *view, double scale) {
    v2 center = {(float)view->corner[0] + (float)view->size[0] / 2, (float)view->corner[1] + (float)view->size[1] / 2};
    return (dp_page_map){view->middle, d3_scale(view->axes.right, scale), d3_scale(view->axes.up, -scale), center};
}

static void add_hatching(marker *m, const dp_paths *lines) {
    float *xy = dp_pool_new(m->pool, float, 2 * lines->points.count);
    if (!xy || lines->points.count == 0) return;
    memcpy(xy, lines->points.items, lines->points.count * sizeof(v2));
    for (const dp_path *line = lines->paths.items; line < lines->paths.items + lines->paths.count; line++)
        m->marks[m->sheet->mark_count++] =
            (dp_mark){DP_MARK_HATCHING, HATCH_WIDTH * m->em, line->count, xy + 2 * line->first};
}

// A thick stroke where the plane leaves the view on either side, and an arrow the way that the section is seen.
static void add_trace(marker *m, const dp_plate_view *view, double scale, const double *plane) {
    d3 normal = d3_unit(d3_load(plane));
    v2 across = {(float)d3_dot(normal, view->axes.right), (float)-d3_dot(normal, view->axes.up)};
    double distance = plane[3] / d3_length(d3_load(plane)) - d3_dot(normal, view->middle);
    v2 offset = v2_scale(across, (float)(distance * scale)), center = map_of(view, scale).center;
    v2 half = {(float)(view->span[0] * scale / 2), (float)(view->span[1] * scale / 2)};
    float em = m->em;
    for (int way = -1; way <= 1; way += 2) {
        v2 along = v2_scale((v2){across.y, -across.x}, (float)way);
        float reach = dp_min(fabsf(along.x) > 1e-4f ? (copysignf(half.x, along.x) - offset.x) / along.x : INFINITY,
                             fabsf(along.y) > 1e-4f ? (copysignf(half.y, along.y) - offset.y) / along.y : INFINITY);
        v2 edge = v2_step(v2_add(center, offset), along, reach), tip = v2_step(edge, along, 0.9f * em);
        v2 barbs = v2_step(tip, across, 0.5f * em), letter = v2_step(tip, across, 1.7f * em);
        add_mark(m, THICK, 2, (v2[]){v2_step(edge, along, 0.3f * em), v2_step(edge, along, 1.3f * em)});
        add_mark(m, THIN, 2, (v2[]){tip, v2_step(tip, across, 1.1f * em)});
        add_mark(m, THIN, 3, (v2[]){v2_step(barbs, along, 0.16f * em), tip, v2_step(barbs, along, -0.16f * em)});
        add_caption(m, "A", (v2){letter.x, letter.y + DP_CAP_HEIGHT * em / 2}, DP_ALIGN_CENTER);
    }
}

static void add_circle(marker *m, v2 center, float radius) {
    v2 points[CIRCLE_SIDES + 1];
    for (int i = 0; i <= CIRCLE_SIDES; i++) {
        float angle = 2 * (float)M_PI * (float)(i % CIRCLE_SIDES) / CIRCLE_SIDES;
        points[i] = v2_step(center, (v2){cosf(angle), sinf(angle)}, radius);
    }
    add_mark(m, THIN, DP_COUNT_OF(points), points);
}

// A cone with its narrow end to the left, and the view of that end where the projection puts a view from the left.
static void add_symbol(marker *m) {
    bool first = m->page->layout == DP_LAYOUT_FIRST_ANGLE;
    float radius = 0.75f * m->em, right = (float)((1 - DP_MARGIN) * m->page->size[0]);
    float baseline = dp_footer_baseline(m->sheet), y = baseline - DP_CAP_HEIGHT * m->em / 2;
    float cone = right - (first ? 3.6f : 1) * radius, end = right - (first ? 1 : 3.6f) * radius;
    v2 side[] = {{cone - radius, y - radius / 2},
                 {cone + radius, y - radius},
                 {cone + radius, y + radius},
                 {cone - radius, y + radius / 2},
                 {cone - radius, y - radius / 2}};
    add_mark(m, THIN, DP_COUNT_OF(side), side);
    add_circle(m, (v2){end, y}, radius);
    add_circle(m, (v2){end, y}, radius / 2);
    add_caption(m, first ? "first angle" : "third angle", (v2){right - 5.4f * radius, baseline}, DP_ALIGN_RIGHT);
}

// In the top margin.
static void add_title(marker *m, const char *title) {
    size_t size = strlen(title) + 1;
    char *copy = dp_pool_new(m->pool, char, size);
    v2 place = {(float)(DP_MARGIN * m->page->size[0]), (float)(DP_MARGIN * m->page->size[1]) - 0.5f * m->em};
    if (copy && *title) add_caption(m, memcpy(copy, title, size), place, DP_ALIGN_LEFT);
}

bool dp_mark_plate(const dp_plate_page *page, double scale, const dp_scene *scene, const double *plane,
                   const char *title, dp_pool *pool, dp_sheet *sheet) {
    marker m = {.page = page, .em = (float)page->em, .pool = pool, .sheet = sheet};
    const dp_plate_view *section = &page->views[DP_SIDE_SECTION];
    dp_page_map map = map_of(section, scale);
    dp_paths lines = {0};
    bool hatched = !section->placed || dp_hatch_section(scene, plane, &map, HATCH_SPACING * m.em, &lines);
    sheet->marks = m.marks = dp_pool_new(pool, dp_mark, lines.paths.count + MAX_OTHER_MARKS);
    sheet->captions = m.captions = dp_pool_new(pool, dp_caption, MAX_CAPTIONS);
    if (hatched && !pool->failed) {
        add_title(&m, title);
        add_hatching(&m, &lines);
        for (const dp_plate_view *view = page->views; view < page->views + DP_SIDE_COUNT; view++)
            if (view->marked) add_trace(&m, view, scale, plane);
        if (page->layout != DP_LAYOUT_FIND) add_symbol(&m);
    }
    dp_paths_free(&lines);
    return hatched && !pool->failed;
}
