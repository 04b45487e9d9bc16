#include "scene/rigid_skin.h"

#include "base/sort.h"

static const float WHOLE_WEIGHT = 0.9999f;

typedef struct splitter {
    dp_scene *scene;
    dp_pool pool;
    dp_transform *joints; // their places in the stored pose
    uint32_t *holders;    // for each mesh: its only instance + 1, or DP_LOOSE if it has several or that one moves

    dp_mesh whole;    // in hand
    uint64_t *order;  // its triangles, keyed by joint
    uint32_t *places; // for each of its vertices: its index in a piece + 1
} splitter;

// False if several bones share the vertex.
static bool find_joint(const dp_deformer *deformer, uint32_t vertex, uint32_t *joint) {
    for (uint32_t i = deformer->pull_starts[vertex]; i < deformer->pull_starts[vertex + 1]; i++) {
        *joint = deformer->bones[deformer->pulls[i].bone].joint;
        if (deformer->pulls[i].weight > WHOLE_WEIGHT) return true;
    }
    return false;
}

// False if some triangle bends, or its joint is scaled to nothing in the stored pose.
static bool key_by_joint(const splitter *s, const dp_deformer *deformer) {
    for (size_t corner = 0; corner < 3 * (size_t)s->whole.triangle_count; corner++) {
        uint32_t joint;
        if (!find_joint(deformer, s->whole.triangles[corner], &joint)) return false;
        if (corner % 3 && joint != dp_pair_key(s->order[corner / 3])) return false;
        if (corner % 3) continue;
        if (joint != DP_NO_JOINT && !isnormal(dp_transform_determinant(s->joints + joint))) return false;
        s->order[corner / 3] = dp_pair(joint, corner / 3);
    }
    return true;
}

// The chosen items of an optional array. Sets `*failed` when memory runs out.
static void *gather(const void *from, size_t size, const uint32_t *chosen, size_t count, bool *failed) {
    char *to = from ? calloc(count + 1, size) : NULL;
    *failed |= from && !to;
    for (size_t i = 0; to && i < count; i++) memcpy(to + i * size, (const char *)from + chosen[i] * size, size);
    return to;
}

// Free the piece even if this fails.
static bool cut_piece(splitter *s, const uint64_t *order, uint32_t count, dp_mesh *piece) {
    const dp_mesh *whole = &s->whole;
    uint32_t *triangles = dp_pool_new(&s->pool, uint32_t, count),
             *vertices = dp_pool_new(&s->pool, uint32_t, 3 * (size_t)count), used = 0;
    *piece = (dp_mesh){.origin = whole->origin, .triangle_count = count, .first_file_vertex = whole->first_file_vertex};
    bool failed = s->pool.failed;
    if (failed) return false;
    for (uint32_t t = 0; t < count; t++) triangles[t] = dp_pair_value(order[t]);
#define GATHER(array, width, chosen, length)                                                                           \
    (piece->array = gather(whole->array, (width) * sizeof *whole->array, chosen, length, &failed))
    if (!GATHER(triangles, 3, triangles, count)) return false;
    for (uint32_t *corner = piece->triangles; corner < piece->triangles + 3 * (size_t)count; corner++) {
        if (!s->places[*corner]) vertices[used] = *corner, s->places[*corner] = ++used;
        *corner = s->places[*corner] - 1;
    }
    piece->vertex_count = used;
    GATHER(smoothing_groups, 1, triangles, count), GATHER(materials, 1, triangles, count),
        GATHER(diagonals, 1, triangles, count);
    GATHER(positions, 1, vertices, used), GATHER(normals, 1, vertices, used), GATHER(colors, 1, vertices, used);
    if (!failed && (piece->file_vertices = calloc(used + (size_t)1, sizeof *vertices)))
        memcpy(piece->file_vertices, vertices, used * sizeof *vertices);
    return piece->file_vertices;
}

// The first piece takes the place of the whole.
static bool add_piece(splitter *s, uint32_t holder, size_t first, size_t end) {
    dp_scene *scene = s->scene;
    dp_instance instance = scene->instances.items[holder];
    dp_mesh piece;
    if (!cut_piece(s, s->order + first, end - first, &piece) || (first && !dp_array_push(&scene->meshes, piece))) {
        dp_mesh_free(&piece);
        return false;
    }
    if (first) instance.mesh = scene->meshes.count - 1, instance.piece = true, holder = scene->instances.count;
    scene->meshes.items[instance.mesh] = piece;
    uint32_t joint = dp_pair_key(s->order[first]);
    return (!first || dp_array_push(&scene->instances, instance)) &&
           (joint == DP_NO_JOINT ||
            dp_array_push(&scene->rig.riders,
                          (dp_rider){holder, joint, DP_NO_DIAL, false, dp_transform_inverse(s->joints + joint)}));
}

// Empties the deformer if it is done with.
static bool split_skin(splitter *s, dp_deformer *deformer) {
    dp_mesh *whole = &s->whole;
    *whole = s->scene->meshes.items[deformer->mesh];
    uint32_t holder = s->holders[deformer->mesh], count = whole->triangle_count;
    if (!deformer->bone_count || deformer->shift_count || !holder || holder == DP_LOOSE || whole->parts ||
        whole->normal_indices || whole->file_vertices)
        return true;
    if (!(s->order = dp_pool_new(&s->pool, uint64_t, 2 * (size_t)count))) return false;
    if (!key_by_joint(s, deformer)) return dp_pool_release(&s->pool, s->order), true;
    dp_sort_pairs(s->order, s->order + count, count);
    bool ok = (s->places = dp_pool_new(&s->pool, uint32_t, whole->vertex_count));
    s->scene->meshes.items[deformer->mesh] = (dp_mesh){0};
    for (size_t first = 0, end; ok && first < count; first = end) {
        for (end = first + 1; end < count && dp_pair_key(s->order[end]) == dp_pair_key(s->order[first]);) end++;
        ok = add_piece(s, holder - 1, first, end);
    }
    dp_mesh_free(whole), dp_deformer_free(deformer);
    *deformer = (dp_deformer){0};
    return ok;
}

static void find_holders(const splitter *s) {
    const dp_scene *scene = s->scene;
    dp_transform identity = dp_transform_identity();
    for (uint32_t i = 0; i < scene->instances.count; i++) {
        const dp_instance *instance = scene->instances.items + i;
        bool plain =
            dp_transform_distance(&instance->transform, &identity) == 0 && d3_length(instance->transform.origin) == 0;
        s->holders[instance->mesh] = plain && !s->holders[instance->mesh] ? i + 1 : DP_LOOSE;
    }
    for (size_t i = 0; i < scene->rig.riders.count; i++) {
        const dp_rider *rider = scene->rig.riders.items + i;
        if (!rider->camera) s->holders[scene->instances.items[rider->index].mesh] = DP_LOOSE;
    }
}

bool dp_split_rigid_skins(dp_scene *scene) {
    dp_rig *rig = &scene->rig;
    if (!rig->deformers.count) return true;
    splitter s = {.scene = scene};
    s.joints = dp_pool_new(&s.pool, dp_transform, rig->joints.count);
    s.holders = dp_pool_new(&s.pool, uint32_t, scene->meshes.count);
    bool ok = !s.pool.failed;
    for (size_t i = 0; ok && i < rig->joints.count; i++) {
        const dp_joint *joint = rig->joints.items + i;
        s.joints[i] =
            joint->parent == DP_NO_JOINT ? joint->local : dp_transform_compose(s.joints + joint->parent, &joint->local);
    }
    if (ok) find_holders(&s);
    size_t kept = 0;
    for (size_t i = 0; i < rig->deformers.count; i++) {
        ok = ok && split_skin(&s, rig->deformers.items + i);
        if (rig->deformers.items[i].rest) rig->deformers.items[kept++] = rig->deformers.items[i];
    }
    rig->deformers.count = kept;
    dp_pool_free(&s.pool);
    return ok;
}
