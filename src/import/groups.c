#include "import/groups.h"

#include "base/pool.h"
#include "import/point_set.h"

bool dp_parts_extend(dp_part_array *parts, uint32_t node, size_t count) {
    dp_part *last = parts->count ? &parts->items[parts->count - 1] : NULL;
    if (last && last->node == node) {
        last->count += (uint32_t)count;
        return true;
    }
    dp_part part = {node, last ? last->first + last->count : 0, (uint32_t)count};
    return !count || dp_array_push(parts, part);
}

// A part, and the node that it is sorted by.
typedef struct keyed_part {
    uint32_t key;
    dp_part part;
} keyed_part;

typedef struct splitter {
    dp_import *import;
    dp_draft *draft;
    dp_pool pool;
    keyed_part *parts;
    size_t part_count;
    uint32_t *leaders;                       // for each node: the union-find forest of surfaces
    uint32_t *vertex_places, *normal_places; // index + 1 in the mesh being extracted; 0 between meshes
} splitter;

static int compare_parts(const void *left, const void *right) {
    const keyed_part *a = left, *b = right;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    return (a->part.first > b->part.first) - (a->part.first < b->part.first);
}

// Where the run of parts with the key of the one at `first` ends.
static size_t run_end(const splitter *s, size_t first) {
    size_t end = first;
    while (end < s->part_count && s->parts[end].key == s->parts[first].key) end++;
    return end;
}

static uint32_t leader_of(uint32_t *leaders, uint32_t node) {
    while (leaders[node] != node) node = leaders[node] = leaders[leaders[node]];
    return node;
}

// Joins a node with the one that claimed this place before. `owner` is a node + 1, or 0.
static void claim(uint32_t *leaders, uint32_t *owner, uint32_t node) {
    if (*owner && *owner != node + 1) {
        uint32_t a = leader_of(leaders, *owner - 1), b = leader_of(leaders, node);
        leaders[a > b ? a : b] = a > b ? b : a;
    }
    *owner = node + 1;
}

static void join_by_index(splitter *s, uint32_t *owners) {
    for (size_t k = 0; k < s->part_count; k++) {
        dp_part part = s->parts[k].part;
        for (size_t i = 3 * (size_t)part.first; i < 3 * ((size_t)part.first + part.count); i++)
            claim(s->leaders, &owners[s->draft->corners.items[i]], part.node);
    }
}

static uint32_t scramble(uint32_t point) {
    uint32_t mixed = (point + 1) * 0x9e3779b1u;
    return (mixed ^ mixed >> 15) * 0x85ebca6bu;
}

// Around an inner point each neighbour comes once before it and once after it in a triangle, so a sum over
// "after minus before" is zero except on the border. `points` gives each vertex's point.
static void join_by_border(splitter *s, const uint32_t *points, uint32_t *balances, uint32_t *owners) {
    for (size_t first = 0, end; first < s->part_count; first = end) {
        end = run_end(s, first);
        for (int pass = 0; pass < 2; pass++)
            for (size_t k = first; k < end; k++) {
                dp_part part = s->parts[k].part;
                const uint32_t *corners = s->draft->corners.items + 3 * (size_t)part.first;
                for (uint32_t t = 0; t < part.count; t++, corners += 3)
                    for (int c = 0; c < 3; c++) {
                        uint32_t point = points[corners[c]];
                        if (pass == 0)
                            balances[point] +=
                                scramble(points[corners[(c + 1) % 3]]) - scramble(points[corners[(c + 2) % 3]]);
                        else if (balances[point])
                            claim(s->leaders, &owners[point], part.node), balances[point] = 0;
                    }
            }
    }
}

// Leaves the parts sorted by surface.
static bool find_surfaces(splitter *s, bool indexed) {
    size_t count = s->draft->positions.count;
    dp_pool pool = {0};
    uint32_t *points = dp_pool_new(&pool, uint32_t, count), *balances = dp_pool_new(&pool, uint32_t, count),
             *owners = dp_pool_new(&pool, uint32_t, count);
    dp_point_set set = {0};
    bool ok = !pool.failed && dp_point_set_reserve(&set, count) &&
              dp_point_set_add(&set, s->draft->positions.items, count, points);
    free(dp_point_set_finish(&set).items);
    if (ok) {
        qsort(s->parts, s->part_count, sizeof *s->parts, compare_parts);
        join_by_border(s, points, balances, owners);
        if (indexed) join_by_index(s, memset(owners, 0, count * sizeof *owners));
        for (size_t k = 0; k < s->part_count; k++) s->parts[k].key = leader_of(s->leaders, s->parts[k].part.node);
        qsort(s->parts, s->part_count, sizeof *s->parts, compare_parts);
    }
    dp_pool_free(&pool);
    return ok;
}

// Numbers from 0 the items that `indices` use, and lists them in `used`. DP_NO_NORMAL stays.
static bool renumber(dp_index_array *indices, uint32_t *places, dp_index_array *used) {
    for (size_t i = 0; i < indices->count; i++) {
        uint32_t index = indices->items[i];
        if (index == DP_NO_NORMAL) continue;
        if (!places[index]) {
            if (!dp_array_push(used, index)) return false;
            places[index] = (uint32_t)used->count;
        }
        indices->items[i] = places[index] - 1;
    }
    for (size_t i = 0; i < used->count; i++) places[used->items[i]] = 0;
    return true;
}

// Each of these leaves out an array that the whole does not have.
#define COPY_ROWS(array, width)                                                                                        \
    (!whole->array.count ||                                                                                            \
     dp_array_append(&draft->array, whole->array.items + (width) * (size_t)part.first, (width) * (size_t)part.count))
#define MAKE_ROOM(array, used) (!whole->array.count || dp_array_resize(&draft->array, (used).count))
#define GATHER(array, used)                                                                                            \
    for (size_t i = 0; i < draft->array.count; i++) draft->array.items[i] = whole->array.items[(used).items[i]]

static bool extract(const splitter *s, size_t first, size_t end, dp_draft *draft, dp_index_array *vertices) {
    const dp_draft *whole = s->draft;
    for (size_t k = first; k < end; k++) {
        dp_part part = s->parts[k].part;
        if (!COPY_ROWS(corners, 3) || !COPY_ROWS(normal_indices, 3) || !COPY_ROWS(smoothing_groups, 1) ||
            !COPY_ROWS(materials, 1) || !COPY_ROWS(diagonals, 1))
            return false;
    }
    dp_index_array normals = {0};
    bool ok = renumber(&draft->corners, s->vertex_places, vertices) &&
              renumber(&draft->normal_indices, s->normal_places, &normals) && MAKE_ROOM(positions, *vertices) &&
              MAKE_ROOM(colors, *vertices) && MAKE_ROOM(normals, normals);
    if (ok) {
        GATHER(positions, *vertices);
        GATHER(colors, *vertices);
        GATHER(normals, normals);
    }
    if (!normals.count) draft->normal_indices.count = 0;
    dp_array_free(&normals);
    return ok;
}

static bool push_extracted(splitter *s, size_t first, size_t end) {
    dp_scene *scene = s->import->scene;
    dp_draft draft = {0};
    dp_index_array vertices = {0};
    bool ok = (extract(s, first, end, &draft, &vertices) || dp_fail_memory(s->import->error)) &&
              dp_scene_push_mesh(scene, &draft, s->import->error);
    dp_draft_free(&draft);
    if (!ok) {
        dp_array_free(&vertices);
        return false;
    }
    scene->meshes.items[scene->meshes.count - 1].file_vertices = vertices.items;
    scene->meshes.items[scene->meshes.count - 1].first_file_vertex = 0;
    scene->file_vertex_count = s->draft->positions.count;
    return true;
}

static uint32_t common_ancestor(const dp_node *nodes, uint32_t a, uint32_t b) {
    while (a != b) {
        if (a > b)
            a = nodes[a].parent;
        else
            b = nodes[b].parent;
    }
    return a;
}

// The surface becomes an object named after the innermost node that holds all of its groups.
static bool add_surface(splitter *s, size_t first, size_t end) {
    dp_scene *scene = s->import->scene;
    dp_error *error = s->import->error;
    if (!(end - first == s->part_count ? dp_scene_push_mesh(scene, s->draft, error) : push_extracted(s, first, end)))
        return false;
    dp_part_array parts = {0};
    uint32_t node = s->parts[first].part.node, mesh = (uint32_t)scene->meshes.count - 1;
    bool ok = true;
    for (size_t k = first; ok && k < end; k++) {
        node = common_ancestor(scene->nodes.items, node, s->parts[k].part.node);
        ok = dp_parts_extend(&parts, s->parts[k].part.node, s->parts[k].part.count);
    }
    if (parts.count == 1) dp_array_free(&parts);
    scene->meshes.items[mesh].parts = parts.items;
    scene->meshes.items[mesh].part_count = parts.count;
    dp_transform identity = dp_transform_identity();
    return (ok || dp_fail_memory(error)) && dp_scene_push_object(scene, node, error) &&
           dp_scene_push_instance(scene, mesh, node, &identity, error);
}

static bool split(splitter *s, const dp_part_array *parts, bool indexed) {
    size_t node_count = s->import->scene->nodes.count;
    s->parts = dp_pool_new(&s->pool, keyed_part, parts->count);
    s->leaders = dp_pool_new(&s->pool, uint32_t, node_count);
    if (s->pool.failed) return dp_fail_memory(s->import->error);
    for (size_t k = 0; k < parts->count; k++) s->parts[k] = (keyed_part){parts->items[k].node, parts->items[k]};
    for (uint32_t node = 0; node < node_count; node++) s->leaders[node] = node;
    if (parts->count > 1 && !find_surfaces(s, indexed)) return dp_fail_memory(s->import->error);
    if (run_end(s, 0) < s->part_count) {
        s->vertex_places = dp_pool_new(&s->pool, uint32_t, s->draft->positions.count);
        s->normal_places = dp_pool_new(&s->pool, uint32_t, s->draft->normals.count + 1);
        if (s->pool.failed) return dp_fail_memory(s->import->error);
    }
    for (size_t first = 0; first < s->part_count; first = run_end(s, first))
        if (!add_surface(s, first, run_end(s, first))) return false;
    return true;
}

bool dp_import_add_groups(dp_import *import, dp_draft *draft, const dp_part_array *parts, bool indexed) {
    if (!draft->corners.count) return dp_import_fail_faceless(import, draft->positions.count);
    splitter s = {.import = import, .draft = draft, .part_count = parts->count};
    bool ok = dp_draft_finish(draft, import->path, import->error) && split(&s, parts, indexed);
    dp_pool_free(&s.pool);
    return ok;
}
