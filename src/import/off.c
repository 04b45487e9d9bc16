// Geomview's OFF, as text: [ST][C][N]OFF, the counts, a line for each vertex, a line for each face.
// Assimp drops faces of over nine corners and hides bad indices, so this reader is our own.
#include "import/import.h"

enum { LINES_PER_REPORT = 1 << 16 };

typedef struct reader {
    dp_import *import;
    dp_text text;
    dp_draft draft;
    dp_index_array face;
    bool has_colors, has_normals;
    size_t vertex_count, face_count;
} reader;

#define FAIL(...) dp_import_fail_at(r->import, DP_ON_LINE, r->text.at, __VA_ARGS__)

static void skip_comments(dp_text *text) {
    while (dp_text_skip_space(text) && *text->at == '#') dp_text_skip_line(text);
}

static bool read_count(reader *r, const char *what, size_t most, size_t *count) {
    dp_text_skip_blanks(&r->text);
    dp_text before = r->text;
    int64_t value;
    if (!dp_text_integer(&r->text, &value) ||
        (r->text.at < r->text.end && !dp_is_space(*r->text.at) && *r->text.at != '#'))
        return FAIL("expected a %s, found %s", what, dp_text_quote(before).text);
    *count = (size_t)value;
    return *count <= most || FAIL("%s %lld is out of range: it must be 0 to %zu", what, (long long)value, most);
}

static bool skip_prefix(dp_text *text, const char *word) {
    size_t length = strlen(word);
    bool found = (size_t)(text->end - text->at) >= length && dp_span_is((dp_span){text->at, length}, word);
    if (found) text->at += length;
    return found;
}

static bool read_header(reader *r) {
    dp_text *text = &r->text;
    skip_comments(text);
    skip_prefix(text, "st");
    r->has_colors = skip_prefix(text, "c");
    r->has_normals = skip_prefix(text, "n");
    r->has_colors |= skip_prefix(text, "c");
    skip_prefix(text, "off"); // it is optional, and ModelNet's files have the counts directly after it
    skip_comments(text);
    if (!read_count(r, "vertex count", DP_MAX_VERTICES, &r->vertex_count) ||
        !read_count(r, "face count", DP_MAX_TRIANGLES, &r->face_count))
        return false;
    if (6 * r->vertex_count + 2 * r->face_count > (size_t)(text->end - text->at))
        return FAIL("the file is cut short: its header promises %zu vertices and %zu faces", r->vertex_count,
                    r->face_count);
    return r->vertex_count || dp_import_fail_faceless(r->import, 0);
}

static bool read_vertex(reader *r) {
    double values[9];
    size_t color = r->has_normals ? 6 : 3;
    dp_draft *draft = &r->draft;
    return dp_import_numbers(r->import, &r->text, values, color + (r->has_colors ? 3 : 0)) &&
           ((dp_array_push(&draft->positions, d3_load(values)) &&
             (!r->has_normals || dp_array_push(&draft->normals, v3_from(d3_load(values + 3)))) &&
             (!r->has_colors || dp_array_push(&draft->colors, v3_from(d3_load(values + color))))) ||
            dp_fail_memory(r->import->error));
}

static bool read_face(reader *r) {
    size_t count, index;
    if (!read_count(r, "corner count", DP_MAX_POLYGON_CORNERS, &count)) return false;
    if (!dp_array_resize(&r->face, count)) return dp_fail_memory(r->import->error);
    for (size_t k = 0; k < count; k++) {
        if (!read_count(r, "vertex index", r->vertex_count - 1, &index)) return false;
        r->face.items[k] = (uint32_t)index;
    }
    return dp_draft_add_polygon(&r->draft, r->face.items, count) || dp_fail_memory(r->import->error);
}

static bool read_body(reader *r) {
    for (size_t i = 0;; i++) {
        dp_text_skip_line(&r->text);
        skip_comments(&r->text);
        if (i == r->vertex_count + r->face_count) return true;
        if (i % LINES_PER_REPORT == 0 && !dp_import_advance(r->import, r->text.at)) return false;
        if (!(i < r->vertex_count ? read_vertex(r) : read_face(r))) return false;
    }
}

bool dp_read_off(dp_import *import) {
    reader r = {.import = import, .text = dp_text_of(import->file.bytes, import->file.size)};
    bool ok = read_header(&r) && read_body(&r) && dp_import_add_whole(import, &r.draft);
    dp_draft_free(&r.draft);
    dp_array_free(&r.face);
    return ok;
}
