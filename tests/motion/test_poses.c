// Poses of real models, vertex by vertex, and what stays fixed from one pose to the next.
#include "drypoint/drypoint.h"
#include "scene/player.h"
#include "surface/world.h"
#include "unit.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static atomic_long allocations;

#define WRAP(name, parameters, arguments)                                                                              \
    void *real_##name parameters __asm__("__real_" #name);                                                             \
    void *counted_##name parameters __asm__("__wrap_" #name);                                                          \
    void *counted_##name parameters {                                                                                  \
        allocations++;                                                                                                 \
        return real_##name arguments;                                                                                  \
    }
// clang-format off
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(reallocarray, (void *items, size_t count, size_t size), (items, count, size))
// clang-format on

static dp_scene *load(const char *name) {
    char path[512];
    snprintf(path, sizeof path, SHARED_FOLDER "/animated/%s", name);
    if (access(path, R_OK) != 0) {
        print_message("%s is absent\n", path);
        skip();
    }
    dp_error error;
    dp_scene *scene = dp_scene_create(&error);
    require(scene && dp_scene_load(scene, path, NULL, &error), "%s", error.message);
    return scene;
}

static double distance_to_vertex(const dp_scene *scene, d3 point) {
    double least = INFINITY;
    for (const dp_instance *at = scene->instances.items; at < scene->instances.items + scene->instances.count; at++) {
        const dp_mesh *mesh = &scene->meshes.items[at->mesh];
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            least = fmin(least, d3_length(d3_sub(dp_instance_point(at, mesh, mesh->positions[v]), point)));
    }
    return least;
}

static void assert_vertices_among(const dp_scene *scene, const dp_scene *others, double tolerance) {
    for (const dp_instance *at = scene->instances.items; at < scene->instances.items + scene->instances.count; at++) {
        const dp_mesh *mesh = &scene->meshes.items[at->mesh];
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            assert_near(distance_to_vertex(others, dp_instance_point(at, mesh, mesh->positions[v])), 0, tolerance);
    }
}

TEST(fbx_poses_match_those_that_their_programs_saved) {
    static const struct {
        const char *model, *clip, *reference;
        double frame, size;
    } poses[] = {{"kenney_character.fbx", "Take 001", "reference/kenney_character_4.obj", 4, 400},
                 {"kenney_character.fbx", "Take 001", "reference/kenney_character_9.obj", 9, 400},
                 {"sausage.fbx", "Spin", "reference/sausage_spin_15.obj", 15, 6},
                 {"sausage.fbx", "Skeleton|Wiggle", "reference/sausage_wiggle_20.obj", 20, 6}};
    for (size_t i = 0; i < DP_COUNT_OF(poses); i++) {
        dp_scene *scene = load(poses[i].model), *reference = load(poses[i].reference);
        dp_options options = dp_options_default();
        assert_true(dp_options_set(&options, "clip", poses[i].clip, NULL));
        options.time = poses[i].frame / 24;
        dp_player player = {0};
        assert_true(dp_player_open(&player, scene, &options, NULL));
        assert_vertices_among(&player.now, reference, 1e-5 * poses[i].size);
        assert_vertices_among(reference, &player.now, 1e-5 * poses[i].size);
        dp_player_free(&player);
        dp_options_free(&options);
        dp_scene_destroy(scene), dp_scene_destroy(reference);
    }
}

static void draw_at(dp_model *model, dp_options *options, double time, dp_drawing *drawing) {
    static const dp_camera camera = {
        .eye = {2, 2, 5}, .target = {0, 0.8, 0}, .up = {0, 1, 0}, .fov = 30, .ortho_height = 0};
    dp_error error;
    options->time = time;
    require(dp_draw(model, options, &camera, drawing, &error), "%s", error.message);
}

static void assert_same_strokes(const dp_drawing *a, const dp_drawing *b) {
    assert_int_equal(a->stroke_count, b->stroke_count);
    for (size_t i = 0; i < a->stroke_count; i++) {
        assert_int_equal(a->strokes[i].count, b->strokes[i].count);
        assert_memory_equal(a->strokes[i].xy, b->strokes[i].xy, 2 * a->strokes[i].count * sizeof(float));
    }
}

TEST(a_pose_is_drawn_alike_after_any_other_and_with_any_threads) {
    dp_scene *scene = load("CesiumMan.glb");
    dp_model *fresh = dp_model_create(scene, NULL, NULL), *used = dp_model_create(scene, NULL, NULL);
    dp_options options = dp_options_default();
    dp_drawing first = {0}, later = {0};
    options.lines =
        DP_LINE_BIT(DP_LINE_CONTOUR) | DP_LINE_BIT(DP_LINE_VALLEY) | DP_LINE_BIT(DP_LINE_SUGGESTIVE_CONTOUR);
    options.threads = 1;
    draw_at(fresh, &options, 1.3, &first);
    options.threads = 2, options.detail = 0.8;
    draw_at(used, &options, DP_AUTO, &later);
    draw_at(used, &options, 0.4, &later);
    options.detail = 0.5;
    draw_at(used, &options, 0.9, &later);
    assert_near(later.report.threshold[DP_LINE_VALLEY], first.report.threshold[DP_LINE_VALLEY], 0);
    draw_at(used, &options, 1.3, &later);
    assert_true(first.stroke_count > 5);
    assert_same_strokes(&first, &later);
    options.cull = false;
    draw_at(used, &options, 1.3, &later);
    assert_same_strokes(&first, &later);
    dp_drawing_free(&first), dp_drawing_free(&later);
    dp_model_destroy(fresh), dp_model_destroy(used);
    dp_options_free(&options);
    dp_scene_destroy(scene);
}

TEST(a_steady_frame_allocates_nothing) {
    dp_scene *scene = load("BrainStem.glb");
    dp_model *model = dp_model_create(scene, NULL, NULL);
    dp_options options = dp_options_default();
    dp_drawing drawing = {0};
    options.threads = 1;
    for (int frame = 0; frame < 6; frame++) {
        if (frame == 4) allocations = 0;
        draw_at(model, &options, 3 + frame % 2, &drawing);
    }
    assert_int_equal(allocations, 0);
    dp_drawing_free(&drawing);
    dp_model_destroy(model);
    dp_options_free(&options);
    dp_scene_destroy(scene);
}

TEST(rigid_parts_only_change_places) {
    dp_scene *scene = load("BoxAnimated.glb");
    dp_options options = dp_options_default();
    options.time = 1;
    dp_player player = {0};
    dp_world world;
    dp_workers workers = {dp_kernels_for(DP_SIMD_AUTO), 1};
    assert_true(dp_player_choose(&player, scene, &options, NULL) && dp_player_survey(&player, NULL));
    require(dp_world_build(&world, &player.rest, DP_AUTO, workers, NULL, NULL) && world.placements.count == 2,
            "no world");
    dp_placement before[2] = {world.placements.items[0], world.placements.items[1]};
    assert_true(dp_player_seek(&player, options.time, NULL) && dp_world_pose(&world, &player.now, workers));
    int moved = 0;
    for (size_t i = 0; i < 2; i++) {
        const dp_placement *placement = world.placements.items + i;
        assert_int_equal(world.surfaces.items[placement->surface].version, 0);
        assert_true(placement->box.high.y <= world.box.high.y + 1e-5f);
        moved += d3_length(d3_sub(placement->to_world.origin, before[i].to_world.origin)) > 0;
    }
    assert_int_equal(moved, 1);
    dp_world_free(&world);
    dp_player_free(&player);
    dp_options_free(&options);
    dp_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(fbx_poses_match_those_that_their_programs_saved),
                                       cmocka_unit_test(a_pose_is_drawn_alike_after_any_other_and_with_any_threads),
                                       cmocka_unit_test(a_steady_frame_allocates_nothing),
                                       cmocka_unit_test(rigid_parts_only_change_places)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
