// The stream, through the public interface, on hills whose lines come and go as the camera moves.
#include "shapes.h"
#include "unit.h"

#include <malloc.h>

typedef struct take {
    dp_scene *scene;
    dp_model *model;
    dp_stream *stream;
    dp_options options;
    dp_camera camera;
    dp_drawing frame, still;
} take;

static double hills(double x, double y) {
    return 0.13 * sin(9 * x + 2 * sin(5 * y)) * cos(8 * y + x);
}

static take take_of(shape s, const char *settings) {
    take t = {.scene = scene_of(s), .options = options_from(settings)};
    dp_error error;
    t.model = dp_model_create(t.scene, NULL, &error), t.stream = dp_stream_create(t.model, &error);
    require(t.model && t.stream && dp_scene_camera(t.scene, &t.options, &t.camera, &error), "%s", error.message);
    return t;
}

static take take_of_hills(const char *settings) {
    return take_of(height_field(hills, 70), settings);
}

static void end_take(take *t) {
    dp_drawing_free(&t->frame), dp_drawing_free(&t->still), dp_options_free(&t->options);
    dp_stream_destroy(t->stream), dp_model_destroy(t->model), dp_scene_destroy(t->scene);
}

static void advance(take *t, int frames, double degrees) {
    for (int frame = 0; frame < frames; frame++) {
        dp_error error;
        t->camera = dp_camera_orbit(&t->camera, degrees);
        require(dp_stream_draw(t->stream, &t->options, &t->camera, &t->frame, &error), "%s", error.message);
    }
}

// But for ids, which a stream never uses twice.
static bool is_still(take *t) {
    dp_error error;
    require(dp_draw(t->model, &t->options, &t->camera, &t->still, &error), "%s", error.message);
    for (size_t i = 0; i < t->still.stroke_count && i < t->frame.stroke_count; i++)
        ((dp_stroke *)t->still.strokes)[i].id = t->frame.strokes[i].id;
    return same_drawing(&t->frame, &t->still);
}

TEST(a_first_frame_a_cut_a_restart_and_coherence_off_are_stills) {
    take t = take_of_hills("up=z style=dashed");
    advance(&t, 1, 0);
    assert_true(is_still(&t));
    advance(&t, 3, 1);
    assert_false(is_still(&t));
    advance(&t, 1, 40);
    assert_true(is_still(&t));
    advance(&t, 3, 1);
    dp_stream_restart(t.stream);
    advance(&t, 1, 1);
    assert_true(is_still(&t));
    t.options.detail = 0.7;
    advance(&t, 1, 0);
    assert_true(is_still(&t));
    t.options.coherence = DP_COHERENCE_OFF;
    advance(&t, 3, 1);
    assert_true(is_still(&t));
    end_take(&t);
}

TEST(past_the_motion_limit_a_frame_is_a_still) {
    take t = take_of(torus(1, 0.4, 60, 30), "style=dashed ortho=on");
    advance(&t, 3, 1);
    for (int k = 0; k < 3; k++) {
        double step = t.camera.up[k] * t.camera.ortho_height * 40 / 1080;
        t.camera.eye[k] += step, t.camera.target[k] += step;
    }
    advance(&t, 1, 0);
    assert_true(is_still(&t));
    end_take(&t);
}

TEST(rest_threads_and_stills_in_between_change_nothing) {
    static const char *const SETTINGS[] = {"up=z style=sketchy", "up=z style=brush hidden=dashed", "up=z raw=on"};
    for (size_t i = 0; i < sizeof SETTINGS / sizeof *SETTINGS; i++) {
        take plain = take_of_hills(SETTINGS[i]), other = take_of_hills(SETTINGS[i]);
        other.options.threads = 3;
        for (int frame = 0; frame < 5; frame++) {
            advance(&plain, 1, 1), advance(&other, 1, 1);
            assert_true(same_drawing(&plain.frame, &other.frame));
            assert_int_equal(is_still(&other), frame == 0);
            dp_error error;
            assert_true(dp_stream_draw(other.stream, &other.options, &other.camera, &other.frame, &error));
            assert_true(same_drawing(&plain.frame, &other.frame));
        }
        end_take(&plain), end_take(&other);
    }
}

TEST(ids_are_distinct_and_most_ink_keeps_its_own) {
    take t = take_of_hills("up=z");
    advance(&t, 1, 0);
    uint32_t first_new = (uint32_t)t.frame.stroke_count;
    advance(&t, 3, 0.5);
    double kept = 0;
    for (size_t i = 0; i < t.frame.stroke_count; i++) {
        for (size_t j = 0; j < i; j++) assert_int_not_equal(t.frame.strokes[i].id, t.frame.strokes[j].id);
        if (t.frame.strokes[i].id < first_new)
            kept += page_length(&(dp_drawing){.strokes = t.frame.strokes + i, .stroke_count = 1}, ANY_LINE);
    }
    assert_true(kept > 0.8 * page_length(&t.frame, ANY_LINE));
    end_take(&t);
}

// The outline of a ball, as it grows to five times its size and shrinks again.
TEST(a_loop_keeps_whole_periods_of_about_the_right_length) {
    take t = take_of(sphere(1, 24), "style=dashed ortho-height=12");
    for (int frame = 0; frame < 160; frame++) {
        t.camera.ortho_height *= frame < 80 ? 0.98 : 1 / 0.98;
        advance(&t, 1, 0);
        assert_int_equal(t.frame.stroke_count, 1);
        const dp_stroke *loop = t.frame.strokes;
        double periods = loop->u[loop->count - 1] - loop->u[0];
        assert_true(loop->closed && loop->id == 0);
        assert_near(periods, round(periods), 1e-3);
        assert_near(page_length(&t.frame, ANY_LINE) / periods, 22.5, 9.5);
        for (size_t i = 1; i < loop->count; i++) assert_true(loop->u[i] >= loop->u[i - 1]);
    }
    end_take(&t);
}

static double ink_on(const dp_drawing *drawing) {
    double sum = 0;
    for (const dp_stroke *s = drawing->strokes; s < drawing->strokes + drawing->stroke_count; s++)
        for (size_t i = 1; i < s->count && s->type == DP_LINE_APPARENT_RIDGE; i++)
            sum += hypotf(s->xy[2 * i] - s->xy[2 * i - 2], s->xy[2 * i + 1] - s->xy[2 * i - 1]) *
                   (s->width[i] + s->width[i - 1]) / 2;
    return sum;
}

static double ripples(double x, double y) {
    return 0.006 * sin(70 * x + 3 * sin(4 * y));
}

// The largest change from one frame to the next in the ink on the surface, as the camera pulls away.
static double greatest_change_in_zoom(const char *settings) {
    take t = take_of(height_field(ripples, 140), settings);
    double greatest = 0, last = 0, smoothing = 0;
    for (int frame = 0; frame < 16; frame++) {
        t.camera.ortho_height *= 1.012;
        advance(&t, 1, 0);
        if (frame) greatest = fmax(greatest, fabs(ink_on(&t.frame) - last));
        if (!frame) smoothing = t.frame.report.smooth;
        last = ink_on(&t.frame);
    }
    assert_near(t.frame.report.smooth, 2 * smoothing, 1e-6);
    end_take(&t);
    return greatest;
}

TEST(a_step_in_smoothing_does_not_pop) {
    double coherent = greatest_change_in_zoom("view=front ortho-height=3.9");
    double still = greatest_change_in_zoom("view=front ortho-height=3.9 coherence=off");
    require(coherent < 0.35 * still, "%g against %g", coherent, still);
}

static double memory_in_use(void) {
    struct mallinfo2 info = mallinfo2();
    return (double)(info.uordblks + info.hblkhd);
}

TEST(memory_does_not_grow_with_the_clip) {
    take t = take_of(height_field(hills, 30), "up=z size=480x270");
    advance(&t, 120, 3);
    double after_one_turn = memory_in_use();
    advance(&t, 240, 3);
    assert_near(memory_in_use(), after_one_turn, 200e3);
    end_take(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_first_frame_a_cut_a_restart_and_coherence_off_are_stills),
        cmocka_unit_test(past_the_motion_limit_a_frame_is_a_still),
        cmocka_unit_test(rest_threads_and_stills_in_between_change_nothing),
        cmocka_unit_test(ids_are_distinct_and_most_ink_keeps_its_own),
        cmocka_unit_test(a_loop_keeps_whole_periods_of_about_the_right_length),
        cmocka_unit_test(a_step_in_smoothing_does_not_pop),
        cmocka_unit_test(memory_does_not_grow_with_the_clip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
