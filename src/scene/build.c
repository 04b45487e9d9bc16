#include "scene/build.h"

#include "base/error.h"
#include "scene/capacity.h"
#include "scene/rigging.h"
#include "scene/rigid_skin.h"

#include <stdio.h>

dp_scene *dp_scene_begin(const char *source, dp_error *error) {
    dp_scene *scene = dp_scene_create(error);
    if (!scene) return NULL;
    scene->source = strdup(source);
    if (scene->source) return scene;
    dp_scene_destroy(scene);
    (void)dp_fail_memory(error);
    return NULL;
}

// The length of the UTF-8 character at `text`, or 0 if it is malformed or not allowed in XML.
static size_t character_length(const unsigned char *text, size_t available) {
    static const uint32_t least[] = {0, ' ', 0xa0, 0x800, 0x10000};
    size_t length = *text < 0x7f ? 1 : *text < 0xc0 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : *text < 0xf8 ? 4 : 0;
    if (!length || length > available) return 0;
    uint32_t code = length == 1 ? *text : *text & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff || code > 0x10ffff;
    return code < least[length] || reserved ? 0 : length;
}

// A copy that is safe to print, with U+FFFD for each byte that is not text; or `kind` and `number` if it is empty.
static char *clean_name(dp_span name, const char *kind, size_t number) {
    char clean[DP_MAX_NAME_BYTES + 4];
    size_t size = 0;
    for (size_t at = 0; at < name.length && size < DP_MAX_NAME_BYTES;) {
        size_t length = character_length((const unsigned char *)name.start + at, name.length - at);
        dp_span character = length                   ? (dp_span){name.start + at, length}
                            : name.start[at] == '\t' ? dp_span_of(" ")
                                                     : dp_span_of("\xef\xbf\xbd");
        memcpy(clean + size, character.start, character.length);
        size += character.length;
        at += length ? length : 1;
    }
    if (!size) size = (size_t)snprintf(clean, sizeof clean, "%s%zu", kind, number);
    return strndup(clean, size);
}

bool dp_scene_push_mesh(dp_scene *scene, dp_draft *draft, dp_error *error) {
    dp_mesh mesh;
    if (!dp_array_reserve(&scene->meshes, scene->meshes.count + 1) || !dp_draft_to_mesh(draft, &mesh))
        return dp_fail_memory(error);
    mesh.first_file_vertex = scene->file_vertex_count;
    scene->file_vertex_count += mesh.vertex_count;
    scene->meshes.items[scene->meshes.count++] = mesh;
    return true;
}

bool dp_scene_check_limit(const dp_scene *scene, const char *things, double count, double limit, dp_error *error) {
    return count <= limit ||
           dp_fail(error, DP_ERROR_INPUT, "%s: more %s than the limit of %.0f", scene->source, things, limit);
}

bool dp_scene_push_node(dp_scene *scene, dp_span name, uint32_t parent, const dp_transform *local, dp_error *error) {
    if (!dp_scene_check_limit(scene, "nodes", (double)scene->nodes.count, DP_MAX_NODES, error)) return false;
    dp_node node = {.name = clean_name(name, "node", scene->nodes.count),
                    .parent = parent,
                    .local = local ? *local : dp_transform_identity()};
    if (node.name && dp_array_push(&scene->nodes, node)) return true;
    free(node.name);
    return dp_fail_memory(error);
}

bool dp_scene_push_material(dp_scene *scene, dp_span name, dp_error *error) {
    char *clean = clean_name(name, "material", scene->material_names.count);
    if (clean && dp_array_push(&scene->material_names, clean)) return true;
    free(clean);
    return dp_fail_memory(error);
}

dp_camera dp_camera_looking(d3 eye, d3 forward, d3 up, double fov_radians, double ortho_height) {
    dp_camera camera = {.fov = fov_radians / dp_radians(1), .ortho_height = ortho_height};
    d3_store(camera.eye, eye);
    d3_store(camera.target, d3_add(eye, d3_unit(forward)));
    d3_store(camera.up, d3_unit(up));
    return camera;
}

// Files give a direction but no target. An orbit should go round the model, so the target is put at its depth.
static void aim_cameras(dp_scene *scene) {
    d3 center = {0};
    for (size_t i = 0; scene->cameras.count && i < scene->instances.count; i++) {
        const dp_instance *instance = &scene->instances.items[i];
        d3 place = dp_transform_point(&instance->transform, scene->meshes.items[instance->mesh].origin);
        center = d3_step(center, place, 1 / (double)scene->instances.count);
    }
    for (size_t i = 0; i < scene->cameras.count; i++) {
        dp_camera *camera = &scene->cameras.items[i].camera;
        d3 eye = d3_load(camera->eye), forward = d3_sub(d3_load(camera->target), eye), offset = d3_sub(center, eye);
        double depth = d3_dot(offset, forward);
        if (depth > 0.01 * d3_length(offset)) d3_store(camera->target, d3_step(eye, forward, depth));
    }
}

bool dp_scene_push_camera(dp_scene *scene, dp_span name, const dp_camera *camera, dp_error *error) {
    double size = d3_length(d3_load(camera->target)) + d3_length(d3_load(camera->up)) + fabs(camera->fov) +
                  fabs(camera->ortho_height);
    if (!(size <= DP_MAX_COORDINATE)) return true; // a broken camera is no reason to refuse the model
    dp_scene_camera_entry entry = {clean_name(name, "camera", scene->cameras.count), *camera};
    if (entry.name && dp_array_push(&scene->cameras, entry)) return true;
    free(entry.name);
    return dp_fail_memory(error);
}

bool dp_scene_push_clip(dp_scene *scene, dp_span name, double seconds, dp_error *error) {
    dp_clip clip = {clean_name(name, "clip", scene->clips.count), isfinite(seconds) && seconds > 0 ? seconds : 0};
    if (clip.name && dp_array_push(&scene->clips, clip)) return true;
    free(clip.name);
    return dp_fail_memory(error);
}

bool dp_scene_push_object(dp_scene *scene, uint32_t node, dp_error *error) {
    dp_object object = {.name = strdup(scene->nodes.items[node].name), .node = node};
    if (object.name && dp_array_push(&scene->objects, object)) return true;
    free(object.name);
    return dp_fail_memory(error);
}

bool dp_scene_push_instance(dp_scene *scene, uint32_t mesh, uint32_t node, const dp_transform *world, dp_error *error) {
    if (!dp_scene_check_limit(scene, "instances", (double)scene->instances.count + 1, DP_MAX_INSTANCES, error))
        return false;
    if (!dp_transform_is_sane(world))
        return dp_fail(error, DP_ERROR_INPUT, "%s: the transform of \"%s\" is not finite or goes beyond %g",
                       scene->source, scene->nodes.items[node].name, DP_MAX_COORDINATE);
    dp_instance instance = {.mesh = mesh};
    dp_instance_move(&instance, world);
    if (instance.absent) return true;
    bool has_object = scene->objects.count && scene->objects.items[scene->objects.count - 1].node == node;
    if (!has_object && !dp_scene_push_object(scene, node, error)) return false;
    instance.object = (uint32_t)scene->objects.count - 1;
    return dp_array_push(&scene->instances, instance) || dp_fail_memory(error);
}

// Makes the part's indices count on from the scene's.
static void renumber(dp_scene *part, const dp_scene *scene) {
    uint32_t materials = part->material_names.count ? (uint32_t)scene->material_names.count : 0;
    for (size_t i = 0; i < part->meshes.count; i++) {
        dp_mesh *mesh = &part->meshes.items[i];
        mesh->first_file_vertex += scene->file_vertex_count;
        for (size_t k = 0; k < mesh->part_count; k++) mesh->parts[k].node += (uint32_t)scene->nodes.count;
        for (size_t t = 0; materials && mesh->materials && t < mesh->triangle_count; t++)
            if (mesh->materials[t]) mesh->materials[t] += materials;
    }
    for (size_t i = 0; i < part->nodes.count; i++)
        if (part->nodes.items[i].parent != DP_NO_NODE) part->nodes.items[i].parent += (uint32_t)scene->nodes.count;
    for (size_t i = 0; i < part->objects.count; i++) part->objects.items[i].node += (uint32_t)scene->nodes.count;
    for (size_t i = 0; i < part->instances.count; i++) {
        part->instances.items[i].mesh += (uint32_t)scene->meshes.count;
        part->instances.items[i].object += (uint32_t)scene->objects.count;
    }
}

#define MAKE_ROOM(list) dp_array_reserve(&scene->list, scene->list.count + part->list.count)
#define MOVE(list) DP_MOVE_ITEMS(scene->list, part->list)

static double placed_triangles(const dp_scene *scene) {
    double count = 0;
    for (size_t i = 0; i < scene->instances.count; i++)
        count += scene->meshes.items[scene->instances.items[i].mesh].triangle_count;
    return count;
}

bool dp_scene_append(dp_scene *scene, dp_scene *part, dp_error *error) {
    if (!part->instances.count)
        return dp_fail(error, DP_ERROR_INPUT, "%s: it shows no faces: only points or lines, or parts scaled to nothing",
                       part->source);
    if (!dp_split_rigid_skins(part)) return dp_fail_memory(error);
    double instances = (double)(scene->instances.count + part->instances.count);
    if (!dp_scene_check_limit(part, "instances", instances, DP_MAX_INSTANCES, error) ||
        !dp_scene_check_limit(part, "triangles in all instances", placed_triangles(part), DP_MAX_PLACED_TRIANGLES,
                              error))
        return false;
    aim_cameras(part);
    if (!scene->source) {
        dp_scene empty = *scene;
        *scene = *part;
        *part = empty;
        return true;
    }
    if (scene->sequence || part->sequence)
        return dp_fail(error, DP_ERROR_INPUT, "%s: a numbered sequence cannot be drawn together with other models",
                       part->source);
    if (!MAKE_ROOM(meshes) || !MAKE_ROOM(objects) || !MAKE_ROOM(instances) || !MAKE_ROOM(cameras) ||
        !MAKE_ROOM(nodes) || !MAKE_ROOM(clips) || !MAKE_ROOM(material_names) ||
        !dp_rig_make_room(&scene->rig, &part->rig))
        return dp_fail_memory(error);
    renumber(part, scene);
    dp_rig_append(scene, &part->rig);
    MOVE(meshes);
    MOVE(objects);
    MOVE(instances);
    MOVE(cameras);
    MOVE(nodes);
    MOVE(clips);
    MOVE(material_names);
    scene->file_vertex_count += part->file_vertex_count;
    return true;
}
