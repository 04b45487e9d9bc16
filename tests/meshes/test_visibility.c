// What is seen of boxes and sheets, against plain double-precision rays.
#include "meshes/ink.h"
#include "meshes/solids.h"
#include "unit.h"

typedef struct block {
    d3 low, high;
} block;

typedef struct blocks {
    DP_ARRAY(block) list;
    bool seen; // which points `is_wanted` takes
} blocks;

static void push_block(blocks *b, d3 low, d3 size) {
    require(dp_array_push(&b->list, (block){low, d3_add(low, size)}), "out of memory");
}

// Whether a ray crosses the block's surface. Grazing a face does not count, and nor does starting on one.
static bool is_blocked_by(const block *b, d3 origin, d3 direction, double far) {
    const double margin = 1e-9, start = 1e-5;
    double low[3], high[3], from[3], along[3], enter = -INFINITY, leave = INFINITY;
    d3_store(low, b->low), d3_store(high, b->high), d3_store(from, origin), d3_store(along, direction);
    for (int k = 0; k < 3; k++) {
        double first = (low[k] + margin - from[k]) / along[k], second = (high[k] - margin - from[k]) / along[k];
        enter = fmax(enter, fmin(first, second)), leave = fmin(leave, fmax(first, second));
    }
    return enter < leave && ((enter > start && enter < far) || (leave > start && leave < far));
}

static bool is_wanted(const void *context, const dp_camera *camera, d3 point) {
    const blocks *b = context;
    d3 eye = d3_load(camera->eye), back = d3_unit(d3_sub(eye, d3_load(camera->target)));
    d3 direction = camera->ortho_height > 0 ? back : d3_unit(d3_sub(eye, point));
    double far = d3_dot(d3_sub(eye, point), back) / d3_dot(direction, back);
    for (size_t i = 0; i < b->list.count; i++)
        if (is_blocked_by(b->list.items + i, point, direction, far)) return !b->seen;
    return b->seen;
}

static d3 corner_of(const block *b, int corner) {
    return (d3){corner & 1 ? b->high.x : b->low.x, corner & 2 ? b->high.y : b->low.y,
                corner & 4 ? b->high.z : b->low.z};
}

static ink edges_of(blocks *b, const dp_drawing *page, bool seen) {
    ink edges = {0};
    b->seen = seen;
    for (const block *at = b->list.items; at < b->list.items + b->list.count; at++)
        for (int corner = 0; corner < 8; corner++)
            for (int axis = 1; axis < 8; axis *= 2)
                if (!(corner & axis))
                    add_edge(&edges, page, corner_of(at, corner), corner_of(at, corner | axis), is_wanted, b);
    return edges;
}

static shape shape_of(const block *b) {
    return moved(box(d3_sub(b->high, b->low)), d3_lerp(b->low, b->high, 0.5));
}

static dp_scene *scene_of_blocks(const blocks *b, bool one_mesh) {
    dp_scene *scene = dp_scene_create(NULL);
    shape all = {0};
    for (size_t i = 0; i < b->list.count; i++)
        if (one_mesh)
            all = joined(all, shape_of(b->list.items + i));
        else
            add_shape(scene, "block", shape_of(b->list.items + i));
    if (one_mesh) add_shape(scene, "blocks", all);
    return scene;
}

// Dashes are every hidden edge that visible ink does not cover or crowd.
static void assert_dashes(const dp_drawing *drawing, const ink *hidden, double slack, const char *label) {
    ink dashed = ink_of(drawing, false), solid = ink_of(drawing, true);
    ink all = ink_of(drawing, false);
    for (size_t i = 0; i < drawing->stroke_count; i++)
        require((drawing->strokes[i].dash < 1) == !drawing->strokes[i].visible, "%s: stroke %zu", label, i);
    ink_add(&all, &solid);
    double stray = ink_apart(&dashed, hidden, 2), missing = ink_apart(hidden, &all, 5), doubled = ink_doubled(&all);
    require(stray <= slack && missing <= slack && doubled <= slack + 0.02 * ink_length(&all),
            "%s: of %.0f px of dashes, %.1f are missing, %.1f stray and %.1f doubled", label, ink_length(&dashed),
            missing, stray, doubled);
    ink_free(&dashed), ink_free(&solid), ink_free(&all);
}

// Frees the blocks.
static void assert_blocks(blocks *b, const char *const *views, size_t view_count, double slack) {
    dp_scene *scenes[2] = {scene_of_blocks(b, false), scene_of_blocks(b, true)};
    for (size_t view = 0; view < view_count; view++) {
        ink seen = {0}, hidden = {0};
        for (int round = 0; round < 3; round++) {
            bool dashed = round == 2;
            const dp_scene *scene = scenes[dashed ? view % 2 : (size_t)round];
            dp_drawing drawing = draw_scene(scene, "%s %s", views[view], dashed ? "hidden=dashed style=technical" : "");
            if (round == 0) seen = edges_of(b, &drawing, true), hidden = edges_of(b, &drawing, false);
            if (dashed) assert_dashes(&drawing, &hidden, 2 * slack, views[view]);
            ink expected = {0};
            ink_add(&expected, &seen);
            assert_inks(&drawing, &expected, slack, views[view]);
        }
        ink_free(&seen), ink_free(&hidden);
    }
    dp_scene_destroy(scenes[0]), dp_scene_destroy(scenes[1]);
    dp_array_free(&b->list);
}

TEST(a_box_shows_its_visible_edges) {
    blocks b = {0};
    push_block(&b, (d3){0, 0, 0}, (d3){2, 1.25, 1});
    assert_blocks(&b, VIEWS, VIEW_COUNT, 0.5);
}

TEST(coinciding_front_and_back_edges_are_inked_once) {
    dp_scene *scene = scene_of(box((d3){2, 1, 3}));
    for (int dashed = 0; dashed < 2; dashed++) {
        dp_drawing d = draw_scene(scene, "view=front ortho-height=2.16 hidden=%s", dashed ? "dashed" : "none");
        assert_near(page_length(&d, ANY_LINE), 6 * 500, 1);
        assert_int_equal(d.stroke_count, 1);
        assert_true(d.strokes[0].closed && d.strokes[0].visible);
        dp_drawing_free(&d);
    }
    dp_scene_destroy(scene);
}

TEST(a_cube_seen_from_a_corner_has_nine_solid_edges_and_three_dashed) {
    dp_scene *scene = scene_of(box((d3){1, 1, 1}));
    dp_drawing d = draw_scene(scene, "view=iso ortho-height=2.16 hidden=dashed");
    ink solid = ink_of(&d, true), dashed = ink_of(&d, false);
    double edge = 500 * sqrt(2.0 / 3);
    assert_near(ink_length(&solid), 9 * edge, 4);
    assert_near(ink_length(&dashed), 3 * edge, 6);
    ink_free(&solid), ink_free(&dashed), dp_drawing_free(&d), dp_scene_destroy(scene);
}

TEST(small_repeated_parts_keep_every_visible_span) {
    blocks b = {0};
    for (int x = 0; x < 8; x++)
        for (int y = 0; y < 3; y++)
            for (int z = 0; z < 3; z++) push_block(&b, (d3){x, y, z}, (d3){0.5, 0.625, 0.75});
    assert_blocks(&b, VIEWS, VIEW_COUNT, 40);
}

TEST(an_edge_behind_a_fence_shows_in_every_gap) {
    blocks b = {0};
    push_block(&b, (d3){-1, 1, -2}, (d3){62, 1, 1});
    for (int i = 0; i < 120; i++) push_block(&b, (d3){0.5 * i, 0, 0}, (d3){0.25, 3, 0.0625});
    const char *const views[] = {"view=front ortho=on", "view=10,5 ortho=on", "view=0,10"};
    assert_blocks(&b, views, DP_COUNT_OF(views), 20);
}

TEST(edges_may_line_up_with_an_occluder) {
    blocks b = {0};
    push_block(&b, (d3){0, 0, 0}, (d3){1, 1, 1});
    push_block(&b, (d3){0, 0, -2}, (d3){2, 1, 1});
    push_block(&b, (d3){1, 1, -4}, (d3){1, 1, 1});
    push_block(&b, (d3){-1, 0.5, 2}, (d3){1, 0.5, 1});
    push_block(&b, (d3){0.25, 0, -6}, (d3){0.5, 2, 1});
    assert_blocks(&b, VIEWS, VIEW_COUNT, 3);
}

TEST(parts_that_stand_on_each_other_show_where_they_meet) {
    blocks b = {0};
    push_block(&b, (d3){0, 0, 0}, (d3){4, 0.25, 3});
    push_block(&b, (d3){0.5, 0.25, 0.5}, (d3){1, 1, 1});
    push_block(&b, (d3){2.25, 0.25, 1}, (d3){1, 0.5, 1.5});
    push_block(&b, (d3){2.5, 0.75, 1.25}, (d3){0.5, 1, 0.5});
    const char *const views[] = {
        "view=30,20", "view=iso ortho=on", "view=20,4 ortho=on",  "view=200,75",
        "view=top",   "view=top ortho=on", "view=front ortho=on", "view=3,12 lines=contour,crease"};
    assert_blocks(&b, views, DP_COUNT_OF(views), 3);
}

TEST(solids_may_share_an_edge) {
    blocks b = {0};
    push_block(&b, (d3){0, 0, 0}, (d3){1, 1, 1});
    push_block(&b, (d3){1, 1, 0}, (d3){1, 1, 1});
    push_block(&b, (d3){2, 2, 1}, (d3){1, 1, 1});
    assert_blocks(&b, VIEWS, VIEW_COUNT, 3);
}

// Whether or not the fins are welded to the box's edge, they are the same shapes.
TEST(fins_may_share_an_edge) {
    for (int fins = 1; fins <= 3; fins++) {
        dp_scene *apart = scene_of(box((d3){2, 2, 2}));
        shape together = box((d3){2, 2, 2});
        for (int i = 0; i < 2 * fins; i++) {
            int number = i / 2;
            d3 out = {cos(0.9 * number - 0.7), sin(0.9 * number - 0.7), 0}, a = {1, 1, -1}, b = {1, 1, 1};
            shape fin = {0};
            push_quad(&fin, a, b, d3_add(b, out), d3_add(a, out));
            if (i % 2)
                together = joined(together, fin);
            else
                add_shape(apart, "fin", fin);
        }
        dp_scene *welded = scene_of(together);
        for (int view = 0; view < VIEW_COUNT; view++) {
            dp_drawing a = draw_scene(apart, "%s", VIEWS[view]), b = draw_scene(welded, "%s", VIEWS[view]);
            ink expected = ink_of(&a, true);
            assert_inks(&b, &expected, 3, VIEWS[view]);
            dp_drawing_free(&a);
        }
        dp_scene_destroy(apart), dp_scene_destroy(welded);
    }
}

TEST(a_camera_may_stand_inside) {
    blocks b = {0};
    push_block(&b, (d3){-4, 0, -6}, (d3){8, 3, 12});
    push_block(&b, (d3){-1, 0.125, -3}, (d3){2, 1, 1});
    push_block(&b, (d3){0.5, 0.25, -1}, (d3){0.25, 0.75, 6.5}); // runs past the eye
    const char *const views[] = {"eye=0,1.5,3 target=0,1,-6 fov=80", "eye=3.9,2.9,5.9 target=-1,0,-3 fov=120",
                                 "eye=0.49,1.01,2 target=0.6,0.9,-6 fov=60", "eye=0,0.5,-2.5 target=1,0.6,-3 fov=100",
                                 "eye=0,1.5,3 target=-1,0.8,-6 ortho-height=6"};
    assert_blocks(&b, views, DP_COUNT_OF(views), 6);
}

TEST(a_camera_may_come_very_close) {
    blocks b = {0};
    push_block(&b, (d3){-1, -1, -1}, (d3){1, 1, 1});
    const char *const views[] = {"eye=0.01,0.008,0.012 target=0,0,0", "eye=0.001,0.0008,0.0012 target=0,0,0",
                                 "eye=3,2,4 target=0,0,0 ortho-height=0.002", "eye=300,200,400 target=0,0,0 fov=0.1"};
    assert_blocks(&b, views, DP_COUNT_OF(views), 3);
}

TEST(a_lone_tetrahedron_shows_the_edges_of_its_front_faces) {
    static const d3 CORNERS[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    shape s = {0};
    for (int i = 0; i < 4; i++) push_triangle(&s, CORNERS[(i + 1) % 4], CORNERS[(i + 2) % 4], CORNERS[(i + 3) % 4]);
    dp_scene *scene = scene_of(s);
    for (int view = 0; view < VIEW_COUNT; view++) {
        dp_drawing d = draw_scene(scene, "%s", VIEWS[view]);
        d3 eye = d3_load(d.camera.eye);
        ink expected = {0};
        for (int i = 0; i < 4; i++) {
            d3 sight = d3_sub(eye, d.camera.ortho_height > 0 ? d3_load(d.camera.target) : CORNERS[(i + 1) % 4]);
            for (int k = 1; k < 4 && d3_dot(CORNERS[i], sight) < 0; k++) // face i looks away from corner i
                add_edge(&expected, &d, CORNERS[(i + k) % 4], CORNERS[(i + k % 3 + 1) % 4], NULL, NULL);
        }
        assert_inks(&d, &expected, 0.5, VIEWS[view]);
    }
    dp_scene_destroy(scene);
}

// Seen edge on, each rim of a tube runs out and back along one line.
TEST(a_line_that_turns_back_on_itself_has_no_spike) {
    for (int capped = 0; capped < 2; capped++) {
        dp_scene *scene = scene_of(cylinder(1, 1, 64, 1, capped));
        for (int tilt = 0; tilt < 3; tilt++) {
            dp_drawing d = draw_scene(scene, "up=z view=0,%g ortho=on", 0.03 * tilt);
            static const d3 CORNERS[] = {{-1, 0, -0.5}, {1, 0, -0.5}, {1, 0, 0.5}, {-1, 0, 0.5}};
            ink expected = {0};
            for (int k = 0; k < 4; k++) add_edge(&expected, &d, CORNERS[k], CORNERS[(k + 1) % 4], NULL, NULL);
            assert_inks(&d, &expected, 0.5, capped ? "rod" : "tube");
        }
        dp_scene_destroy(scene);
    }
}

// Rounding tilts the narrow facets of a wall that is seen edge on, some towards the eye and some away.
TEST(a_rounded_wall_seen_edge_on_is_one_line) {
    for (int round = 0; round < 4; round++) {
        uint64_t seed = round;
        shape s = cylinder(1, 0.5, 400, 1, true);
        for (size_t v = 0; v < s.vertex_count; v++)
            d3_store(s.positions + 3 * v, d3_add(vertex_of(&s, v), random_point(&seed, round < 2 ? 1e-5 : 5e-5)));
        dp_scene *scene = scene_of(joined(s, moved(box((d3){3, 3, 0.5}), (d3){0, 0, -0.6})));
        dp_drawing d = draw_scene(scene, "view=front ortho-height=3.6 hidden=%s", round % 2 ? "dashed" : "none");
        assert_int_equal(d.stroke_count, 2);
        assert_near(page_length(&d, DP_LINE_CONTOUR), 300 * (12 + 2 * M_PI), 3);
        dp_drawing_free(&d), dp_scene_destroy(scene);
    }
}

static double peak_and_pit(double x, double y) {
    return 0.9 * exp(-12 * ((x - 0.4) * (x - 0.4) + y * y)) - 0.7 * exp(-12 * ((x + 0.4) * (x + 0.4) + y * y));
}

// A sheet has no inside: the pit is a peak to those who look from below.
TEST(an_open_sheet_keeps_its_outline_on_both_sides) {
    dp_scene *scene = scene_of(height_field(peak_and_pit, 80));
    for (int elevation = -6; elevation <= 6; elevation += 12) {
        dp_drawing d = draw_scene(scene, "up=z view=0,%d ortho=on", elevation);
        assert_near(nearest_in_world(&d, DP_LINE_CONTOUR, (d3){0.4, 0, 0.9}).distance, 0, 0.02);
        assert_near(nearest_in_world(&d, DP_LINE_CONTOUR, (d3){-0.4, 0, -0.7}).distance, 0, 0.02);
        dp_drawing_free(&d);
    }
    dp_scene_destroy(scene);
}

// Rays go only to every few points of an edge, so what is narrow must be noticed between them, from either side.
TEST(narrow_strips_hide_an_edge_from_both_sides) {
    enum { STRIPS = 20, WIDTH = 5 }; // pixels, at 500 a unit
    for (int flipped = 0; flipped < 2; flipped++) {
        shape strips = {0};
        for (int i = 0; i < STRIPS; i++) {
            double left = 0.0913 * i - 0.9, right = left + WIDTH / 500.0;
            push_quad(&strips, (d3){left, 0.3, 0.6}, (d3){right, 0.3, 0.6}, (d3){right, 0.7, 0.6},
                      (d3){left, 0.7, 0.6});
        }
        dp_scene *scene = scene_of(box((d3){2, 1, 1}));
        add_shape(scene, "strips", flipped ? inside_out(strips, &(uint64_t){1}) : strips);
        dp_drawing d = draw_scene(scene, "eye=0,0,5 target=0,0,0 ortho-height=2.16 lines=contour,crease");
        assert_near(page_length(&d, ANY_LINE), 6 * 500 - STRIPS * WIDTH, STRIPS * 0.3);
        dp_drawing_free(&d), dp_scene_destroy(scene);
    }
}

// Both walls lie well before the bottom, however near to it they are looked at.
TEST(the_bottom_of_a_steep_groove_shows) {
    shape groove = {0};
    for (int side = -1; side <= 1; side += 2)
        push_quad(&groove, (d3){0, -side, 0}, (d3){0.02 * side, -side, 1}, (d3){0.02 * side, side, 1},
                  (d3){0, side, 0});
    dp_scene *scene = scene_of(groove);
    for (int step = 0; step < 8; step++) {
        dp_drawing d =
            draw_scene(scene, "eye=%g,0,5 target=%g,0,0 ortho-height=2.16 lines=crease", step / 2e3, step / 2e3);
        assert_near(page_length(&d, DP_LINE_CREASE), 1000, 1);
        dp_drawing_free(&d);
    }
    dp_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_shows_its_visible_edges),
        cmocka_unit_test(coinciding_front_and_back_edges_are_inked_once),
        cmocka_unit_test(a_cube_seen_from_a_corner_has_nine_solid_edges_and_three_dashed),
        cmocka_unit_test(small_repeated_parts_keep_every_visible_span),
        cmocka_unit_test(an_edge_behind_a_fence_shows_in_every_gap),
        cmocka_unit_test(narrow_strips_hide_an_edge_from_both_sides),
        cmocka_unit_test(the_bottom_of_a_steep_groove_shows),
        cmocka_unit_test(edges_may_line_up_with_an_occluder),
        cmocka_unit_test(parts_that_stand_on_each_other_show_where_they_meet),
        cmocka_unit_test(solids_may_share_an_edge),
        cmocka_unit_test(fins_may_share_an_edge),
        cmocka_unit_test(a_camera_may_stand_inside),
        cmocka_unit_test(a_camera_may_come_very_close),
        cmocka_unit_test(a_lone_tetrahedron_shows_the_edges_of_its_front_faces),
        cmocka_unit_test(a_line_that_turns_back_on_itself_has_no_spike),
        cmocka_unit_test(a_rounded_wall_seen_edge_on_is_one_line),
        cmocka_unit_test(an_open_sheet_keeps_its_outline_on_both_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
