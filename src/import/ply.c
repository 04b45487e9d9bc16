// The records of a PLY file, binary or ASCII.
#include "import/ply_header.h"

enum { BATCH = 1 << 16 }; // records between reports of progress

typedef struct reader {
    dp_import *import;
    dp_text text;
    dp_ply_header header;
    dp_draft draft;
    const dp_ply_element *element;
    double values[DP_PLY_ROLE_COUNT]; // of the current record
    dp_index_array indices;           // of the current record; STRIP_BREAK starts a new strip
} reader;

#define STRIP_BREAK UINT32_MAX
#define FAIL(...) dp_import_fail_at(r->import, r->header.ascii ? DP_ON_LINE : DP_AT_BYTE, r->text.at, __VA_ARGS__)

static bool fail_value(const reader *r) {
    if (r->header.ascii && r->text.at < r->text.end)
        return FAIL("expected a number for %s, found %s", r->element->name.text, dp_text_quote(r->text).text);
    return FAIL("the file is cut short: its header promises %zu of %s", r->element->count, r->element->name.text);
}

static inline bool read_value(reader *r, dp_number_type type, double *value) {
    dp_text *text = &r->text;
    if (!r->header.ascii) {
        if ((size_t)(text->end - text->at) < dp_number_size(type)) return fail_value(r);
        *value = dp_load_number(text->at, type, r->header.big_endian);
        text->at += dp_number_size(type);
        return true;
    }
    dp_text_skip_space(text);
    if (type < DP_FLOAT32) {
        dp_text rest = *text;
        int64_t integer;
        if (dp_text_integer(&rest, &integer) && (rest.at == rest.end || dp_is_space(*rest.at))) {
            *value = (double)integer;
            text->at = rest.at;
            return true;
        }
    }
    return dp_text_number(text, value) || fail_value(r);
}

static bool read_list(reader *r, const dp_ply_property *property) {
    double length, value;
    if (!read_value(r, property->count_type, &length)) return false;
    if (!dp_is_index_below(length, UINT32_MAX)) return FAIL("a list cannot have %g items", length);
    size_t count = (size_t)length;
    if (count > (size_t)(r->text.end - r->text.at)) {
        r->text.at = r->text.end;
        return fail_value(r);
    }
    bool wanted = property->role == DP_PLY_INDICES, strips = r->element->kind == DP_PLY_STRIPS;
    if (wanted && !strips && count > DP_MAX_POLYGON_CORNERS)
        return FAIL("a face has %zu corners; the limit is %d", count, DP_MAX_POLYGON_CORNERS);
    if (wanted && !dp_array_resize(&r->indices, count)) return dp_fail_memory(r->import->error);
    for (size_t i = 0; i < count; i++) {
        if (!read_value(r, property->type, &value)) return false;
        if (!wanted) continue;
        if (dp_is_index_below(value, r->header.vertex_count))
            r->indices.items[i] = (uint32_t)value;
        else if (strips && (value == -1 || value == STRIP_BREAK))
            r->indices.items[i] = STRIP_BREAK;
        else
            return FAIL("vertex index %.10g is out of range: the file has %zu vertices, counted from 0", value,
                        r->header.vertex_count);
    }
    return true;
}

static bool read_record(reader *r) {
    for (size_t i = 0; i < r->element->properties.count; i++) {
        const dp_ply_property *property = &r->element->properties.items[i];
        if (!(property->is_list ? read_list(r, property) : read_value(r, property->type, &r->values[property->role])))
            return false;
    }
    // Without this, one value too many or too few would shift all that follow.
    return !r->header.ascii || dp_text_line_is_over(&r->text) ||
           FAIL("the values of %s do not match its properties in the header", r->element->name.text);
}

static void store_vertex(dp_draft *draft, const double *values, size_t index) {
    draft->positions.items[index] = d3_load(values + DP_PLY_X);
    if (draft->normals.count) draft->normals.items[index] = v3_from(d3_load(values + DP_PLY_NX));
    if (draft->colors.count) draft->colors.items[index] = v3_from(d3_load(values + DP_PLY_RED));
}

static bool add_strips(reader *r) {
    const uint32_t *v = r->indices.items;
    for (size_t i = 0, start = 0; i < r->indices.count; i++) {
        if (v[i] == STRIP_BREAK) start = i + 1;
        if (i < start + 2) continue;
        size_t odd = (i - start) % 2;
        if (!dp_draft_add_polygon(&r->draft, (uint32_t[]){v[i - 2 + odd], v[i - 1 - odd], v[i]}, 3)) return false;
    }
    return true;
}

static bool store_faces(reader *r) {
    dp_draft *draft = &r->draft;
    size_t first = dp_draft_triangle_count(draft);
    if (!(r->element->kind == DP_PLY_STRIPS ? add_strips(r)
                                            : dp_draft_add_polygon(draft, r->indices.items, r->indices.count)))
        return false;
    if (!(r->element->roles >> DP_PLY_MATERIAL & 1)) return true;
    double index = r->values[DP_PLY_MATERIAL];
    uint32_t material = dp_is_index_below(index, UINT16_MAX) ? (uint32_t)index + 1 : 0;
    while (r->import->scene->material_names.count < material)
        if (!dp_scene_push_material(r->import->scene, (dp_span){0}, NULL)) return false;
    return dp_index_array_label(&draft->materials, first, dp_draft_triangle_count(draft), material);
}

// The two binary layouts that large scans have are read without a check for each value. Both return how many records
// they read, and leave the rest, and every error, to read_record.
static size_t read_fixed_vertices(reader *r, size_t first, size_t count) {
    const dp_ply_element *element = r->element;
    if (element->lists || count > (size_t)(r->text.end - r->text.at) / element->size) return 0;
    dp_ply_property used[DP_PLY_ROLE_COUNT];
    size_t used_count = 0;
    for (size_t k = 0; k < element->properties.count; k++)
        if (element->properties.items[k].role != DP_PLY_IGNORED) used[used_count++] = element->properties.items[k];
    for (size_t i = 0; i < count; i++, r->text.at += element->size) {
        for (size_t k = 0; k < used_count; k++)
            r->values[used[k].role] = dp_load_number(r->text.at + used[k].offset, used[k].type, r->header.big_endian);
        store_vertex(&r->draft, r->values, first + i);
    }
    return count;
}

static size_t read_fixed_triangles(reader *r, size_t count) {
    const dp_ply_element *element = r->element;
    if (element->lists != 1 || element->roles >> DP_PLY_MATERIAL & 1) return 0;
    const dp_ply_property *list = element->properties.items;
    while (!list->is_list) list++;
    dp_index_array *corners = &r->draft.corners;
    size_t stride = element->size + 12, done = 0, vertex_count = r->header.vertex_count;
    if (list->count_type > DP_UINT8 || (list->type != DP_INT32 && list->type != DP_UINT32) ||
        count > (size_t)(r->text.end - r->text.at) / stride || !dp_array_reserve(corners, corners->count + 3 * count))
        return 0;
    bool big_endian = r->header.big_endian;
    uint32_t *out = corners->items + corners->count;
    for (; done < count; done++, out += 3) {
        const char *at = r->text.at + done * stride + list->offset;
        uint32_t a = dp_load_u32(at + 1, big_endian), b = dp_load_u32(at + 5, big_endian),
                 c = dp_load_u32(at + 9, big_endian);
        if (*at != 3 || a >= vertex_count || b >= vertex_count || c >= vertex_count) break;
        out[0] = a, out[1] = b, out[2] = c;
    }
    corners->count += 3 * done;
    r->text.at += done * stride;
    return done;
}

// As above, for text. A face that is no plain triangle ends the run.
static size_t read_text_triangles(reader *r, size_t count) {
    const dp_ply_element *element = r->element;
    dp_index_array *corners = &r->draft.corners;
    if (element->properties.count != 1 || !dp_array_reserve(corners, corners->count + 3 * count)) return 0;
    size_t done = 0;
    for (dp_text text = r->text; done < count; done++, corners->count += 3, r->text.at = text.at) {
        if (!dp_text_skip_space(&text) || *text.at++ != '3') break;
        for (size_t k = 0; k < 3; k++) {
            const char *blank = text.at;
            dp_text_skip_blanks(&text);
            int64_t index;
            if (text.at == blank || !dp_text_integer(&text, &index) || (size_t)index >= r->header.vertex_count)
                return done;
            corners->items[corners->count + k] = (uint32_t)index;
        }
        if (!dp_text_line_is_over(&text)) break;
    }
    return done;
}

static bool read_batch(reader *r, size_t first, size_t count) {
    dp_ply_kind kind = r->element->kind;
    size_t done = 0;
    if (!r->header.ascii && kind == DP_PLY_VERTICES) done = read_fixed_vertices(r, first, count);
    if (kind == DP_PLY_FACES) done = (r->header.ascii ? read_text_triangles : read_fixed_triangles)(r, count);
    for (; done < count; done++) {
        if (!read_record(r)) return false;
        if (kind == DP_PLY_VERTICES) store_vertex(&r->draft, r->values, first + done);
        if (kind >= DP_PLY_FACES && !store_faces(r)) return dp_fail_memory(r->import->error);
    }
    return dp_import_advance(r->import, r->text.at);
}

static bool make_room(dp_draft *draft, const dp_ply_element *element) {
    if (element->kind == DP_PLY_FACES) return dp_array_reserve(&draft->corners, 3 * element->count);
    return element->kind != DP_PLY_VERTICES ||
           (dp_array_resize(&draft->positions, element->count) &&
            (!dp_ply_has_triple(element, DP_PLY_NX) || dp_array_resize(&draft->normals, element->count)) &&
            (!dp_ply_has_triple(element, DP_PLY_RED) || dp_array_resize(&draft->colors, element->count)));
}

// Bytes and fractions are told apart later, by their size.
static void narrow_deep_colors(dp_draft *draft, const dp_ply_element *element) {
    for (size_t k = 0; k < element->properties.count; k++) {
        const dp_ply_property *property = &element->properties.items[k];
        if (property->role != DP_PLY_RED || (property->type != DP_UINT16 && property->type != DP_UINT8)) continue;
        float scale = property->type == DP_UINT16 ? 1.0f / UINT16_MAX : 1.0f / UINT8_MAX;
        for (size_t i = 0; i < draft->colors.count; i++)
            draft->colors.items[i] = v3_scale(draft->colors.items[i], scale);
    }
}

static bool read_elements(reader *r) {
    for (size_t i = 0; i < r->header.elements.count; i++) {
        const dp_ply_element *element = r->element = &r->header.elements.items[i];
        if (!element->count || !element->properties.count) continue;
        if (!make_room(&r->draft, element)) return dp_fail_memory(r->import->error);
        dp_prefer_huge_pages(r->draft.positions.items), dp_prefer_huge_pages(r->draft.corners.items);
        for (size_t first = 0; first < element->count; first += BATCH)
            if (!read_batch(r, first, element->count - first < BATCH ? element->count - first : BATCH)) return false;
        narrow_deep_colors(&r->draft, element);
    }
    double surplus;
    if (r->header.ascii && dp_text_skip_space(&r->text) && dp_text_number(&r->text, &surplus))
        return FAIL("the file holds more records than its header promises");
    return true;
}

bool dp_read_ply(dp_import *import) {
    reader r = {.import = import, .text = dp_text_of(import->file.bytes, import->file.size)};
    bool ok = dp_ply_read_header(import, &r.text, &r.header) && read_elements(&r);
    dp_ply_header_free(&r.header);
    dp_array_free(&r.indices);
    ok = ok && dp_import_add_whole(import, &r.draft);
    dp_draft_free(&r.draft);
    return ok;
}
