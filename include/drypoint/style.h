// Styles: rules that say how each piece of each line is drawn. docs/styles.md describes their JSON.
#pragma once

#include "drypoint/error.h"

#include <stddef.h>
#include <stdint.h>

// It never changes once made, so threads may share it.
typedef struct dp_style dp_style;

// The presets' names in order; NULL past the last.
const char *dp_style_preset(size_t index);

// A preset by its name, or else a file.
dp_style *dp_style_load(const char *name_or_path, dp_error *error);

// A style from its JSON. Images that it names are looked for from the working folder.
dp_style *dp_style_parse(const char *json, dp_error *error);

// The preset's name; NULL for any other style.
const char *dp_style_name(const dp_style *style);

// The style as dp_style_parse takes it, with its images inside it. The caller frees it; NULL if memory runs out.
char *dp_style_json(const dp_style *style);

// The DP_LINE_BIT of each family that it draws unless the options name others.
uint32_t dp_style_lines(const dp_style *style);

// The same style, for one more owner to destroy. It may be NULL.
dp_style *dp_style_share(dp_style *style);

void dp_style_destroy(dp_style *style);
