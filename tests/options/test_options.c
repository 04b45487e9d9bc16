#include "base/array.h"
#include "drypoint/options.h"
#include "unit.h"

static dp_options with(const char *name, const char *value) {
    dp_options options = dp_options_default();
    dp_error error;
    require(dp_options_set(&options, name, value, &error), "%s", error.message);
    require(dp_options_check(&options, &error), "%s", error.message);
    dp_style_destroy(options.style);
    options.style = NULL;
    return options;
}

#define assert_numbers(field, ...)                                                                                     \
    assert_memory_equal(field, ((double[]){__VA_ARGS__}), sizeof((double[]){__VA_ARGS__}))

TEST(defaults_are_as_documented) {
    dp_options options = dp_options_default();
    assert_true(dp_options_check(&options, NULL));
    assert_true(options.detail == 0.5 && options.fov == 30 && options.alpha == 1 && options.gamma == 1);
    assert_true(options.coarseness == 0 && options.isophotes == 8 && options.line_width == 1);
    assert_true(options.cull && !options.raw && !options.ortho && options.lines == 0 && options.threads == 0);
    assert_true(options.smooth == DP_AUTO && options.crease_angle == DP_AUTO && options.ortho_height == DP_AUTO);
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++) assert_true(options.threshold[type] == DP_AUTO);
    assert_true(isnan(options.up[0]) && isnan(options.eye[1]) && isnan(options.target[2]));
    assert_true(options.width == 1920 && options.height == 1080 && !options.camera && options.light_count == 0);
    assert_numbers(options.view, 30, 20);
    assert_numbers(options.section, 0, 0, 0, 0);
}

TEST(every_row_takes_its_default_and_its_choices) {
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++) {
        assert_true(option->group && option->help && option->offset < sizeof(dp_options));
        assert_int_equal(option->placeholder == NULL, option->type == DP_OPTION_SWITCH);
        if (option->default_value) with(option->name, option->default_value);
        for (size_t k = 0; option->choices && option->choices[k] && option->type != DP_OPTION_PER_CHOICE; k++)
            with(option->name, option->choices[k]);
    }
}

TEST(names_match_their_enums) {
    for (dp_line_type type = 0; type < DP_LINE_TYPE_COUNT; type++)
        assert_int_equal(with("lines", dp_line_type_name(type)).lines, DP_LINE_BIT(type));
    assert_int_equal(with("lines", "contour, Apparent-Ridge,ridge,isophote").lines,
                     DP_LINE_BIT(DP_LINE_CONTOUR) | DP_LINE_BIT(DP_LINE_APPARENT_RIDGE) | DP_LINE_BIT(DP_LINE_RIDGE) |
                         DP_LINE_BIT(DP_LINE_ISOPHOTE));
    assert_null(dp_line_type_name(DP_LINE_TYPE_COUNT));
    assert_int_equal(with("shading", "mean-curvature").shading, DP_SHADING_MEAN_CURVATURE);
    assert_int_equal(with("underlay", "curvature").underlay, DP_UNDERLAY_CURVATURE);
    assert_int_equal(with("hidden", "dashed").hidden, DP_HIDDEN_DASHED);
    assert_int_equal(with("underlay", "curvature").underlay, DP_UNDERLAY_CURVATURE);
    assert_int_equal(with("simd", "avx512").simd, DP_SIMD_AVX512);
}

TEST(thresholds_are_for_all_or_by_family) {
    dp_options all = with("threshold", "0.25"), one = with("threshold", "pel=0.1");
    dp_options mixed = with("threshold", "pel=0.1,0.3,ridge=auto");
    assert_true(all.threshold[DP_LINE_PEL] == 0.25 && all.threshold[DP_LINE_VALLEY] == 0.25);
    assert_true(one.threshold[DP_LINE_PEL] == 0.1 && one.threshold[DP_LINE_VALLEY] == DP_AUTO);
    assert_true(mixed.threshold[DP_LINE_PEL] == 0.1 && mixed.threshold[DP_LINE_VALLEY] == 0.3 &&
                mixed.threshold[DP_LINE_RIDGE] == DP_AUTO);
}

TEST(vectors_take_axes_or_numbers) {
    static const struct {
        const char *text;
        double plane[4];
    } sections[] = {{"x=0.5", {1, 0, 0, 0.5}}, {"-y=2", {0, -1, 0, 2}}, {"1, 2, 3, -4", {1, 2, 3, -4}}};
    for (size_t i = 0; i < DP_COUNT_OF(sections); i++) {
        dp_options options = with("section", sections[i].text);
        assert_memory_equal(options.section, sections[i].plane, sizeof options.section);
    }
    dp_options axis = with("up", "-Z"), numbers = with("up", "-1,2e-1,3"), view = with("view", "-30,15.5");
    assert_numbers(axis.up, 0, 0, -1);
    assert_numbers(numbers.up, -1, 0.2, 3);
    assert_numbers(view.view, -30, 15.5);
}

TEST(pages_are_pixels_lengths_or_papers) {
    static const struct {
        const char *text;
        int width, height;
        double width_mm;
    } pages[] = {{"960x480", 960, 480, 254},
                 {"960 X 480 px", 960, 480, 254},
                 {"210x297mm", 2100, 2970, 210},
                 {"21cmx29.7cm", 2100, 2970, 210},
                 {"A4", 2100, 2970, 210},
                 {"a4-landscape", 2970, 2100, 297},
                 {"letter", 2159, 2794, 215.9},
                 {"8.5x11in@300dpi", 2550, 3300, 215.9},
                 {"3000x1500@300", 3000, 1500, 254},
                 {"a0", 8410, 11890, 841}};
    for (size_t i = 0; i < DP_COUNT_OF(pages); i++) {
        dp_options options = with("size", pages[i].text);
        assert_int_equal(options.width, pages[i].width);
        assert_int_equal(options.height, pages[i].height);
        assert_near(options.width * options.mm_per_pixel, pages[i].width_mm, 1e-9);
    }
}

TEST(lights_add_up) {
    dp_options options = with("light", "head");
    assert_true(dp_options_set(&options, "light", "from=-x:intensity=0.5", NULL));
    assert_true(dp_options_set(&options, "light", "at=1,2,3:within=4,5,6,7:intensity=2", NULL));
    assert_true(dp_options_add_light(&options, &options.lights[1], NULL));
    const dp_light *lights = options.lights;
    assert_int_equal(options.light_count, 4);
    assert_true(lights[0].kind == DP_LIGHT_HEAD && lights[0].intensity == 1 && lights[0].region_radius == 0);
    assert_true(lights[3].kind == DP_LIGHT_DIRECTIONAL && lights[3].intensity == 0.5);
    assert_true(lights[2].kind == DP_LIGHT_POINT && lights[2].intensity == 2 && lights[2].region_radius == 7);
    assert_numbers(lights[1].vector, -1, 0, 0);
    assert_numbers(lights[2].vector, 1, 2, 3);
    assert_numbers(lights[2].region_center, 4, 5, 6);
    dp_options_free(&options);
}

TEST(bad_values_name_the_choices_and_change_nothing) {
    static const char *const cases[][3] = {
        {"detail", "1.5", "from 0 to 1"},
        {"detail", "0,5", "from 0 to 1"},
        {"detail", "nan", "from 0 to 1"},
        {"detail", "", "from 0 to 1"},
        {"detail", "auto", "from 0 to 1"},
        {"smooth", "-1", "or auto"},
        {"threshold", "0,5", "NAME=NUMBER"},
        {"threshold", "pel=0.1,ridge=-2", "apparent-ridge"},
        {"threshold", "pels=1", "apparent-ridge"},
        {"lines", "contours", "suggestive-contour"},
        {"lines", "contour,", "isophote"},
        {"shading", "phong", "diffuse, enhanced, exaggerated, mean-curvature"},
        {"view", "side", "front, back"},
        {"view", "10", "AZ,EL"},
        {"view", "10,91", "-90 to 90"},
        {"up", "0,0,0", "not all zero"},
        {"eye", "1,2", "X,Y,Z"},
        {"eye", "1,2,inf", "X,Y,Z"},
        {"eye", "1,2,1e300", "X,Y,Z"},
        {"fov", "180", "degrees"},
        {"section", "0,0,0,1", "A,B,C,D"},
        {"section", "x", "AXIS=D"},
        {"size", "0x100", "16384"},
        {"size", "100000x100", "16384"},
        {"size", "1e99x1", "16384"},
        {"size", "10.5x20", "WxH"},
        {"size", "10cmx20mm", "WxH"},
        {"size", "a4@0", "@DPI"},
        {"size", "a44", "letter"},
        {"threads", "1.5", "whole number"},
        {"threads", "-1", "whole number"},
        {"light", "from=0,0,0", "from=DIRECTION"},
        {"light", "head:intensity=-1", "intensity"},
        {"light", "head:within=1,2,3,0", "RADIUS"},
        {"raw", "maybe", "on or off"},
        {"detial", "0.5", "lines, detail"},
    };
    for (size_t i = 0; i < DP_COUNT_OF(cases); i++) {
        dp_options options = dp_options_default();
        dp_error error;
        require(!dp_options_set(&options, cases[i][0], cases[i][1], &error), "took %s %s", cases[i][0], cases[i][1]);
        assert_int_equal(error.status, DP_ERROR_OPTION);
        assert_contains(error.message, cases[i][0]);
        assert_contains(error.message, cases[i][2]);
        assert_true(dp_options_check(&options, NULL));
        assert_true(options.lines == 0 && options.threshold[DP_LINE_PEL] == DP_AUTO && options.width == 1920);
    }
}

#define assert_refused(field, value, name)                                                                             \
    do {                                                                                                               \
        dp_options options = dp_options_default();                                                                     \
        dp_error error;                                                                                                \
        options.field = (value);                                                                                       \
        assert_false(dp_options_check(&options, &error));                                                              \
        assert_contains(error.message, name);                                                                          \
    } while (0)

TEST(fields_set_directly_are_checked) {
    assert_refused(detail, NAN, "detail");
    assert_refused(threshold[DP_LINE_PEL], -0.5, "threshold");
    assert_refused(lines, DP_LINE_BIT(DP_LINE_TYPE_COUNT), "lines");
    assert_refused(shading, DP_SHADING_COUNT, "shading");
    assert_refused(eye[0], 1, "eye");
    assert_refused(section[3], 1, "section");
    assert_refused(height, 0, "size");
    assert_refused(mm_per_pixel, 0, "size");
    assert_refused(light_count, 1, "light");
}

TEST(a_stored_camera_excludes_an_eye) {
    dp_options options = with("camera", "main");
    assert_true(dp_options_set(&options, "eye", "1,2,3", NULL));
    assert_false(dp_options_check(&options, NULL));
    dp_options_free(&options);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_are_as_documented),
        cmocka_unit_test(every_row_takes_its_default_and_its_choices),
        cmocka_unit_test(names_match_their_enums),
        cmocka_unit_test(thresholds_are_for_all_or_by_family),
        cmocka_unit_test(vectors_take_axes_or_numbers),
        cmocka_unit_test(pages_are_pixels_lengths_or_papers),
        cmocka_unit_test(lights_add_up),
        cmocka_unit_test(bad_values_name_the_choices_and_change_nothing),
        cmocka_unit_test(fields_set_directly_are_checked),
        cmocka_unit_test(a_stored_camera_excludes_an_eye),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
