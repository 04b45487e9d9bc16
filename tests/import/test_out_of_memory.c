// Each allocation of a load fails in turn. The linker sends the library's calls here.
#include "import/fixtures.h"
#include "import/import.h"

static long allocations_left = -1; // none fails while this is negative

#define WRAP(name, parameters, arguments)                                                                              \
    void *real_##name parameters __asm__("__real_" #name);                                                             \
    void *failing_##name parameters __asm__("__wrap_" #name);                                                          \
    void *failing_##name parameters {                                                                                  \
        return allocations_left-- == 0 ? NULL : real_##name arguments;                                                 \
    }
// clang-format off
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(reallocarray, (void *items, size_t count, size_t size), (items, count, size))
WRAP(strdup, (const char *text), (text))
WRAP(strndup, (const char *text, size_t size), (text, size))
// clang-format on

static void fail_each_allocation(const char *path, dp_file file) {
    dp_scene *scene = accept_text("first.off", "OFF 3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    for (long count = 0;; count++) {
        dp_error error;
        allocations_left = count;
        bool ok = dp_scene_load_bytes(scene, path, file, NULL, &error), spared = allocations_left >= 0;
        allocations_left = -1;
        assert_true(ok || !spared);
        if (spared) break;
        if (ok) continue; // a faster way was not to be had
        assert_int_equal(error.status, DP_ERROR_MEMORY);
        assert_contains(error.message, path);
    }
    assert_true(scene->instances.count > 1);
    dp_scene_destroy(scene);
}

TEST(every_reader_reports_it) {
    sample_mesh sample = sample_sheet(3, 4, 3);
    for (size_t i = 0; i < SAMPLE_FORMAT_COUNT; i++) {
        sample_bytes file = sample_write(sample_formats[i].write, &sample, 9);
        fail_each_allocation(sample_formats[i].path, (dp_file){file.bytes, file.size, false});
        free(file.bytes);
    }
    sample_free(&sample);
    sample_bytes animated = sample_animated_gltf(NULL);
    fail_each_allocation("animated.gltf", (dp_file){animated.bytes, animated.size, false});
    free(animated.bytes);
    const char *groups = "v 0 0 0 1 1 1\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nvn 0 0 1\n"
                         "g a\nusemtl m\ns 1\nf 1//1 2 4 3\ng b\nf 1 2 3\ng c\nf 5 6 7\n";
    fail_each_allocation("groups.obj", (dp_file){groups, strlen(groups), false});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_reader_reports_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
