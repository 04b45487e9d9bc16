// The events of Cardona and Saito's figure 1, staged with straight lines on a floor over which the camera pans.
// Places are in dots on the floor, from its centre.
#include "shapes.h"
#include "unit.h"

#include "coherence/coherence.h"
#include "style/strokes.h"

static const float FLOOR_DOTS = 540; // for a unit of the model
static const float PAN = 3;          // dots a frame
enum { SETTLED = 40 };               // frames

typedef struct level_line {
    float from, to, y;
} level_line;

// An annotation: the lines beneath it take this width and redness.
typedef struct patch {
    level_line over;
    float width, red;
} patch;

typedef struct stage {
    dp_scene *scene;
    dp_world world;
    dp_rays *rays;
    dp_options options;
    dp_coherer coherer;
    dp_goal goal;
    dp_drawing drawing;
    float camera_x, pan;
    level_line lines[2]; // those without length are not there
    patch patches[2];
} stage;

static double flat(__attribute__((unused)) double x, __attribute__((unused)) double y) {
    return 0;
}

// A block stands above the floor, from x = 108 to 324 and y = 162 to 378.
static int set_up(void **state) {
    stage *s = *state = calloc(1, sizeof *s);
    require(s, "out of memory");
    shape block = box((d3){0.4, 0.4, 0.1});
    move_shape(&block, (d3){0.4, 0.5, 0.2});
    s->scene = scene_of(height_field(flat, 1));
    add_shape(s->scene, "block", block);
    s->options = options_from("style=dashed"), s->pan = PAN;
    dp_error error;
    dp_workers workers = {dp_kernels_for(DP_SIMD_AUTO), 1};
    assert_true(dp_world_build(&s->world, s->scene, DP_AUTO, workers, &(dp_progress){0}, &error));
    s->rays = dp_rays_create(&s->world, 1, &error);
    s->drawing.storage = calloc(1, sizeof *s->drawing.storage);
    return !s->rays || !s->drawing.storage;
}

static int tear_down(void **state) {
    stage *s = *state;
    dp_coherer_free(&s->coherer), dp_goal_free(&s->goal), dp_drawing_free(&s->drawing), dp_options_free(&s->options);
    dp_rays_destroy(s->rays), dp_world_free(&s->world), dp_scene_destroy(s->scene), free(s);
    return 0;
}

static bool apply_patches(void *context, const dp_styling *styling, const dp_curves *curves, dp_goal *goal) {
    const stage *s = context;
    for (size_t i = 0; i < curves->points.count; i++) {
        d3 at = d3_scale(dp_world_to_scene(styling->world, curves->points.items[i].xyz), FLOOR_DOTS);
        goal->values[DP_GOAL_WIDTH][i] = 2;
        for (const patch *p = s->patches; p < s->patches + DP_COUNT_OF(s->patches); p++)
            if (at.x > p->over.from && at.x < p->over.to && fabs(at.y - p->over.y) < 1)
                goal->values[DP_GOAL_WIDTH][i] = p->width, goal->values[DP_GOAL_RED][i] = p->red;
    }
    return true;
}

static void add_line(const stage *s, const dp_view *view, level_line line, dp_curves *curves) {
    size_t first = curves->points.count;
    int steps = (int)(fabsf(line.to - line.from) / DP_POINT_SPACING);
    for (int i = 0; steps && i <= steps; i++) {
        d3 place = {dp_lerp(line.from, line.to, (float)i / (float)steps) / FLOOR_DOTS, line.y / FLOOR_DOTS, 0};
        dp_point point = {.xyz = v3_from(dp_scene_to_world(&s->world, place)), .strength = 1, .type = DP_LINE_RIDGE};
        point.xy = dp_project(view, point.xyz);
        assert_true(dp_array_push(&curves->points, point));
    }
    assert_true(dp_curves_finish(curves, (dp_curve){.type = DP_LINE_RIDGE, .visible = true}, first));
}

static void play(stage *s, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        double x = (s->camera_x += s->pan) / FLOOR_DOTS;
        dp_camera camera = {.eye = {x, 0, 5}, .target = {x, 0, 0}, .up = {0, 1, 0}, .ortho_height = 1080 / FLOOR_DOTS};
        dp_view view = dp_view_from(&s->world, &camera, &s->options);
        dp_request request = dp_request_from(&s->options, &view, 0);
        dp_styling styling = {s->options.style, &s->world, &view, &request};
        dp_curves given = {0};
        for (size_t i = 0; i < DP_COUNT_OF(s->lines); i++) add_line(s, &view, s->lines[i], &given);
        const dp_curves *curves = &s->coherer.present.curves;
        dp_observer observer = {&s->world, s->rays, &view};
        assert_true(dp_cohere_curves(&s->coherer, observer, &s->options.weights, 1, &given));
        assert_true(dp_find_goal(&s->goal, &styling, curves, &(dp_goal_editor){apply_patches, s}));
        assert_true(dp_cohere_style(&s->coherer, &s->goal));
        assert_true(dp_make_strokes(&styling, curves, &s->goal, &s->drawing));
        assert_true(dp_cohere_strokes(&s->coherer, &s->drawing));
        dp_curves_free(&given);
    }
}

typedef struct ink {
    float width, red, u, y;
    uint32_t id;
} ink;

// The widest ink within two dots of a place; none has a width of 0.
static ink ink_at(const stage *s, float x, float y) {
    ink found = {0};
    x += 960 - s->camera_x;
    for (const dp_stroke *k = s->drawing.strokes; k < s->drawing.strokes + s->drawing.stroke_count; k++)
        for (size_t i = 0; i + 1 < k->count; i++) {
            float t = (x - k->xy[2 * i]) / (k->xy[2 * i + 2] - k->xy[2 * i]);
            ink here = {dp_lerp(k->width[i], k->width[i + 1], t),
                        (k->colors ? dp_lerp(k->colors[3 * i], k->colors[3 * i + 3], t) : (float)k->color[0]) / 255,
                        dp_lerp(k->u[i], k->u[i + 1], t), 540 - dp_lerp(k->xy[2 * i + 1], k->xy[2 * i + 3], t), k->id};
            if (t >= 0 && t <= 1 && fabsf(here.y - y) < 2.1f && here.width > found.width) found = here;
        }
    return found;
}

static float slide(float from, float to) {
    return fabsf(remainderf(to - from, 1));
}

// Plays on while the ink at a place goes to this width and redness: by small steps, but all the way.
static void assert_gradual(stage *s, float x, float y, float width, float red) {
    ink start = ink_at(s, x, y), last = start;
    assert_true(fabsf(width - start.width) > 0.5f || fabsf(red - start.red) > 0.5f);
    for (int frame = 0; frame < SETTLED; frame++) {
        play(s, 1);
        ink now = ink_at(s, x, y);
        assert_near(now.width, last.width, 0.2 * fabsf(width - start.width) + 0.04);
        if (now.width > 0 && last.width > 0) {
            assert_near(now.red, last.red, 0.2 * fabsf(red - start.red) + 0.01);
            assert_near(slide(last.u, now.u), 0, 0.1);
        }
        last = now;
    }
    assert_near(last.width, width, 0.08);
    assert_near(last.red, red, 0.02);
}

TEST(a_split_opens_gradually_and_the_longer_part_keeps_the_id) {
    stage *s = *state;
    s->lines[0] = (level_line){-300, 200, 0};
    play(s, 2);
    ink left = ink_at(s, -250, 0), right = ink_at(s, 100, 0);
    s->lines[0].to = -120, s->lines[1] = (level_line){200, -90, 0};
    assert_gradual(s, -105, 0, 0, 0);
    assert_int_equal(ink_at(s, 100, 0).id, right.id);
    assert_int_not_equal(ink_at(s, -250, 0).id, left.id);
    assert_near(slide(ink_at(s, -250, 0).u, left.u), 0, 0.02);
    assert_near(slide(ink_at(s, 100, 0).u, right.u), 0, 0.02);
}

TEST(a_merge_closes_gradually_and_both_textures_stay) {
    stage *s = *state;
    s->lines[0] = (level_line){-300, -120, 0}, s->lines[1] = (level_line){-91, 200, 0};
    play(s, 2);
    ink left = ink_at(s, -250, 0), right = ink_at(s, 100, 0);
    s->lines[0] = (level_line){200, -300, 0}, s->lines[1] = (level_line){0};
    assert_gradual(s, -105, 0, 2, 0);
    assert_int_equal(s->drawing.stroke_count, 1);
    assert_int_equal(ink_at(s, -250, 0).id, right.id);
    assert_near(slide(ink_at(s, -250, 0).u, left.u), 0, 0.03);
    assert_near(slide(ink_at(s, 100, 0).u, right.u), 0, 0.03);
}

TEST(lines_grow_in_and_fade_out) {
    stage *s = *state;
    s->lines[0] = (level_line){-300, 200, 0};
    play(s, 2);
    s->lines[1] = (level_line){-200, 100, 30};
    assert_gradual(s, 0, 30, 2, 0);
    uint32_t id = ink_at(s, 0, 30).id;
    s->lines[1] = (level_line){0};
    play(s, 1);
    assert_int_equal(ink_at(s, 0, 30).id, id);
    assert_gradual(s, 0, 30, 0, 0);
    assert_int_equal(s->drawing.stroke_count, 1);
}

TEST(an_annotation_passes_gradually_to_another_line) {
    stage *s = *state;
    s->lines[0] = (level_line){-300, 200, 0}, s->lines[1] = (level_line){-300, 200, 12};
    s->patches[0] = (patch){{-200, 100, 0}, 6, 1};
    play(s, 2);
    s->patches[0].over.y = 12;
    assert_gradual(s, 0, 12, 6, 1);
    s->patches[0].over.y = 0;
    assert_gradual(s, 0, 12, 2, 0);
}

TEST(a_change_in_trimming_is_gradual) {
    stage *s = *state;
    s->lines[0] = (level_line){-300, 200, 0};
    patch red = {{-250, 0, 0}, 5, 1}, thin = {{-100, 150, 0}, 1, 0};
    s->patches[0] = red, s->patches[1] = thin;
    play(s, 2);
    s->patches[0] = thin, s->patches[1] = red;
    assert_gradual(s, -50, 0, 5, 1);
}

TEST(a_change_waits_at_rest_and_ends_at_once_past_the_limit) {
    stage *s = *state;
    s->lines[0] = (level_line){-300, 200, 0}, s->lines[1] = (level_line){-300, 200, 40};
    play(s, 2);
    s->patches[0] = (patch){{-200, 100, 0}, 6, 1}, s->lines[1] = (level_line){0};
    play(s, 3);
    ink growing = ink_at(s, 0, 0), fading = ink_at(s, 0, 40);
    assert_true(growing.width > 2.5f && growing.width < 5 && fading.width > 0.5f && fading.width < 1.8f);
    s->pan = 0;
    play(s, 5);
    ink rested[2] = {ink_at(s, 0, 0), ink_at(s, 0, 40)};
    assert_memory_equal(rested, &growing, sizeof growing);
    assert_memory_equal(rested + 1, &fading, sizeof fading);
    s->pan = 26;
    play(s, 1);
    assert_near(ink_at(s, 0, 0).width, 6, 0.04);
    assert_near(ink_at(s, 0, 0).red, 1, 0);
    assert_int_equal(ink_at(s, 0, 0).id, growing.id);
    assert_int_equal(s->drawing.stroke_count, 1);
}

TEST(an_edit_at_rest_shows_at_once) {
    stage *s = *state;
    s->lines[0] = (level_line){-300, 200, 0}, s->lines[1] = (level_line){-300, 200, 40};
    play(s, 2);
    s->lines[1] = (level_line){0};
    play(s, 1);
    s->pan = 0, s->patches[0] = (patch){{-200, 100, 0}, 6, 1};
    play(s, 1);
    assert_near(ink_at(s, 0, 0).width, 6, 0.04);
    assert_int_equal(s->drawing.stroke_count, 1);
}

TEST(a_fading_line_is_hidden_at_once) {
    stage *s = *state;
    s->lines[0] = (level_line){-100, 450, 270};
    play(s, 2);
    s->lines[0] = (level_line){0};
    play(s, 1);
    assert_true(ink_at(s, 104, 270).width > 1 && ink_at(s, 328, 270).width > 1);
    for (int x = 109; x < 324; x++) assert_near(ink_at(s, (float)x, 270).width, 0, 0);
}

// The block does not move here, so the line is said to reach under it, and then to stop at its edge.
TEST(a_line_that_is_being_covered_thins_towards_the_place) {
    stage *s = *state;
    s->lines[0] = (level_line){-300, 120, 270}, s->lines[1] = (level_line){-300, 120, -270};
    play(s, 2);
    float width = ink_at(s, 85, 270).width;
    s->lines[0].to = s->lines[1].to = 108;
    play(s, 1);
    assert_true(ink_at(s, 85, 270).width < 0.92f * width && ink_at(s, 85, 270).width > 0.75f * width);
    assert_near(ink_at(s, -100, 270).width, width, 0.05);
    assert_near(ink_at(s, 85, -270).width, width, 0.05); // nothing covers that one
}

TEST(a_trembling_line_is_steadied_and_never_trails_far) {
    stage *s = *state;
    s->lines[0] = (level_line){-300, 200, 0};
    play(s, 1);
    for (int frame = 0; frame < 6; frame++) {
        s->lines[0].y = frame % 2 ? -1 : 1;
        play(s, 1);
        assert_near(ink_at(s, 0, 0).y, 0, 0.25);
    }
    for (int frame = 0; frame < 20; frame++) {
        s->lines[0].y += 3;
        play(s, 1);
        assert_near(ink_at(s, 0, s->lines[0].y).width, 2, 0.04);
        assert_int_equal(s->drawing.stroke_count, 1);
    }
}

// Points on a surface that deforms are anchored to its triangles.
static ink start_on_deforming_floor(stage *s) {
    s->world.surfaces.items[s->world.placements.items->surface].deforms = true;
    s->lines[0] = (level_line){-300, 200, 0}, s->pan = 0;
    play(s, 1);
    return ink_at(s, 0, 0);
}

// The camera stands still while the floor's own vertices move, or its placement does, too far to be matched on the
// page.
TEST(a_texture_moves_with_its_surface) {
    stage *s = *state;
    ink start = start_on_deforming_floor(s);
    dp_placement *placement = s->world.placements.items;
    const dp_surface *floor = s->world.surfaces.items + placement->surface;
    d3 step = d3_scale((d3){7, 12, 0}, 1 / (FLOOR_DOTS * s->world.diagonal));
    for (int frame = 1; frame <= 2; frame++) {
        v3 *points = (v3 *)floor->fields.points;
        for (size_t i = 0; frame == 1 && i < floor->vertex_count; i++)
            points[i] = v3_add(points[i], v3_from(dp_transform_vector(&placement->to_surface, step)));
        if (frame == 2) placement->to_world.origin = d3_add(placement->to_world.origin, step);
        s->lines[0] = (level_line){-350, 300, 12.0f * (float)frame};
        play(s, 1);
        ink now = ink_at(s, 7.0f * (float)frame, s->lines[0].y);
        assert_int_equal(now.id, start.id);
        assert_near(now.width, 2, 0.04);
        assert_near(now.u, start.u, 0.02);
    }
}

TEST(a_new_mesh_is_matched_on_the_page) {
    stage *s = *state;
    ink start = start_on_deforming_floor(s);
    for (size_t i = 0; i < s->coherer.past.curves.points.count; i++)
        s->coherer.past.curves.points.items[i].triangle = 1u << 30;
    s->world.generation++;
    s->lines[0] = (level_line){-307, 190, 2}, s->lines[1] = (level_line){-300, 200, 50};
    play(s, 1);
    assert_int_equal(ink_at(s, 0, 2).id, start.id);
    assert_near(ink_at(s, 0, 2).u, start.u, 0.02);
    assert_true(ink_at(s, 0, 50).width > 0 && ink_at(s, 0, 50).width < 0.6f);
    s->pan = PAN;
    assert_gradual(s, 197, 0, 0, 0);
}

#define STAGED(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_split_opens_gradually_and_the_longer_part_keeps_the_id),
        STAGED(a_merge_closes_gradually_and_both_textures_stay),
        STAGED(lines_grow_in_and_fade_out),
        STAGED(an_annotation_passes_gradually_to_another_line),
        STAGED(a_change_in_trimming_is_gradual),
        STAGED(a_change_waits_at_rest_and_ends_at_once_past_the_limit),
        STAGED(an_edit_at_rest_shows_at_once),
        STAGED(a_fading_line_is_hidden_at_once),
        STAGED(a_line_that_is_being_covered_thins_towards_the_place),
        STAGED(a_trembling_line_is_steadied_and_never_trails_far),
        STAGED(a_texture_moves_with_its_surface),
        STAGED(a_new_mesh_is_matched_on_the_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
