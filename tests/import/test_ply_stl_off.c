#include "import/fixtures.h"

#define PLY "ply\nformat ascii 1.0\n"
#define XYZ "property double x\nproperty double y\nproperty double z\n"
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\n"
#define TRIANGLE PLY "element vertex 3\n" XYZ FACES(1) "end_header\n"
#define POINTS "0 0 0\n1 0 0\n0 1 0\n"

TEST(ply_keeps_millimetres_far_from_the_origin) {
    dp_scene *scene = accept_text("site.ply", TRIANGLE "500000.001 6000000.002 100\n500000.004 6000000.002 100\n"
                                                       "500000.001 6000000.007 100\n3 0 1 2\n");
    assert_near(world_corner(scene, 0, 1).x, 500000.004, 1e-9);
    assert_near(world_corner(scene, 0, 2).y, 6000000.007, 1e-8);
    dp_scene_destroy(scene);
}

TEST(ply_strips_alternate_and_restart) {
    dp_scene *scene =
        accept_text("strip.ply", PLY "element vertex 5\n" XYZ
                                     "element tristrips 1\nproperty list int int vertex_indices\nend_header\n" POINTS
                                     "1 1 0\n0 2 0\n9 0 1 2 3 -1 2 3 4 -1\n");
    assert_int_equal(scene->meshes.items[0].triangle_count, 3);
    assert_memory_equal(scene->meshes.items[0].triangles, ((uint32_t[]){0, 1, 2, 2, 1, 3, 2, 3, 4}), 36);
    dp_scene_destroy(scene);
}

TEST(ply_colours_normals_and_materials) {
    dp_scene *scene = accept_text(
        "a.ply",
        PLY "made by some program\nelement vertex 4\n" XYZ "property float nx\nproperty float ny\nproperty float nz\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\n" FACES(
                2) "property int material_index\nend_header\n"
                   "0 0 0 0 0 2 1 0 0\n1 0 0 nan 0 0 0 0 0\n0 1 0 0 0 1 0 0 0\nnan nan nan 0 0 0 0 0 0\n"
                   "3 0 1 2 1\n3 0 2 1 0\n");
    const dp_mesh *mesh = scene->meshes.items;
    assert_point(d3_from(mesh->normals[0]), 0, 0, 1);
    assert_point(d3_from(mesh->normals[1]), 0, 0, 0);
    assert_point(d3_from(mesh->colors[0]), 1 / 255.0, 0, 0);
    assert_memory_equal(mesh->materials, ((uint32_t[]){2, 1}), 8);
    assert_point(mesh->origin, 0.5, 0.5, 0);
    dp_scene_destroy(scene);
}

TEST(ply_faults_are_named) {
    refuse_text("a.ply", "hello", "line 1: not a PLY file");
    refuse_text("a.ply", TRIANGLE POINTS "3 0 1 3\n", "line 13: vertex index 3 is out of range");
    refuse_text("a.ply", TRIANGLE POINTS "3 0 -1 2\n", "line 13: vertex index -1 is out of range");
    refuse_text("a.ply", TRIANGLE POINTS "3 0 1 2\n3 0 2 1\n", "line 14: the file holds more records");
    refuse_text("a.ply", TRIANGLE "0 0 0\n1 0 0 7\n0 1 0\n3 0 1 2\n", "line 11: the values of \"vertex\" do not match");
    refuse_text("a.ply", TRIANGLE "0 0 0\n1 x 0\n0 1 0\n3 0 1 2\n", "line 11: expected a number");
    refuse_text("a.ply", TRIANGLE "0 0 0\n1 inf 0\n0 1 0\n3 0 1 2\n", "must be finite");
    refuse_text("a.ply", PLY "element vertex 3\n" XYZ "end_header\n" POINTS, "a point cloud");
    refuse_text("a.ply", PLY "element vertex 400000000\n" XYZ FACES(1) "end_header\n" POINTS, "promises 400000000");
    refuse_text("a.ply", PLY "element vertex 3\n" XYZ FACES(9000000000) "end_header\n", "the limit is 500000000");
    refuse_text("a.ply", PLY "element vertex 3\nproperty half x\n", "line 4: expected a type");
}

#define FACET(a, b, c) "facet normal 0 0 0\nouter loop\nvertex " a "\nvertex " b "\nvertex " c "\nendloop\nendfacet\n"
#define LOWER FACET("0 0 0", "1 0 0", "0 1 0")

TEST(stl_solids_are_objects_unless_they_are_patches) {
    dp_scene *scene = accept_text(
        "duct.stl", "solid inlet\n" LOWER "endsolid\n"
                    "solid far away\n" FACET("0 0 5", "1 0 5", "0 1 5") "endsolid\n"
                                                                        "solid wall\n" FACET("1 -0 0", "1 1 0",
                                                                                             "-0 1 0") "endsolid wall");
    assert_tree(scene, "duct(inlet=1 far away=1 wall=1)");
    assert_int_equal(scene->meshes.count, 2);
    assert_int_equal(scene->meshes.items[0].vertex_count, 4);
    assert_null(scene->meshes.items[0].normals);
    assert_point(scene->up, 0, 0, 1);
    dp_scene_destroy(scene);
}

TEST(stl_with_decimal_commas) {
    dp_scene *scene = accept_text("part.stl", "solid ascii\n" FACET("0 0 0", "1,5 0 0", "0 2,5e+001 0") "endsolid\n");
    assert_extent(scene, 1, (d3){0}, (d3){1.5, 25, 0});
    assert_tree(scene, "part=1");
    dp_scene_destroy(scene);
}

TEST(binary_stl_counts) {
    sample_mesh sample = sample_sheet(1, 2, 1);
    sample_bytes file = sample_write(sample_formats[2].write, &sample, 0);
    file.bytes[80] = 0;
    dp_scene *scene = accept_bytes("streamed.stl", file.bytes, file.size);
    assert_int_equal(scene->meshes.items[0].triangle_count, 4);
    dp_scene_destroy(scene);
    file.bytes[80] = 3;
    refuse_bytes("a.stl", file.bytes, file.size, "byte 80: the header promises 3 triangles, but the file holds 4");
    file.bytes[83] = 0x10;
    refuse_bytes("a.stl", file.bytes, file.size, "promises 268435459 triangles, but it holds 4");
    free(file.bytes);
    sample_free(&sample);
}

TEST(ascii_stl_faults_are_named) {
    refuse_text("a.stl", "solid a\n" LOWER, "no endsolid");
    refuse_text("a.stl", "solid a\nendsolid a\n", "no faces");
    refuse_text("a.stl", "Dear reader,", "line 1: expected solid, facet or endsolid, found \"Dear\"");
    refuse_text("a.stl", "solid a\n" FACET("0 0 0", "1 0", "0 1 0"),
                "line 5: expected a number, found the end of the line");
    refuse_text("a.stl", "solid a\n" FACET("0 0 0", "1 0 0", "0 1 0\nvertex 1 1 1"), "4 vertices");
}

TEST(off_variants_and_faults) {
    dp_scene *scene = accept_text("a.off", "# note\nCNOFF\n3 1 3\n0 0 0 0 0 1 255 51 0 255\n1 0 0 0 0 1 0 0 0 255\n"
                                           "# note\n0 1 0 0 0 1 0 0 0 255\n3 0 1 2\n");
    assert_point(d3_from(scene->meshes.items[0].colors[0]), 1, 0.2, 0);
    assert_point(d3_from(scene->meshes.items[0].normals[2]), 0, 0, 1);
    dp_scene_destroy(scene);
    refuse_text("a.off", "OFF\n3 1 0\n" POINTS "3 0 1 3\n", "line 6: vertex index 3 is out of range");
    refuse_text("a.off", "OFF\n3 0 0\n" POINTS, "a point cloud");
    refuse_text("a.off", "OFF\n300000000 1 0\n" POINTS, "cut short");
    refuse_text("a.off", "OFF BINARY\n", "found \"BINARY\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ply_keeps_millimetres_far_from_the_origin),
                                       cmocka_unit_test(ply_strips_alternate_and_restart),
                                       cmocka_unit_test(ply_colours_normals_and_materials),
                                       cmocka_unit_test(ply_faults_are_named),
                                       cmocka_unit_test(stl_solids_are_objects_unless_they_are_patches),
                                       cmocka_unit_test(stl_with_decimal_commas),
                                       cmocka_unit_test(binary_stl_counts),
                                       cmocka_unit_test(ascii_stl_faults_are_named),
                                       cmocka_unit_test(off_variants_and_faults)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
