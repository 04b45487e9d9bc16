// The cut is a set of segments in no order. Along a hatch line, every other crossing enters the solid, which needs
// neither welded vertices nor triangles that face outwards.
#include "draw/hatch.h"

#include "base/sort.h"

static const float MOST_GAP = 0.25f; // of the cut's length
enum { MAX_LOOSE_ENDS = 4096 };      // pairing them takes the square of their number

typedef DP_ARRAY(v2) point_list; // a cut has two for each segment

typedef struct hatcher {
    const double *plane;
    const dp_page_map *map;
    float spacing;
    int hatched; // parts so far
    dp_paths *lines;
    point_list loose;
    DP_ARRAY(uint64_t) keys;
} hatcher;

// Each edge is cut from its lower end, so that the triangles on its two sides agree to the bit.
static bool cut_instance(const hatcher *h, const dp_mesh *mesh, const dp_transform *transform, point_list *cut) {
    d3 normal = d3_load(h->plane);
    d3 slope = {d3_dot(transform->x, normal), d3_dot(transform->y, normal), d3_dot(transform->z, normal)};
    double base = d3_dot(dp_transform_point(transform, mesh->origin), normal) - h->plane[3];
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        d3 corners[3];
        double heights[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = d3_from(mesh->positions[mesh->triangles[3 * i + k]]);
            heights[k] = base + d3_dot(corners[k], slope);
        }
        for (int k = 0; k < 3; k++) {
            int next = (k + 1) % 3, low = heights[k] > 0 ? next : k, high = k + next - low;
            if ((heights[k] > 0) == (heights[next] > 0)) continue;
            d3 point = d3_lerp(corners[low], corners[high], heights[low] / (heights[low] - heights[high]));
            v2 place = dp_map_to_page(h->map, dp_transform_point(transform, d3_add(mesh->origin, point)));
            if (!dp_array_push(cut, place)) return false;
        }
    }
    return true;
}

static int compare_keys(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static bool add_key(hatcher *h, float major, float minor) {
    return dp_array_push(&h->keys, dp_pair(dp_float_key(major), dp_float_key(minor)));
}

static v2 key_at(const hatcher *h, size_t i) {
    return (v2){dp_key_float(dp_pair_key(h->keys.items[i])), dp_key_float(dp_pair_value(h->keys.items[i]))};
}

static void sort_keys(hatcher *h) {
    if (h->keys.count > 0) qsort(h->keys.items, h->keys.count, sizeof *h->keys.items, compare_keys);
}

// The points at which an odd number of segments end.
static bool find_loose_ends(hatcher *h, const point_list *cut) {
    h->keys.count = h->loose.count = 0;
    for (size_t i = 0; i < cut->count; i++)
        if (!add_key(h, cut->items[i].x, cut->items[i].y)) return false;
    sort_keys(h);
    for (size_t i = 0; i < h->keys.count; i++) {
        if (i + 1 < h->keys.count && h->keys.items[i] == h->keys.items[i + 1])
            i++;
        else if (!dp_array_push(&h->loose, key_at(h, i)))
            return false;
    }
    return true;
}

static float length_of(const point_list *segments) {
    float length = 0;
    for (size_t i = 0; i + 1 < segments->count; i += 2)
        length += v2_distance(segments->items[i], segments->items[i + 1]);
    return length;
}

// Orders the loose ends into segments, each from an end to the nearest that is left.
static void bridge_gaps(point_list *loose) {
    v2 *ends = loose->items;
    for (size_t i = 0; i + 1 < loose->count; i += 2)
        for (size_t k = i + 2; k < loose->count; k++) {
            v2 other = ends[k];
            if (v2_distance(ends[i], other) < v2_distance(ends[i], ends[i + 1]))
                ends[k] = ends[i + 1], ends[i + 1] = other;
        }
}

// Hatch line n is where x + lean y = n step. Keys each crossing by its line and its y.
static bool find_crossings(hatcher *h, const point_list *segments, float lean, float step) {
    for (size_t i = 0; i + 1 < segments->count; i += 2) {
        v2 a = segments->items[i], b = segments->items[i + 1];
        float from = (a.x + lean * a.y) / step, to = (b.x + lean * b.y) / step;
        for (int line = (int)ceilf(dp_min(from, to)); (float)line < dp_max(from, to); line++)
            if (!add_key(h, (float)line, dp_lerp(a.y, b.y, ((float)line - from) / (to - from)))) return false;
    }
    return true;
}

// Hatches the cut and empties it, unless it is too open.
static bool hatch_if_closed(hatcher *h, point_list *cut) {
    if (cut->count == 0) return true;
    if (!find_loose_ends(h, cut)) return false;
    if (h->loose.count > MAX_LOOSE_ENDS) return true;
    bridge_gaps(&h->loose);
    if (length_of(&h->loose) > MOST_GAP * length_of(cut)) return true;
    float lean = h->hatched++ % 2 ? -1 : 1, step = h->spacing * (float)M_SQRT2;
    h->keys.count = 0;
    if (!find_crossings(h, cut, lean, step) || !find_crossings(h, &h->loose, lean, step)) return false;
    sort_keys(h);
    for (size_t i = 0; i + 1 < h->keys.count; i += 2) {
        v2 in = key_at(h, i), out = key_at(h, i + 1);
        dp_paths_add(h->lines, (v2){in.x * step - lean * in.y, in.y}, (v2){out.x * step - lean * out.y, out.y});
    }
    cut->count = 0;
    return !h->lines->failed;
}

// Parts that are open by themselves may be patches of one solid, and are tried again together.
bool dp_hatch_section(const dp_scene *scene, const double *plane, const dp_page_map *map, float spacing,
                      dp_paths *lines) {
    hatcher h = {.plane = plane, .map = map, .spacing = spacing, .lines = lines};
    point_list cut = {0}, patches = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < scene->instances.count; i++) {
        const dp_instance *instance = &scene->instances.items[i];
        if (!dp_instance_is_shown(scene, instance)) continue;
        cut.count = 0;
        ok = cut_instance(&h, &scene->meshes.items[instance->mesh], &instance->transform, &cut) &&
             hatch_if_closed(&h, &cut);
        for (size_t k = 0; ok && k < cut.count; k++) ok = dp_array_push(&patches, cut.items[k]);
    }
    ok = ok && hatch_if_closed(&h, &patches);
    dp_array_free(&cut), dp_array_free(&patches), dp_array_free(&h.loose), dp_array_free(&h.keys);
    return ok;
}
