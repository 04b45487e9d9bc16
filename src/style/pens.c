#include "style/pens.h"

#include "scene/select.h"
#include "style/noise.h"

#include <string.h>

void dp_pen_set_reset(dp_pen_set *pens, const dp_style *style) {
    pens->list.count = pens->weights.count = 0;
    memset(pens->remembered, 0, sizeof pens->remembered);
    pens->by_object = pens->by_material = false;
    for (const dp_rule *rule = style->rules; rule < style->rules + style->rule_count; rule++)
        pens->by_object |= rule->objects.count > 0, pens->by_material |= rule->materials.count > 0;
}

void dp_pen_set_free(dp_pen_set *pens) {
    dp_array_free(&pens->list), dp_array_free(&pens->weights);
}

static bool any_matches(const dp_patterns *patterns, const char *name) {
    for (size_t i = 0; i < patterns->count; i++)
        if (dp_name_matches(patterns->items[i], name)) return true;
    return false;
}

// An assembly's name takes in its parts.
static bool selects_object(const dp_patterns *patterns, const dp_scene *scene, const dp_kind *kind) {
    const dp_object *object = scene->objects.items + kind->object;
    if (!patterns->count || any_matches(patterns, object->name)) return true;
    for (uint32_t node = kind->group ? kind->group - 1 : object->node; node != DP_NO_NODE;
         node = scene->nodes.items[node].parent)
        if (any_matches(patterns, scene->nodes.items[node].name)) return true;
    return false;
}

// A material without a name goes by its number.
static bool selects_material(const dp_patterns *patterns, const dp_scene *scene, unsigned material) {
    if (!patterns->count) return true;
    if (material > 0 && material <= scene->material_names.count)
        return any_matches(patterns, scene->material_names.items[material - 1]);
    char number[16];
    snprintf(number, sizeof number, "%u", material);
    return any_matches(patterns, number);
}

void dp_pen_apply(dp_pen *pen, const dp_rule *rule) {
    for (int which = 0; which < DP_SETTING_COUNT; which++)
        if (rule->settings[which] && which != DP_SET_WEIGHT) pen->settings[which] = rule->settings[which];
    if (rule->textures) pen->textures = rule->textures;
}

static bool add_pen(dp_pen_set *pens, const dp_styling *styling, const dp_kind *kind) {
    const dp_scene *scene = styling->world->scene;
    const dp_style *style = styling->style;
    dp_pen pen = {.first_weight = pens->weights.count};
    for (int which = 0; which < DP_SETTING_COUNT; which++) pen.settings[which] = dp_default_value(which);
    for (const dp_rule *rule = style->rules; rule < style->rules + style->rule_count; rule++) {
        if (!(rule->families >> kind->type & 1) || !(rule->bends >> kind->bend & 1) ||
            (kind->facts & rule->asked) != rule->wanted || !selects_material(&rule->materials, scene, kind->material) ||
            !selects_object(&rule->objects, scene, kind))
            continue;
        dp_pen_apply(&pen, rule);
        if (rule->settings[DP_SET_WEIGHT] && !dp_array_push(&pens->weights, rule->settings[DP_SET_WEIGHT]))
            return false;
    }
    pen.weight_count = pens->weights.count - pen.first_weight;
    return dp_array_push(&pens->list, pen);
}

static bool is_in_part(const dp_part *part, uint32_t triangle) {
    return triangle >= part->first && triangle - part->first < part->count;
}

// `part` is where the search for the point's group starts, and ends.
static dp_kind kind_of(const dp_pen_set *pens, const dp_world *world, const dp_curve *curve, const dp_point *point,
                       size_t *part) {
    bool outline = dp_measures_depth(point->type) && point->strength > 1;
    dp_kind kind = {point->type, point->bend,
                    .facts = (curve->visible ? DP_IS_VISIBLE : 0) | (outline ? DP_IS_OUTLINE : 0) |
                             (curve->machined ? DP_IS_MACHINED : 0)};
    if (!pens->by_object && !pens->by_material) return kind;
    const dp_placement *placement = world->placements.items + point->placement;
    const dp_surface *surface = world->surfaces.items + placement->surface;
    const dp_mesh *mesh = surface->mesh;
    if (pens->by_object) kind.object = placement->object;
    if (!surface->source_triangles) return kind;
    uint32_t triangle = surface->source_triangles[point->triangle];
    if (pens->by_material && mesh->materials) kind.material = mesh->materials[triangle];
    for (size_t tried = 0; pens->by_object && tried < mesh->part_count && !kind.group; tried++) {
        size_t at = (*part + tried) % mesh->part_count;
        if (is_in_part(mesh->parts + at, triangle)) kind.group = mesh->parts[at].node + 1, *part = at;
    }
    return kind;
}

static bool are_same(dp_kind a, dp_kind b) {
    return a.type == b.type && a.bend == b.bend && a.facts == b.facts && a.object == b.object && a.group == b.group &&
           a.material == b.material;
}

size_t dp_choose_pen(dp_pen_set *pens, const dp_styling *styling, const dp_curve *curve, const dp_point *points,
                     size_t first, uint32_t *pen) {
    size_t part = 0, end = first + 1;
    dp_kind kind = kind_of(pens, styling->world, curve, points + first, &part);
    while (end < curve->count && are_same(kind, kind_of(pens, styling->world, curve, points + end, &part))) end++;
    uint32_t hash =
        dp_mix(dp_mix(kind.object, kind.group), kind.material << 10 | kind.type << 5 | kind.bend << 3 | kind.facts);
    size_t slot = hash % DP_REMEMBERED_PENS;
    if (!pens->remembered[slot].pen || !are_same(pens->remembered[slot].kind, kind)) {
        if (!add_pen(pens, styling, &kind)) return 0;
        pens->remembered[slot].kind = kind, pens->remembered[slot].pen = pens->list.count;
    }
    *pen = pens->remembered[slot].pen - 1;
    return end - first;
}

bool dp_pen_is_freehand(const dp_pen *pen) {
    static const dp_setting HAND[] = {DP_SET_WOBBLE, DP_SET_OVERSHOOT, DP_SET_SWELL, DP_SET_DRY, DP_SET_LIFT};
    for (size_t i = 0; i < DP_COUNT_OF(HAND); i++)
        if (dp_pen_number(pen, HAND[i]) > 0) return true;
    return dp_pen_number(pen, DP_SET_PASSES) > 1;
}

float dp_pen_dash(const dp_pen *pen) {
    const dp_texture_set *set = pen->textures;
    return set && set->count == 1 && set->items->dash_count ? set->items->dash_ends[0] : 1;
}

// Depth runs from 0 at the nearest corner of the scene's box to 1 at the farthest.
static void scale_by_depth(const dp_styling *styling, const dp_response *response, dp_line_run run, float *numbers) {
    v3 forward = styling->view->forward, size = v3_sub(styling->world->box.high, styling->world->box.low);
    float range = fabsf(forward.x * size.x) + fabsf(forward.y * size.y) + fabsf(forward.z * size.z) + 1e-6f;
    for (size_t i = 0; i < run.count; i++)
        numbers[i] *= dp_respond(response, 0.5f + v3_dot(run.points[i].xyz, forward) / range);
}

static void scale_by_response(const dp_styling *styling, const dp_response *response, dp_line_run run, float *numbers) {
    if (response->input == DP_INPUT_STRENGTH) {
        for (size_t i = 0; i < run.count; i++) {
            float reference = styling->request->references[run.points[i].type];
            numbers[i] *= dp_respond(response, run.points[i].strength / (reference > 0 ? reference : 1));
        }
    } else if (response->input == DP_INPUT_DEPTH) {
        scale_by_depth(styling, response, run, numbers);
    } else if (response->input == DP_INPUT_LIGHT) {
        for (size_t i = 0; i < run.count; i++) numbers[i] *= dp_respond(response, 1 - run.points[i].shadow);
    } else if (response->input == DP_INPUT_LENGTH) {
        float factor = dp_respond(response, run.length);
        for (size_t i = 0; i < run.count; i++) numbers[i] *= factor;
    } else {
        float unit = response->input == DP_INPUT_ARC ? 1 / run.length : 1;
        for (size_t i = 0; i < run.count; i++) numbers[i] *= dp_respond(response, run.distances[i] * unit);
    }
}

void dp_scale_by_value(const dp_styling *styling, const dp_value *value, dp_line_run run, float *numbers) {
    for (size_t k = 0; k < value->count; k++) scale_by_response(styling, value->responses + k, run, numbers);
    float base = value->base, most = dp_default_value(DP_SET_WIDTH)->most;
    for (size_t i = 0; i < run.count; i++) numbers[i] = dp_clamp(numbers[i] * base, 0, most);
}

void dp_evaluate(const dp_styling *styling, const dp_value *value, dp_line_run run, float *numbers) {
    float base = value->base, most = value->most;
    for (size_t i = 0; i < run.count; i++) numbers[i] = base;
    if (!value->count) return;
    for (size_t k = 0; k < value->count; k++) scale_by_response(styling, value->responses + k, run, numbers);
    for (size_t i = 0; i < run.count; i++) numbers[i] = dp_clamp(numbers[i], 0, most);
}
