// drypoint info
#include "cli.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

// Adds an item, taking it over. If either is NULL or memory runs out, frees both and gives NULL.
static json_t *append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0) return list;
    json_decref(list);
    return NULL;
}

static json_t *pack_point(const double *xyz) {
    return json_pack("[fff]", xyz[0], xyz[1], xyz[2]);
}

// The names of the file and the assemblies that hold it, outermost first.
static json_t *pack_within(const dp_object_info *object) {
    return object->parent ? append(pack_within(object->parent), json_string(object->parent->name)) : json_array();
}

static json_t *pack_objects(const dp_scene_info *info) {
    json_t *objects = json_array();
    for (const dp_object_info *object = info->objects; object < info->objects + info->object_count; object++)
        if (object->triangles > 0)
            objects =
                append(objects, json_pack("{sssIsIsbso}", "name", object->name, "triangles",
                                          (json_int_t)object->triangles, "instances", (json_int_t)object->instances,
                                          "hidden", object->hidden, "within", pack_within(object)));
    return objects;
}

static json_t *pack_names(const char *const *names, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) list = append(list, json_string(names[i]));
    return list;
}

static json_t *pack_survey(const dp_survey *survey) {
#define COUNT(field) #field, (json_int_t)survey->field
    return json_pack("{sIsIsIsIsIsIsIsIsb}", COUNT(parts), COUNT(borders), COUNT(border_edges), COUNT(flipped_parts),
                     COUNT(flipped_triangles), COUNT(degenerate_triangles), COUNT(repeated_triangles),
                     COUNT(junction_sides), "one_sided", survey->one_sided);
}

static status print_json(const dp_scene_info *info, const dp_survey *survey) {
    json_t *clips = json_array();
    for (size_t i = 0; i < info->clip_count; i++)
        clips = append(clips, json_pack("{sssf}", "name", info->clips[i].name, "seconds", info->clips[i].seconds));
    json_t *root = json_pack(
        "{sIs[oo]sososososososo}", "triangles", (json_int_t)info->triangles, "bounds", pack_point(info->bounds[0]),
        pack_point(info->bounds[1]), "up", pack_point(info->up), "meters_per_unit",
        info->meters_per_unit > 0 ? json_real(info->meters_per_unit) : json_null(), "objects", pack_objects(info),
        "materials", pack_names(info->materials, info->material_count), "cameras",
        pack_names(info->cameras, info->camera_count), "clips", clips, "survey", pack_survey(survey));
    if (!root) return complain(STATUS_FAILED, "out of memory");
    json_dumpf(root, stdout, 0);
    putchar('\n');
    json_decref(root);
    return STATUS_OK;
}

// A count and its noun, for "%zu %s%s".
#define COUNTED(count, noun) (size_t)(count), noun, (count) == 1 ? "" : "s"

static void print_survey(const dp_survey *survey) {
    printf("surface    %zu %s%s%s\n", COUNTED(survey->parts, "part"), survey->borders ? "" : ", no open borders");
    if (survey->borders)
        printf("odd        %zu %s%s of %zu %s%s in all\n", COUNTED(survey->borders, "open border"),
               COUNTED(survey->border_edges, "edge"));
    if (survey->flipped_parts)
        printf("odd        %zu %s%s in %zu %s%s\n", COUNTED(survey->flipped_triangles, "flipped triangle"),
               COUNTED(survey->flipped_parts, "part"));
    if (survey->degenerate_triangles)
        printf("odd        %zu %s%s\n", COUNTED(survey->degenerate_triangles, "degenerate triangle"));
    if (survey->repeated_triangles)
        printf("odd        %zu %s%s\n", COUNTED(survey->repeated_triangles, "repeated triangle"));
    if (survey->junction_sides)
        printf("odd        %zu %s%s on edges of three or more faces\n",
               COUNTED(survey->junction_sides, "triangle side"));
    if (survey->one_sided) puts("odd        a part has only one side, and cannot be oriented");
}

static void print_path(const dp_object_info *object) {
    if (object->parent && object->parent->parent) print_path(object->parent), fputs(" > ", stdout);
    fputs(object->name, stdout);
}

static void print_objects(const dp_scene_info *info) {
    enum { MOST_LISTED = 100 };
    size_t count = 0;
    for (const dp_object_info *object = info->objects; object < info->objects + info->object_count; object++) {
        if (!object->triangles || ++count > MOST_LISTED) continue;
        fputs("object     ", stdout);
        print_path(object);
        printf(" (%zu %s%s", COUNTED(object->triangles, "triangle"));
        if (object->instances > 1) printf(" in %zu instances", object->instances);
        puts(object->hidden ? ", hidden)" : ")");
    }
    if (count > MOST_LISTED) printf("           and %zu more, which --json lists\n", count - MOST_LISTED);
}

static status print_text(const dp_scene_info *info, const dp_survey *survey) {
    const double *low = info->bounds[0], *high = info->bounds[1];
    printf("triangles  %" PRIu64 "\n", info->triangles);
    printf("bounds     %.9g,%.9g,%.9g to %.9g,%.9g,%.9g\n", low[0], low[1], low[2], high[0], high[1], high[2]);
    printf("size       %g x %g x %g\n", high[0] - low[0], high[1] - low[1], high[2] - low[2]);
    if (info->meters_per_unit > 0) printf("unit       %g mm\n", 1000 * info->meters_per_unit);
    printf("up         %g,%g,%g\n", info->up[0], info->up[1], info->up[2]);
    print_survey(survey);
    print_objects(info);
    for (size_t i = 0; i < info->material_count; i++) printf("material   %s\n", info->materials[i]);
    for (size_t i = 0; i < info->camera_count; i++) printf("camera     %s\n", info->cameras[i]);
    for (size_t i = 0; i < info->clip_count; i++)
        printf("clip       %s (%g s)\n", info->clips[i].name, info->clips[i].seconds);
    return STATUS_OK;
}

static status print_scene(const request *call, const dp_scene *scene) {
    dp_scene_info info;
    dp_survey survey;
    dp_error error;
    if (!dp_scene_survey(scene, terminal_progress(), &survey, &error) ||
        !dp_scene_describe_posed(scene, &call->options, &info, &error))
        return report_drawing_error(call, &error);
    clear_progress();
    status result = (call->json ? print_json : print_text)(&info, &survey);
    dp_scene_info_free(&info);
    return result;
}

status run_info(const request *call) {
    dp_scene *scene;
    status result = load_scene(call, &scene);
    if (result == STATUS_OK) result = print_scene(call, scene);
    dp_scene_destroy(scene);
    return result;
}
