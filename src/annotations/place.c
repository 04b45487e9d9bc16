// Carrying annotations into a view.
#include "annotations/annotator.h"

#include "kernels/facing.h"

static const float FADED = 5.0f / 3; // spreads

void dp_annotator_free(dp_annotator *annotator) {
    dp_array_free(&annotator->placed), dp_array_free(&annotator->beads), dp_array_free(&annotator->claims);
    dp_array_free(&annotator->factors), dp_array_free(&annotator->scratch);
    dp_matcher_free(&annotator->matcher);
    dp_curves_free(&annotator->spare);
}

// A bead that is on no shown surface has an `xyz` of NaN. One behind the eye is merely not usable.
static void place(dp_placed *placed, const dp_world *world, const dp_view *view) {
    const dp_scene *scene = world->posed;
    const dp_annotation *annotation = &placed->entry->annotation;
    const dp_bead *last = NULL;
    float angles = 0, count = 0;
    for (size_t i = 0; i < placed->count; i++) {
        const dp_anchor_point *anchor = annotation->anchors + i;
        dp_bead *bead = placed->beads + i;
        *bead = (dp_bead){.xyz = {NAN, NAN, NAN},
                          .family = anchor->family,
                          .girth = (float)fmin(anchor->girth / world->diagonal, 1),
                          .pressure = (float)anchor->pressure,
                          .distance = last ? last->distance : 0};
        dp_transform frame;
        if (!dp_anchor_frame(scene, anchor, &frame) ||
            !dp_instance_is_shown(scene, scene->instances.items + anchor->instance))
            continue;
        bead->xyz = v3_from(dp_scene_to_world(world, frame.origin));
        placed->box = dp_box_with(placed->box, bead->xyz);
        v3 sight = v3_unit(v3_from(dp_transform_vector(&frame, d3_load(anchor->sight))));
        bead->angle = acosf(dp_clamp(v3_dot(sight, dp_toward_eye(view, bead->xyz)), -1, 1));
        placed->sight = v3_add(placed->sight, sight), angles += bead->angle, count++;
        bead->usable = height_in(view->bounds[DP_BOUND_NEAR], bead->xyz) > 0;
        if (!bead->usable) continue;
        bead->xy = dp_project(view, bead->xyz);
        if (last) bead->distance += v2_distance(last->xy, bead->xy);
        last = bead;
    }
    float spread = (float)dp_radians(annotation->spread);
    placed->sight = v3_unit(placed->sight), placed->angle = count > 0 ? angles / count : 0;
    placed->presence = count == 0                       ? 0
                       : dp_is_region(annotation->kind) ? 1
                                                        : 1 - dp_smoothstep(spread, FADED * spread, placed->angle);
}

bool dp_place_annotations(dp_annotator *annotator, const dp_annotations *set, const dp_world *world,
                          const dp_view *view) {
    size_t count = dp_annotations_count(set), anchors = 0;
    for (size_t i = 0; i < count; i++) anchors += set->entries.items[i].annotation.anchor_count;
    annotator->placed.count = annotator->beads.count = 0;
    if (!dp_array_reserve(&annotator->placed, count) || !dp_array_reserve(&annotator->beads, anchors)) return false;
    for (size_t i = 0; i < count; i++) {
        const dp_entry *entry = set->entries.items + i;
        if (entry->annotation.lost) continue;
        dp_placed placed = {.entry = entry,
                            .beads = annotator->beads.items + annotator->beads.count,
                            .count = entry->annotation.anchor_count,
                            .radius = (float)fmin(fmax(entry->annotation.radius / world->diagonal, 1e-6), 10),
                            .box = dp_box_empty()};
        place(&placed, world, view);
        if (placed.presence == 0) continue;
        annotator->placed.items[annotator->placed.count++] = placed;
        annotator->beads.count += placed.count;
    }
    return true;
}
