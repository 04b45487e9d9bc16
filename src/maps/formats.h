// The writers of maps. They fail only when memory runs out: whoever closes the file learns of a failure to write.
#pragma once

#include "drypoint/maps.h"

#include <stdio.h>

bool dp_write_map_npy(const dp_maps *maps, dp_map map, FILE *file);
bool dp_write_map_npz(const dp_maps *maps, dp_map map, FILE *file);
bool dp_write_map_png(const dp_maps *maps, dp_map map, FILE *file);

// NULL if the map was not drawn.
const void *dp_map_pixels(const dp_maps *maps, dp_map map);
