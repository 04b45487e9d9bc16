// Each step of refinement, on curves made by formula.
#include "curves/refine.h"
#include "unit.h"

static const dp_view VIEW = {.ortho = true, .right = {1, 0, 0}, .down = {0, 1, 0}, .forward = {0, 0, 1}, .focal = 1};
static const dp_request REQUEST = {.thresholds = {[DP_LINE_APPARENT_RIDGE] = 1},
                                   .references = {[DP_LINE_APPARENT_RIDGE] = 1}};

static const dp_curve RIDGE = {.type = DP_LINE_APPARENT_RIDGE, .visible = true};
static const dp_curve OUTLINE = {.type = DP_LINE_CONTOUR, .visible = true, .outline = true};
static const dp_curve CREASE = {.type = DP_LINE_CREASE, .visible = true, .machined = true};

static void add_point(dp_curves *set, dp_curve model, v2 xy, float strength) {
    assert_true(dp_array_push(
        &set->points,
        (dp_point){.xy = xy, .xyz = {xy.x, xy.y, 0}, .strength = strength, .facet = 2, .type = model.type}));
}

static void add_polyline(dp_curves *set, dp_curve model, float strength, const v2 *corners, size_t count) {
    size_t first = set->points.count;
    for (size_t i = 0; i + 1 < count; i++) {
        int steps = (int)ceilf(v2_distance(corners[i], corners[i + 1]) / DP_POINT_SPACING);
        for (int k = 0; k < steps; k++)
            add_point(set, model, v2_lerp(corners[i], corners[i + 1], (float)k / (float)steps), strength);
    }
    add_point(set, model, corners[count - 1], strength);
    assert_true(dp_curves_finish(set, model, first));
}

static void add_line(dp_curves *set, dp_curve model, float strength, v2 start, v2 end) {
    add_polyline(set, model, strength, (v2[]){start, end}, 2);
}

static void apply(bool (*step)(dp_refiner *, const dp_curves *, dp_curves *), dp_curves *set) {
    dp_refiner refiner = {.request = &REQUEST, .observer.view = &VIEW, .threads = 1};
    dp_curves result = {0};
    assert_true(step(&refiner, set, &result));
    dp_refiner_free(&refiner);
    dp_curves_free(set);
    *set = result;
}

// Frees the set.
static void assert_lengths(dp_curves *set, size_t count, const float *lengths, float slack) {
    require(set->curves.count == count, "%zu curves, not %zu", set->curves.count, count);
    for (size_t i = 0; i < count; i++) assert_near(set->curves.items[i].length, lengths[i], slack);
    dp_curves_free(set);
}

static float distance_to(const dp_curves *set, v2 xy) {
    float least = INFINITY;
    for (size_t i = 0; i < set->points.count; i++) least = dp_min(least, v2_distance(set->points.items[i].xy, xy));
    return least;
}

TEST(a_small_gap_is_joined_and_a_wide_one_is_not) {
    dp_curves set = {0};
    add_line(&set, RIDGE, 2, (v2){0, 0}, (v2){50, 0});
    add_line(&set, RIDGE, 2, (v2){100, 0}, (v2){56, 0});
    add_line(&set, RIDGE, 2, (v2){120, 0}, (v2){150, 0});
    apply(dp_join, &set);
    assert_lengths(&set, 2, (float[]){100, 30}, 0.01f);
}

TEST(a_stroke_runs_straight_through_a_junction) {
    dp_curves set = {0};
    add_line(&set, CREASE, 1, (v2){0, 0}, (v2){50, 0});
    add_line(&set, CREASE, 1, (v2){50, 0}, (v2){70, 30});
    add_line(&set, CREASE, 1, (v2){50, 0}, (v2){100, 0});
    apply(dp_join, &set);
    assert_lengths(&set, 2, (float[]){100, hypotf(20, 30)}, 0.01f);
}

TEST(lines_on_different_surfaces_are_not_joined) {
    dp_curves set = {0};
    add_line(&set, RIDGE, 2, (v2){0, 0}, (v2){50, 0});
    for (size_t i = 0; i < set.points.count; i++) set.points.items[i].xyz.z = 200;
    add_line(&set, RIDGE, 2, (v2){53, 0}, (v2){100, 0});
    apply(dp_join, &set);
    assert_lengths(&set, 2, (float[]){50, 47}, 0.01f);
}

TEST(pieces_of_an_outline_close_into_a_loop) {
    dp_curves set = {0};
    add_polyline(&set, OUTLINE, DP_OUTLINE_STRENGTH, (v2[]){{0, 0}, {60, 0}, {60, 60}}, 3);
    add_polyline(&set, OUTLINE, DP_OUTLINE_STRENGTH, (v2[]){{0, 5}, {0, 60}, {60, 60}}, 3);
    apply(dp_join, &set);
    assert_true(set.curves.items[0].closed);
    assert_lengths(&set, 1, (float[]){240}, 0.01f);
}

TEST(a_line_is_broken_at_a_hook_but_not_at_a_bend) {
    dp_curves set = {0};
    add_polyline(&set, RIDGE, 2, (v2[]){{0, 0}, {60, 0}, {108, 36}, {108 - 18, 36 + 24}},
                 4); // turns of 37 and 90 degrees
    apply(dp_break_kinks, &set);
    assert_lengths(&set, 2, (float[]){120, 30}, 0.01f);
}

TEST(fairing_takes_out_jitter_and_keeps_corners) {
    dp_curves set = {0};
    uint64_t seed = 1;
    for (int i = 0; i <= 120; i++) {
        float jitter = i % 60 ? (float)random_between(&seed, -0.4, 0.4) : 0,
              along = DP_POINT_SPACING * (float)abs(i - 60);
        add_point(&set, OUTLINE, i < 60 ? (v2){along, jitter} : (v2){jitter, along}, DP_OUTLINE_STRENGTH);
    }
    assert_true(dp_curves_finish(&set, OUTLINE, 0));
    assert_true(set.curves.items[0].length > 183);
    apply(dp_fair, &set);
    assert_near(distance_to(&set, (v2){0, 0}), 0, 0.01);
    assert_lengths(&set, 1, (float[]){180}, 0.3f);
}

TEST(fairing_does_not_shrink_a_small_loop) {
    for (int radius = 3; radius < 100; radius *= 2) {
        dp_curves set = {0};
        dp_curve loop = OUTLINE;
        loop.closed = true;
        for (int i = 0, count = 4 * radius; i <= count; i++) {
            float angle = (float)(2 * M_PI) * (float)(i % count) / (float)count;
            add_point(&set, loop, v2_scale((v2){cosf(angle), sinf(angle)}, (float)radius), DP_OUTLINE_STRENGTH);
        }
        assert_true(dp_curves_finish(&set, loop, 0));
        apply(dp_fair, &set);
        for (size_t i = 0; i < set.points.count; i++) assert_near(v2_length(set.points.items[i].xy), radius, 0.2);
        dp_curves_free(&set);
    }
}

TEST(short_strong_and_long_faint_lines_stay_and_short_faint_ones_go) {
    dp_curves set = {0};
    add_line(&set, RIDGE, 3, (v2){0, 0}, (v2){14, 0});
    add_line(&set, RIDGE, 1.1f, (v2){0, 20}, (v2){14, 20});
    add_line(&set, RIDGE, 1.1f, (v2){0, 40}, (v2){200, 40});
    add_line(&set, RIDGE, 0.9f, (v2){0, 60}, (v2){400, 60});
    apply(dp_select, &set);
    assert_lengths(&set, 2, (float[]){14, 200}, 0.01f);
}

TEST(a_strong_line_carries_on_through_a_faint_patch) {
    dp_curves set = {0};
    add_line(&set, RIDGE, 2, (v2){0, 0}, (v2){150, 0});
    for (size_t i = 40; i < 60; i++) set.points.items[i].strength = 0.7f;
    apply(dp_select, &set);
    assert_lengths(&set, 1, (float[]){150}, 0.01f);
}

TEST(a_line_that_hugs_the_outline_is_merged_into_it) {
    dp_curves set = {0};
    add_line(&set, RIDGE, 5, (v2){0, 3}, (v2){300, 3});
    add_line(&set, OUTLINE, DP_OUTLINE_STRENGTH, (v2){0, 0}, (v2){200, 0});
    add_line(&set, RIDGE, 2, (v2){0, 12}, (v2){150, 12});
    apply(dp_merge_crowding, &set);
    assert_lengths(&set, 3, (float[]){200, 100, 150}, 2);
}

TEST(lines_that_cross_both_stay_whole) {
    dp_curves set = {0};
    add_line(&set, CREASE, 1, (v2){0, 0}, (v2){200, 0});
    add_line(&set, CREASE, 1, (v2){20, -35}, (v2){180, 35});
    apply(dp_merge_coinciding, &set);
    assert_lengths(&set, 2, (float[]){200, hypotf(160, 70)}, 0.01f);
}

TEST(a_line_that_turns_back_on_itself_is_inked_once) {
    dp_curves set = {0};
    add_polyline(&set, CREASE, 1, (v2[]){{0, 0}, {100, 0}, {0, 0.3f}}, 3);
    apply(dp_merge_coinciding, &set);
    assert_lengths(&set, 1, (float[]){102}, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_gap_is_joined_and_a_wide_one_is_not),
        cmocka_unit_test(a_stroke_runs_straight_through_a_junction),
        cmocka_unit_test(lines_on_different_surfaces_are_not_joined),
        cmocka_unit_test(pieces_of_an_outline_close_into_a_loop),
        cmocka_unit_test(a_line_is_broken_at_a_hook_but_not_at_a_bend),
        cmocka_unit_test(fairing_takes_out_jitter_and_keeps_corners),
        cmocka_unit_test(fairing_does_not_shrink_a_small_loop),
        cmocka_unit_test(short_strong_and_long_faint_lines_stay_and_short_faint_ones_go),
        cmocka_unit_test(a_strong_line_carries_on_through_a_faint_patch),
        cmocka_unit_test(a_line_that_hugs_the_outline_is_merged_into_it),
        cmocka_unit_test(lines_that_cross_both_stay_whole),
        cmocka_unit_test(a_line_that_turns_back_on_itself_is_inked_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
