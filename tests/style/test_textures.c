// The outlines of textured and coloured strokes, along a level line 100 pixels long and 20 wide.
#include "export/outline.h"
#include "export/pages.h"

static line level_line(float periods) {
    line points = {0};
    add_point(&points, 0, 0, 20), add_point(&points, 100, 0, 20);
    points.u[1] = periods;
    return points;
}

// The ring that holds a point, by the nonzero rule; or NULL.
static const dp_ring *ring_at(const dp_outline *outline, float x, float y) {
    for (size_t r = 0; r < outline->rings.count; r++) {
        int winding = 0;
        size_t start = dp_ring_start(outline, r), end = outline->rings.items[r].end;
        for (size_t i = start; i < end; i++) {
            v2 a = outline->points.items[i], b = outline->points.items[i + 1 < end ? i + 1 : start];
            if ((a.y <= y) != (b.y <= y) && dp_lerp(a.x, b.x, (y - a.y) / (b.y - a.y)) > x)
                winding += b.y > a.y ? 1 : -1;
        }
        if (winding) return outline->rings.items + r;
    }
    return NULL;
}

static double ink_across(const dp_outline *outline, float x) {
    double ink = 0;
    for (int i = -1500; i < 1500; i++) ink += ring_at(outline, x, (float)i / 100) ? 0.01 : 0;
    return ink;
}

static dp_outline outline_of(const line *points, const dp_texture *textures, size_t count, const float *blend) {
    dp_stroke stroke = stroke_of(points);
    stroke.textures = textures, stroke.texture_count = count, stroke.blend = blend;
    dp_outline outline = {0};
    assert_true(dp_outline_stroke(&outline, &stroke));
    return outline;
}

TEST(an_image_lies_along_the_stroke_with_its_first_row_on_the_left) {
    line points = level_line(2);
    points.width[0] = points.width[1] = 4;
    dp_texture image = {.ink = (uint8_t[]){255, 255, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255}, .rows = 2, .columns = 6};
    dp_outline outline = outline_of(&points, &image, 1, (float[]){0, 0});
    for (int period = 0; period < 2; period++) {
        float start = 50 * (float)period;
        assert_true(ring_at(&outline, start + 4, -1) && !ring_at(&outline, start + 4, 1));
        assert_true(ink_across(&outline, start + 21) == 0);
        assert_true(!ring_at(&outline, start + 37, -1) && ring_at(&outline, start + 37, 1));
    }
    dp_outline_free(&outline);
}

TEST(a_blend_mixes_the_ink_of_its_textures) {
    line points = level_line(1);
    dp_texture textures[] = {{0}, {.ink = (uint8_t[]){51}, .rows = 1, .columns = 1}};
    dp_outline outline = outline_of(&points, textures, 2, (float[]){0, 1});
    for (int x = 20; x < 100; x += 20) assert_near(ink_across(&outline, (float)x), 20 * (1 - 0.8 * x / 100), 0.1);
    dp_outline_free(&outline);
}

TEST(a_pattern_has_each_of_its_dashes_and_blends_into_solid_ink) {
    line points = level_line(1);
    points.width[0] = points.width[1] = 2;
    dp_texture textures[] = {{.dash_ends = (float[]){0.4f, 0.6f, 0.7f, 1}, .dash_count = 4}, {0}};
    for (int half = 0; half < 2; half++) {
        dp_outline outline = outline_of(&points, textures, 2, (float[]){0.5f * (float)half, 0.5f * (float)half});
        for (int k = 0; k < 4; k++)
            assert_near(ink_across(&outline, (float[]){20, 50, 65, 85}[k]), k % 2 ? half : 2, 0.05);
        dp_outline_free(&outline);
    }
}

TEST(colour_changes_along_a_stroke) {
    line points = level_line(1);
    dp_stroke stroke = stroke_of(&points);
    stroke.colors = (uint8_t[]){0, 200, 30, 250, 0, 30};
    dp_outline outline = {0};
    assert_true(dp_outline_stroke(&outline, &stroke));
    for (int x = 15; x < 90; x += 7) {
        const dp_ring *ring = ring_at(&outline, (float)x + 0.1f, 3);
        require(ring, "no ink at %d", x);
        assert_near(ring->color[0], 2.5 * x, 4);
        assert_near(ring->color[1], 200 - 2 * x, 4);
        assert_int_equal(ring->color[2], 30);
    }
    dp_outline_free(&outline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_lies_along_the_stroke_with_its_first_row_on_the_left),
        cmocka_unit_test(a_blend_mixes_the_ink_of_its_textures),
        cmocka_unit_test(a_pattern_has_each_of_its_dashes_and_blends_into_solid_ink),
        cmocka_unit_test(colour_changes_along_a_stroke),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
