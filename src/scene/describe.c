// What a scene holds, in public terms.
#include "base/error.h"
#include "drypoint/motion.h"
#include "scene/player.h"

const bool *dp_mesh_used_vertices(const dp_mesh *mesh, dp_pool *pool) {
    bool *used = dp_pool_new(pool, bool, mesh->vertex_count);
    for (size_t i = 0; used && i < 3 * (size_t)mesh->triangle_count; i++) used[mesh->triangles[i]] = true;
    return used;
}

static bool measure(const dp_scene *scene, dp_scene_info *info, dp_pool *pool) {
    const bool **used = dp_pool_new(pool, const bool *, scene->meshes.count);
    if (!used) return false;
    dp_bounds bounds = dp_bounds_empty();
    info->triangles = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const dp_instance *instance = &scene->instances.items[i];
        const dp_mesh *mesh = &scene->meshes.items[instance->mesh];
        if (!dp_instance_is_shown(scene, instance)) continue;
        if (!used[instance->mesh]) used[instance->mesh] = dp_mesh_used_vertices(mesh, pool);
        if (!used[instance->mesh]) return false;
        info->triangles += mesh->triangle_count;
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            if (used[instance->mesh][v])
                dp_bounds_include(&bounds, dp_instance_point(instance, mesh, mesh->positions[v]));
    }
    if (!info->triangles) bounds = (dp_bounds){0};
    d3_store(info->bounds[0], bounds.low), d3_store(info->bounds[1], bounds.high);
    return true;
}

// Lists the nodes that have triangles in or below them. `places` has a zero for each node.
static void list_objects(const dp_scene *scene, dp_scene_info *info, uint32_t *places) {
    const dp_node *nodes = scene->nodes.items;
    dp_object_info *objects = info->objects;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const dp_mesh *mesh = &scene->meshes.items[scene->instances.items[i].mesh];
        for (size_t k = 0; k < mesh->part_count; k++) {
            objects[mesh->parts[k].node].triangles += mesh->parts[k].count;
            objects[mesh->parts[k].node].instances = 1;
        }
        dp_object_info *object = &objects[scene->objects.items[scene->instances.items[i].object].node];
        if (!mesh->part_count)
            object->triangles += mesh->triangle_count, object->instances += !scene->instances.items[i].piece;
    }
    for (size_t i = scene->nodes.count; i--;) {
        places[i] |= objects[i].instances > 0;
        if (places[i] && nodes[i].parent != DP_NO_NODE) places[nodes[i].parent] = 1;
    }
    for (size_t i = 0; i < scene->nodes.count; i++) {
        if (!places[i]) continue;
        places[i] = (uint32_t)info->object_count++;
        const dp_object_info *parent = nodes[i].parent == DP_NO_NODE ? NULL : &objects[places[nodes[i].parent]];
        objects[places[i]] =
            (dp_object_info){nodes[i].name, parent, objects[i].triangles, objects[i].instances, nodes[i].hidden};
    }
}

bool dp_scene_describe(const dp_scene *scene, dp_scene_info *info, dp_error *error) {
    *info = (dp_scene_info){.meters_per_unit = scene->meters_per_unit,
                            .objects = calloc(scene->nodes.count + 1, sizeof *info->objects),
                            .cameras = calloc(scene->cameras.count + 1, sizeof *info->cameras),
                            .camera_count = scene->cameras.count,
                            .materials = calloc(scene->material_names.count + 1, sizeof *info->materials),
                            .material_count = scene->material_names.count,
                            .clips = calloc(scene->clips.count + 1, sizeof *info->clips),
                            .clip_count = scene->clips.count};
    dp_pool pool = {0};
    uint32_t *places = dp_pool_new(&pool, uint32_t, scene->nodes.count);
    bool ok = places && info->objects && info->cameras && info->materials && info->clips && measure(scene, info, &pool);
    if (ok) list_objects(scene, info, places);
    dp_pool_free(&pool);
    if (!ok) {
        dp_scene_info_free(info);
        return dp_fail_memory(error);
    }
    d3_store(info->up, scene->up);
    for (size_t i = 0; i < info->camera_count; i++) info->cameras[i] = scene->cameras.items[i].name;
    for (size_t i = 0; i < info->material_count; i++) info->materials[i] = scene->material_names.items[i];
    for (size_t i = 0; i < info->clip_count; i++)
        info->clips[i] = (dp_clip_info){scene->clips.items[i].name, scene->clips.items[i].seconds};
    return true;
}

bool dp_scene_describe_posed(const dp_scene *scene, const dp_options *options, dp_scene_info *info, dp_error *error) {
    dp_player player = {0};
    dp_pool pool = {0};
    *info = (dp_scene_info){0};
    bool ok = dp_options_check(options, error) && dp_player_open(&player, scene, options, error) &&
              dp_scene_describe(scene, info, error);
    if (ok && scene->sequence) info->clips[0].seconds = (double)scene->sequence->count / options->fps;
    if (ok && player.clip && !measure(&player.now, info, &pool)) dp_scene_info_free(info), ok = dp_fail_memory(error);
    dp_pool_free(&pool);
    dp_player_free(&player);
    return ok;
}

void dp_scene_info_free(dp_scene_info *info) {
    free(info->objects);
    free(info->cameras);
    free(info->materials);
    free(info->clips);
    *info = (dp_scene_info){0};
}
