#include "samples.h"

#include "stage.h"

#include <math.h>

enum { AROUND = 64, ACROSS = 24, VERTICES = AROUND * ACROSS };
enum { SHARPNESS = 2 }; // pixels for each of the screen's, as on a dense one

typedef struct sample_job {
    job job;
    GPtrArray *pictures, *textures;
} sample_job;

static bool add_torus(dp_scene *scene, dp_error *error) {
    g_autofree double *positions = g_new(double, 3 * VERTICES);
    g_autofree uint32_t *triangles = g_new(uint32_t, 6 * VERTICES);
    for (uint32_t i = 0; i < VERTICES; i++) {
        uint32_t ring = i / ACROSS, next = ring * ACROSS + (i + 1) % ACROSS;
        uint32_t across = (i + ACROSS) % VERTICES, opposite = (next + ACROSS) % VERTICES;
        double u = 2 * G_PI * ring / AROUND, v = 2 * G_PI * (i % ACROSS) / ACROSS, radius = 1 + 0.42 * cos(v);
        memcpy(positions + 3 * i, (double[]){radius * cos(u), 0.42 * sin(v), radius * sin(u)}, sizeof(double[3]));
        memcpy(triangles + 6 * i, (uint32_t[]){i, next, opposite, i, opposite, across}, sizeof(uint32_t[6]));
    }
    return dp_scene_add_mesh(
        scene, &(dp_mesh_arrays){"sample", positions, VERTICES, triangles, .triangle_count = 2 * VERTICES}, error);
}

static bool draw_samples(job *work, studio *in) {
    dp_error *error = &work->error;
    dp_options *options = &work->document->options;
    options->width = 3 * SAMPLE_WIDTH, options->height = 3 * SAMPLE_HEIGHT, options->whole_page = 1400;
    options->lines = DP_LINE_BIT(DP_LINE_CONTOUR), options->threads = 1, options->backend = DP_BACKEND_CPU;
    dp_camera camera = {.eye = {0, 3, 4}, .up = {0.2, 1, 0}, .ortho_height = 2.55};
    in->scene = dp_scene_create(error);
    bool ok = in->scene && add_torus(in->scene, error) && studio_follow(in, work->document, error);
    for (size_t i = 0; ok && dp_style_preset(i); i++) {
        dp_image image = {NULL, SHARPNESS * SAMPLE_WIDTH, SHARPNESS * SAMPLE_HEIGHT};
        size_t stride = sizeof(uint32_t) * image.width;
        image.pixels = g_malloc(stride * image.height);
        g_autoptr(GBytes) bytes = g_bytes_new_take(image.pixels, stride * image.height);
        ok = dp_options_set(options, "style", dp_style_preset(i), error) &&
             dp_draw(in->model, options, &camera, &in->drawing, error) &&
             dp_drawing_paint(&in->drawing, &(dp_painting){.zoom = SHARPNESS / 3.0, .threads = 1}, &image, error);
        if (ok)
            g_ptr_array_add(((sample_job *)work)->textures,
                            gdk_memory_texture_new(image.width, image.height, GDK_MEMORY_DEFAULT, bytes, stride));
    }
    return ok;
}

static void show_samples(job *work) {
    sample_job *own = (sample_job *)work;
    for (guint i = 0; i < own->textures->len; i++)
        gtk_picture_set_paintable(own->pictures->pdata[i], own->textures->pdata[i]);
    g_ptr_array_unref(own->textures), g_ptr_array_unref(own->pictures);
    stage_close(work->stage);
}

void samples_draw(GPtrArray *pictures) {
    sample_job work = {{.run = draw_samples, .done = show_samples, .document = dp_document_create(NULL)},
                       g_ptr_array_ref(pictures),
                       g_ptr_array_new_with_free_func(g_object_unref)};
    stage_submit(stage_create(), g_memdup2(&work, sizeof work));
}
