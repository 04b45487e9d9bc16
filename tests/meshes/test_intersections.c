// Lines where parts pass through each other, and none where they only touch.
#include "meshes/ink.h"
#include "meshes/solids.h"
#include "unit.h"

// Hidden lines are kept and nothing is merged, so that a curve's whole length can be measured.
static const char WHOLE[] = "view=30,20 lines=intersection hidden=dashed raw=on";

static dp_scene *scene_of_pair(shape a, shape b, bool one_mesh) {
    if (one_mesh) return scene_of(joined(a, b));
    dp_scene *scene = scene_of(a);
    add_shape(scene, "other", b);
    return scene;
}

// Frees the scene.
static void assert_whole_length(dp_scene *scene, double expected, double tolerance) {
    dp_drawing d = draw_scene(scene, "%s", WHOLE);
    assert_near(world_length(&d, DP_LINE_INTERSECTION), expected, tolerance);
    dp_drawing_free(&d), dp_scene_destroy(scene);
}

static double off_circle(d3 p) {
    return hypot(p.x - 0.6, hypot(p.y, p.z) - 0.8);
}

TEST(two_spheres_meet_in_a_circle) {
    for (int one_mesh = 0; one_mesh < 2; one_mesh++) {
        dp_scene *scene = scene_of_pair(sphere(1, 32), moved(sphere(1, 27), (d3){1.2, 0, 0}), one_mesh);
        for (int technical = 0; technical < 2; technical++) {
            dp_drawing d = draw_scene(scene, "view=front ortho=on style=%s", technical ? "technical" : "ink");
            assert_int_equal(count_strokes(&d, DP_LINE_INTERSECTION), 1);
            assert_near(page_length(&d, DP_LINE_INTERSECTION) * d.camera.ortho_height / d.height, 1.6, 0.02);
            assert_near(worst_over(&d, DP_LINE_INTERSECTION, off_circle), 0, 0.01);
            dp_drawing_free(&d);
        }
        assert_whole_length(scene, 2 * M_PI * 0.8, 0.01);
    }
}

TEST(a_post_through_a_plate_meets_both_faces) {
    for (int one_mesh = 0; one_mesh < 2; one_mesh++) {
        dp_scene *scene = scene_of_pair(box((d3){3, 0.5, 3}), box((d3){1, 3, 0.5}), one_mesh);
        dp_drawing d = draw_scene(scene, "view=30,20");
        assert_near(world_length(&d, DP_LINE_INTERSECTION), 1.5, 0.02); // two sides, on the upper face
        dp_drawing_free(&d);
        assert_whole_length(scene, 6, 0.01);
    }
}

TEST(turned_mirrored_and_scaled_instances_meet) {
    dp_transform places[2] = {turning((d3){1, 2, 3}, 50), {{-0.75, 0, 0}, {0, 0.75, 0}, {0, 0, 0.75}, {1.25, 0, 0}}};
    assert_whole_length(scene_of_instances(sphere(1, 40), places, 2), 2 * M_PI * 0.6, 0.01);
}

// Each head is 10 pixels across and sunk nearly to its middle, so it is bounded by a contour and an intersection.
TEST(small_rivets_keep_their_whole_outline) {
    for (int one_mesh = 0; one_mesh < 2; one_mesh++) {
        shape rivets = {0};
        for (int i = 0; i < 20; i++) rivets = joined(rivets, moved(sphere(0.01, 5), (d3){0.08 * i - 0.8, 0, 0.052}));
        dp_scene *scene = scene_of_pair(box((d3){2, 1, 0.1}), rivets, one_mesh);
        dp_drawing d = draw_scene(scene, "view=0,35 ortho-height=2.16");
        for (int i = 0; i < 20; i++) {
            d3 center = {0.08 * i - 0.8, 0, 0.052},
               far_side = {0, 0.01 * cos(dp_radians(35)), -0.01 * sin(dp_radians(35))};
            assert_near(nearest_in_world(&d, ANY_LINE, d3_sub(center, far_side)).distance, 0, 0.003);
            assert_near(nearest_in_world(&d, ANY_LINE, d3_add(center, (d3){0, 0.0098, -0.002})).distance, 0, 0.003);
        }
        dp_drawing_free(&d), dp_scene_destroy(scene);
    }
}

static double level(double x, double y) {
    return 0 * x * y;
}

// With an even number of cells the line runs along edges of both sheets, which in one mesh are then welded.
TEST(sheets_cross_whether_or_not_along_their_edges) {
    dp_transform upright = {.x = {1, 0, 0}, .y = {0, 0, 1}, .z = {0, -1, 0}};
    for (int round = 0; round < 8; round++) {
        shape first = height_field(level, 3 + round % 2), second = height_field(level, 3 + round / 2 % 2);
        dp_scene *scene = scene_of_pair(first, transformed(second, upright), round >= 4);
        dp_drawing d = draw_scene(scene, "view=30,20");
        for (int i = -9; i <= 9; i++)
            require(nearest_in_world(&d, ANY_LINE, (d3){0.1 * i, 0, 0}).distance < 0.005, "round %d, at %d", round, i);
        dp_drawing_free(&d), dp_scene_destroy(scene);
    }
}

TEST(a_shaft_in_its_bore_only_touches) {
    static const v2 BUSH[] = {{0.5f, -0.5f}, {1, -0.5f}, {1, 0.5f}, {0.5f, 0.5f}, {0.5f, -0.5f}};
    static const v2 SHAFT[] = {{0, -0.4f}, {0.5f, -0.4f}, {0.5f, 0.4f}, {0, 0.4f}};
    dp_scene *scene =
        scene_of_pair(revolved(BUSH, DP_COUNT_OF(BUSH), 24), revolved(SHAFT, DP_COUNT_OF(SHAFT), 17), false);
    dp_drawing d = draw_scene(scene, "%s", WHOLE);
    for (size_t s = 0; s < d.stroke_count; s++)
        for (size_t i = 0; i < d.strokes[s].count; i++) assert_near(fabs(d.strokes[s].xyz[3 * i + 1]), 0.4, 1e-3);
    dp_drawing_free(&d), dp_scene_destroy(scene);
}

TEST(a_copy_of_a_part_does_not_cut_it) {
    assert_whole_length(scene_of_pair(lumpy_ball(10), lumpy_ball(10), false), 0, 0);
    assert_whole_length(scene_of_pair(bracket(), bracket(), false), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_spheres_meet_in_a_circle),
        cmocka_unit_test(a_post_through_a_plate_meets_both_faces),
        cmocka_unit_test(turned_mirrored_and_scaled_instances_meet),
        cmocka_unit_test(small_rivets_keep_their_whole_outline),
        cmocka_unit_test(sheets_cross_whether_or_not_along_their_edges),
        cmocka_unit_test(a_shaft_in_its_bore_only_touches),
        cmocka_unit_test(a_copy_of_a_part_does_not_cut_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
