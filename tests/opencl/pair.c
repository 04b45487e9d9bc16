#include "pair.h"

#include "geometry/prepared.h"
#include "unit.h"

#include <stdio.h>
#include <unistd.h>

pair pair_of(dp_scene *scene) {
    setenv("DRYPOINT_OPENCL", MOCK_LIBRARY, true);
    mock = (mock_driver){0};
    return (pair){
        .scene = scene, .processor = dp_model_create(scene, NULL, NULL), .device = dp_model_create(scene, NULL, NULL)};
}

void free_pair(pair *p) {
    dp_drawing_free(&p->expected), dp_drawing_free(&p->drawn);
    dp_model_destroy(p->processor), dp_model_destroy(p->device);
    dp_scene_destroy(p->scene);
    assert_int_equal(mock.objects, 0);
}

static float gray_at(d3 point) {
    return (float)(0.5 + 0.5 * tanh(6 * sin(5 * point.x + 3 * point.y)));
}

dp_scene *still_life(int cells) {
    shape ball = lumpy_ball(cells), block = box((d3){0.7, 0.5, 2.6});
    ball.triangle_count -= 6;
    ball.colors = calloc(ball.vertex_count, 3 * sizeof(float)),
    ball.materials = calloc(ball.triangle_count, sizeof(uint32_t));
    size_t count = ball.vertex_count + block.vertex_count;
    double *scalars = calloc(count, sizeof *scalars);
    require(ball.colors && ball.materials && scalars, "out of memory");
    for (size_t v = 0; v < ball.vertex_count; v++) {
        v3_store(ball.colors + 3 * v, v3_scale((v3){1, 1, 1}, gray_at(vertex_of(&ball, v))));
        scalars[v] = tanh(9 * vertex_of(&ball, v).y - 2);
    }
    for (size_t t = 0; t < ball.triangle_count; t++)
        ball.materials[t] = vertex_of(&ball, ball.triangles[3 * t]).y > 0.5;
    dp_scene *scene = scene_of(ball);
    add_shape(scene, "box", block);
    assert_true(dp_scene_set_scalars(scene, "height", scalars, count, NULL));
    free(scalars);
    return scene;
}

// Returns how many vertices the file then has.
static size_t write_ball(FILE *file, int cells, double x, double bend, size_t before) {
    shape ball = lumpy_ball(cells);
    fprintf(file, "o ball%d\n", cells);
    for (size_t v = 0; v < ball.vertex_count; v++) {
        d3 p = vertex_of(&ball, v);
        fprintf(file, "v %f %f %f %f %f %f\n", x + p.x, p.y + bend * p.x * p.z, p.z * (1 + bend * p.y), gray_at(p),
                gray_at(p), gray_at(p));
    }
    for (const uint32_t *t = ball.triangles; t < ball.triangles + 3 * ball.triangle_count; t += 3)
        fprintf(file, "f %zu %zu %zu\n", before + t[0] + 1, before + t[1] + 1, before + t[2] + 1);
    free(ball.positions), free(ball.triangles);
    return before + ball.vertex_count;
}

enum { POSES = 4 };
static char folder[] = "/tmp/drypoint-poses-XXXXXX";

static const char *pose_path(int pose) {
    static char path[64];
    snprintf(path, sizeof path, pose < 0 ? "%s/%%d.obj" : "%s/%d.obj", folder, pose);
    return path;
}

static void remove_poses(void) {
    for (int pose = 0; pose < POSES; pose++) unlink(pose_path(pose));
    rmdir(folder);
}

dp_scene *wobbling_pair(void) {
    if (access(folder, F_OK) != 0) {
        require(mkdtemp(folder) && atexit(remove_poses) == 0, "cannot make a folder");
        for (int pose = 0; pose < POSES; pose++) {
            FILE *file = fopen(pose_path(pose), "w");
            require(file, "cannot write a pose");
            write_ball(file, 13, 2.4, -0.2 * pose, write_ball(file, 20, 0, 0.15 * pose, 0));
            fclose(file);
        }
    }
    dp_error error;
    dp_scene *scene = dp_scene_create(&error);
    require(scene && dp_scene_load(scene, pose_path(-1), NULL, &error), "%s", error.message);
    return scene;
}

static bool draw_on(pair *p, dp_model *model, const char *before, const char *settings, const char *after,
                    dp_drawing *drawing) {
    char text[1024];
    snprintf(text, sizeof text, "size=480x360 fps=1 %s %s %s", before, settings, after);
    dp_options options = options_from(text);
    dp_camera camera;
    bool drawn = dp_scene_camera(p->scene, &options, &camera, &p->error) &&
                 dp_draw(model, &options, &camera, drawing, &p->error);
    dp_options_free(&options);
    return drawn;
}

bool try_drawing(pair *p, const char *settings) {
    return draw_on(p, p->device, "backend=opencl", settings, "", &p->drawn);
}

void assert_same(pair *p, const char *settings, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, settings);
    vsnprintf(text, sizeof text, settings, arguments); // NOLINT(clang-analyzer-valist.Uninitialized): it is started
    va_end(arguments);
    require(draw_on(p, p->processor, "", text, "backend=cpu", &p->expected) && try_drawing(p, text), "%s: %s", text,
            p->error.message);
    if (!strstr(text, "backend=")) assert_string_equal(p->drawn.report.backend, "opencl");
    require(p->expected.stroke_count > 0, "%s: nothing is drawn", text);
    require(p->drawn.report.segments == p->expected.report.segments, "%s: %zu segments, not %zu", text,
            p->drawn.report.segments, p->expected.report.segments);
    require(same_drawing(&p->drawn, &p->expected), "%s: the drawings differ", text);
}
