// Draws a model through the C API: draw MODEL OUT
#include <drypoint/drypoint.h>

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: draw MODEL OUT\n", stderr);
        return 2;
    }
    dp_options options = dp_options_default();
    options.detail = 0.6;

    dp_error error;
    dp_camera camera;
    dp_drawing drawing = {0};
    dp_scene *scene = dp_scene_create(&error);
    bool loaded = scene && dp_scene_load(scene, argv[1], NULL, &error);
    dp_model *model = loaded ? dp_model_create(scene, NULL, &error) : NULL;
    bool drawn = model && dp_options_set(&options, "view", "20,15", &error) &&
                 dp_scene_camera(scene, &options, &camera, &error) &&
                 dp_draw(model, &options, &camera, &drawing, &error) && dp_drawing_save(&drawing, argv[2], &error);
    if (drawn)
        printf("%zu strokes\n", drawing.stroke_count);
    else
        fprintf(stderr, "%s\n", error.message);

    dp_drawing_free(&drawing);
    dp_model_destroy(model);
    dp_scene_destroy(scene);
    dp_options_free(&options);
    return drawn ? 0 : 1;
}
