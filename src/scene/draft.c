#include "scene/draft.h"

#include "base/error.h"
#include "scene/bounds.h"
#include "scene/capacity.h"
#include "scene/polygon.h"

#include <string.h>

bool dp_vector_array_fill(dp_vector_array *array, size_t count, v3 value) {
    if (!dp_array_reserve(array, count)) return false;
    while (array->count < count) array->items[array->count++] = value;
    return true;
}

bool dp_index_array_fill(dp_index_array *array, size_t count, uint32_t value) {
    if (!dp_array_reserve(array, count)) return false;
    while (array->count < count) array->items[array->count++] = value;
    return true;
}

bool dp_index_array_label(dp_index_array *array, size_t first, size_t end, uint32_t value) {
    return dp_index_array_fill(array, first, 0) && dp_index_array_fill(array, end, value);
}

bool dp_draft_fill_diagonals(dp_draft *draft, size_t triangle_count) {
    if (!dp_array_reserve(&draft->diagonals, triangle_count)) return false;
    while (draft->diagonals.count < triangle_count) draft->diagonals.items[draft->diagonals.count++] = 0;
    return true;
}

bool dp_draft_add_polygon(dp_draft *draft, const uint32_t *vertices, size_t count) {
    if (count < 3) return true;
    size_t first = dp_draft_triangle_count(draft), added = count - 2;
    if (!dp_array_resize(&draft->corners, 3 * (first + added))) return false;
    if (count > 3 && !dp_draft_fill_diagonals(draft, first + added)) return false;
    for (size_t i = 0; i < added; i++) {
        uint32_t *corners = draft->corners.items + 3 * (first + i);
        corners[0] = vertices[0], corners[1] = vertices[i + 1], corners[2] = vertices[i + 2];
        if (count > 3) draft->diagonals.items[first + i] = dp_fan_diagonals(i, count);
    }
    return true;
}

// False for NaN too.
static bool in_range(d3 p) {
    return fabs(p.x) <= DP_MAX_COORDINATE && fabs(p.y) <= DP_MAX_COORDINATE && fabs(p.z) <= DP_MAX_COORDINATE;
}

// Scanners leave NaN where they saw nothing, which does no harm while no face uses it.
static bool check_positions(dp_draft *draft, const char *source, dp_error *error) {
    d3 *positions = draft->positions.items;
    size_t first_bad = 0;
    while (first_bad < draft->positions.count && in_range(positions[first_bad])) first_bad++;
    if (first_bad == draft->positions.count) return true;
    for (size_t i = 0; i < draft->corners.count; i++) {
        d3 p = positions[draft->corners.items[i]];
        if (!in_range(p))
            return dp_fail(error, DP_ERROR_INPUT,
                           "%s: triangle %zu has a corner at %g %g %g; coordinates must be finite and within %g",
                           source, i / 3 + 1, p.x, p.y, p.z, DP_MAX_COORDINATE);
    }
    for (size_t i = first_bad; i < draft->positions.count; i++)
        if (!in_range(positions[i])) positions[i] = (d3){0};
    return true;
}

static void normalize_normals(dp_draft *draft) {
    for (size_t i = 0; i < draft->normals.count; i++) {
        d3 normal = d3_from(draft->normals.items[i]);
        draft->normals.items[i] = isfinite(d3_dot(normal, normal)) ? v3_from(d3_unit(normal)) : (v3){0};
    }
}

static void normalize_colors(dp_draft *draft) {
    float largest = 0;
    for (size_t i = 0; i < draft->colors.count; i++) {
        v3 *color = &draft->colors.items[i];
        *color = v3_min(v3_max(*color, (v3){0}), (v3){255, 255, 255}); // also turns NaN into 0
        largest = dp_max(largest, dp_max(color->x, dp_max(color->y, color->z)));
    }
    float full = largest >= 2 ? 255 : 1; // a little over 1 is rounding or a highlight
    for (size_t i = 0; i < draft->colors.count; i++) {
        v3 *color = &draft->colors.items[i];
        *color = v3_min((v3){color->x / full, color->y / full, color->z / full}, (v3){1, 1, 1});
    }
}

bool dp_draft_check_size(const dp_draft *draft, const char *source, dp_error *error) {
    return (dp_draft_triangle_count(draft) <= DP_MAX_TRIANGLES && draft->positions.count <= DP_MAX_VERTICES) ||
           dp_fail(error, DP_ERROR_INPUT, "%s: a mesh may have at most %d triangles and %d vertices", source,
                   DP_MAX_TRIANGLES, DP_MAX_VERTICES);
}

bool dp_draft_finish(dp_draft *draft, const char *source, dp_error *error) {
    size_t count = dp_draft_triangle_count(draft);
    if (!dp_draft_check_size(draft, source, error) || !check_positions(draft, source, error)) return false;
    normalize_normals(draft);
    normalize_colors(draft);
    bool ok = (!draft->materials.count || dp_index_array_fill(&draft->materials, count, 0)) &&
              (!draft->smoothing_groups.count || dp_index_array_fill(&draft->smoothing_groups, count, 0)) &&
              (!draft->diagonals.count || (dp_draft_fill_diagonals(draft, count) && dp_triangulate_fans(draft)));
    return ok || dp_fail_memory(error);
}

// The bounds of some of the triangles that have area.
static dp_bounds sample_bounds(const dp_draft *draft) {
    dp_bounds bounds = dp_bounds_empty();
    size_t count = dp_draft_triangle_count(draft);
    for (size_t t = 0; t < count; t += count / 1024 + 1) {
        const uint32_t *corners = draft->corners.items + 3 * t;
        d3 a = draft->positions.items[corners[0]], b = draft->positions.items[corners[1]],
           c = draft->positions.items[corners[2]];
        double longest = fmax(d3_length(d3_sub(b, a)), d3_length(d3_sub(c, a)));
        if (!(d3_length(d3_cross(d3_sub(b, a), d3_sub(c, a))) > 1e-9 * longest * longest)) continue;
        dp_bounds_include(&bounds, a), dp_bounds_include(&bounds, b), dp_bounds_include(&bounds, c);
    }
    return bounds;
}

// Of the used vertices. Marking them first is faster than visiting each once for every corner.
static bool find_center(const dp_draft *draft, d3 *center) {
    bool *used = calloc(draft->positions.count, sizeof *used);
    if (!used) return false;
    const uint32_t *corners = draft->corners.items, *end = corners + draft->corners.count;
    while (corners < end) used[*corners++] = true;
    dp_bounds bounds = dp_bounds_empty();
    for (size_t v = 0; v < draft->positions.count; v++)
        if (used[v]) dp_bounds_include(&bounds, draft->positions.items[v]);
    free(used);
    // A zero-area face far away, as at the origin of survey coordinates, must not cost the rest its precision.
    dp_bounds sample = sample_bounds(draft);
    if (sample.low.x <= sample.high.x &&
        d3_length(d3_sub(bounds.high, bounds.low)) > 16 * d3_length(d3_sub(sample.high, sample.low)))
        bounds = sample;
    *center = d3_scale(d3_add(bounds.low, bounds.high), 0.5);
    return true;
}

// The first `size` bytes as an allocation of their own, or NULL for none.
static void *trim(void *items, size_t size) {
    if (!size) {
        free(items);
        return NULL;
    }
    void *trimmed = realloc(items, size);
    return trimmed ? trimmed : items;
}
#define TRIMMED(array) trim((array).items, (array).count * sizeof *(array).items)

bool dp_draft_to_mesh(dp_draft *draft, dp_mesh *mesh) {
    d3 origin;
    if (!find_center(draft, &origin)) return false;
    char *positions = (char *)draft->positions.items; // narrowed in place, to keep the peak low
    for (size_t i = 0; i < draft->positions.count; i++) {
        v3 narrow = v3_from(d3_sub(draft->positions.items[i], origin));
        memcpy(positions + i * sizeof narrow, &narrow, sizeof narrow);
    }
    *mesh = (dp_mesh){.origin = origin,
                      .positions = trim(positions, draft->positions.count * sizeof(v3)),
                      .vertex_count = (uint32_t)draft->positions.count,
                      .triangles = TRIMMED(draft->corners),
                      .triangle_count = (uint32_t)dp_draft_triangle_count(draft),
                      .normals = TRIMMED(draft->normals),
                      .normal_indices = TRIMMED(draft->normal_indices),
                      .smoothing_groups = TRIMMED(draft->smoothing_groups),
                      .materials = TRIMMED(draft->materials),
                      .diagonals = TRIMMED(draft->diagonals),
                      .colors = TRIMMED(draft->colors)};
    *draft = (dp_draft){0};
    return true;
}

void dp_draft_free(dp_draft *draft) {
    dp_array_free(&draft->positions);
    dp_array_free(&draft->normals);
    dp_array_free(&draft->colors);
    dp_array_free(&draft->corners);
    dp_array_free(&draft->normal_indices);
    dp_array_free(&draft->smoothing_groups);
    dp_array_free(&draft->materials);
    dp_array_free(&draft->diagonals);
}
