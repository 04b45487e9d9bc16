#include "lines/opencl/mirror.h"

#include "surface/smooth.h"

#include <string.h>

enum { UPLOAD_BYTES = 8 << 20 }; // at a time

// Arrays, by what makes them change.
enum { TOPOLOGY = 1, SHAPE = 2, INPUTS = 4, BLURS = 8, EVERYTHING = 15 };

// One walk over the surfaces gives each array its place in the heap, and a second sends some of them. They are packed
// into the parcel, so that thousands of small surfaces do not cost thousands of commands.
typedef struct walk {
    dp_gpu *gpu;
    dp_layout_on_device *layout;
    size_t end;                     // of the arrays so far
    int sending;                    // kinds of array
    size_t packed_from, packed_end; // the part of the heap that waits in the parcel
} walk;

static void send_packed(walk *w) {
    if (w->packed_end == w->packed_from) return;
    dp_gpu_send(w->gpu, DP_HEAP, w->packed_from, w->packed_end - w->packed_from);
    dp_gpu_wait(w->gpu);
    w->packed_from = w->packed_end;
}

static void pack(walk *w, const uint8_t *bytes, size_t size) {
    const dp_buffer *parcel = w->gpu->buffers + DP_PARCEL;
    if (w->packed_end != w->end) send_packed(w), w->packed_from = w->packed_end = w->end;
    for (size_t done = 0, part; done < size && !w->gpu->failed; done += part) {
        if (w->packed_end - w->packed_from == parcel->size) send_packed(w);
        size_t used = w->packed_end - w->packed_from;
        part = size - done < parcel->size - used ? size - done : parcel->size - used;
        memcpy(parcel->host + used, bytes + done, part);
        w->packed_end += dp_whole_units(part);
    }
}

static void visit_row(walk *w, int kind, const void *row, size_t size) {
    if (w->sending & kind) pack(w, row, size);
    w->end += dp_whole_units(size);
}

// An array that the surface lacks takes no room.
static void visit(walk *w, int slot, int kind, const void *array, size_t size) {
    w->layout->at[slot] = (uint32_t)(w->end / DP_UNIT);
    if (array) visit_row(w, kind, array, size);
}

static void visit_rows(walk *w, int slot, int kind, float *const *rows, size_t row_count, size_t length) {
    visit(w, slot, kind, rows[0], length * sizeof(float));
    for (size_t i = 1; rows[0] && i < row_count; i++) visit_row(w, kind, rows[i], length * sizeof(float));
}

static void visit_vectors(walk *w, int slot, int kind, dp_vectors vectors, size_t length) {
    visit_rows(w, slot, kind, (float *[]){vectors.x, vectors.y, vectors.z}, 3, length);
}

static void visit_blur(walk *w, int which, const dp_blur *blur) {
    if (!blur) return;
    dp_blur_matrix m = dp_matrix_of(blur);
    size_t vertices = w->layout->vertices;
    int slots = DP_AT_BLURS + which * DP_BLUR_ARRAYS;
    w->layout->patches[which] = (uint32_t)m.patch_count;
    visit(w, slots + DP_BLUR_MEMBER_STARTS, BLURS, m.member_starts, (m.patch_count + 1) * sizeof *m.member_starts);
    visit(w, slots + DP_BLUR_MEMBERS, BLURS, m.members, vertices * sizeof *m.members);
    visit(w, slots + DP_BLUR_TERM_STARTS, BLURS, m.term_starts, (vertices + 1) * sizeof *m.term_starts);
    visit(w, slots + DP_BLUR_TERMS, BLURS, m.terms, m.term_starts[vertices] * sizeof *m.terms);
    visit(w, slots + DP_BLUR_ROWS, 0, blur, m.patch_count * DP_ROW * sizeof(float)); // room alone
}

static void visit_surface(walk *w, const dp_surface *surface, const dp_inputs *inputs) {
    *w->layout = (dp_layout_on_device){0};
    if (!surface->triangle_count) return;
    const dp_fields *f = &surface->fields;
    const dp_block_bounds *b = &surface->bounds;
    size_t blocks = w->layout->blocks = surface->block_count,
           triangles = w->layout->triangles = surface->triangle_count;
    size_t vertices = dp_padded_vertices(surface), entries = (size_t)f->ring_rows[blocks] * DP_BLOCK;
    w->layout->vertices = surface->vertex_count;
#define VISIT(slot, kind, array, count) visit(w, slot, kind, array, (count) * sizeof *(array))
    VISIT(DP_AT_TRIANGLES, TOPOLOGY, f->triangles, 3 * triangles);
    VISIT(DP_AT_TWINS, TOPOLOGY, f->twins, 3 * triangles);
    VISIT(DP_AT_EDGES, TOPOLOGY, f->edges, 3 * triangles);
    VISIT(DP_AT_WELDED, TOPOLOGY, f->welded, vertices);
    VISIT(DP_AT_RING_ROWS, TOPOLOGY, f->ring_rows, blocks + 1);
    VISIT(DP_AT_RING, TOPOLOGY, f->ring, entries);
    VISIT(DP_AT_RING_CLOSE, TOPOLOGY, f->ring_close, vertices);
    VISIT(DP_AT_NEIGHBOR_STARTS, TOPOLOGY, surface->block_neighbor_starts, blocks + 1);
    VISIT(DP_AT_NEIGHBORS, TOPOLOGY, surface->block_neighbors, surface->block_neighbor_starts[blocks]);

    VISIT(DP_AT_POINTS, SHAPE, f->points, vertices);
    visit_vectors(w, DP_AT_POSITION, SHAPE, f->position, vertices);
    VISIT(DP_AT_FACETS, SHAPE, f->facets, triangles);
    float *bounds[] = {b->center.x, b->center.y, b->center.z, b->axis.x,   b->axis.y,
                       b->axis.z,   b->radius,   b->cone_cos, b->cone_sin, b->bend};
    visit_rows(w, DP_AT_BOUNDS, SHAPE, bounds, DP_COUNT_OF(bounds), blocks);
    if (!surface->shaped) return;
    visit_vectors(w, DP_AT_NORMALS, SHAPE, f->normal, vertices);
    visit_vectors(w, DP_AT_E1, SHAPE, f->e1, vertices);
    visit_vectors(w, DP_AT_CURVATURE, SHAPE, (dp_vectors){f->k1, f->k2, f->area}, vertices);
    VISIT(DP_AT_RING_U, SHAPE, f->ring_u, entries);
    VISIT(DP_AT_RING_V, SHAPE, f->ring_v, entries);

    VISIT(DP_AT_GIVEN, INPUTS, inputs->given, vertices);
    visit_rows(w, DP_AT_CUBIC, INPUTS, inputs->cubic, DP_COUNT_OF(inputs->cubic), vertices);
    visit_vectors(w, DP_AT_LAPLACIAN, INPUTS, inputs->normal_laplacian, vertices);
    for (int i = 1; i < DP_BLUR_COUNT; i++) visit_vectors(w, DP_AT_NORMALS + i, INPUTS, inputs->normals[i], vertices);
    for (int i = 0; i < DP_BLUR_COUNT; i++) visit_blur(w, i, i == DP_BLUR_SHAPE ? surface->blur : inputs->blurs[i]);
}

// The kinds of array that the host has changed since they were sent.
static int changes(const dp_mirrored_surface *held, const dp_surface *surface, const dp_inputs *inputs) {
    int kinds = (held->smoothing != surface->smoothing ? SHAPE | BLURS : 0) |
                (held->inputs_revision != inputs->revision ? INPUTS | BLURS : 0);
    if (surface->stale) return kinds;
    if (held->stale || held->version != surface->version) return kinds | SHAPE | INPUTS;
    return kinds | (held->inputs_version != inputs->version ? INPUTS : 0);
}

// Lays the heap out, and says whether any array has moved.
static bool lay_out(dp_mirror *mirror, const dp_extractor *extractor, size_t *size) {
    dp_layout_on_device layout;
    walk w = {.layout = &layout};
    bool moved = false;
    for (size_t i = 0; i < mirror->surfaces.count; i++) {
        visit_surface(&w, extractor->world->surfaces.items + i, &extractor->surfaces[i].inputs);
        moved |= memcmp(&layout, &mirror->surfaces.items[i].layout, sizeof layout) != 0;
        mirror->surfaces.items[i].layout = layout;
    }
    *size = w.end;
    return moved;
}

static bool send_changes(dp_mirror *mirror, dp_gpu *gpu, const dp_extractor *extractor) {
    size_t size;
    bool everything = lay_out(mirror, extractor, &size) || size > gpu->buffers[DP_HEAP].size;
    if (!dp_gpu_reserve(gpu, DP_HEAP, size) ||
        !dp_gpu_reserve(gpu, DP_PARCEL, size < UPLOAD_BYTES ? size : UPLOAD_BYTES))
        return false;
    walk w = {.gpu = gpu};
    for (size_t i = 0; i < mirror->surfaces.count; i++) {
        dp_mirrored_surface *held = mirror->surfaces.items + i;
        const dp_surface *surface = extractor->world->surfaces.items + i;
        const dp_inputs *inputs = &extractor->surfaces[i].inputs;
        w.layout = &held->layout, w.sending = everything ? EVERYTHING : changes(held, surface, inputs);
        visit_surface(&w, surface, inputs);
        held->to_pose = w.sending;
        for (uint32_t block = 0; everything && block < surface->block_count; block++)
            held->edges |= surface->block_edges[block];
    }
    send_packed(&w);
    return !gpu->failed;
}

static bool start_afresh(dp_mirror *mirror, const dp_extractor *extractor) {
    const dp_world *world = extractor->world;
    if (!dp_array_resize(&mirror->surfaces, world->surfaces.count) ||
        !dp_array_resize(&mirror->expected, world->placements.count + 1))
        return false;
    memset(mirror->surfaces.items, 0, mirror->surfaces.count * sizeof *mirror->surfaces.items);
    memset(mirror->expected.items, 0, mirror->expected.count * sizeof *mirror->expected.items);
    mirror->extractor_generation = extractor->generation;
    return true;
}

bool dp_mirror_update(dp_mirror *mirror, dp_gpu *gpu, const dp_extractor *extractor, const dp_request *request) {
    const dp_surface *surfaces = extractor->world->surfaces.items;
    bool changed = !mirror->expected.count || mirror->extractor_generation != extractor->generation;
    if (changed && !start_afresh(mirror, extractor)) return dp_gpu_fail(gpu, "the host is out of memory");
    for (size_t i = 0; i < mirror->surfaces.count; i++) {
        mirror->surfaces.items[i].to_pose = false;
        changed |= changes(mirror->surfaces.items + i, surfaces + i, &extractor->surfaces[i].inputs) != 0;
    }
    if (changed && !send_changes(mirror, gpu, extractor)) return false;

    uint32_t wanted = dp_inputs_wanted(request);
    for (size_t i = 0; i < mirror->surfaces.count; i++) {
        dp_mirrored_surface *held = mirror->surfaces.items + i;
        const dp_inputs *inputs = &extractor->surfaces[i].inputs;
        held->to_pose = surfaces[i].stale && (held->to_pose || held->version != surfaces[i].version ||
                                              held->inputs_version != inputs->version || wanted & ~held->inputs_wanted);
        if (held->to_pose) held->inputs_wanted = wanted;
        held->version = surfaces[i].version, held->stale = surfaces[i].stale, held->smoothing = surfaces[i].smoothing;
        held->inputs_version = inputs->version, held->inputs_revision = inputs->revision;
    }
    return dp_mirror_pose(mirror, gpu, extractor, request);
}

void dp_mirror_free(dp_mirror *mirror) {
    dp_array_free(&mirror->surfaces), dp_array_free(&mirror->expected);
}
