// A stroke takes the id of the one that it has most in common with. Of two that descend from one, the longer keeps it,
// and a living line comes before one that fades.
#include "base/sort.h"
#include "coherence/steps.h"
#include "style/strokes.h"

// The stroke of the last frame that drew a point in the same pass.
static uint32_t ancestor_at(const dp_coherer *c, size_t point, size_t pass) {
    dp_match match = c->matches.items[point];
    if (!dp_is_matched(match)) return DP_NO_MATCH;
    size_t at = pass * c->past.curves.points.count + dp_nearest_sample(match);
    return at < c->past.strokes.count ? c->past.strokes.items[at] : DP_NO_MATCH;
}

// Each run of points with one ancestor is a claim, as a pair of its rank and its number in `claims`.
static bool list_claims(dp_coherer *c, const dp_stroke_source *source, uint32_t stroke) {
    size_t first = c->present.curves.curves.items[source->curve].first;
    for (size_t begin = first + source->stretch.begin, last = first + source->stretch.last, end; begin <= last;
         begin = end) {
        uint32_t ancestor = ancestor_at(c, begin, source->stretch.pass);
        for (end = begin + 1; end <= last && ancestor_at(c, end, source->stretch.pass) == ancestor;) end++;
        uint32_t votes = (source->curve < c->present.living ? 1u << 31 : 0) | (uint32_t)(end - begin);
        if (ancestor != DP_NO_MATCH && !(dp_array_push(&c->pairs, dp_pair(~votes, c->claims.count)) &&
                                         dp_array_push(&c->claims, dp_pair(stroke, ancestor))))
            return false;
    }
    return true;
}

static bool inherit_ids(dp_coherer *c, const dp_stroke_source *sources, size_t count) {
    c->pairs.count = c->claims.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!list_claims(c, sources + i, i)) return false;
    if (!c->pairs.count) return true;
    if (!dp_array_reserve(&c->pairs, 2 * c->pairs.count)) return false;
    dp_sort_pairs(c->pairs.items, c->pairs.items + c->pairs.count, c->pairs.count);
    for (size_t i = 0; i < c->pairs.count; i++) {
        uint64_t claim = c->claims.items[dp_pair_value(c->pairs.items[i])];
        uint32_t *heir = c->present.ids.items + dp_pair_key(claim), *id = c->past.ids.items + dp_pair_value(claim);
        if (*heir == DP_NO_MATCH) *heir = *id, *id = DP_NO_MATCH;
    }
    return true;
}

static bool record_strokes(dp_frame *frame, const dp_stroke_source *sources, size_t count) {
    size_t passes = 0, points = frame->curves.points.count;
    for (size_t i = 0; i < count; i++)
        passes = sources[i].stretch.pass < passes ? passes : sources[i].stretch.pass + (size_t)1;
    if (!dp_array_resize(&frame->strokes, passes * points)) return false;
    for (size_t i = 0; i < frame->strokes.count; i++) frame->strokes.items[i] = DP_NO_MATCH;
    for (size_t i = 0; i < count; i++) {
        size_t first = sources[i].stretch.pass * points + frame->curves.curves.items[sources[i].curve].first;
        for (size_t at = sources[i].stretch.begin; at <= sources[i].stretch.last; at++)
            frame->strokes.items[first + at] = i;
    }
    return true;
}

bool dp_name_strokes(dp_coherer *c, dp_drawing *drawing) {
    const dp_stroke_source *sources = drawing->storage->sources.items;
    size_t count = drawing->stroke_count;
    if (!dp_array_resize(&c->present.ids, count)) return false;
    uint32_t *ids = c->present.ids.items;
    for (size_t i = 0; i < count; i++)
        ids[i] = c->kind == DP_FRAME_AT_REST && i < c->past.ids.count ? c->past.ids.items[i] : DP_NO_MATCH;
    if (c->kind == DP_FRAME_MOVED && !inherit_ids(c, sources, count)) return false;
    for (size_t i = 0; i < count; i++) {
        if (ids[i] == DP_NO_MATCH) ids[i] = c->next_id++;
        drawing->storage->strokes.items[i].id = ids[i];
    }
    return record_strokes(&c->present, sources, count);
}
