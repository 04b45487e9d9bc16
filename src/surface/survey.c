// What is odd about a scene's meshes, as drawing will find them.
#include "base/error.h"
#include "base/parallel.h"
#include "surface/topology.h"

static uint32_t find_root(uint32_t *parents, uint32_t vertex) {
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

// A border is a connected set of border edges: their vertices, less the edges that join two sets.
static bool count_edges(dp_topology *topology, dp_survey *survey) {
    uint32_t *parents = dp_pool_new(&topology->pool, uint32_t, topology->vertex_count);
    bool *on_border = dp_pool_new(&topology->pool, bool, topology->vertex_count);
    if (topology->pool.failed) return false;
    for (uint32_t edge = 0; edge < 3 * topology->triangle_count; edge++) {
        survey->junction_sides += (topology->edges[edge] & DP_EDGE_JUNCTION) != 0;
        survey->one_sided |= (topology->edges[edge] & DP_EDGE_TWISTED) != 0;
        if (!(topology->edges[edge] & DP_EDGE_BORDER)) continue;
        uint32_t ends[2] = {topology->triangles[edge], topology->triangles[dp_next_corner(edge)]};
        for (int k = 0; k < 2; k++) {
            if (!on_border[ends[k]]) on_border[ends[k]] = true, parents[ends[k]] = ends[k], survey->borders++;
            ends[k] = find_root(parents, ends[k]);
        }
        survey->border_edges++;
        survey->borders -= ends[0] != ends[1];
        parents[ends[0]] = ends[1];
    }
    return true;
}

// Whether orienting turned the triangle over.
static bool was_flipped(const dp_topology *topology, uint32_t triangle) {
    const v3 *positions = topology->mesh->positions;
    const uint32_t *read = topology->mesh->triangles + 3 * (size_t)topology->source_triangles[triangle];
    d3 first = d3_from(positions[read[0]]);
    d3 normal = d3_cross(d3_sub(d3_from(positions[read[1]]), first), d3_sub(d3_from(positions[read[2]]), first));
    return d3_dot(normal, d3_cross(d3_from(dp_edge_vector(topology, 3 * triangle)),
                                   d3_from(dp_edge_vector(topology, 3 * triangle + 1)))) < 0;
}

// An open part has no inside, so there only faces that disagree with their neighbours are odd: the fewer are counted.
static bool count_flipped(dp_topology *topology, dp_survey *survey) {
    struct tally {
        uint32_t kept, flipped;
        bool open;
    } *parts = dp_pool_new(&topology->pool, struct tally, topology->part_count);
    if (!parts) return false;
    for (uint32_t t = 0; t < topology->triangle_count; t++) {
        struct tally *part = &parts[topology->parts[t]];
        ++*(was_flipped(topology, t) ? &part->flipped : &part->kept);
        for (uint32_t edge = 3 * t; edge < 3 * t + 3; edge++) part->open |= topology->twins[edge] == DP_NO_TWIN;
    }
    for (const struct tally *part = parts; part < parts + topology->part_count; part++) {
        uint32_t flipped = part->open && part->kept < part->flipped ? part->kept : part->flipped;
        survey->flipped_triangles += flipped;
        survey->flipped_parts += flipped > 0;
    }
    return true;
}

// dp_topology_build without dp_mark_authored, which forgets where each triangle came from.
static bool clean(dp_topology *topology) {
    dp_transform identity = dp_transform_identity();
    return dp_topology_join(topology, &identity) && dp_orient(topology);
}

static bool survey_mesh(const dp_mesh *mesh, dp_survey *survey) {
    dp_topology topology = {.mesh = mesh, .threads = dp_thread_count(0)};
    bool ok = clean(&topology) && count_edges(&topology, survey) && count_flipped(&topology, survey);
    survey->parts += topology.part_count;
    survey->degenerate_triangles += topology.degenerate_count;
    survey->repeated_triangles += topology.duplicate_count;
    dp_pool_free(&topology.pool);
    return ok;
}

bool dp_scene_survey(const dp_scene *scene, const dp_progress *progress, dp_survey *survey, dp_error *error) {
    *survey = (dp_survey){0};
    bool *done = calloc(scene->meshes.count + 1, sizeof *done);
    bool ok = done || dp_fail_memory(error);
    for (size_t i = 0; ok && i < scene->instances.count; i++) {
        const dp_instance *instance = &scene->instances.items[i];
        if (scene->objects.items[instance->object].hidden || done[instance->mesh]) continue;
        done[instance->mesh] = true;
        ok = dp_report_progress(progress, "surveying", (double)i / (double)scene->instances.count, error) &&
             (survey_mesh(&scene->meshes.items[instance->mesh], survey) || dp_fail_memory(error));
    }
    free(done);
    return ok;
}
