// STL, binary and ASCII. Identical corners become one vertex as they are read; facet normals are not authored
// normals, and are skipped.
#include "import/binary.h"
#include "import/chunks.h"
#include "import/groups.h"
#include "import/names.h"
#include "import/point_set.h"

enum { HEADER_BYTES = 84, FACET_BYTES = 50, FACETS_PER_BATCH = 256, FACETS_PER_REPORT = 1 << 16 };

typedef struct reader {
    dp_import *import;
    dp_draft draft;
    dp_point_set points;
    dp_part_array parts;
    dp_names names;
    dp_span solid; // its name
    bool in_solid;
} reader;

static bool add_corners(reader *r, const d3 *corners, size_t count) {
    dp_index_array *indices = &r->draft.corners;
    size_t first = indices->count;
    if (first + count > 3 * (size_t)DP_MAX_TRIANGLES)
        return dp_import_fail(r->import, "more triangles than the limit of %d", DP_MAX_TRIANGLES);
    return (dp_array_resize(indices, first + count) &&
            dp_point_set_add(&r->points, corners, count, indices->items + first)) ||
           dp_fail_memory(r->import->error);
}

static bool count_facets(const dp_import *import, size_t *count) {
    const dp_file *file = &import->file;
    if (file->size < HEADER_BYTES)
        return dp_import_fail(import, "not an STL file, or cut short: %zu bytes are less than a header", file->size);
    size_t stated = dp_load_u32(file->bytes + 80, false), held = (file->size - HEADER_BYTES) / FACET_BYTES;
    bool exact = (file->size - HEADER_BYTES) % FACET_BYTES == 0;
    *count = !stated && exact ? held : stated; // programs that stream their output leave the count at zero
    if (stated > held)
        return dp_import_fail_at(import, DP_AT_BYTE, file->bytes + file->size,
                                 "not an STL file, or cut short: its header promises %zu triangles, but it holds %zu",
                                 stated, held);
    if (*count > DP_MAX_TRIANGLES)
        return dp_import_fail(import, "%zu triangles are more than the limit of %d", *count, DP_MAX_TRIANGLES);
    for (size_t at = HEADER_BYTES + *count * FACET_BYTES; exact && at < file->size; at++)
        if (file->bytes[at]) // not mere padding
            return dp_import_fail_at(import, DP_AT_BYTE, file->bytes + 80,
                                     "the header promises %zu triangles, but the file holds %zu", stated, held);
    return true;
}

static bool read_binary(reader *r) {
    size_t count;
    if (!count_facets(r->import, &count)) return false;
    if (!dp_array_reserve(&r->draft.corners, 3 * count) || !dp_point_set_reserve(&r->points, count / 2 + count / 16) ||
        !dp_parts_extend(&r->parts, DP_FILE_NODE, count))
        return dp_fail_memory(r->import->error);
    const char *facet = r->import->file.bytes + HEADER_BYTES;
    for (size_t first = 0; first < count; first += FACETS_PER_BATCH) {
        if (first % FACETS_PER_REPORT == 0 && !dp_import_advance(r->import, facet)) return false;
        d3 corners[3 * FACETS_PER_BATCH];
        size_t size = 0;
        for (; size < DP_COUNT_OF(corners) && first + size / 3 < count; facet += FACET_BYTES)
            for (const char *xyz = facet + 12; xyz < facet + 48; xyz += 12)
                corners[size++] =
                    (d3){dp_load_float(xyz, false), dp_load_float(xyz + 4, false), dp_load_float(xyz + 8, false)};
        if (!add_corners(r, corners, size)) return false;
    }
    return true;
}

// A line that says "solid" or "endsolid".
typedef struct solid_mark {
    size_t corner; // the next in its piece
    dp_span name;
    bool opens;
} solid_mark;

typedef struct piece {
    dp_point_array corners;
    DP_ARRAY(solid_mark) marks;
} piece;

static bool starts_facet(dp_span before, dp_text line) {
    (void)before;
    return dp_span_is(dp_text_word(&line), "facet");
}

static bool parse_piece(const dp_import *import, dp_text text, void *scratch) {
    piece *p = scratch;
    p->corners.count = p->marks.count = 0;
    size_t pending = 0; // vertices of the current facet
    while (dp_text_skip_space(&text)) {
        dp_text line = text;
        dp_span word = dp_text_word(&text);
        if (dp_span_is(word, "vertex")) {
            double xyz[3];
            if (!dp_import_numbers(import, &text, xyz, 3)) return false;
            if (!dp_array_push(&p->corners, d3_load(xyz))) return dp_fail_memory(import->error);
            pending++;
        } else if (dp_span_is(word, "outer") || dp_span_is(word, "endloop")) {
            dp_text_word(&text);
        } else if (dp_span_is(word, "endfacet")) {
            if (pending != 3)
                return dp_import_fail_at(import, DP_ON_LINE, line.at, "a facet has %zu vertices, not 3", pending);
            pending = 0;
        } else if (pending) {
            return dp_import_fail_at(import, DP_ON_LINE, line.at, "expected vertex, endloop or endfacet, found %s",
                                     dp_text_quote(line).text);
        } else if (dp_span_is(word, "facet") || dp_span_is(word, "color") || *word.start == '#') {
            dp_text_skip_line(&text);
        } else if (dp_span_is(word, "solid") || dp_span_is(word, "endsolid") || dp_span_is(word, "end")) {
            solid_mark mark = {p->corners.count, dp_text_rest(&text), dp_span_is(word, "solid")};
            if (!dp_array_push(&p->marks, mark)) return dp_fail_memory(import->error);
        } else {
            return dp_import_fail_at(import, DP_ON_LINE, line.at, "expected solid, facet or endsolid, found %s",
                                     dp_text_quote(line).text);
        }
    }
    return !pending || dp_import_fail_at(import, DP_ON_LINE, text.at, "a facet is cut short");
}

static bool merge_piece(void *state, void *scratch) {
    reader *r = state;
    const piece *p = scratch;
    for (size_t k = 0, first = 0; k <= p->marks.count; k++) {
        size_t end = k < p->marks.count ? p->marks.items[k].corner : p->corners.count;
        if (end > first) {
            uint32_t node;
            if (!dp_names_node(&r->names, r->import->scene, DP_FILE_NODE, r->solid, &node, r->import->error) ||
                !add_corners(r, p->corners.items + first, end - first))
                return false;
            if (!dp_parts_extend(&r->parts, node, (end - first) / 3)) return dp_fail_memory(r->import->error);
            r->in_solid = true;
        }
        if (k < p->marks.count) r->solid = p->marks.items[k].name, r->in_solid = p->marks.items[k].opens;
        first = end;
    }
    return true;
}

static void free_piece(void *scratch) {
    piece *p = scratch;
    dp_array_free(&p->corners);
    dp_array_free(&p->marks);
}

static bool read_ascii(reader *r) {
    static const dp_chunk_reader chunks = {sizeof(piece), starts_facet, parse_piece, merge_piece, free_piece};
    dp_text text = dp_text_of(r->import->file.bytes, r->import->file.size);
    if (!dp_read_chunks(r->import, text, &chunks, r)) return false;
    if (r->in_solid) return dp_import_fail_at(r->import, DP_ON_LINE, text.end, "the file is cut short: no endsolid");
    if (r->parts.count == 1) r->parts.items[0].node = DP_FILE_NODE; // a lone solid's name is usually its exporter's
    return true;
}

// Binary headers often start with "solid" too. But below the limit, a binary file's count has a top byte that is no
// printable character, and its first facets hold zeros.
static bool is_ascii(const dp_file *file) {
    if (file->size < HEADER_BYTES) return !memchr(file->bytes, 0, file->size);
    if (file->size == HEADER_BYTES + FACET_BYTES * (size_t)dp_load_u32(file->bytes + 80, false)) return false;
    size_t end = HEADER_BYTES + FACET_BYTES < file->size ? HEADER_BYTES + FACET_BYTES : file->size;
    return !memchr(file->bytes + 80, 0, end - 80);
}

bool dp_read_stl(dp_import *import) {
    import->scene->up = (d3){0, 0, 1};
    reader r = {.import = import};
    bool ok = is_ascii(&import->file) ? read_ascii(&r) : read_binary(&r);
    r.draft.positions = dp_point_set_finish(&r.points);
    ok = ok && dp_import_add_groups(import, &r.draft, &r.parts, false);
    dp_draft_free(&r.draft);
    dp_array_free(&r.parts);
    dp_names_free(&r.names);
    return ok;
}
