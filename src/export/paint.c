#include "export/paint.h"

#include <stdlib.h>
#include <string.h>

static int compare_places(const void *first, const void *second, void *strokes) {
    size_t i = *(const size_t *)first, j = *(const size_t *)second;
    const dp_stroke *a = (const dp_stroke *)strokes + i, *b = (const dp_stroke *)strokes + j;
    if (a->visible != b->visible) return a->visible ? 1 : -1;
    if (a->type != b->type) return a->type < b->type ? 1 : -1;
    int names = strcmp(a->object, b->object);
    return names ? names : (i > j) - (i < j);
}

dp_stroke *dp_paint_order(const dp_drawing *drawing) {
    size_t count = drawing->stroke_count, *order = calloc(count + 1, sizeof *order);
    dp_stroke *strokes = order ? calloc(count + 1, sizeof *strokes) : NULL;
    if (strokes) {
        for (size_t i = 0; i < count; i++) order[i] = i;
        qsort_r(order, count, sizeof *order, compare_places, (void *)drawing->strokes);
        for (size_t i = 0; i < count; i++) strokes[i] = drawing->strokes[order[i]];
    }
    free(order);
    return strokes;
}

v2 dp_label_anchor(const dp_sheet *sheet, const dp_panel *panel) {
    float cap_height = 0.7f * (float)sheet->label_size, room = (float)(DP_LABEL_HEIGHT * sheet->label_size);
    return (v2){(float)panel->drawing->width / 2, (float)panel->drawing->height + roundf((room + cap_height) / 2)};
}

uint8_t dp_label_gray(const dp_sheet *sheet) {
    return sheet->ground[1] < 112 ? 0xee : 0x22;
}
