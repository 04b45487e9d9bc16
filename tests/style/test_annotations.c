// Annotations, traced in one view and drawn in others.
#include "base/array.h"
#include "shapes.h"
#include "unit.h"

#include <unistd.h>

// 400 pixels to a unit.
#define FRONT "eye=0,0,9 target=0,0,0 ortho-height=2.7 style=plotter "
#define RED "{\"color\": \"#f00\"}"
#define BLUE "{\"color\": \"#00f\"}"
enum { ARC_POINTS = 40 };

static size_t growths;
void *real_grow(void *items, size_t *capacity, size_t wanted, size_t size) __asm__("__real_dp_array_grow");
void *counted_grow(void *items, size_t *capacity, size_t wanted, size_t size) __asm__("__wrap_dp_array_grow");
void *counted_grow(void *items, size_t *capacity, size_t wanted, size_t size) {
    return growths++, real_grow(items, capacity, wanted, size);
}

typedef struct studio {
    dp_scene *scene;
    dp_model *model;
    dp_options options;
    dp_annotations *set;
    dp_camera home, camera;
    dp_drawing drawing;
} studio;

static studio open_studio(dp_scene *scene, const char *settings) {
    studio s = {scene, dp_model_create(scene, NULL, NULL), options_from(settings), .set = dp_annotations_create(NULL)};
    s.options.annotations = s.set;
    assert_true(dp_scene_camera(scene, &s.options, &s.home, NULL));
    s.camera = s.home;
    return s;
}

static void close_studio(studio *s) {
    dp_drawing_free(&s->drawing), dp_annotations_destroy(s->set), dp_options_free(&s->options);
    dp_model_destroy(s->model), dp_scene_destroy(s->scene);
}

static dp_scene *shared_scene(const char *path) {
    if (access(path, R_OK) != 0) print_message("%s is absent\n", path), skip();
    dp_scene *scene = dp_scene_create(NULL);
    assert_true(dp_scene_load(scene, path, NULL, NULL));
    return scene;
}

static const dp_drawing *look_from(studio *s, double degrees) {
    dp_error error;
    s->camera = dp_camera_orbit(&s->home, degrees);
    require(dp_draw(s->model, &s->options, &s->camera, &s->drawing, &error), "%s", error.message);
    return &s->drawing;
}

static uint32_t trace(studio *s, dp_trace stroke) {
    dp_error error;
    uint32_t id = dp_annotations_trace(s->set, s->model, &s->options, &s->camera, &stroke, &error);
    require(id, "%s", error.message);
    return id;
}

// Round the page's centre, anticlockwise from the right, by a hand that is a few pixels off.
static uint32_t trace_arc(studio *s, dp_trace stroke, double radius, double from, double to) {
    dp_page_point points[ARC_POINTS];
    for (int i = 0; i < ARC_POINTS; i++) {
        double angle = dp_radians(from + (to - from) * i / (ARC_POINTS - 1)), r = radius + 3 * sin(0.4 * i);
        points[i] = (dp_page_point){960 + r * cos(angle), 540 - r * sin(angle), 1};
    }
    stroke.points = points, stroke.count = ARC_POINTS;
    return trace(s, stroke);
}

static nearest at_angle(const dp_drawing *drawing, double degrees) {
    return nearest_on_page(drawing, ANY_LINE, 960 + 400 * cos(dp_radians(degrees)),
                           540 - 400 * sin(dp_radians(degrees)));
}

static double width_at(const dp_drawing *drawing, double degrees) {
    nearest found = at_angle(drawing, degrees);
    return found.distance < 1.5 ? found.stroke->width[found.point] : 0;
}

static int channel_at(const dp_drawing *drawing, double degrees, int k) {
    nearest found = at_angle(drawing, degrees);
    return found.stroke->colors ? found.stroke->colors[3 * found.point + k] : found.stroke->color[k];
}

static double length_of(const dp_drawing *drawing, uint32_t id) {
    double length = 0;
    for (const dp_stroke *s = drawing->strokes; s < drawing->strokes + drawing->stroke_count; s++)
        if (s->annotation == id) length += page_length(&(dp_drawing){.strokes = s, .stroke_count = 1}, ANY_LINE);
    return length;
}

TEST(one_line_carries_several_that_start_and_end_anywhere) {
    studio s = open_studio(scene_of(sphere(1, 48)), FRONT);
    for (int start = 0; start < 360; start += 100) { // one of them crosses the loop's seam
        uint32_t ids[] = {
            trace_arc(&s, (dp_trace){DP_ANNOTATION_RESTYLE, .pen = RED}, 400, start, start + 110),
            trace_arc(&s, (dp_trace){DP_ANNOTATION_EMPHASIZE, .amount = 3}, 400, start + 170, start + 130),
            trace_arc(&s, (dp_trace){.kind = DP_ANNOTATION_ERASE}, 400, start + 200, start + 260)};
        const dp_drawing *d = look_from(&s, 0);
        assert_near(length_of(d, ids[0]), 400 * dp_radians(110), 8);
        assert_near(page_length(d, ANY_LINE), 400 * dp_radians(300), 12);
        for (int angle = 5; angle < 360; angle += 10) {
            assert_near(width_at(d, start + angle),
                        angle > 200 && angle < 260   ? 0
                        : angle > 130 && angle < 170 ? 4.5
                                                     : 1.5,
                        0.01);
            if (angle < 200) assert_int_equal(channel_at(d, start + angle, 0), angle < 110 ? 255 : 0);
        }
        for (int k = 0; k < 3; k++) assert_true(dp_annotations_remove(s.set, ids[k]));
    }
    assert_int_equal(look_from(&s, 0)->stroke_count, 1);
    close_studio(&s);
}

TEST(a_stroke_has_a_direction_and_pressure) {
    studio s = open_studio(scene_of(sphere(1, 48)), FRONT);
    for (int way = -1; way <= 1; way += 2) {
        dp_trace stroke = {DP_ANNOTATION_RESTYLE, .pen = "{\"width\": {\"arc\": [[0, 2], [1, 12]]}}"};
        uint32_t id = trace_arc(&s, stroke, 400, 90 - 50 * way, 90 + 50 * way);
        const dp_drawing *d = look_from(&s, 0);
        for (int off = -40; off <= 40; off += 20) assert_near(width_at(d, 90 + off * way), 7 + off / 10.0, 0.25);
        const dp_stroke *drawn = at_angle(d, 90).stroke;
        assert_true((drawn->xy[0] - 960) * way > 0 && drawn->u[drawn->count - 1] > drawn->u[0]);
        dp_annotations_remove(s.set, id);
    }
    dp_page_point points[] = {{891, 146, 1}, {960, 140, 2}, {1029, 146, 3}};
    trace(&s, (dp_trace){DP_ANNOTATION_RESTYLE, points, 3, .pen = "{\"width\": 4}"});
    assert_near(width_at(look_from(&s, 0), 95), 6, 0.5);
    assert_near(width_at(&s.drawing, 85), 10, 0.5);
    close_studio(&s);
}

TEST(the_later_wins_in_one_view_but_only_what_it_sets) {
    studio s = open_studio(scene_of(sphere(1, 48)), FRONT);
    trace_arc(&s, (dp_trace){DP_ANNOTATION_RESTYLE, .pen = "{\"color\": \"#f00\", \"width\": 4}"}, 400, 0, 180);
    trace_arc(&s, (dp_trace){DP_ANNOTATION_RESTYLE, .pen = BLUE}, 400, 30, 60);
    trace_arc(&s, (dp_trace){DP_ANNOTATION_EMPHASIZE, .amount = 2}, 400, 100, 140);
    const dp_drawing *d = look_from(&s, 0);
    assert_true(channel_at(d, 15, 0) == 255 && channel_at(d, 45, 0) == 0 && channel_at(d, 45, 2) == 255);
    assert_true(channel_at(d, 120, 0) == 255 && width_at(d, 120) == 8 && width_at(d, 45) == 4);
    close_studio(&s);
}

TEST(views_hand_over_gradually_and_far_ones_let_go) {
    studio s = open_studio(scene_of(sphere(1, 48)), FRONT);
    trace_arc(&s, (dp_trace){DP_ANNOTATION_RESTYLE, .pen = RED}, 400, -40, 40);
    look_from(&s, 40);
    trace_arc(&s, (dp_trace){DP_ANNOTATION_RESTYLE, .pen = BLUE}, 400, -40, 40);
    int before = 255;
    for (int degrees = 0; degrees <= 40; degrees += 2) {
        int red = channel_at(look_from(&s, degrees), 0, 0);
        assert_true(red <= before && red > before - 80);
        assert_near(red + channel_at(&s.drawing, 0, 2), 255, 2);
        if (degrees == 20) assert_near(red, 128, 10);
        before = red;
    }
    assert_int_equal(before, 0);
    assert_int_equal(look_from(&s, 120)->stroke_count, 1);
    close_studio(&s);
}

TEST(a_contour_keeps_its_stroke_beside_a_close_neighbour) {
    dp_scene *scene = dp_scene_create(NULL);
    shape behind = sphere(1.03, 48);
    move_shape(&behind, (d3){0, 0, -2.2});
    add_shape(scene, "front", sphere(1, 48)), add_shape(scene, "behind", behind);
    studio s = open_studio(scene, FRONT);
    uint32_t id = trace_arc(&s, (dp_trace){DP_ANNOTATION_RESTYLE, .pen = RED}, 398, 20, 160);
    for (int degrees = -30; degrees <= 30; degrees += 5) {
        const dp_drawing *d = look_from(&s, degrees);
        assert_near(length_of(d, id), 400 * dp_radians(140), 60);
        for (const dp_stroke *each = d->strokes; each < d->strokes + d->stroke_count; each++)
            for (size_t i = 0; i < each->count && each->annotation; i++)
                assert_near(hypotf(each->xy[2 * i] - 960, each->xy[2 * i + 1] - 540), 400, 5);
    }
    close_studio(&s);
}

// The highest ink in a column, below a level, is the outline.
static double outline_height(const dp_drawing *drawing, double x, double level) {
    double top = INFINITY;
    for (const dp_stroke *s = drawing->strokes; s < drawing->strokes + drawing->stroke_count; s++)
        for (const float *p = s->xy; p < s->xy + 2 * (s->count - 1); p += 2)
            if (p[1] > level && (p[0] <= x) != (p[2] <= x))
                top = fmin(top, p[1] + (p[3] - p[1]) * (x - p[0]) / (p[2] - p[0]));
    return top;
}

TEST(the_bunnys_back_keeps_its_stroke_through_an_orbit_and_stays_erased) {
    studio s = open_studio(shared_scene(SHARED_FOLDER "/models/bunny.ply"), "view=front");
    enum { BELOW_EARS = 300 };
    dp_page_point back[16];
    look_from(&s, 0);
    for (int i = 0; i < 16; i++)
        back[i] = (dp_page_point){1060 + 16 * i, outline_height(&s.drawing, 1060 + 16 * i, BELOW_EARS), 1};
    uint32_t id = trace(&s, (dp_trace){DP_ANNOTATION_RESTYLE, back, 16, .pen = RED});
    double traced = length_of(look_from(&s, 0), id);
    dp_annotation changed = *dp_annotations_find(s.set, id);
    dp_annotations *erasure = dp_annotations_create(NULL);
    changed.kind = DP_ANNOTATION_ERASE, changed.pen = NULL;
    assert_int_equal(dp_annotations_put(erasure, &changed, NULL), id);
    for (int degrees = -30; degrees <= 30; degrees += 3) {
        const dp_drawing *d = look_from(&s, degrees);
        dp_options erasing = s.options;
        dp_drawing erased = {0};
        erasing.annotations = erasure;
        assert_true(dp_draw(s.model, &erasing, &s.camera, &erased, NULL));
        assert_near(length_of(d, id), traced, 0.25 * traced);
        for (const dp_stroke *each = d->strokes; each < d->strokes + d->stroke_count; each++)
            for (size_t i = 1; i + 1 < each->count && each->annotation; i++) {
                const float *xy = each->xy + 2 * i;
                assert_near(xy[1], outline_height(d, xy[0], BELOW_EARS), 2.5);
                assert_true(nearest_on_page(&erased, DP_LINE_CONTOUR, xy[0], xy[1]).distance > 1);
            }
        dp_drawing_free(&erased);
    }
    dp_annotations_destroy(erasure);
    close_studio(&s);
}

// The share of an annotation's anchors that have ink within a 300th of the bunny's diagonal.
static double share_inked(const dp_drawing *drawing, const dp_annotation *annotation) {
    double inked = 0;
    for (size_t i = 0; i < annotation->anchor_count; i++)
        inked += nearest_in_world(drawing, ANY_LINE, d3_load(annotation->anchors[i].position)).distance < 0.25 / 300;
    return inked / (double)annotation->anchor_count;
}

TEST(a_fold_of_the_bunnys_thigh_stays_erased) {
    studio s = open_studio(shared_scene(SHARED_FOLDER "/models/bunny.ply"), "view=front");
    dp_page_point fold[] = {{900, 866, 1}, {975, 916, 1}, {1060, 940, 1}, {1135, 952, 1}};
    const dp_annotation *erasure =
        dp_annotations_find(s.set, trace(&s, (dp_trace){DP_ANNOTATION_ERASE, fold, .count = 4}));
    for (int degrees = -30; degrees <= 30; degrees += 5) {
        s.options.annotations = NULL;
        assert_true(share_inked(look_from(&s, degrees), erasure) > 0.5);
        s.options.annotations = s.set;
        assert_near(share_inked(look_from(&s, degrees), erasure), 0, 0.08);
    }
    close_studio(&s);
}

TEST(an_edge_keeps_its_stroke_in_every_view) {
    studio s = open_studio(scene_of(box((d3){1, 1, 1})), "eye=6,3,6 target=0,0,0 ortho-height=2.7 style=plotter");
    dp_page_point edge[] = {{962, 460, 1}, {958, 810, 1}};
    uint32_t id = trace(&s, (dp_trace){DP_ANNOTATION_RESTYLE, edge, 2, .pen = RED});
    for (int degrees = -120; degrees <= 120; degrees += 40) {
        const dp_stroke *found = nearest_in_world(look_from(&s, degrees), ANY_LINE, (d3){0.5, 0, 0.5}).stroke;
        assert_true(found->annotation == id && found->color[0] == 255);
        assert_near(length_of(&s.drawing, id), 400 * sqrt(72.0 / 81), 40);
    }
    close_studio(&s);
}

TEST(an_added_line_lies_on_the_surface_and_is_hidden_with_it) {
    studio s = open_studio(scene_of(sphere(1, 48)), FRONT);
    dp_page_point points[] = {{760, 540, 1}, {1160, 540, 1}};
    uint32_t id =
        trace(&s, (dp_trace){DP_ANNOTATION_LINE, points, 2, .family = DP_LINE_VALLEY, .pen = "{\"width\": 5}"});
    assert_near(world_length(look_from(&s, 0), DP_LINE_VALLEY), M_PI / 3, 0.005);
    assert_near(length_of(&s.drawing, id), 400, 1);
    nearest middle = nearest_in_world(&s.drawing, DP_LINE_VALLEY, (d3){0, 0, 1});
    assert_true(middle.distance < 0.006 && middle.stroke->width[middle.point] == 5);
    assert_near(world_length(look_from(&s, 90), DP_LINE_VALLEY), M_PI / 6, 0.06);
    assert_int_equal(count_strokes(look_from(&s, 180), DP_LINE_VALLEY), 0);
    close_studio(&s);
}

static double ripples(double x, double y) {
    return 0.004 * cos(16 * M_PI * x) + 0 * y;
}

// The number of the ripples' sixteen valleys that are drawn where they cross a level.
static int valleys_at(const dp_drawing *drawing, double y) {
    int count = 0;
    for (int k = -8; k < 8; k++)
        count += nearest_in_world(drawing, DP_LINE_VALLEY, (d3){(k + 0.5) / 8, y, 0}).distance < 0.02;
    return count;
}

TEST(regions_change_detail_and_smoothing_where_they_are_painted) {
    // A valley's strength is its curvature, 10.1, times the diagonal, 2.83, less what smoothing takes.
    static const struct {
        const char *settings;
        dp_annotation_kind kind;
        int amount, inside;
    } CASES[] = {{"threshold=10 smooth=0", DP_ANNOTATION_DETAIL, -1, 0},
                 {"threshold=50 smooth=0", DP_ANNOTATION_DETAIL, 1, 16},
                 {"threshold=10 smooth=0.005", DP_ANNOTATION_SMOOTH, 1, 0},
                 {"threshold=10 smooth=0.02", DP_ANNOTATION_SMOOTH, -1, 16}};
    for (size_t i = 0; i < DP_COUNT_OF(CASES); i++) {
        studio s = open_studio(scene_of(height_field(ripples, 192)), FRONT "lines=valley raw=on");
        dp_options more = options_from(CASES[i].settings);
        s.options.smooth = more.smooth, s.options.threshold[DP_LINE_VALLEY] = more.threshold[0];
        dp_drawing before = draw_model(s.model, s.scene, &s.options);
        dp_page_point band[] = {{562, 340, 1}, {1358, 340, 1}};
        uint32_t id = trace(&s, (dp_trace){CASES[i].kind, band, 2, .amount = CASES[i].amount, .radius = 80});
        assert_near(valleys_at(look_from(&s, 0), 0.5), CASES[i].inside, 2);
        assert_near(valleys_at(&s.drawing, -0.5), 16 - CASES[i].inside, 2);
        dp_annotations_remove(s.set, id);
        assert_true(same_drawing(look_from(&s, 0), &before));
        dp_drawing_free(&before), close_studio(&s);
    }
}

TEST(a_stroke_follows_a_skinned_pose) {
    studio s = open_studio(shared_scene(SHARED_FOLDER "/animated/CesiumMan.glb"), "view=front time=0 style=plotter");
    double top = outline_height(look_from(&s, 0), 960, 0);
    dp_page_point brow[] = {{930, top + 90, 1}, {990, top + 90, 1}};
    trace(&s, (dp_trace){DP_ANNOTATION_LINE, brow, 2, .family = DP_LINE_MATERIAL});
    double length = world_length(look_from(&s, 0), DP_LINE_MATERIAL), moved = 0;
    d3 start = d3_load(nearest_on_page(&s.drawing, DP_LINE_MATERIAL, 960, 0).stroke->xyz);
    for (int frame = 1; frame < 8; frame++) {
        s.options.time = frame / 4.0;
        assert_near(world_length(look_from(&s, 0), DP_LINE_MATERIAL), length, 0.05 * length); // the head is rigid
        moved = fmax(moved, nearest_in_world(&s.drawing, DP_LINE_MATERIAL, start).distance);
    }
    assert_true(moved > 0.02);
    close_studio(&s);
}

TEST(a_changed_model_keeps_what_fits_and_loses_the_rest) {
    studio s = open_studio(scene_of(sphere(1, 48)), FRONT);
    uint32_t top = trace_arc(&s, (dp_trace){DP_ANNOTATION_RESTYLE, .pen = RED}, 400, 80, 100);
    uint32_t side = trace_arc(&s, (dp_trace){DP_ANNOTATION_RESTYLE, .pen = BLUE}, 400, -10, 10);
    for (int back = 0; back < 2; back++) {
        studio other = open_studio(scene_of(superellipsoid((d3){back ? 1 : 1.2, 1, 1}, 2, 31)), FRONT);
        assert_true(dp_annotations_reattach(s.set, other.model, &other.options, NULL));
        other.options.annotations = s.set;
        assert_true(!dp_annotations_find(s.set, top)->lost && dp_annotations_find(s.set, side)->lost == !back);
        assert_near(length_of(look_from(&other, 0), top), 400 * dp_radians(20), 10);
        assert_near(length_of(&other.drawing, side), back * 400 * dp_radians(20), 10);
        close_studio(&other);
    }
    close_studio(&s);
}

TEST(a_set_is_listed_changed_and_copied_and_refuses_nonsense) {
    studio s = open_studio(scene_of(sphere(1, 24)), FRONT);
    uint32_t first = trace_arc(&s, (dp_trace){DP_ANNOTATION_RESTYLE, .name = "crown", .pen = RED}, 400, 60, 120);
    uint32_t second = trace_arc(&s, (dp_trace){.kind = DP_ANNOTATION_ERASE}, 400, 200, 220);
    dp_annotations *before = dp_annotations_copy(s.set, NULL);
    dp_annotation changed = *dp_annotations_at(s.set, 0);
    changed.pen = BLUE;
    assert_int_equal(dp_annotations_put(s.set, &changed, NULL), first);
    assert_string_equal(dp_annotations_at(s.set, 0)->name, "crown");
    assert_true(dp_annotations_remove(s.set, second) && !dp_annotations_remove(s.set, second));
    assert_int_equal(channel_at(look_from(&s, 0), 90, 2), 255);
    assert_string_equal(dp_annotations_find(before, first)->pen, RED);
    assert_int_equal(dp_annotations_count(before), 2);

    dp_page_point paper[] = {{10, 10, 1}, {200, 10, 1}}, line[] = {{900, 144, 1}, {1000, 142, 1}},
                  nowhere = {NAN, 0, 1};
    const struct {
        dp_trace trace;
        const char *message;
    } faults[] = {{{DP_ANNOTATION_ERASE, paper, .count = 2}, "runs along no line"},
                  {{DP_ANNOTATION_LINE, paper, .count = 2}, "runs along no surface"},
                  {{DP_ANNOTATION_ERASE, &nowhere, .count = 1}, "invalid points"},
                  {{DP_ANNOTATION_EMPHASIZE, line, .count = 2}, "amount: expected"},
                  {{DP_ANNOTATION_RESTYLE, line, 2, .pen = "{\"select\": {}}"}, "pen: select: unknown key"}};
    for (size_t i = 0; i < DP_COUNT_OF(faults); i++) {
        dp_error error;
        assert_false(dp_annotations_trace(s.set, s.model, &s.options, &s.camera, &faults[i].trace, &error));
        assert_contains(error.message, faults[i].message);
    }
    assert_int_equal(dp_annotations_count(s.set), 1);
    dp_annotations_destroy(before), close_studio(&s);
}

TEST(steady_frames_grow_nothing) {
    studio s = open_studio(scene_of(sphere(1, 24)), FRONT "style=pencil");
    trace_arc(&s, (dp_trace){DP_ANNOTATION_RESTYLE, .pen = RED}, 400, 60, 120);
    trace_arc(&s, (dp_trace){.kind = DP_ANNOTATION_LINE}, 200, 0, 90);
    for (int i = 0; i < 4; i++) look_from(&s, 5);
    assert_true(growths > 0);
    growths = 0;
    look_from(&s, 5);
    assert_int_equal(growths, 0);
    close_studio(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_line_carries_several_that_start_and_end_anywhere),
        cmocka_unit_test(a_stroke_has_a_direction_and_pressure),
        cmocka_unit_test(the_later_wins_in_one_view_but_only_what_it_sets),
        cmocka_unit_test(views_hand_over_gradually_and_far_ones_let_go),
        cmocka_unit_test(a_contour_keeps_its_stroke_beside_a_close_neighbour),
        cmocka_unit_test(the_bunnys_back_keeps_its_stroke_through_an_orbit_and_stays_erased),
        cmocka_unit_test(a_fold_of_the_bunnys_thigh_stays_erased),
        cmocka_unit_test(an_edge_keeps_its_stroke_in_every_view),
        cmocka_unit_test(an_added_line_lies_on_the_surface_and_is_hidden_with_it),
        cmocka_unit_test(regions_change_detail_and_smoothing_where_they_are_painted),
        cmocka_unit_test(a_stroke_follows_a_skinned_pose),
        cmocka_unit_test(a_changed_model_keeps_what_fits_and_loses_the_rest),
        cmocka_unit_test(a_set_is_listed_changed_and_copied_and_refuses_nonsense),
        cmocka_unit_test(steady_frames_grow_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
