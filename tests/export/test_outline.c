// Outlines against the definition of a stroke: the points that lie in some disc along it.
#include "export/outline.h"
#include "export/pages.h"

#define SLACK 0.05 // pixels; the builder's own tolerances, added up

static int winding(const dp_outline *outline, size_t ring, v2 point) {
    size_t start = dp_ring_start(outline, ring), end = outline->rings.items[ring].end;
    int turns = 0;
    for (size_t i = start; i < end; i++) {
        v2 a = outline->points.items[i], b = outline->points.items[i + 1 < end ? i + 1 : start];
        if ((a.y <= point.y) == (b.y <= point.y)) continue;
        double x = a.x + ((double)point.y - a.y) / ((double)b.y - a.y) * ((double)b.x - a.x);
        if (x > point.x) turns += b.y > a.y ? 1 : -1;
    }
    return turns;
}

// The opacity of the first ring that holds the point, or 0. Rings that are filled together must not cancel.
static float ink_at(const dp_outline *outline, double x, double y) {
    for (size_t ring = 0; ring < outline->rings.count; ring++) {
        int turns = winding(outline, ring, (v2){(float)x, (float)y});
        assert_true(turns >= 0);
        if (turns > 0) return outline->rings.items[ring].opacity;
    }
    return 0;
}

static double outside_disc(const line *points, size_t i, double t, double x, double y) {
    const float *xy = &points->xy[2 * i], *width = &points->width[i];
    return hypot(xy[0] + t * (xy[2] - xy[0]) - x, xy[1] + t * (xy[3] - xy[1]) - y) -
           (width[0] + t * (width[1] - width[0])) / 2;
}

// Negative inside. Along a segment the distance is convex, so a ternary search finds its least.
static double outside_stroke(const line *points, double x, double y) {
    double least = INFINITY;
    for (size_t i = 0; i + 1 < points->count; i++) {
        double low = 0, high = 1;
        for (int step = 0; step < 22; step++) {
            double a = (2 * low + high) / 3, b = (low + 2 * high) / 3;
            if (outside_disc(points, i, a, x, y) < outside_disc(points, i, b, x, y))
                high = b;
            else
                low = a;
        }
        least = fmin(least, outside_disc(points, i, low, x, y));
    }
    return least;
}

static void check_shape(const line *points, uint64_t *seed) {
    dp_stroke stroke = stroke_of(points);
    dp_outline outline = {0};
    assert_true(dp_outline_stroke(&outline, &stroke));
    for (size_t i = 0; i < outline.points.count; i++) {
        double outside = outside_stroke(points, outline.points.items[i].x, outline.points.items[i].y);
        require(outside < SLACK, "a spike of %g px", outside);
    }
    for (int sample = 0; sample < 300; sample++) {
        size_t near = (size_t)random_between(seed, 0, (double)points->count);
        double reach = points->width[near] * 0.7 + 0.3;
        double x = points->xy[2 * near] + random_between(seed, -reach, reach);
        double y = points->xy[2 * near + 1] + random_between(seed, -reach, reach);
        double outside = outside_stroke(points, x, y);
        if (fabs(outside) > SLACK)
            require((ink_at(&outline, x, y) > 0) == (outside < 0), "wrong at %g px outside the stroke", outside);
    }
    dp_outline_free(&outline);
}

// Smooth curves, sharp corners, exact reversals, repeated points, and widths that change faster than the pen moves.
TEST(wild_strokes_have_no_spike_or_hole) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 1000; trial++) {
        line points = {0};
        double x = 100, y = 100, heading = random_between(&seed, 0, 7), width = random_between(&seed, 0, 8);
        double wildness = trial % 2 ? M_PI : 0.4, longest = trial % 3 ? 6 : 0.7, swell = trial % 5 ? 0.3 : 4;
        for (int i = 0; i < 2 + trial % 11; i++) {
            add_point(&points, x, y, width);
            double chance = random_between(&seed, 0, 1), step = chance > 0.9 ? 0 : random_between(&seed, 0, longest);
            heading += chance < 0.15 ? M_PI : random_between(&seed, -wildness, wildness);
            x += step * cos(heading), y += step * sin(heading);
            width = fmax(0, width + random_between(&seed, -swell, swell));
        }
        check_shape(&points, &seed);
    }
}

TEST(a_closed_stroke_is_a_ring) {
    line points = {0};
    for (int i = 0; i <= 60; i++)
        add_point(&points, 50 + 20 * cos(i % 60 * M_PI / 30), 50 + 20 * sin(i % 60 * M_PI / 30), 3);
    uint64_t seed = 2;
    check_shape(&points, &seed);
}

TEST(dashes_follow_u_either_way) {
    for (int sign = -1; sign <= 1; sign += 2) {
        line points = {0};
        add_point(&points, 0, 0, 1);
        add_point(&points, 33, 0, 1);
        add_point(&points, 100, 0, 1);
        for (int i = 0; i < 3; i++) points.u[i] = (float)sign * points.xy[2 * i] / 20;
        dp_stroke stroke = stroke_of(&points);
        stroke.dash = 0.6f;
        dp_outline outline = {0};
        assert_true(dp_outline_stroke(&outline, &stroke));
        assert_int_equal(outline.rings.count, 5);
        for (int x = 1; x < 100; x += 2) {
            double u = sign * x / 20.0;
            assert_int_equal(ink_at(&outline, x, 0.1) > 0, u - floor(u) < 0.6);
        }
        dp_outline_free(&outline);
    }
}

TEST(dashes_finer_than_a_pixel_are_solid) {
    line points = {.u = {0, 1e6f}};
    add_point(&points, 0, 0, 1);
    add_point(&points, 100, 0, 1);
    dp_stroke stroke = stroke_of(&points);
    stroke.dash = 0.5f;
    dp_outline outline = {0};
    assert_true(dp_outline_stroke(&outline, &stroke));
    assert_int_equal(outline.rings.count, 1);
    dp_outline_free(&outline);
}

TEST(opacity_is_followed_within_a_segment) {
    line points = {0};
    add_point(&points, 0, 0, 2);
    add_point(&points, 200, 0, 2);
    points.opacity[1] = 0;
    dp_stroke stroke = stroke_of(&points);
    dp_outline outline = {0};
    assert_true(dp_outline_stroke(&outline, &stroke));
    for (int x = 0; x <= 200; x++) assert_near(ink_at(&outline, x, 0.1), 1 - x / 200.0, 0.02);
    dp_outline_free(&outline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wild_strokes_have_no_spike_or_hole),   cmocka_unit_test(a_closed_stroke_is_a_ring),
        cmocka_unit_test(dashes_follow_u_either_way),           cmocka_unit_test(dashes_finer_than_a_pixel_are_solid),
        cmocka_unit_test(opacity_is_followed_within_a_segment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
