// The public calls on scenes: files, arrays, several models, and choosing objects.
#include "import/fixtures.h"

static const char STRIP[] =
    "v 0 0 0\nv 0 1 0\nv 1 0 0\nv 1 1 0\nv 2 0 0\nv 2 1 0\nv 3 0 0\nv 3 1 0\nv 0 0 5\nv 1 0 5\nv 0 1 5\n"
    "o strip\ng ends\nusemtl a\nf 1 3 4 2\ng middle[1]\nusemtl b\nf 3 5 6\ng ends\nf 5 7 8\n"
    "o lid\nf 9 10 11\n";

static void refuse_path(dp_scene *scene, const char *path, const char *message) {
    dp_error error;
    assert_false(dp_scene_load(scene, path, NULL, &error));
    assert_string_equal(error.message, message);
    assert_false(dp_scene_load(scene, path, NULL, NULL));
}

TEST(several_files_and_failures_between_them) {
    write_file("caf\xc3\xa9 1.OBJ", STRIP, strlen(STRIP));
    write_file("second.obj", STRIP, strlen(STRIP));
    write_file("empty.ply", "", 0);
    dp_scene *scene = dp_scene_create(NULL);
    assert_true(dp_scene_load(scene, "caf\xc3\xa9 1.OBJ", NULL, NULL));
    refuse_path(scene, "gone.stl", "gone.stl: No such file or directory");
    refuse_path(scene, "empty.ply", "empty.ply: the file is empty");
    refuse_path(scene, ".", ".: it is a folder");
    assert_true(dp_scene_load(scene, "./second.obj", NULL, NULL));
    assert_tree(scene, "caf\xc3\xa9 1(strip(ends=3 middle[1]=1) lid=1) second(strip(ends=3 middle[1]=1) lid=1)");
    assert_int_equal(scene->meshes.items[2].materials[0], 3);
    assert_true(
        dp_scene_select(scene, &(dp_selection){(const char *[]){"second"}, 1, (const char *[]){"ends"}, 1}, NULL));
    assert_extent(scene, 2, (d3){0}, (d3){2, 1, 5});
    dp_scene_destroy(scene);
}

TEST(files_that_are_no_models) {
    refuse_text("notes", "Remember the milk.", "not a model in a known format");
    refuse_text("a.stl", "version https://git-lfs", "git lfs pull");
    refuse_text("a.ply", "\x1f\x8b\x08", "gzip");
    refuse_text("a.obj", "\xff\xfev", "UTF-16");
    refuse_text("a.drc", "DRACO\x02", "draco_decoder");
}

static bool choose(dp_scene *scene, const char *only, const char *hide, dp_error *error) {
    return dp_scene_select(scene, &(dp_selection){&only, only != NULL, &hide, hide != NULL}, error);
}

TEST(hiding_a_patch_filters_its_triangles_and_can_be_undone) {
    dp_scene *scene = accept_text("a.obj", STRIP), *untouched = accept_text("a.obj", STRIP);
    const dp_mesh *strip = scene->meshes.items;
    assert_true(choose(scene, "middle[1]", NULL, NULL));
    assert_extent(scene, 1, (d3){1, 0, 0}, (d3){2, 1, 0});
    assert_int_equal(strip->materials[0], 2);
    assert_int_equal(strip->diagonals[0], 0);
    assert_true(choose(scene, "s*p", "*d*le*", NULL));
    assert_extent(scene, 3, (d3){0}, (d3){3, 1, 0});
    assert_true(choose(scene, NULL, "strip", NULL));
    assert_extent(scene, 1, (d3){0, 0, 5}, (d3){1, 1, 5});

    dp_error error;
    assert_false(choose(scene, "Lid", NULL, &error));
    assert_int_equal(error.status, DP_ERROR_OPTION);
    assert_contains(error.message, "no object is named \"Lid\"; the names are \"a\", \"strip\"");
    assert_false(choose(scene, "lid", "a", &error));
    assert_contains(error.message, "nothing to draw");
    assert_extent(scene, 1, (d3){0, 0, 5}, (d3){1, 1, 5});

    assert_true(choose(scene, NULL, NULL, NULL));
    assert_int_equal(strip->triangle_count, 4);
    assert_memory_equal(strip->triangles, untouched->meshes.items[0].triangles, 48);
    assert_memory_equal(strip->materials, untouched->meshes.items[0].materials, 16);
    dp_scene_destroy(scene), dp_scene_destroy(untouched);
}

TEST(meshes_from_arrays) {
    double positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    uint32_t triangle[] = {0, 1, 2};
    dp_mesh_arrays arrays = {.name = "leaf",
                             .positions = positions,
                             .vertex_count = 3,
                             .triangles = triangle,
                             .triangle_count = 1,
                             .transforms =
                                 (double[]){0, -2, 0, 7, 2, 0, 0, 0, 0, 0, 2, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0},
                             .transform_count = 2};
    dp_error error;
    dp_scene *scene = dp_scene_create(&error);
    assert_true(dp_scene_add_mesh(scene, &arrays, &error));
    assert_point(world_corner(scene, 0, 1), 7, 2, 1);
    triangle[2] = 3;
    assert_false(dp_scene_add_mesh(scene, &arrays, &error));
    assert_string_equal(error.message, "leaf: triangle 0 uses vertex 3, but there are only 3");
    triangle[2] = 2, positions[4] = NAN;
    assert_false(dp_scene_add_mesh(scene, &arrays, &error));
    assert_tree(scene, "leaf=2");
    assert_false(dp_scene_set_scalars(scene, "heat", positions, 2, &error));
    assert_string_equal(error.message, "heat: 2 values for 3 vertices");
    assert_false(dp_scene_set_scalars(scene, "heat", positions + 3, 3, &error));
    assert_string_equal(error.message, "heat: value 2 is not a finite number");
    dp_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_setup_teardown(several_files_and_failures_between_them,
                                                                       enter_scratch_folder, leave_scratch_folder),
                                       cmocka_unit_test(files_that_are_no_models),
                                       cmocka_unit_test(hiding_a_patch_filters_its_triangles_and_can_be_undone),
                                       cmocka_unit_test(meshes_from_arrays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
