#include "import/obj_piece.h"

typedef struct parser {
    const dp_import *import;
    dp_obj_piece *piece;
    dp_text text;
    const char *text_start, *file_start; // of the piece; they differ if the text is the joined copy
} parser;

static const char *in_file(const parser *p, const char *at) {
    return p->file_start + (at - p->text_start);
}

#define FAIL(...) dp_import_fail_at(p->import, DP_ON_LINE, in_file(p, p->text.at), __VA_ARGS__)

// The backslash that continues the text's last line, or NULL.
static const char *continuation(dp_span text) {
    while (text.length && dp_is_space(text.start[text.length - 1])) text.length--;
    return text.length && text.start[text.length - 1] == '\\' ? text.start + text.length - 1 : NULL;
}

bool dp_obj_may_start(dp_span before, dp_text line) {
    return !dp_text_line_is_over(&line) && !continuation(before);
}

// Blanks out the breaks in continued lines, so that every character keeps its place. A comment or a name that ends
// in a backslash is more likely a Windows path, so only vertices and faces are joined.
static void join_lines(char *characters, size_t size) {
    for (dp_text text = {characters, characters + size}; dp_text_skip_space(&text);) {
        bool joins = *text.at == 'v' || *text.at == 'f';
        for (;;) {
            dp_span line = dp_text_rest(&text);
            const char *backslash = continuation(line);
            if (!joins || !backslash || memchr(line.start, '#', line.length)) break;
            dp_text_skip_space(&text);
            memset(characters + (backslash - characters), ' ', (size_t)(text.at - backslash));
        }
    }
}

static bool statement_is_over(dp_text *text) {
    return dp_text_line_is_over(text) || *text->at == '#';
}

// Reads the line's numbers, of which there must be three or more.
static bool read_numbers(parser *p, double *values, size_t most, size_t *count) {
    for (*count = 0; *count < most && (!statement_is_over(&p->text) || *count < 3); ++*count)
        if (!dp_text_number(&p->text, &values[*count]))
            return FAIL("expected a number, found %s", dp_text_quote(p->text).text);
    return true;
}

static bool read_vertex(parser *p) {
    dp_draft *draft = &p->piece->draft;
    double values[6];
    size_t count;
    if (!read_numbers(p, values, 6, &count)) return false;
    return ((count < 6 || (dp_obj_fill_colors(draft) && dp_array_push(&draft->colors, v3_from(d3_load(values + 3))))) &&
            dp_array_push(&draft->positions, d3_load(values))) ||
           dp_fail_memory(p->import->error);
}

static bool read_normal(parser *p) {
    double values[3];
    size_t count;
    return read_numbers(p, values, 3, &count) &&
           (dp_array_push(&p->piece->draft.normals, v3_from(d3_load(values))) || dp_fail_memory(p->import->error));
}

static inline bool can_encode(int64_t index) {
    return index && index >= -DP_MAX_VERTICES && index <= DP_MAX_VERTICES;
}

// `count` is how many the piece has so far.
static inline uint32_t encode(int64_t index, size_t count) {
    return (uint32_t)(index > 0 ? index - 1 : DP_OBJ_PIECE_START + (int64_t)count + index);
}

static inline bool skip_slash(dp_text *text) {
    bool found = text->at < text->end && *text->at == '/';
    text->at += found;
    return found;
}

// v, v/t, v//n or v/t/n.
static inline bool read_corner(parser *p, uint32_t *vertex, uint32_t *normal) {
    dp_obj_piece *piece = p->piece;
    dp_text text = p->text;
    int64_t index = 0, texture, normal_index = 0;
    bool has_index = dp_text_integer(&text, &index);
    if (skip_slash(&text)) dp_text_integer(&text, &texture);
    if (skip_slash(&text)) dp_text_integer(&text, &normal_index);
    if (!has_index || (text.at < text.end && !dp_is_space(*text.at) && *text.at != '#'))
        return FAIL("expected a corner such as 7 or 7/2/5, found %s", dp_text_quote(p->text).text);
    if (!can_encode(index))
        return FAIL("vertex index %lld is out of range: vertices count from 1 to at most %d", (long long)index,
                    DP_MAX_VERTICES);
    dp_obj_reach *reach = index > 0 ? &piece->forward : &piece->backward;
    int64_t distance = index > 0 ? index : -index - (int64_t)piece->draft.positions.count;
    if (distance > reach->distance) *reach = (dp_obj_reach){distance, in_file(p, p->text.at)};
    *vertex = encode(index, piece->draft.positions.count);
    *normal = can_encode(normal_index) ? encode(normal_index, piece->draft.normals.count) : DP_NO_NORMAL;
    p->text.at = text.at;
    return true;
}

static bool add_face_normals(dp_draft *draft, const uint32_t *normals, size_t count) {
    dp_index_array *indices = &draft->normal_indices;
    if (!dp_index_array_fill(indices, draft->corners.count, DP_NO_NORMAL)) return false;
    uint32_t *fan = indices->items + indices->count - 3 * (count - 2);
    for (size_t k = 2; k < count; k++, fan += 3) fan[0] = normals[0], fan[1] = normals[k - 1], fan[2] = normals[k];
    return true;
}

static bool read_face(parser *p) {
    dp_obj_piece *piece = p->piece;
    dp_index_array *vertices = &piece->face_vertices, *normals = &piece->face_normals;
    size_t count = 0;
    bool has_normals = false;
    for (; !statement_is_over(&p->text); count++) {
        if (count == DP_MAX_POLYGON_CORNERS)
            return FAIL("a face has more corners than the limit of %d", DP_MAX_POLYGON_CORNERS);
        if (!dp_array_reserve(vertices, count + 1) || !dp_array_reserve(normals, count + 1))
            return dp_fail_memory(p->import->error);
        if (!read_corner(p, &vertices->items[count], &normals->items[count])) return false;
        has_normals |= normals->items[count] != DP_NO_NORMAL;
    }
    if (count < 3) return p->text.at < p->text.end || FAIL("the file is cut short within a face");
    return (dp_draft_add_polygon(&piece->draft, vertices->items, count) &&
            (!has_normals || add_face_normals(&piece->draft, normals->items, count))) ||
           dp_fail_memory(p->import->error);
}

// Eight hexadecimal digits for each vertex: mask, red, green, blue.
static bool read_paint(parser *p) {
    dp_span digits = dp_text_word(&p->text);
    for (size_t at = 0; at + 8 <= digits.length; at += 8) {
        char group[9] = "";
        unsigned long rgb = strtoul(memcpy(group, digits.start + at, 8), NULL, 16);
        v3 color = {(float)(rgb >> 16 & 255), (float)(rgb >> 8 & 255), (float)(rgb & 255)};
        if (!dp_array_push(&p->piece->paint, v3_scale(color, 1.0f / 255))) return dp_fail_memory(p->import->error);
    }
    return true;
}

static bool read_change(parser *p, dp_obj_setting setting) {
    dp_span value = dp_text_rest(&p->text);
    value.start = in_file(p, value.start);
    dp_obj_change change = {setting, value, dp_draft_triangle_count(&p->piece->draft)};
    return dp_array_push(&p->piece->changes, change) || dp_fail_memory(p->import->error);
}

static bool read_statement(parser *p) {
    dp_span keyword = dp_text_word(&p->text);
    if (dp_span_is(keyword, "v")) return read_vertex(p);
    if (dp_span_is(keyword, "f")) return read_face(p);
    if (dp_span_is(keyword, "vn")) return read_normal(p);
    if (dp_span_is(keyword, "o")) return read_change(p, DP_OBJ_OBJECT);
    if (dp_span_is(keyword, "g")) return read_change(p, DP_OBJ_GROUP);
    if (dp_span_is(keyword, "s")) return read_change(p, DP_OBJ_SMOOTHING);
    if (dp_span_is(keyword, "usemtl")) return read_change(p, DP_OBJ_MATERIAL);
    if (dp_span_is(keyword, "#mrgb")) return read_paint(p);
    if (dp_span_is(keyword, "surf")) return FAIL("a free-form (NURBS) surface; export the model as a polygon mesh");
    // Statements that do not shape a mesh are passed over, but a misspelt vertex would shift every index after it.
    for (size_t i = 0; i < keyword.length && keyword.start[i] != '#'; i++) {
        unsigned char c = (unsigned char)keyword.start[i];
        if (c > '~' || (i == 1 && c < 'A' && (*keyword.start == 'v' || *keyword.start == 'f')))
            return FAIL("expected a statement such as v or f, found %s",
                        dp_text_quote((dp_text){keyword.start, p->text.end}).text);
    }
    return true;
}

bool dp_obj_parse_piece(const dp_import *import, dp_text text, void *scratch) {
    dp_obj_piece *piece = scratch;
    dp_draft *draft = &piece->draft;
    draft->positions.count = draft->normals.count = draft->colors.count = draft->corners.count = 0;
    draft->normal_indices.count = draft->diagonals.count = piece->paint.count = piece->changes.count = 0;
    piece->forward = piece->backward = (dp_obj_reach){0};
    parser p = {import, piece, text, text.at, text.at};
    size_t size = (size_t)(text.end - text.at);
    if (memchr(text.at, '\\', size)) {
        piece->joined.count = 0;
        if (!dp_array_append(&piece->joined, text.at, size)) return dp_fail_memory(import->error);
        join_lines(piece->joined.items, size);
        p.text_start = piece->joined.items;
        p.text = (dp_text){p.text_start, p.text_start + size};
    }
    for (; dp_text_skip_space(&p.text); dp_text_skip_line(&p.text))
        if (!read_statement(&p)) return false;
    return true;
}

void dp_obj_free_piece(void *scratch) {
    dp_obj_piece *piece = scratch;
    dp_draft_free(&piece->draft);
    dp_array_free(&piece->paint);
    dp_array_free(&piece->changes);
    dp_array_free(&piece->face_vertices);
    dp_array_free(&piece->face_normals);
    dp_array_free(&piece->joined);
}
