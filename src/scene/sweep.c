// What a whole clip does, from poses at even steps through it. Their number is bounded, and so is the memory.
#include "base/error.h"
#include "scene/player.h"

enum { SAMPLES_A_SECOND = 30, FEWEST_SAMPLES = 16, MOST_SAMPLES = 2048 };
// Vertices that one pass may pose. Reading one from a file costs as much as posing many.
enum { SURVEY_WORK = 2000000, OUTLINE_WORK = 12000000, FILE_COST = 4 };
// Of a rigid mesh, each sample takes at most so many vertices, and the next takes others.
enum { RIGID_VERTICES = 8192 };

typedef struct sweep {
    dp_player *player;
    void (*visit_point)(struct sweep *s, d3 point);
    bool surveys;
    dp_pool pool;
    uint32_t generation;
    const bool **used; // for each mesh of that generation

    dp_bounds bounds;
    struct reach {
        d3 point;
        double squared; // 0 while the cell is empty
    } * cells;
} sweep;

static bool moves(const dp_scene *scene, const dp_instance *instance) {
    return instance->motion && !scene->objects.items[instance->object].hidden;
}

static size_t stride_for(const dp_mesh *mesh) {
    return mesh->deforms ? 1 : mesh->vertex_count / RIGID_VERTICES + 1;
}

static size_t count_samples(const dp_player *player, double budget) {
    const dp_scene *scene = &player->now;
    const dp_sequence *sequence = player->stored->sequence;
    size_t work = 1 + scene->rig.channels.count + scene->rig.joints.count;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const dp_mesh *mesh = &scene->meshes.items[scene->instances.items[i].mesh];
        if (moves(scene, &scene->instances.items[i])) work += mesh->vertex_count / stride_for(mesh);
    }
    double affordable = fmax(FEWEST_SAMPLES, fmin(budget / (double)work / (sequence ? FILE_COST : 1), MOST_SAMPLES));
    return (size_t)fmin(affordable, sequence ? (double)sequence->count
                                             : fmax(ceil(player->seconds * SAMPLES_A_SECOND) + 1, FEWEST_SAMPLES));
}

static bool visit_points(sweep *s, size_t sample) {
    const dp_scene *scene = &s->player->now;
    if (!s->used || s->generation != s->player->generation) {
        dp_pool_free(&s->pool);
        s->used = dp_pool_new(&s->pool, const bool *, scene->meshes.count), s->generation = s->player->generation;
        if (!s->used) return false;
    }
    for (size_t i = 0; i < scene->instances.count; i++) {
        const dp_instance *instance = &scene->instances.items[i];
        const dp_mesh *mesh = &scene->meshes.items[instance->mesh];
        if (!moves(scene, instance) || instance->absent) continue;
        if (!s->used[instance->mesh]) s->used[instance->mesh] = dp_mesh_used_vertices(mesh, &s->pool);
        if (!s->used[instance->mesh]) return false;
        for (size_t stride = stride_for(mesh), v = sample % stride; v < mesh->vertex_count; v += stride)
            if (s->used[instance->mesh][v]) s->visit_point(s, dp_instance_point(instance, mesh, mesh->positions[v]));
    }
    return true;
}

// Adds this pose to each vertex's path. Uneven weights keep a motion and its reverse from cancelling.
static bool extend_paths(dp_player *player, size_t sample, size_t samples) {
    float weight = (float)((0.5 + fmod((double)sample * 0.6180339887, 1)) / sqrt((double)samples));
    for (size_t i = 0; i < player->rest.meshes.count; i++) {
        dp_mesh *rest = &player->rest.meshes.items[i];
        if (!rest->deforms) continue;
        if (!rest->paths) rest->paths = dp_pool_new(&player->pool, v3, rest->vertex_count);
        if (!rest->paths) return false;
        const v3 *posed = player->now.meshes.items[i].positions;
        for (uint32_t v = 0; v < rest->vertex_count; v++)
            rest->paths[v] = v3_step(rest->paths[v], v3_sub(posed[v], rest->positions[v]), weight);
    }
    return true;
}

static void enlarge_rest(dp_player *player) {
    for (size_t i = 0; i < player->rest.instances.count; i++) {
        dp_instance *rest = &player->rest.instances.items[i];
        const dp_instance *now = &player->now.instances.items[i];
        if (now->motion && !now->absent &&
            (rest->absent ||
             fabs(dp_transform_determinant(&now->transform)) > 1.1 * fabs(dp_transform_determinant(&rest->transform))))
            *rest = *now;
    }
}

// It ends on the first pose, so that a sequence is back at the topology that it began with.
static bool run(sweep *s, double budget, dp_error *error) {
    dp_player *player = s->player;
    size_t samples = count_samples(player, budget);
    double last = player->seconds - (player->stored->sequence ? 1 / player->fps : 0);
    bool ok = true;
    for (size_t i = samples; ok && i--;) {
        ok = dp_player_seek(player, i ? last * (double)i / (double)(samples - 1) : 0, error) &&
             ((visit_points(s, i) && (!s->surveys || extend_paths(player, i, samples))) || dp_fail_memory(error));
        if (ok && s->surveys) enlarge_rest(player);
    }
    dp_pool_free(&s->pool);
    s->used = NULL;
    return ok;
}

static void include_point(sweep *s, d3 point) {
    dp_bounds_include(&s->bounds, point);
}

bool dp_player_survey(dp_player *player, dp_error *error) {
    if (!player->clip || player->surveyed) return true;
    sweep s = {.player = player, .visit_point = include_point, .surveys = true, .bounds = dp_bounds_empty()};
    if (!run(&s, SURVEY_WORK, error)) return false;
    player->swept = s.bounds, player->rest.swept = &player->swept, player->surveyed = true;
    return true;
}

// Directions from the middle of the bounds are binned on the faces of a cube, and each bin keeps its farthest point.
enum { SIDE = 64, CELLS = 6 * SIDE * SIDE };

static double across(double value, double low, double high) {
    return (2 * value - low - high) / (high - low + 1e-300);
}

static size_t bin_of(double slope) {
    return (size_t)((slope + 1) * (SIDE / 2.0 - 1e-6));
}

static void keep_if_farthest(sweep *s, d3 point) {
    d3 low = s->bounds.low, high = s->bounds.high;
    double p[3] = {across(point.x, low.x, high.x), across(point.y, low.y, high.y), across(point.z, low.z, high.z)};
    size_t axis = fabs(p[0]) > fabs(p[1]) ? 0 : 1;
    if (fabs(p[2]) > fabs(p[axis])) axis = 2;
    double squared = p[0] * p[0] + p[1] * p[1] + p[2] * p[2], inverse = 1 / p[axis];
    if (!isnormal(squared)) return;
    size_t face = 2 * axis + (p[axis] < 0);
    struct reach *cell =
        s->cells + (face * SIDE + bin_of(p[(axis + 1) % 3] * inverse)) * SIDE + bin_of(p[(axis + 2) % 3] * inverse);
    if (squared > cell->squared) *cell = (struct reach){point, squared};
}

bool dp_player_outline(dp_player *player, const d3 **points, size_t *count, dp_error *error) {
    *count = 0;
    if (!player->clip) return true;
    if (!dp_player_survey(player, error)) return false;
    sweep s = {.player = player,
               .visit_point = keep_if_farthest,
               .bounds = player->swept,
               .cells = calloc(CELLS, sizeof *s.cells)};
    bool ok = s.cells ? run(&s, OUTLINE_WORK, error) : dp_fail_memory(error);
    d3 *kept = ok ? dp_pool_new(&player->pool, d3, CELLS) : NULL;
    for (size_t i = 0; kept && i < CELLS; i++)
        if (s.cells[i].squared > 0) kept[(*count)++] = s.cells[i].point;
    free(s.cells);
    *points = kept;
    return ok && (kept || dp_fail_memory(error));
}
