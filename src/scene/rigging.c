#include "scene/rigging.h"

#include "base/error.h"
#include "base/sort.h"
#include "scene/capacity.h"

bool dp_scene_push_joint(dp_scene *scene, const dp_joint *added, uint32_t *joint, dp_error *error) {
    *joint = scene->clips.count ? (uint32_t)scene->rig.joints.count : DP_NO_JOINT;
    return !scene->clips.count || dp_array_push(&scene->rig.joints, *added) || dp_fail_memory(error);
}

bool dp_scene_push_channel(dp_scene *scene, const dp_channel *channel, dp_error *error) {
    if (!channel->key_count || !channel->width) return true;
    dp_clip *clip = &scene->clips.items[channel->clip];
    clip->seconds = fmax(clip->seconds, scene->rig.numbers.items[channel->times + channel->key_count - 1]);
    return dp_array_push(&scene->rig.channels, *channel) || dp_fail_memory(error);
}

bool dp_scene_push_rider(dp_scene *scene, uint32_t mesh, uint32_t node, uint32_t joint, const dp_transform *joint_world,
                         const dp_transform *offset, dp_error *error) {
    dp_transform world = dp_transform_compose(joint_world, offset);
    dp_rider rider = {(uint32_t)scene->instances.count, joint, DP_NO_DIAL, false, *offset};
    if (!dp_scene_push_instance(scene, mesh, node, &world, error)) return false;
    if (joint == DP_NO_JOINT) return true;
    if (scene->instances.count == rider.index) {
        dp_transform identity = dp_transform_identity();
        if (!dp_scene_push_instance(scene, mesh, node, &identity, error)) return false;
        dp_instance_move(&scene->instances.items[rider.index], &world);
    }
    return dp_array_push(&scene->rig.riders, rider) || dp_fail_memory(error);
}

bool dp_scene_push_riding_camera(dp_scene *scene, dp_span name, const dp_camera *camera, dp_rider rider,
                                 dp_error *error) {
    rider.index = (uint32_t)scene->cameras.count, rider.camera = true;
    if (!dp_scene_push_camera(scene, name, camera, error)) return false;
    return rider.joint == DP_NO_JOINT || scene->cameras.count == rider.index ||
           dp_array_push(&scene->rig.riders, rider) || dp_fail_memory(error);
}

static bool pulls(dp_influence influence) {
    return influence.weight > 0 && isfinite(influence.weight);
}

// Sorts the influences by vertex. A vertex that has none gets the last bone.
static bool list_pulls(dp_deformer *deformer, const dp_influence_array *influences) {
    uint32_t count = deformer->vertex_count, *starts = calloc((size_t)count + 2, sizeof *starts);
    deformer->pull_starts = starts;
    if (!starts || influences->count + count > UINT32_MAX) return false;
    uint32_t *cursors = starts + 1; // filling moves each from its own start to the next
    for (size_t i = 0; i < influences->count; i++) cursors[influences->items[i].vertex] += pulls(influences->items[i]);
    for (uint32_t v = 0; v < count; v++) cursors[v] += !cursors[v];
    dp_sizes_to_starts(cursors, count);
    deformer->pull_count = cursors[count];
    dp_pull *list = deformer->pulls = calloc(deformer->pull_count + 1, sizeof *list);
    if (!list) return false;
    for (size_t i = 0; i < influences->count; i++) {
        dp_influence influence = influences->items[i];
        if (pulls(influence)) list[cursors[influence.vertex]++] = (dp_pull){influence.joint, influence.weight};
    }
    for (uint32_t v = 0; v < count; v++) {
        if (cursors[v] == starts[v]) list[cursors[v]++] = (dp_pull){(uint32_t)deformer->bone_count - 1, 1};
        double total = 0;
        for (uint32_t i = starts[v]; i < cursors[v]; i++) total += list[i].weight;
        for (uint32_t i = starts[v]; i < cursors[v]; i++) list[i].weight = (float)(list[i].weight / total);
    }
    return true;
}

// A vertex that no face uses may be anywhere.
static v3 narrowed(d3 offset) {
    return d3_length(offset) <= DP_MAX_COORDINATE ? v3_from(offset) : (v3){0};
}

bool dp_rigging_shift(dp_rigging *rigging, uint32_t vertex, uint32_t dial, d3 offset) {
    dp_shift shift = {vertex, dial, narrowed(offset)};
    return v3_dot(shift.offset, shift.offset) == 0 || dp_array_push(&rigging->shifts, shift);
}

static bool make_deformer(dp_deformer *deformer, const dp_mesh *mesh, dp_rigging *rigging, uint32_t unbound) {
    if (rigging->bones.count && !dp_array_push(&rigging->bones, (dp_bone){unbound, dp_transform_identity()}))
        return false;
    deformer->shifts = rigging->shifts.items, deformer->shift_count = rigging->shifts.count;
    deformer->bones = rigging->bones.items, deformer->bone_count = rigging->bones.count;
    *rigging = (dp_rigging){.rest = rigging->rest, .influences = rigging->influences};
    deformer->rest = calloc(mesh->vertex_count, sizeof *deformer->rest);
    if (!deformer->rest) return false;
    d3 center = deformer->bone_count ? rigging->rest.items[deformer->anchor] : mesh->origin;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        deformer->rest[v] = narrowed(d3_sub(rigging->rest.items[v], center));
    for (size_t i = 0; i < deformer->bone_count; i++)
        deformer->bones[i].binding.origin = dp_transform_point(&deformer->bones[i].binding, center);
    return !deformer->bone_count || list_pulls(deformer, &rigging->influences);
}

bool dp_scene_push_deformer(dp_scene *scene, dp_rigging *rigging, uint32_t unbound, dp_error *error) {
    if (!scene->clips.count || (!rigging->bones.count && !rigging->shifts.count)) return true;
    const dp_mesh *mesh = &scene->meshes.items[scene->meshes.count - 1];
    dp_deformer deformer = {
        .mesh = (uint32_t)scene->meshes.count - 1, .vertex_count = mesh->vertex_count, .anchor = mesh->triangles[0]};
    if (make_deformer(&deformer, mesh, rigging, unbound) && dp_array_push(&scene->rig.deformers, deformer)) return true;
    dp_deformer_free(&deformer);
    return dp_fail_memory(error);
}

void dp_rigging_free(dp_rigging *rigging) {
    dp_array_free(&rigging->rest);
    dp_array_free(&rigging->shifts);
    dp_array_free(&rigging->influences);
    dp_array_free(&rigging->bones);
}

#define MAKE_ROOM(list) dp_array_reserve(&rig->list, rig->list.count + part->list.count)

bool dp_rig_make_room(dp_rig *rig, const dp_rig *part) {
    return MAKE_ROOM(joints) && MAKE_ROOM(dials) && MAKE_ROOM(channels) && MAKE_ROOM(numbers) && MAKE_ROOM(riders) &&
           MAKE_ROOM(deformers);
}

// Neither DP_NO_JOINT nor DP_NO_DIAL changes.
static void count_on(uint32_t *index, size_t earlier) {
    if (*index != UINT32_MAX) *index += (uint32_t)earlier;
}

void dp_rig_append(dp_scene *scene, dp_rig *part) {
    dp_rig *rig = &scene->rig;
    size_t joints = rig->joints.count, dials = rig->dials.count;
    for (size_t i = 0; i < part->joints.count; i++) count_on(&part->joints.items[i].parent, joints);
    for (size_t i = 0; i < part->channels.count; i++) {
        dp_channel *channel = &part->channels.items[i];
        count_on(&channel->clip, scene->clips.count);
        count_on(&channel->target, channel->property == DP_DIALS ? dials : joints);
        channel->times += rig->numbers.count, channel->values += rig->numbers.count;
    }
    for (size_t i = 0; i < part->riders.count; i++) {
        dp_rider *rider = &part->riders.items[i];
        count_on(&rider->index, rider->camera ? scene->cameras.count : scene->instances.count);
        count_on(&rider->joint, joints), count_on(&rider->dial, dials);
    }
    for (size_t i = 0; i < part->deformers.count; i++) {
        dp_deformer *deformer = &part->deformers.items[i];
        count_on(&deformer->mesh, scene->meshes.count);
        for (size_t k = 0; k < deformer->bone_count; k++) count_on(&deformer->bones[k].joint, joints);
        for (size_t k = 0; k < deformer->shift_count; k++) count_on(&deformer->shifts[k].dial, dials);
    }
    DP_MOVE_ITEMS(rig->joints, part->joints);
    DP_MOVE_ITEMS(rig->dials, part->dials);
    DP_MOVE_ITEMS(rig->channels, part->channels);
    DP_MOVE_ITEMS(rig->numbers, part->numbers);
    DP_MOVE_ITEMS(rig->riders, part->riders);
    DP_MOVE_ITEMS(rig->deformers, part->deformers);
}
