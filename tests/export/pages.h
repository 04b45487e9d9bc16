// Drawings made by hand, and a scratch folder to save them in.
#pragma once

#include "drypoint/drypoint.h"
#include "unit.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_POINTS = 256 };

typedef struct line {
    size_t count;
    float xy[2 * MAX_POINTS], width[MAX_POINTS], opacity[MAX_POINTS], u[MAX_POINTS];
    double xyz[3 * MAX_POINTS];
} line;

static inline void add_point(line *points, double x, double y, double width) {
    size_t i = points->count++;
    points->xy[2 * i] = (float)x, points->xy[2 * i + 1] = (float)y;
    points->width[i] = (float)width;
    points->opacity[i] = 1;
}

static inline dp_stroke stroke_of(const line *points) {
    return (dp_stroke){.object = "part",
                       .visible = true,
                       .dash = 1,
                       .count = points->count,
                       .xy = points->xy,
                       .xyz = points->xyz,
                       .width = points->width,
                       .opacity = points->opacity,
                       .u = points->u};
}

static inline dp_drawing drawing_of(const dp_stroke *strokes, size_t count, int width, int height) {
    return (dp_drawing){.width = width,
                        .height = height,
                        .mm_per_pixel = DP_SCREEN_MM_PER_PIXEL,
                        .camera = {.eye = {0, 0, 4.5}, .up = {0, 1, 0}, .fov = 30},
                        .ground = {255, 255, 255},
                        .strokes = strokes,
                        .stroke_count = count};
}

static inline void save(const dp_drawing *drawing, const char *path) {
    dp_error error;
    require(dp_drawing_save(drawing, path, &error), "%s", error.message);
}

// The start of a file, valid until the next call.
static inline const char *text_of(const char *path) {
    static char text[1 << 16];
    FILE *file = fopen(path, "r");
    require(file, "%s is missing", path);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

// A test's setup: it then runs in an empty folder.
static inline int enter_scratch(void **state) {
    char *folder = strdup("/tmp/drypoint-test-XXXXXX");
    *state = folder;
    return folder && mkdtemp(folder) ? chdir(folder) : -1;
}

static inline int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static inline int leave_scratch(void **state) {
    int result = chdir("/") == 0 ? nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : -1;
    free(*state);
    return result;
}

#define scratch_test(name) cmocka_unit_test_setup_teardown(name, enter_scratch, leave_scratch)
