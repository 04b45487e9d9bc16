#include "import/fixtures.h"

#define CORNERS "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
#define WALLS "f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
#define CUBE CORNERS WALLS "f 4 3 2 1\nf 5 6 7 8\n"

static void assert_survey(const char *obj, dp_survey expected) {
    dp_scene *scene = accept_text("a.obj", obj);
    dp_survey found;
    assert_true(dp_scene_survey(scene, NULL, &found, NULL));
    assert_int_equal(found.parts, expected.parts);
    assert_int_equal(found.borders, expected.borders);
    assert_int_equal(found.border_edges, expected.border_edges);
    assert_int_equal(found.flipped_parts, expected.flipped_parts);
    assert_int_equal(found.flipped_triangles, expected.flipped_triangles);
    assert_int_equal(found.degenerate_triangles, expected.degenerate_triangles);
    assert_int_equal(found.repeated_triangles, expected.repeated_triangles);
    assert_int_equal(found.junction_sides, expected.junction_sides);
    assert_int_equal(found.one_sided, expected.one_sided);
    dp_scene_destroy(scene);
}

TEST(a_cube_is_sound_even_if_its_lid_has_its_own_vertices) {
    assert_survey(CUBE, (dp_survey){.parts = 1});
    assert_survey(CORNERS CORNERS WALLS "f 4 3 2 1\nf 13 14 15 16\n", (dp_survey){.parts = 1});
}

TEST(a_tube_has_two_borders) {
    assert_survey(CORNERS WALLS, (dp_survey){.parts = 1, .borders = 2, .border_edges = 8});
}

TEST(flipped_faces) {
    assert_survey(CORNERS WALLS "f 1 2 3 4\nf 5 6 7 8\n",
                  (dp_survey){.parts = 1, .flipped_parts = 1, .flipped_triangles = 2});
    assert_survey(CORNERS "f 1 2 4\nf 1 5 2\nf 1 4 5\nf 2 5 4\n",
                  (dp_survey){.parts = 1, .flipped_parts = 1, .flipped_triangles = 4});
    assert_survey(CORNERS "f 1 2 4\nf 1 5 2\nf 1 4 5\n", (dp_survey){.parts = 1, .borders = 1, .border_edges = 3});
}

TEST(faces_that_are_dropped) {
    assert_survey(CUBE "f 1 1 2\nf 3 3 3\nf 1 2 6\n",
                  (dp_survey){.parts = 1, .degenerate_triangles = 2, .repeated_triangles = 1});
    assert_survey(CORNERS "f 1 1 2\n", (dp_survey){.degenerate_triangles = 1});
}

TEST(a_fin_and_a_moebius_strip) {
    assert_survey(CORNERS "v 0 -1 0\nf 1 2 4\nf 2 1 9\nf 1 2 5\n",
                  (dp_survey){.parts = 2, .borders = 1, .border_edges = 6, .junction_sides = 1});
    dp_scene *scene = accept_text("a.obj", CORNERS "f 1 2 4\nf 2 4 5\nf 4 5 7\nf 5 7 1\nf 7 1 2\n");
    dp_survey found;
    assert_true(dp_scene_survey(scene, NULL, &found, NULL));
    assert_true(found.one_sided && found.borders == 1 && found.border_edges == 5);
    dp_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_cube_is_sound_even_if_its_lid_has_its_own_vertices),
                                       cmocka_unit_test(a_tube_has_two_borders), cmocka_unit_test(flipped_faces),
                                       cmocka_unit_test(faces_that_are_dropped),
                                       cmocka_unit_test(a_fin_and_a_moebius_strip)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
