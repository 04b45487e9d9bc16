// What rules select and set, on shapes whose lines are known.
#include "base/array.h"
#include "shapes.h"
#include "unit.h"

#include <stdio.h>

// 400 pixels to a unit.
#define FRONT "eye=0,0,9 target=0,0,0 ortho-height=2.7 "

#define EACH_POINT(stroke, i, drawing)                                                                                 \
    for (const dp_stroke *(stroke) = (drawing).strokes; (stroke) < (drawing).strokes + (drawing).stroke_count;         \
         (stroke)++)                                                                                                   \
        for (size_t i = 0; (i) < (stroke)->count; (i)++) // NOLINT(bugprone-macro-parentheses): a name

// Styles here have ' for ".
static dp_style *parse(const char *text, dp_error *error) {
    char json[1024];
    snprintf(json, sizeof json, "%s", text);
    for (char *c = strchr(json, '\''); c; c = strchr(c, '\'')) *c = '"';
    return dp_style_parse(json, error);
}

// Frees the scene and the style before it returns, which a drawing must survive.
static dp_drawing styled(dp_scene *scene, const char *settings, const char *style) {
    dp_error error;
    dp_options options = options_from(settings);
    options.style = parse(style, &error);
    require(options.style, "%s", error.message);
    dp_model *model = dp_model_create(scene, NULL, NULL);
    dp_drawing drawing = draw_model(model, scene, &options);
    assert_true(drawing.stroke_count > 0);
    dp_model_destroy(model), dp_scene_destroy(scene), dp_options_free(&options);
    return drawing;
}

static dp_drawing circle(const char *rule) {
    char style[512];
    snprintf(style, sizeof style, "{'lines': 'contour', 'rules': [%s]}", rule);
    return styled(scene_of(sphere(1, 48)), FRONT, style);
}

static double radius_at(const dp_stroke *stroke, size_t i) {
    return hypotf(stroke->xy[2 * i] - 960, stroke->xy[2 * i + 1] - 540);
}

TEST(later_rules_override_and_weights_multiply) {
    dp_drawing d = circle("{'width': 9, 'opacity': 0.5, 'weight': 2}, {'width': 2, 'weight': 1.5, 'color': '#1a2'},"
                          "{'select': {'family': 'crease'}, 'width': 50}, {'select': {'outline': false}, 'width': 60}");
    EACH_POINT(s, i, d) assert_true(s->width[i] == 6 && s->opacity[i] == 0.5f);
    assert_memory_equal(d.strokes->color, ((uint8_t[]){0x11, 0xaa, 0x22}), 3);
    assert_true(!d.strokes->colors && !d.strokes->textures && d.strokes->closed);
    dp_drawing_free(&d);
}

TEST(rules_select_objects_and_materials) {
    dp_scene *scene = dp_scene_create(NULL);
    for (int k = 0; k < 2; k++) {
        shape ball = sphere(0.5, 24);
        ball.materials = calloc(ball.triangle_count, sizeof *ball.materials);
        require(ball.materials, "out of memory");
        for (size_t t = 0; t < ball.triangle_count; t++)
            ball.materials[t] = vertex_of(&ball, ball.triangles[3 * t]).y > 0 ? 7 : 1;
        move_shape(&ball, (d3){k ? 1 : -1, 0, 0});
        add_shape(scene, k ? "bolt [2]" : "nut", ball);
    }
    dp_drawing d = styled(scene, FRONT,
                          "{'lines': 'contour', 'rules': [{'width': 1}, {'select': {'object': 'bolt*'}, "
                          "'width': 3}, {'select': {'material': '7'}, 'color': '#f00'}]}");
    EACH_POINT(s, i, d) {
        assert_true(s->width[i] == (s->xyz[3 * i] > 0 ? 3 : 1));
        if (fabs(s->xyz[3 * i + 1]) > 0.06) assert_int_equal(s->color[0], s->xyz[3 * i + 1] > 0 ? 255 : 0);
    }
    dp_drawing_free(&d);
}

static double wave(double x, double y) {
    return 0.05 * cos(2 * M_PI * x) + 0 * y;
}

TEST(rules_select_ridges_and_valleys_and_a_width_of_zero_draws_nothing) {
    dp_drawing d = styled(scene_of(height_field(wave, 80)), FRONT "lines=ridge,valley threshold=1",
                          "{'rules': [{'select': {'bend': 'ridge'}, 'width': 0}]}");
    EACH_POINT(s, i, d) assert_near(fabs(s->xyz[3 * i]), 0.5, 0.02);
    dp_drawing_free(&d);
}

TEST(rules_select_hidden_lines) {
    dp_drawing d = styled(scene_of(box((d3){1, 1, 1})), "hidden=dashed",
                          "{'extends': 'technical', 'rules': [{'select': {'visible': false}, 'color': '#00f'}]}");
    size_t hidden = 0;
    EACH_POINT(s, i, d) {
        assert_int_equal(s->color[2], s->visible ? 0 : 255);
        assert_near(s->dash, s->visible ? 1 : 0.62, 1e-6);
        hidden += !s->visible;
    }
    assert_true(hidden > 0);
    dp_drawing_free(&d);
}

TEST(values_follow_arc_length) {
    dp_drawing d =
        circle("{'width': {'base': 2, 'arc': [[0, 1], [1, 5]]}, 'opacity': {'distance': [[0, 1], [5000, 0]]},"
               "'color': {'arc': [[0, '#000'], [1, '#f00']]}}");
    const dp_stroke *s = d.strokes;
    double arc = 0;
    for (size_t i = 0; i < s->count; i++) {
        if (i > 0) arc += hypotf(s->xy[2 * i] - s->xy[2 * i - 2], s->xy[2 * i + 1] - s->xy[2 * i - 1]);
        assert_near(s->width[i], 2 + 8 * arc / (800 * M_PI), 0.02);
        assert_near(s->opacity[i], 1 - arc / 5000, 0.002);
        assert_near(s->colors[3 * i], 255 * arc / (800 * M_PI), 1.2);
    }
    dp_drawing_free(&d);
}

TEST(values_follow_light_and_depth) {
    dp_drawing d = circle("{'width': {'light': [[0, 1], [1, 11]]}}");
    // The light comes from the upper left and the front, along the diagonal of a cube.
    EACH_POINT(s, i, d)
    assert_near(s->width[i], 1 + 10 * (0.5 + 0.6 * (s->xyz[3 * i + 1] - s->xyz[3 * i]) / sqrt(3)), 0.35);
    dp_drawing_free(&d);

    d = styled(scene_of(box((d3){2, 2, 2})), "eye=9,9,9 target=0,0,0 ortho=on",
               "{'rules': [{'width': {'depth': [[0, 7], [1, 1]]}}]}");
    EACH_POINT(s, i, d) assert_near(s->width[i], 4 + s->xyz[3 * i] + s->xyz[3 * i + 1] + s->xyz[3 * i + 2], 0.05);
    dp_drawing_free(&d);
}

TEST(a_response_meets_its_knots_and_never_overshoots_them) {
    dp_drawing d = circle("{'width': {'arc': [[0.1, 1], [0.2, 9], [0.25, 10], [0.5, 10], [0.5, 3]]}}");
    const dp_stroke *s = d.strokes;
    for (size_t i = 1; i < s->count; i++) {
        double arc = s->u[i] / s->u[s->count - 1];
        if (arc < 0.499) assert_true(s->width[i] >= s->width[i - 1] - 1e-4 && s->width[i] <= 10.0001);
        if (arc < 0.1 || arc > 0.501) assert_near(s->width[i], arc < 0.1 ? 1 : 3, 1e-5);
    }
    dp_drawing_free(&d);
}

TEST(ends_taper_to_their_tip) {
    dp_drawing d = styled(scene_of(height_field(wave, 80)), FRONT "lines=valley threshold=1",
                          "{'rules': [{'width': 8, 'taper': 100, 'tip': 0.25}]}");
    EACH_POINT(s, i, d) {
        double from_end = fminf(fabsf(s->xy[2 * i + 1] - s->xy[1]), fabsf(s->xy[2 * i + 1] - s->xy[2 * s->count - 1]));
        assert_near(s->width[i], 8 - 6 * pow(fmax(1 - from_end / 100, 0), 2), 0.05);
    }
    dp_drawing_free(&d);
}

TEST(wobble_keeps_within_its_bound_and_follows_the_seed) {
    dp_drawing a = circle("{'wobble': 6}"), again = circle("{'wobble': 6}");
    dp_drawing other =
        styled(scene_of(sphere(1, 48)), FRONT, "{'lines': 'contour', 'seed': 5, 'rules': [{'wobble': 6}]}");
    double farthest = 0;
    EACH_POINT(s, i, a) farthest = fmax(farthest, fabs(radius_at(s, i) - 400));
    assert_true(farthest > 3 && farthest < 6 * 2 * M_SQRT2);
    assert_memory_equal(a.strokes->xy, a.strokes->xy + 2 * (a.strokes->count - 1), 2 * sizeof(float));
    assert_true(same_drawing(&a, &again) && !same_drawing(&a, &other));
    dp_drawing_free(&a), dp_drawing_free(&again), dp_drawing_free(&other);
}

TEST(a_hand_shoots_past_corners_and_repeats_its_passes) {
    dp_drawing d = styled(scene_of(box((d3){1, 1, 1})), FRONT, "{'rules': [{'overshoot': 20, 'passes': 2}]}");
    assert_true(d.stroke_count >= 8);
    for (int corner = 0; corner < 4; corner++) {
        double x = corner % 2 ? 1 : -1, y = corner / 2 ? 1 : -1;
        assert_true(nearest_on_page(&d, ANY_LINE, 960 + 207 * x, 540 + 200 * y).distance < 2);
        assert_true(nearest_on_page(&d, ANY_LINE, 960 + 200 * x, 540 + 207 * y).distance < 2);
    }
    assert_near(page_length(&d, ANY_LINE), 2 * 4 * (400 + 2 * 20), 200);
    dp_drawing_free(&d);
}

TEST(presets_keep_their_promises_on_any_number_of_threads) {
    dp_scene *scene = scene_of(torus(1, 0.4, 96, 48));
    size_t count = 0;
    for (const char *name; (name = dp_style_preset(count)); count++) {
        dp_drawing one = draw_scene(scene, "style=%s", name), many = draw_scene(scene, "style=%s threads=3", name);
        assert_true(same_drawing(&one, &many));
        const dp_stroke *s = nearest_on_page(&one, ANY_LINE, 960, 1080).stroke;
        dp_drawing alone = {.strokes = s, .stroke_count = 1};
        if (!strcmp(name, "dashed"))
            assert_near(page_length(&alone, ANY_LINE) / (s->u[s->count - 1] - s->u[0]), 20, 0.5);
        assert_int_equal(s->textures && s->textures->rows, !strcmp(name, "pencil") || !strcmp(name, "brush"));
        if (!strcmp(name, "plotter"))
            EACH_POINT(t, i, one) assert_true(t->width[i] == 1.5f && t->opacity[i] == 1 && t->dash == 1);
        dp_drawing_free(&one), dp_drawing_free(&many);
    }
    assert_int_equal(count, 7);
    dp_scene_destroy(scene);
}

TEST(faults_name_the_key_and_what_is_allowed) {
    static const char *const CASES[][2] = {
        {"{'rules': [}", "line 1, column 12"},
        {"[]", "expected an object"},
        {"{'rule': []}", "style: rule: unknown key: expected one of format, version"},
        {"{'version': 2, 'future': 1}", "version: 2 is from a newer release"},
        {"{'format': 'drypoint-drawing'}", "format: expected \"drypoint-style\""},
        {"{'extends': 'crayon'}", "extends: expected one of ink, technical"},
        {"{'lines': ['contour', 'edge']}", "lines[1]: expected one of contour, border"},
        {"{'rules': {}}", "rules: expected a list"},
        {"{'rules': [{}, {'colour': '#000'}]}", "rules[1].colour: unknown key: expected one of select, note, color"},
        {"{'rules': [{'width': 1, 'width': 2}]}", "duplicate"},
        {"{'rules': [{'width': -1}]}", "rules[0].width: expected a number from 0 to 200"},
        {"{'rules': [{'color': 'red'}]}", "color: expected a colour, as \"#rrggbb\""},
        {"{'rules': [{'passes': 1.5}]}", "passes: expected a whole number from 1 to 8"},
        {"{'rules': [{'lift': {'arc': [[0, 1]]}}]}", "lift: expected a number"},
        {"{'rules': [{'width': {'size': []}}]}", "width.size: unknown key: expected one of strength, depth, light"},
        {"{'rules': [{'width': {'arc': [[1, 1], [0, 2]]}}]}", "width.arc[1][0]: expected a number from 1 to"},
        {"{'rules': [{'select': {'visible': 'no'}}]}", "select.visible: expected true or false"},
        {"{'rules': [{'select': {'family': []}}]}", "select.family: expected a name"},
        {"{'rules': [{'texture': {'dashes': [1, 2, 3]}}]}", "texture.dashes: expected the lengths"},
        {"{'rules': [{'texture': ['solid', {'rows': ['00ff', '00']}]}]}", "texture[1].rows[1]: expected pairs"},
        {"{'rules': [{'texture': {'image': 'absent.png'}}]}", "texture.image: cannot read absent.png"},
    };
    for (size_t i = 0; i < DP_COUNT_OF(CASES); i++) {
        dp_error error;
        assert_null(parse(CASES[i][0], &error));
        assert_contains(error.message, CASES[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(later_rules_override_and_weights_multiply),
        cmocka_unit_test(rules_select_objects_and_materials),
        cmocka_unit_test(rules_select_ridges_and_valleys_and_a_width_of_zero_draws_nothing),
        cmocka_unit_test(rules_select_hidden_lines),
        cmocka_unit_test(values_follow_arc_length),
        cmocka_unit_test(values_follow_light_and_depth),
        cmocka_unit_test(a_response_meets_its_knots_and_never_overshoots_them),
        cmocka_unit_test(ends_taper_to_their_tip),
        cmocka_unit_test(wobble_keeps_within_its_bound_and_follows_the_seed),
        cmocka_unit_test(a_hand_shoots_past_corners_and_repeats_its_passes),
        cmocka_unit_test(presets_keep_their_promises_on_any_number_of_threads),
        cmocka_unit_test(faults_name_the_key_and_what_is_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
