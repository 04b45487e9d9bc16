// A spoilt mesh gives the clean mesh's drawing.
#include "meshes/ink.h"
#include "meshes/solids.h"
#include "unit.h"

#include <stdio.h>

static double waves(double x, double y) {
    return 0.25 * sin(4 * x + 1) * cos(3 * y);
}

enum { SUBJECTS = 6 };

static shape subject(int which) {
    switch (which) {
    case 0:
        return box((d3){2, 1.25, 1});
    case 1:
        return bracket();
    case 2:
        return cylinder(0.6, 2, 32, 1, true);
    case 3:
        return rounded_plate(0.08, 6);
    case 4:
        return lumpy_ball(24);
    default:
        return height_field(waves, 40);
    }
}

// Rounding may tip a faint line on a smooth surface over its threshold; an edge has no such excuse.
static double allowed_share(int which) {
    return which < 4 ? 0.001 : 0.06;
}

// Frees both scenes.
static void assert_same_views(dp_scene *clean, dp_scene *spoilt, double share, const char *name) {
    dp_model *models[2] = {dp_model_create(clean, NULL, NULL), dp_model_create(spoilt, NULL, NULL)};
    for (int view = 0; view < VIEW_COUNT; view++) {
        char label[100];
        snprintf(label, sizeof label, "%s, %s", name, VIEWS[view]);
        dp_options options = options_from(VIEWS[view]);
        options.hidden = view % 3 == 1 ? DP_HIDDEN_DASHED : DP_HIDDEN_NONE;
        dp_drawing a = draw_model(models[0], clean, &options), b = draw_model(models[1], spoilt, &options);
        assert_alike(&a, &b, share, label);
        dp_options_free(&options);
    }
    dp_model_destroy(models[0]), dp_model_destroy(models[1]);
    dp_scene_destroy(clean), dp_scene_destroy(spoilt);
}

static void assert_subject(int which, shape clean, dp_scene *spoilt) {
    char name[32];
    snprintf(name, sizeof name, "subject %d", which);
    assert_same_views(scene_of(clean), spoilt, allowed_share(which), name);
}

static void assert_harmless(spoiler *spoil) {
    uint64_t seed = 1;
    for (int which = 0; which < SUBJECTS; which++)
        assert_subject(which, subject(which), scene_of(spoil(subject(which), &seed)));
}

#define HARMLESS(spoil)                                                                                                \
    TEST(spoil##_is_harmless) {                                                                                        \
        assert_harmless(spoil);                                                                                        \
    }
HARMLESS(shuffled)
HARMLESS(unwelded)
HARMLESS(cracked)
HARMLESS(inside_out)
HARMLESS(mixed_winding)
HARMLESS(duplicated)
HARMLESS(two_sided)
HARMLESS(with_slivers)
HARMLESS(with_unused)

TEST(faults_together_are_harmless) {
    static spoiler *const SPOILERS[] = {shuffled,   unwelded,  inside_out,  mixed_winding,
                                        duplicated, two_sided, with_slivers};
    for (uint64_t round = 0; round < 2 * SUBJECTS; round++) {
        uint64_t seed = round;
        int which = (int)round % SUBJECTS;
        shape s = subject(which);
        for (size_t i = 0; i < DP_COUNT_OF(SPOILERS); i++)
            if (random_between(&seed, 0, 1) < 0.5) s = SPOILERS[i](s, &seed);
        assert_subject(which, subject(which), scene_of(with_unused(s, &seed)));
    }
}

static const dp_transform MIRROR = {.x = {-1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}};

// Mirroring a box leaves its faces where they were, turned inwards and split along their other diagonals.
TEST(back_faces_may_be_split_the_other_way) {
    d3 size = {2, 1.25, 1};
    shape other = {0}, first = box(size);
    for (const uint32_t *t = first.triangles; t < first.triangles + 36; t += 6)
        push_quad(&other, vertex_of(&first, t[1]), vertex_of(&first, t[0]), vertex_of(&first, t[5]),
                  vertex_of(&first, t[2]));
    assert_same_views(scene_of(box(size)), scene_of(joined(first, other)), 0.001, "box");

    shape sheet = {0}, both = {0};
    d3 a = {-1, -1, 0}, b = {1, -1, 0.5}, c = {1, 1, 1}, d = {-1, 1, 0.5};
    push_quad(&sheet, a, b, c, d), push_quad(&both, a, b, c, d), push_quad(&both, d, c, b, a);
    assert_same_views(scene_of(sheet), scene_of(both), 0.001, "sheet");
}

TEST(instances_may_be_mirrored_and_stretched) {
    dp_transform stretch = {.x = {-1.5, 0.2, 0}, .y = {0, 0.8, 0}, .z = {0.1, 0, 1}, .origin = {3, 2, 1}};
    for (int which = 0; which < SUBJECTS; which++) {
        assert_subject(which, transformed(subject(which), MIRROR), scene_of_instances(subject(which), &MIRROR, 1));
        assert_subject(which, transformed(subject(which), stretch), scene_of_instances(subject(which), &stretch, 1));
    }
}

TEST(an_object_placed_twice_is_drawn_once) {
    dp_transform twice[2] = {dp_transform_identity(), dp_transform_identity()};
    for (int which = 0; which < SUBJECTS; which++)
        assert_subject(which, subject(which), scene_of_instances(subject(which), twice, 2));
}

static dp_transform resizing(double scale, d3 origin) {
    return (dp_transform){{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}, origin};
}

TEST(size_and_place_do_not_matter) {
    const dp_transform moves[] = {resizing(1e-6, (d3){0}), resizing(1e3, (d3){0}),
                                  resizing(3, (d3){4512345.678, 312.5, -6123456.789})};
    for (int which = 0; which < SUBJECTS; which++)
        for (size_t i = 0; i < DP_COUNT_OF(moves); i++) {
            assert_subject(which, subject(which), scene_of(transformed(subject(which), moves[i])));
            assert_subject(which, subject(which), scene_of_instances(subject(which), moves + i, 1));
        }
}

TEST(a_zero_area_face_far_away_costs_no_precision) {
    for (int which = 0; which < SUBJECTS; which++) {
        shape far = transformed(subject(which), resizing(1, (d3){4512345.678, 312.5, -6123456.789}));
        push_triangle(&far, (d3){0, 0, 0}, (d3){0, 0, 0}, (d3){1, 0, 0});
        assert_subject(which, subject(which), scene_of(far));
    }
}

// Patches of the square from -1 to 1, each on a grid of its own, so that their vertices lie on each other's edges.
static shape patch(int quadrant, double noise, uint64_t *seed) {
    shape s = {0};
    int cells = 1 + 2 * quadrant;
    for (int i = 0; i < cells * cells; i++) {
        d3 corners[4];
        for (int k = 0; k < 4; k++) {
            int column = i % cells + (k == 1 || k == 2), row = i / cells + (k >= 2), lower = quadrant / 2;
            uint64_t at = *seed + 977 * (uint64_t)(column + 31 * row + 1009 * quadrant);
            random_between(&at, 0, 1);
            corners[k] = (d3){(double)column / cells - quadrant % 2, (double)row / cells - lower,
                              random_between(&at, -noise, noise)};
        }
        push_quad(&s, corners[0], corners[1], corners[2], corners[3]);
    }
    return s;
}

static void assert_plain_square(dp_scene *scene, dp_transform place) {
    for (int view = 0; view < VIEW_COUNT; view++) {
        dp_drawing drawing = draw_scene(scene, "%s hidden=dashed", VIEWS[view]);
        ink expected = {0}, hidden = ink_of(&drawing, false);
        require(ink_length(&hidden) < 2, "%s: %.1f px are dashed", VIEWS[view], ink_length(&hidden));
        static const d3 CORNERS[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
        for (int k = 0; k < 4; k++)
            add_edge(&expected, &drawing, dp_transform_point(&place, CORNERS[k]),
                     dp_transform_point(&place, CORNERS[(k + 1) % 4]), NULL, NULL);
        assert_inks(&drawing, &expected, 1, VIEWS[view]);
        ink_free(&hidden);
    }
    dp_scene_destroy(scene);
}

TEST(t_junctions_draw_no_line) {
    for (int round = 0; round < 8; round++) {
        uint64_t seed = round;
        dp_transform place = turning((d3){1, 2, 3}, round & 1 ? 40 : 0);
        shape whole = {0};
        for (int quadrant = 0; quadrant < 4; quadrant++)
            whole = joined(whole, transformed(patch(quadrant, round & 2 ? 1e-4 : 0, &seed), place));
        assert_plain_square(scene_of(round & 4 ? mixed_winding(whole, &seed) : whole), place);
    }
}

static shape some_triangles(shape s, size_t first, size_t count) {
    memmove(s.triangles, s.triangles + 3 * first, 3 * count * sizeof *s.triangles);
    s.triangle_count = count;
    return s;
}

// Exporters cut large scans into objects of 65,535 vertices.
TEST(a_smooth_surface_cut_into_objects_has_no_seam) {
    shape whole = lumpy_ball(40);
    size_t third = whole.triangle_count / 3;
    dp_scene *pieces = dp_scene_create(NULL), *scene = scene_of(whole);
    for (size_t i = 0; i < 3; i++) add_shape(pieces, "piece", some_triangles(lumpy_ball(40), i * third, third));
    for (int view = 0; view < VIEW_COUNT; view++) {
        dp_drawing a = draw_scene(scene, "%s style=technical", VIEWS[view]);
        dp_drawing b = draw_scene(pieces, "%s style=technical", VIEWS[view]);
        assert_alike(&a, &b, 0.03, VIEWS[view]);
    }
    dp_scene_destroy(scene), dp_scene_destroy(pieces);
}

TEST(panels_and_labels_that_are_objects_keep_their_borders) {
    uint64_t seed = 0;
    dp_scene *scene = scene_of(patch(0, 0, &seed));
    add_shape(scene, "panel", patch(1, 0, &seed));
    add_shape(scene, "label", transformed(patch(0, 0, &seed), resizing(0.5, (d3){0.25, 0.25, 0})));
    dp_drawing d = draw_scene(scene, "view=20,30");
    assert_near(world_length(&d, ANY_LINE), 6 + 1 + 2, 0.02);
    dp_drawing_free(&d), dp_scene_destroy(scene);
}

// Every face of the box is cut into strips, in a number of its own.
TEST(t_junctions_along_edges_draw_each_edge_once) {
    d3 size = {2, 1.25, 1};
    shape strips = {0}, whole = box(size);
    for (size_t face = 0; face < 6; face++) {
        const uint32_t *t = whole.triangles + 6 * face;
        d3 a = vertex_of(&whole, t[0]), b = vertex_of(&whole, t[1]), c = vertex_of(&whole, t[2]),
           d = vertex_of(&whole, t[5]);
        for (size_t i = 0, count = face + 1; i < count; i++) {
            double from = (double)i / (double)count, to = (double)(i + 1) / (double)count;
            push_quad(&strips, d3_lerp(a, b, from), d3_lerp(a, b, to), d3_lerp(d, c, to), d3_lerp(d, c, from));
        }
    }
    assert_same_views(scene_of(whole), scene_of(strips), 0.001, "box");
}

// CAD translators round each face's vertices on their own, to a grid much coarser than six digits.
TEST(cracks_between_faces_are_closed) {
    uint64_t seed = 1;
    shape s = unwelded(cylinder(1, 2, 24, 1, true), &seed);
    for (size_t v = 0; v < s.vertex_count; v++)
        d3_store(s.positions + 3 * v, d3_add(vertex_of(&s, v), random_point(&seed, 1e-4)));
    dp_scene *scene = scene_of(s);
    dp_drawing d = draw_scene(scene, "view=30,20 hidden=dashed raw=on");
    assert_int_equal(count_strokes(&d, DP_LINE_BORDER), 0);
    dp_drawing_free(&d);
    assert_same_views(scene_of(cylinder(1, 2, 24, 1, true)), scene, 0.03, "cylinder");
}

static double nearly_flat(double x, double y) {
    return 2e-4 * sin(917 * x + 1311 * y * y);
}

TEST(nearly_coplanar_faces_draw_no_line) {
    for (int cells = 2; cells < 100; cells *= 3)
        assert_plain_square(scene_of(height_field(nearly_flat, cells)), dp_transform_identity());
}

// Exporters close T-junctions with needles, whose normals rounding then turns anywhere.
TEST(needles_on_a_flat_face_draw_no_line) {
    uint64_t seed = 3;
    for (int round = 0; round < 8; round++) {
        d3 a = {-1, -1, 0}, b = {1, -1, 0}, c = {1, 1, 0}, d = {-1, 1, 0};
        d3 middle = {0.2, 0.2 + random_between(&seed, -1e-5, 1e-5), random_between(&seed, -1e-5, 1e-5)};
        shape s = {0};
        push_triangle(&s, a, b, c), push_triangle(&s, a, c, middle);
        push_triangle(&s, a, middle, d), push_triangle(&s, middle, c, d);
        assert_plain_square(scene_of(s), dp_transform_identity());
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shuffled_is_harmless),
        cmocka_unit_test(unwelded_is_harmless),
        cmocka_unit_test(cracked_is_harmless),
        cmocka_unit_test(inside_out_is_harmless),
        cmocka_unit_test(mixed_winding_is_harmless),
        cmocka_unit_test(duplicated_is_harmless),
        cmocka_unit_test(two_sided_is_harmless),
        cmocka_unit_test(with_slivers_is_harmless),
        cmocka_unit_test(with_unused_is_harmless),
        cmocka_unit_test(faults_together_are_harmless),
        cmocka_unit_test(back_faces_may_be_split_the_other_way),
        cmocka_unit_test(instances_may_be_mirrored_and_stretched),
        cmocka_unit_test(an_object_placed_twice_is_drawn_once),
        cmocka_unit_test(size_and_place_do_not_matter),
        cmocka_unit_test(a_zero_area_face_far_away_costs_no_precision),
        cmocka_unit_test(t_junctions_draw_no_line),
        cmocka_unit_test(a_smooth_surface_cut_into_objects_has_no_seam),
        cmocka_unit_test(panels_and_labels_that_are_objects_keep_their_borders),
        cmocka_unit_test(t_junctions_along_edges_draw_each_edge_once),
        cmocka_unit_test(cracks_between_faces_are_closed),
        cmocka_unit_test(nearly_coplanar_faces_draw_no_line),
        cmocka_unit_test(needles_on_a_flat_face_draw_no_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
