// STL, binary and ASCII. Identical corners become one vertex as they are read; facet normals are not authored
// normals, and are skipped.
#include "import/binary.h"
#include "import/chunks.h"
#include "import/groups.h"
#include "import/names.h"
#include "import/point_set.h"

enum { HEADER_BYTES = 84, FACET_BYTES = 50, FACETS_PER_BATCH = 32 };

typedef struct reader {
    dp_import *import;
    dp_draft draft;
    dp_point_set points;
    dp_part_array parts;
    dp_names names;
    dp_span solid; // its name
    bool in_solid;
} reader;

// A line that says "solid" or "endsolid".
typedef struct solid_mark {
    size_t corner; // the next in its piece
    dp_span name;
    bool opens;
} solid_mark;

typedef struct piece {
    dp_point_sieve corners;
    dp_index_array vertices; // for each point that passed the sieve
    DP_ARRAY(solid_mark) marks;
} piece;

static piece *start_piece(void *scratch) {
    piece *p = scratch;
    p->corners.points.count = p->corners.indices.count = p->marks.count = 0;
    return p;
}

static void free_piece(void *scratch) {
    piece *p = scratch;
    dp_array_free(&p->corners.points);
    dp_array_free(&p->corners.indices);
    dp_array_free(&p->vertices);
    dp_array_free(&p->marks);
}

static bool add_corners(reader *r, piece *p) {
    dp_index_array *corners = &r->draft.corners;
    const dp_point_sieve *sieve = &p->corners;
    if (!dp_array_reserve(corners, corners->count + sieve->indices.count) ||
        !dp_array_resize(&p->vertices, sieve->points.count) ||
        !dp_point_set_add(&r->points, sieve->points.items, sieve->points.count, p->vertices.items))
        return dp_fail_memory(r->import->error);
    for (size_t i = 0; i < sieve->indices.count; i++)
        corners->items[corners->count + i] = p->vertices.items[sieve->indices.items[i]];
    corners->count += sieve->indices.count;
    return dp_draft_check_size(&r->draft, r->import->path, r->import->error);
}

static bool merge_piece(void *state, void *scratch) {
    reader *r = state;
    piece *p = scratch;
    for (size_t k = 0, first = 0; k <= p->marks.count; k++) {
        size_t end = k < p->marks.count ? p->marks.items[k].corner : p->corners.indices.count;
        if (end > first) {
            uint32_t node;
            if (!dp_names_node(&r->names, r->import->scene, DP_FILE_NODE, r->solid, &node, r->import->error))
                return false;
            if (!dp_parts_extend(&r->parts, node, (end - first) / 3)) return dp_fail_memory(r->import->error);
            r->in_solid = true;
        }
        if (k < p->marks.count) r->solid = p->marks.items[k].name, r->in_solid = p->marks.items[k].opens;
        first = end;
    }
    return add_corners(r, p);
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

static bool parse_binary(const dp_import *import, dp_text facets, void *scratch) {
    piece *p = start_piece(scratch);
    while (facets.at < facets.end) {
        d3 corners[3 * FACETS_PER_BATCH];
        size_t count = 0;
        for (; count < DP_COUNT_OF(corners) && facets.at < facets.end; facets.at += FACET_BYTES) {
            if (facets.end - facets.at > 4096) __builtin_prefetch(facets.at + 4096); // processors stop at page ends
            for (const char *xyz = facets.at + 12; xyz < facets.at + 48; xyz += 12)
                corners[count++] =
                    (d3){dp_load_float(xyz, false), dp_load_float(xyz + 4, false), dp_load_float(xyz + 8, false)};
        }
        if (!dp_point_sieve_add(&p->corners, corners, count)) return dp_fail_memory(import->error);
    }
    return true;
}

static bool read_binary(reader *r) {
    static const dp_chunk_reader chunks = {sizeof(piece), FACET_BYTES, NULL, parse_binary, merge_piece, free_piece};
    size_t count;
    if (!count_facets(r->import, &count)) return false;
    // A closed surface has half as many vertices as triangles.
    if (!dp_array_reserve(&r->draft.corners, 3 * count) || !dp_point_set_reserve(&r->points, count / 2 + count / 16))
        return dp_fail_memory(r->import->error);
    dp_prefer_huge_pages(r->draft.corners.items);
    const char *facets = r->import->file.bytes + HEADER_BYTES;
    return dp_read_chunks(r->import, (dp_text){facets, facets + count * FACET_BYTES}, &chunks, r);
}

static bool starts_facet(dp_span before, dp_text line) {
    (void)before;
    return dp_span_is(dp_text_word(&line), "facet");
}

// Takes a keyword as most programs spell it, at less cost than finding the word's end first.
static inline bool take(dp_text *text, const char *keyword) {
    size_t length = strlen(keyword);
    if ((size_t)(text->end - text->at) <= length || memcmp(text->at, keyword, length) != 0 ||
        !dp_is_space(text->at[length]))
        return false;
    text->at += length;
    return true;
}

static bool parse_ascii(const dp_import *import, dp_text text, void *scratch) {
    piece *p = start_piece(scratch);
    d3 corners[3];
    size_t pending = 0; // vertices of the current facet
    while (dp_text_skip_space(&text)) {
        if (take(&text, "outer loop") || take(&text, "endloop")) continue;
        dp_text line = text;
        bool is_vertex = take(&text, "vertex");
        dp_span word = is_vertex ? (dp_span){0} : dp_text_word(&text);
        if (is_vertex || dp_span_is(word, "vertex")) {
            double xyz[3];
            if (!dp_import_numbers(import, &text, xyz, 3)) return false;
            corners[pending++ % 3] = d3_load(xyz);
        } else if (dp_span_is(word, "outer") || dp_span_is(word, "loop") || dp_span_is(word, "endloop")) {
            continue;
        } else if (dp_span_is(word, "endfacet")) {
            if (pending != 3)
                return dp_import_fail_at(import, DP_ON_LINE, line.at, "a facet has %zu vertices, not 3", pending);
            if (!dp_point_sieve_add(&p->corners, corners, 3)) return dp_fail_memory(import->error);
            pending = 0;
        } else if (pending) {
            return dp_import_fail_at(import, DP_ON_LINE, line.at, "expected vertex, endloop or endfacet, found %s",
                                     dp_text_quote(line).text);
        } else if (dp_span_is(word, "facet") || dp_span_is(word, "color") || *word.start == '#') {
            dp_text_skip_line(&text);
        } else if (dp_span_is(word, "solid") || dp_span_is(word, "endsolid") || dp_span_is(word, "end")) {
            solid_mark mark = {p->corners.indices.count, dp_text_rest(&text), dp_span_is(word, "solid")};
            if (!dp_array_push(&p->marks, mark)) return dp_fail_memory(import->error);
        } else {
            return dp_import_fail_at(import, DP_ON_LINE, line.at, "expected solid, facet or endsolid, found %s",
                                     dp_text_quote(line).text);
        }
    }
    return !pending || dp_import_fail_at(import, DP_ON_LINE, text.at, "a facet is cut short");
}

static bool read_ascii(reader *r) {
    static const dp_chunk_reader chunks = {sizeof(piece), 0, starts_facet, parse_ascii, merge_piece, free_piece};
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
