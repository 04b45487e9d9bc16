// Opening a 3MF archive, and placing its build items.
#include "import/3mf.h"

static voidpf open_archive(voidpf cursor, const void *path, int mode) {
    (void)path, (void)mode;
    return cursor;
}

static uLong read_archive(voidpf cursor, voidpf stream, void *out, uLong size) {
    (void)stream;
    return dp_cursor_read(cursor, out, size);
}

static ZPOS64_T tell_archive(voidpf cursor, voidpf stream) {
    (void)stream;
    return ((const dp_cursor *)cursor)->at;
}

static long seek_archive(voidpf cursor, voidpf stream, ZPOS64_T offset, int origin) {
    (void)stream;
    return dp_cursor_seek(cursor, offset, origin) ? 0 : -1;
}

static int succeed(voidpf cursor, voidpf stream) {
    (void)cursor, (void)stream;
    return 0;
}

static bool parse_parts(dp_3mf *package) {
    dp_cursor cursor = {package->import->file, 0};
    zlib_filefunc64_def calls = {open_archive, read_archive, NULL,    tell_archive,
                                 seek_archive, succeed,      succeed, &cursor};
    unzFile archive = unzOpen2_64("", &calls);
    if (!archive) return dp_import_fail(package->import, "not a 3MF file, or cut short: it is no complete ZIP archive");
    bool ok = dp_3mf_parse(package, archive, DP_3MF_RELATIONSHIPS);
    for (size_t part = 0; ok && part < package->parts.count; part++) ok = dp_3mf_parse(package, archive, (int)part);
    unzClose(archive);
    return ok;
}

// An object starts with its key.
static int compare_keys(const void *left, const void *right) {
    const dp_3mf_key *a = left, *b = right;
    if (a->part != b->part) return a->part < b->part ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static dp_3mf_object *object_of(const dp_3mf *package, const dp_3mf_use *use) {
    return bsearch(&use->object, package->objects.items, package->objects.count, sizeof(dp_3mf_object), compare_keys);
}

static bool fail_depth(const dp_3mf *package) {
    return dp_import_fail(package->import, "components are nested deeper than the limit of %d", DP_MAX_NODE_DEPTH);
}

// Adds to `total` the nodes that a use stands for.
static bool count_nodes(const dp_3mf *package, const dp_3mf_use *use, int level, double *total) {
    dp_3mf_object *object = object_of(package, use);
    if (!object) return dp_import_fail(package->import, "object %d is used but not defined", (int)use->object.id);
    if (object->nodes < 0)
        return dp_import_fail(package->import, "a cycle of components: \"%.100s\" holds itself", object->name);
    if (level >= DP_MAX_NODE_DEPTH) return fail_depth(package);
    if (object->nodes == 0) {
        double nodes = 1;
        object->nodes = -1;
        for (size_t i = 0; i < object->component_count; i++)
            if (!count_nodes(package, &package->components.items[object->first_component + i], level + 1, &nodes))
                return false;
        object->nodes = nodes;
    }
    *total += object->nodes;
    return true;
}

static bool place(const dp_3mf *package, const dp_3mf_use *use, uint32_t parent, const dp_transform *outer, int level) {
    if (level >= DP_MAX_NODE_DEPTH) return fail_depth(package);
    dp_import *import = package->import;
    const dp_3mf_object *object = object_of(package, use);
    uint32_t node = (uint32_t)import->scene->nodes.count;
    dp_transform world = dp_transform_compose(outer, &use->transform);
    if (!dp_scene_push_node(import->scene, dp_span_of(object->name), parent, &use->transform, import->error) ||
        (object->mesh && !dp_scene_push_instance(import->scene, object->mesh - 1, node, &world, import->error)))
        return false;
    for (size_t i = 0; i < object->component_count; i++)
        if (!place(package, &package->components.items[object->first_component + i], node, &world, level + 1))
            return false;
    return true;
}

static bool place_items(dp_3mf *package) {
    dp_import *import = package->import;
    if (!package->objects.count || !package->items.count)
        return dp_import_fail(import, "the file has no objects to build");
    qsort(package->objects.items, package->objects.count, sizeof(dp_3mf_object), compare_keys);
    double nodes = 0;
    for (size_t i = 0; i < package->items.count; i++)
        if (!count_nodes(package, &package->items.items[i], 0, &nodes)) return false;
    if (!dp_scene_check_limit(import->scene, "nodes", nodes, DP_MAX_NODES, import->error)) return false;
    dp_transform identity = dp_transform_identity();
    for (size_t i = 0; i < package->items.count; i++)
        if (!place(package, &package->items.items[i], DP_FILE_NODE, &identity, 0)) return false;
    return true;
}

bool dp_read_3mf(dp_import *import) {
    import->scene->up = (d3){0, 0, 1};
    import->scene->meters_per_unit = 1e-3;
    dp_3mf package = {.import = import};
    bool ok = parse_parts(&package) && place_items(&package);
    for (size_t i = 0; i < package.parts.count; i++) free(package.parts.items[i]);
    for (size_t i = 0; i < package.objects.count; i++) free(package.objects.items[i].name);
    dp_array_free(&package.parts);
    dp_array_free(&package.objects);
    dp_array_free(&package.components);
    dp_array_free(&package.items);
    return ok;
}
