// Each family on a shape whose lines are known, through the public API.
#include "shapes.h"
#include "unit.h"

#include <stdio.h>

// The papers' definitions, with nothing smoothed.
#define EXACT " raw=on smooth=0 crease-angle=180 "
#define EACH_PROJECTION(projection)                                                                                    \
    for (const char *const *(projection) = (const char *const[]){"ortho=on", "ortho=off", NULL}; *(projection);        \
         (projection)++)

static dp_drawing drawn(shape s, const char *settings) {
    dp_scene *scene = scene_of(s);
    dp_drawing drawing = draw_scene(scene, "%s", settings);
    dp_scene_destroy(scene);
    return drawing;
}

// The family is this long, within 2%, and lies where `off` is within `tolerance` of zero. Frees the drawing.
#define assert_line(drawing, type, length, off, tolerance)                                                             \
    do {                                                                                                               \
        dp_drawing checked = (drawing);                                                                                \
        assert_near(world_length(&checked, type), length, 0.02 * (length));                                            \
        assert_near(worst_over(&checked, type, off), 0, tolerance);                                                    \
        dp_drawing_free(&checked);                                                                                     \
    } while (0)

static double x_of(d3 p) {
    return p.x;
}
static double z_of(d3 p) {
    return p.z;
}

// Edges of the mesh

// The middles of the nine edges of a cube with half side `h` that can be seen from (1, 1, 1). The first three meet at
// the near corner.
static d3 edge_middle(int edge, double h) {
    double p[3];
    p[edge % 3] = 0, p[(edge + 1) % 3] = edge / 3 == 1 ? -h : h, p[(edge + 2) % 3] = edge / 3 == 2 ? -h : h;
    return d3_load(p);
}

TEST(a_cube_from_a_corner_shows_nine_edges) {
    dp_scene *scene = scene_of(box((d3){2, 2, 2}));
    EACH_PROJECTION(projection) {
        for (int raw = 0; raw < 2; raw++) {
            dp_drawing drawing = draw_scene(scene, "view=iso %s raw=%s", *projection, raw ? "on" : "off");
            assert_near(world_length(&drawing, DP_LINE_CONTOUR), 6 * 2, 0.1);
            assert_near(world_length(&drawing, ANY_LINE), 9 * 2, 0.1);
            for (int edge = 0; edge < 9; edge++) {
                dp_line_type type = edge < 3 ? DP_LINE_CREASE : DP_LINE_CONTOUR;
                assert_near(nearest_in_world(&drawing, type, edge_middle(edge, 1)).distance, 0, 0.005);
            }
            dp_drawing_free(&drawing);
        }
    }
    dp_scene_destroy(scene);
}

static double off_polar(d3 p) {
    return p.z - 1.0 / 3;
}

// From a distance d, a unit sphere's contour lies in the plane 1 / d from its centre. On the mesh it zigzags in depth.
TEST(the_contour_of_a_sphere_follows_the_eye) {
    dp_drawing drawing = drawn(sphere(1, 64), "lines=contour eye=0,0,3 target=0,0,0 fov=90 size=1000x1000");
    assert_near(worst_over(&drawing, DP_LINE_CONTOUR, off_polar), 0, 0.04);
    assert_near(page_length(&drawing, DP_LINE_CONTOUR), 2 * M_PI * 500 / sqrt(8), 3);
    dp_drawing_free(&drawing);
}

static double flat(__attribute__((unused)) double x, __attribute__((unused)) double y) {
    return 0;
}
static double off_square(d3 p) {
    return fmax(fabs(p.x), fabs(p.y)) - 1;
}

TEST(borders_and_materials_follow_their_edges) {
    assert_line(drawn(height_field(flat, 8), "lines=border"), DP_LINE_BORDER, 8, off_square, 0.005);
    shape s = height_field(flat, 8);
    s.materials = calloc(s.triangle_count, sizeof *s.materials);
    require(s.materials, "out of memory");
    for (size_t t = 0; t < s.triangle_count; t++) s.materials[t] = vertex_of(&s, s.triangles[3 * t]).x < 0 ? 1 : 2;
    assert_line(drawn(s, "lines=material"), DP_LINE_MATERIAL, 2, x_of, 1e-5);
}

// Sections

static double off_cut(d3 p) {
    return hypot(p.z - 0.6, hypot(p.x, p.y) - 0.8);
}
static double beyond_cut(d3 p) {
    return fmax(p.z - 0.6, 0);
}

TEST(what_a_section_cuts_away_neither_draws_nor_hides) {
    dp_scene *scene = scene_of(sphere(1, 48));
    shape screen = box((d3){3, 3, 0.2});
    move_shape(&screen, (d3){0, 0, 1.5});
    add_shape(scene, "screen", screen), add_shape(scene, "core", box((d3){0.5, 0.5, 0.5}));
    EACH_PROJECTION(projection) {
        dp_drawing whole = draw_scene(scene, "view=front %s", *projection);
        assert_near(world_length(&whole, ANY_LINE), 4 * 3, 0.1);
        dp_drawing_free(&whole);

        dp_drawing cut = draw_scene(scene, "view=front section=z=0.6 %s", *projection);
        assert_near(worst_over(&cut, ANY_LINE, beyond_cut), 0, 1e-4);
        assert_near(nearest_in_world(&cut, ANY_LINE, (d3){0.25, 0, 0.25}).distance, 0, 0.005);
        assert_line(cut, DP_LINE_SECTION, 2 * M_PI * 0.8, off_cut, 0.005);
    }
    // From behind, what is left hides the cut.
    dp_drawing behind = draw_scene(scene, "view=back section=z=0.6");
    assert_int_equal(count_strokes(&behind, DP_LINE_SECTION), 0);
    dp_drawing_free(&behind);
    dp_scene_destroy(scene);
}

TEST(a_face_in_the_cutting_plane_is_kept) {
    shape block = box((d3){2, 1.3, 0.7});
    move_shape(&block, (d3){0.1, 0.2, -0.35});
    dp_scene *scene = scene_of(block);
    dp_drawing whole = draw_scene(scene, "underlay=shading size=300x300"),
               cut = draw_scene(scene, "underlay=shading size=300x300 section=z=0");
    assert_near(world_length(&cut, ANY_LINE), world_length(&whole, ANY_LINE), 0.05);
    assert_memory_equal(cut.underlay, whole.underlay, sizeof(uint32_t[300][300]));
    dp_drawing_free(&whole), dp_drawing_free(&cut);
    dp_scene_destroy(scene);
}

// Apparent ridges

// Judd, figure 10.
TEST(apparent_ridges_draw_the_edges_of_a_rounded_cube) {
    dp_scene *scene = scene_of(superellipsoid((d3){1, 1, 1}, 10, 64));
    EACH_PROJECTION(projection) {
        for (int raw = 0; raw < 2; raw++) {
            dp_drawing drawing =
                draw_scene(scene, "view=iso lines=contour,apparent-ridge,suggestive-contour threshold=10 %s %s",
                           *projection, raw ? EXACT : "");
            for (int edge = 0; edge < 3; edge++) {
                nearest found = nearest_in_world(&drawing, DP_LINE_APPARENT_RIDGE, edge_middle(edge, pow(2, -0.1)));
                assert_near(found.distance, 0, 0.015);
                assert_int_equal(found.stroke->bend, DP_BEND_RIDGE);
            }
            assert_true(nearest_in_world(&drawing, ANY_LINE, (d3){0, 0, 1}).distance > 0.8);
            assert_int_equal(count_strokes(&drawing, DP_LINE_SUGGESTIVE_CONTOUR), 0);
            dp_drawing_free(&drawing);
        }
    }
    dp_scene_destroy(scene);
}

TEST(apparent_ridges_alone_include_the_contour) {
    dp_drawing drawing = drawn(sphere(1, 32), "lines=apparent-ridge ortho-height=4 size=1000x1000" EXACT);
    assert_int_equal(count_strokes(&drawing, DP_LINE_CONTOUR), 0);
    assert_near(page_length(&drawing, DP_LINE_APPARENT_RIDGE) / (2 * M_PI * 250), 1, 0.1);
    dp_drawing_free(&drawing);
}

static double bump(double x, double y) {
    return 0.5 * exp(-(x * x + y * y) / (2 * 0.25 * 0.25));
}

// Whether a line meets the quarter circle below and to the right of a point, or with a negative radius to its left.
static bool crosses_arc(const dp_drawing *drawing, dp_line_type type, const float *center, double radius) {
    for (int degrees = 0; degrees < 90; degrees++)
        if (nearest_on_page(drawing, type, center[0] + radius * cos(dp_radians(degrees)),
                            center[1] + fabs(radius) * sin(dp_radians(degrees)))
                .distance < 3)
            return true;
    return false;
}

// Judd, figure 13: both families carry on from the two cusps at which the contour ends.
TEST(lines_extend_the_contour_of_a_bump) {
    static const dp_line_type TYPES[] = {DP_LINE_APPARENT_RIDGE, DP_LINE_SUGGESTIVE_CONTOUR};
    dp_scene *scene = scene_of(height_field(bump, 200));
    EACH_PROJECTION(projection) {
        dp_drawing drawing = draw_scene(
            scene, "lines=contour,apparent-ridge,suggestive-contour threshold=3 up=z view=0,35 %s" EXACT, *projection);
        float cusps[2][2] = {{INFINITY, 0}, {-INFINITY, 0}};
        for (const dp_stroke *s = drawing.strokes; s < drawing.strokes + drawing.stroke_count; s++)
            for (const float *xy = s->xy; s->type == DP_LINE_CONTOUR && xy < s->xy + 2 * s->count; xy += 2) {
                if (xy[0] < cusps[0][0]) memcpy(cusps[0], xy, sizeof cusps[0]);
                if (xy[0] > cusps[1][0]) memcpy(cusps[1], xy, sizeof cusps[1]);
            }
        for (int i = 0; i < 4; i++)
            for (int radius = 5; radius <= 60; radius += 5)
                require(crosses_arc(&drawing, TYPES[i / 2], cusps[i % 2], i % 2 ? radius : -radius),
                        "no %s %d pixels from a cusp", dp_line_type_name(TYPES[i / 2]), radius);
        dp_drawing_free(&drawing);
    }
    dp_scene_destroy(scene);
}

// On the bump, seen from 58 degrees above its plane, where it has no contour: the radial curvature times |w|^2, and w.
static double radial_form(d3 p, d3 *w) {
    double h = bump(p.x, p.y), a = 1 / (0.25 * 0.25);
    d3 upward = {a * p.x * h, a * p.y * h, 1}, normal = d3_unit(upward);
    d3 view = {0, -cos(dp_radians(58)), sin(dp_radians(58))};
    *w = d3_step(view, normal, -d3_dot(view, normal));
    return a * h * (w->x * w->x + w->y * w->y - a * pow(p.x * w->x + p.y * w->y, 2)) / d3_length(upward);
}

static double suggestive_strength(d3 p) {
    d3 w, unused;
    radial_form(p, &w);
    double change =
        radial_form(d3_step(p, d3_unit(w), 1e-5), &unused) - radial_form(d3_step(p, d3_unit(w), -1e-5), &unused);
    return sqrt(change / 2e-5) * sqrt(8.25); // the diagonal
}

TEST(a_suggestive_contour_ends_where_its_strength_meets_the_threshold) {
    dp_scene *scene = scene_of(height_field(bump, 240));
    for (int threshold = 4; threshold <= 6; threshold++) {
        dp_drawing drawing =
            draw_scene(scene, "lines=suggestive-contour threshold=%d up=z view=0,58 ortho=on" EXACT, threshold);
        assert_true(drawing.stroke_count > 0);
        for (const dp_stroke *s = drawing.strokes; s < drawing.strokes + drawing.stroke_count; s++) {
            assert_near(suggestive_strength(d3_load(s->xyz)), threshold, 0.03 * threshold);
            assert_near(suggestive_strength(d3_load(s->xyz + 3 * (s->count - 1))), threshold, 0.03 * threshold);
        }
        dp_drawing_free(&drawing);
    }
    dp_scene_destroy(scene);
}

// Waves: a crest at x = -0.5, a trough at 0.5, and inflections at 0 and the borders.

static double wave(double x, __attribute__((unused)) double y) {
    return -0.1 * sin(M_PI * x);
}
static double off_crest(d3 p) {
    return p.x + 0.5;
}
static double off_trough(d3 p) {
    return p.x - 0.5;
}

// From behind, a crest is a trough.
TEST(ridges_and_valleys_are_named_as_they_are_seen) {
    dp_scene *scene = scene_of(height_field(wave, 63));
    for (int back = 0; back < 2; back++) {
        const char *settings = back ? "view=back ortho=on threshold=2" EXACT : "view=front ortho=on threshold=2" EXACT;
        dp_drawing apparent = draw_scene(scene, "lines=contour,apparent-ridge %s", settings);
        for (int trough = 0; trough < 2; trough++) {
            nearest found = nearest_in_world(&apparent, ANY_LINE, (d3){trough - 0.5, 0, wave(trough - 0.5, 0)});
            assert_near(found.distance, 0, 0.005);
            assert_int_equal(found.stroke->bend, trough == back ? DP_BEND_RIDGE : DP_BEND_VALLEY);
        }
        dp_drawing_free(&apparent);
        assert_line(draw_scene(scene, "lines=ridge %s", settings), DP_LINE_RIDGE, 2, back ? off_trough : off_crest,
                    0.02);
        assert_line(draw_scene(scene, "lines=valley %s", settings), DP_LINE_VALLEY, 2, back ? off_crest : off_trough,
                    0.02);
    }
    dp_scene_destroy(scene);
}

static double ripples(double x, __attribute__((unused)) double y) {
    return 0.05 * sin(1.5 * M_PI * x);
}
static double off_outer_inflections(d3 p) {
    return fabs(p.x) - 2.0 / 3;
}

// Both lie on inflections: contours where the surface leans most away from the eye, highlights where most towards it.
TEST(suggestive_contours_and_highlights_share_the_inflections) {
    dp_scene *scene = scene_of(height_field(ripples, 95));
    for (int back = 0; back < 2; back++) {
        const char *settings = back ? "view=220,0 ortho=on threshold=1" EXACT : "view=40,0 ortho=on threshold=1" EXACT;
        assert_line(draw_scene(scene, "lines=suggestive-contour %s", settings), DP_LINE_SUGGESTIVE_CONTOUR, 2, x_of,
                    0.01);
        assert_line(draw_scene(scene, "lines=suggestive-highlight %s", settings), DP_LINE_SUGGESTIVE_HIGHLIGHT, 4,
                    off_outer_inflections, 0.01);
    }
    dp_scene_destroy(scene);
}

TEST(a_convex_shape_has_no_suggestive_contour_or_valley) {
    for (int i = 0; i < 2; i++) {
        dp_drawing drawing = drawn(i ? sphere(1, 24) : superellipsoid((d3){1, 0.7, 0.4}, 2, 32),
                                   "lines=suggestive-contour,suggestive-highlight,valley,parabolic threshold=0" EXACT);
        assert_int_equal(drawing.stroke_count, 0);
        dp_drawing_free(&drawing);
    }
}

// Where the view lies in the plane of the axis and the normal.
TEST(a_principal_highlight_runs_down_a_cylinder_in_white) {
    dp_drawing drawing =
        drawn(cylinder(0.3, 2, 63, 20, false), "lines=principal-highlight up=z view=0,25 threshold=1" EXACT);
    require(drawing.stroke_count == 2, "%zu strokes", drawing.stroke_count); // the second is inside, at the top
    assert_near(worst_over(&drawing, ANY_LINE, x_of), 0, 0.003);
    for (int z = -9; z <= 9; z++)
        assert_near(nearest_in_world(&drawing, ANY_LINE, (d3){0, -0.3, z / 10.0}).distance, 0, 0.005);
    assert_true(drawing.strokes->color[1] == 255 && drawing.ground[1] < 220);
    dp_drawing_free(&drawing);
}

// Lines fixed on the surface

TEST(the_ridge_of_an_ellipsoid_is_its_widest_section) {
    dp_scene *scene = scene_of(superellipsoid((d3){1, 0.7, 0.35}, 2, 63));
    double perimeter = M_PI * (3 * 1.7 - sqrt(3.7 * 3.1)); // Ramanujan
    EACH_PROJECTION(projection) {
        assert_line(draw_scene(scene, "lines=ridge threshold=4 hidden=dashed %s" EXACT, *projection), DP_LINE_RIDGE,
                    perimeter, z_of, 0.005);
    }
    dp_scene_destroy(scene);
}

static double off_core(d3 p) {
    return hypot(p.x, p.y) - 1;
}

TEST(a_torus_has_two_parabolic_circles) {
    assert_line(drawn(torus(1, 0.4, 128, 62), "lines=parabolic hidden=dashed" EXACT), DP_LINE_PARABOLIC, 4 * M_PI,
                off_core, 0.003);
    assert_line(drawn(torus(1, 0.4, 128, 62), "lines=parabolic view=front"), DP_LINE_PARABOLIC, 2 * M_PI, off_core,
                0.005);
}

// It runs across the mesh's edges, along x = 0.1 + 0.2 y.
static double off_step(d3 p) {
    return (p.x - 0.1 - 0.2 * p.y) / sqrt(1.04);
}
static double step(double x, double y) {
    return 0.04 * tanh(off_step((d3){x, y, 0}) / 0.04);
}

TEST(demarcating_curves_and_relief_edges_lie_on_a_step) {
    dp_scene *scene = scene_of(height_field(step, 160));
    for (int i = 0; i < 4; i++) {
        dp_line_type type = i % 2 ? DP_LINE_RELIEF : DP_LINE_DEMARCATING;
        dp_drawing drawing = draw_scene(scene, "lines=%s view=%s %s", dp_line_type_name(type), i < 2 ? "10,15" : "back",
                                        i < 2 ? "smooth=0.003" : "smooth=0.003 raw=on");
        assert_line(drawing, type, 2 * sqrt(1.04), off_step, 0.008);
    }
    dp_scene_destroy(scene);
}

// Lines of the headlight's shading

static double shallow_step(double x, __attribute__((unused)) double y) {
    return 0.04 * tanh(x / 0.2);
}

// Canny's edges in the picture from the front: where the shading changes fastest across the page.
static double off_canny_edges(d3 p) {
    double edge = 0, steepest = 0, before = 0;
    for (int i = 0; i < 1000; i++) {
        double x = i * 0.0005, shade = 1 / hypot(1, 0.2 / pow(cosh(x / 0.2), 2));
        if (i > 0 && shade - before > steepest) steepest = shade - before, edge = x;
        before = shade;
    }
    return fabs(p.x) - edge;
}

TEST(pels_and_laplacian_lines_are_the_canny_edges_of_a_shallow_step) {
    enum { CELLS = 100 };
    dp_scene *scene = scene_of(height_field(shallow_step, CELLS));
    for (int i = 0; i < 2; i++) {
        dp_line_type type = i ? DP_LINE_LAPLACIAN : DP_LINE_PEL;
        assert_line(draw_scene(scene, "lines=%s view=front ortho=on threshold=0.1" EXACT, dp_line_type_name(type)),
                    type, 4, off_canny_edges, 2.0 / CELLS);
    }
    dp_scene_destroy(scene);
}

static double off_quarters(d3 p) {
    return fmod(4 * p.z, 1) - 0.5;
}

TEST(isophotes_of_a_sphere_are_circles_of_equal_shading) {
    double length = 0;
    for (int i = 0; i < 4; i++) length += 2 * M_PI * sqrt(1 - pow((i + 0.5) / 4, 2));
    assert_line(drawn(sphere(1, 48), "lines=isophote isophotes=4 view=front ortho=on"), DP_LINE_ISOPHOTE, length,
                off_quarters, 0.02);
}

// Thresholds

// The wave's greatest curvature is 0.1 pi^2, which the diagonal makes 2.8.
TEST(each_family_has_its_own_threshold_without_dimension) {
    for (int power = -3; power <= 3; power += 3) {
        shape s = height_field(wave, 63);
        for (size_t i = 0; i < 3 * s.vertex_count; i++) s.positions[i] *= pow(10, power);
        dp_drawing drawing = drawn(s, "lines=ridge,valley view=front threshold=ridge=2.7,valley=2.9" EXACT);
        assert_near(world_length(&drawing, DP_LINE_RIDGE) / pow(10, power), 2, 0.1);
        assert_int_equal(count_strokes(&drawing, DP_LINE_VALLEY), 0);
        dp_drawing_free(&drawing);
    }
}

TEST(a_mix_holds_each_family_as_it_is_alone) {
    dp_scene *scene = scene_of(height_field(bump, 60));
    char all[512] = "contour";
    for (dp_line_type type = DP_LINE_APPARENT_RIDGE; type < DP_LINE_TYPE_COUNT; type++)
        snprintf(all + strlen(all), sizeof all - strlen(all), ",%s", dp_line_type_name(type));
    dp_drawing mix = draw_scene(scene, "lines=%s threshold=0.001 view=35,30 raw=on smooth=0.005", all);
    for (dp_line_type type = DP_LINE_APPARENT_RIDGE; type < DP_LINE_TYPE_COUNT; type++) {
        dp_drawing alone = draw_scene(scene, "lines=contour,%s threshold=0.001 view=35,30 raw=on smooth=0.005",
                                      dp_line_type_name(type));
        require(page_length(&alone, type) > 0, "no %s", dp_line_type_name(type));
        assert_near(page_length(&mix, type), page_length(&alone, type), 0);
        dp_drawing_free(&alone);
    }
    dp_drawing_free(&mix);
    dp_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cube_from_a_corner_shows_nine_edges),
        cmocka_unit_test(the_contour_of_a_sphere_follows_the_eye),
        cmocka_unit_test(borders_and_materials_follow_their_edges),
        cmocka_unit_test(what_a_section_cuts_away_neither_draws_nor_hides),
        cmocka_unit_test(a_face_in_the_cutting_plane_is_kept),
        cmocka_unit_test(apparent_ridges_draw_the_edges_of_a_rounded_cube),
        cmocka_unit_test(apparent_ridges_alone_include_the_contour),
        cmocka_unit_test(lines_extend_the_contour_of_a_bump),
        cmocka_unit_test(a_suggestive_contour_ends_where_its_strength_meets_the_threshold),
        cmocka_unit_test(ridges_and_valleys_are_named_as_they_are_seen),
        cmocka_unit_test(suggestive_contours_and_highlights_share_the_inflections),
        cmocka_unit_test(a_convex_shape_has_no_suggestive_contour_or_valley),
        cmocka_unit_test(a_principal_highlight_runs_down_a_cylinder_in_white),
        cmocka_unit_test(the_ridge_of_an_ellipsoid_is_its_widest_section),
        cmocka_unit_test(a_torus_has_two_parabolic_circles),
        cmocka_unit_test(demarcating_curves_and_relief_edges_lie_on_a_step),
        cmocka_unit_test(pels_and_laplacian_lines_are_the_canny_edges_of_a_shallow_step),
        cmocka_unit_test(isophotes_of_a_sphere_are_circles_of_equal_shading),
        cmocka_unit_test(each_family_has_its_own_threshold_without_dimension),
        cmocka_unit_test(a_mix_holds_each_family_as_it_is_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
