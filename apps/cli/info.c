// drypoint info
#include "cli.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

// Adds an item, taking it over. If either is NULL or memory runs out, frees both and gives NULL.
static json_t *append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0) return list;
    json_decref(list);
    return NULL;
}

static json_t *pack_point(const double *xyz) {
    return json_pack("[fff]", xyz[0], xyz[1], xyz[2]);
}

static status print_json(const dp_scene_info *info) {
    json_t *objects = json_array(), *cameras = json_array(), *clips = json_array();
    for (size_t i = 0; i < info->object_count; i++)
        if (info->objects[i].triangles > 0)
            objects = append(objects, json_pack("{sssI}", "name", info->objects[i].name, "triangles",
                                                (json_int_t)info->objects[i].triangles));
    for (size_t i = 0; i < info->camera_count; i++) cameras = append(cameras, json_string(info->cameras[i]));
    for (size_t i = 0; i < info->clip_count; i++)
        clips = append(clips, json_pack("{sssf}", "name", info->clips[i].name, "seconds", info->clips[i].seconds));
    json_t *root =
        json_pack("{sIs[oo]sososo}", "triangles", (json_int_t)info->triangles, "bounds", pack_point(info->bounds[0]),
                  pack_point(info->bounds[1]), "objects", objects, "cameras", cameras, "clips", clips);
    if (!root) return complain(STATUS_FAILED, "out of memory");
    json_dumpf(root, stdout, 0);
    putchar('\n');
    json_decref(root);
    return STATUS_OK;
}

static status print_text(const dp_scene_info *info) {
    const double *low = info->bounds[0], *high = info->bounds[1];
    printf("triangles  %" PRIu64 "\n", info->triangles);
    printf("bounds     %.9g,%.9g,%.9g to %.9g,%.9g,%.9g\n", low[0], low[1], low[2], high[0], high[1], high[2]);
    for (size_t i = 0; i < info->object_count; i++)
        if (info->objects[i].triangles > 0)
            printf("object     %s (%" PRIu64 " triangles)\n", info->objects[i].name, info->objects[i].triangles);
    for (size_t i = 0; i < info->camera_count; i++) printf("camera     %s\n", info->cameras[i]);
    for (size_t i = 0; i < info->clip_count; i++)
        printf("clip       %s (%g s)\n", info->clips[i].name, info->clips[i].seconds);
    return STATUS_OK;
}

static status print_scene(const request *call, const dp_scene *scene) {
    dp_scene_info info;
    dp_error error;
    if (!dp_scene_describe(scene, &info, &error)) return report_error(&error);
    clear_progress();
    status result = call->json ? print_json(&info) : print_text(&info);
    dp_scene_info_free(&info);
    return result;
}

status run_info(const request *call) {
    dp_scene *scene;
    status result = load_scene(call, &scene);
    if (result == STATUS_OK) result = print_scene(call, scene);
    dp_scene_destroy(scene);
    return result;
}
