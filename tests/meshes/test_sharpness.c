// Which edges are sharp: all of a machined part's, none of a round face's, and what the file says.
#include "meshes/ink.h"
#include "meshes/solids.h"
#include "unit.h"

#include <stdio.h>
#include <unistd.h>

// Every crease counts, seen or not. Frees the scene.
static void assert_creases(dp_scene *scene, double expected, const char *label, double number) {
    dp_drawing all = draw_scene(scene, "view=23,17 lines=crease hidden=dashed raw=on");
    double length = world_length(&all, DP_LINE_CREASE);
    dp_drawing_free(&all), dp_scene_destroy(scene);
    require(fabs(length - expected) <= 0.003 * expected, "%s %g: creases are %g long, not %g", label, number, length,
            expected);
}

static double perimeter_of(const v2 *profile, size_t count) {
    double length = 0;
    for (size_t i = 0; i < count; i++) length += v2_distance(profile[i], profile[(i + 1) % count]);
    return length;
}

static double polygon_perimeter(int sides, double radius) {
    return 2 * sides * radius * sin(M_PI / sides);
}

TEST(a_prism_has_edges_and_a_cylinder_only_rims) {
    static const int SIDES[] = {3, 4, 6, 8, 12, 16, 24, 50, 200};
    for (size_t i = 0; i < DP_COUNT_OF(SIDES); i++)
        assert_creases(scene_of(cylinder(1, 3, SIDES[i], 1 + (int)i % 3, true)),
                       2 * polygon_perimeter(SIDES[i], 1) + (SIDES[i] < 12 ? 3 * SIDES[i] : 0), "sides", SIDES[i]);
}

TEST(a_shallow_ridge_between_wide_faces_is_an_edge) {
    for (int degrees = 5; degrees < 45; degrees += 5) {
        const v2 gable[] = {{-1, -1}, {1, -1}, {1, 1}, {0, 1 + (float)tan(dp_radians(degrees) / 2)}, {-1, 1}};
        assert_creases(scene_of(extruded(gable, 5, 1)), 2 * perimeter_of(gable, 5) + 5, "degrees", degrees);
    }
}

TEST(a_chamfer_has_two_edges) {
    for (int degrees = 10; degrees <= 45; degrees += 5) {
        const v2 profile[] = {{-1, -1}, {1, -1}, {1, 1 - 0.1f * (float)tan(dp_radians(degrees))}, {0.9f, 1}, {-1, 1}};
        assert_creases(scene_of(extruded(profile, 5, 1)), 2 * perimeter_of(profile, 5) + 5, "degrees", degrees);
    }
}

// The taper bends by 14 degrees, and the facets around it by 22.
TEST(a_taper_is_an_edge_though_facets_bend_more) {
    static const v2 SHAFT[] = {{0, -2}, {1, -2}, {1, 0}, {0.75f, 1}, {0.75f, 2}, {0, 2}};
    assert_creases(scene_of(revolved(SHAFT, DP_COUNT_OF(SHAFT), 16)), polygon_perimeter(16, 3.5), "sides", 16);
}

TEST(uneven_and_skewed_facets_are_no_edges) {
    for (uint64_t round = 0; round < 12; round++) {
        enum { SIDES = 36 };
        uint64_t seed = round;
        shape s = cylinder(1, 3, SIDES, 1, true);
        double turns[SIDES], skew = round % 3 == 2 ? 0.1 : 0, rims = 0;
        for (int i = 0; i < SIDES; i++) turns[i] = 2 * M_PI * (i + random_between(&seed, -0.3, 0.3)) / SIDES;
        for (int i = 0; i < 2 * SIDES; i++) {
            double turn = turns[i % SIDES] + (i < SIDES ? 0 : skew);
            s.positions[3 * i] = cos(turn), s.positions[3 * i + 1] = sin(turn);
            rims += 2 * fabs(sin((turns[(i + 1) % SIDES] - turns[i % SIDES]) / 2));
        }
        assert_creases(scene_of(s), rims, "round", (double)round);
    }
}

TEST(a_fillet_has_two_light_borders_and_no_facet_lines) {
    for (int steps = 3; steps <= 32; steps += steps / 2) {
        dp_scene *scene = scene_of(rounded_plate(0.1, steps));
        dp_drawing d = draw_scene(scene, "view=top ortho-height=2.16");
        assert_int_equal(d.stroke_count, 3);
        for (int side = -1; side <= 1; side += 2) {
            nearest border = nearest_on_page(&d, DP_LINE_CREASE, 960 + side * 450, 540);
            assert_near(border.distance, 0, 0.1);
            assert_true(border.stroke && border.stroke->width[border.point] < 0.8f);
        }
        dp_drawing_free(&d);
        assert_creases(scene, 2 * (5.6 + polygon_perimeter(4 * steps, 0.1)) + 8 * 0.8, "steps", steps);
    }
}

// A bent limb, whose quads are not flat.
static shape limb(int sides) {
    uint64_t seed = sides;
    shape s = torus(1, 0.15, 14, sides);
    for (size_t v = 0; v < s.vertex_count; v++)
        d3_store(s.positions + 3 * v, d3_add(vertex_of(&s, v), random_point(&seed, 0.008)));
    return s;
}

TEST(coarse_round_things_are_no_wireframes) {
    for (int cells = 3; cells <= 6; cells++) assert_creases(scene_of(sphere(1, cells)), 0, "sphere", cells);
    assert_creases(scene_of(torus(1, 0.4, 16, 12)), 0, "torus", 12);
    for (int sides = 5; sides <= 8; sides++) assert_creases(scene_of(limb(sides)), 0, "limb", sides);
}

TEST(a_coarse_figure_keeps_the_fold_of_its_neck) {
    static const v2 FIGURE[] = {{0, -2},        {0.5f, -1.87f}, {0.87f, -1.5f}, {1, -1},
                                {0.87f, -0.5f}, {0.5f, -0.13f}, {0.68f, 0.1f},  {0.72f, 0.4f},
                                {0.6f, 0.72f},  {0.33f, 0.95f}, {0, 1}};
    shape s = revolved(FIGURE, DP_COUNT_OF(FIGURE), 10);
    for (size_t v = 0; v < s.vertex_count; v++) { // twisted, so that no quad is flat
        dp_transform twist = turning((d3){0, 1, 0}, 12 * s.positions[3 * v + 1]);
        d3_store(s.positions + 3 * v, dp_transform_point(&twist, vertex_of(&s, v)));
    }
    assert_creases(scene_of(s), polygon_perimeter(10, 0.5), "sides", 10);
}

TEST(each_part_is_judged_by_itself) {
    assert_creases(scene_of(joined(limb(6), cylinder(0.5, 1, 6, 1, true))), 12, "sides", 6);
}

// Afterwards every triangle has a coplanar neighbour, as on a machined part.
TEST(cutting_triangles_into_four_changes_no_crease) {
    assert_creases(scene_of(subdivided(limb(6))), 0, "limb", 6);
    assert_creases(scene_of(subdivided(subdivided(lumpy_ball(30)))), 0, "ball", 30);
    static const v2 SHAFT[] = {{0, -2}, {1, -2}, {1, 0}, {0.75f, 1}, {0.75f, 2}, {0, 2}};
    assert_creases(scene_of(subdivided(revolved(SHAFT, 6, 16))), polygon_perimeter(16, 3.5), "shaft", 16);
}

static double rough_relief(double x, double y) {
    double fade = fmax(0, 1 - (x * x + y * y) / 0.5);
    return fade * (0.1 * sin(9 * x) * sin(7 * y) + 0.002 * sin(917 * x * x + 1311 * y * y + 571 * x * y));
}

// Most of the plaque is flat, but its noise is not a machinist's work.
TEST(a_rough_relief_on_a_flat_plaque_has_ridges_and_no_creases) {
    dp_scene *scene = scene_of(height_field(rough_relief, 200));
    dp_drawing d = draw_scene(scene, "view=20,30");
    assert_int_equal(count_strokes(&d, DP_LINE_CREASE), 0);
    assert_true(page_length(&d, DP_LINE_APPARENT_RIDGE) > 300);
    dp_drawing_free(&d), dp_scene_destroy(scene);
}

typedef enum marking { UNMARKED, FLAT_NORMALS, ROUND_NORMALS, NO_GROUPS, ONE_GROUP, TWO_GROUPS, ALL_SMOOTH } marking;

// An OBJ file of a capped prism of radius 1 and height 3, whose sides are marked in one of these ways.
static dp_scene *marked_prism(int sides, marking how) {
    char path[] = "/tmp/drypoint-XXXXXX.obj";
    FILE *file = fdopen(mkstemps(path, 4), "w");
    require(file, "cannot write %s", path);
    for (int i = 0; i < sides; i++) {
        double turn = 2 * M_PI * i / sides, facing = turn + (how == FLAT_NORMALS ? M_PI / sides : 0);
        fprintf(file, "v %.9f %.9f 0\nv %.9f %.9f 3\n", cos(turn), sin(turn), cos(turn), sin(turn));
        fprintf(file, "vn %.9f %.9f 0\n", cos(facing), sin(facing));
    }
    bool normals = how == FLAT_NORMALS || how == ROUND_NORMALS;
    fprintf(file, "vn 0 0 -1\nvn 0 0 1\n");
    for (int i = 0; i < sides; i++) {
        int next = (i + 1) % sides, far = how == ROUND_NORMALS ? next : i;
        if (how >= NO_GROUPS) fprintf(file, "s %d\n", how == TWO_GROUPS ? 1 + 2 * i / sides : how != NO_GROUPS);
        if (normals)
            fprintf(file, "f %d//%d %d//%d %d//%d %d//%d\n", 2 * i + 1, i + 1, 2 * next + 1, far + 1, 2 * next + 2,
                    far + 1, 2 * i + 2, i + 1);
        else
            fprintf(file, "f %d %d %d %d\n", 2 * i + 1, 2 * next + 1, 2 * next + 2, 2 * i + 2);
    }
    for (int top = 0; top < 2; top++) {
        fprintf(file, how >= NO_GROUPS && how != ALL_SMOOTH ? "s off\nf" : "f");
        for (int i = 0; i < sides; i++) {
            fprintf(file, " %d", top ? 2 * i + 2 : 2 * (sides - i) - 1);
            if (normals) fprintf(file, "//%d", sides + 1 + top);
        }
        fprintf(file, "\n");
    }
    fclose(file);
    dp_error error;
    dp_scene *scene = dp_scene_create(NULL);
    bool loaded = dp_scene_load(scene, path, NULL, &error);
    unlink(path);
    require(loaded, "%s", error.message);
    return scene;
}

TEST(normals_and_smoothing_groups_make_an_octagon_round) {
    static const int SHARP_SIDES[] = {
        [UNMARKED] = 8, [FLAT_NORMALS] = 8, [NO_GROUPS] = 8, [TWO_GROUPS] = 2, [ALL_SMOOTH] = 8};
    for (marking how = UNMARKED; how <= ALL_SMOOTH; how++)
        assert_creases(marked_prism(8, how), 2 * polygon_perimeter(8, 1) + 3 * SHARP_SIDES[how], "marking", how);
}

// Flat shading is what exporters write when they know nothing, so it does not make facets sharp.
TEST(only_a_file_that_tells_edges_apart_can_make_a_facet_sharp) {
    for (marking how = UNMARKED; how <= TWO_GROUPS; how++)
        assert_creases(marked_prism(20, how), 2 * polygon_perimeter(20, 1) + (how == TWO_GROUPS ? 6 : 0), "marking",
                       how);
}

TEST(a_given_angle_overrules_everything) {
    dp_scene *scene = marked_prism(20, ROUND_NORMALS);
    dp_drawing d = draw_scene(scene, "view=23,17 lines=crease hidden=dashed raw=on crease-angle=15");
    assert_near(world_length(&d, DP_LINE_CREASE), 2 * polygon_perimeter(20, 1) + 60, 0.1);
    dp_drawing_free(&d), dp_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prism_has_edges_and_a_cylinder_only_rims),
        cmocka_unit_test(a_shallow_ridge_between_wide_faces_is_an_edge),
        cmocka_unit_test(a_chamfer_has_two_edges),
        cmocka_unit_test(a_taper_is_an_edge_though_facets_bend_more),
        cmocka_unit_test(uneven_and_skewed_facets_are_no_edges),
        cmocka_unit_test(a_fillet_has_two_light_borders_and_no_facet_lines),
        cmocka_unit_test(coarse_round_things_are_no_wireframes),
        cmocka_unit_test(a_coarse_figure_keeps_the_fold_of_its_neck),
        cmocka_unit_test(each_part_is_judged_by_itself),
        cmocka_unit_test(cutting_triangles_into_four_changes_no_crease),
        cmocka_unit_test(a_rough_relief_on_a_flat_plaque_has_ridges_and_no_creases),
        cmocka_unit_test(normals_and_smoothing_groups_make_an_octagon_round),
        cmocka_unit_test(only_a_file_that_tells_edges_apart_can_make_a_facet_sharp),
        cmocka_unit_test(a_given_angle_overrules_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
