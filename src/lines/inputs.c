#include "lines/inputs.h"

#include "base/error.h"
#include "base/parallel.h"
#include "surface/smooth.h"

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

typedef struct filling {
    const dp_surface *surface;
    dp_inputs *inputs;
    float unit; // of length, for curvature
} filling;

// Zhang, section 4.
static float enhancement(float alpha_k) {
    return tanf(atanf(alpha_k) / 6 + (float)M_PI / 4);
}

static float given_at(const filling *f, size_t v) {
    const dp_mesh *mesh = f->surface->mesh;
    uint32_t source = f->surface->source_vertices[v];
    float k1 = f->surface->fields.k1[v] * f->unit, k2 = f->surface->fields.k2[v] * f->unit,
          alpha = (float)f->inputs->alpha;
    switch (f->inputs->given_shading) {
    case DP_SHADING_ENHANCED:
        return dp_clamp(powf(enhancement(alpha * k1) * enhancement(alpha * k2), (float)f->inputs->gamma), 1e-6f, 1e6f);
    case DP_SHADING_MEAN_CURVATURE:
        return 0.5f + 0.5f * (k1 + k2) / sqrtf(1 + (k1 + k2) * (k1 + k2));
    case DP_SHADING_SCALAR:
        return mesh->scalars ? mesh->scalars[source] : 0.5f;
    default:
        return mesh->colors ? dp_clamp(v3_dot(mesh->colors[source], (v3){0.2126f, 0.7152f, 0.0722f}), 0, 1)
                            : 1; // Rec. 709 luma
    }
}

static void fill_given(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const filling *f = context;
    for (size_t v = begin; v < end; v++) f->inputs->given[v] = given_at(f, v);
}

static bool update_given(dp_inputs *inputs, const dp_surface *surface, const dp_options *options, dp_workers workers) {
    if (inputs->given && inputs->given_shading == options->shading && inputs->alpha == options->alpha &&
        inputs->gamma == options->gamma)
        return true;
    if (!inputs->given) inputs->given = dp_pool_new(&inputs->pool, float, dp_padded_vertices(surface));
    if (!inputs->given) return false;
    inputs->given_shading = options->shading, inputs->alpha = options->alpha, inputs->gamma = options->gamma;
    inputs->version++;
    filling f = {.surface = surface, .inputs = inputs, .unit = DP_CURVATURE_UNIT * inputs->feature_scale};
    dp_parallel_for(workers.threads, surface->vertex_count, 1 << 13, fill_given, &f);
    bool from_outside = options->shading == DP_SHADING_SCALAR || options->shading == DP_SHADING_COLOR;
    return !from_outside || inputs->smoothing == 0 ||
           dp_smooth(surface, inputs->smoothing, &inputs->given, 1, NULL, workers);
}

// The surface's normals, blurred further by `scale`.
static bool make_smoother_normals(dp_inputs *inputs, const dp_surface *surface, float scale, dp_vectors *normals,
                                  dp_workers workers) {
    *normals = dp_new_vectors(&inputs->pool, dp_padded_vertices(surface));
    if (!normals->x) return false;
    for (size_t v = 0; v < dp_padded_vertices(surface); v++)
        dp_set_vector(*normals, v, dp_vector_at(surface->fields.normal, v));
    if (!dp_smooth(surface, scale, (float *[]){normals->x, normals->y, normals->z}, 3, NULL, workers)) return false;
    for (size_t v = 0; v < surface->vertex_count; v++) dp_set_vector(*normals, v, v3_unit(dp_vector_at(*normals, v)));
    return true;
}

// Each step between scales adds twice the variance of the step before, so scales come to grow by the root of two.
static bool make_scales(dp_inputs *inputs, const dp_surface *surface, dp_workers workers) {
    inputs->scales[0] = surface->fields.normal;
    for (int i = 1; i < DP_EXAGGERATED_SCALES; i++)
        if (!make_smoother_normals(inputs, surface, FIRST_STEP * inputs->feature_scale * sqrtf((float)(1 << i) - 1),
                                   inputs->scales + i, workers))
            return false;
    return true;
}

static bool make_normal_laplacian(dp_inputs *inputs, const dp_surface *surface, dp_workers workers) {
    dp_pass_data data = {.surface = surface->fields,
                         .shade = dp_pool_new(&inputs->pool, float, dp_padded_vertices(surface))};
    data.given_vectors = inputs->normal_laplacian = dp_new_vectors(&inputs->pool, dp_padded_vertices(surface));
    if (inputs->pool.failed) return false;
    dp_run_everywhere(surface, workers, DP_PASS_curvature_sum, &data);
    dp_run_everywhere(surface, workers, DP_PASS_normal_laplacian, &data);
    dp_pool_release(&inputs->pool, data.shade);
    return true;
}

static bool make_cubic(dp_inputs *inputs, const dp_surface *surface, dp_workers workers) {
    dp_pass_data data = {.surface = surface->fields};
    dp_vectors first = dp_new_vectors(&inputs->pool, dp_padded_vertices(surface));
    float *cubic[4] = {first.x, first.y, first.z, dp_pool_new(&inputs->pool, float, dp_padded_vertices(surface))};
    for (int i = 0; i < 4; i++) data.cubic[i] = inputs->cubic[i] = cubic[i];
    if (!inputs->pool.failed) dp_run_everywhere(surface, workers, DP_PASS_curvature_derivative, &data);
    return !inputs->pool.failed;
}

static void forget(dp_inputs *inputs) {
    dp_pool_free(&inputs->pool);
    *inputs = (dp_inputs){.version = inputs->version + 1};
}

bool dp_inputs_update(dp_inputs *inputs, const dp_world *world, size_t index, const dp_request *request,
                      dp_workers workers) {
    const dp_surface *surface = world->surfaces.items + index;
    float feature_scale = request->feature_scale / world->mean_scales[index];
    if (inputs->smoothing != surface->smoothing || inputs->feature_scale != feature_scale ||
        inputs->surface_version != surface->version)
        forget(inputs);
    inputs->smoothing = surface->smoothing, inputs->feature_scale = feature_scale;
    inputs->surface_version = surface->version;

    bool ok = true;
    if (dp_wants(request, DP_LINE_LAPLACIAN) && !inputs->normal_laplacian.x)
        ok = make_normal_laplacian(inputs, surface, workers);
    bool suggestive = dp_wants(request, DP_LINE_SUGGESTIVE_CONTOUR) || dp_wants(request, DP_LINE_SUGGESTIVE_HIGHLIGHT);
    if (ok && suggestive && !inputs->cubic[0]) ok = make_cubic(inputs, surface, workers);
    if (ok && dp_wants(request, DP_LINE_RELIEF) && !inputs->base_normals.x)
        ok = make_smoother_normals(inputs, surface, DP_RELIEF_BASE * feature_scale, &inputs->base_normals, workers);
    dp_shading shading = dp_uses_shading(request) ? request->options->shading : DP_SHADING_DIFFUSE;
    if (ok && shading == DP_SHADING_EXAGGERATED)
        ok = inputs->scales[0].x || make_scales(inputs, surface, workers);
    else if (ok && shading != DP_SHADING_DIFFUSE)
        ok = update_given(inputs, surface, request->options, workers);
    if (!ok) forget(inputs);
    return ok;
}
