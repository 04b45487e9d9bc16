// Writers for the formats that come in containers: glTF and 3MF.
#include "import/samples.h"

#include <meshoptimizer.h>
#include <resolv.h>
#include <zlib.h>

static void put_integer(FILE *out, size_t value, size_t size) {
    for (size_t i = 0; i < size; i++) fputc((int)(value >> 8 * i & 255), out);
}

static FILE *begin(sample_bytes *file) {
    FILE *out = open_memstream(&file->bytes, &file->size);
    if (!out) abort();
    return out;
}

typedef struct layout {
    size_t stride, offset, index_size;
    size_t vertex_bytes, index_bytes; // as stored
    bool packed;
} layout;

static sample_bytes make_buffer(const sample_mesh *mesh, layout *l) {
    size_t vertex_count = mesh->positions.count, corner_count = mesh->corners.count;
    size_t room = 2 * (vertex_count * l->stride + 4 * corner_count) + 16384;
    unsigned char *vertices = calloc(vertex_count, l->stride), *buffer = calloc(room, 1);
    if (!vertices || !buffer) abort();
    for (size_t v = 0; v < vertex_count; v++) {
        v3 position = v3_from(mesh->positions.items[v]);
        memcpy(vertices + v * l->stride + l->offset, &position, sizeof position);
    }
    if (l->packed) {
        l->vertex_bytes = meshopt_encodeVertexBuffer(buffer, room, vertices, vertex_count, l->stride);
        l->index_bytes = meshopt_encodeIndexSequence(buffer + l->vertex_bytes, room - l->vertex_bytes,
                                                     mesh->corners.items, corner_count);
    } else {
        l->vertex_bytes = vertex_count * l->stride, l->index_bytes = corner_count * l->index_size;
        memcpy(buffer, vertices, l->vertex_bytes);
        for (size_t i = 0; i < corner_count; i++)
            memcpy(buffer + l->vertex_bytes + i * l->index_size, &mesh->corners.items[i], l->index_size);
    }
    free(vertices);
    return (sample_bytes){(char *)buffer, (l->vertex_bytes + l->index_bytes + 3) / 4 * 4};
}

static void put_view(FILE *out, const layout *l, const char *mode, size_t offset, size_t size, size_t count,
                     size_t stride) {
    if (l->packed)
        fprintf(out, "{\"buffer\":1,\"byteLength\":%zu,\"byteStride\":%zu,\"extensions\":{\"EXT_meshopt_compression\":",
                count * stride, stride);
    fprintf(out, "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu", offset, size);
    if (l->packed || *mode == 'A') fprintf(out, ",\"byteStride\":%zu", stride);
    if (l->packed) fprintf(out, ",\"mode\":\"%s\",\"count\":%zu}}", mode, count);
    fputc('}', out);
}

static void put_json(FILE *out, const sample_mesh *mesh, const layout *l, const char *uri) {
    fputs("{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],\n"
          "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1}]}],\n",
          out);
    fprintf(out,
            "\"accessors\":[{\"bufferView\":0,\"byteOffset\":%zu,\"componentType\":5126,\"type\":\"VEC3\","
            "\"count\":%zu},\n{\"bufferView\":1,\"componentType\":%d,\"type\":\"SCALAR\",\"count\":%zu}],"
            "\n\"bufferViews\":[",
            l->offset, mesh->positions.count,
            l->index_size == 4   ? 5125
            : l->index_size == 2 ? 5123
                                 : 5121,
            mesh->corners.count);
    put_view(out, l, "ATTRIBUTES", 0, l->vertex_bytes, mesh->positions.count, l->stride);
    fputc(',', out);
    put_view(out, l, "INDICES", l->vertex_bytes, l->index_bytes, mesh->corners.count, l->index_size);
    fprintf(out, "],\n\"buffers\":[{\"byteLength\":%zu", l->vertex_bytes + l->index_bytes);
    if (uri) fprintf(out, ",\"uri\":\"data:application/octet-stream;base64,%s\"", uri);
    fputs(l->packed ? "},{\"byteLength\":1}],\"extensionsRequired\":[\"EXT_meshopt_compression\"]}" : "}]}", out);
}

static layout choose_layout(const sample_mesh *mesh, uint64_t style, bool packed) {
    layout l = {.offset = 4 * sample_random(&style, 3), .packed = packed};
    l.stride = l.offset + 12 + 4 * sample_random(&style, 3);
    l.index_size = 4 >> sample_random(&style, mesh->positions.count > 255 ? 1 : packed ? 2 : 3);
    return l;
}

void sample_write_gltf(FILE *out, const sample_mesh *mesh, uint64_t style) {
    layout l = choose_layout(mesh, style, false);
    sample_bytes buffer = make_buffer(mesh, &l);
    char *encoded = malloc(2 * buffer.size + 8);
    if (!encoded) abort();
    b64_ntop((unsigned char *)buffer.bytes, buffer.size, encoded, 2 * buffer.size + 8);
    if (style % 3 == 1) fputs("\xef\xbb\xbf", out);
    put_json(out, mesh, &l, encoded);
    free(encoded), free(buffer.bytes);
}

static void write_glb(FILE *out, const sample_mesh *mesh, layout l) {
    sample_bytes buffer = make_buffer(mesh, &l), json;
    FILE *text = begin(&json);
    put_json(text, mesh, &l, NULL);
    while (ftell(text) % 4) fputc(' ', text);
    fclose(text);
    fputs("glTF", out), put_integer(out, 2, 4), put_integer(out, 28 + json.size + buffer.size, 4);
    put_integer(out, json.size, 4), fputs("JSON", out), fwrite(json.bytes, 1, json.size, out);
    put_integer(out, buffer.size, 4), fwrite("BIN", 1, 4, out), fwrite(buffer.bytes, 1, buffer.size, out);
    free(json.bytes), free(buffer.bytes);
}

void sample_write_glb(FILE *out, const sample_mesh *mesh, uint64_t style) {
    write_glb(out, mesh, choose_layout(mesh, style, false));
}

void sample_write_meshopt(FILE *out, const sample_mesh *mesh, uint64_t style) {
    write_glb(out, mesh, choose_layout(mesh, style, true));
}

// Stores a part without compression, and lists it in the central directory.
static void put_part(FILE *out, FILE *directory, const char *name, const char *bytes, size_t size) {
    size_t offset = (size_t)ftell(out), checksum = crc32(0, (const Bytef *)bytes, (uInt)size);
    fputs("PK\3\4", out);
    fputs("PK\1\2", directory), put_integer(directory, 20, 2);
    for (FILE *header = out; header; header = header == out ? directory : NULL) {
        put_integer(header, 20, 6), put_integer(header, 0, 4), put_integer(header, checksum, 4);
        put_integer(header, size, 4), put_integer(header, size, 4), put_integer(header, strlen(name), 4);
    }
    fputs(name, out), fwrite(bytes, 1, size, out);
    put_integer(directory, 0, 6), put_integer(directory, 0, 4), put_integer(directory, offset, 4),
        fputs(name, directory);
}

sample_bytes sample_3mf_archive(const char *root, size_t root_size, const char *other) {
    static const char relationships[] =
        "<Relationships><Relationship Id=\"a\" Target=\"/3D/3dmodel.model\" "
        "Type=\"http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel\"/></Relationships>";
    sample_bytes archive, listing;
    FILE *out = begin(&archive), *directory = begin(&listing);
    put_part(out, directory, "_rels/.rels", relationships, strlen(relationships));
    put_part(out, directory, "3D/3dmodel.model", root, root_size);
    if (other) put_part(out, directory, "3D/other.model", other, strlen(other));
    fclose(directory);
    size_t offset = (size_t)ftell(out), count = other ? 3 : 2;
    fwrite(listing.bytes, 1, listing.size, out);
    fputs("PK\5\6", out), put_integer(out, 0, 4), put_integer(out, count, 2), put_integer(out, count, 2);
    put_integer(out, listing.size, 4), put_integer(out, offset, 6);
    fclose(out);
    free(listing.bytes);
    return archive;
}

void sample_write_3mf(FILE *out, const sample_mesh *mesh, uint64_t style) {
    const char *line_end = sample_random(&style, 2) ? "\r\n" : "";
    sample_bytes model;
    FILE *xml = begin(&model);
    fputs("<?xml version=\"1.0\"?><model><resources><object id=\"1\"><mesh><vertices>", xml);
    for (const d3 *p = mesh->positions.items; p < mesh->positions.items + mesh->positions.count; p++)
        fprintf(xml, "<vertex x=\"%.9g\" y=\"%.9g\" z=\"%.9g\"/>%s", p->x, p->y, p->z, line_end);
    fputs("</vertices><triangles>", xml);
    for (const uint32_t *v = mesh->corners.items; v < mesh->corners.items + mesh->corners.count; v += 3)
        fprintf(xml, "<triangle v1=\"%u\" v2=\"%u\" v3=\"%u\"/>%s", v[0], v[1], v[2], line_end);
    fputs("</triangles></mesh></object></resources><build><item objectid=\"1\"/></build></model>", xml);
    fclose(xml);
    sample_bytes archive = sample_3mf_archive(model.bytes, model.size, NULL);
    fwrite(archive.bytes, 1, archive.size, out);
    free(model.bytes), free(archive.bytes);
}

sample_bytes sample_animated_gltf(const char *sampler) {
    // clang-format off
    static const float numbers[] = {
        0, 0, 0,  1, 0, 0,  0, 1, 0,  1, 1, 0,              // 0: the square
        0, 0, 0,  0, 0, 0,  0, 0, 0,  4, 0, 0,              // 48: a morph of its last corner
        0, 0, 0, 0,  0, 0, 0, 0,  1, 0, 0, 0,  0, 0, 0, 1,  // 96: weights, and joints too
        0, 2, 1, NAN,  0, 0, 0,  0, 0, 8};                  // 160: times, and a lift
    // clang-format on
    char encoded[2 * sizeof numbers];
    b64_ntop((const unsigned char *)numbers, sizeof numbers, encoded, sizeof encoded);
    static const struct {
        int offset, count;
        const char *type;
    } accessors[] = {{0, 4, "VEC3"},     {48, 4, "VEC3"},    {96, 4, "VEC4"},   {160, 2, "SCALAR"}, {176, 2, "VEC3"},
                     {164, 2, "SCALAR"}, {168, 2, "SCALAR"}, {48, 6, "SCALAR"}, {128, 2, "VEC4"}};
    sample_bytes file;
    FILE *out = begin(&file);
    fprintf(out,
            "{'asset':{},'buffers':[{'uri':'data:;base64,%s','byteLength':200}],"
            "'bufferViews':[{'buffer':0,'byteLength':200}],'skins':[{'joints':[1,2]}],"
            "'cameras':[{'perspective':{'yfov':1}}],'nodes':[{'mesh':0,'skin':0},{'children':[2,3]},{},{'camera':0}],"
            "'meshes':[{'primitives':[{'mode':5,'attributes':{'POSITION':0,'JOINTS_0':2,'WEIGHTS_0':2},"
            "'targets':[{'POSITION':1}]}]}],'animations':[{'name':'lift','samplers':[%s,{'input':3,'output':3},"
            "{'input':3,'output':7,'interpolation':'CUBICSPLINE'},{'input':3,'output':8}],'channels':["
            "{'sampler':0,'target':{'node':2,'path':'translation'}},{'sampler':1,'target':{'node':0,'path':'weights'}},"
            "{'sampler':2,'target':{'extensions':{'KHR_animation_pointer':{'pointer':'/cameras/0/perspective/yfov'}}}},"
            "{'sampler':3,'target':{'node':3,'path':'rotation'}}]}],'accessors':",
            encoded, sampler ? sampler : "{'input':3,'output':4}");
    for (size_t i = 0; i < DP_COUNT_OF(accessors); i++)
        fprintf(out, "%c{'bufferView':0,'componentType':5126,'byteOffset':%d,'count':%d,'type':'%s'}", i ? ',' : '[',
                accessors[i].offset, accessors[i].count, accessors[i].type);
    fputs("]}", out);
    fclose(out);
    for (char *quote = file.bytes; (quote = strchr(quote, '\''));) *quote = '"';
    return file;
}
