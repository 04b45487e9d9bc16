#include "export/paint.h"

#include "scene/framing.h"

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

const char *dp_mark_layer_name(dp_mark_layer layer) {
    static const char *const names[DP_MARK_LAYER_COUNT] = {"hatching", "labels", "scale-bar"};
    return names[layer];
}

bool dp_panel_has_ground(const dp_sheet *sheet, const dp_panel *panel) {
    return !sheet->output.transparent && memcmp(panel->drawing->ground, sheet->ground, sizeof sheet->ground) != 0;
}

bool dp_next_text(const dp_sheet *sheet, size_t *cursor, dp_caption *text) {
    if (sheet->label_size == 0) return false;
    while (*cursor < sheet->panel_count) {
        const dp_panel *panel = &sheet->panels[(*cursor)++];
        if (!panel->label) continue;
        v2 anchor = v2_add(dp_label_anchor(sheet, panel), (v2){(float)panel->x, (float)panel->y});
        *text = (dp_caption){DP_MARK_LABELS, panel->label, anchor.x, anchor.y, DP_ALIGN_CENTER};
        return true;
    }
    if (*cursor == sheet->panel_count + sheet->caption_count) return false;
    *text = sheet->captions[(*cursor)++ - sheet->panel_count];
    return true;
}

v2 dp_label_anchor(const dp_sheet *sheet, const dp_panel *panel) {
    float cap_height = DP_CAP_HEIGHT * (float)sheet->label_size, room = (float)(DP_LABEL_HEIGHT * sheet->label_size);
    return (v2){(float)panel->drawing->width / 2, (float)panel->drawing->height + roundf((room + cap_height) / 2)};
}

float dp_footer_baseline(const dp_sheet *sheet) {
    return (float)((1 - DP_MARGIN) * sheet->height + 1.3 * sheet->label_size);
}

uint8_t dp_label_gray(const dp_sheet *sheet) {
    return sheet->ground[1] < 112 ? 0xee : 0x22;
}
