#include "base/error.h"
#include "scene/build.h"
#include "scene/capacity.h"

dp_scene *dp_scene_create(dp_error *error) {
    dp_scene *scene = calloc(1, sizeof *scene);
    if (scene)
        scene->up = (d3){0, 1, 0};
    else
        (void)dp_fail_memory(error);
    return scene;
}

void dp_mesh_free(dp_mesh *mesh) {
    free(mesh->positions);
    free(mesh->triangles);
    free(mesh->normals);
    free(mesh->normal_indices);
    free(mesh->smoothing_groups);
    free(mesh->materials);
    free(mesh->diagonals);
    free(mesh->colors);
    free(mesh->scalars);
    free(mesh->file_vertices);
    free(mesh->parts);
}

void dp_scene_destroy(dp_scene *scene) {
    if (!scene) return;
    for (size_t i = 0; i < scene->meshes.count; i++) dp_mesh_free(&scene->meshes.items[i]);
    for (size_t i = 0; i < scene->objects.count; i++) free(scene->objects.items[i].name);
    for (size_t i = 0; i < scene->cameras.count; i++) free(scene->cameras.items[i].name);
    for (size_t i = 0; i < scene->nodes.count; i++) free(scene->nodes.items[i].name);
    for (size_t i = 0; i < scene->material_names.count; i++) free(scene->material_names.items[i]);
    for (size_t i = 0; i < scene->clips.count; i++) free(scene->clips.items[i].name);
    dp_array_free(&scene->clips);
    dp_array_free(&scene->meshes);
    dp_array_free(&scene->objects);
    dp_array_free(&scene->instances);
    dp_array_free(&scene->cameras);
    dp_array_free(&scene->nodes);
    dp_array_free(&scene->material_names);
    dp_rig_free(&scene->rig);
    free(scene->sequence);
    free(scene->source);
    free(scene);
}

static bool check_arrays(const dp_mesh_arrays *arrays, const char *name, dp_error *error) {
    if (!arrays->triangle_count || !arrays->triangles || !arrays->positions)
        return dp_fail(error, DP_ERROR_INPUT, "%s: the mesh has no triangles", name);
    if (arrays->triangle_count > DP_MAX_TRIANGLES || arrays->vertex_count > DP_MAX_VERTICES ||
        arrays->transform_count > DP_MAX_INSTANCES)
        return dp_fail(error, DP_ERROR_INPUT, "%s: a mesh may have at most %d triangles, %d vertices and %d instances",
                       name, DP_MAX_TRIANGLES, DP_MAX_VERTICES, DP_MAX_INSTANCES);
    if (arrays->transform_count && !arrays->transforms)
        return dp_fail(error, DP_ERROR_INPUT, "%s: `transform_count` is set but `transforms` is NULL", name);
    for (size_t i = 0; i < 3 * arrays->triangle_count; i++)
        if (arrays->triangles[i] >= arrays->vertex_count)
            return dp_fail(error, DP_ERROR_INPUT, "%s: triangle %zu uses vertex %u, but there are only %zu", name,
                           i / 3, arrays->triangles[i], arrays->vertex_count);
    return true;
}

#define COPY(array, from, count) (!(from) || dp_array_append(array, from, count))

static bool build_from_arrays(dp_scene *part, dp_draft *draft, const dp_mesh_arrays *arrays, dp_error *error) {
    if (!check_arrays(arrays, part->source, error)) return false;
    if (!COPY(&draft->positions, arrays->positions, arrays->vertex_count) ||
        !COPY(&draft->corners, arrays->triangles, 3 * arrays->triangle_count) ||
        !COPY(&draft->colors, arrays->colors, arrays->vertex_count) ||
        !COPY(&draft->materials, arrays->materials, arrays->triangle_count))
        return dp_fail_memory(error);
    if (!dp_draft_finish(draft, part->source, error) || !dp_scene_push_mesh(part, draft, error) ||
        !dp_scene_push_node(part, dp_span_of(part->source), DP_NO_NODE, NULL, error))
        return false;
    if (!arrays->transform_count) return dp_scene_push_instance(part, 0, 0, &part->nodes.items[0].local, error);
    for (size_t i = 0; i < arrays->transform_count; i++) {
        const double *m = arrays->transforms + 12 * i;
        dp_transform world = {{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}, {m[3], m[7], m[11]}};
        if (!dp_scene_push_instance(part, 0, 0, &world, error)) return false;
    }
    return true;
}

bool dp_scene_add_mesh(dp_scene *scene, const dp_mesh_arrays *arrays, dp_error *error) {
    dp_scene *part = dp_scene_begin(arrays->name && *arrays->name ? arrays->name : "mesh", error);
    dp_draft draft = {0};
    bool ok = part && build_from_arrays(part, &draft, arrays, error) && dp_scene_append(scene, part, error);
    dp_draft_free(&draft);
    dp_scene_destroy(part);
    return ok;
}

bool dp_scene_set_scalars(dp_scene *scene, const char *name, const double *values, size_t count, dp_error *error) {
    if (count != scene->file_vertex_count)
        return dp_fail(error, DP_ERROR_INPUT, "%s: %zu values for %zu vertices", name, count, scene->file_vertex_count);
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i]))
            return dp_fail(error, DP_ERROR_INPUT, "%s: value %zu is not a finite number", name, i + 1);
        least = fmin(least, values[i] / 2), most = fmax(most, values[i] / 2); // halved, so that the range is finite
    }
    for (size_t i = 0; i < scene->meshes.count; i++) {
        dp_mesh *mesh = &scene->meshes.items[i];
        if (!mesh->scalars) mesh->scalars = calloc(mesh->vertex_count, sizeof *mesh->scalars);
        if (!mesh->scalars) return dp_fail_memory(error);
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            double value = values[mesh->first_file_vertex + (mesh->file_vertices ? mesh->file_vertices[v] : v)];
            mesh->scalars[v] = most > least ? (float)((value / 2 - least) / (most - least)) : 0.5f;
        }
    }
    return true;
}
