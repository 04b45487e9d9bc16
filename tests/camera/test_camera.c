// Cameras, checked by projecting every vertex.
#include "export/pages.h"
#include "scene/build.h"
#include "scene/camera.h"

enum { CLOUD_TRIANGLES = 400, CLOUD_VERTICES = 3 * CLOUD_TRIANGLES };

static dp_scene *scene_of(const dp_mesh_arrays *arrays) {
    dp_error error;
    dp_scene *scene = dp_scene_create(&error);
    require(scene && dp_scene_add_mesh(scene, arrays, &error), "%s", error.message);
    return scene;
}

// Separate triangles in a lopsided cloud about 4 x 2 x 1 in size.
static dp_mesh_arrays make_cloud(uint64_t seed, double scale, double offset) {
    static double positions[CLOUD_VERTICES][3];
    static uint32_t corners[CLOUD_VERTICES];
    for (uint32_t i = 0; i < CLOUD_VERTICES; i++) {
        double x = 4.0 * i / CLOUD_VERTICES;
        d3 point = {x, random_between(&seed, 0, x / 2), random_between(&seed, -1, 1) * random_between(&seed, 0, 0.5)};
        d3_store(positions[i], d3_step((d3){offset, -offset, offset}, point, scale));
        corners[i] = i;
    }
    return (dp_mesh_arrays){.name = "cloud.ply",
                            .positions = &positions[0][0],
                            .vertex_count = CLOUD_VERTICES,
                            .triangles = corners,
                            .triangle_count = CLOUD_TRIANGLES};
}

static dp_scene *cloud_scene(void) {
    dp_mesh_arrays cloud = make_cloud(1, 1, 0);
    return scene_of(&cloud);
}

// `settings` alternates names and values, and ends with NULL.
static bool try_camera(const dp_scene *scene, const char *const *settings, dp_camera *camera, dp_error *error) {
    dp_options options = dp_options_default();
    for (; *settings; settings += 2)
        require(dp_options_set(&options, settings[0], settings[1], error), "%s", error->message);
    bool found = dp_scene_camera(scene, &options, camera, error);
    dp_options_free(&options);
    return found;
}

static dp_camera camera_for(const dp_scene *scene, const char *const *settings) {
    dp_camera camera;
    dp_error error;
    require(try_camera(scene, settings, &camera, &error), "%s", error.message);
    return camera;
}

#define SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

static d3 back_of(const dp_camera *camera) {
    return d3_unit(d3_sub(d3_load(camera->eye), d3_load(camera->target)));
}

static d3 right_of(const dp_camera *camera) {
    return d3_unit(d3_cross(d3_load(camera->up), back_of(camera)));
}

static void assert_same_point(d3 a, d3 b, double tolerance) {
    require(d3_length(d3_sub(a, b)) <= tolerance, "%g,%g,%g is not %g,%g,%g", a.x, a.y, a.z, b.x, b.y, b.z);
}

// Each margin as a share of the page's side.
typedef struct margins {
    double left, right, bottom, top;
} margins;

static margins margins_of(const dp_scene *scene, const dp_camera *camera, double aspect) {
    d3 back = back_of(camera), right = right_of(camera), up = d3_cross(back, right);
    margins least = {1, 1, 1, 1};
    for (size_t i = 0; i < scene->instances.count; i++) {
        const dp_instance *instance = &scene->instances.items[i];
        const dp_mesh *mesh = &scene->meshes.items[instance->mesh];
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            d3 world = dp_transform_point(&instance->transform, d3_add(mesh->origin, d3_from(mesh->positions[v])));
            d3 seen = d3_sub(world, d3_load(camera->eye));
            double depth = -d3_dot(seen, back);
            assert_true(depth > 0);
            double span =
                camera->ortho_height > 0 ? camera->ortho_height : 2 * depth * tan(dp_radians(camera->fov / 2));
            double x = d3_dot(seen, right) / span / aspect, y = d3_dot(seen, up) / span;
            least = (margins){fmin(least.left, 0.5 + x), fmin(least.right, 0.5 - x), fmin(least.bottom, 0.5 + y),
                              fmin(least.top, 0.5 - y)};
        }
    }
    return least;
}

static double narrowest(margins m) {
    return fmin(fmin(m.left, m.right), fmin(m.bottom, m.top));
}

static void check_framing(const dp_scene *scene, uint64_t *seed) {
    for (int trial = 0; trial < 24; trial++) {
        dp_options options = dp_options_default();
        options.view[0] = random_between(seed, -360, 360);
        options.view[1] = trial < 4 ? (trial < 2 ? 90 : -90) : random_between(seed, -90, 90);
        options.fov = random_between(seed, 5, 60);
        options.width = (int)random_between(seed, 500, 2000);
        options.ortho = trial % 2;
        dp_camera camera;
        assert_true(dp_scene_camera(scene, &options, &camera, NULL));
        margins m = margins_of(scene, &camera, (double)options.width / options.height);
        assert_near(narrowest(m), 0.05, 1e-7);
        assert_near(m.left, m.right, 1e-7);
        assert_near(m.bottom, m.top, 1e-7);
    }
}

TEST(views_are_centred_with_a_margin_of_5_percent_at_any_scale) {
    static const double places[][2] = {{1, 0}, {1e-6, 0}, {1e3, 0}, {1, 5e6}};
    uint64_t seed = 3;
    for (size_t i = 0; i < DP_COUNT_OF(places); i++) {
        dp_mesh_arrays cloud = make_cloud(i, places[i][0], places[i][1]);
        dp_scene *scene = scene_of(&cloud);
        check_framing(scene, &seed);
        dp_scene_destroy(scene);
    }
}

TEST(instances_are_framed_whether_turned_alike_or_not) {
    uint64_t seed = 4;
    double transforms[30][12];
    for (int i = 0; i < 30; i++)
        for (int k = 0; k < 12; k++)
            transforms[i][k] = k % 4 == 3 ? random_between(&seed, -3, 3)
                               : i < 15   ? k % 5 == 0
                                          : random_between(&seed, -1, 1);
    dp_mesh_arrays cloud = make_cloud(1, 1, 0);
    cloud.transforms = &transforms[0][0], cloud.transform_count = 30;
    dp_scene *scene = scene_of(&cloud);
    check_framing(scene, &seed);
    dp_scene_destroy(scene);
}

TEST(what_cannot_be_seen_does_not_move_the_frame) {
    static const double positions[][3] = {{0, 0, 0},       {1, 0, 0},       {0, 1, 1},      {50, 50, 50},
                                          {10.1, 20.2, 3}, {10.2, 20.4, 3}, {10.7, 21.4, 3}};
    static const uint32_t corners[] = {0, 1, 2, 4, 5, 6, 0, 6, 6};
    dp_mesh_arrays arrays = {
        .positions = &positions[0][0], .vertex_count = 3, .triangles = corners, .triangle_count = 1};
    dp_scene *clean = scene_of(&arrays);
    arrays.vertex_count = 7, arrays.triangle_count = 3;
    dp_scene *littered = scene_of(&arrays);
    dp_mesh_arrays cloud = make_cloud(1, 9, 0);
    assert_true(dp_scene_add_mesh(littered, &cloud, NULL));
    littered->objects.items[1].hidden = true;
    dp_camera a = camera_for(clean, SETTINGS("view", "iso")), b = camera_for(littered, SETTINGS("view", "iso"));
    assert_same_point(d3_load(a.eye), d3_load(b.eye), 1e-4);

    dp_error error;
    littered->objects.items[0].hidden = true;
    assert_false(try_camera(littered, SETTINGS("view", "iso"), &a, &error));
    assert_contains(error.message, "nothing to draw");
    dp_scene_destroy(clean);
    dp_scene_destroy(littered);
}

TEST(named_views_look_from_their_sides) {
    static const struct {
        const char *up, *view;
        d3 back, right;
    } views[] = {
        {"y", "front", {0, 0, 1}, {1, 0, 0}},   {"y", "right", {1, 0, 0}, {0, 0, -1}},
        {"y", "back", {0, 0, -1}, {-1, 0, 0}},  {"y", "left", {-1, 0, 0}, {0, 0, 1}},
        {"y", "top", {0, 1, 0}, {1, 0, 0}},     {"y", "bottom", {0, -1, 0}, {1, 0, 0}},
        {"z", "front", {0, -1, 0}, {1, 0, 0}},  {"z", "right", {1, 0, 0}, {0, 1, 0}},
        {"z", "top", {0, 0, 1}, {1, 0, 0}},     {"z", "90,90", {0, 0, 1}, {0, 1, 0}},
        {"-y", "front", {0, 0, -1}, {1, 0, 0}}, {"x", "front", {0, 0, 1}, {0, -1, 0}},
    };
    dp_scene *scene = cloud_scene();
    for (size_t i = 0; i < DP_COUNT_OF(views); i++) {
        dp_camera camera = camera_for(scene, SETTINGS("up", views[i].up, "view", views[i].view));
        assert_same_point(back_of(&camera), views[i].back, 0);
        assert_same_point(right_of(&camera), views[i].right, 0);
    }
    dp_camera iso = camera_for(scene, SETTINGS("view", "iso")), front = camera_for(scene, SETTINGS("view", "front"));
    assert_same_point(back_of(&iso), d3_unit((d3){1, 1, 1}), 1e-12);
    dp_camera turned = dp_camera_orbit(&front, 90);
    assert_same_point(back_of(&turned), (d3){1, 0, 0}, 1e-12);
    dp_scene_destroy(scene);
}

TEST(what_is_given_is_kept_and_the_rest_is_fitted) {
    dp_scene *scene = cloud_scene();
    dp_scene_info info;
    assert_true(dp_scene_describe(scene, &info, NULL));
    dp_camera camera = camera_for(scene, SETTINGS("eye", "1,2,30"));
    assert_same_point(d3_load(camera.eye), (d3){1, 2, 30}, 0);
    assert_same_point(d3_load(camera.target), d3_lerp(d3_load(info.bounds[0]), d3_load(info.bounds[1]), 0.5), 1e-6);
    dp_scene_info_free(&info);

    camera = camera_for(scene, SETTINGS("eye", "1,2,30", "target", "0,0,0", "ortho", "on"));
    assert_near(narrowest(margins_of(scene, &camera, 16.0 / 9)), 0.05, 1e-9);
    camera = camera_for(scene, SETTINGS("target", "1,0,0"));
    assert_same_point(d3_load(camera.target), (d3){1, 0, 0}, 0);
    assert_near(narrowest(margins_of(scene, &camera, 16.0 / 9)), 0.05, 1e-9);
    assert_true(camera_for(scene, SETTINGS("ortho-height", "7")).ortho_height == 7);
    camera = camera_for(scene, SETTINGS("eye", "0,9,0", "target", "0,0,0"));
    assert_same_point(right_of(&camera), (d3){1, 0, 0}, 0);
    dp_scene_destroy(scene);
}

TEST(a_saved_drawing_gives_back_its_camera) {
    dp_scene *scene = cloud_scene();
    dp_drawing drawing = drawing_of(NULL, 0, 10, 10);
    drawing.camera = camera_for(scene, SETTINGS("view", "17,-33"));
    save(&drawing, "saved.json");
    dp_camera camera = camera_for(scene, SETTINGS("camera", "saved.json"));
    assert_same_point(d3_load(camera.eye), d3_load(drawing.camera.eye), 0);
    assert_same_point(d3_load(camera.target), d3_load(drawing.camera.target), 0);
    assert_true(camera.fov == 30 && camera.ortho_height == 0);

    dp_camera wide = {.eye = {0, 0, 2}, .up = {0, 1, 0}, .fov = 90};
    assert_true(dp_scene_push_camera(scene, dp_span_of("saved.json"), &wide, NULL));
    assert_near(camera_for(scene, SETTINGS("camera", "saved.json", "ortho", "on")).ortho_height, 4, 1e-12);
    dp_error error;
    assert_false(try_camera(scene, SETTINGS("camera", "other"), &camera, &error));
    assert_contains(error.message, "which has \"saved.json\"");
    dp_scene_destroy(scene);
}

TEST(impossible_cameras_name_the_model_and_the_cause) {
    dp_scene *scene = cloud_scene();
    dp_camera camera;
    dp_error error;
    assert_false(try_camera(scene, SETTINGS("eye", "1,1,1", "target", "1,1,1"), &camera, &error));
    assert_int_equal(error.status, DP_ERROR_INPUT);
    assert_string_equal(error.message, "cloud.ply: impossible camera: the eye is at the target");
    assert_false(try_camera(scene, SETTINGS("eye", "0,5,0", "target", "0,0,0", "up", "y"), &camera, &error));
    assert_contains(error.message, "up lies along");
    assert_false(dp_camera_check(&(dp_camera){.eye = {0, 0, 1}, .up = {0, 1, 0}, .fov = 180}, NULL));
    assert_false(dp_camera_check(&(dp_camera){.eye = {0, 0, INFINITY}, .up = {0, 1, 0}, .fov = 30}, NULL));
    assert_false(dp_camera_check(&(dp_camera){.eye = {0, 0, 1}, .fov = 30}, NULL));
    assert_true(dp_camera_check(&(dp_camera){.eye = {0, 0, 1}, .up = {0, 1, 0}, .ortho_height = 1}, NULL));
    dp_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(views_are_centred_with_a_margin_of_5_percent_at_any_scale),
        cmocka_unit_test(instances_are_framed_whether_turned_alike_or_not),
        cmocka_unit_test(what_cannot_be_seen_does_not_move_the_frame),
        cmocka_unit_test(named_views_look_from_their_sides),
        cmocka_unit_test(what_is_given_is_kept_and_the_rest_is_fitted),
        scratch_test(a_saved_drawing_gives_back_its_camera),
        cmocka_unit_test(impossible_cameras_name_the_model_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
