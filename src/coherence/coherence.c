#include "base/sort.h"
#include "coherence/steps.h"

// A cut: the points move this many motion limits on average, or the camera turns by 25 degrees.
static const float CUT_MOTION = 4, CUT_TURN = 0.906f;

// Where a new mesh has replaced the old, its motion is not known, and is taken to be this share of the limit.
static const float UNKNOWN_MOTION = 0.25f;

static uint64_t hash_with(uint64_t hash, float number) {
    return (hash << 7 | hash >> 57) + dp_float_key(number) * 0x9e3779b97f4a7c15u;
}

static uint64_t hash_lines(const dp_curves *curves) {
    uint64_t hash = curves->curves.count;
    for (size_t i = 0; i < curves->points.count; i++)
        hash = hash_with(hash_with(hash, curves->points.items[i].xy.x), curves->points.items[i].xy.y);
    return hash;
}

// An edit of the style changes more than a few points.
static uint64_t hash_goal(const dp_goal *goal) {
    uint64_t hash = 0;
    for (int k = 0; k < DP_PROPERTY_COUNT; k++)
        for (size_t i = 0; i < goal->pen_of.count; i += 3) hash = hash_with(hash, goal->values[k][i]);
    return hash;
}

static bool is_cut(const dp_coherer *c) {
    const dp_view *view = c->observer.view, *past = &c->past_view;
    return c->mean_motion > CUT_MOTION * c->weights.motion_limit || v3_dot(view->forward, past->forward) < CUT_TURN ||
           v2_distance(view->size, past->size) > 0;
}

static void assume_motion(dp_coherer *c) {
    float least = UNKNOWN_MOTION * (float)c->weights.motion_limit;
    for (size_t i = 0; i < c->samples.count; i++)
        c->samples.items[i].motion = dp_max(c->samples.items[i].motion, least);
    c->mean_motion = dp_max(c->mean_motion, least), c->most_motion = dp_max(c->most_motion, least);
}

// Moves the past into this frame, and tells what kind of frame it is.
static bool follow_past(dp_coherer *c, bool same_lines) {
    bool anchored = c->past_generation == c->observer.world->generation;
    if (!dp_carry_past(c, anchored)) return false;
    if (is_cut(c)) return true;
    if (c->most_motion == 0 && same_lines && anchored) {
        c->kind = DP_FRAME_AT_REST;
        return true;
    }
    if (!anchored) assume_motion(c);
    // Lines that change although none of them has moved come from an edit, which shows at once.
    if (c->most_motion > 0) c->kind = DP_FRAME_MOVED;
    return true;
}

bool dp_cohere_curves(dp_coherer *c, dp_observer observer, const dp_coherence_weights *weights, int threads,
                      const dp_curves *curves) {
    c->observer = observer, c->weights = *weights, c->threads = threads, c->kind = DP_FRAME_FIRST, c->failed = false;
    uint64_t lines = hash_lines(curves);
    bool started = c->started;
    c->started = false; // until this frame is whole
    if (!dp_array_extend(&c->workers, threads)) return false;
    if (started && !follow_past(c, lines == c->past_lines)) return false;
    c->past_lines = lines;

    bool at_rest = c->kind == DP_FRAME_AT_REST;
    dp_curves_clear(&c->present.curves);
    c->present.living = at_rest ? c->past.living : curves->curves.count;
    return dp_curves_append(&c->present.curves, at_rest ? &c->past.curves : curves) &&
           (c->kind != DP_FRAME_MOVED || (dp_match_curves(c) && dp_add_fading(c)));
}

bool dp_cohere_style(dp_coherer *c, dp_goal *goal) {
    uint64_t hash = hash_goal(goal);
    if (c->kind == DP_FRAME_AT_REST && hash != c->past_goal) c->kind = DP_FRAME_RESTYLED;
    c->past_goal = hash;
    return dp_settle(c, goal);
}

bool dp_cohere_strokes(dp_coherer *c, dp_drawing *drawing) {
    if (!dp_name_strokes(c, drawing)) return false;
    dp_frame spare = c->past;
    c->past = c->present, c->present = spare;
    c->past_view = *c->observer.view, c->past_generation = c->observer.world->generation;
    c->past_center = c->observer.world->center, c->past_diagonal = c->observer.world->diagonal;
    return c->started = dp_anchor_past(c);
}

static void free_frame(dp_frame *frame) {
    dp_curves_free(&frame->curves);
    dp_array_free(&frame->history), dp_array_free(&frame->strokes), dp_array_free(&frame->ids);
}

void dp_coherer_free(dp_coherer *c) {
    free_frame(&c->past), free_frame(&c->present);
    for (size_t i = 0; i < c->workers.count; i++)
        dp_array_free(&c->workers.items[i].rows), dp_array_free(&c->workers.items[i].numbers);
    dp_array_free(&c->anchors), dp_array_free(&c->samples), dp_array_free(&c->matches), dp_array_free(&c->motions);
    dp_array_free(&c->pairs), dp_array_free(&c->claims), dp_array_free(&c->workers);
    dp_grid_free(&c->grid);
}
