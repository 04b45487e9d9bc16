// A device draws what the processor draws, to the bit, and with few commands.
#include "base/array.h"
#include "draw/model.h"
#include "geometry/prepared.h"
#include "pair.h"
#include "unit.h"

static _Thread_local long allocations;

#define COUNTED(name, parameters, arguments)                                                                           \
    void *uncounted_##name parameters __asm__("__real_" #name);                                                        \
    void *tally_##name parameters __asm__("__wrap_" #name);                                                            \
    void *tally_##name parameters {                                                                                    \
        return allocations++, uncounted_##name arguments;                                                              \
    }
// clang-format off
COUNTED(malloc, (size_t a), (a))
COUNTED(calloc, (size_t a, size_t b), (a, b))
COUNTED(aligned_alloc, (size_t a, size_t b), (a, b))
COUNTED(reallocarray, (void *a, size_t b, size_t c), (a, b, c))
// clang-format on

#define LAMPS                                                                                                          \
    "light=from=1,2,2:intensity=0.6 light=at=-3,0,3 light=from=0,1,1:within=0.3,0.3,0.9,0.6 "                          \
    "light=head:within=-0.5,0,0.8,0.5"
#define FIELDS                                                                                                         \
    "apparent-ridge,pel,suggestive-contour,ridge,valley,laplacian,suggestive-highlight,principal-highlight,"           \
    "demarcating,relief,parabolic,isophote"

static void assert_every_family(pair *p, uint32_t lacking, const char *time) {
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++) {
        if (lacking & DP_LINE_BIT(type)) continue;
        const char *name = dp_line_type_name(type), *cut = type == DP_LINE_SECTION ? "section=z=0.5" : "";
        assert_same(p, "lines=%s detail=0.9 view=%d,30 %s %s%d", name, 20 + type, cut, time, 1 + type % 3);
        assert_same(p, "lines=%s detail=0.9 raw=on hidden=dashed ortho=on %s %s%d", name, cut, time, 1 + type % 3);
    }
}

static void assert_every_shading(pair *p, int lacking, const char *time) {
    for (int shading = 0; shading < DP_SHADING_COUNT; shading++) {
        if (shading == lacking) continue;
        assert_same(p, "lines=pel,isophote shading=%s %s1", dp_shading_name(shading), time);
        assert_same(p, "lines=pel,isophote shading=%s alpha=3 gamma=2 coarseness=0.5 " LAMPS " %s2",
                    dp_shading_name(shading), time);
    }
}

TEST(every_family_and_shading_is_the_same_on_a_still_model) {
    pair p = pair_of(still_life(24));
    assert_every_family(&p, 0, "isophotes=");
    assert_every_shading(&p, -1, "isophotes=1");
    assert_same(&p, "lines=" FIELDS " cull=off");
    assert_same(&p, "lines=" FIELDS " eye=0.7,0.6,1.3 target=0.6,0.3,0 fov=50");
    assert_same(&p, "lines=" FIELDS " threshold=0 smooth=0 " LAMPS);
    assert_same(&p, "lines=pel,laplacian smooth=0.02");
    assert_same(&p, "crease-angle=20");
    free_pair(&p);
}

TEST(every_family_and_shading_is_the_same_on_a_deforming_model) {
    pair p = pair_of(wobbling_pair());
    assert_every_family(&p,
                        DP_LINE_BIT(DP_LINE_BORDER) | DP_LINE_BIT(DP_LINE_CREASE) | DP_LINE_BIT(DP_LINE_INTERSECTION) |
                            DP_LINE_BIT(DP_LINE_MATERIAL),
                        "time=");
    assert_every_shading(&p, DP_SHADING_SCALAR, "time=");
    assert_same(&p, "lines=" FIELDS " smooth=0 time=3");
    assert_true(p.device->world.surfaces.items->stale); // the host made no curvature
    free_pair(&p);
}

TEST(a_model_follows_any_order_of_options_poses_and_back_ends) {
    static const char *const LINES[] = {"contour", "apparent-ridge", "pel", "relief,laplacian",
                                        "suggestive-contour,valley"};
    static const char *const SHADINGS[] = {"diffuse",     "enhanced",       "enhanced alpha=4",
                                           "exaggerated", "mean-curvature", "color"};
    static const char *const OTHERS[] = {
        "", "", "", "backend=cpu", "backend=cpu", "underlay=shading size=64x48", "detail=0.8"};
    pair p = pair_of(wobbling_pair());
    uint64_t seed = 8;
#define ANY_OF(list) (list)[(size_t)random_between(&seed, 0, 1e6) % DP_COUNT_OF(list)]
    for (int step = 0, pose = 2; step < 80; step++) {
        const char *lines = ANY_OF(LINES), *shading = ANY_OF(SHADINGS), *other = ANY_OF(OTHERS);
        if (random_between(&seed, 0, 1) < 0.4) pose = (int)random_between(&seed, 0, 4);
        dp_model_destroy(p.processor), p.processor = dp_model_create(p.scene, NULL, NULL); // one with no past
        assert_same(&p, "lines=contour,%s shading=%s time=%d %s", lines, shading, pose, other);
    }
    free_pair(&p);
}

static void add_copies(dp_scene *scene, shape s, size_t count, double z) {
    double(*transforms)[12] = calloc(count, sizeof *transforms);
    require(transforms, "out of memory");
    for (size_t i = 0; i < count; i++) {
        double size = 0.7 + 0.1 * (double)(i % 4), c = size * cos((double)i), n = size * sin((double)i);
        size_t row = i / 16;
        memcpy(transforms[i],
               (double[]){c, -n, 0, 2.0 * (double)(i % 16), n, c, 0, 2.0 * (double)row, 0, 0, i % 5 ? size : -size, z},
               sizeof *transforms);
    }
    dp_mesh_arrays arrays = {"copies", s.positions, s.vertex_count, s.triangles, s.triangle_count,
                             NULL,     NULL,        *transforms,    count};
    assert_true(dp_scene_add_mesh(scene, &arrays, NULL));
    free(transforms), free(s.positions), free(s.triangles);
}

static void forget_calls(void) {
    mock = (mock_driver){.objects = mock.objects};
}

TEST(an_assembly_waits_once_for_each_batch_of_placements) {
    dp_scene *scene = dp_scene_create(NULL);
    add_copies(scene, lumpy_ball(10), 150, 0), add_copies(scene, cylinder(0.4, 2, 12, 1, true), 150, 1);
    pair p = pair_of(scene);
    assert_same(&p, "lines=contour,crease,pel,ridge eye=10,6,12 target=10,8,0 " LAMPS);
    for (int view = 0; view < 2; view++) forget_calls(), assert_same(&p, "lines=contour,crease,apparent-ridge");
    // 300 placements are two batches. Each is culled and gathered; two passes and three tracings lie between.
    assert_int_equal(mock.calls[MOCK_READ], 2);
    assert_int_equal(mock.calls[MOCK_WRITE], 2);
    assert_int_equal(mock.calls[MOCK_FINISH], 0);
    assert_in_range(mock.calls[MOCK_LAUNCH], 12, 14);
    assert_true(try_drawing(&p, "eye=0,0,50 target=0,0,99"));
    assert_int_equal(p.drawn.stroke_count, 0);
    free_pair(&p);
}

TEST(a_batch_of_large_placements_ends_early) {
    dp_scene *scene = dp_scene_create(NULL);
    add_copies(scene, lumpy_ball(100), 72, 0); // 4.3 million vertices
    pair p = pair_of(scene);
    assert_same(&p, "lines=contour size=200x150");
    assert_true(p.device->extractor.first > 0);
    free_pair(&p);
}

TEST(a_view_sends_a_camera_and_reads_back_little_more_than_its_segments) {
    pair p = pair_of(scene_of(lumpy_ball(110))); // more tiles than one tally counts
    for (int view = 0; view < 2; view++)
        forget_calls(), assert_same(&p, "lines=contour,pel,apparent-ridge view=%d,10", view);
    assert_int_equal(mock.calls[MOCK_READ] + mock.calls[MOCK_FINISH], 1);
    assert_int_equal(mock.calls[MOCK_BUFFER], 0);
    assert_in_range(mock.bytes_written, 1, 1024);
    assert_in_range(mock.bytes_read, 1, 1.3 * p.drawn.report.segments * sizeof(dp_segment));
    free_pair(&p);
}

TEST(segments_that_overflow_their_buffer_make_it_grow) {
    pair p = pair_of(scene_of(lumpy_ball(40)));
    assert_same(&p, "lines=isophote isophotes=1");
    size_t room = p.device->backends.gpu->buffers[DP_LOOSE_SEGMENTS].size / sizeof(dp_segment);
    forget_calls(), assert_same(&p, "lines=isophote isophotes=3");
    assert_true(p.drawn.report.segments < room && mock.calls[MOCK_READ] == 2); // more than was guessed, but it fits
    int launches = mock.calls[MOCK_LAUNCH];
    forget_calls(), assert_same(&p, "lines=isophote isophotes=64");
    assert_true(p.drawn.report.segments > 2 * room);
    assert_int_equal(mock.calls[MOCK_LAUNCH], 2 * launches);
    free_pair(&p);
}

// Reading a sequence's file allocates, so the pose is renewed by hand.
static long allocations_in_a_pose(dp_model *model, dp_options *options, const dp_camera *camera, dp_drawing *drawing) {
    model->pose = 0, allocations = 0;
    assert_true(dp_draw(model, options, camera, drawing, NULL));
    return allocations;
}

TEST(a_pose_sends_its_points_alone_and_allocates_nothing) {
    pair p = pair_of(wobbling_pair());
    for (int shading = 0; shading < DP_SHADING_COUNT; shading++)
        for (int backend = DP_BACKEND_CPU; backend <= DP_BACKEND_OPENCL && shading != DP_SHADING_SCALAR; backend++) {
            dp_options options = options_from("size=480x360 fps=1 time=2 lines=" FIELDS);
            options.shading = shading, options.backend = backend;
            dp_camera camera;
            assert_true(dp_scene_camera(p.scene, &options, &camera, NULL));
            for (int frame = 0; frame < 2; frame++) allocations_in_a_pose(p.device, &options, &camera, &p.drawn);
            forget_calls();
            assert_int_equal(allocations_in_a_pose(p.device, &options, &camera, &p.drawn), 0);
            size_t points = sizeof(v3) * (6 * 20 * 20 + 2 + 6 * 13 * 13 + 2);
            if (backend == DP_BACKEND_OPENCL) assert_in_range(mock.bytes_written, points, points + 4096);
            dp_options_free(&options);
        }
    free_pair(&p);
}

TEST(both_back_ends_time_their_passes_when_asked) {
    pair p = pair_of(scene_of(lumpy_ball(20)));
    dp_pass_time times[DP_MOST_PASSES];
    assert_same(&p, "lines=pel");
    assert_int_equal(dp_model_pass_times(p.device, times), 0);
    dp_model *models[] = {p.processor, p.device};
    for (int i = 0; i < 2; i++) dp_model_time_passes(models[i], true);
    assert_same(&p, "lines=pel");
    for (int i = 0; i < 2; i++) {
        int known = 0;
        for (size_t pass = 0, count = dp_model_pass_times(models[i], times); pass < count; pass++)
            known += strstr("diffuse shade_gradient strength_slope trace_zeros", times[pass].name) != NULL;
        assert_int_equal(known, 4);
    }
    free_pair(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_family_and_shading_is_the_same_on_a_still_model),
        cmocka_unit_test(every_family_and_shading_is_the_same_on_a_deforming_model),
        cmocka_unit_test(a_model_follows_any_order_of_options_poses_and_back_ends),
        cmocka_unit_test(an_assembly_waits_once_for_each_batch_of_placements),
        cmocka_unit_test(a_batch_of_large_placements_ends_early),
        cmocka_unit_test(a_view_sends_a_camera_and_reads_back_little_more_than_its_segments),
        cmocka_unit_test(segments_that_overflow_their_buffer_make_it_grow),
        cmocka_unit_test(a_pose_sends_its_points_alone_and_allocates_nothing),
        cmocka_unit_test(both_back_ends_time_their_passes_when_asked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
