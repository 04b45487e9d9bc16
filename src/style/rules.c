// Reading one rule: what it selects, and what it sets.
#include "style/rules.h"

#include "base/error.h"
#include "options/values.h"

#include <math.h>
#include <string.h>

enum { MOST_KNOTS = 64 };
#define MOST_INPUT 1e6

typedef struct setting {
    const char *key; // NULL for a channel of "color"
    double least;
    dp_value usual;
} setting;

#define SETTING(key, least, greatest, usual)                                                                           \
    {                                                                                                                  \
        key, least, {                                                                                                  \
            .base = (usual), .most = (greatest)                                                                        \
        }                                                                                                              \
    }

static const setting SETTINGS[DP_SETTING_COUNT] = {
    [DP_SET_WIDTH] = SETTING("width", 0, 200, 1.3f),
    [DP_SET_OPACITY] = SETTING("opacity", 0, 1, 1),
    [DP_SET_RED] = SETTING(NULL, 0, 1, 0),
    [DP_SET_GREEN] = SETTING(NULL, 0, 1, 0),
    [DP_SET_BLUE] = SETTING(NULL, 0, 1, 0),
    [DP_SET_BLEND] = SETTING("blend", 0, 1, 0),
    [DP_SET_WOBBLE] = SETTING("wobble", 0, 100, 0),
    [DP_SET_OVERSHOOT] = SETTING("overshoot", 0, 200, 0),
    [DP_SET_PERIOD] = SETTING("period", 1, 10000, 20),
    [DP_SET_WEIGHT] = SETTING("weight", 0, 100, 1),
    [DP_SET_TAPER] = SETTING("taper", 0, 1000, 0),
    [DP_SET_TIP] = SETTING("tip", 0, 4, 0.2f),
    [DP_SET_TIP_COVERED] = SETTING("tip-covered", 0, 4, 0.2f),
    [DP_SET_TIP_MERGED] = SETTING("tip-merged", 0, 4, 0.2f),
    [DP_SET_EASE] = SETTING("ease", 0, 1000, 0),
    [DP_SET_WAVELENGTH] = SETTING("wavelength", 4, 10000, 80),
    [DP_SET_SWELL] = SETTING("swell", 0, 1, 0),
    [DP_SET_DRY] = SETTING("dry", 0, 1, 0),
    [DP_SET_LIFT] = SETTING("lift", 0, 10000, 0),
    [DP_SET_PASSES] = SETTING("passes", 1, 8, 1),
};

// The inputs in their order, then the one other key of a value.
static const char *const VALUE_KEYS[] = {"strength", "depth", "light", "arc", "distance", "length", "base", NULL};

const dp_value *dp_default_value(dp_setting which) {
    return &SETTINGS[which].usual;
}

bool dp_read_color(const dp_json *at, uint8_t color[3]) {
    const char *text = json_string_value(at->value);
    size_t digits = text && text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6) || text[1 + digits])
        return dp_json_refuse(at, "expected a colour, as \"#rrggbb\" or \"#rgb\"");
    unsigned long bits = strtoul(text + 1, NULL, 16);
    for (int k = 0; k < 3; k++) color[k] = digits == 6 ? bits >> (16 - 8 * k) & 255 : (bits >> (8 - 4 * k) & 15) * 17;
    return true;
}

static bool read_names(const dp_json *at, const char *const *names, uint32_t *bits) {
    if (!at->value) return true;
    if (!dp_json_count(at)) return dp_json_refuse(at, "expected a name, or a list of at least one");
    *bits = 0;
    for (size_t i = 0; i < dp_json_count(at); i++) {
        dp_json item = dp_json_each(at, i);
        unsigned choice;
        if (!dp_json_choice(&item, names, &choice)) return false;
        *bits |= 1u << choice;
    }
    return true;
}

bool dp_read_families(const dp_json *at, uint32_t *families) {
    return read_names(at, dp_line_names, families);
}

// The slope of the chord from a knot to the next; NaN where there is none, or a step.
static float chord(const dp_knot *knots, size_t count, size_t i) {
    if (i >= count - 1 || knots[i + 1].x == knots[i].x) return NAN;
    return (knots[i + 1].cubic[0] - knots[i].cubic[0]) / (knots[i + 1].x - knots[i].x);
}

// Fritsch and Butland's slopes, with which the curve never overshoots its knots.
static float slope_at(const dp_knot *knots, size_t count, size_t i) {
    float before = chord(knots, count, i - 1), after = chord(knots, count, i);
    if (isnan(before) || isnan(after)) return isnan(before) ? after : before;
    if (before * after <= 0) return 0;
    float a = knots[i].x - knots[i - 1].x, b = knots[i + 1].x - knots[i].x;
    return 3 * (a + b) / ((a + 2 * b) / before + (2 * a + b) / after);
}

static void fit_cubics(dp_knot *knots, size_t count) {
    for (size_t i = 0; i + 1 < count; i++) {
        float mean = chord(knots, count, i), run = knots[i + 1].x - knots[i].x;
        if (isnan(mean)) continue;
        float start = slope_at(knots, count, i), end = slope_at(knots, count, i + 1);
        knots[i].cubic[1] = start;
        knots[i].cubic[2] = (3 * mean - 2 * start - end) / run;
        knots[i].cubic[3] = (start + end - 2 * mean) / (run * run);
    }
}

static bool is_color(dp_setting which) {
    return !SETTINGS[which].key;
}

static bool read_level(const dp_json *at, dp_setting which, double least, double most, float *level) {
    uint8_t color[3] = {0};
    double number = 0;
    if (!(is_color(which) ? dp_read_color(at, color) : dp_json_number(at, least, most, &number))) return false;
    *level = is_color(which) ? (float)color[which - DP_SET_RED] / 255 : (float)number;
    return true;
}

static bool read_response(const dp_json *at, dp_setting which, dp_pool *pool, dp_response *response) {
    size_t count = json_array_size(at->value);
    if (count < 1 || count > MOST_KNOTS)
        return dp_json_refuse(at, "expected a list of 1 to %d pairs, as [[0, A], [1, B]]", MOST_KNOTS);
    dp_knot *knots = dp_pool_new(pool, dp_knot, count);
    if (!knots) return dp_fail_memory(at->error);
    double x = 0;
    for (size_t i = 0; i < count; i++) {
        dp_json pair = dp_json_item(at, i), input = dp_json_item(&pair, 0), level = dp_json_item(&pair, 1);
        if (json_array_size(pair.value) != 2) return dp_json_refuse(&pair, "expected a pair, as [%s, value]", at->key);
        if (!dp_json_number(&input, x, MOST_INPUT, &x) || !read_level(&level, which, 0, 1e4, knots[i].cubic))
            return false;
        // Knots too close for single precision make a step.
        knots[i].x = i > 0 && x - knots[i - 1].x < 1e-6 ? knots[i - 1].x : (float)x;
    }
    fit_cubics(knots, count);
    response->knots = knots, response->count = count;
    return true;
}

static bool read_value(const dp_json *at, dp_setting which, dp_pool *pool, const dp_value **result) {
    const setting *row = SETTINGS + which;
    dp_value *value = dp_pool_new(pool, dp_value, 1);
    if (!value) return dp_fail_memory(at->error);
    *value = (dp_value){.base = 1, .most = row->usual.most}, *result = value;
    uint32_t whole;
    if (which == DP_SET_PASSES && !dp_json_whole(at, (uint32_t)row->least, (uint32_t)value->most, &whole)) return false;
    if (!json_is_object(at->value) || which >= DP_SET_EASE)
        return read_level(at, which, row->least, value->most, &value->base);

    if (!dp_json_check_keys(at, VALUE_KEYS)) return false;
    if (is_color(which) && json_object_size(at->value) != 1)
        return dp_json_refuse(at, "expected one key: a colour follows one thing");
    dp_json base = dp_json_member(at, "base");
    if (base.value && !read_level(&base, which, row->least, value->most, &value->base)) return false;
    for (dp_input input = 0; input < DP_INPUT_COUNT; input++) {
        dp_json knots = dp_json_member(at, VALUE_KEYS[input]);
        if (!knots.value) continue;
        value->responses[value->count].input = input;
        if (!read_response(&knots, which, pool, value->responses + value->count++)) return false;
    }
    return true;
}

static bool read_patterns(const dp_json *at, dp_pool *pool, dp_patterns *patterns) {
    if (!at->value) return true;
    patterns->count = dp_json_count(at);
    if (!patterns->count) return dp_json_refuse(at, "expected a name, or a list of at least one");
    patterns->items = dp_pool_new(pool, const char *, patterns->count);
    if (!patterns->items) return dp_fail_memory(at->error);
    for (size_t i = 0; i < patterns->count; i++) {
        dp_json item = dp_json_each(at, i);
        if (!dp_json_text(&item, patterns->items + i)) return false;
    }
    return true;
}

static bool read_selection(const dp_json *at, dp_pool *pool, dp_rule *rule) {
    // The first three in the order of their DP_IS_ bits.
    static const char *const KEYS[] = {"visible", "outline", "machined", "family", "bend", "object", "material", NULL};
    static const char *const BENDS[] = {"none", "ridge", "valley", NULL};
    if (!dp_json_check_keys(at, KEYS)) return false;
    for (int bit = 0; bit < 3; bit++) {
        dp_json fact = dp_json_member(at, KEYS[bit]);
        bool holds;
        if (!fact.value) continue;
        if (!dp_json_switch(&fact, &holds)) return false;
        rule->asked |= 1u << bit, rule->wanted |= (uint32_t)holds << bit;
    }
    dp_json family = dp_json_member(at, "family"), bend = dp_json_member(at, "bend"),
            object = dp_json_member(at, "object"), material = dp_json_member(at, "material");
    return dp_read_families(&family, &rule->families) && read_names(&bend, BENDS, &rule->bends) &&
           read_patterns(&object, pool, &rule->objects) && read_patterns(&material, pool, &rule->materials);
}

static bool read_texture_setting(const dp_json *at, dp_pool *pool, dp_rule *rule) {
    dp_texture_set *set = dp_pool_new(pool, dp_texture_set, 1);
    dp_value *period = dp_pool_new(pool, dp_value, 1);
    if (!set || !period) return dp_fail_memory(at->error);
    *period = SETTINGS[DP_SET_PERIOD].usual;
    if (!dp_read_textures(at, pool, set, &period->base)) return false;
    rule->textures = set;
    if (!rule->settings[DP_SET_PERIOD]) rule->settings[DP_SET_PERIOD] = period;
    return true;
}

static bool check_rule_keys(const dp_json *at, bool selects) {
    const char *keys[DP_SETTING_COUNT + 5] = {"select", "note", "color", "texture"};
    for (size_t which = 0, count = 4; which < DP_SETTING_COUNT; which++)
        if (SETTINGS[which].key) keys[count++] = SETTINGS[which].key;
    return dp_json_check_keys(at, keys + !selects);
}

bool dp_read_rule(const dp_json *at, bool selects, dp_pool *pool, dp_rule *rule) {
    *rule = (dp_rule){.families = UINT32_MAX, .bends = UINT32_MAX};
    if (!check_rule_keys(at, selects)) return false;
    dp_json selection = dp_json_member(at, "select"), texture = dp_json_member(at, "texture"),
            note = dp_json_member(at, "note");
    const char *text;
    if ((note.value && !dp_json_text(&note, &text)) || (selection.value && !read_selection(&selection, pool, rule)))
        return false;
    for (dp_setting which = 0; which < DP_SETTING_COUNT; which++) {
        dp_json value = dp_json_member(at, is_color(which) ? "color" : SETTINGS[which].key);
        if (value.value && !read_value(&value, which, pool, rule->settings + which)) return false;
    }
    for (dp_setting which = DP_SET_TIP_COVERED; which <= DP_SET_TIP_MERGED; which++)
        if (!rule->settings[which]) rule->settings[which] = rule->settings[DP_SET_TIP];
    return !texture.value || read_texture_setting(&texture, pool, rule);
}
