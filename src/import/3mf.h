// 3MF: a ZIP archive of XML parts. Assimp drops its unit and the parts in which slicers keep their meshes, so this
// reader is our own.
#pragma once

#include "import/import.h"

#include <minizip/unzip.h>

// Ids are unique within a part.
typedef struct dp_3mf_key {
    uint32_t part, id;
} dp_3mf_key;

// A build item, or a component of an object.
typedef struct dp_3mf_use {
    dp_3mf_key object;
    dp_transform transform;
} dp_3mf_use;

typedef struct dp_3mf_object {
    dp_3mf_key key;
    char *name;
    uint32_t mesh; // in the scene, + 1; 0 for none
    size_t first_component, component_count;
    double nodes; // it and all below it; 0 until counted, and negative while that goes on
} dp_3mf_object;

typedef struct dp_3mf {
    dp_import *import;
    DP_ARRAY(char *) parts; // paths of the model parts that have been referred to; the first is the root
    DP_ARRAY(dp_3mf_object) objects;
    DP_ARRAY(dp_3mf_use) components, items;
} dp_3mf;

// Parses the archive's relationships, which name the root part, or a model part.
enum { DP_3MF_RELATIONSHIPS = -1 };
bool dp_3mf_parse(dp_3mf *package, unzFile archive, int part);
