// Loops around the kernels. Compiled once for each instruction set, with its DP_LANES, DP_TABLE and DP_TABLE_NAME.
#include "kernels/all.h"
#include "kernels/kernels.h"

DP_KERNEL void summarize(const int *codes, size_t block, dp_summaries summaries) {
    uint64_t strong = 0, positive = 0, negative = 0;
    for (int lane = 0; lane < DP_BLOCK; lane += DP_LANES) {
        vint code = vload_int(codes + block * DP_BLOCK + lane);
        strong |= vbits((code & DP_CODE_STRONG) != 0) << lane;
        positive |= vbits((code & DP_CODE_POSITIVE) != 0), negative |= vbits((code & DP_CODE_NEGATIVE) != 0);
    }
    summaries.flags[block] = !!strong * DP_CODE_STRONG | !!positive * DP_CODE_POSITIVE | !!negative * DP_CODE_NEGATIVE;
    summaries.strong[block] = strong;
}

// The private copy of the data tells the compiler that no store changes it.
#define DP_PASS_LOOP(name)                                                                                             \
    static void run_##name(const dp_pass_data *shared, size_t begin, size_t end, const uint8_t *wanted,                \
                           const dp_summaries *summaries) {                                                            \
        const dp_pass_data data = *shared;                                                                             \
        for (size_t block = begin; block < end; block++) {                                                             \
            if (wanted && !wanted[block]) continue;                                                                    \
            for (int lane = 0; lane < DP_BLOCK; lane += DP_LANES) pass_##name(&data, block *DP_BLOCK + lane);          \
            if (summaries) summarize(data.code, block, *summaries);                                                    \
        }                                                                                                              \
    }
DP_EACH_PASS(DP_PASS_LOOP)

static void cull(const dp_block_bounds *bounds, const dp_viewpoint *view, size_t begin, size_t end, uint8_t *flags) {
    for (size_t first = begin; first < end; first += DP_LANES) {
        vint lanes = cull_blocks(bounds, view, first);
        for (int lane = 0; lane < DP_LANES; lane++) flags[first + lane] = lanes[lane];
    }
}

// No loop here branches on the data: a mispredicted branch costs as much as several triangles.
DP_KERNEL size_t sift(const dp_pass_data *data, int rules, const uint32_t *from, uint32_t begin, uint32_t end,
                      uint32_t *found) {
    const int *code = data->code;
    size_t count = 0;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t triangle = from ? from[i] : i;
        const uint32_t *corners = data->surface.triangles + 3 * (size_t)triangle;
        int a = code[corners[0]], b = code[corners[1]], c = code[corners[2]];
        found[count] = triangle;
        count += from ? DP_IS_CROSSED(a, b, c) : DP_MAY_HOLD_LINE(a, b, c, rules);
    }
    return count;
}

#if DP_LANES == DP_BLOCK
static const vint LANE_NUMBERS = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

DP_KERNEL __mmask16 first_lanes(uint32_t count) {
    return count < DP_LANES ? (1u << count) - 1 : 0xffff;
}

// A block's own vertices match every slot from some on, and those numbers combined are the last's.
DP_KERNEL __m128i names_of(const uint32_t *slots, vint vertices) {
    vint places = vertices & (DP_BLOCK - 1), names = places;
    for (int slot = 0; slot < DP_SLOTS; slot++)
        names |= vflag(vertices - places == (int)slots[slot] * DP_BLOCK, slot * DP_BLOCK);
    return _mm512_cvtepi32_epi8((__m512i)names);
}

static void name_vertices(const dp_fields *fields, const dp_slot_tables *tables, uint32_t block, uint32_t begin,
                          uint32_t end) {
    const uint32_t *slots = tables->blocks + (size_t)block * DP_SLOTS;
    uint16_t *reached = tables->reached + (size_t)block * DP_SLOTS;
    DP_EACH_NEIGHBOR(entry, fields, block * DP_BLOCK) {
        _mm_storeu_si128((__m128i *)(tables->ring + entry), names_of(slots, vload_int(fields->ring + entry)));
        for (const uint8_t *name = tables->ring + entry; name < tables->ring + entry + DP_BLOCK; name++)
            reached[*name / DP_BLOCK] |= 1 << *name % DP_BLOCK;
    }
    for (uint32_t first = begin; first < end; first += DP_LANES)
        for (int k = 0; k < 3; k++) {
            __mmask16 lanes = first_lanes(end - first);
            __m512i corners =
                _mm512_mask_i32gather_epi32(_mm512_setzero_si512(), lanes, (__m512i)(3 * LANE_NUMBERS + k),
                                            fields->triangles + 3 * (size_t)first, 4);
            _mm_mask_storeu_epi8(tables->corners[k] + first, lanes, names_of(slots, (vint)corners));
        }
}

static size_t sift_named(const dp_pass_data *data, int rules, uint32_t block, uint32_t begin, uint32_t end,
                         uint32_t *found) {
    uint8_t *const *corners = data->surface.slots.corners;
    varound codes = load_around(&data->surface, data->code, block);
    size_t count = 0;
    for (uint32_t first = begin; first < end; first += DP_LANES) {
        vint a = (vint)read_named(&codes, corners[0] + first), b = (vint)read_named(&codes, corners[1] + first),
             c = (vint)read_named(&codes, corners[2] + first), passed = DP_MAY_HOLD_LINE(a, b, c, rules);
        if (rules & DP_TRACE_UNORIENTED) passed &= DP_IS_CROSSED(a, b, c);
        __mmask16 lanes = vbits(passed) & first_lanes(end - first);
        _mm512_storeu_si512(found + count, _mm512_maskz_compress_epi32(lanes, (__m512i)(LANE_NUMBERS + (int)first)));
        count += __builtin_popcount(lanes);
    }
    return count;
}
#else
#define name_vertices NULL
#define sift_named(...) 0
#endif

static size_t find_candidates(const dp_pass_data *data, int rules, uint32_t block, uint32_t begin, uint32_t end,
                              uint32_t *found) {
    if (DP_LANES == DP_BLOCK && dp_has_slots(&data->surface.slots, block))
        return sift_named(data, rules, block, begin, end, found);
    if (rules & DP_TRACE_LEVELS) return sift(data, DP_TRACE_LEVELS, NULL, begin, end, found);
    if (!(rules & DP_TRACE_UNORIENTED)) return sift(data, 0, NULL, begin, end, found);
    return sift(data, DP_TRACE_UNORIENTED, found, 0, sift(data, DP_TRACE_UNORIENTED, NULL, begin, end, found), found);
}

static size_t find_folds(const dp_fields *fields, dp_glance glance, bool inside, uint32_t begin, uint32_t end,
                         uint32_t *found) {
    const uint32_t *facets = fields->facets + begin; // padded, so that whole vectors can be read
    size_t count = end - begin, listed = 0;
    uint64_t pending = 0;
    for (size_t first = 0; first < count; first += DP_LANES)
        pending |= vbits(may_fold(vload_int((const int *)facets + first), glance)) << first;
    if (count < DP_BATCH) pending &= ((uint64_t)1 << count) - 1;
    for (; pending; pending &= pending - 1) {
        uint32_t i = __builtin_ctzll(pending), edges = inside ? 7 : facets[i] >> DP_OUTER_SHIFT;
        for (uint32_t k = 0; k < 3; k++) found[listed] = 3 * (begin + i) + k, listed += edges >> k & 1;
    }
    return listed;
}

// Bounds only decide what is skipped, so here the order of sums may differ between widths.
static dp_ring_extent bound_rings(const dp_fields *fields, uint32_t first, uint32_t count, v3 center) {
    dp_ring_extent extent = {.least_cosine = 1};
    for (uint32_t lanes = 0; lanes < count; lanes += DP_LANES) {
        vv3 sum = first_face_normal(fields, first + lanes);
        for (int lane = 0; lane < DP_LANES; lane++)
            extent.axis = v3_add(extent.axis, (v3){sum.x[lane], sum.y[lane], sum.z[lane]});
    }
    extent.axis = v3_unit(extent.axis);
    for (uint32_t lanes = 0; lanes < count; lanes += DP_LANES) {
        vfloat radius, cosine;
        measure_ring(fields, first + lanes, center, extent.axis, &radius, &cosine);
        for (uint32_t lane = 0; lane < DP_LANES && lanes + lane < count; lane++) {
            extent.radius = dp_max(extent.radius, radius[lane]);
            extent.least_cosine = dp_min(extent.least_cosine, cosine[lane]);
        }
    }
    return extent;
}

// The bell is (1 - r^2 / reach^2)^3, whose variance along each axis is reach^2 / 10. Rows are added in one order at
// every width, so the sums agree to the bit.
static void sum_rows(const dp_neighborhood *near, const float *rows, v3 point, float reach, float *sum) {
    vfloat total[DP_ROW / DP_LANES] = {0};
    for (size_t first = 0; first < near->count; first += DP_LANES) {
        vv3 offset = vv3_sub(vv3_load((dp_vectors){near->x, near->y, near->z}, first), vv3_splat(point));
        vfloat bell = vpositive(1.0f - vv3_dot(offset, offset) * (1 / (reach * reach)));
        float weights[DP_LANES];
        vstore(weights, bell * bell * bell * vload(near->weights + first));
        for (int lane = 0; lane < DP_LANES; lane++) {
            const float *row = rows + (size_t)near->rows[first + lane] * DP_ROW;
            for (int i = 0; i < DP_ROW / DP_LANES; i++) total[i] += weights[lane] * vload(row + i * DP_LANES);
        }
    }
    for (int i = 0; i < DP_ROW / DP_LANES; i++) vstore(sum + i * DP_LANES, total[i]);
}

#define DP_PASS_ENTRY(name) [DP_PASS_##name] = run_##name,
const dp_kernels DP_TABLE = {DP_TABLE_NAME,
                             {DP_EACH_PASS(DP_PASS_ENTRY)},
                             cull,
                             name_vertices,
                             find_candidates,
                             find_folds,
                             bound_rings,
                             sum_rows,
                             sum_terms};
