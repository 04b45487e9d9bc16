// Choosing and hiding objects by name.
#include "scene/select.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

// fnmatch would depend on the locale, and would take the brackets in names such as "Bolt[2]" for a set.
bool dp_name_matches(const char *pattern, const char *name) {
    const char *after_star = NULL, *resume = NULL;
    while (*name) {
        if (*pattern == '*')
            after_star = ++pattern, resume = name;
        else if (*pattern == *name)
            pattern++, name++;
        else if (after_star)
            pattern = after_star, name = ++resume;
        else
            return false;
    }
    return !pattern[strspn(pattern, "*")];
}

static bool fail_unknown(const dp_scene *scene, const char *name, dp_error *error) {
    char names[400] = "";
    size_t listed = 0, length = 0;
    for (; listed < scene->nodes.count && length < sizeof names - 100; listed++)
        length += (size_t)snprintf(names + length, sizeof names - length, "%s\"%.80s\"", listed ? ", " : "",
                                   scene->nodes.items[listed].name);
    return dp_fail(error, DP_ERROR_OPTION, "%s: no object is named \"%.200s\"; the names are %s%s", scene->source, name,
                   names, listed < scene->nodes.count ? ", ..." : "");
}

// Marks the nodes that the names match, and everything below them.
static bool mark(const dp_scene *scene, const char *const *names, size_t count, bool *marked, dp_error *error) {
    const dp_node *nodes = scene->nodes.items;
    for (size_t k = 0; k < count; k++) {
        bool found = false;
        for (size_t i = 0; i < scene->nodes.count; i++)
            if (dp_name_matches(names[k], nodes[i].name)) found = marked[i] = true;
        if (!found) return fail_unknown(scene, names[k], error);
    }
    for (size_t i = 0; i < scene->nodes.count; i++)
        marked[i] |= nodes[i].parent != DP_NO_NODE && marked[nodes[i].parent];
    return true;
}

static bool is_shown(const dp_scene *scene, const dp_instance *instance, const bool *hidden) {
    const dp_mesh *mesh = &scene->meshes.items[instance->mesh];
    for (size_t k = 0; k < mesh->part_count; k++)
        if (!hidden[mesh->parts[k].node]) return true;
    return !mesh->part_count && !hidden[scene->objects.items[instance->object].node];
}

// Moves each part's rows, of `size` bytes a triangle, to its new first triangle.
static void move_rows(const dp_mesh *mesh, const uint32_t *firsts, void *rows, size_t size, char *scratch) {
    if (!rows) return;
    size_t total = 0;
    for (size_t k = 0; k < mesh->part_count; k++) {
        const dp_part *part = &mesh->parts[k];
        memcpy(scratch + firsts[k] * size, (char *)rows + part->first * size, part->count * size);
        total += part->count;
    }
    memcpy(rows, scratch, total * size);
}

static void put_shown_parts_first(dp_mesh *mesh, const bool *hidden, uint32_t *firsts, char *scratch) {
    uint32_t next = 0;
    for (int pass = 0; pass < 2; pass++) {
        mesh->triangle_count = next;
        for (size_t k = 0; k < mesh->part_count; k++)
            if (hidden[mesh->parts[k].node] == pass) firsts[k] = next, next += mesh->parts[k].count;
    }
    move_rows(mesh, firsts, mesh->triangles, 3 * sizeof(uint32_t), scratch);
    move_rows(mesh, firsts, mesh->normal_indices, 3 * sizeof(uint32_t), scratch);
    move_rows(mesh, firsts, mesh->smoothing_groups, sizeof(uint32_t), scratch);
    move_rows(mesh, firsts, mesh->materials, sizeof(uint32_t), scratch);
    move_rows(mesh, firsts, mesh->diagonals, 1, scratch);
    for (size_t k = 0; k < mesh->part_count; k++) mesh->parts[k].first = firsts[k];
}

static bool apply(dp_scene *scene, const bool *hidden, dp_pool *pool, dp_error *error) {
    size_t most_parts = 0, most_triangles = 0;
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const dp_mesh *mesh = &scene->meshes.items[i];
        size_t triangles = 0;
        for (size_t k = 0; k < mesh->part_count; k++) triangles += mesh->parts[k].count;
        if (triangles > most_triangles) most_triangles = triangles;
        if (mesh->part_count > most_parts) most_parts = mesh->part_count;
    }
    uint32_t *firsts = dp_pool_new(pool, uint32_t, most_parts + 1);
    char *scratch = dp_pool_allocate(pool, most_triangles + 1, 3 * sizeof(uint32_t));
    if (pool->failed) return dp_fail_memory(error);
    for (size_t i = 0; i < scene->nodes.count; i++) scene->nodes.items[i].hidden = hidden[i];
    for (size_t i = 0; i < scene->instances.count; i++) {
        const dp_instance *instance = &scene->instances.items[i];
        dp_mesh *mesh = &scene->meshes.items[instance->mesh];
        bool shown = is_shown(scene, instance, hidden);
        scene->objects.items[instance->object].hidden = !shown;
        if (shown && mesh->part_count) put_shown_parts_first(mesh, hidden, firsts, scratch);
    }
    return true;
}

static bool choose(dp_scene *scene, const dp_selection *selection, dp_pool *pool, dp_error *error) {
    if (!scene->source) return dp_fail(error, DP_ERROR_INPUT, "the scene is empty");
    bool *chosen = dp_pool_new(pool, bool, scene->nodes.count), *hidden = dp_pool_new(pool, bool, scene->nodes.count);
    if (pool->failed) return dp_fail_memory(error);
    if (!mark(scene, selection->only, selection->only_count, chosen, error) ||
        !mark(scene, selection->hide, selection->hide_count, hidden, error))
        return false;
    for (size_t i = 0; i < scene->nodes.count; i++) hidden[i] |= selection->only_count && !chosen[i];
    for (size_t i = 0; i < scene->instances.count; i++)
        if (is_shown(scene, &scene->instances.items[i], hidden)) return apply(scene, hidden, pool, error);
    return dp_fail(error, DP_ERROR_OPTION, "%s: the objects chosen and hidden leave nothing to draw", scene->source);
}

bool dp_scene_select(dp_scene *scene, const dp_selection *selection, dp_error *error) {
    dp_pool pool = {0};
    bool ok = choose(scene, selection, &pool, error);
    dp_pool_free(&pool);
    return ok;
}

// A node is looked for in its own place first, where it nearly always is. Each file's root bears that file's name.
static bool is_hidden_in(const dp_scene *model, const char *name, size_t place, bool otherwise) {
    for (size_t i = 0; i < model->nodes.count; i++) {
        const dp_node *node = &model->nodes.items[(place + i) % model->nodes.count];
        if (!place || !strcmp(node->name, name)) return node->hidden;
    }
    return otherwise;
}

bool dp_scene_hide_alike(dp_scene *scene, const dp_scene *model, dp_error *error) {
    bool any = false;
    for (size_t i = 0; i < model->nodes.count; i++) any |= model->nodes.items[i].hidden;
    if (!any) return true;
    dp_pool pool = {0};
    bool *hidden = dp_pool_new(&pool, bool, scene->nodes.count);
    for (size_t i = 0; hidden && i < scene->nodes.count; i++)
        hidden[i] = is_hidden_in(model, scene->nodes.items[i].name, i, i && hidden[scene->nodes.items[i].parent]);
    bool ok = hidden ? apply(scene, hidden, &pool, error) : dp_fail_memory(error);
    dp_pool_free(&pool);
    return ok;
}
