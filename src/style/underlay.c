// A scan finds each pixel's triangle. Then each placement is shaded by the kernels that find its lines.
#include "style/underlay.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "curves/scan.h"
#include "kernels/facing.h"

#include <string.h>

enum { BAND_PIXELS = 1 << 21 }; // bounds the memory for hits
enum { EDGE_RAYS = 16 };
static const uint32_t NOTHING = UINT32_MAX;

typedef struct painter {
    dp_observer observer;
    const dp_request *request;
    dp_band *scans;   // one for each thread
    size_t first_row; // of the band
    uint32_t *pixels; // of the band
    dp_hit *hits;
    const uint32_t *chosen; // the pixels of one placement
    const dp_pass_data *data;
    float curvature_unit;
} painter;

dp_ray dp_ray_through(const dp_view *view, v2 place) {
    // The world lies within 1 of its origin, so a ray can start that near to it, where precision is best.
    float start = view->ortho ? view->shift.z - 1 : dp_max(view->shift.z - 1, 0);
    v3 aside = dp_unproject(view, place);
    v3 direction = view->ortho ? view->forward : v3_add(view->forward, aside);
    dp_ray ray = {v3_step(view->ortho ? v3_add(view->eye, aside) : view->eye, direction, start), direction, 0,
                  INFINITY};
    return dp_ray_in_view(view, ray);
}

// Through a place within a pixel, from 0 to 1 across it and down it.
static dp_ray ray_through(const painter *p, size_t pixel, v2 place) {
    const dp_view *view = p->observer.view;
    size_t width = (size_t)p->request->options->width, column = pixel % width, row = pixel / width;
    return dp_ray_through(view, v2_scale(v2_add((v2){(float)column, (float)row}, place), 1 / view->dot_pixels));
}

static void list_hits(const painter *p, const dp_band *band, int row, dp_hit *hits) {
    dp_hit last = {.placement = NOTHING};
    dp_aim aim;
    d3 edges[3] = {0};
    for (int x = 0; x < band->width; x++) {
        size_t i = (size_t)row * band->width + x;
        hits[x].placement = NOTHING;
        if (band->nearness[i] == -INFINITY) continue;
        bool moved = last.placement == NOTHING || band->placements[i] != last.placement;
        if (moved) aim = dp_aim_at(p->observer.world, p->observer.view, band->placements[i]);
        if (moved || band->triangles[i] != last.triangle) dp_triangle_edges(&aim, band->triangles[i], edges);
        d3 pixel = {x, band->top + row, 1};
        double u = fabs(d3_dot(edges[1], pixel)), v = fabs(d3_dot(edges[2], pixel));
        double scale = 1 / (fabs(d3_dot(edges[0], pixel)) + u + v + 1e-300);
        hits[x] = last = (dp_hit){0, band->placements[i], band->triangles[i], (float)(u * scale), (float)(v * scale)};
    }
}

static void scan_rows(void *context, size_t begin, size_t end, int worker) {
    const painter *p = context;
    dp_band band = p->scans[worker];
    band.top = (int)(p->first_row + begin), band.rows = (int)(end - begin);
    dp_scan_band(p->observer.world, p->observer.view, &band);
    for (int row = 0; row < band.rows; row++) list_hits(p, &band, row, p->hits + (begin + row) * band.width);
}

static float blend(const painter *p, const dp_hit *hit, const float *values) {
    const uint32_t *corners = p->data->surface.triangles + 3 * (size_t)hit->triangle;
    return values[corners[0]] * (1 - hit->u - hit->v) + values[corners[1]] * hit->u + values[corners[2]] * hit->v;
}

// From behind, normals and curvatures have the other sign.
static bool is_back(const painter *p, const dp_hit *hit) {
    return !faces_eye(&p->data->surface, &p->data->view, hit->triangle);
}

// Kept light, so that black ink shows on the darkest of it.
static v3 shading_color(const painter *p, const dp_hit *hit) {
    float shade = blend(p, hit, p->data->value);
    dp_shading shading = p->request->options->shading;
    if (shading == DP_SHADING_DIFFUSE || shading == DP_SHADING_ENHANCED)
        shade = fabsf(shade) * (shading == DP_SHADING_ENHANCED ? 0.8f : 1);
    if ((shading == DP_SHADING_EXAGGERATED || shading == DP_SHADING_MEAN_CURVATURE) && is_back(p, hit))
        shade = 1 - shade;
    float gray = dp_lerp(0.22f, 0.95f, dp_clamp(shade, 0, 1));
    return (v3){gray, gray, gray};
}

// Mean curvature: red where convex, blue where concave.
static v3 curvature_color(const painter *p, const dp_hit *hit) {
    float bend = (blend(p, hit, p->data->surface.k1) + blend(p, hit, p->data->surface.k2)) * p->curvature_unit;
    if (is_back(p, hit)) bend = -bend;
    return v3_lerp((v3){0.95f, 0.94f, 0.92f}, bend > 0 ? (v3){0.8f, 0.2f, 0.12f} : (v3){0.14f, 0.38f, 0.75f},
                   fabsf(bend) / sqrtf(1 + bend * bend));
}

static uint32_t pack(uint32_t red, uint32_t green, uint32_t blue) {
    return 0xff000000u | red << 16 | green << 8 | blue;
}

static void paint_chosen(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const painter *p = context;
    for (size_t i = begin; i < end; i++) {
        const dp_hit *hit = p->hits + p->chosen[i];
        v3 color = v3_scale(p->request->options->underlay == DP_UNDERLAY_SHADING ? shading_color(p, hit)
                                                                                 : curvature_color(p, hit),
                            255);
        p->pixels[p->chosen[i]] = pack(lrintf(color.x), lrintf(color.y), lrintf(color.z));
    }
}

static void shade(dp_workspace *workspace, dp_shading shading) {
    dp_pass_data *data = &workspace->data;
    for (data->lighting = -1; data->lighting < data->lamp_count;
         data->lighting = dp_next_lighting(data, data->lighting)) {
        dp_run_everywhere(workspace->surface, workspace->workers, dp_shading_pass(shading), data);
        dp_run_everywhere(workspace->surface, workspace->workers, DP_PASS_blend_lighting, data);
    }
}

static bool paint_band(painter *p, dp_extractor *extractor, size_t rows, uint32_t *starts, uint32_t *sorted) {
    const dp_world *world = extractor->world;
    dp_workspace *workspace = extractor->workspaces.items;
    size_t count = rows * (size_t)p->scans->width;
    dp_parallel_for(workspace->workers.threads, rows, (size_t)p->scans->rows, scan_rows, p);
    uint32_t *cursors = starts + 1;
    memset(starts, 0, (world->placements.count + 2) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        if (p->hits[i].placement != NOTHING) cursors[p->hits[i].placement]++;
    dp_sizes_to_starts(cursors, world->placements.count);
    for (size_t i = 0; i < count; i++)
        if (p->hits[i].placement != NOTHING) sorted[cursors[p->hits[i].placement]++] = i;

    for (size_t i = 0; i < world->placements.count; i++) {
        if (starts[i] == starts[i + 1]) continue;
        if (!dp_extractor_aim(extractor, workspace, i, p->request, p->observer.view)) return false;
        if (p->request->options->underlay == DP_UNDERLAY_SHADING) shade(workspace, p->request->options->shading);
        p->chosen = sorted + starts[i], p->data = &workspace->data;
        p->curvature_unit = DP_CURVATURE_UNIT * p->request->feature_scale / world->placements.items[i].scale;
        dp_parallel_for(workspace->workers.threads, starts[i + 1] - starts[i], 1 << 14, paint_chosen, p);
    }
    return true;
}

// The colour times the share of the pixel that the model covers. No two rays share a row or a column.
static uint32_t cover(const painter *p, size_t pixel, uint32_t color) {
    uint32_t hits = 0, covered = 0;
    for (int i = 0; i < EDGE_RAYS; i++) {
        v2 place = v2_scale((v2){(float)i + 0.5f, (float)(7 * i % EDGE_RAYS) + 0.5f}, 1.0f / EDGE_RAYS);
        hits += dp_ray_is_blocked(p->observer.rays, ray_through(p, pixel, place));
    }
    for (int shift = 0; shift < 32; shift += 8) covered |= (color >> shift & 255) * hits / EDGE_RAYS << shift;
    return covered;
}

// Antialiases the pixels on either side of the silhouette. Those outside it borrow a neighbour's colour.
static bool soften_silhouette(const painter *p, uint32_t *pixels) {
    size_t width = (size_t)p->request->options->width, height = (size_t)p->request->options->height;
    DP_ARRAY(uint64_t) softened = {0}; // pairs of a pixel and its colour
    bool ok = true;
    for (size_t y = 0, i = 0; y < height; y++)
        for (size_t x = 0; x < width; x++, i++) {
            size_t around[] = {i - (x > 0), i + (x + 1 < width), y > 0 ? i - width : i, y + 1 < height ? i + width : i};
            size_t k = 0;
            while (k < 4 && !pixels[around[k]] == !pixels[i]) k++;
            if (k < 4) ok = ok && dp_array_push(&softened, dp_pair(i, cover(p, i, pixels[i] | pixels[around[k]])));
        }
    for (size_t i = 0; i < softened.count; i++)
        pixels[dp_pair_key(softened.items[i])] = dp_pair_value(softened.items[i]);
    dp_array_free(&softened);
    return ok;
}

bool dp_paint_underlay(dp_extractor *extractor, dp_observer observer, const dp_request *request, uint32_t *pixels) {
    size_t width = (size_t)request->options->width, height = (size_t)request->options->height;
    size_t rows = BAND_PIXELS / width < height ? BAND_PIXELS / width : height, step = DP_BAND_PIXELS / width + 1;
    size_t threads = (size_t)extractor->workspaces.items->workers.threads, room = step * width + DP_SCAN_LANES;
    memset(pixels, 0, width * height * sizeof *pixels);
    dp_pool pool = {0};
    painter p = {.observer = observer,
                 .request = request,
                 .hits = dp_pool_new(&pool, dp_hit, rows * width),
                 .scans = dp_pool_new(&pool, dp_band, threads)};
    for (size_t i = 0; p.scans && i < threads && i * step < rows; i++)
        p.scans[i] = (dp_band){.width = (int)width,
                               .rows = (int)step,
                               .nearness = dp_pool_new(&pool, float, room),
                               .placements = dp_pool_new(&pool, uint32_t, room),
                               .triangles = dp_pool_new(&pool, uint32_t, room)};
    uint32_t *starts = dp_pool_new(&pool, uint32_t, extractor->world->placements.count + 2),
             *sorted = dp_pool_new(&pool, uint32_t, rows * width);
    bool ok = p.scans && !pool.failed;
    for (; ok && p.first_row < height; p.first_row += rows) {
        p.pixels = pixels + p.first_row * width;
        ok = paint_band(&p, extractor, height - p.first_row < rows ? height - p.first_row : rows, starts, sorted);
    }
    dp_pool_free(&pool);
    return ok && soften_silhouette(&p, pixels);
}
