// Shadings and lights: as the underlay shows them, and by the lines that they make.
#include "lines/inputs.h"
#include "shapes.h"
#include "unit.h"

// One pixel is a hundredth of a unit, and the origin is the middle of a pixel.
#define PICTURE " lines=border underlay=shading size=301x301 ortho-height=3.01 target=0,0,0 "
#define FRONT " eye=0,0,9 "
#define BACK " eye=0,0,-9 "

static uint32_t pixel_at(const dp_drawing *drawing, double x, double y) {
    double right = drawing->camera.eye[2] > 0 ? x : -x;
    return drawing->underlay[lround(150 - 100 * y) * drawing->width + lround(150 + 100 * right)];
}

// Undoes the underlay's range of greys.
static double shade_at(const dp_drawing *drawing, double x, double y) {
    return ((pixel_at(drawing, x, y) & 0xff) / 255.0 - 0.22) / (0.95 - 0.22);
}

static double one_shade(const dp_scene *scene, const char *settings, double x, double y) {
    dp_drawing drawing = draw_scene(scene, PICTURE "%s", settings);
    double shade = shade_at(&drawing, x, y);
    dp_drawing_free(&drawing);
    return shade;
}

static double flat(__attribute__((unused)) double x, __attribute__((unused)) double y) {
    return 0;
}

// A crest at x = -0.5 and a trough at 0.5, where the curvature is 0.1 pi^2.
static double wave(double x, __attribute__((unused)) double y) {
    return -0.1 * sin(M_PI * x);
}

TEST(lights_follow_lamberts_law_and_add) {
    dp_scene *scene = scene_of(sphere(1, 32));
    dp_drawing head = draw_scene(scene, PICTURE FRONT),
               both = draw_scene(scene, PICTURE FRONT "light=from=1,2,2:intensity=0.6 light=at=-2,0,2:intensity=0.3");
    for (int i = 0; i < 49; i++) {
        int column = i % 7, row = i / 7;
        d3 p = {0.2 * (column - 3), 0.2 * (row - 3), 0};
        p.z = sqrt(1 - d3_dot(p, p));
        assert_near(shade_at(&head, p.x, p.y), p.z, 0.01);
        double far = d3_dot(p, d3_unit((d3){1, 2, 2})), close = d3_dot(p, d3_unit(d3_sub((d3){-2, 0, 2}, p)));
        assert_near(shade_at(&both, p.x, p.y), 0.6 * fmax(far, 0) + 0.3 * fmax(close, 0), 0.015);
    }
    assert_int_equal(pixel_at(&head, 1.1, 0), 0);
    dp_drawing_free(&head), dp_drawing_free(&both);
    dp_scene_destroy(scene);
}

TEST(lights_and_underlays_follow_an_instance) {
    // A quarter turn about z, twice the size, and moved: a unit sphere at (0.3, 0, 0).
    static const double TRANSFORM[12] = {0, -2, 0, 0.3, 2, 0, 0, 0, 0, 0, 2, 0};
    shape s = sphere(0.5, 32);
    dp_scene *scene = dp_scene_create(NULL);
    dp_mesh_arrays arrays = {"ball", s.positions, s.vertex_count, s.triangles, s.triangle_count, NULL, NULL, TRANSFORM,
                             1};
    assert_true(dp_scene_add_mesh(scene, &arrays, NULL));
    free(s.positions), free(s.triangles);
    assert_near(one_shade(scene, FRONT "light=from=x", 0.9, 0), 0.6, 0.01);
    assert_near(one_shade(scene, FRONT "light=at=0.9,0,5", 0.9, 0), 0.8, 0.01);
    assert_near(one_shade(scene, FRONT "light=from=x:within=0.9,0,0.8,0.3", 0.9, 0.1), 0.6, 0.01);
    assert_near(one_shade(scene, FRONT "light=from=x:within=0.9,0,0.8,0.3", 0.58, 0), 0.96, 0.01);
    dp_scene_destroy(scene);
}

TEST(a_sheet_is_lit_on_the_side_that_is_seen) {
    dp_scene *scene = scene_of(height_field(flat, 8));
    assert_near(one_shade(scene, FRONT "light=from=3,0,4", 0, 0), 0.8, 0.01);
    assert_near(one_shade(scene, BACK "light=from=3,0,4", 0, 0), 0, 0.01);
    assert_near(one_shade(scene, BACK "light=from=3,0,-4", 0, 0), 0.8, 0.01);
    dp_scene_destroy(scene);
}

// Zhang, section 4. The underlay keeps a fifth of its range for highlights.
TEST(enhanced_and_mean_curvature_shading_follow_their_formulas) {
    dp_scene *scene = scene_of(height_field(wave, 100));
    double k = 0.1 * M_PI * M_PI * DP_CURVATURE_UNIT * 0.01 * sqrt(8.04);
    for (int i = 0; i < 4; i++) {
        bool back = i & 1, trough = i & 2;
        double seen = back == trough ? k : -k, x = trough - 0.5;
        dp_drawing enhanced = draw_scene(
                       scene, PICTURE "smooth=0.01 shading=enhanced alpha=2 gamma=3 light=head:intensity=0.5 %s",
                       back ? BACK : FRONT),
                   mean = draw_scene(scene, PICTURE "smooth=0.01 shading=mean-curvature %s", back ? BACK : FRONT),
                   color = draw_scene(scene, PICTURE "smooth=0.01 underlay=curvature %s", back ? BACK : FRONT);
        assert_near(shade_at(&enhanced, x, 0), 0.8 * 0.5 * pow(tan(atan(2 * seen) / 6 + M_PI / 4), 3), 0.01);
        assert_near(shade_at(&mean, x, 0), 0.5 + 0.5 * seen / hypot(1, seen), 0.01);
        int red = pixel_at(&color, x, 0) >> 16 & 0xff, blue = pixel_at(&color, x, 0) & 0xff;
        assert_true(seen > 0 ? red > blue + 15 : blue > red + 15);
        dp_drawing_free(&enhanced), dp_drawing_free(&mean), dp_drawing_free(&color);
    }
    dp_scene_destroy(scene);
}

// Slopes of 1 in 50, in waves of 0.08 where y > 0 and of 0.64 where y < 0.
static double two_ripples(double x, double y) {
    double fine = 2 * M_PI / 0.08, coarse = fine / 8, share = 0.5 + 0.5 * tanh(8 * y);
    return 0.02 * (share * sin(fine * x) / fine + (1 - share) * sin(coarse * x) / coarse);
}

// How much brighter the side that faces -x is than the side that faces +x.
static double ripple_contrast(const dp_scene *scene, const char *settings, bool fine) {
    dp_drawing drawing = draw_scene(scene, PICTURE "smooth=0.003 %s", settings);
    double y = fine ? 0.5 : -0.5, contrast = shade_at(&drawing, 0, y) - shade_at(&drawing, fine ? 0.04 : 0.32, y);
    dp_drawing_free(&drawing);
    return contrast;
}

TEST(exaggerated_shading_brings_out_the_chosen_scale) {
    dp_scene *scene = scene_of(height_field(two_ripples, 200));
#define EXAGGERATED FRONT "shading=exaggerated light=from=-1,0,8 "
    double plain = ripple_contrast(scene, FRONT "light=from=-1,0,8", true);
    assert_true(ripple_contrast(scene, EXAGGERATED, true) > fmax(3 * plain, 0.02));
    assert_true(ripple_contrast(scene, EXAGGERATED "coarseness=-1", true) >
                2 * ripple_contrast(scene, EXAGGERATED "coarseness=1", true));
    assert_true(ripple_contrast(scene, EXAGGERATED "coarseness=1", false) >
                ripple_contrast(scene, EXAGGERATED "coarseness=-1", false));
    assert_true(ripple_contrast(scene, FRONT "shading=exaggerated light=from=1,0,8", true) < -0.02);
    assert_near(ripple_contrast(scene, FRONT "shading=exaggerated light=from=0,1,8", true), 0, 0.01);
    // From behind, the same slope faces the other way.
    assert_true(ripple_contrast(scene, BACK "shading=exaggerated light=from=-1,0,-8", true) < -0.02);
    dp_scene_destroy(scene);
}

static double x_of(d3 p) {
    return p.x;
}

// The gradient of n . l is greatest where n . l is 0.
TEST(a_light_from_the_side_draws_its_terminator_and_not_the_contour) {
    dp_scene *scene = scene_of(sphere(1, 47));
    dp_drawing drawing = draw_scene(scene, "lines=pel light=from=x view=front ortho=on threshold=1 raw=on");
    assert_near(world_length(&drawing, DP_LINE_PEL), M_PI, 0.3);
    assert_near(worst_over(&drawing, DP_LINE_PEL, x_of), 0, 0.12);
    dp_drawing_free(&drawing);
    dp_scene_destroy(scene);
}

TEST(mean_curvature_lines_lie_on_an_inflection_from_any_side) {
    dp_scene *scene = scene_of(height_field(wave, 63));
    for (int azimuth = 0; azimuth < 360; azimuth += 160) {
        dp_drawing drawing = draw_scene(scene, "lines=pel shading=mean-curvature threshold=0.1 view=%d,20", azimuth);
        for (int y = -9; y <= 9; y++)
            assert_near(nearest_in_world(&drawing, DP_LINE_PEL, (d3){0, y / 10.0, 0}).distance, 0, 0.01);
        dp_drawing_free(&drawing);
    }
    dp_scene_destroy(scene);
}

// Auxiliary lights

#define TWO_REGIONS "light=from=3,0,4:within=-0.2,0,0,0.5 light=from=0,4,3:within=0.2,0,0,0.5"

TEST(the_edges_and_overlap_of_regions_draw_no_line) {
    dp_scene *scene = scene_of(height_field(flat, 64));
    dp_drawing drawing = draw_scene(scene, PICTURE FRONT TWO_REGIONS " lines=pel threshold=0.001 raw=on");
    assert_int_equal(drawing.stroke_count, 0);
    assert_near(shade_at(&drawing, -0.4, 0), 0.8, 0.01);
    assert_near(shade_at(&drawing, 0, 0), 0.7, 0.01);
    assert_near(shade_at(&drawing, 0.4, 0), 0.6, 0.01);
    assert_near(shade_at(&drawing, 0.8, 0), 1, 0.01);
    for (int x = -90; x < 90; x++)
        assert_near(shade_at(&drawing, x / 100.0, 0), shade_at(&drawing, (x + 1) / 100.0, 0), 0.04);
    dp_drawing_free(&drawing);
    dp_scene_destroy(scene);
}

// A shallow fold along x = 0, which a light from the side shows and the headlight does not.
static double fold(double x, __attribute__((unused)) double y) {
    return -0.1 * hypot(x, 0.05);
}
static double y_of(d3 p) {
    return p.y;
}

TEST(an_auxiliary_light_shows_or_hides_lines_in_its_region_alone) {
    dp_scene *scene = scene_of(height_field(fold, 101));
#define FOLD "lines=pel view=front ortho=on threshold=2 "
    dp_drawing shown = draw_scene(scene, FOLD "light=from=1,0,1:within=0,0,0,0.5"),
               hidden = draw_scene(scene, FOLD "light=from=1,0,1 light=head:within=0,0,0,0.5"),
               overlapped =
                   draw_scene(scene, FOLD "light=from=1,0,1:within=0,-0.2,0,0.5 light=from=1,0,1:within=0,0.2,0,0.5");
    assert_near(worst_over(&shown, ANY_LINE, x_of), 0, 0.02);
    assert_near(worst_over(&shown, ANY_LINE, y_of), 0.42, 0.08);
    assert_near(world_length(&shown, ANY_LINE), 0.84, 0.16);

    assert_near(worst_over(&hidden, ANY_LINE, x_of), 0, 0.02);
    assert_near(nearest_in_world(&hidden, ANY_LINE, (d3){0, 0, 0}).distance, 0.38, 0.08);
    assert_near(world_length(&hidden, ANY_LINE), 1.24, 0.16);

    // Once, and without a gap.
    assert_near(worst_over(&overlapped, ANY_LINE, x_of), 0, 0.02);
    assert_near(world_length(&overlapped, ANY_LINE), 2 * worst_over(&overlapped, ANY_LINE, y_of), 0.05);
    assert_near(world_length(&overlapped, ANY_LINE), 1.24, 0.16);
    dp_drawing_free(&shown), dp_drawing_free(&hidden), dp_drawing_free(&overlapped);
    dp_scene_destroy(scene);
}

// Scalars and colours

enum { CELLS = 80, VERTICES = (CELLS + 1) * (CELLS + 1) };

static double off_circle(d3 p) {
    return hypot(p.x - 0.1, p.y) - 0.5;
}

// A plane with a painted disc, and scalars that fall at the disc's edge.
static dp_scene *disc(double offset, double scale) {
    shape s = height_field(flat, CELLS);
    double *values = calloc(VERTICES, sizeof *values);
    s.colors = calloc(VERTICES, 3 * sizeof(float));
    require(values && s.colors, "out of memory");
    for (size_t v = 0; v < VERTICES; v++) {
        s.colors[3 * v + 1] = (float)(0.5 - 0.5 * tanh(off_circle(vertex_of(&s, v)) / 0.05));
        values[v] = offset + scale * s.colors[3 * v + 1];
    }
    dp_scene *scene = scene_of(s);
    assert_true(dp_scene_set_scalars(scene, "heat", values, VERTICES, NULL));
    free(values);
    return scene;
}

TEST(scalars_in_any_unit_and_colours_draw_their_edges) {
    static const double UNITS[][2] = {{0, 1}, {0, -1e-12}, {-1e20, 1e21}, {1.7e9, 60}}; // the last are times of day
    static const char *const SETTINGS[] = {"lines=pel shading=scalar", "shading=color",
                                           "lines=isophote isophotes=1 shading=scalar"};
    for (size_t unit = 0; unit < DP_COUNT_OF(UNITS); unit++) {
        dp_scene *scene = disc(UNITS[unit][0], UNITS[unit][1]);
        for (size_t i = 0; i < DP_COUNT_OF(SETTINGS); i++) {
            dp_drawing drawing = draw_scene(scene, "%s", SETTINGS[i]);
            dp_line_type type = i < 2 ? DP_LINE_PEL : DP_LINE_ISOPHOTE;
            assert_near(world_length(&drawing, type), M_PI, 0.05);
            assert_near(worst_over(&drawing, type, off_circle), 0, 0.01);
            dp_drawing_free(&drawing);
        }
        dp_scene_destroy(scene);
    }
}

TEST(constant_scalars_draw_nothing) {
    dp_scene *scene = disc(7, 0);
    dp_drawing drawing = draw_scene(scene, "lines=pel,isophote isophotes=3 shading=scalar smooth=0.02");
    assert_int_equal(drawing.stroke_count, 0);
    dp_drawing_free(&drawing);
    dp_scene_destroy(scene);
}

// Bad input

static dp_error refusal(const dp_scene *scene, const char *settings) {
    dp_options options = options_from(settings);
    dp_model *model = dp_model_create(scene, NULL, NULL);
    dp_camera camera;
    dp_drawing drawing = {0};
    dp_error error = {0};
    assert_true(dp_scene_camera(scene, &options, &camera, NULL));
    assert_false(dp_draw(model, &options, &camera, &drawing, &error));
    dp_drawing_free(&drawing), dp_model_destroy(model), dp_options_free(&options);
    return error;
}

TEST(what_cannot_be_drawn_is_refused_by_name) {
    dp_scene *scene = scene_of(box((d3){1, 1, 1}));
    double values[9] = {0};
    dp_error error;
    assert_false(dp_scene_set_scalars(scene, "heat", values, 9, &error));
    assert_contains(error.message, "heat: 9 values for 8 vertices");
    for (int i = 0; i < 2; i++) {
        values[2] = i ? NAN : -INFINITY;
        assert_false(dp_scene_set_scalars(scene, "heat", values, 8, &error));
        assert_contains(error.message, "heat: value 3 is not a finite number");
    }
    error = refusal(scene, "shading=scalar");
    assert_contains(error.message, "a number for each vertex");
    error = refusal(scene, "shading=color");
    assert_contains(error.message, "vertex colours");
    error = refusal(scene, "lines=section");
    assert_contains(error.message, "cutting plane");

    dp_options options = dp_options_default();
    assert_false(dp_options_set(&options, "lines", "contour,wrinkle", &error));
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++) assert_contains(error.message, dp_line_type_name(type));
    assert_false(dp_options_set(&options, "shading", "glossy", &error));
    for (int shading = 0; shading < DP_SHADING_COUNT; shading++)
        assert_contains(error.message, dp_shading_name(shading));
    dp_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lights_follow_lamberts_law_and_add),
        cmocka_unit_test(lights_and_underlays_follow_an_instance),
        cmocka_unit_test(a_sheet_is_lit_on_the_side_that_is_seen),
        cmocka_unit_test(enhanced_and_mean_curvature_shading_follow_their_formulas),
        cmocka_unit_test(exaggerated_shading_brings_out_the_chosen_scale),
        cmocka_unit_test(a_light_from_the_side_draws_its_terminator_and_not_the_contour),
        cmocka_unit_test(mean_curvature_lines_lie_on_an_inflection_from_any_side),
        cmocka_unit_test(the_edges_and_overlap_of_regions_draw_no_line),
        cmocka_unit_test(an_auxiliary_light_shows_or_hides_lines_in_its_region_alone),
        cmocka_unit_test(scalars_in_any_unit_and_colours_draw_their_edges),
        cmocka_unit_test(constant_scalars_draw_nothing),
        cmocka_unit_test(what_cannot_be_drawn_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
