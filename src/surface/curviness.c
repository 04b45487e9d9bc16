#include "surface/curviness.h"

#include "base/sort.h"

enum { BINS_AN_OCTAVE = 8, BINS = 20 * BINS_AN_OCTAVE, MOST_SAMPLES = 1 << 15 };

// `weight` is the world area of a unit of the surface, over all its placements.
static void add_surface(double *areas, const dp_surface *surface, float scale, float smoothing, double weight) {
    // Smoothing against noise flattens features, which must not pass for a gentle shape, or the noise would be drawn.
    float flattening = smoothing > 0 ? dp_max(surface->smoothing * scale / smoothing, 1) : 1;
    size_t stride = surface->vertex_count / MOST_SAMPLES | 1; // odd, so that it meets every place in a block
    for (size_t v = 0; v < surface->vertex_count; v += stride) {
        if (surface->block_edges[v / DP_BLOCK] & DP_EDGE_BARE) continue;
        // A mesh too coarse for the scale spreads each feature over its facets, and counts as gentler for it.
        float coarseness = smoothing > 0 ? dp_max(sqrtf(surface->fields.area[v]) * scale / (2.2f * smoothing), 1) : 1;
        float bin = BINS_AN_OCTAVE * log2f(1 + fabsf(surface->fields.k1[v]) / scale * flattening / sqrtf(coarseness));
        areas[(int)dp_min(bin, BINS - 1)] += weight * (double)stride * surface->fields.area[v];
    }
}

static float quantile(const double *areas, double share) {
    double left = 0;
    for (int bin = 0; bin < BINS; bin++) left += share * areas[bin];
    for (int bin = 0; bin < BINS; left -= areas[bin++])
        if (left < areas[bin]) return (float)exp2((bin + left / areas[bin]) / BINS_AN_OCTAVE) - 1;
    return 0;
}

float dp_feature_curvature(const dp_world *world, float smoothing) {
    double areas[BINS] = {0}, weight = 0;
    for (size_t i = 0; i < world->placements.count; i++) {
        const dp_placement *placement = world->placements.items + i;
        weight += (double)placement->scale * placement->scale;
        if (i + 1 < world->placements.count && placement[1].surface == placement->surface) continue;
        add_surface(areas, world->surfaces.items + placement->surface, world->mean_scales[placement->surface],
                    smoothing, weight);
        weight = 0;
    }
    return quantile(areas, 11.0 / 12);
}

typedef struct bump {
    float height; // of a vertex above the mean of its ring
    float area;   // of the ring; 0 if it is open
} bump;

static bump bump_at(const dp_fields *fields, size_t vertex) {
    const int *ring = dp_ring_of(fields, vertex);
    size_t size = dp_ring_size(fields, vertex);
    if (ring[0] != fields->ring_close[vertex]) return (bump){0};
    v3 hub = fields->points[vertex], sum = {0, 0, 0}, normal = sum;
    for (size_t i = 0; i < size; i++) {
        v3 spoke = v3_sub(fields->points[ring[i * DP_BLOCK]], hub);
        sum = v3_add(sum, spoke);
        normal = v3_add(normal, v3_cross(spoke, v3_sub(fields->points[ring[(i + 1) % size * DP_BLOCK]], hub)));
    }
    return (bump){-v3_dot(sum, v3_unit(normal)) / (float)size, v3_length(normal) / 2};
}

// A real bump spans several vertices, so a vertex and its neighbours bulge the same way; that fails at under a third of
// a clean mesh's vertices, and at over two thirds under white noise. Noise of amplitude e on edges of length h has,
// after smoothing over s, a curvature proportional to e h / s^3.
float dp_smoothing_for(const dp_surface *surface, float scale, float wanted) {
    enum { SAMPLES = 2048, LEAST_SAMPLES = 200, MOST_NEIGHBORS = 12 };
    static const float HARMLESS = 11, MOST_SCALE = 0.007f; // in the world: that curvature, and a length
    static const float OWN_BLUR = 0.6f;                    // of one-ring estimates, in edges
    const dp_fields *fields = &surface->fields;
    uint64_t roughness[4 * SAMPLES];
    size_t count = 0, opposed = 0;
    float area = 0;
    for (size_t v = 0; v < surface->vertex_count && count < 2 * SAMPLES; v += surface->vertex_count / SAMPLES | 1) {
        size_t size = dp_ring_size(fields, v);
        if (size > MOST_NEIGHBORS || surface->block_edges[v / DP_BLOCK] & DP_EDGE_MACHINED) continue;
        bump here = bump_at(fields, v);
        if (here.area == 0) continue;
        float around = 0;
        for (size_t i = 0; i < size; i++)
            around += bump_at(fields, (size_t)dp_ring_of(fields, v)[i * DP_BLOCK]).height / (float)size;
        roughness[count++] = dp_pair(dp_float_key(fabsf(here.height - around)), 0);
        opposed += here.height * around < 0, area += here.area;
    }
    if (count < LEAST_SAMPLES) return wanted;
    dp_sort_pairs(roughness, roughness + count, count);
    float share = dp_clamp(((float)opposed / (float)count - 0.33f) / 0.33f, 0, 1);
    float amplitude = dp_key_float(dp_pair_key(roughness[count / 2])) * sqrtf(share) * scale,
          edge = sqrtf(area / (float)count / 2.6f) * scale;
    float needed = dp_max(wanted, dp_min(cbrtf(amplitude * edge / HARMLESS), MOST_SCALE)), own = OWN_BLUR * edge;
    return sqrtf(dp_max(needed * needed - own * own, wanted * wanted / 6));
}
