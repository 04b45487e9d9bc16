#include "import/names.h"

#include "base/error.h"

#include <search.h>

typedef struct known_name {
    uint32_t scope; // a node's parent, or DP_NO_NODE for a material
    dp_span name;
    uint32_t number;
} known_name;

static int compare(const void *left, const void *right) {
    const known_name *a = left, *b = right;
    if (a->scope != b->scope) return a->scope < b->scope ? -1 : 1;
    if (a->name.length != b->name.length) return a->name.length < b->name.length ? -1 : 1;
    return memcmp(a->name.start, b->name.start, a->name.length);
}

// The number of a known name like `wanted`, which is added if there is none.
static bool look_up(dp_names *names, known_name wanted, uint32_t *number, dp_error *error) {
    known_name *fresh = malloc(sizeof *fresh);
    if (!fresh) return dp_fail_memory(error);
    *fresh = wanted;
    known_name **found = tsearch(fresh, &names->tree, compare);
    if (!found || *found != fresh) free(fresh);
    if (!found) return dp_fail_memory(error);
    *number = (*found)->number;
    return true;
}

bool dp_names_node(dp_names *names, dp_scene *scene, uint32_t parent, dp_span name, uint32_t *node, dp_error *error) {
    uint32_t next = (uint32_t)scene->nodes.count;
    *node = parent;
    return !name.length || (look_up(names, (known_name){parent, name, next}, node, error) &&
                            (*node != next || dp_scene_push_node(scene, name, parent, NULL, error)));
}

bool dp_names_material(dp_names *names, dp_scene *scene, dp_span name, uint32_t *material, dp_error *error) {
    uint32_t next = (uint32_t)scene->material_names.count + 1;
    *material = 0;
    return !name.length || (look_up(names, (known_name){DP_NO_NODE, name, next}, material, error) &&
                            (*material != next || dp_scene_push_material(scene, name, error)));
}

void dp_names_free(dp_names *names) {
    tdestroy(names->tree, free);
    names->tree = NULL;
}
