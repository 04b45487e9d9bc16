// Each row of pixels is crossed by 16 scan lines. Along each, the spans inside an outline are found by the nonzero rule
// and measured exactly, so ink that overlaps itself is counted once.
#include "export/fill.h"

#include "base/parallel.h"
#include "export/outline.h"

enum { LINES = 16, STEPS = 256, FULL = LINES * STEPS }; // scan lines down a pixel, and steps across it
enum { BAND_ROWS = 32, BAND_LINES = BAND_ROWS * LINES };
enum { BATCH = 512 }; // strokes whose outlines are held at once

// Rings that are filled together. Points are in steps and scan lines.
typedef struct shape {
    const v2 *points;
    const dp_ring *rings;
    size_t first_point, ring_count;
    float top, bottom;
} shape;

typedef struct outlined {
    dp_outline outline;
    DP_ARRAY(shape) shapes;
} outlined;

// An edge, from the scan line `first` of the band up to `end`.
typedef struct edge {
    int first, end, rises;
    float x, slope;
} edge;

typedef struct scanner {
    DP_ARRAY(edge) edges;
    DP_ARRAY(int32_t) crossings; // twice the step, plus 1 if the edge rises
    int32_t *changes;            // of the cover, from each pixel of a row to the next; zero between rows
    bool failed;
} scanner;

typedef struct filling {
    const dp_stroke *strokes;
    const dp_painting *painting;
    const dp_image *image;
    size_t count; // in this batch
    outlined batch[BATCH];
    scanner scanners[]; // one for each worker
} filling;

static bool reaches_image(const filling *f, const dp_stroke *stroke) {
    const dp_painting *at = f->painting;
    float top = (float)((-1 - at->y) / at->zoom), bottom = (float)((f->image->height + 1 - at->y) / at->zoom);
    bool above = true, below = true;
    for (size_t i = 0; i < stroke->count && (above || below); i++) {
        above &= stroke->xy[2 * i + 1] + stroke->width[i] < top - 1;
        below &= stroke->xy[2 * i + 1] - stroke->width[i] > bottom + 1;
    }
    return !above && !below;
}

static bool gather_shapes(outlined *stroke, const dp_painting *at) {
    const dp_outline *outline = &stroke->outline;
    v2 *points = outline->points.items;
    for (size_t first = 0, last = 0; last < outline->rings.count; last++) {
        if (!dp_ring_ends_fill(outline, last)) continue;
        shape added = {
            points, outline->rings.items + first, dp_ring_start(outline, first), last + 1 - first, INFINITY, -INFINITY};
        for (size_t i = added.first_point; i < outline->rings.items[last].end; i++) {
            points[i].x = (float)((points[i].x * at->zoom + at->x) * STEPS);
            points[i].y = (float)((points[i].y * at->zoom + at->y) * LINES - 0.5);
            added.top = dp_min(added.top, points[i].y), added.bottom = dp_max(added.bottom, points[i].y);
        }
        if (!dp_array_push(&stroke->shapes, added)) return false;
        first = last + 1;
    }
    return true;
}

static void outline_strokes(void *context, size_t begin, size_t end, int worker) {
    filling *f = context;
    for (size_t i = begin; i < end; i++) {
        outlined *stroke = f->batch + i;
        stroke->shapes.count = 0;
        if (reaches_image(f, f->strokes + i) &&
            !(dp_outline_stroke(&stroke->outline, f->strokes + i) && gather_shapes(stroke, f->painting)))
            f->scanners[worker].failed = true;
    }
}

// The first scan line at or below a height, held within a band.
static int line_at(float y, int top, int bottom) {
    float held = dp_clamp(y, (float)top, (float)bottom);
    int line = (int)held;
    return line + ((float)line < held) - top;
}

static bool find_edges(scanner *s, const shape *filled, int top, int bottom) {
    s->edges.count = 0;
    size_t start = filled->first_point;
    for (const dp_ring *ring = filled->rings; ring < filled->rings + filled->ring_count; start = ring++->end) {
        if (!dp_array_reserve(&s->edges, s->edges.count + ring->end - start)) return false;
        v2 from = filled->points[ring->end - 1];
        int from_line = line_at(from.y, top, bottom);
        for (size_t i = start; i < ring->end; i++) {
            v2 to = filled->points[i];
            int to_line = line_at(to.y, top, bottom), rises = to_line < from_line;
            if (to_line != from_line) {
                int first = rises ? to_line : from_line;
                float slope = (to.x - from.x) / (to.y - from.y);
                s->edges.items[s->edges.count++] = (edge){first, rises ? from_line : to_line, rises,
                                                          from.x + slope * ((float)(top + first) - from.y), slope};
            }
            from = to, from_line = to_line;
        }
    }
    return true;
}

// Lists the crossings of the scan lines from `first` up to `end`. Those of each then end at its place in `ends`.
static bool cross_lines(scanner *s, int first, int end, float right, int32_t *ends) {
    const edge *edges = s->edges.items;
    memset(ends + first, 0, (size_t)(end - first + 1) * sizeof *ends);
    for (size_t i = 0; i < s->edges.count; i++) ends[edges[i].first]++, ends[edges[i].end]--;
    int32_t total = 0;
    for (int line = first, crossed = 0; line < end; line++) crossed += ends[line], ends[line] = total, total += crossed;
    if (!dp_array_reserve(&s->crossings, total)) return false;
    for (size_t i = 0; i < s->edges.count; i++) {
        edge e = edges[i];
        for (int line = e.first; line < e.end; line++) {
            float x = dp_clamp(e.x + e.slope * (float)(line - e.first) + 0.5f, 0, right);
            s->crossings.items[ends[line]++] = 2 * (int32_t)x + e.rises;
        }
    }
    return true;
}

static int compare_crossings(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static void sort_crossings(int32_t *crossings, int count) {
    if (count > 96) return qsort(crossings, (size_t)count, sizeof *crossings, compare_crossings);
    for (int i = 1; i < count; i++) {
        int32_t moved = crossings[i];
        int k = i;
        for (; k > 0 && crossings[k - 1] > moved; k--) crossings[k] = crossings[k - 1];
        crossings[k] = moved;
    }
}

static void add_spans(int32_t *changes, const int32_t *crossings, int count) {
    for (int i = 0, winding = 0; i < count; i++) {
        int was_inside = winding != 0, step = crossings[i] >> 1, part = step % STEPS;
        winding += 2 * (crossings[i] & 1) - 1;
        int change = (winding != 0) - was_inside;
        changes[step / STEPS] += change * (STEPS - part), changes[step / STEPS + 1] += change * part;
    }
}

// Two channels at a time. `share` runs to 255.
static uint32_t mix(uint32_t below, uint32_t above, uint32_t share) {
    uint32_t mixed = 0;
    for (int shift = 0; shift <= 8; shift += 8) {
        uint32_t sum = (below >> shift & 0xff00ff) * (255 - share) + (above >> shift & 0xff00ff) * share + 0x800080;
        mixed |= ((sum + (sum >> 8 & 0xff00ff)) >> 8 & 0xff00ff) << shift;
    }
    return mixed;
}

static void ink_row(uint32_t *pixels, int width, int32_t *changes, int left, int right, const dp_ring *paint) {
    uint32_t color = 0xff000000u | paint->color[0] << 16 | paint->color[1] << 8 | paint->color[2];
    float scale = dp_min(paint->opacity, 1) * 255 / FULL;
    for (int x = left, cover = 0; x <= right; x++) {
        if (!cover && !changes[x]) continue;
        cover += changes[x], changes[x] = 0;
        if (x < width) pixels[x] = mix(pixels[x], color, (uint32_t)lrintf((float)cover * scale));
    }
}

static bool fill_shape(scanner *s, const shape *filled, const dp_image *image, int top_row, int rows) {
    int top = top_row * LINES, bottom = top + rows * LINES;
    int first = line_at(filled->top, top, bottom), end = line_at(filled->bottom, top, bottom);
    int32_t ends[BAND_LINES + 1], start = 0;
    if (first >= end) return true;
    if (!find_edges(s, filled, top, bottom) || !cross_lines(s, first, end, (float)(image->width * STEPS), ends))
        return false;
    for (int line = first; line < end;) {
        int row = line / LINES, left = INT32_MAX, right = 0;
        for (; line < end && line / LINES == row; start = ends[line++]) {
            int count = ends[line] - start;
            if (!count) continue;
            int32_t *crossings = s->crossings.items + start;
            sort_crossings(crossings, count);
            add_spans(s->changes, crossings, count);
            if (crossings[0] < left) left = crossings[0];
            if (crossings[count - 1] > right) right = crossings[count - 1];
        }
        ink_row(image->pixels + (size_t)(top_row + row) * (size_t)image->width, image->width, s->changes,
                left / (2 * STEPS), right / (2 * STEPS) + 1, filled->rings);
    }
    return true;
}

static void fill_band(void *context, size_t begin, size_t end, int worker) {
    filling *f = context;
    scanner s = f->scanners[worker]; // a copy, since neighbours share a line of the cache
    if (!s.changes) s.changes = calloc((size_t)f->image->width + 2, sizeof *s.changes);
    s.failed |= !s.changes;
    for (const outlined *stroke = f->batch; stroke < f->batch + f->count; stroke++)
        for (size_t i = 0; i < stroke->shapes.count && !s.failed; i++)
            s.failed = !fill_shape(&s, stroke->shapes.items + i, f->image, (int)begin, (int)(end - begin));
    f->scanners[worker] = s;
}

bool dp_fill_strokes(const dp_stroke *strokes, size_t count, const dp_painting *painting, const dp_image *image) {
    int threads = dp_thread_count(painting->threads);
    filling *f = calloc(1, sizeof *f + (size_t)threads * sizeof(scanner));
    if (!f) return false;
    f->painting = painting, f->image = image;
    for (size_t done = 0; done < count; done += f->count) {
        f->strokes = strokes + done, f->count = count - done < BATCH ? count - done : BATCH;
        dp_parallel_for(threads, f->count, 1, outline_strokes, f);
        dp_parallel_for(threads, (size_t)image->height, BAND_ROWS, fill_band, f);
    }
    bool failed = false;
    for (scanner *s = f->scanners; s < f->scanners + threads; s++)
        failed |= s->failed, dp_array_free(&s->edges), dp_array_free(&s->crossings), free(s->changes);
    for (outlined *stroke = f->batch; stroke < f->batch + BATCH; stroke++)
        dp_outline_free(&stroke->outline), dp_array_free(&stroke->shapes);
    free(f);
    return !failed;
}
