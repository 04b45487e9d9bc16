#include "frame.h"

#include <math.h>

static const double DRAFT_UNDERLAY_MS = 6;
enum { LEAST_UNDERLAY_PIXELS = 30000 };
// With more triangles, smoothing anew would take longer than a frame, and waits until the hand is at rest.
enum { QUICKLY_SMOOTHED = 150000 };

static double now_ms(void) {
    return (double)g_get_monotonic_time() / 1000;
}

// All that decides a camera or a shot, which take a pass over the model to frame.
static char *framing_text(const dp_document *document, bool film) {
    static const char *const GROUPS[] = {"Camera", "Pose", "Animation", "True scale", NULL};
    GString *text = g_string_new(film ? "film" : "still");
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++) {
        if (option->type != DP_OPTION_PAGE && !g_strv_contains(GROUPS, option->group)) continue;
        g_autofree char *value = dp_options_get(&document->options, option->name, 0);
        g_string_append_printf(text, "\n%s", value ? value : "");
    }
    for (const dp_camera_key *key = document->keyframes; key < document->keyframes + document->keyframe_count; key++) {
        g_autofree char *bytes = g_base64_encode((const guchar *)key, sizeof *key);
        g_string_append(text, bytes);
    }
    return g_string_free(text, FALSE);
}

static bool frame_anew(studio *in, const dp_document *document, bool film, dp_error *error) {
    if (!film) return dp_scene_camera(in->scene, &document->options, &in->camera, error);
    dp_shot_destroy(in->shot), dp_document_destroy(in->shot_document);
    const dp_document *kept = in->shot_document = copy_document(document);
    in->shot = dp_shot_create(in->scene, &kept->options, kept->keyframes, kept->keyframe_count, error);
    return in->shot != NULL;
}

static bool find_camera(studio *in, const dp_document *document, frame *made, dp_error *error) {
    bool film = made->order.film_frame != NO_FILM_FRAME;
    g_autofree char *framing = framing_text(document, film);
    if (g_strcmp0(framing, in->framed) != 0) {
        g_clear_pointer(&in->framed, g_free);
        if (!frame_anew(in, document, film, error)) return false;
        in->framed = g_steal_pointer(&framing);
    }
    made->camera = in->camera, made->time = document->options.time;
    return !film || dp_shot_frame(in->shot, (size_t)made->order.film_frame, &made->time, &made->camera, error);
}

// With the camera given, nothing has to be framed.
static size_t count_film_frames(const studio *in, const dp_document *document, const dp_camera *camera) {
    g_autoptr(dp_document) film = copy_document(document);
    dp_options_set_camera(&film->options, camera);
    film->options.time = DP_AUTO;
    dp_shot *shot = dp_shot_create(in->scene, &film->options, film->keyframes, film->keyframe_count, NULL);
    size_t count = shot ? dp_shot_frames(shot) : 0;
    dp_shot_destroy(shot);
    return count;
}

static bool paint_underlay(studio *in, const dp_options *options, const frame *made, dp_image *image, dp_error *error) {
    double page = (double)options->width * options->height, scale = fmin(made->order.shown.zoom, 1), start = now_ms();
    if (made->order.draft)
        scale = fmin(scale, sqrt(fmax(DRAFT_UNDERLAY_MS / fmax(in->underlay_ms, 1e-5), LEAST_UNDERLAY_PIXELS) / page));
    image->width = (int)fmax(round(options->width * scale), 1);
    image->height = (int)fmax(round(options->height * scale), 1);
    size_t pixels = (size_t)image->width * (size_t)image->height;
    image->pixels = g_try_new(uint32_t, pixels);
    bool painted = dp_model_underlay(in->model, options, &made->camera, image, error);
    in->underlay_ms += ((now_ms() - start) / (double)pixels - in->underlay_ms) / (in->underlay_ms > 0 ? 4 : 1);
    return painted;
}

static bool paint(studio *in, const dp_options *options, frame *made, dp_error *error) {
    const window_on_page *shown = &made->order.shown;
    size_t stride = sizeof(uint32_t) * (size_t)shown->width, size = stride * (size_t)shown->height;
    dp_image underlay = {0}, image = {g_malloc(size), shown->width, shown->height};
    g_autoptr(GBytes) bytes = g_bytes_new_take(image.pixels, size);
    bool shaded = options->underlay != DP_UNDERLAY_NONE;
    dp_painting painting = {shown->zoom, shown->x, shown->y, shaded ? &underlay : NULL, options->threads};
    bool painted = (!shaded || paint_underlay(in, options, made, &underlay, error)) &&
                   dp_drawing_paint(&in->drawing, &painting, &image, error);
    g_free(underlay.pixels);
    if (painted) made->texture = gdk_memory_texture_new(image.width, image.height, GDK_MEMORY_DEFAULT, bytes, stride);
    return painted;
}

// A contour slides away from its anchors as the model turns, so an annotation is where its strokes are, if it has any.
static bool locate_ink(const dp_drawing *drawing, mark *of) {
    for (size_t i = 0; i < drawing->stroke_count; i++) {
        const dp_stroke *stroke = drawing->strokes + i;
        for (size_t k = 0; stroke->annotation == of->id && k <= stroke->count; k++) {
            dp_spot spot = {.visible = k < stroke->count};
            if (spot.visible) spot.x = stroke->xy[2 * k], spot.y = stroke->xy[2 * k + 1];
            g_array_append_val(of->spots, spot);
        }
    }
    return of->spots->len > 0;
}

static void locate(const studio *in, const dp_options *options, frame *made) {
    const dp_annotation *each;
    for (size_t i = 0; (each = dp_annotations_at(options->annotations, i)); i++) {
        if (each->lost || (made->order.draft && each->id != made->order.located)) continue;
        mark added = {each->id, g_array_new(FALSE, FALSE, sizeof(dp_spot))};
        for (size_t k = 0, count = locate_ink(&in->drawing, &added) ? 0 : each->anchor_count; k < count; k++) {
            dp_spot spot = dp_model_locate_anchor(in->model, options, &made->camera, each->anchors + k);
            g_array_append_val(added.spots, spot);
        }
        g_array_append_val(made->marks, added);
    }
    for (size_t i = 0; i < options->light_count; i++) {
        dp_spot spot = dp_model_locate(in->model, options, &made->camera, options->lights[i].region_center);
        g_array_append_val(made->lights, spot);
    }
}

static GdkRGBA color_of(const uint8_t *rgb) {
    return (GdkRGBA){(float)rgb[0] / 255, (float)rgb[1] / 255, (float)rgb[2] / 255, 1};
}

static void note_colors(const dp_drawing *drawing, frame *made) {
    const dp_stroke *top = NULL;
    for (size_t i = 0; i < drawing->stroke_count; i++)
        if (!drawing->strokes[i].annotation && (!top || drawing->strokes[i].type < top->type))
            top = drawing->strokes + i;
    made->paper = color_of(drawing->ground), made->ink = color_of(top ? top->color : (uint8_t[3]){0});
}

static bool draw(studio *in, dp_options *options, frame *made, dp_error *error) {
    double start = now_ms();
    options->time = made->time;
    dp_options bare = *options;
    bare.underlay = DP_UNDERLAY_NONE;
    if (options->underlay != DP_UNDERLAY_NONE) bare.backend = DP_BACKEND_CPU;
    bare.lines = dp_options_lines(options);
    // A still is drawn as the first frame of a stream, from which the next movement follows on.
    if (!made->order.draft) dp_stream_restart(in->stream);
    if (!dp_stream_draw(in->stream, &bare, &made->camera, &in->drawing, error)) return false;
    made->find_ms = now_ms() - start, made->strokes = in->drawing.stroke_count;
    if (!paint(in, options, made, error)) return false;
    locate(in, options, made), note_colors(&in->drawing, made);
    made->paint_ms = now_ms() - start - made->find_ms;
    return true;
}

static bool make_frame(job *work, studio *in) {
    frame_job *own = (frame_job *)work;
    frame *made = own->frame;
    dp_options *options = &work->document->options;
    if (!studio_follow(in, work->document, &work->error)) return false;
    own->info = g_atomic_rc_box_acquire(in->info);
    if (!find_camera(in, work->document, made, &work->error)) return false;
    dp_model_hold_smoothing(in->model,
                            made->order.draft && options->smooth == DP_AUTO && in->info->triangles > QUICKLY_SMOOTHED);
    bool drawn = draw(in, options, made, &work->error);
    dp_model_hold_smoothing(in->model, false);
    if (drawn && !made->order.draft) made->film_frames = count_film_frames(in, work->document, &made->camera);
    return drawn;
}

static void clear_mark(gpointer item) {
    g_array_unref(((mark *)item)->spots);
}

job *frame_job_new(dp_document *document, order wanted, void (*done)(job *finished)) {
    frame *made = g_new(frame, 1);
    *made = (frame){.order = wanted,
                    .page_width = document->options.width,
                    .page_height = document->options.height,
                    .marks = g_array_new(FALSE, FALSE, sizeof(mark)),
                    .lights = g_array_new(FALSE, FALSE, sizeof(dp_spot))};
    g_array_set_clear_func(made->marks, clear_mark);
    frame_job work = {{.run = make_frame, .done = done, .document = document, .title = "Drawing", .yields = true},
                      .frame = made};
    return g_memdup2(&work, sizeof work);
}

void frame_free(frame *freed) {
    if (!freed) return;
    g_clear_object(&freed->texture);
    g_array_unref(freed->marks), g_array_unref(freed->lights);
    g_free(freed);
}
