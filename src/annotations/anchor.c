#include "annotations/anchor.h"

#include <string.h>

static const double UNMOVED = 1e-5;       // of the distance from the annotation's eye to its target
static const float FARTHEST_MOVE = 0.01f; // of the diagonal

bool dp_anchor_frame(const dp_scene *scene, const dp_anchor_point *anchor, dp_transform *frame) {
    if (anchor->instance >= scene->instances.count) return false;
    const dp_instance *instance = scene->instances.items + anchor->instance;
    const dp_mesh *mesh = scene->meshes.items + instance->mesh;
    d3 corners[3];
    for (int k = 0; k < 3; k++) {
        if (anchor->vertices[k] >= mesh->vertex_count) return false;
        corners[k] = dp_instance_point(instance, mesh, mesh->positions[anchor->vertices[k]]);
    }
    d3 first = d3_sub(corners[1], corners[0]), second = d3_sub(corners[2], corners[0]);
    frame->origin = d3_step(d3_step(corners[0], first, anchor->weights[0]), second, anchor->weights[1]);
    frame->x = d3_unit(first), frame->z = d3_unit(d3_cross(frame->x, second)), frame->y = d3_cross(frame->z, frame->x);
    return true;
}

bool dp_anchor_position(const dp_scene *scene, const dp_anchor_point *anchor, double position[3]) {
    dp_transform frame;
    if (!dp_anchor_frame(scene, anchor, &frame)) return false;
    d3_store(position, frame.origin);
    return true;
}

// Adding zero turns -0 into 0.
static double round_to(double number, double steps) {
    return round(number * steps) / steps + 0.0;
}

double dp_round_length(const dp_world *world, double length) {
    return round_to(length, pow(10, 6 - floor(log10(world->diagonal))));
}

void dp_tie_anchor(const dp_world *world, const dp_hit *hit, const dp_camera *camera, dp_anchor_point *anchor) {
    const dp_placement *placement = world->placements.items + hit->placement;
    const dp_surface *surface = world->surfaces.items + placement->surface;
    anchor->instance = placement->instance;
    for (size_t k = 0; k < 3; k++)
        anchor->vertices[k] = surface->source_vertices[surface->fields.triangles[3 * (size_t)hit->triangle + k]];
    anchor->weights[0] = round_to(dp_clamp(hit->u, 0, 1), 1e5),
    anchor->weights[1] = round_to(dp_clamp(hit->v, 0, 1), 1e5);
    dp_transform frame = {0};
    dp_anchor_frame(world->posed, anchor, &frame);
    d3 sight = d3_unit(d3_sub(d3_load(camera->eye), camera->ortho_height > 0 ? d3_load(camera->target) : frame.origin));
    d3_store(anchor->sight, (d3){round_to(d3_dot(sight, frame.x), 1e3), round_to(d3_dot(sight, frame.y), 1e3),
                                 round_to(d3_dot(sight, frame.z), 1e3)});
}

static bool is_in_place(const dp_scene *scene, const dp_camera *camera, const dp_anchor_point *anchor) {
    double position[3], range = d3_length(d3_sub(d3_load(camera->eye), d3_load(camera->target)));
    return dp_anchor_position(scene, anchor, position) &&
           d3_length(d3_sub(d3_load(position), d3_load(anchor->position))) <= UNMOVED * range;
}

bool dp_are_in_place(const dp_annotations *set, const dp_scene *scene) {
    for (size_t i = 0; i < dp_annotations_count(set); i++) {
        const dp_annotation *annotation = dp_annotations_at(set, i);
        for (size_t k = 0; k < annotation->anchor_count; k++)
            if (annotation->lost || !is_in_place(scene, &annotation->camera, annotation->anchors + k)) return false;
    }
    return true;
}

static bool reattach_anchor(const dp_world *world, const dp_rays *rays, const dp_camera *camera,
                            dp_anchor_point *anchor) {
    if (is_in_place(world->posed, camera, anchor)) return true;
    d3 place = dp_scene_to_world(world, d3_load(anchor->position));
    dp_hit hit;
    anchor->instance = DP_NO_INSTANCE;
    if (d3_length(place) > 1 || !dp_nearest_surface(rays, v3_from(place), FARTHEST_MOVE, &hit)) return false;
    dp_tie_anchor(world, &hit, camera, anchor);
    return true;
}

bool dp_reattach(dp_annotations *set, const dp_world *world, const dp_rays *rays) {
    dp_anchor_point *trial = malloc(DP_MOST_ANCHORS * sizeof *trial);
    bool ok = trial != NULL;
    for (size_t i = 0; ok && i < set->entries.count; i++) {
        dp_annotation annotation = set->entries.items[i].annotation;
        size_t count = annotation.anchor_count, loose = 0;
        memcpy(trial, annotation.anchors, count * sizeof *trial);
        for (size_t k = 0; k < count; k++) loose += !reattach_anchor(world, rays, &annotation.camera, trial + k);
        annotation.lost = 4 * loose > count;
        if (!annotation.lost) annotation.anchors = trial;
        ok = dp_annotations_put(set, &annotation, NULL);
    }
    free(trial);
    return ok;
}
