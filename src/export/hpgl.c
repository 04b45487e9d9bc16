// HP-GL, in the few commands that every plotter and cutter knows.
#include "export/formats.h"
#include "export/plot.h"

enum {
    STEPS_A_MM = 40,
    PEN_STALLS = 8,       // of the usual carousel
    POINTS_A_COMMAND = 32 // old plotters have small buffers
};

static void put_path(FILE *file, const dp_sheet *sheet, const v2 *points, size_t count) {
    dp_steps at = dp_machine_steps(sheet, points[0], STEPS_A_MM, sheet->output.plotter.turn);
    fprintf(file, "PU%ld,%ld", at.x, at.y);
    for (size_t i = 1, written = 0; i < count; i++) {
        dp_steps next = dp_machine_steps(sheet, points[i], STEPS_A_MM, sheet->output.plotter.turn);
        if (next.x == at.x && next.y == at.y && (written > 0 || i + 1 < count)) continue;
        fprintf(file, "%s%ld,%ld", written++ % POINTS_A_COMMAND ? "," : ";\nPD", next.x, next.y);
        at = next;
    }
    fputs(";\n", file);
}

bool dp_write_hpgl(const dp_sheet *sheet, FILE *file) {
    dp_plot plot;
    bool planned = dp_plot_sheet(&plot, sheet, PEN_STALLS, true);
    fputs("IN;\nPA;\n", file);
    if (sheet->output.plotter.feed > 0) fprintf(file, "VS%.3f;\n", sheet->output.plotter.feed / 600); // cm a second
    for (size_t i = 0; planned && i < plot.count; i++) {
        const dp_paths *paths = &plot.layers[i].paths;
        fprintf(file, "SP%zu;\n", i + 1);
        for (size_t k = 0; k < paths->paths.count; k++)
            put_path(file, sheet, dp_path_points(paths, k), paths->paths.items[k].count);
        fputs("PU;\n", file);
    }
    fputs("SP0;\n", file);
    dp_plot_free(&plot);
    return planned;
}
