#include "lines/workspace.h"

void dp_workspace_free(dp_workspace *workspace) {
    for (size_t i = 0; workspace->chunks && i < dp_chunk_count(workspace->block_room); i++)
        dp_array_free(workspace->chunks + i);
    dp_pool_free(&workspace->pool);
    dp_array_free(&workspace->lamps);
    *workspace = (dp_workspace){0};
}

bool dp_workspace_reserve(dp_workspace *workspace, size_t blocks) {
    if (blocks <= workspace->block_room) return true;
    dp_workspace_free(workspace);
    dp_pool *pool = &workspace->pool;
    dp_vectors first = dp_new_vectors(pool, blocks * DP_BLOCK), second = dp_new_vectors(pool, blocks * DP_BLOCK);
    workspace->data = (dp_pass_data){.value = first.x,
                                     .strength = first.y,
                                     .code = (int *)first.z,
                                     .across_u = second.x,
                                     .across_v = second.y,
                                     .shade = second.z};
    workspace->culled = dp_pool_new(pool, uint8_t, blocks + DP_BLOCK);
    workspace->summaries = (dp_summaries){dp_pool_new(pool, uint8_t, blocks), dp_pool_new(pool, uint16_t, blocks)};
    for (int i = 0; i <= DP_MOST_RINGS; i++) workspace->wanted[i] = dp_pool_new(pool, uint8_t, blocks);
    workspace->chunks = dp_pool_new(pool, dp_segments, dp_chunk_count(blocks));
    workspace->block_room = pool->failed ? 0 : blocks;
    return !pool->failed;
}

void dp_workspace_bind(dp_workspace *workspace, const dp_surface *surface, const dp_inputs *inputs,
                       const dp_options *options) {
    dp_pass_data *data = &workspace->data;
    workspace->surface = surface;
    data->surface = surface->fields;
    data->given = inputs->given;
    for (int i = 0; i < 4; i++) data->cubic[i] = inputs->cubic[i];
    data->base_scale = DP_RELIEF_BASE * inputs->feature_scale;
    data->levels = options->isophotes;
    data->lamp_count = 0;
    // Weights follow a power of the scale, and sum to 1.
    float total = 0;
    for (int i = 0; i < DP_EXAGGERATED_SCALES; i++)
        total += data->scale_weights[i] = exp2f((float)(options->coarseness * i));
    for (int i = 0; i < DP_EXAGGERATED_SCALES; i++)
        data->scale_weights[i] /= total, data->scales[i] = inputs->normals[i];
}

static dp_source direction_on(const dp_placement *placement, d3 direction) {
    return (dp_source){v3_from(d3_unit(dp_transform_vector(&placement->to_surface, direction))), 0};
}

static v3 point_on(const dp_world *world, const dp_placement *placement, const double *xyz) {
    d3 point = dp_transform_point(&placement->to_surface, dp_scene_to_world(world, d3_load(xyz)));
    return v3_from(d3_scale(point, fmin(1, 1e9 / d3_length(point)))); // no farther than single precision can square
}

static dp_lamp lamp_from(const dp_light *light, const dp_world *world, const dp_placement *placement, dp_source eye) {
    dp_lamp lamp = {.source = eye, .intensity = (float)light->intensity, .at_eye = light->kind == DP_LIGHT_HEAD};
    if (light->kind == DP_LIGHT_DIRECTIONAL) lamp.source = direction_on(placement, d3_load(light->vector));
    if (light->kind == DP_LIGHT_POINT) lamp.source = (dp_source){point_on(world, placement, light->vector), 1};
    if (light->region_radius > 0) {
        lamp.region_center = point_on(world, placement, light->region_center);
        lamp.region_radius = (float)fmax(1e-9, fmin(light->region_radius / world->diagonal / placement->scale, 1e12));
    }
    return lamp;
}

bool dp_workspace_light(dp_workspace *workspace, const dp_world *world, const dp_placement *placement,
                        const dp_view *view, const dp_options *options) {
    dp_pass_data *data = &workspace->data;
    if (!dp_array_reserve(&workspace->lamps, options->light_count + 1)) return false;
    dp_lamp *lamps = workspace->lamps.items;
    size_t count = 0;
    bool has_main = false;
    for (; !dp_shading_is_fixed(options->shading) && count < options->light_count; count++) {
        lamps[count] = lamp_from(options->lights + count, world, placement, data->view.eye);
        has_main |= lamps[count].region_radius == 0;
    }
    if (!has_main) {
        // Exaggerated shading needs a light from the side; as on maps, it comes from the upper left.
        d3 upper_left = d3_from(v3_scale(v3_add(v3_add(view->right, view->down), view->forward), -1));
        bool head = options->shading != DP_SHADING_EXAGGERATED;
        lamps[count++] = (dp_lamp){
            .source = head ? data->view.eye : direction_on(placement, upper_left), .intensity = 1, .at_eye = head};
    }
    data->lamps = lamps, data->lamp_count = (int)count;
    if (dp_view_is_cut(view)) data->kept = dp_half_space_on(placement, view->bounds[DP_BOUND_CUT]);
    return true;
}
