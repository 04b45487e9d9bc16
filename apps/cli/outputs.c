// The files that a request writes.
#include "cli.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool is_same_file(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool is_input(const request *call, const char *path) {
    for (size_t i = 0; i < call->models.count; i++)
        if (is_same_file(call->models.items[i], path)) return true;
    for (size_t i = 0; i < call->settings.count; i += 2)
        if (strcmp(call->settings.items[i], "style") == 0 && is_same_file(call->settings.items[i + 1], path))
            return true;
    return call->scalars && is_same_file(call->scalars, path);
}

static bool check_film(const request *call, const char *path, dp_error *error) {
    hold_interrupts();
    dp_film *film = dp_film_open(path, &call->options, NULL, error);
    bool opened = film != NULL;
    dp_film_destroy(film);
    release_interrupts();
    return opened;
}

static bool check_output(const request *call, const char *path, dp_error *error) {
    if (call->films) return check_film(call, path, error);
    return (call->writes_documents && dp_is_document(path) ? dp_document_check_output : dp_output_check)(path, error);
}

// Only a document that was read hands its annotations and keys on.
static bool would_lose_work(const request *call, const char *path) {
    dp_document *old = !call->document && dp_is_document(path) ? dp_document_load(path, NULL) : NULL;
    bool has_work = old && (dp_annotations_count(old->annotations) || old->keyframe_count);
    dp_document_destroy(old);
    return has_work;
}

status check_outputs(const request *call) {
    for (size_t i = 0; i < call->outputs.count; i++) {
        const char *path = call->outputs.items[i];
        dp_error error;
        if (!check_output(call, path, &error)) return report_error(&error);
        if (is_input(call, path)) return complain(STATUS_FAILED, "%s: cannot write: it is also an input", path);
        if (would_lose_work(call, path))
            return complain(STATUS_FAILED,
                            "%s: not replaced: it has annotations or camera keys; give it in place of the model to "
                            "keep them, or remove it",
                            path);
    }
    return STATUS_OK;
}

static volatile sig_atomic_t held_signal;

static void hold_signal(int number) {
    held_signal = number;
}

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
enum { INTERRUPT_COUNT = sizeof interrupts / sizeof *interrupts };
static struct sigaction usual_actions[INTERRUPT_COUNT];

// One that is ignored, as under nohup, stays so.
void hold_interrupts(void) {
    held_signal = 0;
    for (int i = 0; i < INTERRUPT_COUNT; i++) {
        sigaction(interrupts[i], NULL, &usual_actions[i]);
        if (usual_actions[i].sa_handler != SIG_IGN)
            sigaction(interrupts[i], &(struct sigaction){.sa_handler = hold_signal}, NULL);
    }
}

void release_interrupts(void) {
    for (int i = 0; i < INTERRUPT_COUNT; i++) sigaction(interrupts[i], &usual_actions[i], NULL);
    if (held_signal) clear_progress(), raise(held_signal);
}

bool is_interrupted(void) {
    return held_signal;
}

static bool save_whole(const request *call, const dp_sheet *sheet, const char *path, dp_error *error) {
    hold_interrupts();
    bool saved = dp_is_document(path) ? write_document(call, &sheet->panels->drawing->camera, path, error)
                                      : dp_sheet_save(sheet, path, error);
    release_interrupts();
    return saved;
}

// A page in pixels has a size on paper that nobody chose, and a machine may be smaller.
static void note_page_size(const dp_sheet *sheet, const char *path) {
    const char *extension = strrchr(path, '.');
    bool drives_machine = strcasecmp(extension, ".gcode") == 0 || strcasecmp(extension, ".hpgl") == 0;
    if (drives_machine && sheet->mm_per_pixel == DP_SCREEN_MM_PER_PIXEL)
        say("%s: the page is %.0f x %.0f mm; for your paper give its size, as in --size a4-landscape", path,
            sheet->width * sheet->mm_per_pixel, sheet->height * sheet->mm_per_pixel);
}

// Beside the first output: bunny.png gets bunny.depth.npy.
status save_maps(const request *call, const dp_maps *maps) {
    const char *first = call->outputs.items[0];
    for (const dp_map_file *file = call->maps.files; file < call->maps.files + call->maps.count; file++) {
        char path[PATH_MAX + sizeof file->suffix];
        snprintf(path, sizeof path, "%.*s.%s", (int)(strrchr(first, '.') - first), first, file->suffix);
        if (is_input(call, path)) return complain(STATUS_FAILED, "%s: cannot write: it is also an input", path);
        dp_error error;
        hold_interrupts();
        bool saved = dp_maps_save(maps, file->map, path, &error);
        release_interrupts();
        if (!saved) return report_error(&error);
    }
    return STATUS_OK;
}

status save_outputs(const request *call, const dp_sheet *sheet) {
    for (size_t i = 0; i < call->outputs.count; i++) {
        dp_error error;
        if (!save_whole(call, sheet, call->outputs.items[i], &error)) return report_error(&error);
        note_page_size(sheet, call->outputs.items[i]);
    }
    if (sheet->scale.unit_assumed)
        say("%s: states no unit of length; taken as millimetres (--unit mm)", call->models.items[0]);
    return STATUS_OK;
}
