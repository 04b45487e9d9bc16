// Checks an OpenCL device's segments against the processor's, and times both. It needs only the C library and a driver.
//
//     gpu_bench [TRIANGLES...]      by default 70000 1500000 18000000
//
// The exit status is 1 if the device fails, or if under 99.9% of any family's segments match.
#include "gpu_subject.h"

#include "base/parallel.h"

#include <stdio.h>

enum { CHECKED_TRIANGLES = 70000, VIEWS = 24, POSES = 5 };
static const double LEAST_AGREEMENT = 0.999;
static const double GPU_WARM_UP_MS = 500; // for its clocks to rise

typedef struct lines {
    const char *name;
    dp_line_type type;
    dp_shading shading;
    bool lamps;
} lines;

static const lines CHECKED[] = {
    {"contour", DP_LINE_CONTOUR, DP_SHADING_DIFFUSE, false},
    {"border", DP_LINE_BORDER, DP_SHADING_DIFFUSE, false},
    {"crease", DP_LINE_CREASE, DP_SHADING_DIFFUSE, false},
    {"material", DP_LINE_MATERIAL, DP_SHADING_DIFFUSE, false},
    {"section", DP_LINE_SECTION, DP_SHADING_DIFFUSE, false},
    {"apparent-ridge", DP_LINE_APPARENT_RIDGE, DP_SHADING_DIFFUSE, false},
    {"pel", DP_LINE_PEL, DP_SHADING_DIFFUSE, false},
    {"pel, lamps", DP_LINE_PEL, DP_SHADING_DIFFUSE, true},
    {"pel, enhanced", DP_LINE_PEL, DP_SHADING_ENHANCED, true},
    {"pel, exaggerated", DP_LINE_PEL, DP_SHADING_EXAGGERATED, true},
    {"pel, mean-curvature", DP_LINE_PEL, DP_SHADING_MEAN_CURVATURE, false},
    {"pel, color", DP_LINE_PEL, DP_SHADING_COLOR, false},
    {"suggestive-contour", DP_LINE_SUGGESTIVE_CONTOUR, DP_SHADING_DIFFUSE, false},
    {"suggestive-highlight", DP_LINE_SUGGESTIVE_HIGHLIGHT, DP_SHADING_DIFFUSE, false},
    {"principal-highlight", DP_LINE_PRINCIPAL_HIGHLIGHT, DP_SHADING_DIFFUSE, false},
    {"laplacian", DP_LINE_LAPLACIAN, DP_SHADING_DIFFUSE, false},
    {"isophote", DP_LINE_ISOPHOTE, DP_SHADING_DIFFUSE, true},
    {"ridge", DP_LINE_RIDGE, DP_SHADING_DIFFUSE, false},
    {"valley", DP_LINE_VALLEY, DP_SHADING_DIFFUSE, false},
    {"demarcating", DP_LINE_DEMARCATING, DP_SHADING_DIFFUSE, false},
    {"relief", DP_LINE_RELIEF, DP_SHADING_DIFFUSE, false},
    {"parabolic", DP_LINE_PARABOLIC, DP_SHADING_DIFFUSE, false},
};
static const lines TIMED[] = {{"pel", DP_LINE_PEL, DP_SHADING_DIFFUSE, false},
                              {"apparent-ridge", DP_LINE_APPARENT_RIDGE, DP_SHADING_DIFFUSE, false}};

static void choose(subject *s, const lines *chosen) {
    static dp_light lamps[] = {{.kind = DP_LIGHT_DIRECTIONAL, .vector = {1, 2, 1}, .intensity = 0.7},
                               {.kind = DP_LIGHT_POINT, .vector = {-3, 2, 2}, .intensity = 0.5},
                               {.kind = DP_LIGHT_DIRECTIONAL,
                                .vector = {0, 1, 2},
                                .intensity = 1,
                                .region_center = {1, 0.5, 0.5},
                                .region_radius = 0.8}};
    s->options.lines = DP_LINE_BIT(chosen->type), s->options.shading = chosen->shading;
    s->options.lights = lamps, s->options.light_count = chosen->lamps ? DP_COUNT_OF(lamps) : 0;
    s->options.section[0] = chosen->type == DP_LINE_SECTION, s->options.section[3] = 0.4;
    subject_aim(s, 0);
}

// Prints the shares of identical and of matching segments, and says whether they will do.
static bool print_agreement(agreement a) {
    double mean = (double)(a.segments[ON_PROCESSOR] + a.segments[ON_DEVICE]) / 2;
    bool agrees = mean > 0 && (double)a.matching >= LEAST_AGREEMENT * mean;
    printf(" %9.5f %9.5f%s", (double)a.identical / mean, (double)a.matching / mean, agrees ? "" : " FAILED");
    return agrees;
}

static bool check_families(dp_backends *backends, size_t triangles) {
    subject subjects[2];
    agreement found[2][DP_COUNT_OF(CHECKED)] = {0};
    for (int deforms = 0; deforms < 2; deforms++) {
        subject *s = subjects + deforms;
        subject_create(s, backends, triangles, deforms);
        for (size_t i = 0; i < DP_COUNT_OF(CHECKED); i++) {
            choose(s, CHECKED + i);
            for (int side = 0; side < SIDE_COUNT; side++) {
                deforms ? subject_bend(s, side, 0.1f + 0.01f * (float)i) : subject_prepare(s, side);
                subject_extract(s, side);
            }
            subject_compare(s, found[deforms] + i);
        }
        subject_free(s);
    }
    printf("\nThe device's segments against the processor's, on %zu triangles\n%-22s %29s %29s\n%-22s", triangles, "",
           "still", "deforming", "lines");
    for (int deforms = 0; deforms < 2; deforms++) printf(" %9s %9s %9s", "segments", "identical", "matching");
    bool agree = true;
    for (size_t i = 0; i < DP_COUNT_OF(CHECKED); i++) {
        printf("\n%-22s", CHECKED[i].name);
        for (int deforms = 0; deforms < 2; deforms++)
            printf(" %9zu", found[deforms][i].segments[ON_DEVICE]), agree &= print_agreement(found[deforms][i]);
    }
    putchar('\n');
    return agree;
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The median time of a view.
static double orbit(subject *s, int side) {
    double ms[VIEWS];
    for (int view = 0; view < VIEWS; view++) subject_aim(s, (double)view / VIEWS), ms[view] = subject_extract(s, side);
    qsort(ms, VIEWS, sizeof *ms, compare_numbers);
    return (ms[VIEWS / 2 - 1] + ms[VIEWS / 2]) / 2;
}

static void print_passes(const dp_backends *device, int views) {
    printf("\n%12s", "");
    for (int stage = 0; stage < DP_STAGE_COUNT; stage++)
        if (device->times.ms[stage] > 0) printf(" %s %.3f", dp_stage_name(stage), device->times.ms[stage] / views);
    putchar('\n');
}

static bool time_views(subject *s, const lines *chosen) {
    dp_backends *device = s->backends + ON_DEVICE;
    double ms[SIDE_COUNT];
    choose(s, chosen);
    for (int side = 0; side < SIDE_COUNT; side++) {
        subject_prepare(s, side), subject_prepare(s, side); // some work is left until a second view
        double warm = dp_now_ms() + (side == ON_DEVICE && device->gpu->device.about.gpu ? GPU_WARM_UP_MS : 0);
        do orbit(s, side);
        while (dp_now_ms() < warm);
        ms[side] = orbit(s, side);
    }
    agreement found = {0};
    device->timed = true;
    subject_prepare(s, ON_DEVICE);
    for (int view = 0; view < VIEWS; view++) {
        subject_aim(s, (double)view / VIEWS);
        for (int side = 0; side < SIDE_COUNT; side++) subject_extract(s, side);
        subject_compare(s, &found);
    }
    device->timed = false;
    printf("%10u  %-15s %9zu %12.3f %10.3f %7.1f", s->world.surfaces.items->triangle_count, chosen->name,
           found.segments[ON_DEVICE] / VIEWS, ms[ON_PROCESSOR], ms[ON_DEVICE], ms[ON_PROCESSOR] / ms[ON_DEVICE]);
    bool agrees = print_agreement(found);
    print_passes(device, VIEWS);
    return agrees;
}

// The least time of a few, from a pose's positions to segments.
static void time_poses(dp_backends *backends, size_t triangles) {
    subject s;
    double least[SIDE_COUNT] = {INFINITY, INFINITY};
    subject_create(&s, backends, triangles, true);
    choose(&s, TIMED);
    for (int side = 0; side < SIDE_COUNT; side++)
        for (int pose = 1; pose <= POSES; pose++) {
            backends[ON_DEVICE].timed = pose == POSES;
            double ms = subject_bend(&s, side, 0.03f * (float)pose);
            least[side] = fmin(least[side], ms + subject_extract(&s, side));
        }
    backends[ON_DEVICE].timed = false;
    printf("%10u  %-15s %9s %12.3f %10.3f %7.1f", s.world.surfaces.items->triangle_count, "pel, deforming", "",
           least[ON_PROCESSOR], least[ON_DEVICE], least[ON_PROCESSOR] / least[ON_DEVICE]);
    print_passes(backends + ON_DEVICE, 1);
    subject_free(&s);
}

static size_t triangles_from(const char *text) {
    char *end;
    unsigned long count = strtoul(text, &end, 10);
    if (*end || count < 10000 || count > 100000000) give_up("expected numbers of triangles from 10000 to 100000000");
    return count;
}

static void open_device(dp_backends *backends) {
    dp_error error;
    double start = dp_now_ms();
    if (!dp_backends_choose(backends, DP_BACKEND_OPENCL, &error)) give_up(error.message);
    const dp_gpu *gpu = backends->gpu;
    const dp_device *about = &gpu->device.about;
    printf("device     %s (%s, driver %s)\nopened in  %.0f ms%s\nrounding   %s\nprocessor  %s, two threads\n",
           about->name, about->platform, about->driver, dp_now_ms() - start,
           gpu->cached ? ", with a cached program" : "", gpu->exact ? "as the processor's" : "NOT as the processor's",
           dp_kernels_for(DP_SIMD_AUTO)->name);
    if (!about->gpu) puts("This device is NOT A GPU. Its times say nothing of a GPU's speed.");
}

int main(int argc, const char **argv) {
    const char *const usual[] = {"70000", "1500000", "18000000"}, *const *sizes = argc > 1 ? argv + 1 : usual;
    size_t size_count = argc > 1 ? (size_t)argc - 1 : DP_COUNT_OF(usual), checked = CHECKED_TRIANGLES;
    for (size_t i = 0; i < size_count; i++)
        if (triangles_from(sizes[i]) < checked) checked = triangles_from(sizes[i]);
    setvbuf(stdout, NULL, _IOLBF, 0);
    dp_backends backends[SIDE_COUNT] = {0};
    open_device(backends + ON_DEVICE);
    bool agree = check_families(backends, checked);

    printf(
        "\nFrom a camera to segments in host memory: medians of an orbit, and below each the device's passes, in ms\n"
        "%10s  %-15s %9s %12s %10s %7s %9s %9s\n",
        "triangles", "lines", "segments", "processor", "device", "ratio", "identical", "matching");
    for (size_t i = 0; i < size_count; i++) {
        subject s;
        subject_create(&s, backends, triangles_from(sizes[i]), false);
        for (size_t row = 0; row < DP_COUNT_OF(TIMED); row++) agree &= time_views(&s, TIMED + row);
        subject_free(&s);
        time_poses(backends, triangles_from(sizes[i]));
    }
    dp_backends_free(backends + ON_DEVICE);
    puts(agree ? "\nThe back ends agree." : "\nThe back ends DO NOT AGREE.");
    return !agree;
}
