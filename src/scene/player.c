// Choosing clips, and the lists that the posed scenes own.
#include "scene/player.h"

#include "base/error.h"
#include "drypoint/motion.h"
#include "options/values.h"
#include "scene/select.h"

#include <string.h>

static void *copy_of(dp_pool *pool, const void *items, size_t count, size_t size) {
    void *copy = dp_pool_allocate(pool, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}
#define OWN(list) ((list).items = copy_of(&player->pool, (list).items, (list).count, sizeof *(list).items))

bool dp_player_show(dp_player *player, const dp_scene *scene) {
    dp_pool_free(&player->pool);
    player->rest = player->now = *scene;
    player->rest.swept = player->surveyed ? &player->swept : NULL;
    player->generation++, player->version = 0;
    return !player->clip || (OWN(player->rest.meshes) && OWN(player->rest.instances) && OWN(player->now.meshes) &&
                             OWN(player->now.instances) && OWN(player->now.cameras));
}

bool dp_player_let_deform(dp_player *player, size_t index) {
    dp_mesh *mesh = &player->now.meshes.items[index];
    mesh->deforms = player->rest.meshes.items[index].deforms = true;
    return (mesh->positions = copy_of(&player->pool, mesh->positions, mesh->vertex_count, sizeof(v3)));
}

void dp_player_mark_instances(dp_player *player) {
    for (size_t i = 0; i < player->now.instances.count; i++) {
        dp_instance *instance = &player->now.instances.items[i];
        if (!instance->motion && player->now.meshes.items[instance->mesh].deforms) instance->motion = DP_RIGID;
        if (instance->motion == DP_STRETCHING || player->now.meshes.items[instance->mesh].deforms)
            instance->body = DP_LOOSE;
        player->rest.instances.items[i] = *instance;
    }
}

// Failing a clip of that very name, it may be a pattern; or a take of FBX, whose name follows its owner's and a bar.
static bool mark_clips(const dp_scene *scene, const char *name, bool *marked) {
    bool any = false;
    for (int loosely = 0; loosely < 2 && !any; loosely++)
        for (size_t i = 0; i < scene->clips.count; i++) {
            const char *own = scene->clips.items[i].name, *bar = strrchr(own, '|');
            marked[i] = loosely ? dp_name_matches(name, own) || (bar && !strcmp(name, bar + 1)) : !strcmp(name, own);
            any |= marked[i];
        }
    return any;
}

static bool refuse_clip(const dp_scene *scene, const char *name, dp_error *error) {
    char names[sizeof error->message / 2] = "";
    for (size_t i = 0; i < scene->clips.count; i++)
        dp_append(names, sizeof names, "%s\"%s\"", i ? ", " : "", scene->clips.items[i].name);
    return dp_fail(error, DP_ERROR_INPUT, "%s: no clip is named \"%.200s\"; it has %s",
                   scene->source ? scene->source : "empty scene", name, *names ? names : "none");
}

static bool start_clips(dp_player *player, const dp_scene *scene, const char *name, dp_error *error) {
    player->clip = strdup(name);
    player->playing = calloc(scene->clips.count + 1, sizeof *player->playing);
    if (!player->clip || !player->playing) return dp_fail_memory(error);
    if (!mark_clips(scene, name, player->playing)) return refuse_clip(scene, name, error);
    for (size_t i = 0; i < scene->clips.count; i++)
        if (player->playing[i]) player->seconds = fmax(player->seconds, scene->clips.items[i].seconds);
    if (scene->sequence) player->seconds = (double)scene->sequence->count / player->fps;
    return (scene->sequence ? dp_player_show_file(player, scene)
                            : dp_player_show(player, scene) && dp_player_rig(player)) ||
           dp_fail_memory(error);
}

bool dp_player_choose(dp_player *player, const dp_scene *scene, const dp_options *options, dp_error *error) {
    const char *name = options->clip;
    if (!name && options->time >= 0 && scene->clips.count) name = scene->clips.items[0].name;
    bool same = name && player->clip ? !strcmp(name, player->clip) : name == player->clip;
    if ((!scene->sequence || player->fps == options->fps) && player->stored == scene && same) return true;
    dp_player_free(player);
    player->stored = scene, player->fps = options->fps, player->time = NAN;
    if (name ? start_clips(player, scene, name, error) : dp_player_show(player, scene)) return true;
    dp_player_free(player);
    return false;
}

bool dp_player_seek(dp_player *player, double time, dp_error *error) {
    time = fmax(0, fmin(time, player->seconds));
    if (!player->clip || time == player->time) return true;
    player->time = NAN;
    if (!(player->stored->sequence ? dp_player_read_file : dp_player_pose_rig)(player, time, error)) return false;
    player->time = time, player->version = ++player->poses;
    return true;
}

void dp_player_free(dp_player *player) {
    dp_pool_free(&player->pool);
    free(player->clip);
    free(player->playing);
    if (player->file != player->rest_file) dp_scene_destroy(player->file);
    dp_scene_destroy(player->rest_file);
    *player = (dp_player){.generation = player->generation};
}

bool dp_scene_duration(const dp_scene *scene, const dp_options *options, double *seconds, dp_error *error) {
    dp_player player = {0};
    bool ok = dp_options_check(options, error) && dp_player_choose(&player, scene, options, error);
    *seconds = player.seconds;
    dp_player_free(&player);
    return ok;
}
