// For python_cost.py: the views that it draws through Python, drawn here as a C program would.
#include <drypoint/drypoint.h>

#include <stdlib.h>
#include <time.h>

typedef struct viewer {
    dp_scene *scene;
    dp_model *model;
    dp_framer *framer;
    dp_options options;
    dp_drawing drawing;
} viewer;

viewer *open_viewer(const char *path, int threads);
double time_view(viewer *v, double azimuth, double elevation);

// It lasts as long as the process. NULL on failure.
viewer *open_viewer(const char *path, int threads) {
    dp_scene *scene = dp_scene_create(NULL);
    viewer *v = scene && dp_scene_load(scene, path, NULL, NULL) ? calloc(1, sizeof *v) : NULL;
    if (!v) return NULL;
    *v = (viewer){scene, dp_model_create(scene, NULL, NULL), dp_framer_create(scene, NULL), dp_options_default(), {0}};
    v->options.threads = threads, v->options.backend = DP_BACKEND_CPU;
    return v;
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Seconds from two angles to strokes; negative on failure.
double time_view(viewer *v, double azimuth, double elevation) {
    double start = seconds();
    v->options.view[0] = azimuth, v->options.view[1] = elevation;
    dp_camera camera;
    bool drawn = dp_framer_find(v->framer, &v->options, &camera, NULL) &&
                 dp_draw(v->model, &v->options, &camera, &v->drawing, NULL);
    return drawn ? seconds() - start : -1;
}
