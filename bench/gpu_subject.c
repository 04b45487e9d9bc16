#include "gpu_subject.h"

#include "base/parallel.h"
#include "surface/curviness.h"

#include <stdio.h>
#include <string.h>

enum { THREADS = 2 };

void give_up(const char *cause) {
    fprintf(stderr, "gpu_bench: %s\n", cause);
    exit(1);
}

static void check(const subject *s, bool ok) {
    const dp_gpu *gpu = s->backends[ON_DEVICE].gpu;
    if (!ok) give_up(gpu->failed ? gpu->error.message : "out of memory");
}

// Waves of three sizes, which give about as many segments as a scanned figure has. The crease is at v = 0.
static d3 ring_point(double u, double v) {
    double thickness = 0.5 + 0.08 * sin(3 * u + 2 * v) * sin(2 * u - v) +
                       0.012 * sin(11 * u + 3 * sin(4 * v)) * sin(7 * v + 2 * sin(5 * u)) +
                       0.0006 * sin(37 * u + 4 * sin(9 * v)) * sin(23 * v) * (1 + sin(2 * u)) -
                       0.6 * fmin(fabs(sin(v / 2)), 0.25);
    double reach = 1 + (thickness + 0.15) * cos(v);
    return (d3){reach * cos(u), (thickness + 0.15) * sin(v), reach * sin(u)};
}

static dp_scene *make_ring(size_t triangle_count) {
    size_t across = (size_t)lround(sqrt((double)triangle_count / 4)), around = 2 * across, count = 0;
    double *positions = malloc(around * across * 3 * sizeof(double));
    float *colors = malloc(around * across * 3 * sizeof(float));
    uint32_t *triangles = malloc(around * across * 6 * sizeof(uint32_t)),
             *materials = malloc(around * across * 2 * sizeof(uint32_t));
    if (!positions || !colors || !triangles || !materials) give_up("out of memory");
    for (size_t i = 0; i < around; i++)
        for (size_t j = 0; j < across; j++) {
            d3 point = ring_point(2 * M_PI * (double)i / (double)around, 2 * M_PI * (double)j / (double)across);
            size_t here = i * across + j, next = (i + 1) % around * across, up = (j + 1) % across;
            d3_store(positions + 3 * here, point);
            v3_store(colors + 3 * here,
                     v3_scale((v3){1, 1, 1}, (float)(0.5 + 0.5 * tanh(5 * sin(6 * point.x + 4 * point.z)))));
            if (i < around / 40 && j > across / 5 && j < across / 4) continue;
            memcpy(triangles + 3 * count, (uint32_t[]){here, i * across + up, next + up, here, next + up, next + j},
                   6 * sizeof(uint32_t));
            materials[count] = materials[count + 1] = i < around / 3, count += 2;
        }
    dp_error error;
    dp_scene *scene = dp_scene_create(&error);
    dp_mesh_arrays arrays = {"ring", positions, around * across, triangles, count, colors, materials, NULL, 0};
    if (!scene || !dp_scene_add_mesh(scene, &arrays, &error)) give_up(error.message);
    free(positions), free(colors), free(triangles), free(materials);
    return scene;
}

// The defaults, as far as lines heed them. The table of options would bring in the styles, and their libraries.
static dp_options line_options(void) {
    dp_options options = {.lines = DP_LINE_BIT(DP_LINE_CONTOUR),
                          .detail = 0.5,
                          .smooth = DP_AUTO,
                          .isophotes = 8,
                          .alpha = 1,
                          .gamma = 1,
                          .width = 1920,
                          .height = 1080,
                          .cull = true};
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++) options.threshold[type] = DP_AUTO;
    return options;
}

void subject_aim(subject *s, double turns) {
    double angle = 2 * M_PI * turns + 0.3;
    dp_camera camera = {.eye = {4.6 * sin(angle), 4.2, 4.6 * cos(angle)}, .up = {0, 1, 0}, .fov = 30};
    s->view = dp_view_from(&s->world, &camera, &s->options);
    s->request = dp_request_from(&s->options, &s->view, 0);
    dp_request_thresholds(&s->request, &s->view, s->feature_curvature);
}

void subject_create(subject *s, dp_backends *backends, size_t triangles, bool deforms) {
    *s = (subject){.scene = make_ring(triangles),
                   .workers = {dp_kernels_for(DP_SIMD_AUTO), THREADS},
                   .options = line_options(),
                   .backends = backends};
    s->scene->meshes.items->deforms = deforms;
    dp_mirror_free(&backends[ON_DEVICE].mirror);
    dp_error error;
    if (!dp_world_build(&s->world, s->scene, 45, s->workers, NULL, &error)) give_up(error.message);
    subject_aim(s, 0);
    if (!dp_world_shape(&s->world, s->request.smoothing, true, s->workers, NULL, &error)) give_up(error.message);
    s->feature_curvature = dp_feature_curvature(&s->world, s->request.smoothing);
}

void subject_free(subject *s) {
    for (int side = 0; side < SIDE_COUNT; side++) dp_extractor_free(s->extractors + side);
    dp_world_free(&s->world);
    dp_scene_destroy(s->scene);
}

double subject_prepare(subject *s, int side) {
    double start = dp_now_ms();
    check(s, dp_backends_prepare(s->backends + side, s->extractors + side, &s->world, &s->request, s->workers));
    return dp_now_ms() - start;
}

static void deform(subject *s, const v3 *positions, bool defers) {
    dp_surface *surface = s->world.surfaces.items;
    surface->defers = defers;
    check(s, dp_surface_deform(surface, positions, &surface->stretch, s->workers));
    dp_place(&s->world, s->scene, s->world.placements.items);
}

double subject_bend(subject *s, int side, float amount) {
    const dp_mesh *mesh = s->scene->meshes.items;
    if (dp_extractor_needs_rest(s->extractors + side, &s->world, &s->request))
        deform(s, mesh->positions, false), subject_prepare(s, side);
    v3 *bent = malloc(mesh->vertex_count * sizeof *bent);
    check(s, bent);
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        v3 p = mesh->positions[v];
        bent[v] = (v3){p.x, p.y + amount * p.x * p.z, p.z * (1 + amount * p.y)};
    }
    double start = dp_now_ms();
    deform(s, bent, side == ON_DEVICE);
    double ms = dp_now_ms() - start;
    free(bent);
    return ms + subject_prepare(s, side);
}

typedef struct extraction {
    subject *s;
    int side;
    double ms;
} extraction;

static void extract(void *context) {
    extraction *e = context;
    subject *s = e->s;
    double start = dp_now_ms();
    check(s, dp_backends_extract(s->backends + e->side, s->extractors + e->side, 0, &s->request, &s->view, s->workers));
    e->ms = dp_now_ms() - start;
}

double subject_extract(subject *s, int side) {
    extraction e = {s, side, 0};
    dp_with_team(side == ON_PROCESSOR ? THREADS : 1, extract, &e);
    return e.ms;
}

static bool do_match(const dp_segment *a, const dp_segment *b) {
    static const float TOLERANCE = 1e-4f; // a tenth of a pixel
    return a->keys[0] == b->keys[0] && a->keys[1] == b->keys[1] &&
           v3_length(v3_sub(a->ends[0], b->ends[0])) < TOLERANCE &&
           v3_length(v3_sub(a->ends[1], b->ends[1])) < TOLERANCE;
}

// Both are in the order of their triangles.
static void compare_runs(dp_run a, dp_run b, agreement *sum) {
    size_t compared = offsetof(dp_segment, flags) + sizeof(uint32_t); // padding follows
    for (size_t i = 0, from = 0; i < a.count; i++) {
        sum->identical += i < b.count && memcmp(a.segments + i, b.segments + i, compared) == 0;
        while (from < b.count && b.segments[from].triangle < a.segments[i].triangle) from++;
        bool matches = false;
        for (size_t j = from; j < b.count && b.segments[j].triangle == a.segments[i].triangle; j++)
            matches |= do_match(a.segments + i, b.segments + j);
        sum->matching += matches;
    }
}

void subject_compare(const subject *s, agreement *sum) {
    const dp_found *ours = s->extractors[ON_PROCESSOR].found, *theirs = s->extractors[ON_DEVICE].found;
    for (size_t i = 0; i < ours->runs.count; i++) sum->segments[ON_PROCESSOR] += ours->runs.items[i].count;
    for (size_t i = 0; i < theirs->runs.count; i++) sum->segments[ON_DEVICE] += theirs->runs.items[i].count;
    for (size_t i = 0; i < ours->runs.count && i < theirs->runs.count; i++)
        if (ours->runs.items[i].type == theirs->runs.items[i].type)
            compare_runs(ours->runs.items[i], theirs->runs.items[i], sum);
}
