// Painted regions of detail and of smoothing. Where two of a kind overlap, the later covers the earlier.
#include "annotations/annotator.h"

#include "lines/families.h"

// A region is whole within the first share of its radius, and gone beyond the second.
static const float CORE = 0.75f, RIM = 1.25f;
static const float MOST_BOOST = 3;   // of strength, at the most detail
static const float SETTLING = 0.45f; // the power of a boost that is taken back

static bool is_kind(const dp_placed *placed, dp_annotation_kind kind) {
    return placed->entry->annotation.kind == kind;
}

static float paint_over(const dp_placed *region, v3 point, float level) {
    float reach = RIM * region->radius, nearest = reach * reach;
    v3 margin = {reach, reach, reach};
    if (!dp_boxes_overlap(region->box, (dp_box){v3_sub(point, margin), v3_add(point, margin)})) return level;
    for (size_t i = 0; i < region->count; i++) {
        v3 offset = v3_sub(region->beads[i].xyz, point);
        if (v3_dot(offset, offset) < nearest) nearest = v3_dot(offset, offset);
    }
    return dp_lerp((float)region->entry->annotation.amount, level,
                   dp_smoothstep(CORE * region->radius, reach, sqrtf(nearest)));
}

static bool has_detail(const dp_annotator *annotator) {
    for (size_t i = 0; i < annotator->placed.count; i++)
        if (is_kind(annotator->placed.items + i, DP_ANNOTATION_DETAIL)) return true;
    return false;
}

static float boost_of(float level) {
    return level > 0 ? powf(MOST_BOOST, level) : 1 + level;
}

static float boost_at(const dp_annotator *annotator, const dp_request *request, const dp_point *point) {
    float level = 0;
    for (size_t i = 0; i < annotator->placed.count && request->thresholds[point->type] > 0; i++)
        if (is_kind(annotator->placed.items + i, DP_ANNOTATION_DETAIL))
            level = paint_over(annotator->placed.items + i, point->xyz, level);
    return boost_of(level);
}

void dp_deepen_search(dp_annotator *annotator, dp_request *request) {
    annotator->deepening = 1;
    for (size_t i = 0; i < annotator->placed.count; i++) {
        const dp_annotation *annotation = &annotator->placed.items[i].entry->annotation;
        if (annotation->kind == DP_ANNOTATION_DETAIL)
            annotator->deepening = dp_max(annotator->deepening, boost_of((float)annotation->amount));
    }
    for (int type = 0; type < DP_LINE_TYPE_COUNT; type++) request->floors[type] /= annotator->deepening;
}

bool dp_paint_detail(dp_annotator *annotator, const dp_request *request, dp_curves *curves) {
    if (!has_detail(annotator)) return true;
    dp_curves *kept = &annotator->spare;
    dp_curves_clear(kept);
    for (size_t c = 0; c < curves->curves.count; c++) {
        const dp_curve *curve = curves->curves.items + c;
        dp_point *points = dp_points_of(curves, curve);
        float floor = 0.999f * annotator->deepening * request->floors[curve->type]; // ends lie on it, but for rounding
        for (size_t i = 0; i < curve->count; i++) points[i].strength *= boost_at(annotator, request, points + i);
        for (size_t begin = 0, end; begin < curve->count; begin = end + 1) {
            for (end = begin; end < curve->count && points[end].strength >= floor;) end++;
            if (end > begin + 1 && !dp_curves_copy(kept, curves, curve, begin, end - 1, DP_END_FREE)) return false;
        }
    }
    dp_curves all = *curves;
    *curves = *kept, *kept = all;
    return true;
}

void dp_settle_detail(const dp_annotator *annotator, const dp_request *request, dp_curves *curves) {
    for (size_t i = 0; annotator->deepening > 1 && i < curves->points.count; i++) {
        float boost = boost_at(annotator, request, curves->points.items + i);
        if (boost > 1) curves->points.items[i].strength /= powf(boost, SETTLING);
    }
}

static uint64_t mix_in(uint64_t sum, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    sum = (sum ^ bits ^ bits >> 29) * 0x9e3779b97f4a7c15u;
    return sum ^ sum >> 32;
}

uint64_t dp_smoothing_signature(const dp_annotations *set) {
    uint64_t sum = 0;
    for (size_t i = 0; i < dp_annotations_count(set); i++) {
        const dp_annotation *a = dp_annotations_at(set, i);
        if (a->kind != DP_ANNOTATION_SMOOTH || a->lost) continue;
        sum = mix_in(mix_in(sum, a->amount), a->radius);
        for (const dp_anchor_point *anchor = a->anchors; anchor < a->anchors + a->anchor_count; anchor++) {
            sum = mix_in(mix_in(mix_in(sum, anchor->instance), anchor->weights[0]), anchor->weights[1]);
            for (int k = 0; k < 3; k++) sum = mix_in(sum, anchor->vertices[k]);
        }
    }
    return sum;
}

static bool lies_on(const dp_annotation *annotation, uint32_t instance) {
    for (size_t i = 0; i < annotation->anchor_count; i++)
        if (annotation->anchors[i].instance == instance) return true;
    return false;
}

// Instances share their surface, and so its smoothing.
static bool paint_surface(const dp_placed *region, const dp_placement *placement, dp_surface *surface) {
    if (!surface->smoothing_levels)
        surface->smoothing_levels = dp_pool_new(&surface->pool, float, surface->vertex_count);
    if (!surface->smoothing_levels) return false;
    surface->shaped = false;
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        surface->smoothing_levels[v] = paint_over(region, dp_map_point(&placement->to_world, surface->fields.points[v]),
                                                  surface->smoothing_levels[v]);
    return true;
}

bool dp_paint_smoothing(dp_annotator *annotator, const dp_annotations *set, dp_world *world, const dp_view *view) {
    annotator->smoothing = UINT64_MAX; // until it is done
    if (!dp_place_annotations(annotator, set, world, view)) return false;
    for (size_t i = 0; i < world->surfaces.count; i++) {
        dp_surface *surface = world->surfaces.items + i;
        if (!surface->smoothing_levels) continue;
        dp_pool_release(&surface->pool, surface->smoothing_levels);
        surface->smoothing_levels = NULL, surface->shaped = false;
    }
    for (size_t i = 0; i < annotator->placed.count; i++) {
        const dp_placed *region = annotator->placed.items + i;
        for (size_t k = 0; k < world->placements.count && is_kind(region, DP_ANNOTATION_SMOOTH); k++) {
            const dp_placement *placement = world->placements.items + k;
            if (lies_on(&region->entry->annotation, placement->instance) &&
                !paint_surface(region, placement, world->surfaces.items + placement->surface))
                return false;
        }
    }
    annotator->smoothing = dp_smoothing_signature(set);
    return true;
}
