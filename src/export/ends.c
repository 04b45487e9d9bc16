#include "export/ends.h"

#include "base/sort.h"

typedef struct dp_end_node {
    uint32_t end;
    uint32_t left; // how many ends of its range have not been taken
    bool by_y;
} node;

static float coordinate(v2 place, bool y) {
    return y ? place.y : place.x;
}

static void split(dp_ends *ends, uint64_t *pairs, uint64_t *spare, uint32_t begin, uint32_t stop) {
    if (begin == stop) return;
    v2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (uint32_t i = begin; i < stop; i++) {
        v2 place = ends->places[dp_pair_value(pairs[i])];
        low = (v2){dp_min(low.x, place.x), dp_min(low.y, place.y)};
        high = (v2){dp_max(high.x, place.x), dp_max(high.y, place.y)};
    }
    bool by_y = high.y - low.y > high.x - low.x;
    for (uint32_t i = begin; i < stop; i++) {
        uint32_t end = dp_pair_value(pairs[i]);
        pairs[i] = dp_pair(dp_float_key(coordinate(ends->places[end], by_y)), end);
    }
    dp_sort_pairs(pairs + begin, spare, stop - begin);
    uint32_t middle = begin + (stop - begin) / 2, end = dp_pair_value(pairs[middle]);
    ends->nodes[middle] = (node){end, stop - begin, by_y};
    ends->node_of[end] = middle;
    split(ends, pairs, spare, begin, middle);
    split(ends, pairs, spare, middle + 1, stop);
}

bool dp_ends_build(dp_ends *ends, const dp_paths *paths, dp_pool *pool) {
    if (paths->paths.count > UINT32_MAX / 4) return false;
    uint32_t count = 2 * (uint32_t)paths->paths.count;
    *ends = (dp_ends){count, dp_pool_new(pool, v2, count), dp_pool_new(pool, node, count),
                      dp_pool_new(pool, uint32_t, count), dp_pool_new(pool, bool, count / 2)};
    uint64_t *pairs = dp_pool_new(pool, uint64_t, 2 * (size_t)count);
    if (pool->failed) return false;
    for (uint32_t end = 0; end < count; end++) ends->places[end] = dp_path_end(paths, end), pairs[end] = end;
    split(ends, pairs, pairs + count, 0, count);
    dp_pool_release(pool, pairs);
    return true;
}

void dp_ends_take(dp_ends *ends, uint32_t path) {
    ends->taken[path] = true;
    for (uint32_t end = 2 * path; end < 2 * path + 2; end++)
        for (uint32_t begin = 0, stop = ends->count, wanted = ends->node_of[end];;) {
            uint32_t middle = begin + (stop - begin) / 2;
            ends->nodes[middle].left--;
            if (middle == wanted) break;
            if (wanted < middle)
                stop = middle;
            else
                begin = middle + 1;
        }
}

typedef struct search {
    const dp_ends *ends;
    v2 place;
    float limit; // the squared distance that an end must be within
    int wanted, count;
    uint32_t *found;
    float distances[DP_NEAREST_ENDS];
} search;

static void consider(search *s, uint32_t end) {
    v2 offset = v2_sub(s->ends->places[end], s->place);
    float distance = v2_dot(offset, offset);
    if (distance >= s->limit) return;
    int i = s->count < s->wanted ? s->count++ : s->count - 1;
    for (; i > 0 && s->distances[i - 1] > distance; i--)
        s->distances[i] = s->distances[i - 1], s->found[i] = s->found[i - 1];
    s->distances[i] = distance, s->found[i] = end;
    if (s->count == s->wanted) s->limit = s->distances[s->count - 1];
}

static void visit(search *s, uint32_t begin, uint32_t stop) {
    if (begin == stop) return;
    uint32_t middle = begin + (stop - begin) / 2;
    const node *root = &s->ends->nodes[middle];
    if (root->left == 0) return;
    if (!s->ends->taken[root->end / 2]) consider(s, root->end);
    float beyond = coordinate(v2_sub(s->place, s->ends->places[root->end]), root->by_y);
    visit(s, beyond < 0 ? begin : middle + 1, beyond < 0 ? middle : stop);
    if (beyond * beyond < s->limit) visit(s, beyond < 0 ? middle + 1 : begin, beyond < 0 ? stop : middle);
}

int dp_ends_near(const dp_ends *ends, v2 place, float reach, int wanted, uint32_t *found) {
    search s = {.ends = ends, .place = place, .limit = reach * reach, .wanted = wanted, .found = found};
    visit(&s, 0, ends->count);
    return s.count;
}
