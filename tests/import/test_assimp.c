#include "import/fixtures.h"

// An L of six corners, which a fan from the first would cover wrongly.
#define L_POINTS "2 1 0 1 1 0 1 2 0 0 2 0 0 0 0 2 0 0"
#define COLLADA(library, nodes)                                                                                        \
    "<?xml version='1.0'?><COLLADA version='1.4.1'><asset><unit meter='0.5'/><up_axis>Z_UP</up_axis></asset>"          \
    "<library_geometries><geometry id='l'><mesh><source id='p'><float_array id='a' count='18'>" L_POINTS               \
    "</float_array><technique_common><accessor source='#a' count='6' stride='3'><param name='X' type='float'/>"        \
    "<param name='Y' type='float'/><param name='Z' type='float'/></accessor></technique_common></source>"              \
    "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices><polylist count='1'>"                         \
    "<input semantic='VERTEX' source='#v' offset='0'/><vcount>6</vcount><p>0 1 2 3 4 5</p></polylist></mesh>"          \
    "</geometry></library_geometries>" library "<library_visual_scenes><visual_scene id='s'>" nodes                    \
    "</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>"

TEST(collada_keeps_names_instances_and_concave_shapes) {
    dp_scene *scene = accept_text("a.dae", COLLADA("", "<node id='1' name='left'><instance_geometry url='#l'/></node>"
                                                       "<node id='2' name='top'><translate>0 0 6</translate>"
                                                       "<instance_geometry url='#l'/></node>"));
    assert_tree(scene, "a(left=4 top=4)");
    assert_int_equal(scene->meshes.count, 1);
    assert_extent(scene, 8, (d3){0, 0, -1}, (d3){1, 3, 0});
    assert_near(scene->meters_per_unit, 1, 0);
    for (size_t i = 0; i < 12; i += 3) {
        d3 first = world_corner(scene, 0, i);
        assert_true(
            d3_cross(d3_sub(world_corner(scene, 0, i + 1), first), d3_sub(world_corner(scene, 0, i + 2), first)).y > 0);
    }
    assert_non_null(scene->meshes.items[0].diagonals);
    dp_scene_destroy(scene);
}

// Assimp itself overflows its stack on this.
TEST(a_cycle_is_an_error) {
    refuse_text("a.dae",
                COLLADA("<library_nodes><node id='n'><instance_node url='#n'/></node></library_nodes>",
                        "<node id='1'><instance_node url='#n'/></node>"),
                "cycle of nodes");
}

#define FBX(version)                                                                                                   \
    "; FBX project file\nFBXHeaderExtension: {\nFBXVersion: " #version "\n}\n"                                         \
    "GlobalSettings: {\nProperties70: {\nP: \"UpAxis\", \"int\", \"\", \"\",2\n"                                       \
    "P: \"UnitScaleFactor\", \"double\", \"\", \"\",2.54\n}\n}\nObjects: {\n"                                          \
    "Geometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\n"                               \
    "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\nLayerElementNormal: 0 {\nMappingInformationType: \"ByVertice\"\n"         \
    "ReferenceInformationType: \"Direct\"\nNormals: *9 {\na: 0,0.6,0.8,0,0,1,0,0,1\n}\n}\n"                            \
    "Layer: 0 {\nLayerElement: {\nType: \"LayerElementNormal\"\nTypedIndex: 0\n}\n}\n}\n"                              \
    "Model: 2, \"Model::fin\", \"Mesh\" {\nProperties70: {\nP: \"Lcl Translation\", \"Lcl Translation\", \"\", "       \
    "\"\",0,0,4\n"                                                                                                     \
    "P: \"RotationPivot\", \"Vector3D\", \"\", \"\",1,1,1\n}\n}\n"                                                     \
    "Model: 3, \"Model::shot\", \"Camera\" {\nProperties70: {\nP: \"Lcl Translation\", \"Lcl Translation\", \"\", "    \
    "\"\",-9,0,4\n}\n}\n"                                                                                              \
    "NodeAttribute: 4, \"NodeAttribute::\", \"Camera\" {\nProperties70: {\nP: \"Position\", \"Vector\", \"\", "        \
    "\"\",-9,0,4\n"                                                                                                    \
    "P: \"FieldOfView\", \"FieldOfView\", \"\", \"\",40\nP: \"AspectWidth\", \"double\", \"\", \"\",100\n"             \
    "P: \"AspectHeight\", \"double\", \"\", \"\",100\n}\n}\n}\n"                                                       \
    "Connections: {\nC: \"OO\",1,2\nC: \"OO\",2,0\nC: \"OO\",4,3\nC: \"OO\",3,0\n}\n"

TEST(fbx_keeps_its_unit_axis_normals_and_camera) {
    dp_scene *scene = accept_text("a.fbx", FBX(7400));
    assert_tree(scene, "a(fin=1)");
    assert_extent(scene, 1, (d3){0, 0, 4}, (d3){1, 1, 4});
    assert_point(scene->up, 0, 0, 1);
    assert_near(scene->meters_per_unit, 0.0254, 1e-8);
    assert_point(d3_from(scene->meshes.items[0].normals[0]), 0, 0.6, 0.8);
    assert_int_equal(scene->cameras.count, 1);
    assert_point(d3_load(scene->cameras.items[0].camera.eye), -9, 0, 4);
    assert_point(d3_load(scene->cameras.items[0].camera.target), 0.5, 0, 4);
    assert_near(scene->cameras.items[0].camera.fov, 40, 1e-4);
    dp_scene_destroy(scene);
    refuse_text("a.fbx", FBX(6100), "convert it");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(collada_keeps_names_instances_and_concave_shapes),
                                       cmocka_unit_test(a_cycle_is_an_error),
                                       cmocka_unit_test(fbx_keeps_its_unit_axis_normals_and_camera)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
