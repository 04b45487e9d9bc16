#include "import/fixtures.h"

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define TETRAHEDRON(tip) "v 0 0 0\nv 1 0 0\nv 0 1 0\nv " tip "\nf -4 -2 -3\nf -4 -3 -1\nf -3 -2 -1\nf -2 -4 -1\n"

TEST(normals_smoothing_and_materials) {
    dp_scene *scene = accept_text("a.obj", "mtllib gone.mtl\n" SQUARE "vn 0 0 3\nvn 1 0 0\nf 1 2 3\n"
                                           "usemtl unused\nusemtl brushed steel\ns 4\nf 1//2 2//1 3//-1 4//9\n"
                                           "s off\nusemtl wood\nf 1 2 3 # note\nusemtl brushed steel\ns on\nf 1 2 3\n");
    const dp_mesh *mesh = scene->meshes.items;
    const uint32_t none = DP_NO_NORMAL;
    assert_memory_equal(mesh->normal_indices, ((uint32_t[]){none, none, none, 1, 0, 1, 1, 1, none, none}), 40);
    assert_memory_equal(mesh->smoothing_groups, ((uint32_t[]){0, 4, 4, 0, 1}), 20);
    assert_memory_equal(mesh->materials, ((uint32_t[]){0, 1, 1, 2, 1}), 20);
    assert_memory_equal(mesh->diagonals, ((uint8_t[]){0, 4, 1, 0, 0}), 5);
    assert_int_equal(scene->material_names.count, 2);
    assert_string_equal(scene->material_names.items[0], "brushed steel");
    dp_scene_destroy(scene);
}

TEST(vertex_colours) {
    static const char *const files[] = {"v 0 0 0 1\nv 1 0 0 1 0.2 0\nv 0 1 0\nf 1 2 3\n",
                                        "v 0 0 0 255 255 255\nv 1 0 0 255 51 0\nv 0 1 0 0 0 0\nf 1 2 3\n",
                                        "v 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB ffffffffffff3300\n#MRGB ff000000\nf 1 2 3\n"};
    for (size_t i = 0; i < DP_COUNT_OF(files); i++) {
        dp_scene *scene = accept_text("a.obj", files[i]);
        assert_point(d3_from(scene->meshes.items[0].colors[0]), 1, 1, 1);
        assert_point(d3_from(scene->meshes.items[0].colors[1]), 1, 0.2, 0);
        dp_scene_destroy(scene);
    }
}

TEST(solids_that_touch_stay_apart) {
    dp_scene *scene =
        accept_text("a.obj", "o top\n" TETRAHEDRON("0 0 1") "o bottom\ng unused\ng shell\n" TETRAHEDRON("0 0 -1"));
    assert_tree(scene, "a(top=4 bottom(shell=4))");
    assert_int_equal(scene->meshes.count, 2);
    assert_string_equal(scene->objects.items[1].name, "shell");
    dp_scene_destroy(scene);
}

TEST(patches_stay_in_one_mesh) {
    static const char *const files[] = {SQUARE "o sheet\ng lower\nf 1 2 3\ng upper\nf 1 3 4\n",
                                        SQUARE "v 0 0 0\nv 1 1 0\no sheet\ng lower\nf 1 2 3\ng upper\nf 5 6 4\n"};
    for (size_t i = 0; i < DP_COUNT_OF(files); i++) {
        dp_scene *scene = accept_text("a.obj", files[i]);
        assert_tree(scene, "a(sheet(lower=1 upper=1))");
        assert_int_equal(scene->meshes.count, 1);
        assert_string_equal(scene->objects.items[0].name, "sheet");
        dp_scene_destroy(scene);
    }
}

TEST(scalars_follow_the_file_across_objects) {
    dp_scene *scene = accept_text("a.obj", SQUARE "v 4 0 9\nv 5 0 9\nv 6 1 9\nvn 0 0 1\nvn 0 1 0\n"
                                                  "g far\nf 7//2 5//2 6//2\ng near\nf 3 1 2\n");
    assert_true(dp_scene_set_scalars(scene, "x", (double[]){0, 1, 1, 0, 4, 5, 6}, 7, NULL));
    assert_int_equal(scene->meshes.count, 2);
    for (const dp_mesh *mesh = scene->meshes.items; mesh < scene->meshes.items + 2; mesh++)
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            assert_near(6 * mesh->scalars[v], mesh->origin.x + mesh->positions[v].x, 1e-6);
    assert_point(d3_from(scene->meshes.items[0].normals[scene->meshes.items[0].normal_indices[0]]), 0, 1, 0);
    assert_null(scene->meshes.items[1].normal_indices);
    dp_scene_destroy(scene);
}

TEST(names_become_valid_text) {
    dp_scene *scene = accept_text("pi\xc3\xa8"
                                  "ce 1.OBJ",
                                  SQUARE "g T\xfcr\x1b[2J\tx\nf 1 2 3\ng \xe5\xa3\xba\nf 1 3 4\n");
    assert_tree(scene, "pi\xc3\xa8"
                       "ce 1(T\xef\xbf\xbdr\xef\xbf\xbd[2J x=1 \xe5\xa3\xba=1)");
    dp_scene_destroy(scene);
}

TEST(faces_may_come_before_their_vertices) {
    dp_scene *scene = accept_text("a.obj", "f 1 2 \\\n 3 4\nl 1 2\nf 1 2\n" SQUARE "v 9 9\\\r\n9");
    assert_extent(scene, 2, (d3){0}, (d3){1, 1, 0});
    dp_scene_destroy(scene);
}

TEST(faults_are_named) {
    refuse_text("a.obj", SQUARE "f 1 2 3\nf 1 2 5\n",
                "line 6: vertex index 5 is out of range: the file has 4 vertices");
    refuse_text("a.obj", SQUARE "f 1 2 -5\n", "line 5: vertex index -5 is out of range");
    refuse_text("a.obj", SQUARE "f 1 \\\n2 0\n", "line 6: vertex index 0 is out of range");
    refuse_text("a.obj", SQUARE "f 1 2 99999999999\n", "out of range");
    refuse_text("a.obj", SQUARE "f 1 2 3.5\n", "line 5: expected a corner");
    refuse_text("a.obj", SQUARE "f 1 2 3\nf 1 2", "cut short");
    refuse_text("a.obj", "v 0 0 0\r\nv 1 0\r\n", "line 2: expected a number");
    refuse_text("a.obj", "v 0 0 0\rv1 0 0\r", "line 2: expected a statement");
    refuse_text("a.obj", SQUARE "\xc2\xa0v 0 0 1\n", "line 5: expected a statement");
    refuse_text("a.obj", SQUARE, "a point cloud");
    refuse_text("a.obj", SQUARE "surf 0 1 0 1 1 2 3 4\n", "NURBS");
    refuse_text("a.obj", "some notes\n", "no faces");
}

TEST(the_first_fault_of_a_large_file_is_the_one_reported) {
    sample_bytes file;
    FILE *out = open_memstream(&file.bytes, &file.size);
    for (int line = 1; line <= 500000; line++) fputs(line % 150000 ? "v 0.125 0.5 0.75\n" : "v 0 ? 0\n", out);
    fclose(out);
    refuse_bytes("a.obj", file.bytes, file.size, "line 150000: expected a number, found \"?\"");
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(normals_smoothing_and_materials),
                                       cmocka_unit_test(vertex_colours),
                                       cmocka_unit_test(solids_that_touch_stay_apart),
                                       cmocka_unit_test(patches_stay_in_one_mesh),
                                       cmocka_unit_test(scalars_follow_the_file_across_objects),
                                       cmocka_unit_test(names_become_valid_text),
                                       cmocka_unit_test(faces_may_come_before_their_vertices),
                                       cmocka_unit_test(faults_are_named),
                                       cmocka_unit_test(the_first_fault_of_a_large_file_is_the_one_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
