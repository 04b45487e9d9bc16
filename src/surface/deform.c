// Carrying prepared surfaces and their placements to another pose. Nothing is numbered anew, and nothing allocated.
#include "base/parallel.h"
#include "surface/world.h"

// On a surface that was about 1 across: the kernels' products stay finite however far a pose throws a vertex.
static const float FARTHEST = 1e5f;

typedef struct deformation {
    dp_surface *surface;
    const v3 *positions;
    dp_transform map;
} deformation;

static void move_points(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const deformation *d = context;
    const dp_fields *fields = &d->surface->fields;
    const v3 limit = {FARTHEST, FARTHEST, FARTHEST};
    for (size_t v = begin; v < end; v++) {
        v3 point = dp_map_point(&d->map, d->positions[d->surface->source_vertices[v]]);
        dp_set_vector(fields->position, v, fields->points[v] = v3_min(v3_max(point, v3_scale(limit, -1)), limit));
    }
}

bool dp_surface_deform(dp_surface *surface, const v3 *positions, const dp_transform *stretch, dp_workers workers) {
    double scale = surface->scale;
    deformation d = {
        surface,
        positions,
        {.x = d3_scale(stretch->x, scale), .y = d3_scale(stretch->y, scale), .z = d3_scale(stretch->z, scale)}};
    dp_parallel_for(workers.threads, surface->vertex_count, 1 << 13, move_points, &d);
    surface->stretch = *stretch, surface->version++;
    dp_box box = dp_box_empty();
    for (uint32_t v = 0; v < surface->vertex_count; v++) box = dp_box_with(box, surface->fields.points[v]);
    surface->box = box;
    dp_cap_holes(surface);
    surface->stale = true;
    return surface->defers || dp_surface_catch_up(surface, workers);
}

bool dp_surface_catch_up(dp_surface *surface, dp_workers workers) {
    if (!surface->stale) return true;
    surface->stale = false;
    dp_measure_blocks(surface, workers);
    return !surface->shaped || dp_surface_reshape(surface, workers);
}

bool dp_deform_to_pose(dp_world *world, size_t index, const dp_scene *posed, dp_workers workers) {
    dp_surface *surface = world->surfaces.items + index;
    if (!surface->deforms || !surface->triangle_count) return true;
    const dp_instance *instance = posed->instances.items + surface->instance;
    const dp_mesh *mesh = posed->meshes.items + instance->mesh;
    dp_transform stretch = surface->stretch, similarity;
    if (instance->motion == DP_STRETCHING) dp_split_transform(&instance->transform, &stretch, &similarity);
    return (!mesh->deforms && dp_transform_distance(&stretch, &surface->stretch) == 0) ||
           dp_surface_deform(surface, mesh->positions, &stretch, workers);
}

void dp_place_in_pose(dp_world *world, const dp_scene *posed) {
    for (size_t i = 0; i < world->placements.count; i++) {
        dp_placement *placement = world->placements.items + i;
        if (!posed->instances.items[placement->instance].motion) continue;
        dp_place(world, posed, placement);
        float *least = world->least_scales + placement->surface;
        if (!placement->absent) *least = dp_min(*least, placement->scale);
    }
}
