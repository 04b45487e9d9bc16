#include "prepared.h"

#include "unit.h"

prepared *prepare(shape s, double smoothing, dp_simd simd) {
    prepared *p = calloc(1, sizeof *p);
    require(p, "out of memory");
    dp_workers workers = {dp_kernels_for(simd), 1};
    dp_progress silent = {0};
    dp_error error;
    p->scene = scene_of(s);
    require(dp_world_build(&p->world, p->scene, 180, workers, &silent, &error), "%s", error.message);
    p->surface = p->world.surfaces.items;
    p->unit = p->world.diagonal * p->world.placements.items->scale;
    require(dp_surface_shape(p->world.surfaces.items, (float)(smoothing / p->unit), workers) &&
                dp_workspace_reserve(&p->workspace, p->surface->block_count),
            "out of memory");
    p->workspace.workers = workers;
    p->data = &p->workspace.data;
    p->data->surface = p->surface->fields;
    return p;
}

void release(prepared *p) {
    dp_workspace_free(&p->workspace);
    dp_world_free(&p->world);
    dp_scene_destroy(p->scene);
    free(p);
}

void look_from(prepared *p, d3 eye, bool parallel) {
    d3 place = dp_transform_point(&p->world.placements.items->to_surface, dp_scene_to_world(&p->world, eye));
    p->data->view.eye = parallel ? (dp_source){v3_from(d3_unit(eye)), 0} : (dp_source){v3_from(place), 1};
    static const dp_lamp HEADLIGHT = {.intensity = 1, .at_eye = true};
    p->data->lamps = &HEADLIGHT, p->data->lamp_count = 1, p->data->lighting = -1;
}

void run_pass(prepared *p, dp_pass pass) {
    dp_run_everywhere(p->surface, p->workspace.workers, pass, p->data);
}

d3 point_at(const prepared *p, size_t vertex) {
    d3 in_world = dp_transform_point(&p->world.placements.items->to_world, d3_from(p->surface->fields.points[vertex]));
    return d3_step(p->world.center, in_world, p->world.diagonal);
}

d3 normal_at(const prepared *p, size_t vertex) {
    return d3_from(dp_vector_at(p->surface->fields.normal, vertex));
}

d3 e1_at(const prepared *p, size_t vertex) {
    return d3_from(dp_vector_at(p->surface->fields.e1, vertex));
}

d3 across_at(const prepared *p, size_t vertex) {
    d3 e1 = e1_at(p, vertex);
    return d3_step(d3_scale(e1, p->data->across_u[vertex]), d3_cross(normal_at(p, vertex), e1),
                   p->data->across_v[vertex]);
}

shape lumpy_ball(int cells) {
    shape s = sphere(1, cells);
    uint64_t seed = 1;
    for (size_t v = 0; v < s.vertex_count; v++) {
        d3 jitter = {random_between(&seed, -1, 1), random_between(&seed, -1, 1), random_between(&seed, -1, 1)};
        d3 p = d3_unit(d3_step(vertex_of(&s, v), jitter, 0.2 / cells));
        double lump = sin(5 * p.x + 2 * p.y) * sin(4 * p.y + 1) + 0.6 * sin(7 * p.z + 3 * p.x + 2);
        d3_store(s.positions + 3 * v, d3_scale(p, 1 + 0.13 * lump));
    }
    return s;
}
