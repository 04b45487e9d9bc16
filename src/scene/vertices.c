// The vertices as the files list them.
#include "scene/scene.h"

size_t dp_scene_vertices(const dp_scene *scene, double *xyz) {
    for (size_t i = 0; xyz && i < 3 * scene->file_vertex_count; i++) xyz[i] = NAN;
    // Backwards, so that a mesh's first instance has the last word.
    for (size_t i = scene->instances.count; xyz && i--;) {
        const dp_instance *instance = &scene->instances.items[i];
        if (i && instance[-1].mesh == instance->mesh) continue;
        const dp_mesh *mesh = &scene->meshes.items[instance->mesh];
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            d3_store(xyz + 3 * (mesh->first_file_vertex + (mesh->file_vertices ? mesh->file_vertices[v] : v)),
                     dp_instance_point(instance, mesh, mesh->positions[v]));
    }
    return scene->file_vertex_count;
}
