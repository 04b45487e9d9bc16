#include "import/fixtures.h"

#define MESH(triangles)                                                                                                \
    "<mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/><vertex x='0' y='1' z='0'/></vertices>"     \
    "<triangles>" triangles "</triangles></mesh>"
#define TRIANGLE "<triangle v1='0' v2='1' v3='2'/>"
#define MODEL(attributes, resources, items)                                                                            \
    "<model " attributes "><resources>" resources "</resources><build>" items "</build></model>"
#define ITEM "<item objectid='1'/>"

static void refuse_3mf(const char *root, const char *cause) {
    sample_bytes file = sample_3mf_archive(root, strlen(root), NULL);
    refuse_bytes("a.3mf", file.bytes, file.size, cause);
    free(file.bytes);
}

// As slicers write it: the root holds only assemblies, and the meshes lie in parts of their own.
TEST(components_parts_units_and_materials) {
    const char *root = MODEL("unit='inch' requiredextensions='p' xmlns:p='schemas/production/2015/06'",
                             "<object id='1' name='nut &amp; bolt'><components>"
                             "<component p:path='/3D/other.model' objectid='1' transform='0 1 0 -1 0 0 0 0 1 5 0 0'/>"
                             "<component p:path='/3D/other.model' objectid='2'/></components></object>",
                             ITEM "<item objectid='1' transform='2 0 0 0 2 0 0 0 2 0 0 7'/>");
    const char *other =
        MODEL("",
              "<basematerials id='5'><base name='red'/><base name='blue'/></basematerials>"
              "<object id='1' pid='5' pindex='1'>" MESH(
                  TRIANGLE "<triangle v1='0' v2='2' v3='1' p1='0'/>") "</object><object id='2' "
                                                                      "type='other'>" MESH(TRIANGLE) "</object>",
              "");
    sample_bytes file = sample_3mf_archive(root, strlen(root), other);
    dp_scene *scene = accept_bytes("a.3mf", file.bytes, file.size);
    assert_tree(scene, "a(nut & bolt(object1=2) nut & bolt(object1=2))");
    assert_int_equal(scene->meshes.count, 1);
    assert_point(world_corner(scene, 1, 1), 10, 2, 7);
    assert_memory_equal(scene->meshes.items[0].materials, ((uint32_t[]){2, 1}), 8);
    assert_near(scene->meters_per_unit, 0.0254, 0);
    assert_point(scene->up, 0, 0, 1);
    dp_scene_destroy(scene);
    free(file.bytes);
}

TEST(faults_are_named) {
    refuse_text("a.3mf", "plain text", "no complete ZIP archive");
    refuse_3mf("<model>\n<resources></model>", "3D/3dmodel.model, line 2: mismatched tag");
    refuse_3mf(MODEL("", "<object id='1'>" MESH("<triangle v1='0' v2='3' v3='2'/>") "</object>", ITEM),
               "v2 is missing or out of range");
    refuse_3mf(MODEL("", "<object id='2'>" MESH(TRIANGLE) "</object>", ITEM), "object 1 is used but not defined");
    refuse_3mf(MODEL("", "<object id='1'><components><component objectid='1'/></components></object>", ITEM),
               "a cycle");
    refuse_3mf(MODEL("", "", "<item objectid='1' p:path='../gone.model'/>"), "part \"../gone.model\" is missing");
    refuse_3mf(MODEL("requiredextensions='b' xmlns:b='schemas/beamlattice/2017'", "", ""),
               "extension schemas/beamlattice");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(components_parts_units_and_materials),
                                       cmocka_unit_test(faults_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
