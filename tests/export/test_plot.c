// The plan of a plot, against answers known from geometry.
#include "export/ends.h"
#include "export/pages.h"
#include "export/plot.h"
#include "export/route.h"

enum { MAX_LINES = 10 };

// A page of 100 x 100 mm, on which a pixel is a millimetre.
typedef struct page {
    line lines[MAX_LINES];
    dp_stroke strokes[MAX_LINES];
    size_t count;
    dp_pens pens;
    dp_plot plot;
} page;

static dp_stroke *add_stroke(page *p, size_t count, const v2 *points) {
    line *added = &p->lines[p->count];
    for (size_t i = 0; i < count; i++) add_point(added, points[i].x, points[i].y, 1);
    p->strokes[p->count] = stroke_of(added);
    return &p->strokes[p->count++];
}

#define ADD(p, ...) add_stroke(p, sizeof((v2[]){__VA_ARGS__}) / sizeof(v2), (v2[]){__VA_ARGS__})

static void plan(page *p) {
    dp_drawing drawing = drawing_of(p->strokes, p->count, 100, 100);
    drawing.mm_per_pixel = 1;
    drawing.output.plotter = (dp_plotter){.pen_width = 0.3, .pens = p->pens};
    dp_panel panel = {.drawing = &drawing};
    dp_sheet sheet = dp_sheet_of(&panel);
    dp_plot_free(&p->plot);
    require(dp_plot_sheet(&p->plot, &sheet, DP_MAX_PENS, true), "out of memory");
}

static double ink_of(const dp_paths *paths) {
    double length = 0;
    for (size_t i = 0; i < paths->paths.count; i++)
        for (size_t k = 1; k < paths->paths.items[i].count; k++)
            length += v2_distance(dp_path_points(paths, i)[k - 1], dp_path_points(paths, i)[k]);
    return length;
}

static double travel_of(const dp_paths *paths) {
    double length = 0;
    for (size_t i = 1; i < paths->paths.count; i++)
        length += v2_distance(dp_path_end(paths, 2 * i - 1), dp_path_end(paths, 2 * i));
    return length;
}

// Of a page with one layer.
static void assert_plot(page *p, size_t paths, double ink) {
    plan(p);
    assert_int_equal(p->plot.count, 1);
    assert_int_equal(p->plot.layers[0].paths.paths.count, paths);
    assert_near(ink_of(&p->plot.layers[0].paths), ink, 0.01);
    dp_plot_free(&p->plot);
}

TEST(overlapping_lines_are_inked_once_and_joined) {
    page p = {0};
    ADD(&p, {10, 10}, {60, 10});
    ADD(&p, {90, 10.1f}, {40, 10.1f});
    ADD(&p, {20, 9.9f}, {30, 9.9f});
    assert_plot(&p, 1, 80.1);
}

TEST(a_line_that_goes_back_over_itself_is_inked_once) {
    page p = {0};
    ADD(&p, {10, 10}, {60, 10}, {30, 10}, {30, 50});
    assert_plot(&p, 2, 90);
}

TEST(lines_that_cross_or_run_a_pen_apart_stay_whole) {
    page p = {0};
    ADD(&p, {10, 50}, {90, 50});
    ADD(&p, {10, 50.3f}, {90, 50.3f});
    ADD(&p, {10, 20}, {90, 80});
    assert_plot(&p, 3, 260);
}

TEST(a_visible_line_wins_over_a_hidden_one) {
    page p = {0};
    ADD(&p, {10, 10}, {90, 10})->visible = false;
    ADD(&p, {10, 10}, {60, 10})->type = DP_LINE_CREASE;
    plan(&p);
    assert_string_equal(p.plot.layers[0].name, "crease");
    assert_string_equal(p.plot.layers[1].name, "hidden-contour");
    assert_near(ink_of(&p.plot.layers[0].paths), 50, 0.01);
    assert_near(ink_of(&p.plot.layers[1].paths), 30, 0.01);
    p.pens = DP_PENS_COLOR;
    assert_plot(&p, 1, 80);
}

TEST(loose_sides_become_one_loop) {
    page p = {0};
    ADD(&p, {10, 10}, {50, 10});
    ADD(&p, {10, 40}, {50, 40});
    ADD(&p, {10, 10}, {10, 40});
    ADD(&p, {50, 10}, {50, 39.9f});
    assert_plot(&p, 1, 140);
}

TEST(dashes_are_cut_and_what_cannot_be_seen_is_left_out) {
    page p = {0};
    ADD(&p, {10, 10}, {90, 10})->dash = 0.25f;
    p.lines[0].u[1] = 10;
    ADD(&p, {10, 30}, {90, 30});
    p.lines[1].opacity[0] = p.lines[1].opacity[1] = 0.01f;
    assert_plot(&p, 10, 20);
}

TEST(lines_are_cut_at_the_edge_of_the_page) {
    page p = {0};
    ADD(&p, {-900000, 50}, {900000, 50});
    ADD(&p, {10, 90}, {10, 120}, {30, 120}, {30, 90});
    ADD(&p, {-5, 2}, {2, -5});
    assert_plot(&p, 3, 120);
}

static dp_paths scatter(uint64_t seed, int count) {
    dp_paths paths = {0};
    for (int i = 0; i < count; i++) {
        v2 from = {(float)random_between(&seed, 0, 300), (float)random_between(&seed, 0, 200)};
        dp_paths_add(&paths, from, v2_add(from, (v2){(float)random_between(&seed, -4, 4), 2}));
    }
    return paths;
}

// Always to the nearest end, from the first path, by looking at every one. The tree must agree at each step.
static double nearest_end_travel(const dp_paths *paths) {
    dp_pool pool = {0};
    dp_ends ends;
    require(dp_ends_build(&ends, paths, &pool), "out of memory");
    double travel = 0;
    for (uint32_t entry = 0, left = ends.count / 2; left > 1; left--) {
        dp_ends_take(&ends, entry / 2);
        v2 pen = dp_path_end(paths, entry ^ 1);
        float least = INFINITY;
        for (uint32_t end = 0; end < ends.count; end++)
            if (!ends.taken[end / 2]) least = dp_min(least, v2_distance(pen, dp_path_end(paths, end)));
        assert_int_equal(dp_ends_near(&ends, pen, INFINITY, 1, &entry), 1);
        assert_near(v2_distance(pen, dp_path_end(paths, entry)), least, 1e-5);
        travel += least;
    }
    dp_pool_free(&pool);
    return travel;
}

TEST(ordering_keeps_every_path_and_beats_the_nearest_end) {
    for (int seed = 1; seed <= 42; seed++) {
        int count = seed > 40 ? 1500 : seed;
        dp_paths paths = scatter(seed, count);
        double ink = ink_of(&paths), before = nearest_end_travel(&paths);
        require(dp_order_paths(&paths, 0, (v2){0}), "out of memory");
        assert_int_equal(paths.paths.count, count);
        assert_near(ink_of(&paths), ink, 1e-3);
        assert_true(travel_of(&paths) <= (count > 1000 ? 0.88 : 1) * before + 0.01);
        assert_true(travel_of(&paths) <= nearest_end_travel(&paths) + 0.01);
        dp_paths_free(&paths);
    }
}

TEST(loops_start_where_they_are_nearest) {
    page p = {0};
    ADD(&p, {10, 10}, {30, 10}, {30, 30}, {10, 30}, {10, 10});
    ADD(&p, {60, 60}, {33, 60}, {33, 34}, {60, 34}, {60, 60});
    plan(&p);
    assert_near(travel_of(&p.plot.layers[0].paths), 5, 1e-4);
    assert_plot(&p, 2, 186);
}

TEST(the_eighth_pen_of_a_carousel_takes_the_rest) {
    page p = {0};
    for (int i = 0; i < 10; i++) ADD(&p, {10, 5 + 5 * i}, {50, 5 + 5 * i})->type = i;
    dp_drawing drawing = drawing_of(p.strokes, p.count, 100, 100);
    drawing.mm_per_pixel = 1;
    save(&drawing, "a.hpgl");
    const char *last = strstr(text_of("a.hpgl"), "SP8;");
    require(last && !strstr(last, "SP9"), "%s", text_of("a.hpgl"));
    int lines = 0;
    while ((last = strstr(last + 1, "PD"))) lines++;
    assert_int_equal(lines, 3);
}

TEST(an_empty_page_and_a_wrong_plotter) {
    static const char *const names[] = {"a.dxf", "a.hpgl", "a.gcode", "a.pdf"};
    dp_drawing empty = drawing_of(NULL, 0, 10, 10);
    for (size_t i = 0; i < DP_COUNT_OF(names); i++) save(&empty, names[i]);
    assert_string_equal(text_of("a.hpgl"), "IN;\nPA;\nSP0;\n");
    empty.output.plotter = dp_options_default().output.plotter;
    empty.output.plotter.z_down = NAN;
    dp_error error;
    assert_false(dp_drawing_save(&empty, "a.gcode", &error));
    assert_contains(error.message, "z-down");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_lines_are_inked_once_and_joined),
        cmocka_unit_test(a_line_that_goes_back_over_itself_is_inked_once),
        cmocka_unit_test(lines_that_cross_or_run_a_pen_apart_stay_whole),
        cmocka_unit_test(a_visible_line_wins_over_a_hidden_one),
        cmocka_unit_test(loose_sides_become_one_loop),
        cmocka_unit_test(dashes_are_cut_and_what_cannot_be_seen_is_left_out),
        cmocka_unit_test(lines_are_cut_at_the_edge_of_the_page),
        cmocka_unit_test(ordering_keeps_every_path_and_beats_the_nearest_end),
        cmocka_unit_test(loops_start_where_they_are_nearest),
        scratch_test(the_eighth_pen_of_a_carousel_takes_the_rest),
        scratch_test(an_empty_page_and_a_wrong_plotter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
