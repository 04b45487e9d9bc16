// G-code for GRBL and its kin. The pen is lifted before the first move, and every rapid move has it up.
#include "export/decimal.h"
#include "export/formats.h"
#include "export/plot.h"

static const double USUAL_FEED = 1500, USUAL_SERVO_DELAY = 0.2;

static void put_word(FILE *file, const char *before, double value) {
    fputs(before, file);
    dp_put_decimal(file, llrint(value * 1000), 3, true);
}

static void put_move(FILE *file, const dp_sheet *sheet, const char *command, v2 point) {
    dp_steps at = dp_machine_steps(sheet, point, 1000, sheet->output.plotter.turn);
    fputs(command, file);
    put_word(file, " X", (double)at.x / 1000);
    put_word(file, " Y", (double)at.y / 1000);
}

static double feed_of(const dp_plotter *plotter) {
    return plotter->feed > 0 ? plotter->feed : USUAL_FEED;
}

static void put_pen(FILE *file, const dp_plotter *plotter, bool down) {
    double delay = plotter->pen_delay;
    if (plotter->lift == DP_LIFT_Z) {
        put_word(file, down ? "G1 Z" : "G0 Z", down ? plotter->z_down : plotter->z_up);
        if (down) put_word(file, " F", feed_of(plotter));
    } else {
        double power = down ? plotter->servo_down : plotter->servo_up;
        if (power > 0)
            put_word(file, "M3 S", power);
        else
            fputs("M5", file);
        if (delay == DP_AUTO) delay = USUAL_SERVO_DELAY;
    }
    if (delay > 0) put_word(file, "\nG4 P", delay);
    putc('\n', file);
}

static void put_path(FILE *file, const dp_sheet *sheet, const v2 *points, size_t count) {
    const dp_plotter *plotter = &sheet->output.plotter;
    put_move(file, sheet, "G0", points[0]);
    putc('\n', file);
    put_pen(file, plotter, true);
    for (size_t i = 1; i < count; i++) {
        put_move(file, sheet, "G1", points[i]);
        if (i == 1) put_word(file, " F", feed_of(plotter));
        putc('\n', file);
    }
    put_pen(file, plotter, false);
}

bool dp_write_gcode(const dp_sheet *sheet, FILE *file) {
    const dp_plotter *plotter = &sheet->output.plotter;
    dp_plot plot;
    bool planned = dp_plot_sheet(&plot, sheet, DP_MAX_PENS, true);
    fprintf(file, "(drypoint: %g x %g mm, origin at the bottom left)\nG21\nG90\nG17\nG94\n",
            plotter->turn ? plot.page.y : plot.page.x, plotter->turn ? plot.page.x : plot.page.y);
    put_pen(file, plotter, false);
    for (size_t i = 0; planned && i < plot.count; i++) {
        const dp_paths *paths = &plot.layers[i].paths;
        fprintf(file, "(pen %zu: %s)\n%s", i + 1, plot.layers[i].name, i > 0 ? "M0\n" : "");
        for (size_t k = 0; k < paths->paths.count; k++)
            put_path(file, sheet, dp_path_points(paths, k), paths->paths.items[k].count);
    }
    // M2 stops the spindle's output, which would drop a pen that a servo holds up.
    bool held_up = plotter->lift == DP_LIFT_SERVO && plotter->servo_up > 0;
    fputs(held_up ? "G0 X0 Y0\n" : "G0 X0 Y0\nM2\n", file);
    dp_plot_free(&plot);
    return planned;
}
