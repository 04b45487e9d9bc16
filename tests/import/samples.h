// Random meshes, and writers for each format that we read. Tests, fuzz seeds and the load benchmark use them.
#pragma once

#include "scene/draft.h"

#include <stdio.h>

// Triangles, where a pair marked in `quads` may be written as the quadrilateral whose fan they are.
typedef struct sample_mesh {
    dp_point_array positions; // each exact in single precision
    dp_index_array corners;
    bool *quads; // optional, for each triangle: it and the next are one face
} sample_mesh;

// The next of a seeded sequence, below `bound`.
uint32_t sample_random(uint64_t *state, uint32_t bound);

// A bumpy sheet.
sample_mesh sample_sheet(uint64_t seed, uint32_t columns, uint32_t rows);
void sample_free(sample_mesh *mesh);

// Style 0 is what most programs write. Any other seeds a choice among the ways that the format allows.
typedef void sample_writer(FILE *out, const sample_mesh *mesh, uint64_t style);
typedef struct sample_format {
    const char *name, *path;
    sample_writer *write;
} sample_format;

enum { SAMPLE_FORMAT_COUNT = 10 };
extern const sample_format sample_formats[SAMPLE_FORMAT_COUNT];
sample_writer sample_write_gltf, sample_write_glb, sample_write_meshopt, sample_write_3mf;

typedef struct sample_bytes {
    char *bytes; // from malloc
    size_t size;
} sample_bytes;

sample_bytes sample_write(sample_writer *write, const sample_mesh *mesh, uint64_t style);

// A 3MF archive with this root part and, unless it is NULL, a second one at /3D/other.model.
sample_bytes sample_3mf_archive(const char *root, size_t root_size, const char *other);

// A glTF square with a skin, a morph target, a camera, and a clip that moves them all. `sampler` is the JSON of the
// sampler for its second joint's translation, with single quotes; NULL for one that lifts it by 8 in two seconds.
sample_bytes sample_animated_gltf(const char *sampler);
