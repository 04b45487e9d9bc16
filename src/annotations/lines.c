// The artist's own lines, as curves.
#include "annotations/annotator.h"

static const float STRENGTH = 1.3f;    // of what gets a medium weight
static const float GAP = 8;            // times the usual step between anchors: the stroke left the surface there
static const float ON_SURFACE = 1e-3f; // of the diagonal; a part that is hidden leaves its anchors farther off
enum { MOST_STEPS = 4096 };            // between two anchors, however close the camera

typedef struct adding {
    const dp_observer *observer;
    dp_curves *curves;
    dp_curve curve;
    size_t first;
} adding;

// A chord between anchors sinks a little into the surface, the more so the longer it is.
static bool is_visible(const dp_observer *observer, v3 point, float chord) {
    return dp_look_at_point(observer, point, dp_max(2 * dp_dot_size(observer->view, point), chord)) == DP_SIGHT_VISIBLE;
}

static bool finish(adding *a, dp_end end) {
    a->curve.ends[1] = end;
    bool finished = dp_curves_finish(a->curves, a->curve, a->first);
    a->first = a->curves->points.count, a->curve.ends[0] = end;
    return finished;
}

static bool add_point(adding *a, dp_point point, float chord) {
    if (!is_visible(a->observer, point.xyz, chord)) return finish(a, DP_END_COVERED);
    point.xy = dp_project(a->observer->view, point.xyz);
    return dp_array_push(&a->curves->points, point);
}

static float mean_step(const dp_placed *line) {
    float sum = 0, count = 0;
    for (size_t i = 1; i < line->count; i++) {
        float step = v3_length(v3_sub(line->beads[i].xyz, line->beads[i - 1].xyz));
        if (step > 0) sum += logf(step), count++;
    }
    return count > 0 ? expf(sum / count) : 0; // the geometric mean, which a few gaps hardly move
}

static bool add_line(adding *a, const dp_placed *line, const dp_request *request) {
    float longest = GAP * mean_step(line);
    for (size_t i = 0; i < line->count; i++) {
        const dp_bead *bead = line->beads + i;
        dp_hit hit;
        if (!bead->usable || !dp_nearest_surface(a->observer->rays, bead->xyz, ON_SURFACE, &hit)) {
            if (!finish(a, DP_END_COVERED)) return false;
            continue;
        }
        float chord = i + 1 < line->count && bead[1].usable ? v3_length(v3_sub(bead[1].xyz, bead->xyz)) : INFINITY;
        bool goes_on = chord <= longest;
        float reference = request->references[bead->family];
        float usual = dp_measures_depth(bead->family) ? 2 * DP_SHALLOW_STEP : 1;
        dp_point point = {
            .strength = reference > 0 ? STRENGTH * reference : usual, .shadow = 0.5f, .type = bead->family};
        point.placement = hit.placement, point.triangle = hit.triangle;
        a->curve.type = bead->family;
        a->curve.object = a->observer->world->placements.items[hit.placement].object;
        int steps = goes_on ? 1 + (int)dp_min(v2_distance(bead->xy, bead[1].xy) / DP_POINT_SPACING, MOST_STEPS) : 1;
        for (int k = 0; k < steps; k++) {
            point.xyz = k ? v3_lerp(bead->xyz, bead[1].xyz, (float)k / (float)steps) : bead->xyz;
            if (!add_point(a, point, dp_min(chord, longest / GAP))) return false;
        }
        if (!goes_on && !finish(a, DP_END_FREE)) return false;
    }
    return true;
}

bool dp_add_lines(const dp_annotator *annotator, const dp_observer *observer, const dp_request *request,
                  dp_curves *curves) {
    for (size_t i = 0; i < annotator->placed.count; i++) {
        const dp_placed *line = annotator->placed.items + i;
        adding a = {observer, curves, {.visible = true, .added = true}, curves->points.count};
        if (line->entry->annotation.kind == DP_ANNOTATION_LINE && !add_line(&a, line, request)) return false;
    }
    return true;
}
