// From a time to the places of joints, and from those to instances, cameras and vertices.
#include "base/error.h"
#include "scene/build.h"
#include "scene/capacity.h"
#include "scene/player.h"
#include "scene/pose.h"

typedef struct dp_joint_pose {
    dp_transform world;
    double parts[DP_DIALS];
    uint32_t body;
    bool keyed, turns; // by its own channels
    // By those or its ancestors'. An uneven map is no similarity, and one that stretches changes the shape it carries.
    bool uneven, stretches;
} dp_joint_pose;

typedef struct dp_bone_pose {
    v3 x, y, z, origin;
} dp_bone_pose;

// Exporters bake a scale of 1 with rounding errors well below this.
#define EVEN 1e-4

static bool is_uneven(const dp_transform *t) {
    double xx = d3_dot(t->x, t->x);
    return fabs(d3_dot(t->y, t->y) - xx) + fabs(d3_dot(t->z, t->z) - xx) + fabs(d3_dot(t->x, t->y)) +
               fabs(d3_dot(t->y, t->z)) + fabs(d3_dot(t->z, t->x)) >
           2 * EVEN * xx;
}

static bool scales_unevenly(const dp_rig *rig, const dp_channel *channel) {
    const float *values = rig->numbers.items + channel->values;
    for (size_t i = 0; i < channel->key_count * dp_values_a_key(channel); i++, values += 3)
        if (fabsf(values[1] - values[0]) + fabsf(values[2] - values[0]) > EVEN * fabsf(values[0])) return true;
    return false;
}

// `dials` gets 1 for each that a channel turns.
static void mark_joints(dp_player *player) {
    const dp_rig *rig = &player->stored->rig;
    for (size_t i = 0; i < rig->channels.count; i++) {
        const dp_channel *channel = &rig->channels.items[i];
        if (!player->playing[channel->clip]) continue;
        if (channel->property == DP_DIALS) {
            for (size_t k = 0; k < channel->width; k++) player->dials[channel->target + k] = 1;
            continue;
        }
        dp_joint_pose *joint = &player->joints[channel->target];
        joint->keyed = true;
        joint->turns |= channel->property == DP_ROTATION;
        if (channel->property == DP_SCALING && !joint->stretches)
            joint->stretches = scales_unevenly(rig, channel) || is_uneven(&rig->joints.items[channel->target].local);
    }
    for (size_t i = 0; i < rig->joints.count; i++) {
        const dp_joint *stored = &rig->joints.items[i];
        dp_joint_pose *joint = &player->joints[i], outer = {0};
        if (stored->parent != DP_NO_JOINT) outer = player->joints[stored->parent];
        memcpy(joint->parts, stored->parts, sizeof joint->parts);
        joint->body = joint->keyed ? (uint32_t)i + 1 : outer.body;
        joint->stretches |= outer.stretches || (outer.uneven && joint->turns);
        joint->uneven = outer.uneven || joint->stretches || is_uneven(&stored->local);
    }
}

static uint32_t body_of_bone(const dp_player *player, const dp_bone *bone) {
    return bone->joint == DP_NO_JOINT ? 0 : player->joints[bone->joint].body;
}

static bool find_bodies(dp_player *player, const dp_deformer *deformer) {
    uint32_t *bodies = dp_pool_new(&player->pool, uint32_t, deformer->vertex_count);
    if (!bodies) return false;
    for (uint32_t v = 0; deformer->bone_count && v < deformer->vertex_count; v++)
        for (uint32_t first = deformer->pull_starts[v], i = first; i < deformer->pull_starts[v + 1]; i++) {
            uint32_t body = body_of_bone(player, &deformer->bones[deformer->pulls[i].bone]);
            bodies[v] = i == first || body == bodies[v] ? body : DP_LOOSE;
        }
    for (size_t i = 0; i < deformer->shift_count; i++)
        if (player->dials[deformer->shifts[i].dial] != 0) bodies[deformer->shifts[i].vertex] = DP_LOOSE;
    player->rest.meshes.items[deformer->mesh].bodies = bodies;
    return true;
}

static bool is_driven(const dp_player *player, const dp_deformer *deformer) {
    for (size_t i = 0; i < deformer->bone_count; i++)
        if (body_of_bone(player, &deformer->bones[i])) return true;
    for (size_t i = 0; i < deformer->shift_count; i++)
        if (player->dials[deformer->shifts[i].dial] != 0) return true;
    return false;
}

bool dp_player_rig(dp_player *player) {
    const dp_rig *rig = &player->stored->rig;
    size_t most_bones = 0;
    for (size_t i = 0; i < rig->deformers.count; i++)
        if (rig->deformers.items[i].bone_count > most_bones) most_bones = rig->deformers.items[i].bone_count;
    player->joints = dp_pool_new(&player->pool, dp_joint_pose, rig->joints.count);
    player->dials = dp_pool_new(&player->pool, double, rig->dials.count);
    player->bones = dp_pool_new(&player->pool, dp_bone_pose, most_bones);
    if (player->pool.failed) return false;
    mark_joints(player);
    for (size_t i = 0; i < rig->deformers.count; i++)
        if (is_driven(player, &rig->deformers.items[i]) &&
            !(dp_player_let_deform(player, rig->deformers.items[i].mesh) &&
              find_bodies(player, &rig->deformers.items[i])))
            return false;
    for (size_t i = 0; i < rig->dials.count; i++) player->dials[i] = rig->dials.items[i];
    for (size_t i = 0; i < rig->riders.count; i++) {
        const dp_rider *rider = &rig->riders.items[i];
        const dp_joint_pose *joint = &player->joints[rider->joint];
        if (rider->camera || !joint->body) continue;
        dp_instance *instance = &player->now.instances.items[rider->index];
        instance->motion = joint->stretches ? DP_STRETCHING : DP_RIGID, instance->body = joint->body;
    }
    dp_player_mark_instances(player);
    return true;
}

static dp_transform place_on(const dp_player *player, uint32_t joint, const dp_transform *local) {
    return joint == DP_NO_JOINT ? *local : dp_transform_compose(&player->joints[joint].world, local);
}

static void pose_joints(dp_player *player, double time) {
    const dp_rig *rig = &player->stored->rig;
    for (size_t i = 0; i < rig->channels.count; i++) {
        const dp_channel *channel = &rig->channels.items[i];
        if (!player->playing[channel->clip]) continue;
        dp_channel_sample(rig, channel, time,
                          channel->property == DP_DIALS ? player->dials + channel->target
                                                        : player->joints[channel->target].parts + channel->property);
    }
    for (size_t i = 0; i < rig->joints.count; i++) {
        dp_joint_pose *joint = &player->joints[i];
        dp_transform local = joint->keyed ? dp_transform_of_joint(joint->parts) : rig->joints.items[i].local;
        joint->world = place_on(player, rig->joints.items[i].parent, &local);
    }
}

// The target stays as far ahead as it was stored.
static void carry_camera(dp_player *player, const dp_rider *rider, const dp_transform *world) {
    const dp_camera *stored = &player->stored->cameras.items[rider->index].camera;
    dp_camera *camera = &player->now.cameras.items[rider->index].camera;
    double distance = d3_length(d3_sub(d3_load(stored->target), d3_load(stored->eye)));
    d3_store(camera->eye, world->origin);
    d3_store(camera->target, d3_step(world->origin, d3_unit(world->z), -distance));
    d3_store(camera->up, d3_unit(world->y));
    if (rider->dial == DP_NO_DIAL) return;
    if (stored->ortho_height > 0)
        camera->ortho_height = 2 * fabs(player->dials[rider->dial]);
    else
        camera->fov = player->dials[rider->dial] / dp_radians(1);
}

static bool carry_riders(dp_player *player) {
    const dp_rig *rig = &player->stored->rig;
    for (size_t i = 0; i < rig->riders.count; i++) {
        const dp_rider *rider = &rig->riders.items[i];
        if (!rider->camera && !player->joints[rider->joint].body) continue;
        dp_transform world = place_on(player, rider->joint, &rider->offset);
        if (!dp_transform_is_sane(&world)) return false;
        if (rider->camera)
            carry_camera(player, rider, &world);
        else
            dp_instance_move(&player->now.instances.items[rider->index], &world);
    }
    return true;
}

// The mesh's origin travels with its anchor, so that single precision serves however far the figure walks.
static bool pose_bones(dp_player *player, const dp_deformer *deformer, dp_mesh *mesh) {
    mesh->origin = d3_scale(d3_from(player->stored->meshes.items[deformer->mesh].positions[deformer->anchor]), -1);
    for (uint32_t i = deformer->pull_starts[deformer->anchor]; i < deformer->pull_starts[deformer->anchor + 1]; i++) {
        const dp_bone *bone = &deformer->bones[deformer->pulls[i].bone];
        d3 place = place_on(player, bone->joint, &bone->binding).origin;
        mesh->origin = d3_step(mesh->origin, place, deformer->pulls[i].weight);
    }
    for (size_t i = 0; i < deformer->bone_count; i++) {
        dp_transform t = place_on(player, deformer->bones[i].joint, &deformer->bones[i].binding);
        if (!dp_transform_is_sane(&t)) return false;
        player->bones[i] =
            (dp_bone_pose){v3_from(t.x), v3_from(t.y), v3_from(t.z), v3_from(d3_sub(t.origin, mesh->origin))};
    }
    return true;
}

// Linear blend skinning, in place.
static void skin(const dp_deformer *deformer, const dp_bone_pose *bones, v3 *positions) {
    const dp_pull *pull = deformer->pulls;
    for (uint32_t v = 0; v < deformer->vertex_count; v++) {
        v3 p = positions[v], sum = {0, 0, 0};
        for (const dp_pull *end = deformer->pulls + deformer->pull_starts[v + 1]; pull < end; pull++) {
            const dp_bone_pose *bone = &bones[pull->bone];
            sum = v3_step(sum, v3_step(v3_step(v3_step(bone->origin, bone->x, p.x), bone->y, p.y), bone->z, p.z),
                          pull->weight);
        }
        positions[v] = sum;
    }
}

static bool deform(dp_player *player, const dp_deformer *deformer, dp_mesh *mesh) {
    v3 *positions = memcpy(mesh->positions, deformer->rest, deformer->vertex_count * sizeof *positions);
    for (size_t i = 0; i < deformer->shift_count; i++) {
        dp_shift shift = deformer->shifts[i];
        positions[shift.vertex] = v3_step(positions[shift.vertex], shift.offset, (float)player->dials[shift.dial]);
    }
    if (deformer->bone_count && !pose_bones(player, deformer, mesh)) return false;
    if (deformer->bone_count) skin(deformer, player->bones, positions);
    bool sane = true;
    for (uint32_t v = 0; v < deformer->vertex_count; v++)
        sane &= fabsf(positions[v].x) + fabsf(positions[v].y) + fabsf(positions[v].z) <= (float)DP_MAX_COORDINATE;
    return sane;
}

bool dp_player_pose_rig(dp_player *player, double time, dp_error *error) {
    const dp_rig *rig = &player->stored->rig;
    pose_joints(player, time);
    bool sane = carry_riders(player);
    for (size_t i = 0; sane && i < rig->deformers.count; i++) {
        dp_mesh *mesh = &player->now.meshes.items[rig->deformers.items[i].mesh];
        sane = !mesh->deforms || deform(player, &rig->deformers.items[i], mesh);
    }
    return sane || dp_fail(error, DP_ERROR_INPUT, "%s: at %g s, clip \"%.200s\" is not finite or goes beyond %g",
                           player->stored->source, time, player->clip, DP_MAX_COORDINATE);
}
