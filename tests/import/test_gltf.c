// The JSON here is written with single quotes.
#include "drypoint/motion.h"
#include "import/fixtures.h"
#include "import/import.h"

#include <locale.h>
#include <resolv.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    float square[12];       // 0
    int16_t quantised[12];  // 48
    uint8_t indices[8];     // 72
    float lift[3];          // 80
    uint8_t joints[16];     // 92
    uint8_t weights[16];    // 108
    float inverse_bind[16]; // 124
} DATA = {{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0},
          {-32768, 0, 0, 32767, 0, 0, 0, 32767, 0},
          {0, 1, 3, 2, 1, 2, 3, 4},
          {0, 0, 8},
          {0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1},
          {255, 0, 0, 0, 100, 100, 0, 0, 255, 0, 0, 0, 255},
          {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1, 1}};

#define ACCESSOR(offset, component, type, count, more)                                                                 \
    "{'bufferView':0,'byteOffset':" #offset ",'componentType':" #component ",'type':'" #type "','count':" #count more  \
    "}"
#define SPARSE                                                                                                         \
    ",'sparse':{'count':1,'indices':{'bufferView':0,'byteOffset':74,'componentType':5121},"                            \
    "'values':{'bufferView':0,'byteOffset':80}}"
static const char *const ACCESSORS[] = {
    ACCESSOR(0, 5126, VEC3, 4, ""),                             // 0: a unit square, in strip order
    ACCESSOR(72, 5121, SCALAR, 4, ""),                          // 1: its fan
    ACCESSOR(48, 5122, VEC3, 3, ",'normalized':true"),          // 2
    ACCESSOR(0, 5126, VEC3, 4, SPARSE),                         // 3: the square with its last corner at 0 0 8
    "{'componentType':5126,'type':'VEC3','count':4" SPARSE "}", // 4: zeros but for that corner
    ACCESSOR(92, 5121, VEC4, 4, ""),                            // 5: joints
    ACCESSOR(108, 5121, VEC4, 4, ",'normalized':true"),         // 6: weights
    ACCESSOR(124, 5126, MAT4, 1, ""),                           // 7
    ACCESSOR(77, 5121, SCALAR, 3, ""),                          // 8: reaches vertex 4
    ACCESSOR(0, 5126, VEC3, 400000000, ""),                     // 9: far more than there is
    ACCESSOR(0, 5126, SCALAR, 1, ",'max':[2.5]")};              // 10: times

#define STRIP(positions, more) "{'mode':5,'attributes':{'POSITION':" #positions "}" more "}"
#define MESH(primitives) "'meshes':[{'name':'plate','primitives':[" primitives "]}],"
#define SQUARE MESH(STRIP(0, ""))
#define ONE_NODE "'nodes':[{'mesh':0}]"

// Without a `uri`, the data is embedded. Free the text.
static char *document(const char *body, const char *uri) {
    char encoded[400] = "data:application/gltf-buffer;base64,", *text;
    b64_ntop((const unsigned char *)&DATA, sizeof DATA, encoded + strlen(encoded), 300);
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fprintf(out, "{'asset':{'version':'2.0'},%s,\n'buffers':[{'uri':'%s','byteLength':%zu}],", body,
            uri ? uri : encoded, sizeof DATA);
    fprintf(out, "'bufferViews':[{'buffer':0,'byteLength':%zu}],'accessors':", sizeof DATA);
    for (size_t i = 0; i < DP_COUNT_OF(ACCESSORS); i++) fprintf(out, "%c%s", i ? ',' : '[', ACCESSORS[i]);
    fputs("]}", out);
    fclose(out);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return text;
}

static dp_scene *accept_gltf(const char *body) {
    char *text = document(body, NULL);
    dp_scene *scene = accept_text("a.gltf", text);
    free(text);
    return scene;
}

static void refuse_with_uri(const char *body, const char *uri, const char *cause) {
    char *text = document(body, uri);
    refuse_text("model/a.gltf", text, cause);
    free(text);
}

static void refuse_gltf(const char *body, const char *cause) {
    refuse_with_uri(body, NULL, cause);
}

static void assert_gltf_extent(const char *body, uint64_t triangles, d3 low, d3 high) {
    dp_scene *scene = accept_gltf(body);
    assert_extent(scene, triangles, low, high);
    dp_scene_destroy(scene);
}

TEST(primitives_join_in_one_mesh) {
    dp_scene *scene =
        accept_gltf(MESH(STRIP(0, ",'material':1") ",{'mode':1,'attributes':{'POSITION':0}},"
                                                   "{'mode':6,'indices':1,'attributes':{'POSITION':0,'NORMAL':3,'COLOR_"
                                                   "0':0}}") "'materials':[{},{'name':'brass'}],'images':[{'uri':'"
                                                             "missing.png'}]," ONE_NODE);
    const dp_mesh *mesh = scene->meshes.items;
    assert_tree(scene, "a(plate=4)");
    assert_memory_equal(mesh->triangles, ((uint32_t[]){0, 1, 2, 1, 3, 2, 4, 5, 7, 4, 7, 6}), 48);
    assert_memory_equal(mesh->materials, ((uint32_t[]){2, 2, 0, 0}), 16);
    assert_string_equal(scene->material_names.items[1], "brass");
    assert_point(d3_from(mesh->normals[3]), 0, 0, 0);
    assert_point(d3_from(mesh->normals[7]), 0, 0, 1);
    assert_point(d3_from(mesh->colors[0]), 1, 1, 1);
    assert_point(d3_from(mesh->colors[5]), 1, 0, 0);
    dp_scene_destroy(scene);
}

TEST(quantised_and_sparse_accessors) {
    assert_gltf_extent(
        MESH(STRIP(2, "")) "'extensionsRequired':['KHR_mesh_quantization','KHR_texture_basisu']," ONE_NODE, 1,
        (d3){-1, 0, 0}, (d3){1, 1, 0});
    assert_gltf_extent(MESH(STRIP(3, "")) ONE_NODE, 2, (d3){0}, (d3){1, 1, 8});
}

TEST(node_trees_share_meshes) {
    dp_scene *scene = accept_gltf(
        SQUARE "'scene':1,'scenes':[{'nodes':[3]},{'nodes':[0,4,5]}],'nodes':["
               "{'name':'arm','translation':[10,0,0],'rotation':[0,0,1,1],'children':[1,2]},"
               "{'name':'wide','mesh':0,'scale':[3,1,1]},{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,-1,0,0,0,5,1]},"
               "{'name':'other scene','mesh':0},{'name':'switched off','mesh':0,'scale':[0,0,0]},"
               "{'mesh':0,'extensions':{'KHR_node_visibility':{'visible':false}}}]");
    assert_tree(scene, "a(arm(wide=2 plate=2))");
    assert_int_equal(scene->meshes.count, 1);
    assert_point(world_corner(scene, 0, 1), 10, 3, 0);
    assert_point(world_corner(scene, 1, 2), 9, 0, 5);
    dp_scene_destroy(scene);
}

TEST(a_sheet_may_have_no_thickness) {
    assert_gltf_extent(SQUARE "'nodes':[{'mesh':0,'scale':[2,3,0]}]", 2, (d3){0}, (d3){2, 3, 0});
}

TEST(json_numbers_ignore_the_locale) {
    assert_non_null(setlocale(LC_ALL, "de_DE"));
    assert_gltf_extent(SQUARE "'nodes':[{'mesh':0,'scale':[2.5,0.25,1]}]", 2, (d3){0}, (d3){2.5, 0.25, 0});
    setlocale(LC_ALL, "C");
}

TEST(gpu_instances) {
    assert_gltf_extent(SQUARE "'nodes':[{'mesh':0,'scale':[2,2,2],'extensions':"
                              "{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':3}}}}]",
                       8, (d3){0}, (d3){4, 4, 16});
}

TEST(the_stored_pose_has_morphs_and_skins) {
#define MORPHED "'meshes':[{'weights':[0.5],'primitives':[" STRIP(0, ",'targets':[{'POSITION':4}]") "]}],"
    assert_gltf_extent(MORPHED ONE_NODE, 2, (d3){0}, (d3){1, 1, 4});
    assert_gltf_extent(MORPHED "'nodes':[{'mesh':0},{'mesh':0,'weights':[-1]}]", 4, (d3){0, 0, -8}, (d3){1, 1, 4});
    dp_scene *scene = accept_gltf(MESH(
        "{'mode':5,'attributes':{'POSITION':0,'JOINTS_0':5,'WEIGHTS_0':6}}") "'skins':[{'joints':[1,2],'"
                                                                             "inverseBindMatrices':7}],'animations':[{'"
                                                                             "name':'wave','samplers':[{'input':10}]}],"
                                                                             "'nodes':[{'mesh':0,'skin':0,'scale':[9,9,"
                                                                             "9]},{'translation':[0,0,1],'children':[2]"
                                                                             "},{'translation':[0,0,3]}]");
    assert_point(world_corner(scene, 0, 0), 0, 0, 0);
    assert_point(world_corner(scene, 0, 1), 1, 0, 2);
    assert_point(world_corner(scene, 0, 2), 0, 1, 4);
    assert_string_equal(scene->clips.items[0].name, "wave");
    assert_near(scene->clips.items[0].seconds, 2.5, 0);
    dp_scene_destroy(scene);
}

TEST(a_skin_without_weights_follows_its_node) {
    assert_gltf_extent(SQUARE "'skins':[{'joints':[1]}],'nodes':[{'mesh':0,'skin':0,'scale':[2,2,2]},{}],"
                              "'animations':[{'samplers':[{'input':10,'output':10,'interpolation':'STEP'}],"
                              "'channels':[{'sampler':0,'target':{'node':1,'path':'weights'}}]}]",
                       2, (d3){0}, (d3){2, 2, 0});
}

TEST(cameras_aim_at_the_model) {
    dp_scene *scene =
        accept_gltf(SQUARE "'cameras':[{'perspective':{'yfov':1}},{'name':'plan','orthographic':{'ymag':3}}],"
                           "'nodes':[{'mesh':0},{'name':'hero','camera':0,'translation':[0,0,7]},"
                           "{'camera':1,'translation':[0,5,0],'rotation':[-1,0,0,1]},"
                           "{'camera':0,'translation':[1e300,0,0]}]");
    const dp_scene_camera_entry *cameras = scene->cameras.items;
    assert_int_equal(scene->cameras.count, 2);
    assert_string_equal(cameras[0].name, "hero");
    assert_near(cameras[0].camera.fov, 180 / M_PI, 1e-9);
    assert_point(d3_load(cameras[0].camera.target), 0, 0, 0);
    assert_string_equal(cameras[1].name, "plan");
    assert_near(cameras[1].camera.ortho_height, 6, 0);
    assert_point(d3_load(cameras[1].camera.target), 0, 0.5, 0);
    assert_point(d3_load(cameras[1].camera.up), 0, 0, -1);
    dp_scene_destroy(scene);
}

TEST(faults_are_named) {
    refuse_text("a.gltf", "{\n\"asset\": [}", "line 2: not glTF");
    refuse_text("a.gltf", "{\"strokes\": []}", "not glTF");
    refuse_gltf(SQUARE "'extensionsRequired':['EXT_future']," ONE_NODE, "requires the glTF extension EXT_future");
    refuse_gltf(SQUARE "'nodes':[{'mesh':0,'children':[1]},{'children':[0]}]", "nodes[0]: a cycle of nodes");
    refuse_gltf(SQUARE "'nodes':[{'mesh':1}]", "nodes[0]: it refers to meshes[1]");
    refuse_gltf(SQUARE "'nodes':[{'mesh':0,'scale':[1,2]}]", "\"scale\" is not a list of 3 numbers");
    refuse_gltf(SQUARE "'nodes':[{'mesh':0,'scale':[1e200,1,1]}]", "the transform of \"plate\"");
    refuse_gltf(MESH(STRIP(0, ",'indices':8")) ONE_NODE, "meshes[0]: vertex index 4 is out of range");
    refuse_gltf(MESH(STRIP(9, "")) ONE_NODE, "accessors[9]: it promises 400000000 elements");
    refuse_gltf(MESH(STRIP(9, "") "," STRIP(9, "")) ONE_NODE, "more triangles than the limit");
    refuse_gltf(MESH(STRIP(1, "")) ONE_NODE, "POSITION needs 3 numbers");
    refuse_gltf(MESH("{'mode':0,'attributes':{'POSITION':0}}") ONE_NODE, "only points or lines");
}

// A chain in which each node lists the next so many times.
static char *chain(int length, int copies) {
    sample_bytes body;
    FILE *out = open_memstream(&body.bytes, &body.size);
    fputs(SQUARE "'nodes':[", out);
    for (int i = 1; i < length; i++) {
        for (int k = 0; k < copies; k++) fprintf(out, "%s%d", k ? "," : "{'children':[", i);
        fputs("]},", out);
    }
    fputs("{'mesh':0}]", out);
    fclose(out);
    return body.bytes;
}

TEST(limits_on_nodes) {
    char *deep = chain(1000, 1), *too_deep = chain(1001, 1), *many = chain(5, 10), *too_many = chain(60, 2);
    assert_gltf_extent(deep, 2, (d3){0}, (d3){1, 1, 0});
    refuse_gltf(too_deep, "deeper than the limit of 1000");
    refuse_gltf(too_many, "more nodes than the limit");
    dp_scene *scene = accept_gltf(many);
    assert_int_equal(scene->instances.count, 10000);
    assert_int_equal(scene->meshes.count, 1);
    dp_scene_destroy(scene);
    free(deep), free(too_deep), free(many), free(too_many);
}

TEST(buffers_come_only_from_the_models_folder) {
    assert_int_equal(mkdir("model", 0700) | mkdir("model/data", 0700) | mkdir("model2", 0700), 0);
    write_file("model/data/a b.bin", &DATA, sizeof DATA);
    write_file("model/short.bin", &DATA, 20);
    write_file("model2/outside.bin", &DATA, sizeof DATA);
    assert_int_equal(symlink("../model2/outside.bin", "model/link.bin") | mkfifo("model/pipe.bin", 0600), 0);
    static const char *const allowed[] = {"data/a%20b.bin", "./data/a b.bin", "data\\\\a b.bin"};
    for (size_t i = 0; i < DP_COUNT_OF(allowed); i++) {
        char *text = document(SQUARE ONE_NODE, allowed[i]);
        dp_scene_destroy(accept_text("model/a.gltf", text));
        free(text);
    }
    char absolute[100];
    snprintf(absolute, sizeof absolute, "%s/model2/outside.bin", (const char *)*state);
    refuse_with_uri(SQUARE ONE_NODE, absolute, "only files in the model's folder");
    refuse_with_uri(SQUARE ONE_NODE, "scheme:data/a%20b.bin", "only files in the model's folder");
    refuse_with_uri(SQUARE ONE_NODE, "../model2/outside.bin", "outside the model's folder");
    refuse_with_uri(SQUARE ONE_NODE, "%2e%2e%2fmodel2/outside.bin", "outside the model's folder");
    refuse_with_uri(SQUARE ONE_NODE, "link.bin", "outside the model's folder");
    refuse_with_uri(SQUARE ONE_NODE, "pipe.bin", "not an ordinary file");
    refuse_with_uri(SQUARE ONE_NODE, "gone.bin", "cannot read \"gone.bin\": No such file");
    refuse_with_uri(SQUARE ONE_NODE, "short.bin", "cut short at 20");

    // A file that uses Draco goes through assimp, under the same rule.
#define DRACO SQUARE "'extensionsUsed':['KHR_draco_mesh_compression'],'scene':0,'scenes':[{'nodes':[0]}]," ONE_NODE
    char *text = document(DRACO, "data/a b.bin");
    dp_error error;
    dp_scene *scene = load_under_contract("model/a.gltf", text, strlen(text), &error);
    assert_non_null(scene);
    dp_scene_destroy(scene);
    free(text);
    refuse_with_uri(DRACO, "../model2/outside.bin", "outside.bin");
}

TEST(clips_move_skins_and_morphs) {
    sample_bytes file = sample_animated_gltf(NULL);
    dp_scene *scene = accept_bytes("a.gltf", file.bytes, file.size);
    dp_options options = dp_options_default();
    options.time = 0.5;
    dp_scene_info info = {0};
    for (int copies = 1; copies <= 2; copies++) {
        assert_true(dp_options_set(&options, "clip", "lift", NULL) &&
                    dp_scene_describe_posed(scene, &options, &info, NULL));
        assert_point(d3_load(info.bounds[0]), 0, 0, 0);
        assert_point(d3_load(info.bounds[1]), 3, 1, 2);
        assert_int_equal(info.triangles, 2 * copies);
        dp_scene_info_free(&info);
        assert_true(dp_scene_load_bytes(scene, "b.gltf", (dp_file){file.bytes, file.size, false}, NULL, NULL));
    }
    dp_options_free(&options);
    dp_scene_destroy(scene);
    free(file.bytes);
}

TEST(broken_clips_are_refused) {
    static const char *const faults[][2] = {
        {"{'input':5,'output':4}", "run backwards"},
        {"{'input':6,'output':4}", "input 1 of a sampler is not finite"},
        {"{'input':3,'output':0}", "output needs 2 elements, not 4"},
        {"{'input':3,'output':8}", "output with 3 numbers"},
        {"{'output':4}", "needs an input"},
        {"{'input':3,'output':4,'interpolation':'CUBICSPLINE'}", "needs 6 elements"},
        {"{'input':3,'output':4,'interpolation':'CATMULLROM'}", "CATMULLROM"}};
    for (size_t i = 0; i < DP_COUNT_OF(faults); i++) {
        sample_bytes file = sample_animated_gltf(faults[i][0]);
        refuse_bytes("a.gltf", file.bytes, file.size, faults[i][1]);
        free(file.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(clips_move_skins_and_morphs),
                                       cmocka_unit_test(broken_clips_are_refused),
                                       cmocka_unit_test(primitives_join_in_one_mesh),
                                       cmocka_unit_test(quantised_and_sparse_accessors),
                                       cmocka_unit_test(node_trees_share_meshes),
                                       cmocka_unit_test(gpu_instances),
                                       cmocka_unit_test(a_skin_without_weights_follows_its_node),
                                       cmocka_unit_test(json_numbers_ignore_the_locale),
                                       cmocka_unit_test(a_sheet_may_have_no_thickness),
                                       cmocka_unit_test(the_stored_pose_has_morphs_and_skins),
                                       cmocka_unit_test(cameras_aim_at_the_model),
                                       cmocka_unit_test(faults_are_named),
                                       cmocka_unit_test(limits_on_nodes),
                                       cmocka_unit_test_setup_teardown(buffers_come_only_from_the_models_folder,
                                                                       enter_scratch_folder, leave_scratch_folder)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
