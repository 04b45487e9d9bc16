#include "import/samples.h"

uint32_t sample_random(uint64_t *state, uint32_t bound) {
    if (!*state) return 0;
    *state = (*state * 6364136223846793005u + 1442695040888963407u) | 1;
    return (uint32_t)((*state >> 32) * bound >> 32);
}

static void require(bool ok) {
    if (!ok) abort();
}

sample_mesh sample_sheet(uint64_t seed, uint32_t columns, uint32_t rows) {
    sample_mesh mesh = {.quads = calloc(2 * (size_t)columns * rows, sizeof(bool))};
    require(mesh.quads);
    double scale = pow(10, (double)sample_random(&seed, 13) - 6);
    for (uint32_t i = 0; i < (columns + 1) * (rows + 1); i++) {
        uint32_t column = i % (columns + 1), row = i / (columns + 1);
        d3 jitter = {sample_random(&seed, 9999), sample_random(&seed, 9999), sample_random(&seed, 9999)};
        d3 point = d3_scale(d3_step((d3){column - 2.0, row - 2.0, 0}, jitter, 2e-5), scale);
        volatile v3 rounded = v3_from(point); // GCC 12 would vectorise the rounding away
        require(dp_array_push(&mesh.positions, (d3){rounded.x, rounded.y, rounded.z}));
        if (column == columns || row == rows) continue;
        mesh.quads[mesh.corners.count / 3] = sample_random(&seed, 2);
        uint32_t cell[6] = {i, i + 1, i + columns + 2, i, i + columns + 2, i + columns + 1};
        require(dp_array_append(&mesh.corners, cell, 6));
    }
    return mesh;
}

void sample_free(sample_mesh *mesh) {
    dp_array_free(&mesh->positions);
    dp_array_free(&mesh->corners);
    free(mesh->quads);
}

sample_bytes sample_write(sample_writer *write, const sample_mesh *mesh, uint64_t style) {
    sample_bytes file;
    FILE *out = open_memstream(&file.bytes, &file.size);
    require(out);
    write(out, mesh, style);
    require(!fclose(out));
    return file;
}

// Steps to the next face and gives its corner count, or 0 at the end.
static int next_face(const sample_mesh *mesh, size_t *triangle, uint32_t corners[4]) {
    if (3 * *triangle == mesh->corners.count) return 0;
    const uint32_t *at = mesh->corners.items + 3 * *triangle;
    bool quad = mesh->quads && mesh->quads[*triangle];
    memcpy(corners, at, 3 * sizeof *at);
    if (quad) corners[3] = at[5];
    *triangle += 1 + quad;
    return 3 + quad;
}

static size_t face_count(const sample_mesh *mesh) {
    size_t count = 0, triangle = 0;
    for (uint32_t corners[4]; next_face(mesh, &triangle, corners);) count++;
    return count;
}

// How a text is spelt.
typedef struct pen {
    FILE *out;
    const char *space, *line_end, *number;
} pen;

static pen choose_pen(FILE *out, uint64_t *style) {
    static const char *const spaces[] = {" ", "\t", "  "}, *const numbers[] = {"%.9g", "%.17g", "%+.9E", "%.25f"};
    static const char *const line_ends[] = {"\n", "\r\n", "\r", " \t\n", "\n\n"};
    if (sample_random(style, 3) == 1) fputs("\xef\xbb\xbf", out);
    pen chosen = {.out = out, .space = spaces[sample_random(style, 3)]};
    chosen.line_end = line_ends[sample_random(style, 5)];
    chosen.number = numbers[sample_random(style, 4)];
    return chosen;
}

static void put_line(const pen *p, const char *text) {
    fprintf(p->out, "%s%s", text, p->line_end);
}

static void put_number(const pen *p, double value) {
    fputs(p->space, p->out);
    fprintf(p->out, p->number, value);
}

static void put_point(const pen *p, const char *keyword, d3 point) {
    fputs(keyword, p->out);
    put_number(p, point.x), put_number(p, point.y), put_number(p, point.z);
    put_line(p, "");
}

typedef struct ply_type {
    const char *name;
    size_t size;
    bool real;
} ply_type;

static const ply_type REALS[] = {{"float", 4, true}, {"double", 8, true}, {"float32", 4, true}};
static const ply_type INTEGERS[] = {{"int", 4, false},    {"uint32", 4, false}, {"int64", 8, false},
                                    {"ushort", 2, false}, {"int16", 2, false},  {"uchar", 1, false}};

typedef struct ply_style {
    pen text;
    bool ascii, big_endian, extras;
    ply_type real, count, index;
    uint32_t first_axis;
} ply_style;

static void put_ply_value(ply_style *s, ply_type type, double value, bool first) {
    if (s->ascii) {
        fputs(first ? "" : s->text.space, s->text.out);
        fprintf(s->text.out, type.real ? s->text.number : "%.0f", value);
        return;
    }
    uint64_t bits = 0;
    float narrow = (float)value;
    if (type.real)
        memcpy(&bits, type.size == 4 ? (void *)&narrow : (void *)&value, type.size);
    else
        bits = (uint64_t)value;
    for (size_t i = 0; i < type.size; i++)
        fputc((int)(bits >> 8 * (s->big_endian ? type.size - 1 - i : i) & 255), s->text.out);
}

static void put_ply_vertices(ply_style *s, const sample_mesh *mesh, bool header) {
    const char *end = s->text.line_end;
    if (header) fprintf(s->text.out, "element vertex %zu%s", mesh->positions.count, end);
    for (size_t v = 0; v < (header ? 1 : mesh->positions.count); v++) {
        double xyz[3];
        d3_store(xyz, mesh->positions.items[v]);
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t axis = (s->first_axis + k) % 3;
            if (header) fprintf(s->text.out, "property %s %c%s", s->real.name, "xyz"[axis], end);
            if (header && s->extras) fprintf(s->text.out, "property uchar quality%u%s", k, end);
            if (!header) put_ply_value(s, s->real, xyz[axis], k == 0);
            if (!header && s->extras) put_ply_value(s, INTEGERS[5], 10, false);
        }
        if (!header && s->ascii) put_line(&s->text, "");
    }
}

static void put_ply_faces(ply_style *s, const sample_mesh *mesh, bool header) {
    const char *end = s->text.line_end;
    if (header) {
        fprintf(s->text.out, "element face %zu%sproperty list %s %s vertex_indices%s", face_count(mesh), end,
                s->count.name, s->index.name, end);
        if (s->extras) put_line(&s->text, "property list uchar float texcoord");
        return;
    }
    size_t triangle = 0;
    uint32_t corners[4];
    for (int count; (count = next_face(mesh, &triangle, corners));) {
        put_ply_value(s, s->count, count, true);
        for (int k = 0; k < count; k++) put_ply_value(s, s->index, corners[k], false);
        if (s->extras) put_ply_value(s, INTEGERS[5], 1, false), put_ply_value(s, REALS[0], 0.5, false);
        if (s->ascii) put_line(&s->text, "");
    }
}

static void write_ply(FILE *out, const sample_mesh *mesh, uint64_t style, bool ascii) {
    ply_style s = {.text = choose_pen(out, &style), .ascii = ascii};
    if (!ascii && !strcmp(s.text.line_end, "\n\n")) s.text.line_end = "\n";
    s.big_endian = sample_random(&style, 2), s.extras = sample_random(&style, 2);
    s.real = REALS[sample_random(&style, 3)];
    s.count = INTEGERS[5 - sample_random(&style, 6)];
    s.index = INTEGERS[sample_random(&style, mesh->positions.count < 256 ? 6 : 3)];
    s.first_axis = sample_random(&style, 3);
    bool faces_first = sample_random(&style, 3) == 1;
    put_line(&s.text, "ply");
    put_line(&s.text, ascii          ? "format ascii 1.0"
                      : s.big_endian ? "format binary_big_endian 1.0"
                                     : "format binary_little_endian 1.0");
    for (int header = 1; header >= 0; header--) {
        if (header && s.extras) put_line(&s.text, "element camera 1"), put_line(&s.text, "property short x");
        if (!header && s.extras) put_ply_value(&s, INTEGERS[4], 10, true), fputs(ascii ? s.text.line_end : "", out);
        (faces_first ? put_ply_faces : put_ply_vertices)(&s, mesh, header);
        (faces_first ? put_ply_vertices : put_ply_faces)(&s, mesh, header);
        if (header) put_line(&s.text, "end_header");
    }
}

static void write_binary_ply(FILE *out, const sample_mesh *mesh, uint64_t style) {
    write_ply(out, mesh, style, false);
}

static void write_ascii_ply(FILE *out, const sample_mesh *mesh, uint64_t style) {
    write_ply(out, mesh, style, true);
}

static void write_binary_stl(FILE *out, const sample_mesh *mesh, uint64_t style) {
    fprintf(out, "%-80s", sample_random(&style, 2) ? "solid as some programs start a binary file" : "binary");
    fwrite(&(uint32_t){(uint32_t)(mesh->corners.count / 3)}, 4, 1, out);
    for (size_t i = 0; i < mesh->corners.count; i += 3) {
        v3 facet[4] = {{0, 0, 1}};
        for (size_t k = 0; k < 3; k++) facet[k + 1] = v3_from(mesh->positions.items[mesh->corners.items[i + k]]);
        fwrite(facet, sizeof facet, 1, out);
        fwrite(&(uint16_t){0}, 2, 1, out);
    }
    for (uint32_t padding = sample_random(&style, 3); padding; padding--) fputc(0, out);
}

static void write_ascii_stl(FILE *out, const sample_mesh *mesh, uint64_t style) {
    static const char *const words[2][7] = {
        {"solid sheet", "facet normal 0 0 1", " outer loop", "  vertex", " endloop", "endfacet", "endsolid sheet"},
        {"SOLID", "FACET NORMAL -1.#IND 0 0", "OUTER LOOP", "VERTEX", "ENDLOOP", "ENDFACET", "ENDSOLID"}};
    pen p = choose_pen(out, &style);
    const char *const *word = words[sample_random(&style, 2)];
    put_line(&p, word[0]);
    for (size_t i = 0; i < mesh->corners.count; i++) {
        if (i % 3 == 0) put_line(&p, word[1]), put_line(&p, word[2]);
        put_point(&p, word[3], mesh->positions.items[mesh->corners.items[i]]);
        if (i % 3 == 2) put_line(&p, word[4]), put_line(&p, word[5]);
    }
    put_line(&p, word[6]);
}

// In most styles each vertex comes just before the first face that needs it.
static void write_obj(FILE *out, const sample_mesh *mesh, uint64_t style) {
    static const char *const suffixes[] = {"", "/1", "//1", "/1/-1"};
    pen p = choose_pen(out, &style);
    bool interleaved = sample_random(&style, 4);
    if (style) put_line(&p, "mtllib missing.mtl"), put_line(&p, "vt 0 0"), put_line(&p, "vn 0 0 1");
    size_t triangle = 0, written = 0;
    uint32_t corners[4];
    for (int count; (count = next_face(mesh, &triangle, corners));) {
        for (int k = 0; k < count; k++)
            while (written < (interleaved ? corners[k] + 1 : mesh->positions.count))
                put_point(&p, "v", mesh->positions.items[written++]);
        if (sample_random(&style, 20) == 1) put_line(&p, "# from C:\\models\\");
        fputc('f', out);
        for (int k = 0; k < count; k++) {
            if (sample_random(&style, 10) == 1) put_line(&p, "\\");
            long index = sample_random(&style, 2) ? (long)corners[k] - (long)written : (long)corners[k] + 1;
            fprintf(out, "%s%ld%s", p.space, index, suffixes[sample_random(&style, 4)]);
        }
        put_line(&p, "");
    }
}

static void write_off(FILE *out, const sample_mesh *mesh, uint64_t style) {
    pen p = choose_pen(out, &style);
    fputs("OFF", out);
    if (sample_random(&style, 3) != 1) put_line(&p, sample_random(&style, 2) ? " # a comment" : "");
    fprintf(out, "%zu %zu 0%s", mesh->positions.count, face_count(mesh), p.line_end);
    for (size_t v = 0; v < mesh->positions.count; v++) put_point(&p, "", mesh->positions.items[v]);
    size_t triangle = 0;
    uint32_t corners[4];
    for (int count; (count = next_face(mesh, &triangle, corners));) {
        fprintf(out, "%d", count);
        for (int k = 0; k < count; k++) fprintf(out, "%s%u", p.space, corners[k]);
        put_line(&p, sample_random(&style, 2) ? " 255 0 0" : "");
    }
}

const sample_format sample_formats[SAMPLE_FORMAT_COUNT] = {{"binary PLY", "sheet.ply", write_binary_ply},
                                                           {"ASCII PLY", "sheet.PLY", write_ascii_ply},
                                                           {"binary STL", "sheet.stl", write_binary_stl},
                                                           {"ASCII STL", "sheet.STL", write_ascii_stl},
                                                           {"OBJ", "sheet.obj", write_obj},
                                                           {"OFF", "sheet.off", write_off},
                                                           {"glTF", "sheet.gltf", sample_write_gltf},
                                                           {"GLB", "sheet.glb", sample_write_glb},
                                                           {"meshopt GLB", "sheet.GLB", sample_write_meshopt},
                                                           {"3MF", "sheet.3mf", sample_write_3mf}};
