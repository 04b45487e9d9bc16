// The writers. Each takes a sheet that has been checked, runs in the "C" locale, and fails only when memory runs
// out: whoever closes the file learns of a failure to write.
#pragma once

#include "drypoint/sheet.h"

#include <stdio.h>

bool dp_write_svg(const dp_sheet *sheet, FILE *file);
bool dp_write_png(const dp_sheet *sheet, FILE *file);
bool dp_write_json(const dp_sheet *sheet, FILE *file);

// The sheet that shows a panel's drawing and nothing else.
static inline dp_sheet dp_sheet_of(const dp_panel *panel) {
    const dp_drawing *drawing = panel->drawing;
    return (dp_sheet){.width = drawing->width,
                      .height = drawing->height,
                      .mm_per_pixel = drawing->mm_per_pixel,
                      .ground = {drawing->ground[0], drawing->ground[1], drawing->ground[2]},
                      .panels = panel,
                      .panel_count = 1};
}

static inline bool dp_sheet_is_one_drawing(const dp_sheet *sheet) {
    if (sheet->panel_count != 1) return false;
    const dp_panel *panel = sheet->panels;
    return !panel->label && panel->x == 0 && panel->y == 0 && panel->drawing->width == sheet->width &&
           panel->drawing->height == sheet->height;
}
