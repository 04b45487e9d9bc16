// Loading small files in tests.
#pragma once

#include "import/contract.h"
#include "import/samples.h"
#include "unit.h"

// Both also load a small file cut at every byte. If DRYPOINT_SEEDS names a folder, they copy the file there, as a seed
// for fuzzing.
dp_scene *accept_bytes(const char *path, const char *bytes, size_t size);
// The message must contain `cause`.
void refuse_bytes(const char *path, const char *bytes, size_t size, const char *cause);

static inline dp_scene *accept_text(const char *path, const char *text) {
    return accept_bytes(path, text, strlen(text));
}
static inline void refuse_text(const char *path, const char *text, const char *cause) {
    refuse_bytes(path, text, strlen(text), cause);
}

// Corner 3 t + k is corner k of triangle t.
d3 world_corner(const dp_scene *scene, size_t instance, size_t corner);

#define assert_point(actual, ...) assert_near(d3_length(d3_sub(actual, (d3){__VA_ARGS__})), 0, 1e-5)

// How many triangles are shown, and their bounds.
void assert_extent(const dp_scene *scene, uint64_t triangles, d3 low, d3 high);
// The named things, as "file(part=2 group(bolt=8))" with each one's own triangles.
void assert_tree(const dp_scene *scene, const char *expected);

// A cmocka set-up and tear-down that make a new folder the current one.
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);
void write_file(const char *path, const void *bytes, size_t size);
