// What a scene holds, in public terms.
#include "base/error.h"
#include "scene/scene.h"

static void extend_bounds(double bounds[2][3], const dp_mesh *mesh, const dp_transform *transform) {
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        double p[3];
        d3_store(p, dp_transform_point(transform, d3_add(mesh->origin, d3_from(mesh->positions[mesh->triangles[i]]))));
        for (int k = 0; k < 3; k++) {
            bounds[0][k] = p[k] < bounds[0][k] ? p[k] : bounds[0][k];
            bounds[1][k] = p[k] > bounds[1][k] ? p[k] : bounds[1][k];
        }
    }
}

static void measure(const dp_scene *scene, dp_scene_info *info) {
    for (int k = 0; k < 3 && scene->instances.count; k++) info->bounds[0][k] = INFINITY, info->bounds[1][k] = -INFINITY;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const dp_instance *instance = &scene->instances.items[i];
        const dp_mesh *mesh = &scene->meshes.items[instance->mesh];
        if (scene->objects.items[instance->object].hidden) continue;
        info->triangles += mesh->triangle_count;
        extend_bounds(info->bounds, mesh, &instance->transform);
    }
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
        if (!mesh->part_count) object->triangles += mesh->triangle_count, object->instances++;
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
    uint32_t *places = calloc(scene->nodes.count + 1, sizeof *places);
    bool ok = places && info->objects && info->cameras && info->materials && info->clips;
    if (ok) list_objects(scene, info, places);
    free(places);
    if (!ok) {
        dp_scene_info_free(info);
        return dp_fail_memory(error);
    }
    d3_store(info->up, scene->up);
    measure(scene, info);
    for (size_t i = 0; i < info->camera_count; i++) info->cameras[i] = scene->cameras.items[i].name;
    for (size_t i = 0; i < info->material_count; i++) info->materials[i] = scene->material_names.items[i];
    for (size_t i = 0; i < info->clip_count; i++)
        info->clips[i] = (dp_clip_info){scene->clips.items[i].name, scene->clips.items[i].seconds};
    return true;
}

void dp_scene_info_free(dp_scene_info *info) {
    free(info->objects);
    free(info->cameras);
    free(info->materials);
    free(info->clips);
    *info = (dp_scene_info){0};
}
