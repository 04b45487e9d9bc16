// The writers. Each takes a sheet that has been checked, runs in the "C" locale, and fails only when memory runs
// out: whoever closes the file learns of a failure to write.
#pragma once

#include "drypoint/sheet.h"

#include <stdio.h>

// Refuses a sheet that no writer could make sense of. The message names no file.
bool dp_sheet_check(const dp_sheet *sheet, dp_error *error);

bool dp_write_svg(const dp_sheet *sheet, FILE *file);
bool dp_write_png(const dp_sheet *sheet, FILE *file);
bool dp_write_json(const dp_sheet *sheet, FILE *file);
bool dp_write_pdf(const dp_sheet *sheet, FILE *file);
bool dp_write_dxf(const dp_sheet *sheet, FILE *file);
bool dp_write_hpgl(const dp_sheet *sheet, FILE *file);
bool dp_write_gcode(const dp_sheet *sheet, FILE *file);

static inline bool dp_sheet_is_one_drawing(const dp_sheet *sheet) {
    if (sheet->panel_count != 1) return false;
    const dp_panel *panel = sheet->panels;
    return !panel->label && panel->x == 0 && panel->y == 0 && panel->drawing->width == sheet->width &&
           panel->drawing->height == sheet->height;
}
