// Annotates the seashell as an artist would in an editor, and saves the document. examples/seashell.drypoint is made by
//
//     build/examples/annotate build/seashell.ply examples/seashell.drypoint
#include <drypoint/drypoint.h>

#include <stdio.h>

// Pixels and pressure, on a page of 1200 x 900.
#define POINTS(...)                                                                                                    \
    .points = (const dp_page_point[]){__VA_ARGS__},                                                                    \
    .count = sizeof((const dp_page_point[]){__VA_ARGS__}) / sizeof(dp_page_point)

static const dp_trace TRACES[] = {
    {DP_ANNOTATION_DETAIL, POINTS({600, 290, 1}, {690, 300, 1}), .name = "quiet shoulder", .amount = -1, .radius = 34},
    {DP_ANNOTATION_SMOOTH, POINTS({385, 470, 1}, {420, 480, 1}), .name = "softer ribs", .amount = 0.3, .radius = 45},
    {DP_ANNOTATION_RESTYLE,
     POINTS({822, 293, 0.6}, {850, 283, 1}, {890, 276, 1.1}, {940, 285, 1}, {985, 303, 0.8}, {1015, 325, 0.6}),
     .name = "mouth, upper edge", .pen = "{\"color\": \"#b3261e\", \"width\": 5, \"taper\": 30}"},
    {DP_ANNOTATION_RESTYLE, POINTS({778, 452, 0.6}, {815, 490, 1.2}, {860, 511, 1.3}, {905, 513, 1}),
     .name = "mouth, lower edge",
     .pen =
         "{\"color\": \"#b3261e\", \"width\": 8, \"taper\": 30, \"texture\": [{\"bristles\": 1}, {\"bristles\": 0.45}],"
         "\"blend\": {\"arc\": [[0.3, 0], [1, 1]]}}"},
    {DP_ANNOTATION_EMPHASIZE,
     POINTS({503, 232, 1}, {520, 272, 1}, {545, 303, 1}, {600, 319, 1}, {660, 331, 0.8}, {720, 350, 0.6},
            {758, 376, 0.5}),
     .name = "keel", .amount = 2.6},
    {DP_ANNOTATION_EMPHASIZE,
     POINTS({432, 392, 1}, {445, 436, 1}, {475, 474, 1}, {520, 502, 1}, {600, 526, 0.8}, {700, 543, 0.6}),
     .name = "lower keel", .amount = 2.6},
    {DP_ANNOTATION_ERASE, POINTS({578, 553, 1}, {612, 557, 1}), .name = "stray tick", .radius = 8},
    {DP_ANNOTATION_LINE, POINTS({528, 400, 1}, {580, 418, 1}, {635, 432, 1}, {690, 443, 1}, {742, 452, 1}),
     .name = "colour band", .family = DP_LINE_MATERIAL,
     .pen = "{\"color\": \"#1d5fa8\", \"width\": 3, \"texture\": {\"dashes\": [14, 7, 0.5, 7]}}"},
};

static bool annotate(dp_document *document, dp_scene *scene, dp_error *error) {
    dp_model *model = dp_model_create(scene, NULL, error);
    dp_camera camera;
    bool ok = model && dp_scene_camera(scene, &document->options, &camera, error);
    for (size_t i = 0; ok && i < sizeof TRACES / sizeof *TRACES; i++)
        ok = dp_annotations_trace(document->annotations, model, &document->options, &camera, &TRACES[i], error);
    dp_model_destroy(model);
    return ok;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: annotate SEASHELL.ply OUT.drypoint\n", stderr);
        return 2;
    }
    dp_error error;
    dp_document *document = dp_document_create(&error);
    bool ok = document && dp_document_add_model(document, argv[1], &error) &&
              dp_options_set(&document->options, "size", "1200x900", &error);
    dp_scene *scene = ok ? dp_document_scene(document, NULL, &error) : NULL;
    ok = scene && annotate(document, scene, &error) && dp_document_save(document, argv[2], &error);
    if (!ok) fprintf(stderr, "%s\n", error.message);
    dp_scene_destroy(scene);
    dp_document_destroy(document);
    return !ok;
}
