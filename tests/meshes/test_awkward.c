// Input that no modeller means, input that would make careless work quadratic, and too little memory.
#include "meshes/ink.h"
#include "meshes/solids.h"
#include "unit.h"

// The linker sends the library's allocations here.
static long allocations_left = -1; // none fails while this is negative

#define FAILING(name, parameters, arguments)                                                                           \
    void *real_##name parameters __asm__("__real_" #name);                                                             \
    void *failing_##name parameters __asm__("__wrap_" #name);                                                          \
    void *failing_##name parameters {                                                                                  \
        return allocations_left >= 0 && allocations_left-- == 0 ? NULL : real_##name arguments;                        \
    }
// clang-format off
FAILING(malloc, (size_t size), (size))
FAILING(calloc, (size_t count, size_t size), (count, size))
FAILING(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
FAILING(reallocarray, (void *items, size_t count, size_t size), (items, count, size))
// clang-format on

// Frees the scene.
static void assert_sound_views(dp_scene *scene, int first_view) {
    static const char *const MORE[] = {"", "hidden=dashed", "raw=on style=technical", "eye=0.1,0.2,0.05 target=1,0,1"};
    for (int i = 0; i < 4; i++) {
        dp_drawing d =
            draw_scene(scene, "%s %s size=320x240", i < 3 ? VIEWS[(first_view + 3 * i) % VIEW_COUNT] : "", MORE[i]);
        assert_sound(&d);
        dp_drawing_free(&d);
    }
    dp_scene_destroy(scene);
}

// Corners on a coarse lattice give shared, non-manifold and overlapping edges, and faces that are flat or repeated.
TEST(random_soups_give_finite_drawings) {
    for (uint64_t round = 0; round < 84; round++) {
        uint64_t seed = round;
        double cells = round % 4 == 3 ? 1e6 : (double)(1 + round % 4), jitter = round % 5 ? 0 : 3e-6;
        shape s = {0};
        push_triangle(&s, (d3){1, 0, 0}, (d3){0, 1, 0}, (d3){0, 0, 1});
        for (uint64_t t = 0; t < round; t++) {
            d3 corners[3];
            for (int k = 0; k < 3; k++) {
                d3 p = random_point(&seed, cells);
                p = (d3){rint(p.x), rint(p.y), round % 7 ? rint(p.z) : 0};
                corners[k] = d3_step(random_point(&seed, jitter), p, 1 / cells);
            }
            push_triangle(&s, corners[0], corners[1], corners[2]);
        }
        assert_sound_views(scene_of(s), (int)round);
    }
}

TEST(crumpled_and_flattened_meshes_give_finite_drawings) {
    for (uint64_t round = 0; round < 24; round++) {
        uint64_t seed = round;
        shape s = round % 2 ? sphere(1, 5) : torus(1, 0.4, 12, 8);
        for (size_t v = 0; v < s.vertex_count; v++) {
            d3 p = d3_add(vertex_of(&s, v), random_point(&seed, 0.1 * (double)(round % 5)));
            if (round % 3 == 1) p.z *= round % 4 ? 1e-7 : 0;
            if (round % 3 == 2 && v % 4 == 1) p = vertex_of(&s, v - 1);
            d3_store(s.positions + 3 * v, p);
        }
        assert_sound_views(scene_of(s), (int)round);
    }
}

TEST(a_moebius_strip_has_one_border) {
    enum { STEPS = 90 };
    shape s = {0};
    d3 rim[2 * STEPS];
    double length = 0;
    for (int i = 0; i < 2 * STEPS; i++) {
        double turn = 2 * M_PI * i / STEPS, reach = 1 + 0.3 * cos(turn / 2);
        rim[i] = (d3){reach * cos(turn), 0.3 * sin(turn / 2), reach * sin(turn)};
    }
    for (int i = 0; i < 2 * STEPS; i++) length += d3_length(d3_sub(rim[i], rim[(i + 1) % (2 * STEPS)]));
    for (int i = 0; i < STEPS; i++)
        push_quad(&s, rim[i], rim[i + 1], rim[(i + 1 + STEPS) % (2 * STEPS)], rim[i + STEPS]);
    dp_scene *scene = scene_of(s);
    dp_drawing d = draw_scene(scene, "view=30,40 hidden=dashed raw=on style=technical");
    assert_near(world_length(&d, DP_LINE_BORDER), length, 0.01);
    assert_int_equal(count_strokes(&d, DP_LINE_CREASE), 0);
    dp_drawing_free(&d), dp_scene_destroy(scene);
}

TEST(a_fan_of_100000_triangles_is_a_disc) {
    static const v2 DISC[] = {{0, 0}, {1, 0}};
    dp_scene *scene = scene_of(revolved(DISC, 2, 100000));
    dp_drawing d = draw_scene(scene, "view=top");
    assert_int_equal(d.stroke_count, 1);
    assert_near(world_length(&d, DP_LINE_BORDER), 2 * M_PI, 0.01);
    dp_drawing_free(&d), dp_scene_destroy(scene);
}

// The strip's lower edge is one side of a single triangle.
TEST(an_edge_may_hold_20000_t_junctions) {
    enum { COUNT = 20000 };
    shape s = {0};
    push_triangle(&s, (d3){0, 0, 0}, (d3){2, -3, 0}, (d3){4, 0, 0});
    for (int i = 0; i < COUNT; i++) {
        double from = 4.0 * i / COUNT, to = 4.0 * (i + 1) / COUNT;
        push_quad(&s, (d3){from, 0, 0}, (d3){to, 0, 0}, (d3){to, 1, 0}, (d3){from, 1, 0});
    }
    dp_scene *scene = scene_of(s);
    dp_drawing d = draw_scene(scene, "view=front");
    assert_near(world_length(&d, ANY_LINE), 6 + 2 * sqrt(13), 0.02);
    dp_drawing_free(&d), dp_scene_destroy(scene);
}

TEST(each_of_10000_instances_is_drawn) {
    enum { SIDE = 100 };
    dp_transform *places = calloc(SIDE * SIDE, sizeof *places);
    require(places, "out of memory");
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        places[i] = dp_transform_identity(), places[i].origin = (d3){0, i % SIDE, row};
    }
    dp_scene *scene = scene_of_instances(box((d3){0.5, 0.5, 0.5}), places, SIDE * SIDE);
    dp_drawing d = draw_scene(scene, "view=right ortho-height=108");
    assert_int_equal(d.stroke_count, SIDE * SIDE);
    assert_near(page_length(&d, ANY_LINE), SIDE * SIDE * 20, SIDE * SIDE * 2);
    dp_drawing_free(&d), dp_scene_destroy(scene), free(places);
}

typedef struct attempt {
    dp_options options;
    dp_camera camera;
    dp_drawing drawing;
    dp_error error;
} attempt;

static attempt aim_at(const dp_scene *scene, const char *settings) {
    attempt a = {.options = options_from(settings)};
    require(dp_scene_camera(scene, &a.options, &a.camera, &a.error), "%s", a.error.message);
    return a;
}

TEST(endless_intersections_are_refused_with_a_way_out) {
    uint64_t seed = 1;
    shape s = {0};
    for (int i = 0; i < 3 * 10000; i += 3) {
        d3 a = random_point(&seed, 1), b = random_point(&seed, 1);
        push_triangle(&s, a, b, random_point(&seed, 1));
    }
    dp_scene *scene = scene_of(s);
    dp_model *model = dp_model_create(scene, NULL, NULL);
    attempt a = aim_at(scene, "size=64x64");
    assert_false(dp_draw(model, &a.options, &a.camera, &a.drawing, &a.error));
    assert_int_equal(a.error.status, DP_ERROR_INPUT);
    assert_contains(a.error.message, "leave 'intersection' out");
    a.options.lines = DP_LINE_BIT(DP_LINE_CONTOUR);
    assert_true(dp_draw(model, &a.options, &a.camera, &a.drawing, &a.error));
    dp_drawing_free(&a.drawing), dp_model_destroy(model), dp_scene_destroy(scene);
}

// After each failure the same model draws again, and must give what it would have given.
TEST(every_failed_allocation_is_an_error) {
    uint64_t seed = 1;
    shape s = joined(cracked(rounded_plate(0.1, 4), &seed), moved(lumpy_ball(4), (d3){1, 0, 0}));
    push_triangle(&s, (d3){0, 2, 0}, (d3){2, 2, 0}, (d3){1, 3, 0});
    push_triangle(&s, (d3){0, 2, 0}, (d3){1, 2, 0}, (d3){1, 1.5, 0});
    dp_scene *scene = scene_of(s);
    add_shape(scene, "post", box((d3){0.2, 3, 0.2}));
    dp_drawing expected = draw_scene(scene, "hidden=dashed size=200x200");
    for (long count = 0, spared = false; !spared; count++) {
        attempt a = aim_at(scene, "hidden=dashed size=200x200");
        dp_model *model = dp_model_create(scene, NULL, NULL);
        allocations_left = count;
        bool ok = dp_draw(model, &a.options, &a.camera, &a.drawing, &a.error);
        spared = allocations_left >= 0, allocations_left = -1;
        require(ok || a.error.status == DP_ERROR_MEMORY, "allocation %ld: %s", count, a.error.message);
        require(ok || dp_draw(model, &a.options, &a.camera, &a.drawing, &a.error), "after allocation %ld", count);
        require(same_drawing(&a.drawing, &expected), "allocation %ld changes the drawing", count);
        dp_drawing_free(&a.drawing), dp_model_destroy(model);
    }
    dp_drawing_free(&expected), dp_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_soups_give_finite_drawings),
        cmocka_unit_test(crumpled_and_flattened_meshes_give_finite_drawings),
        cmocka_unit_test(a_moebius_strip_has_one_border),
        cmocka_unit_test(a_fan_of_100000_triangles_is_a_disc),
        cmocka_unit_test(an_edge_may_hold_20000_t_junctions),
        cmocka_unit_test(each_of_10000_instances_is_drawn),
        cmocka_unit_test(endless_intersections_are_refused_with_a_way_out),
        cmocka_unit_test(every_failed_allocation_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
