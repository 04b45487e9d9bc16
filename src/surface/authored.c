// Carries what the file says about each edge over to the cleaned mesh: normals, smoothing groups and materials.
#include "base/parallel.h"
#include "surface/topology.h"

// Normals within 10 degrees count as one: exporters round them, and texture seams often split them slightly.
static const float SAME_NORMAL = 0.985f;

// The triangles have not been turned yet, so their corners are in the file's order.
static uint32_t source_corner(const dp_topology *topology, uint32_t corner) {
    return 3 * topology->source_triangles[corner / 3] + corner % 3;
}

static v3 corner_normal(const dp_topology *topology, uint32_t corner) {
    const dp_mesh *mesh = topology->mesh;
    uint32_t index = (mesh->normal_indices ? mesh->normal_indices : mesh->triangles)[source_corner(topology, corner)];
    return index == DP_NO_NORMAL ? (v3){0, 0, 0} : v3_unit(mesh->normals[index]);
}

static dp_authored from_normals(const dp_topology *topology, uint32_t edge, uint32_t twin) {
    bool same_way = topology->triangles[edge] == topology->triangles[twin];
    float at_start =
        v3_dot(corner_normal(topology, edge), corner_normal(topology, same_way ? twin : dp_next_corner(twin)));
    float at_end = v3_dot(corner_normal(topology, dp_next_corner(edge)),
                          corner_normal(topology, same_way ? dp_next_corner(twin) : twin));
    if (v3_length(corner_normal(topology, edge)) * v3_length(corner_normal(topology, twin)) == 0)
        return DP_AUTHORED_NOTHING;
    if (same_way) at_start = fabsf(at_start), at_end = fabsf(at_end); // a flipped face may have flipped normals
    return dp_min(at_start, at_end) > SAME_NORMAL ? DP_AUTHORED_SMOOTH : DP_AUTHORED_SHARP;
}

static dp_authored read_edge(const dp_topology *topology, uint32_t edge, uint32_t twin) {
    const dp_mesh *mesh = topology->mesh;
    uint32_t here = topology->source_triangles[edge / 3], there = topology->source_triangles[twin / 3];
    if (here == there) return DP_AUTHORED_DIAGONAL; // split at a T-junction
    if (mesh->diagonals && mesh->diagonals[here] >> edge % 3 & 1 && mesh->diagonals[there] >> twin % 3 & 1)
        return DP_AUTHORED_DIAGONAL;
    dp_authored authored = mesh->normals ? from_normals(topology, edge, twin) : DP_AUTHORED_NOTHING;
    if (authored != DP_AUTHORED_NOTHING || !mesh->smoothing_groups) return authored;
    uint32_t group = mesh->smoothing_groups[here];
    return group && group == mesh->smoothing_groups[there] ? DP_AUTHORED_SMOOTH : DP_AUTHORED_SHARP;
}

static void mark_edges(void *context, size_t begin, size_t end, DP_UNUSED int worker) {
    dp_topology *topology = context;
    const uint32_t *materials = topology->mesh->materials, *sources = topology->source_triangles;
    for (uint32_t edge = begin; edge < end; edge++) {
        uint32_t twin = topology->twins[edge];
        if (twin == DP_NO_TWIN || twin < edge) continue;
        if (topology->authored) topology->authored[edge] = topology->authored[twin] = read_edge(topology, edge, twin);
        if (materials && materials[sources[edge / 3]] != materials[sources[twin / 3]])
            topology->edges[edge] = topology->edges[twin] = DP_EDGE_MATERIAL;
    }
}

bool dp_mark_authored(dp_topology *topology) {
    const dp_mesh *mesh = topology->mesh;
    size_t corners = 3 * (size_t)topology->triangle_count;
    if (mesh->normals || mesh->smoothing_groups || mesh->diagonals)
        topology->authored = dp_pool_new(&topology->pool, uint8_t, corners);
    if (topology->pool.failed) return false;
    if (topology->authored || mesh->materials)
        dp_parallel_for(topology->threads, corners, 1 << 15, mark_edges, topology);
    if (mesh->materials || mesh->part_count) return true; // styles select by them
    dp_pool_release(&topology->pool, topology->source_triangles);
    topology->source_triangles = NULL;
    return true;
}
