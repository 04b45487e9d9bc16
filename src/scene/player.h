// A scene as a clip poses it. The posed scenes share with the stored one all that does not move.
#pragma once

#include "base/pool.h"
#include "scene/bounds.h"
#include "scene/scene.h"

// Zero it to start. It must not be copied.
typedef struct dp_player {
    const dp_scene *stored;
    char *clip;     // the name that chose what plays; NULL for the stored pose
    double seconds; // of the longest clip that it names
    double fps;     // of a sequence

    // Both have the same meshes and instances, marked with how the clip moves them. `rest` is the pose in which
    // surfaces are prepared: as stored, but with each instance as large as it gets.
    dp_scene rest, now;
    double time;         // of `now`; NaN before any
    uint64_t version;    // changes with `now`; 0 while that is the same as `rest`
    uint32_t generation; // changes with `rest`
    dp_bounds swept;     // see dp_player_survey
    bool surveyed;

    dp_pool pool;
    uint64_t poses;
    bool *playing; // for each clip
    struct dp_joint_pose *joints;
    double *dials;
    struct dp_bone_pose *bones; // for the mesh in hand
    dp_scene *file, *rest_file; // of a sequence: the one last read, and the one that `rest` shows if not the first
    size_t file_number;
} dp_player;

// Chooses the options' clip, unless that is playing already. Free the player even if this fails.
bool dp_player_choose(dp_player *player, const dp_scene *scene, const dp_options *options, dp_error *error);
// Poses `now`. A negative time is the clip's start.
bool dp_player_seek(dp_player *player, double time, dp_error *error);
void dp_player_free(dp_player *player);

static inline bool dp_player_open(dp_player *player, const dp_scene *scene, const dp_options *options,
                                  dp_error *error) {
    return dp_player_choose(player, scene, options, error) && dp_player_seek(player, options->time, error);
}

// Completes `rest` from samples of the whole clip, once: its `swept` bounds, sizes and `paths`. It moves `now`.
bool dp_player_survey(dp_player *player, dp_error *error);

// Points, in the player's pool, whose hull is about that of everything that moves, over the whole clip. It moves `now`.
bool dp_player_outline(dp_player *player, const d3 **points, size_t *count, dp_error *error);

// For the player's own files.

// Makes `rest` and `now` show a scene, with their own lists of meshes, instances and cameras. It empties the pool.
bool dp_player_show(dp_player *player, const dp_scene *scene);
// Gives a mesh of `now` positions of its own, and marks its instances as moving. Call the second after all of the
// first.
bool dp_player_let_deform(dp_player *player, size_t mesh);
void dp_player_mark_instances(dp_player *player);

// kinematics.c. The first marks what the playing clips move; it is false when memory runs out.
bool dp_player_rig(dp_player *player);
bool dp_player_pose_rig(dp_player *player, double time, dp_error *error);

// sequence.c
bool dp_player_show_file(dp_player *player, const dp_scene *file);
bool dp_player_read_file(dp_player *player, double time, dp_error *error);
