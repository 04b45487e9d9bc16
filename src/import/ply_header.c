#include "import/ply_header.h"

#define FAIL(...) dp_import_fail_at(import, DP_ON_LINE, text->at, __VA_ARGS__)

static bool read_format(dp_import *import, dp_text *text, dp_ply_header *header) {
    dp_text before = *text;
    dp_span name = dp_text_word(text);
    header->ascii = dp_span_is(name, "ascii");
    header->big_endian = dp_span_is(name, "binary_big_endian");
    return header->ascii || header->big_endian || dp_span_is(name, "binary_little_endian") ||
           FAIL("expected ascii, binary_little_endian or binary_big_endian, found %s", dp_text_quote(before).text);
}

static bool read_element(dp_import *import, dp_text *text, dp_ply_header *header) {
    dp_ply_element element = {.name = dp_text_quote(*text)};
    dp_span name = dp_text_word(text);
    element.kind = dp_span_is(name, "vertex")      ? DP_PLY_VERTICES
                   : dp_span_is(name, "face")      ? DP_PLY_FACES
                   : dp_span_is(name, "tristrips") ? DP_PLY_STRIPS
                                                   : DP_PLY_OTHER;
    dp_text_skip_blanks(text);
    dp_text before = *text;
    int64_t count;
    if (!dp_text_integer(text, &count) || count < 0 || !dp_text_line_is_over(text))
        return FAIL("expected the element's count, found %s", dp_text_quote(before).text);
    element.count = (size_t)count;
    if (element.kind == DP_PLY_VERTICES) {
        if (header->vertex_count) return FAIL("a second vertex element");
        header->vertex_count = element.count;
    }
    int limit = element.kind == DP_PLY_VERTICES ? DP_MAX_VERTICES : DP_MAX_TRIANGLES;
    if (element.kind != DP_PLY_OTHER && count > limit)
        return FAIL("the header promises %zu of %s; the limit is %d", element.count, element.name.text, limit);
    return dp_array_push(&header->elements, element) || dp_fail_memory(import->error);
}

static bool read_type(dp_import *import, dp_text *text, dp_number_type *type) {
    static const char *const names[][2] = {
        [DP_INT8] = {"char", "int8"},        [DP_UINT8] = {"uchar", "uint8"}, [DP_INT16] = {"short", "int16"},
        [DP_UINT16] = {"ushort", "uint16"},  [DP_INT32] = {"int", "int32"},   [DP_UINT32] = {"uint", "uint32"},
        [DP_FLOAT32] = {"float", "float32"}, [DP_INT64] = {"int64", "int64"}, [DP_UINT64] = {"uint64", "uint64"},
        [DP_FLOAT64] = {"double", "float64"}};
    dp_text before = *text;
    dp_span name = dp_text_word(text);
    for (*type = 0; *type < DP_COUNT_OF(names); ++*type)
        if (dp_span_is(name, names[*type][0]) || dp_span_is(name, names[*type][1])) return true;
    return FAIL("expected a type such as float or uchar, found %s", dp_text_quote(before).text);
}

static dp_ply_role role_of(dp_span name, dp_ply_kind kind, bool is_list) {
    static const char *const names[][3] = {{"x"},
                                           {"y"},
                                           {"z"},
                                           {"nx", "normal_x"},
                                           {"ny", "normal_y"},
                                           {"nz", "normal_z"},
                                           {"red", "diffuse_red", "r"},
                                           {"green", "diffuse_green", "g"},
                                           {"blue", "diffuse_blue", "b"},
                                           {"material_index"},
                                           {"vertex_indices", "vertex_index"}};
    for (dp_ply_role role = 0; kind != DP_PLY_OTHER && role < DP_COUNT_OF(names); role++) {
        if ((role == DP_PLY_INDICES) != is_list || (role < DP_PLY_MATERIAL) != (kind == DP_PLY_VERTICES)) continue;
        for (size_t i = 0; i < 3 && names[role][i]; i++)
            if (dp_span_is(name, names[role][i])) return role;
    }
    return DP_PLY_IGNORED;
}

static bool read_property(dp_import *import, dp_text *text, dp_ply_header *header) {
    if (!header->elements.count) return FAIL("a property comes before any element");
    dp_ply_element *element = &header->elements.items[header->elements.count - 1];
    dp_text after_list = *text;
    dp_ply_property property = {.is_list = dp_span_is(dp_text_word(&after_list), "list"), .offset = element->size};
    if (property.is_list) {
        *text = after_list;
        if (!read_type(import, text, &property.count_type)) return false;
    }
    if (!read_type(import, text, &property.type)) return false;
    property.role = role_of(dp_text_word(text), element->kind, property.is_list);
    if (element->roles >> property.role & 1) property.role = DP_PLY_IGNORED;
    element->roles |= 1u << property.role;
    element->lists += property.is_list;
    element->size += dp_number_size(property.is_list ? property.count_type : property.type);
    return dp_array_push(&element->properties, property) || dp_fail_memory(import->error);
}

static bool check_elements(dp_import *import, const dp_text *text, const dp_ply_header *header) {
    bool has_faces = false;
    for (size_t i = 0; i < header->elements.count; i++)
        has_faces |= header->elements.items[i].kind >= DP_PLY_FACES && header->elements.items[i].count;
    if (!has_faces) return dp_import_fail_faceless(import, header->vertex_count);
    size_t left = (size_t)(text->end - text->at) + header->ascii; // the last line needs no line end
    for (size_t i = 0; i < header->elements.count; i++) {
        const dp_ply_element *element = &header->elements.items[i];
        if (!element->count) continue;
        if (element->kind == DP_PLY_VERTICES && !dp_ply_has_triple(element, DP_PLY_X))
            return dp_import_fail(import, "the vertex element lacks the property x, y or z");
        if (element->kind >= DP_PLY_FACES && !(element->roles >> DP_PLY_INDICES & 1))
            return dp_import_fail(import, "the element %s lacks the list vertex_indices", element->name.text);
        size_t least = header->ascii ? 2 * element->properties.count : element->size;
        if (least && element->count > left / least)
            return dp_import_fail_at(import, header->ascii ? DP_ON_LINE : DP_AT_BYTE, text->end,
                                     "the file is cut short: its header promises %zu of %s", element->count,
                                     element->name.text);
        left -= element->count * least;
    }
    return true;
}

bool dp_ply_read_header(dp_import *import, dp_text *text, dp_ply_header *header) {
    dp_text_skip_space(text);
    if (!dp_span_is(dp_text_word(text), "ply")) return FAIL("not a PLY file: it does not start with \"ply\"");
    dp_text_skip_line(text);
    bool lone_cr = text->end - text->at >= 2 && text->at[0] == '\r' && text->at[1] != '\n', has_format = false;
    for (;; dp_text_skip_line(text)) {
        if (!dp_text_skip_space(text)) return FAIL("the file is cut short: its header has no end_header");
        dp_span keyword = dp_text_word(text);
        if (dp_span_is(keyword, "end_header")) break;
        has_format |= dp_span_is(keyword, "format");
        // Other lines are comments, which some programs write without saying so.
        if ((dp_span_is(keyword, "format") && !read_format(import, text, header)) ||
            (dp_span_is(keyword, "element") && !read_element(import, text, header)) ||
            (dp_span_is(keyword, "property") && !read_property(import, text, header)))
            return false;
    }
    if (!has_format) return FAIL("the header has no format line");
    // Exactly one line end: binary data may itself start with the byte for LF.
    dp_text_skip_line(text);
    if (text->at < text->end && *text->at++ == '\r' && !lone_cr && text->at < text->end && *text->at == '\n')
        text->at++;
    return check_elements(import, text, header);
}

void dp_ply_header_free(dp_ply_header *header) {
    for (size_t i = 0; i < header->elements.count; i++) dp_array_free(&header->elements.items[i].properties);
    dp_array_free(&header->elements);
}
