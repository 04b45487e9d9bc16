// Sorts vertices along a space-filling curve, and merges those that stand for one point.
#include "base/parallel.h"
#include "base/sort.h"
#include "surface/topology.h"

static int compare_points(const void *left, const void *right, void *points) {
    uint32_t i = dp_pair_value(*(const uint64_t *)left), j = dp_pair_value(*(const uint64_t *)right);
    v3 a = ((const v3 *)points)[i], b = ((const v3 *)points)[j];
    if (a.x != b.x) return a.x < b.x ? -1 : 1;
    if (a.y != b.y) return a.y < b.y ? -1 : 1;
    if (a.z != b.z) return a.z < b.z ? -1 : 1;
    return i < j ? -1 : 1;
}

// Lists the used vertices with their Morton keys, and returns how many.
static uint32_t list_vertices(dp_topology *topology, const dp_transform *stretch, uint32_t *used, v3 *points,
                              uint64_t *pairs) {
    const dp_mesh *mesh = topology->mesh;
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) used[mesh->triangles[corner]] = 1;
    dp_box box = dp_box_empty();
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (!used[v]) continue;
        points[v] = v3_from(dp_transform_vector(stretch, d3_from(mesh->positions[v])));
        box = dp_box_with(box, points[v]);
    }
    // A second try knows the bounds of the faces that have area.
    if (topology->scale > 0)
        box = (dp_box){v3_from(d3_scale(d3_from(topology->box.low), 1 / topology->scale)),
                       v3_from(d3_scale(d3_from(topology->box.high), 1 / topology->scale))};
    d3 size = d3_sub(d3_from(box.high), d3_from(box.low));
    double extent = fmax(size.x, fmax(size.y, size.z));
    topology->scale = extent > 0 ? ldexp(1, -ilogb(extent) - 1) : 1;
    v3 low = v3_from(d3_scale(d3_from(box.low), topology->scale));
    float cells = extent > 0 ? (float)(1023 / (extent * topology->scale)) : 0;

    uint32_t count = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (!used[v]) continue;
        points[v] = v3_from(d3_scale(d3_from(points[v]), topology->scale));
        v3 cell = v3_min(v3_max(v3_scale(v3_sub(points[v], low), cells), (v3){0, 0, 0}), (v3){1023, 1023, 1023});
        pairs[count++] = dp_pair(dp_morton_key(cell), v);
    }
    return count;
}

// Whether two of the mesh's vertices stay together throughout its clip. Rounded skin weights part a seam slightly.
static bool move_together(const dp_topology *topology, uint32_t a, uint32_t b) {
    const v3 *paths = topology->mesh->paths;
    return !paths || v3_length(v3_sub(paths[a], paths[b])) * topology->scale < 2e-3;
}

// Among the latest welded vertices from `first` on, which lie at one point: the one that this joins, or the next.
static uint32_t find_companion(const dp_topology *topology, uint32_t first, uint32_t source) {
    enum { MOST_TRIED = 64 };
    if (topology->vertex_count - first > MOST_TRIED) first = topology->vertex_count - MOST_TRIED;
    while (first < topology->vertex_count && !move_together(topology, topology->source_vertices[first], source))
        first++;
    return first;
}

static void merge_sorted(dp_topology *topology, uint64_t *pairs, uint32_t count, v3 *points, uint32_t *renumbered) {
    for (uint32_t begin = 0, end; begin < count; begin = end) {
        for (end = begin + 1; end < count && dp_pair_key(pairs[end]) == dp_pair_key(pairs[begin]);) end++;
        if (end - begin > 1) qsort_r(pairs + begin, end - begin, sizeof *pairs, compare_points, points);
    }
    v3 last = {NAN, NAN, NAN};
    for (uint32_t i = 0, first = 0; i < count; i++) {
        uint32_t source = dp_pair_value(pairs[i]);
        v3 point = points[source];
        if (point.x != last.x || point.y != last.y || point.z != last.z) first = topology->vertex_count;
        renumbered[source] = find_companion(topology, first, source);
        if (renumbered[source] < topology->vertex_count) continue;
        topology->points[topology->vertex_count] = last = point;
        topology->source_vertices[topology->vertex_count++] = source;
    }
}

typedef struct renumbering {
    const uint32_t *from, *map;
    uint32_t *to;
} renumbering;

static void renumber_corners(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    const renumbering *r = context;
    for (size_t corner = begin; corner < end; corner++) r->to[corner] = r->map[r->from[corner]];
}

bool dp_weld_identical(dp_topology *topology, const dp_transform *stretch) {
    const dp_mesh *mesh = topology->mesh;
    size_t corners = 3 * (size_t)mesh->triangle_count;
    dp_pool scratch = {0};
    uint32_t *renumbered = dp_pool_new(&scratch, uint32_t, mesh->vertex_count);
    v3 *points = dp_pool_new(&scratch, v3, mesh->vertex_count);
    uint64_t *pairs = dp_pool_new(&scratch, uint64_t, 2 * (size_t)mesh->vertex_count);
    topology->points = dp_pool_new(&topology->pool, v3, mesh->vertex_count);
    topology->source_vertices = dp_pool_new(&topology->pool, uint32_t, mesh->vertex_count);
    topology->triangles = dp_pool_new(&topology->pool, uint32_t, corners);
    bool ok = !scratch.failed && !topology->pool.failed;
    if (ok) {
        uint32_t count = list_vertices(topology, stretch, renumbered, points, pairs);
        dp_sort_pairs(pairs, pairs + count, count);
        merge_sorted(topology, pairs, count, points, renumbered);
        topology->triangle_count = mesh->triangle_count;
        dp_parallel_for(topology->threads, corners, 1 << 16, renumber_corners,
                        &(renumbering){mesh->triangles, renumbered, topology->triangles});
    }
    dp_pool_free(&scratch);
    return ok;
}

// A hash table of border vertices, by cells of a grid much coarser than the gap, so most look in one cell.
typedef struct seam_grid {
    uint32_t *heads, *next; // vertex + 1, or 0 at a list's end
    uint32_t mask;
    v3 low;
    float gap;
} seam_grid;

static v3 grid_cell(const seam_grid *grid, v3 point, float shift) {
    v3 cell = v3_scale(v3_add(v3_sub(point, grid->low), (v3){shift, shift, shift}), 1 / (8 * grid->gap));
    return (v3){floorf(cell.x) + 1, floorf(cell.y) + 1, floorf(cell.z) + 1};
}

static uint32_t *grid_head(const seam_grid *grid, v3 cell) {
    return grid->heads +
           (((uint32_t)cell.x * 73856093u ^ (uint32_t)cell.y * 19349663u ^ (uint32_t)cell.z * 83492791u) & grid->mask);
}

// An earlier border vertex within reach of this one, or else the vertex itself, which then joins the grid.
static uint32_t find_or_add(seam_grid *grid, const dp_topology *topology, const float *reaches, uint32_t vertex) {
    const v3 *points = topology->points;
    dp_box cells = {grid_cell(grid, points[vertex], -grid->gap), grid_cell(grid, points[vertex], grid->gap)};
    for (int corner = 0; corner < 8; corner++)
        for (uint32_t entry = *grid_head(grid, dp_box_corner(cells, corner)); entry; entry = grid->next[entry - 1])
            if (v3_length(v3_sub(points[entry - 1], points[vertex])) <= dp_min(reaches[entry - 1], reaches[vertex]) &&
                move_together(topology, topology->source_vertices[entry - 1], topology->source_vertices[vertex]))
                return entry - 1;
    uint32_t *head = grid_head(grid, grid_cell(grid, points[vertex], 0));
    grid->next[vertex] = *head;
    *head = vertex + 1;
    return vertex;
}

bool dp_weld_seams(dp_topology *topology, bool *changed) {
    size_t corners = 3 * (size_t)topology->triangle_count, borders = 0;
    DP_EACH_BORDER(edge, topology) borders++;
    if (!borders) return true;

    dp_pool scratch = {0};
    seam_grid grid = {.mask = 1, .low = topology->box.low, .gap = DP_SEAM_GAP};
    while (grid.mask < 2 * borders) grid.mask = 2 * grid.mask + 1;
    grid.heads = dp_pool_new(&scratch, uint32_t, grid.mask + (size_t)1);
    grid.next = dp_pool_new(&scratch, uint32_t, topology->vertex_count);
    uint32_t *merged = dp_pool_new(&scratch, uint32_t, topology->vertex_count);
    float *reaches = dp_pool_new(&scratch, float, topology->vertex_count); // 0 off the border
    bool ok = !scratch.failed;
    if (ok) {
        // Small details of a large scene have edges shorter than the gap, and must not collapse.
        DP_EACH_BORDER(edge, topology) {
            float length = v3_length(dp_edge_vector(topology, edge));
            float reach = dp_max(dp_min(DP_SEAM_GAP, 0.1f * length), dp_min(DP_WIDEST_CRACK, DP_CRACK_SLOPE * length));
            grid.gap = dp_max(grid.gap, reach);
            uint32_t a = topology->triangles[edge], b = topology->triangles[dp_next_corner(edge)];
            reaches[a] = dp_max(reaches[a], reach), reaches[b] = dp_max(reaches[b], reach);
        }
        for (uint32_t v = 0; v < topology->vertex_count; v++) {
            merged[v] = reaches[v] > 0 ? find_or_add(&grid, topology, reaches, v) : v;
            *changed |= merged[v] != v;
        }
        if (*changed) renumber_corners(&(renumbering){topology->triangles, merged, topology->triangles}, 0, corners, 0);
    }
    dp_pool_free(&scratch);
    return ok;
}
