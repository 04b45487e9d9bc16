// What must not change a drawing by a single bit: the instruction set, threads, culling, and what was drawn before.
#include "prepared.h"
#include "unit.h"

#include <stdio.h>

// All but `section`, which needs a plane, and can be appended.
#define EVERY_LINE                                                                                                     \
    "detail=1 lines=contour,border,crease,intersection,material,apparent-ridge,pel,suggestive-contour,ridge,valley,"   \
    "laplacian,suggestive-highlight,principal-highlight,demarcating,relief,parabolic,isophote"

// With two materials and colours. An open ball lacks its cap towards +z, so that its inside shows.
static shape painted_ball(int cells, bool open) {
    shape s = lumpy_ball(cells);
    s.materials = calloc(s.triangle_count, sizeof *s.materials), s.colors = calloc(s.vertex_count, 3 * sizeof(float));
    require(s.materials && s.colors, "out of memory");
    size_t kept = 0;
    for (size_t t = 0; t < s.triangle_count; t++) {
        d3 corner = vertex_of(&s, s.triangles[3 * t]);
        if (open && d3_unit(corner).z > 0.8) continue;
        memmove(s.triangles + 3 * kept, s.triangles + 3 * t, 3 * sizeof *s.triangles);
        s.materials[kept++] = corner.y > 0.2;
    }
    s.triangle_count = kept;
    for (size_t i = 0; i < 3 * s.vertex_count; i++) s.colors[i] = (float)(0.5 + 0.5 * sin(9 * s.positions[i]));
    return s;
}

// A ball, with a box and a ring through it.
static dp_scene *still_life(int cells, bool open) {
    dp_scene *scene = scene_of(painted_ball(cells, open));
    shape block = box((d3){0.7, 0.5, 0.6}), ring = torus(0.4, 0.1, 48, 20);
    move_shape(&block, (d3){0.9, -0.4, 0.1}), move_shape(&ring, (d3){-0.9, 0.5, 0.2});
    add_shape(scene, "block", block), add_shape(scene, "ring", ring);
    return scene;
}

// On a model that may have drawn before.
static dp_drawing draw_again(dp_model *model, const dp_scene *scene, const char *settings, const char *more) {
    char text[1024];
    snprintf(text, sizeof text, "%s %s", settings, more);
    dp_options options = options_from(text);
    dp_drawing drawing = draw_model(model, scene, &options);
    dp_options_free(&options);
    return drawing;
}

static void assert_same(const dp_drawing *expected, dp_drawing drawing, const char *settings, const char *change) {
    require(expected->stroke_count > 0, "nothing drawn with %s", settings);
    require(same_drawing(expected, &drawing), "%s changes the drawing with %s: %zu strokes for %zu", change, settings,
            drawing.stroke_count, expected->stroke_count);
    dp_drawing_free(&drawing);
}

TEST(instruction_sets_and_threads_change_nothing) {
    static const char *const CASES[] = {
        EVERY_LINE ",section section=0.3,0.2,1,0.5 size=480x480 underlay=curvature",
        "lines=contour,pel,isophote shading=exaggerated detail=1 size=480x480 underlay=shading",
        "lines=pel shading=enhanced light=at=1,2,3 light=from=x:within=0,0,1,0.7 detail=1 raw=on"};
    static const char *const CHANGES[] = {"threads=2", "threads=5", "simd=avx2", "simd=avx512"};
    dp_scene *scene = still_life(80, true); // large enough for every stage to split its work
    for (size_t i = 0; i < DP_COUNT_OF(CASES); i++) {
        const char *settings = CASES[i];
        dp_drawing expected = draw_scene(scene, "%s simd=baseline", settings);
        for (size_t c = 0; c < DP_COUNT_OF(CHANGES); c++)
            if (dp_kernels_for(options_from(CHANGES[c]).simd))
                assert_same(&expected, draw_scene(scene, "%s %s", settings, CHANGES[c]), settings, CHANGES[c]);
        dp_drawing_free(&expected);
    }
    dp_scene_destroy(scene);
}

TEST(culling_changes_nothing) {
    static const char *const VIEWS[] = {
        " view=30,20",
        " view=170,-40 ortho=on",
        " view=75,10 hidden=dashed",
        ",section view=10,15 section=z=0.2",
        " eye=0.1,0,-0.2 target=1,0.3,-1 fov=90",  // from inside
        " eye=0.5,0.6,2 target=0.6,0.5,0 fov=25",  // most of it off the page
        " eye=0.9,0.2,1.1 target=0,0,0.6 fov=100", // beside it, with some behind the eye
        " view=-20,30 light=from=1,1,1 light=at=-2,0,2:within=0,0.6,0.8,0.6 shading=enhanced",
        " view=40,-10 shading=exaggerated smooth=0.008",
        " view=40,-10 shading=mean-curvature",
    };
    for (int open = 0; open < 2; open++) {
        dp_scene *scene = still_life(40, open);
        dp_model *model = dp_model_create(scene, NULL, NULL);
        uint32_t seen = 0;
        for (size_t i = 0; i < 2 * DP_COUNT_OF(VIEWS); i++) {
            char settings[512];
            snprintf(settings, sizeof settings, EVERY_LINE "%s %s", VIEWS[i / 2], i % 2 ? "raw=on threshold=0.1" : "");
            dp_drawing expected = draw_again(model, scene, settings, "cull=off");
            assert_same(&expected, draw_again(model, scene, settings, "cull=on"), settings, "culling");
            for (size_t s = 0; s < expected.stroke_count; s++) seen |= DP_LINE_BIT(expected.strokes[s].type);
            dp_drawing_free(&expected);
        }
        assert_int_equal(seen | (open ? 0 : DP_LINE_BIT(DP_LINE_BORDER)), DP_LINE_BIT(DP_LINE_TYPE_COUNT) - 1);
        dp_model_destroy(model);
        dp_scene_destroy(scene);
    }
}

TEST(earlier_drawings_change_nothing) {
    static const char *const CHANGES[] = {
        "",
        "threshold=2",
        "threshold=6",
        "raw=on",
        "smooth=0",
        "smooth=0.02",
        "detail=0.7",
        "view=200,-30",
        "eye=0,0.5,2 target=0,0.5,0 fov=10",
        "crease-angle=12",
        "shading=enhanced",
        "shading=enhanced alpha=3",
        "shading=enhanced gamma=2",
        "shading=exaggerated",
        "shading=exaggerated coarseness=-1",
        "shading=mean-curvature",
        "shading=color",
        "shading=color underlay=shading size=200x200",
        "light=from=y light=head:within=0,0,1,0.8",
        "section=x=0.1 lines=auto",
        "lines=contour",
        "hidden=dashed style=technical",
        "isophotes=3 threads=2",
    };
    enum { COUNT = DP_COUNT_OF(CHANGES) };
    dp_scene *scene = still_life(24, true);
    dp_drawing fresh[COUNT];
    for (int i = 0; i < COUNT; i++) fresh[i] = draw_scene(scene, EVERY_LINE " %s", CHANGES[i]);
    dp_model *model = dp_model_create(scene, NULL, NULL);
    uint64_t seed = 5;
    for (int turn = 0; turn < 4 * COUNT; turn++) {
        int i = turn < COUNT ? turn : (int)random_between(&seed, 0, COUNT);
        assert_same(fresh + i, draw_again(model, scene, EVERY_LINE, CHANGES[i]), CHANGES[i], "an earlier drawing");
    }
    for (int i = 0; i < COUNT; i++) dp_drawing_free(fresh + i);
    dp_model_destroy(model);
    dp_scene_destroy(scene);
}

// From its second view a model reads neighbours by slots, but for blocks with too many: here, around a cone's tip.
TEST(later_views_draw_what_the_first_does) {
    shape cone = cylinder(0.8, 0.3, 600, 2, true);
    cone.positions[3 * cone.vertex_count - 1] += 0.2;
    move_shape(&cone, (d3){2, 0, 0});
    dp_scene *scene = scene_of(lumpy_ball(40));
    add_shape(scene, "cone", cone);
    dp_model *model = dp_model_create(scene, NULL, NULL);
    dp_options options =
        options_from("lines=apparent-ridge,pel,suggestive-contour,principal-highlight,isophote raw=on detail=1");
    dp_drawing first = draw_model(model, scene, &options), second = draw_model(model, scene, &options);
    assert_true(first.stroke_count > 20 && same_drawing(&first, &second));
    assert_int_equal(first.report.segments, second.report.segments);
    dp_drawing_free(&first), dp_drawing_free(&second);
    dp_options_free(&options);
    dp_model_destroy(model);
    dp_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(later_views_draw_what_the_first_does),
        cmocka_unit_test(instruction_sets_and_threads_change_nothing),
        cmocka_unit_test(culling_changes_nothing),
        cmocka_unit_test(earlier_drawings_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
