#include "import/contract.h"

#include "import/import.h"
#include "scene/player.h"

#include <stdio.h>

static void require(bool holds, const char *promise) {
    if (holds) return;
    fprintf(stderr, "broken promise: %s\n", promise);
    abort();
}
#define REQUIRE(condition) require(condition, #condition)

static bool is_unit_or_zero(v3 normal) {
    return v3_length(normal) == 0 || fabsf(v3_length(normal) - 1) < 1e-5f;
}

static void check_mesh(const dp_scene *scene, const dp_mesh *mesh) {
    REQUIRE(mesh->triangle_count > 0 && isfinite(d3_length(mesh->origin)));
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        REQUIRE(isfinite(v3_length(mesh->positions[v])));
        REQUIRE(!mesh->normals || mesh->normal_indices || is_unit_or_zero(mesh->normals[v]));
        REQUIRE(!mesh->colors || (mesh->colors[v].x >= 0 && mesh->colors[v].y <= 1 && mesh->colors[v].z <= 1));
        REQUIRE(mesh->first_file_vertex + (mesh->file_vertices ? mesh->file_vertices[v] : v) <
                scene->file_vertex_count);
    }
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        REQUIRE(mesh->triangles[i] < mesh->vertex_count);
        REQUIRE(!mesh->normal_indices || mesh->normal_indices[i] == DP_NO_NORMAL ||
                (mesh->normals && is_unit_or_zero(mesh->normals[mesh->normal_indices[i]])));
        REQUIRE(!mesh->materials || mesh->materials[i / 3] <= scene->material_names.count);
        REQUIRE(!mesh->diagonals || mesh->diagonals[i / 3] < 8);
    }
    size_t covered = 0;
    for (size_t k = 0; k < mesh->part_count; covered += mesh->parts[k++].count)
        REQUIRE(mesh->parts[k].first == covered && mesh->parts[k].node < scene->nodes.count);
    REQUIRE(!mesh->part_count || covered == mesh->triangle_count);
}

// A pose is finite, or is refused.
static void check_clips(const dp_scene *scene) {
    dp_options options = dp_options_default();
    dp_player player = {0};
    dp_error error;
    bool posed = dp_options_set(&options, "clip", "*", &error) && dp_player_choose(&player, scene, &options, &error) &&
                 dp_player_seek(&player, 0.4 * player.seconds, &error);
    REQUIRE(posed || error.status == DP_ERROR_INPUT);
    for (size_t i = 0; posed && i < scene->meshes.count; i++) check_mesh(scene, &player.now.meshes.items[i]);
    for (size_t i = 0; posed && i < scene->instances.count; i++)
        REQUIRE(isnormal(dp_transform_determinant(&player.now.instances.items[i].transform)));
    dp_player_free(&player);
    dp_options_free(&options);
}

static void check_scene(const dp_scene *scene) {
    REQUIRE(scene->instances.count > 0);
    for (size_t i = 0; i < scene->meshes.count; i++) check_mesh(scene, &scene->meshes.items[i]);
    for (size_t i = 0; i < scene->nodes.count; i++)
        REQUIRE(*scene->nodes.items[i].name && (i ? scene->nodes.items[i].parent < i : true));
    for (size_t i = 0; i < scene->objects.count; i++) REQUIRE(scene->objects.items[i].node < scene->nodes.count);
    for (size_t i = 0; i < scene->instances.count; i++) {
        const dp_instance *instance = &scene->instances.items[i];
        REQUIRE(instance->mesh < scene->meshes.count && instance->object < scene->objects.count);
        REQUIRE(isnormal(dp_transform_determinant(&instance->transform)));
    }
    for (size_t i = 0; i < scene->cameras.count; i++) {
        const dp_camera *camera = &scene->cameras.items[i].camera;
        REQUIRE(isfinite(d3_length(d3_load(camera->target)) + d3_length(d3_load(camera->up)) + camera->fov));
    }
    if (scene->clips.count) check_clips(scene);
    dp_scene_info info;
    REQUIRE(dp_scene_describe(scene, &info, NULL));
    REQUIRE((info.triangles > 0 || scene->clips.count) &&
            isfinite(d3_length(d3_sub(d3_load(info.bounds[1]), d3_load(info.bounds[0])))));
    dp_scene_info_free(&info);
}

dp_scene *load_under_contract(const char *path, const char *bytes, size_t size, dp_error *error) {
    char *copy = malloc(size ? size : 1);
    dp_scene *scene = dp_scene_create(error);
    if (!copy || !scene) abort();
    if (size) memcpy(copy, bytes, size);
    *error = (dp_error){DP_OK, ""};
    bool ok = dp_scene_load_bytes(scene, path, (dp_file){copy, size, false}, NULL, error);
    free(copy);
    if (ok) {
        check_scene(scene);
        return scene;
    }
    REQUIRE(error->status != DP_OK && !strncmp(error->message, path, strlen(path)) && !strchr(error->message, '\n'));
    REQUIRE(!scene->source && !scene->meshes.count);
    dp_scene_destroy(scene);
    return NULL;
}
