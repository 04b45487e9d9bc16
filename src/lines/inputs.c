#include "lines/inputs.h"

#include "base/error.h"
#include "surface/smooth.h"

#include <string.h>

// In feature scales: the blur between the two finest scales of exaggerated shading.
static const float FIRST_STEP = 1;

bool dp_uses_shading(const dp_request *request) {
    return dp_wants(request, DP_LINE_PEL) || dp_wants(request, DP_LINE_ISOPHOTE) ||
           request->options->underlay == DP_UNDERLAY_SHADING;
}

bool dp_shading_is_fixed(dp_shading shading) {
    return dp_shading_pass(shading) == DP_PASS_given_shade;
}

dp_pass dp_shading_pass(dp_shading shading) {
    return shading == DP_SHADING_DIFFUSE       ? DP_PASS_diffuse
           : shading == DP_SHADING_ENHANCED    ? DP_PASS_enhanced
           : shading == DP_SHADING_EXAGGERATED ? DP_PASS_exaggerated
                                               : DP_PASS_given_shade;
}

bool dp_check_shading(const dp_scene *scene, const dp_request *request, dp_error *error) {
    dp_shading shading = request->options->shading;
    if (!dp_uses_shading(request) || (shading != DP_SHADING_SCALAR && shading != DP_SHADING_COLOR)) return true;
    for (size_t i = 0; i < scene->meshes.count; i++)
        if (shading == DP_SHADING_SCALAR ? scene->meshes.items[i].scalars != NULL
                                         : scene->meshes.items[i].colors != NULL)
            return true;
    return dp_fail(error, DP_ERROR_INPUT, "%s: shading '%s' needs %s, and there are none", scene->source,
                   dp_shading_name(shading),
                   shading == DP_SHADING_SCALAR ? "a number for each vertex" : "vertex colours");
}

uint32_t dp_inputs_wanted(const dp_request *request) {
    static const uint32_t OF_SHADING[DP_SHADING_COUNT] = {[DP_SHADING_ENHANCED] = DP_INPUT_FROM_CURVATURE,
                                                          [DP_SHADING_EXAGGERATED] = DP_INPUT_SCALES,
                                                          [DP_SHADING_MEAN_CURVATURE] = DP_INPUT_FROM_CURVATURE,
                                                          [DP_SHADING_SCALAR] = DP_INPUT_FROM_MESH,
                                                          [DP_SHADING_COLOR] = DP_INPUT_FROM_MESH};
    bool suggestive = dp_wants(request, DP_LINE_SUGGESTIVE_CONTOUR) || dp_wants(request, DP_LINE_SUGGESTIVE_HIGHLIGHT);
    return (dp_wants(request, DP_LINE_LAPLACIAN) ? DP_INPUT_LAPLACIAN : 0) | (suggestive ? DP_INPUT_CUBIC : 0) |
           (dp_wants(request, DP_LINE_RELIEF) ? DP_INPUT_BASE : 0) |
           (dp_uses_shading(request) ? OF_SHADING[request->options->shading] : 0);
}

// How much further than the surface's own a blur smooths the normals. Each step between exaggerated scales adds twice
// the variance of the step before, so scales come to grow by the root of two.
static float blur_scale(const dp_inputs *inputs, uint32_t blur) {
    return blur == DP_BLUR_BASE ? DP_RELIEF_BASE * inputs->feature_scale
                                : FIRST_STEP * inputs->feature_scale * sqrtf((float)(1 << blur) - 1);
}

static bool allot(dp_inputs *inputs, const dp_surface *surface, uint32_t missing, dp_workers workers) {
    dp_pool *pool = &inputs->pool;
    size_t vertices = dp_padded_vertices(surface);
    if (missing & DP_INPUT_LAPLACIAN)
        inputs->normal_laplacian = dp_new_vectors(pool, vertices),
        inputs->curvature_sums = dp_pool_new(pool, float, vertices);
    if (missing & DP_INPUT_CUBIC) {
        dp_vectors first = dp_new_vectors(pool, vertices);
        memcpy(inputs->cubic, (float *[]){first.x, first.y, first.z, dp_pool_new(pool, float, vertices)},
               sizeof inputs->cubic);
    }
    if (missing & (DP_INPUT_FROM_CURVATURE | DP_INPUT_FROM_MESH) && !inputs->given)
        inputs->given = dp_pool_new(pool, float, vertices);
    for (uint32_t blur = 1; blur < DP_BLUR_COUNT && !pool->failed; blur++) {
        if (!(missing & dp_input_of_blur(blur))) continue;
        inputs->normals[blur] = dp_new_vectors(pool, vertices);
        if (surface->deforms &&
            !(inputs->blurs[blur] = dp_blur_create(surface, blur_scale(inputs, blur), pool, workers)))
            return false;
    }
    inputs->allotted |= missing, inputs->revision++;
    return !pool->failed;
}

static bool blur_normals(dp_inputs *inputs, const dp_surface *surface, uint32_t blur, dp_workers workers) {
    dp_vectors normals = inputs->normals[blur];
    float *channels[] = {normals.x, normals.y, normals.z};
    for (size_t v = 0; v < dp_padded_vertices(surface); v++)
        dp_set_vector(normals, v, dp_vector_at(surface->fields.normal, v));
    if (inputs->blurs[blur])
        dp_blur_apply(inputs->blurs[blur], channels, 3, NULL, workers);
    else if (!dp_smooth(surface, blur_scale(inputs, blur), channels, 3, NULL, workers))
        return false;
    for (size_t v = 0; v < surface->vertex_count; v++) dp_set_vector(normals, v, v3_unit(dp_vector_at(normals, v)));
    return true;
}

static bool shade_from_mesh(dp_inputs *inputs, const dp_surface *surface, dp_workers workers) {
    static const v3 LUMA = {0.2126f, 0.7152f, 0.0722f}; // Rec. 709
    const dp_mesh *mesh = surface->mesh;
    for (size_t v = 0; v < surface->vertex_count; v++) {
        uint32_t source = surface->source_vertices[v];
        if (inputs->given_shading == DP_SHADING_SCALAR)
            inputs->given[v] = mesh->scalars ? mesh->scalars[source] : 0.5f;
        else
            inputs->given[v] = mesh->colors ? dp_clamp(v3_dot(mesh->colors[source], LUMA), 0, 1) : 1;
    }
    inputs->revision++;
    return inputs->smoothing == 0 || dp_smooth(surface, inputs->smoothing, &inputs->given, 1, NULL, workers);
}

static bool compute(dp_inputs *inputs, const dp_surface *surface, uint32_t due, dp_workers workers) {
    dp_pass_data data = {.surface = surface->fields,
                         .curvature_unit = dp_curvature_unit(inputs),
                         .alpha = (float)inputs->alpha,
                         .gamma = (float)inputs->gamma,
                         .given = inputs->given,
                         .given_vectors = inputs->normal_laplacian,
                         .shade = inputs->curvature_sums};
    memcpy(data.cubic, inputs->cubic, sizeof data.cubic);
    if (due & DP_INPUT_LAPLACIAN) {
        dp_run_everywhere(surface, workers, DP_PASS_curvature_sum, &data);
        dp_run_everywhere(surface, workers, DP_PASS_normal_laplacian, &data);
    }
    if (due & DP_INPUT_CUBIC) dp_run_everywhere(surface, workers, DP_PASS_curvature_derivative, &data);
    if (due & DP_INPUT_FROM_CURVATURE) dp_run_everywhere(surface, workers, dp_given_pass(inputs->given_shading), &data);
    for (uint32_t blur = 1; blur < DP_BLUR_COUNT; blur++)
        if (due & dp_input_of_blur(blur) && !blur_normals(inputs, surface, blur, workers)) return false;
    inputs->current |= due, inputs->version++;
    return !(due & DP_INPUT_FROM_MESH) || shade_from_mesh(inputs, surface, workers);
}

static void forget(dp_inputs *inputs) {
    dp_pool_free(&inputs->pool);
    *inputs = (dp_inputs){.version = inputs->version + 1, .revision = inputs->revision + 1};
}

static float feature_scale_on(const dp_world *world, size_t index, const dp_request *request) {
    return request->feature_scale / world->mean_scales[index];
}

static bool are_at_scale(const dp_inputs *inputs, const dp_world *world, size_t index, const dp_request *request) {
    return inputs->smoothing == world->surfaces.items[index].smoothing &&
           inputs->feature_scale == feature_scale_on(world, index, request);
}

bool dp_inputs_need_rest(const dp_inputs *inputs, const dp_world *world, size_t index, const dp_request *request) {
    uint32_t made = inputs->allotted & (DP_INPUT_BASE | DP_INPUT_SCALES);
    if (inputs->given_shading == request->options->shading) made |= inputs->current & DP_INPUT_FROM_MESH;
    if (!are_at_scale(inputs, world, index, request)) made = 0;
    return world->surfaces.items[index].deforms &&
           dp_inputs_wanted(request) & (DP_INPUT_BASE | DP_INPUT_SCALES | DP_INPUT_FROM_MESH) & ~made;
}

static void choose_given(dp_inputs *inputs, const dp_options *options) {
    bool same_factor = inputs->alpha == options->alpha && inputs->gamma == options->gamma;
    if (inputs->given_shading == options->shading && (same_factor || options->shading != DP_SHADING_ENHANCED)) return;
    inputs->given_shading = options->shading, inputs->alpha = options->alpha, inputs->gamma = options->gamma;
    inputs->current &= ~(DP_INPUT_FROM_CURVATURE | DP_INPUT_FROM_MESH), inputs->version++;
}

bool dp_inputs_update(dp_inputs *inputs, const dp_world *world, size_t index, const dp_request *request,
                      dp_workers workers) {
    const dp_surface *surface = world->surfaces.items + index;
    uint32_t wanted = dp_inputs_wanted(request);
    if (!are_at_scale(inputs, world, index, request)) forget(inputs);
    if (inputs->surface_version != surface->version) inputs->current &= DP_INPUT_FROM_MESH, inputs->version++;
    inputs->smoothing = surface->smoothing, inputs->feature_scale = feature_scale_on(world, index, request);
    inputs->surface_version = surface->version, inputs->normals[0] = surface->fields.normal;
    if (wanted & (DP_INPUT_FROM_CURVATURE | DP_INPUT_FROM_MESH)) choose_given(inputs, request->options);

    uint32_t missing = wanted & ~inputs->allotted, due = surface->stale ? 0 : wanted & ~inputs->current;
    if ((!missing || allot(inputs, surface, missing, workers)) && (!due || compute(inputs, surface, due, workers)))
        return true;
    forget(inputs);
    return false;
}
