// The default drawing as a whole: its scale, its weights and its contours.
#include "shapes.h"
#include "unit.h"

// A ball with ripples that grow towards its top.
static shape rippled_ball(int cells) {
    shape ball = sphere(1, cells);
    for (size_t v = 0; v < ball.vertex_count; v++) {
        d3 p = vertex_of(&ball, v);
        double ripple = sin(31 * p.x + 5 * sin(6 * p.y)) * (1 + p.y) * (1.2 + sin(4 * p.z + 9 * p.y));
        d3_store(ball.positions + 3 * v, d3_scale(p, 1 + 0.008 * ripple));
    }
    return ball;
}

static dp_drawing draw_shape(shape s, const char *settings) {
    dp_scene *scene = scene_of(s);
    dp_drawing drawing = draw_scene(scene, "%s", settings);
    dp_scene_destroy(scene);
    return drawing;
}

// The share of the first drawing's points that have the second's ink within `reach` pixels, after scaling.
static double share_near(const dp_drawing *a, const dp_drawing *b, double reach) {
    double scale = (double)b->height / a->height, near = 0, all = 0;
    for (const dp_stroke *stroke = a->strokes; stroke < a->strokes + a->stroke_count; stroke++)
        for (size_t i = 0; i < stroke->count; i += 3, all++)
            near +=
                nearest_on_page(b, ANY_LINE, stroke->xy[2 * i] * scale, stroke->xy[2 * i + 1] * scale).distance < reach;
    return near / all;
}

TEST(a_finer_mesh_of_one_shape_gives_the_same_drawing) {
    dp_drawing coarse = draw_shape(rippled_ball(100), ""), fine = draw_shape(rippled_ball(220), "");
    assert_true(page_length(&coarse, DP_LINE_APPARENT_RIDGE) > page_length(&coarse, DP_LINE_CONTOUR));
    assert_near(share_near(&coarse, &fine, 3), 1, 0.1);
    assert_near(share_near(&fine, &coarse, 3), 1, 0.1);
    dp_drawing_free(&coarse), dp_drawing_free(&fine);
}

TEST(more_pixels_give_the_same_drawing) {
    dp_drawing small = draw_shape(rippled_ball(60), ""), large = draw_shape(rippled_ball(60), "size=3840x2160");
    assert_int_equal(large.stroke_count, small.stroke_count);
    assert_near(share_near(&small, &large, 0.1), 1, 0);
    assert_near(large.strokes[0].width[0], 2 * small.strokes[0].width[0], 1e-4);
    dp_drawing_free(&small), dp_drawing_free(&large);
}

TEST(each_step_of_detail_adds_ink) {
    dp_scene *scene = scene_of(rippled_ball(100));
    double before = 0;
    for (int quarter = 0; quarter <= 4; quarter++) {
        dp_drawing drawing = draw_scene(scene, "detail=%g", quarter / 4.0);
        double ink = page_length(&drawing, DP_LINE_APPARENT_RIDGE);
        require(ink > 1.05 * before, "%g px at detail %g, after %g px", ink, quarter / 4.0, before);
        before = ink;
        dp_drawing_free(&drawing);
    }
    dp_scene_destroy(scene);
}

static double inner_length_near_middle(const dp_drawing *drawing) {
    double length = 0;
    for (const dp_stroke *stroke = drawing->strokes; stroke < drawing->strokes + drawing->stroke_count; stroke++)
        for (size_t i = 1; i < stroke->count; i++) {
            d3 a = d3_load(stroke->xyz + 3 * i - 3), b = d3_load(stroke->xyz + 3 * i);
            if (hypot(a.x, a.y - 0.4) < 0.2) length += d3_length(d3_sub(a, b));
        }
    return length;
}

TEST(a_close_view_keeps_the_lines_of_the_whole_one) {
    dp_scene *scene = scene_of(rippled_ball(100));
    double whole = 0;
    for (int zoom = 1; zoom <= 5; zoom += 2) {
        dp_drawing drawing = draw_scene(scene, "eye=0,0.4,5 target=0,0.4,0 ortho-height=%g", 2.3 / zoom);
        double length = inner_length_near_middle(&drawing);
        if (zoom == 1) whole = length;
        require(whole > 0.3 && length > 0.9 * whole, "%g at zoom %d, against %g", length, zoom, whole);
        dp_drawing_free(&drawing);
    }
    dp_scene_destroy(scene);
}

TEST(the_outline_is_one_loop_and_the_heaviest_line) {
    dp_drawing drawing = draw_shape(rippled_ball(100), "");
    const dp_stroke *outline = nearest_on_page(&drawing, ANY_LINE, 0, 0).stroke;
    require(outline && outline->closed && outline->type == DP_LINE_CONTOUR, "the outline is not a closed contour");
    double outline_width = 0, heaviest = 0, lightest = INFINITY;
    for (size_t i = 0; i < outline->count; i++) outline_width += outline->width[i] / (double)outline->count;
    for (const dp_stroke *stroke = drawing.strokes; stroke < drawing.strokes + drawing.stroke_count; stroke++) {
        if (stroke->type != DP_LINE_APPARENT_RIDGE) continue;
        double widest = 0;
        for (size_t i = 0; i < stroke->count; i++) widest = fmax(widest, stroke->width[i]);
        heaviest = fmax(heaviest, widest), lightest = fmin(lightest, widest);
    }
    assert_true(outline_width > heaviest);
    assert_true(heaviest > 3 * lightest);
    dp_drawing_free(&drawing);
}

static double short_groove(double x, double y) {
    return -0.03 * exp(-y * y / 0.002 - pow(x / 0.5, 4));
}

TEST(a_line_tapers_at_both_ends) {
    dp_drawing drawing = draw_shape(height_field(short_groove, 200), "view=front ortho=on");
    nearest middle = nearest_in_world(&drawing, DP_LINE_APPARENT_RIDGE, (d3){0, 0, -0.03});
    require(middle.stroke && middle.distance < 0.005, "no line lies in the groove");
    const float *width = middle.stroke->width;
    assert_int_equal(middle.stroke->bend, DP_BEND_VALLEY);
    assert_true(fmaxf(width[0], width[middle.stroke->count - 1]) < 0.2f * width[middle.point]);
    dp_drawing_free(&drawing);
}

TEST(noise_is_not_drawn) {
    for (int cells = 60; cells <= 120; cells *= 2) {
        shape ball = sphere(1, cells);
        uint64_t seed = 7;
        for (size_t i = 0; i < 3 * ball.vertex_count; i++)
            ball.positions[i] += random_between(&seed, -0.0015, 0.0015); // 0.7 px
        dp_drawing drawing = draw_shape(ball, "ortho=on");
        assert_near(page_length(&drawing, ANY_LINE), M_PI * 0.9 * 1080, 300);
        dp_drawing_free(&drawing);
    }
}

// The polygon turns by 7.5 degrees at each vertex.
TEST(a_coarse_contour_is_smooth_and_stays_on_the_shape) {
    dp_drawing drawing = draw_shape(sphere(1, 12), "view=front ortho=on ortho-height=2.4");
    require(drawing.stroke_count == 1 && drawing.strokes[0].closed, "%zu strokes", drawing.stroke_count);
    const dp_stroke *outline = drawing.strokes;
    for (size_t i = 0; i + 2 < outline->count; i++) {
        const float *xy = outline->xy + 2 * i;
        v2 in = v2_unit((v2){xy[2] - xy[0], xy[3] - xy[1]}), out = v2_unit((v2){xy[4] - xy[2], xy[5] - xy[3]});
        assert_near(asin((double)v2_cross(in, out)), 0, dp_radians(2.5));
        assert_near(hypot(xy[0] - 960.0, xy[1] - 540.0), 450, 1.5);
    }
    dp_drawing_free(&drawing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finer_mesh_of_one_shape_gives_the_same_drawing),
        cmocka_unit_test(more_pixels_give_the_same_drawing),
        cmocka_unit_test(each_step_of_detail_adds_ink),
        cmocka_unit_test(a_close_view_keeps_the_lines_of_the_whole_one),
        cmocka_unit_test(the_outline_is_one_loop_and_the_heaviest_line),
        cmocka_unit_test(a_line_tapers_at_both_ends),
        cmocka_unit_test(noise_is_not_drawn),
        cmocka_unit_test(a_coarse_contour_is_smooth_and_stays_on_the_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
