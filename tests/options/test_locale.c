// A program that uses the library may run in a locale with decimal commas.
#include "export/pages.h"

#include <locale.h>

static int use_commas(void **state) {
    (void)state;
    return setlocale(LC_ALL, "de_DE") && strcmp(localeconv()->decimal_point, ",") == 0 ? 0 : -1;
}

TEST(options_use_points) {
    dp_options options = dp_options_default();
    dp_error error;
    assert_true(options.detail == 0.5);
    assert_true(dp_options_set(&options, "view", "1.5,2", &error));
    assert_true(options.view[0] == 1.5 && options.view[1] == 2);
    assert_false(dp_options_set(&options, "fov", "0", &error));
    assert_contains(error.message, "0.01");
    assert_string_equal(localeconv()->decimal_point, ",");
}

TEST(files_use_points) {
    line points = {.xyz = {0.25}};
    add_point(&points, 1, 1, 1);
    add_point(&points, 5, 5, 1);
    points.opacity[0] = points.opacity[1] = 0.5f;
    dp_stroke stroke = stroke_of(&points);
    dp_drawing drawing = drawing_of(&stroke, 1, 15, 15);
    drawing.mm_per_pixel = 0.1;
    save(&drawing, "a.svg");
    assert_contains(text_of("a.svg"), "width=\"1.5mm\"");
    assert_contains(text_of("a.svg"), "fill-opacity=\"0.500\"");
    save(&drawing, "a.json");
    assert_contains(text_of("a.json"), "[0.25,0,0]");

    dp_options options = dp_options_default();
    dp_scene *scene = dp_scene_create(NULL);
    dp_camera camera = {0};
    assert_true(dp_options_set(&options, "camera", "a.json", NULL) && dp_scene_camera(scene, &options, &camera, NULL));
    assert_true(camera.eye[2] == 4.5);
    dp_scene_destroy(scene);
    dp_options_free(&options);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(options_use_points), scratch_test(files_use_points)};
    return cmocka_run_group_tests(tests, use_commas, NULL);
}
