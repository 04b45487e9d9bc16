// drypoint-editor, which `drypoint edit` starts.
#include "arguments.h"
#include "recovery.h"
#include "report.h"
#include "timing.h"
#include "window.h"

#include <glib-unix.h>
#include <locale.h>
#include <stdio.h>

static arguments given;

static void open_arguments(void) {
    if (given.request->paths->len) open_request(g_steal_pointer(&given.request), NULL);
}

static gboolean on_signal(G_GNUC_UNUSED gpointer data) {
    window_interrupt();
    return G_SOURCE_CONTINUE;
}

int main(G_GNUC_UNUSED int argc, char **argv) {
    // Numbers keep their point. Jansson reads localeconv's one buffer, and aborts if threads disagree about it.
    setlocale(LC_ALL, ""), setlocale(LC_NUMERIC, "C");
    gtk_disable_setlocale();
    g_set_prgname("drypoint-editor"), g_set_application_name("drypoint");
    given = parse_arguments(argv);
    // With no graphics card, GTK would emulate OpenGL, which takes five times as long as its plain renderer.
    if (!g_file_test("/dev/dri", G_FILE_TEST_EXISTS) && !g_file_test("/dev/nvidiactl", G_FILE_TEST_EXISTS))
        g_setenv("GSK_RENDERER", "cairo", FALSE);
    if (!gtk_init_check()) {
        fputs("drypoint: the editor needs a display, and none could be opened; drypoint draw needs none\n", stderr);
        return STATUS_FAILED;
    }
    gtk_window_set_default_icon_name("drypoint");
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) g_unix_signal_add(signals[i], on_signal, NULL);
    window_init();
    if (given.report) report_init(given.report);
    if (given.timed_frames)
        timing_start(g_steal_pointer(&given.request), given.timed_frames);
    else
        recovery_offer(open_arguments);
    window_run();
    return given.timed_frames && !timing_has_finished() ? STATUS_FAILED : 0;
}
