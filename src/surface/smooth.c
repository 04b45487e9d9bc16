// Vertices are gathered into patches about as wide as the scale, and each vertex then sums the patches near it under
// a smooth bell. The result has continuous derivatives, which repeated averaging of a coarse copy would not give, and
// a finer mesh of the same shape gives the same patches.
#include "surface/smooth.h"

#include "base/lanes4.h"
#include "base/parallel.h"
#include "base/sort.h"

static const float PATCH_RADIUS = 1.2f; // times the scale
static const float BELL_REACH = 3.05f;  // with the patches' own width, this gives the scale's variance
enum { SPAN = 1 << 15 };                // vertices that one task gathers into patches
enum { MOST_NEAR = 256 };               // patches in a neighbourhood; a crumpled surface could have any number
enum { MOST_LINKS = 12 };               // neighbours of a patch

typedef struct patch {
    v3 center, normal;
    float radius;
} patch;

typedef struct smoothing {
    const dp_surface *surface;
    const dp_kernels *kernels;
    float scale;
    float *const *channels;
    size_t channel_count;
    const dp_vectors *drift;

    uint32_t *patch_of;      // for each vertex
    uint32_t *members;       // the vertices, patch after patch
    uint32_t *member_starts; // for each patch; until they are numbered, each span has its own from its first vertex
    uint32_t *span_starts;   // each span's first patch
    patch *patches;
    float *rows;
    size_t patch_count;
    uint32_t *link_counts, *links; // each patch's neighbours
    uint32_t *seen;                // see `search`; one array for each worker
} smoothing;

static void grow_patches(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const smoothing *s = context;
    const dp_fields *fields = &s->surface->fields;
    float radius = PATCH_RADIUS * s->scale;
    uint32_t count = 0;
    for (size_t seed = begin, taken = begin; seed < end; seed++) {
        if (s->patch_of[seed]) continue;
        v3 center = fields->points[seed], normal = dp_vector_at(fields->normal, seed);
        size_t next = s->member_starts[begin + count] = taken;
        s->patch_of[seed] = ++count, s->members[taken++] = seed;
        for (; next < taken; next++) {
            const int *ring = dp_ring_of(fields, s->members[next]);
            for (size_t i = 0, rows = dp_ring_rows(fields, s->members[next]); i < rows; i++) {
                size_t other = (size_t)ring[i * DP_BLOCK];
                if (other < begin || other >= end || s->patch_of[other]) continue;
                v3 offset = v3_sub(fields->points[other], center);
                if (v3_dot(offset, offset) > radius * radius || v3_dot(dp_vector_at(fields->normal, other), normal) < 0)
                    continue;
                s->patch_of[other] = count, s->members[taken++] = other;
            }
        }
    }
    s->span_starts[begin / SPAN] = count;
}

static void number_patches(const smoothing *s, size_t spans) {
    uint32_t vertices = s->surface->vertex_count;
    dp_sizes_to_starts(s->span_starts, spans);
    for (size_t span = 0; span < spans; span++)
        memmove(s->member_starts + s->span_starts[span], s->member_starts + span * SPAN,
                (s->span_starts[span + 1] - s->span_starts[span]) * sizeof(uint32_t));
    s->member_starts[s->span_starts[spans]] = vertices;
    for (uint32_t v = 0; v < vertices; v++) s->patch_of[v] += s->span_starts[v / SPAN] - 1;
}

// Lists the patches that touch this one, and returns how many.
static uint32_t link_patch(const smoothing *s, uint32_t p, uint32_t *links) {
    const dp_fields *fields = &s->surface->fields;
    uint32_t count = 0;
    for (uint32_t i = 0; i < MOST_LINKS; i++) links[i] = p;
    i4 known[MOST_LINKS / 4];
    memcpy(known, links, sizeof known);
    for (uint32_t m = s->member_starts[p]; m < s->member_starts[p + 1]; m++) {
        const int *ring = dp_ring_of(fields, s->members[m]);
        for (size_t i = 0, rows = dp_ring_rows(fields, s->members[m]); i < rows; i++) {
            int other = (int)s->patch_of[ring[i * DP_BLOCK]];
            if (i4_any((known[0] == other) | (known[1] == other) | (known[2] == other))) continue;
            links[count++] = (uint32_t)other;
            if (count == MOST_LINKS) return count;
            memcpy(known, links, sizeof known);
        }
    }
    return count;
}

// Fills in a patch's row, and returns its centre.
static inline v3 sum_row(const smoothing *s, size_t p) {
    return sum_patch(&s->surface->fields, s->members + s->member_starts[p],
                     s->member_starts[p + 1] - s->member_starts[p], s->channels, s->channel_count,
                     s->rows + p * DP_ROW);
}

static void sum_patches(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const smoothing *s = context;
    const dp_fields *fields = &s->surface->fields;
    for (size_t p = begin; p < end; p++) {
        patch *made = s->patches + p;
        *made = (patch){.center = sum_row(s, p)};
        v3 normal = {0, 0, 0};
        for (uint32_t m = s->member_starts[p]; m < s->member_starts[p + 1]; m++)
            normal = v3_step(normal, dp_vector_at(fields->normal, s->members[m]), area_at(fields, s->members[m]));
        made->normal = v3_unit(v3_scale(normal, 1 / s->rows[p * DP_ROW + DP_ROW_AREA]));
        for (uint32_t m = s->member_starts[p]; m < s->member_starts[p + 1]; m++)
            made->radius = dp_max(made->radius, v3_length(v3_sub(fields->points[s->members[m]], made->center)));
        s->link_counts[p] = link_patch(s, p, s->links + p * MOST_LINKS);
    }
}

typedef struct search {
    float x[MOST_NEAR + DP_BLOCK], y[MOST_NEAR + DP_BLOCK], z[MOST_NEAR + DP_BLOCK], weights[MOST_NEAR + DP_BLOCK];
    uint32_t rows[MOST_NEAR + DP_BLOCK];
    uint32_t *seen; // for each patch: the last one whose search met it, plus 1
} search;

// Spreads over the surface from a patch. Patches that face the other way are left out, so that the two sides of a
// finger or an ear do not cancel.
static size_t find_near(const smoothing *s, uint32_t p, search *found) {
    const patch *home = s->patches + p;
    float reach = BELL_REACH * s->scale + 0.7f * home->radius;
    size_t count = 1;
    found->rows[0] = p, found->seen[p] = p + 1;
    for (size_t next = 0; next < count; next++) {
        uint32_t at = found->rows[next];
        const patch *here = s->patches + at;
        found->x[next] = here->center.x, found->y[next] = here->center.y, found->z[next] = here->center.z;
        found->weights[next] = next ? dp_smoothstep(-0.3f, 0.3f, v3_dot(here->normal, home->normal)) : 1;
        if (found->weights[next] == 0) continue;
        for (uint32_t i = 0; i < s->link_counts[at] && count < MOST_NEAR; i++) {
            uint32_t other = s->links[(size_t)at * MOST_LINKS + i];
            v3 offset = v3_sub(s->patches[other].center, home->center);
            found->rows[count] = other;
            count += (found->seen[other] != p + 1) & (v3_dot(offset, offset) < reach * reach);
            found->seen[other] = p + 1;
        }
    }
    for (; count % DP_BLOCK; count++)
        found->x[count] = found->y[count] = found->z[count] = found->weights[count] = 0, found->rows[count] = p;
    return count;
}

static void blur_patches(void *context, size_t begin, size_t end, int worker) {
    const smoothing *s = context;
    search found = {.seen = s->seen + (size_t)worker * s->patch_count};
    for (size_t p = begin; p < end; p++) {
        dp_neighborhood near = {found.x, found.y, found.z, found.weights, found.rows, find_near(s, p, &found)};
        for (uint32_t m = s->member_starts[p]; m < s->member_starts[p + 1]; m++) {
            uint32_t v = s->members[m];
            float sum[DP_ROW];
            s->kernels->sum_rows(&near, s->rows, s->surface->fields.points[v], BELL_REACH * s->scale, sum);
            store_mean(&s->surface->fields, s->channels, s->channel_count, s->drift, v, sum);
        }
    }
}

static bool make_patches(smoothing *s, float scale, dp_pool *pool, int threads) {
    size_t vertices = s->surface->vertex_count, spans = (vertices + SPAN - 1) / SPAN;
    // Below this, positions in single precision cannot place a vertex under its own bell.
    s->scale = dp_max(scale, 1e-6f);
    s->patch_of = dp_pool_new(pool, uint32_t, vertices), s->members = dp_pool_new(pool, uint32_t, vertices);
    s->member_starts = dp_pool_new(pool, uint32_t, vertices + 1);
    s->span_starts = dp_pool_new(pool, uint32_t, spans + 1);
    if (pool->failed) return false;
    dp_parallel_for(threads, vertices, SPAN, grow_patches, s);
    number_patches(s, spans);
    size_t count = s->patch_count = s->span_starts[spans];
    s->patches = dp_pool_new(pool, patch, count), s->rows = dp_pool_new(pool, float, count *DP_ROW);
    s->links = dp_pool_new(pool, uint32_t, count * MOST_LINKS), s->link_counts = dp_pool_new(pool, uint32_t, count);
    s->seen = dp_pool_new(pool, uint32_t, count * (size_t)threads);
    if (!pool->failed) dp_parallel_for(threads, count, 1 << 11, sum_patches, s);
    return !pool->failed;
}

bool dp_smooth(const dp_surface *surface, float scale, float *const *channels, size_t channel_count,
               const dp_vectors *drift, dp_workers workers) {
    dp_pool pool = {0};
    smoothing s = {.surface = surface,
                   .kernels = workers.kernels,
                   .channels = channels,
                   .channel_count = channel_count,
                   .drift = drift};
    bool ok = make_patches(&s, scale, &pool, workers.threads);
    if (ok) dp_parallel_for(workers.threads, s.patch_count, 1 << 11, blur_patches, &s);
    dp_pool_free(&pool);
    return ok;
}

// A sparse matrix from patches to vertices, with a line for each of `members`.
struct dp_blur {
    smoothing patched;
    uint64_t *starts;
    dp_term *terms; // NULL while they are counted
};

static void list_terms(void *context, size_t begin, size_t end, int worker) {
    const dp_blur *blur = context;
    const smoothing *s = &blur->patched;
    float inverse = 1 / (BELL_REACH * s->scale * BELL_REACH * s->scale);
    search found = {.seen = s->seen + (size_t)worker * s->patch_count};
    for (size_t p = begin; p < end; p++) {
        size_t near = find_near(s, p, &found);
        for (uint32_t m = s->member_starts[p]; m < s->member_starts[p + 1]; m++) {
            size_t count = 0;
            for (size_t i = 0; i < near; i++) {
                v3 offset = v3_sub((v3){found.x[i], found.y[i], found.z[i]}, s->surface->fields.points[s->members[m]]);
                float bell = 1 - v3_dot(offset, offset) * inverse, weight = bell * bell * bell * found.weights[i];
                if (weight > 0 && blur->terms) blur->terms[blur->starts[m] + count] = (dp_term){found.rows[i], weight};
                count += weight > 0;
            }
            if (!blur->terms) blur->starts[m + 1] = count;
        }
    }
}

dp_blur *dp_blur_create(const dp_surface *surface, float scale, dp_pool *pool, dp_workers workers) {
    dp_blur *blur = dp_pool_new(pool, dp_blur, 1);
    if (!blur) return NULL;
    smoothing *s = &blur->patched;
    s->surface = surface;
    blur->starts = dp_pool_new(pool, uint64_t, surface->vertex_count + (size_t)1);
    if (!make_patches(s, scale, pool, workers.threads)) return NULL;
    dp_parallel_for(workers.threads, s->patch_count, 1 << 11, list_terms, blur);
    for (size_t m = 0; m < surface->vertex_count; m++) blur->starts[m + 1] += blur->starts[m];
    blur->terms = dp_pool_new(pool, dp_term, blur->starts[surface->vertex_count]);
    if (!blur->terms) return NULL;
    memset(s->seen, 0, s->patch_count * (size_t)workers.threads * sizeof *s->seen);
    dp_parallel_for(workers.threads, s->patch_count, 1 << 11, list_terms, blur);
    const void *spent[] = {s->patch_of, s->patches, s->links, s->link_counts, s->seen};
    for (size_t i = 0; i < DP_COUNT_OF(spent); i++) dp_pool_release(pool, spent[i]);
    return blur;
}

dp_blur_matrix dp_matrix_of(const dp_blur *blur) {
    const smoothing *s = &blur->patched;
    return (dp_blur_matrix){s->patch_count, s->member_starts, s->members, blur->starts, blur->terms};
}

static void sum_rows(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    for (size_t p = begin; p < end; p++) sum_row(context, p);
}

static void apply_terms(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const dp_blur *blur = context;
    const smoothing *s = &blur->patched;
    for (size_t m = begin; m < end; m++) {
        float sum[DP_ROW];
        s->kernels->sum_terms(blur->terms + blur->starts[m], blur->starts[m + 1] - blur->starts[m], s->rows, sum);
        store_mean(&s->surface->fields, s->channels, s->channel_count, s->drift, s->members[m], sum);
    }
}

void dp_blur_apply(dp_blur *blur, float *const *channels, size_t channel_count, const dp_vectors *drift,
                   dp_workers workers) {
    smoothing *s = &blur->patched;
    s->kernels = workers.kernels, s->channels = channels, s->channel_count = channel_count, s->drift = drift;
    dp_parallel_for(workers.threads, s->patch_count, 1 << 11, sum_rows, s);
    dp_parallel_for(workers.threads, s->surface->vertex_count, 1 << 12, apply_terms, blur);
}
