// The XML of a 3MF part, parsed as it is unpacked.
#include "import/3mf.h"

#include <expat.h>
#include <stdio.h>

enum { BLOCK_BYTES = 1 << 16, MOST_PARTS = 10000 };
#define NO_ID UINT32_MAX

typedef struct material_group {
    uint32_t id, first, count;
} material_group;

typedef struct parser {
    dp_3mf *package;
    dp_import *import;
    XML_Parser xml;
    const char *path;
    uint32_t part;
    bool failed;
    DP_ARRAY(material_group) groups;

    // Of the current object:
    bool in_object, drawn;
    uint32_t group, material; // its triangles' defaults
    dp_draft draft;
} parser;

#define FAIL(format, ...)                                                                                              \
    dp_import_fail(p->import, "%s, line %lu: " format, p->path, (unsigned long)XML_GetCurrentLineNumber(p->xml),       \
                   __VA_ARGS__)

static const char *attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (!strcmp(*attributes, name)) return attributes[1];
    return NULL;
}

static dp_text text_of(const char *value) {
    return value ? (dp_text){value, value + strlen(value)} : (dp_text){0};
}

// NO_ID if it is absent or no index.
static uint32_t index_of(const char **attributes, const char *name) {
    dp_text text = text_of(attribute(attributes, name));
    int64_t value;
    bool valid = dp_text_skip_space(&text) && dp_text_integer(&text, &value) && !dp_text_skip_space(&text);
    return valid && value >= 0 && value < NO_ID ? (uint32_t)value : NO_ID;
}

static bool read_numbers(parser *p, const char **attributes, const char *name, double *values, size_t count) {
    dp_text text = text_of(attribute(attributes, name));
    for (size_t i = 0; i < count; i++)
        if (!dp_text_skip_space(&text) || !dp_text_number(&text, &values[i]))
            return FAIL("\"%s\" must be %zu number%s", name, count, count > 1 ? "s" : "");
    return true;
}

static bool refer_to_part(parser *p, const char *path, uint32_t *part) {
    dp_3mf *package = p->package;
    path += *path == '/';
    for (*part = 0; *part < package->parts.count; ++*part)
        if (!strcmp(package->parts.items[*part], path)) return true;
    if (!dp_scene_check_limit(p->import->scene, "model parts", *part + 1, MOST_PARTS, p->import->error)) return false;
    char *copy = strdup(path);
    if (copy && dp_array_push(&package->parts, copy)) return true;
    free(copy);
    return dp_fail_memory(p->import->error);
}

static bool read_relationship(parser *p, const char **attributes) {
    const char *type = attribute(attributes, "Type"), *target = attribute(attributes, "Target");
    uint32_t part;
    return !type || !target || strcmp(basename(type), "3dmodel") != 0 || refer_to_part(p, target, &part);
}

static bool read_model(parser *p, const char **attributes) {
    static const struct {
        const char *name;
        double meters;
    } units[] = {{"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
                 {"inch", 0.0254}, {"foot", 0.3048},     {"meter", 1}};
    for (size_t i = 0; p->part == 0 && i < DP_COUNT_OF(units); i++)
        if (dp_span_is(dp_span_of(attribute(attributes, "unit")), units[i].name))
            p->import->scene->meters_per_unit = units[i].meters;
    for (dp_text required = text_of(attribute(attributes, "requiredextensions")); dp_text_skip_space(&required);) {
        dp_span prefix = dp_text_word(&required);
        char declaration[64];
        snprintf(declaration, sizeof declaration, "xmlns:%.*s", (int)prefix.length, prefix.start);
        const char *extension = attribute(attributes, declaration);
        if (extension && !strstr(extension, "/production/") && !strstr(extension, "/material/"))
            return FAIL("it requires the 3MF extension %.200s, which is not supported", extension);
    }
    return true;
}

static bool read_material_group(parser *p, const char **attributes) {
    material_group group = {index_of(attributes, "id"), (uint32_t)p->import->scene->material_names.count + 1, 0};
    return dp_array_push(&p->groups, group) || dp_fail_memory(p->import->error);
}

static bool read_material(parser *p, const char **attributes) {
    if (p->groups.count) p->groups.items[p->groups.count - 1].count++;
    return dp_scene_push_material(p->import->scene, dp_span_of(attribute(attributes, "name")), p->import->error);
}

static bool read_object(parser *p, const char **attributes) {
    if (p->in_object) return FAIL("%s", "an object lies within another");
    const char *name = attribute(attributes, "name");
    char numbered[24];
    dp_3mf_object object = {.key = {p->part, index_of(attributes, "id")},
                            .first_component = p->package->components.count};
    snprintf(numbered, sizeof numbered, "object%u", object.key.id);
    object.name = strdup(name && *name ? name : numbered);
    p->in_object = true;
    p->drawn = !dp_span_is(dp_span_of(attribute(attributes, "type")), "other"); // slicers' modifier volumes
    p->group = index_of(attributes, "pid"), p->material = index_of(attributes, "pindex");
    if (object.name && dp_array_push(&p->package->objects, object)) return true;
    free(object.name);
    return dp_fail_memory(p->import->error);
}

static bool finish_object(parser *p) {
    dp_3mf_object *object = &p->package->objects.items[p->package->objects.count - 1];
    object->component_count = p->package->components.count - object->first_component;
    p->in_object = false;
    if (p->drawn && p->draft.corners.count) {
        if (!dp_import_add_mesh(p->import, &p->draft)) return false;
        object->mesh = (uint32_t)p->import->scene->meshes.count;
    }
    dp_draft_free(&p->draft);
    p->draft = (dp_draft){0};
    return true;
}

static bool read_vertex(parser *p, const char **attributes) {
    d3 point;
    return read_numbers(p, attributes, "x", &point.x, 1) && read_numbers(p, attributes, "y", &point.y, 1) &&
           read_numbers(p, attributes, "z", &point.z, 1) &&
           (dp_array_push(&p->draft.positions, point) || dp_fail_memory(p->import->error));
}

static uint32_t material_of(const parser *p, const char **attributes) {
    uint32_t id = index_of(attributes, "pid"), index = index_of(attributes, "p1");
    if (id == NO_ID) id = p->group;
    if (index == NO_ID) index = p->material;
    for (size_t i = p->groups.count; id != NO_ID && i--;)
        if (p->groups.items[i].id == id) return index < p->groups.items[i].count ? p->groups.items[i].first + index : 0;
    return 0;
}

static bool read_triangle(parser *p, const char **attributes) {
    uint32_t corners[3] = {index_of(attributes, "v1"), index_of(attributes, "v2"), index_of(attributes, "v3")};
    for (int k = 0; k < 3; k++)
        if (corners[k] >= p->draft.positions.count)
            return FAIL("vertex index v%d is missing or out of range: the object has %zu vertices", k + 1,
                        p->draft.positions.count);
    size_t triangle = dp_draft_triangle_count(&p->draft);
    uint32_t material = p->groups.count ? material_of(p, attributes) : 0;
    return (dp_draft_add_polygon(&p->draft, corners, 3) &&
            (!material || dp_index_array_label(&p->draft.materials, triangle, triangle + 1, material))) ||
           dp_fail_memory(p->import->error);
}

// Within an object it is a component, and outside a build item.
static bool read_use(parser *p, const char **attributes) {
    double m[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    if (attribute(attributes, "transform") && !read_numbers(p, attributes, "transform", m, 12)) return false;
    dp_3mf_use use = {{p->part, index_of(attributes, "objectid")},
                      {d3_load(m), d3_load(m + 3), d3_load(m + 6), d3_load(m + 9)}};
    for (; *attributes; attributes += 2) {
        const char *colon = strchr(*attributes, ':');
        if (colon && !strcmp(colon, ":path") && !refer_to_part(p, attributes[1], &use.object.part)) return false;
    }
    bool ok = p->in_object ? dp_array_push(&p->package->components, use)
                           : p->part > 0 || dp_array_push(&p->package->items, use);
    return ok || dp_fail_memory(p->import->error);
}

static void start_element(void *user, const char *name, const char **attributes) {
    static const struct {
        const char *name;
        bool (*read)(parser *p, const char **attributes);
    } elements[] = {{"triangle", read_triangle}, {"vertex", read_vertex}, {"component", read_use},
                    {"item", read_use},          {"object", read_object}, {"basematerials", read_material_group},
                    {"base", read_material},     {"model", read_model},   {"Relationship", read_relationship}};
    parser *p = user;
    for (size_t i = 0; !p->failed && i < DP_COUNT_OF(elements); i++) {
        if (strcmp(name, elements[i].name) != 0) continue;
        p->failed = !elements[i].read(p, attributes);
        return;
    }
}

static void end_element(void *user, const char *name) {
    parser *p = user;
    if (!p->failed && p->in_object && !strcmp(name, "object")) p->failed = !finish_object(p);
}

static bool feed(parser *p, unzFile archive) {
    dp_import *import = p->import;
    for (int size = 1; size > 0;) {
        void *block = XML_GetBuffer(p->xml, BLOCK_BYTES);
        if (!block) return dp_fail_memory(import->error);
        size = unzReadCurrentFile(archive, block, BLOCK_BYTES);
        if (size < 0 || (size == 0 && unzCloseCurrentFile(archive) != UNZ_OK))
            return dp_import_fail(import, "%s: its compressed data is damaged", p->path);
        bool well_formed = XML_ParseBuffer(p->xml, size, size == 0) == XML_STATUS_OK;
        if (p->failed) return false;
        if (XML_GetErrorCode(p->xml) == XML_ERROR_NO_MEMORY) return dp_fail_memory(import->error);
        if (!well_formed) return FAIL("%s", XML_ErrorString(XML_GetErrorCode(p->xml)));
        double done = (double)unzGetCurrentFileZStreamPos64(archive) / (double)import->file.size;
        if (!dp_draft_check_size(&p->draft, import->path, import->error) ||
            (size > 0 && !dp_report_progress(import->progress, "reading", fmin(done, 1), import->error)))
            return false;
    }
    return true;
}

// Parts mostly come in the order in which they are referred to, which saves a search from the start for each.
static bool locate(unzFile archive, const char *path) {
    enum { IGNORE_CASE = 2 };
    char next[256] = "";
    if (unzGoToNextFile(archive) == UNZ_OK)
        unzGetCurrentFileInfo64(archive, NULL, next, sizeof next - 1, NULL, 0, NULL, 0);
    return (*next && !strcmp(next, path)) ||
           (unzGoToFirstFile(archive) == UNZ_OK && unzLocateFile(archive, path, IGNORE_CASE) == UNZ_OK);
}

bool dp_3mf_parse(dp_3mf *package, unzFile archive, int part) {
    parser p = {.package = package, .import = package->import, .part = (uint32_t)part};
    p.path = part == DP_3MF_RELATIONSHIPS ? "_rels/.rels" : package->parts.items[part];
    if (!locate(archive, p.path) || unzOpenCurrentFile(archive) != UNZ_OK)
        return dp_import_fail(p.import, "the archive's part \"%.200s\" is missing or damaged", p.path);
    p.xml = XML_ParserCreate(NULL);
    if (!p.xml) return dp_fail_memory(p.import->error);
    XML_SetUserData(p.xml, &p);
    XML_SetElementHandler(p.xml, start_element, end_element);
    bool ok = feed(&p, archive);
    XML_ParserFree(p.xml);
    dp_draft_free(&p.draft);
    dp_array_free(&p.groups);
    return ok;
}
