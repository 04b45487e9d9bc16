// Playing a numbered sequence of files. One is read at a time, so memory does not grow with their number.
#include "base/error.h"
#include "scene/player.h"
#include "scene/select.h"

#include <string.h>

bool dp_player_show_file(dp_player *player, const dp_scene *file) {
    if (!dp_player_show(player, file)) return false;
    for (size_t i = 0; i < file->meshes.count; i++)
        if (!dp_player_let_deform(player, i)) return false;
    for (size_t i = 0; i < file->instances.count; i++) player->now.instances.items[i].motion = DP_STRETCHING;
    dp_player_mark_instances(player);
    return true;
}

static bool same_topology(const dp_scene *a, const dp_scene *b) {
    if (a->meshes.count != b->meshes.count || a->instances.count != b->instances.count) return false;
    for (size_t i = 0; i < a->instances.count; i++)
        if (a->instances.items[i].mesh != b->instances.items[i].mesh) return false;
    for (size_t i = 0; i < a->meshes.count; i++) {
        const dp_mesh *p = &a->meshes.items[i], *q = &b->meshes.items[i];
        if (p->vertex_count != q->vertex_count || p->triangle_count != q->triangle_count ||
            memcmp(p->triangles, q->triangles, 3 * sizeof *p->triangles * p->triangle_count) != 0)
            return false;
    }
    return true;
}

static void take_pose(dp_scene *now, const dp_scene *file) {
    for (size_t i = 0; i < now->meshes.count; i++) {
        const dp_mesh *mesh = &file->meshes.items[i];
        now->meshes.items[i].origin = mesh->origin;
        memcpy(now->meshes.items[i].positions, mesh->positions, mesh->vertex_count * sizeof(v3));
    }
    for (size_t i = 0; i < now->instances.count; i++) {
        now->instances.items[i].transform = file->instances.items[i].transform;
        now->instances.items[i].absent = file->instances.items[i].absent;
    }
    for (size_t i = 0; i < now->cameras.count && i < file->cameras.count; i++)
        now->cameras.items[i].camera = file->cameras.items[i].camera;
}

static bool read_file(dp_player *player, size_t number, dp_error *error) {
    if (player->file && player->file_number == number) return true;
    if (player->file != player->rest_file) dp_scene_destroy(player->file);
    const dp_sequence *sequence = player->stored->sequence;
    player->file = dp_scene_create(error), player->file_number = number;
    if (player->file && sequence->read(sequence, number, player->file, error) &&
        dp_scene_hide_alike(player->file, player->stored, error))
        return true;
    dp_scene_destroy(player->file);
    player->file = NULL;
    return false;
}

// A file of another topology takes the place of `rest`, unless it is like the first again.
static bool change_rest(dp_player *player) {
    if (player->rest_file != player->file) dp_scene_destroy(player->rest_file);
    player->rest_file = same_topology(player->stored, player->file) ? NULL : player->file;
    if (dp_player_show_file(player, player->rest_file ? player->rest_file : player->stored)) return true;
    player->rest = player->now = (dp_scene){0}; // like no file, so that the next call tries again
    return false;
}

bool dp_player_read_file(dp_player *player, double time, dp_error *error) {
    double last = (double)player->stored->sequence->count - 1;
    if (!read_file(player, (size_t)fmin(floor(time * player->fps + 1e-3), last), error)) return false;
    if (!same_topology(&player->rest, player->file) && !change_rest(player)) return dp_fail_memory(error);
    take_pose(&player->now, player->file);
    return true;
}
