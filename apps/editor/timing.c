#include "timing.h"

#include "live.h"
#include "nib.h"
#include "settings.h"
#include "steer.h"
#include "window.h"

#include <stdio.h>

enum { SLIDER_STEPS = 12 };
typedef enum measure { FIND, PAINT, FRAME, TOOLKIT, ORBIT, DETAIL, SMOOTH, MEASURES } measure;
static const char *const NAMES[MEASURES] = {"find_ms",  "paint_ms",  "frame_ms", "toolkit_ms",
                                            "orbit_ms", "detail_ms", "smooth_ms"};

// Each step is taken once the last is on the screen, so that no time hides behind another.
static struct {
    int frames, step;
    gint64 stepped, painting;
    GArray *times[MEASURES];
    bool finished;
} timing;

static void note_time(measure which, double ms) {
    g_array_append_val(timing.times[which], ms);
}

static double ms_since(gint64 then) {
    return (double)(g_get_monotonic_time() - then) / 1000;
}

static int compare_times(gconstpointer a, gconstpointer b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_times(void) {
    const window_on_page *shown = &live_frame()->order.shown;
    g_autoptr(json_t) report = json_pack(
        "{s:I, s:s, s:[ii]}", "triangles", (json_int_t)live_scene()->triangles, "renderer",
        G_OBJECT_TYPE_NAME(gtk_native_get_renderer(GTK_NATIVE(window_get()))), "pixels", shown->width, shown->height);
    for (measure which = 0; which < MEASURES; which++) {
        g_array_sort(timing.times[which], compare_times);
        json_object_set_new(report, NAMES[which],
                            json_real(g_array_index(timing.times[which], double, timing.times[which]->len / 2)));
    }
    json_dumpf(report, stdout, JSON_REAL_PRECISION(4));
    putchar('\n');
    timing.finished = true;
}

static measure measure_of(int step) {
    return step < timing.frames                      ? ORBIT
           : step < timing.frames + SLIDER_STEPS     ? DETAIL
           : step < timing.frames + 2 * SLIDER_STEPS ? SMOOTH
                                                     : MEASURES;
}

static void take_step(void) {
    measure which = measure_of(timing.step);
    int place = (timing.step - timing.frames) % SLIDER_STEPS;
    char value[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(value, sizeof value, "%g", which == DETAIL ? 0.39 + 0.02 * place : 0.002 + 0.0002 * place);
    timing.stepped = g_get_monotonic_time();
    if (which == MEASURES)
        print_times(), window_quit();
    else if (which == ORBIT)
        steer_orbit(360.0 / timing.frames, 0);
    else
        settings_set(which == DETAIL ? "detail" : "smooth", value, CHANGE_GRADUAL);
}

static void before_paint(void) {
    timing.painting = g_get_monotonic_time();
}

static void after_paint(void) {
    const frame *shown = live_frame();
    if (live_has_failed()) window_quit();
    if (timing.finished || !shown || shown->order.revision != project_revision() ||
        (!timing.stepped && !live_is_settled()))
        return;
    if (timing.stepped) {
        measure which = measure_of(timing.step++);
        note_time(which, ms_since(timing.stepped));
        if (which == ORBIT) {
            note_time(FIND, shown->find_ms), note_time(PAINT, shown->paint_ms),
                note_time(FRAME, shown->find_ms + shown->paint_ms);
            note_time(TOOLKIT, ms_since(timing.painting));
        }
    }
    take_step();
}

static void on_opened(bool opened) {
    if (opened) return;
    fprintf(stderr, "drypoint: %s\n", gtk_label_get_text(GTK_LABEL(window_part("notice_text"))));
    window_quit();
}

void timing_start(request *wanted, int frames) {
    timing.frames = frames;
    for (measure which = 0; which < MEASURES; which++) timing.times[which] = g_array_new(FALSE, FALSE, sizeof(double));
    g_object_connect(gtk_widget_get_frame_clock(GTK_WIDGET(window_get())), "signal::before-paint", before_paint, NULL,
                     "signal-after::after-paint", after_paint, NULL, NULL);
    open_request(wanted, on_opened);
}

bool timing_has_finished(void) {
    return timing.finished;
}
