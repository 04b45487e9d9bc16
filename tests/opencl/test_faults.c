// Devices that are absent, small, odd or failing; when `auto` takes one; and the cache of programs.
#include "draw/model.h"
#include "pair.h"
#include "unit.h"

#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#define RIDGES "lines=contour,apparent-ridge time=1"

static void assert_refused(pair *p, const char *settings, const char *cause) {
    require(!try_drawing(p, settings), "it draws, where it should say: %s", cause);
    assert_int_equal(p->error.status, DP_ERROR_DEVICE);
    assert_contains(p->error.message, cause);
    assert_int_equal(mock.objects, 0);
}

// Tells `auto` of views that took so long, and waits for any device that it opens.
static void pretend_views(pair *p, int views, double ms) {
    dp_backends *backends = &p->device->backends;
    backends->views = 0;
    for (int i = 0; i < views; i++) dp_backends_record(backends, ms);
    while (backends->trial == DP_TRIAL_OPENING && !atomic_load(&backends->opened)) sched_yield();
}

static bool auto_takes_device(pair *p) {
    assert_same(p, RIDGES " backend=auto");
    return strcmp(p->drawn.report.backend, "opencl") == 0;
}

static void renew_device_model(pair *p, mock_driver driver) {
    dp_model_destroy(p->device), p->device = dp_model_create(p->scene, NULL, NULL);
    assert_int_equal(mock.objects, 0);
    mock = driver;
}

TEST(a_device_that_cannot_be_used_is_refused_with_the_cause) {
    pair p = pair_of(wobbling_pair());
    mock = (mock_driver){.no_device = true};
    assert_refused(&p, RIDGES, "says CL_DEVICE_NOT_FOUND (-1)");
    mock = (mock_driver){.has_no_compiler = true};
    assert_refused(&p, RIDGES, "it has no compiler");
    mock = (mock_driver){.failing = MOCK_BUILD, .fails_at = 1, .status = CL_BUILD_PROGRAM_FAILURE};
    assert_refused(&p, RIDGES, "CL_BUILD_PROGRAM_FAILURE (-11): <kernel>:12:3: error: the compiler's own words");
    mock = (mock_driver){.largest_buffer = 300000};
    assert_refused(&p, RIDGES, "too little memory");
    mock = (mock_driver){.memory = 1000000};
    assert_refused(&p, RIDGES, "too little memory");
    mock = (mock_driver){.widest_kernel_group = 8};
    assert_refused(&p, RIDGES, "its work-groups are too small");
    mock = (mock_driver){0};
    assert_same(&p, RIDGES);
    free_pair(&p);
}

// The first, a middle and the last call of each kind, from opening the device to reading segments.
TEST(any_call_may_fail) {
    pair p = pair_of(wobbling_pair());
    assert_same(&p, RIDGES);
    mock_driver whole = mock;
    for (int call = 0; call < MOCK_CALL_COUNT; call++)
        for (int half = 0, before = 0; half <= 2 && whole.calls[call]; half++) {
            int number = 1 + (whole.calls[call] - 1) * half / 2;
            if (number == before) continue;
            renew_device_model(
                &p, (mock_driver){
                        .failing = call, .fails_at = before = number, .status = CL_OUT_OF_RESOURCES, .lost = true});
            assert_refused(&p, RIDGES, "CL_OUT_OF_RESOURCES (-5)");
        }
    free_pair(&p);
}

TEST(a_lost_device_is_an_error_and_the_model_recovers) {
    pair p = pair_of(wobbling_pair());
    assert_same(&p, RIDGES);
    mock.failing = MOCK_READ, mock.fails_at = mock.calls[MOCK_READ] + 1, mock.status = -9999, mock.lost = true;
    assert_refused(&p, RIDGES " time=2", "cannot read results: an error of the driver's own (-9999): " MOCK_NOTICE);
    assert_same(&p, RIDGES " time=2 backend=cpu");
    mock = (mock_driver){0};
    assert_same(&p, RIDGES " time=3");
    free_pair(&p);
}

TEST(under_auto_the_processor_takes_over_with_the_same_drawing) {
    static const mock_driver FAULTS[] = {
        {.failing = MOCK_BUILD, .fails_at = 1, .status = CL_BUILD_PROGRAM_FAILURE, .lost = true},
        {.failing = MOCK_BUFFER, .fails_at = 8, .status = CL_MEM_OBJECT_ALLOCATION_FAILURE},
        {.failing = MOCK_LAUNCH, .fails_at = 5, .status = CL_OUT_OF_RESOURCES, .lost = true},
        {.failing = MOCK_READ, .fails_at = 3, .status = CL_OUT_OF_RESOURCES, .lost = true}};
    pair p = pair_of(wobbling_pair());
    for (size_t i = 0; i < DP_COUNT_OF(FAULTS); i++) {
        renew_device_model(&p, FAULTS[i]);
        mock.is_gpu = true;
        pretend_views(&p, 64, 20);
        assert_false(auto_takes_device(&p));
        assert_true(mock.has_failed && mock.objects == 0);
        pretend_views(&p, 64, 20);
        assert_int_equal(mock.calls[MOCK_CONTEXT], 1);
    }
    free_pair(&p);
}

TEST(auto_takes_a_gpu_only_where_it_wins) {
    pair p = pair_of(wobbling_pair());
    mock.is_gpu = true;
    assert_false(auto_takes_device(&p));
    pretend_views(&p, 10000, 0.6), pretend_views(&p, 16, 20); // many small views, and a few large ones
    assert_int_equal(mock.calls[MOCK_CONTEXT], 0);
    pretend_views(&p, 8, 20);
    assert_true(auto_takes_device(&p));
    pretend_views(&p, 8, 1);
    assert_true(auto_takes_device(&p));

    renew_device_model(&p, (mock_driver){.is_gpu = true});
    pretend_views(&p, 64, 20);
    assert_true(auto_takes_device(&p));
    pretend_views(&p, 8, 30);
    assert_false(auto_takes_device(&p));
    assert_int_equal(mock.objects, 0);

    renew_device_model(&p, (mock_driver){0});
    pretend_views(&p, 64, 20);
    assert_false(auto_takes_device(&p));
    assert_int_equal(mock.calls[MOCK_CONTEXT], 0);
    free_pair(&p);
}

TEST(auto_leaves_a_gpu_whose_compiler_fuses) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("fma")) skip();
#endif
    pair p = pair_of(wobbling_pair());
    mock.is_gpu = mock.fuses = mock.refuses_binaries = true;
    setenv("XDG_CACHE_HOME", "/dev/null", true);
    pretend_views(&p, 64, 20);
    assert_false(auto_takes_device(&p));
    assert_contains(p.device->backends.refusal.message, "rounds otherwise");
    free_pair(&p);
}

TEST(a_kernel_may_allow_only_narrow_work_groups) {
    pair p = pair_of(still_life(24));
    mock.widest_kernel_group = 24;
    assert_same(&p, "lines=laplacian");
    assert_int_equal(p.device->backends.gpu->group, 16);
    free_pair(&p);
}

static bool opens_from_cache(pair *p, bool refuses_binaries) {
    renew_device_model(p, (mock_driver){.is_gpu = true, .refuses_binaries = refuses_binaries});
    assert_same(p, RIDGES);
    return mock.calls[MOCK_SOURCE] == 0;
}

TEST(a_built_program_is_cached_unless_it_is_damaged) {
    char folder[] = "/tmp/drypoint-cache-XXXXXX", path[64];
    require(mkdtemp(folder), "cannot make a folder");
    setenv("XDG_CACHE_HOME", folder, true);
    pair p = pair_of(wobbling_pair());
    assert_false(opens_from_cache(&p, false));
    assert_true(opens_from_cache(&p, false));
    assert_false(opens_from_cache(&p, true));

    glob_t files;
    snprintf(path, sizeof path, "%s/drypoint/*", folder);
    require(glob(path, 0, NULL, &files) == 0 && files.gl_pathc == 1 && truncate(*files.gl_pathv, 5000) == 0,
            "no one file");
    assert_false(opens_from_cache(&p, false));
    assert_int_equal(mock.calls[MOCK_BINARY], 0);
    assert_true(opens_from_cache(&p, false));
    path[strlen(path) - 2] = 0;
    assert_true(unlink(*files.gl_pathv) == 0 && rmdir(path) == 0 && rmdir(folder) == 0);
    globfree(&files);
    free_pair(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_device_that_cannot_be_used_is_refused_with_the_cause),
                                       cmocka_unit_test(any_call_may_fail),
                                       cmocka_unit_test(a_lost_device_is_an_error_and_the_model_recovers),
                                       cmocka_unit_test(under_auto_the_processor_takes_over_with_the_same_drawing),
                                       cmocka_unit_test(auto_takes_a_gpu_only_where_it_wins),
                                       cmocka_unit_test(auto_leaves_a_gpu_whose_compiler_fuses),
                                       cmocka_unit_test(a_kernel_may_allow_only_narrow_work_groups),
                                       cmocka_unit_test(a_built_program_is_cached_unless_it_is_damaged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
