// What the library offers an editor: pixels, places on the page, and copies of a document.
#include "base/array.h"
#include "export/pages.h"
#include "shapes.h"

#include <png.h>

static dp_image image_of(int width, int height) {
    dp_image image = {calloc((size_t)width * height, sizeof(uint32_t)), width, height};
    require(image.pixels, "out of memory");
    return image;
}

static size_t bytes_in(const dp_image *image) {
    return sizeof(uint32_t) * image->width * image->height;
}

static dp_image painted(const dp_drawing *drawing, const dp_painting *painting, int width, int height) {
    dp_image image = image_of(width, height);
    dp_error error;
    require(dp_drawing_paint(drawing, painting, &image, &error), "%s", error.message);
    return image;
}

static double ink_at(const dp_image *image, int x, int y) {
    return 1 - (image->pixels[(size_t)y * image->width + x] & 255) / 255.0;
}

TEST(painting_gives_the_pixels_of_the_png_on_any_number_of_threads) {
    dp_scene *scene = scene_of(torus(1, 0.4, 64, 32));
    dp_drawing drawing = draw_scene(scene, "style=pencil size=400x300 underlay=shading unit=cm scale=2");
    save(&drawing, "a.png");
    dp_image file = image_of(400, 300);
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&png, "a.png"));
    png.format = PNG_FORMAT_BGRA;
    assert_true(png_image_finish_read(&png, NULL, file.pixels, 0, NULL));
    for (int threads = 0; threads < 4; threads++) {
        dp_image image = painted(&drawing, threads ? &(dp_painting){.zoom = 1, .threads = threads} : NULL, 400, 300);
        assert_memory_equal(image.pixels, file.pixels, bytes_in(&file));
        free(image.pixels);
    }
    free(file.pixels), dp_drawing_free(&drawing), dp_scene_destroy(scene);
}

static bool is_inked(const line *points, double x, double y) {
    for (const float *xy = points->xy; xy < points->xy + 2 * (points->count - 1); xy += 2) {
        double dx = xy[2] - xy[0], dy = xy[3] - xy[1];
        double t = fmin(fmax(((x - xy[0]) * dx + (y - xy[1]) * dy) / (dx * dx + dy * dy), 0), 1);
        if (hypot(xy[0] + t * dx - x, xy[1] + t * dy - y) <= points->width[0] / 2) return true;
    }
    return false;
}

// Scribbles that cross themselves and every side of the image, against samples of their distance.
TEST(ink_covers_each_pixel_as_geometry_says_at_any_zoom) {
    enum { WIDTH = 24, HEIGHT = 40, SAMPLES = 20 };
    uint64_t seed = 5;
    for (int trial = 0; trial < 12; trial++) {
        line points = {0};
        double width = random_between(&seed, 0.4, 6);
        for (int i = 0; i < 7; i++)
            add_point(&points, random_between(&seed, -10, 40), random_between(&seed, -10, 50), width);
        dp_stroke stroke = stroke_of(&points);
        dp_drawing drawing = drawing_of(&stroke, 1, 30, 40);
        dp_painting at = {random_between(&seed, 0.4, 2.5), random_between(&seed, -12, 4), random_between(&seed, -12, 4),
                          .threads = 1};
        dp_image image = painted(&drawing, &at, WIDTH, HEIGHT);
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            int x = i % WIDTH, y = i / WIDTH, inked = 0;
            for (int u = 0; u < SAMPLES; u++)
                for (int v = 0; v < SAMPLES; v++)
                    inked += is_inked(&points, (x + (u + 0.5) / SAMPLES - at.x) / at.zoom,
                                      (y + (v + 0.5) / SAMPLES - at.y) / at.zoom);
            assert_near(ink_at(&image, x, y), (double)inked / (SAMPLES * SAMPLES), 0.08);
        }
        free(image.pixels);
    }
}

TEST(many_strokes_keep_their_order) {
    enum { COUNT = 1300 };
    static dp_stroke strokes[COUNT];
    line points = {0};
    add_point(&points, 0, 5, 6), add_point(&points, 10, 5, 6);
    for (int i = 0; i < COUNT; i++) strokes[i] = stroke_of(&points), strokes[i].color[2] = (uint8_t)(i / 10);
    dp_drawing drawing = drawing_of(strokes, COUNT, 10, 10);
    dp_image image = painted(&drawing, NULL, 10, 10);
    assert_int_equal(image.pixels[55], 0xff000000u + (COUNT - 1) / 10);
    dp_error error;
    assert_false(dp_drawing_paint(&drawing, &(dp_painting){.zoom = NAN}, &image, &error));
    assert_contains(error.message, "zoom");
    assert_false(dp_drawing_paint(&drawing, NULL, &(dp_image){image.pixels, 0, 10}, &error));
    assert_contains(error.message, "image");
    free(image.pixels);
}

TEST(places_on_the_page_and_on_a_sphere_correspond) {
    dp_scene *scene = scene_of(sphere(2, 40));
    dp_model *model = dp_model_create(scene, NULL, NULL);
    dp_options options = options_from("size=600x400 lines=contour");
    dp_camera camera = {{0, 0, 9}, {0}, {0, 1, 0}, .ortho_height = 5};
    dp_spot spot;
    assert_false(dp_model_pick(model, &options, &camera, 300, 200, &spot));
    dp_drawing drawing = {0};
    assert_true(dp_draw(model, &options, &camera, &drawing, NULL));
    assert_true(dp_model_pick(model, &options, &camera, 380, 120, &spot) && spot.visible);
    assert_near(d3_length(d3_sub(d3_load(spot.position), (d3){1, 1, sqrt(2)})), 0, 3e-3);
    assert_string_equal(spot.object, drawing.strokes->object);
    assert_near(spot.pixel_size, 5.0 / 400, 1e-6);
    assert_false(dp_model_pick(model, &options, &camera, 470, 200, &spot));
    spot = dp_model_locate(model, &options, &camera, (double[]){1, -1, -sqrt(2)});
    assert_true(!spot.visible && fabs(spot.x - 380) < 1e-2 && fabs(spot.y - 280) < 1e-2);
    assert_true(isnan(dp_model_locate(model, &options, &camera, (double[]){0, 0, 10}).x));

    dp_annotations *set = dp_annotations_create(NULL);
    dp_trace dab = {DP_ANNOTATION_DETAIL, &(dp_page_point){300, 120, 1}, 1, .amount = 1};
    assert_true(dp_annotations_trace(set, model, &options, &camera, &dab, NULL));
    camera = dp_camera_orbit(&camera, 30);
    spot = dp_model_locate_anchor(model, &options, &camera, dp_annotations_at(set, 0)->anchors);
    assert_true(spot.visible && fabs(spot.x - (300 - 40 * sqrt(3))) < 0.3 && fabs(spot.y - 120) < 0.3);
    dp_annotations_destroy(set), dp_drawing_free(&drawing), dp_options_free(&options);
    dp_model_destroy(model), dp_scene_destroy(scene);
}

TEST(an_underlay_of_its_own_is_that_of_the_drawing) {
    dp_scene *scene = scene_of(torus(1, 0.4, 64, 32));
    dp_options options = options_from("size=300x200 lines=contour underlay=curvature shift-x=0.1"), bare = options;
    bare.underlay = DP_UNDERLAY_NONE;
    dp_model *model = dp_model_create(scene, NULL, NULL);
    dp_drawing drawing = draw_model(model, scene, &bare);
    dp_image whole = image_of(300, 200), half = image_of(150, 100);
    assert_true(dp_model_underlay(model, &options, &drawing.camera, &whole, NULL));
    assert_true(dp_model_underlay(model, &options, &drawing.camera, &half, NULL));
    dp_drawing shaded = draw_model(model, scene, &options);
    assert_memory_equal(whole.pixels, shaded.underlay, bytes_in(&whole));
    dp_image exact = painted(&shaded, NULL, 300, 200),
             rough = painted(&drawing, &(dp_painting){.zoom = 1, .underlay = &half}, 300, 200);
    double ink = 0, difference = 0;
    for (int y = 0; y < 200; y++)
        for (int x = 0; x < 300; x++)
            ink += ink_at(&exact, x, y), difference += fabs(ink_at(&exact, x, y) - ink_at(&rough, x, y));
    assert_near(difference / ink, 0, 0.05);
    free(whole.pixels), free(half.pixels), free(exact.pixels), free(rough.pixels);
    dp_drawing_free(&drawing), dp_drawing_free(&shaded), dp_options_free(&options);
    dp_model_destroy(model), dp_scene_destroy(scene);
}

TEST(the_families_of_options_draw_what_the_options_do) {
    static const char *const SETTINGS[] = {"", "light=from=x", "section=x=0", "style=technical",
                                           "lines=apparent-ridge"};
    dp_scene *scene = scene_of(torus(1, 0.4, 48, 24));
    dp_model *model = dp_model_create(scene, NULL, NULL);
    for (size_t i = 0; i < DP_COUNT_OF(SETTINGS); i++) {
        dp_options options = options_from(SETTINGS[i]);
        dp_drawing drawing = draw_model(model, scene, &options);
        assert_int_equal(dp_options_lines(&options), drawing.report.lines);
        dp_drawing_free(&drawing), dp_options_free(&options);
    }
    dp_model_destroy(model), dp_scene_destroy(scene);
}

TEST(a_copy_outlives_its_document_and_all_changes_to_it) {
    FILE *model = fopen("empty.obj", "w");
    assert_true(model && fclose(model) == 0);
    dp_document *document = dp_document_create(NULL);
    static const char *const SETTINGS[][2] = {
        {"style", "brush"}, {"light", "from=x"}, {"clip", "walk"}, {"camera", "main"}};
    for (size_t i = 0; i < DP_COUNT_OF(SETTINGS); i++)
        assert_true(dp_options_set(&document->options, SETTINGS[i][0], SETTINGS[i][1], NULL));
    dp_annotation added = {.kind = DP_ANNOTATION_LINE,
                           .name = "first",
                           .pen = "{\"width\": 3}",
                           .spread = 45,
                           .camera = {{0, 0, 9}, {0}, {0, 1, 0}, .fov = 30},
                           .anchors = &(dp_anchor_point){.pressure = 1},
                           .anchor_count = 1,
                           .posed = true,
                           .clip = "walk",
                           .time = 0.5};
    assert_true(
        dp_document_add_model(document, "empty.obj", NULL) && dp_document_set_scalars(document, "s.txt", NULL) &&
        dp_document_select(document, &(dp_selection){.hide = (const char *[]){"lid"}, 1}, NULL) &&
        dp_annotations_put(document->annotations, &added, NULL) && dp_document_save(document, "a.drypoint", NULL));
    dp_document *copy = dp_document_copy(document, NULL);
    added.id = 1, added.name = "second";
    assert_true(dp_annotations_put(document->annotations, &added, NULL));
    document->options.lights->intensity = 2;
    dp_document_destroy(document);
    assert_true(copy->options.annotations == copy->annotations && dp_document_save(copy, "b.drypoint", NULL));
    char *first = strdup(text_of("a.drypoint"));
    assert_string_equal(first, text_of("b.drypoint"));
    free(first), dp_document_destroy(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(painting_gives_the_pixels_of_the_png_on_any_number_of_threads),
        cmocka_unit_test(ink_covers_each_pixel_as_geometry_says_at_any_zoom),
        cmocka_unit_test(many_strokes_keep_their_order),
        cmocka_unit_test(places_on_the_page_and_on_a_sphere_correspond),
        cmocka_unit_test(an_underlay_of_its_own_is_that_of_the_drawing),
        cmocka_unit_test(the_families_of_options_draw_what_the_options_do),
        cmocka_unit_test(a_copy_outlives_its_document_and_all_changes_to_it),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
