// Documents through the library. tests/cli/test_documents.py has the command's side, and faulty files.
#include "base/array.h"
#include "export/pages.h"
#include "shapes.h"

#include <sys/stat.h>

static void write_ball(const char *path) {
    shape ball = superellipsoid((d3){1, 0.8, 0.7}, 3, 24);
    FILE *file = fopen(path, "w");
    require(file, "cannot write %s", path);
    for (size_t v = 0; v < ball.vertex_count; v++)
        fprintf(file, "v %f %f %f\n", ball.positions[3 * v], ball.positions[3 * v + 1], ball.positions[3 * v + 2]);
    for (const uint32_t *t = ball.triangles; t < ball.triangles + 3 * ball.triangle_count; t += 3)
        fprintf(file, "f %u %u %u\n", t[0] + 1, t[1] + 1, t[2] + 1);
    fclose(file), free(ball.positions), free(ball.triangles);
}

static dp_document *saved_and_loaded(const dp_document *document, const char *path) {
    dp_error error;
    require(dp_document_save(document, path, &error), "%s", error.message);
    dp_document *loaded = dp_document_load(path, &error);
    require(loaded, "%s", error.message);
    return loaded;
}

// Traces, if there is anything to, and then draws.
static dp_drawing drawing_with(dp_document *document, const dp_trace *traces, size_t count) {
    dp_error error;
    dp_scene *scene = dp_document_scene(document, NULL, &error);
    require(scene, "%s", error.message);
    dp_model *model = dp_model_create(scene, NULL, NULL);
    dp_camera camera;
    bool changed;
    assert_true(dp_document_attach(document, model, &changed, NULL) && !changed);
    assert_true(dp_scene_camera(scene, &document->options, &camera, NULL));
    for (size_t i = 0; i < count; i++)
        require(dp_annotations_trace(document->annotations, model, &document->options, &camera, traces + i, &error),
                "%s", error.message);
    dp_drawing drawing = draw_model(model, scene, &document->options);
    dp_model_destroy(model), dp_scene_destroy(scene);
    return drawing;
}

TEST(saving_loading_and_drawing_again_gives_the_same_bytes) {
    write_ball("ball.obj");
    assert_int_equal(mkdir("deep", 0777), 0);
    dp_document *first = dp_document_create(NULL);
    assert_true(dp_document_add_model(first, "ball.obj", NULL));
    dp_options_set_camera(&first->options, &(dp_camera){{0, 0, 9}, {0}, {0, 1, 0}, .ortho_height = 2.7});
    first->options.style = dp_style_parse("{\"extends\": \"pencil\", \"seed\": 3}", NULL);
    dp_page_point top[] = {{860, 222, 0.4}, {1060, 222, 1.7}}, side[] = {{560, 500, 1}, {560, 600, 1}},
                  inside[] = {{900, 500, 1}, {1000, 601, 2}};
    dp_trace traces[] = {{DP_ANNOTATION_RESTYLE, top, 2, "\"top\" é", .pen = "{\"color\": \"#f00\", \"wobble\": 0.1}"},
                         {DP_ANNOTATION_EMPHASIZE, top, 2, .amount = 1.0 / 3},
                         {DP_ANNOTATION_ERASE, side, 2, .spread = 20},
                         {DP_ANNOTATION_LINE, inside, 2, .family = DP_LINE_RIDGE},
                         {DP_ANNOTATION_DETAIL, inside, 2, .amount = 0.7},
                         {DP_ANNOTATION_SMOOTH, inside, 2, .amount = -0.3}};
    dp_drawing before = drawing_with(first, traces, DP_COUNT_OF(traces));
    dp_document *second = saved_and_loaded(first, "deep/a.drypoint"),
                *third = saved_and_loaded(second, "deep/b.drypoint");
    dp_drawing after = drawing_with(third, NULL, 0);
    assert_true(same_drawing(&before, &after));
    assert_string_equal(dp_annotations_at(third->annotations, 0)->name, "\"top\" é");
    char *text = strdup(text_of("deep/a.drypoint"));
    assert_contains(text, "\"path\": \"../ball.obj\"");
    assert_string_equal(text, text_of("deep/b.drypoint"));
    free(text), dp_drawing_free(&before), dp_drawing_free(&after);
    dp_document_destroy(first), dp_document_destroy(second), dp_document_destroy(third);
}

// Some value other than the default; NULL for the types that the test sets by hand.
static const char *other_value(const dp_option *option, uint64_t *seed, char *text, size_t size) {
    double number = random_between(seed, option->min, fmin(option->max, 1000));
    snprintf(text, size, "%.17g", option->type == DP_OPTION_INTEGER ? ceil(number) : number);
    if (option->type == DP_OPTION_SWITCH) return strcmp(option->default_value, "on") == 0 ? "off" : "on";
    if (option->type == DP_OPTION_CHOICE)
        return option->choices[strcmp(option->default_value, option->choices[1]) != 0];
    return option->type == DP_OPTION_NUMBER || option->type == DP_OPTION_INTEGER ? text : NULL;
}

TEST(every_option_comes_back_exactly) {
    static const char *const SIZES[] = {"640x480", "letter-landscape", "123x45mm", "a5@300", "999x777@72.5"};
    write_ball("ball.obj");
    for (uint64_t round = 0, seed = 1; round < DP_COUNT_OF(SIZES); round++) {
        dp_document *document = dp_document_create(NULL);
        dp_options
            *a = &document->options,
            given = options_from(
                "lines=pel,ridge threshold=0.1,pel=auto,ridge=7 section=1,2,3,0.1 view=12.5,-3 up=-z eye=1e-9,2,3 "
                "target=0.1,0.2,0.3 light=head:intensity=0.3 light=at=1,2,3:within=4,5,6,0.7 style=brush");
        *a = given;
        assert_true(dp_document_add_model(document, "ball.obj", NULL) && dp_options_set(a, "size", SIZES[round], NULL));
        const dp_option *option;
        for (size_t i = 0; (option = dp_option_at(i)); i++) {
            char text[32];
            const char *value = other_value(option, &seed, text, sizeof text);
            if (value && strcmp(option->group, "Machine") != 0)
                assert_true(dp_options_set(a, option->name, value, NULL));
        }
        *(round % 2 ? &a->scale : &a->ortho_height) = DP_AUTO;
        dp_document *loaded = saved_and_loaded(document, "all.drypoint");
        dp_options *b = &loaded->options;
        assert_true(b->light_count == 2 && b->lights[0].intensity == 0.3 && b->lights[1].region_radius == 0.7);
        assert_string_equal(dp_style_name(b->style), "brush");
        assert_true(a->height == b->height && a->mm_per_pixel == b->mm_per_pixel && b->threads == 0);
        static const size_t BYTES[] = {
            [DP_OPTION_SWITCH] = 1, [DP_OPTION_INTEGER] = 4,    [DP_OPTION_NUMBER] = 8,
            [DP_OPTION_CHOICE] = 4, [DP_OPTION_CHOICES] = 4,    [DP_OPTION_PER_CHOICE] = sizeof a->threshold,
            [DP_OPTION_POINT] = 24, [DP_OPTION_DIRECTION] = 24, [DP_OPTION_PLANE] = 32,
            [DP_OPTION_VIEW] = 16,  [DP_OPTION_PAGE] = 4};
        for (size_t i = 0; (option = dp_option_at(i)); i++)
            if (option->type < DP_COUNT_OF(BYTES) && strcmp(option->group, "Machine") != 0)
                require(!memcmp((char *)a + option->offset, (char *)b + option->offset, BYTES[option->type]), "%s",
                        option->name);
        dp_document_destroy(document), dp_document_destroy(loaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saving_loading_and_drawing_again_gives_the_same_bytes),
        cmocka_unit_test(every_option_comes_back_exactly),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
