// What a dp_style holds. Lengths are in dots.
#pragma once

#include "base/pool.h"
#include "drypoint/drawing.h"
#include "style/json.h"

#include <stdatomic.h>

// What a value can follow along a line.
typedef enum dp_input {
    DP_INPUT_STRENGTH,
    DP_INPUT_DEPTH,
    DP_INPUT_LIGHT,
    DP_INPUT_ARC,
    DP_INPUT_DISTANCE,
    DP_INPUT_LENGTH,
    DP_INPUT_COUNT
} dp_input;

// From `x` to the next knot's, the response is a cubic in the distance from `x`, lowest power first.
typedef struct dp_knot {
    float x, cubic[4];
} dp_knot;

typedef struct dp_response {
    dp_input input;
    const dp_knot *knots;
    size_t count;
} dp_response;

// `base` times each response, and at most `most`.
typedef struct dp_value {
    float base, most;
    dp_response responses[DP_INPUT_COUNT];
    size_t count;
} dp_value;

typedef enum dp_setting {
    DP_SET_WIDTH,
    DP_SET_OPACITY,
    DP_SET_RED,
    DP_SET_GREEN,
    DP_SET_BLUE,
    DP_SET_BLEND,
    DP_SET_WOBBLE,
    DP_SET_OVERSHOOT,
    DP_SET_PERIOD,
    DP_SET_WEIGHT,
    DP_SET_TAPER,
    DP_SET_TIP, // one for each dp_end
    DP_SET_TIP_COVERED,
    DP_SET_TIP_MERGED,
    // The rest follow nothing.
    DP_SET_EASE,
    DP_SET_WAVELENGTH,
    DP_SET_SWELL,
    DP_SET_DRY,
    DP_SET_LIFT,
    DP_SET_PASSES,
    DP_SETTING_COUNT
} dp_setting;

// Facts about a point that are true or false, as bits.
enum { DP_IS_VISIBLE = 1, DP_IS_OUTLINE = 2, DP_IS_MACHINED = 4 };

typedef struct dp_patterns {
    const char **items;
    size_t count; // 0 selects everything
} dp_patterns;

typedef struct dp_texture_set {
    dp_texture items[DP_MOST_TEXTURES];
    size_t count;
    bool generated; // they have no beginning, so a line may start anywhere in them
} dp_texture_set;

typedef struct dp_rule {
    uint32_t families, bends; // a bit for each that it selects
    uint32_t asked, wanted;   // DP_IS_ bits that it selects by, and their values
    dp_patterns objects, materials;
    const dp_value *settings[DP_SETTING_COUNT]; // NULL where it leaves one alone
    const dp_texture_set *textures;             // likewise
} dp_rule;

struct dp_style {
    atomic_size_t sharers; // owners beside the first
    dp_pool pool;
    json_t *source;   // names in the rules point into it
    const char *name; // of a preset
    dp_style *base;   // the preset that it extends, or NULL
    uint32_t lines, seed;
    bool plot; // its SVG is a plotter's paths
    uint8_t ground[3], highlight_ground[3];
    dp_rule *rules; // the base's, then its own
    size_t rule_count;
};

// The options' settings for files, with what they leave to the style.
dp_export dp_style_output(const dp_options *options);

// What a setting is until a rule sets it.
const dp_value *dp_default_value(dp_setting which);

// Reads a rule into memory from the pool. With `selects` false, it may only set things.
bool dp_read_rule(const dp_json *at, bool selects, dp_pool *pool, dp_rule *rule);
bool dp_read_color(const dp_json *at, uint8_t color[3]);
bool dp_read_families(const dp_json *at, uint32_t *families);

// An image file is replaced in the JSON by its rows. `period` is set where the texture suggests one.
bool dp_read_textures(const dp_json *at, dp_pool *pool, dp_texture_set *set, float *period);

// The style keeps a reference to the value. NULL on failure.
dp_style *dp_read_style(const dp_json *at);

static inline float dp_respond(const dp_response *response, float x) {
    const dp_knot *knot = response->knots, *last = knot + response->count - 1;
    if (!(x > knot->x)) return knot->cubic[0];
    while (knot < last && x >= knot[1].x) knot++;
    float d = x - knot->x;
    return knot->cubic[0] + d * (knot->cubic[1] + d * (knot->cubic[2] + d * knot->cubic[3]));
}
